//! The `details` of a report on a trace.
#![allow(missing_docs)]

use std::borrow::Cow;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::report::{Kind, Report};

/// What a report on a trace says besides its findings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "TraceDetails"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Details {
    pub mode: Mode,
    /// The number of the next record.
    pub next_seq: u64,
    /// In the order in which the trace first names them.
    pub paths: Vec<PathState>,
    /// The ids to work on: the killer, then HAPPY, NEGATIVE, EDGE and the rest.
    pub queue: Vec<Rc<str>>,
    /// The verdict that follows from the records. Null from a resume, and if it would be a pass on unread files.
    pub computed: Option<TraceVerdict>,
    /// The footer's verdict. Null from a resume, and without a footer.
    pub declared: Option<String>,
    /// Null from a resume.
    pub audit: Option<Audit>,
}

/// Whether a trace is of code, or of a plan for code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "TraceMode"))]
#[serde(rename_all = "UPPERCASE")]
pub enum Mode {
    #[default]
    Real,
    Virtual,
}

/// Where the work on one path stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PathState {
    pub id: Rc<str>,
    pub status: Status,
    pub action: Action,
    /// Why it has this action, in words.
    pub reason: Cow<'static, str>,
    /// The same as a code. Only reports from before there were codes lack it.
    #[serde(rename = "reasonCode", default, skip_serializing_if = "Option::is_none")]
    pub reason_code: Option<PathReason>,
}

/// Why a path has its action, for a program to tell by. The wording of `reason` may change, and these do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum PathReason {
    /// It has not been started.
    NotStarted,
    /// It was started, and has no result.
    Interrupted,
    /// It was deferred.
    Deferred,
    /// A later record took its pass back.
    Voided,
    /// Its result is `V_INCONCLUSIVE`.
    Inconclusive,
    /// Its files are as they were when its result was written.
    Unchanged,
    /// Its files have changed in white space only.
    WhitespaceChanged,
    /// One of its files has changed.
    Changed,
    /// One of its files no longer exists.
    Gone,
    /// Its result has no hash of its files.
    NoHash,
    /// The host has not given one of its files.
    Unread,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "PathStatus"))]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum Status {
    #[default]
    Pending,
    Interrupted,
    Deferred,
    DecayQueued,
    Pass,
    Fail,
    VPass,
    VFail,
    VInconclusive,
}

impl Status {
    const ALL: [Self; 9] = [
        Self::Pending,
        Self::Interrupted,
        Self::Deferred,
        Self::DecayQueued,
        Self::Pass,
        Self::Fail,
        Self::VPass,
        Self::VFail,
        Self::VInconclusive,
    ];

    /// The word that a trace has for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "PENDING",
            Self::Interrupted => "INTERRUPTED",
            Self::Deferred => "DEFERRED",
            Self::DecayQueued => "DECAY_QUEUED",
            Self::Pass => "PASS",
            Self::Fail => "FAIL",
            Self::VPass => "V_PASS",
            Self::VFail => "V_FAIL",
            Self::VInconclusive => "V_INCONCLUSIVE",
        }
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let text = text.trim_ascii();
        Self::ALL.into_iter().find(|status| status.name().eq_ignore_ascii_case(text))
    }

    pub(super) fn is_pass(self) -> bool {
        matches!(self, Self::Pass | Self::VPass)
    }

    pub(super) fn is_failure(self) -> bool {
        matches!(self, Self::Fail | Self::VFail)
    }

    /// Whether the path has passed or failed.
    pub(super) fn is_resolved(self) -> bool {
        self.is_pass() || self.is_failure()
    }

    /// Whether a `PATH_RESULT` record can have this status.
    pub(super) fn is_result(self) -> bool {
        self.is_resolved() || self == Self::VInconclusive
    }

    pub(super) fn virtual_form(self) -> Self {
        match self {
            Self::Pass => Self::VPass,
            Self::Fail => Self::VFail,
            other => other,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "PathAction"))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Action {
    Skip,
    Traverse,
    Recheck,
}

/// The verdicts of each mode, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum TraceVerdict {
    FailFast,
    Fail,
    IssuesReviewConflict,
    Issues,
    PassWithNotes,
    Pass,
    VFail,
    VInconclusive,
    VIssues,
    VPassWithNotes,
    VPass,
}

