//! The `groundcheck:` comments of a system, which say all that its arrows or rows cannot.

use std::collections::{BTreeMap, BTreeSet};

use std::collections::HashSet;

use serde_json::Value;

use super::printer::{Printer, Style, sketch_name};
use super::{Sketch, list, normal_form, syntax, text};
use crate::fsm::notation::{json_string, written};
use crate::fsm::read::PROPERTY_KEYS;
use crate::fsm::state_words::{ending, tells_of_an_end};
use crate::fsm::write::json::{JsonStyle, SYSTEM_KEY_ORDER};
use crate::fsm::write::quantities;

/// The first words of the declarations that stand for an invariant.
const INVARIANT_WORDS: &[&str] =
    &["never", "always", "before", "leads-to", "can-reach", "sequence", "atomicity"];

/// Whether a text can stand in a comment as it is, and is only text to Markdown and Mermaid.
fn is_safe_in_comment(text: &str) -> bool {
    let is_safe = |(at, character): (usize, char)| match character {
        '<' | '>' => text[at + 1..].starts_with([' ', '=']),
        _ => character.is_alphanumeric() || " _.,:()[]+-*/%!=&|".contains(character),
    };
    text.char_indices().all(is_safe)
        && !["--", "%%", "/*", "//"].iter().any(|marks| text.contains(marks))
        && !text.to_ascii_lowercase().contains("groundcheck")
}

/// Beside a table, a line with pipes could be taken for a row.
fn is_safe_beside_table(text: &str) -> bool {
    is_safe_in_comment(text) && !text.contains('|')
}

fn string_in_diagram(text: &str) -> String {
    if is_safe_in_comment(text) { format!("\"{text}\"") } else { json_string(text) }
}

fn string_beside_table(text: &str) -> String {
    if is_safe_beside_table(text) { format!("\"{text}\"") } else { json_string(text) }
}

/// `word A, B`, if there is any name.
pub(super) fn names_after<'a>(word: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    let names = Vec::from_iter(names.map(written));
    (!names.is_empty()).then(|| format!("{word} {}", names.join(", ")))
}

/// Whether a machine has no end, and has a state that a reader would take for one.
fn seems_to_end(machine: &Value) -> bool {
    let moves = list(&machine["transitions"]).iter().filter(|step| step["to"] != step["from"]);
    let left = HashSet::<&str>::from_iter(moves.map(|step| text(&step["from"])));
    let mut ids = list(&machine["states"]).iter().map(|state| text(&state["id"]));
    states_marked(machine, "terminal").next().is_none()
        && ids.any(|id| !left.contains(id) && ending(id).is_some())
}

/// Whether any name or expression in a part of a model would pass for a remark that a state is an end.
fn has_text_that_tells_of_an_end(part: &Value) -> bool {
    match part {
        Value::String(text) => tells_of_an_end(text),
        Value::Array(items) => items.iter().any(has_text_that_tells_of_an_end),
        Value::Object(members) => members.values().any(has_text_that_tells_of_an_end),
        _ => false,
    }
}

/// The ids of a machine's states that have a flag such as `terminal`.
pub(super) fn states_marked<'a>(machine: &'a Value, flag: &'a str) -> impl Iterator<Item = &'a str> {
    list(&machine["states"]).iter().filter(move |state| state[flag] == true).map(|state| text(&state["id"]))
}

fn amount(printer: Printer, amount: &Value) -> String {
    syntax::amount(printer.scope, amount).map(|amount| printer.value(&amount)).unwrap_or_default()
}

/// `[N]`, if there is such an amount.
fn in_brackets(printer: Printer, count: Option<&Value>) -> String {
    count.map(|count| format!("[{}]", amount(printer, count))).unwrap_or_default()
}

/// The values of a variable or a channel: `{A, B}` or `LOW..HIGH`.
fn domain(printer: Printer, declared: &Value) -> String {
    if let Some(values) = declared["values"].as_array() {
        return format!("{{{}}}", Vec::from_iter(values.iter().map(text).map(sketch_name)).join(", "));
    }
    let [min, max] = ["min", "max"].map(|key| {
        syntax::amount(printer.scope, &declared[key]).map(|bound| printer.bound(&bound)).unwrap_or_default()
    });
    format!("{min}..{max}")
}

fn variable(printer: Printer, declared: &Value) -> String {
    let name = sketch_name(text(&declared["name"])) + &in_brackets(printer, declared.get("length"));
    let values = if declared["kind"] == "boolean" { "boolean".to_owned() } else { domain(printer, declared) };
    if declared["input"] == true {
        return format!("input {name} {values}");
    }
    let value = |value: &Value| match value {
        Value::Bool(flag) => flag.to_string(),
        Value::String(name) if declared["kind"] == "enum" => sketch_name(name),
        _ => amount(printer, value),
    };
    let init = match declared["init"].as_array() {
        Some(values) => format!("[{}]", Vec::from_iter(values.iter().map(value)).join(", ")),
        None => value(&declared["init"]),
    };
    let direction = declared["monotonic"].as_str().map(|direction| format!(" {direction}"));
    format!("var {name} {values} = {init}{}", direction.unwrap_or_default())
}

