//! The command line of `groundcheck record`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde::Serialize;

use super::{Common, EXIT_CODES, Revision};

#[derive(Subcommand)]
pub(crate) enum RecordCommand {
    /// List the numbered messages of a conversation, which a record may quote
    Messages(RecordMessages),
    /// Check that a record quotes words that were said, by the right speaker
    #[command(after_help = EXIT_CODES)]
    Check(RecordCheck),
    /// Check a record, and unless it is refused add it to .groundcheck/records.jsonl
    #[command(after_help = EXIT_CODES)]
    Save(RecordSave),
    /// Find saved records by words, aliases or a file
    Search(RecordSearch),
    /// List the session logs in a folder that have untraced messages
    Pending(RecordPending),
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Reading {
    /// Keep every reply of a log's turn, and not only the last. This changes the numbers
    #[arg(long)]
    pub all_replies: bool,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RecordMessages {
    /// A JSON array of messages, a print-out, or a log of Claude Code or Codex; `-` for standard input
    #[arg(value_name = "FILE", required_unless_present = "conversation", conflicts_with = "conversation")]
    #[serde(skip)]
    pub file: Option<PathBuf>,
    /// The same, named as the other commands name it
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub conversation: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RecordCheck {
    /// The record, or `-` for standard input
    #[serde(skip)]
    pub file: PathBuf,
    /// A JSON array of messages, a print-out, or a log of Claude Code or Codex
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub conversation: PathBuf,
    /// Further facts as JSON, such as the session's id or its edits
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub context: Option<PathBuf>,
    /// This is a person's own interactive session, so the AI's own decisions can count
    #[arg(long)]
    pub interactive: bool,
    #[command(flatten)]
    #[serde(skip)]
    pub revision: Revision,
    #[command(flatten)]
    #[serde(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RecordSave {
    #[command(flatten)]
    #[serde(flatten)]
    pub check: RecordCheck,
    /// The last message that the writer saw; later ones stay untraced [default: the last]
    #[arg(long, value_name = "ID")]
    pub through: Option<String>,
    /// The time, as RFC 3339 or a date [default: the clock's]
    #[arg(long, value_name = "TIME")]
    pub now: Option<String>,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RecordSearch {
    /// A record must have all of them. With none, every record is listed
    #[serde(skip)]
    pub words: Vec<String>,
    /// Only records anchored to this file, or to one in this folder
    #[arg(long)]
    pub path: Option<String>,
    /// Also the records that are not in force
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RecordPending {
    /// Such as ~/.claude/projects/NAME or ~/.codex/sessions
    #[arg(value_name = "DIR")]
    #[serde(skip)]
    pub folder: PathBuf,
    /// The time, as RFC 3339 or a date [default: the clock's]
    #[arg(long, value_name = "TIME")]
    pub now: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
}
