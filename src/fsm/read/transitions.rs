//! The transitions of a machine.

use super::expressions::Readable;
use super::{ModelReader, guard_text};
use crate::fsm::model::{EventId, NO_EVENT, StateId, Transition};
use crate::source::{Field, Fields};
use crate::util::wording::quoted;

const KEYS: &[&str] =
    &["from", "event", "to", "guard", "updates", "cost", "weight", "onEntry", "onExit", "receive"];
/// Each such send may be lost or not, and each combination is a command of its own.
const MAX_LOSSY_SENDS: usize = 8;

impl<'a> ModelReader<'a> {
    pub(super) fn transitions(&mut self, machine: Fields<'a>) {
        let list = self.errors.required(&machine, "transitions");
        let transitions = self.list(list, Self::transition);
        self.model.transitions.extend(transitions);
    }

    fn transition(&mut self, item: Field<'a>) -> Option<Transition> {
        self.spend(1, item.span())?;
        let fields =
            self.errors.object(item, "a transition", if self.is_version_2 { KEYS } else { &KEYS[..9] })?;
        let from = self.errors.required(&fields, "from").and_then(|field| self.own_state_named(field));
        let to = self.errors.required(&fields, "to").and_then(|field| self.next_state(field));
        let event = fields.get("event").and_then(|event| self.interned_event(event));
        self.readable = Readable::VariablesAndInputs;
        let guard = fields.get("guard").and_then(|guard| self.guard(guard));
        self.readable = Readable::Variables;
        let receive = if self.is_version_2 {
            fields.get("receive").and_then(|field| self.receive(field))
        } else {
            None
        };
        let statements = self.list(fields.get("updates"), Self::update);
        let cost = fields.get("cost").and_then(|field| self.cost(field));
        let weight = fields.get("weight").and_then(|field| self.weight(field));
        let machine = self.model.machines[self.current?].name.clone();
        let actions = self.actions(&machine, &fields);
        let quotable = if self.model.is_system { fields.get("guard") } else { None };
        let transition = Transition {
            from: from?,
            event: event.unwrap_or(NO_EVENT),
            to: to?,
            receive,
            guard,
            guard_text: quotable.map(|guard| guard_text(&guard.node.to_json()).into()),
            enabled: None,
            statements,
            cost,
            weight,
            actions,
            span: item.span(),
            guard_span: fields.get("guard").unwrap_or(item).span(),
        };
        self.check_channel_use(&transition)?;
        Some(transition)
    }

    fn interned_event(&mut self, field: Field<'a>) -> Option<EventId> {
        let name = self.event_name(field)?;
        Some(*self.events.entry(name).or_insert_with_key(|name| {
            self.model.events.push(name.clone());
            self.model.events.len() - 1
        }))
    }

    /// A state of the machine's own, or of one that is a region of the same outermost machine.
    fn next_state(&mut self, field: Field<'a>) -> Option<StateId> {
        let (model, own) = (&self.model, self.current?);
        let found =
            if self.is_version_2 { field.node.text().and_then(|name| self.find_states(name)) } else { None };
        let Some(&[state, ..]) = found.as_deref() else { return self.own_state_named(field) };
        let other = model.states[state].machine;
        if self.process_of[other] == self.process_of[own] {
            return self.own_state(own, &model.states[state].id);
        }
        let outermost = |machine| {
            model.enclosing_states(machine).last().map_or(machine, |state| model.states[state].machine)
        };
        if outermost(own) == outermost(other) && model.machines[other].copy.is_none() {
            return Some(state);
        }
        let message = format!(
            "{} is a state of another machine, which this one cannot move",
            quoted(field.node.text()?)
        );
        self.add_error(
            field.span(),
            message,
            "Use a state of this machine, and tell the other by a message or an event.",
        )
    }

    fn check_channel_use(&mut self, transition: &Transition) -> Option<()> {
        let channels = &self.model.channels;
        let is_handshake = |&channel: &usize| channels[channel].capacity == 0;
        let received = transition.receive.as_ref().map(|receive| receive.channel);
        let first_send = transition.statements.first().and_then(|first| first.channel_sent_on());
        let handshakes = transition.channels_sent_on().chain(received).filter(is_handshake).count();
        let (message, help) = if handshakes > 1 {
            (
                "a transition can use only one channel with capacity 0".to_owned(),
                "Make two transitions of it, with a state between them.",
            )
        } else if transition.channels_sent_on().any(|channel| is_handshake(&channel))
            && !first_send.as_ref().is_some_and(is_handshake)
        {
            (
                "a send on a channel with capacity 0 must be its transition's first update".to_owned(),
                "Put it first. Its value is read before the step.",
            )
        } else if transition.channels_sent_on().filter(|&channel| channels[channel].is_lossy).count()
            > MAX_LOSSY_SENDS
        {
            (
                format!("this has more than the limit of {MAX_LOSSY_SENDS} sends on lossy channels"),
                "Make two transitions of it.",
            )
        } else {
            return Some(());
        };
        self.add_error(transition.span, message, help)
    }
}
