//! The form that every model is lowered to: guarded commands over bounded variables.
//!
//! A machine's state and a channel's content are variables like any other. A transition is [`lower`]ed to one command
//! for each thing that its channels may do ([`messages`]), and a command's statements move all the machines that it
//! affects ([`regions`]). Machines that take an event together are never multiplied out: a [`Joint`] picks one command
//! of each when the step is taken. [`execute`] gives the statements their meaning.

mod execute;
mod joint;
mod lower;
mod messages;
mod regions;

use std::sync::Arc;

pub(super) use execute::{Failure, MAX_STORED, Store, Traffic, execute};
pub(super) use joint::{Choice, Joint, Participant};
pub(super) use lower::{MAX_SIZE, lower, too_large};

use super::guard::Guard;
use super::model::{EventId, MachineId, Model, NO_EVENT, Statement, TransitionId, Update};

pub(super) type CommandId = usize;

pub(super) struct Command {
    pub transition: TransitionId,
    /// For a send on a channel with capacity 0, the transition that receives it.
    pub receiver: Option<TransitionId>,
    /// What must hold, besides that the machine is in the transition's state. It reads no input.
    pub condition: Arc<Guard>,
    /// Updates that follow each other are merged, and sorted by variable.
    pub statements: Vec<Statement>,
    /// It has only comparisons with constants and changes by constants, and is no part of a joint step.
    /// Such a command has no fault, and the search runs it as a few operations on packed words.
    pub is_simple: bool,
}

/// One step out of a configuration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Move {
    /// The position of a command. Past the commands, it counts on through the joints.
    pub id: u32,
    /// For a joint, which of its combinations of commands is taken.
    pub choice: u32,
}

impl Move {
    pub(super) fn of(command: CommandId) -> Self {
        Self { id: command as u32, choice: 0 }
    }
}

impl Command {
    /// The transitions that fire, the sender's first.
    pub(super) fn transitions(&self) -> impl Iterator<Item = TransitionId> + Clone {
        [self.transition].into_iter().chain(self.receiver)
    }

    pub(super) fn updates(&self) -> impl Iterator<Item = Update> {
        self.statements.iter().filter_map(Statement::as_update)
    }

    /// The machines whose state it sets: those of its transitions, and the regions that it enters or leaves.
    pub(super) fn moved_machines(&self, model: &Model) -> impl Iterator<Item = MachineId> {
        self.updates().map(|update| update.variable).filter(|&variable| variable < model.machines.len())
    }
}

impl Model {
    /// `None` if the move is a single command.
    #[inline]
    pub(super) fn joint_of(&self, step: Move) -> Option<&Joint> {
        self.joints.get((step.id as usize).checked_sub(self.commands.len())?)
    }

    /// The events of a step. It has two if a sender and a receiver each have their own, and else `NO_EVENT` fills up.
    #[inline]
    pub(super) fn events_of(&self, step: Move) -> [EventId; 2] {
        if let Some(joint) = self.joint_of(step) {
            return [joint.event, NO_EVENT];
        }
        let command = &self.commands[step.id as usize];
        let first = self.transitions[command.transition].event;
        let second = command.receiver.map_or(NO_EVENT, |receiver| self.transitions[receiver].event);
        if first == NO_EVENT || first == second { [second, NO_EVENT] } else { [first, second] }
    }

    /// `None`, for an event that no transition has, is no step's event.
    #[inline]
    pub(super) fn has_event(&self, step: Move, event: Option<EventId>) -> bool {
        event.is_some_and(|event| self.events_of(step).contains(&event))
    }

    /// What a path calls a step's event. Empty if it has none.
    pub(super) fn label_of(&self, step: Move) -> Arc<str> {
        match self.events_of(step) {
            [NO_EVENT, _] => Arc::default(),
            [event, NO_EVENT] => self.events[event].clone(),
            [first, second] => format!("{}, {}", self.events[first], self.events[second]).into(),
        }
    }

    /// A move for each command and each joint, in the order of their ids.
    pub(super) fn all_moves(&self) -> impl Iterator<Item = Move> + use<> {
        (0..self.commands.len() + self.joints.len()).map(Move::of)
    }
}
