//! A6: a state that acquires a resource is ready for that to fail.

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{Coverage, Outcome};
use crate::fsm::model::{Group, Transition};
use crate::report::{Code, Severity};
use crate::util::wording::quoted;

pub(super) const A6: Check = Check {
    id: "A6",
    name: "Resource Injection",
    codes: &[&A6_NO_FAILURE_HANDLER],
    declared_by: None,
    run: |cx| Box::pin(async { run(cx) }),
};

const A6_NO_FAILURE_HANDLER: Code = Code {
    code: "A6_NO_FAILURE_HANDLER",
    severity: Severity::Warning,
    title: "A failed acquisition is not handled",
    explanation: "A resource has a `failEvent`, and a state that can acquire the resource has no transition for \
        that event. Add one, so that the model says what happens when the resource is not to be had.",
    example: r#"{ "schemaVersion": 1, "init": "IDLE",
  "states": [{ "id": "IDLE" }, { "id": "BUSY" }],
  "transitions": [
    { "from": "IDLE", "event": "open", "to": "BUSY" },
    { "from": "BUSY", "event": "close", "to": "IDLE" }],
  "resourcePairs": [{ "resource": "file", "acquireEvent": "open", "releaseEvent": "close", "failEvent": "denied" }] }"#,
};

fn run(cx: Cx) -> Outcome {
    let model = cx.model;
    for pair in &model.resource_pairs {
        let Some(fail) = &pair.fail else { continue };
        let handles_failure = |state| fail.id.and_then(|fail| model.group(state, fail)).is_some();
        // Where an action acquires the resource, the state that is entered may be the one to handle the failure.
        let is_at_risk = |transition: &&Transition| {
            Some(transition.event) == pair.acquire.id
                || (model.runs_action(transition, &pair.acquire) && !handles_failure(transition.to))
        };
        for state in (0..model.states.len()).filter(|&state| model.is_in_first_copy(state)) {
            if handles_failure(state) {
                continue;
            }
            let leaving = model.groups_of(state).iter().flat_map(Group::transitions);
            let mut leaving = leaving.map(|id| &model.transitions[id]);
            let Some(acquiring) = leaving.find(is_at_risk) else { continue };
            cx.report(&A6_NO_FAILURE_HANDLER, || {
                let (name, state, fail_name) =
                    (cx.state_name(state), model.quote_state(state), quoted(&fail.name));
                Draft {
                    span: acquiring.span,
                    message: format!(
                        "{state} can acquire {}, but has no transition for {fail_name}",
                        quoted(&pair.resource)
                    ),
                    help: format!("Add a transition from {state} on {fail_name}."),
                    evidence: json!({ "resource": pair.resource, "state": name, "event": fail.name }),
                    run: None,
                }
            });
        }
    }
    A6.conclude(cx, Coverage::without_search())
}
