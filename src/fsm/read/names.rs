//! Finds the states, variables and events that keys of the document name.

use std::sync::Arc;

use super::ModelReader;
use super::expressions::Readable;
use super::machines::Process;
use super::variables::{Declared, Variables};
use crate::fsm::expression::{Expression, Syntax};
use crate::fsm::model::{MachineId, StateId, VariableId};
use crate::source::{Field, Fields};
use crate::util::suggest::suggest;
use crate::util::wording::{listed, quoted};

/// A name is seldom more than a few words, and each try to split it looks at all of it.
const MAX_DOTS: usize = 16;

impl<'a> ModelReader<'a> {
    pub(super) fn process(&self, machine: MachineId) -> &Process<'a> {
        &self.processes[self.process_of[machine]]
    }

    /// `None` until they are declared. After an error in one copy, the later ones have the first one's.
    pub(super) fn variables_of(&self, machine: MachineId) -> Option<&Variables<'a>> {
        let process = self.process(machine);
        process.variables.get(machine - process.machines.start).or(process.variables.first())
    }

    pub(super) fn own_state(&self, machine: MachineId, id: &str) -> Option<StateId> {
        Some(self.model.machines[machine].states.start + self.process(machine).states.get(id)?)
    }

    /// What a bare id stands for: a state of the current machine, or else of each copy of the only one that has it.
    pub(super) fn states_with_id(&self, id: &str) -> Option<Vec<StateId>> {
        if let Some(state) = self.current.and_then(|machine| self.own_state(machine, id)) {
            return Some(vec![state]);
        }
        let &[process] = &self.processes_by_state.get(id)?[..] else { return None };
        self.processes[process].machines.clone().map(|machine| self.own_state(machine, id)).collect()
    }

    /// The states that `State`, `P.State` or `P[1].State` stands for. There is at least one.
    pub(super) fn find_states(&self, name: &str) -> Option<Vec<StateId>> {
        let qualified = |(dot, _)| {
            let machines = self.machines_by_name.get(&name[..dot])?.clone();
            machines.map(|machine| self.own_state(machine, &name[dot + 1..])).collect()
        };
        self.states_with_id(name).or_else(|| name.match_indices('.').take(MAX_DOTS).find_map(qualified))
    }

    /// As [`Self::find_states`], with an error if there is none. In version 1, only the machine's own states count.
    pub(super) fn states_named(&mut self, field: Field<'a>) -> Option<Vec<StateId>> {
        if !self.is_version_2 {
            return Some(vec![self.own_state_named(field)?]);
        }
        let name = self.errors.name(field)?;
        let Some(states) = self.find_states(name) else {
            let (message, help) = self.unknown_state(name);
            return self.add_error(field.span(), message, help);
        };
        self.spend(states.len(), field.span())?;
        Some(states)
    }

    pub(super) fn own_state_named(&mut self, field: Field<'a>) -> Option<StateId> {
        let machine = self.current?;
        let position = self.processes[self.process_of[machine]].states.find(&mut self.errors, field)?;
        Some(self.model.machines[machine].states.start + position)
    }

    /// The message and the help for a name that stands for no state.
    pub(super) fn unknown_state(&self, name: &str) -> (String, String) {
        let qualified = |process: usize, id: &str| {
            format!("{}.{id}", self.model.machines[self.processes[process].machines.start].written_name)
        };
        if let Some(processes) = self.processes_by_state.get(name) {
            let choices = listed(processes.iter().map(|&process| quoted(&qualified(process, name))), "or");
            return (format!("several machines have a state {}", quoted(name)), format!("Write {choices}."));
        }
        let mut names = Vec::new();
        for (position, process) in self.processes.iter().enumerate() {
            names.extend(
                process
                    .states
                    .names()
                    .map(|id| if name.contains('.') { qualified(position, id) } else { id.to_owned() }),
            );
        }
        (format!("there is no state {}", quoted(name)), suggest(name, names.iter().map(|name| &**name)))
    }

    /// The variable that a bare name stands for: the current machine's own, or else a shared one. An invariant may also
    /// name that of the only machine which has it.
    pub(super) fn visible_variable(&self, name: &str) -> Option<&Declared> {
        let of = |machine: MachineId| self.variables_of(machine)?.get(name);
        let visible = self.current.and_then(of).or(self.shared_variables.get(name));
        if visible.is_some() || self.current.is_some() || self.readable != Readable::Configuration {
            return visible;
        }
        let mut having =
            self.processes.iter().filter_map(|process| Some((process, of(process.machines.start)?)));
        match (having.next(), having.next()) {
            (Some((process, declared)), None) if !process.has_copies => Some(declared),
            _ => None,
        }
    }

    pub(super) fn visible_scalar(&self, name: &str) -> Option<VariableId> {
        self.visible_variable(name).filter(|declared| declared.array.is_none()).map(|declared| declared.first)
    }

    /// What the key `variable` stands for: one variable, or each element of an array, in each copy.
    pub(super) fn variables_at(&mut self, fields: &Fields<'a>) -> Option<Vec<VariableId>> {
        let field = self.errors.required(fields, "variable")?;
        let name = self.errors.name(field)?;
        if let Some(declared) = self.visible_variable(name) {
            return Some(declared.variables());
        }
        if !self.is_version_2 {
            // The name is unknown, and this says so.
            self.processes[self.process_of[self.current?]]
                .variables
                .first()?
                .names
                .find(&mut self.errors, field);
            return None;
        }
        let of_each_copy = |(machine, name): (&str, &str)| {
            let each = |machine| Some(self.variables_of(machine)?.get(name)?.variables());
            self.machines_by_name.get(machine)?.clone().map(each).collect::<Option<Vec<_>>>()
        };
        // The machine's name may have dots in it, and so may the variable's.
        let mut splits =
            name.match_indices('.').take(MAX_DOTS).map(|(dot, _)| (&name[..dot], &name[dot + 1..]));
        if let Some(variables) = splits.find_map(of_each_copy) {
            return Some(variables.concat());
        }
        let path = self.path_in(field)?;
        let resolved = self.resolve(&Syntax::Path(path), None);
        match self.placed(field, resolved)?.expression {
            Expression::Variable(variable) => Some(vec![variable]),
            _ => self.errors.mismatch(field, "a variable, an array, or an element with a constant index"),
        }
    }

    /// As [`Self::variables_at`], for variables that must be part of the configuration, and so cannot be inputs.
    pub(super) fn kept_variables_at(&mut self, fields: &Fields<'a>) -> Option<Vec<VariableId>> {
        let variables = self.variables_at(fields)?;
        if self.model.variables[variables[0]].is_input {
            let (message, help) = self.input_is_not_kept(variables[0]);
            self.add_error::<()>(fields.span, message, help);
        }
        Some(variables)
    }

    /// The message and the help for an input outside a guard.
    pub(super) fn input_is_not_kept(&self, input: VariableId) -> (String, &'static str) {
        let name = quoted(&self.model.variables[input].name);
        (
            format!("{name} is an input: it keeps no value, so only a transition's guard can read it"),
            "Make it a variable that transitions update, or leave it out here.",
        )
    }

    pub(super) fn event_name(&mut self, field: Field<'a>) -> Option<Arc<str>> {
        let name = self.errors.name(field)?;
        Some(match self.current {
            Some(machine) => self.name_in_machine(&self.model.machines[machine].name, name),
            None => name.into(),
        })
    }

    /// In a composition, an event or an action that is private to a machine has that machine's name before its own.
    pub(super) fn name_in_machine(&self, machine: &str, name: &str) -> Arc<str> {
        if self.private_events.contains(name) { format!("{machine}.{name}").into() } else { name.into() }
    }
}
