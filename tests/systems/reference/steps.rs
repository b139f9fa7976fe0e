//! The steps that a system can take from one configuration.

use std::collections::BTreeSet;

use super::evaluate::{Fault, Scope};
use super::offers::Offer;
use super::syntax::{Expression, Update};
use super::system::{Configuration, System, Transition};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Traffic {
    Delivered,
    Dropped,
    Removed,
    /// Received, and left in place.
    Kept,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Step {
    /// Positions in `System::transitions`. A sender comes before its receiver.
    pub transitions: Vec<usize>,
    /// What happens on each channel that has a capacity.
    pub traffic: Vec<(usize, Traffic)>,
    pub outcome: Result<Configuration, Fault>,
}

impl System<'_> {
    pub(crate) fn steps(&self, configuration: &Configuration) -> BTreeSet<Step> {
        let mut steps = BTreeSet::new();
        if !self.overflows(configuration).is_empty() {
            return steps;
        }
        for here in &self.with_all_inputs(configuration) {
            let offers: Vec<Offer> = (0..self.transitions.len())
                .flat_map(|transition| self.offers(here, transition, None))
                .collect();
            for &offer in &offers {
                let transition = &self.transitions[offer.transition];
                if self.handshake_send(transition).is_some() {
                    steps.extend(self.handshakes(here, offer));
                } else if !transition.event.is_some_and(|event| self.is_joint(event)) {
                    steps.extend(self.take(here, &[offer]));
                }
            }
            let rendezvous = self.events("rendezvous").flat_map(|event| self.rendezvous(event, &offers));
            let broadcasts = self.events("broadcast").flat_map(|event| self.broadcasts(event, &offers));
            steps.extend(rendezvous.chain(broadcasts).flat_map(|together| self.take(here, &together)));
        }
        steps
    }

    pub(crate) fn with_all_inputs(&self, configuration: &Configuration) -> Vec<Configuration> {
        let mut all = vec![configuration.clone()];
        for input in self.variables.iter().filter(|variable| variable.is_input) {
            for cell in input.cells.clone() {
                all = all.iter().flat_map(|known| input.domain.with_each_value(known, cell)).collect();
            }
        }
        all
    }

    /// The channel and the value, if the transition sends on a channel with capacity 0.
    fn handshake_send<'t>(&self, transition: &'t Transition) -> Option<(usize, &'t Option<Expression>)> {
        let Some(Update::Send(channel, value)) = transition.updates.first() else { return None };
        let channel = self.channel(channel);
        if self.channels[channel].capacity == 0 { Some((channel, value)) } else { None }
    }

    fn message(&self, scope: &Scope, channel: usize, value: &Option<Expression>) -> Result<i64, Fault> {
        let Some(value) = value else { return Ok(0) };
        let domain = &self.channels[channel].domain;
        let message = domain.store(scope.evaluate(value)?);
        domain.check(message)?;
        Ok(message)
    }

    fn handshakes(&self, here: &Configuration, sender: Offer) -> Vec<Step> {
        let sending = &self.transitions[sender.transition];
        let (channel, value) = self.handshake_send(sending).unwrap();
        let prepared = sender.fault.map_or(Ok(()), Err).and_then(|()| {
            let received = self.after_receiving(here, &[sender])?;
            let message =
                self.message(&Scope::new(self, &received, Some(sending.machine)), channel, value)?;
            Ok((received, message))
        });
        let mut steps = Vec::new();
        for (index, receiving) in self.transitions.iter().enumerate() {
            let is_partner = receiving.machine != sending.machine
                && here.states[receiving.machine] == Some(receiving.from)
                && matches!(receiving.receive, Some((from, _)) if from == channel);
            if !is_partner {
                continue;
            }
            match &prepared {
                Ok((received, message)) => {
                    for receiver in self.offers(received, index, Some(*message)) {
                        steps.extend(self.take(here, &[sender, receiver]));
                    }
                }
                Err(fault) => {
                    let transitions = vec![sender.transition, index];
                    steps.push(Step { transitions, traffic: Vec::new(), outcome: Err(fault) });
                }
            }
        }
        steps
    }

    fn offers_of(&self, machine: usize, event: &str, offers: &[Offer]) -> Vec<Offer> {
        let is_wanted = |offer: &Offer| {
            let transition = &self.transitions[offer.transition];
            transition.machine == machine && transition.event == Some(event)
        };
        offers.iter().copied().filter(is_wanted).collect()
    }

    fn rendezvous(&self, event: &str, offers: &[Offer]) -> Vec<Vec<Offer>> {
        let having = self.transitions.iter().filter(|transition| transition.event == Some(event));
        let machines: BTreeSet<usize> = having.map(|transition| transition.machine).collect();
        combinations(machines.into_iter().map(|machine| self.offers_of(machine, event, offers)))
    }

    fn broadcasts(&self, event: &str, offers: &[Offer]) -> Vec<Vec<Offer>> {
        let choices =
            self.regions_first(None).into_iter().map(|machine| self.offers_of(machine, event, offers));
        let conflict = |one: &Offer, other: &Offer| {
            let [one, other] =
                [one, other].map(|offer| self.outermost_moved(&self.transitions[offer.transition]));
            self.contains(one, other) || self.contains(other, one)
        };
        let mut broadcasts = Vec::new();
        for picked in combinations(choices.filter(|choice| !choice.is_empty())) {
            let mut kept: Vec<Offer> = Vec::new();
            for offer in picked {
                if !kept.iter().any(|earlier| conflict(earlier, &offer)) {
                    kept.push(offer);
                }
            }
            kept.sort_by_key(|offer| offer.transition);
            broadcasts.push(kept);
        }
        broadcasts
    }

    /// The steps in which these offers are taken together. There are several if a message may be lost.
    fn take(&self, here: &Configuration, offers: &[Offer]) -> Vec<Step> {
        if offers.is_empty() || !self.has_room(here, offers) {
            return Vec::new();
        }
        let transitions: Vec<usize> = offers.iter().map(|offer| offer.transition).collect();
        let mut traffic = Vec::new();
        for offer in offers {
            if let Some((channel, _)) = self.transitions[offer.transition].receive {
                traffic.push((channel, if offer.keeps_message { Traffic::Kept } else { Traffic::Removed }));
            }
        }
        let outcome = match offers.iter().find_map(|offer| offer.fault) {
            Some(fault) => Err(fault),
            None => self.after_receiving(here, offers),
        };
        let mut order: Vec<&Transition> = transitions.iter().map(|&index| &self.transitions[index]).collect();
        if self.handshake_send(order[0]).is_some() {
            order.reverse();
        }
        let mut steps = vec![Step { transitions, traffic, outcome }];
        for transition in order {
            for update in &transition.updates {
                steps =
                    steps.into_iter().flat_map(|step| self.apply(step, transition.machine, update)).collect();
            }
            for there in steps.iter_mut().flat_map(|step| &mut step.outcome) {
                self.change_state(there, transition);
            }
        }
        for there in steps.iter_mut().flat_map(|step| &mut step.outcome) {
            for input in self.variables.iter().filter(|variable| variable.is_input) {
                there.values[input.cells.clone()].fill(0);
            }
        }
        steps
    }

    fn apply(&self, step: Step, machine: usize, update: &Update) -> Vec<Step> {
        let Ok(here) = &step.outcome else { return vec![step] };
        let scope = Scope::new(self, here, Some(machine));
        let applied = match update {
            Update::Assign(target, value) => scope.cell(target).and_then(|target| {
                let (variable, cell) = target.unwrap();
                let mut there = here.clone();
                there.values[cell] = variable.domain.store(scope.evaluate(value)?);
                Ok(vec![(there, None)])
            }),
            Update::Send(channel, value) => self.send(here, &scope, self.channel(channel), value),
        };
        let Step { transitions, traffic, .. } = &step;
        let continued = |outcome, more: Option<(usize, Traffic)>| Step {
            transitions: transitions.clone(),
            traffic: traffic.iter().copied().chain(more).collect(),
            outcome,
        };
        match applied {
            Ok(ways) => ways.into_iter().map(|(there, more)| continued(Ok(there), more)).collect(),
            Err(fault) => vec![continued(Err(fault), None)],
        }
    }

    fn send(
        &self,
        here: &Configuration,
        scope: &Scope,
        index: usize,
        value: &Option<Expression>,
    ) -> Result<Vec<Effect>, Fault> {
        let channel = &self.channels[index];
        if channel.capacity == 0 {
            // The receiver has this message already.
            return Ok(vec![(here.clone(), None)]);
        }
        let message = self.message(scope, index, value)?;
        let mut ways = Vec::new();
        if here.queues[index].len() < channel.capacity {
            let mut there = here.clone();
            there.queues[index].push(message);
            if channel.is_unordered {
                there.queues[index].sort_unstable();
            }
            ways.push((there, Some((index, Traffic::Delivered))));
        }
        if channel.is_lossy {
            ways.push((here.clone(), Some((index, Traffic::Dropped))));
        }
        Ok(ways)
    }
}

/// The configuration after one update, and what that did on a channel.
type Effect = (Configuration, Option<(usize, Traffic)>);

/// Every way to take one offer from each choice.
fn combinations(choices: impl Iterator<Item = Vec<Offer>>) -> Vec<Vec<Offer>> {
    let mut all = vec![Vec::new()];
    for choice in choices {
        all =
            all.iter().flat_map(|some| choice.iter().map(|offer| [&some[..], &[*offer]].concat())).collect();
    }
    all
}
