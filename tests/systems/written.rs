//! Short ways to write a system by hand, and to read what its report says.

use groundcheck::api::Run;
use groundcheck::{Finding, ProjectFiles, Report, Severity};
use serde_json::{Value, json};

/// One transition to a line, as `From -> To : event, c?x [guard] / update; update`, of which only the states are needed.
/// The first state is initial, and one that is written with a `!` is terminal.
pub(crate) fn machine(name: &str, lines: &[&str]) -> Value {
    let (mut states, mut transitions) = (Vec::new(), Vec::new());
    for line in lines {
        let (line, updates) = line.split_once(" / ").unwrap_or((line, ""));
        let (line, guard) = line.split_once(" [").unwrap_or((line, ""));
        let (line, triggers) = line.split_once(" : ").unwrap_or((line, ""));
        let (from, to) = line.split_once(" -> ").unwrap();
        let [from, to] = [from, to].map(|written| {
            let id = written.trim_end_matches('!');
            if !id.contains('.') && states.iter().all(|known: &Value| known["id"] != id) {
                states.push(json!({ "id": id, "terminal": id != written }));
            }
            id
        });
        let mut transition = json!({ "from": from, "to": to });
        for trigger in triggers.split(", ").filter(|trigger| !trigger.is_empty()) {
            transition[if trigger.contains('?') { "receive" } else { "event" }] = trigger.into();
        }
        if let Some(guard) = guard.strip_suffix(']') {
            transition["guard"] = guard.into();
        }
        transition["updates"] = updates.split("; ").filter(|update| !update.is_empty()).collect();
        transitions.push(transition);
    }
    json!({ "name": name, "init": states[0]["id"], "states": states, "transitions": transitions })
}

/// An object with more keys.
pub(crate) fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

pub(crate) fn system(machines: &[Value], rest: Value) -> Value {
    with(json!({ "schemaVersion": 2, "machines": machines }), rest)
}

pub(crate) fn integer(name: &str, max: i64) -> Value {
    json!({ "name": name, "kind": "integer", "min": 0, "max": max, "init": 0 })
}

pub(crate) fn input(name: &str, model: &Value) -> Value {
    json!({ "name": name, "text": format!("{model:#}") })
}

/// Checks a model, with more fields of the request.
pub(crate) fn request(model: &Value, rest: Value) -> Report {
    let request = with(json!({ "verb": "checkModel", "input": input("model.json", model) }), rest);
    Run::from_json(&request.to_string(), ProjectFiles::none()).finish().report
}

pub(crate) fn errors(report: &Report) -> Vec<&str> {
    let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error);
    errors.map(|finding| finding.code.as_str()).collect()
}

#[track_caller]
pub(crate) fn only<'a>(report: &'a Report, code: &str) -> &'a Finding {
    let found = Vec::from_iter(report.findings.iter().filter(|finding| finding.code == code));
    assert_eq!(found.len(), 1, "{code} among {:#?}", report.findings);
    found[0]
}
