//! The state machines in a document, as far as its claims and its depth depend on them.

use std::ops::Range;

use super::details::Status;
use super::reason::ReasonCode;
use crate::report::{Collector, Verdict};
use crate::source::Source;

/// Finds and checks a document's machines. It is told whether the one that starts at some byte is to be read.
pub(crate) type MachineChecker<'a> = &'a dyn Fn(&Source, &dyn Fn(usize) -> bool) -> Vec<EmbeddedMachine>;

/// A machine that has been checked.
pub(crate) struct EmbeddedMachine {
    pub span: Range<usize>,
    pub states: u64,
    pub transitions: u64,
    pub guards: u64,
    /// It is shown as it was before a change.
    pub is_superseded: bool,
    /// It only looks like a machine, or like a part of one.
    pub is_unread: bool,
    pub findings: Collector,
}

impl EmbeddedMachine {
    /// Why it is more than a reader can be trusted to follow, if it is.
    pub(super) fn intricacy(&self) -> Option<String> {
        if self.states >= 3 {
            Some(format!("a state machine has {} states", self.states))
        } else if self.guards > 0 {
            Some("a state machine has a guard".to_owned())
        } else if 2 * self.transitions > 3 * self.states {
            Some("a state machine has over 1.5 transitions for each state".to_owned())
        } else {
            None
        }
    }

    /// What became of the claim that it works, and why.
    pub(super) fn status(&self) -> (Status, Option<ReasonCode>) {
        let (status, reason) = match self.findings.verdict() {
            _ if self.is_superseded => (Status::Unchecked, ReasonCode::MachineSuperseded),
            _ if self.is_unread => (Status::Unchecked, ReasonCode::MachineNotRead),
            Verdict::Pass => return (Status::Confirmed, None),
            Verdict::Fail => (Status::Refuted, ReasonCode::MachineFailed),
            Verdict::Inconclusive | Verdict::Invalid => (Status::Unchecked, ReasonCode::MachineIncomplete),
        };
        (status, Some(reason))
    }
}
