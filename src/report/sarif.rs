//! Reports as one SARIF 2.1.0 log, for code-scanning tools.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::markdown::{fenced, prose};
use super::{Code, Finding, Fix, Outline, Report, Severity, Step, StoryStep, Verdict, json_line};
use crate::source::{Location, UNNAMED};
use crate::util::digest::sha256;
use crate::util::sort::Sort;
use crate::util::wording::counted;

/// A viewer steps through a flow by hand, so a longer one shows only its end.
const MAX_FLOW_STEPS: usize = 100;

/// GitHub refuses a log that has more.
const MAX_RESULTS: usize = 25_000;

/// A report, with what its checker knows about it.
pub(crate) struct Described<'a> {
    pub report: &'a Report,
    pub outline: Outline,
    /// What each finding is about, in words that do not change when it moves to another line.
    pub subjects: Vec<String>,
}

/// As in every view for people, repeats are left out, and one note stands for each kind of routine finding.
/// `notes` are about the run as a whole.
pub(crate) fn render(
    reports: &[Described],
    notes: &[String],
    explain: fn(&str) -> Option<&'static Code>,
) -> String {
    let mut results = Vec::new();
    let mut notifications = Vec::from_iter(notes.iter().map(|note| notification("note", note)));
    for described in reports {
        add_report(described, &mut results, &mut notifications);
    }
    if results.len() > MAX_RESULTS {
        results.order_by_key(|result| result["level"] != "error");
        let left_out = counted((results.len() - MAX_RESULTS) as u64, "more result");
        notifications.push(notification("warning", &format!("{left_out} did not fit in the log.")));
        results.truncate(MAX_RESULTS);
    }
    let codes = BTreeSet::from_iter(results.iter().filter_map(|result| result["ruleId"].as_str()));
    let rules: Vec<Value> = codes.into_iter().filter_map(explain).map(rule).collect();
    json_line(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "groundcheck", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "utf16CodeUnits",
            // With `false`, GitHub drops the whole upload. An input that was not judged has a result and a notification.
            "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": notifications }],
            "results": results,
        }],
    }))
}

fn add_report(described: &Described, results: &mut Vec<Value>, notifications: &mut Vec<Value>) {
    let Described { report, outline, subjects } = described;
    let top = top_of_input(report);
    let mut seen: BTreeMap<String, u64> = BTreeMap::new();
    let mut add = |mut result: Value, code: &str, subject: &str, location: Option<&Location>| {
        let location = location.unwrap_or(&top);
        let digest = sha256(json_line(&[&location.file, code, subject]).as_bytes());
        let repeat = seen.entry(digest.clone()).or_default();
        *repeat += 1;
        result["locations"] = json!([place(location)]);
        result["partialFingerprints"] = json!({ "groundcheck/v1": format!("{}:{repeat}", &digest[..32]) });
        results.push(result);
    };
    for &index in &outline.findings {
        let finding = &report.findings[index];
        // Such as "no claim could be confirmed". As a result it would be an alert that nobody can close.
        if finding.severity == Severity::Info && finding.location.is_none() {
            notifications.push(notification("note", &format!("{}: {}.", top.file, finding.message)));
        } else {
            add(result(finding), &finding.code, &subjects[index], finding.location.as_ref());
        }
    }
    for routine in &outline.routine {
        let result = json!({ "ruleId": routine.code, "level": "note", "message": text(&routine.headline) });
        add(result, routine.code, "", routine.lines.first().and_then(|line| line.location.as_ref()));
    }
    notifications.extend(outline.notes.iter().map(|note| notification("note", note)));
    if matches!(report.verdict, Verdict::Invalid | Verdict::Inconclusive) {
        let message = format!("{} was not checked in full: it is {}.", top.file, report.verdict.name());
        notifications.push(notification("warning", &message));
    }
}

/// GitHub refuses a result with no location, so a finding about a whole input is put at its start.
fn top_of_input(report: &Report) -> Location {
    let of_finding = || report.findings.iter().find_map(|finding| Some(&finding.location.as_ref()?.file));
    let file = report.file.as_ref().or_else(of_finding).map_or(UNNAMED, String::as_str);
    Location { file: file.to_owned(), line: 1, column: 1, end_line: 1, end_column: 1 }
}

