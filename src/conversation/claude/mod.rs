//! Session logs of Claude Code.

mod branches;
mod messages;
mod notices;
mod results;
mod tools;
mod work;

use self::branches::Branches;
use self::messages::Messages;
use self::work::Work;
use super::dialogue::Stamp;
use super::injected::{starts_with_any, text_blocks, typed_to_claude};
use super::timeline::Timeline;
use super::{Activity, Dialogue, Gap, Wanted};
use crate::source::{Node, Value};

/// Whether a line of JSON is from a log of Claude Code.
pub(super) fn is_log_entry(entry: &Node) -> bool {
    let has = |key| entry.get(key).is_some();
    match entry.text_at("type") {
        Some("user" | "assistant") => has("message"),
        Some(_) => ["sessionId", "uuid", "leafUuid", "attachment", "snapshot"].into_iter().any(has),
        None => false,
    }
}

/// An entry that matters, with the words that both the dialogue and the activity take from it.
enum Entry<'a> {
    /// `typed` is what a person typed of it; empty if nothing.
    User {
        typed: String,
    },
    /// `continues` tells that the text is a further part of the agent's last message.
    Assistant {
        text: String,
        continues: bool,
    },
    /// Something that was sent while the agent was at work. It is logged as an attachment, as a removal from
    /// the queue, or as both.
    Queued {
        content: Option<&'a Node<'a>>,
        typed: String,
        is_own: bool,
        is_attachment: bool,
    },
    /// An error of the API, or a text that the host put in the agent's mouth.
    Synthetic,
    Attachment(&'a Node<'a>),
    System,
}

pub(super) struct Claude {
    wanted: Wanted,
    /// Whether the log is a subagent's own. None until an entry has told.
    is_subagent: Option<bool>,
    branches: Branches,
    messages: Messages,
    work: Option<Work>,
    /// The id of the last message with a text, whose parts may come in several entries.
    reply_id: Option<String>,
}

fn is_by_person(entry: &Node) -> bool {
    let origin = entry.at("origin.kind").map(Node::text).or(entry.text_at("origin").map(Some));
    !entry.is_true("isMeta")
        && !entry.is_true("isCompactSummary")
        && origin.is_none_or(|kind| kind == Some("human"))
}

fn blocks<'a>(entry: &'a Node, kind: &'a str) -> impl Iterator<Item = &'a Node<'a>> {
    entry.items_at("message.content").iter().filter(move |block| block.text_at("type") == Some(kind))
}

/// Whether a user's entry is a slash command that prompts the agent, or a command for the shell.
fn is_command(entry: &Node) -> bool {
    let first = text_blocks(entry.at("message.content"), &["text"]).next();
    first.is_some_and(|text| starts_with_any(text, &["<command-message>", "<bash-input>"]))
}

impl Claude {
    pub(super) fn new(wanted: Wanted) -> Self {
        Self {
            wanted,
            is_subagent: None,
            branches: Branches::default(),
            messages: Messages::new(wanted.all_replies),
            work: wanted.activity.then(Work::default),
            reply_id: None,
        }
    }

    pub(super) fn kept_bytes(&self) -> usize {
        self.messages.turns.kept_bytes + self.work.as_ref().map_or(0, |work| work.timeline.kept_bytes)
    }

    pub(super) fn timeline(&mut self) -> Option<&mut Timeline> {
        Some(&mut self.work.as_mut()?.timeline)
    }

