//! Session logs of Claude Code.

use std::collections::{HashMap, HashSet};

use super::injected::{text_blocks, typed_to_claude};
use super::turns::{Turns, is_record_tool, resolve_path};
use super::{Form, Role};
use crate::source::Node;

/// Whether a line of JSON is from a log of Claude Code.
pub(super) fn is_log_entry(entry: &Node) -> bool {
    let has = |key| entry.get(key).is_some();
    match entry.text_at("type") {
        Some("user" | "assistant") => has("message"),
        Some(_) => ["sessionId", "uuid", "leafUuid", "attachment", "snapshot"].into_iter().any(has),
        None => false,
    }
}

/// A tool call whose result matters.
enum Call {
    Edit(String),
    Question,
}

/// A prompt typed mid-turn is logged as an attachment, as a removal from the queue, or as both.
struct Queued {
    is_attachment: bool,
    message: Option<usize>,
}

pub(super) struct Claude {
    turns: Turns,
    /// The `uuid` of each entry that was read, since a log may repeat one.
    seen: HashSet<String>,
    /// The tool calls whose results have not come yet, by id.
    calls: HashMap<String, Call>,
    /// The queued prompts that are logged only once so far, by text.
    unpaired: HashMap<String, Queued>,
    /// The id of the last reply, whose parts may come in several entries.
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

impl Claude {
    pub(super) fn new(all_replies: bool) -> Self {
        let turns = Turns::new(Form::ClaudeCode, all_replies);
        Self { turns, seen: HashSet::new(), calls: HashMap::new(), unpaired: HashMap::new(), reply_id: None }
    }

    /// Reads one line of the log, and gives how many bytes of messages are kept so far.
    pub(super) fn read_entry(&mut self, entry: &Node) -> usize {
        let kind = entry.text_at("type").unwrap_or_default();
        let matters = matches!(kind, "user" | "assistant" | "attachment" | "queue-operation")
            && !entry.is_true("isSidechain");
        if matters && entry.text_at("uuid").is_none_or(|uuid| self.seen.insert(uuid.to_owned())) {
            self.read_session(entry);
            match kind {
                "user" => self.read_user(entry),
                "assistant" => self.read_assistant(entry),
                _ => self.read_queued(entry),
            }
        }
        self.turns.kept_bytes
    }

    pub(super) fn finish(self) -> Turns {
        self.turns
    }

    fn read_session(&mut self, entry: &Node) {
        let log = &mut self.turns.log;
        let firsts = [
            (&mut log.context.session, "sessionId"),
            (&mut log.context.session_started_at, "timestamp"),
            (&mut log.folder, "cwd"),
        ];
        for (fact, key) in firsts.into_iter().filter(|(fact, _)| fact.is_none()) {
            *fact = entry.text_at(key).map(str::to_owned);
        }
        self.turns.is_headless |= entry.text_at("entrypoint").is_some_and(|name| name.starts_with("sdk-"));
    }

    fn read_user(&mut self, entry: &Node) {
        let is_prompt = is_by_person(entry) && blocks(entry, "tool_result").next().is_none();
        let text = if is_prompt { typed_to_claude(entry.at("message.content")) } else { String::new() };
        if entry.text_at("promptId").is_some() || !text.is_empty() {
            self.turns.enter(entry.text_at("promptId"));
        }
        if !text.is_empty() {
            self.unpaired.clear();
            self.turns.add(Role::Owner, text, entry.text_at("timestamp"));
        }
        for result in blocks(entry, "tool_result") {
            let call = result.text_at("tool_use_id").and_then(|id| self.calls.remove(id));
            if result.is_true("is_error") {
                continue;
            }
            match call {
                Some(Call::Edit(path)) => self.turns.edit(path),
                Some(Call::Question) => self.read_answers(entry),
                None => {}
            }
        }
    }

    fn read_assistant(&mut self, entry: &Node) {
        if entry.is_true("isApiErrorMessage") || entry.text_at("message.model") == Some("<synthetic>") {
            return;
        }
        let id = entry.text_at("message.id");
        let texts =
            text_blocks(entry.at("message.content"), &["text"]).filter(|text| !text.trim().is_empty());
        let text = texts.collect::<Vec<_>>().join("\n\n");
        if !text.is_empty() {
            self.turns.reply(
                text,
                entry.text_at("timestamp"),
                id.is_some() && id == self.reply_id.as_deref(),
            );
            self.reply_id = id.map(str::to_owned);
        }
        for call in blocks(entry, "tool_use") {
            let edit = |key| {
                Some(Call::Edit(resolve_path(entry.text_at("cwd").unwrap_or_default(), call.text_at(key)?)))
            };
            let awaited = match call.text_at("name").unwrap_or_default() {
                "Edit" | "Write" | "MultiEdit" => edit("input.file_path"),
                "NotebookEdit" => edit("input.notebook_path"),
                "AskUserQuestion" => Some(Call::Question),
                _ => None,
            };
            if let Some(id) = call.text_at("id")
                && let Some(awaited) = awaited
            {
                self.calls.insert(id.to_owned(), awaited);
            }
            if call.text_at("name").is_some_and(is_record_tool) {
                self.turns.use_record_tool();
            }
        }
    }

    /// Adds the questions of a question tool and the owner's answers. They are taken from the structured
    /// result only, since the result's prose mixes in the AI's words.
    fn read_answers(&mut self, entry: &Node) {
        let (mut asked, mut answered) = (Vec::new(), Vec::new());
        for ((question, answer), number) in entry.members_at("toolUseResult.answers").zip(1..) {
            let chosen: Vec<&str> =
                answer.text().into_iter().chain(answer.items().iter().filter_map(Node::text)).collect();
            let notes =
                entry.at("toolUseResult.annotations").and_then(|all| all.get(question)?.text_at("notes"));
            let notes =
                notes.filter(|notes| !notes.trim().is_empty()).map(|notes| format!("\nNotes: {notes}"));
            asked.push(format!("Q{number}: {question}"));
            answered.push(format!("A{number}: {}{}", chosen.join(" / "), notes.unwrap_or_default()));
        }
        let question = self.turns.add(Role::Assistant, asked.join("\n\n"), entry.text_at("timestamp"));
        self.turns.log.messages[question].question = true;
        self.turns.add(Role::Owner, answered.join("\n\n"), entry.text_at("timestamp"));
    }

    fn read_queued(&mut self, entry: &Node) {
        let attachment =
            entry.get("attachment").filter(|attachment| attachment.text_at("type") == Some("queued_command"));
        let (content, is_own) = match attachment {
            Some(attachment) => {
                let is_prompt = attachment.text_at("commandMode") == Some("prompt");
                (attachment.get("prompt"), is_prompt && is_by_person(attachment) && is_by_person(entry))
            }
            None if (entry.text_at("operation"), entry.text_at("reason"))
                == (Some("remove"), Some("absorbed_mid_turn")) =>
            {
                (entry.get("content"), is_by_person(entry))
            }
            None => return,
        };
        let text = typed_to_claude(content);
        let is_attachment = attachment.is_some();
        match self.unpaired.remove(&text).filter(|other| other.is_attachment != is_attachment) {
            // The prompt was logged before. It is not the owner's if either entry says that an agent sent it.
            Some(other) => {
                if !is_own && let Some(index) = other.message {
                    self.turns.retract(index);
                }
            }
            None => {
                let mut message = None;
                if is_own {
                    message = Some(self.turns.add(Role::Owner, text.clone(), entry.text_at("timestamp")));
                }
                self.unpaired.insert(text, Queued { is_attachment, message });
            }
        }
    }
}
