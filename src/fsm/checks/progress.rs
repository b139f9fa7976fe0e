//! A9: the machine gets to a state, on every run or on some.

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{CompleteSearch, Outcome};
use super::paths::Run;
use super::violation::{Counterexample, Violation, check_each};
use crate::fsm::engine::{Edge, Goal, NodeId, Reachability, Turn, Walk};
use crate::fsm::model::{Rule, StateId};
use crate::report::{Code, Severity};
use crate::util::wording::quoted;

pub(super) const A9: Check = Check {
    id: "A9",
    name: "Leads-To",
    codes: &[&A9_LEADS_TO_VIOLATION, &A9_CANNOT_REACH, &A9_FROM_UNREACHABLE],
    declared_by: Some(|model| model.invariants.iter().any(|invariant| code_of(&invariant.rule).is_some())),
    run: |cx| Box::pin(run(cx)),
};

const A9_LEADS_TO_VIOLATION: Code = Code {
    code: "A9_LEADS_TO_VIOLATION",
    severity: Severity::Error,
    title: "A run never gets to a state that must follow",
    explanation: "A `leads-to` invariant says that every run from one state gets to another. This run comes to a \
        dead end first, or to a loop that it need never leave. Bound the loop with a counter. If it is enough that \
        there is always a way there, declare `can-reach` instead.",
    example: "stateDiagram-v2
  %% groundcheck: leads-to Sent -> Done
  [*] --> Sent
  Sent --> Sent : timeout
  Sent --> Done : ack
  Done --> [*]",
};

const A9_CANNOT_REACH: Code = Code {
    code: "A9_CANNOT_REACH",
    severity: Severity::Error,
    title: "A state can no longer be reached",
    explanation: "A `can-reach` invariant says that there is always some way to a state. The path ends in the nearest \
        configuration from which there is none, guards included.",
    example: "stateDiagram-v2
  %% groundcheck: can-reach Idle
  [*] --> Idle
  Idle --> Locked : tamper
  Locked --> Locked : knock",
};

const A9_FROM_UNREACHABLE: Code = Code {
    code: "A9_FROM_UNREACHABLE",
    severity: Severity::Warning,
    title: "An invariant is about a state that is never entered",
    explanation: "No run enters the `from` of a `leads-to` or `can-reach` invariant, so it holds and says nothing.",
    example: "stateDiagram-v2
  %% groundcheck: leads-to Sent -> Done
  [*] --> Done
  Sent --> Done : ack
  Done --> [*]",
};

fn code_of(rule: &Rule) -> Option<&'static Code> {
    match rule {
        Rule::LeadsTo { .. } => Some(&A9_LEADS_TO_VIOLATION),
        Rule::CanReach { .. } => Some(&A9_CANNOT_REACH),
        _ => None,
    }
}

async fn run(cx: Cx<'_>) -> Outcome {
    let coverage = check_each(cx, code_of).await;
    if let Some(search) = CompleteSearch::of(cx) {
        report_vacuous(search);
    }
    A9.conclude(cx, coverage)
}

/// Reports the invariants that hold only because no run enters their `from`.
fn report_vacuous(search: CompleteSearch) {
    let cx = search.context();
    for invariant in &cx.model.invariants {
        if let Rule::LeadsTo { from, .. } | Rule::CanReach { from: Some(from), .. } = invariant.rule
            && cx.space.first_in(from).is_none()
        {
            cx.report(&A9_FROM_UNREACHABLE, || Draft {
                span: invariant.span,
                message: format!(
                    "invariant {} says nothing: no run enters {}",
                    quoted(&invariant.id),
                    cx.model.quote_state(from)
                ),
                help: "Add the transition that leads there, or correct the invariant.".to_owned(),
                evidence: json!({ "invariant": invariant.declaration }),
                run: None,
            });
        }
    }
}

/// For each transition, whether it leads to the state.
fn entering(cx: Cx, state: StateId) -> Vec<bool> {
    cx.model.transitions.iter().map(|transition| transition.to == state).collect()
}

pub(super) async fn leads_to(cx: Cx<'_>, from: StateId, to: StateId) -> Counterexample {
    let (model, space) = (cx.model, cx.space);
    if from == to || space.first_in(from).is_none() {
        return Ok(None);
    }
    // The flag is on from `from` until `to`.
    let mut graph = space.graph(cx.pace).await?;
    let mut decide = |edge: Edge| {
        let next = model.transitions[edge.transition].to;
        Turn::Take(next != to && (edge.flag || next == from))
    };
    let walk = Walk::run(&mut graph, (0, model.init == from), &mut decide, cx.pace).await;
    let arrives = entering(cx, to);
    let mut reach = Reachability::new(
        &graph,
        Goal { transitions: &arrives, dead_ends: false, avoid_goal: true },
        Some(&walk),
    )?;
    reach.classify(&mut graph, &mut walk.flagged().map(|(_, node)| node), &mut |_| {}, cx.pace).await?;
    let Some((position, node)) =
        walk.flagged().find(|&(_, node)| reach.is_on_cycle(node) || graph.is_dead_end(node))
    else {
        return walk.truncated_by.map_or(Ok(None), Err);
    };
    let run = walk.run_to(position, None);
    let is_loop = reach.is_on_cycle(node);
    // The walk round the loop needs their memory.
    drop((reach, walk));
    let [start, here, goal] = [from, space.state_of(node), to].map(|state| model.quote_state(state));
    if !is_loop {
        return Ok(Some(Violation::new(cx, run, |_| {
            format!("from {start}, the machine stops in {here} and has not got to {goal}")
        })));
    }
    let violation = Violation::new(cx, run, |_| {
        format!("from {start}, the machine can loop through {here} for ever and not get to {goal}")
    });
    let mut until_back = |edge: Edge| match edge.to {
        _ if arrives[edge.transition] => Turn::Skip,
        Some(next) if next == node => Turn::Stop,
        _ => Turn::Take(false),
    };
    let round = Walk::run(&mut graph, (node, false), &mut until_back, cx.pace).await.run_to_stop();
    Ok(Some(Violation {
        cycle: round.map(|round| Run::new(model, violation.run.end.clone(), round)),
        help: "Bound this loop with a counter. If it is enough that there is always a way there, declare `can-reach` instead.",
        ..violation
    }))
}

pub(super) async fn can_reach(cx: Cx<'_>, from: Option<StateId>, to: StateId) -> Counterexample {
    let space = cx.space;
    let is_asked =
        |&node: &NodeId| space.state_of(node) != to && from.is_none_or(|from| from == space.state_of(node));
    let asked = || (0..space.len() as NodeId).filter(is_asked);
    let mut graph = space.graph(cx.pace).await?;
    let arrives = entering(cx, to);
    let mut reach =
        Reachability::new(&graph, Goal { transitions: &arrives, dead_ends: false, avoid_goal: false }, None)?;
    reach.classify(&mut graph, &mut asked().rev(), &mut |_| {}, cx.pace).await?;
    Ok(asked().find(|&node| reach.is_known_not_to_reach(node)).map(|node| Violation {
        help: "Add a way from there, keep the machine from getting there, or correct the invariant.",
        ..Violation::new(cx, space.run_to(node), |run| {
            format!(
                "the machine is in {}, and no run from there gets to {}",
                cx.model.quote_state(run.end.state),
                cx.model.quote_state(to)
            )
        })
    }))
}
