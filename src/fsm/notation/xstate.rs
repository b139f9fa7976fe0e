//! An XState machine's configuration as a chart.

use std::collections::HashMap;

use super::chart::{Arrow, Chart, NodeId, ROOT, Trigger};
use super::condition::Condition;
use super::label::{Label, too_deep};
use super::literal::{Js, Member};
use super::remarks::not_held;
use super::words::place;
use crate::limits::MAX_NESTING;
use crate::source::{ParseError, ParseErrors};
use crate::util::identifier::{is_name_character, whole_names};
use crate::util::sort::Sort;
use crate::util::suggest::suggest;
use crate::util::wording::quoted;

const STATE_KEYS: &[&str] =
    &["id", "type", "initial", "states", "on", "always", "after", "onDone", "invoke", "entry", "exit"];
const TRANSITION_KEYS: &[&str] =
    &["target", "guard", "cond", "in", "actions", "reenter", "internal", "description", "meta"];
/// Keys that do not bear on which state follows which.
const NOTES: &[&str] = &[
    "context",
    "types",
    "description",
    "meta",
    "tags",
    "output",
    "version",
    "data",
    "schema",
    "schemas",
    "tsTypes",
    "predictableActionArguments",
    "preserveActionOrder",
    "strict",
    "key",
    "order",
    "activities",
    "onEntry",
    "onExit",
    "$schema",
];

const WRITE_OUT: &str =
    "Code is never run here. Write the object out, or check `JSON.stringify(machine.config)`.";
const WRITE_NAME: &str = "Code is never run here. Write the name as a string.";
const AVOID_HISTORY: &str = "Give each state that is to be returned to an event of its own.";

/// Whether an error is about what this reader cannot follow, in a machine that may well be right.
pub(super) fn is_limit_of_reader(error: &ParseError, config: Js) -> bool {
    // `States.IDLE` is taken to mean `IDLE`, as a target or as a key in brackets, but its value may be anything.
    let written = config.document.get(error.span.range()).unwrap_or_default();
    let is_constant = written.contains('.') && !written.starts_with(['"', '\'', '`', '{']);
    is_constant
        || config.text.contains("]:")
        || [WRITE_OUT, WRITE_NAME, AVOID_HISTORY].contains(&&*error.help)
}

const RAISE: &str = "raise";

/// Where the calls of `raise` are.
fn raises(code: &str) -> impl Iterator<Item = usize> {
    whole_names(code, RAISE).filter(|at| code[at + RAISE.len()..].starts_with('('))
}

/// The actions that are defined as `name: raise(…)`.
fn raising_actions(code: &str) -> Vec<&str> {
    let keys = raises(code).filter_map(|at| {
        code[..at]
            .trim_end()
            .strip_suffix(':')?
            .trim_end_matches(['"', '\''])
            .rsplit(|mark| !is_name_character(mark))
            .next()
    });
    keys.filter(|key| !["entry", "exit", "actions"].contains(key)).collect()
}

struct ConfigReader<'a, 'r> {
    raising: Vec<&'a str>,
    errors: &'r mut ParseErrors,
    chart: Chart,
    ids: HashMap<String, NodeId>,
    children: HashMap<(NodeId, String), NodeId>,
    /// Each state's members, which are read once all states are known.
    bodies: Vec<(NodeId, Vec<Member<'a>>)>,
}

pub(super) fn read(config: Js, errors: &mut ParseErrors) -> Chart {
    let start = config.range().start;
    let chart = Chart {
        is_ordered: true,
        ..Chart::new((start..config.document.ceil_char_boundary(start + 1)).into())
    };
    let mut this = ConfigReader {
        raising: raising_actions(config.document),
        errors,
        chart,
        ids: HashMap::new(),
        children: HashMap::new(),
        bodies: Vec::new(),
    };
    this.declare(ROOT, config, 0);
    if this.chart.nodes.len() == 1 {
        // A machine that only changes its context is always in the same state.
        this.chart.add("(machine)".to_owned(), ROOT, this.chart.nodes[ROOT].span);
    }
    this.chart.link();
    for (id, members) in std::mem::take(&mut this.bodies) {
        for member in &members {
            this.behaviour(id, member);
        }
    }
    this.chart
}

impl<'a> ConfigReader<'a, '_> {
    fn add_error(&mut self, at: Js, message: String, help: &str) {
        let first_line = at.text.lines().next().unwrap_or(at.text);
        self.errors.add(|| ParseError::new(place(at.document, first_line), message, help));
    }

