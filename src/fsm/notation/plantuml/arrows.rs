//! The syntax of PlantUML's arrows, such as `A -[#red,dashed]up-> B : go` and `B <-- A`.

use crate::fsm::notation::words::{is_among, is_word_character};

const PSEUDO_STATES: [&str; 3] = ["[*]", "[H]", "[H*]"];
const DIRECTIONS: &[&str] = &["", "left", "le", "l", "right", "ri", "r", "up", "u", "down", "do", "d"];

pub(super) struct Arrow<'a> {
    pub from: &'a str,
    pub to: &'a str,
    pub label: &'a str,
    /// It is only there for the layout.
    pub is_hidden: bool,
}

/// The state with which a text starts, and what follows it: an id, `"A name"`, `[*]`, `Id[H]` or `==bar==`.
pub(super) fn split_state(text: &str) -> Option<(&str, &str)> {
    if let Some(inner) = text.strip_prefix('"') {
        return Some(text.split_at(inner.find('"')? + 2));
    }
    if text.starts_with("==") {
        let rest = text.trim_start_matches('=').split_once("==")?.1.trim_start_matches('=');
        return Some(text.split_at(text.len() - rest.len()));
    }
    let is_in_id = |mark: char| {
        is_word_character(mark)
            || ".$".contains(mark)
            || !(mark.is_ascii() || mark.is_whitespace() || mark == '→')
    };
    let mut rest = text.trim_start_matches(is_in_id);
    while let Some(inner) = rest.strip_prefix("::")
        && inner.starts_with(is_in_id)
    {
        rest = inner.trim_start_matches(is_in_id);
    }
    let mut end = text.len() - rest.len();
    if let Some(suffix) = PSEUDO_STATES.iter().find(|suffix| text[end..].starts_with(**suffix)) {
        end += suffix.len();
    }
    if end == 0 { None } else { Some(text.split_at(end)) }
}

/// The text after any `<<stereotype>>` and `#colour`.
fn after_looks(text: &str) -> &str {
    let mut rest = text.trim_start();
    if let Some((_, after)) = rest.strip_prefix("<<").and_then(|inner| inner.split_once(">>")) {
        rest = after.trim_start();
    }
    if rest.starts_with('#') {
        rest = rest.trim_start_matches(|mark: char| !mark.is_whitespace()).trim_start();
    }
    rest
}

/// Splits off the line of an arrow, without its head. Gives what its square brackets say, and what follows it.
fn split_shaft(text: &str, is_reversed: bool) -> Option<(&str, &str)> {
    let mut rest = text.strip_prefix('-')?.trim_start_matches('-');
    let mut style = "";
    for _ in 0..3 {
        let after_word = rest.trim_start_matches(|mark: char| mark.is_ascii_alphabetic());
        let word = &rest[..rest.len() - after_word.len()];
        // In `A <-up`, the word is a state.
        let is_in_shaft = after_word.starts_with(['-', '[']) || (!is_reversed && after_word.starts_with('>'));
        if is_among(word, DIRECTIONS) && is_in_shaft {
            rest = after_word;
        }
        if !PSEUDO_STATES.iter().any(|state| rest.starts_with(state))
            && let Some(inner) = rest.strip_prefix('[')
        {
            (style, rest) = inner.split_once(']')?;
        }
        rest = rest.trim_start_matches('-');
    }
    Some((style, rest))
}

pub(super) fn parse(line: &str) -> Option<Arrow<'_>> {
    let (left, rest) = split_state(line)?;
    let rest = after_looks(rest);
    // A cross may stand at the tail, and a circle at the head.
    let reversed = rest.strip_prefix('<').or(rest.strip_prefix("o<"));
    let shaft = reversed.unwrap_or(rest.strip_prefix(['x', 'X']).unwrap_or(rest));
    let (style, mut rest) = split_shaft(shaft, reversed.is_some())?;
    if reversed.is_none() {
        rest = rest.strip_prefix('>')?;
    }
    if let Some(after) = rest.strip_prefix(['o', 'O', 'x', 'X'])
        && after.starts_with(char::is_whitespace)
        && split_state(after.trim_start()).is_some()
    {
        rest = after;
    }
    let (right, rest) = split_state(rest.trim_start())?;
    let rest = after_looks(rest);
    let label =
        if rest.is_empty() || rest.starts_with('\'') { &rest[..0] } else { rest.strip_prefix(':')?.trim() };
    let (from, to) = if reversed.is_some() { (right, left) } else { (left, right) };
    Some(Arrow { from, to, label, is_hidden: style.contains("hidden") })
}
