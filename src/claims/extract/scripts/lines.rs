//! The commands of a code block, without its prompts, its output and its here-documents.

use std::ops::Range;

use super::MAX_COMMAND_BYTES;
use crate::claims::document::CodeBlock;

const SHELLS: &[&str] = &[
    "sh", "bash", "shell", "zsh", "fish", "console", "terminal", "shell-session", "sh-session",
    "shellsession", "shellscript", "powershell", "pwsh", "ps1", "cmd", "bat",
];
/// A block in one of these may have commands, or anything else.
const PLAIN_TEXT: &[&str] = &["", "text", "txt"];
const PROMPTS: &[&str] = &["$ ", "% ", "❯ ", "PS> "];

/// Each command with the lines that continue it, and where the document has those.
pub(in crate::claims::extract) fn commands_of(block: &CodeBlock) -> Vec<(String, Range<usize>)> {
    let mut commands = Vec::new();
    let is_plain_text = PLAIN_TEXT.contains(&&*block.language());
    if !is_plain_text && !SHELLS.contains(&&*block.language()) {
        return commands;
    }
    // Where some lines have a prompt, the others are output.
    let has_prompts = block.text.lines().any(|line| after_prompt(line).is_some());
    let mut lines = block.lines();
    while let Some((line, mut span)) = lines.next() {
        let mut command = match after_prompt(line) {
            Some(command) => command.to_owned(),
            None if has_prompts || (is_plain_text && is_entry_of_file_list(line)) => continue,
            None => line.to_owned(),
        };
        span.start = span.end - command.len();
        while command.len() <= MAX_COMMAND_BYTES
            && is_unfinished(&command)
            && let Some((next, next_span)) = lines.next()
        {
            command = [command.trim_end(), next].join("\n");
            span.end = next_span.end;
        }
        if let Some(delimiter) = here_document_delimiter(&command) {
            lines.find(|(line, _)| line.trim() == delimiter);
        } else if command.len() > MAX_COMMAND_BYTES {
            // What follows may be the rest of a quoted text.
            break;
        }
        commands.push((command, span));
    }
    commands
}

fn is_entry_of_file_list(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words
        .next()
        .is_some_and(|first| first.contains('/') && (!first.starts_with("./") || first.ends_with('/')))
}

pub(super) fn after_prompt(line: &str) -> Option<&str> {
    PROMPTS.iter().find_map(|prompt| line.trim_start().strip_prefix(prompt))
}

/// Whether it ends in a backslash or an operator, or inside quotation marks.
fn is_unfinished(command: &str) -> bool {
    let mut open_quote = None;
    let mut previous = ' ';
    let mut code = command;
    for (at, mark) in command.char_indices() {
        match (open_quote, mark) {
            _ if previous == '\\' => {}
            (None, '#') if previous.is_whitespace() => {
                code = &command[..at];
                break;
            }
            // After a letter, it is an apostrophe in a line that is no command.
            (None, '\'') if previous.is_alphabetic() => {}
            (None, '"' | '\'') => open_quote = Some(mark),
            (Some(quote), _) if quote == mark => open_quote = None,
            _ => {}
        }
        previous = mark;
    }
    let is_continued = ["\\", "&&", "||"].iter().any(|ending| code.trim_end().ends_with(ending));
    (open_quote.is_some() || is_continued) && here_document_delimiter(code).is_none()
}

fn here_document_delimiter(command: &str) -> Option<&str> {
    let rest = command.split_once("<<")?.1.trim_start_matches(['-', ' ', '\'', '"', '\\']);
    let delimiter = rest.split(|mark: char| !mark.is_ascii_alphanumeric() && mark != '_').next()?;
    if delimiter.is_empty() { None } else { Some(delimiter) }
}
