//! `groundcheck check`, `claims check` and `registry`.

use std::path::Path;

use groundcheck::Kind;
use serde_json::{Value, json};

use crate::args::{Check, ClaimsCheck, Registry};
use crate::batch::{self, Task};
use crate::output::Output;
use crate::places::{root, way_to};
use crate::project::Project;
use crate::system::System;
use crate::{Failure, envelope, input};

pub(crate) fn any_kind(arguments: &Check, system: &dyn System) -> Result<u8, Failure> {
    let mut paths = arguments.paths.clone();
    if paths.is_empty() && arguments.batch.is_about_a_change() {
        // A change can make any document false, whichever folder the command is run in.
        paths.push(way_to(&root(arguments.common.root.as_deref(), system)?, system));
    } else if paths.is_empty() {
        paths.push(".".into());
    }
    let mut output = Output::of_inputs(Kind::Unknown, &paths, &arguments.common, system)?;
    let mut request = json!({
        "verb": "check",
        "conversation": input::maybe_at(&arguments.conversation),
        "options": arguments,
    });
    let attachments = envelope::add_surroundings(&mut request, &arguments.common, system)?;
    let revision = arguments.revision.rev.as_deref();
    let task = Task { paths: &paths, request, attachments, revision, flags: &arguments.batch };
    batch::run(&task, &mut output, system)
}

pub(crate) fn claims(arguments: &ClaimsCheck, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::of_inputs(Kind::Claims, &arguments.files, &arguments.common, system)?;
    let task = Task {
        paths: &arguments.files,
        request: json!({ "verb": "checkClaims", "options": arguments }),
        attachments: Vec::new(),
        revision: arguments.revision.rev.as_deref(),
        flags: &arguments.batch,
    };
    batch::run(&task, &mut output, system)
}

pub(crate) fn registry(arguments: &Registry, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::new(Kind::Registry, &arguments.common, system)?;
    let revision = arguments.revision.rev.as_deref();
    let request: Value = json!({ "verb": "listFiles", "options": arguments });
    let answer = Project::open(&output.root, revision, system)?.ask(request)?;
    output.add_answer(answer, Path::new(revision.unwrap_or(".")), system)?;
    output.finish(system)
}
