//! A valid model, with names resolved to positions.
//!
//! It has two layers. Machines, states and transitions are what the author wrote, with each copy spelt out, and
//! findings are about them. Variables and [commands](super::commands) are what they are lowered to, and all that a
//! search needs.

mod cost;
mod properties;
mod step_pattern;
mod transitions;
mod variables;
mod wording;

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

pub(super) use cost::{Cost, decimal};
pub(super) use properties::{
    BoundaryCheck, ConcurrentPair, Condition, EventName, Invariant, MAX_PERMUTED_EVENTS, Refactoring,
    ResourcePair, Rule,
};
pub(super) use step_pattern::StepPattern;
pub(super) use transitions::{
    Actions, Change, Group, Pattern, Receive, Statement, Transition, Update, WEIGHTS, effects_of,
};
pub(super) use variables::{Array, Channel, Direction, Enumeration, Role, Variable};

use super::baseline_model::Baseline;
use super::commands::{Command, CommandId, Joint};
use super::details::Notation;
use super::expression::Values;
use super::fairness::Fairness;
use super::guard::{Guard, GuardComparison, Op};
use crate::report::{Code, Facts};
use crate::source::{Location, Source, Span};
use crate::util::sort::Sort;

/// States are numbered through all machines.
pub(super) type StateId = usize;
pub(super) type EventId = usize;
pub(super) type VariableId = usize;
pub(super) type TransitionId = usize;
pub(super) type ChannelId = usize;
/// A machine's number is also that of the variable that holds its state.
pub(super) type MachineId = usize;

/// The event of a transition that may fire by itself. It sorts after all others.
pub(super) const NO_EVENT: EventId = usize::MAX;

#[derive(Default)]
pub(super) struct Model {
    /// A version 1 model has one. A region comes after the machine that it is inside.
    pub machines: Vec<Machine>,
    pub init_span: Span,
    pub states: Vec<State>,
    /// The events that some transition has.
    pub events: Vec<Arc<str>>,
    /// The names of the entry and exit actions.
    pub action_names: BTreeSet<Arc<str>>,
    /// The events that machines take together.
    pub joint_events: Vec<JointEvent>,
    /// First the state of each machine, and then all else that a configuration holds.
    pub variables: Vec<Variable>,
    pub arrays: Vec<Array>,
    pub channels: Vec<Channel>,
    pub transitions: Vec<Transition>,
    /// Sorted by state, then by event.
    pub groups: Vec<Group>,
    pub commands: Vec<Command>,
    pub joints: Vec<Joint>,
    /// The variable that a step sets when it cannot be carried out. `None` if every step can.
    pub fault_variable: Option<VariableId>,
    pub invariants: Vec<Invariant>,
    pub fairness: Vec<Fairness>,
    pub concurrent_pairs: Vec<ConcurrentPair>,
    /// One list for each model that declares one. Only a composition has several.
    pub independent_events: Vec<(Vec<EventName>, Span)>,
    pub idempotent_events: Vec<EventName>,
    pub boundary_checks: Vec<BoundaryCheck>,
    pub resource_pairs: Vec<ResourcePair>,
    /// The codes that the author accepts.
    pub allowed: Vec<&'static str>,
    pub refactoring: Refactoring,
    /// The keys that declare the properties above, as they were written.
    pub properties: Facts,
    /// The JSON of a version 2 model, with the values of `set` put in. It still has its constants and copies.
    pub document: Option<serde_json::Value>,
    /// It is a version 2 model or a composition, even if it has only one machine.
    pub is_system: bool,
    pub is_sketch: bool,
    pub notation: Notation,
    pub remarks: Vec<Remark>,
    /// For a JSON model with keys that start with `_`, its hash without them.
    pub hash_without_notes: Option<String>,
    /// For a composition, each model's source and where its text starts. Spans count through all of them.
    pub composed_of: Vec<(u32, Rc<Source>)>,
    /// The model before a refactoring, which this one is compared with.
    pub baseline: Option<Box<Baseline>>,
}

/// A finding that was made while a notation was read.
#[derive(Clone)]
pub(super) struct Remark {
    pub code: &'static Code,
    pub span: Span,
    pub message: String,
    pub help: String,
    pub evidence: serde_json::Value,
}

