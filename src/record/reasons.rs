//! Why a unit is not active, and why a saved record was closed. A report gives each as a code and as text.

use serde::{Deserialize, Serialize};

use super::context::State;

/// Why a unit is quarantined or only a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum UnitReason {
    /// Quarantined: its `evidence` is missing or empty.
    NoEvidence,
    /// Quarantined: a quote has no words.
    EmptyQuote,
    /// Quarantined: a quote is not in the message that it names.
    QuoteNotFound,
    /// A candidate: it is a decision or a constraint, and no adoption counts.
    NotAdopted,
    /// A candidate: it is an implementation with no `evidence` anchor on an edited or a committed file.
    NoChangedFile,
    /// A candidate: it is an implementation of an edited file, with no evidence in the role `implements`.
    NoImplementsEvidence,
    /// A candidate: the record that it would supersede is quarantined.
    SupersedesQuarantined,
    /// A candidate: it is an AI's decision, and only the owner's can supersede a record.
    SupersedesWithoutOwner,
}

/// One reason against a unit.
pub(super) struct Reason {
    pub code: UnitReason,
    /// The same for a person to read, with the quote or the key that it is about.
    pub text: String,
}

impl Reason {
    pub(super) fn new(code: UnitReason, text: impl Into<String>) -> Self {
        Self { code, text: text.into() }
    }
}

/// Why a saved record is no longer in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ClosedReason {
    /// A later record replaced it.
    Superseded,
    /// It is a question, and a later record answered it.
    Answered,
}

impl ClosedReason {
    /// Stores and contexts need not hold the code, since each closed state has one reason.
    pub(super) fn of(state: State) -> Option<Self> {
        match state {
            State::Superseded => Some(Self::Superseded),
            State::Withdrawn => Some(Self::Answered),
            State::Active | State::Candidate | State::Quarantined => None,
        }
    }

    /// The state that it leaves a record in.
    pub(super) fn state(self) -> State {
        match self {
            Self::Superseded => State::Superseded,
            Self::Answered => State::Withdrawn,
        }
    }

    /// What comes before the closing record's key in `reason`. Stores hold this text, so it must not change.
    pub(super) fn prefix(self) -> &'static str {
        match self {
            Self::Superseded => "superseded by ",
            Self::Answered => "answered by ",
        }
    }
}
