//! What a table's cell under From or To says.

use super::grid::plain;
use super::label::is_nothing;
use super::words::{after_word, inside, is_among, lower_words, name, outside, split, unquoted};

pub(super) const BREAKS: [&str; 3] = ["<br>", "<br/>", "<br />"];
pub(super) const ENDING: &[&str] =
    &["terminal", "final", "end", "terminal state", "final state", "end state"];
pub(super) const STARTING: &[&str] = &["initial", "start", "new", "init", "none", "created", "initial state"];
const STAYING: &[&str] =
    &["same", "self", "stay", "unchanged", "no change", "same state", "ignored", "ignore"];

#[derive(PartialEq)]
pub(super) enum Cell {
    Empty,
    /// `-`, or the like.
    Nothing,
    /// `[*]`, `(start)` or `(terminal)`.
    Edge,
    Same,
    /// Any state but these.
    Any(Vec<String>),
    /// The names of states, each with the remark in brackets after it.
    States(Vec<(String, String)>),
}

pub(super) fn cell(written: &str) -> Cell {
    let text = BREAKS.iter().fold(plain(written), |text, line_end| text.replace(line_end, ", "));
    let text = text.trim_start_matches("->").trim_start_matches(['→', ' ']);
    let bracketed = inside(text, ['(', ')']).or(inside(text, ['[', ']']));
    let bare = bracketed.unwrap_or(text);
    let state = |part: &str| {
        let remark =
            outside(part).find(|&at| at > 0 && part.as_bytes()[at] == b'(' && part[..at].ends_with(' '));
        let (state, remark) = part.split_at(remark.unwrap_or(part.len()));
        (name(state), remark.trim_matches(['(', ')']).to_lowercase())
    };
    let states = |text: &str| {
        let all = split(text, &[",", " or ", "/", "|"]);
        let is_word = |part: &&str| !state(part).0.contains(' ') || part.starts_with('"');
        let is_prose = |part: &&str| state(part).0.split(' ').count() > 3;
        let listed = Some(split(text, &[","])).filter(|parts| !parts.iter().any(is_prose));
        let parts = if all.iter().all(is_word) { all } else { listed.unwrap_or_else(|| vec![text]) };
        Vec::from_iter(parts.into_iter().filter(|part| !is_nothing(part)).map(state))
    };
    let rest_of_any = ["any", "all", "either", "*"].iter().find_map(|word| after_word(bare, word));
    match text {
        "" => Cell::Empty,
        _ if unquoted(text).is_some() => Cell::States(vec![(name(text), String::new())]),
        _ if text == "[*]"
            || bracketed.is_some_and(|word| is_among(word, ENDING) || is_among(word, STARTING)) =>
        {
            Cell::Edge
        }
        _ if is_among(bare, &["n/a"]) => Cell::Nothing,
        _ if is_among(bare, &STAYING[..6])
            || bracketed.is_some_and(|words| is_among(words, STAYING) || words.ends_with(" only")) =>
        {
            Cell::Same
        }
        _ if rest_of_any.is_some() => {
            let excepted = ["except ", "but "]
                .iter()
                .find_map(|word| rest_of_any?.split_once(word))
                .map_or("", |(_, states)| states);
            Cell::Any(states(excepted.trim_end_matches(')')).into_iter().map(|(state, _)| state).collect())
        }
        _ => {
            let states = states(text);
            if states.first().is_some_and(|(first, _)| !is_nothing(first)) {
                Cell::States(states)
            } else if lower_words(text).iter().any(|word| is_among(word, ENDING)) {
                Cell::Edge
            } else {
                Cell::Nothing
            }
        }
    }
}
