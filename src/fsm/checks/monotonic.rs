//! S8: a variable that is declared to move one way never moves the other.

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{Coverage, Outcome};
use super::paths::Run;
use crate::fsm::engine::NodeId;
use crate::fsm::model::{Direction, StateId, TransitionId, Update};
use crate::report::{Code, Severity};
use crate::util::wording::quoted;

pub(super) const S8: Check = Check {
    id: "S8",
    name: "Monotonic Variables",
    codes: &[&S8_NOT_MONOTONIC],
    declared_by: Some(|model| model.variables.iter().any(|variable| variable.monotonic.is_some())),
    run: |cx| Box::pin(run(cx)),
};

const S8_NOT_MONOTONIC: Code = Code {
    code: "S8_NOT_MONOTONIC",
    severity: Severity::Error,
    title: "A monotonic variable moves the wrong way",
    explanation: "A variable is declared `monotonic`, and a step that can fire moves it the other way. The path \
        ends with that step. Change the update, or remove the declaration.",
    example: r#"{ "schemaVersion": 1, "init": "RUN",
  "states": [{ "id": "RUN" }],
  "variables": [{ "name": "version", "kind": "integer", "init": 0, "monotonic": "inc" }],
  "transitions": [
    { "from": "RUN", "event": "save", "to": "RUN", "updates": [{ "variable": "version", "op": "inc" }] },
    { "from": "RUN", "event": "reset", "to": "RUN", "updates": [{ "variable": "version", "op": "set" }] }] }"#,
};

async fn run(cx: Cx<'_>) -> Outcome {
    let (model, program) = (cx.model, &cx.space.program);
    let all_effects = model
        .transitions
        .iter()
        .enumerate()
        .flat_map(|(id, transition)| transition.effects.iter().map(move |effect| (id, effect)));
    let suspects: Vec<(TransitionId, &Update)> =
        all_effects.filter(|(_, effect)| model.variables[effect.variable].monotonic.is_some()).collect();

    let states: Vec<StateId> = suspects.iter().map(|&(id, _)| model.transitions[id].from).collect();
    let moves_back = |index: usize, packed: &[u64]| {
        let (id, effect) = suspects[index];
        let before = program.value_of(effect.variable, packed);
        let after = effect.change.apply(before);
        let rises = model.variables[effect.variable].monotonic == Some(Direction::Up);
        (if rises { after < before } else { after > before }) && program.fires(id, packed)
    };
    let nearest = cx.space.first_in_states(&states, moves_back, cx.pace).await;
    for ((id, effect), node) in suspects.iter().zip(nearest) {
        if let Some(node) = node {
            cx.report(&S8_NOT_MONOTONIC, || draft(cx, node, *id, effect));
        }
    }
    let coverage = if suspects.is_empty() { Coverage::without_search() } else { Coverage::of_search(cx) };
    S8.conclude(cx, coverage)
}

fn draft(cx: Cx, node: NodeId, id: TransitionId, effect: &Update) -> Draft {
    let (model, way_there) = (cx.model, cx.run_to(node));
    let (variable, transition) = (&model.variables[effect.variable], &model.transitions[id]);
    let before = way_there.end.values[effect.variable];
    let [before, after] = [before, effect.change.apply(before)].map(|value| variable.value(value));
    let may = if variable.monotonic == Some(Direction::Up) { "rise" } else { "fall" };
    let (event, state) = (model.quote_event(transition.event), model.quote_state(transition.from));
    Draft {
        span: effect.span,
        message: format!(
            "{} may only {may}, but {event} in {state} takes it from {before} to {after}",
            quoted(&variable.name)
        ),
        help: "Change this update, or remove `monotonic` from the variable.".to_owned(),
        evidence: json!({ "variable": variable.name, "before": before, "after": after }),
        run: Some(Run::from_start(model, [way_there.transitions, vec![id]].concat())),
    }
}
