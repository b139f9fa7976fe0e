//! S1: states that are never entered, and transitions that never fire.

use std::collections::HashSet;

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{CompleteSearch, Coverage, Outcome};
use crate::fsm::model::{StateId, TransitionId};
use crate::report::{Code, Severity};

pub(super) const S1: Check = Check {
    id: "S1",
    name: "Reachability",
    codes: &[&S1_UNREACHABLE_STATE, &S1_DEAD_TRANSITION],
    declared_by: None,
    run: |cx| Box::pin(run(cx)),
};

pub(in crate::fsm) const S1_UNREACHABLE_STATE: Code = Code {
    code: "S1_UNREACHABLE_STATE",
    severity: Severity::Warning,
    title: "A state is never entered",
    explanation: "No run from the initial configuration enters this state, guards included. Either the state \
        is left over, or a transition into it is missing or has a guard that never holds. It is reported only \
        when the search is complete.",
    example: r#"{ "schemaVersion": 1, "init": "IDLE",
  "states": [{ "id": "IDLE" }, { "id": "DONE", "terminal": true }, { "id": "FAILED", "terminal": true }],
  "transitions": [{ "from": "IDLE", "event": "finish", "to": "DONE" }] }"#,
};

const S1_DEAD_TRANSITION: Code = Code {
    code: "S1_DEAD_TRANSITION",
    severity: Severity::Warning,
    title: "A transition never fires",
    explanation: "Its state is reachable, but its guard holds in no configuration that gets there, or it is a \
        default and some guard of its group always holds. Often nothing updates the variable it waits for.",
    example: r#"{ "schemaVersion": 1, "init": "WAIT",
  "states": [{ "id": "WAIT" }, { "id": "DONE", "terminal": true }],
  "variables": [{ "name": "tries", "kind": "integer", "init": 0 }],
  "transitions": [
    { "from": "WAIT", "event": "poll", "to": "WAIT", "guard": { "variable": "tries", "op": ">", "value": 0 } },
    { "from": "WAIT", "event": "poll", "to": "DONE" }] }"#,
};

async fn run(cx: Cx<'_>) -> Outcome {
    super::remarks::report(cx, |code| code.code == S1_UNREACHABLE_STATE.code);
    if let Some(search) = CompleteSearch::of(cx) {
        for (state, way_in) in never_entered(search) {
            cx.report(&S1_UNREACHABLE_STATE, || unreachable_state(cx, state, way_in));
        }
        report_dead_transitions(search).await;
    }
    S1.conclude(cx, Coverage::of_search(cx))
}

async fn report_dead_transitions(search: CompleteSearch<'_>) {
    let cx = search.context();
    let (model, space) = (cx.model, cx.space);
    let sources: Vec<StateId> = model.transitions.iter().map(|transition| transition.from).collect();
    let first_firing =
        space.first_in_states(&sources, |id, packed| space.program.fires(id, packed), cx.pace).await;
    let mut dead = Vec::from_iter(
        (0..sources.len()).filter(|&id| first_firing[id].is_none() && space.first_in(sources[id]).is_some()),
    );
    // One arrow of a nested state is a transition of each state inside it, and is dead only if they all are.
    let arrow = |id: TransitionId| model.transitions[id].span.start;
    let living = (0..sources.len()).filter(|&id| !dead.is_empty() && first_firing[id].is_some());
    let mut seen_arrows = HashSet::<u32>::from_iter(living.map(arrow));
    dead.retain(|&id| seen_arrows.insert(arrow(id)));
    for id in dead {
        cx.report(&S1_DEAD_TRANSITION, || dead_transition(cx, id));
    }
}

/// The states that no run enters, each with the transition that comes nearest to entering it.
pub(super) fn never_entered(search: CompleteSearch) -> impl Iterator<Item = (StateId, Option<TransitionId>)> {
    let cx = search.context();
    let mut way_in = vec![None; cx.model.states.len()];
    for (id, transition) in
        cx.model.transitions.iter().enumerate().filter(|(_, transition)| transition.from != transition.to)
    {
        let known = &mut way_in[transition.to];
        if known.is_none() || cx.space.first_in(transition.from).is_some() {
            *known = Some(id);
        }
    }
    way_in.into_iter().enumerate().filter(|&(state, _)| cx.space.first_in(state).is_none())
}

pub(super) fn unreachable_state(cx: Cx, state: StateId, way_in: Option<TransitionId>) -> Draft {
    let model = cx.model;
    let help = match way_in.map(|id| &model.transitions[id]) {
        None => "No transition leads to it. Add one, or remove the state.".to_owned(),
        Some(transition) => {
            let (event, from) = (model.quote_event(transition.event), model.quote_state(transition.from));
            match cx.space.first_in(transition.from) {
                Some(_) => {
                    format!("{event} in {from} would lead to it, but never fires. Look at the guards there.")
                }
                None => format!("Only states that are never entered themselves, such as {from}, lead to it."),
            }
        }
    };
    Draft {
        span: model.states[state].span,
        message: format!("no run enters {}", model.quote_state(state)),
        help,
        evidence: json!({ "state": cx.state_name(state) }),
        run: None,
    }
}

fn dead_transition(cx: Cx, id: TransitionId) -> Draft {
    let (model, transition) = (cx.model, &cx.model.transitions[id]);
    let [from, to] = [transition.from, transition.to].map(|state| model.quote_state(state));
    let (cause, help) = match transition.guard {
        Some(_) => {
            ("its guard never holds there", "Correct the guard, or add the update that would make it hold.")
        }
        None => (
            "it is the default, and a guard always holds",
            "Remove it, or correct the guards or the updates.",
        ),
    };
    Draft {
        span: transition.guard_span,
        message: format!("{} never takes {from} to {to}: {cause}", model.quote_event(transition.event)),
        help: help.to_owned(),
        evidence: json!({
            "state": cx.state_name(transition.from),
            "event": model.event_name(transition.event),
            "to": cx.state_name(transition.to),
            "transition": id,
        }),
        run: None,
    }
}
