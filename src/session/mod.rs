//! Sessions: what an agent said that it did, held against the tool calls and results in its log.

mod details;
mod reason;

pub use details::{Claim, ClaimKind, DecidingCall, Details, Status};
pub use reason::Reason;
use serde::Deserialize;

use crate::conversation::Activity;
use crate::report::{Code, Collector, Kind, Outline, Report};
use crate::source::Source;
use crate::workspace::ProjectFiles;

pub(crate) const CODES: &[&Code] = &[];

/// Options for checking a session.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "SessionOptions"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// Check the answer of this turn, from 1. Default: the last turn's.
    pub turn: Option<u32>,
    /// Check the answer of every turn.
    pub all: Option<bool>,
}

/// Checks the log's own answers, or `answer` against the whole log. `log` is an error if it could not be read: a message
/// and its help. `files` are only asked for `package.json` and makefiles, to see what a script runs.
pub(crate) fn check(
    _log: Result<&Activity, (String, String)>,
    _answer: Option<&Source>,
    _options: &Options,
    _files: &ProjectFiles,
) -> Report {
    Collector::default().finish(Kind::Session, &Details::default())
}

pub(crate) fn outline(report: &Report) -> Outline {
    Outline::in_full(report, "", [])
}
