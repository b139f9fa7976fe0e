//! Events that a property names and no transition has.

use std::sync::Arc;

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::resources::A4_NO_RELEASE_EVENT;
use crate::fsm::model::{EventName, Invariant, Model, Rule};
use crate::report::{Code, Severity};
use crate::util::suggest::nearest;
use crate::util::wording::quoted;

pub(in crate::fsm) const MODEL_UNKNOWN_EVENT: Code = Code {
    code: "MODEL_UNKNOWN_EVENT",
    severity: Severity::Warning,
    title: "A property names an event that never happens",
    explanation: "A pair, an invariant or a list of events names an event that no transition has. It is checked \
        as an event that never fires, which is seldom what was meant. So it rules out `pass`, unless the model allows this code. Look for a misspelling.",
    example: r#"{ "schemaVersion": 1, "init": "WAIT",
  "states": [{ "id": "WAIT" }, { "id": "DONE", "terminal": true }],
  "transitions": [{ "from": "WAIT", "event": "pay", "to": "DONE" }, { "from": "WAIT", "event": "cancel", "to": "DONE" }],
  "concurrentPairs": [["pay", "cancle"]] }"#,
};

/// Whether a check is about an event that no transition has, and so may not have checked what was meant.
/// A `failEvent` does not count: that no state handles it is what A6 reports.
pub(super) fn leave_open(cx: Cx, check: &Check) -> bool {
    let model = cx.model;
    let of_invariants = |is_checked: fn(&Rule) -> bool| {
        model
            .invariants
            .iter()
            .filter(|invariant| is_checked(&invariant.rule))
            .flat_map(|invariant| invariant.rule.events())
            .collect()
    };
    let events: Vec<&EventName> = match check.id {
        "S7" | "A7" => of_invariants(Rule::is_safety),
        "A2" => model.concurrent_pairs.iter().flat_map(|pair| &pair.events).collect(),
        "A3" => model.independent_events.iter().flat_map(|(events, _)| events).collect(),
        "A4" => {
            let named = model.resource_pairs.iter().flat_map(|pair| [&pair.acquire, &pair.release]);
            named.filter(|event| !model.is_action(event)).collect()
        }
        "A8" => model.idempotent_events.iter().collect(),
        "A10" => of_invariants(|rule| matches!(rule, Rule::Sequence(_))),
        "A11" => of_invariants(|rule| matches!(rule, Rule::Atomicity { .. })),
        "A14" => tick_events(model).collect(),
        "C2" => model.joint_events.iter().map(|joint| &joint.event).collect(),
        _ => Vec::new(),
    };
    !cx.allows(&MODEL_UNKNOWN_EVENT) && events.iter().any(|event| event.id.is_none())
}

/// Each as often as it is written: the machines of a version 2 model share one list.
fn tick_events(model: &Model) -> impl Iterator<Item = &EventName> {
    let sharing = model.machines.chunk_by(|one, other| Arc::ptr_eq(&one.tick_events, &other.tick_events));
    sharing.flat_map(|machines| &*machines[0].tick_events)
}

pub(super) fn report(cx: Cx) {
    let model = cx.model;
    let written = model.invariants.chunk_by(Invariant::is_written_with);
    let in_invariants = written.flat_map(|invariants| invariants[0].rule.events());
    let in_resources = model.resource_pairs.iter().flat_map(|pair| {
        let is_reported_by_a4 =
            model.is_event_or_action(&pair.acquire) && cx.has_listed(&A4_NO_RELEASE_EVENT);
        let release = if is_reported_by_a4 { None } else { Some(&pair.release) };
        let used = [Some(&pair.acquire), release].into_iter().flatten();
        used.filter(|event| !model.is_action(event)).chain(&pair.fail)
    });
    let named = in_invariants
        .chain(model.concurrent_pairs.iter().flat_map(|pair| &pair.events))
        .chain(model.independent_events.iter().flat_map(|(events, _)| events))
        .chain(&model.idempotent_events)
        .chain(in_resources)
        .chain(tick_events(model))
        .chain(model.joint_events.iter().map(|joint| &joint.event));
    for event in named.filter(|event| event.id.is_none()) {
        cx.report(&MODEL_UNKNOWN_EVENT, || Draft {
            span: event.span,
            message: format!("no transition has the event {}", quoted(&event.name)),
            help: format!("It is checked as an event that never fires.{}", did_you_mean(model, event)),
            evidence: json!({ "event": event.name }),
            run: None,
        });
    }
}

/// A sentence to add to some help, or nothing. The two events of a resource are never slips for each other.
pub(super) fn did_you_mean(model: &Model, event: &EventName) -> String {
    let is_partner = |name: &str| {
        let mut pairs = model.resource_pairs.iter().map(|pair| [&*pair.acquire.name, &*pair.release.name]);
        pairs.any(|names| names.contains(&name) && names.contains(&&*event.name))
    };
    let known = model.events.iter().chain(&model.action_names).map(|name| &**name);
    let near = nearest(&event.name, known.filter(|name| !is_partner(name)));
    near.map(|near| format!(" Did you mean {}?", quoted(near))).unwrap_or_default()
}
