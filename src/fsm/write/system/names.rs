//! What the names in a system's document stand for. They are looked up in the same order as by the model's reader.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::{list, text};
use crate::fsm::expression::{Path, Segment, Syntax};

/// For each variable, whether it is a boolean.
type Variables<'a> = HashMap<&'a str, bool>;

struct MachineNames<'a> {
    has_copies: bool,
    states: HashSet<&'a str>,
    variables: Variables<'a>,
}

pub(super) struct Names<'a> {
    constants: HashSet<&'a str>,
    enum_values: HashSet<&'a str>,
    shared_variables: Variables<'a>,
    machines: Vec<MachineNames<'a>>,
    machine_positions: HashMap<&'a str, usize>,
    /// For each state id, the machines that have it.
    machines_with_state: HashMap<&'a str, Vec<usize>>,
}

/// The names as they are seen from inside one machine, or from outside them all.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    names: &'a Names<'a>,
    machine: Option<usize>,
}

/// A state as some text names it.
pub(super) struct NamedState<'t> {
    /// The position of its machine in the document.
    pub machine: usize,
    pub id: &'t str,
    pub path: Path,
}

pub(super) fn segment(name: &str, index: Option<Syntax>) -> Segment {
    Segment { name: name.to_owned(), index }
}

pub(super) fn path_of(segments: Vec<Segment>) -> Path {
    Path { segments, place: 0..0 }
}

/// Several segments as one name with dots in it. `None` if any but the last has an index.
fn joined(segments: &[Segment]) -> Option<Segment> {
    let (last, others) = segments.split_last()?;
    if others.iter().any(|other| other.index.is_some()) {
        return None;
    }
    let name = Vec::from_iter(segments.iter().map(|part| &*part.name)).join(".");
    Some(Segment { name, index: last.index.clone() })
}

fn variables_of(owner: &Value) -> Variables<'_> {
    let variables = list(&owner["variables"]).iter();
    variables.map(|variable| (text(&variable["name"]), variable["kind"] == "boolean")).collect()
}

impl<'a> Names<'a> {
    pub(super) fn of(document: &'a Value) -> Self {
        let constants = document["constants"].as_object().into_iter().flatten();
        let mut names = Self {
            constants: constants.map(|(name, _)| name.as_str()).collect(),
            enum_values: HashSet::new(),
            shared_variables: variables_of(document),
            machines: Vec::new(),
            machine_positions: HashMap::new(),
            machines_with_state: HashMap::new(),
        };
        for owner in [document].into_iter().chain(list(&document["machines"])) {
            for declared in list(&owner["variables"]).iter().chain(list(&owner["channels"])) {
                names.enum_values.extend(list(&declared["values"]).iter().map(text));
            }
        }
        for (position, machine) in list(&document["machines"]).iter().enumerate() {
            let states = list(&machine["states"]).iter().map(|state| text(&state["id"]));
            for id in states.clone() {
                names.machines_with_state.entry(id).or_default().push(position);
            }
            names.machine_positions.insert(text(&machine["name"]), position);
            names.machines.push(MachineNames {
                has_copies: !machine["copies"].is_null(),
                states: states.collect(),
                variables: variables_of(machine),
            });
        }
        names
    }

    pub(super) fn scope(&'a self, machine: Option<usize>) -> Scope<'a> {
        Scope { names: self, machine }
    }

    pub(super) fn is_machine(&self, name: &str) -> bool {
        self.machine_positions.contains_key(name)
    }

    /// How many machines have a state with this id.
    pub(super) fn states_called(&self, id: &str) -> usize {
        self.machines_with_state.get(id).map_or(0, Vec::len)
    }

    /// The machine that `P` or `P[1]` stands for, and that name as part of a path.
    fn machine_or_copy(&self, name: &str) -> Option<(usize, Segment)> {
        if let Some(&machine) = self.machine_positions.get(name) {
            return Some((machine, segment(name, None)));
        }
        let (name, copy) = name.strip_suffix(']')?.rsplit_once('[')?;
        Some((*self.machine_positions.get(name)?, segment(name, Some(Syntax::Number(copy.parse().ok()?)))))
    }

    /// A path that starts with a machine: that machine, and the path in two segments.
    fn member(&self, path: &Path) -> Option<(usize, Path)> {
        (1..path.segments.len()).rev().find_map(|split| {
            let (machine, member) = (joined(&path.segments[..split])?, joined(&path.segments[split..])?);
            Some((*self.machine_positions.get(&*machine.name)?, path_of(vec![machine, member])))
        })
    }
}

impl Scope<'_> {
    /// Whether the variable that a bare name stands for is a boolean. `None` if it stands for none.
    fn variable(self, name: &str) -> Option<bool> {
        let names = self.names;
        let own = self.machine.and_then(|machine| names.machines[machine].variables.get(name));
        let visible = own.or(names.shared_variables.get(name)).copied();
        if visible.is_some() || self.machine.is_some() {
            return visible;
        }
        let mut having = names.machines.iter().filter(|machine| machine.variables.contains_key(name));
        match (having.next(), having.next()) {
            (Some(only), None) if !only.has_copies => Some(only.variables[name]),
            _ => None,
        }
    }

