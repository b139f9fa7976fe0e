//! S5 and A1: events for which a state has no transition.

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{Coverage, Outcome};
use crate::fsm::model::StateId;
use crate::report::{Code, Severity};
use crate::util::sort::Sort;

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

fn incomplete_states(cx: Cx) -> impl Iterator<Item = StateId> {
    let states = cx.model.states.iter().enumerate();
    states
        .filter(|&(id, state)| !state.terminal && cx.model.events_handled(id) < cx.model.events.len())
        .map(|(id, _)| id)
}

fn in_all_states(cx: Cx) -> Outcome {
    report(cx, &S5_UNHANDLED_EVENT, incomplete_states(cx).collect(), false);
    S5.conclude(cx, Coverage::without_search())
}

fn in_reachable_states(cx: Cx) -> Outcome {
    let (mut reached, unreached): (Vec<_>, Vec<_>) =
        incomplete_states(cx).partition(|&state| cx.space.first_in(state).is_some());
    // If not all are listed, the nearest have the shortest paths.
    reached.order_by_key(|&state| cx.space.first_in(state));
    report(cx, &A1_UNHANDLED_EVENT, reached, true);
    // More of the search could only add the states that it has not reached.
    let coverage = if unreached.is_empty() { Coverage::without_search() } else { Coverage::of_search(cx) };
    A1.conclude(cx, coverage)
}

/// There can be as many pairs as states times events, so those that are not listed are only counted.
fn report(cx: Cx, code: &Code, states: Vec<StateId>, with_path: bool) {
    let model = cx.model;
    for state in states {
        let missing = model.events.len() - model.events_handled(state);
        let listed = missing.min(cx.room_for(code));
        cx.count_unlisted(code, (missing - listed) as u64);
        let run =
            if with_path && listed > 0 { cx.space.first_in(state).map(|node| cx.run_to(node)) } else { None };
        for event in (0..model.events.len()).filter(|&event| model.group(state, event).is_none()).take(listed)
        {
            cx.report(code, || Draft {
                span: model.states[state].span,
                message: format!(
                    "{} has no transition for {}",
                    model.quote_state(state),
                    model.quote_event(event)
                ),
                help: "If the event can arrive there, add a transition for it.".to_owned(),
                evidence: json!({ "state": cx.state_name(state), "event": model.events[event] }),
                run: run.clone(),
            });
        }
    }
}
