//! `groundcheck trace append` and `repair`.

use std::io;
use std::path::Path;

use groundcheck::trace::{AppendDetails, Project, RepairDetails, Trace};
use groundcheck::{Kind, Report, Source, Verdict, Workspace};

use super::{required, with_files};
use crate::Failure;
use crate::args::{OutputFormat, TraceAppend, TraceRepair};
use crate::input::{MOST_BYTES, name_of};
use crate::output::Output;
use crate::system::{Stream, System, read};

pub(super) fn append(arguments: &TraceAppend, system: &dyn System) -> Result<u8, Failure> {
    let (mut output, path) = (Output::new(Kind::Append, &arguments.common, system)?, &arguments.file);
    if path == Path::new("-") {
        return Err(Failure("standard input is for the record, so the trace needs a file".to_owned()));
    }
    let record = required(Path::new("-"), system)?;
    // Tried on an empty trace first, so that a bad record makes no file.
    let nothing = Project { files: &Workspace::default(), trace: None, root: None };
    let mut report = Trace::read(Source::new("", "")).append(&record, nothing);
    if report.verdict != Verdict::Invalid {
        report = append_under_lock(path, &record, &output.root, system)?;
    }
    output.add(report, path, Some(&record), system)?;
    output.finish(system)
}

fn append_under_lock(
    path: &Path,
    record: &Source,
    root: &Path,
    system: &dyn System,
) -> Result<Report, Failure> {
    let failure = || Failure::of(format!("`{}` cannot be written", path.display()));
    let lacking: Vec<&Path> = path
        .ancestors()
        .skip(1)
        .take_while(|it| !it.as_os_str().is_empty() && system.resolve(it).is_err())
        .collect();
    for folder in lacking.into_iter().rev() {
        // Another writer may have made it since.
        let made = system
            .make_folder(folder)
            .or_else(|error| if error.kind() == io::ErrorKind::AlreadyExists { Ok(()) } else { Err(error) });
        made.map_err(failure())?;
    }
    let mut file = system.lock_for_appending(path).map_err(failure())?;
    let trace = Trace::read(Source::new(name_of(path), read(&mut file, MOST_BYTES).map_err(failure())?));
    let report = with_files(path, root, system, |project| trace.append(record, project))?;
    if let Some(text) = AppendDetails::of(&report).and_then(|details| details.text) {
        file.write_all(text.as_bytes()).map_err(failure())?;
    }
    Ok(report)
}

pub(super) fn repair(arguments: &TraceRepair, system: &dyn System) -> Result<u8, Failure> {
    let (mut output, old) = (Output::new(Kind::Repair, &arguments.common, system)?, &arguments.file);
    let beside = || if old == Path::new("-") { old.clone() } else { old.with_extension("repaired.jsonl") };
    let new = arguments.output.clone().unwrap_or_else(beside);
    let is_printed = new == Path::new("-");
    if !is_printed && system.kind(&new).is_ok() {
        return Err(Failure(format!(
            "`{}` is there already, and a repair replaces nothing. Name a new file with `--output`.",
            new.display()
        )));
    }
    let trace = Trace::read(required(old, system)?);
    let report = trace.repair();
    let text = RepairDetails::of(&report).and_then(|details| details.text);
    match &text {
        Some(text) if !is_printed => system
            .replace_file(&new, text)
            .map_err(Failure::of(format!("`{}` cannot be written", new.display())))?,
        Some(text) if arguments.common.format == OutputFormat::Human => {
            system.write(Stream::Out, text)?;
            output.aside();
        }
        _ => {}
    }
    output.add(
        report,
        if text.is_some() && !is_printed { &new } else { old },
        Some(trace.source()),
        system,
    )?;
    output.finish(system)
}
