//! The machines of a sketch, each with flat states, as a model has them.

use std::collections::{HashMap, HashSet};

use super::chart::{Chart, ROOT};
use super::expression_text::{name_text, segment_text};
use super::flatten::{Flat, FlatState};
use super::label::Label;
use super::state_names::{Place, StateNames};
use super::variables::Owner;
use crate::fsm::expression::{Path, Segment};
use crate::report::Facts;
use crate::source::Span;
use crate::util::sort::Sort;

/// The position of a machine, and that of one of its states.
pub(super) type StateOf = (usize, usize);

#[derive(Default)]
pub(super) struct System {
    pub machines: Vec<Machine>,
    /// For each node of a chart, the states in which it is active.
    pub active_in: HashMap<Place, Vec<StateOf>>,
    /// The nodes that hold all the machines, and so are active for ever.
    pub always_active: HashSet<Place>,
    /// The states that a chart has only once it is flat, such as `A & B`.
    pub combined: HashMap<String, StateOf>,
}

#[derive(Default)]
pub(super) struct Machine {
    pub name: String,
    pub process: Owner,
    /// The state of which it is a region.
    pub inside: Option<StateOf>,
    pub states: Vec<State>,
    /// The positions of the states, in the order in which the model lists them.
    pub listed: Vec<usize>,
    pub init: usize,
    pub transitions: Vec<Transition>,
    pub span: Span,
}

pub(super) struct State {
    pub name: String,
    pub is_terminal: bool,
    pub is_recovery: bool,
    /// Its other keys in the model, such as `maxTicks`.
    pub keys: Facts,
    pub span: Span,
}

pub(super) struct Transition {
    pub from: usize,
    pub to: StateOf,
    pub label: Label,
    pub span: Span,
}

impl System {
    /// One machine for a whole chart. `ranks` gives each node's place in the order of the states.
    pub(super) fn of_flat(flat: Flat, chart: &Chart, ranks: &[usize], name: String) -> Self {
        let mut system = Self::default();
        let mut listed = Vec::from_iter(0..flat.states.len());
        let leaves = |state: &FlatState| Vec::from_iter(state.active.leaves(chart).map(|id| ranks[id]));
        let leaves = Vec::from_iter(flat.states.iter().map(leaves));
        listed.order_by(|&one, &other| leaves[one].cmp(&leaves[other]));
        let mut states = Vec::new();
        for (position, state) in flat.states.into_iter().enumerate() {
            for &id in &state.active.nodes[1..] {
                system.active_in.entry((0, id)).or_default().push((0, position));
            }
            if state.active.nodes.iter().all(|&id| chart.nodes[id].name != state.name) {
                system.combined.insert(state.name.clone(), (0, position));
            }
            states.push(State {
                name: state.name,
                is_terminal: state.is_terminal,
                is_recovery: false,
                keys: Facts::new(),
                span: state.span,
            });
        }
        let transitions = flat.transitions.into_iter().map(|flat| Transition {
            from: flat.from,
            to: (0, flat.to),
            label: flat.label,
            span: flat.span,
        });
        let (transitions, span) = (transitions.collect(), chart.nodes[ROOT].span);
        system.machines.push(Machine { name, states, listed, transitions, span, ..Machine::default() });
        system
    }

    pub(super) fn state(&self, (machine, state): StateOf) -> &State {
        &self.machines[machine].states[state]
    }

    pub(super) fn labels(&self) -> impl Iterator<Item = (Owner, &Label)> + Clone {
        self.machines.iter().flat_map(|machine| {
            machine.transitions.iter().map(|transition| (machine.process, &transition.label))
        })
    }

    /// `Machine.State`
    pub(super) fn full_name(&self, state: StateOf) -> String {
        format!("{}.{}", self.machines[state.0].name, self.state(state).name)
    }

    /// The states that a name stands for. `None` if it is active for ever.
    pub(super) fn states_named(&self, name: &str, within: Owner, names: &StateNames) -> Option<Vec<StateOf>> {
        let mut states = Vec::from_iter(self.combined.get(name).copied());
        for place in names.find(name, within) {
            if self.always_active.contains(&place) {
                return None;
            }
            states.extend(self.active_in.get(&place).into_iter().flatten());
        }
        Some(states)
    }

    /// The condition that a state is active. Where `is_own`, an id alone means the state of this copy of `within`.
    pub(super) fn state_text(
        &self,
        path: &Path,
        (within, is_own): (Owner, bool),
        names: &StateNames,
    ) -> String {
        let Some(states) = self.states_named(&path.name(), within, names) else { return "true".to_owned() };
        let index = path.segments.iter().find_map(|segment| segment.index.clone());
        let text = |&state: &StateOf| {
            let (machine, id) = (&self.machines[state.0], name_text(&self.state(state).name));
            if is_own
                && within.is_some()
                && machine.process == within
                && names.is_bare(path)
                && index.is_none()
            {
                return format!("in({id})");
            }
            let machine = Segment { name: machine.name.clone(), index: index.clone() };
            format!(
                "in({}.{id})",
                segment_text(&machine, &|inner| self.state_text(inner, (within, is_own), names))
            )
        };
        match &states[..] {
            [] => "false".to_owned(),
            [only] => text(only),
            _ => format!("({})", Vec::from_iter(states.iter().map(text)).join(" || ")),
        }
    }
}
