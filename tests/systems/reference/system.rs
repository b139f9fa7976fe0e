//! A system as its JSON declares it, with one machine for each copy.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::Value;

use super::evaluate::Scope;
use super::syntax::{self, Expression, Update};

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Configuration {
    /// For each machine, the position of its state. An inactive region has none.
    pub states: Vec<Option<usize>>,
    /// One for each cell, which is a variable or an element of an array. Between steps, inputs are 0.
    pub values: Vec<i64>,
    /// For each channel, its messages with the oldest first.
    pub queues: Vec<Vec<i64>>,
}

pub(crate) struct Domain<'a> {
    pub min: i64,
    pub max: i64,
    /// Empty unless it is an enum.
    pub symbols: Vec<&'a str>,
}

pub(crate) struct Variable<'a> {
    pub name: &'a str,
    /// The machine that it belongs to, unless it is shared.
    pub owner: Option<usize>,
    pub cells: Range<usize>,
    pub is_array: bool,
    pub is_boolean: bool,
    pub is_input: bool,
    pub domain: Domain<'a>,
}

pub(crate) struct Channel<'a> {
    pub name: &'a str,
    pub capacity: usize,
    pub domain: Domain<'a>,
    pub carries_signals: bool,
    pub is_lossy: bool,
    pub is_duplicating: bool,
    pub is_unordered: bool,
}

pub(crate) struct Machine<'a> {
    pub written: &'a Value,
    /// Without the number of the copy.
    pub name: &'a str,
    pub copy: Option<usize>,
    pub states: Vec<&'a str>,
    pub init: usize,
    /// For a region, the machine and the state that it is in.
    pub inside: Option<(usize, usize)>,
}

pub(crate) struct Transition<'a> {
    pub machine: usize,
    /// Its position among the machine's transitions.
    pub position: usize,
    pub from: usize,
    /// A machine and one of its states.
    pub to: (usize, usize),
    pub event: Option<&'a str>,
    /// A channel, and the variable or value after the `?`.
    pub receive: Option<(usize, Option<Expression>)>,
    pub guard: Option<Expression>,
    pub updates: Vec<Update>,
}

pub(crate) struct System<'a> {
    pub model: &'a Value,
    pub constants: BTreeMap<&'a str, i64>,
    pub variables: Vec<Variable<'a>>,
    pub channels: Vec<Channel<'a>>,
    pub machines: Vec<Machine<'a>>,
    pub transitions: Vec<Transition<'a>>,
    pub initial: Configuration,
}

impl<'a> System<'a> {
    pub(crate) fn new(model: &'a Value) -> Self {
        let constants = model["constants"].as_object().into_iter().flatten();
        let mut system = Self {
            model,
            constants: constants.map(|(name, value)| (name.as_str(), value.as_i64().unwrap())).collect(),
            variables: Vec::new(),
            channels: Vec::new(),
            machines: Vec::new(),
            transitions: Vec::new(),
            initial: Configuration::default(),
        };
        list(&model["variables"]).iter().for_each(|written| system.add_variable(written, None));
        list(&model["channels"]).iter().for_each(|written| system.add_channel(written));
        for written in list(&model["machines"]) {
            match system.constant(&written["copies"], None) {
                Some(copies) => (0..copies as usize).for_each(|copy| system.add_machine(written, Some(copy))),
                None => system.add_machine(written, None),
            }
        }
        (0..system.machines.len()).for_each(|machine| system.add_transitions(machine));
        let mut initial = system.initial.clone();
        system.start_inactive_machines(&mut initial);
        Self { initial, ..system }
    }

    fn constant(&self, written: &Value, machine: Option<usize>) -> Option<i64> {
        let source = match written {
            Value::Null => return None,
            Value::String(source) => source.clone(),
            _ => written.to_string(),
        };
        Some(Scope::new(self, &self.initial, machine).number(&syntax::expression(&source)).unwrap() as i64)
    }

