//! Session logs of Codex. They have each message in up to three layers, of which one is read.

use std::collections::HashMap;

use super::injected::{text_blocks, typed_to_codex};
use super::turns::{Turns, is_record_tool};
use super::{Form, Role};
use crate::source::{Node, ParseErrors, Value, parse_json};
use crate::util::wording::counted;

/// Whether a line of JSON is from a log of Codex.
pub(super) fn is_log_entry(entry: &Node) -> bool {
    let has = |key| entry.get(key).is_some();
    (has("payload") && has("type"))
        || has("record_type")
        || (has("id") && has("instructions"))
        || (has("role") && !has("text"))
}

/// The kinds of entry in which a log repeats its messages, best first. Only the best one that has a prompt is
/// read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Items,
    Events,
    Responses,
}

/// What an entry of the log says happened, whichever layer it is in.
enum Activity {
    Said(Layer, Role, String),
    Started,
    Completed(String),
    Edited(String),
    UsedRecordTool,
}

struct Entry {
    activity: Activity,
    turn: Option<String>,
    time: Option<String>,
}

#[derive(Default)]
pub(super) struct Codex {
    session: Turns,
    is_child: bool,
    entries: Vec<Entry>,
    layer: Option<Layer>,
    /// The paths of each patch whose outcome has not come yet.
    patches: HashMap<String, Vec<String>>,
    /// How many prompts each layer has.
    prompts: [u64; 3],
}

impl Codex {
    /// Reads one line of the log, and gives how many bytes of messages are kept so far.
    pub(super) fn read_entry(&mut self, entry: &Node) -> usize {
        let payload = entry.get("payload").unwrap_or(entry);
        let activities = match entry.text_at("type") {
            Some("session_meta") => self.read_session(payload, entry),
            None if entry.get("instructions").is_some() => self.read_session(payload, entry),
            Some("event_msg") => self.read_event(payload),
            Some("response_item") => self.read_response(payload),
            _ if entry.get("payload").is_none() => self.read_response(payload),
            _ => Vec::new(),
        };
        for activity in activities {
            if let Activity::Said(layer, role, text) = &activity {
                let is_prompt = *role == Role::Owner && !text.is_empty();
                self.prompts[*layer as usize] += u64::from(is_prompt);
                if text.is_empty() || self.layer.is_some_and(|read| read < *layer) {
                    continue;
                }
                if is_prompt {
                    self.layer = Some(*layer);
                }
                self.session.kept_bytes += text.len();
            }
            let time = entry.text_at("timestamp").or(entry.text_at("created_at")).map(str::to_owned);
            self.entries.push(Entry { activity, turn: payload.text_at("turn_id").map(str::to_owned), time });
        }
        self.session.kept_bytes
    }

    /// Reads the session's metadata. Only the first counts, since a fork repeats its parent's after its own.
    fn read_session(&mut self, meta: &Node, entry: &Node) -> Vec<Activity> {
        let log = &mut self.session.log;
        if log.context.session.is_none() {
            let started = meta.text_at("timestamp").or(entry.text_at("timestamp"));
            log.context.session = meta.text_at("id").map(str::to_owned);
            log.context.session_started_at = started.map(str::to_owned);
            log.folder = meta.text_at("cwd").map(str::to_owned);
            self.session.is_headless =
                meta.text_at("source") == Some("exec") || meta.text_at("originator") == Some("codex_exec");
            self.is_child = meta.get("source").is_some_and(|source| matches!(source.value, Value::Object(_)))
                || meta.text_at("thread_source") == Some("subagent");
        }
        Vec::new()
    }

    fn read_event(&mut self, event: &Node) -> Vec<Activity> {
        let thread = event.text_at("thread_id").zip(self.session.log.context.session.as_deref());
        let is_own_thread = thread.is_none_or(|(thread, own)| thread == own);
        let kind = event.text_at("type").unwrap_or_default();
        let item_kind = if is_own_thread { event.text_at("item.type") } else { None };
        let one = match (kind, item_kind.unwrap_or_default()) {
            ("item_completed", "UserMessage") => said(Layer::Items, Role::Owner, event.at("item.content")),
            ("item_completed", "AgentMessage") => {
                said(Layer::Items, Role::Assistant, event.at("item.content"))
            }
            ("item_completed", "FileChange") if event.text_at("item.status") == Some("completed") => {
                return changes(event, "item.changes");
            }
            ("patch_apply_end", _) if event.is_true("success") => return changes(event, "changes"),
            ("user_message", _)
                if !matches!(event.text_at("kind"), Some("user_instructions" | "environment_context")) =>
            {
                said(Layer::Events, Role::Owner, event.get("message"))
            }
            ("agent_message", _) => said(Layer::Events, Role::Assistant, event.get("message")),
            ("task_started" | "turn_started", _) => Activity::Started,
            ("task_complete" | "turn_complete" | "turn_aborted", _) => {
                Activity::Completed(event.text_at("last_agent_message").unwrap_or_default().to_owned())
            }
            // A record tool counts whichever thread called it.
            _ if event
                .text_at("invocation.tool")
                .or(event.text_at("item.tool"))
                .is_some_and(is_record_tool) =>
            {
                Activity::UsedRecordTool
            }
            _ => return Vec::new(),
        };
        vec![one]
    }

