//! The files that the command line's paths stand for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use groundcheck::api::{FoundInputs, SkipReason};
use groundcheck::batch::{Exclusions, path_from_root};
use groundcheck::{Kind, Verdict};
use serde_json::json;

use super::{Shared, Stop};
use crate::Failure;
use crate::disk::as_text;
use crate::input::{STDIN, name_of};
use crate::output::Output;
use crate::places::is_folder;
use crate::project::Project;
use crate::system::System;

/// A file to check.
pub(super) struct Input {
    pub path: PathBuf,
    /// None for standard input, and for a file outside the project.
    pub from_root: Option<String>,
    /// It is on the command line, and was not found in a folder.
    pub is_named: bool,
}

#[derive(Default)]
pub(super) struct Inputs {
    pub files: Vec<Input>,
    /// The folders that were searched, from the root.
    pub folders: Vec<PathBuf>,
}

/// What is skipped, and a folder that cannot be searched, go to the output.
pub(super) fn find(shared: &Shared, output: &mut Output, system: &dyn System) -> Result<Inputs, Stop> {
    let Shared { task, settings, .. } = shared;
    let exclusions = Exclusions::new(&task.flags.exclude).map_err(|report| Stop::Invalid(report, None))?;
    let is_excluded = |path: &str| {
        exclusions.cover(path)
            || (task.flags.force_exclude && (settings.excludes(path) || settings.ignores(path)))
    };
    let mut project = shared.current.open(system);
    // That bar counts the configurations of a search, and a folder has none.
    project.shows_progress = false;
    let mut inputs = Inputs::default();
    for path in task.paths {
        if task.request["verb"] == "check" && is_folder(path, system) {
            add_folder(path, shared, &project, &mut inputs, output, system)?;
            continue;
        }
        let input = Input::new(path.clone(), true, &project);
        if is_excluded(input.from_root.as_ref().unwrap_or(&as_text(path))) {
            output.summary.skip(&name_of(path), SkipReason::Excluded);
        } else {
            inputs.files.push(input);
        }
    }
    // A file in a folder is checked once, also if it is named or lies in another of the folders.
    let named = inputs.files.iter().filter(|input| input.is_named);
    let mut seen: HashSet<String> = named.filter_map(|input| input.from_root.clone()).collect();
    inputs
        .files
        .retain(|input| input.is_named || input.from_root.clone().is_none_or(|path| seen.insert(path)));
    Ok(inputs)
}

impl Input {
    fn new(path: PathBuf, is_named: bool, project: &Project) -> Self {
        let from_root =
            if path == Path::new(STDIN) { None } else { path_from_root(&project.files, &as_text(&path)) };
        Self { path, from_root, is_named }
    }
}

fn add_folder(
    folder: &Path,
    shared: &Shared,
    project: &Project,
    inputs: &mut Inputs,
    output: &mut Output,
    system: &dyn System,
) -> Result<(), Failure> {
    let flags = shared.task.flags;
    let answer =
        project.ask(json!({ "verb": "findInputs", "path": as_text(folder), "exclude": flags.exclude }))?;
    if answer.report.verdict != Verdict::Pass {
        return output.add_answer(answer, folder, system);
    }
    let found = FoundInputs::of(&answer.report).unwrap_or_default();
    // A mistaken folder must not look like a clean one. A hook, and a project that is only starting, cannot choose.
    let may_be_empty = flags.skip_unknown || flags.is_about_a_change() || flags.changes_baseline();
    if found.paths.is_empty() && !may_be_empty {
        let message = format!("`{}` has no file that can be checked", name_of(folder));
        let help = "Name a folder that has Markdown or other inputs.";
        output.add(groundcheck::unreadable(Kind::Unknown, &message, help), folder, &[], system)?;
    }
    for skipped in found.skipped {
        output.summary.add_skipped(skipped);
    }
    inputs.files.extend(found.paths.into_iter().map(|path| Input::new(path.into(), false, project)));
    if let Ok(real) = system.resolve(folder)
        && let Ok(inside) = real.strip_prefix(&shared.root)
    {
        inputs.folders.push(inside.to_owned());
    }
    Ok(())
}
