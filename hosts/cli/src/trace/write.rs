//! `groundcheck trace append` and `repair`.

use std::io;
use std::path::Path;

use groundcheck::trace::{AppendDetails, RepairDetails};
use groundcheck::{Kind, Verdict};
use serde_json::json;

use crate::args::{OutputFormat, TraceAppend, TraceRepair};
use crate::input::{self, MOST_BYTES, STDIN, name_of};
use crate::output::Output;
use crate::project::Project;
use crate::system::{Stream, System, read};
use crate::{Failure, lock};

pub(super) fn append(arguments: &TraceAppend, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::new(Kind::Append, &arguments.common, system)?;
    let path = &arguments.file;
    if path == Path::new(STDIN) {
        return Err(Failure("standard input is for the record, so the trace needs a file".to_owned()));
    }
    let project = Project::open(&output.root, None, system)?;
    let request = json!({
        "verb": "appendTrace",
        "input": { "attachment": 0, "name": name_of(path) },
        "record": input::at(Path::new(STDIN)),
        "options": arguments,
    });
    // Tried on an empty trace first, so that a bad record makes no file.
    let mut answer = project.ask_with(request.clone(), vec![Vec::new()])?;
    if answer.report.verdict != Verdict::Invalid {
        let not_written = || Failure::of(format!("`{}` cannot be written", path.display()));
        make_folders_for(path, system).map_err(not_written())?;
        let mut locked = lock::for_appending(path, system).map_err(not_written())?;
        answer =
            project.ask_with(request, vec![read(&mut locked.held, MOST_BYTES).map_err(not_written())?])?;
        if let Some(text) = AppendDetails::of(&answer.report).and_then(|details| details.text) {
            locked.held.write_all(text.as_bytes()).map_err(not_written())?;
        }
    }
    output.add_answer(answer, path, system)?;
    output.finish(system)
}

fn make_folders_for(file: &Path, system: &dyn System) -> io::Result<()> {
    let is_lacking = |folder: &&Path| !folder.as_os_str().is_empty() && system.resolve(folder).is_err();
    let lacking = Vec::from_iter(file.ancestors().skip(1).take_while(is_lacking));
    for folder in lacking.into_iter().rev() {
        match system.make_folder(folder) {
            // Another writer may have made it since.
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn repair(arguments: &TraceRepair, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::new(Kind::Repair, &arguments.common, system)?;
    let old = &arguments.file;
    let beside = || if old == Path::new(STDIN) { old.clone() } else { old.with_extension("repaired.jsonl") };
    let new = arguments.output.clone().unwrap_or_else(beside);
    let is_printed = new == Path::new("-");
    if !is_printed && system.kind(&new).is_ok() {
        return Err(Failure(format!(
            "`{}` is there already, and a repair replaces nothing. Name a new file with `--output`.",
            new.display()
        )));
    }
    let request = json!({ "verb": "repairTrace", "input": input::at(old), "options": arguments });
    let answer = Project::open(&output.root, None, system)?.ask(request)?;
    let mut shown_path = old;
    if let Some(text) = RepairDetails::of(&answer.report).and_then(|details| details.text) {
        if !is_printed {
            let not_written = Failure::of(format!("`{}` cannot be written", new.display()));
            system.replace_file(&new, text.as_bytes()).map_err(not_written)?;
            shown_path = &new;
        } else if arguments.common.format == OutputFormat::Human {
            system.write(Stream::Out, &text)?;
            output.aside();
        }
    }
    output.add_answer(answer, shown_path, system)?;
    output.finish(system)
}
