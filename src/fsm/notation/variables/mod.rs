//! The variables, constants and channels of a sketch, and what its labels do with them.
//!
//! Some are declared ([`declared`]), and the rest are inferred ([`infer`]) from how the labels use each name
//! ([`usage`]). Then each guard ([`guards`]) and action ([`actions`]) is understood, or found to be free of the
//! variables, or else said to rule out a pass.

mod actions;
mod assumed;
mod context;
mod declared;
mod describe;
mod events;
mod guards;
mod in_words;
mod infer;
mod other_spellings;
mod properties;
mod resolve;
mod unclear_messages;
mod usage;

use std::collections::{HashMap, HashSet};

use serde_json::Value;

pub(super) use self::actions::as_syntax;
pub(in crate::fsm) use self::assumed::{Assumed, GREATEST_ASSUMED_VALUE, MAX_ASSUMED};
pub(super) use self::declared::amount;
pub(super) use self::describe::Order;
use self::usage::Usages;
pub(super) use self::usage::add_names;
use super::Loading;
use super::action::Action;
use super::chart::ProcessId;
use super::condition::Condition;
use super::messages::Receive;
use super::processes::{Part, Process, process_of};
use super::state_names::StateNames;
use super::words::is_word_character;
use crate::fsm::model::Remark;
use crate::source::{ParseErrors, Span};
use crate::util::identifier::letters_and_digits;
use crate::util::sort::Sort;

/// The process that something belongs to, or `None` if it is shared.
pub(super) type Owner = Option<ProcessId>;

/// The most words of prose that are taken together for one name, as "retry count" is for `retryCount`.
const MAX_WORDS_IN_NAME: usize = 3;

#[derive(Default)]
struct Variable {
    name: String,
    owner: Owner,
    span: Span,
    /// The keys that a declaration gives.
    declared: Option<Value>,
    /// It is declared or updated. Any other only stands for what a guard says.
    is_of_model: bool,
    is_integer: bool,
    may_be_negative: bool,
    /// For an enum, its values.
    values: Vec<String>,
    /// The `min` and `max` of the channel that gives it its values.
    range: Option<[Value; 2]>,
    /// The value that the entry actions of the initial states give it.
    first_value: Option<Value>,
    is_read: bool,
    /// Its value can decide something, if only through that of another variable.
    is_needed: bool,
    /// It is read as a variable would be, and not as prose or a name from code.
    is_compared: bool,
    is_written: bool,
    /// A property, an update or a message needs its value, so it cannot be made an input.
    is_kept: bool,
    /// Some action changes it in a way that is not known.
    is_lost: bool,
}

/// A declared constant or channel.
pub(super) struct Definition {
    pub name: String,
    /// A constant's value, or the keys of a channel.
    pub value: Value,
    pub span: Span,
}

pub(super) struct Variables<'a> {
    processes: &'a [Process],
    states: &'a StateNames,
    all: Vec<Variable>,
    by_name: HashMap<String, Vec<usize>>,
    /// The variables of the model, by the letters and digits of their names.
    by_letters: HashMap<String, Vec<usize>>,
    pub constants: Vec<Definition>,
    pub channels: Vec<Definition>,
    /// The position of each constant and channel in its list.
    constant_positions: HashMap<String, usize>,
    channel_positions: HashMap<String, usize>,
    /// The values of all enums, each with all the values of the first enum that has it.
    symbols: HashMap<String, std::rc::Rc<[String]>>,
    pub assumed: Vec<Assumed>,
    /// For each other spelling of a variable, its name.
    spellings: HashMap<String, String>,
    /// The words of the properties.
    watched: HashSet<String>,
    /// The fields of an XState machine's context that cannot be followed.
    lost_fields: Vec<String>,
    pub remarks: Vec<Remark>,
}

/// A label, or the entry or exit actions of a state.
struct Site<'a> {
    owner: Owner,
    receive: Option<&'a mut Receive>,
    guard: Option<&'a mut Condition>,
    /// Where the guard is.
    span: Span,
    actions: &'a mut Vec<Action>,
}

