//! The global variables of a system, and the macros for its states, enums and channels.

use super::names::{ArrayName, comment};
use super::system::Writer;
use super::{history, joined, narrowest};
use crate::fsm::guard::Interval;
use crate::fsm::model::{Channel, ChannelId, VariableId};

/// They keep no value from one step to the next, and so are no part of a state.
const TEMPORARIES: &str = "hidden int place, swapped;";

impl Writer<'_> {
    /// Blocks of lines, some of which may be empty.
    pub(super) fn declarations(&self) -> Vec<String> {
        let symbols = self.names.symbols.iter().map(|((_, number), name)| format!("#define {name} {number}"));
        let mut blocks = vec![self.states(), symbols.collect(), self.variables()];
        blocks.extend((0..self.model.channels.len()).map(|channel| self.channel(channel)));
        blocks.extend([self.helpers(), vec![format!("#define TERMINAL {}", self.is_at_end())]]);
        blocks.iter().map(|lines| lines.join("\n")).collect()
    }

    fn states(&self) -> Vec<String> {
        let (model, names) = (self.model, &self.names);
        let mut lines = Vec::new();
        for (id, machine) in model.machines.iter().enumerate() {
            for state in machine.states.clone().filter(|&state| model.is_in_first_copy(state)) {
                lines.push(format!("#define {} {}", names.states[state], model.state_value(state)));
            }
            let init = &names.states[machine.states.start + model.variables[id].init as usize];
            lines.push(format!("{} {} = {init};", narrowest(self.values_of(id)), names.variables[id]));
        }
        lines
    }

    fn variables(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut declared_up_to = 0;
        for (id, variable) in self.model.declared_variables().filter(|(_, variable)| !variable.is_input) {
            if let Some(array) = self.names.arrays.get(&id) {
                lines.push(format!("{} {}", self.array(array), comment(&array.written)));
                declared_up_to = array.elements.end;
            } else if id >= declared_up_to {
                let (kind, name) = (narrowest(self.stored.borrow()[id]), &self.names.variables[id]);
                lines.push(format!(
                    "{kind} {name} = {}; {}",
                    self.initial_value(id),
                    comment(&variable.name)
                ));
            }
        }
        lines
    }

    fn initial_value(&self, id: VariableId) -> String {
        let variable = &self.model.variables[id];
        let symbol = self.names.symbol(variable.enumeration.as_ref(), variable.init);
        symbol.cloned().unwrap_or_else(|| variable.init.to_string())
    }

    fn array(&self, array: &ArrayName) -> String {
        let values = Vec::from_iter(array.elements.clone().map(|id| self.initial_value(id)));
        let init = if values.iter().all(|value| *value == values[0]) {
            values[0].clone()
        } else {
            format!("{{ {} }}", values.join(", "))
        };
        let range = self.stored.borrow()[array.elements.clone()].iter().copied().reduce(Interval::hull);
        format!("{} {}[{}] = {init};", element_type(range), array.name, values.len())
    }

    /// A channel is its length and an array. SPIN's own channels cannot be used halfway through an indivisible step
    /// without the risk of blocking, and have no loss or duplication.
    fn channel(&self, id: ChannelId) -> Vec<String> {
        let (channel, stem) = (&self.model.channels[id], &self.names.channels[id]);
        if channel.capacity == 0 {
            return Vec::new();
        }
        let length = &self.names.variables[channel.length];
        let mut lines = vec![
            comment(&format!("The channel {}", channel.name)),
            format!("{} {length} = 0;", narrowest(self.values_of(channel.length))),
        ];
        if let Some(range) = channel.range {
            let array = &self.names.arrays[&channel.places.start];
            let places = &array.name;
            lines.extend([
                self.array(array),
                format!("#define send_{stem}(message) {places}[{length}] = message; {length}++"),
                format!("#define remove_{stem}(position) {}", removal(channel, places, length, range.low)),
            ]);
            if channel.is_unordered {
                lines.push(format!("#define sort_{stem} {}", sorting(places, length)));
            }
        }
        lines
    }

    fn helpers(&self) -> Vec<String> {
        let mut lines = history::declarations(self.model);
        lines.push(TEMPORARIES.to_owned());
        let joints = &self.model.joints;
        if let Some(machines) = joints.iter().map(|joint| joint.participants.len()).max() {
            let participants = joints.iter().flat_map(|joint| &joint.participants);
            let most = participants.map(|participant| participant.commands().count()).max();
            lines.push(format!(
                "{} pick[{machines}]; /* During a joint step, the command that each machine takes, or 0 for none. */",
                element_type(most.map(|most| Interval::point(most as i64)))
            ));
        }
        lines
    }

    fn is_at_end(&self) -> String {
        let model = self.model;
        let mut conditions = Vec::new();
        for machine in &model.machines {
            let finished =
                Vec::from_iter(machine.states.clone().filter(|&state| !model.states[state].is_unfinished()));
            if finished.is_empty() {
                return "false".to_owned();
            }
            conditions.push(joined(finished.into_iter().map(|state| self.is_in(state)), false));
        }
        format!("({})", conditions.join(" && "))
    }
}

/// SPIN has no arrays of bits.
fn element_type(values: Option<Interval>) -> &'static str {
    let byte = Interval { low: 0, high: 255 };
    narrowest(values.map_or(byte, |values| values.hull(byte)))
}

/// An unordered channel is sorted when a step ends, so that the order of arrival makes no new state.
fn sorting(places: &str, length: &str) -> String {
    let (left, right) = (format!("{places}[place - 1]"), format!("{places}[place]"));
    format!(
        "place = 1; do \\
  :: place > 0 && place < {length} && {left} > {right} -> \\
       swapped = {right}; {right} = {left}; {left} = swapped; place-- \\
  :: place >= {length} -> break \\
  :: else -> place++ \\
  od; skip"
    )
}

/// The place that becomes free gets the value `empty` again.
fn removal(channel: &Channel, places: &str, length: &str, empty: i64) -> String {
    if channel.capacity == 1 {
        return format!("{length} = 0; {places}[position] = {empty}");
    }
    format!(
        "{length}--; place = position; \\
  do :: place < {length} -> {places}[place] = {places}[place + 1]; place++ :: else -> break od; \\
  {places}[place] = {empty}"
    )
}
