//! The ends that a sketch does not declare, and that the text beside it or the names of its states give away.
//!
//! Only a state that would otherwise be reported is taken as an end, so a sketch with no such fault stays as it is.

mod prose;
mod sections;
mod sentence;
mod tokens;

use std::collections::HashMap;

pub(super) use self::sections::text_beside;
use super::chart::{Arrow, Chart, NodeId, ROOT};
use super::declarations::Declaration;
use super::processes::Part;
use super::remarks::inferred;
use crate::fsm::model::Remark;
use crate::fsm::state_graph::{follows_a_cycle, leads_to};
use crate::fsm::state_words::{Ending, ending, is_trouble, is_waiting};
use crate::source::Span;
use crate::util::identifier::letters_and_digits;
use crate::util::wording::{listed, quoted};

/// Marks the ends of each chart, and gives a note for each reason.
pub(super) fn infer(text: &str, parts: &mut [Part]) -> Vec<Remark> {
    let declarations = || parts.iter().flat_map(|part| &part.declarations);
    let forbids_guesses = |declaration: &Declaration| {
        (declaration.is("sketch") && declaration.rest == "false") || declaration.says_no_end()
    };
    if declarations().any(forbids_guesses) {
        return Vec::new();
    }
    let has_declared_end =
        declarations().any(|declaration| declaration.is("terminal") || declaration.is("final"));
    let mut remarks = Vec::new();
    for Part { chart, .. } in parts.iter_mut().filter(|part| !part.chart.is_ordered) {
        let has_end = has_declared_end || chart.nodes.iter().any(|node| node.is_terminal);
        Inference { chart, remarks: &mut remarks }.run(text, has_end);
    }
    remarks
}

struct Inference<'a> {
    chart: &'a mut Chart,
    remarks: &'a mut Vec<Remark>,
}

