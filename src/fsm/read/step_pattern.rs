//! The keys of a `never-step` invariant.

use super::ModelReader;
use crate::fsm::model::StepPattern;
use crate::source::Fields;

impl<'a> ModelReader<'a> {
    pub(super) fn step_pattern(&mut self, fields: &Fields<'a>) -> Option<StepPattern> {
        if fields.get("event").is_none() && fields.get("to").is_none() {
            self.errors.required(fields, "from")?;
        }
        let [from, to] =
            ["from", "to"].map(|key| fields.get(key).and_then(|_| self.condition_at(fields, key)));
        Some(StepPattern { from, event: fields.get("event").and_then(|event| self.event(event)), to })
    }
}
