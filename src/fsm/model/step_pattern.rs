//! The steps that a `never-step` invariant forbids.

use super::{Condition, EventName};
use crate::fsm::guard::Guard;

/// A part that is `None` may be anything. With `from` alone a step must leave it, and with `to` alone enter it.
pub(in crate::fsm) struct StepPattern {
    /// What holds before the step.
    pub from: Option<Condition>,
    pub event: Option<EventName>,
    /// What holds after it.
    pub to: Option<Condition>,
}

impl StepPattern {
    pub(in crate::fsm) fn conditions(&self) -> Vec<&Guard> {
        self.from.iter().chain(&self.to).map(|condition| &condition.guard).collect()
    }
}
