//! What a cell of a matrix says that an event does in a state.

use std::collections::HashSet;

use super::plain;
use super::rows::is_written_alike;
use crate::fsm::notation::action::is_assignment;
use crate::fsm::notation::cell::{Cell, cell};
use crate::fsm::notation::label::{in_brackets, is_nothing};
use crate::fsm::notation::verdicts::{Forbids, target_forbids};
use crate::fsm::notation::words::{after_word, outside, split, split_once};
use crate::fsm::state_words::is_listed;
use crate::util::identifier::letters_and_digits;

pub(super) enum Entry<'a> {
    /// Each part may be empty.
    Step {
        guard: &'a str,
        to: &'a str,
        action: &'a str,
    },
    Ignored,
    Forbidden,
    /// It says that the state is terminal.
    End,
    Unreadable,
}

/// A name without its marks, its letter case and a remark in brackets after it.
pub(super) fn key(written: &str) -> String {
    letters_and_digits(written.split(" (").next().unwrap_or_default())
}

/// The states that have a row.
pub(super) struct States(HashSet<String>);

impl States {
    pub(super) fn of<'a>(labels: impl Iterator<Item = &'a str>) -> Self {
        Self(
            labels
                .flat_map(|label| split(label, &[",", "/"]))
                .map(key)
                .filter(|key| !key.is_empty())
                .collect(),
        )
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.contains(&key(name))
    }

    pub(super) fn is_target_of(&self, cell: &str) -> bool {
        self.entries(cell, "").iter().any(|entry| matches!(entry, Entry::Step { to, .. } if self.has(to)))
    }

    pub(super) fn is_staying(&self, cell: &str) -> bool {
        let words =
            "ignore ignored stay stays same self nop noop nochange unchanged noeffect nothing samestate";
        !self.has(cell) && (is_listed(&key(cell), words) || ["=", "↺", "↻"].contains(&cell))
    }

    /// One entry for each of a cell's alternatives, which `<br>` or `;` divides.
    pub(super) fn entries<'a>(&self, cell: &'a str, from: &str) -> Vec<Entry<'a>> {
        let mut parts = split(cell, &["<br>", "<br/>", "<br />", ";"]);
        // `B / n++; log` has one target and two actions.
        if parts.len() > 1
            && parts[1..].iter().all(|part| {
                !self.has(parts_of(part).1) && !part.contains(['[', '→']) && !part.contains("else")
            })
        {
            parts = vec![cell];
        }
        parts
            .into_iter()
            .filter(|part| !is_nothing(&plain(part)) && *part != "·")
            .map(|part| self.entry(part, from))
            .collect()
    }

    fn entry<'a>(&self, text: &'a str, from: &str) -> Entry<'a> {
        if !self.has(text) {
            let is_cross = text.eq_ignore_ascii_case("x");
            let is_odd_error = key(text) == "error" && !is_written_alike(&plain(from), &plain(text));
            if self.is_staying(text) {
                return Entry::Ignored;
            } else if is_cross || is_odd_error || target_forbids(text) != Forbids::No {
                return Entry::Forbidden;
            } else if cell(text) == Cell::Edge && text != "[*]" {
                return Entry::End;
            }
        }
        let (guard, mut to, mut action) = parts_of(text);
        if self.has(action) && self.has(to) {
            return Entry::Step {
                guard,
                to: if guard.is_empty() { text } else { return Entry::Unreadable },
                action: &text[..0],
            };
        }
        // Some write the action first.
        if self.has(action) {
            (to, action) = (action, to);
        }
        let name = plain(to);
        let name = name.split(" (").next().unwrap_or_default();
        let is_new_state = name.split(' ').count() <= 3
            && name.chars().all(|mark| mark.is_alphanumeric() || " _-".contains(mark))
            && is_written_alike(&plain(from), name)
            && (!name.contains(' ') || name.starts_with(char::is_uppercase));
        if is_nothing(name) || self.is_staying(to) {
            Entry::Step { guard, to: &text[..0], action }
        } else if self.has(to)
            || is_new_state
            || to == "[*]"
            || split(to, &[" or "]).iter().all(|state| self.has(state))
        {
            Entry::Step { guard, to, action }
        } else if is_assignment(name) && action.is_empty() {
            Entry::Step { guard, to: action, action: to }
        } else {
            Entry::Unreadable
        }
    }
}

/// The guard, the target and the action of `[guard] → TARGET / action`, `TARGET if guard` and the like.
fn parts_of(text: &str) -> (&str, &str, &str) {
    let (mut guard, mut rest) = (&text[..0], text.trim());
    if rest.starts_with('[')
        && !rest.starts_with("[*]")
        && let Some(close) = outside(rest).nth(1)
    {
        (guard, rest) = (&rest[..=close], rest[close + 1..].trim_start());
    } else if let Some(after) = after_word(rest, "else") {
        (guard, rest) = (&rest[..4], after.trim_start_matches([':', ' ']));
    }
    rest = rest.trim_start_matches("->").trim_start_matches(['→', ' ']);
    rest = ["go to", "goto"].iter().find_map(|words| after_word(rest, words)).unwrap_or(rest);
    let (mut to, mut action) = match split_once(rest, &["/", ",", ":", "<br>", ";"]) {
        Some((to, _, action)) => (to.trim(), action.trim()),
        None => (rest, &rest[..0]),
    };
    if !guard.is_empty() || to == "[*]" {
        return (guard, to, action);
    }
    if let Some((state, condition)) = in_brackets(to, ['[', ']']) {
        (to, guard) = (state.trim(), condition);
    } else if let Some((state, _, condition)) = split_once(to, &[" if ", " when "]) {
        (to, guard) = (state.trim(), condition);
    } else if let Some((state, remark)) = in_brackets(to, ['(', ')']) {
        if ["if", "when", "else"].iter().any(|word| after_word(remark, word).is_some()) {
            (to, guard) = (state.trim(), remark);
        } else if is_assignment(remark) && action.is_empty() {
            (to, action) = (state.trim(), remark);
        }
    }
    (guard, to, action)
}
