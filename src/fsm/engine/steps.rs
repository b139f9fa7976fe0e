//! The search for a step of some kind, which an invariant forbids.

use std::collections::BTreeSet;

use super::memory::Limit;
use super::{Edge, Space, Turn, Walk};
use crate::fsm::commands::{Command, Move};
use crate::fsm::model::{MachineId, Model, StepPattern};
use crate::util::job::Pace;

impl Space<'_> {
    /// A shortest run whose last step fits the pattern.
    pub(super) async fn run_to_step(
        &self,
        pattern: &StepPattern,
        pace: &Pace,
    ) -> Result<Option<Vec<Move>>, Limit> {
        let (program, model) = (&self.program, self.program.model);
        if !self.may_have_step(pattern) {
            return Ok(None);
        }
        let [from, to] =
            [&pattern.from, &pattern.to].map(|side| side.as_ref().map(|side| program.predicate(&side.guard)));
        let named = named_machines(model, pattern);
        let mut decide = |Edge { step, before, after, .. }: Edge| {
            let fits = from.as_ref().is_none_or(|from| from.holds(before))
                && to.as_ref().is_none_or(|to| to.holds(after))
                && match (&pattern.event, &from, &to) {
                    (Some(event), ..) => model.has_event(step, event.id),
                    (None, Some(from), None) => !from.holds(after),
                    (None, None, Some(to)) => !to.holds(before),
                    _ => true,
                }
                && program.commands_of(step, before).any(|id| concerns(model, &model.commands[id], &named));
            if fits { Turn::Stop } else { Turn::Take(false) }
        };
        let walk = Walk::run(&mut self.graph(pace).await?, (0, false), &mut decide, pace).await;
        walk.truncated_by.map_or_else(|| Ok(walk.run_to_stop()), Err)
    }

    /// A matrix forbids hundreds of steps. For most, a look at one state's transitions spares the walk.
    fn may_have_step(&self, pattern: &StepPattern) -> bool {
        let model = self.program.model;
        let [from, to] =
            [&pattern.from, &pattern.to].map(|side| self.states_asked_for(&side.as_ref()?.guard));
        let (Some(from), [_]) = (from, &model.machines[..]) else { return true };
        let groups = from.into_iter().flat_map(|state| model.groups_of(state));
        groups
            .filter(|group| {
                !model.channels.is_empty()
                    || pattern.event.as_ref().is_none_or(|event| event.id == Some(group.event))
            })
            .flat_map(|group| group.transitions())
            .any(|id| to.as_ref().is_none_or(|to| to.contains(&model.transitions[id].to)))
    }
}

/// The machines whose states a pattern names.
pub(in crate::fsm) fn named_machines(model: &Model, pattern: &StepPattern) -> BTreeSet<MachineId> {
    let mut machines = BTreeSet::new();
    for condition in pattern.conditions() {
        condition.for_each_variable(&mut |variable| _ = machines.insert(variable));
    }
    machines.retain(|&variable| variable < model.machines.len());
    machines
}

/// Whether a command is a step of one of these machines, or of a region in one. With none named, any is.
pub(in crate::fsm) fn concerns(model: &Model, command: &Command, named: &BTreeSet<MachineId>) -> bool {
    let takers = command.transitions().map(|id| model.states[model.transitions[id].from].machine);
    named.is_empty()
        || takers.chain(command.moved_machines(model)).any(|machine| {
            named.contains(&machine)
                || model.enclosing_states(machine).any(|outer| named.contains(&model.states[outer].machine))
        })
}
