//! Short ways to write a model and to read a report.

use groundcheck::api::Run;
use groundcheck::fsm::{self, Details, Status};
use groundcheck::{Finding, ProjectFiles, Report, Source};
use serde_json::{Value, json};

pub(crate) fn check_bytes(bytes: impl Into<Vec<u8>>) -> Report {
    fsm::check(Source::new("model.json", bytes), fsm::Options::default())
}

pub(crate) fn check(model: &Value) -> Report {
    check_with(model, json!({}))
}

pub(crate) fn check_with(model: &Value, options: Value) -> Report {
    check_model(json!({ "name": "model.json", "text": format!("{model:#}") }), Value::Null, options)
}

pub(crate) fn check_text_with(text: &str, options: Value) -> Report {
    check_model(json!({ "name": "model", "text": text }), Value::Null, options)
}

pub(crate) fn compare(before: impl AsRef<str>, after: impl AsRef<str>, options: Value) -> Report {
    let before = json!({ "name": "before", "text": before.as_ref() });
    check_model(json!({ "name": "after", "text": after.as_ref() }), before, options)
}

fn check_model(input: Value, before: Value, options: Value) -> Report {
    let request = json!({ "verb": "checkModel", "input": input, "before": before, "options": options });
    Run::from_json(&request.to_string(), ProjectFiles::none()).finish().report
}

#[track_caller]
pub(crate) fn convert(text: &str, to: fsm::Target) -> String {
    let report = fsm::convert(&Source::new("model", text), &fsm::ConvertOptions::new(to));
    fsm::ConvertDetails::of(&report)
        .unwrap()
        .text
        .unwrap_or_else(|| panic!("{:?} in\n{text}", report.findings))
}

/// `FSM_SEEDS=100000` tries more.
pub(crate) fn seeds(default: u64) -> std::ops::Range<u64> {
    0..std::env::var("FSM_SEEDS").map_or(default, |count| count.parse().unwrap())
}

/// One transition to a line, as `FROM event TO [n < 3] / n += 1, m = 0`, and any other keys.
/// The first state is initial, and a state whose name ends in `!` is terminal.
pub(crate) fn machine(lines: &[&str], rest: Value) -> Value {
    let mut states: Vec<Value> = Vec::new();
    let mut transitions = Vec::new();
    for line in lines {
        let (line, updates) = line.split_once(" / ").unwrap_or((line, ""));
        let (line, guard) = line.split_once(" [").unwrap_or((line, ""));
        let [from, event, to] = words(line);
        for name in [from, to] {
            let state = json!({ "id": name, "terminal": name.ends_with('!') });
            if !states.contains(&state) {
                states.push(state);
            }
        }
        let mut transition = json!({ "from": from, "event": event, "to": to });
        if let Some(guard) = guard.strip_suffix(']') {
            transition["guard"] = comparison(guard);
        }
        transition["updates"] = updates.split(", ").filter(|update| !update.is_empty()).map(update).collect();
        transitions.push(transition);
    }
    let mut model =
        json!({ "schemaVersion": 1, "init": states[0]["id"], "states": states, "transitions": transitions });
    model.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
    model
}

fn words(text: &str) -> [&str; 3] {
    text.split(' ').collect::<Vec<_>>().try_into().unwrap()
}

pub(crate) fn comparison(text: &str) -> Value {
    let [variable, op, value] = words(text);
    json!({ "variable": variable, "op": op, "value": value.parse::<Value>().unwrap() })
}

fn update(text: &str) -> Value {
    let mut update = comparison(text);
    let ops = json!({ "=": "set", "+=": "inc", "-=": "dec" });
    update["op"] = ops[update["op"].as_str().unwrap()].clone();
    update
}

pub(crate) fn unbounded(name: &str) -> Value {
    json!({ "name": name, "kind": "integer", "init": 0 })
}

pub(crate) fn bounded(name: &str, max: i64) -> Value {
    json!({ "name": name, "kind": "integer", "init": 0, "min": 0, "max": max })
}

pub(crate) fn codes(report: &Report) -> Vec<&str> {
    report.findings.iter().map(|finding| finding.code.as_str()).collect()
}

#[track_caller]
pub(crate) fn only_finding<'a>(report: &'a Report, code: &str) -> &'a Finding {
    let found: Vec<_> = report.findings.iter().filter(|finding| finding.code == code).collect();
    assert_eq!(found.len(), 1, "{code} among {:?}", codes(report));
    found[0]
}

pub(crate) fn events(finding: &Finding) -> Vec<&str> {
    finding.path.as_ref().expect("a path").iter().map(|step| &*step.event).collect()
}

pub(crate) fn details(report: &Report) -> Details {
    Details::of(report).unwrap()
}

pub(crate) fn status(report: &Report, id: &str) -> Status {
    details(report).checks.iter().find(|check| check.id == id).expect("the check is listed").status
}
