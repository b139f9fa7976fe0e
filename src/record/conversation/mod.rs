//! Conversations, in any of the forms that they are kept in.

mod claude;
mod codex;
mod injected;
mod listed;
mod printout;
mod reader;
mod turns;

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
    /// Such as `s12`.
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
    /// The words.
    pub text: String,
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
            text,
        }
    }

    /// Identifies a message within its session. Its id cannot, since a log is renumbered as it grows.
    pub(super) fn fingerprint(&self) -> String {
        let when = self.time.as_deref().or(self.turn.as_deref()).unwrap_or(&self.id);
        let digest =
            Sha256::new().chain_update(format!("{}\n{when}\n", self.role.name())).chain_update(&self.text);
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
    pub(super) folder: Option<String>,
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
    text.strip_prefix('s').is_some_and(|digits| {
        (1..=16).contains(&digits.len())
            && !digits.starts_with('0')
            && digits.bytes().all(|byte| byte.is_ascii_digit())
    })
}