    pub(super) fn is_variable(self, name: &str) -> bool {
        self.variable(name).is_some()
    }

    pub(super) fn is_enum_value(self, name: &str) -> bool {
        self.names.enum_values.contains(name)
    }

    /// The path must be as [`Self::value`] gives it.
    pub(super) fn is_boolean(self, path: &Path) -> bool {
        let is_boolean = match &path.segments[..] {
            [variable] => self.variable(&variable.name),
            [machine, variable] => (self.names.machine_positions.get(&*machine.name))
                .and_then(|&machine| self.names.machines[machine].variables.get(&*variable.name).copied()),
            _ => None,
        };
        is_boolean == Some(true)
    }

    /// The machine whose state a bare id stands for.
    fn machine_with_state(self, id: &str) -> Option<usize> {
        match (self.machine, &self.names.machines_with_state.get(id)?[..]) {
            (Some(own), _) if self.names.machines[own].states.contains(id) => Some(own),
            (_, &[only]) => Some(only),
            _ => None,
        }
    }

    /// The state that `State`, `P.State` or `P[1].State` stands for.
    pub(super) fn state(self, name: &str) -> Option<NamedState<'_>> {
        if let Some(machine) = self.machine_with_state(name) {
            return Some(NamedState { machine, id: name, path: path_of(vec![segment(name, None)]) });
        }
        name.match_indices('.').find_map(|(dot, _)| {
            let ((machine, first), id) = (self.names.machine_or_copy(&name[..dot])?, &name[dot + 1..]);
            let path = path_of(vec![first, segment(id, None)]);
            self.names.machines[machine].states.contains(id).then_some(NamedState { machine, id, path })
        })
    }

    /// The path of an `in(…)`, with one segment for the state and one for any machine.
    pub(super) fn state_path(self, path: Path) -> Path {
        if !path.has_index()
            && let Some(state) = self.state(&path.name())
        {
            return state.path;
        }
        self.names.member(&path).map_or(path, |(_, member)| member)
    }

    /// A path that stands in an expression, with one segment for each name. A state becomes `in(…)`.
    /// `may_be_enum_value` says that an enum's value could be wanted here, which then hides a state of that name.
    pub(super) fn value(self, path: Path, may_be_enum_value: bool) -> Syntax {
        let (name, is_bare) = (path.name(), !path.has_index());
        let as_one_name = joined(&path.segments).map(|only| path_of(vec![only]));
        let is_number = name == "self" || self.names.constants.contains(&*name);
        let is_enum_value = may_be_enum_value && self.is_enum_value(&name);
        if let Some(path) = &as_one_name
            && (self.is_variable(&name) || (is_bare && (is_number || is_enum_value)))
        {
            return Syntax::Path(path.clone());
        }
        let is_state_id = is_bare && self.machine_with_state(&name).is_some();
        if let Some((machine, member)) = self.names.member(&path) {
            let is_variable = self.names.machines[machine].variables.contains_key(&*member.segments[1].name);
            // In `in(P.S)`, a state whose id is `P.S` would hide the state `S` of `P`.
            return if is_variable || is_state_id { Syntax::Path(member) } else { Syntax::In(member) };
        }
        let path = as_one_name.unwrap_or(path);
        if is_state_id { Syntax::In(path) } else { Syntax::Path(path) }
    }
}
