//! `groundcheck trace`.

mod write;

use std::cell::Cell;
use std::path::{Path, PathBuf};

use groundcheck::trace::{self, Measurements, PathsOptions, Project, RankOptions, TestRun, Trace};
use groundcheck::{File, Kind, Report, Source, Workspace};

use crate::args::{TraceCommand, TraceFiles, TracePaths, TraceRank};
use crate::input::read_source;
use crate::output::Output;
use crate::system::System;
use crate::{Failure, confined, tree};

pub(crate) fn run(command: &TraceCommand, system: &dyn System) -> Result<u8, Failure> {
    match command {
        TraceCommand::Audit(arguments) => {
            let read =
                |path: &Option<PathBuf>| path.as_deref().map(|path| required(path, system)).transpose();
            let (lcov, mutation_report) = (read(&arguments.lcov)?, read(&arguments.mutation_report)?);
            let measurements =
                Measurements { lcov: lcov.as_ref(), mutation_report: mutation_report.as_ref() };
            each(&arguments.traces, system, |trace, project| trace.audit(project, measurements))
        }
        TraceCommand::Resume(arguments) => each(arguments, system, Trace::resume),
        TraceCommand::Append(arguments) => write::append(arguments, system),
        TraceCommand::Repair(arguments) => write::repair(arguments, system),
        TraceCommand::Paths(arguments) => paths(arguments, system),
        TraceCommand::Rank(arguments) => rank(arguments, system),
    }
}

fn required(path: &Path, system: &dyn System) -> Result<Source, Failure> {
    read_source(path, system).map_err(|unreadable| Failure(unreadable.message))
}

fn each(
    arguments: &TraceFiles,
    system: &dyn System,
    check: impl Fn(&Trace, Project) -> Report,
) -> Result<u8, Failure> {
    let mut output = Output::of_inputs(Kind::Trace, &arguments.files, &arguments.common, system)?;
    for path in &arguments.files {
        let trace = read_source(path, system).map(Trace::read);
        let report = match &trace {
            Ok(trace) => with_files(path, &output.root, system, |project| check(trace, project))?,
            Err(unreadable) => unreadable.report(Kind::Trace),
        };
        output.add(report, path, trace.as_ref().ok().map(Trace::source), system)?;
    }
    output.finish(system)
}

/// Files are read by the paths that the trace gives, also those that git ignores. The tree is listed only if one of
/// them is not there, and so may be the end of a longer path.
pub(crate) fn with_files(
    path: &Path,
    root: &Path,
    system: &dyn System,
    check: impl Fn(Project) -> Report,
) -> Result<Report, Failure> {
    let (inside, absolute) = (tree::path_from_root(path, root, system), root.display().to_string());
    let check = |files: &Workspace| check(Project { files, trace: inside.as_deref(), root: Some(&absolute) });
    let has_missed = Cell::new(false);
    let read = |paths: &[&String]| {
        let files: Vec<File> = paths.iter().map(|path| confined::below(root, path, system)).collect();
        has_missed.set(has_missed.get() || files.contains(&File::Missing));
        Ok(files)
    };
    let mut named = Workspace::partial();
    let report = tree::settle(&mut named, read, check)?;
    if !has_missed.get() {
        return Ok(report);
    }
    let mut all = tree::list(root, system)?;
    named.paths().try_for_each(|path| all.set(path, named.get(path).clone())).map_err(Failure)?;
    tree::settle(&mut all, read, check)
}

fn paths(arguments: &TracePaths, system: &dyn System) -> Result<u8, Failure> {
    let (mut output, mut options) =
        (Output::new(Kind::Paths, &arguments.common, system)?, PathsOptions::default());
    options.tier = arguments.tier;
    let source = read_source(&arguments.file, system);
    let report = source.as_ref().map_or_else(
        |unreadable| unreadable.report(Kind::Paths),
        |source| trace::plan_paths(source, &options),
    );
    output.add(report, &arguments.file, source.as_ref().ok(), system)?;
    output.finish(system)
}

fn rank(arguments: &TraceRank, system: &dyn System) -> Result<u8, Failure> {
    let (mut output, mut options) =
        (Output::new(Kind::Rank, &arguments.common, system)?, RankOptions::default());
    (options.top, options.root) = (arguments.top, Some(output.root.display().to_string()));
    let marked = arguments
        .failing
        .iter()
        .map(|path| (path, false))
        .chain(arguments.passing.iter().map(|path| (path, true)));
    let tests = marked.map(|(path, passed)| Ok(TestRun { lcov: required(path, system)?, passed }));
    let report = trace::rank_lines(&tests.collect::<Result<Vec<_>, Failure>>()?, &options);
    output.add(report, Path::new("."), None, system)?;
    output.finish(system)
}
