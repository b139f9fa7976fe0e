//! The part of A5 that is about steps which cannot be carried out, and conditions which have no value.

use std::collections::HashSet;

use serde_json::json;

use super::bounds::{A5_OVERFLOW, A5_UNDERFLOW};
use super::context::{Cx, Draft};
use super::paths::Run;
use crate::fsm::commands::Move;
use crate::fsm::engine::{Limit, Space};
use crate::fsm::expression::{Fault, Values};
use crate::fsm::model::{Model, Rule};
use crate::fsm::question::{Answer, Question};
use crate::limits::MAX_FINDINGS_PER_CODE;
use crate::report::{Code, Severity};
use crate::source::Span;
use crate::util::job::Pace;
use crate::util::wording::quoted;

pub(super) const A5_INDEX_OUT_OF_RANGE: Code = Code {
    code: "A5_INDEX_OUT_OF_RANGE",
    severity: Severity::Error,
    title: "An index is outside its array",
    explanation: "A run reads or writes an element that the array does not have, or names a copy that the machine does not \
        have. As with A5_OVERFLOW, the search stops there. `&&` and `||` stop early, so test the index first.",
    example: r#"{ "schemaVersion": 2,
  "variables": [
    { "name": "slots", "kind": "boolean", "length": 2, "init": false },
    { "name": "next", "kind": "integer", "min": 0, "max": 3, "init": 0 }],
  "machines": [{ "name": "Writer", "init": "Run", "states": [{ "id": "Run" }],
    "transitions": [{ "from": "Run", "to": "Run", "updates": ["slots[next] = true", "next++"] }] }] }"#,
};

pub(super) const A5_DIVISION_BY_ZERO: Code = Code {
    code: "A5_DIVISION_BY_ZERO",
    severity: Severity::Error,
    title: "A run divides by zero",
    explanation: "The right side of a `/` or a `%` is 0 on this run. As with A5_OVERFLOW, the search stops there. `&&` and \
        `||` stop early, so test the divisor first.",
    example: r#"{ "schemaVersion": 2,
  "variables": [{ "name": "workers", "kind": "integer", "min": 0, "max": 2, "init": 2 }],
  "machines": [{ "name": "Pool", "init": "Run", "states": [{ "id": "Run" }],
    "transitions": [{ "from": "Run", "to": "Run", "guard": "10 / workers < 20", "updates": ["workers--"] }] }] }"#,
};

/// The nearest occurrence of one fault at one place in the text.
pub(super) struct FoundFault {
    /// `None` if it is a limit of ours, and no fault of the model.
    pub code: Option<&'static Code>,
    pub limit: Limit,
    fault: Fault,
    span: Span,
    /// Who has the fault, in words.
    subject: String,
    /// If a step has the fault, it is the last.
    steps: Vec<Move>,
}

impl FoundFault {
    fn new(model: &Model, fault: Fault, span: Span, subject: String, steps: Vec<Move>) -> Self {
        let beyond = |is_above: bool| Some(if is_above { &A5_OVERFLOW } else { &A5_UNDERFLOW });
        let code = match fault {
            Fault::Index { .. } => Some(&A5_INDEX_OUT_OF_RANGE),
            Fault::DivisionByZero => Some(&A5_DIVISION_BY_ZERO),
            Fault::Message { channel, value } => {
                beyond(model.channels[channel].range.is_some_and(|range| value > range.high.into()))
            }
            Fault::Value { variable, value } => {
                let bound =
                    if value > 0 { model.variables[variable].max } else { model.variables[variable].min };
                bound.and(beyond(value > 0))
            }
            Fault::TooLarge | Fault::TooManyChoices => None,
        };
        let limit = match fault {
            _ if code.is_some() => Limit::Fault,
            Fault::TooManyChoices => Limit::Effort,
            _ => Limit::ExactIntegers,
        };
        Self { code, limit, fault, span, subject, steps }
    }
}

