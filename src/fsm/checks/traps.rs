//! S3: cycles of configurations with no way out.

use std::collections::BTreeMap;

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{Coverage, Outcome};
use super::paths::Run;
use crate::fsm::details::Notation;
use crate::fsm::engine::{Edge, Goal, Limit, NodeId, Reachability, Turn, Walk};
use crate::fsm::model::{Model, StateId};
use crate::fsm::notation::written;
use crate::report::{Code, Severity};
use crate::util::sort::Sort;
use crate::util::wording::listed;

pub(super) const S3: Check = Check {
    id: "S3",
    name: "Liveness",
    codes: &[&S3_CLOSED_SCC],
    declared_by: None,
    run: |cx| Box::pin(run(cx)),
};

pub(super) const S3_CLOSED_SCC: Code = Code {
    code: "S3_CLOSED_SCC",
    severity: Severity::Error,
    title: "A loop has no way out",
    explanation: "A run can enter a cycle of configurations that it can never leave, and that has no terminal \
        or recovery state in it. Guards count: an exit whose guard never holds is no exit. If the model marks \
        no terminal and no recovery state, its initial state counts as recovery. Add an exit, or mark a state \
        of the loop as recovery if it is the machine's main loop.",
    example: r#"{ "schemaVersion": 1, "init": "IDLE",
  "states": [{ "id": "IDLE" }, { "id": "RETRY" }, { "id": "WAIT" }],
  "transitions": [
    { "from": "IDLE", "event": "error", "to": "RETRY" },
    { "from": "RETRY", "event": "fail", "to": "WAIT" },
    { "from": "WAIT", "event": "wake", "to": "RETRY" }] }"#,
};

/// Traps through the same states have the same cause, so only the nearest of them is kept.
pub(super) struct Trap {
    pub states: Vec<StateId>,
    entry: NodeId,
    configurations: usize,
}

async fn run(cx: Cx<'_>) -> Outcome {
    let (traps, coverage) = find(cx).await;
    for trap in traps {
        report(cx, &S3_CLOSED_SCC, &trap, |draft| draft).await;
    }
    S3.conclude(cx, coverage)
}

/// The traps that were found, nearest first, and whether those are all.
pub(super) async fn find(cx: Cx<'_>) -> (Vec<Trap>, Coverage) {
    let mut coverage = Coverage::of_search(cx);
    let mut traps = Vec::new();
    let is_safe = states_outside_any_trap(cx.model);
    let may_have_trap = (0..is_safe.len()).any(|state| !is_safe[state] && cx.space.first_in(state).is_some());
    if may_have_trap && let Err(limit) = find_traps(cx, &is_safe, &mut traps).await {
        coverage.add_limit(limit);
    }
    (traps, coverage)
}

pub(super) async fn report(cx: Cx<'_>, code: &Code, trap: &Trap, reword: fn(Draft) -> Draft) {
    if cx.room_for(code) == 0 {
        return cx.count_unlisted(code, 1);
    }
    let Ok(mut graph) = cx.space.graph(cx.pace).await else { return cx.count_unlisted(code, 1) };
    let mut until_back =
        |edge: Edge| if edge.to == Some(trap.entry) { Turn::Stop } else { Turn::Take(false) };
    let round = Walk::run(&mut graph, (trap.entry, false), &mut until_back, cx.pace).await.run_to_stop();
    let way_in = cx.run_to(trap.entry);
    let cycle = round.map(|round| Run::new(cx.model, way_in.end.clone(), round));
    // In a sketch that declares no end, a loop is most likely its main loop.
    let severity =
        if cx.model.is_sketch && !marks_an_end(cx.model) { Severity::Warning } else { code.severity };
    cx.list(code, severity, reword(draft(cx, trap, way_in)), cycle);
}

fn marks_an_end(model: &Model) -> bool {
    model.states.iter().any(|state| state.terminal || state.recovery)
}

