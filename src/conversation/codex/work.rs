//! The activity in Codex's entries, but for the tool calls.

use super::calls::Calls;
use super::{Entry, Layer};
use crate::conversation::injected::{element, whole_text};
use crate::conversation::output::{leading_number, outcome_of_status};
use crate::conversation::timeline::{Finality, Timeline, USER_SHELL};
use crate::conversation::{Action, Gap, Outcome, ToolCall};
use crate::source::{Node, Value};

/// The agent's last message, which other layers may repeat.
struct LastReply {
    layer: Layer,
    text: String,
    is_commentary: bool,
    /// A call has come since.
    is_passed: bool,
}

#[derive(Default)]
pub(super) struct Work {
    pub timeline: Timeline,
    pub first_folder: Option<String>,
    calls: Calls,
    /// A layer that has only what the user sent has had a prompt.
    has_shown_prompt: bool,
    /// The last prompt, until the agent acts on it.
    fresh_prompt: Option<String>,
    /// The agent has acted in a task that has not ended, so a prompt steers it and starts no turn.
    is_at_work: bool,
    is_in_task: bool,
    last_reply: Option<LastReply>,
}

impl Work {
    pub(super) fn read(&mut self, payload: &Node, entry: &Entry) {
        match entry {
            Entry::Session => self.read_session(payload),
            Entry::Folder(folder) => self.enter(folder),
            Entry::Input { layer, typed, content } if typed.is_empty() => {
                self.read_injected(*layer, *content)
            }
            Entry::Input { layer, typed, content } => self.read_prompt(*layer, typed, *content),
            Entry::Context(content) => self.timeline.notice(whole_text(*content)),
            Entry::AgentMessage(content) => self.read_agent_message(whole_text(*content)),
            Entry::Reply { layer, text, is_commentary } => self.read_reply(*layer, text, *is_commentary),
            Entry::Started => {
                self.timeline.stop();
                self.end_task();
                self.is_in_task = true;
            }
            Entry::Completed(text) => self.complete(payload, text),
            Entry::Aborted(_) => {
                self.timeline.interrupt();
                self.end_task();
            }
            Entry::RolledBack(_) => {
                self.fresh_prompt = None;
                self.end_task();
            }
            Entry::Compacted(summary) => {
                self.timeline.gap(Gap::Compaction);
                self.timeline.notice((*summary).to_owned());
            }
            Entry::Call => {
                self.act();
                self.calls.read_call(&mut self.timeline, payload);
            }
            Entry::Output => self.calls.read_output(&mut self.timeline, payload),
            Entry::End(kind, end) => {
                if self.calls.read_end(&mut self.timeline, *kind, end) {
                    self.act();
                }
            }
            Entry::Plan(_) | Entry::VerifiedAnswer | Entry::Other => {}
        }
    }

    fn read_session(&mut self, meta: &Node) {
        if let Some(folder) = meta.text_at("cwd") {
            self.enter(folder);
        }
        if has(meta, "forked_from_id") || has(meta, "history_base") {
            self.timeline.gap(Gap::Resumed);
        }
        if let Some(commit) = meta.text_at("git.commit_hash") {
            self.timeline.notice(format!("The session started at commit {commit}."));
        }
    }

    fn enter(&mut self, folder: &str) {
        self.first_folder.get_or_insert_with(|| folder.to_owned());
        self.calls.folder = Some(folder.to_owned());
    }

    fn act(&mut self) {
        self.fresh_prompt = None;
        self.is_at_work = self.is_in_task;
        if let Some(last) = &mut self.last_reply {
            last.is_passed = true;
        }
    }

    fn end_task(&mut self) {
        self.is_in_task = false;
        self.is_at_work = false;
        self.last_reply = None;
    }

