//! What a table's cell under From or To says.

use super::grid::plain;
use super::label::is_nothing;
use super::verdicts::{Forbids, target_forbids};
use super::words::{after_word, inside, is_among, lower_words, name, outside, split, unquoted};
use crate::fsm::state_words::is_listed;

pub(super) const BREAKS: [&str; 3] = ["<br>", "<br/>", "<br />"];
pub(super) const ENDING: &[&str] =
    &["terminal", "final", "end", "terminal state", "final state", "end state"];
pub(super) const STARTING: &[&str] = &["initial", "start", "new", "init", "none", "created", "initial state"];
const STAYING: &[&str] =
    &["same", "self", "stay", "unchanged", "no change", "same state", "ignored", "ignore"];
/// The words of "no further transitions allowed" and its kin.
const NO_WAY_ON: &str =
    "no none nothing further more outgoing valid allowed next transition transitions state states exits";

#[derive(PartialEq)]
pub(super) enum Cell {
    Empty,
    /// `-`, `none`, or the like.
    Nothing,
    /// `[*]`, `(start)` or `(terminal)`.
    Edge,
    Same,
    /// Any state but these, and the words that narrow it further, such as "active".
    Any(Vec<String>, Vec<String>),
    /// The names of states, each with the remark in brackets after it.
    States(Vec<(String, String)>),
}

/// Whether a remark such as "none, this is final" or "terminal: no way back" calls a state an end.
pub(super) fn says_end(remark: &str) -> bool {
    let words = lower_words(remark);
    let is_term = |at: usize| {
        let is_denied = at > 0 && is_listed(&words[at - 1], "non not no");
        let rest = remark.to_lowercase();
        let ends_clause = words.get(at + 1).is_none_or(|next| {
            is_listed(next, "state status no success failure")
                || !rest.contains(&format!("{} {next}", words[at]))
        });
        is_listed(&words[at], "terminal final absorbing 终态 終端") && !is_denied && ends_clause
    };
    is_among(remark, ENDING) || (words.len() <= 12 && (0..words.len()).any(is_term))
}

/// Whether a cell says in words, and not only by a dash, that nothing comes next.
pub(super) fn says_none(written: &str) -> bool {
    let words = lower_words(written);
    words.first().is_some_and(|first| is_listed(first, "no none nothing"))
        && words != ["no"]
        && words.iter().all(|word| is_listed(word, NO_WAY_ON))
        && !plain(written).contains('_')
}

/// Whether a table reads a name as that of one state, so that it needs no quotes.
pub(super) fn reads_as_state(name: &str) -> bool {
    matches!(&cell(name), Cell::States(states) if states.len() == 1 && states[0].0 == name)
        && target_forbids(name) == Forbids::No
        && !name.eq_ignore_ascii_case("terminal")
}

fn state(part: &str) -> (String, String) {
    let starts_remark = |&at: &usize| {
        at > 0 && part.as_bytes()[at] == b'(' && part[..at].trim_end_matches(['*', '_']).ends_with(' ')
    };
    let (state, remark) = part.split_at(outside(part).find(starts_remark).unwrap_or(part.len()));
    let state = if remark.is_empty() { state } else { state.trim_end_matches(['*', '_']) };
    (name(state), remark.trim_matches(['(', ')', '*', '_']).to_lowercase())
}

fn states(text: &str) -> Vec<(String, String)> {
    let all = split(text, &[",", " or ", "/", "|"]);
    let is_word = |part: &&str| !state(part).0.contains(' ') || part.starts_with('"');
    let is_prose = |part: &&str| state(part).0.split(' ').count() > 3;
    let listed = split(text, &[","]);
    let parts = if all.iter().all(is_word) {
        all
    } else if listed.iter().any(is_prose) {
        vec![text]
    } else {
        listed
    };
    let parts = parts.into_iter().map(|part| part.trim_start_matches(['→', ' ']));
    parts.filter(|part| !is_nothing(part)).map(state).collect()
}

/// "any", "any except A", "any active state" or "non-terminal".
fn any(text: &str) -> Option<Cell> {
    let lower = text.to_lowercase();
    let is_unfinished =
        ["non-terminal", "non-final", "non terminal"].iter().any(|words| after_word(&lower, words).is_some());
    let after_any =
        ["any", "all", "either", "*", "anything", "anywhere"].iter().find_map(|word| after_word(text, word));
    let rest = if is_unfinished { text } else { after_any? };
    let (kind, excepted) = ["except ", "but ", "other than "]
        .iter()
        .find_map(|word| rest.split_once(word))
        .unwrap_or((rest, ""));
    let mut excepted =
        Vec::from_iter(states(excepted.trim_end_matches(')')).into_iter().map(|(state, _)| state));
    excepted.extend(
        kind.split(' ')
            .filter_map(|word| word.strip_prefix("non-"))
            .filter(|state| !is_among(state, ENDING))
            .map(str::to_owned),
    );
    let mut kind = lower_words(kind);
    kind.retain(|word| !is_listed(word, "state states status statuses"));
    Some(Cell::Any(excepted, kind))
}

pub(super) fn cell(written: &str) -> Cell {
    let text = BREAKS.iter().fold(plain(written), |text, line_end| text.replace(line_end, ", "));
    let text = text.trim_start_matches("->").trim_matches(['→', ' ']);
    if text.is_empty() {
        return Cell::Empty;
    } else if unquoted(text).is_some() {
        return Cell::States(vec![(name(text), String::new())]);
    }
    let bracketed = inside(text, ['(', ')']).or(inside(text, ['[', ']']));
    let bare = bracketed.unwrap_or(text);
    let first_word = text.split([' ', ',', ';', ':']).next().unwrap_or_default();
    let starts_with_none = is_nothing(first_word) || is_among(first_word, &["no", "nothing"]);
    let starts_with_term = ENDING[3..].iter().any(|term| after_word(text, term).is_some())
        || (first_word.eq_ignore_ascii_case("terminal")
            && text[first_word.len()..].trim_start().starts_with(['(', '—', '-', ',', ':']));
    let is_pseudo_state = bracketed.is_some_and(|word| word == "*" || is_among(word, STARTING));
    if is_pseudo_state || ((bracketed.is_some() || starts_with_none || starts_with_term) && says_end(bare)) {
        Cell::Edge
    } else if is_among(bare, &["n/a", "", "{}"]) || says_none(bare) {
        Cell::Nothing
    } else if is_among(bare, &STAYING[..6])
        || (bare.contains(' ')
            && bare.split(' ').take(2).any(|word| is_among(word, &["remains", "stays"]))
            && !bare.contains([',', '/', ';'])
            && !bare.contains(" or "))
        || bracketed.is_some_and(|words| is_among(words, STAYING) || words.ends_with(" only"))
    {
        Cell::Same
    } else if let Some(any) = any(bare) {
        any
    } else {
        match states(text) {
            states if states.first().is_some_and(|(first, _)| !is_nothing(first)) => Cell::States(states),
            _ if lower_words(text).iter().any(|word| is_among(word, ENDING)) && !text.contains("no") => {
                Cell::Edge
            }
            _ => Cell::Nothing,
        }
    }
}
