//! What an agent said and did in a session, in no agent host's format.

use std::ops::RangeInclusive;

/// The events of one agent, in the order in which they happened.
#[derive(Debug, Default)]
pub(crate) struct Activity {
    /// What locations call the log.
    pub name: String,
    /// The folder that the session started in, as the log spells it.
    pub folder: Option<String>,
    /// The log is a subagent's, so its prompts are another agent's.
    pub is_subagent: bool,
    pub events: Vec<Event>,
}

#[derive(Debug)]
pub(crate) struct Event {
    /// Its line in the log, from 1. For a tool call, that of the call.
    pub line: u32,
    /// Its turn, from 1. A turn starts with a prompt, or with whatever else wakes an agent that had stopped.
    pub turn: u32,
    pub kind: EventKind,
}

#[derive(Debug)]
pub(crate) enum EventKind {
    /// What the agent was asked.
    Prompt(String),
    /// What the agent said between tool calls, or before it was interrupted.
    Remark(String),
    /// What the agent said last in a turn.
    Answer(String),
    /// Text that the host gave the agent: a hook's output, an attached file, a notice that a background job has ended,
    /// or the summary after a compaction.
    Notice(String),
    Call(Box<ToolCall>),
    /// Things may have happened here that the log does not show.
    Gap(Gap),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    /// The host replaced earlier events with a summary.
    Compaction,
    /// The log goes on from an earlier one, or starts in the middle.
    Resumed,
    /// A line could not be read, or is a result whose call is missing.
    Damage,
    /// The user took prompts back. What the agent did for them is left out, and may or may not have been undone.
    TakenBack,
}

#[derive(Debug)]
pub(crate) struct ToolCall {
    /// The host's name for the tool, such as `Bash` or `apply_patch`.
    pub tool: String,
    pub action: Action,
    pub outcome: Outcome,
    /// What came back, as text: both streams of a command, without the host's header.
    pub output: String,
    /// The host left out a part of the output, or kept it in a file.
    pub is_output_cut: bool,
    /// The working folder when the call started, if the log tells it.
    pub folder: Option<String>,
    /// The last line of the log that added to its output or outcome. For a background job, that may be turns later.
    pub result_line: u32,
}

#[derive(Debug)]
pub(crate) enum Action {
    /// A shell line, of the agent's or of the user's own. What was polled later is part of its output and outcome.
    Shell { line: String },
    /// A write, an edit or a patch.
    Edit { changes: Vec<FileChange> },
    /// A file was shown. `lines` is None for all of it.
    Read { path: String, lines: Option<RangeInclusive<u32>> },
    /// A search through files or their names, by a tool of the host's. `path` is where it looked.
    Search { path: Option<String> },
    /// Work was handed to another agent.
    Subagent,
    /// A tool that can neither run a program nor change a file, such as a to-do list, a question or a web search.
    Passive,
    /// Any other tool, such as one of an MCP server, or a script whose calls cannot be told. It may have done anything.
    Other { arguments: String },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FileChange {
    /// As the call spells it: absolute, or from the call's folder.
    pub path: String,
    pub kind: ChangeKind,
    /// Each old text of an edited file, with its new text. Of a patch, these are the runs of removed and added
    /// lines, without their marks.
    pub replacements: Vec<(String, String)>,
}

impl FileChange {
    pub(crate) fn new(path: &str, kind: ChangeKind) -> Self {
        Self { path: path.to_owned(), kind, replacements: Vec::new() }
    }
}

/// A move is a deletion and a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChangeKind {
    /// Made anew, or replaced as a whole.
    Written,
    Edited,
    Deleted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// For a shell line, the status was 0.
    Succeeded,
    /// It ran and failed.
    Failed,
    /// It never started: the user, a hook or the host's permissions refused it.
    Refused,
    /// It was interrupted or timed out, or the log has no result for it.
    Unfinished,
    /// It went on in the background, and the log does not tell how it ended.
    Background,
    /// It ended, and the log does not tell its status.
    Unknown,
}
