//! What a model declares to be checked.

use std::sync::Arc;

use super::{Cost, EventId, MachineId, StateId, StepPattern, VariableId};
use crate::fsm::guard::{Guard, GuardComparison, Op};
use crate::source::Span;

/// A3 tries every order of its events, so their number is bounded.
pub(in crate::fsm) const MAX_PERMUTED_EVENTS: usize = 12;

/// What is said of the change from an earlier model.
#[derive(Default)]
pub(in crate::fsm) struct Refactoring {
    /// The old id, and the new one.
    pub state_mapping: Vec<(String, String, Span)>,
    pub removed_events: Vec<(String, Span)>,
    pub claims_simpler: bool,
}

/// An event as a property names it.
#[derive(Clone)]
pub(in crate::fsm) struct EventName {
    pub name: Arc<str>,
    /// `None` if no transition has it.
    pub id: Option<EventId>,
    pub span: Span,
}

/// One invariant of the author's may be several of these: one for each copy of a machine, or element of an array.
/// They follow each other, and have the same `id` and `span`.
pub(in crate::fsm) struct Invariant {
    pub id: String,
    pub rule: Rule,
    /// The copy that this one is about.
    pub copy: Option<MachineId>,
    /// As written, with its `id`.
    pub declaration: Arc<serde_json::Value>,
    pub span: Span,
}

/// A condition on a configuration, which in version 1 is that the machine is in a state.
#[derive(Clone)]
pub(in crate::fsm) struct Condition {
    pub guard: Guard,
    /// As messages have it, in backticks.
    pub quoted: String,
}

pub(in crate::fsm) enum Rule {
    NeverStates(Vec<StateId>),
    InRange {
        variable: VariableId,
        min: Option<i64>,
        max: Option<i64>,
        /// The range is required only where this holds.
        when: Option<Guard>,
    },
    EventBeforeState {
        event: EventName,
        state: Condition,
    },
    Always(Guard),
    NeverStep(StepPattern),
    LeadsTo {
        from: Condition,
        to: Condition,
    },
    CanReach {
        from: Option<Condition>,
        to: Condition,
    },
    Sequence(Vec<EventName>),
    /// `closing` has the commit, and the rollback if there is one.
    Atomicity {
        events: Vec<EventName>,
        closing: Vec<EventName>,
    },
    /// No run costs more. With a `machine`, only that one's transitions count.
    Budget {
        budget: Cost,
        machine: Option<MachineId>,
    },
    /// The chance of ever being in `target` compares so with `p`.
    Probability {
        target: Condition,
        op: Op,
        p: f64,
    },
}

pub(in crate::fsm) struct ConcurrentPair {
    pub events: [EventName; 2],
    pub span: Span,
}

pub(in crate::fsm) struct BoundaryCheck {
    pub variable: VariableId,
    pub values: Vec<(i64, Span)>,
    pub span: Span,
}

pub(in crate::fsm) struct ResourcePair {
    pub resource: Arc<str>,
    pub acquire: EventName,
    pub release: EventName,
    pub fail: Option<EventName>,
    pub span: Span,
}

impl Invariant {
    /// Whether both come from one invariant of the author's.
    pub(in crate::fsm) fn is_written_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.declaration, &other.declaration)
    }
}

impl Rule {
    /// Whether it is a safety invariant, which S7 checks.
    pub(in crate::fsm) fn is_safety(&self) -> bool {
        matches!(
            self,
            Self::NeverStates(_)
                | Self::InRange { .. }
                | Self::EventBeforeState { .. }
                | Self::Always(_)
                | Self::NeverStep(_)
        )
    }

    /// The condition that a `var-in-range` requires of every configuration.
    pub(in crate::fsm) fn range_condition(&self) -> Option<Guard> {
        let Self::InRange { variable, min, max, ref when } = *self else { return None };
        let side =
            |op, bound: Option<i64>| Some(Guard::Compare(GuardComparison { variable, op, value: bound? }));
        let is_within = Guard::All(side(Op::AtLeast, min).into_iter().chain(side(Op::AtMost, max)).collect());
        Some(match when {
            Some(when) => Guard::Any(vec![when.clone().negated(), is_within]),
            None => is_within,
        })
    }

    pub(in crate::fsm) fn events(&self) -> Vec<&EventName> {
        match self {
            Self::EventBeforeState { event, .. } => vec![event],
            Self::NeverStep(pattern) => pattern.event.iter().collect(),
            Self::Sequence(events) => events.iter().collect(),
            Self::Atomicity { events, closing } => events.iter().chain(closing).collect(),
            _ => Vec::new(),
        }
    }

    pub(in crate::fsm) fn conditions(&self) -> Vec<&Guard> {
        match self {
            Self::Always(guard) | Self::InRange { when: Some(guard), .. } => vec![guard],
            Self::Probability { target, .. } => vec![&target.guard],
            Self::NeverStep(pattern) => pattern.conditions(),
            Self::EventBeforeState { state, .. } => vec![&state.guard],
            Self::LeadsTo { from, to } => vec![&from.guard, &to.guard],
            Self::CanReach { from, to } => {
                from.iter().chain([to]).map(|condition| &condition.guard).collect()
            }
            _ => Vec::new(),
        }
    }
}
