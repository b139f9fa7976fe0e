//! Shows a report of any kind, with what its checker knows about showing it.

use serde::Deserialize;

use crate::report::{Kind, Outline, Report, markdown, report_line, sarif};
use crate::{claims, envelope, explain, fsm, record, repro, trace};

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
    match report.kind {
        Kind::Fsm => fsm::outline(report),
        Kind::Convert => fsm::convert_outline(report),
        Kind::Envelope => envelope::outline(report),
        Kind::Repro => repro::outline(report),
        Kind::Record => record::outline(report),
        Kind::Conversation => record::messages_outline(report),
        Kind::Search => record::search_outline(report),
        Kind::Pending => record::pending_outline(report),
        Kind::Claims => claims::outline(report, fsm::distinct_findings(report)),
        Kind::Registry => claims::registry_outline(report),
        Kind::Trace => trace::outline(report),
        Kind::Append => trace::append_outline(report),
        Kind::Repair => trace::repair_outline(report),
        Kind::Paths => trace::paths_outline(report),
        Kind::Rank => trace::rank_outline(report),
        Kind::Unknown => Outline::in_full(report, "nothing was checked", []),
    }
}

/// Writes a report as text. Markdown names the input in its heading if `name` is given.
pub fn format_report(report: &Report, format: Format, name: Option<&str>) -> String {
    match format {
        Format::Json => report_line(report),
        Format::Markdown if report.kind == Kind::Claims => {
            claims::verification_block(report, &outline(report), name)
        }
        Format::Markdown => {
            trace::trace_report(report).unwrap_or_else(|| markdown::render(report, &outline(report), name))
        }
        Format::Sarif => format_sarif(std::slice::from_ref(report)),
        Format::Logicprobe => fsm::logicprobe(report),
        Format::Ecl => envelope::format_ecl(std::slice::from_ref(report), name.unwrap_or(crate::UNNAMED)).0,
    }
}

/// Writes several reports as one SARIF log.
pub fn format_sarif(reports: &[Report]) -> String {
    let outlined: Vec<_> = reports.iter().map(|report| (report, outline(report))).collect();
    sarif::render(&outlined, explain)
}
