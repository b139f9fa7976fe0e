//! The situations that were found, as a flat machine.

use std::collections::{HashMap, HashSet};

use super::DONE_EVENT;
use super::explore::{Edge, Graph};
use super::steps::Situation;
use crate::fsm::notation::action::Action;
use crate::fsm::notation::active::Active;
use crate::fsm::notation::chart::{Chart, ROOT, START};
use crate::fsm::notation::condition::Condition;
use crate::fsm::notation::flatten::{Flat, FlatState, FlatTransition};
use crate::fsm::notation::label::Label;
use crate::util::sort::Sort;

pub(super) fn flat(chart: &Chart, graph: Graph) -> Flat {
    let kept = Vec::from_iter((0..graph.edges.len()).filter(|&position| graph.edges[position].is_some()));
    let new_position = |old: usize| kept.binary_search(&old).ok();
    let mut by_active = HashMap::new();
    for (new, &old) in kept.iter().enumerate() {
        by_active.entry(&graph.situations[old].active).or_insert(new);
    }
    let is_whole = |edge: &Edge| new_position(edge.to).is_some();
    let whole = graph.edges.iter().flatten().flatten().filter(|edge| edge.fires);
    let living_arrows = HashSet::<u32>::from_iter(whole.map(|edge| edge.step.span.start));
    let mut transitions = Vec::new();
    for (from, edges) in graph.edges.iter().flatten().enumerate() {
        let has_whole = edges.iter().any(is_whole);
        for edge in edges {
            // A step that never fires may lead to a situation that is not in the model. It is kept if S1 or S2 has
            // something to say of it, and then leads to the nearest that there is.
            if !is_whole(edge) && has_whole && living_arrows.contains(&edge.step.span.start) {
                continue;
            }
            let nearest = by_active.get(&graph.situations[edge.to].active).copied();
            let to = new_position(edge.to).or(nearest).unwrap_or(from);
            transitions.push(FlatTransition { from, to, label: label(edge), span: edge.step.span });
        }
    }
    transitions.order_by_key(|transition| transition.span.start);
    let situations = Vec::from_iter(kept.iter().map(|&old| &graph.situations[old]));
    let mut flat =
        Flat { states: states(chart, &situations), transitions, never_entered: graph.never_entered };
    if !graph.first_marks.is_empty() {
        add_start(&mut flat, graph.first_marks);
    }
    flat
}

/// Gives the first entry actions a step to run in.
fn add_start(flat: &mut Flat, actions: Vec<Action>) {
    for transition in &mut flat.transitions {
        transition.from += 1;
        transition.to += 1;
    }
    let (span, active) = (actions[0].span, Active { nodes: vec![ROOT] });
    flat.states.insert(0, FlatState { name: START.to_owned(), active, is_terminal: false, span });
    let label = Label { actions, guard_span: span, ..Label::default() };
    flat.transitions.insert(0, FlatTransition { from: 0, to: 1, label, span });
}

fn label(Edge { step, .. }: &Edge) -> Label {
    let guard = match &step.conditions[..] {
        _ if step.is_default => None,
        [] => None,
        [only] => Some(only.clone()),
        all => Some(Condition::All(all.to_vec())),
    };
    Label {
        event: step.event.clone(),
        guard,
        actions: step.updates.clone(),
        guard_span: step.guard_span,
        ..Label::default()
    }
}

/// A situation with a queue says so in its name, unless no other has the same states.
fn states(chart: &Chart, situations: &[&Situation]) -> Vec<FlatState> {
    let waiting = situations.iter().filter(|situation| situation.queue.is_empty());
    let mut taken = HashSet::<String>::from_iter(waiting.map(|situation| situation.active.name(chart)));
    let mut states = Vec::new();
    for Situation { active, queue, .. } in situations {
        let mut state = FlatState::new(chart, active.clone());
        if !queue.is_empty() {
            let raised = Vec::from_iter(
                queue.iter().map(|event| if event.starts_with(DONE_EVENT) { "done" } else { event }),
            );
            let is_finishing = queue.iter().all(|event| event.starts_with(DONE_EVENT));
            let suffix = if is_finishing {
                " (finishing)".to_owned()
            } else {
                format!(" (raised {})", raised.join(", "))
            };
            while !taken.insert(state.name.clone()) {
                state.name += &suffix;
            }
        }
        states.push(state);
    }
    states
}
