//! Deterministic checks for the work of AI agents.
//!
//! This crate does no I/O and has no clock and no randomness, so every host gets the same answer.
//! Each check returns a [`Report`]; bad input is a report too.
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

pub mod claims;
pub mod envelope;
pub mod fsm;
pub mod limits;
pub mod record;
pub mod repro;
pub mod trace;
#[doc(hidden)]
pub mod words;

mod code;
mod detect;
mod document;
mod explain;
mod glob;
mod job;
mod names;
mod present;
mod report;
#[cfg(feature = "schema")]
mod schema;
mod settings;
mod sort;
mod source;
mod time;
mod unreadable;
mod workspace;

pub use self::time::Time;
pub use detect::{detect, may_be_checkable, not_checkable};
pub use document::{check_document, check_document_reading};
pub use explain::{codes, explain, nearest_code};
pub use job::{Job, Progress, Slice};
pub use present::{Format, format_report, format_sarif, outline};
pub use report::{
    Code, Details, Facts, Finding, Kind, Outline, Report, Routine, RoutineLine, SCHEMA, Severity, Step,
    Table, Value, Vars, Verdict,
};
#[cfg(feature = "schema")]
pub use schema::schemas;
pub use settings::{SETTINGS_PATH, Settings};
pub use source::{Location, Source, UNNAMED};
pub use unreadable::{invalid_option, unreadable};
pub use workspace::{File, Workspace};

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
