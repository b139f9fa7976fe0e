//! Reads a JSON document as a [`Model`], or else gives all of its errors.

mod invariants;
mod properties;
#[cfg(feature = "schema")]
pub(super) mod schema;
mod scope;
mod transitions;

use scope::Scope;

use super::inputs;
use super::model::{Direction, Model, State, Variable};
use crate::report::{Code, Severity};
use crate::source::{Field, Fields, Node, ParseError, ParseErrors, Value};
use crate::util::wording::quoted;

pub(super) const MODEL_INVALID: Code = Code {
    code: "MODEL_INVALID",
    severity: Severity::Error,
    title: "The model cannot be read",
    explanation: "The input holds no machine that can be read, or it has an unknown or repeated key, a name that is not declared, \
        a repeated id or a value of the wrong type. Nothing is checked, because skipping the faulty part \
        could drop an invariant and pass a broken machine. All faults are reported at once.",
    example: r#"{ "schemaVersion": 1, "init": "IDLE",
  "states": [{ "id": "IDLE" }, { "id": "DONE", "terminal": true }],
  "transitions": [{ "from": "IDLE", "event": "finish", "to": "DOEN" }] }"#,
};

const MODEL_KEYS: &[&str] = &[
    "schemaVersion", "init", "states", "transitions", "variables", "sketch", "invariants", "concurrentPairs",
    "independentEvents", "idempotentEvents", "boundaryChecks", "resourcePairs", "allow", "stateMapping",
    "removedEvents", "claimsSimpler",
];
/// The keys that say what is to be checked, and not what the machine does.
pub(super) const PROPERTY_KEYS: &[&str] = MODEL_KEYS.split_at(6).1;

/// Keys of later logicprobe versions.
const UNSUPPORTED_KEYS: &[&str] = &["cost", "weight", "onEntry", "onExit", "maxTicks", "tickEvents"];

fn is_annotation(key: &str) -> bool {
    key.starts_with('_') || matches!(key, "$schema" | "name" | "description" | "narrative")
}

/// After an error the model may be in any state: reading goes on only to find the other errors.
struct ModelReader<'a> {
    errors: ParseErrors,
    model: Model,
    states: Scope<'a>,
    variables: Scope<'a>,
    events: Scope<'a>,
    /// The guard that is being read is an invariant's, which may name a state and no input.
    is_in_invariant: bool,
}

pub(super) fn read_model<'a>(document: &'a Node<'a>, errors: ParseErrors) -> Result<Model, ParseErrors> {
    let mut this = ModelReader {
        errors: ParseErrors { is_annotation: Some(is_annotation), unsupported: UNSUPPORTED_KEYS, ..errors },
        model: Model::default(),
        states: Scope::new("state"),
        variables: Scope::new("variable"),
        events: Scope::new("event"),
        is_in_invariant: false,
    };
    this.document(document);
    let mut model = this.errors.finish(this.model)?;
    model.group_transitions();
    inputs::eliminate(&mut model)?;
    Ok(model)
}

impl<'a> ModelReader<'a> {
    fn document(&mut self, document: &'a Node<'a>) -> Option<()> {
        let root = self.errors.object(Field::root(document), "a model", MODEL_KEYS)?;
        if let Some(version) = self.errors.required(&root, "schemaVersion")
            && version.node.integer() != Some(1)
        {
            self.errors.mismatch::<()>(version, "the number 1");
        }
        self.declare_states(&root);
        self.declare_variables(&root);
        if let Some(init) = self.errors.required(&root, "init") {
            self.model.init = self.states.find(&mut self.errors, init).unwrap_or_default();
            self.model.init_span = init.span();
        }
        let transitions = self.errors.required(&root, "transitions");
        self.model.transitions = self.list(transitions, Self::transition);
        self.model.is_sketch = self.is_set(&root, "sketch");
        self.properties(&root);
        Some(())
    }

    fn is_set(&mut self, fields: &Fields<'a>, key: &str) -> bool {
        fields.get(key).and_then(|flag| self.errors.flag(flag)) == Some(true)
    }

