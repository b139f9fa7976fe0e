//! The sends and receives that stand where a label has its event.

use std::collections::HashSet;

use super::action::is_assignment;
use super::declarations::{Declaration, first_index, first_name};
use super::spellings::{expression, quoted_length};
use super::words::{is_among, is_word_character, outside, unquoted};
use crate::fsm::expression::Syntax;

/// The declared names that decide how a label is cut into its parts.
#[derive(Default)]
pub(super) struct Declared {
    channels: HashSet<String>,
    /// The names that an index may follow: arrays, and processes with copies.
    indexed: HashSet<String>,
    /// The variables and constants.
    values: HashSet<String>,
    /// Where each `process` is declared.
    pub processes: Vec<u32>,
}

/// `channel?argument`
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Receive {
    pub channel: String,
    /// Empty for `channel?`.
    pub argument: String,
}

/// The name with which a text ends, and where it starts.
fn last_name(text: &str) -> (usize, String) {
    if let Some(inner) = text.strip_suffix('"')
        && let Some(start) = inner.rfind('"')
    {
        return (start, unquoted(&text[start..]).unwrap_or_default());
    }
    let start = text.trim_end_matches(is_word_character).len();
    (start, text[start..].to_owned())
}

impl Receive {
    /// The variable that gets the message, or the value that it must have. `None` if there is none that can be read.
    pub(super) fn syntax(&self) -> Option<Syntax> {
        expression(&self.argument).ok()
    }
}

impl Declared {
    pub(super) fn of<'a>(declarations: impl Iterator<Item = &'a Declaration<'a>>) -> Self {
        let mut declared = Self::default();
        for declaration in declarations {
            if declaration.is("process") {
                declared.processes.push(declaration.span.start);
            }
            let Some((name, rest)) = first_name(declaration.rest) else { continue };
            if ["var", "input", "const"].iter().any(|word| declaration.is(word)) {
                declared.values.insert(name.clone());
            }
            if declaration.is("chan") {
                declared.channels.insert(name);
            } else if ["var", "input", "process"].iter().any(|word| declaration.is(word))
                && first_index(rest).is_some()
            {
                declared.indexed.insert(name);
            }
        }
        declared
    }

    /// The first `channel!` or `channel?`, as `mark` says: where it starts, the channel, and where the mark is.
    fn find(&self, text: &str, mark: u8) -> Option<(usize, String, usize)> {
        if self.channels.is_empty() {
            return None;
        }
        let is_mark = |&at: &usize| text.as_bytes()[at] == mark && !text[at + 1..].starts_with('=');
        outside(text).filter(is_mark).find_map(|at| {
            let (start, name) = last_name(text[..at].trim_end());
            self.channels.contains(&name).then_some((start, name, at))
        })
    }

    pub(super) fn has_message(&self, text: &str) -> bool {
        self.find(text, b'!').is_some() || self.find(text, b'?').is_some()
    }

    /// Whether a `[` after the text opens an index, and not a guard.
    pub(super) fn ends_in_array(&self, text: &str) -> bool {
        let (start, name) = last_name(text);
        // An event may be called like an array, as in `want[!busy]`, so something must lead up to the name.
        self.indexed.contains(&name) && start > 0
    }

    /// Whether a `/` between two texts divides, as in `data!n / 2` and `a[i] / N > 1`, and does not start the updates.
    pub(super) fn is_division(&self, before: &str, after: &str) -> bool {
        let before = before.trim_end();
        let ends_in_value = match before.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
            Some((array, _)) => self.ends_in_array(array),
            None => self.find(before, b'!').is_some() || self.values.contains(&last_name(before).1),
        };
        let first_word = after.split(|mark| !is_word_character(mark)).next().unwrap_or_default();
        let starts_with_value = after.starts_with(|first: char| first.is_ascii_digit() || first == '(')
            || self.values.contains(first_word);
        ends_in_value && starts_with_value && !is_assignment(after) && expression(after).is_ok()
    }

    /// What comes before the first send, and the updates from there on.
    pub(super) fn split_at_send<'a>(&self, head: &'a str) -> (&'a str, &'a str) {
        match self.find(head, b'!') {
            Some((start, ..)) => (head[..start].trim_end_matches([' ', ',', ';']), &head[start..]),
            None => (head, ""),
        }
    }

    /// The text without its first receive, and that receive.
    pub(super) fn take_receive(&self, head: &str) -> (String, Option<Receive>) {
        let Some((start, channel, mark)) = self.find(head, b'?') else { return (head.to_owned(), None) };
        let rest = head[mark + 1..].trim_start();
        let mut end = outside(rest).find(|&at| b" ,;".contains(&rest.as_bytes()[at])).unwrap_or(rest.len());
        if rest.starts_with('"') {
            end = end.max(quoted_length(rest));
        }
        if is_among(&rest[..end], &["if", "when", "else", "and", "&&"]) {
            end = 0;
        }
        let sides = [&head[..start], &rest[end..]].map(|side| side.trim_matches([' ', ',', ';']));
        (sides.join(" "), Some(Receive { channel, argument: rest[..end].to_owned() }))
    }
}