/// The labels in the order of the text, and then the actions of states.
fn sites<'a>(parts: &'a mut [Part]) -> Vec<Site<'a>> {
    let (mut labels, mut of_states) = (Vec::new(), Vec::new());
    for Part { chart, .. } in parts {
        let owners = Vec::from_iter((0..chart.nodes.len()).map(|id| process_of(chart, id)));
        for (node, owner) in chart.nodes.iter_mut().zip(owners) {
            for arrow in &mut node.arrows {
                let label = &mut arrow.label;
                let (receive, guard) = (label.receive.as_mut(), label.guard.as_mut());
                labels.push(Site {
                    owner,
                    receive,
                    guard,
                    span: label.guard_span,
                    actions: &mut label.actions,
                });
            }
            for actions in [&mut node.start_actions, &mut node.entry, &mut node.exit] {
                if !actions.is_empty() {
                    of_states.push(Site { owner, receive: None, guard: None, span: node.span, actions });
                }
            }
        }
    }
    labels.order_by_key(|site| site.span.start);
    labels.append(&mut of_states);
    labels
}

/// The letters and digits of each word of a text, and of each few words in a row.
fn possible_names(text: &str) -> Vec<String> {
    let words = Vec::from_iter(text.split(|mark| !is_word_character(mark)).filter(|word| !word.is_empty()));
    let mut names = Vec::new();
    for start in 0..words.len() {
        let is_article = words[start] == "a"
            && words
                .get(start + 1)
                .is_some_and(|next| next.len() > 2 && text.contains(&format!(" a {next}")));
        for end in start + 1 + usize::from(is_article)..=words.len().min(start + MAX_WORDS_IN_NAME) {
            names.push(letters_and_digits(&words[start..end].concat()));
        }
    }
    names
}

impl<'a> Variables<'a> {
    pub(super) fn new(processes: &'a [Process], states: &'a StateNames) -> Self {
        Self {
            processes,
            states,
            all: Vec::new(),
            by_name: HashMap::new(),
            by_letters: HashMap::new(),
            constants: Vec::new(),
            channels: Vec::new(),
            constant_positions: HashMap::new(),
            channel_positions: HashMap::new(),
            symbols: HashMap::new(),
            assumed: Vec::new(),
            spellings: HashMap::new(),
            watched: HashSet::new(),
            lost_fields: Vec::new(),
            remarks: Vec::new(),
        }
    }

    /// Gives each label its meaning, and leaves only the actions that the model holds. `properties` has the
    /// conditions that are declared.
    pub(super) fn understand(
        &mut self,
        parts: &mut [Part],
        properties: &[(Owner, Condition)],
        loading: Loading,
        errors: &mut ParseErrors,
    ) {
        self.put_in_fixed_variables(&mut sites(parts));
        let mut usages = Usages::of(self, parts, properties);
        if self.find_hidden_guards(parts, &usages, errors) {
            self.put_in_fixed_variables(&mut sites(parts));
            usages = Usages::of(self, parts, properties);
        }
        if self.find_hidden_updates(parts, &usages) {
            usages = Usages::of(self, parts, properties);
        }
        if self.find_other_spellings(&usages) {
            usages = Usages::of(self, parts, properties);
        }
        self.note_unclear_messages(parts);
        self.infer(&usages);
        self.assume_constants(&usages, loading);
        let loose =
            Vec::from_iter(parts.iter_mut().flat_map(|part| std::mem::take(&mut part.chart.loose_actions)));
        let mut sites = sites(parts);
        for site in &mut sites {
            self.understand_guard(site, errors);
        }
        self.understand_actions(&mut sites, &loose, errors);
        for site in &mut sites {
            self.give_up_wide_inputs(site);
        }
    }

    /// Adds an input for each unknown in the guards of an XState machine.
    pub(super) fn note_unknowns(&mut self, parts: &mut [Part]) {
        for site in sites(parts) {
            if let Some(guard) = site.guard {
                self.note_reads(guard, None, site.span);
            }
        }
        // An unknown is code, and so no counter that somebody forgot to update.
        for variable in &mut self.all {
            variable.is_compared = false;
        }
    }

