//! The result of every check, and its renderers.

mod code;
mod collect;
mod details;
mod fix;
mod json;
pub(crate) mod lean;
pub(crate) mod markdown;
mod outline;
mod revise;
pub(crate) mod sarif;
mod step;
mod story;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use code::Code;
pub(crate) use code::{FILE_NOT_READ, GENERAL_CODES, INPUT_UNREADABLE, OPTION_INVALID};
pub(crate) use collect::Collector;
pub use details::Details;
pub(crate) use fix::DraftFix;
pub use fix::{Fix, Safety, TextEdit};
pub(crate) use json::{json_line, report_line};
pub use outline::{Outline, Routine, RoutineLine, Table};
pub use step::{Step, Value, Vars};
pub use story::{ChangedValue, MachineMove, StoryStep};

use crate::source::{Location, ParseError, Source, Span};

/// The version of the report format.
pub const SCHEMA: &str = "groundcheck/report/v1";

/// A JSON object whose keys depend on the checker or the finding's code.
pub type Facts = serde_json::Map<String, serde_json::Value>;

/// What a check found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Report {
    /// The version of this format: `groundcheck/report/v1`.
    pub schema: String,
    /// What was checked.
    pub kind: Kind,
    /// The input's name, if the command was given a folder or several inputs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The outcome.
    pub verdict: Verdict,
    /// Errors first, then warnings, then notes.
    pub findings: Vec<Finding>,
    /// For each code with more than 100 findings, how many are not listed.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub omitted: BTreeMap<String, u64>,
    /// How many findings the command has left out as known: a baseline accepts them, or they were there before a change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "u64"))]
    pub suppressed: Option<u64>,
    /// Files that the check has to read before it can pass.
    pub needs: Vec<String>,
    /// Facts that depend on `kind`.
    #[cfg_attr(feature = "schema", schemars(with = "Facts"))]
    pub details: Details,
    /// It fails, and something was left open too. Without its errors it would be `inconclusive`, and not a pass.
    #[serde(skip)]
    is_also_open: bool,
}

/// Which checker made a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// A state machine.
    Fsm,
    /// A state machine, written in another notation.
    Convert,
    /// A hand-off envelope.
    Envelope,
    /// The record of a failure's reproduction.
    Repro,
    /// A decision record.
    Record,
    /// The messages of a conversation.
    Conversation,
    /// A search of saved records.
    Search,
    /// The logs that have untraced messages.
    Pending,
    /// The claims in a document.
    Claims,
    /// The list of a workspace's files.
    Registry,
    /// A verification trace, audited or resumed.
    Trace,
    /// A new record for a trace.
    Append,
    /// A trace that is written anew.
    Repair,
    /// The paths through a control-flow graph.
    Paths,
    /// Lines, by how suspicious they are.
    Rank,
    /// An input whose kind is not known.
    Unknown,
    /// An agent's tool call, or its final answer.
    Gate,
    /// The inputs that a folder or a payload stands for.
    Inputs,
    /// An agent's answers, against its session log.
    Session,
    /// The answers in a folder of session logs, summed up.
    Sessions,
    /// An event log, against a state machine.
    Replay,
}

impl Kind {
    /// The word that a report has for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fsm => "fsm",
            Self::Convert => "convert",
            Self::Envelope => "envelope",
            Self::Repro => "repro",
            Self::Record => "record",
            Self::Conversation => "conversation",
            Self::Search => "search",
            Self::Pending => "pending",
            Self::Claims => "claims",
            Self::Registry => "registry",
            Self::Trace => "trace",
            Self::Append => "append",
            Self::Repair => "repair",
            Self::Paths => "paths",
            Self::Rank => "rank",
            Self::Gate => "gate",
            Self::Session => "session",
            Self::Sessions => "sessions",
            Self::Replay => "replay",
            Self::Inputs => "inputs",
            Self::Unknown => "unknown",
        }
    }
}

/// The outcome of a check. Of several, the least stands for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The input cannot be judged.
    Invalid,
    /// There is a finding of severity `error`.
    Fail,
    /// A limit or a missing input left something open.
    Inconclusive,
    /// Checked, with at most warnings and notes.
    Pass,
}

impl Verdict {
    /// The word that a report has for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::Fail => "fail",
            Self::Inconclusive => "inconclusive",
            Self::Pass => "pass",
        }
    }

    /// The status that a command exits with.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Pass => 0,
            Self::Fail => 1,
            Self::Invalid => 2,
            Self::Inconclusive => 3,
        }
    }
}

/// How much a finding weighs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Makes the verdict `fail` or `invalid`.
    Error,
    /// Worth a look.
    Warning,
    /// A note.
    Info,
}

impl Severity {
    /// The word that a report has for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}

/// One thing that is wrong, or worth knowing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Finding {
    /// A stable name, which `explain` describes.
    pub code: String,
    /// How much it weighs.
    pub severity: Severity,
    /// What was claimed and what is there. Names from the input stand in backticks.
    pub message: String,
    /// What to do about it.
    pub help: String,
    /// Its place in the input, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Location"))]
    pub location: Option<Location>,
    /// A shortest run that shows it. Empty if the initial configuration does; absent if no run does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<Step>"))]
    pub path: Option<Vec<Step>>,
    /// Facts that depend on `code`.
    pub evidence: Facts,
    /// Ways to remove it, of which at most one is to be applied. The likeliest is first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<Fix>,
}

impl Finding {
    pub(crate) fn new(code: &Code, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            code: code.code.to_owned(),
            severity: code.severity,
            message: message.into(),
            help: help.into(),
            location: None,
            path: None,
            evidence: Facts::new(),
            fixes: Vec::new(),
        }
    }

    pub(crate) fn of_parse_error(code: &Code, error: ParseError, source: &Source) -> Self {
        Self::new(code, error.message, error.help).at(source, error.span)
    }

    pub(crate) fn at(self, source: &Source, span: Span) -> Self {
        Self { location: Some(source.locate(span)), ..self }
    }

    pub(crate) fn with(mut self, key: &str, fact: impl Into<serde_json::Value>) -> Self {
        self.evidence.insert(key.to_owned(), fact.into());
        self
    }

    /// The run that repeats for ever after `path`, for a finding about a trap.
    pub fn cycle(&self) -> Option<Vec<Step>> {
        lean::read(self.evidence.get("loop")?).ok()
    }

    /// For a finding about a system, the steps of `path` as a story.
    pub fn story(&self) -> Option<Vec<StoryStep>> {
        lean::read(self.evidence.get("steps")?).ok()
    }

    /// For a finding about a system, the steps of [`cycle`](Self::cycle) as a story.
    pub fn cycle_story(&self) -> Option<Vec<StoryStep>> {
        lean::read(self.evidence.get("loopSteps")?).ok()
    }
}

impl Report {
    /// How many findings there are of one code, listed or not.
    pub fn count_of(&self, code: &str) -> u64 {
        let listed = self.findings.iter().filter(|finding| finding.code == code).count();
        listed as u64 + self.omitted.get(code).copied().unwrap_or(0)
    }

    /// How many findings there are of one severity, listed or not.
    pub fn count(&self, severity: Severity) -> u64 {
        let of_severity = || self.findings.iter().filter(|finding| finding.severity == severity);
        let omitted =
            self.omitted.iter().filter(|(code, _)| of_severity().any(|finding| finding.code == **code));
        of_severity().count() as u64 + omitted.map(|(_, count)| count).sum::<u64>()
    }
}
