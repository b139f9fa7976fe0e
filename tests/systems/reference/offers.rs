//! The transitions that one machine is ready to take, whatever its partners do.

use super::evaluate::{Fault, Scope};
use super::syntax::{Expression, Update};
use super::system::{Configuration, System, Transition};

/// One way in which a machine is ready to take a transition.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub transition: usize,
    pub message: Option<i64>,
    pub keeps_message: bool,
    /// Set if it cannot be said whether the guard holds.
    pub fault: Option<Fault>,
}

impl System<'_> {
    /// `handed` is a sender on a channel with capacity 0, and its message.
    pub(super) fn offers(
        &self,
        here: &Configuration,
        index: usize,
        handed: Option<(Offer, i64)>,
    ) -> Vec<Offer> {
        let transition = &self.transitions[index];
        if here.states[transition.machine] != Some(transition.from) {
            return Vec::new();
        }
        let mut offers = Vec::new();
        let (sender, message) = handed.unzip();
        for offer in self.ways_to_receive(here, index, message) {
            let together = [sender.as_slice(), &[offer]].concat();
            if !self.has_room(here, &together) {
                continue;
            }
            let rivals = self.rival_guards(here, transition);
            let own = self.guard_holds(here, offer);
            if own == Ok(true) && rivals.iter().all(|rival| *rival == Ok(false)) {
                offers.push(offer);
            }
            for fault in rivals.into_iter().chain([own]).filter_map(Result::err) {
                offers.push(Offer { fault: Some(fault), ..offer });
            }
        }
        offers
    }

    fn ways_to_receive(&self, here: &Configuration, transition: usize, handed: Option<i64>) -> Vec<Offer> {
        let plain = Offer { transition, message: None, keeps_message: false, fault: None };
        let Some((index, pattern)) = &self.transitions[transition].receive else { return vec![plain] };
        let (channel, queue) = (&self.channels[*index], &here.queues[*index]);
        let mut messages = if channel.capacity == 0 {
            Vec::from_iter(handed)
        } else if channel.is_unordered {
            queue.clone()
        } else {
            Vec::from_iter(queue.first().copied())
        };
        let scope = Scope::new(self, here, Some(self.transitions[transition].machine));
        if let Some(pattern) = pattern {
            let is_value =
                !matches!(pattern, Expression::Name(name) if !matches!(scope.cell(name), Ok(None)));
            if is_value {
                messages
                    .retain(|&message| channel.domain.load(message).equals(scope.evaluate(pattern).unwrap()));
            }
        }
        let mut offers = Vec::new();
        for message in messages {
            offers.push(Offer { message: Some(message), ..plain });
            if channel.is_duplicating {
                offers.push(Offer { message: Some(message), keeps_message: true, ..plain });
            }
        }
        offers
    }

    /// For a default, how each guard of its group comes out. Other transitions have no rivals.
    fn rival_guards(&self, here: &Configuration, default: &Transition) -> Vec<Result<bool, Fault>> {
        if default.guard.is_some() || default.event.is_none() {
            return Vec::new();
        }
        let mut results = Vec::new();
        for (index, other) in self.transitions.iter().enumerate() {
            let is_in_group =
                (other.machine, other.from, other.event) == (default.machine, default.from, default.event);
            if is_in_group && other.guard.is_some() {
                let offers = self.ways_to_receive(here, index, None);
                results.extend(offers.into_iter().map(|offer| self.guard_holds(here, offer)));
            }
        }
        results
    }

    fn guard_holds(&self, here: &Configuration, offer: Offer) -> Result<bool, Fault> {
        let transition = &self.transitions[offer.transition];
        let Some(guard) = &transition.guard else { return Ok(true) };
        Scope::new(self, &self.with_message_stored(here, offer)?, Some(transition.machine)).holds(guard)
    }

    /// What a guard sees: the `x` of `c?x` is set, and the message is still in its channel.
    pub(super) fn with_message_stored(
        &self,
        here: &Configuration,
        offer: Offer,
    ) -> Result<Configuration, Fault> {
        let transition = &self.transitions[offer.transition];
        let mut there = here.clone();
        if let Some((channel, Some(Expression::Name(target)))) = &transition.receive
            && let Some((variable, cell)) = Scope::new(self, here, Some(transition.machine)).cell(target)?
        {
            there.values[cell] =
                variable.domain.store(self.channels[*channel].domain.load(offer.message.unwrap()));
        }
        Ok(there)
    }

    /// Whether the sends of these offers fit. A message that one of them removes leaves its place free.
    fn has_room(&self, here: &Configuration, offers: &[Offer]) -> bool {
        self.channels.iter().enumerate().all(|(index, channel)| {
            let is_send = |update: &&Update| matches!(update, Update::Send(name, _) if name == channel.name);
            let (mut sent, mut removed) = (0, 0);
            for offer in offers {
                let transition = &self.transitions[offer.transition];
                sent += transition.updates.iter().filter(is_send).count();
                if !offer.keeps_message && matches!(transition.receive, Some((from, _)) if from == index) {
                    removed += 1;
                }
            }
            channel.capacity == 0
                || channel.is_lossy
                || here.queues[index].len() + sent <= channel.capacity + removed
        })
    }
}
