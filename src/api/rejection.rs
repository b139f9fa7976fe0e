//! The report for a request that never reached its checker.

use super::checkers::report_kind;
use crate::report::{Code, Collector, Finding, INPUT_UNREADABLE, Kind, OPTION_INVALID, Report};
use crate::util::wording::quoted;
use crate::workspace::FileError;

pub(crate) enum Rejection {
    Invalid(&'static Code, String, String),
    /// An input is among the files, and the host has not given it. The run adds its path to `needs`.
    NotRead,
}

impl Rejection {
    pub(super) fn of_option(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Invalid(&OPTION_INVALID, message.into(), help.into())
    }

    pub(super) fn of_input(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Invalid(&INPUT_UNREADABLE, message.into(), help.into())
    }

    pub(super) fn of_file(name: &str, error: FileError) -> Self {
        let (cause, help) = match &error {
            FileError::NotRead => return Self::NotRead,
            FileError::NotFound => ("does not exist", "Check the path, or give `-` to read standard input."),
            FileError::IsFolder => ("is a folder", "Name the files in it."),
            FileError::Refused(cause) => (&**cause, "Check the file and its permissions."),
        };
        Self::of_input(format!("{} {cause}", quoted(name)), help)
    }

    /// For the message of a listing that could not be made.
    pub(super) fn of_listing(message: String) -> Self {
        Self::of_input(message, "Name a folder that can be read, and leave out what is built or installed.")
    }

    pub(crate) fn report(self, kind: Kind) -> Report {
        let mut findings = Collector::default();
        match self {
            Self::Invalid(code, message, help) => {
                findings.add_invalid(code, Finding::new(code, message, help))
            }
            Self::NotRead => findings.leave_open(),
        }
        (report_kind(kind).without_details)(findings, kind)
    }
}

/// The report for an input that the host could not hand over.
#[doc(hidden)]
pub fn unreadable(kind: Kind, message: &str, help: &str) -> Report {
    Rejection::of_input(message, help).report(kind)
}
