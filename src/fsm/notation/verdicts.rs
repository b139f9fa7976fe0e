//! The marks and words by which a table says that a step is allowed, or that it is forbidden.

use super::grid::plain;
use super::words::lower_words;
use crate::fsm::state_words::is_listed;

const YES_MARKS: [char; 9] = ['✅', '✓', '✔', '☑', '●', '○', '◯', '√', '🟢'];
const NO_MARKS: [char; 9] = ['❌', '✗', '✘', '✖', '✕', '×', '🚫', '⛔', '🔴'];
const ALLOWING: &str = "allowed valid legal permitted possible";
const FORBIDDING: &str = "forbidden invalid illegal prohibited disallowed impossible";
/// What an interface answers to a step that it refuses.
const REFUSING: &str =
    "409 422 400 error conflict reject rejected refused denied blocked throws raises returns http";
/// A "no" with one of these has an exception, so the step can happen.
const EXCEPTIONS: &str = "unless except only without";

fn is_forbidding(words: &[String]) -> bool {
    match words {
        [word] => is_listed(word, FORBIDDING) || is_listed(word, "禁止 不可 不允许"),
        [not, allowed] if not == "not" => is_listed(allowed, ALLOWING),
        [cannot, happen] if cannot == "cannot" => happen == "happen",
        [rest @ .., noun] if is_listed(noun, "transition move") => is_forbidding(rest),
        _ => false,
    }
}

/// The words of a cell up to the first mark that starts an explanation, as in "No: it was never issued".
fn first_clause(text: &str) -> Vec<String> {
    let text = text.trim_start_matches(|mark: char| !mark.is_alphanumeric());
    let clause = text.split(['(', ')', ',', ';', ':', '.', '—', '–', '!']).next().unwrap_or_default();
    lower_words(clause.split(" - ").next().unwrap_or_default())
}

fn has_exception(text: &str) -> bool {
    lower_words(text).iter().any(|word| is_listed(word, EXCEPTIONS))
}

/// The answer in a cell that is asked whether a step is allowed, or whether it is forbidden.
pub(super) fn answer(cell: &str) -> Option<bool> {
    let text = plain(cell);
    let words = first_clause(&text);
    let is_word = |list: &str| matches!(&words[..], [word] if is_listed(word, list));
    if text.starts_with(NO_MARKS) || text.starts_with(":x:") || is_word("no n false never 否") {
        return Some(false);
    }
    let is_yes = text.starts_with(YES_MARKS) || text.contains("check_mark:") || is_word("yes y true ok 是");
    if is_yes { Some(true) } else { None }
}

/// Whether a cell under "Allowed", or in a matrix of states by states, says that the step is.
pub(super) fn is_allowed(cell: &str) -> Option<bool> {
    let words = first_clause(&plain(cell));
    let is_first = |list: &str| words.first().is_some_and(|word| is_listed(word, list));
    let is_refused =
        is_forbidding(&words) || (words.len() == 1 && is_first("rejected refused denied blocked 409"));
    let says = if is_refused { Some(false) } else { answer(cell) };
    match says {
        Some(false) => Some(has_exception(cell)),
        None if words.len() == 1 && is_first(ALLOWING) => Some(true),
        says => says,
    }
}

/// Whether a note says that its row's step is forbidden: "Not allowed", "Forbidden: it is unpaid".
pub(super) fn note_forbids(cell: &str) -> bool {
    let words = first_clause(&plain(cell));
    // "Invalid" alone may be what a step finds out about its input.
    is_forbidding(&words)
        && (words != ["invalid"] || plain(cell).starts_with(NO_MARKS))
        && !has_exception(cell)
}

/// Whether words such as "error 409" or "rejected (invalid)" tell of a refusal.
pub(super) fn is_refusal(cell: &str) -> bool {
    let words = lower_words(cell);
    let is_known = |word: &String| is_listed(word, REFUSING) || is_listed(word, FORBIDDING);
    let has_code = words.iter().any(|word| is_listed(word, "409 422 400"));
    let text = plain(cell);
    let has_mark = text.starts_with(NO_MARKS);
    let is_italic = cell.starts_with(['_', '*']) && !cell.starts_with("**");
    let is_aside = text.starts_with('(') || is_italic;
    // `ERROR_409` and `❌ Rejected` are names of states.
    if text.contains('_') || !words.first().is_some_and(is_known) {
        return false;
    }
    has_code || (!has_mark && words.iter().all(is_known) && (is_aside || words.len() > 1))
}

/// How surely a cell where the next state should be says that there is no such step.
#[derive(PartialEq)]
pub(super) enum Forbids {
    No,
    /// It is a word such as `invalid`, which may be the name of a state.
    Maybe,
    Yes,
}

pub(super) fn target_forbids(cell: &str) -> Forbids {
    let text = plain(cell);
    let (words, has_mark) = (first_clause(&text), text.starts_with(NO_MARKS));
    let is_only_a_name = text.chars().all(|mark| mark.is_alphanumeric() || mark == '_');
    let is_reason = || {
        text.trim_start_matches(NO_MARKS)
            .trim_start_matches(['\u{fe0f}', ' '])
            .starts_with(['(', '—', '-', ':'])
    };
    let is_crossed_out = has_mark
        && (words.is_empty() || is_reason() || is_allowed(text.trim_start_matches(NO_MARKS)) == Some(false));
    if text.starts_with('"') || has_exception(&text) {
        Forbids::No
    } else if is_forbidding(&words) && is_only_a_name && !cell.starts_with(['_', '*']) {
        Forbids::Maybe
    } else if is_forbidding(&words) || is_refusal(cell) || is_crossed_out {
        Forbids::Yes
    } else {
        Forbids::No
    }
}

/// Whether a heading or a label announces forbidden steps, allowed ones, or does not say.
pub(super) fn title_forbids(title: &str) -> Option<bool> {
    let mut words = lower_words(title);
    words.retain(|word| word.contains(char::is_alphabetic));
    let is_negated = |at: usize| at > 0 && is_listed(&words[at - 1], "not never");
    let allows = (0..words.len()).any(|at| is_listed(&words[at], ALLOWING) && !is_negated(at));
    let forbids = (0..words.len())
        .any(|at| is_listed(&words[at], FORBIDDING) || (is_listed(&words[at], ALLOWING) && is_negated(at)));
    let has = |list: &str| words.iter().any(|word| is_listed(word, list));
    // "Any other transition is invalid" and "Invalid input" stand above steps that are allowed.
    let is_about_steps =
        is_forbidding(&words) || has("transitions transition moves changes steps jumps paths");
    if allows || (forbids && has("other else others listed outside except only unless")) {
        Some(false)
    } else if (forbids || (has("blocked rejected") && words.len() <= 3 && has("transitions")))
        && is_about_steps
    {
        Some(true)
    } else {
        None
    }
}

/// Whether a column's heading has a word such as "forbidden", or says "cannot".
pub(super) fn heading_forbids(words: &[String]) -> bool {
    words.iter().any(|word| is_listed(word, FORBIDDING) || is_listed(word, "not cannot never"))
}

pub(super) fn is_verdict_word(word: &str) -> bool {
    is_listed(word, ALLOWING) || is_listed(word, FORBIDDING) || is_listed(word, "not cannot never must is")
}
