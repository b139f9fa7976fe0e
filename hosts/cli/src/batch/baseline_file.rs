//! Reads the baseline, holds each report against it, and writes it back.

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use groundcheck::batch::{BASELINE_PATH, Baseline, KnownFindings, Summary};
use groundcheck::wording::quoted;
use groundcheck::{GitObject, Report, Settings, Source};

use super::inputs::Inputs;
use super::{Shared, Stop};
use crate::args::Batch;
use crate::git_changes::not_checked_out;
use crate::input::{MOST_BYTES, name_of};
use crate::system::System;
use crate::{Failure, git, inside_root};

pub(super) struct BaselineFile {
    place: Place,
    baseline: Baseline,
    change: Change,
}

enum Place {
    /// On the command line. It may be anywhere.
    Named(PathBuf),
    /// From the settings or by default. A repository's own files must not lead the command outside it.
    FromRoot(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    None,
    AcceptAll,
    Prune,
}

impl Place {
    fn name(&self) -> String {
        match self {
            Self::Named(path) => name_of(path),
            Self::FromRoot(path) => path.clone(),
        }
    }

    /// None if there is no such file.
    fn read(&self, root: &Path, system: &dyn System) -> io::Result<Option<Vec<u8>>> {
        match self {
            Self::FromRoot(path) => inside_root::read(root, path, system),
            Self::Named(path) => match system.read_file(path, MOST_BYTES) {
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
                read => read.map(Some),
            },
        }
    }

    fn write(&self, baseline: &Baseline, root: &Path, system: &dyn System) -> Result<(), Failure> {
        let path = match self {
            Self::FromRoot(path) => inside_root::place(root, path, system),
            Self::Named(path) => Ok(system.resolve(path).unwrap_or_else(|_| path.clone())),
        };
        path.and_then(|path| system.replace_file(&path, baseline.write().as_bytes()))
            .map_err(Failure::of(format!("the baseline `{}` cannot be written", self.name())))
    }
}

fn parse(name: String, bytes: Vec<u8>) -> Result<Baseline, Stop> {
    let source = Source::new(name, bytes);
    Baseline::read(&source).map_err(|report| Stop::Invalid(report, Some(source.into())))
}

impl BaselineFile {
    pub(super) fn open(
        flags: &Batch,
        settings: &Settings,
        root: &Path,
        system: &dyn System,
    ) -> Result<Self, Stop> {
        let place = match &flags.baseline {
            Some(path) => Place::Named(path.clone()),
            None => Place::FromRoot(settings.baseline.as_deref().unwrap_or(BASELINE_PATH).to_owned()),
        };
        let change = match (flags.write_baseline, flags.prune_baseline) {
            (true, _) => Change::AcceptAll,
            (_, true) => Change::Prune,
            _ => Change::None,
        };
        let mut file = Self { place, baseline: Baseline::default(), change };
        if flags.no_baseline {
            return Ok(file);
        }
        let name = file.place.name();
        let is_expected = flags.baseline.is_some() || settings.baseline.is_some() || change == Change::Prune;
        if flags.staged
            && let Place::FromRoot(path) = &file.place
        {
            // What is accepted only on the disk would not be committed.
            if let Ok([GitObject::File(bytes)]) =
                git::objects(root, &[format!(":./{path}")], system).as_deref()
            {
                file.baseline = parse(name, bytes.clone())?;
            }
            return Ok(file);
        }
        if !is_expected && change == Change::None && system.kind(&root.join(BASELINE_PATH)).is_err() {
            return Ok(file);
        }
        match file
            .place
            .read(root, system)
            .map_err(Failure::of(format!("the baseline `{name}` cannot be read")))?
        {
            Some(bytes) => file.baseline = parse(name, bytes)?,
            // A document may count or cite the project's files, so this one must be there when the findings are taken.
            None if change == Change::AcceptAll => file.place.write(&file.baseline, root, system)?,
            None if is_expected => {
                return Err(Failure(format!(
                    "there is no baseline `{name}`. Make it with `--write-baseline`."
                ))
                .into());
            }
            None => {}
        }
        Ok(file)
    }

    /// Whether it has findings of a file, or is to get them.
    pub(super) fn is_about(&self, from_root: &str) -> bool {
        self.change == Change::AcceptAll || self.baseline.accepted_in(from_root).is_some()
    }

    /// Takes the accepted findings out of a report. Gives all that it had, if the baseline is about to change.
    pub(super) fn apply(
        &self,
        from_root: &str,
        report: &mut Report,
        summary: &mut Summary,
    ) -> Option<KnownFindings> {
        if !self.is_about(from_root) {
            return None;
        }
        let found = KnownFindings::of(report);
        let accepted =
            if self.change == Change::AcceptAll { &found } else { self.baseline.accepted_in(from_root)? };
        if self.change == Change::AcceptAll {
            summary.count_accepted(report);
        }
        summary.accepted = accepted.suppress(report);
        if self.change == Change::None {
            summary.stale = self.baseline.stale_entries(from_root, &found);
            return None;
        }
        Some(found)
    }

    /// `found` has the findings of each file that was checked. Entries of files that the run was not about are kept.
    pub(super) fn finish(
        &self,
        shared: &Shared,
        mut found: Vec<(String, KnownFindings)>,
        inputs: &Inputs,
        summary: &mut Summary,
        system: &dyn System,
    ) -> Result<(), Failure> {
        for document in self.documents_gone(shared, inputs, system) {
            found.push((document.to_owned(), KnownFindings::default()));
        }
        if self.change == Change::None {
            summary.stale.extend(
                found.iter().flat_map(|(document, none)| self.baseline.stale_entries(document, none)),
            );
            return Ok(());
        }
        let mut changed = self.baseline.clone();
        for (document, findings) in found {
            if self.change == Change::AcceptAll {
                changed.accept(&document, findings);
            } else {
                changed.prune(&document, &findings);
            }
        }
        self.place.write(&changed, &shared.root, system)?;
        let (added, removed) = changed.difference_from(&self.baseline);
        summary
            .notes
            .push(("Wrote", format!("{}: {added} added, {removed} removed", quoted(&self.place.name()))));
        Ok(())
    }

    /// Those with entries that lay in a folder of this run, and have since been deleted or excluded for good.
    fn documents_gone(&self, shared: &Shared, inputs: &Inputs, system: &dyn System) -> Vec<&str> {
        let checked: HashSet<&str> =
            inputs.files.iter().filter_map(|input| input.from_root.as_deref()).collect();
        let mut gone = Vec::new();
        for document in self.baseline.documents().filter(|document| !checked.contains(document)) {
            let is_in_run = inputs.folders.iter().any(|folder| Path::new(document).starts_with(folder));
            let is_excluded = shared.settings.excludes(document) || shared.settings.ignores(document);
            if is_in_run && (is_excluded || system.kind(&shared.root.join(document)).is_err()) {
                gone.push(document);
            }
        }
        if !gone.is_empty() {
            let left_out = not_checked_out(&shared.root, system);
            gone.retain(|document| !left_out.contains(*document));
        }
        gone
    }
}
