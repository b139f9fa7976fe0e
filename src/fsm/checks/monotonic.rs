//! S8: a variable that is declared to move one way never moves the other.

use std::collections::{BTreeMap, HashSet};

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{Coverage, Outcome};
use super::paths::Run;
use crate::fsm::commands::{CommandId, Move};
use crate::fsm::engine::{Edge, Limit, Turn, Walk};
use crate::fsm::expression::Values;
use crate::fsm::model::{Direction, Update, Variable, VariableId};
use crate::report::{Code, Severity};
use crate::util::first_load::in_whole_module;
use crate::util::sort::Sort;
use crate::util::wording::quoted;

pub(super) const S8: Check = Check {
    id: "S8",
    name: "Monotonic Variables",
    codes: &[&S8_NOT_MONOTONIC],
    declared_by: Some(|model| model.variables.iter().any(|variable| variable.monotonic.is_some())),
    run: |cx| Box::pin(in_whole_module(run(cx))),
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
    let model = cx.model;
    let monotonic =
        model.declared_variables().filter(|(_, variable)| variable.monotonic.is_some()).map(|(id, _)| id);
    let is_written = |&variable: &VariableId| {
        model
            .commands
            .iter()
            .flat_map(|command| &command.statements)
            .any(|statement| statement.may_write(variable))
    };
    let written = Vec::from_iter(monotonic.filter(is_written));
    if written.is_empty() {
        return S8.conclude(cx, Coverage::without_search());
    }
    let mut coverage = Coverage::of_search(cx);
    if !model.is_system {
        by_updates(cx).await;
    } else if let Err(limit) = by_steps(cx, &written).await {
        coverage.add_limit(limit);
    }
    S8.conclude(cx, coverage)
}

fn moves_back(variable: &Variable, before: i64, after: i64) -> bool {
    if variable.monotonic == Some(Direction::Up) { after < before } else { after > before }
}

/// Where every update is by a constant, no successor has to be worked out.
async fn by_updates(cx: Cx<'_>) {
    let (model, program) = (cx.model, &cx.space.program);
    let all_updates = model
        .commands
        .iter()
        .zip(0..)
        .flat_map(|(command, id)| command.updates().map(move |update| (id, update)));
    let mut suspects: Vec<(CommandId, Update)> =
        all_updates.filter(|(_, update)| model.variables[update.variable].monotonic.is_some()).collect();
    suspects.order_by_key(|&(id, _)| model.commands[id].transition);
    let states =
        Vec::from_iter(suspects.iter().map(|&(id, _)| model.transitions[model.commands[id].transition].from));
    let is_wrong = |index: usize, packed: &[u64]| {
        let (id, Update { variable, change, .. }) = suspects[index];
        let before = program.view(packed).value_of(variable);
        moves_back(&model.variables[variable], before, change.apply(before)) && program.fires(id, packed)
    };
    let nearest = cx.space.first_in_states(&states, is_wrong, cx.pace).await;
    for ((id, update), node) in suspects.into_iter().zip(nearest) {
        if let Some(node) = node {
            cx.report(&S8_NOT_MONOTONIC, || draft(cx, cx.run_to(node), Move::of(id), update.variable));
        }
    }
}

/// Compares the two sides of every step.
async fn by_steps(cx: Cx<'_>, variables: &[VariableId]) -> Result<(), Limit> {
    let (model, program) = (cx.model, &cx.space.program);
    let mut first = BTreeMap::new();
    let mut decide = |edge: Edge| {
        for &variable in variables {
            let [before, after] =
                [edge.before, edge.after].map(|packed| program.view(packed).value_of(variable));
            if moves_back(&model.variables[variable], before, after) {
                first.entry((edge.step.id, variable)).or_insert((edge.from, edge.step));
            }
        }
        Turn::Take(false)
    };
    let walk = Walk::run(&mut cx.space.graph(cx.pace).await?, (0, false), &mut decide, cx.pace).await;
    let mut found = Vec::from_iter(first);
    found.order_by_key(|(_, (position, _))| *position);
    // One update as it is written is many commands and variables, and has one finding.
    let mut reported = HashSet::new();
    for ((_, variable), (position, step)) in found {
        let draft = draft(cx, Run::from_start(model, walk.run_to(position, None)), step, variable);
        if reported.insert((draft.span.start, model.variables[variable].span.start)) {
            cx.report(&S8_NOT_MONOTONIC, || draft);
        }
    }
    walk.truncated_by.map_or(Ok(()), Err)
}

fn draft(cx: Cx, way_there: Run, step: Move, id: VariableId) -> Draft {
    let (model, variable) = (cx.model, &cx.model.variables[id]);
    let run = Run::from_start(model, [way_there.steps, vec![step]].concat());
    let (transition, span) = run.last_write(model, id).expect("a step that changes a variable writes it");
    let [before, after] = [way_there.end.values[id], run.end.values[id]];
    let may = if variable.monotonic == Some(Direction::Up) { "rise" } else { "fall" };
    let (event, state) = (model.quote_event(transition.event), model.quote_state(transition.from));
    let (name, from, to) = (quoted(&variable.name), variable.text(before), variable.text(after));
    Draft {
        span,
        message: format!("{name} may only {may}, but {event} in {state} takes it from {from} to {to}"),
        help: "Change this update, or remove `monotonic` from the variable.".to_owned(),
        evidence: json!({ "variable": variable.name, "before": variable.value(before), "after": variable.value(after) }),
        run: Some(run),
    }
}
