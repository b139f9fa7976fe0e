//! The declarations that become invariants.

use serde_json::{Value, json};

use super::{Assembly, unknown_state};
use crate::fsm::expression::Syntax;
use crate::fsm::notation::condition::Condition;
use crate::fsm::notation::declarations::{Declaration, first_name, items};
use crate::fsm::notation::marks::number;
use crate::fsm::notation::state_names::StateNames;
use crate::fsm::notation::system::StateOf;
use crate::fsm::notation::variables::{Owner, Variables, amount};
use crate::fsm::notation::words::{after_word, inside, is_word_character, name, split, split_once};
use crate::source::{Node, Span};

const WITH_CONDITIONS: &[&str] =
    &["never", "never-states", "always", "before", "event-before-state", "leads-to", "can-reach"];
const ARROWS: &[&str] = &["-->", "->", "~>"];

pub(super) struct Property<'a> {
    pub content: Content<'a>,
    /// The process that its declaration follows.
    pub within: Owner,
    /// Each copy of that process has its own.
    pub is_own: bool,
    pub span: Span,
}

pub(super) enum Content<'a> {
    Json(Node<'a>),
    Never {
        id: String,
        any_of: Vec<Condition>,
    },
    /// Each key of `conditions` holds when any of its conditions does.
    Other {
        keys: Value,
        conditions: Vec<(&'static str, Vec<Condition>)>,
    },
}

/// The items of `A, B`, `{A, B}`, `[A, B]` or `A | B`.
fn alternatives(list: &str) -> Vec<&str> {
    let bracketed = inside(list, ['{', '}']).or(inside(list, ['[', ']'])).filter(|inner| inner.contains(','));
    items(bracketed.unwrap_or(list)).into_iter().flat_map(|item| split(item, &[" | "])).collect()
}

/// The parts of a declaration that are lists of states or conditions.
fn condition_lists<'a>(declaration: &Declaration<'a>) -> Vec<&'a str> {
    if declaration.is("probability") {
        return Vec::from_iter(probability(declaration.rest).map(|(target, _)| target));
    }
    if declaration.is("range") {
        return Vec::from_iter(split_once(declaration.rest, &[" when "]).map(|(_, _, when)| when.trim()));
    }
    if !WITH_CONDITIONS.iter().any(|word| declaration.is(word)) {
        return Vec::new();
    }
    let has_event_first = declaration.is("before") || declaration.is("event-before-state");
    split(declaration.rest, ARROWS).into_iter().skip(usize::from(has_event_first)).collect()
}

/// The target of `DONE >= 0.9`, and the invariant's other keys.
fn probability(text: &str) -> Option<(&str, Value)> {
    let (at, mark) = text.rmatch_indices(['<', '>', '≥', '≤']).next()?;
    let rest = &text[at + mark.len()..];
    let op = match (mark, rest.starts_with('=')) {
        ("≥", _) | (">", true) => ">=",
        ("≤", _) | ("<", true) => "<=",
        _ => mark,
    };
    let p = number(rest.strip_prefix('=').unwrap_or(rest).trim())?;
    Some((text[..at].trim(), json!({ "kind": "probability", "op": op, "p": p })))
}

/// The keys for `rpm 0..9`, where either bound may be left out.
fn range(text: &str) -> Option<Value> {
    let (variable, bounds) = first_name(text)?;
    let bounds = bounds.trim();
    let (min, max) = after_word(bounds, "in").unwrap_or(bounds).split_once("..")?;
    let mut keys = json!({ "kind": "var-in-range", "variable": variable });
    for (key, bound) in [("min", min.trim()), ("max", max.trim())] {
        if !bound.is_empty() {
            keys[key] = amount(bound)?;
        }
    }
    Some(keys)
}

