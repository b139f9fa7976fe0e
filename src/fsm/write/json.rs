//! Writes a model as JSON, without the keys that are empty or have their default.

use serde_json::{Value, json};

use super::system::normal_form;
use crate::fsm::guard::Guard;
use crate::fsm::model::{Change, Cost, Direction, Model, NO_EVENT, Transition, Update, Variable};
use crate::source::{self, Node, Span};
use crate::util::wording::is_unprintable;

/// The order in which people expect the keys of version 1. Any others follow.
pub(super) const KEY_ORDER: &[&str] = &[
    "schemaVersion", "sketch", "id", "name", "kind", "init", "states", "variables", "transitions", "from",
    "event", "to", "guard", "variable", "op", "resource", "min", "max", "events", "invariants",
];

/// The same for version 2.
pub(super) const SYSTEM_KEY_ORDER: &[&str] = &[
    "schemaVersion", "sketch", "constants", "id", "name", "kind", "copies", "inside", "capacity", "length",
    "variable", "values", "min", "max", "init", "variables", "channels", "machines", "states", "transitions",
    "from", "machine", "channel", "event", "receive", "to", "guard", "updates", "resource", "events",
    "terminal", "lossy", "rendezvous", "broadcast", "invariants", "fair",
];

/// How JSON is laid out.
#[derive(Clone, Copy)]
pub(super) struct JsonStyle {
    pub key_order: &'static [&'static str],
    /// Writes a string.
    pub quote: fn(&str) -> String,
}

/// The model's normal form.
pub(in crate::fsm) fn document(model: &Model) -> Value {
    if let Some(document) = &model.document {
        return normal_form(document);
    }
    let states = model.states.iter().map(|state| {
        tidied(json!({
            "id": state.name,
            "terminal": state.terminal.then_some(true),
            "recovery": state.recovery.then_some(true),
            "maxTicks": state.max_ticks,
            "onEntry": *state.actions.on_entry,
            "onExit": *state.actions.on_exit,
        }))
    });
    let mut document = tidied(json!({
        "schemaVersion": 1,
        "sketch": model.is_sketch.then_some(true),
        "init": model.states[model.machines[0].init].name,
        "states": Value::from_iter(states),
        "variables": Value::from_iter(model.declared_variables().map(|(_, known)| variable(known))),
    }));
    document["transitions"] = model.transitions.iter().map(|known| transition(model, known)).collect();
    for (key, value) in properties(model) {
        document[key] = value.clone();
    }
    document
}

/// The properties that are not empty. An empty `independentEvents` turns the default off, so it stays.
pub(super) fn properties(model: &Model) -> impl Iterator<Item = (&String, &Value)> {
    model.properties.iter().filter(|(key, value)| !is_nothing(value) || *key == "independentEvents")
}

fn is_nothing(value: &Value) -> bool {
    value.is_null() || value.as_array().is_some_and(Vec::is_empty)
}

fn tidied(mut object: Value) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !is_nothing(value));
    }
    object
}

fn variable(variable: &Variable) -> Value {
    let [min, max] = if variable.is_boolean { [None, None] } else { [variable.min, variable.max] };
    tidied(json!({
        "name": variable.name,
        "kind": if variable.is_boolean { "boolean" } else { "integer" },
        "init": (!variable.is_input).then(|| variable.value(variable.init)),
        "min": min,
        "max": max,
        "monotonic": variable.monotonic.map(|direction| if direction == Direction::Up { "inc" } else { "dec" }),
        "input": variable.is_input.then_some(true),
    }))
}

fn transition(model: &Model, transition: &Transition) -> Value {
    let update = |update: Update| {
        let variable = &model.variables[update.variable];
        let (op, value) = match update.change {
            Change::Set(value) => ("set", json!(variable.value(value))),
            Change::Add(amount) => (if amount < 0 { "dec" } else { "inc" }, amount.abs().into()),
        };
        json!({ "variable": variable.name, "op": op, "value": value })
    };
    tidied(json!({
        "from": model.states[transition.from].name,
        "event": (transition.event != NO_EVENT).then(|| model.event_name(transition.event)),
        "to": model.states[transition.to].name,
        "guard": transition.guard.as_ref().map(|known| guard(model, known)),
        "updates": Value::from_iter(transition.updates().map(update)),
        "cost": transition.cost.map(Cost::to_json),
        "weight": transition.weight.map(number),
        "onEntry": *transition.actions.on_entry,
        "onExit": *transition.actions.on_exit,
    }))
}

