//! The host's own accounts of calls that have ended. Each is of a call that the log has too, of one that a
//! script made, or of one that it has nothing else of.

use super::calls::Calls;
use super::tools::shell_line;
use super::{End, call_id, is_applied, patch};
use crate::conversation::injected::whole_text;
use crate::conversation::output::outcome_of_status;
use crate::conversation::timeline::{CallId, Timeline};
use crate::conversation::{Action, Outcome, ToolCall};
use crate::source::Node;

impl Calls {
    /// True if the account is of a call that was not known before.
    pub(super) fn read_end(&mut self, timeline: &mut Timeline, kind: End, end: &Node) -> bool {
        let known = self.by_id.get(call_id(end)).copied();
        let unclaimed = self.unclaimed.len();
        match kind {
            End::Command => self.end_command(timeline, known, end),
            End::Patch => self.end_patch(timeline, known, end),
            End::Server => self.end_server_call(timeline, known, end),
            End::Subagent if known.is_none() => {
                self.has_delegated = true;
                let id = timeline.report(ToolCall::started("agent", Action::Subagent, None));
                timeline.set_outcome(id, Outcome::Unknown);
            }
            End::Subagent => {}
        }
        self.unclaimed.len() > unclaimed
    }

    fn end_command(&mut self, timeline: &mut Timeline, known: Option<CallId>, end: &Node) {
        // The user's own command is logged as a message too, and a poll as its call's output.
        if matches!(end.text_at("source"), Some("user_shell" | "unified_exec_interaction")) {
            return;
        }
        let line = end.get("command").and_then(shell_line);
        let process = end.text_at("process_id").and_then(|id| id.parse::<i64>().ok());
        let running = process.and_then(|process| self.processes.get(&process)).copied();
        let running = running.filter(|id| !self.ended.contains(id));
        let of_script = line.as_ref().and_then(|line| self.script_commands.get_mut(line));
        let id = match known.or(running).or_else(|| of_script?.pop()) {
            Some(id) => id,
            None => {
                let action =
                    line.map_or(Action::Other { arguments: String::new() }, |line| Action::Shell { line });
                let folder = end.text_at("cwd").map(path_of_uri).or_else(|| self.folder.clone());
                self.add_unclaimed(
                    timeline,
                    call_id(end),
                    ToolCall::started("exec_command", action, folder.as_deref()),
                )
            }
        };
        if let Some(process) = process {
            self.processes.insert(process, id);
        }
        let outcome = match (end.text_at("status"), end.get("exit_code").and_then(Node::integer)) {
            (Some("declined"), _) => Outcome::Refused,
            (Some("in_progress"), _) => return timeline.set_outcome(id, Outcome::Background),
            (_, Some(status)) => outcome_of_status(status),
            (Some("failed"), None) => Outcome::Failed,
            (_, None) => Outcome::Unknown,
        };
        let whole = ["aggregated_output", "formatted_output"].map(|key| end.text_at(key).unwrap_or_default());
        let output =
            whole.into_iter().find(|text| !text.is_empty()).map_or_else(|| streams(end), str::to_owned);
        self.end(timeline, id, outcome, output);
    }

    fn end_patch(&mut self, timeline: &mut Timeline, known: Option<CallId>, end: &Node) {
        let changes = patch::reported_changes(end);
        let known = known.filter(|&id| matches!(timeline.get(id).action, Action::Edit { .. }));
        let id = match known.or_else(|| self.patch_of_script(timeline, &changes)) {
            Some(id) => id,
            None => {
                let call = ToolCall::started("apply_patch", Action::Edit { changes }, self.folder.as_deref());
                // The id may be that of a shell line which does more than apply the patch.
                let id = if self.by_id.contains_key(call_id(end)) { "" } else { call_id(end) };
                self.add_unclaimed(timeline, id, call)
            }
        };
        let outcome = match (end.text_at("status"), end.flag_at("success")) {
            _ if is_applied(end) => Outcome::Succeeded,
            (Some("declined"), _) => Outcome::Refused,
            (Some("failed"), _) | (_, Some(false)) => Outcome::Failed,
            _ => Outcome::Unknown,
        };
        self.end(timeline, id, outcome, streams(end));
    }

    fn end_server_call(&mut self, timeline: &mut Timeline, known: Option<CallId>, end: &Node) {
        let id = known.unwrap_or_else(|| {
            let invocation = end.get("invocation").unwrap_or(end);
            let [server, tool] = ["server", "tool"].map(|key| invocation.text_at(key).unwrap_or_default());
            let arguments =
                invocation.get("arguments").map(|all| all.to_json().to_string()).unwrap_or_default();
            let call =
                ToolCall::started(&format!("mcp__{server}__{tool}"), Action::Other { arguments }, None);
            self.server_call_of_script().unwrap_or_else(|| self.add_unclaimed(timeline, call_id(end), call))
        });
        let result = end.at("result.Ok").or(end.get("result"));
        let has_failed = end.at("result.Err").is_some()
            || end.text_at("status") == Some("failed")
            || result.is_some_and(|result| result.is_true("isError"));
        let mut output = whole_text(result.and_then(|result| result.get("content")));
        if let Some(structured) = result.and_then(|result| result.get("structuredContent"))
            && structured.members().next().is_some()
        {
            output = format!("{output}\n{}", structured.to_json());
        }
        self.end(timeline, id, if has_failed { Outcome::Failed } else { Outcome::Succeeded }, output);
    }

    fn end(&mut self, timeline: &mut Timeline, id: CallId, outcome: Outcome, output: String) {
        if output.is_empty() {
            // Some versions leave the output out of the account, so the polls have all that there is of it.
            let has_polls = !timeline.get(id).output.is_empty();
            timeline.set_outcome(id, outcome);
            if has_polls {
                return;
            }
        } else {
            timeline.set_result(id, outcome, output);
        }
        self.ended.insert(id);
    }
}

fn streams(end: &Node) -> String {
    ["stdout", "stderr"].into_iter().filter_map(|key| end.text_at(key)).collect()
}

/// Newer versions give a folder as a `file:` URI.
fn path_of_uri(folder: &str) -> String {
    let Some(path) = folder.strip_prefix("file://") else { return folder.to_owned() };
    let path = if path.get(2..3) == Some(":") { path.get(1..).unwrap_or(path) } else { path };
    let mut parts = path.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part
            .split_at_checked(2)
            .and_then(|(code, rest)| Some((u8::from_str_radix(code, 16).ok()?, rest)))
        {
            Some((byte, rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend([b'%'].into_iter().chain(part.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