fn notification(level: &str, message: &str) -> Value {
    json!({ "level": level, "message": text(message) })
}

fn rule(code: &Code) -> Value {
    json!({
        "id": code.code,
        "shortDescription": { "text": code.title },
        "fullDescription": { "text": code.explanation },
        "help": {
            "text": format!("{}\n\nExample:\n{}", code.explanation, code.example),
            "markdown": format!("{}\n\nExample:\n\n{}", prose(code.explanation), fenced(code.example)),
        },
        "defaultConfiguration": { "level": level(code.severity) },
    })
}

/// With no location yet.
fn result(finding: &Finding) -> Value {
    let mut result = json!({
        "ruleId": finding.code,
        "level": level(finding.severity),
        "message": text(&format!("{}. {}", finding.message, finding.help)),
    });
    if !finding.fixes.is_empty() {
        result["fixes"] = finding.fixes.iter().filter_map(fix).collect();
    }
    let lines = match finding.story() {
        Some(story) => story_lines(&story, &finding.cycle_story().unwrap_or_default()),
        None => path_lines(finding.path.as_deref().unwrap_or_default()),
    };
    if !lines.is_empty()
        && let Some(location) = &finding.location
    {
        // A step has no place of its own, so each is shown at the finding's.
        let flow = Vec::from_iter(lines.iter().map(|line| {
            let mut location = place(location);
            location["message"] = text(line.trim_end());
            json!({ "location": location })
        }));
        result["codeFlows"] = json!([{ "threadFlows": [{ "locations": flow }] }]);
    }
    result
}

fn fix(fix: &Fix) -> Option<Value> {
    let file = &fix.edits.first()?.location.file;
    let replacements = Value::from_iter(fix.edits.iter().map(|edit| {
        json!({ "deletedRegion": region(&edit.location), "insertedContent": { "text": edit.new_text } })
    }));
    Some(json!({
        "description": text(&fix.title),
        "artifactChanges": [{ "artifactLocation": { "uri": uri(file) }, "replacements": replacements }],
        "properties": { "safety": fix.safety },
    }))
}

fn path_lines(steps: &[Step]) -> Vec<String> {
    let line = |(index, step): (usize, &Step)| {
        format!("{}. {} --{}--> {} {}", index + 1, step.from, step.event, step.to, step.vars)
    };
    steps.iter().enumerate().skip(steps.len().saturating_sub(MAX_FLOW_STEPS)).map(line).collect()
}

fn story_lines(path: &[StoryStep], cycle: &[StoryStep]) -> Vec<String> {
    let line = |(index, step): (usize, &StoryStep)| {
        let remark = if index < path.len() { "" } else { "(for ever) " };
        format!("{}. {remark}{step}", index + 1)
    };
    let skipped = (path.len() + cycle.len()).saturating_sub(MAX_FLOW_STEPS);
    path.iter().chain(cycle).enumerate().skip(skipped).map(line).collect()
}

fn level(severity: Severity) -> &'static str {
    if severity == Severity::Info { "note" } else { severity.name() }
}

/// A SARIF message. Braces would be placeholders in it and square brackets links, so both are escaped.
fn text(message: &str) -> Value {
    json!({ "text": message.replace('{', "{{").replace('}', "}}").replace('[', "\\[").replace(']', "\\]") })
}

fn place(location: &Location) -> Value {
    json!({ "physicalLocation": { "artifactLocation": { "uri": uri(&location.file) }, "region": region(location) } })
}

fn region(location: &Location) -> Value {
    json!({
        "startLine": location.line,
        "startColumn": location.column,
        "endLine": location.end_line,
        "endColumn": location.end_column,
    })
}

/// A path as a relative URI, with percent-encoding.
fn uri(path: &str) -> String {
    let encoded = |byte: u8| match byte {
        b'\\' => "/".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(encoded).collect()
}
