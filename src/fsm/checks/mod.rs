//! The checks. Each file holds one or two, with the documentation of their codes.

mod behaviour;
mod bounds;
mod budgets;
mod carried_deadlines;
mod context;
mod deadlines;
mod deadlock;
mod failure_handlers;
mod fairness_hints;
mod faults;
mod forbidden_steps;
mod guards;
mod incomplete;
mod invariants;
mod monotonic;
mod orders;
mod outcome;
mod paths;
mod permutations;
mod probabilities;
mod progress;
mod protocols;
mod reachability;
mod regressions;
mod remarks;
mod rendezvous;
mod resource_uses;
mod resources;
mod story;
mod stuck_machines;
mod traps;
mod unhandled;
mod unknown_events;
mod violation;
mod waiting;

use std::cell::OnceCell;
use std::pin::Pin;

pub(super) use behaviour::{D1_BEHAVIOR_LOST, D1_OUTCOME_CHANGED};
pub(super) use bounds::{A5_OVERFLOW, A5_UNDERFLOW};
use context::{Context, Cx};
pub(super) use deadlock::C1_COMPOSITION_DEADLOCK;
pub(super) use invariants::{A7_SHORTEST_COUNTEREXAMPLE, S7_INVARIANT_VIOLATION};
use outcome::Outcome;
pub(super) use permutations::A3_ORDER_DEPENDENT;
pub(super) use reachability::S1_UNREACHABLE_STATE;
pub(super) use regressions::regression_code;
pub(super) use resources::{A4_NO_RELEASE_REACHABLE, A4_TERMINAL_WITH_RESOURCE};
pub(super) use stuck_machines::C3_MACHINE_STUCK;
pub(super) use traps::S3_CLOSED_SCC;
pub(super) use unhandled::{A1_UNHANDLED_EVENT, S5_UNHANDLED_EVENT};
pub(super) use unknown_events::MODEL_UNKNOWN_EVENT;

use super::comparison::Comparison;
use super::details::{CheckStatus, Details, Status};
use super::engine::Space;
use super::model::Model;

use super::options::Settings;
use crate::report::{Code, Collector};
use crate::source::Source;
use crate::util::job::Pace;

pub(super) struct Check {
    pub id: &'static str,
    /// The name that logicprobe gives the check.
    pub name: &'static str,
    pub codes: &'static [&'static Code],
    /// For a check that logicprobe lacks: whether the model declares what it checks. If not, it is not listed.
    pub declared_by: Option<fn(&Model) -> bool>,
    run: for<'a> fn(Cx<'a>) -> Pin<Box<dyn Future<Output = Outcome> + 'a>>,
}

pub(super) const CHECKS: &[Check] = &[
    reachability::S1,
    deadlock::S2,
    traps::S3,
    guards::S4,
    unhandled::S5,
    guards::S6,
    invariants::S7,
    monotonic::S8,
    unhandled::A1,
    orders::A2,
    permutations::A3,
    resources::A4,
    bounds::A5,
    failure_handlers::A6,
    invariants::A7,
    orders::A8,
    progress::A9,
    protocols::A10,
    protocols::A11,
    budgets::A12,
    probabilities::A13,
    deadlines::A14,
    deadlock::C1,
    rendezvous::C2,
    stuck_machines::C3,
    behaviour::D1,
    regressions::D2,
    behaviour::D3,
    regressions::D4,
];

pub(super) fn codes() -> impl Iterator<Item = &'static Code> {
    let of_checks = CHECKS.iter().flat_map(|check| check.codes.iter().copied());
    [&MODEL_UNKNOWN_EVENT, &incomplete::SEARCH_INCOMPLETE, &guards::GUARDS_JUDGED_ON_RUNS]
        .into_iter()
        .chain(of_checks)
}

/// Whether a check only has findings that most healthy machines have, or that another check has too.
fn is_routine(check: &Check, model: &Model) -> bool {
    [unhandled::S5.id, unhandled::A1.id, invariants::A7.id].contains(&check.id)
        || (check.id == permutations::A3.id && model.independent_events.is_empty())
}

/// Searches the model, and its baseline if it has one, and runs the checks that the settings select.
pub(super) async fn run(
    source: &Source,
    model: &Model,
    settings: &Settings,
    pace: &Pace,
) -> (Collector, Details) {
    // With a baseline, the two searches share the memory.
    let max_memory = if model.is_compared() { settings.max_memory / 2 } else { settings.max_memory };
    let search = |model| Space::search(model, settings.max_states, max_memory, pace);
    let baseline_space = OnceCell::new();
    let mut baseline_context = None;
    if let Some(baseline) = &model.baseline {
        let searched = search(&baseline.model).await;
        let space = baseline_space.get_or_init(|| searched);
        baseline_context = Some(Context::new(source, &baseline.model, settings, space, None, pace).await);
    }
    let space = search(model).await;
    let context = Context::new(source, model, settings, &space, baseline_context.as_ref(), pace).await;
    remarks::report(&context, |code| code.code != S1_UNREACHABLE_STATE.code);
    remarks::report_baseline(&context);
    let mut checks = Vec::new();
    let mut outcomes = Vec::new();
    for check in CHECKS {
        if check.declared_by.is_some_and(|declared_by| !declared_by(model)) && !settings.names(check) {
            continue;
        }
        let mut status = Status::Skip;
        if settings.selects(check) && !(settings.is_brief && is_routine(check, model)) {
            pace.enter(check.id);
            let outcome = (check.run)(&context).await;
            status = outcome.status();
            outcomes.push((check.id, outcome));
        }
        checks.push(CheckStatus { id: check.id.to_owned(), name: check.name.to_owned(), status });
    }
    let is_conclusive = outcomes.iter().all(|(_, outcome)| outcome.is_conclusive());
    unknown_events::report(&context);
    incomplete::report(&context, outcomes);
    let complete = context.search_limits().is_empty();
    let (mut findings, allowed) = context.finish();
    if !is_conclusive {
        findings.leave_open();
    }
    let details = Details {
        model_hash: None,
        hash_without_notes: model.hash_without_notes.clone(),
        notation: Some(model.notation),
        comparison: model.baseline.as_ref().map(|baseline| Comparison::of(baseline, model)),
        machines: Vec::new(),
        system: model
            .machines
            .iter()
            .filter(|machine| !machine.name.is_empty())
            .map(|machine| machine.name.to_string())
            .collect(),
        states: model.written_states().count() as u64,
        transitions: model.transitions.len() as u64,
        configurations: space.len() as u64,
        complete,
        checks,
        allowed,
    };
    (findings, details)
}
