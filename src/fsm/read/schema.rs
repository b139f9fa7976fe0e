//! The JSON Schema of a model, for an editor's completion. The reader has the last word.

use serde_json::{Value, json};

use super::invariants::KINDS;
use super::quantities::PROBABILITY_OPS;
use crate::fsm::guard::Op;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Version {
    One,
    Two,
}

pub(crate) fn model_schema() -> Value {
    json!({
        "type": "object",
        "required": ["schemaVersion"],
        "properties": { "schemaVersion": { "enum": [1, 2] } },
        // With `oneOf`, an editor would show the errors against both versions.
        "if": { "required": ["schemaVersion"], "properties": { "schemaVersion": { "const": 2 } } },
        "then": system(),
        "else": one_machine(),
        "definitions": { "guard": Version::One.guard_forms(), "expression": Version::Two.guard_forms() },
    })
}

fn name() -> Value {
    json!({ "type": "string", "minLength": 1 })
}

fn flag() -> Value {
    json!({ "type": "boolean" })
}

fn list(items: Value) -> Value {
    json!({ "type": "array", "items": items })
}

fn filled_list(items: Value) -> Value {
    json!({ "type": "array", "items": items, "minItems": 1 })
}

fn one_or_several(item: Value) -> Value {
    json!({ "anyOf": [item, filled_list(item.clone())] })
}

fn object(required: &[&str], properties: Value) -> Value {
    let notes = json!({ "^(_.*|\\$schema|name|description|narrative)$": true });
    json!({ "type": "object", "required": required, "properties": properties, "patternProperties": notes, "additionalProperties": false })
}

fn one_machine() -> Value {
    let version = Version::One;
    let mut keys = version.keys_of_any_model();
    keys["init"] = name();
    keys["states"] = version.states();
    keys["transitions"] = list(version.transition());
    object(&["schemaVersion", "init", "states", "transitions"], keys)
}

fn system() -> Value {
    let version = Version::Two;
    let amount = version.amount();
    let channel = json!({
        "name": name(), "capacity": amount, "min": amount, "max": amount, "values": filled_list(name()),
        "lossy": flag(), "duplicating": flag(), "unordered": flag(),
    });
    let machine = json!({
        "name": name(), "copies": amount, "inside": name(), "init": name(), "states": version.states(),
        "variables": list(version.variable()), "transitions": list(version.transition()), "invariants": version.invariants(),
    });
    let fair =
        ["machine", "event", "channel"].map(|key| object(&[key], json!({ key: name(), "strong": flag() })));
    let mut keys = version.keys_of_any_model();
    keys["constants"] = json!({ "type": "object", "additionalProperties": amount });
    keys["channels"] = list(object(&["name", "capacity"], channel));
    keys["machines"] = filled_list(object(&["name", "init", "states", "transitions"], machine));
    keys["rendezvous"] = list(name());
    keys["broadcast"] = list(name());
    keys["fair"] = list(json!({ "oneOf": fair }));
    object(&["schemaVersion", "machines"], keys)
}

impl Version {
    /// An integer, which in version 2 may be an expression of constants.
    fn amount(self) -> Value {
        match self {
            Self::One => json!({ "type": "integer" }),
            Self::Two => json!({ "type": ["integer", "string"] }),
        }
    }

    /// A cost or a weight, which in version 2 may be an expression of constants.
    fn quantity(self) -> Value {
        match self {
            Self::One => json!({ "type": "number", "minimum": 0 }),
            Self::Two => json!({ "type": ["number", "string"], "minimum": 0 }),
        }
    }

    fn states(self) -> Value {
        let keys = json!({
            "id": name(), "terminal": flag(), "recovery": flag(),
            "maxTicks": self.amount(), "onEntry": list(name()), "onExit": list(name()),
        });
        list(object(&["id"], keys))
    }

    fn value(self) -> Value {
        match self {
            Self::One => json!({ "type": ["integer", "boolean"] }),
            Self::Two => json!({ "type": ["integer", "boolean", "string"] }),
        }
    }

