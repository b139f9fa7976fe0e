//! The states that targets and `stateIn` name.

use super::Reader;
use crate::fsm::notation::chart::{NodeId, ROOT};
use crate::fsm::notation::javascript::Js;
use crate::fsm::notation::remarks::not_held;
use crate::fsm::notation::xstate::WRITE_NAME;
use crate::fsm::notation::xstate::calls::Version;
use crate::fsm::notation::xstate::statechart::{Target, Test};
use crate::limits::MAX_NESTING;
use crate::source::ParseError;
use crate::util::sort::Sort;
use crate::util::suggest::suggest;
use crate::util::wording::quoted;

/// How many keys of a path are tried as one key that has dots in it.
const MAX_JOINED_KEYS: usize = 8;

/// The keys of a path. A backslash makes the dot after it part of a key.
fn keys(path: &str) -> Vec<String> {
    let (mut keys, mut key, mut marks) = (Vec::new(), String::new(), path.chars());
    while let Some(mark) = marks.next() {
        match mark {
            '\\' => key.extend(marks.next()),
            '.' => keys.push(std::mem::take(&mut key)),
            _ => key.push(mark),
        }
    }
    keys.push(key);
    keys
}

impl Reader<'_, '_> {
    fn name(&mut self, written: Js) -> Option<String> {
        let name = written.name();
        if name.is_none() {
            self.add_error(
                written,
                format!("{} is not the name of a state", quoted(&written.words())),
                WRITE_NAME,
            );
        }
        name
    }

    /// A transition's target: `#id.path`, `.child.path`, or a path that starts among the siblings of `source`.
    pub(super) fn target(&mut self, source: NodeId, written: Js) -> Option<Target> {
        let name = self.name(written)?;
        if let Some(path) = name.strip_prefix('.') {
            return self.follow(Target::State(source), &keys(path), written);
        }
        let target = self.inner_state(self.chart.nodes[source].parent, written)?;
        if source == ROOT && !name.starts_with('#') && written.string().is_some() {
            let message =
                format!("XState 5 refuses the target {}, since the root has no siblings", quoted(&name));
            let help = format!("Write {}.", quoted(&format!("'.{name}'")));
            match self.version {
                Version::Five => self.add_error(written, message, &help),
                Version::Unknown => {
                    let message = format!("{message}; it is checked as XState 4 reads it");
                    self.chart.remarks.push(not_held(written.span(), message, &help));
                }
                Version::Four => {}
            }
        }
        Some(target)
    }

    /// `#id.path`, or a path that starts among the children of `outer`.
    pub(super) fn inner_state(&mut self, outer: NodeId, written: Js) -> Option<Target> {
        let name = self.name(written)?;
        let Some(path) = name.strip_prefix('#') else {
            return self.follow(Target::State(outer), &keys(name.trim_start_matches('.')), written);
        };
        let keys = keys(path);
        if let Some((start, rest)) = self.first_of(&keys, &|id| self.ids.get(&id).copied()) {
            return self.follow(start, rest, written);
        }
        let mut ids = Vec::from_iter(self.ids.keys().map(|id| &**id));
        ids.order_by(Ord::cmp);
        let help = if written.string().is_some() {
            suggest(&keys[0], ids.into_iter())
        } else {
            WRITE_NAME.to_owned()
        };
        self.add_error(written, format!("no state has the id that {} starts with", quoted(&name)), &help);
        None
    }

    /// What the first key names, and the other keys. Only XState 5 is known to need the dots in a key escaped.
    fn first_of<'k>(
        &self,
        keys: &'k [String],
        find: &dyn Fn(String) -> Option<Target>,
    ) -> Option<(Target, &'k [String])> {
        let most = if self.version == Version::Five { 1 } else { keys.len().min(MAX_JOINED_KEYS) };
        (1..=most).rev().find_map(|count| Some((find(keys[..count].join("."))?, &keys[count..])))
    }

    fn follow(&mut self, mut at: Target, mut keys: &[String], written: Js) -> Option<Target> {
        while keys.first().is_some_and(|key| !key.is_empty()) {
            let Target::State(outer) = at else {
                self.add_error(
                    written,
                    "a history state has no states inside it".to_owned(),
                    "End the path there.",
                );
                return None;
            };
            let Some(found) = self.first_of(keys, &|key| self.children.get(&(outer, key)).copied()) else {
                self.add_unknown_state(written, outer, &keys.join("."));
                return None;
            };
            (at, keys) = found;
        }
        if let Target::History(history) = at {
            self.machine.histories[history].is_used = true;
        }
        Some(at)
    }

    pub(super) fn add_unknown_state(&mut self, written: Js, outer: NodeId, key: &str) {
        let name = written.string();
        let message =
            format!("there is no state {} here", quoted(&name.clone().unwrap_or_else(|| written.words())));
        let nodes = &self.chart.nodes;
        let has_dots = key.contains('.') && self.children.contains_key(&(outer, key.to_owned()));
        let is_uncertain = name.is_none() || self.has_computed_state;
        self.errors.add(|| {
            let inner = nodes[1..].iter().filter(|node| node.parent == outer);
            let help = if has_dots {
                "A dot in a key needs a backslash before it, as in `'a\\\\.b'`.".to_owned()
            } else if is_uncertain {
                WRITE_NAME.to_owned()
            } else {
                suggest(key, inner.map(|node| node.name.rsplit('.').next().unwrap_or_default()))
            };
            ParseError::new(written.span(), message, help)
        });
    }

    /// The test that the machine is in some states inside `outer`, written as `'a.b'`, `'#id'` or `{ a: 'b' }`.
    pub(super) fn is_in(&mut self, outer: NodeId, value: Js, depth: usize) -> Test {
        let members = if depth < MAX_NESTING { value.members() } else { None };
        let Some(members) = members else {
            return match self.inner_state(outer, value) {
                Some(Target::State(ROOT)) => Test::Not(Box::new(Test::Any(Vec::new()))),
                Some(Target::State(id)) => Test::All(vec![Test::In(self.chart.nodes[id].name.clone())]),
                _ => Test::Any(Vec::new()),
            };
        };
        let mut parts = Vec::new();
        for member in members {
            match self.children.get(&(outer, member.key.clone())) {
                Some(&Target::State(id)) if member.value.text() == "{}" => {
                    parts.push(Test::In(self.chart.nodes[id].name.clone()));
                }
                Some(&Target::State(id)) => parts.push(self.is_in(id, member.value, depth + 1)),
                _ => self.add_unknown_state(member.written_key, outer, &member.key),
            }
        }
        Test::All(parts)
    }

    /// XState 4's `in`, whose path starts two levels above the transition's state.
    pub(super) fn is_in_near(&mut self, source: NodeId, value: Js) -> Test {
        let near = self.chart.ancestors(source).nth(1).unwrap_or(ROOT);
        let first_key = match value.members() {
            Some(members) => members.into_iter().next().map(|member| member.key),
            None => value.name().map(|path| keys(&path).swap_remove(0)),
        };
        let is_near = first_key.is_some_and(|key| self.children.contains_key(&(near, key)));
        self.is_in(if is_near { near } else { ROOT }, value, 0)
    }
}
