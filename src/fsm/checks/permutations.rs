//! A3: every order of some events should end alike from the initial configuration.

use std::collections::BTreeSet;

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::orders::{Ending, contrast, orders};
use super::outcome::{Coverage, Outcome};
use super::paths::Run;
use crate::fsm::engine::{Limit, host_can_give};
use crate::fsm::model::EventName;
use crate::fsm::step::{Configuration, after};
use crate::report::{Code, Severity};
use crate::source::Span;
use crate::util::sort::utf16_order;

pub(super) const A3: Check = Check {
    id: "A3",
    name: "Order Permutation",
    codes: &[&A3_ORDER_DEPENDENT],
    declared_by: None,
    run: |cx| Box::pin(run(cx)),
};

pub(in crate::fsm) const A3_ORDER_DEPENDENT: Code = Code {
    code: "A3_ORDER_DEPENDENT",
    severity: Severity::Warning,
    title: "The order of events changes the outcome",
    explanation: "From the initial configuration, two orders of the events under `independentEvents` end \
        differently. An event that cannot fire changes nothing. If the model lists none, the first five events \
        by name are tried, which most healthy machines fail: list the events that really are independent, or \
        none with `\"independentEvents\": []`.",
    example: r#"{ "schemaVersion": 1, "init": "RUN",
  "states": [{ "id": "RUN" }],
  "variables": [{ "name": "on", "kind": "boolean", "init": false }],
  "transitions": [
    { "from": "RUN", "event": "enable", "to": "RUN", "updates": [{ "variable": "on", "op": "set", "value": true }] },
    { "from": "RUN", "event": "disable", "to": "RUN", "updates": [{ "variable": "on", "op": "set", "value": false }] }],
  "independentEvents": ["enable", "disable"] }"#,
};

/// The host is asked whether it has memory left each time this much more is held.
const ASK_HOST_EVERY: u64 = 1 << 18;

async fn run(cx: Cx<'_>) -> Outcome {
    let model = cx.model;
    let by_name;
    let mut lists = &model.independent_events[..];
    if lists.is_empty() {
        by_name = [(first_events_by_name(cx), model.init_span)];
        lists = &by_name;
    }
    // Every order is stepped through from the start, so the search is not used.
    let mut coverage = Coverage::without_search();
    for (events, span) in lists {
        match two_endings(cx, events).await {
            Ok(Some(endings)) => cx.report(&A3_ORDER_DEPENDENT, || draft(cx, events, *span, &endings)),
            Ok(None) => {}
            Err(limit) => coverage.add_limit(limit),
        }
    }
    A3.conclude(cx, coverage)
}

fn draft(cx: Cx, events: &[EventName], span: Span, endings: &[Ending; 2]) -> Draft {
    let model = cx.model;
    let is_declared = !model.independent_events.is_empty();
    let help = if is_declared {
        "Make every order end alike, or take an event out of `independentEvents`."
    } else {
        "These are only the first events by name. List those that should commute under `independentEvents`."
    };
    Draft {
        span,
        message: format!("from the start, {}", contrast(model, endings)),
        help: help.to_owned(),
        evidence: json!({
            "events": Vec::from_iter(events.iter().map(|event| &event.name)),
            "declared": is_declared,
            "orders": orders(model, endings),
        }),
        run: Some(Run::from_start(model, Vec::new())),
    }
}

fn first_events_by_name(cx: Cx) -> Vec<EventName> {
    let model = cx.model;
    let mut first: Vec<EventName> = Vec::new();
    for (id, name) in model.events.iter().enumerate() {
        let position = first.partition_point(|known| utf16_order(&known.name, name).is_lt());
        first.insert(position, EventName { name: name.clone(), id: Some(id), span: model.init_span });
        first.truncate(cx.settings.permuted_events);
    }
    first
}

/// Two orders that end differently. Orders of the same events that meet again are followed only once,
/// so twelve events that commute take 4,096 steps and not 479 million.
async fn two_endings<'a>(cx: Cx<'_>, events: &'a [EventName]) -> Result<Option<[Ending<'a>; 2]>, Limit> {
    let mut pending =
        vec![(0u16, Ending { events: Vec::new(), outcomes: vec![Configuration::initial(cx.model)] })];
    let mut met = BTreeSet::new();
    let mut first_ending: Option<Ending> = None;
    let mut held = 0;
    while let Some((used, so_far)) = pending.pop() {
        if so_far.events.len() == events.len() {
            match first_ending {
                Some(first) => return Ok(Some([first, so_far])),
                None => first_ending = Some(so_far),
            }
            continue;
        }
        for (index, event) in events.iter().enumerate().rev().filter(|(index, _)| used & 1 << index == 0) {
            let (used, outcomes) = (used | 1 << index, after(cx.model, &so_far.outcomes, event.id)?);
            let bytes = 64 + outcomes.iter().map(Configuration::bytes).sum::<u64>();
            cx.pace.spend(bytes as usize).await;
            if met.insert((used, outcomes.clone())) {
                held = hold(cx, held, bytes)?;
                pending.push((used, Ending { events: [&so_far.events[..], &[event]].concat(), outcomes }));
            }
        }
    }
    Ok(None)
}

/// Adds `more` bytes to those that are `held`, if every limit allows it.
fn hold(cx: Cx, held: u64, more: u64) -> Result<u64, Limit> {
    let total = held + more;
    if total > 4 * cx.settings.effort() {
        Err(Limit::Effort)
    } else if total > cx.settings.max_memory {
        Err(Limit::Memory)
    } else if total / ASK_HOST_EVERY > held / ASK_HOST_EVERY
        && !host_can_give(4 * (ASK_HOST_EVERY + more) as usize)
    {
        Err(Limit::Host)
    } else {
        Ok(total)
    }
}
