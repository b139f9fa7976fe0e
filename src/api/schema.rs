//! JSON Schemas of the public types, and of the files that people write. The npm package's TypeScript types are made from the former.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};

use serde_json::{Value, json};

use crate::source::shape::Shape;
use crate::workspace::settings::SETTINGS;
use crate::{Code, Format, Outline, Progress, Report, claims, envelope, fsm, record, repro, trace};

/// Each schema, by name.
pub fn schemas() -> Vec<(&'static str, Value)> {
    fn of<T: JsonSchema>() -> Schema {
        SchemaSettings::draft07().into_generator().into_root_schema_for::<T>()
    }
    [
        ("report", of::<Report>()),
        ("model-options", of::<fsm::Options>()),
        ("model-details", of::<fsm::Details>()),
        ("convert-options", of::<fsm::ConvertOptions>()),
        ("convert-details", of::<fsm::ConvertDetails>()),
        ("envelope-options", of::<envelope::Options>()),
        ("envelope-details", of::<envelope::Details>()),
        ("seal-options", of::<envelope::SealOptions>()),
        ("seal-details", of::<envelope::SealDetails>()),
        ("reproduction-details", of::<repro::Details>()),
        ("record-options", of::<record::Options>()),
        ("record-details", of::<record::Details>()),
        ("conversation-options", of::<record::ConversationOptions>()),
        ("conversation-details", of::<record::ConversationDetails>()),
        ("search-options", of::<record::SearchOptions>()),
        ("search-details", of::<record::SearchDetails>()),
        ("pending-details", of::<record::PendingDetails>()),
        ("claims-details", of::<claims::Details>()),
        ("registry-options", of::<claims::RegistryOptions>()),
        ("registry-details", of::<claims::RegistryDetails>()),
        ("trace-details", of::<trace::Details>()),
        ("append-details", of::<trace::AppendDetails>()),
        ("repair-details", of::<trace::RepairDetails>()),
        ("paths-options", of::<trace::PathsOptions>()),
        ("paths-details", of::<trace::PathsDetails>()),
        ("rank-options", of::<trace::RankOptions>()),
        ("rank-details", of::<trace::RankDetails>()),
        ("outline", of::<Outline>()),
        ("code", of::<Code>()),
        ("progress", of::<Progress>()),
        ("format", of::<Format>()),
    ]
    .map(|(name, schema)| (name, schema.to_value()))
    .into_iter()
    .chain(
        [
            ("model", fsm::model_schema()),
            ("record", of_shape(&record::RECORD)),
            ("settings", of_shape(&SETTINGS)),
        ]
        .map(|(name, mut schema)| {
            schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
            (name, schema)
        }),
    )
    .collect()
}

/// What a shape tests with a function is only described.
fn of_shape(shape: &Shape) -> Value {
    let list = |items, least: usize, most: usize| json!({ "type": "array", "items": of_shape(items), "minItems": least, "maxItems": most.min(u32::MAX as usize) });
    match *shape {
        Shape::Text(_, what) => json!({ "type": "string", "description": what }),
        Shape::Trimmed(most) => {
            json!({ "type": "string", "minLength": 1, "description": format!("at most {most} characters") })
        }
        Shape::Choice(words) => json!({ "enum": words }),
        Shape::Other(_, what) => json!({ "description": what }),
        Shape::Integer(least) => json!({ "type": "integer", "minimum": least }),
        Shape::List(items, least, most) => list(items, least, most),
        Shape::Map(values) => json!({ "type": "object", "additionalProperties": of_shape(values) }),
        Shape::OneOrList(one, most) => json!({ "anyOf": [of_shape(one), list(one, 1, most)] }),
        Shape::OrNull(shape) => json!({ "anyOf": [of_shape(shape), { "type": "null" }] }),
        Shape::Object { required, optional, accepts } => json!({
            "type": "object",
            "required": Value::from_iter(required.iter().map(|(key, _)| *key)),
            "properties": Value::from_iter(required.iter().chain(optional).map(|(key, shape)| (*key, of_shape(shape)))),
            "additionalProperties": accepts(""),
        }),
    }
}
