//! Which files of a folder are to be checked, and why the others are not.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::context::Context;
use super::rejection::Rejection;
use super::request::Verb;
use super::run::Answer;
use super::selection::{Choice, Selector};
use crate::report::{Collector, Kind, Outline, Report, Table};
use crate::util::glob::Glob;
use crate::util::wording::{counted, quoted, quoted_path};
use crate::workspace::path::{child, relative_to};
use crate::workspace::settings::Settings;
use crate::workspace::{Listing, ProjectFiles, Workspace};

/// About what it costs to look at one file, in the units of [`Pace`](crate::util::job::Pace).
const WORK_PER_FILE: usize = 200;

/// Lists the files in a folder that are worth giving to `check`.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FindInputs {
    /// The folder.
    pub path: String,
    /// Globs for files to skip, as in a `.gitignore` at the project's root, besides those in the settings.
    #[serde(default)]
    pub exclude: Vec<String>,
}

/// The `details` of a report that lists the inputs which a path stands for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FoundInputs {
    /// Their paths, in byte order.
    pub paths: Vec<String>,
    /// The folder that they were found in, which each must stay `within`.
    pub within: Option<String>,
    /// For the sidecars of a payload: the payload, which is `forPayload` when they are verified.
    pub payload: Option<String>,
    /// The project's other files in the folder, by why they are not to be checked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<SkippedFiles>,
}

/// The files that are skipped for one reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct SkippedFiles {
    /// Why.
    pub reason: SkipReason,
    /// How many they are.
    pub count: u64,
    /// Their paths, in byte order. Empty for `otherKind`, which most files of a project are.
    pub paths: Vec<String>,
}

/// Why a file is not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum SkipReason {
    /// The settings or the request exclude it.
    Excluded,
    /// It is a session log, which is history and cannot be mended.
    SessionLog,
    /// It is of no kind that can be checked, as most code, data and images are.
    OtherKind,
    /// It cannot be checked in full, and that is accepted: by the baseline, or since it was so before a change.
    KnownUncheckable,
    /// It is a document or a statechart in a format that is not read, such as AsciiDoc or a notebook.
    FormatNotRead,
    /// It is plain text that is no document: a list, a log, a licence or data for a test.
    NotADocument,
    /// It is a diagram in Mermaid, PlantUML or Graphviz that is no state machine.
    OtherDiagram,
    /// It is code with an XState machine that is put together when the code runs, or that has a history state.
    MachineNotReadable,
    /// It is a test, a bundle or another project's code, with a machine in it.
    MachineNotOwn,
    /// It is a link to a file that is checked under another name.
    LinkToChecked,
    /// It is a link to a folder, whose files count where they are.
    LinkToFolder,
    /// It is a link that leads outside the project, or nowhere.
    LinkOutside,
    /// It is tracked, but a sparse checkout leaves it out.
    NotCheckedOut,
}

impl SkipReason {
    /// The reason in a few words, to follow a number of files.
    pub fn text(self) -> &'static str {
        match self {
            Self::Excluded => "excluded",
            Self::SessionLog => "with a session log",
            Self::OtherKind => "of no kind that can be checked",
            Self::KnownUncheckable => "already known not to be checkable in full",
            Self::FormatNotRead => "in a format that is not read",
            Self::NotADocument => "with text that is no document",
            Self::OtherDiagram => "with a diagram that is no state machine",
            Self::MachineNotReadable => "with a machine that cannot be read from its code",
            Self::MachineNotOwn => "with a machine in a test or in built code",
            Self::LinkToChecked => "linked to a file that is checked",
            Self::LinkToFolder => "linked to a folder",
            Self::LinkOutside => "linked to nothing in the project",
            Self::NotCheckedOut => "left out by the sparse checkout",
        }
    }
}

impl FoundInputs {
    /// The details of a report, if it lists inputs.
    pub fn of(report: &Report) -> Option<Self> {
        if report.kind == Kind::Inputs { report.details.typed() } else { None }
    }

    /// `searched` is the path that the request named.
    pub(super) fn answer(&self, searched: &str, context: &Context) -> Answer {
        let mut findings = Collector::default();
        if context.files.is_partial() {
            findings.cannot_list(searched);
        }
        findings.finish(Kind::Inputs, self).into()
    }
}

pub(super) fn inputs_outline(report: &Report) -> Outline {
    let paths = FoundInputs::of(report).unwrap_or_default().paths;
    let table = Table::of(&["path"], paths.iter().map(|path| vec![quoted_path(path)]).collect());
    Outline { table, ..Outline::in_full(report, &counted(paths.len() as u64, "input"), []) }
}

