//! The command line of `groundcheck repro`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde::Serialize;

use super::{Common, EXIT_CODES};

#[derive(Subcommand)]
pub(crate) enum ReproCommand {
    /// Check that a reproduction.md's verdict and figures follow from its attempts
    #[command(after_help = EXIT_CODES)]
    Check(ReproCheck),
    /// Run a failing command twice, and five times more if those disagree, and write a reproduction.md
    ///
    /// It passes if the failure is stable or flaky, and fails if it is intermittent or not reproduced.
    #[command(after_help = EXIT_CODES)]
    Run(ReproRun),
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ReproCheck {
    /// Records, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    #[serde(skip)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
}

#[derive(Args)]
pub(crate) struct ReproRun {
    /// The program and its arguments. No shell reads them
    #[arg(last = true, required = true)]
    pub command: Vec<OsString>,
    /// Stop an attempt after this long, and count it as a failure
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..))]
    pub timeout: u64,
    /// Where to write the record
    #[arg(short, long, value_name = "FILE", default_value = "reproduction.md")]
    pub output: PathBuf,
    /// Replace a file that this command did not write
    #[arg(long)]
    pub force: bool,
    /// [default: VIGIL-YYYYMMDD-001, for today]
    #[arg(long, value_name = "ID")]
    pub mission_id: Option<String>,
    /// read-only, sandbox or write
    #[arg(long, default_value = "read-only")]
    pub authority: String,
    #[command(flatten)]
    pub common: Common,
}