    /// Reads each item of a list, and keeps those that have no error.
    fn list<T>(
        &mut self,
        list: Option<Field<'a>>,
        read: impl Fn(&mut Self, Field<'a>) -> Option<T>,
    ) -> Vec<T> {
        self.errors.items(list).filter_map(|item| read(self, item)).collect()
    }

    fn declare_states(&mut self, root: &Fields<'a>) {
        let list = self.errors.required(root, "states");
        if let Some(list) = list.filter(Field::is_empty_list) {
            self.errors.mismatch::<()>(list, "a list of at least one state");
        }
        self.model.states = self.list(list, Self::state);
        self.states.is_partial = self.model.states.is_empty() || lost_some(list, self.model.states.len());
    }

    fn state(&mut self, item: Field<'a>) -> Option<State> {
        if let Value::Text(name) = &item.node.value {
            let help =
                format!("Write it as {}.", quoted(&format!("{{ \"id\": {} }}", serde_json::json!(name))));
            self.errors.add(|| {
                ParseError::new(item.span(), "a state must be an object, but this is a string", help)
            });
            return None;
        }
        let fields = self.errors.object(item, "a state", &["id", "terminal", "recovery"])?;
        let [terminal, recovery] = ["terminal", "recovery"].map(|key| self.is_set(&fields, key));
        let id = self.errors.required(&fields, "id")?;
        let name = self.states.declare(&mut self.errors, id)?.into();
        Some(State { name, terminal, recovery, span: item.span(), groups: 0..0 })
    }

    fn declare_variables(&mut self, root: &Fields<'a>) {
        let list = root.get("variables");
        self.model.variables = self.list(list, Self::variable);
        self.variables.is_partial =
            root.misspells("variables") || lost_some(list, self.model.variables.len());
    }

    fn variable(&mut self, item: Field<'a>) -> Option<Variable> {
        let fields = self.errors.object(
            item,
            "a variable",
            &["name", "kind", "init", "min", "max", "monotonic", "input"],
        )?;
        let is_input = self.is_set(&fields, "input");
        let errors = &mut self.errors;
        let name = errors.required(&fields, "name").and_then(|name| self.variables.declare(errors, name));
        let kind = errors.required(&fields, "kind");
        let is_boolean = kind.and_then(|kind| errors.choice(kind, &[("integer", false), ("boolean", true)]));
        let init = if is_input { fields.get("init") } else { errors.required(&fields, "init") };
        let init = init.and_then(|init| {
            let value = if is_boolean? { i64::from(errors.flag(init)?) } else { errors.integer(init)? };
            Some((value, init.span()))
        });
        let [min, max] = [("min", 0), ("max", 1)].map(|(key, of_boolean)| {
            let field = fields.get(key)?;
            let bound = errors.integer(field)?;
            if is_boolean == Some(true) && bound != of_boolean {
                let message = format!("a boolean cannot have `{key}` {bound}");
                errors.add(|| {
                    ParseError::new(field.span(), message, "Remove it, or make the variable an integer.")
                });
                return None;
            }
            Some(bound)
        });
        let directions = [("inc", Direction::Up), ("dec", Direction::Down)];
        let monotonic = fields.get("monotonic").and_then(|field| errors.choice(field, &directions));
        if is_input && let Some(field) = fields.get("monotonic") {
            errors.add(|| {
                ParseError::new(
                    field.span(),
                    "an input has any value at each step, so it cannot be monotonic",
                    "Remove one of the two.",
                )
            });
        }
        let variable = Variable {
            name: name?.into(),
            is_boolean: is_boolean == Some(true),
            is_input,
            init: init.map_or(0.max(min.unwrap_or(0)).min(max.unwrap_or(i64::MAX)), |(value, _)| value),
            min,
            max,
            monotonic,
            span: item.span(),
        };
        let domain = variable.domain();
        if domain.low > domain.high {
            let message = format!("`min` {} is above `max` {}", domain.low, domain.high);
            errors.add(|| ParseError::new(item.span(), message, "Swap them, or correct one."));
        } else if let Some((init, span)) = init.filter(|(init, _)| !domain.contains(*init)) {
            let (side, bound) =
                if init < domain.low { ("below `min`", domain.low) } else { ("above `max`", domain.high) };
            let help = "Start inside the bounds, or widen them.";
            errors.add(|| ParseError::new(span, format!("`init` {init} is {side} {bound}"), help));
        }
        Some(variable)
    }
}

/// Whether a list declares names that could not be read.
fn lost_some(list: Option<Field>, read: usize) -> bool {
    list.is_some_and(|list| !matches!(&list.node.value, Value::List(items) if items.len() == read))
}
