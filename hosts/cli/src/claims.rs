//! `groundcheck claims check` and `groundcheck registry`.

use std::path::{Path, PathBuf};

use elsa::FrozenMap;
use groundcheck::{File, Kind, Report, SETTINGS_PATH, Source, Workspace, claims};
use serde_json::json;

use crate::args::{ClaimsCheck, Registry, Revision};
use crate::input::read_source;
use crate::output::Output;
use crate::system::System;
use crate::{Failure, confined, git, tree};

/// The path of a document that is not in the project.
const OUTSIDE: &str = "/";

/// The files that claims are held against: those of the working tree, or of a commit.
pub(crate) struct Project {
    root: PathBuf,
    commit: Option<git::Commit>,
    pub files: Workspace,
    /// What has been read from the working tree while claims were checked.
    read: FrozenMap<String, Box<File>>,
}

impl Project {
    pub(crate) fn open(root: &Path, revision: &Revision, system: &dyn System) -> Result<Self, Failure> {
        let commit = revision.rev.as_deref().map(|rev| git::Commit::open(root, rev, system)).transpose()?;
        let mut files = commit.as_ref().map_or_else(|| tree::list(root, system), git::Commit::listing)?;
        add_settings(&mut files, root, system)?;
        files.set_root(&root.to_string_lossy());
        Ok(Self { root: root.to_owned(), commit, files, read: FrozenMap::new() })
    }

    fn settle(
        &mut self,
        system: &dyn System,
        check: impl FnMut(&Workspace) -> Report,
    ) -> Result<Report, Failure> {
        match &self.commit {
            Some(commit) => tree::settle(&mut self.files, |paths| commit.read(paths, system), check),
            None => tree::settle(
                &mut self.files,
                |paths| Ok(paths.iter().map(|path| tree::read(&self.root, path, system)).collect()),
                check,
            ),
        }
    }

    /// Against the working tree. `inside` is the document's path from the root, if it is below that.
    pub(crate) fn check_at(&self, source: &Source, inside: Option<&str>, system: &dyn System) -> Report {
        let read = |path: &str| {
            let read_now = || self.read.insert(path.to_owned(), tree::read(&self.root, path, system).into());
            self.read.get(path).unwrap_or_else(read_now)
        };
        groundcheck::check_document_reading(source, &self.files, Some(inside.unwrap_or(OUTSIDE)), &read)
    }

    pub(crate) fn check(
        &mut self,
        source: &Source,
        path: &Path,
        system: &dyn System,
    ) -> Result<Report, Failure> {
        let inside = tree::path_from_root(path, &self.root, system);
        if self.commit.is_none() {
            return Ok(self.check_at(source, inside.as_deref(), system));
        }
        let inside = Some(inside.as_deref().unwrap_or(OUTSIDE));
        let mut report =
            self.settle(system, |files| groundcheck::check_document(source, Some(files), inside))?;
        for finding in report.findings.iter_mut().filter(|finding| finding.code == "PATH_NOT_FOUND") {
            let path =
                finding.evidence["path"].as_str().filter(|path| !path.contains("..") && !path.contains(':'));
            if path.is_some_and(|path| system.kind(&self.root.join(path.trim_start_matches('/'))).is_ok()) {
                finding.help =
                    "The working tree has it, so it was made or committed after this commit.".to_owned();
            }
        }
        Ok(report)
    }
}

/// The settings are those of the working tree, also for a commit, and also if git ignores them.
pub(crate) fn add_settings(files: &mut Workspace, root: &Path, system: &dyn System) -> Result<(), Failure> {
    let settings: File = confined::below(root, SETTINGS_PATH, system);
    files.set(SETTINGS_PATH, settings).map_err(Failure)
}

pub(crate) fn check(arguments: &ClaimsCheck, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::of_inputs(Kind::Claims, &arguments.files, &arguments.common, system)?;
    let mut project = Project::open(&output.root, &arguments.revision, system)?;
    for path in &arguments.files {
        let source = read_source(path, system);
        let report = source.as_ref().map_or_else(
            |unreadable| Ok(unreadable.report(Kind::Claims)),
            |source| project.check(source, path, system),
        )?;
        output.add(report, path, source.as_ref().ok(), system)?;
    }
    // Freeing a large listing takes a tenth of the run, and the process is about to end.
    std::mem::forget(project);
    output.finish(system)
}

pub(crate) fn registry(arguments: &Registry, system: &dyn System) -> Result<u8, Failure> {
    let mut output = Output::new(Kind::Registry, &arguments.common, system)?;
    let options = serde_json::from_value(
        json!({ "kind": arguments.kind, "glob": arguments.glob, "fields": arguments.fields }),
    );
    let options =
        options.map_err(|error| Failure(format!("`--kind` or `--fields` cannot be used: {error}")))?;
    let report = Project::open(&output.root, &arguments.revision, system)?
        .settle(system, |files| claims::list_files(files, &options))?;
    output.add(report, Path::new(arguments.revision.rev.as_deref().unwrap_or(".")), None, system)?;
    output.finish(system)
}
