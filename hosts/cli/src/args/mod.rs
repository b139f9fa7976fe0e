//! The command line.
//!
//! A verb's arguments are serialised as the options of its request, so a flag needs only the name of its option.
//! Those that are inputs, or are for the command itself, are marked `#[serde(skip)]`.

mod batch;
mod claims;
mod envelope;
mod fsm;
mod hook;
mod record;
mod repro;
mod session;
mod trace;

use std::path::PathBuf;

pub(crate) use batch::{Batch, Init};
pub(crate) use claims::{Check, ClaimsCheck, ClaimsCommand, Registry, Revision};
use clap::{Args, Parser, Subcommand, ValueEnum};
pub(crate) use envelope::{EnvelopeCommand, Seal, Verify};
pub(crate) use fsm::{FsmCheck, FsmCommand, FsmConvert, FsmReplay};
pub(crate) use hook::{AgentHost, Hook, HookCommand, HookDoctor, HookInstall, StatsFormat};
pub(crate) use record::{RecordCheck, RecordCommand, RecordMessages, RecordPending, RecordSearch};
pub(crate) use repro::{ReproCheck, ReproCommand, ReproRun};
pub(crate) use session::{SessionCheck, SessionCommand};
pub(crate) use trace::{TraceAppend, TraceCommand, TraceFiles, TracePaths, TraceRank, TraceRepair};

const EXIT_CODES: &str = "Exit status: 0 pass, 1 fail, 2 invalid input or usage, 3 inconclusive.";

/// Deterministic checks for the work of AI agents.
#[derive(Parser)]
#[command(name = "groundcheck", bin_name = "groundcheck", version, after_help = EXIT_CODES)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Find out the kind of each file, and check it
    #[command(after_help = EXIT_CODES)]
    Check(Check),
    /// Set a repository up: write the settings, and a baseline that accepts today's findings
    Init(Init),
    /// Claims in plans, reviews and issue texts
    #[command(subcommand)]
    Claims(ClaimsCommand),
    /// An agent's answers, against its session log
    #[command(subcommand)]
    Session(SessionCommand),
    /// List the project's files with their kind, length, exported symbols and front matter
    Registry(Registry),
    /// State machines
    #[command(subcommand)]
    Fsm(FsmCommand),
    /// Hand-off envelopes (ECL)
    #[command(subcommand)]
    Envelope(EnvelopeCommand),
    /// Reproductions of failures
    #[command(subcommand)]
    Repro(ReproCommand),
    /// Decision records, and the conversations that they quote
    #[command(subcommand)]
    Record(RecordCommand),
    /// Verification traces
    #[command(subcommand)]
    Trace(TraceCommand),
    /// Answer an agent host's call on standard input, and refuse it if it has false claims
    Hook(Hook),
    /// Describe a finding code, or list them all
    Explain(Explain),
    /// Print the JSON Schema of a type, or list the types
    Schema {
        /// Such as `report`
        name: Option<String>,
    },
}

/// The flags of every command that gives reports.
#[derive(Args)]
pub(crate) struct Common {
    /// How to write the reports
    #[arg(long, value_enum, default_value = "human")]
    pub format: OutputFormat,
    /// Show each file's whole report, unchecked claims, routine warnings, and every step of long runs
    #[arg(short, long)]
    pub verbose: bool,
    /// The project's folder [default: the enclosing git root, else .]
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum OutputFormat {
    Human,
    Json,
    Markdown,
    Sarif,
    /// For state machines
    Logicprobe,
    /// For envelopes; it has that checker's exit codes
    Ecl,
    /// One line for each finding
    Concise,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Args)]
pub(crate) struct Explain {
    /// A code such as S3_CLOSED_SCC, or a check such as S3
    pub code: Option<String>,
    /// How to write it
    #[arg(long, value_enum, default_value = "human")]
    pub format: ExplainFormat,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ExplainFormat {
    Human,
    Json,
    Markdown,
}
