//! What each of Claude Code's tools does.

use std::ops::RangeInclusive;

use crate::conversation::output::line_number;
use crate::conversation::{Action, ChangeKind, FileChange};
use crate::source::Node;

/// The tools that can neither run a program nor change a file of the project.
const PASSIVE_TOOLS: &[&str] = &[
    "AskUserQuestion",
    "CronDelete",
    "CronList",
    "EnterPlanMode",
    "ExitPlanMode",
    "KillBash",
    "KillShell",
    "ListMcpResourcesTool",
    "PushNotification",
    "ReportFindings",
    "ScheduleWakeup",
    "StructuredOutput",
    "SubagentHandback",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskStop",
    "TaskUpdate",
    "TodoRead",
    "TodoWrite",
    "ToolSearch",
    "WebFetch",
    "WebSearch",
    "exit_plan_mode",
];

/// A skill is among them until its result shows that it only loaded instructions.
const DELEGATING_TOOLS: &[&str] =
    &["Agent", "AgentOutputTool", "SendMessage", "Skill", "SlashCommand", "Task", "TeamCreate", "Workflow"];

pub(super) const STOPPING_TOOLS: &[&str] = &["KillBash", "KillShell", "TaskStop"];

/// The file that a `tool_use` block edits or writes.
pub(super) fn edited_path<'a>(call: &'a Node) -> Option<&'a str> {
    match call.text_at("name")? {
        "Edit" | "Write" | "MultiEdit" => call.text_at("input.file_path"),
        "NotebookEdit" => call.text_at("input.notebook_path"),
        _ => None,
    }
}

/// The id of the background job that a call may ask after, stop, or read the output file of.
pub(super) fn polled_job<'a>(call: &'a Node) -> Option<&'a str> {
    match call.text_at("name")? {
        "Read" => call.text_at("input.file_path")?.strip_suffix(".output")?.rsplit(['/', '\\']).next(),
        name if name == "BashOutput" || name == "TaskOutput" || STOPPING_TOOLS.contains(&name) => {
            ["input.task_id", "input.bash_id", "input.shell_id"].into_iter().find_map(|key| call.text_at(key))
        }
        _ => None,
    }
}

/// `polls_known_job` tells that what the call gives back is added to an earlier call.
pub(super) fn action_of(call: &Node, polls_known_job: bool) -> Action {
    let name = call.text_at("name").unwrap_or_default();
    let input = |key| Some(call.get("input")?.text_at(key)?.to_owned());
    if let Some(path) = edited_path(call) {
        let kind = if name == "Write" { ChangeKind::Written } else { ChangeKind::Edited };
        let edits = call.items_at("input.edits").iter().chain(call.get("input"));
        let replacements = edits
            .filter_map(|edit| {
                Some((edit.text_at("old_string")?.to_owned(), edit.text_at("new_string")?.to_owned()))
            })
            .collect();
        return Action::Edit { changes: vec![FileChange { path: path.to_owned(), kind, replacements }] };
    }
    let known = match name {
        "Bash" | "PowerShell" => input("command").map(|line| Action::Shell { line }),
        "Read" => input("file_path").map(|path| Action::Read { path, lines: asked_lines(call) }),
        "NotebookRead" => input("notebook_path").map(|path| Action::Read { path, lines: None }),
        "Grep" | "Glob" | "LS" => Some(Action::Search { path: input("path") }),
        "LSP" => Some(Action::Search { path: None }),
        _ if polls_known_job || PASSIVE_TOOLS.contains(&name) => Some(Action::Passive),
        _ if DELEGATING_TOOLS.contains(&name) => Some(Action::Subagent),
        _ => None,
    };
    known.unwrap_or_else(|| Action::Other {
        arguments: call.get("input").map(|input| input.to_json().to_string()).unwrap_or_default(),
    })
}

fn asked_lines(call: &Node) -> Option<RangeInclusive<u32>> {
    let (offset, limit) = (line_number(call.at("input.offset")), line_number(call.at("input.limit")));
    offset.or(limit)?;
    let first = offset.unwrap_or(1).max(1);
    Some(first..=limit.map_or(u32::MAX, |limit| (first - 1).saturating_add(limit)))
}
