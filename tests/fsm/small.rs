//! Random models that are small enough to try everything on, with inputs, steps with no event, and all invariants.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::random::several;

pub(crate) const EVENTS: [&str; 3] = ["a", "b", "c"];

fn state(rng: &mut Rng, count: usize) -> Value {
    format!("S{}", rng.usize(..count)).into()
}

fn event(rng: &mut Rng) -> Value {
    EVENTS[rng.usize(..3)].into()
}

fn guard(rng: &mut Rng, atom: &dyn Fn(&mut Rng) -> Value, depth: u8) -> Value {
    match rng.u8(..if depth == 0 { 1 } else { 6 }) {
        3 => json!({ "all": [guard(rng, atom, depth - 1), guard(rng, atom, depth - 1)] }),
        4 => json!({ "any": several(rng, 3, |rng| guard(rng, atom, depth - 1)) }),
        5 => json!({ "not": guard(rng, atom, depth - 1) }),
        _ => atom(rng),
    }
}

/// Of one of the first so many variables.
fn comparison(rng: &mut Rng, among: usize) -> Value {
    match ["n", "on", "level", "asked"][rng.usize(..among)] {
        name @ ("on" | "asked") => {
            json!({ "variable": name, "op": if rng.bool() { "==" } else { "!=" }, "value": rng.bool() })
        }
        name => {
            json!({ "variable": name, "op": rng.choice(["==", "!=", "<", "<=", ">", ">="]), "value": rng.i64(0..=2) })
        }
    }
}

pub(crate) fn transition(rng: &mut Rng, states: usize) -> Value {
    let mut transition = json!({ "from": state(rng, states), "to": state(rng, states) });
    let mut conditions = Vec::from_iter((rng.u8(..3) == 0).then(|| guard(rng, &|rng| comparison(rng, 4), 2)));
    if rng.u8(..7) > 0 {
        transition["event"] = event(rng);
    }
    match rng.u8(..8) {
        0 => transition["updates"] = json!([{ "variable": "n", "op": "set", "value": rng.i64(0..=2) }]),
        1 => transition["updates"] = json!([{ "variable": "on", "op": "set", "value": rng.bool() }]),
        2 => {
            transition["updates"] = json!([{ "variable": "n", "op": "inc", "value": 1 }]);
            conditions.push(json!({ "variable": "n", "op": "<", "value": 2 }));
        }
        _ => {}
    }
    if !conditions.is_empty() {
        transition["guard"] = json!({ "all": conditions });
    }
    transition
}

fn invariant(rng: &mut Rng, states: usize) -> Value {
    let atom =
        |rng: &mut Rng| if rng.bool() { json!({ "state": state(rng, states) }) } else { comparison(rng, 2) };
    match rng.u8(..8) {
        0 => json!({ "kind": "always", "holds": { "not": guard(rng, &atom, 2) } }),
        1 | 2 => json!({ "kind": "leads-to", "from": state(rng, states), "to": state(rng, states) }),
        3 => json!({ "kind": "can-reach", "from": state(rng, states), "to": state(rng, states) }),
        4 => json!({ "kind": "can-reach", "to": state(rng, states) }),
        5 => json!({ "kind": "sequence", "events": [event(rng), event(rng), event(rng)] }),
        6 => json!({ "kind": "atomicity", "events": [event(rng)], "commit": event(rng) }),
        _ => json!({ "kind": "event-before-state", "event": event(rng), "state": state(rng, states) }),
    }
}

pub(crate) fn model(seed: u64) -> Value {
    let rng = &mut Rng::with_seed(seed);
    let states = rng.usize(2..=5);
    json!({
        "schemaVersion": 1,
        "init": "S0",
        "states": Value::from_iter((0..states).map(|index| json!({ "id": format!("S{index}"), "terminal": rng.u8(..4) == 0 }))),
        "variables": [
            { "name": "n", "kind": "integer", "init": 0, "min": 0, "max": 2 },
            { "name": "on", "kind": "boolean", "init": false },
            { "name": "level", "kind": "integer", "min": 0, "max": 2, "input": true },
            { "name": "asked", "kind": "boolean", "input": true },
        ],
        "transitions": Value::from_iter((0..rng.usize(states..=3 * states)).map(|_| transition(rng, states))),
        "invariants": Value::from_iter((0..3).map(|_| invariant(rng, states))),
    })
}

/// The model with a few transitions removed or added, and without its invariants.
pub(crate) fn changed(model: &Value, seed: u64) -> Value {
    let (rng, mut changed) = (&mut Rng::with_seed(!seed), model.clone());
    let transitions = changed["transitions"].as_array_mut().unwrap();
    for _ in 0..rng.usize(0..=2) {
        if rng.bool() {
            transitions.remove(rng.usize(..transitions.len()));
        } else {
            transitions.push(transition(rng, model["states"].as_array().unwrap().len()));
        }
    }
    changed["invariants"] = json!([]);
    changed
}
