//! A step that several machines take together: a rendezvous or a broadcast.

use std::ops::Range;

use super::{CommandId, Failure};
use crate::fsm::expression::{Fault, Values};
use crate::fsm::guard::Guard;
use crate::fsm::model::{EventId, MachineId, Model, StateId};
use crate::util::sort::Sort;

/// In how many ways the machines may choose their transitions for one step.
const MAX_CHOICES: usize = u16::MAX as usize;

/// An event has one joint for each case of the inputs that several of its machines read.
pub(in crate::fsm) struct Joint {
    pub event: EventId,
    pub is_broadcast: bool,
    /// In the order in which they are asked: regions before the machine around them.
    pub participants: Vec<Participant>,
    /// Some guard has an expression, and so may have a fault.
    pub may_fail: bool,
    /// Some command moves a machine other than its own, so two of them may conflict.
    pub may_conflict: bool,
}

pub(in crate::fsm) struct Participant {
    pub machine: MachineId,
    /// One for each of its states that has the event, sorted by state.
    pub offers: Vec<Offer>,
}

/// How a machine in one state can take part.
pub(in crate::fsm) struct Offer {
    pub state: StateId,
    pub commands: Range<CommandId>,
    /// When some inputs let none of the commands fire, if their guards read any.
    pub refusal: Option<Guard>,
}

pub(in crate::fsm) enum Choice {
    /// The commands to run, in the order of the machines. If there are none, this choice is no step.
    Commands(Vec<CommandId>),
    /// A guard has a fault. It is the only choice.
    Failed(Failure),
    /// The choices end before this one.
    NoMore,
}

impl Joint {
    /// One of the combinations of commands that are enabled. The choice is read as a number with one digit for each
    /// machine, whose base is the number of things which that machine can do.
    pub(in crate::fsm) fn choose(
        &self,
        model: &Model,
        values: &(impl Values + ?Sized),
        choice: u32,
    ) -> Choice {
        let failed = |failure| if choice == 0 { Choice::Failed(failure) } else { Choice::NoMore };
        let (mut chosen, mut enabled) = (Vec::new(), Vec::new());
        let (mut digits, mut choices) = (choice as usize, 1_usize);
        for participant in &self.participants {
            let offer = participant.offer(model.state_at(participant.machine, values));
            enabled.clear();
            for command in offer.map_or(0..0, |offer| offer.commands.clone()) {
                match model.commands[command].condition.evaluate(values) {
                    Ok(true) => enabled.push(command),
                    Ok(false) => {}
                    Err(fault) => return failed(Failure::of_guard(model, command, fault)),
                }
            }
            let may_refuse = self.is_broadcast
                && (enabled.is_empty()
                    || offer
                        .and_then(|offer| offer.refusal.as_ref())
                        .is_some_and(|refusal| refusal.holds(values)));
            let base = enabled.len() + usize::from(may_refuse);
            choices = choices.saturating_mul(base);
            if base > 0 {
                chosen.extend(enabled.get(digits % base));
                digits /= base;
            } else if !self.may_fail {
                break;
            }
        }
        if choices > MAX_CHOICES {
            let command = self.commands().next().unwrap_or_default();
            return failed(Failure::of_guard(model, command, Fault::TooManyChoices.into()));
        }
        if choice as usize >= choices {
            return Choice::NoMore;
        }
        if self.may_conflict {
            drop_conflicts(model, &mut chosen);
        }
        chosen.order_by_key(|&command| model.transitions[model.commands[command].transition].from);
        Choice::Commands(chosen)
    }

    pub(in crate::fsm) fn commands(&self) -> impl Iterator<Item = CommandId> {
        self.participants.iter().flat_map(Participant::commands)
    }
}

impl Participant {
    pub(in crate::fsm) fn commands(&self) -> impl Iterator<Item = CommandId> {
        self.offers.iter().flat_map(|offer| offer.commands.clone())
    }

    fn offer(&self, state: StateId) -> Option<&Offer> {
        self.offers
            .binary_search_by_key(&state, |offer| offer.state)
            .ok()
            .map(|position| &self.offers[position])
    }
}

impl Failure {
    pub(in crate::fsm) fn of_guard(model: &Model, command: CommandId, fault: Box<Fault>) -> Self {
        Self { fault, command, span: model.transitions[model.commands[command].transition].guard_span }
    }
}

/// Drops each command that would move a machine that an earlier one moves.
fn drop_conflicts(model: &Model, chosen: &mut Vec<CommandId>) {
    let mut is_moved = vec![false; model.machines.len()];
    chosen.retain(|&command| {
        let moved = || model.commands[command].moved_machines(model);
        let is_free = !moved().any(|machine| is_moved[machine]);
        if is_free {
            for machine in moved() {
                is_moved[machine] = true;
            }
        }
        is_free
    });
}
