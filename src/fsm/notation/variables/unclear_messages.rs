//! Sends and receives that do not do what they seem to.

use std::collections::HashSet;

use super::Variables;
use crate::fsm::notation::processes::Part;
use crate::fsm::notation::remarks::not_held;
use crate::fsm::notation::words::is_word_character;
use crate::util::wording::quoted;

/// The channel in a text that starts like `ack?b` or `data!0`, as `mark` says.
fn message_channel(text: &str, mark: char) -> Option<&str> {
    let (name, rest) = text.split_once(mark)?;
    (!name.is_empty() && name.chars().all(is_word_character) && !rest.starts_with('=')).then_some(name)
}

impl Variables<'_> {
    /// Notes messages on channels that are not declared, and an `else` that cannot know of the messages beside it.
    pub(super) fn note_unclear_messages(&mut self, parts: &[Part]) {
        let nodes = || parts.iter().flat_map(|part| &part.chart.nodes);
        let labels = || nodes().flat_map(|node| &node.arrows).map(|arrow| &arrow.label);
        let mut sent = HashSet::new();
        for label in labels() {
            let event = if label.is_event_quoted { None } else { label.event.as_ref() };
            let texts = event.into_iter().chain(label.actions.iter().map(|action| &action.text));
            sent.extend(texts.filter_map(|text| message_channel(text, '!')));
        }
        for label in labels().filter(|label| !label.is_event_quoted) {
            if let Some(channel) = label.event.as_ref().and_then(|event| message_channel(event, '?'))
                && sent.remove(channel)
            {
                let message = format!(
                    "{} is used like a channel and is not declared, so no message is passed",
                    quoted(channel)
                );
                let help = format!(
                    "Declare it with its capacity and its values, as in {}.",
                    quoted(&format!("groundcheck: chan {channel} 1 of 0..1"))
                );
                self.remarks.push(not_held(label.guard_span, message, &help));
            }
        }
        for node in nodes().filter(|node| node.arrows.iter().any(|arrow| arrow.label.receive.is_some())) {
            let labels = || node.arrows.iter().map(|arrow| &arrow.label);
            for label in labels().filter(|label| label.is_else && label.event.is_none()) {
                if !labels().any(|other| {
                    other.guard.is_some() && other.event.is_none() && other.receive == label.receive
                }) {
                    let message = "this `else` has no guard beside it with the same receive, so it is always taken to hold";
                    let help =
                        "Receive into one variable on each arrow, as in `c?x [x == SYN]` and `c?x [else]`.";
                    self.remarks.push(not_held(label.guard_span, message.to_owned(), help));
                }
            }
        }
    }
}
