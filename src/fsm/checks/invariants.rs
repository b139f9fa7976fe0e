//! S7 and A7: the invariants that the model declares.

use std::collections::BTreeSet;

use super::Check;
use super::context::Cx;
use super::outcome::{Coverage, Outcome};
use super::paths::{Run, assignment};
use super::violation::{Counterexample, Violation, find_counterexamples, report_invariant};
use crate::fsm::guard::{Guard, GuardComparison, Op};
use crate::fsm::model::{Condition, EventName, Invariant, Rule, StateId, VariableId};
use crate::fsm::question::{Question, Target};
use crate::report::{Code, Severity};
use crate::util::wording::quoted;

pub(super) const S7: Check = Check {
    id: "S7",
    name: "Invariant Validity",
    codes: &[&S7_INVARIANT_VIOLATION],
    declared_by: None,
    run: |cx| Box::pin(validity(cx)),
};

pub(super) const A7: Check = Check {
    id: "A7",
    name: "Minimal Counter-Example",
    codes: &[&A7_SHORTEST_COUNTEREXAMPLE],
    declared_by: None,
    run: |cx| Box::pin(shortest_counterexamples(cx)),
};

const EXAMPLE: &str = r#"{ "schemaVersion": 1, "init": "DRAFT",
  "states": [{ "id": "DRAFT" }, { "id": "REVIEWED" }, { "id": "LIVE", "terminal": true }],
  "transitions": [
    { "from": "DRAFT", "event": "approve", "to": "REVIEWED" },
    { "from": "REVIEWED", "event": "publish", "to": "LIVE" },
    { "from": "DRAFT", "event": "publish", "to": "LIVE" }],
  "invariants": [{ "id": "reviewed", "kind": "event-before-state", "event": "approve", "state": "LIVE" }] }"#;

pub(in crate::fsm) const S7_INVARIANT_VIOLATION: Code = Code {
    code: "S7_INVARIANT_VIOLATION",
    severity: Severity::Error,
    title: "An invariant does not hold",
    explanation: "A run breaks an invariant that the model declares: it enters a forbidden state, takes a \
        variable out of a range, makes an `always` false, takes a forbidden step, or enters a state before a required event. The path is a shortest such run. \
        Guard or remove one of its steps, or correct the invariant.",
    example: EXAMPLE,
};

pub(in crate::fsm) const A7_SHORTEST_COUNTEREXAMPLE: Code = Code {
    code: "A7_SHORTEST_COUNTEREXAMPLE",
    severity: Severity::Warning,
    title: "A shortest run that breaks an invariant",
    explanation: "The path of an S7_INVARIANT_VIOLATION again, under the code that programs written for \
        logicprobe look for. Views for people show it once.",
    example: EXAMPLE,
};

async fn validity(cx: Cx<'_>) -> Outcome {
    let coverage = report(cx, &S7_INVARIANT_VIOLATION, |invariant| (*invariant.declaration).clone()).await;
    S7.conclude(cx, coverage)
}

async fn shortest_counterexamples(cx: Cx<'_>) -> Outcome {
    let coverage = report(cx, &A7_SHORTEST_COUNTEREXAMPLE, |invariant| invariant.id.as_str().into()).await;
    A7.conclude(cx, coverage)
}

/// Reports each safety invariant that is broken. `name` gives what the evidence says of it.
async fn report(cx: Cx<'_>, code: &Code, name: fn(&Invariant) -> serde_json::Value) -> Coverage {
    let mut counterexamples = Vec::new();
    if cx.invariants.get().is_none() {
        counterexamples = find_counterexamples(cx, &Rule::is_safety).await;
    }
    let mut coverage = Coverage::without_search();
    for (position, found) in cx.invariants.get_or_init(|| counterexamples) {
        let invariant = &cx.model.invariants[*position];
        coverage.merge(report_invariant(cx, code, invariant, found.clone(), name(invariant)));
    }
    coverage
}

/// A run that answers the question is a violation, of which `problem` says what is wrong at its end.
async fn violation(cx: Cx<'_>, question: Question<'_>, problem: &dyn Fn(&Run) -> String) -> Counterexample {
    Ok(cx.ask(question).await?.map(|witness| Violation::new(cx, witness.steps, problem)))
}

pub(super) async fn never_states(cx: Cx<'_>, states: &[StateId]) -> Counterexample {
    let model = cx.model;
    let problem = |run: &Run| {
        let entered = states
            .iter()
            .copied()
            .filter(|&state| model.state_at(model.states[state].machine, &run.end.values[..]) == state);
        format!(
            "{} is in {}",
            model.subject(),
            model.quote_states(&Vec::from_iter(BTreeSet::from_iter(entered)))
        )
    };
    violation(cx, Question::Reach(&model.in_any(states.iter().copied())), &problem).await
}

pub(super) async fn in_range(
    cx: Cx<'_>,
    variable: VariableId,
    [min, max]: [Option<i64>; 2],
    when: Option<&Guard>,
) -> Counterexample {
    let beyond =
        |op, bound: Option<i64>| Some(Guard::Compare(GuardComparison { variable, op, value: bound? }));
    let mut is_outside =
        Guard::Any(beyond(Op::Less, min).into_iter().chain(beyond(Op::Greater, max)).collect());
    if let Some(when) = when {
        is_outside = Guard::All(vec![when.clone(), is_outside]);
    }
    let problem = |Run { end, .. }: &Run| {
        let (side, bound) = match min {
            Some(min) if end.values[variable] < min => ("below", min),
            _ => ("above", max.unwrap_or_default()),
        };
        let problem = format!("{} is {side} {bound}", assignment(cx.model, &end.values, &[variable]));
        if when.is_some() { format!("{problem} in {}", cx.model.quote_place(&end.values)) } else { problem }
    };
    violation(cx, Question::Reach(&is_outside), &problem).await
}

pub(super) async fn always(cx: Cx<'_>, guard: &Guard) -> Counterexample {
    let mut read = BTreeSet::new();
    guard.for_each_variable(&mut |variable| _ = read.insert(variable));
    let read = Vec::from_iter(read);
    let problem = |run: &Run| match assignment(cx.model, &run.end.values, &read) {
        values if values.is_empty() => run.ends_in(cx.model),
        values => format!("{} with {values}", run.ends_in(cx.model)),
    };
    violation(cx, Question::Reach(&guard.clone().negated()), &problem).await
}

pub(super) async fn event_before_state(cx: Cx<'_>, event: &EventName, state: &Condition) -> Counterexample {
    let question = Question::ReachBefore { target: Target::Condition(&state.guard), event: event.id };
    violation(cx, question, &|run| {
        format!("{}, and {} has not fired", run.ends_in(cx.model), quoted(&event.name))
    })
    .await
}
