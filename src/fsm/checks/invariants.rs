//! S7 and A7: the invariants that the model declares.

use std::collections::BTreeSet;

use super::Check;
use super::context::Cx;
use super::outcome::{Coverage, Outcome};
use super::paths::{Run, assignment};
use super::violation::{Counterexample, Violation, find_counterexample, report_invariant};
use crate::fsm::engine::{Edge, Turn, Walk};
use crate::fsm::guard::Guard;
use crate::fsm::model::{EventName, Invariant, STATE, StateId, VariableId};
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
        variable out of a range, makes an `always` false, or enters a state before a required event. The path is a shortest such run. \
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
    let coverage = report(cx, &S7_INVARIANT_VIOLATION, |invariant| invariant.declaration.clone()).await;
    S7.conclude(cx, coverage)
}

async fn shortest_counterexamples(cx: Cx<'_>) -> Outcome {
    let coverage = report(cx, &A7_SHORTEST_COUNTEREXAMPLE, |invariant| invariant.id.as_str().into()).await;
    A7.conclude(cx, coverage)
}

/// Reports each safety invariant that is broken. `name` gives what the evidence says of it.
async fn report(cx: Cx<'_>, code: &Code, name: fn(&Invariant) -> serde_json::Value) -> Coverage {
    let invariants = || cx.model.invariants.iter().filter(|invariant| invariant.rule.is_safety());
    let mut counterexamples = Vec::new();
    if cx.invariants.get().is_none() {
        for invariant in invariants() {
            counterexamples.push(find_counterexample(cx, &invariant.rule).await);
        }
    }
    let mut coverage = Coverage::without_search();
    for (invariant, found) in invariants().zip(cx.invariants.get_or_init(|| counterexamples)) {
        coverage.merge(report_invariant(cx, code, invariant, found.clone(), name(invariant)));
    }
    coverage
}

fn is_in(cx: Cx, run: &Run) -> String {
    format!("the machine is in {}", cx.model.quote_state(run.end.state))
}

pub(super) fn never_states(cx: Cx, states: &[StateId]) -> Option<Violation> {
    let node = states.iter().filter_map(|&state| cx.space.first_in(state)).min()?;
    Some(Violation::new(cx, cx.space.run_to(node), |run| is_in(cx, run)))
}

pub(super) async fn in_range(
    cx: Cx<'_>,
    variable: VariableId,
    [min, max]: [Option<i64>; 2],
) -> Option<Violation> {
    let (space, allowed) = (cx.space, min.unwrap_or(i64::MIN)..=max.unwrap_or(i64::MAX));
    let node =
        space.first(|packed| !allowed.contains(&space.program.value_of(variable, packed)), cx.pace).await?;
    Some(Violation::new(cx, space.run_to(node), |Run { end, .. }| {
        let (side, bound) = if end.values[variable] < *allowed.start() {
            ("below", allowed.start())
        } else {
            ("above", allowed.end())
        };
        format!("{} is {side} {bound}", assignment(cx.model, &end.values, &[variable]))
    }))
}

pub(super) async fn always(cx: Cx<'_>, guard: &Guard) -> Option<Violation> {
    let node = cx.space.first(|packed| !cx.space.program.satisfies(guard, packed), cx.pace).await?;
    let mut read = BTreeSet::new();
    guard.for_each_comparison(&mut |comparison| {
        if comparison.variable != STATE {
            read.insert(comparison.variable);
        }
    });
    let read = Vec::from_iter(read);
    Some(Violation::new(cx, cx.space.run_to(node), |run| {
        if read.is_empty() {
            is_in(cx, run)
        } else {
            format!("{} with {}", is_in(cx, run), assignment(cx.model, &run.end.values, &read))
        }
    }))
}

pub(super) async fn event_before_state(cx: Cx<'_>, event: &EventName, state: StateId) -> Counterexample {
    let violation = |run| {
        Violation::new(cx, run, |run| {
            format!("{}, and {} has not fired", is_in(cx, run), quoted(&event.name))
        })
    };
    if state == cx.model.init || cx.space.first_in(state).is_none() {
        return Ok((state == cx.model.init).then(|| violation(Vec::new())));
    }
    let mut decide = |edge: Edge| match &cx.model.transitions[edge.transition] {
        transition if Some(transition.event) == event.id => Turn::Skip,
        transition if transition.to == state => Turn::Stop,
        _ => Turn::Take(false),
    };
    let walk = Walk::run(&mut cx.space.graph(cx.pace).await?, (0, false), &mut decide, cx.pace).await;
    walk.truncated_by.map_or_else(|| Ok(walk.run_to_stop().map(violation)), Err)
}
