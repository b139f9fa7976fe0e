//! What invariants and fairness ask for.

use crate::fsm::fairness::{Fairness, Subject};
use crate::fsm::guard::Guard;
use crate::fsm::model::{EventId, EventName, Model, NO_EVENT, Rule};

/// The condition of a safety invariant. For `event-before-state`, it is required until the event has fired.
pub(in crate::fsm::write) fn required_by(model: &Model, rule: &Rule) -> Option<Guard> {
    match rule {
        Rule::NeverStates(states) => Some(model.in_any(states.iter().copied()).negated()),
        Rule::InRange { .. } => rule.range_condition(),
        Rule::Always(guard) => Some(guard.clone()),
        Rule::EventBeforeState { state, .. } => Some(state.guard.clone().negated()),
        _ => None,
    }
}

/// What a step does to the transaction of an `atomicity` invariant.
#[derive(Default)]
pub(in crate::fsm::write) struct TransactionStep {
    /// If it does, it does nothing else.
    pub closes: bool,
    pub opens: bool,
    /// It has an event that is not listed, which is a fault if the transaction is open after the step.
    pub interrupts: bool,
}

impl TransactionStep {
    pub(in crate::fsm::write) fn of(rule: &Rule, step_events: [EventId; 2]) -> Self {
        let Rule::Atomicity { events, closing } = rule else { return Self::default() };
        let fires = |event: &EventName| event.id.is_some_and(|id| step_events.contains(&id));
        if closing.iter().any(fires) {
            return Self { closes: true, ..Self::default() };
        }
        let is_listed = |id: EventId| events.iter().any(|event| event.id == Some(id));
        let interrupts = step_events.iter().any(|&id| id != NO_EVENT && !is_listed(id));
        Self { closes: false, opens: events.iter().any(fires), interrupts }
    }
}

/// A constraint in words.
pub(in crate::fsm::write) fn describe_fairness(model: &Model, fairness: &Fairness) -> String {
    let strength = if fairness.is_strong { "strong" } else { "weak" };
    match &fairness.subject {
        Subject::Machine(machine) => format!("{strength} fairness of {}", model.machines[*machine].name),
        Subject::Event(event, machines) => {
            let names = Vec::from_iter(machines.iter().map(|&machine| &*model.machines[machine].name));
            format!("{strength} fairness of {} in {}", model.event_name(*event), names.join(", "))
        }
        Subject::Delivery(channel) => format!("{} does not lose for ever", model.channels[*channel].name),
        Subject::Removal(channel) => {
            format!("{} does not repeat for ever", model.channels[*channel].name)
        }
    }
}
