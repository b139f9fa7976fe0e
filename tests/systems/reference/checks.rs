//! The checks that need no invariant, by brute force.

use std::collections::{BTreeMap, BTreeSet};

use super::graph::{Edge, Graph, Node, Nodes};
use super::system::{Machine, Transition};

impl<'a> Graph<'a> {
    /// A5: for each code, the length of a shortest run.
    pub(crate) fn faults(&self) -> BTreeMap<&'static str, usize> {
        let mut faults = BTreeMap::new();
        for node in &self.nodes {
            let here =
                self.system.overflows(&node.configuration).into_iter().map(|code| (code, node.distance));
            let next =
                node.edges.iter().filter_map(|edge| edge.to.err()).map(|code| (code, node.distance + 1));
            for (code, length) in here.chain(next) {
                let shortest = faults.entry(code).or_insert(length);
                *shortest = length.min(*shortest);
            }
        }
        faults
    }

    fn is_entered(&self, machine: &Machine, state: usize) -> bool {
        let copies = self.system.copies(machine.name);
        self.nodes
            .iter()
            .any(|node| copies.iter().any(|&copy| node.configuration.states[copy] == Some(state)))
    }

    /// S1: each as a written machine and a state.
    pub(crate) fn unreachable_states(&self) -> BTreeSet<(&'a str, &'a str)> {
        let mut unreachable = BTreeSet::new();
        for machine in &self.system.machines {
            let states = (0..machine.states.len()).filter(|&state| !self.is_entered(machine, state));
            unreachable.extend(states.map(|state| (machine.name, machine.states[state])));
        }
        unreachable
    }

    /// S1: each as a written machine, the transition's state, and its position.
    pub(crate) fn dead_transitions(&self) -> BTreeSet<(&'a str, &'a str, usize)> {
        let machines = &self.system.machines;
        let written = |transition: &Transition| {
            let machine = &machines[transition.machine];
            (machine.name, machine.states[transition.from], transition.position)
        };
        let mut dead = BTreeSet::new();
        for transition in &self.system.transitions {
            if self.is_entered(&machines[transition.machine], transition.from) {
                dead.insert(written(transition));
            }
        }
        for fired in self.edges().flat_map(|edge| self.transitions(edge)) {
            dead.remove(&written(fired));
        }
        dead
    }

    pub(crate) fn is_deadlock(&self, node: &Node) -> bool {
        self.is_dead_end(node) && !self.system.is_at_end(&node.configuration)
    }

    /// S2: for each combination of states, the length of a shortest run.
    pub(crate) fn deadlocks(&self) -> BTreeMap<String, usize> {
        let mut deadlocks = BTreeMap::new();
        for node in self.nodes.iter().filter(|node| self.is_deadlock(node)) {
            deadlocks.entry(self.system.state_names(&node.configuration)).or_insert(node.distance);
        }
        deadlocks
    }

    /// C2.
    pub(crate) fn rendezvous_that_never_fire(&self) -> BTreeSet<&'a str> {
        self.system
            .events("rendezvous")
            .filter(|event| !self.edges().any(|edge| self.fires(edge, event)))
            .collect()
    }

    /// C3: for each machine, the nodes in which it is stuck while others can go on for ever.
    pub(crate) fn stuck_nodes(&self) -> Vec<Nodes> {
        let system = self.system;
        let on_loops = self.loops(&self.select(|_| true), |_, _| true).into_iter().flatten().collect();
        let can_go_on = self.leading_to(on_loops);
        let stuck = |machine: usize| {
            let moves = |edge: &Edge| {
                self.transitions(edge)
                    .any(|transition| system.contains(system.outermost_moved(transition), machine))
            };
            let may_move =
                self.leading_to(self.select(|node| node.edges.iter().any(moves) || self.meets_fault(node)));
            let unfinished = self.select(|node| system.is_unfinished(&node.configuration, machine));
            &(&unfinished & &can_go_on) - &may_move
        };
        (0..system.machines.len()).map(stuck).collect()
    }

    /// S3: the nodes of all traps.
    pub(crate) fn trap_nodes(&self) -> Nodes {
        let loops = self.loops(&self.select(|_| true), |_, _| true);
        loops.into_iter().filter(|nodes| self.is_trap(nodes)).flatten().collect()
    }

    fn is_trap(&self, nodes: &Nodes) -> bool {
        let system = self.system;
        let mut edges = nodes.iter().flat_map(|&node| &self.nodes[node].edges);
        let is_closed = edges.all(|edge| edge.to.is_ok_and(|to| nodes.contains(&to)));
        let configurations = || nodes.iter().map(|&node| &self.nodes[node].configuration);
        let recovers = |(index, machine): (usize, &Machine)| {
            configurations()
                .filter_map(|here| here.states[index])
                .any(|state| machine.is_marked(state, "recovery"))
        };
        let finishes = |(index, machine): (usize, &Machine)| {
            let mut around = (0..system.machines.len()).filter(|&outer| system.contains(outer, index));
            let marks_none = !around.any(|outer| system.machines[outer].marks_a_state());
            configurations().any(|here| {
                !system.is_unfinished(here, index) || (marks_none && here.states[index] == Some(machine.init))
            })
        };
        is_closed
            && !system.machines.iter().enumerate().any(recovers)
            && !system.machines.iter().enumerate().all(finishes)
    }
}
