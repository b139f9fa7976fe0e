//! Reproductions: the record of running a failing command until it is known how reliably it fails.

mod audit;
mod protocol;
mod read;
mod signature;
mod write;

use serde::{Deserialize, Serialize};

pub use protocol::Determinism;
pub use signature::{Ending, Signature};
pub use write::{Session, is_generated};

use crate::report::{Code, Collector, Kind, Outline, Report};
use crate::source::{ParseErrors, Source};
use crate::util::wording::counted;

pub(crate) const CODES: &[&Code] = &[
    &read::REPRO_INVALID,
    &audit::REPRO_MISSTATED,
    &audit::REPRO_HALT,
    &audit::REPRO_INCOMPLETE,
    &audit::REPRO_OMISSION,
    &audit::REPRO_NOTHING_RAN,
];

/// Options for checking a reproduction. It has none, so any that is given is refused.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ReproductionOptions"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {}

/// What a reproduction's report says besides its findings. The figures are of the runs after the first two.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ReproductionDetails"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Details {
    /// The verdict that follows from the attempts. Null if they are too few to give one, or ran nothing.
    pub determinism: Option<Determinism>,
    /// The record's own verdict.
    pub declared: Option<Determinism>,
    /// The result of each attempt, in order.
    pub attempts: Vec<String>,
    /// The record's class of error.
    pub error_class: Option<String>,
    /// How many runs the statistical stage had. Null if there was none.
    pub runs: Option<u64>,
    /// How many of those failed.
    pub failures: Option<u64>,
    /// Failures over runs, to two decimals.
    pub failure_rate: Option<f64>,
    /// The share of failures that have the commonest signature, to two decimals.
    pub signature_consistency: Option<f64>,
    /// The 95% Wilson interval of the failure rate, to two decimals.
    pub ci95: Option<[f64; 2]>,
    /// The `[GAP]` line, if the work must halt.
    pub gap: Option<String>,
}

impl Details {
    /// The details of a report, if it is about a reproduction.
    pub fn of(report: &Report) -> Option<Self> {
        (report.kind == Kind::Repro).then(|| report.details.typed())?
    }
}

/// Checks a `reproduction.md`: its form, and that its verdict and figures follow from its attempts.
pub fn check(source: &Source) -> Report {
    let mut errors = ParseErrors::default();
    match read::record(source, &mut errors) {
        Some(record) => audit::audit(source, &record),
        None => Collector::of_parse_errors(&read::REPRO_INVALID, errors, Some(source))
            .finish(Kind::Repro, &Details::default()),
    }
}

pub(crate) fn outline(report: &Report) -> Outline {
    let details = Details::of(report).unwrap_or_default();
    let attempts = counted(details.attempts.len() as u64, "attempt");
    let mut scope = match details.determinism {
        _ if details.attempts.is_empty() => "nothing was checked".to_owned(),
        None => format!("{attempts} give no verdict"),
        Some(determinism) => format!("{attempts} give the verdict {}", determinism.name()),
    };
    if let (Some(runs), Some(failures), Some([low, high])) = (details.runs, details.failures, details.ci95) {
        scope += &format!(" ({failures} of {runs} further runs failed; 95% interval {low:.2} to {high:.2})");
    }
    Outline::in_full(report, &scope, [])
}
