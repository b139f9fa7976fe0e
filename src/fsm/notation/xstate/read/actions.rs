//! What actions do to the context and to the queue of raised events.

use std::collections::HashMap;

use super::terms::{Scope, Value};
use super::{Reader, is_absent, label, look_up};
use crate::fsm::notation::action::Action;
use crate::fsm::notation::javascript::{Function, Js, SPREAD};
use crate::fsm::notation::remarks::not_held;
use crate::fsm::notation::xstate::calls::Version;
use crate::fsm::notation::xstate::statechart::{Effect, EffectId, Term};

/// XState's own actions that leave the context alone. What they send to the machine comes as any other event does.
const HARMLESS: &[&str] = &[
    "sendTo", "sendParent", "send", "sendUpdate", "forwardTo", "respond", "escalate", "emit", "log",
    "cancel", "spawnChild", "stopChild", "stop",
];
/// How many `?:` may choose what an `assign` returns.
const MAX_DEPTH: usize = 8;

type Writes = Vec<(String, Term)>;

impl<'a> Reader<'a, '_> {
    /// What the first parameter of a guard or an action is given.
    pub(super) fn arguments(&self) -> Value {
        if self.version == Version::Four { Value::Context } else { Value::Arguments }
    }

    /// What the second is given, which in XState 4 is the event.
    pub(super) fn params(&self, params: Option<Js>) -> Value {
        match params {
            Some(params) if self.version != Version::Four => match params.function() {
                Some(function) => Scope::result(&function, &[self.arguments()]),
                None => Scope::default().value(params),
            },
            _ => Value::UNKNOWN,
        }
    }

    /// The effects of an action, or of a list of them.
    pub(super) fn effects(&mut self, actions: Js<'a>) -> Vec<EffectId> {
        let first = self.machine.effects.len();
        for action in actions.one_or_more().into_iter().filter(|action| !is_absent(*action)) {
            let js = look_up(&self.actions, action).and_then(|(_, definition)| definition).unwrap_or(action);
            let params = self.params(action.get("params"));
            if !js.spend(js.len()) || self.add_effect(action, js.resolved(), params).is_none() {
                self.add_opaque(action, js);
            }
        }
        (first..self.machine.effects.len()).collect()
    }

    /// `None` if what the action does is not known.
    fn add_effect(&mut self, written: Js, action: Js<'a>, params: Value) -> Option<()> {
        let given = [self.arguments(), params];
        if let Some(function) = action.function() {
            return leaves_context_alone(&function, &given).then_some(());
        }
        let (name, arguments) = action.call()?;
        // A function of the script's own may do anything, whatever it is called.
        if action.callee()?.0.function().is_some() {
            return None;
        }
        let effect = match (name, &arguments[..]) {
            ("assign", &[assignment]) => Effect::Assign(writes(assignment, &given)?, written.span()),
            // An event that is raised after a delay is one of those that may come at any time.
            ("raise", &[_, options]) if options.get("delay").is_some_and(|delay| !is_absent(delay)) => {
                return Some(());
            }
            ("raise", &[event, ref options @ ..]) => {
                let are_options_known =
                    options.iter().all(|js| js.members().is_some() && js.get(SPREAD).is_none());
                match self.raised_type(event, &given) {
                    Some(event) if are_options_known => Effect::Raise(event, written.span()),
                    _ => {
                        self.add_unknown_raise(written);
                        return Some(());
                    }
                }
            }
            _ => return HARMLESS.contains(&name).then_some(()),
        };
        self.machine.effects.push(effect);
        Some(())
    }

    fn raised_type(&self, event: Js, given: &[Value]) -> Option<String> {
        let (object, scope) = match event.function() {
            Some(function) => (function.result()?, Scope::of(&function, given)),
            None => (event, Scope::default()),
        };
        let written = match object.members() {
            Some(members) => {
                members.iter().rfind(|member| member.key == "type" || member.key == SPREAD)?.value
            }
            None if self.version != Version::Five => object,
            None => return None,
        };
        if let Term::Symbol(symbol) = scope.term(written) {
            return Some(symbol.get(1..symbol.len() - 1)?.to_owned());
        }
        // A constant from another file, such as `Events.Go`, stands for itself, as it does under `on`.
        let is_constant = written.is_path() && written.first().starts_with(char::is_uppercase);
        if is_constant { Some(written.words()) } else { None }
    }

    fn add_opaque(&mut self, written: Js, action: Js) {
        self.machine.opaque_action.get_or_insert(written.span());
        let action = action.resolved();
        let maker = action.callee().map_or(action, |(function, _)| function.resolved());
        let raises = |js: Js| {
            let names_raising = |at| self.program.raising.contains(js.token(at).trim_matches(['"', '\'']));
            let is_key = |at: usize| js.token(at + 1) == ":";
            js.has(&["raise", "("])
                || js.has(&["\"xstate.raise\""])
                || (js.start..js.end).any(|at| names_raising(at) && !is_key(at))
        };
        if raises(action) || raises(maker) {
            self.add_unknown_raise(written);
        }
    }

    fn add_unknown_raise(&mut self, action: Js) {
        let message = "this may raise an event, and which one or when cannot be told without running it";
        let help = "It is checked as an event that may come at any time. To have it come first, write `raise({ type: 'NAME' })`.";
        self.chart.remarks.push(not_held(action.span(), message.to_owned(), help));
    }
}