/// The conditions of the properties that are more than a state's name. Their variables must keep their values.
pub(super) fn watch_conditions(
    declarations: &[(Owner, Declaration)],
    names: &StateNames,
    variables: &mut Variables,
) -> Vec<(Owner, Condition)> {
    let mut conditions = Vec::new();
    for (owner, declaration) in declarations {
        if declaration.is("range") {
            variables.watch(declaration.rest);
        }
        for item in condition_lists(declaration).into_iter().flat_map(alternatives) {
            if declaration.is("always") || names.find(&name(item), *owner).is_empty() {
                variables.watch(item);
                conditions.extend(Condition::parse(item).map(|condition| (*owner, condition)));
            }
        }
    }
    conditions
}

impl<'a> Assembly<'a, '_> {
    /// Adds the invariant that a declaration stands for. `None` if it is none, or is not written as its kind must be.
    pub(super) fn declare_property(&mut self, declaration: &Declaration<'a>, within: Owner) -> Option<()> {
        let (word, span) = (declaration.word.to_lowercase(), declaration.span);
        let [left, right] = declaration.sides();
        // The declaration's own words are the best name for the invariant.
        let id = format!("{word} {}", declaration.rest);
        // After a `process`, a budget is that of each of its copies, and a range may be of its own variable.
        let mut is_own = within.is_some() && (declaration.is("budget") || declaration.is("range"));
        let needs = &self.sketch.marked.needs;
        let mut any_of = |text: &str| self.any_of(text, &word, (within, &mut is_own), span);
        let (mut keys, conditions) =
            match (&*word, &split(declaration.rest, ARROWS)[..], &left[..], &right[..]) {
                ("never" | "never-states", [any], ..) => (Value::Null, vec![("", any_of(any)?)]),
                ("always", _, [_, ..], _) => {
                    (json!({ "kind": "always" }), vec![("holds", any_of(declaration.rest)?)])
                }
                ("before" | "event-before-state", [_, state], [event], _) => {
                    (json!({ "kind": "event-before-state", "event": event }), vec![("state", any_of(state)?)])
                }
                ("leads-to" | "can-reach", [from, to], ..) => {
                    (json!({ "kind": word }), vec![("from", any_of(from)?), ("to", any_of(to)?)])
                }
                ("can-reach", [to], ..) => (json!({ "kind": word }), vec![("to", any_of(to)?)]),
                ("sequence", _, [_, _, ..], []) => (json!({ "kind": word, "events": left }), Vec::new()),
                ("atomicity", _, [_, ..], [commit]) => {
                    (json!({ "kind": word, "events": left, "commit": commit }), Vec::new())
                }
                ("atomicity", _, [_, ..], [commit, rollback]) => (
                    json!({ "kind": word, "events": left, "commit": commit, "rollback": rollback }),
                    Vec::new(),
                ),
                ("budget", ..) => {
                    let budget = needs.amount(declaration.rest.trim_start_matches("<=").trim())?;
                    (json!({ "kind": word, "budget": budget }), Vec::new())
                }
                ("probability", ..) => {
                    let (target, keys) = probability(declaration.rest)?;
                    (keys, vec![("target", any_of(target)?)])
                }
                _ if declaration.is("range") => match split_once(declaration.rest, &[" when "]) {
                    Some((bounds, _, when)) => (range(bounds)?, vec![("when", any_of(when.trim())?)]),
                    None => (range(declaration.rest)?, Vec::new()),
                },
                _ => return None,
            };
        self.needs_version_2 |= ["budget", "min", "max"].iter().any(|key| keys[key].is_string());
        if !self.property_ids.insert((within, id.clone())) {
            return Some(());
        }
        // Two processes may each say the same of their own states.
        let mut others =
            (0..self.sketch.processes.len()).map(Some).chain([None]).filter(|&other| other != within);
        let is_repeated = others.any(|other| self.property_ids.contains(&(other, id.clone())));
        let id = match within {
            Some(process) if is_repeated => format!("{id} in {}", self.sketch.processes[process].name),
            None if is_repeated => format!("{id} in all"),
            _ => id,
        };
        let content = if keys.is_null() {
            Content::Never { id, any_of: conditions.into_iter().flat_map(|(_, any_of)| any_of).collect() }
        } else {
            keys["id"] = id.into();
            Content::Other { keys, conditions }
        };
        self.properties.push(Property { content, within, is_own, span });
        Some(())
    }

    fn is_state(&self, name: &str, within: Owner) -> bool {
        self.system.combined.contains_key(name) || !self.sketch.names.find(name, within).is_empty()
    }

    /// The conditions in a list of a declaration that starts with `word`. Sets `is_own` if they are about the
    /// variables of the process's own.
    fn any_of(
        &mut self,
        list: &str,
        word: &str,
        (within, is_own): (Owner, &mut bool),
        span: Span,
    ) -> Option<Vec<Condition>> {
        let mut conditions = Vec::new();
        if word == "always" {
            conditions.push(Condition::parse(list)?);
        } else {
            for item in alternatives(list) {
                conditions.extend(self.item(item, within)?);
            }
        }
        for condition in &mut conditions {
            // What several machines have a state for is forbidden to them all.
            if word.starts_with("never")
                && matches!(condition, Condition::In(state) if self.is_state(state, within))
            {
                continue;
            }
            condition.change_atoms(&mut |atom| *is_own |= self.understand_atom(atom, within, span));
        }
        (!conditions.is_empty()).then_some(conditions)
    }

    /// One item of a list: a state, several with only spaces between them, or a condition.
    fn item(&self, text: &str, within: Owner) -> Option<Vec<Condition>> {
        let named = name(text);
        if self.is_state(&named, within) {
            return Some(vec![Condition::In(named)]);
        }
        if named.split(' ').all(|word| self.is_state(word, within)) {
            return Some(named.split(' ').map(|word| Condition::In(word.to_owned())).collect());
        }
        Some(vec![match Condition::parse(text)? {
            Condition::Flag(words, true) if self.is_meant_as_state(&words) => Condition::In(words),
            condition => condition,
        }])
    }

    fn is_meant_as_state(&self, words: &str) -> bool {
        words.chars().all(|mark| is_word_character(mark) || " .-".contains(mark))
            && !self.sketch.variables.is_named_in(words)
    }

    /// Gives one part of a condition its meaning, and tells whether it is about the process's own variables.
    fn understand_atom(&mut self, atom: &mut Condition, within: Owner, span: Span) -> bool {
        let (state, truth) = match &*atom {
            Condition::In(state) => (state.clone(), true),
            Condition::Flag(state, truth) => (state.clone(), *truth),
            _ => (String::new(), true),
        };
        let is_combination =
            state.contains(" & ") && state.split(" & ").all(|part| self.is_state(part, within));
        if self.system.combined.contains_key(&state) || (is_combination && !self.is_state(&state, within)) {
            let each = state.split(" & ").map(|part| Condition::In(part.to_owned()));
            *atom = if self.system.combined.contains_key(&state) {
                Condition::In(state.clone())
            } else {
                Condition::All(each.collect())
            };
            if !truth {
                *atom = atom.negated();
            }
            return false;
        }
        if matches!(atom, Condition::In(_)) && !state.contains(['[', '"']) && !self.is_state(&state, within) {
            self.errors.add(|| unknown_state(&state, span, self.sketch.names.all.iter().map(String::as_str)));
            *atom = Condition::All(Vec::new());
            return false;
        }
        self.sketch.variables.understand_property(atom, within, span, self.errors)
    }

    /// The states that some conditions name, if they say nothing else.
    pub(super) fn states_in(&self, conditions: &[Condition], within: Owner) -> Option<Vec<StateOf>> {
        let mut states = Vec::new();
        for condition in conditions {
            let name = match condition {
                Condition::In(name) => name.clone(),
                Condition::Expression(Syntax::In(path)) if !path.has_index() => path.name(),
                _ => return None,
            };
            states.extend(self.system.states_named(&name, within, self.sketch.names)?);
        }
        Some(states)
    }
}
