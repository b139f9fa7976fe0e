//! The invariants and the fairness of a random system.

use fastrand::Rng;
use serde_json::{Value, json};

use super::expressions::Context;
use super::layout::{Kind, Layout};
use super::{chance, pick};
use crate::reference::{list, text};

pub(super) fn add(rng: &mut Rng, layout: &Layout, events: &[String], model: &mut Value) {
    let mut invariants = Vec::new();
    for _ in 0..rng.usize(1..=3) {
        invariants.push(any_invariant(rng, &Context::new(layout, None), events));
    }
    for _ in 0..rng.usize(1..=3) {
        invariants.push(progress(rng, layout, "leads-to"));
    }
    let mut fair = if chance(rng, 80) { fairness(rng, layout, events) } else { Vec::new() };
    if layout.features.all_fairness
        && let Some((invariant, declaration)) = waiting_for_an_event(rng, model)
    {
        invariants.push(invariant);
        fair.retain(|known| known["event"] != declaration["event"]);
        fair.push(declaration);
    }
    for (index, invariant) in invariants.iter_mut().enumerate() {
        invariant["id"] = format!("rule{index}").into();
    }
    model["invariants"] = invariants.into();
    for (index, machine) in layout.machines.iter().enumerate() {
        if chance(rng, 15) {
            let mut invariant = own_invariant(rng, layout, index);
            invariant["id"] = format!("of{}", machine.name).into();
            model["machines"][index]["invariants"] = json!([invariant]);
        }
    }
    if !fair.is_empty() {
        model["fair"] = fair.into();
    }
}

/// A `leads-to` that one transition with an event would satisfy, and fairness for that event. Strong and weak
/// fairness only differ where the transition can be held up, so only such a one is chosen.
fn waiting_for_an_event(rng: &mut Rng, model: &Value) -> Option<(Value, Value)> {
    let machine = rng.choice(list(&model["machines"]))?;
    let with_event =
        list(&machine["transitions"]).iter().filter(|transition| transition.get("event").is_some());
    let can_be_held_up =
        |transition: &&Value| transition.get("guard").or(transition.get("receive")).is_some();
    let transition = rng.choice(Vec::from_iter(with_event.filter(can_be_held_up)))?;
    let state = format!("{}.{}", text(&machine["name"]), text(&transition["from"]));
    let invariant = json!({ "kind": "leads-to", "from": state, "to": format!("!in({state})") });
    Some((invariant, json!({ "event": transition["event"], "strong": chance(rng, 75) })))
}

fn any_invariant(rng: &mut Rng, context: &Context, events: &[String]) -> Value {
    let mut events = events.to_vec();
    rng.shuffle(&mut events);
    let integer = context.readable_place(rng, |kind| matches!(kind, Kind::Integer(..)));
    // `variable` takes a name, and no computed index.
    let integer = integer.filter(|place| !place.text.ends_with(']'));
    match (rng.u8(..12), &events[..], integer) {
        (0..=1, _, Some(place)) => {
            json!({ "kind": "var-in-range", "variable": place.text, pick(rng, &["min", "max"]): place.kind.literal(rng) })
        }
        (2..=3, [event, ..], _) => {
            let state = if rng.bool() { context.state(rng) } else { context.condition(rng, 1).text };
            json!({ "kind": "event-before-state", "event": event, "state": state })
        }
        (4, [_, _, ..], _) => {
            json!({ "kind": "sequence", "events": events[..rng.usize(2..=events.len().min(3))] })
        }
        (5, [event, commit, rest @ ..], _) => {
            let mut invariant = json!({ "kind": "atomicity", "events": [event], "commit": commit });
            if let Some(rollback) = rest.first() {
                invariant["rollback"] = json!(rollback);
            }
            invariant
        }
        (6, _, _) => {
            json!({ "kind": "never-states", "states": Vec::from_iter((0..rng.usize(1..=2)).map(|_| context.state(rng))) })
        }
        (7..=8, _, _) => {
            let mut invariant = progress(rng, context.layout, "can-reach");
            if rng.bool() {
                invariant.as_object_mut().unwrap().remove("from");
            }
            invariant
        }
        (9, _, _) => json!({ "kind": "always", "holds": context.guard(rng) }),
        _ => {
            let holds = format!("{} || !({})", context.condition(rng, 2).text, context.state(rng));
            json!({ "kind": "always", "holds": holds })
        }
    }
}

fn own_invariant(rng: &mut Rng, layout: &Layout, machine: usize) -> Value {
    let context = Context { allows_any_copy: false, ..Context::new(layout, Some(machine)) };
    let states = &layout.machines[machine].states;
    if rng.bool() {
        json!({ "kind": "always", "holds": format!("!in({}) || {}", pick(rng, states), context.condition(rng, 1).text) })
    } else {
        json!({ "kind": pick(rng, &["leads-to", "can-reach"]), "from": pick(rng, states), "to": pick(rng, states) })
    }
}

/// A `leads-to` or a `can-reach`. Most ask for little, so that it depends on fairness whether they hold.
fn progress(rng: &mut Rng, layout: &Layout, kind: &str) -> Value {
    let context = Context { allows_any_copy: false, ..Context::new(layout, None) };
    let index = rng.usize(..layout.machines.len());
    let machine = &layout.machines[index];
    let name = if rng.bool() { machine.name.to_owned() } else { context.machine_name(rng, index) };
    let start = rng.usize(..machine.states.len());
    let state = |ahead: usize| format!("{name}.{}", machine.states[(start + ahead) % machine.states.len()]);
    let buffered = rng.choice(Vec::from_iter(layout.channels.iter().filter(|channel| channel.capacity > 0)));
    let (from, to) = match (rng.u8(..10), buffered) {
        (0..=2, Some(channel)) => {
            let length = if channel.is_lossy && chance(rng, 70) { 0 } else { channel.capacity };
            (
                json!(format!("len({}) == {length}", channel.name)),
                json!(format!("len({}) != {length}", channel.name)),
            )
        }
        (3, _) => (json!(context.condition(rng, 1).text), json!(context.condition(rng, 1).text)),
        (4, _) => (json!([state(0), context.state(rng)]), json!([state(1), context.state(rng)])),
        (5..=6, _) => (json!(state(0)), json!(format!("!in({})", state(0)))),
        _ => (json!(state(0)), json!(state(1))),
    };
    json!({ "kind": kind, "from": from, "to": to })
}

fn fairness(rng: &mut Rng, layout: &Layout, events: &[String]) -> Vec<Value> {
    let has_all = layout.features.all_fairness;
    let machine_percent = pick(rng, &[30, 100, 100]);
    let mut declarations = Vec::new();
    for machine in &layout.machines {
        if chance(rng, machine_percent) {
            let is_one_copy = has_all && machine.copies.is_some() && chance(rng, 15);
            let name = if is_one_copy { format!("{}[0]", machine.name) } else { machine.name.to_owned() };
            declarations.push(json!({ "machine": name }));
        }
    }
    if !has_all {
        return declarations;
    }
    for event in events {
        if chance(rng, 30) {
            declarations.push(json!({ "event": event }));
        }
    }
    // The reference tries every subset of the strong constraints, so they are kept few.
    for _ in 0..pick(rng, &[0, 1, 1, 2, 3]) {
        if let Some(declaration) = rng.choice(&mut declarations) {
            declaration["strong"] = true.into();
        }
    }
    for channel in layout.channels.iter().filter(|channel| channel.capacity > 0) {
        if chance(rng, 65) {
            declarations.push(json!({ "channel": channel.name }));
        }
    }
    declarations
}
