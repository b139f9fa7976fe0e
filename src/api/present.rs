//! Shows a report of any kind, with what its checker knows about showing it.

use serde::Deserialize;

use super::checkers::report_kind;
use super::explain::explain;
use super::subjects::subjects;
use crate::report::{Kind, Outline, Report, markdown, report_line, sarif};
use crate::util::first_load::needs_whole_module;

/// A way to write a report as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// The report itself, on one line.
    Json,
    /// For a pull request or a plan.
    Markdown,
    /// SARIF 2.1.0, for code-scanning tools.
    Sarif,
    /// The JSON that logicprobe writes for a state machine.
    Logicprobe,
    /// The JSON that ECL's own checker writes for an envelope.
    Ecl,
}

impl Format {
    /// Whether a report of this kind can be written in it. Other tools' formats are each for one kind.
    pub fn suits(self, kind: Kind) -> bool {
        match self {
            Self::Logicprobe => kind == Kind::Fsm,
            Self::Ecl => kind == Kind::Envelope,
            Self::Json | Self::Markdown | Self::Sarif => true,
        }
    }
}

/// Arranges a report for reading.
pub fn outline(report: &Report) -> Outline {
    (report_kind(report.kind).outline)(report)
}

/// Writes a report as text. Markdown names the input in its heading if `name` is given.
pub fn format_report(report: &Report, format: Format, name: Option<&str>) -> String {
    // Another tool's format is written by the checker that it is for, whatever the report.
    let kind = match format {
        Format::Json => return report_line(report),
        Format::Sarif => return format_sarif(std::slice::from_ref(report)),
        Format::Markdown => report.kind,
        Format::Logicprobe => Kind::Fsm,
        Format::Ecl => Kind::Envelope,
    };
    (report_kind(kind).write)(report, format, name)
        .unwrap_or_else(|| markdown::render(report, &outline(report), name))
}

/// Writes several reports as one SARIF log.
pub fn format_sarif(reports: &[Report]) -> String {
    format_sarif_with_notes(reports, &[])
}

/// The same, with notes about the run as a whole.
#[doc(hidden)]
pub fn format_sarif_with_notes(reports: &[Report], notes: &[String]) -> String {
    needs_whole_module();
    let describe = |report| sarif::Described { report, outline: outline(report), subjects: subjects(report) };
    sarif::render(&Vec::from_iter(reports.iter().map(describe)), notes, explain)
}
