//! What an agent host sends, and how it is answered. Codex speaks as Claude Code does.

use serde_json::{Value, json};

use crate::Failure;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    BeforeTool,
    AfterTool,
    /// Cursor shows the final answer here, and can be told to go on only when it stops.
    AfterAnswer,
    Stop,
    Other,
}

pub(super) enum Answer {
    /// With the reason.
    Refuse(String),
    Inform(String),
}

pub(super) struct Call {
    payload: Value,
    pub moment: Moment,
    pub is_cursor: bool,
    /// Empty if the event is not about a tool.
    pub tool: String,
    pub input: Value,
}

impl Call {
    pub(super) fn read(bytes: &[u8]) -> Result<Self, Failure> {
        let payload: Value =
            serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
                .map_err(|error| Failure(format!("standard input is not an agent host's JSON: {error}")))?;
        let tool = payload["tool_name"].as_str().unwrap_or_default();
        let event =
            payload["hook_event_name"].as_str().unwrap_or(if tool.is_empty() { "" } else { "PreToolUse" });
        // Cursor gives an MCP tool's arguments as JSON in a string.
        let input = payload["tool_input"]
            .as_str()
            .and_then(|text| text.parse().ok())
            .unwrap_or_else(|| payload["tool_input"].clone());
        let (moment, tool, input) = match event {
            "PreToolUse" | "preToolUse" => (Moment::BeforeTool, tool.to_owned(), input),
            "beforeMCPExecution" => (Moment::BeforeTool, format!("MCP:{tool}"), input),
            "beforeShellExecution" => {
                (Moment::BeforeTool, "Shell".to_owned(), json!({ "command": payload["command"] }))
            }
            "PostToolUse" | "postToolUse" => (Moment::AfterTool, tool.to_owned(), input),
            "afterAgentResponse" => (Moment::AfterAnswer, String::new(), input),
            "Stop" | "SubagentStop" | "stop" => (Moment::Stop, String::new(), input),
            _ => (Moment::Other, String::new(), input),
        };
        Ok(Self { moment, is_cursor: event.starts_with(char::is_lowercase), tool, input, payload })
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.payload[key].as_str().filter(|text| !text.is_empty())
    }

    pub(super) fn folder(&self) -> Option<&str> {
        self.text("cwd").or(self.payload["workspace_roots"][0].as_str())
    }

    pub(super) fn conversation(&self) -> &str {
        self.text("conversation_id").or(self.text("session_id")).unwrap_or_default()
    }

    /// Whether the agent has already been sent back once in this turn, or was interrupted.
    pub(super) fn must_stop(&self) -> bool {
        self.payload["stop_hook_active"] == true
            || self.payload["loop_count"].as_u64() > Some(0)
            || self.text("status").is_some_and(|status| status != "completed")
    }

    /// The line of a shell tool. Codex may give it as the words of a command.
    pub(super) fn command(&self) -> Option<String> {
        let command = Some(&self.input["command"])
            .filter(|_| ["Bash", "PowerShell", "Shell", "shell"].contains(&&*self.tool))?;
        match command
            .as_array()
            .map(|words| Vec::from_iter(words.iter().filter_map(Value::as_str)))
            .as_deref()
        {
            Some([_, "-c" | "-lc", line]) => Some((*line).to_owned()),
            Some(words) => Some(
                Vec::from_iter(words.iter().map(|word| format!("'{}'", word.replace('\'', r"'\''"))))
                    .join(" "),
            ),
            None => command.as_str().map(str::to_owned),
        }
    }

    /// The file of a tool that reads or writes one.
    pub(super) fn file(&self) -> Option<&str> {
        let is_of_files =
            ["Read", "Write", "Edit", "MultiEdit", "NotebookEdit", "StrReplace"].contains(&&*self.tool);
        ["file_path", "path", "notebook_path"]
            .iter()
            .find_map(|key| self.input[key].as_str())
            .filter(|_| is_of_files)
    }

    /// What the agent says that it has looked at.
    pub(super) fn evidence_paths(&self) -> impl Iterator<Item = &str> {
        [&self.input, &self.payload]
            .into_iter()
            .filter_map(|holder| holder["evidence_paths"].as_array())
            .flatten()
            .filter_map(Value::as_str)
    }

    /// Nothing where the host has no way to say it.
    pub(super) fn reply(&self, answer: Answer) -> Option<Value> {
        let event = if self.moment == Moment::BeforeTool { "PreToolUse" } else { "PostToolUse" };
        Some(match (answer, self.moment, self.is_cursor) {
            (Answer::Refuse(reason), Moment::Stop, false) => json!({ "decision": "block", "reason": reason }),
            (Answer::Refuse(reason), Moment::Stop, true) => json!({ "followup_message": reason }),
            (Answer::Refuse(reason), _, false) => {
                json!({ "hookSpecificOutput": { "hookEventName": event, "permissionDecision": "deny", "permissionDecisionReason": reason } })
            }
            (Answer::Refuse(reason), _, true) => {
                json!({ "permission": "deny", "agent_message": reason, "user_message": reason.lines().next() })
            }
            (Answer::Inform(facts), _, false) => {
                json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": facts } })
            }
            (Answer::Inform(facts), Moment::AfterTool, true) => json!({ "additional_context": facts }),
            (Answer::Inform(_), _, true) => return None,
        })
    }
}
