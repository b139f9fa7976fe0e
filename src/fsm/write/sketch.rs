//! A model as a transition table or a Mermaid diagram, with comments for what those cannot say.

use std::collections::HashSet;

use super::json::{on_one_line, properties};
use crate::fsm::guard::{Guard, Op};
use crate::fsm::model::{Change, Direction, Model, NO_EVENT, State, StateId, Transition, Update, Variable};
use crate::fsm::notation::{LOOKS, json_string, written, written_variable};

const MERMAID_WORDS: &[&str] =
    &["state", "note", "end", "as", "left", "right", "of", "root", "href", "stateDiagram"];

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

/// The declarations for what neither notation can say. `mentioned` has the states in the order of the text.
fn declarations(model: &Model, mentioned: impl Iterator<Item = StateId>) -> Vec<String> {
    let mut seen = HashSet::new();
    let is_implied = mentioned.filter(|&state| seen.insert(state)).eq(0..model.states.len());
    let mut lines = Vec::new();
    if !model.is_sketch {
        lines.push("sketch false".to_owned());
    }
    if !is_implied {
        lines.extend(states_that(model, "states", |_| true));
    }
    lines.extend(states_that(model, "recovery", |state| state.recovery));
    lines.extend(model.declared_variables().map(|(_, known)| variable(known)));
    for (key, value) in properties(model) {
        match value.as_array() {
            Some(all) if key == "invariants" => lines.extend(
                all.iter().map(|invariant| format!("invariant {}", on_one_line(invariant, json_string))),
            ),
            _ => lines.push(format!("{key} {}", on_one_line(value, json_string))),
        }
    }
    lines
}

fn ends(model: &Model) -> impl Iterator<Item = StateId> {
    model.transitions.iter().flat_map(|transition| [transition.from, transition.to])
}

pub(in crate::fsm) fn table(model: &Model) -> String {
    let mut declared = declarations(model, ends(model));
    if ends(model).next() != Some(model.machines[0].init) {
        declared.push(format!("init {}", written(&model.states[model.machines[0].init].name)));
    }
    declared.extend(states_that(model, "terminal", |state| state.terminal));
    let mut rows = vec![["State", "Event", "Guard", "Next State", "Action"].map(str::to_owned)];
    rows.extend(model.transitions.iter().map(|transition| {
        let [event, guard, updates] = label(model, transition, [" and ", " or "])
            .map(|cell| if cell.is_empty() { "-".to_owned() } else { cell });
        [
            written(&model.states[transition.from].name),
            event,
            guard,
            written(&model.states[transition.to].name),
            updates,
        ]
    }));
    // One long cell is not to widen all rows.
    let widths: [usize; 5] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).filter(|&width| width <= 60).max().unwrap_or(0)
    });
    rows.insert(1, widths.map(|width| "-".repeat(width)));
    let line = |row: &[String; 5]| {
        format!(
            "| {} |\n",
            Vec::from_iter(row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}"))).join(" | ")
        )
    };
    let comments = String::from_iter(declared.iter().map(|line| format!("<!-- groundcheck: {line} -->\n")));
    format!(
        "{}{}{comments}",
        String::from_iter(rows.iter().map(line)),
        if comments.is_empty() { "" } else { "\n" }
    )
}

pub(in crate::fsm) fn mermaid(model: &Model) -> String {
    let is_id = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|mark| mark.is_alphanumeric() || mark == '_')
            && written(name) == name
            && !LOOKS.iter().chain(MERMAID_WORDS).any(|word| word.eq_ignore_ascii_case(name))
    };
    let names = HashSet::<&str>::from_iter(model.states.iter().map(|state| &*state.name));
    let alias = |id: StateId| {
        std::iter::successors(Some(format!("s{id}")), |taken| Some(format!("{taken}_")))
            .find(|alias| !names.contains(&**alias))
    };
    let aliases = Vec::from_iter(
        model.states.iter().zip(0..).map(|(state, id)| (!is_id(&state.name)).then(|| alias(id))?),
    );
    let id = |state: StateId| aliases[state].as_deref().unwrap_or(&model.states[state].name);
    let aliased = || (0..aliases.len()).filter(|&state| aliases[state].is_some());
    let terminal = || (0..aliases.len()).filter(|&state| model.states[state].terminal);

    let mut lines = Vec::from_iter(
        aliased().map(|state| format!("state \"{}\" as {}", title(&model.states[state].name), id(state))),
    );
    lines.push(format!("[*] --> {}", id(model.machines[0].init)));
    for transition in &model.transitions {
        let [event, guard, updates] = label(model, transition, [" && ", " || "]);
        let parts = [(" ", event, ""), (" [", guard, "]"), (" / ", updates, "")]
            .into_iter()
            .filter(|(_, part, _)| !part.is_empty());
        let label = String::from_iter(parts.map(|(before, part, after)| format!("{before}{part}{after}")));
        lines.push(format!(
            "{} --> {}{}{label}",
            id(transition.from),
            id(transition.to),
            if label.is_empty() { "" } else { " :" }
        ));
    }
    lines.extend(terminal().map(|state| format!("{} --> [*]", id(state))));
    let renamed =
        aliased().map(|state| format!("name {} {}", id(state), json_string(&model.states[state].name)));
    let declared =
        declarations(model, aliased().chain([model.machines[0].init]).chain(ends(model)).chain(terminal()));
    lines.extend(renamed.chain(declared).map(|line| format!("%% groundcheck: {line}")));
    format!("stateDiagram-v2\n  {}\n", lines.join("\n  "))
}

/// What Mermaid shows for a state, with an entity for each mark that it would act on.
fn title(name: &str) -> String {
    name.chars()
        .map(|mark| {
            if mark.is_alphanumeric() || " ._-".contains(mark) {
                mark.into()
            } else {
                format!("#{};", u32::from(mark))
            }
        })
        .collect()
}
