//! The declarations for a machine's costs, weights, deadlines and actions, which no arrow or row has a place for.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::fsm::notation::{json_string, written};

/// The keys of a state or a transition that are written here, each with the word that declares it.
const KEYS: [(&str, &str); 5] = [
    ("maxTicks", "deadline"),
    ("cost", "cost"),
    ("weight", "weight"),
    ("onEntry", "entry"),
    ("onExit", "exit"),
];

/// `machine` is a version 1 document, or one machine of a version 2 document.
pub(super) fn declarations(machine: &Value) -> Vec<String> {
    let items = |key: &str| machine[key].as_array().into_iter().flatten();
    let mut lines = Vec::new();
    for state in items("states") {
        add_lines(state, &|| name(&state["id"]), &mut lines);
    }
    // For each way to name a transition, how many it names, and how many of those have been passed.
    let mut counts: BTreeMap<_, (usize, usize)> = BTreeMap::new();
    for transition in items("transitions") {
        for subject in subjects(transition) {
            counts.entry(subject).or_default().0 += 1;
        }
    }
    for transition in items("transitions") {
        let mut named = (String::new(), 0, 0);
        for subject in subjects(transition) {
            let count = counts.entry(subject.clone()).or_default();
            count.1 += 1;
            named = (subject, count.0, count.1);
        }
        let (subject, total, number) = named;
        let numbered = || if total == 1 { subject.clone() } else { format!("{subject} #{number}") };
        add_lines(transition, &numbered, &mut lines);
    }
    lines
}

/// The ways to name a transition, the most exact one last.
fn subjects(transition: &Value) -> Vec<String> {
    let ends = format!("{} -> {}", name(&transition["from"]), name(&transition["to"]));
    match transition.get("event") {
        Some(event) => vec![ends.clone(), format!("{ends} : {}", name(event))],
        None => vec![ends],
    }
}

fn name(name: &Value) -> String {
    written(name.as_str().unwrap_or_default())
}

fn add_lines(part: &Value, subject: &dyn Fn() -> String, lines: &mut Vec<String>) {
    for (key, word) in KEYS {
        let value = match &part[key] {
            Value::Null => continue,
            Value::Array(actions) => Vec::from_iter(actions.iter().map(name)).join(", "),
            Value::String(expression) => json_string(expression),
            number => number.to_string(),
        };
        lines.push(format!("{word} {} = {value}", subject()));
    }
}
