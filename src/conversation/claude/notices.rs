//! What Claude Code gives its agent besides the results of tools: prompts, attachments and notices.

use super::results::{lines_of_file, outcome_of_job};
use super::work::Work;
use crate::conversation::injected::{element, starts_with_any, whole_text};
use crate::conversation::output::leading_number;
use crate::conversation::timeline::USER_SHELL;
use crate::conversation::{Action, Gap, Outcome, ToolCall};
use crate::source::Node;

/// How a message from another agent starts.
const AGENT_MESSAGES: &[&str] = &[
    "<teammate-message",
    "<agent-message",
    "<cross-session-message",
    "Another Claude session sent a message",
    "A peer session sent a message",
];

/// The attachments that can show what a file holds or what a program printed, besides those of hooks.
const TELLING_ATTACHMENTS: &[&str] = &[
    "diagnostics",
    "directory",
    "edited_text_file",
    "mcp_resource",
    "nested_memory",
    "plan_file_reference",
    "selected_lines_in_ide",
    "task_status",
];

/// The members of an attachment that say what kind it is, and nothing of the work.
const LABELS: &[&str] = &["type", "toolUseID", "hookName", "hookEvent", "processId", "displayPath"];

impl Work {
    /// Reads an entry under the user's name that is no tool's result. `typed` is what a person typed of it.
    pub(super) fn read_input(&mut self, node: &Node, typed: &str) {
        let text = whole_text(node.at("message.content"));
        if text.starts_with("[Request interrupted") && typed.is_empty() {
            return self.timeline.interrupt();
        }
        let is_first = self.timeline.is_empty();
        self.timeline.stop();
        if node.is_true("isCompactSummary") || text.starts_with("This session is being continued") {
            self.timeline.gap(Gap::Compaction);
            self.timeline.notice(text);
        } else if !typed.is_empty() {
            self.prompt(typed.to_owned());
            if text.contains("<ide_") || text.contains("<system-reminder>") {
                self.timeline.notice(text);
            }
        } else if text.starts_with("<command-message>") && !node.is_true("isMeta") {
            self.prompt(element(&text, "command-name").unwrap_or_default().to_owned());
        } else if is_first && (node.is_true("isSidechain") || text.is_empty()) {
            self.prompt(text);
        } else {
            self.has_handed_back = false;
            self.read_notice(node, text);
        }
    }

    fn prompt(&mut self, text: String) {
        self.has_handed_back = false;
        self.timeline.prompt(text);
    }

    pub(super) fn read_notice(&mut self, node: &Node, text: String) {
        if starts_with_any(&text, &["<bash-input>", "<bash-stdout>", "<bash-stderr>"]) {
            self.read_user_command(node, &text);
        } else if starts_with_any(&text, AGENT_MESSAGES) {
            self.report("teammate", Action::Subagent, text);
        } else if text.starts_with("<task-notification") {
            for notification in text.split("<task-notification>").filter(|part| !part.trim().is_empty()) {
                self.read_notification(notification);
            }
        } else {
            self.timeline.notice(text);
        }
    }

    /// Adds work of which the log has only what came of it.
    fn report(&mut self, tool: &str, action: Action, output: String) {
        let id = self.timeline.report(ToolCall::started(tool, action, None));
        self.timeline.set_result(id, Outcome::Unknown, output);
    }

    /// A line that the user typed after `!`, or its output. The log does not have its exit status.
    fn read_user_command(&mut self, node: &Node, text: &str) {
        if text.starts_with("<bash-input>") {
            let line = element(text, "bash-input").unwrap_or_default().to_owned();
            let call = ToolCall::started(USER_SHELL, Action::Shell { line }, node.text_at("cwd"));
            self.user_command = Some(self.timeline.report(call));
        }
        let streams: Vec<&str> =
            ["bash-stdout", "bash-stderr"].into_iter().filter_map(|name| element(text, name)).collect();
        if streams.is_empty() {
            return;
        }
        let output =
            streams.join("\n").trim().replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
        match self.user_command.take() {
            Some(id) => {
                let is_in_file = output.contains("<persisted-output>");
                self.timeline.set_result(id, Outcome::Unknown, output);
                self.timeline.get(id).is_output_cut |= is_in_file;
            }
            None => self.report(USER_SHELL, Action::Other { arguments: String::new() }, output),
        }
    }

    /// Something in the background has ended.
    fn read_notification(&mut self, text: &str) {
        let summary = element(text, "summary").unwrap_or_default();
        match element(text, "task-id").and_then(|job| self.jobs.get(job)) {
            Some(&job) => {
                let status = summary.rsplit_once("exit code ").and_then(|(_, rest)| leading_number(rest));
                if self.timeline.get(job).outcome == Outcome::Background
                    && let Some(outcome) = outcome_of_job(element(text, "status"), status)
                {
                    self.timeline.set_outcome(job, outcome);
                    // The end of its output is in a file.
                    self.timeline.get(job).is_output_cut = true;
                }
                self.timeline.notice(text.to_owned());
            }
            // A subagent may have worked until now, after calls that the log has later than its start.
            None if summary.starts_with("Agent") => self.report("Agent", Action::Subagent, text.to_owned()),
            None => self.report(
                "background task",
                Action::Other { arguments: summary.to_owned() },
                text.to_owned(),
            ),
        }
    }

    pub(super) fn read_attachment(&mut self, node: &Node, attachment: &Node) {
        let kind = attachment.text_at("type").unwrap_or_default();
        if matches!(kind, "file" | "already_read_file")
            && let Some(path) = attachment.text_at("filename")
        {
            let file = attachment.at("content.file");
            let action = Action::Read { path: path.to_owned(), lines: file.and_then(lines_of_file) };
            let id = self.timeline.report(ToolCall::started("attachment", action, node.text_at("cwd")));
            let content = attachment.text_at("content.file.content").unwrap_or_default();
            self.timeline.set_result(id, Outcome::Succeeded, content.to_owned());
        } else if kind.contains("hook") || TELLING_ATTACHMENTS.contains(&kind) {
            let is_silent_hook = kind.contains("hook")
                && attachment
                    .members()
                    .all(|(key, value)| key == "command" || LABELS.contains(&key) || !has_text(value));
            if !is_silent_hook {
                let mut text = String::new();
                add_texts(attachment, &mut text);
                self.timeline.notice(text);
            }
        }
    }
}

fn has_text(node: &Node) -> bool {
    node.text().is_some_and(|text| !text.trim().is_empty())
        || node.items().iter().chain(node.members().map(|(_, member)| member)).any(has_text)
}

/// Adds each string in or below a node, on lines of its own.
fn add_texts(node: &Node, all: &mut String) {
    if let Some(text) = node.text().filter(|text| !text.is_empty()) {
        all.extend([text, "\n"]);
    }
    let members = node.members().filter(|(key, _)| !LABELS.contains(key));
    for inner in members.map(|(_, member)| member).chain(node.items()) {
        add_texts(inner, all);
    }
}
