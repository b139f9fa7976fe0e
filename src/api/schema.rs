//! JSON Schemas of the public types, from which the TypeScript types and the MCP tools are made, and of the files that
//! people write.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::any_kind::CheckOptions;
use super::checkers::SCHEMAS;
use super::find_inputs::FoundInputs;
use super::present::Format;
use super::request::VERB_SCHEMAS;
use crate::report::{Code, Outline, Report, StoryStep};
use crate::source::shape::Shape;
use crate::util::job::Progress;
use crate::workspace::settings::SETTINGS;

/// A schema's name, and what makes it.
pub(super) type Named = (&'static str, fn() -> Value);

/// Each schema, by name.
pub fn schemas() -> Vec<(&'static str, Value)> {
    let mut all = vec![
        ("request", of_request()),
        ("check-options", of::<CheckOptions>()),
        ("inputs-details", of::<FoundInputs>()),
        ("report", of::<Report>()),
        ("story-step", of::<StoryStep>()),
        ("outline", of::<Outline>()),
        ("code", of::<Code>()),
        ("progress", of::<Progress>()),
        ("format", of::<Format>()),
        ("settings", of_format(&SETTINGS)),
    ];
    #[cfg(feature = "claims")]
    all.push(("baseline", of_format(&crate::batch::BASELINE)));
    all.extend(SCHEMAS.iter().copied().flatten().map(|(name, schema)| (*name, schema())));
    all
}

pub(super) fn of<T: JsonSchema>() -> Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<T>().to_value()
}

/// One choice for each verb.
fn of_request() -> Value {
    struct AnyRequest;

    impl JsonSchema for AnyRequest {
        fn schema_name() -> std::borrow::Cow<'static, str> {
            "AnyRequest".into()
        }

        fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
            let mut choices = Vec::new();
            for (name, schema) in VERB_SCHEMAS {
                let mut choice = schema(generator).to_value();
                choice["properties"]["verb"] = json!({ "const": name });
                let others = choice["required"].as_array().into_iter().flatten().cloned();
                choice["required"] = ["verb".into()].into_iter().chain(others).collect();
                choices.push(choice);
            }
            schemars::json_schema!({
                "description": "What the core is asked: a verb, its inputs and its options.",
                "oneOf": choices,
            })
        }
    }

    of::<AnyRequest>()
}

/// For a file that people write.
pub(super) fn of_format(shape: &Shape) -> Value {
    with_dialect(of_shape(shape))
}

pub(super) fn with_dialect(mut schema: Value) -> Value {
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema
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
