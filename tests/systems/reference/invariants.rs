//! The shortest run that breaks each kind of invariant.

use serde_json::Value;

use super::evaluate::Scope;
use super::fairness::Fairness;
use super::graph::{Edge, Graph, Nodes};
use super::syntax::{self, Expression};
use super::system::{System, list, text};

/// A written invariant, as it applies to one copy.
pub(crate) struct Invariant<'a> {
    pub written: &'a Value,
    /// The machine in which it is written.
    owner: Option<usize>,
    /// The copy that a state with no number stands for.
    chosen_copy: Option<usize>,
}

impl<'a> Invariant<'a> {
    /// The copies of one written invariant come in their order.
    pub(crate) fn all(system: &System<'a>) -> Vec<Self> {
        let mut all = Vec::new();
        for written in list(&system.model["invariants"]) {
            let copies = copies_to_check(system, written);
            if copies.is_empty() {
                all.push(Self { written, owner: None, chosen_copy: None });
            }
            all.extend(copies.into_iter().map(|copy| Self { written, owner: None, chosen_copy: Some(copy) }));
        }
        for (owner, machine) in system.machines.iter().enumerate() {
            let own = list(&machine.written["invariants"]).iter();
            all.extend(own.map(|written| Self { written, owner: Some(owner), chosen_copy: None }));
        }
        all
    }

    pub(crate) fn id(&self) -> &'a str {
        text(&self.written["id"])
    }

    pub(crate) fn kind(&self) -> &'a str {
        text(&self.written["kind"])
    }

    /// After an overflow a condition may have a fault. Neither it nor its negation holds there.
    fn nodes_where(&self, graph: &Graph, condition: &Expression) -> Nodes {
        graph.select(|node| {
            let mut scope = Scope::new(graph.system, &node.configuration, self.owner);
            scope.chosen_copy = self.chosen_copy;
            scope.holds(condition) == Ok(true)
        })
    }

    /// The nodes in which the condition under this key holds. That is all of them if there is no such key.
    pub(crate) fn nodes(&self, graph: &Graph, key: &str) -> Nodes {
        self.nodes_where(graph, &self.written.get(key).map_or(Expression::Number(1), syntax::condition))
    }

    /// For the kinds that need no memory of the run, the nodes that break the invariant.
    pub(crate) fn bad_nodes(&self, graph: &Graph) -> Option<Nodes> {
        match self.kind() {
            "always" => Some(
                self.nodes_where(graph, &Expression::Not(syntax::condition(&self.written["holds"]).into())),
            ),
            "never-states" => Some(self.nodes(graph, "states")),
            "var-in-range" => {
                let mut outside = "false".to_owned();
                for (key, operator) in [("min", "<"), ("max", ">")] {
                    if let Some(bound) = self.written.get(key) {
                        outside += &format!(" || {} {operator} {bound}", text(&self.written["variable"]));
                    }
                }
                Some(self.nodes_where(graph, &syntax::expression(&outside)))
            }
            "can-reach" => {
                let goals = &self.nodes(graph, "to") | &graph.select(|node| graph.meets_fault(node));
                Some(&self.nodes(graph, "from") - &graph.leading_to(goals))
            }
            _ => None,
        }
    }

    /// The length of a shortest run that breaks it. For a loop, that is the run up to the loop.
    pub(crate) fn violation(&self, graph: &Graph, fairness: &Fairness) -> Option<usize> {
        if let Some(bad) = self.bad_nodes(graph) {
            return graph.nearest(&bad);
        }
        match self.kind() {
            "event-before-state" => {
                self.before(graph, text(&self.written["event"]), &self.nodes(graph, "state"))
            }
            "sequence" => self.sequence(graph),
            "atomicity" => self.atomicity(graph),
            _ => self.leads_to(graph, fairness),
        }
    }

    /// The fewest steps to one of the nodes without the event.
    fn before(&self, graph: &Graph, event: &str, nodes: &Nodes) -> Option<usize> {
        let distances = graph.distances_with(false, |fired, edge, _| fired || graph.fires(edge, event));
        nodes.iter().filter_map(|&node| distances.get(&(node, false)).copied()).min()
    }

    fn sequence(&self, graph: &Graph) -> Option<usize> {
        let too_early = |pair: &[Value]| {
            let (first, second) = (text(&pair[0]), text(&pair[1]));
            let is_early = |edge: &Edge| graph.fires(edge, second) && !graph.fires(edge, first);
            let sources = graph.select(|node| node.edges.iter().any(is_early));
            Some(self.before(graph, first, &sources)? + 1)
        };
        list(&self.written["events"]).windows(2).filter_map(too_early).min()
    }

    fn atomicity(&self, graph: &Graph) -> Option<usize> {
        let is_listed = |event: &str| list(&self.written["events"]).iter().any(|listed| listed == event);
        let is_closing = |event: &str| self.written["commit"] == event || self.written["rollback"] == event;
        let closes = |edge: &Edge| graph.events(edge).into_iter().any(is_closing);
        let is_open_after = |is_open: bool, edge: &Edge| {
            !closes(edge) && (is_open || graph.events(edge).into_iter().any(is_listed))
        };
        let interrupts = |is_open: bool, edge: &Edge| {
            is_open_after(is_open, edge) && !graph.events(edge).into_iter().all(is_listed)
        };
        let can_close =
            graph.leading_to(graph.select(|node| graph.meets_fault(node) || node.edges.iter().any(closes)));
        let violation = |(&(index, is_open), &distance): (&(usize, bool), &usize)| {
            let node = &graph.nodes[index];
            if is_open && (graph.system.is_at_end(&node.configuration) || !can_close.contains(&index)) {
                Some(distance)
            } else if node.edges.iter().any(|edge| interrupts(is_open, edge)) {
                Some(distance + 1)
            } else {
                None
            }
        };
        graph
            .distances_with(false, |is_open, edge, _| is_open_after(is_open, edge))
            .iter()
            .filter_map(violation)
            .min()
    }

    fn leads_to(&self, graph: &Graph, fairness: &Fairness) -> Option<usize> {
        let (from, to) = (self.nodes(graph, "from"), self.nodes(graph, "to"));
        let waits = |waited: bool, node: usize| (waited || from.contains(&node)) && !to.contains(&node);
        let distances = graph.distances_with(waits(false, 0), |waited, _, node| waits(waited, node));
        let waiting: Nodes = distances.keys().filter(|(_, waits)| *waits).map(|&(node, _)| node).collect();
        let dead_ends = &waiting & &graph.select(|node| graph.is_dead_end(node));
        let bad = &dead_ends | &fairness.nodes_on_fair_loops(graph, &waiting);
        bad.iter().map(|&node| distances[&(node, true)]).min()
    }
}

/// The copies of the machine whose states a `leads-to` or `can-reach` names without a number.
fn copies_to_check(system: &System, written: &Value) -> Vec<usize> {
    let conditions = ["from", "to"].into_iter().filter_map(|key| written.get(key)).map(syntax::condition);
    for condition in conditions {
        for part in condition.parts() {
            let Expression::Name(name) = part else { continue };
            let owner = system.machines.iter().find(|machine| {
                name.machine.as_ref().is_none_or(|named| named == machine.name)
                    && machine.state(&name.name).is_some()
            });
            if let Some(owner) = owner
                && owner.copy.is_some()
                && name.copy.is_none()
            {
                return system.copies(owner.name);
            }
        }
    }
    Vec::new()
}
