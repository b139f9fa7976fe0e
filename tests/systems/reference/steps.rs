//! The steps that a system can take from one configuration.

use std::collections::BTreeSet;

use super::actions::{Action, Step};
use super::evaluate::Scope;
use super::offers::Offer;
use super::syntax::{Expression, Update};
use super::system::{Configuration, System, Transition};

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
                } else if let Some(fault) = offer.fault {
                    steps.insert(Step::failed(vec![offer.transition], fault));
                } else if !transition.event.is_some_and(|event| self.is_joint(event)) {
                    steps.extend(self.take(here, &[offer]));
                }
            }
            // If one machine's guard has a fault, nothing more is known of the event.
            let is_known = |event: &&str| {
                !offers.iter().any(|offer| {
                    offer.fault.is_some() && self.transitions[offer.transition].event == Some(event)
                })
            };
            let rendezvous =
                self.events("rendezvous").filter(is_known).flat_map(|event| self.rendezvous(event, &offers));
            let broadcasts =
                self.events("broadcast").filter(is_known).flat_map(|event| self.broadcasts(event, &offers));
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

    fn handshakes(&self, here: &Configuration, sender: Offer) -> Vec<Step> {
        let sending = &self.transitions[sender.transition];
        let (channel, value) = self.handshake_send(sending).unwrap();
        let message = sender.fault.map_or(Ok(()), Err).and_then(|()| {
            let seen = self.with_message_stored(here, sender)?;
            self.message(&Scope::new(self, &seen, Some(sending.machine)), channel, value)
        });
        let mut steps = Vec::new();
        for (index, receiving) in self.transitions.iter().enumerate() {
            let is_partner = receiving.machine != sending.machine
                && here.states[receiving.machine] == Some(receiving.from)
                && matches!(receiving.receive, Some((from, _)) if from == channel);
            if !is_partner {
                continue;
            }
            let transitions = vec![sender.transition, index];
            let message = match message {
                Ok(message) => message,
                Err(fault) => {
                    steps.push(Step::failed(transitions, fault));
                    continue;
                }
            };
            for receiver in self.offers(here, index, Some((sender, message))) {
                if let Some(fault) = receiver.fault {
                    steps.push(Step::failed(transitions.clone(), fault));
                    continue;
                }
                let mut actions = vec![Action::Receive(sender), Action::HandOver { channel, message }];
                actions.extend(self.actions(receiver));
                // The sender's receive and its first update are done by now.
                actions.extend(self.actions(sender).skip(2));
                steps.extend(self.carry_out(here, transitions.clone(), actions));
            }
        }
        steps
    }

    /// The steps in which these offers are taken, one after the other.
    fn take(&self, here: &Configuration, offers: &[Offer]) -> Vec<Step> {
        if offers.is_empty() {
            return Vec::new();
        }
        let transitions = offers.iter().map(|offer| offer.transition).collect();
        self.carry_out(here, transitions, offers.iter().flat_map(|&offer| self.actions(offer)).collect())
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
}

/// Every way to take one offer from each choice.
fn combinations(choices: impl Iterator<Item = Vec<Offer>>) -> Vec<Vec<Offer>> {
    let mut all = vec![Vec::new()];
    for choice in choices {
        all =
            all.iter().flat_map(|some| choice.iter().map(|offer| [&some[..], &[*offer]].concat())).collect();
    }
    all
}
