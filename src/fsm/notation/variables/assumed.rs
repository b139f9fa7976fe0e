//! Constants that a label uses and that are not declared, such as the one in `tries < MAX_RETRIES`.

use super::Variables;
use super::usage::{Usage, Usages};
use crate::fsm::notation::Loading;
use crate::fsm::notation::words::is_among;
use crate::source::Span;

/// The values from 1 to this are tried.
pub(in crate::fsm) const GREATEST_ASSUMED_VALUE: i64 = 3;
/// Each multiplies the number of checks.
pub(in crate::fsm) const MAX_ASSUMED: usize = 3;

const LIMIT_WORDS: &[&str] = &[
    "max", "maximum", "min", "minimum", "limit", "threshold", "capacity", "cap", "size", "quota", "quorum",
    "bound", "budget",
];
const SETTINGS: &[&str] = &["config", "cfg", "conf", "settings", "options", "opts", "policy"];

#[derive(Clone)]
pub(in crate::fsm) struct Assumed {
    pub name: String,
    /// Where it is first used.
    pub span: Span,
    pub value: i64,
    /// The caller gave the value.
    pub is_given: bool,
}

/// The words of `maxRetries`, `MAX_RETRIES` and `config.limit`.
pub(super) fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in name.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push('_');
        }
        spaced.push(character);
    }
    spaced.split(['_', '.']).map(str::to_lowercase).collect()
}

/// Whether a name says that it is a limit or a setting. `size` and `queue.size` are measures, and are not.
pub(super) fn names_a_limit(name: &str) -> bool {
    let words = words_of(name);
    let is_measure = name.rsplit('.').next() == Some("size");
    (words.iter().any(|word| is_among(word, LIMIT_WORDS)) && !is_measure)
        || (name.contains('.') && is_among(&words[0], SETTINGS))
}

pub(super) fn is_in_capitals(name: &str) -> bool {
    let last = name.rsplit('.').next().unwrap_or(name);
    last.contains(char::is_uppercase) && !last.contains(char::is_lowercase)
}

impl Assumed {
    /// Whether it is the lower of two limits, as `MIN_SIZE` is for `MAX_SIZE`.
    pub(in crate::fsm) fn is_minimum_for(&self, other: &Self) -> bool {
        let as_maximum = |word: String| match &*word {
            "min" => "max".to_owned(),
            "minimum" => "maximum".to_owned(),
            "low" => "high".to_owned(),
            _ => word,
        };
        Vec::from_iter(words_of(&self.name).into_iter().map(as_maximum)) == words_of(&other.name)
    }
}

impl Variables<'_> {
    /// Fills in `assumed`. Past the limit, a name stays unknown, and the label that has it is not understood.
    pub(super) fn assume_constants(&mut self, usages: &Usages, loading: Loading) {
        let given = |name: &str| loading.given.get(name).copied();
        for meeting in &usages.meetings {
            let holds_integers = |name: &&String| {
                self.all_named(name).iter().any(|&position| self.all[position].holds_integers())
            };
            let subjects = if meeting.is_update { &meeting.names[..1] } else { &meeting.names };
            let Some(variable) = subjects.iter().find(holds_integers).and_then(|name| usages.get(name))
            else {
                continue;
            };
            if meeting.is_update
                && !variable.is_read()
                && !self.watched.contains(&variable.name)
                && self.is_undeclared(&variable.name)
            {
                continue;
            }
            // Two names that are only assigned and tested for equality are symbols, which must not be taken as equal.
            let has_symbols =
                variable.equals.iter().any(|name| *name != variable.equals[0] && is_in_capitals(name));
            let looks_constant = |usage: &Usage| {
                let is_symbol = !usage.is_numeric && (has_symbols || !variable.is_numeric);
                given(&usage.name).is_some()
                    || names_a_limit(&usage.name)
                    || (is_in_capitals(&usage.name) && !is_symbol)
            };
            let unknown = Vec::from_iter(
                meeting
                    .names
                    .iter()
                    .filter(|name| !self.is_defined(name))
                    .filter_map(|name| usages.get(name)),
            );
            if !unknown.iter().all(|usage| !usage.is_written() && !usage.is_quoted && looks_constant(usage)) {
                continue;
            }
            for usage in unknown {
                let value = given(&usage.name);
                let has_room = self.assumed.iter().filter(|assumed| !assumed.is_given).count() < MAX_ASSUMED;
                if self.assumed_value(&usage.name).is_none() && (has_room || value.is_some()) {
                    self.assumed.push(Assumed {
                        name: usage.name.clone(),
                        span: meeting.span,
                        value: value
                            .or(loading.tried.get(&usage.name).copied())
                            .unwrap_or(GREATEST_ASSUMED_VALUE),
                        is_given: value.is_some(),
                    });
                }
            }
        }
    }

    fn is_undeclared(&self, name: &str) -> bool {
        self.all_named(name).iter().all(|&position| self.all[position].declared.is_none())
    }

    fn is_defined(&self, name: &str) -> bool {
        !self.all_named(name).is_empty()
            || self.is_constant(name)
            || self.symbols.contains_key(name)
            || self.starts_with_process(name)
            || name == "self"
    }

    pub(super) fn assumed_value(&self, name: &str) -> Option<i64> {
        self.assumed.iter().find(|assumed| assumed.name == name).map(|assumed| assumed.value)
    }
}
