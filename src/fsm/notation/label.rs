//! What an arrow says: `event [guard] / updates`.

use serde_json::Value;

use super::condition::{Condition, constant};
use super::words::{after_word, inside, is_among, name, outside, split, split_once, unquoted, variable};
use crate::limits::MAX_NESTING;
use crate::source::{ParseError, ParseErrors, Span};

#[derive(Clone, Default)]
pub(super) struct Label {
    pub event: Option<String>,
    pub guard: Option<Condition>,
    /// It is taken when no other guard holds.
    pub is_else: bool,
    pub actions: Vec<Action>,
    pub guard_span: Span,
}

#[derive(Clone)]
pub(super) struct Action {
    pub text: String,
    /// The variable, the `op` and the value, if it is one that a model can hold.
    pub update: Option<(String, &'static str, Value)>,
    pub span: Span,
}

/// Whether the text is one of the ways in which people write that a cell has nothing.
pub(super) fn is_nothing(text: &str) -> bool {
    let text = text.trim();
    text.chars().all(|mark| "-–—−_∅ε".contains(mark))
        || is_among(inside(text, ['(', ')']).unwrap_or(text), &["none", "n/a"])
}

fn is_else(text: &str) -> bool {
    is_among(inside(text, ['(', ')']).unwrap_or(text), &["else", "otherwise", "default"])
}

fn is_formal(text: &str) -> bool {
    Condition::parse(text).is_some_and(|condition| condition.compares())
}

fn update(text: &str) -> Option<(String, &'static str, Value)> {
    for (mark, op) in [("++", "inc"), ("--", "dec")] {
        if let Some(name) = text.strip_suffix(mark).or(text.strip_prefix(mark)) {
            return Some((variable(name)?, op, 1.into()));
        }
    }
    let text = after_word(text, "set").filter(|rest| !rest.starts_with(['=', ':', '+', '-'])).unwrap_or(text);
    let (left, mark, right) = split_once(text, &["+=", "-=", ":=", "="])?;
    let name = variable(left)?;
    let (mark, amount) = match split_once(right, &["+", "-"]) {
        Some((same, sign, amount))
            if !mark.starts_with(['+', '-']) && variable(same).as_ref() == Some(&name) =>
        {
            (sign, amount)
        }
        _ => (mark, right),
    };
    let op = [('+', "inc"), ('-', "dec")].into_iter().find(|(sign, _)| mark.starts_with(*sign));
    Some((name, op.map_or("set", |(_, op)| op), constant(amount)?))
}

impl Label {
    pub(super) fn parse(text: &str, span: Span, errors: &mut ParseErrors) -> Self {
        let mut label = Self { guard_span: span, ..Self::default() };
        let text = text.trim();
        // Without a space or a bracket beside it, a slash is part of the event: `read/write`.
        let slash = outside(text).filter(|&at| text.as_bytes()[at] == b'/').take(8).find(|&at| {
            let (head, rest) = (&text[..at], &text[at + 1..]);
            head.is_empty()
                || head.ends_with([']', ')'])
                || (head.ends_with(' ') && rest.starts_with(' '))
                || update(split(rest, &[",", ";"])[0]).is_some()
        });
        let mut head = text[..slash.unwrap_or(text.len())].trim();
        label.add_actions(slash.map_or("", |at| &text[at + 1..]), span);
        if let Some((event, guard)) = split_guard(head) {
            label.add_guard(guard, span, errors);
            head = event.trim().trim_end_matches(',');
        }
        label.event = (!is_nothing(head)).then(|| name(head));
        label
    }

    /// For an arrow that leaves a `<<choice>>` state, whose words are a condition and not an event.
    pub(super) fn event_as_guard(&mut self, errors: &mut ParseErrors) {
        if self.guard.is_none()
            && !self.is_else
            && let Some(event) = self.event.take()
        {
            self.add_guard(&event, self.guard_span, errors);
        }
    }

    /// Whether the label says nothing at all.
    pub(super) fn is_bare(&self) -> bool {
        self.event.is_none() && self.guard.is_none() && !self.is_else && self.actions.is_empty()
    }

    pub(super) fn add_guard(&mut self, text: &str, span: Span, errors: &mut ParseErrors) {
        let text = inside(text.trim(), ['[', ']']).unwrap_or(text.trim());
        let text = ["if", "when"].iter().find_map(|word| after_word(text, word)).unwrap_or(text);
        if is_else(text) {
            self.is_else = true;
        } else if !is_nothing(text) && !is_among(text, &["always", "any", "*", "unconditional"]) {
            let Some(guard) = Condition::parse(text) else {
                return errors.add(|| too_deep(span));
            };
            self.guard = Some(match self.guard.take() {
                // Side by side, so that any number of columns adds no depth.
                Some(Condition::All(mut parts)) => {
                    parts.push(guard);
                    Condition::All(parts)
                }
                Some(earlier) => Condition::All(vec![earlier, guard]),
                None => guard,
            });
            self.guard_span = span;
        }
    }

    pub(super) fn add_actions(&mut self, text: &str, span: Span) {
        let whole = split(text, &[",", ";", "<br>", "<br/>", "<br />"]).into_iter();
        let parts = whole.flat_map(|part| {
            let joined = split(part, &[" and ", "&&"]);
            if joined.iter().any(|part| update(part).is_some()) { joined } else { vec![part] }
        });
        for text in parts.map(|part| part.trim_matches('`').trim()).filter(|part| !is_nothing(part)) {
            self.actions.push(Action { text: text.to_owned(), update: update(text), span });
        }
    }
}

pub(super) fn too_deep(span: Span) -> ParseError {
    ParseError::new(
        span,
        format!("this is nested deeper than the limit of {MAX_NESTING} levels"),
        "Write it with fewer levels.",
    )
}

/// The event and the guard. Without square brackets, only `if` or a comparison makes a guard.
fn split_guard(head: &str) -> Option<(&str, &str)> {
    if unquoted(head).is_some() {
        return None;
    }
    let group = |open: char, close: char| {
        let at = outside(head).filter(|&at| head.as_bytes()[at] == open as u8).last()?;
        Some((&head[..at], inside(&head[at..], [open, close]).filter(|inner| !inner.is_empty())?))
    };
    if let Some(bracketed) = group('[', ']') {
        return Some(bracketed);
    }
    let joined = split_once(head, &[" if ", " when ", ",", "&&", " and ", " & "])
        .map(|(event, _, guard)| (event, guard));
    let is_guard =
        |(event, guard): &(&str, &str)| !is_formal(event) && (is_formal(guard) || is_else(guard.trim()));
    let is_all_guard =
        is_among(head, &["else", "otherwise"]) || after_word(head, "if").is_some_and(|rest| !rest.is_empty());
    if is_all_guard {
        return Some(("", head));
    }
    let whole = || is_formal(after_word(head, "when").unwrap_or(head)).then_some(("", head));
    [group('(', ')'), joined].into_iter().flatten().find(is_guard).or_else(whole)
}
