//! C2: a rendezvous that the machines are never all ready for.

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{CompleteSearch, Coverage, Outcome};
use crate::fsm::model::{EventName, Model};
use crate::fsm::question::{Question, Target};
use crate::report::{Code, Severity};
use crate::util::wording::{listed, quoted};

pub(super) const C2: Check = Check {
    id: "C2",
    name: "Rendezvous",
    codes: &[&C2_RENDEZVOUS_NEVER_FIRES],
    declared_by: Some(|model| rendezvous(model).next().is_some()),
    run: |cx| Box::pin(run(cx)),
};

const C2_RENDEZVOUS_NEVER_FIRES: Code = Code {
    code: "C2_RENDEZVOUS_NEVER_FIRES",
    severity: Severity::Warning,
    title: "A rendezvous never happens",
    explanation: "Every machine that has a `rendezvous` event must take it at the same time, and no run has them all \
        ready for it. Look for two machines that take their shared events in different orders. Where models \
        are composed, it is also given for an event that only one of them has.",
    example: r#"{ "schemaVersion": 2, "rendezvous": ["lock", "reset"], "machines": [
  { "name": "A", "init": "Idle", "states": [{ "id": "Idle" }, { "id": "Done", "terminal": true }],
    "transitions": [{ "from": "Idle", "event": "lock", "to": "Done" }, { "from": "Idle", "event": "reset", "to": "Idle" }] },
  { "name": "B", "init": "Idle", "states": [{ "id": "Idle" }, { "id": "Done", "terminal": true }],
    "transitions": [{ "from": "Idle", "event": "lock", "to": "Done" }, { "from": "Done", "event": "reset", "to": "Idle" }] }] }"#,
};

fn rendezvous(model: &Model) -> impl Iterator<Item = &EventName> {
    model.joint_events.iter().filter(|joint| !joint.is_broadcast).map(|joint| &joint.event)
}

async fn run(cx: Cx<'_>) -> Outcome {
    let mut coverage = Coverage::without_search();
    for event in rendezvous(cx.model) {
        let found = match event.id {
            Some(id) => cx.ask(Question::ReachBefore { target: Target::Event(id), event: None }).await,
            None => Ok(None),
        };
        match found {
            Ok(Some(_)) if cx.model.is_composition() && having(cx.model, event).len() == 1 => {
                cx.report(&C2_RENDEZVOUS_NEVER_FIRES, || without_partner(cx.model, event))
            }
            Ok(Some(_)) => {}
            Ok(None) if CompleteSearch::of(cx).is_some() => {
                cx.report(&C2_RENDEZVOUS_NEVER_FIRES, || draft(cx.model, event))
            }
            Ok(None) => coverage.merge(Coverage::of_search(cx)),
            Err(limit) => coverage.add_limit(limit),
        }
    }
    C2.conclude(cx, coverage)
}

/// The names of the machines that have an event.
fn having<'a>(model: &'a Model, event: &EventName) -> Vec<&'a str> {
    let machines =
        model.machines.iter().filter(|machine| event.id.is_some_and(|id| machine.events.contains(&id)));
    machines.map(|machine| &*machine.name).collect()
}

/// Models that are written apart may spell a shared event differently, and then nothing waits for it.
fn without_partner(model: &Model, event: &EventName) -> Draft {
    let only = quoted(having(model, event)[0]);
    Draft {
        message: format!(
            "the rendezvous {} never brings two machines together: only {only} has it, and takes it alone",
            quoted(&event.name)
        ),
        help: "Give it to the machine that should answer, or correct its name there.".to_owned(),
        ..draft(model, event)
    }
}

fn draft(model: &Model, event: &EventName) -> Draft {
    let machines = having(model, event);
    let cause = match &machines[..] {
        [] => "no machine has it".to_owned(),
        [only] => format!("{} is never ready for it", quoted(only)),
        _ => format!(
            "{} are never ready for it together",
            listed(machines.iter().map(|name| quoted(name)), "and")
        ),
    };
    let first = model.transitions.iter().find(|transition| Some(transition.event) == event.id);
    Draft {
        span: first.map_or(event.span, |transition| transition.span),
        message: format!("the rendezvous {} never fires: {cause}", quoted(&event.name)),
        help: "Look at the order in which the machines take their shared events, and at the guards."
            .to_owned(),
        evidence: json!({ "event": event.name, "machines": machines }),
        run: None,
    }
}
