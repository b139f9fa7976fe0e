//! The tree of states.

use super::actions::named_actions;
use super::{Reader, is_absent, value_of};
use crate::fsm::notation::chart::{NodeId, ROOT};
use crate::fsm::notation::javascript::{Js, Member};
use crate::fsm::notation::label::too_deep;
use crate::fsm::notation::xstate::WRITE_NAME;
use crate::fsm::notation::xstate::calls::Version;
use crate::fsm::notation::xstate::statechart::{History, State, Target};
use crate::limits::MAX_NESTING;
use crate::source::{ParseError, Span};
use crate::util::wording::quoted;

const STATE_KEYS: &[&str] = &[
    "id", "type", "initial", "states", "on", "always", "after", "onDone", "invoke", "entry", "exit", "route",
    "history", "onEntry", "onExit",
];
const HISTORY_KEYS: &[&str] = &["id", "type", "history", "target"];

fn is_history(state: Js) -> bool {
    match state.get("type") {
        Some(kind) => kind.string().is_some_and(|kind| kind == "history"),
        None => state.get("states").is_none() && state.get("history").is_some_and(is_set),
    }
}

pub(super) fn is_set(value: Js) -> bool {
    !is_absent(value) && value.resolved().text() != "false"
}

impl<'a> Reader<'a, '_> {
    pub(super) fn add_state(&mut self, name: String, parent: NodeId, span: Span) -> NodeId {
        self.machine.states.push(State::default());
        self.chart.add(name, parent, span)
    }

    /// `path` is the state's id, unless it has one of its own.
    pub(super) fn declare(&mut self, id: NodeId, js: Js<'a>, mut path: String, depth: usize) {
        if depth > MAX_NESTING {
            return self.errors.add(|| too_deep(self.chart.nodes[id].span));
        }
        let members = self.object(js, "a state", Some(STATE_KEYS));
        if let Some(kind) = value_of(&members, "type") {
            self.set_type(id, kind);
        }
        let own_id = self.add_id(Target::State(id), &members);
        if id == ROOT {
            path = own_id.clone().unwrap_or(path);
            self.ids.insert(path.clone(), Target::State(ROOT));
        }
        self.machine.states[id].id = own_id.unwrap_or_else(|| path.clone());
        let states =
            value_of(&members, "states").map_or_else(Vec::new, |js| self.object(js, "`states`", None));
        for member in &states {
            let (name, span) = (self.chart.pseudo_name(id, &member.label()), member.written_key.span());
            self.has_computed_state |= member.is_computed;
            let child = if is_history(member.value) {
                self.declare_history(name, id, member)
            } else {
                let child = self.add_state(name, id, span);
                self.declare(child, member.value, format!("{path}.{}", member.key), depth + 1);
                Target::State(child)
            };
            self.children.insert((id, member.key.clone()), child);
        }
        if !states.is_empty() && !self.chart.nodes[id].is_parallel {
            match value_of(&members, "initial") {
                Some(initial) => self.set_initial(id, initial),
                None => {
                    let message = "this has `states` and no `initial`".to_owned();
                    self.add_error(js, message, "Name the state that it starts in.");
                }
            }
        }
        self.bodies.push((Target::State(id), members));
    }

    fn set_type(&mut self, id: NodeId, kind: Js) {
        match kind.string().as_deref() {
            Some("parallel") => self.chart.nodes[id].is_parallel = true,
            Some("final") => self.chart.nodes[id].is_final = true,
            Some("atomic" | "compound") => {}
            written => {
                let help = written
                    .map_or(WRITE_NAME, |_| "Use `'parallel'`, `'final'` or `'history'`, or leave it out.");
                self.add_error(kind, format!("a state cannot be of type {}", quoted(&kind.words())), help);
            }
        }
    }

    /// Of two states with the same id, the later has it.
    fn add_id(&mut self, state: Target, members: &[Member]) -> Option<String> {
        let id = value_of(members, "id")?.name()?.replace("\\.", ".");
        self.ids.insert(id.clone(), state);
        Some(id)
    }

    fn set_initial(&mut self, id: NodeId, initial: Js<'a>) {
        if let Some(actions) = initial.get("actions") {
            self.machine.states[id].initial_effects = self.effects(actions);
            self.chart.loose_actions.extend(named_actions(actions));
        }
        let written = initial.get("target").unwrap_or(initial);
        let key = written.name().unwrap_or_default().replace("\\.", ".");
        let mut first = self.children.get(&(id, key.clone())).copied();
        if first.is_none() && self.version == Version::Five && written.string().is_some() {
            self.add_unknown_state(written, id, &key);
        } else if first.is_none() {
            first = self.inner_state(id, written);
        }
        match first {
            Some(Target::State(first)) if self.chart.is_inside(first, id) => {
                self.chart.nodes[id].initial = Some(first)
            }
            Some(Target::History(history)) if self.machine.histories[history].parent == id => {
                self.machine.histories[history].is_used = true;
                self.machine.states[id].initial_history = Some(history);
            }
            Some(_) => self.add_unknown_state(written, id, &key),
            None => {}
        }
    }

    fn declare_history(&mut self, name: String, parent: NodeId, state: &Member<'a>) -> Target {
        let members = self.object(state.value, "a history state", Some(HISTORY_KEYS));
        let depth = value_of(&members, "history").filter(|depth| !["true", "false"].contains(&depth.text()));
        if let Some(depth) = depth.filter(|depth| depth.string().is_none()) {
            self.add_error(
                depth,
                format!("{} is not `'shallow'` or `'deep'`", quoted(&depth.words())),
                WRITE_NAME,
            );
        }
        let history = self.machine.histories.len();
        self.machine.histories.push(History {
            name,
            parent,
            is_deep: depth.and_then(Js::string).is_some_and(|depth| depth == "deep"),
            defaults: Vec::new(),
            is_used: false,
            span: state.written_key.span(),
        });
        self.machine.states[parent].histories.push(history);
        self.add_id(Target::History(history), &members);
        self.bodies.push((Target::History(history), members));
        Target::History(history)
    }

    pub(super) fn history_default(&mut self, history: usize, members: &[Member<'a>]) {
        let History { parent, span, .. } = self.machine.histories[history];
        let written = value_of(members, "target").map(Js::one_or_more).unwrap_or_default();
        let defaults = Vec::from_iter(written.iter().filter_map(|&target| self.inner_state(parent, target)));
        let is_initial = self.machine.states[parent].initial_history == Some(history);
        if (is_initial && written.is_empty()) || defaults.contains(&Target::History(history)) {
            let (message, help) =
                ("this history state leads to itself", "Give it another state as its `target`.");
            self.errors.add(|| ParseError::new(span, message, help));
        }
        self.machine.histories[history].defaults = defaults;
    }
}
