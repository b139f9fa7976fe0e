//! What both kinds of session log come down to: prompts, replies and edits, turn by turn.

use super::{Conversation, Form, Message, Role};
use crate::record::context::Edit;
use crate::workspace::normalized;

const RECORD_TOOLS: &[&str] =
    &["trace_pending", "trace_begin", "record_context", "record_check", "record_save", "record_more"];

pub(super) fn is_record_tool(name: &str) -> bool {
    RECORD_TOOLS.iter().any(|tool| name.ends_with(tool))
}

#[derive(Default)]
pub(super) struct Turns {
    /// Retracted messages stay here with no text, and edited paths are as the log has them.
    pub log: Conversation,
    pub all_replies: bool,
    pub is_headless: bool,
    pub kept_bytes: usize,
    pub turn: Option<String>,
    unnamed_turns: u64,
    /// The position of the current turn's last reply.
    reply: Option<usize>,
}

impl Turns {
    pub(super) fn new(form: Form, all_replies: bool) -> Self {
        Self {
            log: Conversation { form: Some(form), ..Conversation::default() },
            all_replies,
            ..Self::default()
        }
    }

    /// Goes on in the named turn, or starts one that has no name.
    pub(super) fn enter(&mut self, name: Option<&str>) {
        if name.is_none() || name != self.turn.as_deref() {
            self.unnamed_turns += u64::from(name.is_none());
            self.turn = Some(name.map_or_else(|| format!("t{}", self.unnamed_turns), str::to_owned));
            self.reply = None;
        }
    }

    /// Adds a message to the current turn, and gives its position.
    pub(super) fn add(&mut self, role: Role, text: String, time: Option<&str>) -> usize {
        self.kept_bytes += text.len();
        self.log.messages.push(Message::new(role, text, self.turn.as_deref(), time));
        self.log.messages.len() - 1
    }

    /// Empties a message. It is removed only at the end, so that positions stay valid until then.
    pub(super) fn retract(&mut self, index: usize) {
        self.kept_bytes -= std::mem::take(&mut self.log.messages[index].text).len();
    }

    /// `continues` tells that the text is a further part of the turn's last reply.
    pub(super) fn reply(&mut self, text: String, time: Option<&str>, continues: bool) {
        if text.trim().is_empty() {
            return;
        }
        match self.reply {
            Some(last) if continues => {
                self.kept_bytes += text.len() + 2;
                self.log.messages[last].text.extend(["\n\n", &text]);
            }
            Some(last) if last + 1 == self.log.messages.len() && self.log.messages[last].text == text => {}
            last => {
                if !self.all_replies
                    && let Some(last) = last
                {
                    self.retract(last);
                }
                self.reply = Some(self.add(Role::Assistant, text, time));
            }
        }
    }

    pub(super) fn edit(&mut self, path: String) {
        self.log.context.edits.push(Edit { path, turn: self.turn.clone() });
    }

    pub(super) fn use_record_tool(&mut self) {
        let turns = &mut self.log.context.record_tool_turns;
        if let Some(turn) = &self.turn
            && turns.last() != Some(turn)
        {
            turns.push(turn.clone());
        }
    }

    /// Numbers the messages, and keeps the edits inside the project, with paths from its root.
    pub(super) fn into_conversation(self, name: &str, root: Option<&str>) -> Conversation {
        let mut log = self.log;
        log.messages.retain(|message| !message.text.is_empty());
        for (message, number) in log.messages.iter_mut().zip(1..) {
            message.id = format!("s{number}");
        }
        if !log.messages.iter().any(|message| message.role == Role::Owner) {
            let help = "Tool output, injected context and what one agent tells another are not the owner's. Give the log of the main session.";
            log.errors = Conversation::invalid(format!("{name} has no message from the owner"), help).errors;
        } else if self.is_headless {
            let message = format!("{name} is of a headless run, so its prompts may not be a person's");
            log.warn("headless", message, "Take an adoption from it only if you know who wrote the prompt.");
        }
        let folder = normalized(log.folder.as_deref().unwrap_or_default());
        let root =
            root.map(normalized).filter(|root| *root == folder || relative_to(&folder, root).is_some());
        let mut seen = std::collections::HashSet::new();
        log.context.edits.retain_mut(|edit| {
            let path = normalized(&resolve_path(&folder, &edit.path));
            relative_to(&path, root.as_ref().unwrap_or(&folder)).is_some_and(|relative| {
                edit.path = relative.to_owned();
                seen.insert(format!("{relative}\n{}", edit.turn.as_deref().unwrap_or_default()))
            })
        });
        log
    }
}

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.get(1..2) == Some(":")
}

pub(super) fn resolve_path(folder: &str, path: &str) -> String {
    if is_absolute(path) || folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") }
}

/// The rest of a path below a folder. Windows spells one folder in either letter case.
fn relative_to<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() {
        return Some(path).filter(|path| !is_absolute(path) && !path.starts_with("../"));
    }
    let (start, rest) = path.split_at_checked(folder.trim_end_matches('/').len())?;
    let is_same = start == folder.trim_end_matches('/')
        || (!folder.starts_with('/') && start.eq_ignore_ascii_case(folder));
    if is_same { rest.strip_prefix('/') } else { None }
}
