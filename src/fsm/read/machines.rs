//! Machines, their copies and their states.

use std::ops::Range;
use std::sync::Arc;

use super::scope::Scope;
use super::variables::Variables;
use super::{ModelReader, lost_some};
use crate::fsm::details::Notation;
use crate::fsm::guard::Interval;
use crate::fsm::model::{Actions, Machine, MachineId, Role, State, StateId, Variable};
use crate::limits::MAX_NESTING;
use crate::source::{Field, Fields, Span, Value};
use crate::util::wording::{quoted, thousands};

const MAX_MACHINES: usize = 1000;
const MACHINE_KEYS: &[&str] =
    &["name", "copies", "inside", "init", "states", "variables", "transitions", "invariants"];
const STATE_KEYS: &[&str] = &["id", "terminal", "recovery", "maxTicks", "onEntry", "onExit"];

/// A machine as it is written, which stands for all of its copies.
pub(super) struct Process<'a> {
    fields: Fields<'a>,
    pub machines: Range<MachineId>,
    pub has_copies: bool,
    pub states: Scope<'a>,
    /// The variables of each copy.
    pub variables: Vec<Variables<'a>>,
}

#[derive(Default)]
struct WrittenState<'a> {
    id: &'a str,
    terminal: bool,
    recovery: bool,
    max_ticks: Option<u64>,
    actions: Actions,
    span: Span,
}

impl<'a> ModelReader<'a> {
    /// `None` if a machine is missing for an error.
    pub(super) fn declare_processes(&mut self, root: &Fields<'a>) -> Option<()> {
        let list = self.errors.required(root, "machines")?;
        if list.is_empty_list() {
            return self.errors.mismatch(list, "a list of at least one machine");
        }
        let mut names = Scope::new("machine");
        for item in self.errors.items(Some(list)) {
            let fields = self.errors.object(item, "a machine", MACHINE_KEYS)?;
            let name = self
                .errors
                .required(&fields, "name")
                .and_then(|name| names.declare(&mut self.errors, name))?;
            let copies = match fields.get("copies") {
                Some(copies) => Some(self.count(copies, "the number of copies", 1, MAX_MACHINES)?),
                None => None,
            };
            self.declare_process(name, fields, copies)?;
        }
        (!self.processes.is_empty()).then_some(())
    }

    /// Adds a machine for each copy, with its states. `None` past a limit.
    pub(super) fn declare_process(
        &mut self,
        name: &'a str,
        fields: Fields<'a>,
        copies: Option<usize>,
    ) -> Option<()> {
        let machines = self.model.machines.len()..self.model.machines.len() + copies.unwrap_or(1);
        if machines.end > MAX_MACHINES {
            let message = format!(
                "with this one, there are more than the limit of {} machines",
                thousands(MAX_MACHINES as u64)
            );
            return self.add_error(
                fields.get("copies").map_or(fields.span, |copies| copies.span()),
                message,
                "Use fewer copies.",
            );
        }
        let inside = match fields.get("inside") {
            Some(field) if self.is_version_2 => Some(self.enclosing_state(field)?),
            _ => None,
        };
        let (states, written) = self.written_states(name, &fields);
        self.spend(written.len() * machines.len(), fields.span)?;
        let init = self.errors.required(&fields, "init");
        if let Some(init) = init
            && machines.start == 0
        {
            self.model.init_span = init.span();
        }
        let init = init.and_then(|init| states.find(&mut self.errors, init)).unwrap_or_default();
        for state in &written {
            self.processes_by_state.entry(state.id).or_default().push(self.processes.len());
        }
        let written_name: Arc<str> = name.into();
        for (machine, number) in machines.clone().zip(0..) {
            let first = self.model.states.len();
            self.model.states.extend(written.iter().map(|state| state.of(machine)));
            if let Some(inside) = inside {
                let inactive =
                    WrittenState { id: "[inactive]", span: fields.span, ..WrittenState::default() };
                self.model.states.push(State { is_inactive: true, ..inactive.of(machine) });
                self.model.states[inside].regions.push(machine);
            }
            let copy = copies.and(Some(number));
            let name = copy.map_or(written_name.clone(), |number| format!("{name}[{number}]").into());
            self.machines_by_name.insert(name.clone(), machine..machine + 1);
            self.process_of.push(self.processes.len());
            self.model.machines.push(Machine {
                name,
                written_name: written_name.clone(),
                copy,
                init: first + init,
                states: first..self.model.states.len(),
                inside,
                events: Vec::new(),
                tick_events: Arc::default(),
                span: fields.get("name").map_or(fields.span, |name| name.span()),
            });
        }
        self.machines_by_name.insert(written_name, machines.clone());
        self.processes.push(Process {
            fields,
            machines,
            has_copies: copies.is_some(),
            states,
            variables: Vec::new(),
        });
        Some(())
    }

