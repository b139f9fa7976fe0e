//! A version 1 model as a transition table or a Mermaid diagram, with comments for what those cannot say.

use std::collections::HashSet;

use super::json::{JsonStyle, KEY_ORDER, document, properties};
use super::layout::{is_mermaid_id, markdown_table, mermaid_arrow, mermaid_title};
use super::quantities;
use crate::fsm::guard::{Guard, Op};
use crate::fsm::model::{Change, Direction, Model, NO_EVENT, State, StateId, Transition, Update, Variable};
use crate::fsm::notation::{json_string, written, written_variable};
use crate::fsm::state_words::{ending, tells_of_an_end};

const JSON: JsonStyle = JsonStyle { key_order: KEY_ORDER, quote: json_string };

/// The words for `all` and `any`. A table has no use for a pipe.
type Joins = [&'static str; 2];

fn guard(model: &Model, known: &Guard, joins: Joins, is_inner: bool) -> String {
    match known {
        Guard::Compare(comparison) => {
            let variable = &model.variables[comparison.variable];
            match (written_variable(&variable.name), comparison.op) {
                (name, Op::Equal) if variable.is_boolean => {
                    format!("{}{name}", if comparison.value == 0 { "!" } else { "" })
                }
                (name, op) => format!("{name} {} {}", op.written(), variable.value(comparison.value)),
            }
        }
        Guard::Expression(_) => unreachable!("only a system has expressions"),
        Guard::Not(part) => format!("!({})", guard(model, part, joins, false)),
        Guard::All(parts) | Guard::Any(parts) => {
            let is_any = matches!(known, Guard::Any(_));
            let joined = || {
                Vec::from_iter(parts.iter().map(|part| guard(model, part, joins, true)))
                    .join(joins[usize::from(is_any)])
            };
            match &parts[..] {
                [] => format!("1 == {}", u8::from(!is_any)),
                [only] => guard(model, only, joins, is_inner),
                _ if is_inner => format!("({})", joined()),
                _ => joined(),
            }
        }
    }
}

/// The event, the guard and the updates. Each may be empty.
fn label(model: &Model, transition: &Transition, joins: Joins) -> [String; 3] {
    let update = |update: Update| {
        let variable = &model.variables[update.variable];
        written_variable(&variable.name)
            + &match update.change {
                Change::Set(value) => format!(" = {}", variable.value(value)),
                Change::Add(1) => "++".to_owned(),
                Change::Add(-1) => "--".to_owned(),
                Change::Add(amount) => format!(" {}= {}", if amount < 0 { '-' } else { '+' }, amount.abs()),
            }
    };
    [
        if transition.event == NO_EVENT {
            String::new()
        } else {
            written(model.event_name(transition.event))
        },
        transition.guard.as_ref().map(|known| guard(model, known, joins, false)).unwrap_or_default(),
        Vec::from_iter(transition.updates().map(update)).join(", "),
    ]
}

fn variable(variable: &Variable) -> String {
    let [min, max] =
        [variable.min, variable.max].map(|bound| bound.map(|bound| bound.to_string()).unwrap_or_default());
    let values = if variable.is_boolean { "boolean".to_owned() } else { format!("{min}..{max}") };
    let direction =
        variable.monotonic.map_or("", |direction| if direction == Direction::Up { " inc" } else { " dec" });
    match written_variable(&variable.name) {
        name if variable.is_input => format!("input {name} {values}"),
        name => format!("var {name} {values} = {}{direction}", variable.value(variable.init)),
    }
}

fn states_that(model: &Model, word: &str, are: fn(&State) -> bool) -> Option<String> {
    let names =
        Vec::from_iter(model.states.iter().filter(|state| are(state)).map(|state| written(&state.name)));
    (!names.is_empty()).then(|| format!("{word} {}", names.join(", ")))
}

/// Whether a machine has no end, and has a state that a reader would take for one.
fn seems_to_end(model: &Model) -> bool {
    let moves = model.transitions.iter().filter(|transition| transition.to != transition.from);
    let left = HashSet::<StateId>::from_iter(moves.map(|transition| transition.from));
    model.states.iter().all(|state| !state.terminal)
        && model
            .states
            .iter()
            .zip(0..)
            .any(|(state, id)| !left.contains(&id) && ending(&state.name).is_some())
}

/// The declarations for what neither notation can say. `mentioned` has the states in the order of the text.
fn declarations(model: &Model, mentioned: impl Iterator<Item = StateId>) -> Vec<String> {
    let mut seen = HashSet::new();
    let is_implied = mentioned.filter(|&state| seen.insert(state)).eq(0..model.states.len());
    let mut lines = Vec::new();
    if !model.is_sketch {
        lines.push("sketch false".to_owned());
    }
    let mut names = model
        .states
        .iter()
        .map(|state| &state.name)
        .chain(&model.events)
        .chain(model.variables.iter().map(|variable| &variable.name));
    if model.is_sketch && (seems_to_end(model) || names.any(|name| tells_of_an_end(name))) {
        lines.push("terminal -".to_owned());
    }
    if !is_implied {
        lines.extend(states_that(model, "states", |_| true));
    }
    lines.extend(states_that(model, "recovery", |state| state.recovery));
    lines.extend(model.declared_variables().map(|(_, known)| variable(known)));
    lines.extend(quantities::declarations(&document(model)));
    for (key, value) in properties(model) {
        match value.as_array() {
            Some(all) if key == "invariants" => {
                lines.extend(all.iter().map(|invariant| format!("invariant {}", JSON.on_one_line(invariant))))
            }
            _ => lines.push(format!("{key} {}", JSON.on_one_line(value))),
        }
    }
    lines
}

fn ends(model: &Model) -> impl Iterator<Item = StateId> {
    model.transitions.iter().flat_map(|transition| [transition.from, transition.to])
}

pub(super) fn table(model: &Model) -> String {
    let mut declared = declarations(model, ends(model));
    if ends(model).next() != Some(model.machines[0].init) {
        declared.push(format!("init {}", written(&model.states[model.machines[0].init].name)));
    }
    declared.extend(states_that(model, "terminal", |state| state.terminal));
    let table = markdown_table(model.transitions.iter().map(|transition| {
        let [event, guard, updates] = label(model, transition, [" and ", " or "]);
        let [from, to] = [transition.from, transition.to].map(|state| written(&model.states[state].name));
        [from, event, guard, to, updates]
    }));
    let comments = String::from_iter(declared.iter().map(|line| format!("<!-- groundcheck: {line} -->\n")));
    format!("{table}{}{comments}", if comments.is_empty() { "" } else { "\n" })
}

pub(super) fn mermaid(model: &Model) -> String {
    let names = HashSet::<&str>::from_iter(model.states.iter().map(|state| &*state.name));
    let alias = |id: StateId| {
        std::iter::successors(Some(format!("s{id}")), |taken| Some(format!("{taken}_")))
            .find(|alias| !names.contains(&**alias))
    };
    let aliases = Vec::from_iter(
        model.states.iter().zip(0..).map(|(state, id)| (!is_mermaid_id(&state.name)).then(|| alias(id))?),
    );
    let id = |state: StateId| aliases[state].as_deref().unwrap_or(&model.states[state].name);
    let aliased = || (0..aliases.len()).filter(|&state| aliases[state].is_some());
    let terminal = || (0..aliases.len()).filter(|&state| model.states[state].terminal);

    let mut lines = Vec::from_iter(
        aliased()
            .map(|state| format!("state \"{}\" as {}", mermaid_title(&model.states[state].name), id(state))),
    );
    lines.push(format!("[*] --> {}", id(model.machines[0].init)));
    for transition in &model.transitions {
        let label = label(model, transition, [" && ", " || "]);
        lines.push(mermaid_arrow(id(transition.from), id(transition.to), label));
    }
    lines.extend(terminal().map(|state| format!("{} --> [*]", id(state))));
    let renamed =
        aliased().map(|state| format!("name {} {}", id(state), json_string(&model.states[state].name)));
    let declared =
        declarations(model, aliased().chain([model.machines[0].init]).chain(ends(model)).chain(terminal()));
    lines.extend(renamed.chain(declared).map(|line| format!("%% groundcheck: {line}")));
    format!("stateDiagram-v2\n  {}\n", lines.join("\n  "))
}
