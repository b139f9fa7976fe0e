//! `groundcheck repro`.

use std::path::Path;
use std::time::Duration;

use groundcheck::Kind;
use groundcheck::repro::{self, Session};
use groundcheck::wording::printable;
use serde_json::json;

use crate::Failure;
use crate::args::{ReproCheck, ReproRun};
use crate::input::MOST_BYTES;
use crate::output::{Output, write_line};
use crate::places::folder_of;
use crate::project::Project;
use crate::system::{Entry, Stream, System};

pub(crate) fn check(arguments: &ReproCheck, system: &dyn System) -> Result<u8, Failure> {
    let output = Output::of_inputs(Kind::Repro, &arguments.files, &arguments.common, system)?;
    let request = json!({ "verb": "checkReproduction", "options": arguments });
    Project::open(&output.root, None, system)?.check_each(&arguments.files, request, output)
}

pub(crate) fn run(arguments: &ReproRun, system: &dyn System) -> Result<u8, Failure> {
    let output = Output::new(Kind::Repro, &arguments.common, system)?;
    let path = &arguments.output;
    make_sure_of_place(arguments, system)?;
    let command: Vec<String> =
        arguments.command.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let cannot_run = format!("`{}` cannot be run", command[0]);
    let folder = system.resolve(Path::new(".")).map_err(Failure::of("the working folder is not known"))?;
    let now = system.now().map_err(Failure::of("the time is not known"))?;
    let mut session = Session::new(
        command,
        folder.display().to_string(),
        arguments.mission_id.as_deref(),
        &arguments.authority,
        now,
    )
    .map_err(Failure)?;
    let mut number = 0;
    let record = loop {
        if let Some(record) = session.record(system.elapsed().as_secs()) {
            break record;
        }
        number += 1;
        let (ending, printed) = system
            .run(&arguments.command, Duration::from_secs(arguments.timeout))
            .map_err(Failure::of(&cannot_run))?;
        let outcome = session
            .add(ending, &printed)
            .map_or("passed".to_owned(), |signature| format!("failed: {}", signature.assertion));
        write_line(system, Stream::Err, &printable(&format!("attempt {number} {outcome}")))?;
    };
    system
        .replace_file(path, record.as_bytes())
        .map_err(Failure::of(format!("`{}` cannot be written", path.display())))?;
    let request = json!({ "verb": "checkReproduction" });
    Project::open(&output.root, None, system)?.check_each(std::slice::from_ref(path), request, output)
}

/// Asked before the attempts, which may take long.
fn make_sure_of_place(arguments: &ReproRun, system: &dyn System) -> Result<(), Failure> {
    let (path, shown) = (&arguments.output, arguments.output.display());
    if path == Path::new("-") || system.kind(path).is_ok_and(|kind| kind == Entry::Folder) {
        return Err(Failure(format!("the record needs a file, and `{shown}` is none")));
    }
    system.resolve(&folder_of(path)).map_err(Failure::of(format!("`{shown}` cannot be written")))?;
    let is_another = system
        .read_file(path, MOST_BYTES)
        .map_or(system.kind(path).is_ok(), |old| !repro::is_generated(&String::from_utf8_lossy(&old)));
    if is_another && !arguments.force {
        return Err(Failure(format!(
            "`{shown}` is there, and this command did not write it. Name another file with `--output`, or replace it with `--force`."
        )));
    }
    Ok(())
}
