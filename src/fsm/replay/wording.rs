//! The findings about one instance, in words.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::codes::{REPLAY_NOT_ALLOWED, REPLAY_OUT_OF_BOUNDS, REPLAY_UNKNOWN_EVENT, REPLAY_WRONG_STATE};
use super::instances::{Instance, Status};
use super::names::StateName;
use super::runs::Rules;
use super::tracker::{Mismatch, Observation, Tracker};
use crate::fsm::model::{Model, NO_EVENT};
use crate::fsm::step::{Configuration, Taken};
use crate::report::{Code, Finding};
use crate::util::suggest::nearest;
use crate::util::wording::{listed, quoted, thousands};

/// How many names a list in the evidence has, and how many characters of a name from the log.
const MAX_NAMES: usize = 100;
const MAX_NAME_CHARS: usize = 200;
const MAX_VARIABLES_SHOWN: usize = 4;

/// Why an instance is not followed past a line.
pub(super) enum Fault<'a> {
    UnknownEvent(&'a [u8]),
    UnknownState(&'a [u8]),
    Mismatch(Mismatch),
}

impl Fault<'_> {
    pub(super) fn code(&self) -> &'static Code {
        match self {
            Self::UnknownEvent(_) => &REPLAY_UNKNOWN_EVENT,
            Self::UnknownState(_) | Self::Mismatch(Mismatch::StateBefore | Mismatch::StateAfter(_)) => {
                &REPLAY_WRONG_STATE
            }
            Self::Mismatch(Mismatch::Escape(_)) => &REPLAY_OUT_OF_BOUNDS,
            Self::Mismatch(Mismatch::Step | Mismatch::TooMany) => &REPLAY_NOT_ALLOWED,
        }
    }
}

pub(super) fn text_of(value: &[u8]) -> String {
    String::from_utf8_lossy(value).chars().take(MAX_NAME_CHARS).collect()
}

/// The id is empty if all lines are one instance.
pub(super) fn subject(id: &[u8]) -> String {
    if id.is_empty() { "the log".to_owned() } else { format!("instance {}", quoted(&text_of(id))) }
}

/// The finding for a line that no run fits. `instance` is as it was before that line.
pub(super) fn of_fault(
    fault: &Fault,
    id: &[u8],
    instance: &Instance,
    line: Observation,
    tracker: &mut Tracker,
) -> Finding {
    let is_before_right = !matches!(fault, Fault::Mismatch(Mismatch::StateBefore));
    let places = tracker.surroundings(&instance.candidates, if is_before_right { line.before } else { None });
    let Tracker { rules, names, .. } = &*tracker;
    let model = &rules.model;
    let allowed = allowed_next(rules, &places);
    let place = quote_places(rules, &places);
    let situation = match alternatives(&allowed) {
        _ if instance.status == Status::Ended => {
            format!("after it ended in {place} on line {}", thousands(instance.last_line()))
        }
        None => format!("in {place}, where the model allows nothing"),
        Some(allowed) if rules.visibility.logs_events => {
            format!("in {place}, where the model allows {allowed}")
        }
        Some(allowed) => format!("from {place}, where the model allows {allowed}"),
    };
    let event = line.event.map(|event| model.quote_event(event as usize));
    let state = |name: Option<StateName>| quoted(name.map_or("", |name| names.spelling(name)));
    let action = match &event {
        Some(event) => format!("has {event}"),
        None => format!("goes to {}", state(line.after)),
    };
    let (what, help) = match fault {
        Fault::UnknownEvent(name) => (
            format!("has the unknown event {} {situation}", quoted(&text_of(name))),
            did_you_mean(name, model.events.iter().map(|name| &**name))
                + "Add it to the model, or skip it with `--ignore-events` or `--ignore-unknown`.",
        ),
        Fault::UnknownState(name) => (
            format!("has the state {}, which the model lacks; it was in {place}", quoted(&text_of(name))),
            did_you_mean(name, model.written_states().map(|(_, state)| &*state.name))
                + "Add it to the model, or name another field with `--state-field`.",
        ),
        Fault::Mismatch(Mismatch::StateBefore) => (
            format!("comes from {}, but the model has it in {place}", state(line.before)),
            "Look for a change of state that is not logged.".to_owned(),
        ),
        Fault::Mismatch(Mismatch::StateAfter(reached)) => {
            let when = event.as_ref().map_or("with no event".to_owned(), |event| format!("after {event}"));
            let is_state_before =
                |at: &Configuration| line.after.is_some_and(|name| names.holds(name, model, &at.values));
            let help = if line.before.is_none() && places.iter().any(is_state_before) {
                "If the field has the state before the event, name it with `--from-field`. Otherwise mend the code or the model."
            } else {
                "Mend the code, or the transition in the model."
            };
            let reached = quote_places(rules, reached);
            (
                format!("is in {} {when}, but the model has it in {reached}", state(line.after)),
                help.to_owned(),
            )
        }
        Fault::Mismatch(Mismatch::Escape(taken)) => (
            format!("{action} in {place}, which {}", escape(model, taken)),
            "Mend the code, or the bounds in the model.".to_owned(),
        ),
        Fault::Mismatch(Mismatch::Step | Mismatch::TooMany) => {
            (format!("{action} {situation}"), "Mend the code, or add the transition to the model.".to_owned())
        }
    };
    let mut finding = Finding::new(fault.code(), format!("{} {what}", subject(id)), help)
        .with("states", first_names(&state_names(model, &places)))
        .with("allowed", first_names(&allowed));
    finding = with_history(finding, id, instance, line, tracker);
    match fault {
        Fault::UnknownEvent(name) => finding.with("event", text_of(name)),
        Fault::UnknownState(name) => finding.with("state", text_of(name)),
        Fault::Mismatch(_) => finding,
    }
}

