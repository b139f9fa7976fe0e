//! The part of D2 that holds the later model to the deadlines of the earlier one.

use std::collections::{BTreeMap, HashSet};

use serde_json::json;

use super::context::{Cx, Draft};
use super::deadlines::Deadlines;
use super::outcome::{CompleteSearch, Coverage};
use super::regressions::{D2_INVARIANT_LOST, D2_INVARIANT_UNMAPPED};
use crate::fsm::baseline_model::Baseline;
use crate::fsm::engine::Limit;
use crate::fsm::model::{MachineId, StateId};

pub(super) async fn check(cx: Cx<'_>, baseline: &Baseline, old: Cx<'_>) -> Coverage {
    let mut coverage = Coverage::without_search();
    for mut earlier in Deadlines::all(old.model) {
        // What did not hold before cannot be lost.
        let mut missed = HashSet::new();
        let mut note = |state| {
            missed.insert(state);
            None
        };
        if let Err(limit) = earlier.check(old, &mut note).await {
            coverage.add_limit(limit);
            continue;
        }
        earlier.max_ticks.retain(|state, _| !missed.contains(state));
        for later in carried_over(cx, baseline, &earlier, &mut coverage) {
            coverage.merge(Coverage::of_search(cx));
            // A deadline is lost only if it is known to have held.
            let mut code_of = |_| {
                coverage.merge(Coverage::of_baseline_search(old));
                CompleteSearch::of(old).map(|_| &D2_INVARIANT_LOST)
            };
            if let Err(limit) = later.check(cx, &mut code_of).await {
                coverage.add_limit(limit);
            }
        }
    }
    coverage
}

/// The same deadlines in the later model's terms. Those whose states have no counterpart there are reported.
fn carried_over(cx: Cx, baseline: &Baseline, earlier: &Deadlines, coverage: &mut Coverage) -> Vec<Deadlines> {
    let names = HashSet::<&str>::from_iter(earlier.ticks.iter().map(|&tick| baseline.model.event_name(tick)));
    let ticks = (0..cx.model.events.len()).filter(|&event| names.contains(cx.model.event_name(event)));
    let mut by_machine: BTreeMap<MachineId, Deadlines> = BTreeMap::new();
    for (&state, &max_ticks) in &earlier.max_ticks {
        let Some(&[later]) = baseline.counterparts[state].as_deref() else {
            cx.report(&D2_INVARIANT_UNMAPPED, || unmapped(cx, baseline, state, max_ticks));
            if !cx.allows(&D2_INVARIANT_UNMAPPED) {
                coverage.add_limit(Limit::UnmappedInvariant);
            }
            continue;
        };
        let machine = cx.model.states[later].machine;
        let deadlines = by_machine.entry(machine).or_insert_with(|| Deadlines {
            machine,
            max_ticks: BTreeMap::new(),
            ticks: ticks.clone().collect(),
        });
        // Where two states have become one, the stricter deadline counts.
        let known = deadlines.max_ticks.entry(later).or_insert(max_ticks);
        *known = max_ticks.min(*known);
    }
    by_machine.into_values().collect()
}

fn unmapped(cx: Cx, baseline: &Baseline, state: StateId, max_ticks: u64) -> Draft {
    Draft {
        span: cx.model.init_span,
        message: format!(
            "the earlier model's deadline for {} is not checked, since no one state here stands for it",
            baseline.model.quote_state(state)
        ),
        help: format!(
            "If the state was renamed, say so with {}. If the deadline is meant to go, allow this code.",
            cx.model.how_to("--state-mapping OLD=NEW", "map OLD -> NEW")
        ),
        evidence: json!({ "state": baseline.model.states[state].name, "maxTicks": max_ticks }),
        run: None,
    }
}
