//! A10 and A11: events that must come in order, or together.

use super::Check;
use super::context::Cx;
use super::outcome::Outcome;
use super::violation::{Counterexample, Violation, check_each};
use crate::fsm::commands::Move;
use crate::fsm::engine::{Edge, Goal, Limit, Reachability, Turn, Walk};
use crate::fsm::model::{EventId, EventName, NO_EVENT, Rule};
use crate::fsm::question::{Question, Target};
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
    let mut nearest = None;
    let mut truncated_by = None;
    for (ahead, event) in events.iter().zip(&events[1..]) {
        let Some(id) = event.id else { continue };
        let problem = |_: &_| format!("{} fires, and {} has not", quoted(&event.name), quoted(&ahead.name));
        match cx.ask(Question::ReachBefore { target: Target::Event(id), event: ahead.id }).await {
            Ok(found) => {
                nearest = Violation::nearer(
                    nearest,
                    found.map(|witness| Violation::new(cx, witness.steps, problem)),
                )
            }
            Err(limit) => truncated_by = truncated_by.or(Some(limit)),
        }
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
    let has_one_of =
        |step: Move, events: &[EventName]| events.iter().any(|event| model.has_event(step, event.id));
    let is_listed = |id: &EventId| *id == NO_EVENT || events.iter().any(|event| event.id == Some(*id));
    let foreign_event = |step: Move| model.events_of(step).into_iter().find(|id| !is_listed(id));
    // The flag is on while the transaction is open.
    let mut decide = |Edge { flag, step, after, .. }: Edge| {
        let is_open = !has_one_of(step, closing) && (flag || has_one_of(step, events));
        if is_open && (foreign_event(step).is_some() || model.is_at_end(&cx.space.program.view(after))) {
            Turn::Stop
        } else {
            Turn::Take(is_open)
        }
    };
    let mut graph = cx.space.graph(cx.pace).await?;
    let walk = Walk::run(&mut graph, (0, false), &mut decide, cx.pace).await;
    let closers = listed(closing.iter().map(|event| quoted(&event.name)), "or");
    let interrupted = walk.run_to_stop().map(|steps| {
        Violation::new(cx, steps, |run| {
            let problem = match run.steps.last().and_then(|&last| foreign_event(last)) {
                Some(event) => format!("{} fires", model.quote_event(event)),
                None => format!("{} ends in {}", model.subject(), model.quote_place(&run.end.values)),
            };
            format!("{problem} while the transaction waits for {closers}")
        })
    });
    let mut reach = Reachability::new(&graph, Some(&walk))?;
    let goal =
        Goal { is_met_by: &|step, _, _| has_one_of(step, closing), dead_ends: false, avoid_goal: false };
    reach
        .classify(&mut graph, goal, &mut walk.flagged().map(|(_, node)| node), &mut |_, _| {}, cx.pace)
        .await?;
    let stranded =
        walk.flagged().find(|&(_, node)| reach.is_known_not_to_reach(node)).map(|(position, _)| {
            Violation::new(cx, walk.run_to(position, None), |run| {
                format!(
                    "the transaction is open in {}, and no run from there gets to {closers}",
                    model.quote_place(&run.end.values)
                )
            })
        });
    let help = "Close the transaction first, or correct the invariant.".to_owned();
    let nearest = Violation::nearer(interrupted, stranded).map(|violation| Violation { help, ..violation });
    unless_truncated(nearest, walk.truncated_by)
}