/// A whole number is written without a point.
pub(in crate::fsm) fn number(number: f64) -> Value {
    Node { value: source::Value::Number(number), span: Span::default() }.to_json()
}

fn guard(model: &Model, known: &Guard) -> Value {
    let each = |parts: &[Guard]| Value::from_iter(parts.iter().map(|part| guard(model, part)));
    match known {
        Guard::Compare(comparison) => {
            let variable = &model.variables[comparison.variable];
            json!({ "variable": variable.name, "op": comparison.op.written(), "value": variable.value(comparison.value) })
        }
        Guard::All(parts) | Guard::Any(parts) if parts.len() == 1 => guard(model, &parts[0]),
        Guard::All(parts) => json!({ "all": each(parts) }),
        Guard::Any(parts) => json!({ "any": each(parts) }),
        Guard::Expression(_) => unreachable!("only a system has expressions"),
        Guard::Not(part) => json!({ "not": guard(model, part) }),
    }
}

impl JsonStyle {
    fn in_order(self, object: &Value) -> Vec<(&String, &Value)> {
        let all = || object.as_object().into_iter().flatten();
        let known = self.key_order.iter().filter_map(|key| all().find(|(known, _)| known == key));
        known.chain(all().filter(|(key, _)| !self.key_order.contains(&key.as_str()))).collect()
    }

    pub(super) fn on_one_line(self, value: &Value) -> String {
        match value {
            Value::String(text) => (self.quote)(text),
            Value::Array(items) => {
                format!("[{}]", Vec::from_iter(items.iter().map(|item| self.on_one_line(item))).join(", "))
            }
            Value::Object(_) => {
                let members = self
                    .in_order(value)
                    .into_iter()
                    .map(|(key, value)| format!("{}: {}", (self.quote)(key), self.on_one_line(value)));
                format!("{{ {} }}", Vec::from_iter(members).join(", "))
            }
            _ => value.to_string(),
        }
    }

    /// A model or a machine, with a line for each key and for each object in a list. It starts after `indent`.
    fn on_lines(self, object: &Value, indent: &str) -> String {
        let item_indent = format!("{indent}    ");
        let member = |(key, value): (&String, &Value)| {
            let objects = value.as_array().filter(|items| items.first().is_some_and(Value::is_object));
            let Some(objects) = objects else {
                return format!("{indent}  \"{key}\": {}", self.on_one_line(value));
            };
            let item = |item: &Value| {
                let text = if key == "machines" {
                    self.on_lines(item, &item_indent)
                } else {
                    self.on_one_line(item)
                };
                format!("{item_indent}{text}")
            };
            let items = Vec::from_iter(objects.iter().map(item)).join(",\n");
            format!("{indent}  \"{key}\": [\n{items}\n{indent}  ]")
        };
        format!(
            "{{\n{}\n{indent}}}",
            Vec::from_iter(self.in_order(object).into_iter().map(member)).join(",\n")
        )
    }
}

/// JSON itself lets through some characters that a terminal acts on.
fn string(text: &str) -> String {
    let escaped =
        |mark: char| if is_unprintable(mark) { format!("\\u{:04x}", u32::from(mark)) } else { mark.into() };
    json!(text).to_string().chars().map(escaped).collect()
}

/// One state, variable or transition to a line.
pub(in crate::fsm) fn json(model: &Model) -> String {
    let key_order = if model.document.is_some() { SYSTEM_KEY_ORDER } else { KEY_ORDER };
    JsonStyle { key_order, quote: string }.on_lines(&document(model), "") + "\n"
}
