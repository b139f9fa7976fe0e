//! The declarations about how machines run together: `fair`, `rendezvous`, `broadcast` and `interleaved`.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::Assembly;
use crate::fsm::notation::declarations::{Declaration, items};
use crate::fsm::notation::words::{after_word, name};
use crate::source::{Node, ParseError, Span};
use crate::util::suggest::suggest;
use crate::util::wording::{listed, quoted};

/// The words that say what kind of thing is fair, each with its key.
const KINDS: &[(&str, &str)] = &[
    ("machine", "machine"),
    ("process", "machine"),
    ("event", "event"),
    ("channel", "channel"),
    ("chan", "channel"),
];

/// What follows a word at the start of a text, if something does.
fn after<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    after_word(text, word).filter(|rest| !rest.is_empty())
}

impl Assembly<'_, '_> {
    fn events(&self) -> impl Iterator<Item = &str> + Clone {
        self.system.labels().filter_map(|(_, label)| label.event.as_deref())
    }

    /// `fair [strong] [machine | event | chan] NAME, …`, where those words hold for the rest of the list.
    pub(super) fn declare_fair(&mut self, declaration: &Declaration) -> Option<()> {
        let (mut is_strong, mut kind, mut fair) = (false, None, Vec::new());
        for mut item in items(declaration.rest) {
            // An event may be called "strong signal".
            if self.meanings(&name(item), kind).is_empty() {
                for (word, strength) in
                    [("strong", true), ("strongly", true), ("weak", false), ("weakly", false)]
                {
                    if let Some(rest) =
                        after(item, word).or_else(|| item.strip_suffix(word)?.strip_suffix(' '))
                    {
                        (item, is_strong) = (rest, strength);
                    }
                }
            }
            if self.meanings(&name(item), kind).is_empty()
                && let Some((rest, key)) =
                    KINDS.iter().find_map(|(word, key)| Some((after(item, word)?, *key)))
            {
                (item, kind) = (rest, Some(key));
            }
            for (key, name) in self.only_meaning(&name(item), kind, declaration.span) {
                fair.push(if is_strong && key != "channel" {
                    json!({ key: name, "strong": true })
                } else {
                    json!({ key: name })
                });
            }
        }
        self.needs_version_2 = true;
        if declaration.rest.is_empty() {
            None
        } else {
            self.add("fair", Node::from_json(&Value::from(fair), declaration.span))
        }
    }

    /// The machines, events and channels that a name may mean. A state with regions means those.
    fn meanings(&self, name: &str, kind: Option<&str>) -> Vec<(&'static str, String)> {
        let machines = &self.system.machines;
        let mut meanings = Vec::new();
        let without_copy =
            name.strip_suffix(']').and_then(|name| name.split_once('[')).map(|(machine, _)| machine);
        if machines.iter().any(|machine| machine.name == name || Some(&*machine.name) == without_copy) {
            meanings.push(("machine", name.to_owned()));
        }
        if self.events().any(|event| event == name) {
            meanings.push(("event", name.to_owned()));
        }
        if self.sketch.variables.has_channel(name) {
            meanings.push(("channel", name.to_owned()));
        }
        if meanings.is_empty() && !self.sketch.names.find(name, None).is_empty() {
            let states = self.system.states_named(name, None, self.sketch.names);
            let is_inside = |inside: Option<_>| {
                states.as_ref().is_none_or(|states| inside.is_some_and(|outer| states.contains(&outer)))
            };
            meanings.extend(
                machines
                    .iter()
                    .filter(|machine| is_inside(machine.inside))
                    .map(|machine| ("machine", machine.name.clone())),
            );
        }
        meanings.retain(|(key, _)| kind.is_none_or(|kind| kind == *key));
        meanings
    }

    /// The meanings of a name if they are of one kind. Otherwise it adds an error.
    fn only_meaning(&mut self, name: &str, kind: Option<&str>, span: Span) -> Vec<(&'static str, String)> {
        let meanings = self.meanings(name, kind);
        let error = match &meanings[..] {
            [] => {
                let machines = self.system.machines.iter().map(|machine| &*machine.name);
                let channels = self.sketch.variables.channels.iter().map(|channel| &*channel.name);
                let mut seen = HashSet::new();
                let known = Vec::from_iter(
                    machines.chain(channels).chain(self.events()).filter(|known| seen.insert(*known)),
                );
                let message =
                    format!("there is no {} {}", kind.unwrap_or("machine, event or channel"), quoted(name));
                ParseError::new(span, message, suggest(name, known.into_iter()))
            }
            [(first, _), .., (last, _)] if first != last => {
                let message = format!(
                    "{} may be the {}",
                    quoted(name),
                    listed(meanings.iter().map(|(key, _)| (*key).to_owned()), "or the")
                );
                ParseError::new(
                    span,
                    message,
                    format!("Say which, as in {}.", quoted(&format!("fair {first} {name}"))),
                )
            }
            _ => return meanings,
        };
        self.errors.add(|| error);
        Vec::new()
    }

    pub(super) fn declare_events(&mut self, word: &str, mut events: Vec<String>, span: Span) -> Option<()> {
        self.needs_version_2 = true;
        events.retain(|event| !self.only_meaning(event, Some("event"), span).is_empty());
        if word == "interleaved" {
            self.interleaved.append(&mut events);
            return Some(());
        }
        // Each diagram of a system may declare the events that it takes part in.
        events.retain(|event| !self.declared_events(word).any(|known| known == event));
        self.add(word, Node::from_json(&json!(events), span))
    }

    fn declared_events(&self, word: &str) -> impl Iterator<Item = &str> {
        self.keys
            .iter()
            .filter(move |(key, _)| key == word)
            .flat_map(|(_, list)| list.items())
            .filter_map(Node::text)
    }

    /// Makes a broadcast of each event that several machines have, unless it is declared to be something else.
    pub(super) fn broadcast_shared_events(&mut self) {
        let declared = self.declared_events("rendezvous").chain(self.declared_events("broadcast"));
        let mut settled =
            HashSet::<&str>::from_iter(declared.chain(self.interleaved.iter().map(String::as_str)));
        let (mut first_machines, mut shared) = (HashMap::new(), Vec::new());
        for (position, machine) in self.system.machines.iter().enumerate() {
            for transition in &machine.transitions {
                if let Some(event) = &transition.label.event
                    && *first_machines.entry(event).or_insert(position) != position
                    && settled.insert(event)
                {
                    shared.push(Node::from_json(&json!(event), transition.span));
                }
            }
        }
        if let Some(span) = shared.first().map(|first| first.span) {
            self.add("broadcast", Node::list(shared, span));
        }
    }
}