    fn read_response(&mut self, item: &Node) -> Vec<Activity> {
        let content = item.get("content").or(item.get("message"));
        let call = item.text_at("call_id").unwrap_or_default();
        match (item.text_at("type").unwrap_or("message"), item.text_at("role")) {
            ("message", Some("user")) => vec![said(Layer::Responses, Role::Owner, content)],
            ("message", Some("assistant")) => vec![said(Layer::Responses, Role::Assistant, content)],
            ("function_call" | "custom_tool_call", _) => {
                let paths = patched_paths(item);
                if !paths.is_empty() {
                    self.patches.insert(call.to_owned(), paths);
                }
                if item.text_at("name").is_some_and(is_record_tool) {
                    vec![Activity::UsedRecordTool]
                } else {
                    Vec::new()
                }
            }
            ("function_call_output" | "custom_tool_call_output", _) => {
                let output = item.at("output.content").or(item.get("output"));
                let mut texts = text_blocks(output, &["input_text", "text"]);
                let Some(paths) = self.patches.remove(call) else { return Vec::new() };
                if !texts.any(|text| text.contains("Success. Updated the following files")) {
                    return Vec::new();
                }
                paths.into_iter().map(Activity::Edited).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn finish(self, all_replies: bool) -> Turns {
        let mut turns = Turns::new(Form::Codex, all_replies);
        turns.log = self.session.log;
        turns.is_headless = self.session.is_headless;
        turns.log.form = Some(Form::Codex);
        // In a child thread the "user" is the parent AI.
        if self.is_child {
            return turns;
        }
        let Some(read) = self.layer else { return turns };
        let is_read = |entry: &Entry| !matches!(entry.activity, Activity::Said(layer, ..) if layer != read);
        let mut entries = self.entries.into_iter().filter(is_read).peekable();
        let mut is_in_task = false;
        while let Some(Entry { activity, turn, time }) = entries.next() {
            let is_prompt = matches!(activity, Activity::Said(_, Role::Owner, _));
            // A prompt may be logged just before the start of its own task.
            let next_task =
                entries.peek().filter(|next| is_prompt && matches!(next.activity, Activity::Started));
            let turn = turn.or_else(|| next_task?.turn.clone());
            if turn.is_some() || (is_prompt && !is_in_task) {
                turns.enter(turn.as_deref());
            }
            match activity {
                Activity::Said(_, Role::Owner, text) => _ = turns.add(Role::Owner, text, time.as_deref()),
                Activity::Said(_, Role::Assistant, text) => turns.reply(text, time.as_deref(), false),
                Activity::Started => is_in_task = turn.is_some(),
                Activity::Completed(text) => {
                    is_in_task = false;
                    turns.reply(text, time.as_deref(), false);
                }
                Activity::Edited(path) => turns.edit(path),
                Activity::UsedRecordTool => turns.use_record_tool(),
            }
        }
        let unread = self.prompts[Layer::Responses as usize].saturating_sub(self.prompts[read as usize]);
        if unread > 0 {
            let message = format!(
                "the log has {} to the model that it does not show the user typing",
                counted(unread, "input")
            );
            turns.log.warn(
                "layers",
                message,
                "Such input is usually injected, so it is left out and cannot be quoted.",
            );
        }
        turns
    }
}

fn said(layer: Layer, role: Role, content: Option<&Node>) -> Activity {
    let text = match role {
        Role::Owner => typed_to_codex(content),
        Role::Assistant => {
            text_blocks(content, &["output_text", "text", "Text"]).collect::<Vec<_>>().join("\n\n")
        }
    };
    Activity::Said(layer, role, text)
}

fn changes(event: &Node, at: &str) -> Vec<Activity> {
    let paths = event.members_at(at).flat_map(|(path, change)| [Some(path), change.text_at("move_path")]);
    paths.flatten().map(|path| Activity::Edited(path.to_owned())).collect()
}

/// The files that a call of `apply_patch` names. The patch is the call's input, or is among its JSON
/// arguments.
fn patched_paths(call: &Node) -> Vec<String> {
    let given = call.text_at("input").or(call.text_at("arguments")).unwrap_or_default();
    if call.text_at("name") != Some("apply_patch") && !given.contains("apply_patch") {
        return Vec::new();
    }
    let arguments = parse_json(given, 0..given.len(), &mut ParseErrors::default());
    let inner = arguments.iter().flat_map(|root| {
        ["input", "patch", "cmd"]
            .into_iter()
            .filter_map(|key| root.text_at(key))
            .chain(root.texts_at("command"))
    });
    let path = |line: &str| {
        let starts = ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];
        starts.iter().find_map(|start| line.strip_prefix(start)).map(|path| path.trim().to_owned())
    };
    inner.chain([given]).flat_map(str::lines).filter_map(path).collect()
}
