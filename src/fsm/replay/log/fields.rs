//! Which fields of a log have the event, the instance and the states.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use crate::fsm::replay::Options;
use crate::fsm::replay::names::Names;
use crate::util::identifier::letters_and_digits;

/// Something for each role that a field can have.
pub(in crate::fsm::replay) type Fields<T> = [Option<T>; ROLES];

pub(in crate::fsm::replay) const EVENT: usize = 0;
pub(in crate::fsm::replay) const INSTANCE: usize = 1;
pub(in crate::fsm::replay) const STATE: usize = 2;
pub(in crate::fsm::replay) const FROM: usize = 3;
/// It tells which lines are to be read.
pub(in crate::fsm::replay) const FILTER: usize = 4;
pub(in crate::fsm::replay) const ROLES: usize = 5;

/// The usual names, by their letters and with the likeliest first. The last is that of the XES standard.
const EVENT_NAMES: &[&str] = &[
    "event", "eventname", "eventtype", "activity", "activityname", "trigger", "action", "type", "name",
    "conceptname",
];
const INSTANCE_NAMES: &[&str] = &[
    "instance", "instanceid", "case", "caseid", "caseconceptname", "entityid", "aggregateid", "actorid", "id",
];
const STATE_NAMES: &[&str] =
    &["to", "tostate", "newstate", "nextstate", "stateafter", "tostatus", "newstatus", "state", "status"];
const FROM_NAMES: &[&str] = &[
    "from", "fromstate", "oldstate", "prevstate", "previousstate", "statebefore", "fromstatus", "oldstatus",
    "previousstatus",
];

/// No log has more that are not made of its data.
const MAX_FIELDS: usize = 1000;

/// The fields at the start of a log, and what their values are to the model.
pub(in crate::fsm::replay) struct Survey<'a> {
    names: &'a Names,
    found: IndexMap<String, Content, FixedState>,
}

#[derive(Default)]
struct Content {
    has_event: bool,
    has_state: bool,
}

impl<'a> Survey<'a> {
    pub(super) fn new(names: &'a Names) -> Self {
        Self { names, found: IndexMap::default() }
    }

    pub(super) fn add(&mut self, field: &str, value: &[u8]) {
        if self.found.len() < MAX_FIELDS && !self.found.contains_key(field) {
            self.found.insert(field.to_owned(), Content::default());
        }
        if let Some(content) = self.found.get_mut(field) {
            content.has_event = content.has_event || self.names.event(value).is_some();
            content.has_state = content.has_state || self.names.is_state(value);
        }
    }

    pub(super) fn fields(&self) -> Vec<String> {
        self.found.keys().cloned().collect()
    }

    /// Those that the options name, and usual ones for the other roles. An empty name means none.
    pub(super) fn choose(&self, options: &Options) -> Fields<String> {
        let given = options.fields();
        let mut chosen =
            given.map(|name| name.filter(|name| !name.is_empty()).map(|name| self.spelling(name)));
        for role in [EVENT, STATE, FROM, INSTANCE] {
            if given[role].is_none() {
                chosen[role] = self.usual(role, &chosen);
            }
        }
        // A sketch whose arrows have no labels can only be held against states.
        if !self.names.has_events() && chosen[STATE].is_some() {
            chosen[EVENT] = None;
        }
        chosen
    }

    /// The log's own spelling of a name that differs only in case or punctuation.
    fn spelling(&self, name: &str) -> String {
        let letters = letters_and_digits(name);
        match self.found.keys().find(|field| letters_and_digits(field) == letters) {
            Some(field) if !self.found.contains_key(name) && !letters.is_empty() => field.clone(),
            _ => name.to_owned(),
        }
    }

    /// A name such as `type` or `status` may mean anything, so it counts only if the model knows one of its values.
    fn usual(&self, role: usize, taken: &Fields<String>) -> Option<String> {
        let first = |names: &[&str], fits: fn(&Content) -> bool| {
            let free =
                self.found.iter().filter(|(field, _)| !taken.iter().flatten().any(|name| name == *field));
            let ranked = free.filter(|(_, content)| fits(content)).filter_map(|(field, _)| {
                let letters = letters_and_digits(field);
                Some((names.iter().position(|name| *name == letters)?, field))
            });
            ranked.min().map(|(_, field)| field.clone())
        };
        match role {
            EVENT if !self.names.has_events() => None,
            EVENT => first(EVENT_NAMES, |content| content.has_event)
                .or(first(&["event"], |content| !content.has_state)),
            STATE => {
                let state = first(STATE_NAMES, |content| content.has_state).or(first(&["state"], |_| true));
                // A log may call it an event when an instance gets to a state.
                if taken[EVENT].is_some() {
                    state
                } else {
                    state.or(first(EVENT_NAMES, |content| content.has_state))
                }
            }
            FROM => first(FROM_NAMES, |content| content.has_state),
            _ => first(INSTANCE_NAMES, |_| true),
        }
    }
}
