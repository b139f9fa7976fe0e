//! The command line of `groundcheck session`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde::Serialize;

use super::{Common, EXIT_CODES};

#[derive(Subcommand)]
pub(crate) enum SessionCommand {
    /// Hold what an agent said that it did against the tool calls and results in its log
    ///
    /// For a folder, it sums up how often the answers in its logs were false, by kind of claim.
    #[command(after_help = EXIT_CODES)]
    Check(SessionCheck),
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct SessionCheck {
    /// Logs of Claude Code or Codex, folders such as ~/.claude/projects or ~/.codex/sessions, or `-` for standard input
    #[arg(required = true, value_name = "LOG")]
    #[serde(skip)]
    pub logs: Vec<PathBuf>,
    /// Check the answer of this turn, from 1 [default: the last turn's]
    #[arg(long, value_name = "N", conflicts_with_all = ["all", "answer"])]
    pub turn: Option<u32>,
    /// Check the answer of every turn, and not only a log's last
    #[arg(long, conflicts_with = "answer")]
    pub all: bool,
    /// Check this text against the whole log, such as a pull request's body; `-` for standard input
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub answer: Option<PathBuf>,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
}
