//! A2 and A8: two sequences of events that should end alike from every reachable configuration.

use std::sync::Arc;

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{Coverage, Outcome};
use super::paths::{Run, assignment};
use crate::fsm::engine::{Limit, NodeId};
use crate::fsm::expression::Values;
use crate::fsm::model::{EventName, Model, Role, Statement, TransitionId, VariableId};
use crate::fsm::step::{Configuration, Outcomes, after};
use crate::report::{Code, Severity};
use crate::util::wording::{listed, quoted};

pub(super) const A2: Check = Check {
    id: "A2",
    name: "Race Interleaving",
    codes: &[&A2_ORDER_DEPENDENT],
    declared_by: None,
    run: |cx| Box::pin(races(cx)),
};

pub(super) const A8: Check = Check {
    id: "A8",
    name: "Idempotent Replay",
    codes: &[&A8_NOT_IDEMPOTENT],
    declared_by: Some(|model| !model.idempotent_events.is_empty()),
    run: |cx| Box::pin(repeats(cx)),
};

const A2_ORDER_DEPENDENT: Code = Code {
    code: "A2_ORDER_DEPENDENT",
    severity: Severity::Warning,
    title: "Two concurrent events race",
    explanation: "The model says that two events can arrive together, and from some reachable configuration \
        their two orders end differently. An event that cannot fire changes nothing. Handle the second event \
        in the state that the first leads to, or make sure that only one order can happen.",
    example: r#"{ "schemaVersion": 1, "init": "WAIT",
  "states": [{ "id": "WAIT" }, { "id": "PAID", "terminal": true }, { "id": "CANCELLED", "terminal": true }],
  "transitions": [
    { "from": "WAIT", "event": "pay", "to": "PAID" },
    { "from": "WAIT", "event": "cancel", "to": "CANCELLED" }],
  "concurrentPairs": [["pay", "cancel"]] }"#,
};

const A8_NOT_IDEMPOTENT: Code = Code {
    code: "A8_NOT_IDEMPOTENT",
    severity: Severity::Error,
    title: "Repeating an event changes the outcome",
    explanation: "The model lists the event under `idempotentEvents`, but from some reachable configuration the \
        event twice does not end where it ends once. Guard the step so that a repeat changes nothing.",
    example: r#"{ "schemaVersion": 1, "init": "OPEN",
  "states": [{ "id": "OPEN" }],
  "variables": [{ "name": "charges", "kind": "integer", "init": 0 }],
  "transitions": [{ "from": "OPEN", "event": "pay", "to": "OPEN", "updates": [{ "variable": "charges", "op": "inc" }] }],
  "idempotentEvents": ["pay"] }"#,
};

/// Stands for "any value past the fold". No constant or sum of constants comes near it.
const FAR: i64 = 1 << 58;
/// How many differences that vanish on a counter's real value are tried before giving up.
const MAX_COINCIDENCES: usize = 256;
const MAX_OUTCOMES_SHOWN: usize = 10;

/// Some events in order, and where they can end.
pub(super) struct Ending<'a> {
    pub events: Vec<&'a EventName>,
    pub outcomes: Outcomes,
}

async fn races(cx: Cx<'_>) -> Outcome {
    let mut coverage = Coverage::without_search();
    for pair in &cx.model.concurrent_pairs {
        let [first, second] = &pair.events;
        let (difference, of_pair) = first_difference(cx, [&[first, second], &[second, first]]).await;
        coverage.merge(of_pair);
        let Some((run, endings)) = difference else { continue };
        cx.report(&A2_ORDER_DEPENDENT, || Draft {
            span: pair.span,
            message: format!(
                "in {}, {}",
                cx.model.quote_place(&run.end.values),
                contrast(cx.model, &endings)
            ),
            help: "Make both orders end alike, or make sure that these events cannot arrive together."
                .to_owned(),
            evidence: json!({ "events": [first.name, second.name], "orders": orders(cx.model, &endings) }),
            run: Some(run),
        });
    }
    A2.conclude(cx, coverage)
}

async fn repeats(cx: Cx<'_>) -> Outcome {
    let mut coverage = Coverage::without_search();
    for event in &cx.model.idempotent_events {
        let (difference, of_event) = first_difference(cx, [&[event], &[event, event]]).await;
        coverage.merge(of_event);
        let Some((run, endings)) = difference else { continue };
        cx.report(&A8_NOT_IDEMPOTENT, || Draft {
            span: event.span,
            message: format!(
                "in {}, {}",
                cx.model.quote_place(&run.end.values),
                contrast(cx.model, &endings)
            ),
            help: "Guard the step so that a repeat changes nothing.".to_owned(),
            evidence: json!({ "event": event.name, "orders": orders(cx.model, &endings) }),
            run: Some(run),
        });
    }
    A8.conclude(cx, coverage)
}

