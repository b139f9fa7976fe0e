//! Applies the declarations that change a chart itself, and gives it the states in which its first actions run.

use std::collections::HashMap;

use super::{malformed, unknown_state};
use crate::fsm::notation::chart::{Chart, NodeId, ROOT};
use crate::fsm::notation::declarations::{Declaration, names};
use crate::fsm::notation::entry_exit::{add_start_state, entered_inside, initial_updates};
use crate::fsm::notation::processes::{Part, process_of};
use crate::fsm::notation::regions::innermost_initial;
use crate::fsm::notation::variables::Variables;
use crate::fsm::notation::words::{name, split_once};
use crate::source::ParseErrors;

/// The machine that `states` or `init` is about: its process, or else the whole chart.
fn machine_of(chart: &Chart, declaration: &Declaration) -> NodeId {
    let region = chart.region_of(chart.scope_at(declaration.span.start));
    if chart.nodes[region].process.is_some() { region } else { ROOT }
}

/// Applies `name`, `states` and `init`, and gives the states that `states` lists.
pub(super) fn arrange(Part { chart, declarations }: &mut Part, errors: &mut ParseErrors) -> Vec<NodeId> {
    let ids = HashMap::<String, NodeId>::from_iter(
        (1..chart.nodes.len()).map(|id| (chart.nodes[id].name.clone(), id)),
    );
    for declaration in declarations.iter().filter(|declaration| declaration.is("name")) {
        match split_once(declaration.rest, &[" "])
            .and_then(|(id, _, title)| Some((ids.get(id)?, name(title))))
        {
            Some((&id, title)) => chart.nodes[id].name = title,
            None => errors.add(|| malformed(declaration)),
        }
    }
    let mut known = HashMap::<(NodeId, String), NodeId>::new();
    for id in 1..chart.nodes.len() {
        for machine in [ROOT, chart.region_of(id)] {
            known.insert((machine, chart.nodes[id].name.clone()), id);
        }
    }
    let mut listed = Vec::new();
    for declaration in declarations.iter().filter(|declaration| declaration.is("states")) {
        let machine = machine_of(chart, declaration);
        for name in names(declaration.rest) {
            listed.push(
                *known
                    .entry((machine, name.clone()))
                    .or_insert_with(|| chart.add_child(name, machine, declaration.span)),
            );
        }
    }
    for declaration in
        declarations.iter().filter(|declaration| declaration.is("init") || declaration.is("initial"))
    {
        let (machine, state) = (machine_of(chart, declaration), name(declaration.rest));
        chart.nodes[machine].initial =
            known.get(&(machine, state.clone())).copied().filter(|&id| id != machine);
        if chart.nodes[machine].initial.is_none() {
            errors.add(|| {
                unknown_state(&state, declaration.span, chart.nodes[1..].iter().map(|node| &*node.name))
            });
        }
    }
    listed
}

/// Each node's place in the order of the states, where those that are listed come first.
pub(super) fn ranks(chart: &Chart, listed: &[NodeId]) -> Vec<usize> {
    let mut ranks = Vec::from_iter(listed.len()..listed.len() + chart.nodes.len());
    for (position, &id) in listed.iter().enumerate() {
        ranks[id] = position;
    }
    ranks
}

/// Makes the actions that run at the start give the first values, or else gives them a step of their own.
pub(super) fn prepare_start(chart: &mut Chart, variables: &mut Variables) {
    for scope in 0..chart.nodes.len() {
        let starts_in_other_machine = !chart.is_ordered
            && chart.is_region(scope)
            && chart.region_of(innermost_initial(chart, scope)) != scope;
        if !chart.nodes[scope].start_actions.is_empty() || starts_in_other_machine {
            add_start_state(chart, scope);
        }
    }
    if chart.nodes.iter().all(|node| node.entry.is_empty()) {
        return;
    }
    let mut fold = |chart: &Chart| {
        let updates =
            initial_updates(chart, ROOT).into_iter().map(|(id, update)| (process_of(chart, id), update));
        variables.fold_into_first_values(&Vec::from_iter(updates))
    };
    let is_folded = fold(chart);
    let at_start = entered_inside(chart, ROOT, ROOT);
    // A process runs its own first actions, since no other machine can change its variables.
    for region in (1..chart.nodes.len()).rev() {
        let starts_itself = chart.nodes[region].process.is_some()
            || (chart.nodes[region].parent == ROOT && chart.is_region(region));
        if starts_itself
            && !(is_folded && at_start.contains(&region))
            && !initial_updates(chart, region).is_empty()
        {
            add_start_state(chart, region);
        }
    }
    if !is_folded && !fold(chart) {
        add_start_state(chart, ROOT);
    }
}