impl Inference<'_> {
    fn run(&mut self, text: &str, has_declared_end: bool) {
        let all = 1..self.chart.nodes.len();
        let is_leaf = Vec::from_iter((0..all.end).map(|id| self.is_leaf(id)));
        let leaves = Vec::from_iter(all.clone().filter(|&id| is_leaf[id]));
        if !has_declared_end && leaves.is_empty() {
            return;
        }
        let graph = self.graph();
        let is_stranded = self.stranded(&graph);
        if !is_stranded.contains(&true) && leaves.iter().all(|&id| self.chart.nodes[id].is_terminal) {
            return;
        }
        let said = prose::read(text, self.chart);
        for (states, span) in &said.ends {
            self.mark_as_said(states.iter().copied().filter(|&id| is_leaf[id]).collect(), *span);
        }
        if !has_declared_end {
            self.mark_those_without_exit(&leaves);
        }
        if !has_declared_end && !said.has_full_list {
            self.mark_by_name(&leaves);
        }
        if !self.chart.nodes.iter().any(|node| node.is_terminal) {
            return;
        }
        // Now that there is an end, a loop that cannot get to one would be an error.
        let is_stranded = self.stranded(&graph);
        for (states, span) in &said.ends {
            self.mark_as_said(states.iter().copied().filter(|&id| is_stranded[id]).collect(), *span);
        }
        if !has_declared_end {
            let is_stranded = self.stranded(&graph);
            let is_completed = |&id: &NodeId| is_stranded[id] && self.ending(id) == Some(Ending::Completion);
            self.mark_as_named(all.filter(is_completed).collect());
            self.mark_main_loop(&graph);
        }
    }

    fn ending(&self, id: NodeId) -> Option<Ending> {
        let node = &self.chart.nodes[id];
        ending(&node.name).or_else(|| ending(node.title.as_deref()?))
    }

    /// Whether no arrow leads on from a state. One that stays there does not count, unless it tries again.
    fn is_leaf(&self, id: NodeId) -> bool {
        let nodes = &self.chart.nodes;
        let stays = |arrow: &Arrow| {
            arrow.targets.iter().all(|&target| target == id)
                && !arrow.label.event.as_deref().is_some_and(|event| event.to_lowercase().contains("retry"))
        };
        nodes[id].children.is_empty()
            && !nodes[id].is_final
            && nodes[id].arrows.iter().all(stays)
            && self.chart.ancestors(id).all(|outer| nodes[outer].arrows.is_empty())
    }

    /// The successors of each node. After the nodes comes a second vertex for each, which stands for leaving it, so
    /// that the states inside a nested state can share its arrows.
    fn graph(&self) -> Vec<Vec<usize>> {
        let count = self.chart.nodes.len();
        let mut graph = vec![Vec::new(); 2 * count];
        for (id, node) in self.chart.nodes.iter().enumerate() {
            graph[id] = match self.chart.first_child(id) {
                Some(_) if node.is_parallel => node.children.clone(),
                Some(first) => vec![first],
                None => vec![count + id],
            };
            let targets = node.arrows.iter().flat_map(|arrow| &arrow.targets);
            graph[count + id].extend(targets.filter(|&&target| target != id));
            if id != ROOT {
                graph[count + id].push(count + node.parent);
            }
        }
        graph
    }

    /// For each node, whether it is a state from which the arrows lead neither to an end nor to a dead end.
    fn stranded(&self, graph: &[Vec<usize>]) -> Vec<bool> {
        let nodes = &self.chart.nodes;
        let is_last =
            |&id: &NodeId| nodes[id].is_terminal || (nodes[id].arrows.is_empty() && self.is_leaf(id));
        let can_stop = leads_to(graph, (0..nodes.len()).filter(is_last).collect());
        (0..nodes.len()).map(|id| !can_stop[id] && nodes[id].children.is_empty()).collect()
    }

    /// A table's "none" for the next states, or a ban on every step from a state, is meant unless the state waits.
    fn mark_those_without_exit(&mut self, leaves: &[NodeId]) {
        let bans_all = self.chart.forbidden.iter().filter(|step| step.event.is_none() && step.to.is_none());
        let banned = HashMap::<String, Span>::from_iter(
            bans_all.filter_map(|step| Some((letters_and_digits(step.from.as_ref()?), step.span))),
        );
        for &id in leaves {
            let node = &self.chart.nodes[id];
            let place = node.said_to_have_no_exit.or(banned.get(&letters_and_digits(&node.name)).copied());
            if let Some(span) = place
                && !is_waiting(&node.name)
            {
                self.mark_as_said(vec![id], span);
            }
        }
    }

    fn mark_by_name(&mut self, leaves: &[NodeId]) {
        let is_completion = |id: NodeId| self.ending(id) == Some(Ending::Completion);
        let ends_in_completion = leaves.iter().any(|&id| is_completion(id));
        // A `done` that can be reopened still shows that the machine is about work that ends.
        let has_completion = (1..self.chart.nodes.len()).any(is_completion);
        let is_end = |&id: &NodeId| match self.ending(id) {
            Some(Ending::Completion) => true,
            Some(Ending::Refusal) => has_completion,
            Some(Ending::Failure) => ends_in_completion,
            None => false,
        };
        self.mark_as_named(leaves.iter().copied().filter(is_end).collect());
    }

    /// Where only the start-up can end, and not by completing anything, the loop that follows it is the main loop.
    fn mark_main_loop(&mut self, graph: &[Vec<usize>]) {
        let nodes = &self.chart.nodes;
        let (is_stranded, is_after_cycle) = (self.stranded(graph), follows_a_cycle(graph));
        let states = || (1..nodes.len()).filter(|&id| nodes[id].children.is_empty());
        let stranded = || states().filter(|&id| is_stranded[id]);
        let Some(first) = stranded().find(|&id| is_after_cycle[id]).or(stranded().next_back()) else {
            return;
        };
        if states().any(|id| nodes[id].is_terminal && self.ending(id) == Some(Ending::Completion))
            || states().any(|id| is_after_cycle[id] && !is_stranded[id])
            || stranded().all(|id| is_trouble(&nodes[id].name))
        {
            return;
        }
        let message = format!("the loop through {} is taken as the main loop", quoted(&nodes[first].name));
        self.remarks.push(inferred(
            nodes[first].span,
            message,
            "If the machine must be able to end, add a way out.",
        ));
        self.chart.main_loop = Some(first);
    }

    fn mark_as_said(&mut self, states: Vec<NodeId>, sentence: Span) {
        let help = "If the machine is not meant to end there, add a way out and correct the text.";
        self.mark(states, Some(sentence), "as the text says here", help);
    }

    fn mark_as_named(&mut self, states: Vec<NodeId>) {
        let help = "To say yourself where the machine ends, declare `groundcheck: terminal STATE`.";
        self.mark(states, None, "by name, since no end is declared", help);
    }

    fn mark(&mut self, mut states: Vec<NodeId>, span: Option<Span>, reason: &str, help: &str) {
        let nodes = &mut self.chart.nodes;
        states.retain(|&id| !std::mem::replace(&mut nodes[id].is_terminal, true));
        let Some(&first) = states.first() else { return };
        let names = listed(states.iter().map(|&id| quoted(&nodes[id].name)), "and");
        let verb = if states.len() == 1 { "is" } else { "are" };
        let message = format!("{names} {verb} taken as terminal, {reason}");
        self.remarks.push(inferred(span.unwrap_or(nodes[first].span), message, help));
    }
}
