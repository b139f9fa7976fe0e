//! The working tree as a workspace: listed at once, and read as a check needs it.

use std::io;
use std::path::Path;

use groundcheck::{File, Report, Workspace};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::input::MOST_BYTES;
use crate::places::folder_of;
use crate::system::{Entry, System};
use crate::{Failure, confined};

/// Every path below the root, which is resolved. What git ignores is there as [`File::Outside`], and not entered.
pub(crate) fn list(root: &Path, system: &dyn System) -> Result<Workspace, Failure> {
    list_with_gaps(root, system).map(|(files, _)| files)
}

/// Folders that could not be listed, each with the reason.
pub(crate) type Gaps = Vec<(String, io::Error)>;

pub(crate) fn list_with_gaps(root: &Path, system: &dyn System) -> Result<(Workspace, Gaps), Failure> {
    // An empty listing would refute every path.
    system.list(root).map_err(Failure::of("the project's folder cannot be listed"))?;
    // A root inside a repository is under the rules of the folders above it too.
    let top = root.ancestors().position(|folder| system.kind(&folder.join(".git")).is_ok()).unwrap_or(0);
    let above: Vec<&Path> = root.ancestors().take(top + 1).collect();
    let mut rules = Vec::from_iter(rules_in(above[top], ".git/info/exclude", system));
    rules.extend(above[1..].iter().rev().filter_map(|folder| rules_in(folder, ".gitignore", system)));
    let mut walk = Walk { system, rules, files: Workspace::default(), unlisted: Vec::new() };
    walk.folder(root, "").map_err(Failure)?;
    Ok((walk.files, walk.unlisted))
}

fn rules_in(folder: &Path, name: &str, system: &dyn System) -> Option<Gitignore> {
    let path =
        Some(folder.join(name)).filter(|path| system.kind(path).is_ok_and(|kind| kind == Entry::File))?;
    let bytes = system.read_file(&path, 1 << 20).ok()?;
    let mut rules = GitignoreBuilder::new(folder);
    for line in String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines() {
        // As git does, a pattern that makes no sense is passed over.
        let _ = rules.add_line(None, line);
    }
    rules.build().ok()
}

struct Walk<'a> {
    system: &'a dyn System,
    /// The innermost last.
    rules: Vec<Gitignore>,
    files: Workspace,
    unlisted: Gaps,
}

impl Walk<'_> {
    fn folder(&mut self, folder: &Path, relative: &str) -> Result<(), String> {
        let mut entries = match self.system.list(folder) {
            Ok(entries) => entries,
            Err(error) => {
                let refused = File::Refused(format!("cannot be listed: {error}"));
                self.unlisted.push((relative.to_owned(), error));
                return self.files.set(relative, refused);
            }
        };
        entries.retain(|(name, _)| name != ".git");
        if entries.is_empty() && !relative.is_empty() {
            return self.files.set(relative, File::Outside);
        }
        let depth = self.rules.len();
        if entries.iter().any(|(name, _)| name == ".gitignore") {
            self.rules.extend(rules_in(folder, ".gitignore", self.system));
        }
        for (name, kind) in entries {
            let path = folder.join(&name);
            let inner =
                [relative, if relative.is_empty() { "" } else { "/" }, &name.to_string_lossy()].concat();
            let verdict = self
                .rules
                .iter()
                .rev()
                .map(|rules| rules.matched(&path, kind == Entry::Folder))
                .find(|verdict| !verdict.is_none());
            let leads_to_file = || self.system.resolved_kind(&path).is_ok_and(|kind| kind == Entry::File);
            match kind {
                _ if verdict.is_some_and(|verdict| verdict.is_ignore()) => {
                    self.files.set(&inner, File::Outside)?
                }
                Entry::Folder => self.folder(&path, &inner)?,
                _ => self.files.set(
                    &inner,
                    if kind == Entry::File || leads_to_file() { File::Unread } else { File::Outside },
                )?,
            }
        }
        self.rules.truncate(depth);
        Ok(())
    }
}

/// A file of the listing. That has entered no link, so only a file that is itself one can lead outside.
pub(crate) fn read(root: &Path, path: &str, system: &dyn System) -> File {
    let whole = root.join(path);
    match system.kind(&whole) {
        Ok(Entry::File) => system
            .read_file(&whole, MOST_BYTES)
            .map_or_else(|error| File::Refused(format!("cannot be read: {error}")), File::Content),
        _ => confined::below(root, path, system),
    }
}

/// Where a document is, if that is below the root. Its folder is resolved and not itself, since what it cites is
/// from where it is named.
pub(crate) fn path_from_root(path: &Path, root: &Path, system: &dyn System) -> Option<String> {
    let folder = system.resolve(&folder_of(path)).ok().filter(|_| path != Path::new("-"))?;
    Some(folder.strip_prefix(root).ok()?.join(path.file_name()?).display().to_string())
}

/// Calls a check again with the files that it needs, until it needs no more.
pub(crate) fn settle(
    files: &mut Workspace,
    read: impl Fn(&[&String]) -> Result<Vec<File>, Failure>,
    mut check: impl FnMut(&Workspace) -> Report,
) -> Result<Report, Failure> {
    loop {
        let report = check(files);
        let unread: Vec<&String> =
            report.needs.iter().filter(|path| *files.get(path) == File::Unread).collect();
        if unread.is_empty() {
            return Ok(report);
        }
        unread
            .iter()
            .zip(read(&unread)?)
            .try_for_each(|(path, file)| files.set(path, file))
            .map_err(Failure)?;
    }
}