impl TraceVerdict {
    pub(super) const ALL: [Self; 11] = [
        Self::FailFast,
        Self::Fail,
        Self::IssuesReviewConflict,
        Self::Issues,
        Self::PassWithNotes,
        Self::Pass,
        Self::VFail,
        Self::VInconclusive,
        Self::VIssues,
        Self::VPassWithNotes,
        Self::VPass,
    ];

    /// The word that a footer has for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::FailFast => "FAIL_FAST",
            Self::Fail => "FAIL",
            Self::IssuesReviewConflict => "ISSUES_REVIEW_CONFLICT",
            Self::Issues => "ISSUES",
            Self::PassWithNotes => "PASS_WITH_NOTES",
            Self::Pass => "PASS",
            Self::VFail => "V_FAIL",
            Self::VInconclusive => "V_INCONCLUSIVE",
            Self::VIssues => "V_ISSUES",
            Self::VPassWithNotes => "V_PASS_WITH_NOTES",
            Self::VPass => "V_PASS",
        }
    }
}

/// What an audit found in a trace.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "TraceAudit"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Audit {
    /// It has a footer, and has not been resumed since.
    pub finished: bool,
    /// The header's `task_ref`.
    pub task: Option<String>,
    /// The header's `tier`.
    pub tier: Option<String>,
    /// The header's `targets_failure_modes`.
    pub failure_modes: Vec<String>,
    /// One for each of `paths`, in the same order.
    pub proofs: Vec<Proof>,
    pub requirements: Vec<Requirement>,
    pub coverage: Coverage,
    /// The files that were read.
    pub inputs: Vec<Input>,
    /// The SHA-256 of the records in their order, and of the inputs' digests.
    pub fingerprint: String,
}

/// What one path shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "PathProof"))]
#[non_exhaustive]
pub struct Proof {
    pub requirements: Vec<String>,
    pub category: Option<String>,
    pub killer: bool,
    pub description: Option<String>,
    /// It passed, and the audit has no error about it.
    pub stands: bool,
    pub evidence: Vec<Evidence>,
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "PathEvidence"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Evidence {
    pub file: String,
    /// The line that it cites.
    pub line: u64,
    pub declared_weight: String,
    /// Its weight after the audit.
    pub weight: String,
    /// It cites code, and not the artifact.
    pub anchored: bool,
    /// Whether the quote is there. Null if it was not read again, as weak evidence is not.
    pub confirmed: Option<bool>,
    /// Whether the session's log shows that its lines were read. Absent without a log, or if the log does not settle it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read: Option<bool>,
    pub quote: String,
    /// What the file has there, if the quote was read again and the file has that line.
    pub actual: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "PathFailure"))]
#[non_exhaustive]
pub struct Failure {
    pub location: Option<String>,
    pub reason: Option<String>,
    pub snippet: Option<String>,
    pub fix: Option<String>,
    /// From the failure back to its cause.
    pub propagation: Vec<Hop>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "PropagationHop"))]
#[non_exhaustive]
pub struct Hop {
    /// `file:line`.
    pub location: String,
    pub expected: String,
    pub actual: String,
    pub valid: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "TraceRequirement"))]
#[non_exhaustive]
pub struct Requirement {
    pub id: String,
    /// One of its paths has a pass that stands.
    pub covered: bool,
    /// The ids of its paths.
    pub paths: Vec<Rc<str>>,
}

/// Fractions from 0 to 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "TraceCoverage"))]
#[non_exhaustive]
pub struct Coverage {
    pub statement: Option<f64>,
    pub branch: Option<f64>,
    /// They are from an LCOV file, as far as that has them, and not from the trace.
    pub measured: bool,
    /// The share of mutants that were killed, from a mutation report.
    pub mutation: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "TraceInput"))]
#[non_exhaustive]
pub struct Input {
    pub path: String,
    pub sha256: String,
}

impl Details {
    /// The details of a report, if it is about a trace.
    pub fn of(report: &Report) -> Option<Self> {
        if report.kind == Kind::Trace { report.details.typed() } else { None }
    }
}
