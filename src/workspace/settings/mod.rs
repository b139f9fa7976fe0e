//! `groundcheck.json`: a project's own names, the paths to leave alone, and how each document is to be checked.

mod read;

use regex_lite::Regex;

#[cfg(feature = "schema")]
pub(crate) use self::read::SETTINGS;
pub(crate) use self::read::SETTINGS_INVALID;
use crate::report::{Code, Severity};
use crate::source::Location;
use crate::util::glob::Glob;

/// Where the settings are, from the project's root.
pub const SETTINGS_PATH: &str = "groundcheck.json";

/// A kind of name that a project declares.
pub(crate) struct Names {
    pub pattern: Regex,
    /// Where such a name must exist. Each has `{name}` in it.
    pub paths: Vec<String>,
    pub kind: Option<String>,
}

/// A project's settings. Without the file, they change nothing.
#[derive(Default)]
#[doc(hidden)]
pub struct Settings {
    /// Whether the hook also checks an agent's final answers.
    pub checks_final_answers: bool,
    pub(crate) names: Vec<Names>,
    /// The baseline's path from the root.
    pub baseline: Option<String>,
    ignore: Vec<Glob>,
    exclude: Vec<Glob>,
    /// What holds for a document unless an override says otherwise.
    general: DocumentSettings,
    overrides: Vec<Override>,
}

/// What can be set for some documents only. What is not set is left as it was.
#[derive(Default)]
struct DocumentSettings {
    /// None turns a code off.
    severities: Vec<(String, Option<Severity>)>,
    is_excluded: Option<bool>,
    is_at_own_commit: Option<bool>,
    base: Option<Base>,
    kind: Option<DocumentKind>,
}

/// The folder that a document's paths and commands start from.
struct Base {
    /// From the root. Empty for the root itself.
    folder: String,
    /// Where the settings name it.
    location: Location,
}

/// Whose files a document speaks of, and of what time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DocumentKind {
    /// This project's, as they are.
    Internal,
    /// Its reader's.
    Guide,
    /// Those of whichever project an agent runs it in.
    Prompt,
    /// This project's, as they once were.
    History,
    /// Nobody's: it is test data or a template.
    Sample,
}

struct Override {
    files: Vec<Glob>,
    settings: DocumentSettings,
}

impl Settings {
    /// Whether a path from the root is one to leave alone: claims about it are not checked, and nor is it.
    pub fn ignores(&self, path: &str) -> bool {
        self.ignore.iter().any(|glob| glob.covers(path))
    }

    /// Whether the file at a path from the root is not to be checked. Claims about it still are.
    pub fn excludes(&self, path: &str) -> bool {
        let by_override = self.layers(Some(path)).find_map(|layer| layer.is_excluded);
        by_override.unwrap_or_else(|| self.exclude.iter().any(|glob| glob.covers(path)))
    }

    /// Whether the document at a path from the root is held against the commit that it was written at.
    pub fn is_at_own_commit(&self, document: &str) -> bool {
        self.layers(Some(document)).find_map(|layer| layer.is_at_own_commit) == Some(true)
    }

    /// The folder that a document's paths and commands start from, unless that is the root.
    pub(crate) fn base(&self, document: Option<&str>) -> Option<&str> {
        self.stated_base(document).map(|base| &*base.folder).filter(|folder| !folder.is_empty())
    }

    fn stated_base(&self, document: Option<&str>) -> Option<&Base> {
        self.layers(document).find_map(|layer| layer.base.as_ref())
    }

    /// None if it is left to be guessed.
    pub(crate) fn kind(&self, document: Option<&str>) -> Option<DocumentKind> {
        self.layers(document).find_map(|layer| layer.kind)
    }

    /// The severity of a code in the document at a path from the root. None if it is turned off.
    pub(crate) fn severity(&self, code: &Code, document: Option<&str>) -> Option<Severity> {
        let mut chosen = self.layers(document).flat_map(|layer| &layer.severities);
        chosen.find(|(known, _)| known == code.code).map_or(Some(code.severity), |(_, severity)| *severity)
    }

    /// The settings that hold for a document, the strongest first: a later override wins over an earlier one.
    fn layers(&self, document: Option<&str>) -> impl Iterator<Item = &DocumentSettings> {
        let applies = move |entry: &&Override| {
            document.is_some_and(|path| entry.files.iter().any(|glob| glob.covers(path)))
        };
        self.overrides.iter().rev().filter(applies).map(|entry| &entry.settings).chain([&self.general])
    }
}
