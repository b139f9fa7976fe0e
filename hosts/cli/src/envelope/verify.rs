//! `groundcheck envelope verify`.

use std::path::Path;

use groundcheck::api::FoundInputs;
use groundcheck::envelope::{self, Details};
use groundcheck::{Kind, Verdict};
use serde_json::json;

use crate::Failure;
use crate::args::Verify;
use crate::disk::as_text;
use crate::input::{self, STDIN, name_of};
use crate::output::Output;
use crate::project::Project;
use crate::system::System;

pub(crate) fn verify(arguments: &Verify, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::of_inputs(Kind::Envelope, &arguments.paths, &arguments.common, system)?;
    output.target = Vec::from_iter(arguments.paths.iter().map(|path| name_of(path))).join(" ");
    let project = Project::open(&output.root, arguments.revision.rev.as_deref(), system)?;
    let mut request = json!({ "verb": "verifyEnvelope", "options": arguments });
    let key = super::add_surroundings(&mut request, &arguments.common, system)?;
    for path in &arguments.paths {
        let mut found = FoundInputs::default();
        if path == Path::new(STDIN) {
            found.paths.push(STDIN.to_owned());
        } else {
            let report = project.ask(json!({ "verb": "findEnvelopes", "path": as_text(path) }))?.report;
            if let (Verdict::Invalid, [cause, ..]) = (report.verdict, &report.findings[..]) {
                output.add(
                    groundcheck::unreadable(Kind::Envelope, &cause.message, &cause.help),
                    path,
                    &[],
                    system,
                )?;
                continue;
            }
            found = FoundInputs::of(&report).unwrap_or_default();
        }
        if found.paths.is_empty() {
            output.add(envelope::absent(&name_of(path)), path, &[], system)?;
        }
        if found.paths.len() > 1 {
            output.expect_several();
        }
        request["options"]["forPayload"] = found.payload.into();
        for sidecar in found.paths.iter().map(Path::new) {
            request["input"] = input::at(sidecar);
            request["input"]["within"] = found.within.clone().into();
            let answer = project.ask_with(request.clone(), key.clone())?;
            let to_log = if arguments.trace.log { Details::of(&answer.report) } else { None };
            output.add_answer(answer, sidecar, system)?;
            if let Some(details) = to_log {
                super::log(&output.root, details.trace_file, details.event, system)?;
            }
        }
    }
    output.finish(system)
}
