//! The forms in which Codex gives the model a command's result.

use super::embedded_json;
use crate::conversation::Outcome;
use crate::conversation::injected::starts_with_any;
use crate::conversation::output::{leading_number, outcome_of_status};
use crate::source::Node;

/// How the lines before `Output:` start.
const HEADERS: &[&str] = &[
    "Chunk ID: ",
    "Exit code: ",
    "Original token count: ",
    "Process exited with code ",
    "Process running with session ID ",
    "Total output lines: ",
    "Wall time",
];

/// What the first line has, in a result with no header, if the call never ran.
const REFUSALS: &[&str] = &[
    "rejected by user",
    "rejected: ",
    "Rejected(",
    "blocked by PreToolUse hook",
    "blocked by policy",
    "approval policy is",
    "This action was rejected",
    "failed to parse function arguments",
    "unsupported call",
];

/// How a result with no header starts if the call failed.
const FAILURES: &[&str] =
    &["apply_patch verification failed", "failed in sandbox", "execution error", "exec_command failed"];

pub(super) struct CommandResult {
    pub outcome: Outcome,
    pub output: String,
    pub is_cut: bool,
    /// The id under which a command that still runs is polled.
    pub process: Option<i64>,
}

impl CommandResult {
    pub(super) fn unknown(output: &str) -> Self {
        Self { outcome: Outcome::Unknown, output: output.to_owned(), is_cut: false, process: None }
    }
}

pub(super) fn read(text: &str) -> CommandResult {
    from_json(text).or_else(|| from_headers(text)).unwrap_or_else(|| {
        let first_line = text.lines().next().unwrap_or_default();
        let outcome = if was_aborted(text)
            || first_line.contains("timed out")
            || first_line.contains("Sandbox(Timeout")
        {
            Outcome::Unfinished
        } else if !text.starts_with("failed in sandbox")
            && REFUSALS.iter().any(|words| first_line.contains(words))
        {
            Outcome::Refused
        } else if starts_with_any(text, FAILURES) {
            Outcome::Failed
        } else {
            Outcome::Unknown
        };
        let output = text.strip_prefix("failed in sandbox: ").unwrap_or(text);
        CommandResult { outcome, ..CommandResult::unknown(output) }
    })
}

fn was_aborted(text: &str) -> bool {
    let text = if text.starts_with("Wall time") {
        text.split_once('\n').map_or(text, |(_, rest)| rest)
    } else {
        text
    };
    text == "aborted" || text.starts_with("aborted by user")
}

/// The result of older versions, or the object that a script gets and may print.
fn from_json(text: &str) -> Option<CommandResult> {
    // Most output that is JSON is the command's own, and need not be parsed.
    if !text.starts_with('{') || !(text.contains("\"exit_code\"") || text.contains("\"session_id\"")) {
        return None;
    }
    let root = embedded_json(text)?;
    let status = root.at("metadata.exit_code").or(root.get("exit_code")).and_then(Node::integer);
    let process = root.get("session_id").and_then(Node::integer);
    let outcome = status.map(outcome_of_status).or(process.map(|_| Outcome::Background))?;
    // A script may print the output apart from the rest of the object.
    let output = root.text_at("output").or(root.get("chunk_id").map(|_| ""))?;
    Some(CommandResult { outcome, process, ..CommandResult::unknown(output) })
}

/// The results with a status in what a script printed at once. It may put labels on the lines between them.
pub(super) fn printed_results(block: &str) -> Vec<CommandResult> {
    match from_json(block).or_else(|| from_headers(block)) {
        Some(result) => vec![result],
        None => {
            let objects = block.lines().filter(|line| line.starts_with("{\"chunk_id\":"));
            objects.filter_map(from_json).collect()
        }
    }
}

fn from_headers(text: &str) -> Option<CommandResult> {
    let mut result = CommandResult::unknown("");
    let mut rest = text;
    loop {
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        if line.trim_end() == "Output:" && rest.len() < text.len() {
            // A patch that the host applies for a shell line has a second header.
            if result.outcome != Outcome::Unknown || !after.starts_with("Exit code: ") {
                result.output = after.to_owned();
                return Some(result);
            }
        } else if !starts_with_any(line, HEADERS) {
            return None;
        }
        let number_after = |start| line.strip_prefix(start).and_then(leading_number);
        if let Some(status) = number_after("Exit code: ").or(number_after("Process exited with code ")) {
            result.outcome = outcome_of_status(status);
        } else if let Some(process) = number_after("Process running with session ID ") {
            result.outcome = Outcome::Background;
            result.process = Some(process);
        }
        result.is_cut |= line.starts_with("Total output lines: ");
        rest = after;
    }
}
