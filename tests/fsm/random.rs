//! Random valid models, small enough for the reference.

use fastrand::Rng;
use serde_json::{Value, json};

const MAX_EXACT: i64 = (1 << 53) - 1;
const EVENTS: [&str; 4] = ["a", "b", "c", "d"];

/// A variable keeps to a few values, `low + scale * k`, however wide its domain is.
struct Variable {
    name: String,
    kind: Kind,
    low: i64,
    scale: i64,
    steps: i64,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Boolean,
    Bounded,
    /// No `max`, and only raised or set.
    Rising,
    /// No `min`, and only lowered or set.
    Falling,
}

pub(crate) fn model(seed: u64) -> Value {
    let rng = &mut Rng::with_seed(seed);
    let states: Vec<String> = (0..rng.usize(1..=5)).map(|index| format!("S{index}")).collect();
    let variables: Vec<Variable> = (0..rng.usize(0..=4)).map(|index| variable(rng, index)).collect();
    // An overflow leaves most checks open, so most models guard against it.
    let is_careful = rng.u8(..4) > 0;
    let mut model = json!({
        "schemaVersion": 1,
        "init": states[0],
        "states": Vec::from_iter(states.iter().map(|id| json!({ "id": id, "terminal": rng.u8(..6) == 0, "recovery": rng.u8(..12) == 0 }))),
        "variables": Vec::from_iter(variables.iter().map(|variable| declaration(rng, variable))),
        "transitions": several(rng, 14, |rng| transition(rng, &states, &variables, is_careful)),
        "invariants": several(rng, 3, |rng| invariant(rng, &states, &variables)),
        "concurrentPairs": several(rng, 2, |rng| json!([event(rng), event(rng)])),
        "idempotentEvents": several(rng, 1, event),
        "resourcePairs": several(rng, 1, |rng| {
            let first = rng.usize(..4);
            json!({ "resource": "r", "acquireEvent": EVENTS[first], "releaseEvent": EVENTS[(first + 1) % 4], "failEvent": event(rng) })
        }),
    });
    if rng.bool() {
        model["independentEvents"] = several(rng, 4, event);
    }
    if let Some(variable) = rng.choice(&variables).filter(|variable| variable.kind != Kind::Boolean) {
        model["boundaryChecks"] = json!([{ "variable": variable.name, "values": several(rng, 3, |rng| constant(rng, variable).into()) }]);
    }
    model
}

pub(crate) fn several(rng: &mut Rng, most: usize, mut make: impl FnMut(&mut Rng) -> Value) -> Value {
    (0..rng.usize(0..=most)).map(|_| make(rng)).collect()
}

fn event(rng: &mut Rng) -> Value {
    EVENTS[rng.usize(..4)].into()
}

fn variable(rng: &mut Rng, index: usize) -> Variable {
    let kind = [Kind::Boolean, Kind::Bounded, Kind::Bounded, Kind::Bounded, Kind::Rising, Kind::Falling]
        [rng.usize(..6)];
    let (low, scale) = match (kind, rng.u8(..6)) {
        (Kind::Boolean, _) => (0, 1),
        (Kind::Bounded, 0) => (-MAX_EXACT, 1 << 51),
        (Kind::Bounded, 1) => (-(1 << 40), (1 << 39) + 1),
        (_, 2) => (1 << 52, 1),
        (Kind::Bounded, 3) => (0, 1000),
        _ => (rng.i64(-4..=1), 1),
    };
    Variable {
        name: format!("v{index}"),
        kind,
        low,
        scale,
        steps: if kind == Kind::Boolean { 1 } else { rng.i64(0..=4) },
    }
}

impl Variable {
    fn high(&self) -> i64 {
        self.low + self.scale * self.steps
    }

    fn inside(&self, rng: &mut Rng) -> i64 {
        self.low + self.scale * rng.i64(0..=self.steps)
    }
}

