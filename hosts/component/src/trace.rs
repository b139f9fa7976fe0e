//! Verification traces.

use groundcheck::trace::{self, Measurements, PathsOptions, Project, RankOptions, TestRun, Trace};
use groundcheck::{Report, Source, Workspace};

use crate::{bytes, source, wit};

/// With no workspace, the report lists the files that it needs.
pub(crate) fn ask(
    source: Source,
    files: Option<&Workspace>,
    root: Option<String>,
    question: impl FnOnce(&Trace, Project) -> Report,
) -> Report {
    let (read, none) = (Trace::read(source), Workspace::partial());
    question(
        &read,
        Project { files: files.unwrap_or(&none), trace: Some(read.source().name()), root: root.as_deref() },
    )
}

pub(crate) fn audit(input: wit::Input, files: Option<&Workspace>, given: wit::AuditOptions) -> Report {
    let lcov = given.lcov.map(|lcov| Source::new("<lcov>", bytes(lcov)));
    let mutants = given.mutation_report.map(|report| Source::new("<mutationReport>", bytes(report)));
    let measurements = Measurements { lcov: lcov.as_ref(), mutation_report: mutants.as_ref() };
    ask(source(input, given.file), files, given.root, |trace, project| trace.audit(project, measurements))
}

pub(crate) fn append(input: wit::Input, files: Option<&Workspace>, given: wit::AppendOptions) -> Report {
    let record = Source::new("<record>", bytes(given.record));
    ask(source(input, given.file), files, given.root, |trace, project| trace.append(&record, project))
}

pub(crate) fn paths(input: wit::Input, given: wit::PathsOptions) -> Report {
    let mut options = PathsOptions::default();
    options.tier = given.tier.map(Into::into);
    trace::plan_paths(&source(input, given.file), &options)
}

pub(crate) fn rank(tests: Vec<wit::TestRun>, given: wit::RankOptions) -> Report {
    let mut options = RankOptions::default();
    (options.top, options.root) = (given.top.map(Into::into), given.root);
    let run =
        |test: wit::TestRun| TestRun { lcov: Source::new(test.name, bytes(test.lcov)), passed: test.passed };
    trace::rank_lines(&tests.into_iter().map(run).collect::<Vec<_>>(), &options)
}