    /// A property may read a variable with a name from this text, so that must stay in the configuration.
    pub(super) fn watch(&mut self, text: &str) {
        self.watched.extend(text.split(|mark| !is_word_character(mark)).map(str::to_owned));
    }

    fn add(&mut self, variable: Variable) -> usize {
        let position = self.all.len();
        self.by_name.entry(variable.name.clone()).or_default().push(position);
        let letters = letters_and_digits(variable.name.rsplit('.').next().unwrap_or_default());
        if variable.is_of_model && !letters.is_empty() {
            self.by_letters.entry(letters).or_default().push(position);
        }
        self.add_symbols(&variable.values);
        self.all.push(variable);
        position
    }

    fn add_symbols(&mut self, values: &[String]) {
        let all = std::rc::Rc::<[String]>::from(values);
        for value in values {
            self.symbols.entry(value.clone()).or_insert_with(|| all.clone());
        }
    }

    /// The variables with this name, whichever processes they belong to.
    fn all_named(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The variable that a process means by a name: its own, or else the shared one.
    fn find(&self, name: &str, owner: Owner) -> Option<usize> {
        let of =
            |owner| self.all_named(name).iter().copied().find(|&position| self.all[position].owner == owner);
        of(owner).or_else(|| of(None))
    }

    fn usual_spelling<'n>(&'n self, name: &'n str) -> &'n str {
        self.spellings.get(name).map_or(name, String::as_str)
    }

    /// The variables of the model that a text names, in any spelling.
    fn mentioned(&self, text: &str) -> Vec<usize> {
        if self.by_letters.is_empty() {
            return Vec::new();
        }
        possible_names(text).iter().filter_map(|name| self.by_letters.get(name)).flatten().copied().collect()
    }

    fn channel(&self, name: &str) -> Option<&Value> {
        self.channel_positions.get(name).map(|&position| &self.channels[position].value)
    }

    /// The first channel that a text names.
    fn mentioned_channel<'t>(&self, text: &'t str) -> Option<&'t str> {
        text.split(|mark| !is_word_character(mark)).find(|word| self.channel(word).is_some())
    }

    fn is_constant(&self, name: &str) -> bool {
        self.constant_positions.contains_key(name)
    }

    /// Whether a name is that of a process's variable or state, as `P.x` is.
    fn starts_with_process(&self, name: &str) -> bool {
        name.split_once('.')
            .is_some_and(|(first, _)| self.processes.iter().any(|process| process.name == first))
    }

    pub(super) fn is_integer(&self, name: &str) -> bool {
        self.find(name, None).is_some_and(|position| self.all[position].holds_integers())
    }

    pub(super) fn is_named_in(&self, text: &str) -> bool {
        let mut words = text.split(|mark| !is_word_character(mark));
        words.any(|word| !self.all_named(word).is_empty()) || !self.all_named(text).is_empty()
    }

    pub(super) fn has_channel(&self, name: &str) -> bool {
        self.channel(name).is_some()
    }

    /// Whether a name means a variable of a process's own there.
    pub(super) fn is_own(&self, name: &str, owner: Owner) -> bool {
        self.find(name, owner).is_some_and(|position| self.all[position].owner.is_some())
    }
}

impl Variable {
    fn declares(&self, key: &str) -> bool {
        self.declared.as_ref().is_some_and(|declared| declared.get(key).is_some())
    }

    fn holds_integers(&self) -> bool {
        let is_boolean = |declared: &Value| declared["kind"] == "boolean" || declared["init"].is_boolean();
        self.is_integer && self.values.is_empty() && !self.declared.as_ref().is_some_and(is_boolean)
    }

    fn is_array(&self) -> bool {
        self.declares("length")
    }

    /// Whether version 1 has variables of its kind.
    fn is_plain(&self) -> bool {
        !self.is_array() && self.values.is_empty()
    }

    /// A variable that is read and never written is an input, unless it is declared with its first value.
    fn is_input(&self) -> bool {
        let is_never_written = self.is_read && !self.is_written && !self.declares("init");
        self.declares("input") || self.is_lost || (is_never_written && self.is_plain() && !self.is_kept)
    }
}
