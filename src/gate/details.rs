//! The `details` of the report on a call: the decision, and what the host is to write.

use serde::{Deserialize, Serialize};

use crate::report::{Facts, Kind, Outline, Report};

/// What is to become of a call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "GateDecision"))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Decision {
    /// It goes through in silence.
    #[default]
    Allow,
    /// It goes through, and the agent is given the message.
    Inform,
    /// It is stopped, and the agent is given the message.
    Refuse,
}

/// What the report on a call says besides its findings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "GateDetails"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Details {
    /// What is to become of the call.
    pub decision: Decision,
    /// For the agent, unless the call is simply allowed.
    pub message: Option<String>,
    /// To be added to `.groundcheck/events.jsonl`, one on each line.
    pub events: Vec<Facts>,
    /// The refusal is meant to happen once, which only the events can tell. If they cannot be written, allow the call.
    pub requires_events: bool,
    /// At `afterAnswer`, if answers are checked: the answer without its secrets, to be given back at `stop`.
    pub answer_to_keep: Option<String>,
}

impl Details {
    /// The details of a report, if it is about a call.
    pub fn of(report: &Report) -> Option<Self> {
        if report.kind == Kind::Gate { report.details.typed() } else { None }
    }
}

pub(crate) fn outline(report: &Report) -> Outline {
    let details = Details::of(report).unwrap_or_default();
    let scope = match details.decision {
        Decision::Allow => "the call is not stopped",
        Decision::Inform => "the call is not stopped, and the agent is told of saved records",
        Decision::Refuse => "the call is refused",
    };
    let message = details.message.unwrap_or_default();
    Outline::in_full(report, scope, message.lines().map(str::to_owned))
}