/// One machine, or one copy of a machine.
pub(super) struct Machine {
    /// `P`, or `P[1]` for a copy. Empty in a version 1 model.
    pub name: Arc<str>,
    /// The name that it shares with its other copies.
    pub written_name: Arc<str>,
    /// Its number among the copies, if the machine has `copies`.
    pub copy: Option<usize>,
    pub init: StateId,
    /// The last state of a region is the one in which it is inactive.
    pub states: Range<StateId>,
    /// The state of another machine that this one is a region of.
    pub inside: Option<StateId>,
    /// The events that its transitions have, sorted.
    pub events: Vec<EventId>,
    /// The events that count towards the deadlines of its states.
    pub tick_events: Arc<[EventName]>,
    pub span: Span,
}

pub(super) struct State {
    /// As reports call it, with the machine's name where that is needed.
    pub name: Arc<str>,
    /// As its own machine calls it.
    pub id: Arc<str>,
    pub machine: MachineId,
    pub terminal: bool,
    pub recovery: bool,
    /// How many ticks may pass while its machine stays here.
    pub max_ticks: Option<u64>,
    pub actions: Actions,
    /// Nobody wrote this state: a region is in it while the state around the region is not active.
    pub is_inactive: bool,
    pub regions: Vec<MachineId>,
    pub span: Span,
    pub groups: Range<usize>,
    /// The commands that start here and are not part of a joint step.
    pub commands: Range<CommandId>,
}

pub(super) struct JointEvent {
    pub event: EventName,
    /// Those machines take it that can. Otherwise it is a rendezvous, which all must take.
    pub is_broadcast: bool,
}

impl Machine {
    /// The state that a region is in while it is not active.
    pub(super) fn inactive_state(&self) -> StateId {
        self.states.end - 1
    }
}

impl State {
    /// Whether it says where its machine is. The regions of a state say that in its place.
    pub(super) fn is_leaf(&self) -> bool {
        !self.is_inactive && self.regions.is_empty()
    }

    /// Whether it is the `[*]` of a region, which is done there and only waits for the others.
    pub(super) fn is_end_of_region(&self) -> bool {
        self.id.ends_with(".[*]") && self.groups.is_empty()
    }

    /// Whether a machine in this state keeps the system from being at an end.
    pub(super) fn is_unfinished(&self) -> bool {
        self.is_leaf() && !self.terminal
    }
}

