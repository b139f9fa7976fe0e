//! What of a report a person should see first. Every view for people follows it, so they all agree.

use serde::Serialize;

use super::{Report, Severity};
use crate::source::Location;
use crate::util::wording::counted;

/// A report arranged for reading.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Outline {
    /// One line to come before the findings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lead: Option<String>,
    /// One line to follow the verdict: what was found, and how much was looked at.
    pub summary: String,
    /// The findings to show in full, as positions in the report's `findings`.
    pub findings: Vec<usize>,
    /// Findings that most healthy inputs have too, to show as one line each until asked for more.
    pub routine: Vec<Routine>,
    /// What was left out or left open.
    pub notes: Vec<String>,
    /// Further lines, to show only when asked for more.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub detail: Vec<String>,
    /// What to show after the findings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<Table>,
}

/// Rows of text. As in a message, what comes from the input stands in backticks.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Table {
    pub head: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// None if there are no rows, so that no empty table is shown.
    pub(crate) fn of(head: &'static [&'static str], rows: Vec<Vec<String>>) -> Option<Self> {
        if rows.is_empty() { None } else { Some(Self { head, rows }) }
    }
}

/// Routine findings of one kind.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Routine {
    /// The code to ask `explain` about.
    pub code: &'static str,
    /// The one line.
    pub headline: String,
    /// What to show when asked for more.
    pub lines: Vec<RoutineLine>,
}

/// One line of the detail of routine findings.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RoutineLine {
    /// The line.
    pub text: String,
    /// Its place in the input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Location"))]
    pub location: Option<Location>,
}

impl Outline {
    /// Shows every finding in full, and then `advice`.
    pub(crate) fn in_full(report: &Report, scope: &str, advice: impl IntoIterator<Item = String>) -> Self {
        let mut outline = Self::new(report, (0..report.findings.len()).collect(), Vec::new(), scope);
        outline.notes.extend(advice);
        outline
    }

    /// Shows the findings whose positions are given, and sums them up. `scope` says how much was looked at.
    pub(crate) fn new(report: &Report, findings: Vec<usize>, routine: Vec<Routine>, scope: &str) -> Self {
        let shown = || findings.iter().map(|&index| &report.findings[index]);
        // Findings that the report had no room for count with the severity of the first shown one of their code.
        let mut omitted = Vec::new();
        for (code, &count) in &report.omitted {
            if let Some(finding) = shown().find(|finding| finding.code == **code) {
                omitted.push((code, finding.severity, count));
            }
        }
        let count = |severity| {
            let listed = shown().filter(|finding| finding.severity == severity).count() as u64;
            let unlisted: u64 =
                omitted.iter().filter(|(_, own, _)| *own == severity).map(|(.., count)| count).sum();
            listed + unlisted
        };
        let totals = [
            (count(Severity::Error), "error"),
            (count(Severity::Warning), "warning"),
            (count(Severity::Info), "note"),
            (routine.len() as u64, "routine warning"),
        ];
        let found: Vec<_> = totals
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|&(count, noun)| counted(count, noun))
            .collect();
        let found = if found.is_empty() { "no findings".to_owned() } else { found.join(", ") };
        let summary = if scope.is_empty() { found } else { format!("{found}; {scope}") };
        let notes = omitted
            .iter()
            .map(|(code, _, count)| format!("{} of `{code}` not listed.", counted(*count, "more finding")));
        let known = report.suppressed.map(|count| format!("{} not listed.", counted(count, "known finding")));
        Self {
            lead: None,
            detail: Vec::new(),
            table: None,
            summary,
            notes: notes.chain(known).collect(),
            findings,
            routine,
        }
    }
}