/// Terminal and recovery states, and those from which some event is sure to lead to one whatever the values.
fn states_outside_any_trap(model: &Model) -> Vec<bool> {
    let mut groups_into = vec![Vec::new(); model.states.len()];
    // For each group, how many more of its targets must be safe for its state to be.
    let mut missing = vec![0; model.groups.len()];
    for (index, group) in model.groups.iter().enumerate().filter(|(_, group)| !group.defaults.is_empty()) {
        missing[index] = if group.guarded.is_empty() { 1 } else { group.transitions().count() };
        for id in group.transitions() {
            groups_into[model.transitions[id].to].push(index);
        }
    }
    let marked = |&state: &StateId| model.states[state].terminal || model.states[state].recovery;
    let mut pending =
        if marks_an_end(model) { (0..model.states.len()).filter(marked).collect() } else { vec![model.init] };
    let mut is_safe = vec![false; model.states.len()];
    while let Some(state) = pending.pop() {
        if std::mem::replace(&mut is_safe[state], true) {
            continue;
        }
        for &group in &groups_into[state] {
            missing[group] = missing[group].saturating_sub(1);
            if missing[group] == 0 {
                pending.push(model.groups[group].from);
            }
        }
    }
    is_safe
}

/// Fills `traps`. Those that are found before a limit stops the work are real, and are kept.
async fn find_traps(cx: Cx<'_>, is_safe: &[bool], traps: &mut Vec<Trap>) -> Result<(), Limit> {
    let space = cx.space;
    let mut graph = space.graph(cx.pace).await?;
    let is_goal: Vec<bool> = cx.model.transitions.iter().map(|transition| is_safe[transition.to]).collect();
    let goal = Goal { transitions: &is_goal, dead_ends: true, avoid_goal: false };
    let mut nearest: BTreeMap<Vec<StateId>, (NodeId, usize)> = BTreeMap::new();
    let mut last_seen_in = vec![NodeId::MAX; is_safe.len()];
    let mut on_trap = |nodes: &[NodeId]| {
        let found = (nodes.iter().copied().min().unwrap_or_default(), nodes.len());
        let is_new = |&state: &StateId| std::mem::replace(&mut last_seen_in[state], found.0) != found.0;
        let mut states: Vec<StateId> =
            nodes.iter().map(|&node| space.state_of(node)).filter(is_new).collect();
        states.order_by(Ord::cmp);
        nearest.entry(states).and_modify(|known| *known = found.min(*known)).or_insert(found);
    };
    // The farthest come first: they tend to be near an end, and so decide those that lead to them in one step.
    let mut roots = (0..space.len() as NodeId).rev().filter(|&node| !is_safe[space.state_of(node)]);
    let searched =
        Reachability::new(&graph, goal, None)?.classify(&mut graph, &mut roots, &mut on_trap, cx.pace).await;
    for (states, (entry, configurations)) in nearest {
        traps.push(Trap { states, entry, configurations });
    }
    traps.order_by_key(|trap| trap.entry);
    searched
}

fn draft(cx: Cx, trap: &Trap, way_in: Run) -> Draft {
    let model = cx.model;
    let ends = if marks_an_end(model) {
        "a terminal or recovery state".to_owned()
    } else {
        format!("{} again", model.quote_state(model.init))
    };
    let states = listed(trap.states.iter().map(|&state| model.quote_state(state)), "and");
    let mut groups = trap.states.iter().flat_map(|&state| model.groups_of(state));
    let leaves = |id: usize| trap.states.binary_search(&model.transitions[id].to).is_err();
    let remedy = match groups.find(|group| group.transitions().any(leaves)) {
        Some(group) => format!(
            "{} has a way out, but the guards never let it fire in this loop. Correct that",
            model.quote_group(group)
        ),
        None => "Add a way out".to_owned(),
    };
    let when = if way_in.transitions.is_empty() { "from the start".to_owned() } else { way_in.when() };
    Draft {
        span: model.states[way_in.end.state].span,
        message: format!("{when}, the machine loops in {states} for ever and cannot reach {ends}"),
        help: format!(
            "{remedy}, or mark a state {}{} if this loop is meant to run for ever.",
            if model.notation == Notation::Json { "" } else { "with " },
            model.how_to(
                "\"recovery\": true",
                &format!("recovery {}", written(cx.state_name(way_in.end.state)))
            ),
        ),
        evidence: json!({
            "states": Vec::from_iter(trap.states.iter().map(|&state| cx.state_name(state))),
            "configurations": trap.configurations,
        }),
        run: Some(way_in),
    }
}
