//! The properties that only `fsm check` checks.

use std::collections::BTreeSet;

use crate::fsm::model::{Model, Rule};
use crate::source::Span;
use crate::util::wording::quoted;

/// Each property in words, and where it is declared. `also` has those that only one of the writers leaves out.
pub(in crate::fsm::write) fn left_out(model: &Model, also: Vec<(String, Span)>) -> Vec<(String, Span)> {
    let mut left_out = Vec::new();
    for invariant in &model.invariants {
        let id = quoted(&invariant.id);
        let what = match invariant.rule {
            Rule::CanReach { .. } | Rule::Budget { .. } | Rule::Probability { .. } => {
                format!("invariant {id}")
            }
            Rule::Atomicity { .. } => format!("that the transaction of {id} can always be closed"),
            Rule::NeverStates(_)
            | Rule::InRange { .. }
            | Rule::EventBeforeState { .. }
            | Rule::Always(_)
            | Rule::NeverStep(_)
            | Rule::LeadsTo { .. }
            | Rule::Sequence(_) => continue,
        };
        left_out.push((what, invariant.span));
    }
    left_out.extend(also);
    for (id, state) in model.written_states().filter(|(_, state)| state.max_ticks.is_some()) {
        left_out.push((format!("the deadline of {}", quoted(&model.written_name(id))), state.span));
    }
    for pair in &model.resource_pairs {
        left_out.push((format!("the resource {}", quoted(&pair.resource)), pair.span));
    }
    for pair in &model.concurrent_pairs {
        left_out.push(("this concurrent pair".to_owned(), pair.span));
    }
    for (_, span) in model.independent_events.iter().filter(|(events, _)| !events.is_empty()) {
        left_out.push(("the independent events".to_owned(), *span));
    }
    for event in &model.idempotent_events {
        left_out.push((format!("that {} is idempotent", quoted(&event.name)), event.span));
    }
    for check in &model.boundary_checks {
        left_out.push(("this boundary".to_owned(), check.span));
    }
    // The copies of a machine, and the elements of an array, share their declarations.
    if model.is_system {
        let mut seen = BTreeSet::new();
        left_out.retain(|(_, span)| seen.insert((span.start, span.end)));
    }
    left_out
}
