//! The variables of the module. An array or a channel is one of them, though it is many of the model's.

use std::collections::BTreeMap;
use std::ops::Range;

use super::text::{INACTIVE, string, with_commas};
use crate::fsm::engine::ValueRange;
use crate::fsm::guard::Interval;
use crate::fsm::model::{ChannelId, Enumeration, Model, StateId, VariableId};
use crate::fsm::write::export::{Taken, stem_of};

/// The module's own names that do not start with a capital.
const OWN_NAMES: [&str; 7] = ["beat", "fired", "forbidden", "pick", "state", "vars", "wasted"];

/// A position in [`Variables::all`].
pub(super) type TlaVariableId = usize;

/// What TLA+ has for a value, which in the model is always a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Integer,
    Boolean,
    /// A string from the list at this position of [`Variables::enums`].
    Enum(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// The id of the state that a machine is in.
    State,
    Scalar,
    /// A function whose domain counts from 0.
    Array,
    /// A sequence of messages.
    Queue(ChannelId),
    /// How many signals a channel holds.
    Signals,
}

pub(super) struct TlaVariable {
    pub name: String,
    /// As the model calls it.
    pub written: String,
    pub shape: Shape,
    /// For an array or a queue, that of its elements.
    pub value_type: Type,
    /// The model's variables that it holds. A queue's length comes before its places.
    pub holds: Range<VariableId>,
}

pub(super) struct Enum {
    pub name: String,
    pub values: Enumeration,
}

#[derive(Default)]
pub(super) struct Variables {
    pub all: Vec<TlaVariable>,
    pub enums: Vec<Enum>,
    /// Where each of the model's variables is held. Inputs, and channels with capacity 0, are held nowhere.
    holders: BTreeMap<VariableId, TlaVariableId>,
    enum_positions: BTreeMap<Enumeration, usize>,
}

impl Variables {
    pub(super) fn new(model: &Model, ranges: &[ValueRange], taken: &mut Taken) -> Self {
        for name in OWN_NAMES {
            taken.unique(name.to_owned());
        }
        let mut variables = Self::default();
        for (id, machine) in model.machines.iter().enumerate() {
            let name = if model.is_system { taken.name("at", &machine.name) } else { "state".to_owned() };
            variables.add(name, &machine.name, Shape::State, Type::Integer, id..id + 1);
        }
        let arrays = BTreeMap::from_iter(model.arrays.iter().map(|array| (array.elements.start, array)));
        for (id, variable) in model.declared_variables() {
            if variable.is_input || variables.holders.contains_key(&id) {
                continue;
            }
            let (written, shape, holds) = match arrays.get(&id) {
                Some(array) => (&array.name, Shape::Array, array.elements.clone()),
                None => (&variable.name, Shape::Scalar, id..id + 1),
            };
            // A value that a step can push out of its type has no name, so such a variable stays a number.
            let keeps_to = |count: usize| {
                let named = Interval { low: 0, high: count as i64 - 1 };
                ranges[holds.clone()].iter().all(|range| range.stored.hull(named) == named)
            };
            let value_type = match &variable.enumeration {
                Some(values) if keeps_to(values.len()) => variables.enum_type(values, written, taken),
                None if variable.is_boolean && keeps_to(2) => Type::Boolean,
                _ => Type::Integer,
            };
            variables.add(identifier(written, taken), written, shape, value_type, holds);
        }
        for (id, channel) in model.channels.iter().enumerate().filter(|(_, channel)| channel.capacity > 0) {
            let shape = if channel.range.is_some() { Shape::Queue(id) } else { Shape::Signals };
            let value_type = match &channel.enumeration {
                Some(values) => variables.enum_type(values, &channel.name, taken),
                None => Type::Integer,
            };
            let holds = channel.length..channel.length + 1 + channel.places.len();
            variables.add(identifier(&channel.name, taken), &channel.name, shape, value_type, holds);
        }
        variables
    }

    fn add(&mut self, name: String, written: &str, shape: Shape, value_type: Type, holds: Range<VariableId>) {
        let id = self.all.len();
        self.holders.extend(holds.clone().map(|variable| (variable, id)));
        self.all.push(TlaVariable { name, written: written.to_owned(), shape, value_type, holds });
    }

    /// A list of values is named after the first variable that has it.
    fn enum_type(&mut self, values: &Enumeration, owner: &str, taken: &mut Taken) -> Type {
        let position = *self.enum_positions.entry(values.clone()).or_insert(self.enums.len());
        if position == self.enums.len() {
            self.enums.push(Enum { name: taken.name("Values", owner), values: values.clone() });
        }
        Type::Enum(position)
    }

    pub(super) fn holder_of(&self, variable: VariableId) -> Option<TlaVariableId> {
        self.holders.get(&variable).copied()
    }

    /// A number as a constant of a type. `None` if the type has no such value.
    pub(super) fn literal(&self, number: i64, value_type: Type) -> Option<String> {
        match (value_type, number) {
            (Type::Integer, _) => Some(number.to_string()),
            (Type::Boolean, 0) => Some("FALSE".to_owned()),
            (Type::Boolean, 1) => Some("TRUE".to_owned()),
            (Type::Boolean, _) => None,
            (Type::Enum(position), _) => {
                self.enums[position].values.get(usize::try_from(number).ok()?).map(|value| string(value))
            }
        }
    }
}

impl Enum {
    pub(super) fn definition(&self) -> String {
        format!("{} == <<{}>>", self.name, with_commas(self.values.iter().map(|value| string(value))))
    }
}

/// The keywords of TLA+ and the operators of its standard modules all start with a capital, so any other name can stay.
fn identifier(written: &str, taken: &mut Taken) -> String {
    let stem = stem_of(written);
    if stem.starts_with(|mark: char| mark.is_ascii_lowercase()) {
        taken.unique(stem)
    } else {
        taken.name("v", written)
    }
}

/// The value of a machine's variable while it is in a state.
pub(super) fn state_literal(model: &Model, state: StateId) -> String {
    let state = &model.states[state];
    if state.is_inactive { INACTIVE.to_owned() } else { string(&state.id) }
}
