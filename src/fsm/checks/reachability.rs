//! S1: states that are never entered, and transitions that never fire.

use std::collections::HashSet;

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{CompleteSearch, Coverage, Outcome};
use crate::fsm::model::{StateId, TransitionId};
use crate::report::{Code, Severity};
use crate::util::wording::quoted;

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
    let mut fires = vec![false; model.transitions.len()];
    for (command, _) in
        model.commands.iter().zip(space.commands_that_fire(cx.pace).await).filter(|(_, fires)| *fires)
    {
        for id in command.transitions() {
            fires[id] = true;
        }
    }
    let mut dead = Vec::from_iter(
        (0..fires.len()).filter(|&id| !fires[id] && space.first_in(model.transitions[id].from).is_some()),
    );
    // One arrow of a nested state, or of a machine with copies, is many transitions, and is dead only if they all are.
    let arrow = |id: TransitionId| model.transitions[id].span.start;
    let living = (0..fires.len()).filter(|&id| !dead.is_empty() && fires[id]);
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
    let is_never_entered = |state: StateId| {
        !cx.model.states[state].is_inactive
            && cx.model.is_in_first_copy(state)
            && cx.model.in_each_copy(state).all(|copy| cx.space.first_in(copy).is_none())
    };
    way_in.into_iter().enumerate().filter(move |&(state, _)| is_never_entered(state))
}

pub(super) fn unreachable_state(cx: Cx, state: StateId, way_in: Option<TransitionId>) -> Draft {
    let model = cx.model;
    let help = match way_in.map(|id| &model.transitions[id]) {
        None if model.machine_of(state).init == state => {
            "Its region is inside a state that is never entered.".to_owned()
        }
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
        message: format!("no run enters {}", quoted(&model.written_name(state))),
        help,
        evidence: json!({ "state": model.written_name(state) }),
        run: None,
    }
}

fn dead_transition(cx: Cx, id: TransitionId) -> Draft {
    let (model, transition) = (cx.model, &cx.model.transitions[id]);
    let [from_name, to_name] = [transition.from, transition.to].map(|state| model.written_name(state));
    let (from, to) = (quoted(&from_name), quoted(&to_name));
    let is_joint = model.joint_events.iter().any(|joint| joint.event.id == Some(transition.event));
    let needs_others =
        is_joint || transition.receive.is_some() || transition.channels_sent_on().next().is_some();
    let (cause, help) = match transition.guard {
        _ if needs_others => (
            "what it waits for never comes there",
            "Look at its guard, and at the machines and channels that it needs.",
        ),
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
            "state": from_name,
            "event": model.event_name(transition.event),
            "to": to_name,
            "transition": id,
        }),
        run: None,
    }
}
