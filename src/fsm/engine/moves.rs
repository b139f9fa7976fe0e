//! The moves out of a packed configuration: the commands of each machine in turn, and then the joint steps.

use super::NodeId;
use super::batch::Batch;
use super::program::Program;
use crate::fsm::commands::{Choice, CommandId, Move, Store, execute};
use crate::fsm::expression::Values;
use crate::fsm::model::{MachineId, VariableId};

/// How far the moves of a configuration have been gone through. It is small, since a search keeps one for each
/// configuration on its stack.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    /// Past the last machine, it goes through the joints.
    machine: u16,
    choice: u16,
    /// Among the commands of the machine's state, or among the joints.
    position: u32,
}

/// A packed configuration that statements change.
struct Successor<'a> {
    program: &'a Program<'a>,
    words: &'a mut [u64],
}

impl Values for Successor<'_> {
    #[inline]
    fn value_of(&self, variable: VariableId) -> i64 {
        self.program.layout.variables[variable].read(self.words)
    }
}

impl Store for Successor<'_> {
    #[inline]
    fn set(&mut self, variable: VariableId, value: i64) {
        self.program.layout.variables[variable]
            .write(self.words, self.program.kept[variable].nearest_to(value));
    }
}

impl Program<'_> {
    /// The next move out of a configuration that is within all bounds. It writes where that leads to `result`.
    #[inline]
    pub(super) fn next_move(&self, packed: &[u64], cursor: &mut Cursor, result: &mut [u64]) -> Option<Move> {
        while usize::from(cursor.machine) < self.model.machines.len() {
            let commands = self.commands_from(self.model.state_at(cursor.machine.into(), &self.view(packed)));
            for &command in &commands[cursor.position as usize..] {
                cursor.position += 1;
                if self.try_command(command, packed, result) {
                    return Some(Move::of(command));
                }
            }
            (cursor.machine, cursor.position) = (cursor.machine + 1, 0);
        }
        if self.model.joints.is_empty() { None } else { self.next_joint_move(packed, cursor, result) }
    }

    /// A cursor that skips all but the joint steps.
    pub(super) fn cursor_at_joints(&self) -> Cursor {
        Cursor { machine: self.model.machines.len() as u16, ..Cursor::default() }
    }

    #[inline(never)]
    fn next_joint_move(&self, packed: &[u64], cursor: &mut Cursor, result: &mut [u64]) -> Option<Move> {
        while let Some(joint) = self.model.joints.get(cursor.position as usize) {
            let step =
                Move { id: self.model.commands.len() as u32 + cursor.position, choice: cursor.choice.into() };
            let fires = match joint.choose(self.model, &self.view(packed), step.choice) {
                Choice::NoMore => {
                    (cursor.position, cursor.choice) = (cursor.position + 1, 0);
                    continue;
                }
                Choice::Commands(commands) => !commands.is_empty() && self.run(&commands, packed, result),
                Choice::Failed(_) => {
                    self.fail(packed, result);
                    true
                }
            };
            cursor.choice += 1;
            if fires {
                return Some(step);
            }
        }
        None
    }

    /// Runs the statements of some commands, and tells whether they can fire together.
    #[inline(never)]
    pub(super) fn run(&self, commands: &[CommandId], packed: &[u64], result: &mut [u64]) -> bool {
        result.copy_from_slice(packed);
        match execute(self.model, commands, &mut Successor { program: self, words: result }) {
            Ok(fires) => fires,
            Err(_) => {
                self.fail(packed, result);
                true
            }
        }
    }

    /// The successor by a step that has a fault.
    #[cold]
    pub(super) fn fail(&self, packed: &[u64], result: &mut [u64]) {
        result.copy_from_slice(packed);
        if let Some(variable) = self.model.fault_variable {
            self.layout.variables[variable].write(result, 1);
        }
    }

    /// Adds to the batch the successors by all machines but the first, and tells how much was tried.
    #[inline(never)]
    pub(super) fn expand_others(&self, packed: &[u64], node: NodeId, batch: &mut Batch) -> usize {
        let mut tried = self.model.machines.len() + self.joint_work;
        for state in self.states(packed).skip(1) {
            tried += self.expand(state, packed, node, batch);
        }
        let mut cursor = self.cursor_at_joints();
        while !self.model.joints.is_empty() {
            let (words, parents) = batch.spare(1);
            if self.next_joint_move(packed, &mut cursor, words).is_none() {
                break;
            }
            parents[0] = node;
            batch.len += 1;
            tried += self.joint_work;
        }
        tried
    }

    /// Whether anything can fire in a configuration that is within all bounds, and how much was tried.
    pub(super) fn has_step(&self, packed: &[u64]) -> (bool, usize) {
        let mut tried = 0;
        for state in self.states(packed) {
            for &command in self.commands_from(state) {
                if self.fires(command, packed) {
                    return (true, tried);
                }
                tried += 1;
            }
        }
        let has_joint_step = !self.model.joints.is_empty()
            && self
                .next_joint_move(packed, &mut self.cursor_at_joints(), &mut vec![0; packed.len()])
                .is_some();
        (has_joint_step, tried + self.joint_work)
    }

    /// Whether it is known that nothing can fire.
    pub(super) fn is_dead_end(&self, packed: &[u64]) -> bool {
        !self.is_outside(packed) && !self.has_step(packed).0
    }

    /// Whether a machine can start a step, alone or as a sender. It may have others too, as a receiver or in a joint.
    pub(super) fn can_start_step(&self, machine: MachineId, packed: &[u64]) -> bool {
        let commands = self.commands_from(self.model.state_at(machine, &self.view(packed)));
        commands.iter().any(|&command| self.fires(command, packed))
    }

    /// About how much work it is to go through the moves of a configuration.
    pub(super) fn candidates(&self, packed: &[u64]) -> usize {
        self.states(packed).map(|state| self.work_in(state)).sum::<usize>() + self.joint_work
    }

    /// The commands that a move takes in a configuration.
    pub(in crate::fsm) fn commands_of(
        &self,
        step: Move,
        packed: &[u64],
    ) -> impl Iterator<Item = CommandId> + use<> {
        // A single command, which is the usual case, needs no allocation.
        let (single, several) = match self
            .model
            .joint_of(step)
            .map(|joint| joint.choose(self.model, &self.view(packed), step.choice))
        {
            None => (Some(step.id as usize), Vec::new()),
            Some(Choice::Commands(commands)) => (None, commands),
            Some(Choice::Failed(failure)) => (Some(failure.command), Vec::new()),
            Some(Choice::NoMore) => (None, Vec::new()),
        };
        single.into_iter().chain(several)
    }
}
