//! Verification traces: the numbered log of an agent that verifies code path by path.
//!
//! A [`Trace`] is read once, and can then be asked again as a host supplies the files that it needs.

mod append;
mod audit;
mod codes;
mod details;
mod files;
mod flow;
mod freshness;
mod lcov;
mod lines;
mod log;
mod markdown;
mod outline;
mod rank;
mod record;
mod repair;
mod resume;
mod stryker;
mod whitespace_digest;

use std::rc::Rc;

pub use append::AppendDetails;
pub(crate) use append::append_outline;
pub use audit::Measurements;
pub(crate) use audit::Session;
pub(crate) use codes::CODES;
pub use details::{
    Action, Audit, Coverage, Details, Evidence, Failure, Hop, Input, Mode, PathReason, PathState, Proof,
    Requirement, Status, TraceVerdict,
};
pub(crate) use flow::paths_outline;
pub use flow::{PathsDetails, PathsOptions, PlannedPath, plan_paths};
pub(crate) use markdown::trace_report;
pub(crate) use outline::outline;
pub(crate) use rank::rank_outline;
pub use rank::{RankDetails, RankOptions, RankedLine, TestRun, rank_lines};
pub use repair::RepairDetails;
pub(crate) use repair::repair_outline;

use self::lines::ScannedLines;
use self::log::Log;
use crate::source::{Node, ParseErrors, Source, Span, parse_json};
use crate::workspace::Workspace;

/// Options for a trace whose cited files are looked at.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "TraceCheckOptions"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The project's folder, for a trace that cites files by absolute paths.
    pub root: Option<String>,
}

/// Where the files that a trace cites are to be found.
#[derive(Clone, Copy)]
pub struct Project<'a> {
    /// Its files. A partial workspace will do for paths that are written from the root.
    pub files: &'a Workspace,
    /// The trace's own path among them. A path that is not there from the root is looked for from its folder.
    pub trace: Option<&'a str>,
    /// The root as an absolute path, for traces that cite files so.
    pub root: Option<&'a str>,
}

/// A trace that has been read. Damage never hides the rest of it.
pub struct Trace {
    source: Rc<Source>,
    lines: ScannedLines,
    log: Log,
}

impl Trace {
    /// Reads the records, and puts them in the order of their numbers.
    pub fn read(source: impl Into<Rc<Source>>) -> Self {
        let source = source.into();
        let mut lines = lines::read(&source);
        let log = log::replay(&source, &mut lines);
        Self { source, lines, log }
    }

    /// Its text.
    pub fn source(&self) -> &Source {
        &self.source
    }

    fn text(&self, span: Span) -> &str {
        &self.source.readable()[span.range()]
    }

    /// The last header that has a field. A later header changes only the fields that it gives.
    fn header_with(&self, key: &str) -> Option<Node<'_>> {
        log::last_record_with(&self.source, &self.log.headers, key)
    }

    /// Parses a value again that was read with the trace. Only what a resume needs is kept from the first reading.
    fn node(&self, span: Span) -> Node<'_> {
        parse_json(self.source.readable(), span.range(), &mut ParseErrors::mending())
            .expect("it has been parsed")
    }
}
