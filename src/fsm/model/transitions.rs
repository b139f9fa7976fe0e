//! Transitions, and what they do.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{ChannelId, Cost, EventId, StateId, TransitionId, VariableId};
use crate::fsm::expression::Expression;
use crate::fsm::guard::Guard;
use crate::source::Span;
use crate::util::sort::Sort;

/// A change this large takes any value out of the exact integers, so larger ones need not be told apart.
const MAX_CHANGE: i64 = 1 << 55;

/// Any weight but 0 is within these bounds, so that sums and quotients stay well within floating point.
pub(in crate::fsm) const WEIGHTS: RangeInclusive<f64> = 1e-100..=1e100;

pub(in crate::fsm) struct Transition {
    pub from: StateId,
    pub event: EventId,
    /// It is another machine's state only if one of the two machines is a region.
    pub to: StateId,
    pub receive: Option<Receive>,
    pub guard: Option<Guard>,
    /// The guard as messages quote it. Only a system has it.
    pub guard_text: Option<Arc<str>>,
    /// When some inputs make the guard hold, if its group reads any.
    pub enabled: Option<Guard>,
    /// In the order written.
    pub statements: Vec<Statement>,
    /// As written. Each is 1 where it is left out.
    pub cost: Option<Cost>,
    pub weight: Option<f64>,
    /// What only this step does, just before its event and just after it.
    pub actions: Actions,
    pub span: Span,
    /// The guard, or the whole transition if it has none.
    pub guard_span: Span,
}

/// The names of what is done on leaving a state and on entering one. They matter only to resource pairs.
#[derive(Clone, Default)]
pub(in crate::fsm) struct Actions {
    pub on_entry: Arc<[Arc<str>]>,
    pub on_exit: Arc<[Arc<str>]>,
}

pub(in crate::fsm) struct Receive {
    pub channel: ChannelId,
    pub pattern: Pattern,
    pub span: Span,
}

/// What follows the `?` of a receive.
pub(in crate::fsm) enum Pattern {
    /// Any message is taken, and its value is not kept.
    Any,
    Only(i64),
    /// Any message is taken, and assigned to the target. Between two enums, `translation` has the target's number
    /// for each of the channel's values.
    Into {
        target: Expression,
        translation: Option<Arc<[Expression]>>,
    },
}

#[derive(Clone)]
pub(in crate::fsm) enum Statement {
    Update(Update),
    /// `target` is a variable, or a selection of targets.
    Assign {
        target: Expression,
        value: Expression,
        span: Span,
    },
    /// A signal has the value 0. Only a command has a send that is lost.
    Send {
        channel: ChannelId,
        value: Expression,
        is_lost: bool,
        span: Span,
    },
    /// Takes a message from a channel with capacity. Only a command has this statement.
    Take {
        channel: ChannelId,
        position: usize,
        is_left_in_place: bool,
    },
}

/// A change by a constant, which is all that version 1 has.
#[derive(Clone, Copy)]
pub(in crate::fsm) struct Update {
    pub variable: VariableId,
    pub change: Change,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(in crate::fsm) enum Change {
    Set(i64),
    Add(i64),
}

/// The transitions of one state on one event, or a single one that has no event.
pub(in crate::fsm) struct Group {
    pub from: StateId,
    pub event: EventId,
    pub guarded: Vec<TransitionId>,
    /// They fire only if no guard holds.
    pub defaults: Vec<TransitionId>,
    /// When some inputs make no guard hold, if the guards read any.
    pub otherwise: Option<Guard>,
}

impl Change {
    pub(in crate::fsm) fn apply(self, value: i64) -> i64 {
        match self {
            Self::Set(value) => value,
            Self::Add(amount) => value.saturating_add(amount),
        }
    }

    fn then(self, next: Self) -> Self {
        let bounded = |value: i64| next.apply(value).clamp(-MAX_CHANGE, MAX_CHANGE);
        match (self, next) {
            (_, Self::Set(_)) => next,
            (Self::Set(value), Self::Add(_)) => Self::Set(bounded(value)),
            (Self::Add(amount), Self::Add(_)) => Self::Add(bounded(amount)),
        }
    }
}

/// What some updates come to: one for each variable, sorted by variable. An update reads no other variable, so those
/// of one variable always come to a single one.
pub(in crate::fsm) fn effects_of(updates: impl Iterator<Item = Update>) -> Vec<Update> {
    let mut effects = Vec::from_iter(updates);
    effects.order_by_key(|update| update.variable);
    effects.dedup_by(|next, effect| {
        let is_same_variable = next.variable == effect.variable;
        if is_same_variable {
            *effect = Update { change: effect.change.then(next.change), ..*next };
        }
        is_same_variable
    });
    effects
}

impl Statement {
    pub(in crate::fsm) fn as_update(&self) -> Option<Update> {
        if let Self::Update(update) = self { Some(*update) } else { None }
    }

    pub(in crate::fsm) fn channel_sent_on(&self) -> Option<ChannelId> {
        if let Self::Send { channel, .. } = self { Some(*channel) } else { None }
    }

    /// Where it is written. Taking a message has no text of its own.
    pub(in crate::fsm) fn span(&self) -> Option<Span> {
        match *self {
            Self::Update(Update { span, .. }) | Self::Assign { span, .. } | Self::Send { span, .. } => {
                Some(span)
            }
            Self::Take { .. } => None,
        }
    }

    /// Whether it may change a declared variable, or a machine's state.
    pub(in crate::fsm) fn may_write(&self, variable: VariableId) -> bool {
        match self {
            Self::Update(update) => update.variable == variable,
            Self::Assign { target, .. } => target.targets().contains(&variable),
            Self::Send { .. } | Self::Take { .. } => false,
        }
    }

    /// The expressions in it, a target among them.
    pub(in crate::fsm) fn expressions(&self) -> Vec<&Expression> {
        match self {
            Self::Assign { target, value, .. } => vec![target, value],
            Self::Send { value, .. } => vec![value],
            Self::Update(_) | Self::Take { .. } => Vec::new(),
        }
    }
}

impl Transition {
    pub(in crate::fsm) fn weight(&self) -> f64 {
        self.weight.unwrap_or(1.0)
    }

    /// Its guard, as a condition on the configuration alone.
    pub(in crate::fsm) fn condition(&self) -> Option<&Guard> {
        self.enabled.as_ref().or(self.guard.as_ref())
    }

    /// Its changes by constants, in the order written. In a version 1 model, that is all that it does.
    pub(in crate::fsm) fn updates(&self) -> impl Iterator<Item = Update> {
        self.statements.iter().filter_map(Statement::as_update)
    }

    /// The channel of each send, in the order written.
    pub(in crate::fsm) fn channels_sent_on(&self) -> impl Iterator<Item = ChannelId> {
        self.statements.iter().filter_map(Statement::channel_sent_on)
    }
}

impl Group {
    pub(in crate::fsm) fn transitions(&self) -> impl Iterator<Item = TransitionId> + Clone {
        self.guarded.iter().chain(&self.defaults).copied()
    }
}
