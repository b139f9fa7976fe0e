//! Which loops are fair.

use serde_json::Value;

use super::actions::Fate;
use super::graph::{Edge, Graph, Nodes};
use super::system::{System, text};

enum Constraint {
    /// One of these transitions is taken, if one can be all along the loop.
    Weak(Vec<usize>),
    /// One of these transitions is taken, if one can be anywhere in the loop.
    Strong(Vec<usize>),
    /// If a message on the channel has the `bad` fate in the loop, some message has the `good` one.
    Channel { channel: usize, bad: Fate, good: Fate },
}

impl Constraint {
    fn is_met_by(&self, edge: &Edge) -> bool {
        match self {
            Self::Weak(transitions) | Self::Strong(transitions) => {
                edge.transitions.iter().any(|transition| transitions.contains(transition))
            }
            Self::Channel { channel, good, .. } => edge.has_traffic(*channel, *good),
        }
    }

    /// Whether taking this edge of the node asks for the constraint to be met.
    fn is_due(&self, graph: &Graph, node: usize, edge: &Edge) -> bool {
        match self {
            Self::Weak(_) | Self::Strong(_) => graph.nodes[node].edges.iter().any(|any| self.is_met_by(any)),
            Self::Channel { channel, bad, .. } => edge.has_traffic(*channel, *bad),
        }
    }

    /// Whether a loop that takes just these edges, each given with its node, obeys the constraint.
    fn allows(&self, graph: &Graph, edges: &[(usize, &Edge)]) -> bool {
        let mut due = edges.iter().map(|&(node, edge)| self.is_due(graph, node, edge));
        edges.iter().any(|(_, edge)| self.is_met_by(edge))
            || match self {
                Self::Weak(_) => !due.all(|is_due| is_due),
                Self::Strong(_) | Self::Channel { .. } => !due.any(|is_due| is_due),
            }
    }
}

pub(crate) struct Fairness(Vec<Constraint>);

impl Fairness {
    pub(crate) fn new<'d>(system: &System, declarations: impl IntoIterator<Item = &'d Value>) -> Self {
        let mut constraints = Vec::new();
        for declaration in declarations {
            if let Some(name) = declaration["channel"].as_str() {
                let channel = system.channel(name);
                constraints.push(Constraint::Channel { channel, bad: Fate::Dropped, good: Fate::Delivered });
                constraints.push(Constraint::Channel { channel, bad: Fate::Kept, good: Fate::Removed });
            } else {
                let strength =
                    if declaration["strong"] == true { Constraint::Strong } else { Constraint::Weak };
                constraints.extend(transition_sets(system, declaration).into_iter().map(strength));
            }
        }
        Self(constraints)
    }

    pub(crate) fn allows(&self, graph: &Graph, edges: &[(usize, &Edge)]) -> bool {
        self.0.iter().all(|constraint| constraint.allows(graph, edges))
    }

    /// The nodes that lie on a fair loop which stays within the given ones.
    ///
    /// A fair loop meets some of the strong constraints, and keeps away from wherever the others are due. So this
    /// tries every set of constraints to keep away from. Of the loops that are then left, it is enough to judge
    /// the longest, which take every edge that they can.
    pub(crate) fn nodes_on_fair_loops(&self, graph: &Graph, within: &Nodes) -> Nodes {
        let on_loops: Nodes = graph.loops(within, |_, _| true).into_iter().flatten().collect();
        let mut subsets: Vec<Vec<&Constraint>> = vec![Vec::new()];
        for constraint in self.0.iter().filter(|constraint| !matches!(constraint, Constraint::Weak(_))) {
            let is_ever_due = (on_loops.iter())
                .any(|&node| graph.nodes[node].edges.iter().any(|edge| constraint.is_due(graph, node, edge)));
            if is_ever_due {
                subsets.extend(subsets.clone().into_iter().map(|subset| [subset, vec![constraint]].concat()));
            }
        }
        let mut fair = Nodes::new();
        for avoided in subsets {
            if fair == on_loops {
                break;
            }
            let may_take = |node: usize, edge: &Edge| {
                !avoided.iter().any(|constraint| constraint.is_due(graph, node, edge))
            };
            for nodes in graph.loops(&on_loops, may_take) {
                let edges: Vec<(usize, &Edge)> = (nodes.iter())
                    .flat_map(|&node| graph.nodes[node].edges.iter().map(move |edge| (node, edge)))
                    .filter(|&(node, edge)| {
                        edge.to.is_ok_and(|to| nodes.contains(&to)) && may_take(node, edge)
                    })
                    .collect();
                if self.allows(graph, &edges) {
                    fair.extend(nodes);
                }
            }
        }
        fair
    }
}

/// The transitions of a declared machine or event, with a set for each copy that is fair by itself.
fn transition_sets(system: &System, declaration: &Value) -> Vec<Vec<usize>> {
    // The first set is for what does not belong to one copy.
    let mut sets = vec![Vec::new(); system.machines.len() + 1];
    for (index, transition) in system.transitions.iter().enumerate() {
        let machine = &system.machines[transition.machine];
        let (is_declared, is_joint) = match declaration["event"].as_str() {
            Some(event) => (transition.event == Some(event), system.is_joint(event)),
            None => ([machine.name, &machine.full_name()].contains(&text(&declaration["machine"])), false),
        };
        if is_declared {
            sets[if machine.copy.is_some() && !is_joint { transition.machine + 1 } else { 0 }].push(index);
        }
    }
    sets.retain(|set| !set.is_empty());
    sets
}
