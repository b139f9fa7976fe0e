//! What each of Codex's tools does.

use super::patch;
use crate::conversation::dialogue::resolve_path;
use crate::conversation::output::line_number;
use crate::conversation::{Action, ToolCall};
use crate::source::Node;

/// The tools that can neither run a program nor change a file of the project.
const PASSIVE_TOOLS: &[&str] = &[
    "create_goal",
    "get_context_remaining",
    "get_goal",
    "list_mcp_resource_templates",
    "list_mcp_resources",
    "request_permissions",
    "request_user_input",
    "request_user_input_async",
    "send_message_to_user_async",
    "send_user_message_async",
    "sleep",
    "tool_search",
    "update_goal",
    "update_plan",
    "view_image",
    "web__run",
    "web_search",
];

/// `wait` is also the tool that waits for a script.
const DELEGATING_TOOLS: &[&str] = &[
    "close_agent",
    "followup_task",
    "resume_agent",
    "send_input",
    "send_message",
    "spawn_agent",
    "spawn_agents_on_csv",
    "wait",
    "wait_agent",
];

const SHELL_TOOLS: &[&str] = &["container.exec", "exec_command", "local_shell", "shell", "shell_command"];
const SHELLS: &[&str] = &["bash", "cmd", "dash", "fish", "powershell", "pwsh", "sh", "zsh"];

/// A call that has started. `given` is its arguments as they were written, and `arguments` the same as JSON.
pub(super) fn started(name: &str, given: &str, arguments: Option<&Node>, folder: Option<&str>) -> ToolCall {
    let text = |keys: &[&str]| keys.iter().find_map(|key| arguments?.text_at(key));
    let mut folder = within(folder, text(&["workdir", "working_directory"]));
    let action = match name {
        "apply_patch" => edit(text(&["input", "patch"]).unwrap_or(given)),
        "read_file" => text(&["file_path"]).map(|path| {
            let number = |key| line_number(arguments?.get(key));
            let first = number("offset").unwrap_or(1).max(1);
            let last = (first - 1).saturating_add(number("limit").unwrap_or(2000));
            Action::Read { path: path.to_owned(), lines: Some(first..=last) }
        }),
        "grep_files" | "list_dir" => {
            Some(Action::Search { path: text(&["path", "dir_path"]).map(str::to_owned) })
        }
        _ if SHELL_TOOLS.contains(&name) => {
            let command = arguments.and_then(|arguments| arguments.get("cmd").or(arguments.get("command")));
            command.and_then(shell_line).and_then(|line| match patch::in_shell_line(&line) {
                Some((inner_folder, patch)) => {
                    folder = within(folder.as_deref(), inner_folder);
                    edit(patch)
                }
                None => Some(Action::Shell { line }),
            })
        }
        _ if PASSIVE_TOOLS.contains(&name) => Some(Action::Passive),
        _ if DELEGATING_TOOLS.contains(&name) => Some(Action::Subagent),
        _ => None,
    };
    let action = action.unwrap_or_else(|| Action::Other { arguments: given.to_owned() });
    ToolCall::started(name, action, folder.as_deref())
}

fn within(folder: Option<&str>, inner: Option<&str>) -> Option<String> {
    match inner {
        None | Some("" | ".") => folder.map(str::to_owned),
        Some(inner) => Some(resolve_path(folder.unwrap_or_default(), inner)),
    }
}

fn edit(patch: &str) -> Option<Action> {
    let changes = patch::changes(patch);
    (!changes.is_empty()).then_some(Action::Edit { changes })
}

/// A command, which is a line or a list of words, as a line. The shell that the host wraps a line in is left out.
pub(super) fn shell_line(command: &Node) -> Option<String> {
    if let Some(line) = command.text() {
        return Some(line.to_owned());
    }
    let words: Vec<&str> = command.items().iter().filter_map(Node::text).collect();
    let program = words.first()?.rsplit(['/', '\\']).next()?.trim_end_matches(".exe");
    match words[..] {
        [_, .., "-lc" | "-c" | "-Command" | "/c", line] if SHELLS.contains(&program) => Some(line.to_owned()),
        ["apply_patch" | "applypatch", patch] => Some(format!("apply_patch <<'EOF'\n{patch}\nEOF")),
        _ => Some(words.into_iter().map(quoted_for_shell).collect::<Vec<_>>().join(" ")),
    }
}

fn quoted_for_shell(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "-_./=:,+@%".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', "'\\''"))
    }
}
