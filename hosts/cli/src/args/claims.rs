//! The command line of `groundcheck check`, `claims` and `registry`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde::Serialize;

use super::{Batch, Common, EXIT_CODES};

#[derive(Subcommand)]
pub(crate) enum ClaimsCommand {
    /// Check what plans, reviews or issue texts say of files, lines, symbols and counts
    #[command(after_help = EXIT_CODES)]
    Check(ClaimsCheck),
    /// The same as `groundcheck registry`
    Registry(Registry),
}

#[derive(Args)]
pub(crate) struct Revision {
    /// Hold the input against the files of this commit, and not against the working tree
    #[arg(long, value_name = "COMMIT")]
    pub rev: Option<String>,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ClaimsCheck {
    /// Markdown or plain text, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    #[serde(skip)]
    pub files: Vec<PathBuf>,
    /// The most configurations to search in each state machine [default: 200000]
    #[arg(long, value_name = "N", value_parser = super::fsm::count)]
    pub max_states: Option<u64>,
    #[command(flatten)]
    #[serde(skip)]
    pub revision: Revision,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
    #[command(flatten)]
    #[serde(skip)]
    pub batch: Batch,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Registry {
    /// Only these: skill, agent, command, hook, source, test, doc, config, other
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    pub kind: Option<Vec<String>>,
    /// Only paths that match, such as 'src/**/*.ts'; may be repeated
    #[arg(long)]
    pub glob: Option<Vec<String>>,
    /// Only these: path, kind, lineCount, sha256, exportedSymbols, frontmatter, definitions
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub fields: Option<Vec<String>>,
    #[command(flatten)]
    #[serde(skip)]
    pub revision: Revision,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Check {
    /// Files or folders, or `-` for standard input [default: ., or the root with --since and --staged]
    #[arg(value_name = "PATH")]
    #[serde(skip)]
    pub paths: Vec<PathBuf>,
    /// For envelopes: the folder of contracts
    #[arg(long, value_name = "DIR")]
    pub contracts: Option<String>,
    /// For envelopes: the time, as RFC 3339 or a date [default: the clock's]
    #[arg(long, value_name = "TIME")]
    pub now: Option<String>,
    /// For decision records: the messages that they quote
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub conversation: Option<PathBuf>,
    /// For state machines: the most configurations to search [default: 5000000, or 200000 in a document]
    #[arg(long, value_name = "N", value_parser = super::fsm::count)]
    pub max_states: Option<u64>,
    #[command(flatten)]
    #[serde(skip)]
    pub revision: Revision,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
    #[command(flatten)]
    #[serde(skip)]
    pub batch: Batch,
}
