//! The variables of an XState machine, which come from its context and not from its labels.

use serde_json::Value;

use super::declared::values_of;
use super::{Variable, Variables};
use crate::source::Span;

impl Variables<'_> {
    /// Whether a property or a declaration may need the value of this name.
    pub(in crate::fsm::notation) fn is_watched(&self, name: &str) -> bool {
        self.watched.contains(name) || self.find(name, None).is_some()
    }

    pub(in crate::fsm::notation) fn is_declared_input(&self, name: &str) -> bool {
        self.find(name, None).is_some_and(|position| self.all[position].declares("input"))
    }

    /// Adds a variable with the keys of a JSON model. If it is also declared, that gives its bounds. The result is the
    /// place of a declaration whose first value is not the one that is `written` in the context.
    pub(in crate::fsm::notation) fn add_field(
        &mut self,
        name: &str,
        mut keys: Value,
        written: &Value,
        span: Span,
    ) -> Option<Span> {
        let position = self.find(name, None).unwrap_or_else(|| {
            self.add(Variable { name: name.to_owned(), span, is_of_model: true, ..Variable::default() })
        });
        self.spellings.insert(format!("context.{name}"), name.to_owned());
        let values = values_of(&keys);
        self.add_symbols(&values);
        let variable = &mut self.all[position];
        let declared = variable.declared.take().unwrap_or_default();
        variable.is_integer = keys["kind"] == "integer";
        if variable.is_integer && !declared.is_null() {
            for key in ["min", "max", "monotonic"] {
                keys[key] = declared[key].clone();
            }
        }
        (variable.values, variable.declared) = (values, Some(keys));
        (variable.is_written, variable.may_be_negative) = (true, true);
        if declared["init"].is_null() || declared["init"] == *written { None } else { Some(variable.span) }
    }

    /// Notes a field that is no variable, since what some action does to it is not known.
    pub(in crate::fsm::notation) fn add_lost_field(&mut self, name: &str) {
        self.lost_fields.push(name.to_owned());
    }
}
