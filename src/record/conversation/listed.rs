//! A JSON array of messages.

use std::collections::HashSet;

use super::{CONVERSATION_INVALID, Conversation, Form, Message, Role, is_message_id};
use crate::report::Finding;
use crate::source::shape::{FLAG, Shape, TEXT, open, violations};
use crate::source::{Node, ParseError, ParseErrors, Source, Value};
use crate::util::wording::quoted;

const FORMS: &str = "Give a JSON array of messages, a print-out with `## s1 owner` headers, or a session log of Claude Code or Codex.";

const MESSAGE: Shape = open(
    &[
        ("id", Shape::Text(is_message_id, "an id such as `s1`")),
        ("role", Shape::Choice(&["owner", "assistant"])),
        ("text", TEXT),
    ],
    &[
        ("turn", Shape::OrNull(&TEXT)),
        ("time", Shape::OrNull(&TEXT)),
        ("question", Shape::OrNull(&FLAG)),
        ("traced_before", Shape::OrNull(&FLAG)),
        ("taken_back", Shape::OrNull(&FLAG)),
        ("canned", Shape::OrNull(&FLAG)),
    ],
);

pub(super) fn read(source: &Source) -> Conversation {
    let mut errors = ParseErrors::mending();
    let is_json = |text: &str| text.trim_start().starts_with(['[', '{']) || text.contains("```");
    if source.text().is_ok_and(|text| !is_json(text)) {
        return Conversation::invalid(format!("{} is not a conversation", quoted(source.name())), FORMS);
    }
    let document = source.json_document("role", &mut errors);
    // The report of `record messages` can be given back as it is.
    let list =
        document.as_ref().map(|root| root.at("details.messages").or(root.get("messages")).unwrap_or(root));
    match list {
        Some(list @ Node { value: Value::List(_), .. }) => {
            violations(list, &Shape::List(&MESSAGE, 0, usize::MAX), &mut |violation| {
                errors.add(|| violation.fault)
            });
        }
        Some(other) => errors.add(|| ParseError::new(other.span, "this is not a list of messages", FORMS)),
        None => {}
    }
    let mut ids = HashSet::new();
    let mut conversation = Conversation { form: Some(Form::Messages), ..Conversation::default() };
    for item in list.map_or(&[][..], Node::items) {
        let Some((id, text)) = item.text_at("id").zip(item.text_at("text")) else { continue };
        if !ids.insert(id) {
            errors.add(|| {
                ParseError::new(
                    item.span_at("id"),
                    format!("two messages are {}", quoted(id)),
                    "Give each its own id.",
                )
            });
        }
        let role = if item.text_at("role") == Some("owner") { Role::Owner } else { Role::Assistant };
        let [question, traced_before, shortened, taken_back, canned] =
            ["question", "traced_before", "shortened", "taken_back", "canned"].map(|key| item.is_true(key));
        let message = Message::new(role, text.to_owned(), item.text_at("turn"), item.text_at("time"));
        conversation.messages.push(Message {
            id: id.to_owned(),
            question,
            traced_before,
            shortened,
            taken_back,
            canned,
            ..message
        });
    }
    let to_finding = |error: ParseError| {
        Finding::new(&CONVERSATION_INVALID, error.message, error.help).at(source, error.span)
    };
    conversation.errors = errors.listed.into_iter().map(to_finding).collect();
    conversation
}
