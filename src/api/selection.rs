//! Decides for one file of a folder whether it is checked, from the settings, its name and where it leads.

use super::find_inputs::SkipReason;
use super::selection_by_content::{reason_by_content, reason_by_path};
use crate::util::glob::Glob;
use crate::workspace::path::{child, relative_to};
use crate::workspace::settings::Settings;
use crate::workspace::{Entry, File, FileError, Tree};

#[derive(PartialEq, Eq)]
pub(super) enum Choice {
    Check,
    /// A link, which is checked unless its target is. `target` is the host's path.
    CheckLink {
        target: String,
    },
    Skip(SkipReason),
    /// It is ignored, another repository, or an empty folder.
    NotInProject,
    /// The host has yet to give it.
    NeedsContent,
}

pub(super) struct Selector<'a> {
    pub tree: &'a Tree<'a>,
    /// The folder that is searched, as the host names it, with links resolved.
    pub folder: &'a str,
    pub settings: Settings,
    /// The request's own globs.
    pub exclude: Vec<Glob>,
}

impl Selector<'_> {
    /// `path` is from the folder, and `listed` is what the listing has there.
    pub(super) fn choose(&self, path: &str, listed: &File) -> Choice {
        let whole = child(self.folder, path);
        if *listed == File::Outside {
            return self.choose_unentered(&whole);
        }
        if self.is_excluded(&whole) {
            return Choice::Skip(SkipReason::Excluded);
        }
        // A folder that cannot be listed may have inputs, so it is given to `check`, which says why it fails.
        if matches!(listed, File::Refused(_)) {
            return Choice::Check;
        }
        if let Some(reason) = reason_by_path(self.inner_path(&whole).unwrap_or(path)) {
            return Choice::Skip(reason);
        }
        match self.tree.host.entry(&whole) {
            Ok(Entry::Link) => self.choose_link(path, &whole),
            Err(FileError::NotFound) => Choice::Skip(SkipReason::NotCheckedOut),
            _ => self.choose_by_content(path, &whole),
        }
    }

    /// Of all that the listing did not look into, only a link can be the project's own.
    fn choose_unentered(&self, whole: &str) -> Choice {
        if self.tree.host.entry(whole) != Ok(Entry::Link) {
            return Choice::NotInProject;
        }
        let target = self.target_inside(whole).and_then(|target| self.tree.host.entry(&target).ok());
        match target {
            // The listing has such a link as a file, unless it is ignored.
            Some(Entry::File) => Choice::NotInProject,
            _ if self.is_excluded(whole) => Choice::Skip(SkipReason::Excluded),
            Some(Entry::Folder) => Choice::Skip(SkipReason::LinkToFolder),
            _ => Choice::Skip(SkipReason::LinkOutside),
        }
    }

    fn choose_link(&self, path: &str, whole: &str) -> Choice {
        let Some(target) = self.target_inside(whole) else { return Choice::Skip(SkipReason::LinkOutside) };
        if self.is_excluded(&target) {
            return Choice::Skip(SkipReason::Excluded);
        }
        match self.choose_by_content(path, &target) {
            Choice::Check => Choice::CheckLink { target },
            other => other,
        }
    }

    /// The content is at the host's path `stored_at`, which is no link.
    fn choose_by_content(&self, path: &str, stored_at: &str) -> Choice {
        let whole = child(self.folder, path);
        let name = self.inner_path(&whole).unwrap_or(path);
        match self.tree.read_bytes(stored_at) {
            Ok(bytes) => reason_by_content(name, bytes).map_or(Choice::Check, Choice::Skip),
            Err(FileError::NotRead) => Choice::NeedsContent,
            // It may be an input, and `check` says why it cannot be read.
            Err(_) => Choice::Check,
        }
    }

    /// A host's path from the project's root, or from the folder if that lies elsewhere.
    fn inner_path<'p>(&self, whole: &'p str) -> Option<&'p str> {
        relative_to(&self.tree.root, whole).or_else(|| relative_to(self.folder, whole))
    }

    fn target_inside(&self, link: &str) -> Option<String> {
        self.tree.host.real_path(link).ok().filter(|target| self.inner_path(target).is_some())
    }

    fn is_excluded(&self, whole: &str) -> bool {
        let by_settings = |path| self.settings.ignores(path) || self.settings.excludes(path);
        relative_to(&self.tree.root, whole).is_some_and(by_settings)
            || self.inner_path(whole).is_some_and(|path| self.exclude.iter().any(|glob| glob.covers(path)))
    }
}
