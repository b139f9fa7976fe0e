//! A valid model, with names resolved to positions.

use std::ops::Range;
use std::sync::Arc;

use super::baseline_model::Baseline;
use super::details::Notation;
use super::guard::{Guard, Interval};
use crate::report::{Code, Facts, Value, Vars};
use crate::source::Span;
use crate::util::sort::Sort;
use crate::util::wording::quoted;

pub(super) type StateId = usize;
pub(super) type EventId = usize;
pub(super) type VariableId = usize;
pub(super) type TransitionId = usize;

/// The event of a transition that may fire by itself. It sorts after all others.
pub(super) const NO_EVENT: EventId = usize::MAX;
/// In an `always` invariant, the state is compared as if it were this variable.
pub(super) const STATE: VariableId = usize::MAX;

/// A3 tries every order of its events, so their number is bounded.
pub(super) const MAX_PERMUTED_EVENTS: usize = 12;

/// A change this large takes any value out of the exact integers, so larger ones need not be told apart.
const MAX_CHANGE: i64 = 1 << 55;

#[derive(Default)]
pub(super) struct Model {
    pub init: StateId,
    pub init_span: Span,
    pub states: Vec<State>,
    /// The events that some transition has.
    pub events: Vec<Arc<str>>,
    pub variables: Vec<Variable>,
    pub transitions: Vec<Transition>,
    /// Sorted by state, then by event.
    pub groups: Vec<Group>,
    pub invariants: Vec<Invariant>,
    pub concurrent_pairs: Vec<ConcurrentPair>,
    pub independent_events: Option<(Vec<EventName>, Span)>,
    pub idempotent_events: Vec<EventName>,
    pub boundary_checks: Vec<BoundaryCheck>,
    pub resource_pairs: Vec<ResourcePair>,
    /// The codes that the author accepts.
    pub allowed: Vec<&'static str>,
    pub refactoring: Refactoring,
    /// The keys that declare the properties above, as they were written.
    pub properties: Facts,
    pub is_sketch: bool,
    pub notation: Notation,
    pub remarks: Vec<Remark>,
    /// The model before a refactoring, which this one is compared with.
    pub baseline: Option<Box<Baseline>>,
}

/// What is said of the change from an earlier model.
#[derive(Default)]
pub(super) struct Refactoring {
    /// The old id, and the new one.
    pub state_mapping: Vec<(String, String, Span)>,
    pub removed_events: Vec<(String, Span)>,
    pub claims_simpler: bool,
}

/// A finding that was made while a notation was read.
pub(super) struct Remark {
    pub code: &'static Code,
    pub span: Span,
    pub message: String,
    pub help: String,
    pub evidence: serde_json::Value,
}

pub(super) struct State {
    pub name: Arc<str>,
    pub terminal: bool,
    pub recovery: bool,
    pub span: Span,
    pub groups: Range<usize>,
}

pub(super) struct Variable {
    pub name: Arc<str>,
    pub is_boolean: bool,
    /// It has any value afresh at each step. In a configuration it stays at `init`, which means nothing.
    pub is_input: bool,
    pub init: i64,
    pub min: Option<i64>,
    pub max: Option<i64>,
    pub monotonic: Option<Direction>,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Up,
    Down,
}

pub(super) struct Transition {
    pub from: StateId,
    pub event: EventId,
    pub to: StateId,
    pub guard: Option<Guard>,
    /// When some inputs make the guard hold, if its group reads any.
    pub enabled: Option<Guard>,
    /// In the order written.
    pub updates: Vec<Update>,
    /// What the updates come to: one for each variable, sorted by variable.
    pub effects: Vec<Update>,
    pub span: Span,
    /// The guard, or the whole transition if it has none.
    pub guard_span: Span,
}

#[derive(Clone, Copy)]
pub(super) struct Update {
    pub variable: VariableId,
    pub change: Change,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) enum Change {
    Set(i64),
    Add(i64),
}

