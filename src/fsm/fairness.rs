//! Fairness: which loops a real system would not stay in for ever.

use std::collections::HashMap;

use super::commands::{Command, CommandId, Move};
use super::model::{ChannelId, EventId, MachineId, Model, Statement};
use super::step::Configuration;
use crate::source::Span;

/// One thing that a fair loop must do. A declaration gives one for each copy, and two for a channel.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Fairness {
    pub subject: Subject,
    /// For a machine or an event: it is enough that it is enabled somewhere in the loop, and not all along it.
    pub is_strong: bool,
    pub span: Span,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Subject {
    Machine(MachineId),
    /// One of these machines takes the event.
    Event(EventId, Vec<MachineId>),
    /// A loop that sends on the channel has a send that is not lost.
    Delivery(ChannelId),
    /// A loop that receives from the channel removes a message.
    Removal(ChannelId),
}

impl Subject {
    /// Each copy is fair by itself, so an event that copies take one at a time is several subjects.
    pub(super) fn of_event(model: &Model, event: EventId) -> Vec<Self> {
        let is_joint = model.joint_events.iter().any(|joint| joint.event.id == Some(event));
        let having = (0..model.machines.len())
            .filter(|&machine| model.machines[machine].events.binary_search(&event).is_ok());
        let (apart, together): (Vec<_>, Vec<_>) =
            having.partition(|&machine| !is_joint && model.machines[machine].copy.is_some());
        let mut subjects = Vec::from_iter(apart.into_iter().map(|machine| Self::Event(event, vec![machine])));
        if !together.is_empty() {
            subjects.push(Self::Event(event, together));
        }
        subjects
    }

    pub(super) fn is_channel(&self) -> bool {
        matches!(self, Self::Delivery(_) | Self::Removal(_))
    }

    /// Whether a command does what is asked for. `None` if it has nothing to do with the subject, and `Some(false)`
    /// if it uses the channel and only loses or repeats.
    pub(super) fn is_served_by(&self, model: &Model, command: &Command) -> Option<bool> {
        let mut fired = command.transitions().map(|id| &model.transitions[id]);
        let machine = |from: usize| model.states[from].machine;
        let use_of_channel = |statement: &Statement| match (self, statement) {
            (Self::Delivery(own), Statement::Send { channel, is_lost, .. }) if own == channel => {
                Some(!is_lost)
            }
            (Self::Removal(own), Statement::Take { channel, is_left_in_place, .. }) if own == channel => {
                Some(!is_left_in_place)
            }
            _ => None,
        };
        match self {
            Self::Machine(own) => fired.any(|transition| machine(transition.from) == *own).then_some(true),
            Self::Event(event, machines) => fired
                .any(|transition| transition.event == *event && machines.contains(&machine(transition.from)))
                .then_some(true),
            Self::Delivery(_) | Self::Removal(_) => {
                command.statements.iter().filter_map(use_of_channel).max()
            }
        }
    }
}

/// Counts what is enabled and what is taken in a loop, or in a set of configurations that has many loops.
pub(super) struct Tally<'a> {
    model: &'a Model,
    pub fairness: &'a [Fairness],
    /// For each command met so far, the positions in `fairness` that it has to do with, and whether it serves them.
    by_command: HashMap<CommandId, Vec<(usize, bool)>>,
    configurations: u64,
    counts: Vec<Count>,
}

#[derive(Clone, Copy, Default)]
struct Count {
    /// In how many configurations it is enabled, and the number of the last of them.
    enabled_in: u64,
    last_enabled_in: u64,
    is_tried: bool,
    is_served: bool,
}

impl<'a> Tally<'a> {
    pub(super) fn new(model: &'a Model, fairness: &'a [Fairness]) -> Self {
        Self {
            model,
            fairness,
            by_command: HashMap::new(),
            configurations: 0,
            counts: vec![Count::default(); fairness.len()],
        }
    }

    pub(super) fn clear(&mut self) {
        self.configurations = 0;
        self.counts.fill(Count::default());
    }

    /// Starts on another configuration, whose steps are to be added.
    pub(super) fn add_configuration(&mut self) {
        self.configurations += 1;
    }

    /// Adds a step that is enabled in the current configuration. `is_taken` if it is part of the loop.
    pub(super) fn add_step(&mut self, commands: &[CommandId], is_taken: bool) {
        let (model, fairness) = (self.model, self.fairness);
        for &command in commands {
            let concerned = self.by_command.entry(command).or_insert_with(|| {
                let served = |position: usize| {
                    Some((
                        position,
                        fairness[position].subject.is_served_by(model, &model.commands[command])?,
                    ))
                };
                (0..fairness.len()).filter_map(served).collect()
            });
            for &(position, is_served) in concerned.iter() {
                let count = &mut self.counts[position];
                if count.last_enabled_in != self.configurations {
                    count.last_enabled_in = self.configurations;
                    count.enabled_in += 1;
                }
                count.is_tried |= is_taken;
                count.is_served |= is_taken && is_served;
            }
        }
    }

    /// Adds each configuration and step of a run.
    pub(super) fn add_run(&mut self, start: &Configuration, steps: &[Move]) {
        let (model, mut configuration) = (self.model, start.clone());
        for &step in steps {
            self.add_configuration();
            for enabled in configuration.steps(model, &|_| true) {
                self.add_step(&enabled.commands, false);
            }
            let taken = configuration.taking(model, step);
            self.add_step(&taken.commands, true);
            configuration = taken.after;
        }
    }

    /// The positions in `fairness` of what is owed and not done.
    pub(super) fn unmet(&self) -> Vec<usize> {
        let is_unmet = |&position: &usize| {
            let (fairness, count) = (&self.fairness[position], self.counts[position]);
            let is_owed = if fairness.subject.is_channel() {
                count.is_tried
            } else if fairness.is_strong {
                count.enabled_in > 0
            } else {
                count.enabled_in == self.configurations
            };
            is_owed && !count.is_served
        };
        (0..self.fairness.len()).filter(is_unmet).collect()
    }
}
