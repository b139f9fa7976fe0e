//! The project's files as git's index or a commit has them.
//!
//! They are the disk's, but for those that differ. So ignored files, such as build output, are the same in every state
//! of the project, and two states can be compared.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use groundcheck::{Entry, FileError, FileSystem, GitObject, Removal, SETTINGS_PATH};

use crate::disk::{Disk, as_text};
use crate::git;
use crate::system::System;

/// Starting git costs as much as reading many small files, so the next ones are read along with the one that is needed.
const FILES_READ_AT_ONCE: usize = 64;
const NO_FILE_MODE: &str = "000000";

/// Where a tree of git differs from the disk. Paths are from the root.
pub(crate) struct Differences {
    /// None for the index.
    commit: Option<String>,
    /// The hash of each file that the disk lacks, or may have with other content. None for a link.
    stored: BTreeMap<String, Option<String>>,
    /// What only the disk has.
    absent: BTreeSet<String>,
}

impl Differences {
    /// Those of a commit, given by its hash, or else of the index.
    pub(crate) fn of(root: &Path, commit: Option<&str>, system: &dyn System) -> io::Result<Self> {
        let verb = if commit.is_some() { "diff-index" } else { "diff-files" };
        let mut arguments =
            vec![verb, "--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--ignore-submodules"];
        arguments.extend(commit);
        arguments.push("--");
        let changed = system.git(root, &arguments, b"")?;
        let untracked = system.git(root, &["ls-files", "-z", "--others", "--exclude-standard"], b"")?;

        let mut differences =
            Self { commit: commit.map(str::to_owned), stored: BTreeMap::new(), absent: BTreeSet::new() };
        for path in String::from_utf8_lossy(&untracked).split_terminator('\0') {
            differences.absent.insert(path.trim_end_matches('/').to_owned());
        }
        let changed = String::from_utf8_lossy(&changed);
        let mut fields = changed.split('\0');
        // Each is `:OLD_MODE NEW_MODE OLD_HASH NEW_HASH STATUS`, and then a path.
        while let (Some(facts), Some(path)) = (fields.next(), fields.next()) {
            let facts = Vec::from_iter(facts.trim_start_matches(':').split(' '));
            let [mode, _, hash, ..] = facts[..] else { continue };
            if mode == NO_FILE_MODE {
                differences.absent.insert(path.to_owned());
            } else {
                let hash = if mode.starts_with("100") { Some(hash.to_owned()) } else { None };
                differences.stored.insert(path.to_owned(), hash);
            }
        }
        // Every state is checked with today's settings, or a change to them would seem to make claims false.
        differences.stored.remove(SETTINGS_PATH);
        differences.absent.remove(SETTINGS_PATH);
        Ok(differences)
    }

    /// The stored files from a folder downwards, each without that folder.
    fn stored_below(&self, folder: &str) -> impl Iterator<Item = &str> {
        let prefix = prefix_of(folder);
        let from_there = self.stored.range::<str, _>((Bound::Included(&*prefix), Bound::Unbounded));
        from_there.map_while(move |(path, _)| path.strip_prefix(&prefix))
    }

    fn has_absent_below(&self, folder: &str) -> bool {
        let prefix = prefix_of(folder);
        let mut from_there = self.absent.range::<str, _>((Bound::Included(&*prefix), Bound::Unbounded));
        from_there.next().is_some_and(|path| path.starts_with(&prefix))
    }

    /// What the tree has at a path, if that need not be what the disk has.
    fn entry(&self, path: &str) -> Option<Result<Entry, FileError>> {
        match self.stored.get(path) {
            Some(Some(_)) => Some(Ok(Entry::File)),
            // A link that has changed is not followed, so what is said of it is left unchecked.
            Some(None) => Some(Ok(Entry::Other)),
            None if self.stored_below(path).next().is_some() => Some(Ok(Entry::Folder)),
            None if self.absent.contains(path) => Some(Err(FileError::NotFound)),
            None => None,
        }
    }
}

fn prefix_of(folder: &str) -> String {
    if folder.is_empty() { String::new() } else { format!("{folder}/") }
}

pub(crate) struct GitTree<'a> {
    system: &'a dyn System,
    disk: Disk<'a>,
    root: PathBuf,
    differences: Arc<Differences>,
    /// The stored files that were read last.
    read_ahead: RefCell<HashMap<String, Vec<u8>>>,
}

impl<'a> GitTree<'a> {
    pub(crate) fn new(root: &Path, differences: Arc<Differences>, system: &'a dyn System) -> Self {
        let mut disk = Disk::new(root, system);
        if let Some(commit) = &differences.commit {
            disk = disk.at_revision(commit);
        }
        Self { system, disk, root: root.to_owned(), differences, read_ahead: RefCell::default() }
    }

