//! What happens in a step, once it is settled which transitions take part.

use super::evaluate::{Fault, Scope};
use super::offers::Offer;
use super::syntax::{Expression, Update};
use super::system::{Configuration, System, Transition};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    Delivered,
    Dropped,
    Removed,
    /// Received, and left in place.
    Kept,
}

/// What happens to one message.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Traffic {
    pub channel: usize,
    pub message: i64,
    pub fate: Fate,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Step {
    /// Positions in `System::transitions`. A sender comes before its receiver.
    pub transitions: Vec<usize>,
    pub traffic: Vec<Traffic>,
    pub outcome: Result<Configuration, Fault>,
}

impl Step {
    pub(super) fn failed(transitions: Vec<usize>, fault: Fault) -> Self {
        Self { transitions, traffic: Vec::new(), outcome: Err(fault) }
    }
}

pub(super) enum Action<'t> {
    /// It does nothing for a transition that has no `receive`.
    Receive(Offer),
    /// A send on a channel with capacity 0.
    HandOver {
        channel: usize,
        message: i64,
    },
    Update {
        machine: usize,
        update: &'t Update,
    },
    Move(&'t Transition<'t>),
}

/// The configuration after an action, and what that did to a message.
type Effect = (Configuration, Option<Traffic>);

impl System<'_> {
    pub(super) fn actions(&self, offer: Offer) -> impl Iterator<Item = Action<'_>> {
        let transition = &self.transitions[offer.transition];
        let updates =
            transition.updates.iter().map(|update| Action::Update { machine: transition.machine, update });
        [Action::Receive(offer)].into_iter().chain(updates).chain([Action::Move(transition)])
    }

    /// There are several steps if a message may be lost, and none if the actions overfill a channel.
    pub(super) fn carry_out(
        &self,
        here: &Configuration,
        transitions: Vec<usize>,
        actions: Vec<Action>,
    ) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut ways = vec![(here.clone(), Vec::new())];
        for action in &actions {
            for (before, traffic) in std::mem::take(&mut ways) {
                match self.apply(before, action) {
                    Ok(effects) => ways.extend(
                        effects
                            .into_iter()
                            .map(|(after, more)| (after, [&traffic, more.as_slice()].concat())),
                    ),
                    Err(fault) => steps.push(Step::failed(transitions.clone(), fault)),
                }
            }
        }
        for (mut there, traffic) in ways {
            for input in self.variables.iter().filter(|variable| variable.is_input) {
                there.values[input.cells.clone()].fill(0);
            }
            steps.push(Step { transitions: transitions.clone(), traffic, outcome: Ok(there) });
        }
        steps
    }

    fn apply(&self, mut here: Configuration, action: &Action) -> Result<Vec<Effect>, Fault> {
        match *action {
            Action::Receive(offer) => Ok(vec![self.receive(here, offer)?]),
            Action::HandOver { channel, message } => {
                self.channels[channel].domain.check(message)?;
                Ok(vec![(here, Some(Traffic { channel, message, fate: Fate::Delivered }))])
            }
            Action::Update { machine, update: Update::Send(channel, value) } => {
                let channel = self.channel(channel);
                let message = self.message(&Scope::new(self, &here, Some(machine)), channel, value)?;
                self.send(here, channel, message)
            }
            Action::Update { machine, update: Update::Assign(target, value) } => {
                let scope = Scope::new(self, &here, Some(machine));
                let (variable, cell) = scope.cell(target)?.unwrap();
                here.values[cell] = variable.domain.store(scope.evaluate(value)?);
                Ok(vec![(here, None)])
            }
            Action::Move(transition) => {
                self.change_state(&mut here, transition);
                Ok(vec![(here, None)])
            }
        }
    }

    pub(super) fn message(
        &self,
        scope: &Scope,
        channel: usize,
        value: &Option<Expression>,
    ) -> Result<i64, Fault> {
        match value {
            Some(value) => Ok(self.channels[channel].domain.store(scope.evaluate(value)?)),
            None => Ok(0),
        }
    }

    fn receive(&self, here: Configuration, offer: Offer) -> Result<Effect, Fault> {
        let (Some((channel, _)), Some(message)) =
            (&self.transitions[offer.transition].receive, offer.message)
        else {
            return Ok((here, None));
        };
        let (channel, mut there) = (*channel, self.with_message_stored(&here, offer)?);
        if self.channels[channel].capacity == 0 {
            return Ok((there, None));
        }
        if offer.keeps_message {
            return Ok((there, Some(Traffic { channel, message, fate: Fate::Kept })));
        }
        let position = there.queues[channel].iter().position(|&queued| queued == message).unwrap();
        there.queues[channel].remove(position);
        Ok((there, Some(Traffic { channel, message, fate: Fate::Removed })))
    }

    fn send(&self, here: Configuration, index: usize, message: i64) -> Result<Vec<Effect>, Fault> {
        let channel = &self.channels[index];
        channel.domain.check(message)?;
        let traffic = |fate| Some(Traffic { channel: index, message, fate });
        let mut effects = Vec::new();
        if here.queues[index].len() < channel.capacity {
            let mut there = here.clone();
            there.queues[index].push(message);
            if channel.is_unordered {
                there.queues[index].sort_unstable();
            }
            effects.push((there, traffic(Fate::Delivered)));
        }
        if channel.is_lossy {
            effects.push((here, traffic(Fate::Dropped)));
        }
        Ok(effects)
    }
}
