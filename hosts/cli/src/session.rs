//! `groundcheck session`.

use groundcheck::Kind;
use serde_json::json;

use crate::args::SessionCheck;
use crate::disk::as_text;
use crate::output::{Detail, Output};
use crate::places::is_folder;
use crate::project::Project;
use crate::system::System;
use crate::{Failure, input};

pub(crate) fn check(arguments: &SessionCheck, system: &dyn System) -> Result<u8, Failure> {
    input::refuse_stdin_twice(arguments.logs.iter().chain(&arguments.answer))?;
    if (arguments.turn.is_some() || arguments.answer.is_some())
        && arguments.logs.iter().any(|path| is_folder(path, system))
    {
        return Err(Failure("`--turn` and `--answer` are for a log, and not for a folder".to_owned()));
    }
    let mut output = Output::of_inputs(Kind::Session, &arguments.logs, &arguments.common, system)?;
    // Its tables and totals are what the command is run for.
    output.renderer.detail = Detail::WholeReport;
    let project = Project::open(&output.root, None, system)?;
    for path in &arguments.logs {
        let request = if is_folder(path, system) {
            json!({ "verb": "auditSessions", "path": as_text(path), "options": arguments })
        } else {
            json!({
                "verb": "checkSession",
                "input": input::at(path),
                "answer": input::maybe_at(&arguments.answer),
                "options": arguments,
            })
        };
        output.add_answer(project.ask(request)?, path, system)?;
    }
    output.finish(system)
}
