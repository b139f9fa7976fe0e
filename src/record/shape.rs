//! The form of a record.

use super::conversation::is_message_id;
use crate::source::shape::{FILLED, Shape, TEXT, closed};
use Shape::{Choice, List, Trimmed};

pub(super) const KINDS: &[&str] =
    &["decision", "constraint", "implementation", "finding", "dead_end", "question"];
pub(super) const FIELD_TYPES: &[&str] = &["text", "enum", "integer", "date"];
pub(super) const WORK_STATUSES: &[&str] = &["active", "blocked", "paused", "done", "abandoned"];

/// Whether units of this kind are put in force by someone adopting them.
pub(super) fn is_adoptable(kind: &str) -> bool {
    matches!(kind, "decision" | "constraint")
}

fn is_made_of(text: &str, most: usize, first: fn(char) -> bool, others: &str) -> bool {
    let is_plain = |character: char| {
        character.is_ascii_lowercase() || character.is_ascii_digit() || others.contains(character)
    };
    text.len() <= most && text.starts_with(first) && text.chars().all(is_plain)
}

const KEY: Shape = Shape::Text(
    |text| is_made_of(text, 64, |first| first.is_ascii_alphanumeric(), "._/-"),
    "at most 64 small letters, digits and `._/-`, starting with a letter or a digit",
);
const NAME: Shape = Shape::Text(
    |text| is_made_of(text, 40, |first| first.is_ascii_alphabetic(), "_"),
    "at most 40 small letters, digits and `_`, starting with a letter",
);
const COMMIT: Shape = Shape::Text(
    |text| text.len() == 40 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f')),
    "a commit's 40 hex digits, in lower case",
);

const SOURCE: (&str, Shape) = ("source", Shape::Text(is_message_id, "a message's id, such as `s1`"));
const WORDS: (&str, Shape) = ("quote", TEXT);
const ROLE: (&str, Shape) =
    ("role", Choice(&["states", "proposes", "rejects", "explains", "implements", "decides"]));
const SPEAKER: (&str, Shape) = ("reported_speaker", Trimmed(100));
const QUOTE: Shape = closed(&[SOURCE, WORDS], &[]);

const OPTION: Shape = closed(
    &[("text", Trimmed(500)), ("outcome", Choice(&["chosen", "rejected", "deferred", "proposed"]))],
    &[
        ("why", Trimmed(2000)),
        ("evidence", List(&closed(&[SOURCE, WORDS], &[ROLE, SPEAKER]), 0, 10)),
        ("reconsider_when", Trimmed(1000)),
        ("reconsider_quote", QUOTE),
    ],
);

const ANCHOR: Shape = closed(
    &[("path", Trimmed(500)), ("role", Choice(&["applies_to", "evidence"]))],
    &[("symbol", Trimmed(200)), ("commit", COMMIT), ("lines", List(&Shape::Integer(1), 2, 2))],
);

const UNIT: Shape = closed(
    &[("key", KEY), ("kind", Choice(KINDS)), ("text", Trimmed(2000))],
    &[
        ("stance", Choice(&["do", "dont", "defer"])),
        ("why", Trimmed(2000)),
        ("scope_note", Trimmed(1000)),
        ("revisit_when", Trimmed(1000)),
        ("no_code_surface", Trimmed(500)),
        ("evidence", List(&closed(&[SOURCE, WORDS, ROLE], &[SPEAKER]), 0, 20)),
        ("adoption", List(&QUOTE, 0, 5)),
        ("options", List(&OPTION, 0, 12)),
        ("anchors", List(&ANCHOR, 0, 20)),
        ("aliases", List(&TEXT, 0, 12)),
        ("commands", List(&TEXT, 0, 5)),
        ("supersedes", FILLED),
        ("conflicts", List(&FILLED, 0, 5)),
        ("answers", List(&FILLED, 0, 5)),
        ("fields", List(&closed(&[("name", NAME), ("value", Trimmed(200)), ("quote", QUOTE)], &[]), 0, 12)),
    ],
);

const FIELD_DEF: Shape = closed(
    &[
        ("name", NAME),
        ("type", Choice(FIELD_TYPES)),
        ("label", Trimmed(100)),
        ("description", Trimmed(500)),
        ("quote", QUOTE),
    ],
    &[("enum", List(&Trimmed(100), 1, 30)), ("kinds", List(&Choice(KINDS), 0, 6))],
);

const WORK: Shape = closed(
    &[("key", KEY)],
    &[
        ("title", Trimmed(200)),
        ("goal", Trimmed(1000)),
        ("current", Trimmed(2000)),
        ("next", List(&Trimmed(500), 0, 10)),
        ("status", Choice(WORK_STATUSES)),
    ],
);

pub(crate) const RECORD: Shape = closed(
    &[("units", List(&UNIT, 0, 50))],
    &[("work", Shape::OneOrList(&WORK, 10)), ("field_defs", List(&FIELD_DEF, 0, 10))],
);
