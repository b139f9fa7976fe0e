//! Guards, and the conditions of invariants.

use serde_json::Value as Json;

use super::ModelReader;
use super::expressions::Readable;
use crate::fsm::expression::{Operator, Syntax, parse_expression};
use crate::fsm::guard::{Guard, GuardComparison, Op};
use crate::fsm::model::{Condition, VariableId};
use crate::source::{Field, Fields, ParseError, Value};
use crate::util::wording::{listed, quoted};

const GUARD_FORMS: &str = "Write `{variable, op, value}`, `{all: [..]}`, `{any: [..]}` or `{not: guard}`.";

/// A guard of any form, as messages quote it.
pub(in crate::fsm) fn guard_text(guard: &Json) -> String {
    let joined =
        |parts: &Json, join: &str, of_none: &str| match parts.as_array().map_or(&[][..], Vec::as_slice) {
            [] => of_none.to_owned(),
            [only] => guard_text(only),
            parts => {
                let bracketed = |text: String| {
                    if text.contains("||") || text.contains(" or ") { format!("({text})") } else { text }
                };
                Vec::from_iter(parts.iter().map(guard_text).map(bracketed)).join(join)
            }
        };
    match guard {
        Json::String(text) => text.clone(),
        Json::Object(members) if members.contains_key("all") => joined(&guard["all"], " && ", "true"),
        Json::Object(members) if members.contains_key("any") => joined(&guard["any"], " || ", "false"),
        Json::Object(members) if members.contains_key("not") => format!("!({})", guard_text(&guard["not"])),
        Json::Object(members) if members.contains_key("state") => {
            format!("in({})", guard_text(&guard["state"]))
        }
        Json::Object(_) => {
            match (guard_text(&guard["variable"]), guard_text(&guard["op"]), &guard["value"]) {
                (name, op, Json::Bool(value)) => {
                    if *value == (op == "==") {
                        name
                    } else {
                        format!("!{name}")
                    }
                }
                (name, op, value) => format!("{name} {op} {}", guard_text(value)),
            }
        }
        _ => guard.to_string(),
    }
}

impl<'a> ModelReader<'a> {
    pub(super) fn condition_at(&mut self, fields: &Fields<'a>, key: &str) -> Option<Condition> {
        let field = self.errors.required(fields, key)?;
        if !matches!(&field.node.value, Value::List(items) if !items.is_empty()) {
            return self.condition(field);
        }
        let (guards, names): (_, Vec<_>) =
            self.list(Some(field), Self::condition).into_iter().map(|part| (part.guard, part.quoted)).unzip();
        Some(Condition { guard: Guard::Any(guards), quoted: listed(names, "or") })
    }

    /// A state's name, or in version 2 any guard.
    fn condition(&mut self, field: Field<'a>) -> Option<Condition> {
        if self.is_version_2 && field.node.text().and_then(|name| self.find_states(name)).is_none() {
            let guard = self.guard(field)?;
            // `in(P.Idle)` is called by its state, as the runs in a report are.
            let state = match guard {
                Guard::Compare(comparison) if comparison.op == Op::Equal => {
                    self.model.state_compared(comparison)
                }
                _ => None,
            };
            let quoted = match state {
                Some(state) => self.model.quote_state(state),
                None => quoted(&guard_text(&field.node.to_json())),
            };
            return Some(Condition { guard, quoted });
        }
        let states = self.states_named(field)?;
        let states = self.of_current_copy(states);
        let name = match states[..] {
            [state] => self.model.states[state].name.clone(),
            _ => self.model.written_name(states[0]),
        };
        Some(Condition { guard: self.model.in_any(states), quoted: quoted(&name) })
    }

