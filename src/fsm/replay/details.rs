//! What the report on a log says besides its findings.

use serde::{Deserialize, Serialize};

use crate::report::{Kind, Report};

/// How much of a log was checked, and what it covers of the model.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ReplayDetails"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Details {
    /// How the log is written. Null if it was not read.
    pub format: Option<LogFormat>,
    /// The fields that were read.
    pub fields: LogFields,
    /// How many lines the log has.
    pub lines: u64,
    /// How many of them were held against the model.
    pub events: u64,
    /// How many have no event and no state, or are ones that the options say to skip.
    pub skipped: u64,
    /// How many cannot be read.
    pub damaged: u64,
    /// How many were not checked because their instance had failed, or met a limit.
    pub unchecked: u64,
    /// How many instances there were.
    pub instances: u64,
    /// How many of them got to where the model allows nothing more.
    pub ended: u64,
    /// How many had a line that the model does not allow.
    pub failed: u64,
    /// How many ended or failed so long before the end of the log that their ids were forgotten.
    pub forgotten: u64,
    /// How many transitions the model has.
    pub transitions: u64,
    /// Those that the log never took.
    pub untaken: Vec<UntakenTransition>,
    /// The properties of the model that the log does not settle.
    pub unsettled: Vec<String>,
}

/// How an event log is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LogFormat {
    /// One JSON object on each line.
    Jsonl,
    /// Rows under a header, divided by commas, semicolons, tabs or bars.
    Csv,
}

/// The names of the fields that were read. Each is null if there is none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LogFields {
    /// The one with the event.
    pub event: Option<String>,
    /// The one that tells instances apart.
    pub instance: Option<String>,
    /// The one with the state after the event.
    pub state: Option<String>,
    /// The one with the state before the event.
    pub from: Option<String>,
}

/// A transition that is on no run that fits the log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct UntakenTransition {
    /// The state before.
    pub from: String,
    /// Empty if it has none.
    pub event: String,
    /// The state after.
    pub to: String,
    /// Its line in the model.
    pub line: u32,
}

impl Details {
    /// The details of a report, if it is about a replay.
    pub fn of(report: &Report) -> Option<Self> {
        if report.kind == Kind::Replay { report.details.typed() } else { None }
    }
}
