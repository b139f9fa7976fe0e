//! The `details` of a state machine's report.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::comparison::Comparison;
use crate::report::{Kind, Report, Verdict};

/// What a state machine's report says besides its findings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ModelDetails"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Details {
    /// Hex SHA-256 of the model, written with sorted keys and no white space. For another notation, that is
    /// of the JSON
    /// that it converts to. Null if there is no model, or more than one.
    pub model_hash: Option<String>,
    /// The hash that the `logicprobe` format gives, if that is another: it leaves out the keys that start with `_`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hash_without_notes: Option<String>,
    /// How it is written. Null if there is no model, or more than one.
    pub notation: Option<Notation>,
    /// How many states the model declares.
    pub states: u64,
    /// How many transitions the model declares.
    pub transitions: u64,
    /// How many configurations were reached.
    pub configurations: u64,
    /// Whether that is all of them: no limit stopped the search, and no variable left its bounds.
    pub complete: bool,
    /// Each check and how it ended. Empty if the model is invalid.
    pub checks: Vec<CheckStatus>,
    /// For each code that the model's `allow` accepts, how many findings there were.
    pub allowed: BTreeMap<String, u64>,
    /// How it differs from the earlier model, if there is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
    /// Each machine, if the input has several. The other keys then sum them up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub machines: Vec<Machine>,
    /// For a system, the name of each of its machines and copies.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub system: Vec<String>,
}

/// A way to write a state machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Notation {
    #[default]
    Json,
    Table,
    Mermaid,
    Xstate,
    Arrows,
    Flowchart,
    Plantuml,
    Graphviz,
}

/// One of the machines in a document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "MachineInDocument"))]
#[non_exhaustive]
pub struct Machine {
    /// The line on which it starts.
    pub line: u32,
    /// Its own outcome.
    pub verdict: Verdict,
    /// Its own details.
    pub details: Details,
}

impl Details {
    /// The details of a report, if it is about a state machine.
    pub fn of(report: &Report) -> Option<Self> {
        (report.kind == Kind::Fsm).then(|| report.details.typed())?
    }

    /// A check's status is the worst that it has for any machine.
    pub(super) fn summing(machines: Vec<Machine>) -> Self {
        let mut sum = Self { complete: true, ..Self::default() };
        for Machine { details, .. } in &machines {
            sum.states += details.states;
            sum.transitions += details.transitions;
            sum.configurations += details.configurations;
            sum.complete &= details.complete;
            sum.comparison = sum.comparison.or_else(|| details.comparison.clone());
            for (code, count) in &details.allowed {
                *sum.allowed.entry(code.clone()).or_default() += count;
            }
            for check in &details.checks {
                match sum.checks.iter_mut().find(|known| known.id == check.id) {
                    Some(known) => known.status = known.status.worse(check.status),
                    None => sum.checks.push(check.clone()),
                }
            }
        }
        Self { machines, ..sum }
    }
}

/// How one check ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct CheckStatus {
    /// Such as `S2`.
    pub id: String,
    /// Such as `Deadlock`.
    pub name: String,
    /// How it ended.
    pub status: Status,
}

/// How a check can end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It looked at all there is and found nothing, or nothing that the model does not allow.
    Pass,
    /// It has a finding, of any severity.
    Fail,
    /// It found nothing, but could not look at everything.
    Inconclusive,
    /// It was not asked for.
    Skip,
}

impl Status {
    fn worse(self, other: Self) -> Self {
        [Self::Fail, Self::Inconclusive, Self::Pass]
            .into_iter()
            .find(|status| [self, other].contains(status))
            .unwrap_or(Self::Skip)
    }
}
