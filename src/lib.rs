//! Deterministic checks for the work of AI agents.
//!
//! This crate does no I/O and has no clock and no randomness, so every host gets the same answer.
//! Each check returns a [`Report`]; bad input is a report too. Hosts come in through [`api`], and a checker can also be
//! called directly:
//!
//! ```
//! use groundcheck::{Source, Verdict, fsm};
//!
//! let model = r#"{"schemaVersion": 1, "init": "A", "states": [{"id": "A"}], "transitions": []}"#;
//! let report = fsm::check(Source::new("model.json", model), fsm::Options::default());
//! assert_eq!(report.verdict, Verdict::Fail);
//! assert_eq!(report.findings[0].code, "S2_NO_TRANSITIONS");
//! ```
#![forbid(unsafe_code)]
// What only some checkers use is unused in a build without them.
#![cfg_attr(not(feature = "all-checkers"), allow(unused, unreachable_pub))]

pub mod api;
#[cfg(feature = "claims")]
#[doc(hidden)]
pub mod batch;
#[cfg(feature = "claims")]
pub mod claims;
#[cfg(feature = "envelope")]
pub mod envelope;
#[cfg(feature = "fsm")]
pub mod fsm;
#[cfg(feature = "gate")]
pub mod gate;
pub mod limits;
#[cfg(feature = "record")]
pub mod record;
#[cfg(feature = "repro")]
pub mod repro;
#[cfg(feature = "session")]
pub mod session;
#[cfg(feature = "trace")]
pub mod trace;

mod code;
mod conversation;
mod report;
mod runs;
mod shell;
mod source;
mod util;
mod workspace;

#[cfg(feature = "claims")]
pub use api::checkers::claims::check_document;
pub use api::detect::detect;
pub use api::explain::{codes, explain, nearest_code};
pub use api::present::{Format, format_report, format_sarif, format_sarif_with_notes, outline};
pub use api::rejection::unreadable;
#[cfg(feature = "schema")]
pub use api::schema::schemas;
pub use report::{
    ChangedValue, Code, Details, Facts, Finding, Fix, Kind, MachineMove, Outline, Report, Routine,
    RoutineLine, SCHEMA, Safety, Severity, Step, StoryStep, Table, TextEdit, Value, Vars, Verdict,
};
pub use source::{Location, Source, UNNAMED};
pub use util::job::{Job, Progress, Slice};
pub use util::time::Time;
#[doc(hidden)]
pub use util::wording;
pub use workspace::settings::{SETTINGS_PATH, Settings};
pub use workspace::{
    Entry, File, FileError, FileSystem, GitObject, ProjectCache, ProjectFiles, Removal, Workspace,
};

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
