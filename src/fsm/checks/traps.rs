//! S3: cycles of configurations with no way out.

use std::collections::BTreeMap;

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{Coverage, Outcome};
use super::paths::Run;
use crate::fsm::details::Notation;
use crate::fsm::engine::{Edge, Goal, Limit, NodeId, Reachability, Turn, Walk};
use crate::fsm::model::{MachineId, Model, StateId};
use crate::fsm::notation::written;
use crate::fsm::state_graph::follows_a_cycle;
use crate::fsm::state_words::{Ending, ending, is_trouble};
use crate::report::{Code, Severity};
use crate::util::sort::Sort;
use crate::util::wording::{listed, quoted};

pub(super) const S3: Check = Check {
    id: "S3",
    name: "Liveness",
    codes: &[&S3_CLOSED_SCC],
    declared_by: None,
    run: |cx| Box::pin(run(cx)),
};

pub(in crate::fsm) const S3_CLOSED_SCC: Code = Code {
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

/// For how many sets of states a system's traps are reported.
const MAX_REPORTED: usize = 10;

/// Traps through the same states have the same cause, so only the nearest of them is kept.
pub(super) struct Trap {
    pub states: Vec<StateId>,
    /// The machines that never get home in it.
    lost: Vec<MachineId>,
    entry: NodeId,
    configurations: usize,
}

impl Trap {
    /// Whether a state is one of a machine that never gets home in the trap.
    pub(super) fn has_lost(&self, model: &Model, state: StateId) -> bool {
        self.lost.contains(&model.states[state].machine)
    }
}

async fn run(cx: Cx<'_>) -> Outcome {
    let (traps, coverage) = find(cx).await;
    let most = if cx.model.machines.len() > 1 { MAX_REPORTED } else { traps.len() };
    for trap in traps.into_iter().take(most) {
        report(cx, &S3_CLOSED_SCC, &trap, |draft| draft).await;
    }
    S3.conclude(cx, coverage)
}

/// The traps that were found, nearest first, and whether those are all.
pub(super) async fn find(cx: Cx<'_>) -> (Vec<Trap>, Coverage) {
    let mut coverage = Coverage::of_search(cx);
    let mut traps = Vec::new();
    let is_home = home_states(cx.model);
    let is_safe = if cx.model.is_system { is_home } else { states_outside_any_trap(cx.model, &is_home) };
    let may_have_trap = (0..is_safe.len()).any(|state| !is_safe[state] && cx.space.first_in(state).is_some());
    if may_have_trap && let Err(limit) = find_traps(cx, &is_safe, &mut traps).await {
        coverage.add_limit(limit);
    }
    if cx.model.is_sketch {
        leave_out_main_loops(cx.model, &mut traps);
    }
    (traps, coverage)
}

/// A machine of a sketch is not lost in its only trap if that is its main loop.
fn leave_out_main_loops(model: &Model, traps: &mut Vec<Trap>) {
    for machine in 0..model.machines.len() {
        let own_states = |trap: &Trap| {
            Vec::from_iter(
                trap.states.iter().copied().filter(|&state| model.states[state].machine == machine),
            )
        };
        let mut loops = traps.iter().filter(|trap| trap.lost.contains(&machine)).map(own_states);
        let Some(first) = loops.next() else { continue };
        if loops.all(|other| other == first) && is_main_loop(model, machine, &first) {
            traps.iter_mut().for_each(|trap| trap.lost.retain(|&lost| lost != machine));
        }
    }
    traps.retain(|trap| !trap.lost.is_empty());
}

/// Whether a machine that marks no end only starts up before it gets to these states, and is drawn to stay in them.
fn is_main_loop(model: &Model, machine: MachineId, states: &[StateId]) -> bool {
    if marks_an_end(model, machine) || states.iter().all(|&state| is_trouble(&model.states[state].id)) {
        return false;
    }
    let all = model.machines[machine].states.clone();
    let is_in_loop = |state: StateId| states.binary_search(&state).is_ok();
    let mut start_up = vec![Vec::new(); all.len()];
    for from in all.clone() {
        let transitions = model.groups_of(from).iter().flat_map(|group| group.transitions());
        let mut targets = transitions.map(|id| model.transitions[id].to).filter(|&to| !is_in_loop(to));
        if !is_in_loop(from) {
            start_up[from - all.start]
                .extend(targets.filter(|to| *to != from && all.contains(to)).map(|to| to - all.start));
        } else if model.groups_of(from).is_empty() || targets.next().is_some() {
            return false;
        }
    }
    !follows_a_cycle(&start_up).contains(&true)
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
    let has_no_end = !trap.lost.iter().any(|&machine| marks_an_end(cx.model, machine));
    // One between states such as `completed` and `archived` is most likely where it ends.
    let is_ending =
        |&state: &StateId| ending(&cx.model.states[state].id).is_some_and(|ending| ending != Ending::Failure);
    let is_likely_meant = has_no_end || trap.states.iter().all(is_ending);
    let severity = if cx.model.is_sketch && is_likely_meant { Severity::Warning } else { code.severity };
    cx.list(code, severity, reword(draft(cx, trap, way_in)), cycle);
}

/// Whether a machine, or one that it is a region of, has a terminal or a recovery state.
fn marks_an_end(model: &Model, machine: MachineId) -> bool {
    let around = model.enclosing_states(machine).map(|state| model.states[state].machine);
    let mut states = [machine]
        .into_iter()
        .chain(around)
        .flat_map(|machine| &model.states[model.machines[machine].states.clone()]);
    states.any(|state| state.terminal || state.recovery)
}

/// The states in which a machine may be in a loop that is no trap: those that are marked, or else its first.
/// A state that has regions leaves that to them.
fn home_states(model: &Model) -> Vec<bool> {
    let mut is_home = Vec::from_iter(
        model.states.iter().map(|state| !state.is_unfinished() || state.recovery || state.is_end_of_region()),
    );
    for (id, machine) in model.machines.iter().enumerate() {
        is_home[machine.init] |= !marks_an_end(model, id);
    }
    is_home
}

/// For one machine of version 1: its home states, and those from which some event is sure to lead to one whatever the
/// values.
fn states_outside_any_trap(model: &Model, is_home: &[bool]) -> Vec<bool> {
    let mut groups_into = vec![Vec::new(); model.states.len()];
    // For each group, how many more of its targets must be safe for its state to be.
    let mut missing = vec![0; model.groups.len()];
    for (index, group) in model.groups.iter().enumerate().filter(|(_, group)| !group.defaults.is_empty()) {
        missing[index] = if group.guarded.is_empty() { 1 } else { group.transitions().count() };
        for id in group.transitions() {
            groups_into[model.transitions[id].to].push(index);
        }
    }
    let mut pending = Vec::from_iter((0..model.states.len()).filter(|&state| is_home[state]));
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
    let (model, space) = (cx.model, cx.space);
    let mut graph = space.graph(cx.pace).await?;
    let recovers = model.in_any(
        (0..model.states.len()).filter(|&state| model.machines.len() > 1 && model.states[state].recovery),
    );
    let recovers = space.program.predicate(&recovers);
    let is_outside_traps =
        |packed: &[u64]| space.program.states(packed).all(|state| is_safe[state]) || recovers.holds(packed);
    let goal = Goal { is_met_by: &|_, _, after| is_outside_traps(after), dead_ends: true, avoid_goal: false };
    let mut nearest: BTreeMap<Vec<StateId>, (NodeId, usize)> = BTreeMap::new();
    let mut last_seen_in = vec![NodeId::MAX; is_safe.len()];
    let mut on_cycle = |nodes: &[NodeId], has_no_way_out: bool| {
        if !has_no_way_out {
            return;
        }
        let found = (nodes.iter().copied().min().unwrap_or_default(), nodes.len());
        let is_new = |&state: &StateId| std::mem::replace(&mut last_seen_in[state], found.0) != found.0;
        let mut states: Vec<StateId> =
            nodes.iter().flat_map(|&node| space.program.states(space.packed(node))).filter(is_new).collect();
        states.order_by(Ord::cmp);
        nearest.entry(states).and_modify(|known| *known = found.min(*known)).or_insert(found);
    };
    // The farthest come first: they tend to be near an end, and so decide those that lead to them in one step.
    let mut roots = (0..space.len() as NodeId).rev().filter(|&node| !is_outside_traps(space.packed(node)));
    let searched =
        Reachability::new(&graph, None)?.classify(&mut graph, goal, &mut roots, &mut on_cycle, cx.pace).await;
    for (mut states, (entry, configurations)) in nearest {
        // The machines of a system need not all be home at the same time.
        let of_each_machine =
            states.chunk_by(|&one, &other| model.states[one].machine == model.states[other].machine);
        let never_home = of_each_machine.filter(|own| !own.iter().any(|&state| is_safe[state]));
        let lost = Vec::from_iter(never_home.map(|own| model.states[own[0]].machine));
        if !lost.is_empty() {
            states.retain(|&state| model.states[state].is_leaf());
            traps.push(Trap { states, lost, entry, configurations });
        }
    }
    traps.order_by_key(|trap| trap.entry);
    searched
}

fn draft(cx: Cx, trap: &Trap, way_in: Run) -> Draft {
    let model = cx.model;
    let machine = trap.lost[0];
    let entered = model.state_at(machine, &way_in.end.values[..]);
    let ends = if marks_an_end(model, machine) {
        "a terminal or recovery state".to_owned()
    } else {
        format!("{} again", model.quote_state(model.machines[machine].init))
    };
    let own_states = || trap.states.iter().copied().filter(|&state| model.states[state].machine == machine);
    let states = listed(own_states().map(|state| model.quote_state(state)), "and");
    let subject = if model.machines.len() > 1 {
        quoted(&model.machines[machine].name)
    } else {
        "the machine".to_owned()
    };
    let verb = if model.machines.len() > 1 && own_states().count() == 1 { "stays" } else { "loops" };
    let mut groups = own_states().flat_map(|state| model.groups_of(state));
    let leaves = |id: usize| trap.states.binary_search(&model.transitions[id].to).is_err();
    let remedy = match groups.find(|group| group.transitions().any(leaves)) {
        Some(group) if model.machines.len() > 1 => format!(
            "{} has a way out, but it can never fire in this loop. Correct that",
            model.quote_group(group)
        ),
        Some(group) => format!(
            "{} has a way out, but the guards never let it fire in this loop. Correct that",
            model.quote_group(group)
        ),
        None => "Add a way out".to_owned(),
    };
    let when = if way_in.steps.is_empty() { "from the start".to_owned() } else { way_in.when() };
    let mut evidence = json!({ "states": Vec::from_iter(trap.states.iter().map(|&state| cx.state_name(state))), "configurations": trap.configurations });
    if model.machines.len() > 1 {
        evidence["machines"] = trap.lost.iter().map(|&machine| &*model.machines[machine].name).collect();
    }
    Draft {
        span: model.states[entered].span,
        message: format!("{when}, {subject} {verb} in {states} for ever and cannot reach {ends}"),
        help: format!(
            "{remedy}, or mark a state {}{} if this loop is meant to run for ever.",
            if model.notation == Notation::Json { "" } else { "with " },
            model.how_to("\"recovery\": true", &format!("recovery {}", written(cx.state_name(entered)))),
        ),
        evidence,
        run: Some(way_in),
    }
}