    fn domain(&self, written: &'a Value, machine: Option<usize>) -> Domain<'a> {
        let symbols: Vec<&str> = list(&written["values"]).iter().map(text).collect();
        let max = if written["kind"] == "boolean" {
            1
        } else if symbols.is_empty() {
            self.constant(&written["max"], machine).unwrap_or(0)
        } else {
            symbols.len() as i64 - 1
        };
        Domain { min: self.constant(&written["min"], machine).unwrap_or(0), max, symbols }
    }

    fn add_variable(&mut self, written: &'a Value, owner: Option<usize>) {
        let domain = self.domain(written, owner);
        let length = self.constant(&written["length"], owner);
        let first = self.initial.values.len();
        for index in 0..length.unwrap_or(1) as usize {
            let init = written["init"].get(index).unwrap_or(&written["init"]);
            let value = match domain.symbols.iter().position(|symbol| init == symbol) {
                Some(position) => position as i64,
                None => self.constant(init, owner).unwrap_or(0),
            };
            self.initial.values.push(value);
        }
        self.variables.push(Variable {
            name: text(&written["name"]),
            owner,
            cells: first..self.initial.values.len(),
            is_array: length.is_some(),
            is_boolean: written["kind"] == "boolean",
            is_input: written["input"] == true,
            domain,
        });
    }

    fn add_channel(&mut self, written: &'a Value) {
        self.initial.queues.push(Vec::new());
        self.channels.push(Channel {
            name: text(&written["name"]),
            capacity: self.constant(&written["capacity"], None).unwrap() as usize,
            domain: self.domain(written, None),
            carries_signals: written["max"].is_null() && written["values"].is_null(),
            is_lossy: written["lossy"] == true,
            is_duplicating: written["duplicating"] == true,
            is_unordered: written["unordered"] == true,
        });
    }

    fn add_machine(&mut self, written: &'a Value, copy: Option<usize>) {
        let states: Vec<&str> = list(&written["states"]).iter().map(|state| text(&state["id"])).collect();
        let init = states.iter().position(|state| written["init"] == *state).unwrap();
        let inside = written["inside"].as_str().map(|state| self.qualified_state(state));
        self.machines.push(Machine { written, name: text(&written["name"]), copy, states, init, inside });
        self.initial.states.push(None);
        let owner = Some(self.machines.len() - 1);
        list(&written["variables"]).iter().for_each(|variable| self.add_variable(variable, owner));
    }

    fn add_transitions(&mut self, machine: usize) {
        for (position, written) in list(&self.machines[machine].written["transitions"]).iter().enumerate() {
            let own_state = |key: &str| self.machines[machine].state(text(&written[key]));
            let to = match own_state("to") {
                Some(state) => (machine, state),
                None => self.qualified_state(text(&written["to"])),
            };
            let receive = written["receive"].as_str().map(syntax::receive);
            let transition = Transition {
                machine,
                position,
                from: own_state("from").unwrap(),
                to,
                event: written["event"].as_str(),
                receive: receive.map(|(channel, pattern)| (self.channel(&channel), pattern)),
                guard: written.get("guard").map(syntax::condition),
                updates: list(&written["updates"]).iter().map(syntax::update).collect(),
            };
            self.transitions.push(transition);
        }
    }

    fn qualified_state(&self, name: &str) -> (usize, usize) {
        let (machine, state) = name.split_once('.').unwrap();
        let machine = self.copies(machine)[0];
        (machine, self.machines[machine].state(state).unwrap())
    }

    pub(crate) fn channel(&self, name: &str) -> usize {
        self.channels.iter().position(|channel| channel.name == name).unwrap()
    }

    /// The machines that were written under this name.
    pub(crate) fn copies(&self, name: &str) -> Vec<usize> {
        (0..self.machines.len()).filter(|&machine| self.machines[machine].name == name).collect()
    }

    /// The events of `rendezvous` or of `broadcast`.
    pub(crate) fn events(&self, key: &str) -> impl Iterator<Item = &'a str> {
        list(&self.model[key]).iter().map(text)
    }

    pub(crate) fn is_joint(&self, event: &str) -> bool {
        self.events("rendezvous").chain(self.events("broadcast")).any(|joint| joint == event)
    }

    /// The code of each value that is outside its bounds.
    pub(crate) fn overflows(&self, configuration: &Configuration) -> Vec<&'static str> {
        let mut codes = Vec::new();
        for variable in self.variables.iter().filter(|variable| !variable.is_input) {
            let values = &configuration.values[variable.cells.clone()];
            codes.extend(values.iter().filter_map(|&value| variable.domain.check(value).err()));
        }
        codes
    }

    /// What a report puts before a state of the machine.
    pub(crate) fn prefix(&self, machine: usize) -> String {
        let is_alone = self.machines.len() == 1 && self.machines[0].copy.is_none();
        if is_alone { String::new() } else { format!("{}.", self.machines[machine].full_name()) }
    }

    /// The states of a configuration, as a path names them.
    pub(crate) fn state_names(&self, configuration: &Configuration) -> String {
        let mut names = Vec::new();
        for machine in 0..self.machines.len() {
            if let Some(state) = self.leaf_state(configuration, machine) {
                names.push(format!("{}{}", self.prefix(machine), self.machines[machine].states[state]));
            }
        }
        names.join(" & ")
    }

    pub(crate) fn cell_name(&self, variable: &Variable, cell: usize) -> String {
        let mut name = variable.name.to_owned();
        if let Some(owner) = variable.owner {
            let hides =
                self.variables.iter().any(|shared| shared.owner.is_none() && shared.name == variable.name);
            if hides || !self.prefix(owner).is_empty() {
                name = format!("{}.{name}", self.machines[owner].full_name());
            }
        }
        if variable.is_array { format!("{name}[{}]", cell - variable.cells.start) } else { name }
    }
}

impl Machine<'_> {
    pub(crate) fn state(&self, id: &str) -> Option<usize> {
        self.states.iter().position(|state| *state == id)
    }

    /// Whether the state is `terminal`, or `recovery`.
    pub(crate) fn is_marked(&self, state: usize, mark: &str) -> bool {
        self.written["states"][state][mark] == true
    }

    pub(crate) fn marks_a_state(&self) -> bool {
        (0..self.states.len())
            .any(|state| self.is_marked(state, "terminal") || self.is_marked(state, "recovery"))
    }

    pub(crate) fn full_name(&self) -> String {
        match self.copy {
            Some(copy) => format!("{}[{copy}]", self.name),
            None => self.name.to_owned(),
        }
    }
}

impl Domain<'_> {
    pub(crate) fn with_each_value(&self, configuration: &Configuration, cell: usize) -> Vec<Configuration> {
        let with = |value| {
            let mut changed = configuration.clone();
            changed.values[cell] = value;
            changed
        };
        (self.min..=self.max).map(with).collect()
    }

    pub(crate) fn check(&self, value: i64) -> Result<(), &'static str> {
        if value > self.max {
            Err("A5_OVERFLOW")
        } else if value < self.min {
            Err("A5_UNDERFLOW")
        } else {
            Ok(())
        }
    }
}
