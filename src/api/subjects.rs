//! What each finding is about, in words that stay the same when its line or its message changes.
//!
//! Baselines store these and SARIF fingerprints are made of them, so a change here voids what users have kept.

use serde_json::Value;

use crate::report::{Finding, Report};

/// The keys of evidence that name a part of the input. The others tell what was measured, which can change.
const NAMING_KEYS: &[&str] = &[
    "machine", "machines", "state", "states", "event", "events", "to", "variable", "resource", "invariant",
    "constant", "pathId", "path", "unit", "topic", "rule", "claim",
];

/// One for each of the report's findings. It is empty if the finding is about the input as a whole.
pub(crate) fn subjects(report: &Report) -> Vec<String> {
    #[cfg(feature = "claims")]
    if !report.findings.is_empty()
        && let Some(details) = crate::claims::Details::of(report)
    {
        let subject = |finding| match details.reading_of(finding) {
            Some(reading) => of_reading(reading),
            None => of_evidence(finding),
        };
        return report.findings.iter().map(subject).collect();
    }
    report.findings.iter().map(of_evidence).collect()
}

/// What the document claims, such as `openPool in src/db.ts:40` or `LIMIT = 3`.
#[cfg(feature = "claims")]
fn of_reading(reading: &crate::claims::Reading) -> String {
    let mut subject = reading.subject.text.clone();
    if let Some(place) = &reading.place {
        subject += &format!(" in {}", place.text);
    }
    if let Some(lines) = &reading.lines {
        // Only the numbers, since the words around them may change.
        let numbers = lines.text.split(|character: char| !character.is_ascii_digit());
        subject += &format!(":{}", Vec::from_iter(numbers.filter(|number| !number.is_empty())).join("-"));
    }
    if let Some(expected) = &reading.expected {
        subject += &format!(" = {}", expected.text);
    }
    // A paragraph that is wrapped anew, or saved with other line ends, makes the same claims.
    Vec::from_iter(subject.split_whitespace()).join(" ")
}

fn of_evidence(finding: &Finding) -> String {
    let mut names = Vec::new();
    for value in NAMING_KEYS.iter().filter_map(|key| finding.evidence.get(*key)) {
        match value {
            Value::Array(items) => names.extend(items.iter().filter_map(Value::as_str)),
            other => names.extend(other.as_str()),
        }
    }
    names.join(", ")
}
