//! Which event or states of a model a name in a log stands for.

use std::collections::{BTreeMap, HashMap};

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use crate::fsm::Notation;
use crate::fsm::model::{EventId, Model, StateId};
use crate::util::identifier::letters_and_digits;
use crate::util::sort::Sort;

/// How many further spellings are remembered, so that each is worked out only once.
const MAX_LEARNT: usize = 10_000;
/// Longer values are neither remembered nor compared loosely.
const MAX_NAME_BYTES: usize = 1000;

/// The position of a name among those of states.
pub(super) type StateName = u32;

type Table<T> = HashMap<Vec<u8>, T, FixedState>;

#[derive(Default)]
pub(super) struct Names {
    /// `None` for a spelling that is known to be no event.
    events: Table<Option<EventId>>,
    states: Table<StateName>,
    /// By their letters and digits, for a sketch. `None` where two names have the same.
    loose_events: BTreeMap<String, Option<EventId>>,
    loose_states: BTreeMap<String, Option<StateName>>,
    /// XState's `mouse.*` and `*`, without the star and with the longest first.
    wildcards: Vec<(String, EventId)>,
    /// A name holds if, of each of its lists, some state is active. Only `A & B` in a system has several.
    meanings: IndexSet<Vec<Vec<StateId>>, FixedState>,
    spellings: Vec<String>,
    has_events: bool,
    learnt: usize,
}

impl Names {
    pub(super) fn new(model: &Model) -> Self {
        let mut names = Self { has_events: !model.events.is_empty(), ..Self::default() };
        // The names in a sketch are words, which code spells in its own way. Those in XState are the code's own.
        let is_loose = model.is_sketch && model.notation != Notation::Xstate;
        for (id, name) in model.events.iter().enumerate() {
            names.events.insert(name.as_bytes().to_vec(), Some(id));
            if is_loose {
                add_loose(&mut names.loose_events, name, id);
            }
            if let (Notation::Xstate, Some(start)) = (model.notation, name.strip_suffix('*')) {
                names.wildcards.push((start.to_owned(), id));
            }
        }
        names.wildcards.order_by_key(|(start, _)| std::cmp::Reverse(start.len()));
        for (name, states) in states_by_name(model) {
            let id = names.add_meaning(&name, vec![states]);
            if is_loose {
                add_loose(&mut names.loose_states, &name, id);
            }
            names.states.insert(name.into_bytes(), id);
        }
        names
    }

    pub(super) fn has_events(&self) -> bool {
        self.has_events
    }

    pub(super) fn event(&self, name: &[u8]) -> Option<EventId> {
        if let Some(&known) = self.events.get(name) {
            return known;
        }
        let matches = |(start, _): &&(String, EventId)| {
            name.starts_with(start.as_bytes()) || name == start.trim_end_matches('.').as_bytes()
        };
        find_loose(&self.loose_events, name).or(self.wildcards.iter().find(matches).map(|&(_, id)| id))
    }

    /// The same, and quicker the next time.
    pub(super) fn learn_event(&mut self, name: &[u8]) -> Option<EventId> {
        if let Some(&known) = self.events.get(name) {
            return known;
        }
        let event = self.event(name);
        if self.make_room(name) {
            self.events.insert(name.to_vec(), event);
        }
        event
    }

    pub(super) fn is_state(&self, name: &[u8]) -> bool {
        self.state(name).is_some() || self.joined_meaning(name).is_some()
    }

    pub(super) fn learn_state(&mut self, name: &[u8]) -> Option<StateName> {
        if let Some(&known) = self.states.get(name) {
            return Some(known);
        }
        let id = match self.state(name) {
            Some(id) => id,
            None => self.add_meaning(&String::from_utf8_lossy(name), self.joined_meaning(name)?),
        };
        if self.make_room(name) {
            self.states.insert(name.to_vec(), id);
        }
        Some(id)
    }

    /// The states that a name may mean. Empty if it is unknown.
    pub(super) fn states_called(&self, name: &str) -> &[StateId] {
        self.state(name.as_bytes()).map_or(&[], |id| &self.meanings[id as usize][0])
    }

    pub(super) fn spelling(&self, name: StateName) -> &str {
        &self.spellings[name as usize]
    }

    pub(super) fn holds(&self, name: StateName, model: &Model, values: &[i64]) -> bool {
        self.meanings[name as usize].iter().all(|states| {
            (0..model.machines.len())
                .any(|machine| states.binary_search(&model.state_at(machine, values)).is_ok())
        })
    }

    fn state(&self, name: &[u8]) -> Option<StateName> {
        self.states.get(name).copied().or_else(|| find_loose(&self.loose_states, name))
    }

    /// `A & B`, as reports name states that are active together.
    fn joined_meaning(&self, name: &[u8]) -> Option<Vec<Vec<StateId>>> {
        let parts = str::from_utf8(name).ok()?.split(" & ").map(|part| self.states_called(part));
        let mut parts = Vec::from_iter(parts);
        parts.order_by(Ord::cmp);
        parts.dedup();
        if parts[0].is_empty() { None } else { Some(parts.into_iter().map(<[_]>::to_vec).collect()) }
    }

    fn add_meaning(&mut self, spelling: &str, meaning: Vec<Vec<StateId>>) -> StateName {
        let (id, is_new) = self.meanings.insert_full(meaning);
        if is_new {
            self.spellings.push(spelling.to_owned());
        }
        id as StateName
    }

    fn make_room(&mut self, name: &[u8]) -> bool {
        let has_room = self.learnt < MAX_LEARNT && name.len() <= MAX_NAME_BYTES;
        self.learnt += usize::from(has_room);
        has_room
    }
}

fn add_loose<T: PartialEq + Copy>(table: &mut BTreeMap<String, Option<T>>, name: &str, id: T) {
    let letters = letters_and_digits(name);
    if !letters.is_empty() {
        let known = table.entry(letters).or_insert(Some(id));
        if *known != Some(id) {
            *known = None;
        }
    }
}

fn find_loose<T: Copy>(table: &BTreeMap<String, Option<T>>, name: &[u8]) -> Option<T> {
    if table.is_empty() || name.len() > MAX_NAME_BYTES {
        return None;
    }
    *table.get(&letters_and_digits(str::from_utf8(name).ok()?))?
}

/// Each state's own name, and then those that it may share: its id with and without its machine, and for XState each part
/// of `a.x & b.y`, the states around that, and its last key.
fn states_by_name(model: &Model) -> Vec<(String, Vec<StateId>)> {
    let (mut own, mut shared) = (BTreeMap::<String, Vec<_>>::new(), BTreeMap::<String, Vec<_>>::new());
    for (id, state) in model.written_states() {
        own.entry(state.name.to_string()).or_default().push(id);
        let qualified = format!("{}.{}", model.machine_of(id).name, state.id);
        let mut others = vec![&*state.id];
        if model.is_system {
            others.push(&qualified);
        }
        if model.notation == Notation::Xstate {
            for part in state.id.split(" & ") {
                others.push(part);
                others.extend(part.match_indices('.').map(|(dot, _)| &part[..dot]));
                others.extend(part.rsplit('.').next());
            }
        }
        for name in others {
            let states = shared.entry(name.to_owned()).or_default();
            if states.last() != Some(&id) {
                states.push(id);
            }
        }
    }
    shared.retain(|name, _| !own.contains_key(name));
    own.into_iter().chain(shared).collect()
}
