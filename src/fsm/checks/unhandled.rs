//! S5 and A1: events for which a state has no transition.

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{Coverage, Outcome};
use super::paths::Run;
use crate::fsm::engine::NodeId;
use crate::fsm::model::{EventId, Model, StateId};
use crate::limits::MAX_FINDINGS_PER_CODE;
use crate::report::{Code, Severity};
use crate::util::sort::Sort;
use crate::util::wording::{quoted, thousands};

pub(super) const S5: Check = Check {
    id: "S5",
    name: "Event Completeness",
    codes: &[&S5_UNHANDLED_EVENT],
    declared_by: None,
    run: |cx| Box::pin(async { in_all_states(cx) }),
};

pub(super) const A1: Check = Check {
    id: "A1",
    name: "Unexpected Event Injection",
    codes: &[&A1_UNHANDLED_EVENT],
    declared_by: None,
    run: |cx| Box::pin(async { in_reachable_states(cx) }),
};

const EXAMPLE: &str = r#"{ "schemaVersion": 1, "init": "IDLE",
  "states": [{ "id": "IDLE" }, { "id": "BUSY" }],
  "transitions": [
    { "from": "IDLE", "event": "start", "to": "BUSY" },
    { "from": "BUSY", "event": "stop", "to": "IDLE" }] }"#;

pub(in crate::fsm) const S5_UNHANDLED_EVENT: Code = Code {
    code: "S5_UNHANDLED_EVENT",
    severity: Severity::Warning,
    title: "A state does not handle an event",
    explanation: "A state that is not terminal has no transition for one of the model's events. Most healthy \
        machines have many of these, so read them as a checklist: can that event arrive there? If so, add a \
        transition, to the same state if it is to be ignored. If not, put S5 and A1 under `allow`.",
    example: EXAMPLE,
};

pub(in crate::fsm) const A1_UNHANDLED_EVENT: Code = Code {
    code: "A1_UNHANDLED_EVENT",
    severity: Severity::Warning,
    title: "A reachable state does not handle an event",
    explanation: "The same pairs as S5_UNHANDLED_EVENT, for the states that a run can reach, each with a \
        shortest path there. Views for people show the two codes once, grouped by state.",
    example: EXAMPLE,
};

/// How many of its machine's events a state has no transition for.
fn missing(model: &Model, state: StateId) -> usize {
    model.machine_of(state).events.len() - model.events_handled(state)
}

fn missing_events(model: &Model, state: StateId) -> impl Iterator<Item = EventId> {
    model.machine_of(state).events.iter().copied().filter(move |&event| model.group(state, event).is_none())
}

/// One copy stands for all.
fn incomplete_states(model: &Model) -> impl Iterator<Item = StateId> {
    (0..model.states.len()).filter(|&state| {
        model.states[state].is_unfinished() && model.is_in_first_copy(state) && missing(model, state) > 0
    })
}

fn nearest(cx: Cx, state: StateId) -> Option<NodeId> {
    cx.model.in_each_copy(state).filter_map(|copy| cx.space.first_in(copy)).min()
}

fn in_all_states(cx: Cx) -> Outcome {
    report(cx, &S5_UNHANDLED_EVENT, incomplete_states(cx.model).collect(), false);
    S5.conclude(cx, Coverage::without_search())
}

fn in_reachable_states(cx: Cx) -> Outcome {
    let (mut reached, unreached): (Vec<_>, Vec<_>) =
        incomplete_states(cx.model).partition(|&state| nearest(cx, state).is_some());
    // If not all are listed, the nearest have the shortest paths.
    reached.order_by_key(|&state| nearest(cx, state));
    report(cx, &A1_UNHANDLED_EVENT, reached, true);
    // More of the search could only add the states that it has not reached.
    let coverage = if unreached.is_empty() { Coverage::without_search() } else { Coverage::of_search(cx) };
    A1.conclude(cx, coverage)
}

/// There can be as many pairs as states times events, so those that are not listed are only counted.
fn report(cx: Cx, code: &Code, states: Vec<StateId>, with_path: bool) {
    let model = cx.model;
    let run_to = |state| if with_path { nearest(cx, state).map(|node| cx.run_to(node)) } else { None };
    if model.machines.len() > 1 {
        if let Some(&first) = states.first() {
            cx.report(code, || summary(model, &states, run_to(first)));
        }
        return;
    }
    for state in states {
        let listed = missing(model, state).min(cx.room_for(code));
        cx.count_unlisted(code, (missing(model, state) - listed) as u64);
        let run = if listed > 0 { run_to(state) } else { None };
        for event in missing_events(model, state).take(listed) {
            cx.report(code, || draft(model, state, event, run.clone()));
        }
    }
}

fn draft(model: &Model, state: StateId, event: EventId, run: Option<Run>) -> Draft {
    let name = model.written_name(state);
    Draft {
        span: model.states[state].span,
        message: format!("{} has no transition for {}", quoted(&name), model.quote_event(event)),
        help: "If the event can arrive there, add a transition for it.".to_owned(),
        evidence: json!({ "state": name, "event": model.events[event] }),
        run,
    }
}

/// With several machines there is one finding: that of the first pair, with all pairs in its evidence.
fn summary(model: &Model, states: &[StateId], run: Option<Run>) -> Draft {
    let pairs =
        || states.iter().flat_map(|&state| missing_events(model, state).map(move |event| (state, event)));
    let (state, event) = pairs().next().expect("an incomplete state misses an event");
    let mut first = draft(model, state, event, run);
    let count: usize = states.iter().map(|&state| missing(model, state)).sum();
    if count > 1 {
        first.message = format!(
            "{} pairs of a state and an event have no transition: {}",
            thousands(count as u64),
            first.message
        );
    }
    let pair = |(state, event): (StateId, EventId)| json!({ "state": model.written_name(state), "event": model.events[event] });
    first.evidence["pairs"] = pairs().take(MAX_FINDINGS_PER_CODE).map(pair).collect();
    first.evidence["count"] = count.into();
    first
}
