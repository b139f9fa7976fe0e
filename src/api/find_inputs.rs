//! Which files of a folder are to be checked, and why the others are not.

use serde::{Deserialize, Serialize};

use super::context::Context;
use super::detect::may_be_checkable;
use super::rejection::Rejection;
use super::request::Verb;
use super::run::Answer;
use crate::report::{Collector, Kind, Outline, Report, Table};
use crate::util::wording::{counted, quoted_path};
use crate::workspace::path::{child, relative_to};
use crate::workspace::settings::Settings;
use crate::workspace::{File, Listing};

/// Lists the files in a folder that are worth giving to `check`.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FindInputs {
    /// The folder.
    pub path: String,
    /// Globs for files to skip, as in `.gitignore`, besides those in the settings.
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
}

impl SkipReason {
    /// The reason in a few words, to follow a number of files.
    pub fn text(self) -> &'static str {
        match self {
            Self::Excluded => "excluded",
            Self::SessionLog => "with a session log",
            Self::OtherKind => "of no kind that can be checked",
            Self::KnownUncheckable => "already known not to be checkable in full",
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
        // A host with no files is not asked for git's own, nor for the settings.
        if !context.files.is_given {
            return Ok(FoundInputs::default().answer(&self.path, context));
        }
        let tree = &context.files.working_tree;
        let real = tree.host.real_path(&self.path).map_err(|error| Rejection::of_file(&self.path, error))?;
        let listing = context.with_files(|| Listing::of_project(&real, tree)).await;
        let listing = listing.map_err(Rejection::of_listing)?;
        // Settings that cannot be used are reported with each document.
        let settings = context.with_files(|| settings(context)).await.unwrap_or_default();
        let from_root = relative_to(&tree.root, &real);
        let is_ignored = |path: &str| from_root.is_some_and(|folder| settings.ignores(&child(folder, path)));
        let stays_inside = |path: &str| {
            let target = tree.host.real_path(&child(&real, path));
            target.is_ok_and(|target| relative_to(&real, &target).is_some())
        };
        let is_input = |path: &&str| match listing.files.get(path) {
            File::Unread => may_be_checkable(path) && !is_ignored(path) && stays_inside(path),
            // A folder that cannot be listed may have inputs, so it is given to `check`, which says why it fails.
            File::Refused(_) => !is_ignored(path),
            _ => false,
        };
        let shown_folder = if self.path == "." { "" } else { &self.path };
        let paths = listing.files.paths().filter(is_input).map(|path| child(shown_folder, path)).collect();
        Ok(FoundInputs { paths, ..FoundInputs::default() }.answer(&self.path, context))
    }
}
