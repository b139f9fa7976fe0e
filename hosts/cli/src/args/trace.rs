//! The command line of `groundcheck trace`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde::Serialize;

use super::{Common, EXIT_CODES, Revision};

#[derive(Subcommand)]
pub(crate) enum TraceCommand {
    /// Read each strong citation again, and hold the declared verdict against the one that follows
    #[command(after_help = EXIT_CODES)]
    Audit(TraceAudit),
    /// Say what is left to do, and which passes a change of the code has voided
    Resume(TraceFiles),
    /// Add the record on standard input, with its number and the hashes of its files
    Append(TraceAppend),
    /// Write a damaged or old trace to a new, valid file
    Repair(TraceRepair),
    /// Find the fewest paths that cover a control-flow graph, given as JSON or as a Mermaid flowchart
    Paths(TracePaths),
    /// Rank lines by how much more failing tests reach them than passing ones
    Rank(TraceRank),
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TraceFiles {
    /// Traces, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    #[serde(skip)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    #[serde(skip)]
    pub revision: Revision,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TraceAudit {
    /// Take coverage from this LCOV file, and not from the trace
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub lcov: Option<PathBuf>,
    /// Take kill rates from this report in Stryker's JSON schema
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub mutation_report: Option<PathBuf>,
    /// Check that the strong citations were read in this log of Claude Code or Codex
    #[arg(long, value_name = "LOG")]
    #[serde(skip)]
    pub session: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub traces: TraceFiles,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TraceAppend {
    /// The trace, which is made if it is not there
    #[serde(skip)]
    pub file: PathBuf,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TraceRepair {
    /// The old trace, which is left as it is
    #[serde(skip)]
    pub file: PathBuf,
    /// The new one, which must not exist, or `-` [default: NAME.repaired.jsonl beside the old]
    #[arg(short, long, value_name = "FILE")]
    #[serde(skip)]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TracePaths {
    /// The graph, or `-` for standard input
    #[serde(skip)]
    pub file: PathBuf,
    /// 0 to 3 give a budget of 8, 15, 25 or 40 paths [default budget: 30]
    #[arg(long, value_name = "N")]
    pub tier: Option<u64>,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct TraceRank {
    /// One LCOV file for each test that failed
    #[arg(long, required = true, num_args = 1.., value_name = "FILE")]
    #[serde(skip)]
    pub failing: Vec<PathBuf>,
    /// One for each test that passed
    #[arg(long, num_args = 1.., value_name = "FILE")]
    #[serde(skip)]
    pub passing: Vec<PathBuf>,
    /// How many lines to list [default: 100]
    #[arg(long, value_name = "N")]
    pub top: Option<u64>,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
}
