//! The flags that remember which events have fired, for the invariants that are about their order.

use crate::fsm::model::{EventId, EventName, Model, Rule};
use crate::fsm::notation::json_string;
use crate::fsm::write::export::TransactionStep;

/// The flag for the event at a position in an invariant.
pub(super) fn fired(invariant: usize, position: usize) -> String {
    format!("fired{invariant}_{position}")
}

/// The flag that is on while an invariant's transaction is open.
pub(super) fn open(invariant: usize) -> String {
    format!("open{invariant}")
}

pub(super) fn declarations(model: &Model) -> Vec<String> {
    let mut lines = Vec::new();
    for (number, invariant) in model.invariants.iter().enumerate() {
        let flags = match &invariant.rule {
            Rule::EventBeforeState { .. } => vec![fired(number, 0)],
            Rule::Sequence(events) => (0..events.len()).map(|position| fired(number, position)).collect(),
            Rule::Atomicity { .. } => vec![open(number)],
            _ => continue,
        };
        lines.push(format!("bit {}; /* for {} */", flags.join(", "), json_string(&invariant.id)));
    }
    lines
}

/// What the invariants note or assert in a step that has these events.
pub(super) fn on_firing(model: &Model, step_events: [EventId; 2]) -> Vec<String> {
    let fires = |event: &EventName| event.id.is_some_and(|id| step_events.contains(&id));
    let mut statements = Vec::new();
    for (number, invariant) in model.invariants.iter().enumerate() {
        match &invariant.rule {
            Rule::EventBeforeState { event, .. } if fires(event) => {
                statements.push(format!("{} = 1", fired(number, 0)));
            }
            Rule::Sequence(events) => {
                for position in (0..events.len()).filter(|&position| fires(&events[position])) {
                    if position > 0 {
                        statements.push(format!("assert({})", fired(number, position - 1)));
                    }
                    statements.push(format!("{} = 1", fired(number, position)));
                }
            }
            Rule::Atomicity { .. } => {
                let step = TransactionStep::of(&invariant.rule, step_events);
                if step.closes || step.opens {
                    statements.push(format!("{} = {}", open(number), u8::from(step.opens)));
                }
                if step.interrupts {
                    statements.push(format!("assert(!{})", open(number)));
                }
            }
            _ => {}
        }
    }
    statements
}