    pub(super) fn read_entry(&mut self, node: &Node, line: u32) {
        let kind = node.text_at("type").unwrap_or_default();
        if !self.is_own_entry(node, kind) {
            return;
        }
        let has_message = matches!(kind, "user" | "assistant" | "attachment" | "queue-operation");
        if self.branches.is_repeat(node, has_message) {
            return;
        }
        let starts_midway = self.branches.starts_midway(node) || kind == "fork-context-ref";
        if let Some(timeline) = self.timeline() {
            timeline.line = line;
            if starts_midway {
                timeline.gap(Gap::Resumed);
            }
        }
        let entry = self.classify(node, kind);
        let is_prompt =
            matches!(&entry, Some(Entry::User { typed }) if !typed.is_empty() || is_command(node));
        self.branches.add(node, line, has_message, is_prompt);
        // In a subagent's log the "user" is the parent AI, so there is no dialogue.
        let has_dialogue = !node.is_true("isSidechain");
        if has_message && has_dialogue {
            self.messages.read_session(node);
        }
        let Some(entry) = entry else { return };
        if let Some(work) = &mut self.work {
            work.read(node, &entry);
        }
        if has_dialogue {
            self.messages.read(node, entry, Stamp { line, time: node.text_at("timestamp") });
        }
    }

    /// A subagent's entries are marked as a sidechain, both in its own log and in an older main log.
    fn is_own_entry(&mut self, node: &Node, kind: &str) -> bool {
        let is_sidechain = node.is_true("isSidechain");
        if matches!(kind, "user" | "assistant") {
            if self.is_subagent == Some(true) && !is_sidechain {
                // It is a main log after all, which began with a subagent's entries.
                self.work = self.wanted.activity.then(Work::default);
                self.branches.forget_sidechains();
                self.reply_id = None;
                self.is_subagent = None;
            }
            self.is_subagent.get_or_insert(is_sidechain);
        }
        !is_sidechain || (self.wanted.activity && self.is_subagent != Some(false))
    }

    fn classify<'a>(&mut self, node: &'a Node<'a>, kind: &str) -> Option<Entry<'a>> {
        let content = node.at("message.content");
        match kind {
            "user" => {
                let is_prompt = is_by_person(node) && blocks(node, "tool_result").next().is_none();
                Some(Entry::User { typed: if is_prompt { typed_to_claude(content) } else { String::new() } })
            }
            "assistant"
                if node.is_true("isApiErrorMessage")
                    || node.text_at("message.model") == Some("<synthetic>") =>
            {
                Some(Entry::Synthetic)
            }
            "assistant" => {
                let texts = text_blocks(content, &["text"]).filter(|text| !text.trim().is_empty());
                let text = texts.collect::<Vec<_>>().join("\n\n");
                let id = node.text_at("message.id");
                let continues = id.is_some() && id == self.reply_id.as_deref();
                if !text.is_empty() {
                    self.reply_id = id.map(str::to_owned);
                }
                Some(Entry::Assistant { text, continues })
            }
            "attachment" | "queue-operation" => classify_attachment(node),
            "system" => Some(Entry::System),
            _ => None,
        }
    }

    pub(super) fn finish(self) -> (Dialogue, Activity) {
        let taken_back = self.branches.taken_back();
        let mut activity = Activity { is_subagent: self.is_subagent == Some(true), ..Activity::default() };
        if let Some(work) = self.work {
            activity.folder = work.folder;
            activity.events = work.timeline.finish(&taken_back);
        }
        (self.messages.turns.finish(&taken_back), activity)
    }
}

fn classify_attachment<'a>(node: &'a Node<'a>) -> Option<Entry<'a>> {
    let queued = |content, is_own, is_attachment| {
        Some(Entry::Queued { content, typed: typed_to_claude(content), is_own, is_attachment })
    };
    match node.get("attachment") {
        Some(attachment) if attachment.text_at("type") == Some("queued_command") => {
            let is_prompt = attachment.text_at("commandMode") == Some("prompt");
            queued(
                attachment.get("prompt"),
                is_prompt && is_by_person(attachment) && is_by_person(node),
                true,
            )
        }
        _ if (node.text_at("operation"), node.text_at("reason"))
            == (Some("remove"), Some("absorbed_mid_turn")) =>
        {
            queued(node.get("content"), is_by_person(node), false)
        }
        Some(attachment @ Node { value: Value::Object(_), .. }) => Some(Entry::Attachment(attachment)),
        _ => None,
    }
}
