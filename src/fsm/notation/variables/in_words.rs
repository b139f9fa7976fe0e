//! Updates in words, such as "reset tries", and actions that only read.

use crate::fsm::notation::action::Update;
use crate::fsm::notation::words::{is_among, is_word_character};

const RAISING: &[&str] = &["increment", "increase", "inc", "incr", "bump"];
const LOWERING: &[&str] = &["decrement", "decrease", "dec", "decr"];
const CLEARING: &[&str] = &["reset", "clear"];
const TOGGLING: &[&str] = &["toggle", "flip", "invert"];
/// An action that starts with one of these words only reads the variables that it names.
const READING: &[&str] =
    &["log", "print", "emit", "send", "notify", "report", "show", "display", "check", "sleep", "is", "has"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Integers,
    /// Booleans, or what is not yet known to be integers.
    Other,
}

/// The verb and the name in that of a function, in both letter cases: `incrementTries()`, `reset_tries`.
pub(super) fn verb_and_names(word: &str) -> Option<(&str, [String; 2])> {
    let name = word.strip_suffix("()").unwrap_or(word);
    let (verb, rest) = name.split_at(name.find(|mark: char| !mark.is_lowercase())?);
    let rest = rest.strip_prefix('_').unwrap_or(rest);
    let (first, others) = rest.split_at(rest.chars().next()?.len_utf8());
    Some((verb, [rest.to_owned(), first.to_lowercase() + others]))
}

fn with_verb(verb: &str, name: &str, holds: Holds) -> Option<Update> {
    let change = |op, value: i64| Some(Update::Constant(name.to_owned(), op, value.into()));
    if is_among(verb, RAISING) {
        change("inc", 1)
    } else if is_among(verb, LOWERING) {
        change("dec", 1)
    } else if is_among(verb, CLEARING) {
        change("set", 0)
    } else if is_among(verb, TOGGLING) && holds == Holds::Other {
        Update::parse(&format!("{name} = !{name}"))
    } else {
        None
    }
}

/// The update that some words stand for. `holds` knows the names that may be variables.
pub(super) fn update_in_words(action: &str, holds: &dyn Fn(&str) -> Option<Holds>) -> Option<Update> {
    if let Some((verb, names)) = verb_and_names(action)
        && let Some((name, kind)) = names.iter().find_map(|name| Some((name, holds(name)?)))
        && (kind == Holds::Integers || is_among(verb, TOGGLING))
    {
        return with_verb(verb, name, kind);
    }
    let words = action.split(|mark: char| mark.is_whitespace() || mark == '(' || mark == ')');
    let words = Vec::from_iter(words.filter(|word| !word.is_empty() && !is_among(word, &["the"])).take(6));
    // "reset failure count" may be about `failure_count` or `failureCount`.
    if let [verb, first, second] = words[..] {
        let (initial, rest) = second.split_at(second.chars().next()?.len_utf8());
        let names = [format!("{first}_{second}"), format!("{first}{}{rest}", initial.to_uppercase())];
        if let Some((name, kind)) = names.iter().find_map(|name| Some((name, holds(name)?))) {
            return with_verb(verb, name, kind);
        }
    }
    let (name, mark, value) = match words[..] {
        [verb, name] | [verb, name, "counter" | "count" | "flag"] => {
            return with_verb(verb, name, holds(name)?);
        }
        [verb, name, "by", amount] if is_among(verb, RAISING) => (name, "+=", amount),
        [verb, name, "by", amount] if is_among(verb, LOWERING) => (name, "-=", amount),
        [verb, name, "to", value] if is_among(verb, &["set", "reset"]) => (name, "=", value),
        [verb, amount, "to", name] if is_among(verb, &["add"]) && amount.parse::<i64>().is_ok() => {
            (name, "+=", amount)
        }
        _ => return None,
    };
    holds(name).and_then(|_| Update::parse(&format!("{name} {mark} {value}")))
}

/// Whether a word is a form of one of the verbs that change a variable, as "incremented" is.
pub(super) fn is_changing_verb(word: &str) -> bool {
    let word = word.to_lowercase();
    let mut stems = ["", "s", "d", "ed"].into_iter().filter_map(|ending| word.strip_suffix(ending));
    stems.any(|stem| {
        [RAISING, LOWERING, CLEARING, TOGGLING, &["raise", "lower", "double"]]
            .iter()
            .any(|verbs| verbs.contains(&stem))
    })
}

pub(super) fn is_reading_verb(word: &str) -> bool {
    is_among(word, READING)
}

/// Whether a text has a mark with which something is changed.
pub(super) fn has_changing_mark(text: &str) -> bool {
    let is_single =
        |at: usize| !text[..at].ends_with(['=', '!', '<', '>']) && !text[at + 1..].starts_with(['=', '>']);
    ["++", "--", "←", "<-"].iter().any(|mark| text.contains(mark))
        || text.match_indices('=').any(|(at, _)| is_single(at))
}

/// Whether an action such as `log(tries)` starts by reading, and has no sign of doing more.
pub(super) fn only_reads(action: &str) -> bool {
    let mut words = action.split(|mark| !is_word_character(mark)).filter(|word| !word.is_empty());
    let starts_by_reading = words.next().is_some_and(|first| {
        is_reading_verb(first) || verb_and_names(first).is_some_and(|(verb, _)| is_reading_verb(verb))
    });
    let does_more = |word: &str| {
        [RAISING, LOWERING, CLEARING, TOGGLING, &["and", "then", "set", "update"]]
            .iter()
            .any(|verbs| is_among(word, verbs))
    };
    let outside_quotes = String::from_iter(action.split('"').step_by(2));
    starts_by_reading && !words.any(does_more) && !has_changing_mark(&outside_quotes)
}