fn declaration(rng: &mut Rng, variable: &Variable) -> Value {
    if variable.kind == Kind::Boolean {
        return json!({ "name": variable.name, "kind": "boolean", "init": rng.bool() });
    }
    let mut declared = json!({ "name": variable.name, "kind": "integer", "init": variable.inside(rng) });
    if variable.kind == Kind::Bounded || (variable.kind == Kind::Rising && rng.bool()) {
        declared["min"] = variable.low.into();
    }
    if variable.kind == Kind::Bounded || (variable.kind == Kind::Falling && rng.bool()) {
        declared["max"] = variable.high().into();
    }
    if rng.u8(..6) == 0 {
        declared["monotonic"] = if rng.bool() { "inc" } else { "dec" }.into();
    }
    declared
}

/// On a value that the variable takes, or just beside one.
fn constant(rng: &mut Rng, variable: &Variable) -> i64 {
    (variable.inside(rng) + [0, 0, 0, 1, -1][rng.usize(..5)]).max(-MAX_EXACT)
}

fn guard(rng: &mut Rng, variables: &[Variable], depth: u8) -> Value {
    let Some(variable) = rng.choice(variables) else {
        return json!({ if rng.bool() { "all" } else { "any" }: [] });
    };
    match rng.u8(..if depth == 0 { 1 } else { 6 }) {
        3 => json!({ "all": several(rng, 3, |rng| guard(rng, variables, depth - 1)) }),
        4 => json!({ "any": several(rng, 3, |rng| guard(rng, variables, depth - 1)) }),
        5 => json!({ "not": guard(rng, variables, depth - 1) }),
        _ if variable.kind == Kind::Boolean => {
            let value = [json!(true), json!(false), json!(1), json!(0)][rng.usize(..4)].clone();
            json!({ "variable": variable.name, "op": if rng.bool() { "==" } else { "!=" }, "value": value })
        }
        _ => {
            let op = ["==", "!=", "<", "<=", ">", ">="][rng.usize(..6)];
            json!({ "variable": variable.name, "op": op, "value": constant(rng, variable) })
        }
    }
}

fn transition(rng: &mut Rng, states: &[String], variables: &[Variable], is_careful: bool) -> Value {
    let mut conditions = Vec::from_iter(rng.bool().then(|| guard(rng, variables, 2)));
    let mut updates = Vec::new();
    for variable in variables {
        let name = &variable.name;
        let rises = variable.kind == Kind::Rising || (variable.kind == Kind::Bounded && rng.bool());
        let amount = variable.scale * rng.i64(1..=2);
        let (op, amount) = if rises == rng.bool() { ("inc", amount) } else { ("dec", amount) };
        let add = json!({ "variable": name, "op": op, "value": if rises == (op == "inc") { amount } else { -amount } });
        match rng.u8(..8) {
            0 => updates.push(json!({ "variable": name, "op": "set", "value": variable.inside(rng) })),
            1 if !is_careful && variable.kind != Kind::Boolean && variable.scale == 1 => {
                updates.extend([
                    json!({ "variable": name, "op": "set", "value": constant(rng, variable) }),
                    add,
                ]);
            }
            2..=4 if variable.kind != Kind::Boolean => {
                let (op, edge) =
                    if rises { ("<=", variable.high() - amount) } else { (">=", variable.low + amount) };
                if is_careful && variable.kind == Kind::Bounded {
                    conditions.push(json!({ "variable": name, "op": op, "value": edge.max(-MAX_EXACT) }));
                }
                updates.push(add);
            }
            _ => {}
        }
    }
    let mut transition = json!({ "from": rng.choice(states), "event": event(rng), "to": rng.choice(states), "updates": updates });
    match conditions.len() {
        0 => {}
        1 => transition["guard"] = conditions.remove(0),
        _ => transition["guard"] = json!({ "all": conditions }),
    }
    transition
}

fn invariant(rng: &mut Rng, states: &[String], variables: &[Variable]) -> Value {
    match (rng.u8(..3), rng.choice(variables)) {
        (0, Some(variable)) => {
            json!({ "kind": "var-in-range", "variable": variable.name, if rng.bool() { "min" } else { "max" }: constant(rng, variable) })
        }
        (1, _) => json!({ "kind": "never-states", "states": [rng.choice(states), rng.choice(states)] }),
        _ => json!({ "kind": "event-before-state", "event": event(rng), "state": rng.choice(states) }),
    }
}
