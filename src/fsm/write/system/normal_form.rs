//! A system's document without its annotations, defaults and empty lists, and with its expressions in one style.

use serde_json::{Value, json};

use super::names::Names;
use super::printer::{Printer, Style};
use super::{list, syntax, text};
use crate::fsm::expression::{Syntax, parse_expression, parse_receive, parse_update};
use crate::fsm::read::is_annotation;

const STYLE: Style = Style { is_sketch: false, has_words: false };

/// The document must be valid. It means the same afterwards, and is its own normal form.
pub(in crate::fsm::write) fn normal_form(document: &Value) -> Value {
    let names = Names::of(document);
    let printer = Printer { scope: names.scope(None), style: STYLE };
    let mut normal = tidied(document);
    normal["schemaVersion"] = 2.into();
    for (_, value) in normal.get_mut("constants").and_then(Value::as_object_mut).into_iter().flatten() {
        *value = amount(printer, value);
    }
    replace_each(&mut normal, "variables", |declared| variable(printer, declared));
    replace_each(&mut normal, "channels", |declared| channel(printer, declared));
    replace_each(&mut normal, "invariants", |declared| invariant(printer, declared));
    let machines = list(&document["machines"]).iter().enumerate().map(|(position, declared)| {
        machine(Printer { scope: names.scope(Some(position)), style: STYLE }, declared)
    });
    normal["machines"] = machines.collect();
    for key in ["fair", "boundaryChecks", "resourcePairs"] {
        replace_each(&mut normal, key, tidied);
    }
    normal
}

/// Replaces each item of a list, if the object has that list.
fn replace_each(object: &mut Value, key: &str, replacement: impl Fn(&Value) -> Value) {
    for item in object.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten() {
        *item = replacement(item);
    }
}

/// Replaces the values of those of the keys that the object has.
fn replace(object: &mut Value, keys: &[&str], replacement: impl Fn(&Value) -> Value) {
    for key in keys {
        if let Some(value) = object.get_mut(key) {
            *value = replacement(value);
        }
    }
}

fn remove(object: &mut Value, keys: &[&str]) {
    if let Some(members) = object.as_object_mut() {
        members.retain(|key, _| !keys.contains(&key.as_str()));
    }
}

/// An object without its annotations, and without the keys that say no more than their absence.
fn tidied(object: &Value) -> Value {
    let says_something = |key: &str, value: &Value| match value {
        Value::Null => false,
        Value::Bool(flag) => *flag || key == "init",
        // An empty `independentEvents` turns the default off, and the others are required.
        Value::Array(items) => {
            !items.is_empty() || ["independentEvents", "transitions", "values"].contains(&key)
        }
        Value::Object(members) => !members.is_empty(),
        _ => true,
    };
    let members = object.as_object().into_iter().flatten();
    let kept = members.filter(|(key, value)| !is_annotation(key) && says_something(key, value));
    kept.map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// As [`tidied`], for an object whose `name` is no annotation.
fn tidied_with_name(object: &Value) -> Value {
    let mut tidy = tidied(object);
    tidy["name"] = object["name"].clone();
    tidy
}

/// The new text, unless its brackets take it past the limit on nesting.
fn rewritten<T, E>(written: &Value, new: Option<String>, parse: fn(&str) -> Result<T, E>) -> Value {
    match new {
        Some(text) if parse(&text).is_ok() => text.into(),
        _ => written.clone(),
    }
}

fn amount(printer: Printer, written: &Value) -> Value {
    match syntax::amount(printer.scope, written) {
        Some(Syntax::Number(number)) => number.into(),
        syntax => rewritten(written, syntax.map(|syntax| printer.expression(&syntax)), parse_expression),
    }
}

fn variable(printer: Printer, declared: &Value) -> Value {
    let mut variable = tidied_with_name(declared);
    if declared["kind"] == "boolean" {
        remove(&mut variable, &["min", "max"]);
    }
    if declared["input"] == true {
        remove(&mut variable, &["init"]);
    }
    replace(&mut variable, &["min", "max", "length"], |written| amount(printer, written));
    replace(&mut variable, &["init"], |init| match init.as_array() {
        Some(values) => values.iter().map(|value| initial_value(printer, declared, value)).collect(),
        None => initial_value(printer, declared, init),
    });
    variable
}

/// A boolean's is `true` or `false`, and an enum's is a name, unless it depends on a constant.
fn initial_value(printer: Printer, variable: &Value, written: &Value) -> Value {
    let names = list(&variable["values"]);
    if written.is_boolean() || names.contains(written) {
        return written.clone();
    }
    let value = amount(printer, written);
    match value.as_u64() {
        Some(number) if variable["kind"] == "boolean" => (number == 1).into(),
        Some(number) => names.get(number as usize).cloned().unwrap_or(value),
        None => value,
    }
}

fn channel(printer: Printer, declared: &Value) -> Value {
    let mut channel = tidied_with_name(declared);
    replace(&mut channel, &["capacity", "min", "max"], |written| amount(printer, written));
    // A range is easier to read with both of its ends.
    if channel.get("max").is_some() && channel.get("min").is_none() {
        channel["min"] = 0.into();
    }
    channel
}

fn machine(printer: Printer, declared: &Value) -> Value {
    let mut machine = tidied_with_name(declared);
    replace(&mut machine, &["copies"], |written| amount(printer, written));
    replace_each(&mut machine, "variables", |declared| variable(printer, declared));
    replace_each(&mut machine, "states", tidied);
    replace_each(&mut machine, "transitions", |declared| transition(printer, declared));
    replace_each(&mut machine, "invariants", |declared| invariant(printer, declared));
    machine
}

fn transition(printer: Printer, declared: &Value) -> Value {
    let (mut transition, scope) = (tidied(declared), printer.scope);
    replace(&mut transition, &["guard"], |written| guard(printer, written));
    // With an event, even a guard that always holds keeps its transition from being the default.
    if transition["guard"] == "true" && transition.get("event").is_none() {
        remove(&mut transition, &["guard"]);
    }
    replace(&mut transition, &["receive"], |written| {
        let receive = syntax::receive(scope, written);
        rewritten(written, receive.map(|receive| printer.receive(&receive)), parse_receive)
    });
    replace_each(&mut transition, "updates", |written| {
        let update = syntax::update(scope, written);
        rewritten(written, update.map(|update| printer.update(&update)), parse_update)
    });
    transition
}

fn guard(printer: Printer, written: &Value) -> Value {
    let guard = syntax::guard(printer.scope, written);
    rewritten(written, guard.map(|guard| printer.condition(&guard)), parse_expression)
}

pub(super) fn invariant(printer: Printer, declared: &Value) -> Value {
    let mut invariant = tidied(declared);
    replace(&mut invariant, &["min", "max"], |written| amount(printer, written));
    replace(&mut invariant, &["holds", "when"], |written| guard(printer, written));
    replace(&mut invariant, &["from", "to", "state", "target"], |written| match written.as_array() {
        Some(any_of) => any_of.iter().map(|part| state_or_guard(printer, part)).collect(),
        None => state_or_guard(printer, written),
    });
    invariant
}

/// Here a state's name counts over any other meaning that the text has.
fn state_or_guard(printer: Printer, written: &Value) -> Value {
    let is_state = |value: &Value| printer.scope.state(text(value)).is_some();
    if is_state(written) {
        return written.clone();
    }
    let mut condition = guard(printer, written);
    while is_state(&condition) {
        condition = json!(format!("({})", text(&condition)));
    }
    condition
}
