//! One run of `check` over any number of files. Its rules are in the core's module of the same name.

mod baseline_file;
mod fixes;
mod history;
mod inputs;
mod own_commits;
mod threads;
mod worker;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use groundcheck::batch::KnownFindings;
use groundcheck::{Report, SETTINGS_PATH, Settings, Source};
use serde_json::Value;

use self::baseline_file::BaselineFile;
use self::fixes::FixedFile;
use self::history::History;
use crate::Failure;
use crate::args::Batch;
use crate::input::STDIN;
use crate::output::{Detail, Output, Rendered, Renderer};
use crate::places::is_folder;
use crate::progress::ProgressBar;
use crate::project::{Project, ProjectState};
use crate::system::System;

/// What the command line asks for.
pub(crate) struct Task<'a> {
    pub paths: &'a [PathBuf],
    /// The request for each file, without its `input`.
    pub request: Value,
    pub attachments: Vec<Vec<u8>>,
    /// The commit of `--rev`.
    pub revision: Option<&'a str>,
    pub flags: &'a Batch,
}

/// What the threads of a run share.
struct Shared<'a> {
    task: &'a Task<'a>,
    root: PathBuf,
    settings: Settings,
    /// What is checked: the working tree, or what is staged.
    current: ProjectState,
    history: History,
    baseline: BaselineFile,
    renderer: Renderer,
}

/// What became of one file.
#[derive(Default)]
struct Outcome {
    rendered: Rendered,
    /// Its path from the root, and all its findings. None if the baseline is not about to change.
    found: Option<(String, KnownFindings)>,
    fixed: Option<FixedFile>,
}

/// Why no file is checked.
enum Stop {
    Failure(Failure),
    /// The report says what cannot be used. The source, if there is one, is what its locations are in.
    Invalid(Box<Report>, Option<Rc<Source>>),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failure(failure)
    }
}

/// Gives the exit status.
pub(crate) fn run(task: &Task, output: &mut Output, system: &dyn System) -> Result<u8, Failure> {
    refuse_what_needs_a_file(task)?;
    let usual_detail = output.renderer.detail;
    output.renderer.detail = detail_for(task.flags, &output.renderer);
    match check_all(task, output, system) {
        Ok(()) => {}
        Err(Stop::Failure(failure)) => return Err(failure),
        Err(Stop::Invalid(report, source)) => {
            output.renderer.detail = usual_detail;
            let name = PathBuf::from(source.as_deref().map_or(".", Source::name));
            output.add(*report, &name, source.as_slice(), system)?;
        }
    }
    if task.flags.diff {
        output.aside();
    }
    output.write_end(system)
}

fn refuse_what_needs_a_file(task: &Task) -> Result<(), Failure> {
    let flags = task.flags;
    let needs_file = flags.is_fixing() || flags.is_about_a_change() || flags.changes_baseline();
    if needs_file && task.paths.iter().any(|path| path == Path::new(STDIN)) {
        return Err(Failure(
            "standard input cannot be fixed, compared with a commit or put in a baseline. Name a file."
                .to_owned(),
        ));
    }
    Ok(())
}

fn detail_for(flags: &Batch, renderer: &Renderer) -> Detail {
    if flags.statistics {
        Detail::Statistics
    } else if flags.diff {
        Detail::SummaryOnly
    } else if flags.quiet {
        Detail::Errors
    } else if flags.needs_summary() && !renderer.human.verbose {
        Detail::Findings
    } else {
        renderer.detail
    }
}

fn check_all(task: &Task, output: &mut Output, system: &dyn System) -> Result<(), Stop> {
    let root = output.root.clone();
    let settings = read_settings(task, &root, system)?;
    let baseline = BaselineFile::open(task.flags, &settings, &root, system)?;
    let (current, history) = history::open(task.flags, &root, system)?;
    let shared =
        Shared { task, root, settings, current, history, baseline, renderer: output.renderer.clone() };
    let inputs = inputs::find(&shared, output, system)?;

    let mut found = Vec::new();
    let mut fixed = Vec::new();
    let mut bar = ProgressBar::new(system);
    let mut done = 0;
    let total = inputs.files.len() as u64;
    let checked = threads::check_in_order(&shared, &inputs.files, system, &mut |outcome, system| {
        if !outcome.rendered.text.is_empty() {
            bar.clear(system);
        }
        output.add_rendered(outcome.rendered, system)?;
        found.extend(outcome.found);
        fixed.extend(outcome.fixed);
        done += 1;
        if done < total {
            bar.show_files(done, total, system);
        }
        Ok(())
    });
    bar.clear(system);
    checked?;

    // Only now, so that no document changes while another is held against it.
    fixes::finish(&fixed, task.flags, output, system)?;
    Ok(shared.baseline.finish(&shared, found, &inputs, &mut output.summary, system)?)
}

/// Settings that cannot be used stop a run that depends on them. If files are only named, each document reports them,
/// and other kinds are checked as usual.
fn read_settings(task: &Task, root: &Path, system: &dyn System) -> Result<Settings, Stop> {
    match groundcheck::batch::settings(&Project::open(root, None, system)?.files) {
        Ok(settings) => Ok(settings),
        Err(_) if !task.flags.needs_summary() && !task.paths.iter().any(|path| is_folder(path, system)) => {
            Ok(Settings::default())
        }
        Err(report) => {
            let bytes = crate::inside_root::read(root, SETTINGS_PATH, system).ok().flatten();
            Err(Stop::Invalid(report, Some(Source::new(SETTINGS_PATH, bytes.unwrap_or_default()).into())))
        }
    }
}

impl Shared<'_> {
    /// The state that is checked, for one thread.
    fn open_current<'s>(&self, system: &'s dyn System) -> Result<Project<'s>, Failure> {
        match self.task.revision {
            Some(revision) => Project::open(&self.root, Some(revision), system),
            None => Ok(self.current.open(system)),
        }
    }
}
