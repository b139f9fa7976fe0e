//! S4 and S6, by trying every value of the variables that a group's guards read.

use std::collections::{BTreeMap, BTreeSet};

use super::evaluate::Scope;
use super::graph::Graph;
use super::syntax::Expression;
use super::system::{Configuration, Transition};

/// Past this many combinations of values, a group is only judged on the reachable configurations.
const MOST_COMBINATIONS: usize = 1000;

/// A code, a written machine, a state and an event.
pub(crate) type GroupFault<'a> = (&'static str, &'a str, &'a str, &'a str);

#[derive(Default)]
pub(crate) struct GroupFaults<'a> {
    /// Those that must be reported.
    pub certain: BTreeSet<GroupFault<'a>>,
    /// Those that may be reported as well, since not all values were tried.
    pub possible: BTreeSet<GroupFault<'a>>,
}

impl<'a> Graph<'a> {
    pub(crate) fn group_faults(&self) -> GroupFaults<'a> {
        let mut groups: BTreeMap<_, Vec<&Transition>> = BTreeMap::new();
        for transition in &self.system.transitions {
            if let Some(event) = transition.event {
                groups.entry((transition.machine, transition.from, event)).or_default().push(transition);
            }
        }
        groups.retain(|_, group| group.iter().all(|transition| transition.receive.is_none()));
        let mut faults = GroupFaults::default();
        for ((index, state, event), group) in groups {
            let machine = &self.system.machines[index];
            let fault = |code| (code, machine.name, machine.states[state], event);
            let guards: Vec<&Expression> = group.iter().flat_map(|transition| &transition.guard).collect();
            let defaults = group.len() - guards.len();
            if defaults > 1 {
                faults.certain.insert(fault("S4_AMBIGUOUS_DEFAULT"));
            }
            let every_value = self.with_every_value(index, &guards);
            let is_exact = every_value.is_some();
            let tried = every_value.unwrap_or_else(|| self.reachable_in(index, state));
            let holding = |here: &Configuration| {
                let scope = Scope::new(self.system, here, Some(index));
                guards.iter().map(|guard| scope.holds(guard).map(usize::from)).sum::<Result<usize, _>>().ok()
            };
            let counts: BTreeSet<Option<usize>> = tried.iter().map(holding).collect();
            let mut judge = |code, is_shown: bool| {
                if is_shown {
                    faults.certain.insert(fault(code));
                } else if !is_exact || counts.contains(&None) {
                    faults.possible.insert(fault(code));
                }
            };
            if guards.len() > 1 {
                judge("S4_NONDETERMINISTIC_GUARDS", counts.last() >= Some(&Some(2)));
            }
            if defaults == 0 && !self.is_taken_around(index, event) {
                judge("S6_INCOMPLETE_GUARD", counts.contains(&Some(0)));
            }
        }
        faults
    }

    /// What the guards of a region leave open is no hole if a state around it has the event.
    fn is_taken_around(&self, machine: usize, event: &str) -> bool {
        self.system.machines[machine].inside.is_some_and(|(parent, state)| {
            let mut transitions = self.system.transitions.iter();
            transitions.any(|own| (own.machine, own.from, own.event) == (parent, state, Some(event)))
                || self.is_taken_around(parent, event)
        })
    }

    fn reachable_in(&self, machine: usize, state: usize) -> Vec<Configuration> {
        let nodes = self.nodes.iter().filter(|node| node.configuration.states[machine] == Some(state));
        nodes
            .filter(|node| !self.has_overflow(node))
            .flat_map(|node| self.system.with_all_inputs(&node.configuration))
            .collect()
    }

    /// `None` if there are too many combinations, or if the guards also read states or channels.
    fn with_every_value(&self, machine: usize, guards: &[&Expression]) -> Option<Vec<Configuration>> {
        let system = self.system;
        let mut read = BTreeSet::new();
        for part in guards.iter().flat_map(|guard| guard.parts()) {
            let Expression::Name(name) = part else { continue };
            if system.machines.iter().any(|machine| machine.state(&name.name).is_some())
                || system.channels.iter().any(|channel| channel.name == name.name)
            {
                return None;
            }
            let owners: Vec<Option<usize>> = match &name.machine {
                Some(owner) => system.copies(owner).into_iter().map(Some).collect(),
                None => vec![Some(machine), None],
            };
            read.extend((0..system.variables.len()).filter(|&index| {
                system.variables[index].name == name.name && owners.contains(&system.variables[index].owner)
            }));
        }
        let mut all = vec![system.initial.clone()];
        for variable in read.into_iter().map(|index| &system.variables[index]) {
            let values = (variable.domain.max - variable.domain.min + 1) as usize;
            for cell in variable.cells.clone() {
                if values > MOST_COMBINATIONS / all.len() {
                    return None;
                }
                all = all.iter().flat_map(|known| variable.domain.with_each_value(known, cell)).collect();
            }
        }
        Some(all)
    }
}