/// The transitions of one state on one event, or a single one that has no event.
pub(super) struct Group {
    pub from: StateId,
    pub event: EventId,
    pub guarded: Vec<TransitionId>,
    /// They fire only if no guard holds.
    pub defaults: Vec<TransitionId>,
    /// When some inputs make no guard hold, if the guards read any.
    pub otherwise: Option<Guard>,
}

/// An event as a property names it.
pub(super) struct EventName {
    pub name: Arc<str>,
    /// `None` if no transition has it.
    pub id: Option<EventId>,
    pub span: Span,
}

pub(super) struct Invariant {
    pub id: String,
    pub rule: Rule,
    /// As written, with its `id`.
    pub declaration: serde_json::Value,
    pub span: Span,
}

pub(super) enum Rule {
    NeverStates(Vec<StateId>),
    InRange {
        variable: VariableId,
        min: Option<i64>,
        max: Option<i64>,
    },
    EventBeforeState {
        event: EventName,
        state: StateId,
    },
    Always(Guard),
    LeadsTo {
        from: StateId,
        to: StateId,
    },
    CanReach {
        from: Option<StateId>,
        to: StateId,
    },
    Sequence(Vec<EventName>),
    /// `closing` has the commit, and the rollback if there is one.
    Atomicity {
        events: Vec<EventName>,
        closing: Vec<EventName>,
    },
}

pub(super) struct ConcurrentPair {
    pub events: [EventName; 2],
    pub span: Span,
}

pub(super) struct BoundaryCheck {
    pub variable: VariableId,
    pub values: Vec<(i64, Span)>,
    pub span: Span,
}

pub(super) struct ResourcePair {
    pub resource: Arc<str>,
    pub acquire: EventName,
    pub release: EventName,
    pub fail: Option<EventName>,
    pub span: Span,
}

impl Variable {
    /// The values that the variable may have.
    pub(super) fn domain(&self) -> Interval {
        let whole = if self.is_boolean { Interval { low: 0, high: 1 } } else { Interval::EXACT };
        Interval { low: self.min.unwrap_or(whole.low), high: self.max.unwrap_or(whole.high) }
    }

    pub(super) fn is_within_bounds(&self, value: i64) -> bool {
        self.min.is_none_or(|min| min <= value) && self.max.is_none_or(|max| value <= max)
    }

    pub(super) fn value(&self, number: i64) -> Value {
        if self.is_boolean && matches!(number, 0 | 1) {
            Value::Boolean(number == 1)
        } else {
            Value::Integer(number)
        }
    }
}

