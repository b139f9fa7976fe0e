//! A run of a system as a story: who moved, on what, and only what changed.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// One step of a system, as `evidence.steps` and `evidence.loopSteps` have it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct StoryStep {
    /// Each machine that moves. A handshake or a joint event has several.
    pub moves: Vec<MachineMove>,
    /// The event that fires. Empty if there is none.
    pub event: String,
    /// What is sent and received, such as `data!0 (lost)` or `ack?1`.
    pub messages: Vec<String>,
    /// The variables and channels that the step changes, as they are after it.
    pub changes: BTreeMap<String, ChangedValue>,
}

/// One machine's part in a step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MachineMove {
    /// Its name, with its number if it is a copy: `Worker[1]`.
    pub machine: String,
    /// The id of its state before.
    pub from: String,
    /// The id of the state that it goes to.
    pub to: String,
}

/// The new value of a variable. An enum's value and a channel's content are text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
#[allow(missing_docs)]
pub enum ChangedValue {
    Boolean(bool),
    Integer(i64),
    Text(String),
}

impl StoryStep {
    /// The changes as `a = 1, data = [0]`.
    pub fn changes_text(&self) -> String {
        Vec::from_iter(self.changes.iter().map(|(name, value)| format!("{name} = {value}"))).join(", ")
    }

    /// The event and the messages, as `send, data!0`.
    fn occasion(&self) -> String {
        let parts = [&self.event].into_iter().chain(&self.messages).filter(|part| !part.is_empty());
        Vec::from_iter(parts.map(String::as_str)).join(", ")
    }

    /// Who moves and on what, as `Sender: send, data!0`. With no event and no message, it is `Sender: Ready → Done`.
    pub(super) fn summary(&self) -> String {
        let occasion = self.occasion();
        if occasion.is_empty() {
            return self.moves_text();
        }
        let machines = Vec::from_iter(self.moves.iter().map(|moved| &*moved.machine));
        format!("{}: {occasion}", machines.join(" & "))
    }

    fn moves_text(&self) -> String {
        Vec::from_iter(self.moves.iter().map(|moved| format!("{}: {}", moved.machine, moved.states_text())))
            .join(" & ")
    }
}

impl MachineMove {
    /// `Ready → Sending`, or `stays in Ready`.
    pub fn states_text(&self) -> String {
        if self.from == self.to {
            format!("stays in {}", self.from)
        } else {
            format!("{} → {}", self.from, self.to)
        }
    }
}

/// Shows it on one line, as `Sender: Ready → Sending on send, data!0; data = [0]`.
impl fmt::Display for StoryStep {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.moves_text())?;
        for (lead, text) in [(" on ", self.occasion()), ("; ", self.changes_text())] {
            if !text.is_empty() {
                write!(formatter, "{lead}{text}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for ChangedValue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boolean(flag) => flag.fmt(formatter),
            Self::Integer(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}
