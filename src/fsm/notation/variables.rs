//! The variables of a machine that need not declare them, from what its guards read and its actions write.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::condition::{Condition, constant};
use super::flatten::FlatTransition;
use super::label::Action;
use super::remarks::{MODEL_NEVER_WRITTEN, inferred, not_held, remark};
use super::words::{is_among, is_word_character, split, variable, written_variable};
use crate::fsm::model::Remark;
use crate::source::{Node, Span};
use crate::util::wording::{listed, quoted};

/// An action that starts with one of these words only reads the variables that it names.
const READING: &[&str] = &[
    "log", "print", "emit", "send", "notify", "report", "show", "display", "check", "use", "return", "wait",
    "sleep", "get", "is", "has",
];
const VERBS: &[(&[&str], &str, i64)] = &[
    (&["increment", "increase", "inc", "bump"], "inc", 1),
    (&["decrement", "decrease", "dec"], "dec", 1),
    (&["reset", "clear"], "set", 0),
];

#[derive(Default)]
struct Variable {
    name: String,
    span: Span,
    /// The keys that a declaration gives.
    declared: Option<Value>,
    is_integer: bool,
    may_be_negative: bool,
    is_read: bool,
    /// It is read as a variable would be, and not as prose or a name from code.
    is_compared: bool,
    is_written: bool,
    /// Some action changes it in a way that is not known.
    is_lost: bool,
}

#[derive(Default)]
pub(super) struct Variables {
    all: Vec<Variable>,
    positions: HashMap<String, usize>,
    watched: HashSet<String>,
}

impl Variables {
    fn named(&mut self, name: &str, span: Span) -> &mut Variable {
        let position = *self.positions.entry(name.to_owned()).or_insert(self.all.len());
        if position == self.all.len() {
            self.all.push(Variable { name: name.to_owned(), span, ..Variable::default() });
        }
        &mut self.all[position]
    }

    fn get(&self, name: &str) -> Option<&Variable> {
        self.positions.get(name).map(|&position| &self.all[position])
    }

    /// Reads `NAME [LOW..HIGH | boolean] [= INIT] [inc | dec]`. `None` if it is not that, or the name is taken.
    pub(super) fn declare(&mut self, text: &str, is_input: bool, span: Span) -> Option<()> {
        let words = split(text, &[" ", "\t", "=", ":"]);
        let mut words = words.into_iter().filter(|word| !word.is_empty());
        let name = variable(words.next()?).filter(|name| self.get(name).is_none())?;
        let mut declared = if is_input { json!({ "input": true }) } else { json!({}) };
        for word in words {
            match (word, word.split_once("..")) {
                ("in", _) => {}
                ("boolean" | "bool", _) => declared["kind"] = "boolean".into(),
                ("integer" | "int", _) => declared["kind"] = "integer".into(),
                ("inc" | "dec", _) => declared["monotonic"] = word.into(),
                (_, Some((low, high))) => {
                    declared["kind"] = "integer".into();
                    declared["min"] = Value::Null;
                    for (key, bound) in
                        [("min", low), ("max", high)].into_iter().filter(|(_, bound)| !bound.is_empty())
                    {
                        declared[key] = bound.parse::<i64>().ok()?.into();
                    }
                }
                _ => declared["init"] = constant(word)?,
            }
        }
        let variable = self.named(&name, span);
        variable.is_integer = declared["kind"] == "integer" || declared["init"].is_number();
        variable.may_be_negative = declared["init"].as_i64().is_some_and(|init| init < 0);
        variable.declared = Some(declared);
        Some(())
    }

    /// An invariant may read a variable of this name, so that must stay in the configuration.
    pub(super) fn watch(&mut self, name: &str) {
        self.watched.insert(name.to_owned());
    }

    /// `n < MAX` is no unknown if `MAX` is declared with a value, and no action names it.
    pub(super) fn put_in_constants(&self, transitions: &mut [FlatTransition]) {
        let actions = transitions.iter().flat_map(|transition| &transition.label.actions);
        let subjects = HashSet::<&str>::from_iter(
            actions
                .flat_map(|action| action.text.split('=').take(1))
                .flat_map(|subject| subject.split(|mark| !is_word_character(mark))),
        );
        let unchanged = self.all.iter().filter(|known| !subjects.contains(&*known.name) && !known.is_input());
        let constants = HashMap::<&str, i64>::from_iter(
            unchanged.filter_map(|known| Some((&*known.name, known.declared.as_ref()?["init"].as_i64()?))),
        );
        for guard in transitions.iter_mut().filter_map(|transition| transition.label.guard.as_mut()) {
            guard.put_in(&|name| constants.get(name).copied());
        }
    }

