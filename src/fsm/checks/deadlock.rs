//! S2: configurations that are not terminal and in which nothing can fire.

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{Coverage, Outcome};
use super::paths::{Run, when_values};
use super::waiting::waiting;
use crate::fsm::details::Notation;
use crate::fsm::engine::NodeId;
use crate::fsm::model::{Model, StateId};
use crate::fsm::notation::written;
use crate::fsm::state_words::{Ending, ending, is_waiting};
use crate::report::{Code, Severity};
use crate::util::sort::Sort;
use crate::util::wording::{counted, quoted};

pub(super) const S2: Check = Check {
    id: "S2",
    name: "Deadlock",
    codes: &[&S2_NO_TRANSITIONS, &S2_GUARDED_DEADLOCK],
    declared_by: None,
    run: |cx| Box::pin(report(cx, &S2, None)),
};

pub(super) const C1: Check = Check {
    id: "C1",
    name: "Composition Deadlock",
    codes: &[&C1_COMPOSITION_DEADLOCK],
    declared_by: Some(Model::is_composition),
    run: |cx| Box::pin(report(cx, &C1, Some(&C1_COMPOSITION_DEADLOCK))),
};

pub(in crate::fsm) const C1_COMPOSITION_DEADLOCK: Code = Code {
    code: "C1_COMPOSITION_DEADLOCK",
    severity: Severity::Error,
    title: "Models that are checked together deadlock",
    explanation: "A deadlock of check S2 again, under the code that programs written for logicprobe look for. It is \
        given only with `--compose`, and views for people show it once.",
    example: "groundcheck fsm check examples/protocols/client.json examples/protocols/server-broken.json --compose --rendezvous request,reply",
};

/// For how many combinations of states a system's deadlocks are reported.
pub(super) const MAX_REPORTED: usize = 10;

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

pub(super) struct Deadlock {
    /// Where the machines are.
    pub states: Vec<StateId>,
    pub code: &'static Code,
    /// In version 1, a state with no transition counts even if no run enters it.
    node: Option<NodeId>,
}

/// Reports each deadlock under its own code, unless one is given for them all.
async fn report(cx: Cx<'_>, check: &Check, code: Option<&Code>) -> Outcome {
    let deadlocks = find(cx, MAX_REPORTED).await;
    let likely_ends = likely_ends(cx.model, &deadlocks);
    for (deadlock, is_likely_end) in deadlocks.into_iter().zip(likely_ends) {
        if is_likely_end && cx.room_for(deadlock.code) > 0 {
            cx.list(deadlock.code, Severity::Warning, draft(cx, &deadlock), None);
            continue;
        }
        // What the model accepts under the one code is no error under the other.
        if code.is_none() || !cx.allows(deadlock.code) {
            cx.report(code.unwrap_or(deadlock.code), || draft(cx, &deadlock));
        }
    }
    check.conclude(cx, Coverage::of_search(cx))
}

/// For each deadlock, whether it is most likely just where the machine ends. Lists of arrows and plain graphs have
/// no mark for that, so one with no known end stops somewhere without any fault.
fn likely_ends(model: &Model, deadlocks: &[Deadlock]) -> Vec<bool> {
    let has_no_mark = matches!(model.notation, Notation::Arrows | Notation::Flowchart | Notation::Graphviz);
    let is_open = has_no_mark
        && model.is_sketch
        && !model.is_system
        && !model.states.iter().any(|state| state.terminal);
    let may_be_end = |deadlock: &Deadlock| {
        let state = &model.states[deadlock.states[0]];
        is_open && state.groups.is_empty() && !is_waiting(&state.id)
    };
    let is_failure =
        |deadlock: &Deadlock| ending(&model.states[deadlock.states[0]].id) == Some(Ending::Failure);
    // A failure is an outcome only beside another outcome.
    let has_outcome = deadlocks.iter().any(|deadlock| may_be_end(deadlock) && !is_failure(deadlock));
    deadlocks.iter().map(|deadlock| has_outcome && may_be_end(deadlock)).collect()
}

/// The deadlocks, or in a system the nearest ones of so many combinations of states.
pub(super) async fn find(cx: Cx<'_>, most: usize) -> Vec<Deadlock> {
    let model = cx.model;
    let has_no_transition = |state: StateId| {
        let mut around = model.enclosing_states(model.states[state].machine);
        model.states[state].groups.is_empty() && around.all(|outer| model.states[outer].groups.is_empty())
    };
    let deadlock = |states: Vec<StateId>, node| {
        let has_none = states.iter().all(|&state| model.states[state].terminal || has_no_transition(state));
        Deadlock { code: if has_none { &S2_NO_TRANSITIONS } else { &S2_GUARDED_DEADLOCK }, states, node }
    };
    if model.is_system {
        let nodes = cx.space.deadlocks(most, cx.pace).await.into_iter();
        return nodes.map(|node| deadlock(model.active_states(&cx.space.values(node)), Some(node))).collect();
    }
    let is_stuck = |&state: &StateId| {
        !model.states[state].terminal
            && (has_no_transition(state) || cx.space.first_stuck_in(state).is_some())
    };
    (0..model.states.len())
        .filter(is_stuck)
        .map(|state| deadlock(vec![state], cx.space.first_stuck_in(state)))
        .collect()
}

pub(super) fn draft(cx: Cx, deadlock: &Deadlock) -> Draft {
    let (model, state) = (cx.model, deadlock.states[0]);
    match deadlock.node.map(|node| cx.run_to(node)) {
        Some(run) if model.machines.len() > 1 || !model.channels.is_empty() => {
            system_deadlock(cx, deadlock, run)
        }
        Some(run) if !model.states[state].groups.is_empty() => guarded_deadlock(cx, state, run),
        run => no_transitions(cx, state, run),
    }
}

fn system_deadlock(cx: Cx, deadlock: &Deadlock, run: Run) -> Draft {
    const MAX_IN_MESSAGE: usize = 4;
    let model = cx.model;
    let unfinished = deadlock.states.iter().copied().filter(|&state| model.states[state].is_unfinished());
    let mut all = Vec::from_iter(unfinished.map(|state| waiting(model, state, &run.end.values)));
    // A region that is done is not the cause, unless they all are.
    all.order_by_key(|waiting| model.states[waiting.state].is_end_of_region());
    let mut clauses = Vec::from_iter(all.iter().take(MAX_IN_MESSAGE).map(|waiting| waiting.clause(model)));
    if all.len() > MAX_IN_MESSAGE {
        clauses.push(format!(
            "and {} cannot move",
            counted((all.len() - MAX_IN_MESSAGE) as u64, "more machine")
        ));
    }
    // A machine that has run into a state with no way out is the likeliest cause.
    let first = all.iter().find(|waiting| waiting.needs.is_empty()).unwrap_or(&all[0]).state;
    Draft {
        span: model.states[first].span,
        message: format!("nothing can move {}: {}", run.when(), clauses.join("; ")),
        help: format!(
            "Let one of them go on, or keep the system from getting here. If a machine is meant to end where it is, declare {}.",
            model.how_to("\"terminal\": true", &format!("terminal {}", written(&model.written_name(first))))
        ),
        evidence: json!({
            "state": model.joined_name(&deadlock.states),
            "states": Vec::from_iter(deadlock.states.iter().map(|&state| cx.state_name(state))),
            "waiting": Vec::from_iter(all.iter().map(|waiting| waiting.to_json(model))),
        }),
        run: Some(run),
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
