//! The activity in Claude Code's entries.

use std::collections::HashMap;

use super::tools::{action_of, polled_job};
use super::{Entry, blocks};
use crate::conversation::injected::whole_text;
use crate::conversation::timeline::{CallId, Finality, Timeline};
use crate::conversation::{Gap, ToolCall};
use crate::source::Node;

/// A tool call whose result has not come yet.
pub(super) enum Awaited {
    Call(CallId),
    /// A call that asks after a job in the background, and that job.
    Poll {
        poll: CallId,
        job: CallId,
    },
    /// A subagent's report.
    Handback,
}

#[derive(Default)]
pub(super) struct Work {
    pub timeline: Timeline,
    pub folder: Option<String>,
    /// By the id of the call.
    pub(super) awaited: HashMap<String, Awaited>,
    /// The shell lines that went on in the background, by the id of their job.
    pub(super) jobs: HashMap<String, CallId>,
    /// The user's own command whose output has not come yet.
    pub(super) user_command: Option<CallId>,
    /// The subagent has given its report, so nothing that it says afterwards reaches its parent.
    pub(super) has_handed_back: bool,
    /// The API said of the last message that it ends the turn.
    has_ended: bool,
    /// The last thing from the queue, which may be logged once more.
    last_queued: Option<(String, bool)>,
}

impl Work {
    pub(super) fn read(&mut self, node: &Node, entry: &Entry) {
        if self.folder.is_none() {
            self.folder = node.text_at("cwd").map(str::to_owned);
        }
        let goes_on = matches!(entry, Entry::Assistant { continues: true, .. } | Entry::Attachment(_));
        if self.has_ended && !goes_on {
            self.has_ended = false;
            self.timeline.stop();
        }
        match entry {
            Entry::User { .. } if blocks(node, "tool_result").next().is_some() => self.read_results(node),
            Entry::User { typed } => self.read_input(node, typed),
            Entry::Assistant { text, continues } => self.read_assistant(node, text, *continues),
            Entry::Queued { content, typed, is_own, is_attachment } => {
                self.read_queued(node, whole_text(*content), *is_own && !typed.is_empty(), *is_attachment);
            }
            Entry::Synthetic if node.is_true("isApiErrorMessage") => self.timeline.interrupt(),
            Entry::Synthetic => {}
            Entry::Attachment(attachment) => self.read_attachment(node, attachment),
            Entry::System => self.read_system(node),
        }
    }

    fn read_assistant(&mut self, node: &Node, text: &str, continues: bool) {
        let stop_reason = node.text_at("message.stop_reason");
        if !text.is_empty() {
            let is_cut_short = matches!(stop_reason, Some("tool_use" | "max_tokens" | "pause_turn"))
                || node.is_true("isAbortedMidStream");
            let is_interim = is_cut_short || self.has_handed_back;
            self.timeline.say(text, if is_interim { Finality::Interim } else { Finality::IfLast }, continues);
            self.has_ended = stop_reason == Some("end_turn");
        }
        for call in blocks(node, "tool_use") {
            let awaited = self.start_call(node, call);
            self.awaited.insert(call.text_at("id").unwrap_or_default().to_owned(), awaited);
        }
    }

    fn start_call(&mut self, node: &Node, call: &Node) -> Awaited {
        let name = call.text_at("name").unwrap_or_default();
        if name == "SubagentHandback"
            && let Some(report) = call.text_at("input.message")
        {
            self.timeline.say(report, Finality::Final, false);
            self.has_handed_back = true;
            return Awaited::Handback;
        }
        let job = polled_job(call).and_then(|job| self.jobs.get(job)).copied();
        let action = action_of(call, job.is_some());
        let started = self.timeline.call(ToolCall::started(name, action, node.text_at("cwd")));
        match job {
            Some(job) => Awaited::Poll { poll: started, job },
            None => Awaited::Call(started),
        }
    }

    fn read_results(&mut self, node: &Node) {
        // The details beside the message are of one result only.
        let is_single = blocks(node, "tool_result").nth(1).is_none();
        let details = if is_single { node.get("toolUseResult") } else { None };
        for result in blocks(node, "tool_result") {
            match self.awaited.remove(result.text_at("tool_use_id").unwrap_or_default()) {
                Some(Awaited::Call(call)) => self.read_result(call, node, result, details),
                Some(Awaited::Poll { poll, job }) => {
                    self.read_result(poll, node, result, details);
                    if !result.is_true("is_error") {
                        self.read_poll(poll, job, details);
                    }
                }
                Some(Awaited::Handback) if result.is_true("is_error") => {
                    self.has_handed_back = false;
                    self.timeline.stop();
                    self.timeline.notice(whole_text(result.get("content")));
                }
                Some(Awaited::Handback) => {}
                None => {
                    self.timeline.gap(Gap::Damage);
                    self.timeline.notice(whole_text(result.get("content")));
                }
            }
        }
        let beside = whole_text(node.at("message.content"));
        if beside.starts_with("[Request interrupted") {
            self.timeline.interrupt();
        } else {
            self.timeline.notice(beside);
        }
    }

    fn read_queued(&mut self, node: &Node, text: String, is_prompt: bool, is_attachment: bool) {
        if self.last_queued.take().is_some_and(|last| last.0 == text && last.1 != is_attachment) {
            return;
        }
        self.last_queued = Some((text.clone(), is_attachment));
        if is_prompt {
            self.timeline.prompt_mid_turn(text);
        } else {
            self.read_notice(node, text);
        }
    }

    fn read_system(&mut self, node: &Node) {
        match node.text_at("subtype") {
            Some("compact_boundary") => self.timeline.gap(Gap::Compaction),
            Some("stop_hook_summary" | "turn_duration") => self.timeline.stop(),
            // Older versions log a hook's output so.
            None | Some("informational" | "local_command") => {
                self.timeline.notice(node.text_at("content").unwrap_or_default().to_owned());
            }
            Some(_) => {}
        }
    }
}