/// Adds what the line says, and the instance's lines before it. A log may have secrets, so no line is shown whole.
pub(super) fn with_history(
    mut finding: Finding,
    id: &[u8],
    instance: &Instance,
    line: Observation,
    tracker: &Tracker,
) -> Finding {
    let named = |line: Observation| {
        let event = line.event.map(|event| ("event", tracker.rules.model.event_name(event as usize)));
        event.into_iter().chain(line.after.map(|name| ("state", tracker.names.spelling(name))))
    };
    let (mut facts, mut words) = (Vec::new(), Vec::new());
    for &(number, earlier) in instance.recent.iter().filter(|(number, _)| *number > 0) {
        let mut fact = json!({ "line": number });
        named(earlier).for_each(|(key, name)| fact[key] = name.into());
        facts.push(fact);
        let names = Vec::from_iter(named(earlier).map(|(_, name)| quoted(name)));
        words.push(format!("{} (line {})", names.join(" to "), thousands(number)));
    }
    if !words.is_empty() {
        finding.help = format!("Before it came {}. {}", listed(words, "and"), finding.help);
    }
    if !id.is_empty() {
        finding = finding.with("instance", text_of(id));
    }
    named(line).fold(finding, |finding, (key, name)| finding.with(key, name)).with("recent", facts)
}

/// The events that can come next, or for a log of states the states.
fn allowed_next(Rules { model, visibility, .. }: &Rules, places: &[Configuration]) -> BTreeSet<String> {
    let mut allowed = BTreeSet::new();
    for place in places {
        for taken in place.steps(model, &|_| true) {
            if taken.after.is_outside(model) || visibility.is_silent(model, place, &taken) {
                continue;
            }
            if visibility.logs_events {
                let events = model.events_of(taken.step).into_iter().filter(|&event| event != NO_EVENT);
                allowed.extend(events.map(|event| model.event_name(event).to_owned()));
            } else {
                let left = model.active_states(&place.values[..]);
                let entered = model.active_states(&taken).into_iter().filter(|state| !left.contains(state));
                allowed.extend(entered.map(|state| model.states[state].name.to_string()));
            }
        }
    }
    allowed
}

fn state_names(model: &Model, places: &[Configuration]) -> BTreeSet<String> {
    places
        .iter()
        .map(|place| model.joined_name(&model.active_states(&place.values[..])).to_string())
        .collect()
}

fn first_names(names: &BTreeSet<String>) -> Value {
    names.iter().take(MAX_NAMES).cloned().collect()
}

fn alternatives(names: &BTreeSet<String>) -> Option<String> {
    if names.is_empty() { None } else { Some(listed(names.iter().map(|name| quoted(name)), "or")) }
}

/// "`A` or `B`", with the first few variables on which they all agree.
pub(super) fn quote_places(rules: &Rules, places: &[Configuration]) -> String {
    let states =
        alternatives(&state_names(&rules.model, places)).unwrap_or_else(|| "no known state".to_owned());
    let values = rules.model.declared_variables().filter_map(|(id, variable)| {
        let (value, kept) = (places.first()?.values[id], rules.kept_values[id]);
        if variable.is_input || places.iter().any(|place| place.values[id] != value) {
            return None;
        }
        let sign = match value {
            _ if value == kept.high => ">=",
            _ if value == kept.low => "<=",
            _ => "=",
        };
        Some(quoted(&format!("{} {sign} {}", variable.name, variable.text(value))))
    });
    match &Vec::from_iter(values.take(MAX_VARIABLES_SHOWN))[..] {
        [] => states,
        values => format!("{states} with {}", values.join(", ")),
    }
}

fn escape(model: &Model, taken: &Taken) -> String {
    let mut values = model.declared_variables().map(|(id, variable)| (variable, taken.after.values[id]));
    match values.find(|&(variable, value)| !variable.is_within_bounds(value)) {
        Some((variable, value)) => format!("takes {} out of its bounds, to {value}", quoted(&variable.name)),
        None => "divides by zero, or has an index or a value outside its range".to_owned(),
    }
}

fn did_you_mean<'a>(name: &[u8], known: impl Iterator<Item = &'a str>) -> String {
    nearest(&text_of(name), known).map(|near| format!("Did you mean {}? ", quoted(near))).unwrap_or_default()
}
