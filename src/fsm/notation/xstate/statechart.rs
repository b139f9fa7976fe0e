//! What an XState machine says beyond its chart: history, actions, guards that are code, and the context.

use crate::fsm::expression::Operator;
use crate::fsm::guard::Interval;
use crate::fsm::notation::chart::NodeId;
use crate::source::Span;

/// A position in [`Statechart::effects`].
pub(super) type EffectId = usize;

#[derive(Default)]
pub(in crate::fsm::notation) struct Statechart {
    /// One for each node of the chart.
    pub(super) states: Vec<State>,
    pub(super) histories: Vec<History>,
    pub(super) effects: Vec<Effect>,
    /// The fields whose first value is known.
    pub(super) context: Vec<Field>,
    /// The first action that may change any field.
    pub(super) opaque_action: Option<Span>,
    /// A region can leave and enter itself alone, as in XState 4. In version 5, the other regions start again too.
    pub(super) reenters_alone: bool,
}

#[derive(Default)]
pub(super) struct State {
    pub entry: Vec<EffectId>,
    pub exit: Vec<EffectId>,
    /// Those of `initial: { target, actions }`.
    pub initial_effects: Vec<EffectId>,
    /// The history state that `initial` names, if it names one.
    pub initial_history: Option<usize>,
    /// The history states among its children.
    pub histories: Vec<usize>,
    /// XState's id for it, which is part of the events that it causes.
    pub id: String,
    /// One for each arrow of the node.
    pub transitions: Vec<Transition>,
}

/// A history state is no node of the chart, since the machine is never in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    State(NodeId),
    History(usize),
}

pub(super) struct History {
    pub name: String,
    pub parent: NodeId,
    pub is_deep: bool,
    /// Where it leads until its parent has been left.
    pub defaults: Vec<Target>,
    /// Something leads to it.
    pub is_used: bool,
    pub span: Span,
}

pub(super) struct Transition {
    /// The type of the event that it takes, or a wildcard. It is empty under `always`.
    pub descriptor: String,
    pub targets: Vec<Target>,
    pub guard: Option<Test>,
    pub effects: Vec<EffectId>,
}

pub(super) enum Effect {
    /// Each field gets its value at once, so all values are of the context before.
    Assign(Vec<(String, Term)>, Span),
    /// The type of the event.
    Raise(String, Span),
}

pub(super) struct Field {
    pub name: String,
    pub first: Term,
    pub span: Span,
    /// Where the code changes a property of this name without `assign`.
    pub changed_at: Option<Span>,
}

pub(super) enum Test {
    /// The machine is in the node of this name.
    In(String),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
    /// A guard that is a function, or the name of one. Two with the same `identity` are the same guard.
    Code {
        identity: String,
        name: String,
        body: Option<Box<Self>>,
    },
    /// A part of a function's result, with its text.
    Part(String, Term),
}

/// An expression over the context. It has few parts, so functions over it may recurse.
#[derive(Clone, PartialEq)]
pub(super) enum Term {
    Number(i64),
    Truth(bool),
    /// A string in single quotes, `null` or `undefined`.
    Symbol(String),
    Field(String),
    Not(Box<Self>),
    Binary(Operator, Box<[Self; 2]>),
    If(Box<[Self; 3]>),
    Unknown,
}

impl State {
    pub(super) fn done_event(&self) -> String {
        format!("xstate.done.state.{}", self.id)
    }
}

impl Term {
    /// Arithmetic on numbers is done at once.
    pub(super) fn binary(operator: Operator, left: Self, right: Self) -> Self {
        let result = match (operator, &left, &right) {
            (Operator::Add, Self::Number(left), Self::Number(right)) => left.checked_add(*right),
            (Operator::Subtract, Self::Number(left), Self::Number(right)) => left.checked_sub(*right),
            (Operator::Multiply, Self::Number(left), Self::Number(right)) => left.checked_mul(*right),
            _ => None,
        };
        match Self::number(result) {
            Self::Unknown => Self::Binary(operator, Box::new([left, right])),
            number => number,
        }
    }

    pub(super) fn number(value: Option<i64>) -> Self {
        value.filter(|&value| Interval::EXACT.contains(value)).map_or(Self::Unknown, Self::Number)
    }

    pub(super) fn parts(&self) -> &[Self] {
        match self {
            Self::Not(part) => std::slice::from_ref(part),
            Self::Binary(_, parts) => &parts[..],
            Self::If(parts) => &parts[..],
            _ => &[],
        }
    }

    pub(super) fn size(&self) -> usize {
        1 + self.parts().iter().map(Self::size).sum::<usize>()
    }

    /// The fields that it reads.
    pub(super) fn fields(&self) -> Vec<&str> {
        match self {
            Self::Field(name) => vec![name],
            _ => self.parts().iter().flat_map(Self::fields).collect(),
        }
    }

    /// With other terms in the place of some fields.
    pub(super) fn replaced(&self, replacement: &dyn Fn(&str) -> Option<Self>) -> Self {
        let part = |position: usize| self.parts()[position].replaced(replacement);
        match self {
            Self::Field(name) => replacement(name).unwrap_or_else(|| self.clone()),
            Self::Not(_) => Self::Not(Box::new(part(0))),
            Self::Binary(operator, _) => Self::binary(*operator, part(0), part(1)),
            Self::If(_) => Self::If(Box::new([part(0), part(1), part(2)])),
            _ => self.clone(),
        }
    }
}
