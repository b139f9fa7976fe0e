//! Channels, and the events that machines take together.

use std::collections::BTreeMap;

use super::ModelReader;
use crate::fsm::guard::Interval;
use crate::fsm::model::{Channel, EventId, JointEvent, Role, Variable};
use crate::source::{Field, Fields};
use crate::util::suggest::suggest;
use crate::util::wording::quoted;

const MAX_CAPACITY: usize = 1000;
const KEYS: &[&str] = &["name", "capacity", "min", "max", "values", "lossy", "duplicating", "unordered"];

impl<'a> ModelReader<'a> {
    pub(super) fn declare_channels(&mut self, root: &Fields<'a>) {
        let list = root.get("channels");
        self.model.channels = self.list(list, Self::channel);
        self.channels.is_partial =
            root.misspells("channels") || super::lost_some(list, self.model.channels.len());
    }

    /// Whatever else is wrong with it, a channel that has a name is declared.
    fn channel(&mut self, item: Field<'a>) -> Option<Channel> {
        let fields = self.errors.object(item, "a channel", KEYS)?;
        let name = self
            .errors
            .required(&fields, "name")
            .and_then(|name| self.channels.declare(&mut self.errors, name))?;
        let capacity = self
            .errors
            .required(&fields, "capacity")
            .and_then(|field| self.count(field, "the capacity", 0, MAX_CAPACITY));
        let enumeration = fields.get("values").and_then(|values| self.enumeration(values, &fields));
        let range = match &enumeration {
            Some(values) => Interval::new(0, values.len() as i64 - 1),
            None => self.message_range(&fields),
        };
        let [is_lossy, is_duplicating, is_unordered] = ["lossy", "duplicating", "unordered"].map(|key| {
            let is_set = self.is_set(&fields, key);
            if is_set && capacity == Some(0) {
                let message = format!("a channel with capacity 0 holds no message, so it cannot be `{key}`");
                self.add_error::<()>(item.span(), message, "Give it a capacity of at least 1.");
            }
            is_set
        });
        let places = |capacity: usize| if range.is_some() { capacity } else { 0 };
        let capacity =
            capacity.filter(|&capacity| self.has_room_for(1 + places(capacity), item.span())).unwrap_or(1);
        let (variables, span) = (&mut self.model.variables, item.span());
        let (length, lengths) = (variables.len(), Interval { low: 0, high: capacity as i64 });
        variables.push(Variable::internal(format!("len({name})").into(), Role::Channel, lengths, span));
        if let Some(range) = range {
            variables.extend((0..capacity).map(|place| {
                Variable::internal(format!("{name}#{place}").into(), Role::Channel, range, span)
            }));
        }
        let places = length + 1..variables.len();
        self.owners.resize(places.end, None);
        Some(Channel {
            name: name.into(),
            capacity,
            range,
            enumeration,
            is_lossy,
            is_duplicating,
            is_unordered,
            length,
            places,
        })
    }

    /// `None` for a channel that carries signals.
    fn message_range(&mut self, fields: &Fields<'a>) -> Option<Interval> {
        ["min", "max", "values"].iter().find_map(|key| fields.get(key))?;
        let [min, max] = ["min", "max"].map(|key| self.integer(fields.get(key)?));
        let high = max.unwrap_or(Interval::EXACT.high);
        let low = min.unwrap_or(0);
        if low > high {
            self.add_error::<()>(
                fields.span,
                format!("`min` {low} is above `max` {high}"),
                "Swap them, or correct one.",
            );
        }
        Some(Interval { low: low.min(high), high })
    }

    /// An event that must be some transition's.
    pub(super) fn known_event(&mut self, field: Field<'a>) -> Option<EventId> {
        let event = self.event(field)?;
        if event.id.is_none() {
            let help = suggest(&event.name, self.model.events.iter().map(|name| &**name));
            return self.add_error(
                field.span(),
                format!("no transition has the event {}", quoted(&event.name)),
                help,
            );
        }
        event.id
    }

    pub(super) fn joint_events(&mut self, root: &Fields<'a>) {
        let mut joint = BTreeMap::new();
        for (key, is_broadcast) in [("rendezvous", false), ("broadcast", true)] {
            for item in self.errors.items(root.get(key)) {
                let Some((id, event)) = self.known_event(item).and_then(|id| Some((id, self.event(item)?)))
                else {
                    continue;
                };
                if joint
                    .insert(id, JointEvent { event, is_broadcast })
                    .is_some_and(|earlier| earlier.is_broadcast != is_broadcast)
                {
                    self.add_error::<()>(
                        item.span(),
                        "this event is both a rendezvous and a broadcast",
                        "List it once.",
                    );
                }
            }
        }
        self.check_joint_channels(&joint);
        self.model.joint_events = joint.into_values().collect();
    }

    /// Guards are read before any machine moves, so two that receive at once would both see the same message.
    fn check_joint_channels(&mut self, joint: &BTreeMap<EventId, JointEvent>) -> Option<()> {
        let (model, mut receivers) = (&self.model, BTreeMap::new());
        for transition in model.transitions.iter().filter(|transition| joint.contains_key(&transition.event))
        {
            let (event, machine) =
                (model.quote_event(transition.event), model.states[transition.from].machine);
            let received = transition.receive.as_ref().map(|receive| receive.channel);
            if transition
                .channels_sent_on()
                .chain(received)
                .any(|channel| model.channels[channel].capacity == 0)
            {
                let message = format!(
                    "machines take {event} together, so it cannot also use a channel with capacity 0"
                );
                return self.add_error(
                    transition.span,
                    message,
                    "Make two transitions of it, with a state between them.",
                );
            }
            if let Some(channel) = received
                && *receivers.entry((transition.event, channel)).or_insert(machine) != machine
            {
                let message = format!(
                    "two machines take {event} together, and both receive from {}",
                    quoted(&model.channels[channel].name)
                );
                return self.add_error(
                    transition.span,
                    message,
                    "Give each a channel of its own, or receive in a step of its own.",
                );
            }
        }
        Some(())
    }
}
