//! Session logs of Codex. They have each message in up to three layers, and each tool call in up to two.

mod calls;
mod ends;
mod messages;
mod output;
mod patch;
mod questions;
mod script;
mod script_calls;
mod tools;
mod work;

use self::messages::Messages;
use self::work::Work;
use super::dialogue::{Stamp, TakenBack};
use super::injected::{text_blocks, typed_to_codex};
use super::timeline::Timeline;
use super::{Activity, Dialogue, Wanted};
use crate::source::{Node, ParseErrors, Value, parse_json};

/// Whether a line of JSON is from a log of Codex.
pub(super) fn is_log_entry(entry: &Node) -> bool {
    let has = |key| entry.get(key).is_some();
    (has("payload") && has("type"))
        || has("record_type")
        || (has("id") && has("instructions"))
        || (has("role") && !has("text"))
}

/// The kinds of entry in which a log repeats its messages, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Items,
    Events,
    Responses,
}

/// What an entry says happened, whichever layer it is in.
enum Entry<'a> {
    Session,
    /// The working folder of the turn.
    Folder(&'a str),
    /// `typed` is what a person typed of it; empty if nothing.
    Input {
        layer: Layer,
        typed: String,
        content: Option<&'a Node<'a>>,
    },
    /// Context that the host gives the model under another role than the user's.
    Context(Option<&'a Node<'a>>),
    AgentMessage(Option<&'a Node<'a>>),
    Reply {
        layer: Layer,
        text: String,
        is_commentary: bool,
    },
    Plan(&'a str),
    Started,
    /// With the last message.
    Completed(&'a str),
    Aborted(&'a str),
    /// So many prompts are taken back.
    RolledBack(usize),
    /// With the summary, if that is readable.
    Compacted(&'a str),
    /// A call of the model's.
    Call,
    /// What the model got back for a call.
    Output,
    /// The host's own account of a call that has ended.
    End(End, &'a Node<'a>),
    VerifiedAnswer,
    Other,
}

#[derive(Clone, Copy)]
enum End {
    Command,
    Patch,
    Server,
    Subagent,
}

pub(super) struct Codex {
    messages: Messages,
    work: Option<Work>,
    /// The id of the log's own thread, from the first metadata. A fork repeats its parent's after its own.
    session: Option<String>,
    is_child: bool,
    /// For each layer, the lines of the prompts that stand.
    prompt_lines: [Vec<u32>; 3],
    taken_back: TakenBack,
}

impl Codex {
    pub(super) fn new(wanted: Wanted) -> Self {
        Self {
            messages: Messages::new(wanted.all_replies),
            work: wanted.activity.then(Work::default),
            session: None,
            is_child: false,
            prompt_lines: Default::default(),
            taken_back: TakenBack::default(),
        }
    }

    pub(super) fn kept_bytes(&self) -> usize {
        self.messages.kept_bytes() + self.work.as_ref().map_or(0, |work| work.timeline.kept_bytes)
    }

    pub(super) fn timeline(&mut self) -> Option<&mut Timeline> {
        Some(&mut self.work.as_mut()?.timeline)
    }

    pub(super) fn read_entry(&mut self, node: &Node, line: u32) {
        let payload = node.get("payload").unwrap_or(node);
        let entry = self.classify(node, payload);
        match &entry {
            Entry::Session if self.session.is_some() => return,
            Entry::Session => {
                self.session = payload.text_at("id").map(str::to_owned);
                self.is_child = matches!(payload.get("source"), Some(Node { value: Value::Object(_), .. }))
                    || payload.text_at("thread_source") == Some("subagent");
            }
            // A prompt that is only a picture has no text. Among the responses, so has injected context.
            Entry::Input { layer, typed, .. } if *layer != Layer::Responses || !typed.is_empty() => {
                self.prompt_lines[*layer as usize].push(line);
            }
            Entry::RolledBack(count) => self.roll_back(*count, line),
            _ => {}
        }
        if let Some(work) = &mut self.work {
            work.timeline.line = line;
            work.read(payload, &entry);
        }
        let time = node.text_at("timestamp").or(node.text_at("created_at"));
        self.messages.read(payload, entry, Stamp { line, time });
    }

    /// Takes back the last prompts, as the best layer counts them.
    fn roll_back(&mut self, count: usize, line: u32) {
        let Some(lines) = self.prompt_lines.iter().find(|lines| !lines.is_empty()) else { return };
        let Some(&start) = lines.get(lines.len().saturating_sub(count)) else { return };
        self.taken_back.add(start..line);
        for lines in &mut self.prompt_lines {
            lines.truncate(lines.partition_point(|&prompt| prompt < start));
        }
    }

    fn classify<'a>(&self, node: &'a Node<'a>, payload: &'a Node<'a>) -> Entry<'a> {
        match node.text_at("type") {
            Some("session_meta") => Entry::Session,
            None if node.get("instructions").is_some() => Entry::Session,
            Some("event_msg") => self.classify_event(payload),
            Some("turn_context") => payload.text_at("cwd").map_or(Entry::Other, Entry::Folder),
            Some("compacted") => Entry::Compacted(payload.text_at("message").unwrap_or_default()),
            Some("retained_context") if payload.text_at("type") == Some("verified_answer") => {
                Entry::VerifiedAnswer
            }
            Some("response_item") => classify_response(payload),
            _ if node.get("payload").is_none() => classify_response(payload),
            _ => Entry::Other,
        }
    }

    fn classify_event<'a>(&self, event: &'a Node<'a>) -> Entry<'a> {
        let last_message = || event.text_at("last_agent_message").unwrap_or_default();
        match event.text_at("type").unwrap_or_default() {
            "item_completed" => {
                let thread = event.text_at("thread_id").zip(self.session.as_deref());
                match event.get("item") {
                    Some(item) if thread.is_none_or(|(thread, own)| thread == own) => classify_item(item),
                    _ => Entry::Other,
                }
            }
            "user_message" => match event.text_at("kind") {
                Some("user_instructions" | "environment_context") => Entry::Context(event.get("message")),
                _ => input(Layer::Events, event.get("message")),
            },
            "agent_message" => reply(Layer::Events, event, event.get("message")),
            "task_started" | "turn_started" => Entry::Started,
            "task_complete" | "turn_complete" => Entry::Completed(last_message()),
            "turn_aborted" => Entry::Aborted(last_message()),
            "thread_rolled_back" => {
                let count = event.get("num_turns").and_then(Node::integer).unwrap_or(1);
                Entry::RolledBack(count.clamp(0, u32::MAX.into()) as usize)
            }
            "context_compacted" => Entry::Compacted(""),
            "exec_command_end" => Entry::End(End::Command, event),
            "patch_apply_end" => Entry::End(End::Patch, event),
            "mcp_tool_call_end" => Entry::End(End::Server, event),
            "collab_agent_spawn_end" | "entered_review_mode" => Entry::End(End::Subagent, event),
            _ => Entry::Other,
        }
    }

    pub(super) fn finish(self) -> (Dialogue, Activity) {
        let mut activity = Activity { is_subagent: self.is_child, ..Activity::default() };
        if let Some(work) = self.work {
            activity.folder = work.first_folder;
            activity.events = work.timeline.finish(&self.taken_back);
        }
        let mut dialogue = self.messages.finish(&self.taken_back);
        if self.is_child {
            // In a child thread the "user" is the parent AI.
            dialogue = Dialogue {
                session: dialogue.session,
                started_at: dialogue.started_at,
                ..Dialogue::default()
            };
        }
        (dialogue, activity)
    }
}

fn classify_item<'a>(item: &'a Node<'a>) -> Entry<'a> {
    match item.text_at("type").unwrap_or_default() {
        "UserMessage" => input(Layer::Items, item.get("content")),
        "AgentMessage" => reply(Layer::Items, item, item.get("content")),
        "Plan" => Entry::Plan(item.text_at("text").unwrap_or_default()),
        "CommandExecution" => Entry::End(End::Command, item),
        "FileChange" => Entry::End(End::Patch, item),
        "McpToolCall" | "DynamicToolCall" => Entry::End(End::Server, item),
        "CollabAgentToolCall" | "SubAgentActivity" | "EnteredReviewMode" => Entry::End(End::Subagent, item),
        "ContextCompaction" => Entry::Compacted(""),
        _ => Entry::Other,
    }
}

fn classify_response<'a>(item: &'a Node<'a>) -> Entry<'a> {
    let content = item.get("content").or(item.get("message"));
    match (item.text_at("type").unwrap_or("message"), item.text_at("role")) {
        ("message", Some("user")) => input(Layer::Responses, content),
        ("message", Some("assistant")) => reply(Layer::Responses, item, content),
        ("message", Some(_)) => Entry::Context(content),
        ("agent_message", _) => Entry::AgentMessage(content),
        ("function_call" | "custom_tool_call" | "local_shell_call", _) => Entry::Call,
        ("function_call_output" | "custom_tool_call_output" | "local_shell_call_output", _) => Entry::Output,
        _ => Entry::Other,
    }
}

fn input<'a>(layer: Layer, content: Option<&'a Node<'a>>) -> Entry<'a> {
    Entry::Input { layer, typed: typed_to_codex(content), content }
}

fn reply<'a>(layer: Layer, message: &Node, content: Option<&Node>) -> Entry<'a> {
    let text = text_blocks(content, &["output_text", "text", "Text"]).collect::<Vec<_>>().join("\n\n");
    Entry::Reply { layer, text, is_commentary: message.text_at("phase") == Some("commentary") }
}

/// The id that ties a call to its output and to the host's account of its end.
fn call_id<'a>(node: &'a Node) -> &'a str {
    node.text_at("call_id").or(node.text_at("id")).unwrap_or_default()
}

/// The arguments of a call, as JSON or in its tool's own notation.
fn arguments<'a>(call: &'a Node) -> &'a str {
    call.text_at("input").or(call.text_at("arguments")).unwrap_or_default()
}

/// The parts of what the model got back.
fn output_blocks<'a>(item: &'a Node) -> impl Iterator<Item = &'a str> {
    let output = item.at("output.content").or(item.at("output.text")).or(item.get("output"));
    text_blocks(output, &["input_text", "text"])
}

/// JSON that an entry holds in a string.
fn embedded_json(text: &str) -> Option<Node<'_>> {
    if !text.trim_start().starts_with(['{', '[']) {
        return None;
    }
    parse_json(text, 0..text.len(), &mut ParseErrors::mending())
}

/// Whether the host's account of a patch says that it was applied.
fn is_applied(end: &Node) -> bool {
    end.flag_at("success").unwrap_or(end.text_at("status") == Some("completed"))
}