pub(super) async fn find_faults(model: &Model, space: &Space<'_>, pace: &Pace) -> Vec<FoundFault> {
    let mut faults = of_steps(model, space, pace).await;
    let own = model.invariants.iter().map(|invariant| (&invariant.rule, invariant.span, &invariant.id));
    let inherited =
        model.baseline.iter().flat_map(|baseline| baseline.rules.iter().zip(&baseline.model.invariants));
    let inherited =
        inherited.filter_map(|(rule, invariant)| Some((rule.as_ref().ok()?, model.init_span, &invariant.id)));
    let mut reported = HashSet::new();
    for (rule, span, id) in own.chain(inherited) {
        for condition in Rule::conditions(rule).into_iter().filter(|condition| condition.has_expression()) {
            if !reported.contains(id)
                && let Answer::Run(witness) = space.answer(Question::Fail(condition), pace).await
                && let Err(fault) =
                    condition.evaluate(&Run::from_start(model, witness.steps.clone()).end.values[..])
            {
                reported.insert(id);
                faults.push(FoundFault::new(
                    model,
                    *fault,
                    span,
                    format!("invariant {}", quoted(id)),
                    witness.steps,
                ));
            }
        }
    }
    faults
}

/// The search has only marked where some step has a fault, so the steps from there are taken again.
async fn of_steps(model: &Model, space: &Space<'_>, pace: &Pace) -> Vec<FoundFault> {
    const COST_OF_STEPS: usize = 256;
    let (Some(mark), true) = (model.fault_variable, space.has_outside) else { return Vec::new() };
    let (mut faults, mut met) = (Vec::new(), HashSet::new());
    let visit = |node, packed: &[u64]| {
        if space.program.view(packed).value_of(mark) == 0 {
            return Some(1);
        }
        for taken in space.unpacked(space.parent(node)).steps(model, &|_| true) {
            let Some(failure) = taken.failure else { continue };
            if faults.len() < MAX_FINDINGS_PER_CODE
                && met.insert((failure.span.start, std::mem::discriminant(&*failure.fault)))
            {
                let mut transitions =
                    model.commands[failure.command].transitions().map(|id| &model.transitions[id]);
                let first = transitions.clone().next().expect("a command has a transition");
                let transition = transitions
                    .find(|own| own.span.range().contains(&failure.span.range().start))
                    .unwrap_or(first);
                let subject = format!(
                    "{} in {}",
                    model.quote_event(transition.event),
                    model.quote_state(transition.from)
                );
                let steps = [space.run_to(space.parent(node)), vec![taken.step]].concat();
                faults.push(FoundFault::new(model, *failure.fault, failure.span, subject, steps));
            }
        }
        Some(COST_OF_STEPS)
    };
    space.scan(visit, pace).await;
    faults
}

pub(super) fn report(cx: Cx) {
    for found in &cx.faults {
        if let Some(code) = found.code {
            cx.report(code, || draft(cx.model, found));
        }
    }
}

fn draft(model: &Model, found: &FoundFault) -> Draft {
    // JSON holds no wider number.
    let number =
        |value: i128| i64::try_from(value).map_or_else(|_| json!(value.to_string()), |value| json!(value));
    let (what, remedy, evidence) = match found.fault {
        Fault::Index { ref array, index, length } => (
            format!("uses index {index} of {}, which goes from 0 to {}", quoted(array), length - 1),
            "Test the index first, or correct it.",
            json!({ "array": array, "index": number(index), "length": length }),
        ),
        Fault::Message { channel, value } => {
            let channel = &model.channels[channel];
            let what = match channel.range {
                Some(range) if channel.enumeration.is_none() => {
                    format!(
                        "sends {value} on {}, which carries {} to {}",
                        quoted(&channel.name),
                        range.low,
                        range.high
                    )
                }
                _ => format!("sends a value that {} does not carry", quoted(&channel.name)),
            };
            (
                what,
                "Guard this step, or change what the channel carries.",
                json!({ "channel": channel.name, "value": number(value) }),
            )
        }
        Fault::Value { variable, value } => {
            let name = &model.variables[variable].name;
            let what = format!("takes {} to {value}, far outside its bounds", quoted(name));
            (what, "Guard this step.", json!({ "variable": name, "value": number(value) }))
        }
        _ => ("divides by zero".to_owned(), "Test the divisor first, or correct it.", json!({})),
    };
    Draft {
        span: found.span,
        message: format!("{} {what}", found.subject),
        help: format!("{remedy} What could happen after it is not checked."),
        evidence,
        run: Some(Run::from_start(model, found.steps.clone())),
    }
}
