//! Reports as one SARIF 2.1.0 log, for code-scanning tools.

use serde_json::{Value, json};

use super::{Code, Finding, Outline, Report, Severity, Step, StoryStep, Verdict, json_line};
use crate::source::Location;
use crate::util::sort::Sort;

/// A viewer steps through a flow by hand, so a longer one shows only its end.
const MAX_FLOW_STEPS: usize = 100;

/// As in every view for people, repeats are left out, and one note stands for each kind of routine finding.
pub(crate) fn render(reports: &[(&Report, Outline)], explain: fn(&str) -> Option<&'static Code>) -> String {
    let mut results = Vec::new();
    for (report, outline) in reports {
        results.extend(outline.findings.iter().map(|&index| result(&report.findings[index])));
        results.extend(outline.routine.iter().map(|routine| {
            let location = routine.lines.first().and_then(|line| line.location.as_ref());
            json!({
                "ruleId": routine.code,
                "level": "note",
                "message": text(&routine.headline),
                "locations": Vec::from_iter(location.map(place)),
            })
        }));
    }
    let mut codes: Vec<&str> = results.iter().filter_map(|result| result["ruleId"].as_str()).collect();
    codes.order_by(Ord::cmp);
    codes.dedup();
    let rules: Vec<Value> = codes.into_iter().filter_map(explain).map(rule).collect();
    let all_judged =
        reports.iter().all(|(report, _)| matches!(report.verdict, Verdict::Pass | Verdict::Fail));
    let notes = reports.iter().flat_map(|(_, outline)| &outline.notes);
    json_line(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "groundcheck", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "utf16CodeUnits",
            "invocations": [{
                "executionSuccessful": all_judged,
                "toolExecutionNotifications": Vec::from_iter(notes.map(|note| json!({ "level": "note", "message": text(note) }))),
            }],
            "results": results,
        }],
    }))
}

fn rule(code: &Code) -> Value {
    json!({
        "id": code.code,
        "shortDescription": { "text": code.title },
        "fullDescription": { "text": code.explanation },
        "defaultConfiguration": { "level": level(code.severity) },
    })
}

fn result(finding: &Finding) -> Value {
    let mut result = json!({
        "ruleId": finding.code,
        "level": level(finding.severity),
        "message": text(&format!("{}. {}", finding.message, finding.help)),
        "locations": Vec::from_iter(finding.location.as_ref().map(place)),
    });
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
    json!({ "physicalLocation": {
        "artifactLocation": { "uri": uri(&location.file) },
        "region": {
            "startLine": location.line,
            "startColumn": location.column,
            "endLine": location.end_line,
            "endColumn": location.end_column,
        },
    } })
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