impl Change {
    pub(super) fn apply(self, value: i64) -> i64 {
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

/// An update reads no other variable, so those of one variable always come to a single one.
pub(super) fn effects_of(updates: &[Update]) -> Vec<Update> {
    let mut effects = updates.to_vec();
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

impl Transition {
    /// Its guard, as a condition on the configuration alone.
    pub(super) fn condition(&self) -> Option<&Guard> {
        self.enabled.as_ref().or(self.guard.as_ref())
    }
}

impl Rule {
    /// Whether it is a safety invariant, which S7 checks.
    pub(super) fn is_safety(&self) -> bool {
        matches!(
            self,
            Self::NeverStates(_) | Self::InRange { .. } | Self::EventBeforeState { .. } | Self::Always(_)
        )
    }

    pub(super) fn events(&self) -> Vec<&EventName> {
        match self {
            Self::EventBeforeState { event, .. } => vec![event],
            Self::Sequence(events) => events.iter().collect(),
            Self::Atomicity { events, closing } => events.iter().chain(closing).collect(),
            _ => Vec::new(),
        }
    }
}

impl Group {
    pub(super) fn transitions(&self) -> impl Iterator<Item = TransitionId> + Clone {
        self.guarded.iter().chain(&self.defaults).copied()
    }
}

impl Model {
    /// Fills in `groups`, once the transitions are known.
    pub(super) fn group_transitions(&mut self) {
        let key = |&id: &TransitionId| (self.transitions[id].from, self.transitions[id].event);
        let mut order: Vec<TransitionId> = (0..self.transitions.len()).collect();
        order.order_by_key(key);
        for members in order.chunk_by(|left, right| key(left) == key(right) && key(left).1 != NO_EVENT) {
            let (from, event) = key(&members[0]);
            let (guarded, defaults) = members.iter().partition(|&&id| self.transitions[id].guard.is_some());
            let range = &mut self.states[from].groups;
            let start = if Range::is_empty(range) { self.groups.len() } else { range.start };
            *range = start..self.groups.len() + 1;
            self.groups.push(Group { from, event, guarded, defaults, otherwise: None });
        }
    }

    pub(super) fn groups_of(&self, state: StateId) -> &[Group] {
        &self.groups[self.states[state].groups.clone()]
    }

    /// How many of the events a state has a transition for.
    pub(super) fn events_handled(&self, state: StateId) -> usize {
        self.groups_of(state).partition_point(|group| group.event != NO_EVENT)
    }

    pub(super) fn is_compared(&self) -> bool {
        self.baseline.is_some()
    }

    pub(super) fn group(&self, state: StateId, event: EventId) -> Option<&Group> {
        let groups = self.groups_of(state);
        groups.binary_search_by_key(&event, |group| group.event).ok().map(|index| &groups[index])
    }

    pub(super) fn guards<'a>(&'a self, group: &'a Group) -> impl Iterator<Item = &'a Guard> {
        group.guarded.iter().filter_map(|&id| self.transitions[id].guard.as_ref())
    }

    /// The variables that the guards of these groups read, in the order of declaration.
    pub(super) fn variables_read(&self, groups: &[Group]) -> Vec<VariableId> {
        let mut read = Vec::new();
        for guard in groups.iter().flat_map(|group| self.guards(group)) {
            guard.for_each_comparison(&mut |comparison| read.push(comparison.variable));
        }
        read.order_by(Ord::cmp);
        read.dedup();
        read
    }

    pub(super) fn initial_values(&self) -> Vec<i64> {
        self.variables.iter().map(|variable| variable.init).collect()
    }

    /// Some of the variables, by name, out of the values of all.
    pub(super) fn vars(&self, values: &[i64], chosen: impl IntoIterator<Item = VariableId>) -> Vars {
        let named = |id: VariableId| (self.variables[id].name.clone(), self.variables[id].value(values[id]));
        Vars(chosen.into_iter().map(named).collect())
    }

    pub(super) fn all_vars(&self, values: &[i64]) -> Vars {
        self.vars(values, (0..values.len()).filter(|&id| !self.variables[id].is_input))
    }

    /// Empty for no event.
    pub(super) fn event_name(&self, event: EventId) -> &str {
        self.events.get(event).map_or("", |name| name)
    }

    /// How its author declares something: as it is said for JSON, or in a comment.
    pub(super) fn how_to(&self, for_json: &str, declaration: &str) -> String {
        quoted(&match self.notation {
            Notation::Json => for_json.to_owned(),
            Notation::Table => format!("<!-- groundcheck: {declaration} -->"),
            Notation::Mermaid => format!("%% groundcheck: {declaration}"),
            Notation::Xstate => format!("// groundcheck: {declaration}"),
        })
    }

    pub(super) fn quote_state(&self, state: StateId) -> String {
        quoted(&self.states[state].name)
    }

    pub(super) fn quote_event(&self, event: EventId) -> String {
        self.events.get(event).map_or_else(|| "the step with no event".to_owned(), |name| quoted(name))
    }

    /// "`go` in `IDLE`"
    pub(super) fn quote_group(&self, group: &Group) -> String {
        format!("{} in {}", self.quote_event(group.event), self.quote_state(group.from))
    }
}