/// A shortest run to a configuration from which the two sequences end differently, and what that answer rests on.
///
/// A folded counter is first given a value far past its constants. Endings that are alike there are alike for
/// every value that the fold stands for. Endings that differ there may agree for a few, so the real one decides.
async fn first_difference<'a>(
    cx: Cx<'_>,
    sequences: [&[&'a EventName]; 2],
) -> (Option<(Run, [Ending<'a>; 2])>, Coverage) {
    let (model, space) = (cx.model, cx.space);
    let involved = variables_involved(model, sequences[0]);
    let differences = |start: &Configuration| -> Result<Option<[Ending<'a>; 2]>, Limit> {
        let [left, right] = sequences.map(|events| {
            let outcomes =
                events.iter().try_fold(vec![start.clone()], |before, event| after(model, &before, event.id));
            outcomes.map(|outcomes| Ending { events: events.to_vec(), outcomes })
        });
        Ok(Some([left?, right?]).filter(|[left, right]| left.outcomes != right.outcomes))
    };
    let mut found = Ok(None);
    let mut coincidences = 0;
    let differs_at = |node: NodeId| {
        let generic = differences(&unfolded(cx, node, &involved));
        if matches!(generic, Ok(None)) {
            return Some(false);
        }
        let run = cx.run_to(node);
        found = differences(&run.end).map(|endings| Some((run, endings?)));
        if matches!(found, Ok(None)) {
            coincidences += 1;
            if coincidences <= MAX_COINCIDENCES {
                return None;
            }
        }
        Some(true)
    };
    space.first_distinct(&space.program.mask_of(involved.iter().copied()), differs_at, cx.pace).await;
    let mut coverage = Coverage::of_search(cx);
    match found {
        Ok(Some((run, endings))) => {
            let coverage = Coverage::of_counterexample(&run);
            return (Some((run, endings)), coverage);
        }
        Ok(None) => {}
        Err(limit) => coverage.add_limit(limit),
    }
    if coincidences > 0 {
        coverage.add_limit(Limit::Folding);
    }
    (None, coverage)
}

/// The states, and the variables that these events read or write anywhere. No other can make their endings differ.
fn variables_involved(model: &Model, events: &[&EventName]) -> Vec<VariableId> {
    let mut is_involved =
        Vec::from_iter(model.variables.iter().map(|variable| variable.role != Role::Declared));
    let has_event =
        |id: TransitionId| events.iter().any(|event| event.id == Some(model.transitions[id].event));
    let mut involve = |variable: VariableId| is_involved[variable] = true;
    for command in model.commands.iter().filter(|command| command.transitions().any(has_event)) {
        for guard in command.transitions().filter_map(|id| model.transitions[id].guard.as_ref()) {
            guard.for_each_variable(&mut involve);
        }
        // A default of a version 1 model reads only what the guards beside it do, and may share a large condition.
        if model.is_system {
            command.condition.for_each_variable(&mut involve);
        }
        for update in command.updates() {
            involve(update.variable);
        }
        for expression in command.statements.iter().flat_map(Statement::expressions) {
            expression.for_each_variable(&mut involve);
        }
    }
    (0..is_involved.len()).filter(|&variable| is_involved[variable]).collect()
}

fn unfolded(cx: Cx, node: NodeId, involved: &[VariableId]) -> Configuration {
    let (program, packed) = (&cx.space.program, cx.space.packed(node));
    let mut values = cx.model.initial_values();
    for &variable in involved {
        let kept = program.kept_values(variable);
        values[variable] = match program.view(packed).value_of(variable) {
            value if value == kept.high => FAR,
            value if value == kept.low => -FAR,
            value => value,
        };
    }
    Configuration { values }
}

fn place(model: &Model, configuration: &Configuration) -> Arc<str> {
    model.joined_name(&model.active_states(&configuration.values[..]))
}

/// "`a` then `b` ends in `X`, but `b` then `a` ends in `Y`", with the variables that tell the ends apart.
pub(super) fn contrast(model: &Model, endings: &[Ending; 2]) -> String {
    let all = || endings.iter().flat_map(|ending| &ending.outcomes);
    let first = &endings[0].outcomes[0];
    let varies =
        |&variable: &VariableId| all().any(|outcome| outcome.values[variable] != first.values[variable]);
    let varying: Vec<VariableId> = (model.machines.len()..model.variables.len()).filter(varies).collect();
    let describe = |outcome: &Configuration| match &varying[..] {
        [] => quoted(&place(model, outcome)),
        _ => format!(
            "{} with {}",
            quoted(&place(model, outcome)),
            assignment(model, &outcome.values, &varying)
        ),
    };
    let [left, right] = endings.each_ref().map(|ending| {
        let events: Vec<String> = ending.events.iter().map(|event| quoted(&event.name)).collect();
        format!("{} ends in {}", events.join(" then "), listed(ending.outcomes.iter().map(describe), "or"))
    });
    format!("{left}, but {right}")
}

pub(super) fn orders(model: &Model, endings: &[Ending; 2]) -> serde_json::Value {
    let outcome =
        |end: &Configuration| json!({ "state": place(model, end), "vars": model.all_vars(&end.values) });
    let order = |ending: &Ending| {
        json!({
            "events": Vec::from_iter(ending.events.iter().map(|event| &event.name)),
            "outcomes": Vec::from_iter(ending.outcomes.iter().take(MAX_OUTCOMES_SHOWN).map(outcome)),
        })
    };
    endings.iter().map(order).collect()
}
