//! All reachable configurations of a system, and the steps between them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::actions::{Fate, Traffic};
use super::evaluate::Fault;
use super::system::{Configuration, System, Transition};

pub(crate) type Nodes = BTreeSet<usize>;

pub(crate) struct Edge {
    /// Positions in `System::transitions`. A sender comes before its receiver.
    pub transitions: Vec<usize>,
    pub traffic: Vec<Traffic>,
    /// A node, or the fault after which nothing is known. A variable's overflow leads to a node.
    pub to: Result<usize, Fault>,
}

impl Edge {
    pub(crate) fn has_traffic(&self, channel: usize, fate: Fate) -> bool {
        self.traffic.iter().any(|traffic| traffic.channel == channel && traffic.fate == fate)
    }
}

pub(crate) struct Node {
    pub configuration: Configuration,
    /// The length of a shortest run to it.
    pub distance: usize,
    pub edges: Vec<Edge>,
    /// The edges that lead here, each as a node and a position among its edges.
    incoming: Vec<(usize, usize)>,
}

pub(crate) struct Graph<'a> {
    pub system: &'a System<'a>,
    /// Nearest first, so the initial configuration is node 0.
    pub nodes: Vec<Node>,
}

impl<'a> Graph<'a> {
    /// `None` if there are more than `most` configurations.
    pub(crate) fn explore(system: &'a System, most: usize) -> Option<Self> {
        let node =
            |configuration, distance| Node { configuration, distance, edges: vec![], incoming: vec![] };
        let mut nodes = vec![node(system.initial.clone(), 0)];
        let mut positions = BTreeMap::from([(system.initial.clone(), 0)]);
        let mut here = 0;
        while here < nodes.len() {
            for step in system.steps(&nodes[here].configuration) {
                let to = step.outcome.map(|there| {
                    *positions.entry(there).or_insert_with_key(|there| {
                        nodes.push(node(there.clone(), nodes[here].distance + 1));
                        nodes.len() - 1
                    })
                });
                if let Ok(there) = to {
                    let edge = (here, nodes[here].edges.len());
                    nodes[there].incoming.push(edge);
                }
                nodes[here].edges.push(Edge { transitions: step.transitions, traffic: step.traffic, to });
            }
            if nodes.len() > most {
                return None;
            }
            here += 1;
        }
        Some(Self { system, nodes })
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.nodes.iter().flat_map(|node| &node.edges)
    }

    pub(crate) fn transitions(&self, edge: &Edge) -> impl Iterator<Item = &'a Transition<'a>> {
        edge.transitions.iter().map(|&index| &self.system.transitions[index])
    }

    /// A handshake may have two, which fire at once. The sender's is listed first.
    pub(crate) fn events(&self, edge: &Edge) -> Vec<&'a str> {
        let mut events = Vec::from_iter(self.transitions(edge).filter_map(|transition| transition.event));
        events.dedup();
        events
    }

    pub(crate) fn fires(&self, edge: &Edge, event: &str) -> bool {
        self.transitions(edge).any(|transition| transition.event == Some(event))
    }

    pub(crate) fn select(&self, is_wanted: impl Fn(&Node) -> bool) -> Nodes {
        (0..self.nodes.len()).filter(|&node| is_wanted(&self.nodes[node])).collect()
    }

    /// The length of a shortest run to one of the nodes.
    pub(crate) fn nearest(&self, nodes: &Nodes) -> Option<usize> {
        nodes.first().map(|&node| self.nodes[node].distance)
    }

    pub(crate) fn has_overflow(&self, node: &Node) -> bool {
        !self.system.overflows(&node.configuration).is_empty()
    }

    /// Whether some of what follows the node is unknown.
    pub(crate) fn meets_fault(&self, node: &Node) -> bool {
        self.has_overflow(node) || node.edges.iter().any(|edge| edge.to.is_err())
    }

    pub(crate) fn is_dead_end(&self, node: &Node) -> bool {
        node.edges.is_empty() && !self.has_overflow(node)
    }

    /// The nodes from which a run gets to one of `goals`, and those themselves.
    pub(crate) fn leading_to(&self, goals: Nodes) -> Nodes {
        closure(goals, |node| self.nodes[node].incoming.iter().map(|&(from, _)| from).collect())
    }

    /// The largest sets of nodes that all lie on one loop, if only the edges that `may_take` accepts are used.
    pub(crate) fn loops(&self, within: &Nodes, may_take: impl Fn(usize, &Edge) -> bool) -> Vec<Nodes> {
        let successors = |node: usize, among: &Nodes| -> Vec<usize> {
            let edges = self.nodes[node].edges.iter().filter(|edge| may_take(node, edge));
            edges.flat_map(|edge| edge.to).filter(|to| among.contains(to)).collect()
        };
        let mut left = within.clone();
        let mut loops = Vec::new();
        while let Some(&start) = left.first() {
            let before = closure(Nodes::from([start]), |node| {
                let incoming = self.nodes[node].incoming.iter().copied();
                let usable = incoming.filter(|&(from, edge)| {
                    left.contains(&from) && may_take(from, &self.nodes[from].edges[edge])
                });
                usable.map(|(from, _)| from).collect()
            });
            let component = closure(Nodes::from([start]), |node| successors(node, &before));
            for node in &component {
                left.remove(node);
            }
            if !successors(start, &component).is_empty() {
                loops.push(component);
            }
        }
        loops
    }

    /// The length of a shortest run to each pair of a node and of what is remembered of the run so far.
    /// `remember` gives the memory after an edge.
    pub(crate) fn distances_with<M: Ord + Copy>(
        &self,
        start: M,
        remember: impl Fn(M, &Edge, usize) -> M,
    ) -> BTreeMap<(usize, M), usize> {
        let mut distances = BTreeMap::from([((0, start), 0)]);
        let mut queue = VecDeque::from([(0, start, 0)]);
        while let Some((node, memory, distance)) = queue.pop_front() {
            for edge in &self.nodes[node].edges {
                let Ok(to) = edge.to else { continue };
                let memory = remember(memory, edge, to);
                distances.entry((to, memory)).or_insert_with(|| {
                    queue.push_back((to, memory, distance + 1));
                    distance + 1
                });
            }
        }
        distances
    }
}

fn closure(mut known: Nodes, next: impl Fn(usize) -> Vec<usize>) -> Nodes {
    let mut pending = Vec::from_iter(known.iter().copied());
    while let Some(node) = pending.pop() {
        pending.extend(next(node).into_iter().filter(|&other| known.insert(other)));
    }
    known
}
