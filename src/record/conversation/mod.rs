//! Conversations, in any of the forms that they are kept in.

mod listed;
mod logged;
mod printout;
mod reader;

pub use printout::printout;
pub use reader::{ConversationOptions, ConversationReader};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::codes::{CONVERSATION_INVALID, CONVERSATION_NOTE};
use super::context::Context;
use crate::report::{Collector, Finding};
use crate::util::digest::hex;

/// Who wrote a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The person.
    Owner,
    /// The AI.
    Assistant,
}

impl Role {
    /// The word that a message has for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Owner => "owner",
            Self::Assistant => "assistant",
        }
    }
}

/// What a record can quote.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Message {
    /// Such as `s12`. What a log has beside its prompts and replies, such as a plan, has an id like `s12.1`.
    pub id: String,
    /// Who wrote it.
    pub role: Role,
    /// Shared by a prompt, its reply and its edits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<String>,
    /// As RFC 3339.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    /// It holds questions that were put through a question tool.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub question: bool,
    /// An earlier save has dealt with it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub traced_before: bool,
    /// A print-out shows only a part of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shortened: bool,
    /// The owner took it back, or took back the prompt that it answers. It adopts nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub taken_back: bool,
    /// The agent's host wrote it in the owner's name, as for `/init`. It adopts nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub canned: bool,
    /// The words.
    pub text: String,
    /// The fingerprint of the text with the host's wrapping, by which a store may know the message.
    #[serde(skip)]
    pub(super) wrapped_fingerprint: Option<String>,
}

impl Message {
    fn new(role: Role, text: String, turn: Option<&str>, time: Option<&str>) -> Self {
        let [turn, time] = [turn, time].map(|given| given.filter(|text| !text.is_empty()).map(str::to_owned));
        Self {
            id: String::new(),
            role,
            turn,
            time,
            question: false,
            traced_before: false,
            shortened: false,
            taken_back: false,
            canned: false,
            text,
            wrapped_fingerprint: None,
        }
    }

    /// Why nothing can rest on its author's word, if that is so.
    pub(super) fn void_because(&self) -> Option<&'static str> {
        match (self.taken_back, self.role) {
            (true, Role::Owner) => Some("the owner took the message back"),
            (true, Role::Assistant) => Some("the message answers a prompt that the owner took back"),
            (false, _) if self.canned => Some("the agent's host wrote the message in the owner's name"),
            (false, _) => None,
        }
    }

    /// The owner wrote it, and has not taken it back.
    pub(super) fn is_owners(&self) -> bool {
        self.role == Role::Owner && self.void_because().is_none()
    }

    /// Identifies a message within its session. Its id cannot, since a log is renumbered as it grows.
    pub(super) fn fingerprint(&self) -> String {
        self.fingerprint_with(&self.text)
    }

    fn fingerprint_with(&self, text: &str) -> String {
        let when = self.time.as_deref().or(self.turn.as_deref()).unwrap_or(&self.id);
        let digest = Sha256::new().chain_update(format!("{}\n{when}\n", self.role.name())).chain_update(text);
        hex(&digest.finalize()[..6])
    }
}

/// The form that a conversation was given in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ConversationFormat"))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Form {
    /// A JSON array of messages.
    Messages,
    /// Text with `## s1 owner` headers.
    Printout,
    /// A session log of Claude Code.
    ClaudeCode,
    /// A session log of Codex.
    Codex,
}

/// Messages, and what else their source tells. If it could not be read, a check of it says why.
#[derive(Default)]
pub struct Conversation {
    pub(super) form: Option<Form>,
    pub(super) messages: Vec<Message>,
    pub(super) context: Context,
    pub(super) skipped_lines: u64,
    /// Some of it was too large or is not JSON, so it may have more messages than were read.
    pub(super) is_damaged: bool,
    pub(super) errors: Vec<Finding>,
    warnings: Vec<Finding>,
}

impl Conversation {
    /// Reads a conversation that is in memory as a whole.
    pub fn read(name: &str, bytes: &[u8], options: ConversationOptions) -> Self {
        let mut reader = ConversationReader::new(name, options);
        reader.push(bytes);
        reader.finish()
    }

    fn invalid(message: String, help: &str) -> Self {
        Self { errors: vec![Finding::new(&CONVERSATION_INVALID, message, help)], ..Self::default() }
    }

    fn warn(&mut self, topic: &str, message: String, help: &str) {
        self.warnings.push(Finding::new(&CONVERSATION_NOTE, message, help).with("topic", topic));
    }

    pub(super) fn report_to(&self, findings: &mut Collector) {
        for error in &self.errors {
            findings.add_invalid(&CONVERSATION_INVALID, error.clone());
        }
        for warning in &self.warnings {
            findings.add(&CONVERSATION_NOTE, || warning.clone());
        }
    }
}

pub(super) fn is_message_id(text: &str) -> bool {
    id_numbers(text).is_some()
}

/// The numbers of an id, by which ids are ordered: `s12` has 12 and 0, and `s12.1` has 12 and 1.
fn id_numbers(id: &str) -> Option<(u64, u64)> {
    let number = |digits: &str| {
        let is_plain = digits.len() <= 16 && digits.starts_with(|first| matches!(first, '1'..='9'));
        if is_plain { digits.parse().ok() } else { None }
    };
    let numbers = id.strip_prefix('s')?;
    match numbers.split_once('.') {
        Some(("0", aside)) => Some((0, number(aside)?)),
        Some((message, aside)) => Some((number(message)?, number(aside)?)),
        None => Some((number(numbers)?, 0)),
    }
}
