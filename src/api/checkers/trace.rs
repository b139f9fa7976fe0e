//! Verification traces.

use std::cell::Cell;
use std::rc::Rc;

use serde::Deserialize;

use super::{Checker, ReportKind};
use crate::api::context::Context;
use crate::api::present::Format;
use crate::api::rejection::Rejection;
use crate::api::request::Verb;
#[cfg(feature = "schema")]
use crate::api::schema;
use crate::api::{Answer, Input, logs};
use crate::report::{Kind, Report};
use crate::trace::{self, Measurements, Project, TestRun, Trace};
use crate::workspace::{File, Workspace};

pub(super) const CHECKER: Checker = Checker {
    kinds: &[
        ReportKind::new::<trace::Details>(Kind::Trace, trace::outline).written_by(write),
        ReportKind::new::<trace::AppendDetails>(Kind::Append, trace::append_outline),
        ReportKind::new::<trace::RepairDetails>(Kind::Repair, trace::repair_outline),
        ReportKind::new::<trace::PathsDetails>(Kind::Paths, trace::paths_outline),
        ReportKind::new::<trace::RankDetails>(Kind::Rank, trace::rank_outline),
    ],
    codes: || trace::CODES.to_vec(),
};

#[cfg(feature = "schema")]
pub(super) const SCHEMAS: &[schema::Named] = &[
    ("trace-options", schema::of::<trace::Options>),
    ("trace-details", schema::of::<trace::Details>),
    ("append-details", schema::of::<trace::AppendDetails>),
    ("repair-details", schema::of::<trace::RepairDetails>),
    ("paths-options", schema::of::<trace::PathsOptions>),
    ("paths-details", schema::of::<trace::PathsDetails>),
    ("rank-options", schema::of::<trace::RankOptions>),
    ("rank-details", schema::of::<trace::RankDetails>),
];

fn write(report: &Report, format: Format, _: Option<&str>) -> Option<String> {
    if format == Format::Markdown { trace::trace_report(report) } else { None }
}

/// Asks a trace a question, with the files that it cites. They are read by their paths, so it may cite one that git
/// ignores. The project is listed only if one is not there, and so may be the end of a longer path.
///
/// With `reads_ahead`, the files of its results are read first, which spares a long trace a second report.
async fn ask(
    trace: &Trace,
    options: &trace::Options,
    reads_ahead: bool,
    context: &Context<'_>,
    question: &dyn Fn(Project) -> Report,
) -> Result<Report, Rejection> {
    let place = context.place_of(trace.source(), options.root.as_deref());
    let root = context.files.absolute_root(options.root.as_deref());
    let mut check = |files: &Workspace| question(Project { files, trace: place.as_deref(), root });
    let has_missed = Cell::new(false);
    let read = |path: &str| {
        let file = context.files.read_cited(path);
        has_missed.set(has_missed.get() || *file == File::Missing);
        file
    };
    let mut cited = Workspace::partial();
    if reads_ahead {
        let needs = trace.needs(Project { files: &cited, trace: place.as_deref(), root });
        context.fill(&mut cited, &needs, &read).await;
    }
    let report = context.check_snapshot(&mut cited, &read, &mut check).await;
    if has_missed.get()
        && let Some(listing) = context.listing().await?
    {
        return Ok(context.check_snapshot(&mut listing.filled_like(cited), &read, &mut check).await);
    }
    Ok(report)
}

/// Reads a trace's strong citations again, and holds its declared verdict against the one that follows.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct AuditTrace {
    /// The trace.
    pub input: Input,
    /// Measured coverage, which counts in place of the declared.
    pub lcov: Option<Input>,
    /// Measured kill rates, in Stryker's JSON schema.
    pub mutation_report: Option<Input>,
    /// The log of the session that wrote the trace, which must show that the strong citations were read.
    pub session: Option<Input>,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: trace::Options,
}

impl Verb for AuditTrace {
    const KIND: Kind = Kind::Trace;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let lcov = context.further_source(self.lcov, "<lcov>").await?;
        let mutation_report = context.further_source(self.mutation_report, "<mutationReport>").await?;
        let measurements = Measurements { lcov: lcov.as_ref(), mutation_report: mutation_report.as_ref() };
        let source = context.source(self.input).await?;
        let trace = Trace::read(source.clone());
        let mut activity = None;
        if let Some(input) = self.session {
            let log = logs::read_activity(input, logs::UNNAMED_SESSION, context).await?;
            activity = Some(log.map_err(|(message, help)| Rejection::of_input(message, help))?);
        }
        let session = activity.as_ref().map(trace::Session::of);
        let audit = |project: Project| trace.audit_with_session(project, measurements, session.as_ref());
        let report = ask(&trace, &self.options, true, context, &audit).await?;
        Ok(Answer::new(report, source))
    }
}

/// Says what is left to do in a trace, and which passes a change of the code has voided.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ResumeTrace {
    /// The trace.
    pub input: Input,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: trace::Options,
}

impl Verb for ResumeTrace {
    const KIND: Kind = Kind::Trace;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let source = context.source(self.input).await?;
        let trace = Trace::read(source.clone());
        let report = ask(&trace, &self.options, true, context, &|project| trace.resume(project)).await?;
        Ok(Answer::new(report, source))
    }
}

/// Gives the next line of a trace. The host adds `details.text` to its file.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct AppendTrace {
    /// The trace.
    pub input: Input,
    /// What to add, as JSON.
    pub record: Option<Input>,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: trace::Options,
}

impl Verb for AppendTrace {
    const KIND: Kind = Kind::Append;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let Some(record) = context.further_source(self.record, "<record>").await? else {
            return Err(Rejection::of_input("there is no record to add", "Give it as `record`."));
        };
        let trace = Trace::read(context.source(self.input).await?);
        let report =
            ask(&trace, &self.options, false, context, &|project| trace.append(&record, project)).await?;
        Ok(Answer::new(report, Rc::new(record)))
    }
}

/// Gives a damaged or old trace as a new, valid one.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct RepairTrace {
    /// The trace.
    pub input: Input,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: trace::Options,
}

impl Verb for RepairTrace {
    const KIND: Kind = Kind::Repair;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let source = context.source(self.input).await?;
        Ok(Answer::new(Trace::read(source.clone()).repair(), source))
    }
}

/// Finds the fewest paths that cover a control-flow graph.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct PlanPaths {
    /// The graph, as JSON or a Mermaid flowchart.
    pub input: Input,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: trace::PathsOptions,
}

impl Verb for PlanPaths {
    const KIND: Kind = Kind::Paths;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let source = context.source(self.input).await?;
        Ok(Answer::new(trace::plan_paths(&source, &self.options), source))
    }
}

/// Ranks lines by how much more the failing tests reach them than the passing ones.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct RankLines {
    /// The LCOV of each test that failed.
    pub failing: Vec<Input>,
    /// The LCOV of each test that passed.
    #[serde(default)]
    pub passing: Vec<Input>,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: trace::RankOptions,
}

impl Verb for RankLines {
    const KIND: Kind = Kind::Rank;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let mut tests = Vec::new();
        for (inputs, passed) in [(self.failing, false), (self.passing, true)] {
            for input in inputs {
                let name =
                    input.given_name().map_or_else(|| format!("<test {}>", tests.len() + 1), str::to_owned);
                tests.push(TestRun {
                    lcov: crate::source::Source::new(name, context.bytes(input).await?),
                    passed,
                });
            }
        }
        let mut options = self.options;
        options.root = context.files.absolute_root(options.root.as_deref()).map(str::to_owned);
        Ok(trace::rank_lines(&tests, &options).into())
    }
}
