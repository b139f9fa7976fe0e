//! What the workspace cannot speak for: the system's paths, ignored and built files, submodules, libraries.

use crate::claims::facts::{Pending, ProjectFacts};
use crate::claims::reason::ReasonCode;
use crate::code::{extension, is_source};
use crate::workspace::{File, join, split};

const BUILT: &[&str] = &[
    "node_modules", "dist", "build", "target", "out", "coverage", ".next", "__pycache__", ".venv", "venv",
    "vendor", ".git", "tmp", "site-packages", ".cache", "bin", "obj", "generated",
];

const LIBRARY_OWNERS: &[&str] = &[
    "std", "core", "alloc", "Self", "self", "this", "super", "Vec", "String", "Option", "Result", "Box",
    "Arc", "Rc", "HashMap", "Default", "Iterator", "Duration", "Path", "JSON", "Object", "Array", "Math",
    "Promise", "Date", "Number", "Map", "Set", "System",
];

pub(in crate::claims) fn is_library_owner(name: &str) -> bool {
    LIBRARY_OWNERS.contains(&name)
}

impl ProjectFacts<'_> {
    /// Why a path that is not in the workspace may be real all the same. `cites` tells that lines are given.
    pub(in crate::claims) fn outside(
        &self,
        written: &str,
        cites: bool,
    ) -> Result<Option<ReasonCode>, Pending> {
        let mut candidates = self.candidates(written);
        // If its folder is there from one start, that is the start meant.
        if let Some(meant) = candidates
            .iter()
            .find(|path| path.contains('/') && written.contains('/') && self.files.is_folder(split(path).0))
        {
            candidates = vec![meant.clone()];
        }
        let first = written.trim_start_matches("./").split('/').next().unwrap_or_default();
        let is_rooted = self.is_rooted(written);
        if first.starts_with('~')
            || first.ends_with(':')
            || (written.starts_with('/') && !is_rooted)
            || candidates.is_empty()
        {
            return Ok(Some(ReasonCode::OutsideWorkspace));
        }
        for path in &candidates {
            let folders = || path.match_indices('/').map(|(end, _)| &path[..end]);
            folders()
                .filter_map(|folder| self.files.listed(folder))
                .try_for_each(|folder| self.require(folder, self.files.get(folder)))?;
            if folders().chain([&**path]).any(|part| *self.files.get(part) != File::Missing) {
                return Ok(Some(ReasonCode::UncheckedFolder));
            }
            let is_built = |folder: &str| BUILT.contains(&split(folder).1) && !self.files.is_folder(folder);
            if folders().any(is_built) || (written.ends_with('/') && is_built(path)) {
                return Ok(Some(ReasonCode::BuildOutput));
            }
            if self.settings.ignores(path) {
                return Ok(Some(ReasonCode::SettingsIgnored));
            }
        }
        for path in &candidates {
            if self.is_git_ignored(path, written.ends_with('/'))? {
                return Ok(Some(ReasonCode::GitIgnored));
            }
        }
        if self.submodules()?.iter().any(|folder| {
            !self.files.is_folder(folder)
                && candidates.iter().any(|path| join(path, "x").starts_with(&format!("{folder}/")))
        }) {
            return Ok(Some(ReasonCode::Submodule));
        }
        let name = split(written.trim_end_matches('/')).1;
        // With the right name and another extension, it is a slip and not another project's file.
        let is_foreign = is_source(name) && !self.has_extension(extension(name));
        let parents = self.resolve(split(written).0);
        let has_namesake = self
            .files
            .named_like(name)
            .any(|other| parents.contains(&split(other).0) || (name == written && !cites));
        let has_gap =
            || self.submodules().map(|folders| folders.iter().any(|folder| !self.files.is_folder(folder)));
        let after_top =
            written.split_once('/').map(|(_, rest)| rest).filter(|rest| rest.contains('/') && !is_rooted);
        Ok(match () {
            _ if is_foreign && !has_namesake && (!is_rooted || has_gap()?) => Some(ReasonCode::OtherLanguage),
            _ if is_rooted => None,
            _ if first.starts_with('.') && !first.ends_with('.') && name != first => {
                Some(ReasonCode::ToolFolder)
            }
            _ if after_top.is_some_and(|rest| self.files.listed(rest).is_some()) => {
                Some(ReasonCode::ProjectNamePrefix)
            }
            _ => None,
        })
    }
}