    fn enclosing_state(&mut self, field: Field<'a>) -> Option<StateId> {
        let name = self.errors.name(field)?;
        let Some(&[state, ..]) = self.find_states(name).as_deref() else {
            let message = format!("no machine before this one has the state {}", quoted(name));
            return self.add_error(
                field.span(),
                message,
                "Write `Machine.State`, and put a region after the machine that it is inside.",
            );
        };
        if self.model.machine_of(state).copy.is_some() {
            return self.add_error(
                field.span(),
                "a machine with copies cannot have regions",
                "Make the region a machine of its own.",
            );
        }
        if self.model.enclosing_states(self.model.states[state].machine).count() >= MAX_NESTING {
            let message = format!("this is nested deeper than the limit of {MAX_NESTING} levels");
            return self.add_error(field.span(), message, "Write it with fewer levels.");
        }
        Some(state)
    }

    fn written_states(&mut self, name: &str, machine: &Fields<'a>) -> (Scope<'a>, Vec<WrittenState<'a>>) {
        let list = self.errors.required(machine, "states");
        if let Some(list) = list.filter(Field::is_empty_list) {
            self.errors.mismatch::<()>(list, "a list of at least one state");
        }
        let mut ids = Scope::new("state");
        let states = Vec::from_iter(
            self.errors.items(list).filter_map(|item| self.written_state(name, item, &mut ids)),
        );
        ids.is_partial = states.is_empty() || lost_some(list, states.len());
        (ids, states)
    }

    fn written_state(
        &mut self,
        machine: &str,
        item: Field<'a>,
        ids: &mut Scope<'a>,
    ) -> Option<WrittenState<'a>> {
        if let Value::Text(name) = &item.node.value {
            let help =
                format!("Write it as {}.", quoted(&format!("{{ \"id\": {} }}", serde_json::json!(name))));
            return self.add_error(item.span(), "a state must be an object, but this is a string", help);
        }
        let fields = self.errors.object(item, "a state", STATE_KEYS)?;
        let [terminal, recovery] = ["terminal", "recovery"].map(|key| self.is_set(&fields, key));
        let max_ticks = fields.get("maxTicks").and_then(|field| self.max_ticks(field));
        let actions = self.actions(machine, &fields);
        let id = self.errors.required(&fields, "id")?;
        let id = ids.declare(&mut self.errors, id)?;
        Some(WrittenState { id, terminal, recovery, max_ticks, actions, span: item.span() })
    }

    /// Gives each machine the variable that holds its state, and each state the name that reports have for it.
    pub(super) fn declare_state_variables(&mut self) {
        let model = &mut self.model;
        for machine in &model.machines {
            let is_active = machine.inside.is_none_or(|inside| {
                model.variables[model.states[inside].machine].init == model.state_value(inside)
            });
            let first = if is_active { machine.init } else { machine.inactive_state() };
            let range = Interval { low: 0, high: machine.states.len().max(1) as i64 - 1 };
            let variable = Variable::internal(machine.name.clone(), Role::State, range, machine.span);
            model.variables.push(Variable { init: (first - machine.states.start) as i64, ..variable });
            self.owners.push(None);
        }
        // A diagram's ids are its own names for its states, whatever region they are in.
        let is_qualified = model.machines.len() > 1 && model.notation == Notation::Json;
        for state in &mut model.states {
            let machine = &model.machines[state.machine];
            let is_ambiguous =
                self.processes_by_state.get(&*state.id).is_some_and(|processes| processes.len() > 1);
            if !machine.name.is_empty() && (is_qualified || is_ambiguous || machine.copy.is_some()) {
                state.name = format!("{}.{}", machine.name, state.id).into();
            }
        }
    }

    /// Reads a part of each machine. The other copies of one that has an error would only repeat it.
    pub(super) fn for_each_machine(&mut self, read: fn(&mut Self, Fields<'a>)) {
        for process in 0..self.processes.len() {
            let (errors, fields) = (self.errors.listed.len(), self.processes[process].fields);
            for machine in self.processes[process].machines.clone() {
                self.current = Some(machine);
                read(self, fields);
                if self.errors.listed.len() > errors
                    || self.errors.unlisted > 0
                    || self.spend(1, fields.span).is_none()
                {
                    break;
                }
            }
        }
        self.current = None;
    }
}

impl WrittenState<'_> {
    fn of(&self, machine: MachineId) -> State {
        let id: Arc<str> = self.id.into();
        State {
            name: id.clone(),
            id,
            machine,
            terminal: self.terminal,
            recovery: self.recovery,
            max_ticks: self.max_ticks,
            actions: self.actions.clone(),
            is_inactive: false,
            regions: Vec::new(),
            span: self.span,
            groups: 0..0,
            commands: 0..0,
        }
    }
}
