//! S2: configurations that are not terminal and in which nothing can fire.

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{Coverage, Outcome};
use super::paths::{Run, when_values};
use crate::fsm::details::Notation;
use crate::fsm::model::StateId;
use crate::fsm::notation::written;
use crate::report::{Code, Severity};
use crate::util::wording::quoted;

pub(super) const S2: Check = Check {
    id: "S2",
    name: "Deadlock",
    codes: &[&S2_NO_TRANSITIONS, &S2_GUARDED_DEADLOCK],
    declared_by: None,
    run: |cx| Box::pin(async { run(cx) }),
};

const S2_NO_TRANSITIONS: Code = Code {
    code: "S2_NO_TRANSITIONS",
    severity: Severity::Error,
    title: "A state has no way out",
    explanation: "The state is not terminal and has no transition, so a machine that enters it stays for ever. \
        Add a transition, or mark it terminal if the work is meant to end there.",
    example: r#"{ "schemaVersion": 1, "init": "IDLE",
  "states": [{ "id": "IDLE" }, { "id": "FAILED" }],
  "transitions": [{ "from": "IDLE", "event": "error", "to": "FAILED" }] }"#,
};

const S2_GUARDED_DEADLOCK: Code = Code {
    code: "S2_GUARDED_DEADLOCK",
    severity: Severity::Error,
    title: "The guards block every way out",
    explanation: "The state has transitions, but a run gets there with values for which none of their guards \
        holds. Add a default (a transition with no guard), or widen a guard.",
    example: r#"{ "schemaVersion": 1, "init": "SEND",
  "states": [{ "id": "SEND" }],
  "variables": [{ "name": "tries", "kind": "integer", "init": 0, "min": 0, "max": 3 }],
  "transitions": [
    { "from": "SEND", "event": "timeout", "to": "SEND", "guard": { "variable": "tries", "op": "<", "value": 3 },
      "updates": [{ "variable": "tries", "op": "inc" }] }] }"#,
};

fn run(cx: Cx) -> Outcome {
    for (state, code) in find(cx) {
        cx.report(code, || draft(cx, state));
    }
    S2.conclude(cx, Coverage::of_search(cx))
}

/// The states in which the machine can be stuck, each with the code that says why.
pub(super) fn find(cx: Cx) -> impl Iterator<Item = (StateId, &'static Code)> {
    let states = cx.model.states.iter().enumerate().filter(|(_, state)| !state.terminal);
    states.filter_map(|(id, state)| {
        if state.groups.is_empty() {
            Some((id, &S2_NO_TRANSITIONS))
        } else {
            cx.space.first_stuck_in(id).map(|_| (id, &S2_GUARDED_DEADLOCK))
        }
    })
}

pub(super) fn draft(cx: Cx, state: StateId) -> Draft {
    match cx.space.first_stuck_in(state).map(|node| cx.run_to(node)) {
        Some(run) if !cx.model.states[state].groups.is_empty() => guarded_deadlock(cx, state, run),
        run => no_transitions(cx, state, run),
    }
}

fn no_transitions(cx: Cx, state: StateId, run: Option<Run>) -> Draft {
    let name = written(cx.state_name(state));
    let marking = match cx.model.notation {
        Notation::Json => "mark it `\"terminal\": true`".to_owned(),
        Notation::Xstate => "give it `type: 'final'`".to_owned(),
        Notation::Mermaid if name == cx.state_name(state) => {
            format!("draw {}", quoted(&format!("{name} --> [*]")))
        }
        _ => format!("declare {}", cx.model.how_to("", &format!("terminal {name}"))),
    };
    Draft {
        span: cx.model.states[state].span,
        message: format!("{} has no transition and is not terminal", cx.model.quote_state(state)),
        help: format!("Add a way out, or {marking} if the machine is meant to end there."),
        evidence: json!({ "state": cx.state_name(state) }),
        run,
    }
}

fn guarded_deadlock(cx: Cx, state: StateId, run: Run) -> Draft {
    let model = cx.model;
    let mut read = model.variables_read(model.groups_of(state));
    read.retain(|&id| !model.variables[id].is_input);
    Draft {
        span: model.states[state].span,
        message: format!(
            "the machine is stuck in {} {}: no guard holds{}",
            model.quote_state(state),
            run.when(),
            when_values(model, &run.end.values, &read),
        ),
        help: "Add a transition with no guard for this case, or widen a guard.".to_owned(),
        evidence: json!({ "state": cx.state_name(state), "assignment": model.vars(&run.end.values, read) }),
        run: Some(run),
    }
}