    /// The members of an object. With `known`, it may have no other keys.
    fn object(&mut self, js: Js<'a>, what: &str, known: Option<&[&str]>) -> Vec<Member<'a>> {
        let Some(mut members) = js.members() else {
            self.add_error(
                js,
                format!("{what} is {}, and not an object that is written out", quoted(&js.words())),
                WRITE_OUT,
            );
            return Vec::new();
        };
        let mut seen = std::collections::HashSet::new();
        members.retain(|member| {
            let (key, at) = (&*member.key, Js { text: member.written_key, ..js });
            match known.filter(|known| !known.contains(&key) && !NOTES.contains(&key)) {
                _ if key == "..." => self.add_error(
                    member.value,
                    format!("{what} has {}, which cannot be read", quoted(&member.value.words())),
                    WRITE_OUT,
                ),
                Some(known) => self.add_error(
                    at,
                    format!("{} is not a key of {what}", quoted(key)),
                    &suggest(key, known.iter().copied()),
                ),
                None if !seen.insert(member.key.clone()) => self.add_error(
                    at,
                    format!("the key {} is there twice", quoted(key)),
                    "Remove one, or join them in a list.",
                ),
                None => return true,
            }
            false
        });
        members
    }

    fn declare(&mut self, id: NodeId, js: Js<'a>, depth: usize) {
        if depth > MAX_NESTING {
            return self.errors.add(|| too_deep(self.chart.nodes[id].span));
        }
        let kind = js.get("type");
        let name = kind.and_then(Js::name).unwrap_or_default();
        let history = if name == "history" { kind } else { js.get("history") };
        if let Some(history) = history {
            return self.add_error(history, "a history state is not supported".to_owned(), AVOID_HISTORY);
        }
        if let Some(kind) = kind
            && !["atomic", "compound", "parallel", "final"].contains(&&*name)
        {
            self.add_error(
                kind,
                format!("a state cannot be of type {}", quoted(&kind.words())),
                "Use `'parallel'` or `'final'`, or leave it out.",
            );
        }
        self.chart.nodes[id].is_parallel = name == "parallel";
        self.chart.nodes[id].is_final = name == "final";
        let members = self.object(js, "a state", Some(STATE_KEYS));
        let get = |key: &str| members.iter().find(|member| member.key == key).map(|member| member.value);
        if let Some(own_id) = get("id").and_then(Js::name) {
            self.ids.insert(own_id, id);
        } else if id == ROOT {
            self.ids.insert("(machine)".to_owned(), id);
        }
        let states = get("states").map_or_else(Vec::new, |states| self.object(states, "`states`", None));
        for Member { key, written_key, value } in &states {
            let name = if id == ROOT { key.clone() } else { format!("{}.{key}", self.chart.nodes[id].name) };
            let child = self.chart.add(name, id, place(js.document, written_key).into());
            self.children.insert((id, key.clone()), child);
            self.declare(child, *value, depth + 1);
        }
        match get("initial") {
            _ if name == "parallel" || states.is_empty() => {}
            Some(initial) => {
                self.chart.nodes[id].initial = self.state(id, initial.get("target").unwrap_or(initial), true)
            }
            None => self.add_error(
                js,
                "this has `states` and no `initial`".to_owned(),
                "Name the state that it starts in.",
            ),
        }
        self.bodies.push((id, members));
    }

    /// Resolves a target: `#id.path`, `.child.path`, or a path that starts among the siblings of `source`.
    /// With `is_inner`, such a path starts among its children.
    fn state(&mut self, source: NodeId, written: Js, is_inner: bool) -> Option<NodeId> {
        let Some(name) = written.name() else {
            self.add_error(
                written,
                format!("{} is not the name of a state", quoted(&written.words())),
                WRITE_NAME,
            );
            return None;
        };
        let (mut at, mut rest) = match (name.strip_prefix('#'), name.strip_prefix('.')) {
            (Some(rest), _) => {
                let ends = rest.match_indices('.').map(|(at, _)| at).chain([rest.len()]);
                let Some((id, end)) = ends.rev().find_map(|end| Some((*self.ids.get(&rest[..end])?, end)))
                else {
                    let mut ids = Vec::from_iter(self.ids.keys().map(|id| &**id));
                    ids.order_by(Ord::cmp);
                    let help = suggest(rest.split('.').next().unwrap_or(rest), ids.into_iter());
                    self.add_error(
                        written,
                        format!("no state has the id that {} starts with", quoted(&name)),
                        &help,
                    );
                    return None;
                };
                (id, rest[end..].trim_start_matches('.'))
            }
            (_, Some(rest)) => (source, rest),
            _ => (if is_inner { source } else { self.chart.nodes[source].parent }, &*name),
        };
        while !rest.is_empty() {
            let ends = rest.match_indices('.').map(|(at, _)| at).chain([rest.len()]);
            let child = ends
                .rev()
                .find_map(|end| Some((*self.children.get(&(at, rest[..end].replace("\\.", ".")))?, end)));
            let Some((child, end)) = child else {
                let inner = self.chart.nodes[1..].iter().filter(|node| node.parent == at);
                let help = suggest(rest, inner.map(|node| node.name.rsplit('.').next().unwrap_or_default()));
                self.add_error(written, format!("there is no state {} here", quoted(&name)), &help);
                return None;
            };
            at = child;
            rest = rest[end..].trim_start_matches('.');
        }
        Some(at)
    }

    fn behaviour(&mut self, id: NodeId, member: &Member<'a>) {
        match &*member.key {
            "on" => {
                for on in &self.object(member.value, "`on`", None) {
                    match &*on.key {
                        "" => self.transitions(id, Trigger::Always, None, on),
                        event => self.transitions(id, Trigger::Label, Some(event.to_owned()), on),
                    }
                }
            }
            "after" => {
                for timer in self.object(member.value, "`after`", None) {
                    self.transitions(id, Trigger::Own, Some(format!("after {}", timer.key)), &timer);
                }
            }
            "always" => self.transitions(id, Trigger::Always, None, member),
            "onDone" => self.transitions(id, Trigger::Done, None, member),
            "invoke" => {
                for (invoked, number) in member.value.one_or_more().into_iter().zip(1..) {
                    self.invoke(id, invoked, number);
                }
            }
            "entry" | "exit" => self.actions(member.value),
            _ => {}
        }
    }

    fn invoke(&mut self, id: NodeId, invoked: Js<'a>, number: usize) {
        let name = ["id", "src"]
            .iter()
            .find_map(|key| invoked.get(key)?.name())
            .unwrap_or_else(|| "invoke".to_owned());
        let is_named = invoked.get("id").is_some() || number == 1;
        for member in self.object(invoked, "`invoke`", None) {
            if let Some(outcome) = member.key.strip_prefix("on").map(str::to_lowercase) {
                let event =
                    if is_named { format!("{outcome} {name}") } else { format!("{outcome} {name} {number}") };
                self.transitions(id, Trigger::Own, Some(event), &member);
            }
        }
    }

    /// Actions change nothing that a guard is known to read, but one that raises an event forces a step.
    fn actions(&mut self, actions: Js) {
        let mut named = self
            .raising
            .iter()
            .filter_map(|name| whole_names(actions.text, name).next().map(|at| at..at + name.len()));
        if let Some(range) =
            raises(actions.text).next().map(|at| at..at + RAISE.len()).or_else(|| named.next())
        {
            let span = place(actions.document, &actions.text[range]).into();
            let help = "It is checked as an event that may come at any time. To have it forced, write the step under `always`.";
            self.chart.remarks.push(not_held(
                span,
                "the event that this raises comes before all others, which the model does not say".to_owned(),
                help,
            ));
        }
    }

    fn transitions(&mut self, id: NodeId, trigger: Trigger, event: Option<String>, member: &Member<'a>) {
        let branches = member.value.one_or_more();
        for &branch in &branches {
            let start = if branches.len() == 1 {
                place(branch.document, member.written_key).start
            } else {
                branch.range().start
            };
            let span = (start..branch.range().end).into();
            let label = Label { event: event.clone(), guard_span: span, ..Label::default() };
            let mut arrow = Arrow { trigger, label, targets: Vec::new(), reenters: false, span };
            let parts = if branch.text.starts_with('{') {
                self.object(branch, "a transition", Some(TRANSITION_KEYS))
            } else {
                vec![Member { key: "target".into(), written_key: "", value: branch }]
            };
            for Member { key, value, .. } in parts
                .into_iter()
                .filter(|part| !["undefined", "null", "''", "\"\""].contains(&part.value.text))
            {
                match &*key {
                    "target" => {
                        arrow.targets = value
                            .one_or_more()
                            .into_iter()
                            .filter_map(|target| self.state(id, target, false))
                            .collect()
                    }
                    "guard" | "cond" | "in" => {
                        let guard = if key == "in" { self.is_in(value) } else { self.guard(value, 0) };
                        arrow.label.guard = Some(
                            arrow
                                .label
                                .guard
                                .map_or(guard.clone(), |other| Condition::All(vec![other, guard])),
                        );
                        arrow.label.guard_span = value.range().into();
                    }
                    "reenter" | "internal" => arrow.reenters = (value.text == "true") == (key == "reenter"),
                    "actions" => self.actions(value),
                    _ => {}
                }
            }
            self.chart.nodes[id].arrows.push(arrow);
        }
    }

    fn guard(&mut self, js: Js, depth: usize) -> Condition {
        let call = if depth < MAX_NESTING { js.call() } else { None };
        match call.as_ref().map(|(function, arguments)| (*function, &arguments[..])) {
            Some(("not", [part])) => self.guard(*part, depth + 1).negated(),
            Some((function @ ("and" | "or"), [list])) if list.items().is_some() => {
                let parts = list.one_or_more().into_iter().map(|part| self.guard(part, depth + 1)).collect();
                if function == "and" { Condition::All(parts) } else { Condition::Any(parts) }
            }
            Some(("stateIn", [state])) => self.is_in(*state),
            _ => {
                let named = js.get("type").and_then(Js::name).map(|name| {
                    name + &js.get("params").map(|params| format!(" {}", params.words())).unwrap_or_default()
                });
                let body = js.words().split_once("=> ").map(|(_, body)| body.to_owned());
                Condition::Flag(
                    named
                        .or(js.name())
                        .or(body)
                        .filter(|name| !name.is_empty())
                        .unwrap_or_else(|| js.words()),
                    true,
                )
            }
        }
    }

    /// The condition that the machine is in some states, written as `'a.b'`, `'#id'` or `{ a: 'b' }`.
    fn is_in(&mut self, value: Js) -> Condition {
        let (mut parts, mut pending) = (Vec::new(), vec![(ROOT, value)]);
        while let Some((outer, value)) = pending.pop() {
            let Some(members) = value.members() else {
                if let Some(id) = self.state(outer, value, true) {
                    parts.push(Condition::In(self.chart.nodes[id].name.clone()));
                }
                continue;
            };
            for member in members {
                if let Some(id) = self.state(outer, Js { text: member.written_key, ..value }, true) {
                    pending.push((id, member.value));
                }
            }
        }
        Condition::All(parts)
    }
}
