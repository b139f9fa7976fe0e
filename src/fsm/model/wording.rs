//! How reports name the parts of a model.

use std::sync::Arc;

use super::{EventId, Group, Model, Role, StateId, VariableId};
use crate::fsm::details::Notation;
use crate::report::Vars;
use crate::util::wording::{listed, quoted};

impl Model {
    /// Some of the variables, by name, out of the values of all.
    pub(in crate::fsm) fn vars(&self, values: &[i64], chosen: impl IntoIterator<Item = VariableId>) -> Vars {
        let named = |id: VariableId| (self.variables[id].name.clone(), self.variables[id].value(values[id]));
        Vars(chosen.into_iter().filter(|&id| self.variables[id].role != Role::State).map(named).collect())
    }

    pub(in crate::fsm) fn all_vars(&self, values: &[i64]) -> Vars {
        self.vars(
            values,
            self.declared_variables().filter(|(_, variable)| !variable.is_input).map(|(id, _)| id),
        )
    }

    /// Empty for no event.
    pub(in crate::fsm) fn event_name(&self, event: EventId) -> &str {
        self.events.get(event).map_or("", |name| name)
    }

    /// `A & B`, for states that are active together.
    pub(in crate::fsm) fn joined_name(&self, states: &[StateId]) -> Arc<str> {
        match states {
            [state] => self.states[*state].name.clone(),
            _ => Vec::from_iter(states.iter().map(|&state| &*self.states[state].name)).join(" & ").into(),
        }
    }

    /// The name of a state in a finding about all copies of its machine: `P.Idle` for `P[1].Idle`.
    pub(in crate::fsm) fn written_name(&self, state: StateId) -> Arc<str> {
        let machine = self.machine_of(state);
        match machine.copy {
            Some(_) => format!("{}.{}", machine.written_name, self.states[state].id).into(),
            None => self.states[state].name.clone(),
        }
    }

    /// How its author declares something: as it is said for JSON, or in a comment.
    pub(in crate::fsm) fn how_to(&self, for_json: &str, declaration: &str) -> String {
        quoted(&match self.notation {
            Notation::Json => for_json.to_owned(),
            Notation::Table | Notation::Arrows => format!("<!-- groundcheck: {declaration} -->"),
            Notation::Mermaid | Notation::Flowchart => format!("%% groundcheck: {declaration}"),
            Notation::Plantuml => format!("' groundcheck: {declaration}"),
            Notation::Xstate | Notation::Graphviz => format!("// groundcheck: {declaration}"),
        })
    }

    pub(in crate::fsm) fn quote_state(&self, state: StateId) -> String {
        quoted(&self.states[state].name)
    }

    /// "`A`", or "`A` and `B`" for states that are active together.
    pub(in crate::fsm) fn quote_states(&self, states: &[StateId]) -> String {
        listed(states.iter().map(|&state| self.quote_state(state)), "and")
    }

    /// The states of a configuration.
    pub(in crate::fsm) fn quote_place(&self, values: &[i64]) -> String {
        self.quote_states(&self.active_states(values))
    }

    /// "the machine", or "the system" if there are several.
    pub(in crate::fsm) fn subject(&self) -> &'static str {
        if self.machines.len() == 1 { "the machine" } else { "the system" }
    }

    pub(in crate::fsm) fn quote_event(&self, event: EventId) -> String {
        self.events.get(event).map_or_else(|| "the step with no event".to_owned(), |name| quoted(name))
    }

    /// "`go` in `IDLE`"
    pub(in crate::fsm) fn quote_group(&self, group: &Group) -> String {
        format!("{} in {}", self.quote_event(group.event), self.quote_state(group.from))
    }
}