fn channel(printer: Printer, declared: &Value) -> String {
    let (name, capacity) = (sketch_name(text(&declared["name"])), amount(printer, &declared["capacity"]));
    let mut line = format!("chan {name} {capacity}");
    if ["values", "min", "max"].iter().any(|key| declared.get(key).is_some()) {
        line += &format!(" of {}", domain(printer, declared));
    }
    for fault in ["lossy", "duplicating", "unordered"] {
        if declared[fault] == true {
            line += &format!(" {fault}");
        }
    }
    line
}

impl Sketch<'_> {
    /// The declarations that are no machine's own. They must come before the first `process`.
    pub(super) fn shared_declarations(&self) -> Vec<String> {
        let (document, printer) = (self.document, self.printer(None));
        let mut lines = Vec::new();
        if document["sketch"] != true {
            lines.push("sketch false".to_owned());
        } else if self
            .machines()
            .iter()
            .any(|machine| seems_to_end(machine) || has_text_that_tells_of_an_end(machine))
        {
            lines.push("terminal -".to_owned());
        }
        for (name, value) in document["constants"].as_object().into_iter().flatten() {
            lines.push(format!("const {} = {}", sketch_name(name), amount(printer, value)));
        }
        lines.extend(list(&document["variables"]).iter().map(|declared| variable(printer, declared)));
        lines.extend(list(&document["channels"]).iter().map(|declared| channel(printer, declared)));
        let machines_by_event = self.machines_by_event();
        let mut interleaved = BTreeSet::from_iter(
            machines_by_event.iter().filter(|(_, machines)| machines.len() > 1).map(|(event, _)| *event),
        );
        for key in ["rendezvous", "broadcast"] {
            let events = list(&document[key]).iter().map(text);
            for event in events.clone() {
                interleaved.remove(event);
            }
            lines.extend(names_after(key, events));
        }
        lines.extend(names_after("interleaved", interleaved.into_iter()));
        lines.extend(list(&document["invariants"]).iter().map(|declared| self.invariant(None, declared)));
        for fair in list(&document["fair"]) {
            lines.push(self.fairness(fair, &machines_by_event));
        }
        for &key in PROPERTY_KEYS.iter().filter(|&&key| key != "invariants") {
            if let Some(value) = document.get(key) {
                lines.push(format!("{key} {}", self.json(value)));
            }
        }
        lines
    }

    /// `process`, and after it the machine's variables and invariants.
    pub(super) fn own_declarations(&self, position: usize) -> Vec<String> {
        let (machine, printer) = (&self.machines()[position], self.printer(Some(position)));
        let (name, copies) =
            (sketch_name(text(&machine["name"])), in_brackets(printer, machine.get("copies")));
        let mut lines = vec![format!("process {name}{copies}")];
        lines.extend(list(&machine["variables"]).iter().map(|declared| variable(printer, declared)));
        lines.extend(
            list(&machine["invariants"]).iter().map(|declared| self.invariant(Some(position), declared)),
        );
        lines.extend(names_after("recovery", states_marked(machine, "recovery")));
        lines.extend(quantities::declarations(machine));
        lines
    }

    /// For each event, the positions of the machines that have it.
    fn machines_by_event(&self) -> BTreeMap<&str, BTreeSet<usize>> {
        let mut machines = BTreeMap::<_, BTreeSet<_>>::new();
        for (position, machine) in self.machines().iter().enumerate() {
            for event in
                list(&machine["transitions"]).iter().filter_map(|transition| transition["event"].as_str())
            {
                machines.entry(event).or_default().insert(position);
            }
        }
        machines
    }

    /// It says which kind of thing is fair only if the name has several meanings.
    fn fairness(&self, fair: &Value, machines_by_event: &BTreeMap<&str, BTreeSet<usize>>) -> String {
        let kind =
            ["machine", "event"].into_iter().find(|kind| fair.get(kind).is_some()).unwrap_or("channel");
        let name = text(&fair[kind]);
        let is_channel = list(&self.document["channels"]).iter().any(|channel| channel["name"] == name);
        let meanings = [self.names.is_machine(name), machines_by_event.contains_key(name), is_channel];
        let mut words = vec!["fair".to_owned()];
        if fair["strong"] == true {
            words.push("strong".to_owned());
        }
        if meanings.into_iter().filter(|&has_meaning| has_meaning).count() > 1 {
            words.push(kind.to_owned());
        }
        match name.rsplit_once('[') {
            Some((machine, copy))
                if kind == "machine" && sketch_name(machine) == machine && !self.names.is_machine(name) =>
            {
                words.push(format!("{machine}[{copy}"));
            }
            _ => words.push(sketch_name(name)),
        }
        words.join(" ")
    }

    /// An invariant that was declared in words has those words as its id. Any other is written as JSON, to keep its id.
    fn invariant(&self, machine: Option<usize>, declared: &Value) -> String {
        let id = text(&declared["id"]);
        let is_declaration = id.split_once(' ').is_some_and(|(word, _)| INVARIANT_WORDS.contains(&word));
        let is_safe = if self.is_table { is_safe_beside_table(id) } else { is_safe_in_comment(id) };
        if is_declaration && is_safe && !self.is_plain {
            return id.to_owned();
        }
        let printer = self.printer(machine);
        let printer = Printer { style: Style { is_sketch: false, ..printer.style }, ..printer };
        format!("invariant {}", self.json(&normal_form::invariant(printer, declared)))
    }

    fn json(&self, value: &Value) -> String {
        let quote = if self.is_table { string_beside_table } else { string_in_diagram };
        JsonStyle { key_order: SYSTEM_KEY_ORDER, quote }.on_one_line(value)
    }
}
