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

mod api;
mod code;
mod report;
mod source;
mod util;
mod workspace;

pub use api::detect::{detect, may_be_checkable, not_checkable};
pub use api::document::{check_document, check_document_reading};
pub use api::explain::{codes, explain, nearest_code};
pub use api::present::{Format, format_report, format_sarif, outline};
#[cfg(feature = "schema")]
pub use api::schema::schemas;
pub use api::unreadable::{invalid_option, unreadable};
pub use report::{
    Code, Details, Facts, Finding, Kind, Outline, Report, Routine, RoutineLine, SCHEMA, Severity, Step,
    Table, Value, Vars, Verdict,
};
pub use report::{Fix, Safety, TextEdit};
pub use source::{Location, Source, UNNAMED};
pub use util::job::{Job, Progress, Slice};
pub use util::time::Time;
#[doc(hidden)]
pub use util::wording;
pub use workspace::settings::{SETTINGS_PATH, Settings};
pub use workspace::{File, Workspace};

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
