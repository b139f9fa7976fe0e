//! The command line of `groundcheck envelope`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde::Serialize;

use super::{Common, EXIT_CODES, Revision};

#[derive(Subcommand)]
pub(crate) enum EnvelopeCommand {
    /// Verify that a payload is the one that was sealed, and that the hand-off is allowed
    ///
    /// The key for an HMAC is read from ECL_HMAC_KEY.
    #[command(after_help = EXIT_CODES)]
    Verify(Box<Verify>),
    /// Write an envelope beside a payload
    ///
    /// If ECL_HMAC_KEY is set, the envelope has an HMAC.
    Seal(Box<Seal>),
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Verify {
    /// Sidecars, payloads or folders, or `-` for a sidecar on standard input
    #[arg(required = true, value_name = "PATH")]
    #[serde(skip)]
    pub paths: Vec<PathBuf>,
    /// The folder of contracts [default: only the edge from apivr to vigil is known]
    #[arg(long, value_name = "DIR")]
    pub contracts: Option<String>,
    /// Require this addressee, and allow only its known edges
    #[arg(long, value_name = "NAME")]
    pub receiver: Option<String>,
    /// Fail what the standard requires and its own checker lets through
    #[arg(long)]
    pub strict: bool,
    /// Fail an envelope that has only a plain digest
    #[arg(long)]
    pub require_hmac: bool,
    /// Fail an envelope older than this, such as 2.1
    #[arg(long, value_name = "VERSION")]
    pub min_version: Option<String>,
    #[command(flatten)]
    #[serde(skip)]
    pub revision: Revision,
    #[command(flatten)]
    #[serde(flatten)]
    pub trace: Trace,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Trace {
    /// Append the event to .eidolons/.trace/THREAD.jsonl under the root
    #[arg(long)]
    #[serde(skip)]
    pub log: bool,
    /// The time, as RFC 3339 or a date [default: the clock's]
    #[arg(long, value_name = "TIME")]
    pub now: Option<String>,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Seal {
    /// The payload
    #[serde(skip)]
    pub payload: PathBuf,
    /// The sender, as NAME or NAME@1.2.3 [default: the parent's addressee]
    #[arg(long, value_name = "AGENT", required_unless_present = "parent")]
    pub from: Option<String>,
    /// The addressee [default: the parent's sender]
    #[arg(long, value_name = "AGENT", required_unless_present = "parent")]
    pub to: Option<String>,
    /// Reply to this sidecar, in its thread
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub parent: Option<PathBuf>,
    /// Such as PROPOSE or ESCALATE [default: INFORM]
    #[arg(long, value_name = "WORD")]
    pub performative: Option<String>,
    /// What the hand-off is for
    #[arg(long, value_name = "TEXT")]
    pub objective: Option<String>,
    /// The kind of payload [default: its name without the extension]
    #[arg(long)]
    pub kind: Option<String>,
    /// sha256 or hmac-sha256 [default: the HMAC if there is a key]
    #[arg(long)]
    pub method: Option<String>,
    /// low, standard or high [default: standard]
    #[arg(long, value_name = "LEVEL")]
    pub trust_level: Option<String>,
    /// unverified, self-attested, validated or human-reviewed
    #[arg(long)]
    pub grade: Option<String>,
    /// roster, composition, implicit or emitted-request [default: roster]
    #[arg(long, value_name = "ORIGIN")]
    pub edge_origin: Option<String>,
    /// What is new since the parent [default: the objective]
    #[arg(long, value_name = "TEXT")]
    pub summary: Option<String>,
    /// [default: 4000]
    #[arg(long, value_name = "N")]
    pub token_budget: Option<u64>,
    /// An input that the payload refers to; may be repeated
    #[arg(long = "handle", alias = "handles", value_name = "PATH")]
    pub handles: Option<Vec<String>>,
    /// Such as "trigger: three attempts failed"; may be repeated
    #[arg(long = "assumption", alias = "assumptions", value_name = "TEXT")]
    pub assumptions: Option<Vec<String>>,
    /// The performative expected in reply
    #[arg(long, value_name = "WORD")]
    pub expect: Option<String>,
    /// The program that the sender runs in [default: groundcheck]
    #[arg(long, value_name = "NAME")]
    pub host: Option<String>,
    /// The sender's model [default: unknown]
    #[arg(long, value_name = "NAME")]
    pub model: Option<String>,
    /// Where to write it, or `-` for standard output [default: X.envelope.json for X.md]
    #[arg(short, long, value_name = "FILE")]
    #[serde(skip)]
    pub output: Option<PathBuf>,
    /// Replace a file that is not an envelope of this payload
    #[arg(long)]
    #[serde(skip)]
    pub force: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub trace: Trace,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
}
