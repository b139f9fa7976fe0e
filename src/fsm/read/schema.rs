//! The JSON Schema of a model, for an editor's completion. The reader has the last word.

use serde_json::{Value, json};

use super::invariants::KINDS;
use crate::fsm::guard::Op;

pub(crate) fn model_schema() -> Value {
    let (name, integer, flag) = (
        json!({ "type": "string", "minLength": 1 }),
        json!({ "type": "integer" }),
        json!({ "type": "boolean" }),
    );
    let (value, guard) =
        (json!({ "type": ["integer", "boolean"] }), json!({ "$ref": "#/definitions/guard" }));
    let list = |items: &Value| json!({ "type": "array", "items": items });
    let object = |required: &[&str], properties: Value| {
        let notes = json!({ "^(_.*|\\$schema|name|description|narrative)$": true });
        json!({ "type": "object", "required": required, "properties": properties, "patternProperties": notes, "additionalProperties": false })
    };
    let invariant = |(kind, _, keys): (&str, &str, &[&str])| {
        let of_key = |key: &str| match key {
            "kind" => json!({ "const": kind }),
            "states" | "events" => list(&name),
            "min" | "max" => integer.clone(),
            "holds" => guard.clone(),
            _ => name.clone(),
        };
        object(&["kind"], keys.iter().map(|&key| (key, of_key(key))).collect())
    };
    let update = object(
        &["variable", "op"],
        json!({ "variable": name, "op": { "enum": ["set", "inc", "dec"] }, "value": value }),
    );
    let variable = json!({
        "name": name, "kind": { "enum": ["integer", "boolean"] }, "init": value, "min": integer, "max": integer,
        "monotonic": { "enum": ["inc", "dec"] }, "input": flag,
    });
    let resource = json!({ "resource": name, "acquireEvent": name, "releaseEvent": name, "failEvent": name });
    let mut schema = object(
        &["schemaVersion", "init", "states", "transitions"],
        json!({
            "schemaVersion": { "const": 1 },
            "sketch": flag,
            "init": name,
            "states": list(&object(&["id"], json!({ "id": name, "terminal": flag, "recovery": flag }))),
            "variables": list(&object(&["name", "kind"], variable)),
            "transitions": list(&object(&["from", "to"], json!({ "from": name, "event": name, "to": name, "guard": guard, "updates": list(&update) }))),
            "invariants": list(&json!({ "oneOf": KINDS.map(invariant) })),
            "concurrentPairs": list(&json!({ "type": "array", "items": name, "minItems": 2, "maxItems": 2 })),
            "independentEvents": list(&name),
            "idempotentEvents": list(&name),
            "boundaryChecks": list(&object(&["variable", "values"], json!({ "variable": name, "values": list(&integer) }))),
            "resourcePairs": list(&object(&["resource", "acquireEvent", "releaseEvent"], resource)),
            "allow": list(&name),
            "stateMapping": { "type": "object", "additionalProperties": name },
            "removedEvents": list(&name),
            "claimsSimpler": flag,
        }),
    );
    schema["definitions"]["guard"]["oneOf"] = json!([
        object(
            &["variable", "op", "value"],
            json!({ "variable": name, "op": { "enum": Op::WRITTEN.map(|(op, _)| op) }, "value": value })
        ),
        object(&["all"], json!({ "all": list(&guard) })),
        object(&["any"], json!({ "any": list(&guard) })),
        object(&["not"], json!({ "not": guard })),
        object(&["state"], json!({ "state": name })),
    ]);
    schema
}
