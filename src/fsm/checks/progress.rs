//! A9: the machine gets to a state, on every run or on some.

use serde_json::json;

use super::context::{Cx, Draft};
use super::outcome::{CompleteSearch, Outcome};
use super::paths::Run;
use super::violation::{Counterexample, Violation, check_each};
use super::{Check, fairness_hints};
use crate::fsm::guard::Guard;
use crate::fsm::model::{Condition, Invariant, Rule};
use crate::fsm::question::{Ending, Question, Target};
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
        dead end first, or to a loop that it need never leave. Bound the loop with a counter, or declare `fair` what the loop neglects. If it is enough that \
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
        report_vacuous(search).await;
    }
    A9.conclude(cx, coverage)
}

/// Reports the invariants that hold only because no run enters their `from`.
async fn report_vacuous(search: CompleteSearch<'_>) {
    let cx = search.context();
    for copies in cx.model.invariants.chunk_by(Invariant::is_written_with) {
        let starts = Vec::from_iter(copies.iter().filter_map(|invariant| match &invariant.rule {
            Rule::LeadsTo { from, .. } | Rule::CanReach { from: Some(from), .. } => Some(from),
            _ => None,
        }));
        let Some(first) = starts.first() else { continue };
        let any_start = Guard::Any(starts.iter().map(|from| from.guard.clone()).collect());
        if matches!(cx.ask(Question::Reach(&any_start)).await, Ok(None)) {
            let invariant = &copies[0];
            cx.report(&A9_FROM_UNREACHABLE, || Draft {
                span: invariant.span,
                message: format!(
                    "invariant {} says nothing: no run enters {}",
                    quoted(&invariant.id),
                    first.quoted
                ),
                help: "Add the transition that leads there, or correct the invariant.".to_owned(),
                evidence: json!({ "invariant": invariant.declaration }),
                run: None,
            });
        }
    }
}

pub(super) async fn leads_to(cx: Cx<'_>, from: &Condition, to: &Condition) -> Counterexample {
    let model = cx.model;
    let question = Question::Avoid { from: &from.guard, to: &to.guard, fairness: &model.fairness };
    let Some(witness) = cx.ask(question).await? else { return Ok(None) };
    let (start, subject, goal) = (&from.quoted, model.subject(), &to.quoted);
    let here = |run: &Run| model.quote_place(&run.end.values);
    let Ending::Loop(round) = witness.ending else {
        return Ok(Some(Violation::new(cx, witness.steps, |run| {
            format!("from {start}, {subject} stops in {} and has not got to {goal}", here(run))
        })));
    };
    let mut violation = Violation::new(cx, witness.steps, |run| {
        format!("from {start}, {subject} can loop through {} for ever and not get to {goal}", here(run))
    });
    violation.cycle = round.map(|round| Run::new(model, violation.run.end.clone(), round));
    let hints =
        violation.cycle.as_ref().map(|cycle| fairness_hints::ruling_out(model, cycle)).unwrap_or_default();
    let opening = match fairness_hints::sentence(model, &hints) {
        Some(sentence) => format!("{sentence} Otherwise bound it with a counter."),
        None if model.fairness.is_empty() => "Bound this loop with a counter.".to_owned(),
        None => "This loop is fair, so change a step of it, or bound it with a counter.".to_owned(),
    };
    violation.help =
        format!("{opening} If it is enough that there is always a way there, declare `can-reach` instead.");
    violation.unfair_to = hints.iter().map(fairness_hints::Hint::to_json).collect();
    Ok(Some(violation))
}

pub(super) async fn can_reach(cx: Cx<'_>, from: Option<&Condition>, to: &Condition) -> Counterexample {
    let anywhere = Guard::TRUE;
    let from = from.map_or(&anywhere, |from| &from.guard);
    let question = Question::LoseWayTo { from, target: Target::Condition(&to.guard), is_endless: false };
    Ok(cx.ask(question).await?.map(|witness| Violation {
        help: "Add a way from there, keep the machine from getting there, or correct the invariant."
            .to_owned(),
        ..Violation::new(cx, witness.steps, |run| {
            format!("{}, and no run from there gets to {}", run.ends_in(cx.model), to.quoted)
        })
    }))
}
