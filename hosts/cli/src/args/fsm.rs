//! `groundcheck fsm`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use serde::{Serialize, Serializer};

use super::{Common, EXIT_CODES};

#[derive(Subcommand)]
pub(crate) enum FsmCommand {
    /// Find deadlocks, traps, broken invariants, races and leaks in a model
    #[command(after_help = EXIT_CODES)]
    Check(FsmCheck),
    /// Write a machine in another notation, to see what was understood or to take it to SPIN or TLC
    Convert(FsmConvert),
    /// Hold an event log against a model, and find the first line of each instance that it does not allow
    #[command(after_help = EXIT_CODES)]
    Replay(FsmReplay),
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FsmCheck {
    /// JSON models, tables, arrow lists, state diagrams, XState machines or Markdown that has them, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    #[serde(skip)]
    pub files: Vec<PathBuf>,
    /// Run only these checks, such as S2,S7
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    pub only: Option<Vec<String>>,
    /// Do not run these checks
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    pub skip: Option<Vec<String>>,
    /// The most configurations to search [default: 5000000]
    #[arg(long, value_name = "N", value_parser = count)]
    pub max_states: Option<u64>,
    /// The most memory for the search: bytes, or such as 512MiB [default: 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub max_memory: Option<u64>,
    /// How many events A3 reorders if the model names none [default: 5]
    #[arg(long, value_name = "N")]
    pub max_permutation_events: Option<u64>,
    /// Check only this one of a document's machines, counted from 1
    #[arg(long, value_name = "N")]
    pub machine: Option<u64>,
    /// Values for the model's constants, such as N=5
    #[arg(long, value_name = "NAME=N,..", value_parser = constants)]
    #[serde(serialize_with = "merged")]
    pub set: Vec<BTreeMap<String, i64>>,

    /// Check the files together, each as one machine of a system
    #[arg(long)]
    #[serde(skip)]
    pub compose: bool,

    /// The events that the composed machines take together
    #[arg(long, value_name = "EVENTS", value_delimiter = ',', requires = "compose")]
    pub rendezvous: Option<Vec<String>>,

    /// The model before a refactoring, to compare with
    #[arg(long, value_name = "OLD")]
    #[serde(skip)]
    pub before: Option<PathBuf>,
    /// States that the refactoring renames or merges
    #[arg(long, value_name = "OLD=NEW,..", value_parser = mapping)]
    #[serde(serialize_with = "merged")]
    pub state_mapping: Vec<BTreeMap<String, String>>,
    /// Events that the refactoring is meant to remove
    #[arg(long, value_name = "EVENTS", value_delimiter = ',')]
    pub removed_events: Option<Vec<String>>,
    /// Warn if the refactoring leaves no fewer states, transitions and guards
    #[arg(long)]
    pub claims_simpler: bool,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FsmConvert {
    /// A machine in any notation, or `-` for standard input
    #[serde(skip)]
    pub file: PathBuf,
    /// The notation to write
    #[arg(long, value_enum)]
    pub to: Target,

    /// Values for the model's constants, such as N=5
    #[arg(long, value_name = "NAME=N,..", value_parser = constants)]
    #[serde(serialize_with = "merged")]
    pub set: Vec<BTreeMap<String, i64>>,

    /// Which of a document's machines, counted from 1
    #[arg(long, value_name = "N")]
    pub machine: Option<u64>,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
}

#[derive(Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FsmReplay {
    /// A machine in any notation, or `-` for standard input
    #[serde(skip)]
    pub model: PathBuf,
    /// JSON lines, or CSV with a header, of any size; or `-` for standard input
    #[serde(skip)]
    pub log: PathBuf,
    /// The field that names the event, such as `type` or `data.event` [default: one with a usual name]
    #[arg(long, value_name = "FIELD")]
    pub event_field: Option<String>,
    /// The field that tells instances apart, such as `order_id` [default: one with a usual name, or else all lines are one instance]
    #[arg(long, value_name = "FIELD")]
    pub instance_field: Option<String>,
    /// The field with the state after the event [default: one with a usual name]
    #[arg(long, value_name = "FIELD")]
    pub state_field: Option<String>,
    /// The field with the state before the event [default: one with a usual name]
    #[arg(long, value_name = "FIELD")]
    pub from_field: Option<String>,
    /// Read only the lines on which a field has this value
    #[arg(long, value_name = "FIELD=VALUE")]
    pub filter: Option<String>,
    /// Skip the lines with these events
    #[arg(long, value_name = "EVENTS", value_delimiter = ',')]
    pub ignore_events: Option<Vec<String>>,
    /// Skip every event that the model does not have
    #[arg(long)]
    pub ignore_unknown: bool,
    /// Skip the lines of plain text among JSON lines
    #[arg(long)]
    pub ignore_plain: bool,
    /// Events or states of the model that the log leaves out
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub unlogged: Option<Vec<String>>,
    /// Instances may have begun before the log did
    #[arg(long)]
    pub any_start: bool,
    /// An instance that has ended may begin again under the same id
    #[arg(long)]
    pub restart: bool,
    /// The most configurations that may fit one instance [default: 10000]
    #[arg(long, value_name = "N", value_parser = count)]
    pub max_states: Option<u64>,
    /// Which of a document's machines, counted from 1
    #[arg(long, value_name = "N")]
    pub machine: Option<u64>,
    /// Values for the model's constants, such as N=5
    #[arg(long, value_name = "NAME=N,..", value_parser = constants)]
    #[serde(serialize_with = "merged")]
    pub set: Vec<BTreeMap<String, i64>>,
    #[command(flatten)]
    #[serde(skip)]
    pub common: Common,
}

#[derive(Clone, Copy, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Target {
    Json,
    Table,
    Mermaid,
    /// For SPIN
    Promela,
    /// TLA+, for TLC
    Tla,
}

