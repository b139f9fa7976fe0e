//! `groundcheck check`, `claims check` and `registry`.

use std::path::Path;

use groundcheck::api::FoundInputs;
use groundcheck::{Kind, Verdict};
use serde_json::{Value, json};

use crate::args::{Check, ClaimsCheck, Registry};
use crate::disk::as_text;
use crate::input::{self, name_of};
use crate::output::Output;
use crate::project::Project;
use crate::system::{Entry, System};
use crate::{Failure, envelope};

pub(crate) fn any_kind(arguments: &Check, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::of_inputs(Kind::Unknown, &arguments.paths, &arguments.common, system)?;
    let project = Project::open(&output.root, arguments.revision.rev.as_deref(), system)?;
    let mut request = json!({
        "verb": "check",
        "conversation": input::maybe_at(&arguments.conversation),
        "options": arguments,
    });
    let key = envelope::add_surroundings(&mut request, &arguments.common, system)?;
    let mut check = |path: &Path| {
        request["input"] = input::at(path);
        project.ask_with(request.clone(), key.clone())
    };
    for path in &arguments.paths {
        if !system.resolved_kind(path).is_ok_and(|kind| kind == Entry::Folder) {
            output.add_answer(check(path)?, path, system)?;
            continue;
        }
        let found = project.ask(json!({ "verb": "findInputs", "path": as_text(path) }))?;
        if found.report.verdict != Verdict::Pass {
            output.add_answer(found, path, system)?;
            continue;
        }
        let mut has_any = false;
        for inner in FoundInputs::of(&found.report).unwrap_or_default().paths {
            let answer = check(Path::new(&inner))?;
            // A file of no known kind gives a report only if it was named. So does a log, which is history and cannot
            // be mended.
            if answer.report.count_of("KIND_UNKNOWN") == 0 && answer.report.kind != Kind::Session {
                output.add_answer(answer, Path::new(&inner), system)?;
                has_any = true;
            }
        }
        if !has_any {
            let message = format!("`{}` has no file that can be checked", name_of(path));
            let help = "Name a folder that has Markdown or other inputs.";
            output.add(groundcheck::unreadable(Kind::Unknown, &message, help), path, &[], system)?;
        }
    }
    output.finish(system)
}

pub(crate) fn claims(arguments: &ClaimsCheck, system: &dyn System) -> Result<u8, Failure> {
    let output = Output::of_inputs(Kind::Claims, &arguments.files, &arguments.common, system)?;
    let project = Project::open(&output.root, arguments.revision.rev.as_deref(), system)?;
    project.check_each(&arguments.files, json!({ "verb": "checkClaims", "options": arguments }), output)
}

pub(crate) fn registry(arguments: &Registry, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::new(Kind::Registry, &arguments.common, system)?;
    let revision = arguments.revision.rev.as_deref();
    let request: Value = json!({ "verb": "listFiles", "options": arguments });
    let answer = Project::open(&output.root, revision, system)?.ask(request)?;
    output.add_answer(answer, Path::new(revision.unwrap_or(".")), system)?;
    output.finish(system)
}