    fn guard(self) -> Value {
        match self {
            Self::One => json!({ "$ref": "#/definitions/guard" }),
            Self::Two => json!({ "$ref": "#/definitions/expression" }),
        }
    }

    fn guard_forms(self) -> Value {
        let comparison = json!({ "variable": name(), "op": { "enum": Op::WRITTEN.map(|(op, _)| op) }, "value": self.value() });
        let mut forms = vec![
            object(&["variable", "op", "value"], comparison),
            object(&["all"], json!({ "all": list(self.guard()) })),
            object(&["any"], json!({ "any": list(self.guard()) })),
            object(&["not"], json!({ "not": self.guard() })),
            object(&["state"], json!({ "state": name() })),
        ];
        if self == Self::Two {
            forms.push(name());
        }
        json!({ "oneOf": forms })
    }

    fn variable(self) -> Value {
        let mut keys = json!({
            "name": name(), "kind": { "enum": ["integer", "boolean"] }, "init": self.value(),
            "min": self.amount(), "max": self.amount(), "monotonic": { "enum": ["inc", "dec"] }, "input": flag(),
        });
        if self == Self::Two {
            keys["kind"] = json!({ "enum": ["integer", "boolean", "enum"] });
            keys["values"] = filled_list(name());
            keys["length"] = self.amount();
            keys["init"] = one_or_several(self.value());
        }
        object(&["name", "kind"], keys)
    }

    fn transition(self) -> Value {
        let update = object(
            &["variable", "op"],
            json!({ "variable": name(), "op": { "enum": ["set", "inc", "dec"] }, "value": self.value() }),
        );
        let mut keys = json!({ "from": name(), "event": name(), "to": name(), "guard": self.guard() });
        keys["onEntry"] = list(name());
        keys["onExit"] = list(name());
        keys["cost"] = self.quantity();
        keys["weight"] = self.quantity();
        if self == Self::Two {
            keys["receive"] = name();
            keys["updates"] = list(json!({ "oneOf": [name(), update] }));
        } else {
            keys["updates"] = list(update);
        }
        object(&["from", "to"], keys)
    }

    fn invariants(self) -> Value {
        let condition = if self == Self::Two { self.guard() } else { name() };
        let invariant = |(kind, _, keys): (&str, &str, &[&str])| {
            let of_key = |key: &str| match key {
                "kind" => json!({ "const": kind }),
                "states" | "events" => list(name()),
                "min" | "max" => self.amount(),
                "holds" | "when" => self.guard(),
                "budget" => self.quantity(),
                "op" => json!({ "enum": PROBABILITY_OPS.map(|(op, _)| op) }),
                "p" => json!({ "type": "number", "minimum": 0, "maximum": 1 }),
                "from" | "to" | "state" | "target" => one_or_several(condition.clone()),
                _ => name(),
            };
            object(&["kind"], keys.iter().map(|&key| (key, of_key(key))).collect())
        };
        list(json!({ "oneOf": KINDS.map(invariant) }))
    }

    fn keys_of_any_model(self) -> Value {
        let resource = json!({ "resource": name(), "acquireEvent": name(), "releaseEvent": name(), "failEvent": name() });
        json!({
            "schemaVersion": { "const": if self == Self::Two { 2 } else { 1 } },
            "sketch": flag(),
            "variables": list(self.variable()),
            "invariants": self.invariants(),
            "concurrentPairs": list(json!({ "type": "array", "items": name(), "minItems": 2, "maxItems": 2 })),
            "independentEvents": list(name()),
            "idempotentEvents": list(name()),
            "boundaryChecks": list(object(&["variable", "values"], json!({ "variable": name(), "values": list(self.amount()) }))),
            "resourcePairs": list(object(&["resource", "acquireEvent", "releaseEvent"], resource)),
            "tickEvents": list(name()),
            "allow": list(name()),
            "stateMapping": { "type": "object", "additionalProperties": name() },
            "removedEvents": list(name()),
            "claimsSimpler": flag(),
        })
    }
}
