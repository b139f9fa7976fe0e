//! Text that a log files under the user, and that the user did not write. When in doubt, it is not theirs.

use crate::source::Node;

const CLAUDE_NOTICES: &[&str] = &[
    "<local-command-",
    "<bash-input>",
    "<bash-stdout>",
    "<bash-stderr>",
    "<task-notification",
    "<teammate-message",
    "<agent-message",
    "<cross-session-message",
    "<channel",
    "<slack-",
    "<fetched-web-content",
    "<remote-review",
    "<user-prompt-submit-hook",
    "<session-start-hook",
    "[Request interrupted",
    "Caveat: The messages below were generated",
    "This session is being continued",
    "Stop hook feedback:",
    "Another Claude session sent a message",
    "A peer session sent a message",
];

const CLAUDE_CONTEXT: &[&str] = &["system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics"];

const CODEX_NOTICES: &[&str] = &[
    "# AGENTS.md",
    "<environment_context>",
    "<user_instructions>",
    "<INSTRUCTIONS>",
    "<skill>",
    "<turn_aborted>",
    "<subagent_notification>",
    "<recommended_plugins>",
    "<goal_context>",
    "<codex_internal_context",
    "<user_shell_command>",
    "<user_action>",
    "<hook_prompt",
    "<image",
    "</image>",
    "Another language model started to solve this problem",
];

/// How the prompts start that Codex sends for a command or a button, and logs as if they were typed.
const CODEX_CANNED_PROMPTS: &[&str] = &[
    "Generate a file named AGENTS.md",
    "A previous agent produced the plan below",
    "PLEASE IMPLEMENT THIS PLAN:",
    "Review the current code changes (staged, unstaged, and untracked files)",
    "Review the code changes against the base branch '",
    "Review the code changes introduced by commit ",
];

pub(super) fn is_canned_by_codex(prompt: &str) -> bool {
    let points_to_plan =
        prompt.starts_with("Read the approved plan at ") && prompt.ends_with(" and implement it.");
    prompt == "Implement the plan." || points_to_plan || starts_with_any(prompt, CODEX_CANNED_PROMPTS)
}

pub(super) fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

/// What stands in the first `<name>` element of a text.
pub(super) fn element<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{name}>"))?.1.split_once(&format!("</{name}>"))?.0.trim())
}

/// All the text of a message or of a tool's result, whoever wrote it.
pub(super) fn whole_text(content: Option<&Node>) -> String {
    text_blocks(content, &["text", "input_text"]).collect::<Vec<_>>().join("\n")
}

/// A string, or the texts of a list's blocks of these types.
pub(super) fn text_blocks<'a>(content: Option<&'a Node>, types: &'a [&str]) -> impl Iterator<Item = &'a str> {
    let blocks = content.map_or(&[][..], Node::items).iter();
    let typed = blocks.filter(|block| block.text_at("type").is_some_and(|kind| types.contains(&kind)));
    content.and_then(Node::text).into_iter().chain(typed.filter_map(|block| block.text_at("text")))
}

/// What the owner typed of a prompt to Claude Code; empty if nothing.
pub(super) fn typed_to_claude(content: Option<&Node>) -> String {
    let blocks = text_blocks(content, &["text"]).map(without_context).filter(|text| !is_claude_notice(text));
    joined(blocks.map(|text| if text.starts_with("<command-") { slash_command(&text) } else { text }))
}

/// What the owner typed of a prompt to Codex; empty if nothing.
pub(super) fn typed_to_codex(content: Option<&Node>) -> String {
    let blocks = text_blocks(content, &["input_text", "text", "Text"]).map(str::trim);
    let own = blocks.filter(|text| !starts_with_any(text, CODEX_NOTICES));
    let text = joined(own.map(str::to_owned));
    // The request follows the last divider, since the editor's context before it may hold one too.
    let is_divider = |line: &str| matches!(line.trim_end(), "## My request for Codex:" | "## My request:");
    let after: usize =
        text.split_inclusive('\n').rev().take_while(|line| !is_divider(line)).map(str::len).sum();
    text[text.len() - after..].trim().to_owned()
}

fn joined(blocks: impl Iterator<Item = String>) -> String {
    blocks.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
}

/// The text without the elements that Claude Code injects. A line break stands for each, so that no quote can
/// be made of the words on both sides.
fn without_context(mut text: &str) -> String {
    if !text.contains('<') {
        return text.trim().to_owned();
    }
    let mut kept = Vec::new();
    // For each element, how much of the text comes after the start of its last closing tag.
    let last_ends: Vec<_> =
        CLAUDE_CONTEXT.iter().map(|name| Some(text.len() - text.rfind(&format!("</{name}>"))?)).collect();
    let opening = |text: &str| {
        text.match_indices('<').find_map(|(at, _)| {
            let opens = |name: &&&str| {
                text[at + 1..].strip_prefix(**name).is_some_and(|rest| rest.starts_with(['>', ' ']))
            };
            let name = *CLAUDE_CONTEXT.iter().find(opens)?;
            // A tag that is never closed, in the middle of a line, is the owner speaking of it.
            let starts_line = text[..at].trim_end_matches(' ').is_empty()
                || text[..at].trim_end_matches(' ').ends_with('\n');
            let is_closed = last_ends[CLAUDE_CONTEXT.iter().position(|it| *it == name)?]
                .is_some_and(|after| text.len() - at > after);
            (starts_line || is_closed).then_some((at, name))
        })
    };
    while let Some((at, name)) = opening(text) {
        kept.push(text[..at].trim().to_owned());
        text = text[at..].split_once(&format!("</{name}>")).map_or("", |(_, rest)| rest);
    }
    joined(kept.into_iter().chain([text.trim().to_owned()]))
}

fn is_claude_notice(text: &str) -> bool {
    let opening: String = text.chars().take_while(|&character| character != '\n').take(300).collect();
    let opening = opening.to_lowercase();
    let subject = opening
        .trim_start_matches(|first: char| first.is_ascii_digit() || first == ' ')
        .trim_start_matches("all ");
    let tells_of_stop = ["was stopped", "were stopped", "agents stopped", "been stopped"]
        .iter()
        .any(|words| subject.contains(words));
    (subject.starts_with("background agent") && tells_of_stop) || starts_with_any(text, CLAUDE_NOTICES)
}

/// A slash command as it was typed; empty if it has no arguments, since only those are the owner's prose.
fn slash_command(text: &str) -> String {
    match element(text, "command-name").zip(element(text, "command-args")) {
        Some((name, arguments)) if !arguments.is_empty() => {
            format!("/{} {arguments}", name.trim_start_matches('/'))
        }
        _ => String::new(),
    }
}
