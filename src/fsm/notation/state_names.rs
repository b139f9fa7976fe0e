//! Finds the states that a condition or a declaration names.

use std::collections::HashMap;

use super::chart::{Chart, NodeId, ProcessId, ROOT};
use super::processes::{Part, Process, process_of};
use crate::fsm::expression::Path;

/// The name of a machine that has none from a `process` or a state.
pub(super) const MAIN: &str = "Main";

/// The position of a part, and a node of its chart.
pub(super) type Place = (usize, NodeId);

struct Named {
    place: Place,
    process: Option<ProcessId>,
    machine: String,
    /// The names of the states and machines that it is in, any of which may be written before its own.
    outer_names: Vec<String>,
}

#[derive(Default)]
pub(super) struct StateNames {
    by_name: HashMap<String, Vec<Named>>,
    /// In the order of the text.
    pub all: Vec<String>,
}

/// A region is called after its process, else after the composite state that is all it holds, else after its place.
pub(super) fn machine_name<'a>(chart: &'a Chart, region: NodeId, processes: &'a [Process]) -> &'a str {
    let node = &chart.nodes[region];
    match (node.process, &node.children[..]) {
        (Some(process), _) => &processes[process].name,
        _ if region == ROOT => MAIN,
        (None, &[only]) if !chart.nodes[only].children.is_empty() => &chart.nodes[only].name,
        _ => &node.name,
    }
}

impl StateNames {
    pub(super) fn of(parts: &[Part], processes: &[Process]) -> Self {
        let mut names = Self::default();
        for (part, Part { chart, .. }) in parts.iter().enumerate() {
            for (id, node) in chart.nodes.iter().enumerate().skip(1) {
                let mut outer_names = Vec::new();
                for outer in chart.ancestors(id) {
                    outer_names.push(chart.nodes[outer].name.clone());
                    if chart.is_region(outer) {
                        outer_names.push(machine_name(chart, outer, processes).to_owned());
                    }
                }
                let machine = machine_name(chart, chart.region_of(id), processes).to_owned();
                let named = Named { place: (part, id), machine, process: process_of(chart, id), outer_names };
                names.by_name.entry(node.name.clone()).or_default().push(named);
                names.all.push(node.name.clone());
            }
        }
        names
    }

    /// Whether the name is the id of exactly one state.
    pub(super) fn is_unique(&self, name: &str) -> bool {
        self.by_name.get(name).is_some_and(|states| states.len() == 1)
    }

    /// The states with this id, or with this `Machine.State`. Those of the process `within` hide the others.
    pub(super) fn find(&self, name: &str, within: Option<ProcessId>) -> Vec<Place> {
        if let Some(states) = self.by_name.get(name) {
            let has_own = within.is_some() && states.iter().any(|state| state.process == within);
            return states
                .iter()
                .filter(|state| !has_own || state.process == within)
                .map(|state| state.place)
                .collect();
        }
        let mut found = Vec::new();
        for (dot, _) in name.match_indices('.') {
            let states = self.by_name.get(&name[dot + 1..]).into_iter().flatten();
            let inside = states.filter(|state| state.outer_names.iter().any(|outer| *outer == name[..dot]));
            // A machine's own state hides those of the regions inside it.
            let is_own = |state: &&Named| state.machine == name[..dot];
            let has_own = inside.clone().any(|state| is_own(&state));
            found.extend(inside.filter(|state| !has_own || is_own(state)).map(|state| state.place));
        }
        found
    }

    /// Whether a path names its state by the id alone.
    pub(super) fn is_bare(&self, path: &Path) -> bool {
        self.by_name.contains_key(&path.name())
    }
}
