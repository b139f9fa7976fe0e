//! What a configuration holds: variables, and the arrays and channels that are made of them.

use std::ops::Range;
use std::sync::Arc;

use super::VariableId;
use crate::fsm::guard::Interval;
use crate::report::Value;
use crate::source::Span;

/// The names of an enum's values, which count from 0.
pub(in crate::fsm) type Enumeration = Arc<[Arc<str>]>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::fsm) enum Role {
    /// A variable of the author's, or one element of an array.
    Declared,
    /// Which of its states a machine is in, counted from 0.
    State,
    /// The length of a channel, or one place in it.
    Channel,
    /// It is 1, and so out of its bounds, after a step that could not be carried out.
    Fault,
}

#[derive(Clone)]
pub(in crate::fsm) struct Variable {
    pub name: Arc<str>,
    pub role: Role,
    pub is_boolean: bool,
    pub enumeration: Option<Enumeration>,
    /// It has any value afresh at each step. In a configuration it stays at `init`, which means nothing.
    pub is_input: bool,
    pub init: i64,
    pub min: Option<i64>,
    pub max: Option<i64>,
    pub monotonic: Option<Direction>,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::fsm) enum Direction {
    Up,
    Down,
}

pub(in crate::fsm) struct Array {
    pub name: Arc<str>,
    pub elements: Range<VariableId>,
}

pub(in crate::fsm) struct Channel {
    pub name: Arc<str>,
    /// With 0, a send and a receive fire together.
    pub capacity: usize,
    /// The values that a message may have. `None` if it carries bare signals.
    pub range: Option<Interval>,
    pub enumeration: Option<Enumeration>,
    pub is_lossy: bool,
    pub is_duplicating: bool,
    /// Its messages are kept sorted, so that their order of arrival makes no new configuration.
    pub is_unordered: bool,
    /// The variable that counts its messages.
    pub length: VariableId,
    /// The variables that hold its messages, the next one first. An empty place has the least value.
    pub places: Range<VariableId>,
}

impl Variable {
    /// A variable that the author did not declare. It starts at its least value.
    pub(in crate::fsm) fn internal(name: Arc<str>, role: Role, range: Interval, span: Span) -> Self {
        Self {
            name,
            role,
            is_boolean: false,
            enumeration: None,
            is_input: false,
            init: range.low,
            min: Some(range.low),
            max: Some(range.high),
            monotonic: None,
            span,
        }
    }

    /// The values that the variable may have.
    pub(in crate::fsm) fn domain(&self) -> Interval {
        let whole = if self.is_boolean { Interval { low: 0, high: 1 } } else { Interval::EXACT };
        Interval { low: self.min.unwrap_or(whole.low), high: self.max.unwrap_or(whole.high) }
    }

    pub(in crate::fsm) fn is_within_bounds(&self, value: i64) -> bool {
        self.min.is_none_or(|min| min <= value) && self.max.is_none_or(|max| value <= max)
    }

    pub(in crate::fsm) fn value(&self, number: i64) -> Value {
        if self.is_boolean && matches!(number, 0 | 1) {
            Value::Boolean(number == 1)
        } else {
            Value::Integer(number)
        }
    }

    /// The name of an enum's value.
    pub(in crate::fsm) fn symbol(&self, number: i64) -> Option<&str> {
        symbol(&self.enumeration, number)
    }

    /// A value as people read it.
    pub(in crate::fsm) fn text(&self, number: i64) -> String {
        self.symbol(number).map_or_else(|| self.value(number).to_string(), str::to_owned)
    }
}

impl Channel {
    /// A message as people read it. Empty for a signal.
    pub(in crate::fsm) fn text(&self, message: i64) -> String {
        if self.range.is_none() {
            return String::new();
        }
        symbol(&self.enumeration, message).map_or_else(|| message.to_string(), str::to_owned)
    }

    /// `[0, 1]`, with a dot for each signal.
    pub(in crate::fsm) fn content(&self, values: &[i64]) -> String {
        let message = |position: usize| match self.range {
            Some(_) => self.text(values[self.places.start + position]),
            None => "•".to_owned(),
        };
        format!("[{}]", Vec::from_iter((0..values[self.length] as usize).map(message)).join(", "))
    }
}

fn symbol(enumeration: &Option<Enumeration>, number: i64) -> Option<&str> {
    enumeration.as_ref()?.get(usize::try_from(number).ok()?).map(|name| &**name)
}