impl Model {
    /// Fills in `groups` and each machine's `events`, once the transitions are known.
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
            if event != NO_EVENT {
                self.machines[self.states[from].machine].events.push(event);
            }
        }
        for machine in &mut self.machines {
            machine.events.order_by(Ord::cmp);
            machine.events.dedup();
        }
    }

    pub(super) fn groups_of(&self, state: StateId) -> &[Group] {
        &self.groups[self.states[state].groups.clone()]
    }

    /// How many of the events a state has a transition for.
    pub(super) fn events_handled(&self, state: StateId) -> usize {
        self.groups_of(state).partition_point(|group| group.event != NO_EVENT)
    }

    /// What the transitions of a step cost together. With a `machine`, only that one's count.
    pub(super) fn cost_of(
        &self,
        transitions: impl IntoIterator<Item = TransitionId>,
        machine: Option<MachineId>,
    ) -> Cost {
        let mut total = Cost::ZERO;
        for transition in transitions.into_iter().map(|id| &self.transitions[id]) {
            if machine.is_none_or(|machine| self.states[transition.from].machine == machine) {
                total = total.plus(transition.cost.unwrap_or(Cost::ONE));
            }
        }
        total
    }

    pub(super) fn is_compared(&self) -> bool {
        self.baseline.is_some()
    }

    pub(super) fn is_composition(&self) -> bool {
        !self.composed_of.is_empty()
    }

    pub(super) fn group(&self, state: StateId, event: EventId) -> Option<&Group> {
        let groups = self.groups_of(state);
        groups.binary_search_by_key(&event, |group| group.event).ok().map(|index| &groups[index])
    }

    pub(super) fn guards<'a>(&'a self, group: &'a Group) -> impl DoubleEndedIterator<Item = &'a Guard> {
        group.guarded.iter().filter_map(|&id| self.transitions[id].guard.as_ref())
    }

    /// Whether a message decides which of a group's transitions fires.
    pub(super) fn receives(&self, group: &Group) -> bool {
        group.transitions().any(|id| self.transitions[id].receive.is_some())
    }

    /// The variables that the guards of these groups read, in the order of declaration.
    pub(super) fn variables_read(&self, groups: &[Group]) -> Vec<VariableId> {
        let mut read = Vec::new();
        for guard in groups.iter().flat_map(|group| self.guards(group)) {
            guard.for_each_variable(&mut |variable| read.push(variable));
        }
        read.order_by(Ord::cmp);
        read.dedup();
        read
    }

    /// The variables that the author declared, without those that hold states and channels.
    pub(super) fn declared_variables(&self) -> impl Iterator<Item = (VariableId, &Variable)> + Clone {
        self.variables.iter().enumerate().filter(|(_, variable)| variable.role == Role::Declared)
    }

    /// The states that the author wrote, in each copy.
    pub(super) fn written_states(&self) -> impl Iterator<Item = (StateId, &State)> + Clone {
        self.states.iter().enumerate().filter(|(_, state)| !state.is_inactive)
    }

    pub(super) fn initial_values(&self) -> Vec<i64> {
        self.variables.iter().map(|variable| variable.init).collect()
    }

    pub(super) fn machine_of(&self, state: StateId) -> &Machine {
        &self.machines[self.states[state].machine]
    }

    /// The value of its machine's variable while the machine is in this state.
    pub(super) fn state_value(&self, state: StateId) -> i64 {
        (state - self.machine_of(state).states.start) as i64
    }

    /// The condition that its machine is in this state.
    pub(super) fn in_state(&self, state: StateId) -> GuardComparison {
        GuardComparison {
            variable: self.states[state].machine,
            op: Op::Equal,
            value: self.state_value(state),
        }
    }

    /// The condition that some machine is in one of these states.
    pub(super) fn in_any(&self, states: impl IntoIterator<Item = StateId>) -> Guard {
        Guard::Any(states.into_iter().map(|state| Guard::Compare(self.in_state(state))).collect())
    }

    /// The state that a comparison asks for, if it compares a machine's variable.
    pub(super) fn state_compared(&self, comparison: GuardComparison) -> Option<StateId> {
        self.machines.get(comparison.variable).map(|machine| machine.states.start + comparison.value as usize)
    }

    pub(super) fn state_at(&self, machine: MachineId, values: &(impl Values + ?Sized)) -> StateId {
        self.machines[machine].states.start + values.value_of(machine) as usize
    }

    /// Where the machines are in a configuration. A model with one machine has one such state.
    pub(super) fn active_states(&self, values: &(impl Values + ?Sized)) -> Vec<StateId> {
        let states = (0..self.machines.len()).map(|machine| self.state_at(machine, values));
        states.filter(|&state| self.states[state].is_leaf()).collect()
    }

    /// Whether every machine is in a terminal state.
    pub(super) fn is_at_end(&self, values: &(impl Values + ?Sized)) -> bool {
        (0..self.machines.len()).all(|machine| !self.states[self.state_at(machine, values)].is_unfinished())
    }

    /// The states that a machine is inside, from the nearest outwards.
    pub(super) fn enclosing_states(&self, machine: MachineId) -> impl Iterator<Item = StateId> {
        std::iter::successors(self.machines[machine].inside, |&state| self.machine_of(state).inside)
    }

    /// The same state in each copy of its machine.
    pub(super) fn in_each_copy(&self, state: StateId) -> impl Iterator<Item = StateId> {
        let (machine, offset) = (self.machine_of(state), self.state_value(state) as usize);
        let first = self.states[state].machine - machine.copy.unwrap_or(0);
        let copies =
            self.machines[first..].iter().take_while(|other| other.written_name == machine.written_name);
        copies.map(move |copy| copy.states.start + offset)
    }

    /// Whether a state is not a further copy of one that comes earlier.
    pub(super) fn is_in_first_copy(&self, state: StateId) -> bool {
        self.machine_of(state).copy.unwrap_or(0) == 0
    }

    /// `source` is the input that the model was read from. A composition has its own.
    pub(super) fn locate(&self, source: &Source, span: Span) -> Location {
        match self.composed_of.iter().rfind(|(start, _)| *start <= span.start) {
            Some((start, source)) => source.locate(Span { start: span.start - start, end: span.end - start }),
            None => source.locate(span),
        }
    }
}
