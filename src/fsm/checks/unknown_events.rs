//! Events that a property names and no transition has.

use serde_json::json;

use super::context::{Cx, Draft};
use super::resources::A4_NO_RELEASE_EVENT;
use crate::fsm::model::{EventName, Model};
use crate::report::{Code, Severity};
use crate::util::suggest::nearest;
use crate::util::wording::quoted;

pub(in crate::fsm) const MODEL_UNKNOWN_EVENT: Code = Code {
    code: "MODEL_UNKNOWN_EVENT",
    severity: Severity::Warning,
    title: "A property names an event that never happens",
    explanation: "A pair, an invariant or a list of events names an event that no transition has. It is checked \
        as an event that never fires, which is seldom what was meant. Look for a misspelling.",
    example: r#"{ "schemaVersion": 1, "init": "WAIT",
  "states": [{ "id": "WAIT" }, { "id": "DONE", "terminal": true }],
  "transitions": [{ "from": "WAIT", "event": "pay", "to": "DONE" }, { "from": "WAIT", "event": "cancel", "to": "DONE" }],
  "concurrentPairs": [["pay", "cancle"]] }"#,
};

pub(super) fn report(cx: Cx) {
    let model = cx.model;
    let in_invariants = model.invariants.iter().flat_map(|invariant| invariant.rule.events());
    let in_resources = model.resource_pairs.iter().flat_map(|pair| {
        let is_reported_by_a4 = pair.acquire.id.is_some() && cx.has_listed(&A4_NO_RELEASE_EVENT);
        let release = if is_reported_by_a4 { None } else { Some(&pair.release) };
        [Some(&pair.acquire), release, pair.fail.as_ref()]
    });
    let named = in_invariants
        .chain(model.concurrent_pairs.iter().flat_map(|pair| &pair.events))
        .chain(model.independent_events.iter().flat_map(|(events, _)| events))
        .chain(&model.idempotent_events)
        .chain(in_resources.flatten());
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
    let near = nearest(&event.name, model.events.iter().map(|name| &**name).filter(|name| !is_partner(name)));
    near.map(|near| format!(" Did you mean {}?", quoted(near))).unwrap_or_default()
}
