//! Transitions, with their guards and updates.

use super::ModelReader;
use crate::fsm::guard::{Guard, GuardComparison, Op};
use crate::fsm::model::{Change, NO_EVENT, STATE, StateId, Transition, Update, VariableId, effects_of};
use crate::source::{Field, Fields, ParseError, Value};
use crate::util::wording::{listed, quoted};

const GUARD_FORMS: &str = "Write `{variable, op, value}`, `{all: [..]}`, `{any: [..]}` or `{not: guard}`.";

impl<'a> ModelReader<'a> {
    pub(super) fn transition(&mut self, item: Field<'a>) -> Option<Transition> {
        let fields =
            self.errors.object(item, "a transition", &["from", "event", "to", "guard", "updates"])?;
        let [from, to] = ["from", "to"].map(|key| self.state_at(&fields, key));
        let event = fields.get("event").and_then(|event| self.errors.name(event)).map(|name| {
            let id = self.events.intern(name);
            if id == self.model.events.len() {
                self.model.events.push(name.into());
            }
            id
        });
        let guard = fields.get("guard").and_then(|guard| self.guard(guard));
        let updates = self.list(fields.get("updates"), Self::update);
        Some(Transition {
            from: from?,
            event: event.unwrap_or(NO_EVENT),
            enabled: None,
            to: to?,
            guard,
            effects: effects_of(&updates),
            updates,
            span: item.span(),
            guard_span: fields.get("guard").unwrap_or(item).span(),
        })
    }

    pub(super) fn state_at(&mut self, fields: &Fields<'a>, key: &str) -> Option<StateId> {
        let field = self.errors.required(fields, key)?;
        self.states.find(&mut self.errors, field)
    }

    pub(super) fn variable_of(&mut self, fields: &Fields<'a>) -> Option<VariableId> {
        let field = self.errors.required(fields, "variable")?;
        self.variables.find(&mut self.errors, field)
    }

    /// Reads the name of a variable that must be part of the configuration, and so cannot be an input.
    pub(super) fn kept_variable(&mut self, fields: &Fields<'a>) -> Option<VariableId> {
        let id = self.variable_of(fields)?;
        if let Some(input) = self.model.variables.get(id).filter(|variable| variable.is_input) {
            let message = format!(
                "{} is an input: it keeps no value, so only a transition's guard can read it",
                quoted(&input.name)
            );
            self.errors.add(|| {
                ParseError::new(
                    fields.span,
                    message,
                    "Make it a variable that transitions update, or leave it out here.",
                )
            });
        }
        Some(id)
    }

    pub(super) fn guard(&mut self, field: Field<'a>) -> Option<Guard> {
        if !matches!(field.node.value, Value::Object(_)) {
            let message = format!("a guard must be an object, but this is {}", field.node.describe());
            self.errors.add(|| ParseError::new(field.span(), message, GUARD_FORMS));
            return None;
        }
        let keys: &[&str] = if self.is_in_invariant {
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
            ["state"] => Some(Guard::Compare(GuardComparison {
                variable: STATE,
                op: Op::Equal,
                value: self.state_at(&fields, "state")? as i64,
            })),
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

    fn comparison(&mut self, fields: &Fields<'a>) -> Option<GuardComparison> {
        let variable =
            if self.is_in_invariant { self.kept_variable(fields) } else { self.variable_of(fields) };
        let op = self.errors.required(fields, "op").and_then(|field| {
            let op = self.errors.choice(field, &Op::WRITTEN)?;
            self.suits_variable(variable, field, matches!(op, Op::Equal | Op::NotEqual), "`==` or `!=`")
                .then_some(op)
        });
        let value = self.errors.required(fields, "value").and_then(|field| self.operand(field, variable));
        Some(GuardComparison { variable: variable?, op: op?, value: value? })
    }

    fn update(&mut self, item: Field<'a>) -> Option<Update> {
        let fields = self.errors.object(item, "an update", &["variable", "op", "value"])?;
        let variable = self.kept_variable(&fields);
        let sign = self.errors.required(&fields, "op").and_then(|field| {
            let sign = self.errors.choice(field, &[("set", None), ("inc", Some(1)), ("dec", Some(-1))])?;
            self.suits_variable(variable, field, sign.is_none(), "`set`").then_some(sign)
        });
        let value = fields.get("value").and_then(|field| self.operand(field, variable));
        let change = match sign? {
            None => Change::Set(value.unwrap_or(0)),
            Some(sign) => Change::Add(sign * value.unwrap_or(1)),
        };
        Some(Update { variable: variable?, change, span: item.span() })
    }

    /// The value in a guard or an update, where `true` is 1 and `false` is 0.
    fn operand(&mut self, field: Field, variable: Option<VariableId>) -> Option<i64> {
        if let Value::Bool(flag) = field.node.value {
            return Some(flag.into());
        }
        let is_bit = matches!(field.node.integer(), Some(0 | 1));
        self.suits_variable(variable, field, is_bit, "`true` or `false`")
            .then(|| self.errors.integer(field))?
    }

    /// Adds an error, and gives false, if the variable is a boolean and `field` does not suit one.
    fn suits_variable(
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