/// The actions that have a name, by which a declaration may know them.
pub(super) fn named_actions(actions: Js) -> Vec<Action> {
    let named = |js: Js| {
        let text = label(js.get("type").unwrap_or(js))?;
        Some(Action { text, span: js.span(), is_aside: true, ..Action::default() })
    };
    actions.one_or_more().into_iter().filter_map(named).collect()
}

/// Whether a plain function is known not to change the context. One that assigns to a field is found by that name.
fn leaves_context_alone(function: &Function, given: &[Value]) -> bool {
    let (body, scope) = (function.body, Scope::of(function, given));
    // A function that does nothing holds the place of one that is provided later.
    if body.inside("{").is_some_and(|block| block.len() == 0) {
        return false;
    }
    let mut position = body.start;
    while position < body.end {
        let is_context = body.token(position) == "context" || scope.is_whole(body.group(position));
        let is_only_read = [".", "?."].contains(&body.token(position + 1)) || body.before(position) == SPREAD;
        let is_taken_apart = body.before(position) == "=" && body.before(position - 1) == "}";
        if is_context && !is_only_read && !is_taken_apart {
            return false;
        }
        let only_shows = ["console", "JSON"].contains(&body.token(position));
        position = if only_shows { body.group(position + 3).end.max(position + 1) } else { position + 1 };
    }
    true
}

/// What the argument of `assign` writes. `None` if not even the fields are known.
fn writes(assignment: Js, given: &[Value]) -> Option<Writes> {
    let Some(function) = assignment.function() else {
        let mut writes = Vec::new();
        for member in assignment.members()? {
            if member.key == SPREAD || member.is_computed {
                return None;
            }
            let value = match member.value.function() {
                Some(function) => Scope::result(&function, given).into_term(),
                None => Scope::default().term(member.value),
            };
            writes.push((member.key, value));
        }
        return Some(writes);
    };
    let (body, scope) = (function.body, Scope::of(&function, given));
    // `context[key] = …` and `Object.assign(context, …)` change it in place.
    let may_be_changed = |at: usize| {
        let is_target =
            body.token(at + 1) == "[" || (body.before(at) == "(" && body.before(at - 1) == "assign");
        is_target && scope.is_whole(body.group(at))
    };
    if (body.start..body.end).any(may_be_changed) {
        return None;
    }
    if let Some(result) = function.result() {
        return returned_writes(result, &scope, MAX_DEPTH);
    }
    // Which result it gives is not known, so neither is any field that one of them has.
    let results = function.results();
    let mut writes = Vec::new();
    for &result in &results {
        writes.extend(
            returned_writes(result, &scope, MAX_DEPTH)?.into_iter().map(|(field, _)| (field, Term::Unknown)),
        );
    }
    // With no result at all, it changes the context in place, as `@xstate/immer` lets it.
    if results.is_empty() { None } else { Some(writes) }
}

fn returned_writes(result: Js, scope: &Scope, depth: usize) -> Option<Writes> {
    if result.len() == 0 || scope.value(result) == Value::Context {
        return Some(Vec::new());
    }
    if let Some([condition, then, otherwise]) = result.bare().conditional() {
        let depth = depth.checked_sub(1)?;
        let branches = [returned_writes(then, scope, depth)?, returned_writes(otherwise, scope, depth)?];
        return Some(either(&scope.term(condition), &branches));
    }
    let mut writes = Vec::new();
    for member in result.members()? {
        if member.key == SPREAD && scope.value(member.value.from(member.value.start + 1)) == Value::Context {
            writes.clear();
        } else if member.key == SPREAD || member.is_computed {
            return None;
        } else {
            writes.push((member.key, scope.term(member.value)));
        }
    }
    Some(writes)
}

/// The writes of the first branch if the condition holds, and else those of the second.
fn either(condition: &Term, branches: &[Writes; 2]) -> Writes {
    let by_field = branches
        .each_ref()
        .map(|writes| HashMap::<&str, &Term>::from_iter(writes.iter().map(|(field, term)| (&**field, term))));
    let only_second = branches[1].iter().filter(|(field, _)| !by_field[0].contains_key(&**field));
    let mut writes = Vec::new();
    for (field, _) in branches[0].iter().chain(only_second) {
        let value = |branch: usize| {
            by_field[branch].get(&**field).map_or(Term::Field(field.clone()), |&term| term.clone())
        };
        writes.push((field.clone(), Term::If(Box::new([condition.clone(), value(0), value(1)]))));
    }
    writes
}