    pub(super) fn guard(&mut self, field: Field<'a>) -> Option<Guard> {
        if self.is_version_2
            && let Some(text) = field.node.text()
        {
            let syntax = self.placed(field, parse_expression(text))?;
            return self.guard_of(field, &syntax);
        }
        self.spend(1, field.span())?;
        if !matches!(field.node.value, Value::Object(_)) {
            let message = format!("a guard must be an object, but this is {}", field.node.describe());
            self.errors.add(|| ParseError::new(field.span(), message, GUARD_FORMS));
            return None;
        }
        let keys: &[&str] = if self.is_version_2 || self.readable == Readable::Configuration {
            &["variable", "op", "value", "all", "any", "not", "state"]
        } else {
            &["variable", "op", "value", "all", "any", "not"]
        };
        let fields = self.errors.object(field, "a guard", keys)?;
        let comparison_key = ["variable", "op", "value"].into_iter().find(|key| fields.get(key).is_some());
        let connectives = keys[3..].iter().copied().filter(|key| fields.get(key).is_some());
        match comparison_key.into_iter().chain(connectives).collect::<Vec<_>>()[..] {
            ["all"] => Some(Guard::All(self.list(fields.get("all"), Self::guard))),
            ["any"] => Some(Guard::Any(self.list(fields.get("any"), Self::guard))),
            ["not"] => Some(Guard::Not(Box::new(self.guard(fields.get("not")?)?))),
            ["state"] => {
                let states = self.states_named(fields.get("state")?)?;
                let states = self.of_current_copy(states);
                Some(self.model.in_any(states))
            }
            [_] if self.needs_expression(&fields) => self.comparison_by_expression(&fields),
            [_] => self.comparison(&fields).map(Guard::Compare),
            [] if keys[3..].iter().any(|key| fields.misspells(key)) => None,
            [] => {
                self.errors.add(|| ParseError::new(field.span(), "this guard has no condition", GUARD_FORMS));
                None
            }
            ref forms => {
                let message = format!(
                    "a guard has one form, but this has {}",
                    listed(forms.iter().map(|key| quoted(key)), "and")
                );
                self.errors.add(|| {
                    ParseError::new(
                        field.span(),
                        message,
                        "Make each a guard of its own, under `all` or `any`.",
                    )
                });
                None
            }
        }
    }

    fn guard_of(&mut self, field: Field<'a>, syntax: &Syntax) -> Option<Guard> {
        let resolved = self.resolve(syntax, None);
        Some(Guard::of(self.placed(field, resolved)?.expression))
    }

    /// Whether a comparison or an update in the form of version 1 has more than a plain variable and a number.
    pub(super) fn needs_expression(&self, fields: &Fields<'a>) -> bool {
        let name = fields.get("variable").and_then(|field| field.node.text());
        let has_text_value = fields.get("value").is_some_and(|value| value.node.text().is_some());
        self.is_version_2 && name.is_some_and(|name| has_text_value || self.visible_scalar(name).is_none())
    }

    fn comparison_by_expression(&mut self, fields: &Fields<'a>) -> Option<Guard> {
        let [variable, op, value] = ["variable", "op", "value"].map(|key| self.errors.required(fields, key));
        let (left, op) = (Syntax::Path(self.path_in(variable?)?), self.errors.choice(op?, &Op::WRITTEN)?);
        let right = self.syntax_in(value?)?;
        self.guard_of(variable?, &Syntax::Chain(Box::new(left), vec![(Operator::Compare(op), right)]))
    }

    fn comparison(&mut self, fields: &Fields<'a>) -> Option<GuardComparison> {
        let variables = if self.readable == Readable::Configuration {
            self.kept_variables_at(fields)
        } else {
            self.variables_at(fields)
        };
        let variable = variables.and_then(|variables| variables.first().copied());
        let op = self.errors.required(fields, "op").and_then(|field| {
            let op = self.errors.choice(field, &Op::WRITTEN)?;
            self.suits_variable(variable, field, matches!(op, Op::Equal | Op::NotEqual), "`==` or `!=`")
                .then_some(op)
        });
        let value = self.errors.required(fields, "value").and_then(|field| self.operand(field, variable));
        Some(GuardComparison { variable: variable?, op: op?, value: value? })
    }

    /// The value in a guard or an update, where `true` is 1 and `false` is 0.
    pub(super) fn operand(&mut self, field: Field, variable: Option<VariableId>) -> Option<i64> {
        if let Value::Bool(flag) = field.node.value {
            return Some(flag.into());
        }
        let is_bit = matches!(field.node.integer(), Some(0 | 1));
        self.suits_variable(variable, field, is_bit, "`true` or `false`")
            .then(|| self.errors.integer(field))?
    }

    /// Adds an error, and gives false, if the variable is a boolean and `field` does not suit one.
    pub(super) fn suits_variable(
        &mut self,
        variable: Option<VariableId>,
        field: Field,
        suits_boolean: bool,
        wanted: &str,
    ) -> bool {
        let boolean = variable.map(|id| &self.model.variables[id]).filter(|variable| variable.is_boolean);
        let Some(boolean) = boolean else { return true };
        if suits_boolean {
            return true;
        }
        self.errors.add(|| {
            let message = format!(
                "{} is a boolean and takes {wanted}, not {}",
                quoted(&boolean.name),
                field.node.describe()
            );
            ParseError::new(
                field.span(),
                message,
                format!("Write {wanted}, or make the variable an integer."),
            )
        });
        false
    }
}
