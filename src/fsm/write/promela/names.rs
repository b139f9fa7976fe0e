//! What the parts of a system are called in Promela. Each name has a prefix, which keeps it apart from the keywords
//! of Promela and C.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use crate::fsm::model::{Enumeration, Model, VariableId};
use crate::fsm::write::export::{Taken, on_one_line};

pub(super) struct Names {
    /// For each machine.
    pub processes: Vec<String>,
    pub states: Vec<String>,
    /// How each variable is read, which for an element of an array is `v_seen[2]`.
    pub variables: Vec<String>,
    /// The arrays of the model and the places of its channels, each under its first element.
    pub arrays: BTreeMap<VariableId, ArrayName>,
    /// For each channel, what follows `len_`, `send_`, `remove_` and `sort_`.
    pub channels: Vec<String>,
    /// For each value of an enum and its number. Two enums may give one value different numbers.
    pub symbols: BTreeMap<(Arc<str>, i64), String>,
    pub invariants: Vec<String>,
}

pub(super) struct ArrayName {
    pub name: String,
    /// As the model calls it.
    pub written: Arc<str>,
    pub elements: Range<VariableId>,
}

impl Names {
    pub(super) fn new(model: &Model) -> Self {
        let mut taken = Taken::default();
        let mut variables = vec![String::new(); model.variables.len()];
        for (id, machine) in model.machines.iter().enumerate() {
            variables[id] = taken.name("at", &machine.name);
        }
        let (mut arrays, mut channels) = (Vec::new(), Vec::new());
        for array in &model.arrays {
            // SPIN takes no negative number in a list of initial values, so such an array stays separate variables.
            let elements = &model.variables[array.elements.clone()];
            let is_uniform = elements.iter().all(|element| element.init == elements[0].init);
            if is_uniform || elements.iter().all(|element| element.init >= 0) {
                let name = taken.name("v", &array.name);
                arrays.push(ArrayName {
                    name,
                    written: array.name.clone(),
                    elements: array.elements.clone(),
                });
            }
        }
        for channel in &model.channels {
            let name = taken.name("ch", &channel.name);
            let stem = name["ch_".len()..].to_owned();
            variables[channel.length] = format!("len_{stem}");
            channels.push(stem);
            arrays.push(ArrayName { name, written: channel.name.clone(), elements: channel.places.clone() });
        }
        arrays.retain(|array| !array.elements.is_empty());
        for array in &arrays {
            for (index, element) in array.elements.clone().enumerate() {
                variables[element] = format!("{}[{index}]", array.name);
            }
        }
        for (id, variable) in model.declared_variables() {
            if variables[id].is_empty() {
                variables[id] = taken.name("v", &variable.name);
            }
        }
        let states = states(model, &mut taken);
        Self {
            processes: model.machines.iter().map(|machine| taken.name("m", &machine.name)).collect(),
            states,
            variables,
            arrays: arrays.into_iter().map(|array| (array.elements.start, array)).collect(),
            channels,
            symbols: symbols(model, &mut taken),
            invariants: model.invariants.iter().map(|invariant| taken.name("HOLDS", &invariant.id)).collect(),
        }
    }

    /// The name of an enum's value.
    pub(super) fn symbol(&self, enumeration: Option<&Enumeration>, number: i64) -> Option<&String> {
        let symbol = enumeration?.get(usize::try_from(number).ok()?)?;
        self.symbols.get(&(symbol.clone(), number))
    }
}

/// The copies of a machine share the names of their states.
fn states(model: &Model, taken: &mut Taken) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for (id, state) in model.states.iter().enumerate() {
        let machine = model.machine_of(id);
        if model.is_in_first_copy(id) {
            let own_name = if state.is_inactive { "inactive" } else { &state.id };
            names.push(taken.name("S", &format!("{}.{own_name}", machine.written_name)));
        } else {
            names.push(names[id - machine.states.len()].clone());
        }
    }
    names
}

fn symbols(model: &Model, taken: &mut Taken) -> BTreeMap<(Arc<str>, i64), String> {
    let of_variables = model.variables.iter().map(|variable| &variable.enumeration);
    let of_channels = model.channels.iter().map(|channel| &channel.enumeration);
    let enumerations = BTreeSet::from_iter(of_variables.chain(of_channels).flatten());
    let mut symbols = BTreeMap::new();
    for (symbol, number) in enumerations.into_iter().flat_map(|values| values.iter().zip(0..)) {
        symbols.entry((symbol.clone(), number)).or_insert_with(|| taken.name("E", symbol));
    }
    symbols
}

/// A comment of one line, which nothing in the text can end early.
pub(super) fn comment(text: &str) -> String {
    format!("/* {} */", on_one_line(text).replace("*/", "* /").replace("/*", "/ *"))
}
