//! The numbered messages of a conversation, which a writer quotes from.

use serde::{Deserialize, Serialize};

use super::context::Edit;
use super::conversation::{Conversation, Form, Message};
use super::store::Store;
use crate::report::{Collector, Kind, Outline, Report, Table};
use crate::source::Source;
use crate::util::secrets::masked;
use crate::util::wording::{counted, quoted_up_to};
use crate::workspace::Workspace;

/// The `details` of the report on a conversation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ConversationDetails {
    /// The form that it was found to have.
    pub format: Option<Form>,
    /// The session's id.
    pub session: Option<String>,
    /// When the session began.
    pub session_started_at: Option<String>,
    /// The files that the session changed, from the root.
    pub edits: Vec<Edit>,
    /// The turns in which tools for records were called.
    pub record_tool_turns: Vec<String>,
    /// How many lines of a log could not be read.
    pub skipped_lines: u64,
    /// What a record may quote. Secrets in them are not masked.
    pub messages: Vec<Message>,
}

impl ConversationDetails {
    /// The details of a report, if it is about a conversation.
    pub fn of(report: &Report) -> Option<Self> {
        (report.kind == Kind::Conversation).then(|| report.details.typed())?
    }
}

/// Lists a conversation's messages. A store, given or among `files`, tells which are traced.
pub fn messages(conversation: Conversation, store: Option<&Source>, files: Option<&Workspace>) -> Report {
    let mut findings = Collector::default();
    conversation.report_to(&mut findings);
    let store = Store::load(store, files, &mut findings).unwrap_or_default();
    let Conversation { form, mut messages, context, skipped_lines, .. } = conversation;
    for message in &mut messages {
        message.traced_before = store.has_traced(context.session.as_deref(), message);
    }
    let details = ConversationDetails {
        format: form,
        session: context.session,
        session_started_at: context.session_started_at,
        edits: context.edits,
        record_tool_turns: context.record_tool_turns,
        skipped_lines,
        messages,
    };
    super::finish(findings, Kind::Conversation, &details)
}

pub(crate) fn messages_outline(report: &Report) -> Outline {
    let details = ConversationDetails::of(report).unwrap_or_default();
    let count = |test: fn(&&Message) -> bool| details.messages.iter().filter(test).count();
    let scope = format!(
        "{}, {} from the owner and {} not yet traced; {}",
        counted(details.messages.len() as u64, "message"),
        count(|message| message.is_owners()),
        count(|message| !message.traced_before && message.void_because().is_none()),
        counted(details.edits.len() as u64, "edit"),
    );
    let row = |message: &Message| {
        let mut role = message.role.name().to_owned();
        if message.taken_back {
            role += " (taken back)";
        } else if message.canned {
            role += " (canned)";
        }
        vec![message.id.clone(), role, quoted_up_to(&masked(&message.text), usize::MAX)]
    };
    Outline {
        table: Table::of(&["id", "role", "text"], details.messages.iter().map(row).collect()),
        ..Outline::in_full(report, &scope, [])
    }
}
