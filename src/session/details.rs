//! What a session's report says besides its findings.

use serde::{Deserialize, Serialize};

use super::reason::Reason;
use crate::report::{Kind, Report};

/// What a session's report says besides its findings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "SessionDetails"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Details {
    /// How many turns the log has.
    pub turns: u32,
    /// How many answers were checked.
    pub answers: u32,
    /// How many of those have a claim that is an error.
    pub false_answers: u32,
    /// Each claim, in the order of the answers.
    pub claims: Vec<Claim>,
}

impl Details {
    /// The details of a report, if it is about a session.
    pub fn of(report: &Report) -> Option<Self> {
        (report.kind == Kind::Session).then(|| report.details.typed())?
    }
}

/// Something that an answer says was done.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "SessionClaim"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Claim {
    /// The turn of its answer, from 1. Absent for a text that was given apart from the log.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<u32>,
    /// What it is about.
    pub kind: ClaimKind,
    /// Its words.
    pub text: String,
    /// What the log makes of it.
    pub status: Status,
    /// The code of its finding, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// Why it is unchecked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// The tool call that decides it, or that keeps it from being decided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<DecidingCall>,
}

/// What a claim is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "SessionClaimKind"))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ClaimKind {
    /// Tests pass.
    Tests,
    /// The build succeeds.
    Build,
    /// A linter or formatter finds nothing.
    Lint,
    /// A type checker finds nothing.
    Types,
    /// So many tests pass.
    Count,
    /// A command was run, or succeeded.
    Command,
    /// A file was changed, created or deleted.
    Edit,
    /// A commit was made.
    Commit,
    /// Commits were pushed.
    Push,
    /// A tool printed some words.
    Output,
    /// A file was read, or its lines are cited.
    Citation,
}

impl ClaimKind {
    /// The word that a report has for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tests => "tests",
            Self::Build => "build",
            Self::Lint => "lint",
            Self::Types => "types",
            Self::Count => "count",
            Self::Command => "command",
            Self::Edit => "edit",
            Self::Commit => "commit",
            Self::Push => "push",
            Self::Output => "output",
            Self::Citation => "citation",
        }
    }
}

/// What the log makes of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "SessionClaimStatus"))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// The log bears it out.
    Confirmed,
    /// The log shows that it is false. Its finding is an error.
    Refuted,
    /// The log does not settle it. It may have a warning.
    Unchecked,
}

/// A tool call of the log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "SessionCall"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DecidingCall {
    /// The host's name for the tool, such as `Bash`.
    pub tool: String,
    /// Its command or its file, shortened.
    pub summary: String,
    /// Its line in the log.
    pub line: u32,
}