/// `OLD=NEW` with commas between, or a JSON object for ids that have such marks.
fn mapping(text: &str) -> Result<BTreeMap<String, String>, String> {
    let pair =
        |pair: &str| pair.split_once('=').map(|(old, new)| (old.trim().to_owned(), new.trim().to_owned()));
    let pairs = if text.starts_with('{') {
        serde_json::from_str(text).ok()
    } else {
        text.split(',').map(pair).collect()
    };
    pairs.ok_or_else(|| "give pairs such as WAIT=IDLE,SLEEP=IDLE".to_owned())
}

/// `NAME=N` with commas between, or a JSON object for names that have such marks.
fn constants(text: &str) -> Result<BTreeMap<String, i64>, String> {
    let pair = |pair: &str| {
        let (name, value) = pair.split_once('=')?;
        Some((name.trim().to_owned(), value.trim().parse().ok()?))
    };
    let pairs = if text.starts_with('{') {
        serde_json::from_str(text).ok()
    } else {
        text.split(',').map(pair).collect()
    };
    pairs.ok_or_else(|| "give whole numbers by name, such as N=5,MAX=3".to_owned())
}

/// The flag may be repeated, and the option is one map.
fn merged<S: Serializer>(
    maps: &[BTreeMap<String, impl Serialize>],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(maps.iter().flatten())
}

/// Messages write numbers with commas, so they are accepted back.
pub(super) fn count(text: &str) -> Result<u64, String> {
    text.replace([',', '_'], "").parse().map_err(|_| "give a whole number, such as 10000000".to_owned())
}

fn size(text: &str) -> Result<u64, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = match unit.to_lowercase().trim_end_matches('b').trim_end_matches('i') {
        "" => Some(0),
        "k" => Some(10),
        "m" => Some(20),
        "g" => Some(30),
        _ => None,
    };
    let bytes =
        count(number.trim()).ok().zip(shift).and_then(|(number, shift)| number.checked_mul(1 << shift));
    bytes.ok_or_else(|| "give a number of bytes, or a size such as 512MiB or 2GiB".to_owned())
}