    fn read_prompt(&mut self, layer: Layer, typed: &str, content: Option<&Node>) {
        let is_repeat = self.fresh_prompt.as_deref() == Some(typed);
        if layer == Layer::Responses {
            if is_repeat {
                return;
            }
            if self.has_shown_prompt {
                // If the user sent it, a better layer says so next.
                return self.timeline.notice(typed.to_owned());
            }
        }
        self.has_shown_prompt |= layer != Layer::Responses;
        let starts_turn = self.timeline.remove_copy(typed);
        if self.is_at_work && !starts_turn {
            self.timeline.prompt_mid_turn(typed.to_owned());
        } else {
            self.timeline.prompt(typed.to_owned());
        }
        self.fresh_prompt = Some(typed.to_owned());
        self.last_reply = None;
        // An editor puts the open file and the selection before the request.
        if let Some(whole) = content.and_then(Node::text)
            && whole.trim() != typed
        {
            self.timeline.notice(whole.to_owned());
        }
    }

    /// An input under the user's name of which they typed nothing.
    fn read_injected(&mut self, layer: Layer, content: Option<&Node>) {
        let text = whole_text(content);
        if text.starts_with("<user_shell_command>") {
            self.read_user_command(&text);
        } else if text.starts_with("<subagent_notification>") {
            self.read_agent_message(text);
        } else if text.starts_with("<turn_aborted>") {
            self.timeline.interrupt();
        } else if text.is_empty() && layer != Layer::Responses && !self.is_at_work {
            self.timeline.prompt(text);
        } else {
            if text.starts_with("<hook_prompt") {
                // A hook has sent the answer back.
                self.timeline.stop();
                self.last_reply = None;
            } else if self.calls.folder.is_none()
                && text.starts_with("<environment_context>")
                && let Some(folder) = element(&text, "cwd")
            {
                self.enter(folder);
            }
            self.timeline.notice(text);
        }
    }

    fn read_user_command(&mut self, text: &str) {
        let line = element(text, "command").unwrap_or_default().to_owned();
        let result = element(text, "result").unwrap_or_default();
        let status = result.strip_prefix("Exit code: ").and_then(leading_number);
        let output =
            result.split_once("Output:").map_or(result, |(_, output)| output.trim_start_matches('\n'));
        let call = ToolCall::started(USER_SHELL, Action::Shell { line }, self.calls.folder.as_deref());
        let id = self.timeline.report(call);
        self.timeline.set_result(id, status.map_or(Outcome::Unknown, outcome_of_status), output.to_owned());
    }

    /// Another agent may have worked until now.
    fn read_agent_message(&mut self, text: String) {
        if self.calls.has_delegated {
            let id = self.timeline.report(ToolCall::started("agent message", Action::Subagent, None));
            self.timeline.set_result(id, Outcome::Unknown, text);
        } else if self.is_at_work {
            self.timeline.prompt_mid_turn(text);
        } else {
            // An agent that has started none is being told what to do.
            self.timeline.prompt(text);
        }
    }

    fn read_reply(&mut self, layer: Layer, text: &str, is_commentary: bool) {
        let text = shown_part(text);
        let is_repeat = |last: &LastReply| last.layer != layer && (!last.is_passed || last.text == text);
        if text.is_empty() || self.last_reply.as_ref().is_some_and(is_repeat) {
            return;
        }
        self.act();
        self.timeline.say(&text, if is_commentary { Finality::Interim } else { Finality::IfLast }, false);
        self.last_reply = Some(LastReply { layer, text, is_commentary, is_passed: false });
    }

    fn complete(&mut self, event: &Node, last_message: &str) {
        let text = shown_part(last_message);
        let is_logged = |last: &LastReply| last.text == text || (!last.is_passed && !last.is_commentary);
        if has(event, "error") && text.is_empty() {
            self.timeline.interrupt();
        } else if !self.last_reply.as_ref().is_some_and(is_logged) {
            self.timeline.say(&text, Finality::IfLast, false);
        }
        self.timeline.stop();
        self.fresh_prompt = None;
        self.end_task();
    }
}

fn has(node: &Node, key: &str) -> bool {
    node.get(key).is_some_and(|member| !matches!(member.value, Value::Null))
}

/// A reply without the elements that the host takes out before it shows it.
fn shown_part(text: &str) -> String {
    let mut text = text.to_owned();
    for name in ["proposed_plan", "oai-mem-citation"] {
        if let Some((before, rest)) = text.split_once(&format!("<{name}>"))
            && let Some((_, after)) = rest.rsplit_once(&format!("</{name}>"))
        {
            text = format!("{before}{after}");
        }
    }
    text.trim().to_owned()
}
