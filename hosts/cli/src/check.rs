//! `groundcheck check`: finds the kind of each file, and runs its checker.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use groundcheck::trace::Trace;
use groundcheck::{File, Kind, Source, claims, detect, fsm, may_be_checkable, not_checkable, repro};

use crate::args::{Check, Reading};
use crate::claims::{Project, add_settings};
use crate::envelope::Verifier;
use crate::input::{name_of, read_source, unreadable};
use crate::output::Output;
use crate::progress::run_with_progress;
use crate::system::{Entry, System};
use crate::{Failure, record, trace, tree};

struct Checker<'a> {
    arguments: &'a Check,
    output: Output,
    /// Listed when the first document needs it.
    project: Option<Project>,
    verifier: Verifier,
}

pub(crate) fn check(arguments: &Check, system: &dyn System) -> Result<u8, Failure> {
    let output = Output::of_inputs(Kind::Unknown, &arguments.paths, &arguments.common, system)?;
    let verifier =
        Verifier::new(arguments.contracts.as_deref(), arguments.now.as_ref(), &arguments.common, system)?;
    let mut checker = Checker { arguments, output, project: None, verifier };
    for path in &arguments.paths {
        match system
            .resolve(path)
            .ok()
            .filter(|real| system.kind(real).is_ok_and(|kind| kind == Entry::Folder))
        {
            Some(real) => checker.folder(path, &real, system)?,
            None => _ = checker.file(path, true, system)?,
        }
    }
    checker.output.finish(system)
}

impl Checker<'_> {
    fn folder(&mut self, folder: &Path, real: &Path, system: &dyn System) -> Result<(), Failure> {
        let ((listing, gaps), mut top) =
            (tree::list_with_gaps(real, system)?, groundcheck::Workspace::default());
        add_settings(&mut top, &self.output.root, system)?;
        let settings = claims::settings(&top).unwrap_or_default();
        let from_root = real.strip_prefix(&self.output.root).ok().map(Path::to_owned);
        let is_ignored = |path: &str| {
            from_root.as_ref().is_some_and(|from_root| {
                settings.ignores(&from_root.join(path).to_string_lossy().replace('\\', "/"))
            })
        };
        // A link that leads outside the folder is not followed.
        let is_inside =
            |path: &str| system.resolve(&real.join(path)).is_ok_and(|target| target.starts_with(real));
        let chosen = listing.paths().filter(|path| {
            may_be_checkable(path)
                && *listing.get(path) == File::Unread
                && !is_ignored(path)
                && is_inside(path)
        });
        let paths: Vec<PathBuf> = chosen
            .map(|path| if folder == Path::new(".") { path.into() } else { folder.join(path) })
            .collect();
        let mut has_any = false;
        for (path, error) in gaps.iter().filter(|(path, _)| !is_ignored(&format!("{path}/"))) {
            let path = folder.join(path);
            self.output.add(unreadable(&path, error).report(Kind::Unknown), &path, None, system)?;
            has_any = true;
        }
        for path in paths {
            has_any |= self.file(&path, false, system)?;
        }
        if !has_any {
            let message = format!("`{}` has no file that can be checked", name_of(folder));
            self.output.add(
                groundcheck::unreadable(
                    Kind::Unknown,
                    &message,
                    "Name a folder that has Markdown or other inputs.",
                ),
                folder,
                None,
                system,
            )?;
        }
        Ok(())
    }

    /// Tells whether it gave a report. A file of no known kind gives one only if it was named.
    fn file(&mut self, path: &Path, is_named: bool, system: &dyn System) -> Result<bool, Failure> {
        let source = match read_source(path, system) {
            Ok(source) => Rc::new(source),
            Err(unreadable) => {
                return self.output.add(unreadable.report(Kind::Unknown), path, None, system).map(|()| true);
            }
        };
        let root = self.output.root.clone();
        let (report, shown): (_, Option<Source>) = match (detect(&source), &self.arguments.conversation) {
            (Kind::Fsm, _) => {
                let mut options = fsm::Options::default();
                options.max_states = self.arguments.max_states;
                (run_with_progress(fsm::start(source.clone(), options), system), None)
            }
            (Kind::Trace, _) => {
                let read = Trace::read(source.clone());
                (
                    trace::with_files(path, &root, system, |project| {
                        read.audit(project, Default::default())
                    })?,
                    None,
                )
            }
            (Kind::Repro, _) => (repro::check(&source), None),
            (Kind::Envelope, _) => (self.verifier.verify(&source, path, &root, system)?, None),
            (Kind::Claims, _) => {
                let project = self
                    .project
                    .take()
                    .map_or_else(|| Project::open(&root, &self.arguments.revision, system), Ok)?;
                (self.project.insert(project).check(&source, path, system)?, None)
            }
            (Kind::Record, Some(conversation)) => {
                let quoted =
                    record::Quoted { conversation, context: None, reading: &Reading { all_replies: false } };
                let report = record::judge(&source, &quoted, Default::default(), &root, system)?;
                let shown = groundcheck::record::redacted(&source, &report);
                (report, Some(shown))
            }
            (Kind::Unknown, _) if !is_named => return Ok(false),
            (kind, _) => (not_checkable(&source, kind), None),
        };
        self.output.add(report, path, Some(shown.as_ref().unwrap_or(&source)), system).map(|()| true)
    }
}
