//! `groundcheck trace`.

mod write;

use std::path::{Path, PathBuf};

use groundcheck::Kind;
use serde_json::{Value, json};

use crate::args::{TraceCommand, TraceFiles, TracePaths, TraceRank};
use crate::output::{Detail, Output};
use crate::project::Project;
use crate::system::System;
use crate::{Failure, input};

pub(crate) fn run(command: &TraceCommand, system: &dyn System) -> Result<u8, Failure> {
    match command {
        TraceCommand::Audit(arguments) => {
            if arguments.session.as_deref() == Some(Path::new(input::STDIN))
                && arguments.traces.files.len() > 1
            {
                return Err(Failure("with several traces, `--session` must name a file".to_owned()));
            }
            input::refuse_stdin_twice(arguments.traces.files.iter().chain(&arguments.session))?;
            let request = json!({
                "verb": "auditTrace",
                "lcov": input::maybe_at(&arguments.lcov),
                "mutationReport": input::maybe_at(&arguments.mutation_report),
                "session": input::maybe_at(&arguments.session),
                "options": arguments,
            });
            each(&arguments.traces, request, system)
        }
        TraceCommand::Resume(arguments) => {
            each(arguments, json!({ "verb": "resumeTrace", "options": arguments }), system)
        }
        TraceCommand::Append(arguments) => write::append(arguments, system),
        TraceCommand::Repair(arguments) => write::repair(arguments, system),
        TraceCommand::Paths(arguments) => paths(arguments, system),
        TraceCommand::Rank(arguments) => rank(arguments, system),
    }
}

fn each(arguments: &TraceFiles, request: Value, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::of_inputs(Kind::Trace, &arguments.files, &arguments.common, system)?;
    // Where to go on is no finding.
    if request["verb"] == "resumeTrace" {
        output.renderer.detail = Detail::WholeReport;
    }
    let project = Project::open(&output.root, arguments.revision.rev.as_deref(), system)?;
    project.check_each(&arguments.files, request, output)
}

fn paths(arguments: &TracePaths, system: &dyn System) -> Result<u8, Failure> {
    let output = Output::new(Kind::Paths, &arguments.common, system)?;
    let request = json!({ "verb": "planPaths", "options": arguments });
    Project::open(&output.root, None, system)?.check_each(
        std::slice::from_ref(&arguments.file),
        request,
        output,
    )
}

fn rank(arguments: &TraceRank, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::new(Kind::Rank, &arguments.common, system)?;
    let inputs = |paths: &[PathBuf]| Value::from_iter(paths.iter().map(|path| input::at(path)));
    let request = json!({
        "verb": "rankLines",
        "failing": inputs(&arguments.failing),
        "passing": inputs(&arguments.passing),
        "options": arguments,
    });
    let answer = Project::open(&output.root, None, system)?.ask(request)?;
    output.add_answer(answer, Path::new("."), system)?;
    output.finish(system)
}
