//! What an arrow says: `event [guard] / updates`.

use super::action::{Action, is_assignment};
use super::condition::Condition;
use super::messages::{Declared, Receive};
use super::spellings::expression;
use super::words::{after_word, inside, is_among, json_string, name, outside, split, split_once, unquoted};
use crate::limits::MAX_NESTING;
use crate::source::{ParseError, ParseErrors, Span};

#[derive(Clone, Default)]
pub(super) struct Label {
    pub event: Option<String>,
    /// The event's name is in double quotes just as a conversion writes it, so it is nothing but a name.
    pub is_event_quoted: bool,
    pub receive: Option<Receive>,
    pub guard: Option<Condition>,
    /// A guard such as `n = 0` that has no square brackets, and so could be meant as an update.
    pub doubtful_guard: Option<String>,
    /// It is taken when no other guard holds.
    pub is_else: bool,
    pub actions: Vec<Action>,
    pub guard_span: Span,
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

impl Label {
    pub(super) fn parse(text: &str, span: Span, declared: &Declared, errors: &mut ParseErrors) -> Self {
        let mut label = Self { guard_span: span, ..Self::default() };
        let text = text.trim();
        // Without a space or a bracket beside it, a slash is part of the event: `read/write`.
        let slash = outside(text).filter(|&at| text.as_bytes()[at] == b'/').take(8).find(|&at| {
            let (head, rest) = (&text[..at], &text[at + 1..]);
            let first_action = split(rest, &[",", ";"])[0];
            if declared.is_division(head, first_action) {
                return false;
            }
            head.is_empty()
                || head.ends_with([']', ')'])
                || (head.ends_with(' ') && rest.starts_with(' '))
                || is_assignment(first_action)
                || declared.has_message(head)
                || declared.has_message(first_action)
        });
        let mut head = text[..slash.unwrap_or(text.len())].trim();
        if let Some((event, guard)) = in_brackets(head, ['[', ']'])
            && !declared.ends_in_array(event)
        {
            label.add_guard(guard, span, errors);
            head = event.trim().trim_end_matches(',');
        }
        let (head, sends) = declared.split_at_send(head);
        label.add_actions(sends, span);
        label.add_actions(slash.map_or("", |at| &text[at + 1..]), span);
        let (head, receive) = declared.take_receive(head);
        label.receive = receive;
        let mut head = head.trim();
        if label.guard.is_none()
            && !label.is_else
            && let Some((event, guard)) = split_guard(head, &is_formal)
        {
            label.add_guard(guard, span, errors);
            let is_introduced = split_once(&format!(" {head}"), &[" if ", " when "]).is_some();
            if is_assignment(guard.trim()) && !is_introduced {
                label.doubtful_guard = Some(guard.trim().to_owned());
            }
            head = event;
        }
        label.set_event(head);
        label
    }

    pub(super) fn set_event(&mut self, text: &str) {
        let text = text.trim();
        let is_divided = self.guard.is_some() || self.is_else || self.receive.is_some();
        let text = if is_divided { text.trim_end_matches(',') } else { text };
        self.is_event_quoted = unquoted(text.trim()).is_some_and(|name| json_string(&name) == text.trim());
        self.event = (!is_nothing(text)).then(|| name(text));
    }

    /// Whether the arrow waits for an event or a message.
    pub(super) fn is_triggered(&self) -> bool {
        self.event.is_some() || self.receive.is_some()
    }

    /// For an arrow that leaves a `<<choice>>` state, whose words are a condition and not an event.
    pub(super) fn event_as_guard(&mut self, errors: &mut ParseErrors) {
        self.doubtful_guard = None;
        if self.guard.is_none()
            && !self.is_else
            && let Some(event) = self.event.take()
        {
            self.add_guard(&event, self.guard_span, errors);
        }
    }

    /// Whether the label says nothing at all.
    pub(super) fn is_bare(&self) -> bool {
        !self.is_triggered() && self.guard.is_none() && !self.is_else && self.actions.is_empty()
    }

    pub(super) fn add_guard(&mut self, text: &str, span: Span, errors: &mut ParseErrors) {
        let text = inside(text.trim(), ['[', ']']).unwrap_or(text.trim());
        let is_function = text.starts_with("if(") && expression(text).is_ok();
        let after_if = ["if", "when"].iter().find_map(|word| after_word(text, word));
        let text = if is_function { text } else { after_if.unwrap_or(text) };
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
        self.actions.extend(Action::list(text, span));
    }
}

pub(super) fn too_deep(span: Span) -> ParseError {
    ParseError::new(
        span,
        format!("this is nested deeper than the limit of {MAX_NESTING} levels"),
        "Write it with fewer levels.",
    )
}

/// What comes before the brackets with which a text ends, and what is in them.
pub(super) fn in_brackets(head: &str, [open, close]: [char; 2]) -> Option<(&str, &str)> {
    let at = outside(head).filter(|&at| head.as_bytes()[at] == open as u8).last()?;
    Some((&head[..at], inside(&head[at..], [open, close]).filter(|inner| !inner.is_empty())?))
}

/// The event and a guard that has no square brackets. Only `if`, or a text that `is_formal`, makes one.
pub(super) fn split_guard<'a>(head: &'a str, is_formal: &dyn Fn(&str) -> bool) -> Option<(&'a str, &'a str)> {
    if unquoted(head).is_some() {
        return None;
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
    [in_brackets(head, ['(', ')']), joined].into_iter().flatten().find(is_guard).or_else(whole)
}