    pub(super) fn note_guard(&mut self, guard: &Condition, span: Span) {
        let is_compared = guard.compares();
        guard.for_each_atom(&mut |atom| {
            let (Condition::Compare(name, ..) | Condition::Flag(name, _)) = atom else { return };
            let known = self.named(name, span);
            known.is_read = true;
            known.is_compared |=
                is_compared && (matches!(atom, Condition::Compare(..)) || variable(name).is_some());
            if let Condition::Compare(_, op, value) = atom {
                known.is_integer |= value.is_number();
                // `n < 0` asks about the negatives too.
                known.may_be_negative |=
                    value.as_i64().is_some_and(|value| value < i64::from(matches!(*op, "<" | ">=")));
            }
        });
    }

    /// Reads actions such as "reset tries", and drops the updates of a variable that some action changes unknowably.
    pub(super) fn note_actions(
        &mut self,
        transitions: &mut [FlatTransition],
        loose: &[Action],
        remarks: &mut Vec<Remark>,
    ) {
        for action in transitions.iter_mut().flat_map(|transition| &mut transition.label.actions) {
            action.update = action.update.take().or_else(|| self.in_words(&action.text));
            if let Some((name, op, value)) = &action.update {
                let known = self.named(name, action.span);
                known.is_written = true;
                known.is_integer |= value.is_number() && (*op != "set" || action.text.contains('='));
                known.may_be_negative |=
                    value.as_i64().is_some_and(|value| if *op == "dec" { value > 0 } else { value < 0 });
            }
        }
        let unread = transitions
            .iter()
            .flat_map(|transition| &transition.label.actions)
            .filter(|action| action.update.is_none());
        let (mut plain, mut reported) = (Vec::<&Action>::new(), HashSet::new());
        for action in unread.chain(loose) {
            let Some(position) = self.changed_by(&action.text) else {
                if plain.len() < 100 && plain.iter().all(|other| other.text != action.text) {
                    plain.push(action);
                }
                continue;
            };
            if reported.insert(position) {
                let known = &mut self.all[position];
                known.is_lost = !self.watched.contains(&known.name);
                let instead =
                    if known.is_lost { "it may have any value at each step" } else { "that is left out" };
                let message = format!(
                    "what {} does to {} cannot be followed, so {instead}",
                    quoted(&action.text),
                    quoted(&known.name)
                );
                remarks.push(not_held(action.span, message, "On an arrow, a variable can be set to a constant, or raised or lowered by one: `n = 0`, `n += 2`."));
            }
        }
        if let Some(first) = plain.first() {
            let message = format!(
                "no variable is taken to be changed by {}",
                listed(plain.iter().map(|action| quoted(&action.text)), "or")
            );
            remarks.push(inferred(
                first.span,
                message,
                "If one is, write that as an update: `n++`, `n = 0`.",
            ));
        }
        for transition in transitions {
            let is_kept =
                |(name, ..): &(String, &str, Value)| self.get(name).is_some_and(|known| !known.is_lost);
            transition.label.actions.retain(|action| action.update.as_ref().is_some_and(is_kept));
        }
    }

    fn in_words(&self, action: &str) -> Option<(String, &'static str, Value)> {
        let words = Vec::from_iter(action.split_whitespace().filter(|word| !is_among(word, &["the"])));
        if let Some((verb, known)) = self.called(action).filter(|(_, known)| known.holds_integers()) {
            let (_, op, value) = VERBS.iter().find(|(verbs, ..)| is_among(verb, verbs))?;
            return Some((known.name.clone(), *op, (*value).into()));
        }
        let ([verb, name] | [verb, name, "counter" | "count" | "flag"]) = words[..] else { return None };
        let (_, op, value) = VERBS.iter().find(|(verbs, ..)| is_among(verb, verbs))?;
        self.get(name).map(|known| (known.name.clone(), *op, (*value).into()))
    }

