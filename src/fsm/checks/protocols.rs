//! A10 and A11: events that must come in order, or together.

use super::Check;
use super::context::Cx;
use super::outcome::Outcome;
use super::violation::{Counterexample, Violation, check_each};
use crate::fsm::engine::{Edge, Goal, Limit, Reachability, Turn, Walk};
use crate::fsm::model::{EventName, NO_EVENT, Rule};
use crate::report::{Code, Severity};
use crate::util::wording::{listed, quoted};

pub(super) const A10: Check = Check {
    id: "A10",
    name: "Sequence Order",
    codes: &[&A10_SEQUENCE_VIOLATION],
    declared_by: Some(|model| {
        model.invariants.iter().any(|invariant| matches!(invariant.rule, Rule::Sequence(_)))
    }),
    run: |cx| Box::pin(check_sequences(cx)),
};

pub(super) const A11: Check = Check {
    id: "A11",
    name: "Atomicity",
    codes: &[&A11_ATOMICITY_VIOLATION],
    declared_by: Some(|model| {
        model.invariants.iter().any(|invariant| matches!(invariant.rule, Rule::Atomicity { .. }))
    }),
    run: |cx| Box::pin(check_transactions(cx)),
};

const A10_SEQUENCE_VIOLATION: Code = Code {
    code: "A10_SEQUENCE_VIOLATION",
    severity: Severity::Error,
    title: "An event comes too early",
    explanation: "A `sequence` invariant lists events in order, and on this run one of them first fires before the one \
        that is listed ahead of it. Once that one has fired, they may repeat in any order.",
    example: "stateDiagram-v2
  %% groundcheck: sequence backup, migrate
  [*] --> Ready
  Ready --> Ready : backup
  Ready --> [*] : migrate",
};

const A11_ATOMICITY_VIOLATION: Code = Code {
    code: "A11_ATOMICITY_VIOLATION",
    severity: Severity::Error,
    title: "A transaction is left half done",
    explanation: "Any event that an `atomicity` invariant lists opens a transaction, and its commit or rollback closes \
        it. While it is open, this run fires another event, enters a terminal state, or loses every way to close it.",
    example: "stateDiagram-v2
  %% groundcheck: atomicity debit, credit -> commit
  [*] --> Idle
  Idle --> Debited : debit
  Debited --> Idle : cancel
  Debited --> Credited : credit
  Credited --> Idle : commit",
};

async fn check_sequences(cx: Cx<'_>) -> Outcome {
    let coverage =
        check_each(cx, |rule| matches!(rule, Rule::Sequence(_)).then_some(&A10_SEQUENCE_VIOLATION)).await;
    A10.conclude(cx, coverage)
}

async fn check_transactions(cx: Cx<'_>) -> Outcome {
    let coverage =
        check_each(cx, |rule| matches!(rule, Rule::Atomicity { .. }).then_some(&A11_ATOMICITY_VIOLATION))
            .await;
    A11.conclude(cx, coverage)
}

pub(super) async fn sequence(cx: Cx<'_>, events: &[EventName]) -> Counterexample {
    let mut graph = cx.space.graph(cx.pace).await?;
    let mut nearest = None;
    let mut truncated_by = None;
    for (ahead, event) in events.iter().zip(&events[1..]) {
        let mut decide = |edge: Edge| match Some(cx.model.transitions[edge.transition].event) {
            fired if fired == ahead.id => Turn::Skip,
            fired if fired == event.id => Turn::Stop,
            _ => Turn::Take(false),
        };
        let walk = Walk::run(&mut graph, (0, false), &mut decide, cx.pace).await;
        let problem = |_: &_| format!("{} fires, and {} has not", quoted(&event.name), quoted(&ahead.name));
        nearest = Violation::nearer(nearest, walk.run_to_stop().map(|run| Violation::new(cx, run, problem)));
        truncated_by = truncated_by.or(walk.truncated_by);
    }
    unless_truncated(nearest, truncated_by)
}

/// A violation stands even if the walk was truncated, but the lack of one does not.
fn unless_truncated(nearest: Option<Violation>, truncated_by: Option<Limit>) -> Counterexample {
    match (nearest, truncated_by) {
        (None, Some(limit)) => Err(limit),
        (nearest, _) => Ok(nearest),
    }
}

pub(super) async fn atomicity(cx: Cx<'_>, events: &[EventName], closing: &[EventName]) -> Counterexample {
    let model = cx.model;
    let [opens, closes] = [events, closing].map(|events| {
        Vec::from_iter(
            model
                .transitions
                .iter()
                .map(|transition| events.iter().any(|event| event.id == Some(transition.event))),
        )
    });
    let is_foreign = |id: usize| !opens[id] && model.transitions[id].event != NO_EVENT;
    // The flag is on while the transaction is open.
    let mut decide = |Edge { flag, transition, .. }: Edge| {
        let is_open = !closes[transition] && (flag || opens[transition]);
        if is_open && (is_foreign(transition) || model.states[model.transitions[transition].to].terminal) {
            Turn::Stop
        } else {
            Turn::Take(is_open)
        }
    };
    let mut graph = cx.space.graph(cx.pace).await?;
    let walk = Walk::run(&mut graph, (0, false), &mut decide, cx.pace).await;
    let closers = listed(closing.iter().map(|event| quoted(&event.name)), "or");
    let interrupted = walk.run_to_stop().map(|run| {
        let last = run[run.len() - 1];
        let problem = if is_foreign(last) {
            format!("{} fires", model.quote_event(model.transitions[last].event))
        } else {
            format!("the machine ends in {}", model.quote_state(model.transitions[last].to))
        };
        Violation::new(cx, run, |_| format!("{problem} while the transaction waits for {closers}"))
    });
    let mut reach = Reachability::new(
        &graph,
        Goal { transitions: &closes, dead_ends: false, avoid_goal: false },
        Some(&walk),
    )?;
    reach.classify(&mut graph, &mut walk.flagged().map(|(_, node)| node), &mut |_| {}, cx.pace).await?;
    let stranded =
        walk.flagged().find(|&(_, node)| reach.is_known_not_to_reach(node)).map(|(position, _)| {
            Violation::new(cx, walk.run_to(position, None), |run| {
                format!(
                    "the transaction is open in {}, and no run from there gets to {closers}",
                    model.quote_state(run.end.state)
                )
            })
        });
    let help = "Close the transaction first, or correct the invariant.";
    let nearest = Violation::nearer(interrupted, stranded).map(|violation| Violation { help, ..violation });
    unless_truncated(nearest, walk.truncated_by)
}
