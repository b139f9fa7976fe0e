//! The steps that a `never-step` invariant forbids.

use std::collections::BTreeSet;

use super::{Condition, EventName, MachineId, Model};
use crate::fsm::commands::Command;
use crate::fsm::guard::Guard;

/// A part that is `None` may be anything. With `from` alone a step must leave it, and with `to` alone enter it.
#[derive(Clone)]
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

    /// The machines whose states it names.
    pub(in crate::fsm) fn named_machines(&self, model: &Model) -> BTreeSet<MachineId> {
        let mut machines = BTreeSet::new();
        for condition in self.conditions() {
            condition.for_each_variable(&mut |variable| _ = machines.insert(variable));
        }
        machines.retain(|&variable| variable < model.machines.len());
        machines
    }
}

impl Command {
    /// Whether it is a step of one of these machines, or of a region in one. With none named, any is.
    pub(in crate::fsm) fn concerns(&self, model: &Model, named: &BTreeSet<MachineId>) -> bool {
        let takers = self.transitions().map(|id| model.states[model.transitions[id].from].machine);
        named.is_empty()
            || takers.chain(self.moved_machines(model)).any(|machine| {
                named.contains(&machine)
                    || model
                        .enclosing_states(machine)
                        .any(|outer| named.contains(&model.states[outer].machine))
            })
    }
}