    /// The verb and the variable in the name of a function: `incrementTries()`, `reset_tries`.
    fn called<'a>(&self, action: &'a str) -> Option<(&'a str, &Variable)> {
        let name = action.strip_suffix("()").unwrap_or(action);
        let (verb, rest) = name.split_at(name.find(|mark: char| !mark.is_lowercase())?);
        let rest = rest.strip_prefix('_').unwrap_or(rest);
        let (first, others) = rest.split_at(rest.chars().next()?.len_utf8());
        Some((verb, self.get(rest).or_else(|| self.get(&(first.to_lowercase() + others)))?))
    }

    /// A variable that matters, and that an action seems to change.
    fn changed_by(&self, action: &str) -> Option<usize> {
        let (subject, is_assignment) =
            action.split_once('=').map_or((action, false), |(left, _)| (left, true));
        let is_assignment = is_assignment
            || action.contains("++")
            || action.contains("--")
            || self.in_words(action).is_some();
        let mut words = subject
            .split(|mark| !is_word_character(mark) && mark != '.')
            .filter(|word| !word.is_empty())
            .peekable();
        words.peek().filter(|first| !is_among(first, READING))?;
        let matters = |known: &Variable| {
            let is_watched = self.watched.contains(&known.name);
            (known.is_read || is_watched || known.declared.is_some())
                && (known.is_written || (is_assignment && (known.is_compared || is_watched)))
        };
        let called = |word| {
            self.called(word).filter(|(verb, _)| !is_among(verb, READING)).map(|(_, known)| &*known.name)
        };
        words
            .filter_map(|word| {
                self.positions.get(word).or_else(|| self.positions.get(called(word)?)).copied()
            })
            .find(|&position| matters(&self.all[position]))
    }

    pub(super) fn is_integer(&self, name: &str) -> bool {
        self.get(name).is_some_and(Variable::holds_integers)
    }

    /// Each variable as a JSON model declares it. What was assumed about them is added to `remarks`.
    pub(super) fn finish(&self, remarks: &mut Vec<Remark>) -> Vec<Node<'static>> {
        for known in self.all.iter().filter(|known| known.is_input() && !known.is_lost) {
            let is_suspect =
                known.declared.as_ref().map_or(known.is_compared, |declared| declared.get("input").is_none());
            if is_suspect {
                let message = format!(
                    "a guard reads {}, and nothing changes it, so it may have any value at each step",
                    quoted(&known.name)
                );
                let help = format!(
                    "If it is meant to count, add an update. If it comes from outside, declare {}.",
                    quoted(&format!("groundcheck: input {}", written_variable(&known.name)))
                );
                remarks.push(Remark {
                    evidence: json!({ "variable": known.name }),
                    ..remark(&MODEL_NEVER_WRITTEN, known.span, message, &help)
                });
            }
        }
        let undeclared = || self.all.iter().filter(|known| known.declared.is_none() && !known.is_lost);
        if let Some(first) = undeclared().next() {
            let message =
                format!("this is inferred: {}", listed(undeclared().map(Variable::described), "and"));
            let help = "To say otherwise, declare one in a comment: `groundcheck: var tries 0..3 = 0`.";
            let evidence =
                json!({ "variables": Vec::from_iter(undeclared().take(100).map(Variable::to_json)) });
            remarks.push(Remark { evidence, ..inferred(first.span, message, help) });
        }
        self.all.iter().map(|known| Node::from_json(&known.to_json(), known.span)).collect()
    }
}

impl Variable {
    fn holds_integers(&self) -> bool {
        let is_boolean = |declared: &Value| declared["kind"] == "boolean" || declared["init"].is_boolean();
        self.is_integer && !self.declared.as_ref().is_some_and(is_boolean)
    }

    /// A variable that is read and never written is an input, unless it is declared with its first value.
    fn is_input(&self) -> bool {
        let declares = |key| self.declared.as_ref().is_some_and(|declared| declared.get(key).is_some());
        declares("input") || self.is_lost || (self.is_read && !self.is_written && !declares("init"))
    }

    fn described(&self) -> String {
        let what = match (self.is_input(), self.holds_integers()) {
            (true, true) => "any integer at each step",
            (true, false) => "true or false at each step",
            (false, true) => "an integer from 0",
            (false, false) => "a boolean from false",
        };
        format!("{} is {what}", quoted(&self.name))
    }

    fn to_json(&self) -> Value {
        let mut keys =
            json!({ "name": self.name, "kind": "boolean", "init": false, "input": self.is_input() });
        if self.holds_integers() {
            let bound = |key| self.declared.as_ref().and_then(|declared| declared[key].as_i64());
            keys["init"] = 0.max(bound("min").unwrap_or(0)).min(bound("max").unwrap_or(i64::MAX)).into();
            keys["kind"] = "integer".into();
            keys["min"] = if self.may_be_negative { Value::Null } else { 0.into() };
        }
        for (key, value) in self.declared.iter().filter_map(Value::as_object).flatten() {
            keys[key] = value.clone();
        }
        if let Some(keys) = keys.as_object_mut() {
            keys.retain(|_, value| !value.is_null());
        }
        keys
    }
}