    /// A path of the host as one from the root, whether or not the disk has it. A link in its last part is not followed.
    fn path_from_root(&self, path: &str) -> Option<String> {
        let path = Path::new(path);
        if let Ok(inside) = path.strip_prefix(&self.root)
            && !inside.iter().any(|part| part == "..")
        {
            return Some(as_text(inside));
        }
        // `.` and `..` have no name to keep.
        let kept_parts = usize::from(path.file_name().is_some());
        let (real, rest) = path.ancestors().skip(kept_parts).find_map(|folder| {
            Some((self.disk.real_path(&as_text(folder)).ok()?, path.strip_prefix(folder).ok()?))
        })?;
        let whole = Path::new(&real).join(rest);
        Some(as_text(whole.strip_prefix(as_text(&self.root)).ok()?))
    }

    fn in_root(&self, path: &str) -> String {
        as_text(&PathBuf::from_iter(self.root.join(path).components()))
    }

    fn differing_entry(&self, path: &str) -> Option<(String, Result<Entry, FileError>)> {
        let inside = self.path_from_root(path)?;
        let entry = self.differences.entry(&inside)?;
        Some((inside, entry))
    }

    fn read_stored(&self, path: &str) -> Result<Vec<u8>, FileError> {
        let mut read_ahead = self.read_ahead.borrow_mut();
        if !read_ahead.contains_key(path) {
            let next = self.differences.stored.range::<str, _>((Bound::Included(path), Bound::Unbounded));
            let files = next.filter_map(|(path, hash)| Some((path.clone(), hash.clone()?)));
            let (paths, hashes): (Vec<String>, Vec<String>) = files.take(FILES_READ_AT_ONCE).unzip();
            let objects = git::objects(&self.root, &hashes, self.system)
                .map_err(|error| FileError::Refused(format!("cannot be read from git: {error}")))?;
            read_ahead.clear();
            for (path, object) in paths.into_iter().zip(objects) {
                if let GitObject::File(bytes) = object {
                    read_ahead.insert(path, bytes);
                }
            }
        }
        read_ahead.get(path).cloned().ok_or_else(|| FileError::Refused("is not in this clone".to_owned()))
    }

    /// Whether a folder of the disk has only files that the tree lacks. Git has no empty folders.
    fn is_emptied(&self, folder: &str) -> bool {
        self.differences.has_absent_below(folder)
            && self.list(&self.in_root(folder)).is_ok_and(|entries| entries.is_empty())
    }
}

impl FileSystem for GitTree<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, FileError> {
        let Some((inside, entry)) = self.differing_entry(path) else {
            if self.disk.entry(path) == Ok(Entry::Link)
                && let Ok(target) = self.disk.real_path(path)
            {
                return self.read(&target);
            }
            return self.disk.read(path);
        };
        match entry? {
            Entry::File => self.read_stored(&inside),
            Entry::Folder => Err(FileError::IsFolder),
            _ => Err(FileError::Refused("is a link that differs from the disk's".to_owned())),
        }
    }

    fn list(&self, folder: &str) -> Result<Vec<(String, Entry)>, FileError> {
        let Some(inside) = self.path_from_root(folder) else { return self.disk.list(folder) };
        let mut entries = BTreeMap::new();
        for below in self.differences.stored_below(&inside) {
            // Its kind is looked up below.
            entries.insert(below.split('/').next().unwrap_or(below).to_owned(), Entry::Other);
        }
        match self.disk.list(folder) {
            Ok(on_disk) => entries.extend(on_disk),
            Err(error) if entries.is_empty() => return Err(error),
            Err(_) => {}
        }
        let mut listed = Vec::new();
        for (name, on_disk) in entries {
            let path = prefix_of(&inside) + &name;
            match self.differences.entry(&path) {
                Some(Ok(entry)) => listed.push((name, entry)),
                Some(Err(_)) => {}
                None if on_disk == Entry::Folder && self.is_emptied(&path) => {}
                None => listed.push((name, on_disk)),
            }
        }
        Ok(listed)
    }

    fn entry(&self, path: &str) -> Result<Entry, FileError> {
        match self.differing_entry(path) {
            Some((_, entry)) => entry,
            None => self.disk.entry(path),
        }
    }

    fn real_path(&self, path: &str) -> Result<String, FileError> {
        match self.differing_entry(path) {
            Some((inside, entry)) => entry.map(|_| self.in_root(&inside)),
            None => self.disk.real_path(path),
        }
    }

    fn commit_has(&self, commit: &str, path: &str) -> bool {
        self.disk.commit_has(commit, path)
    }

    fn removals(&self) -> Vec<Vec<Removal>> {
        self.disk.removals()
    }

    fn git_objects(&self, names: &[String]) -> Option<Vec<GitObject>> {
        self.disk.git_objects(names)
    }
}