#[cfg(feature = "claims")]
fn settings(context: &Context) -> Option<Settings> {
    crate::claims::settings(&context.files)
}

/// The settings name that checker's codes, so they cannot be read without it.
#[cfg(not(feature = "claims"))]
fn settings(_: &Context) -> Option<Settings> {
    None
}

impl Verb for FindInputs {
    const KIND: Kind = Kind::Inputs;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let exclude = self.exclude.iter().map(|pattern| exclusion_glob(pattern)).collect::<Result<_, _>>()?;
        // A host with no files is not asked for git's own, nor for the settings.
        if !context.files.is_given {
            return Ok(FoundInputs::default().answer(&self.path, context));
        }
        let tree = &context.files.working_tree;
        let real = tree.host.real_path(&self.path).map_err(|error| Rejection::of_file(&self.path, error))?;
        let listed = context.with_files(|| list(&real, &context.files)).await;
        let (listing, folder_in_listing) = listed.map_err(Rejection::of_listing)?;
        // Settings that cannot be used are reported with each document.
        let settings = context.with_files(|| settings(context)).await.unwrap_or_default();
        let selector = Selector { tree, folder: &real, settings, exclude };

        let mut choices = Vec::new();
        for listed in listing.below(folder_in_listing) {
            let path = relative_to(folder_in_listing, listed).unwrap_or(listed);
            let file = listing.get(listed);
            choices.push((path, listed, selector.choose(path, file)));
            context.pace.spend(WORK_PER_FILE).await;
        }
        let choose_again = || {
            for (path, listed, choice) in &mut choices {
                if *choice == Choice::NeedsContent {
                    *choice = selector.choose(path, listing.get(listed));
                }
            }
        };
        context.with_files(choose_again).await;

        let choices = choices.into_iter().map(|(path, _, choice)| (path, choice)).collect();
        let shown_folder = if self.path == "." { "" } else { &self.path };
        Ok(gather(choices, &real, shown_folder).answer(&self.path, context))
    }
}

pub(crate) fn exclusion_glob(pattern: &str) -> Result<Glob, Rejection> {
    match Glob::new(pattern) {
        Some(glob) if !pattern.trim().is_empty() => Ok(glob),
        _ => Err(Rejection::of_option(
            format!("{} in `exclude` is not a glob", quoted(pattern)),
            "Write it as a line of `.gitignore`.",
        )),
    }
}

/// A listing that has the files of a folder, and the folder's path in it. The error is a message.
fn list<'f>(folder: &'f str, files: &ProjectFiles) -> Result<(Workspace, &'f str), String> {
    let tree = &files.working_tree;
    // Inputs are those of the working tree, also when they are held against a commit.
    if !files.is_at_commit()
        && let Some(from_root) = relative_to(&tree.root, folder)
        && let Ok(Some(listing)) = files.listing()
        && listing.below(from_root).next().is_some()
    {
        return Ok((listing, from_root));
    }
    // The project's listing lacks a folder that is ignored, is another repository, or lies elsewhere.
    Ok((Listing::of_project(folder, tree)?.files, ""))
}

/// `choices` are by the paths from the folder, in byte order. The host calls the folder `real`, and the caller `shown`.
fn gather(choices: Vec<(&str, Choice)>, real: &str, shown: &str) -> FoundInputs {
    let checked = choices.iter().filter(|(_, choice)| *choice == Choice::Check);
    let mut checked: HashSet<String> = checked.map(|(path, _)| child(real, path)).collect();
    let mut found = FoundInputs::default();
    let mut skipped = BTreeMap::new();
    for (path, choice) in choices {
        let reason = match choice {
            Choice::NotInProject => continue,
            Choice::Skip(reason) => reason,
            Choice::CheckLink { ref target } if !checked.insert(target.clone()) => SkipReason::LinkToChecked,
            // A file that the host never gave may be an input.
            Choice::Check | Choice::CheckLink { .. } | Choice::NeedsContent => {
                found.paths.push(child(shown, path));
                continue;
            }
        };
        let files = skipped.entry(reason).or_insert(SkippedFiles { reason, count: 0, paths: Vec::new() });
        files.count += 1;
        if reason != SkipReason::OtherKind {
            files.paths.push(child(shown, path));
        }
    }
    found.skipped = skipped.into_values().collect();
    found
}
