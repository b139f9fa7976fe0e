//! Tells the form of a conversation from its content.

use super::{Conversation, listed, logged, printout};
use crate::conversation::{Contents, LogReader, Wanted};
use crate::source::Source;

/// How to read a session log.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[non_exhaustive]
pub struct ConversationOptions {
    /// Keep every reply of a turn, and not only the last.
    pub all_replies: bool,
    /// The folder that edited paths are made relative to, if the session ran inside it. Default: the session's.
    pub root: Option<String>,
}

/// Takes a conversation in pieces of any size. Of a log, it keeps only the messages.
pub struct ConversationReader {
    log: LogReader,
    root: Option<String>,
}

#[expect(unused_mut, reason = "the list of released signatures has these bindings as they are")]
impl ConversationReader {
    /// `name` is what locations call it.
    pub fn new(name: &str, options: ConversationOptions) -> Self {
        let ConversationOptions { all_replies, root } = options;
        let wanted = Wanted { all_replies, activity: false, opens_document: printout::is_opening };
        Self { log: LogReader::new(name, wanted), root }
    }

    /// Takes the next bytes.
    pub fn push(&mut self, mut bytes: &[u8]) {
        self.log.push(bytes);
    }

    /// Ends the input.
    pub fn finish(mut self) -> Conversation {
        match self.log.finish() {
            Contents::Log(log) => logged::conversation(*log, self.root.as_deref()),
            Contents::Document { source, has_bad_lines } => {
                Conversation { is_damaged: has_bad_lines, ..read_document(&source) }
            }
            Contents::Unreadable(cause) => {
                Conversation { is_damaged: true, ..Conversation::invalid(cause.message, cause.help) }
            }
        }
    }
}

fn read_document(source: &Source) -> Conversation {
    match source.text() {
        Ok(text) if !text.trim_start().starts_with(['[', '{']) && text.lines().any(printout::is_opening) => {
            printout::read(source, text)
        }
        _ => listed::read(source),
    }
}
