//! What only git knows.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use groundcheck::{File, Workspace};

use crate::Failure;
use crate::system::System;

/// Whether a commit, given by its full hash, has a file. `path` is from the root.
pub(crate) fn has_file(root: &Path, commit: &str, path: &str, system: &dyn System) -> bool {
    let question = format!("{commit}^{{commit}}:./{path}\n");
    commit.bytes().all(|byte| byte.is_ascii_hexdigit())
        && system
            .git(root, &["cat-file", "--batch-check=%(objecttype)"], question.as_bytes())
            .is_ok_and(|answer| answer.trim_ascii() == b"blob")
}

/// The files of one commit, below the root.
pub(crate) struct Commit {
    root: PathBuf,
    /// Each path with its object. A submodule and a link have none.
    objects: HashMap<String, Option<String>>,
}

impl Commit {
    pub(crate) fn open(root: &Path, revision: &str, system: &dyn System) -> Result<Self, Failure> {
        let failure = || Failure::of(format!("the commit `{revision}` cannot be read"));
        let hash = system
            .git(root, &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")], b"")
            .map_err(failure())?;
        let listing = system
            .git(root, &["ls-tree", "-r", "-z", String::from_utf8_lossy(&hash).trim()], b"")
            .map_err(failure())?;
        let entry = |line: &str| {
            let (facts, path) = line.split_once('\t')?;
            Some((
                // As a workspace names it.
                path.replace('\\', "/"),
                facts.rsplit(' ').next().filter(|_| facts.starts_with("100")).map(str::to_owned),
            ))
        };
        Ok(Self {
            root: root.to_owned(),
            objects: String::from_utf8_lossy(&listing).split('\0').filter_map(entry).collect(),
        })
    }

    pub(crate) fn listing(&self) -> Result<Workspace, Failure> {
        let mut files = Workspace::default();
        for (path, object) in &self.objects {
            files.set(path, if object.is_some() { File::Unread } else { File::Outside }).map_err(Failure)?;
        }
        Ok(files)
    }

    /// All with one run of git.
    pub(crate) fn read(&self, paths: &[&String], system: &dyn System) -> Result<Vec<File>, Failure> {
        let question: String = paths
            .iter()
            .map(|path| {
                format!("{}\n", self.objects.get(*path).and_then(Option::as_deref).unwrap_or_default())
            })
            .collect();
        let answer = system
            .git(&self.root, &["cat-file", "--batch=%(objectsize)"], question.as_bytes())
            .map_err(Failure::of("the commit's files cannot be read"))?;
        let mut rest = &answer[..];
        let mut next = || {
            let (header, after) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
            rest = after;
            let (content, after) =
                rest.split_at_checked(str::from_utf8(header).ok()?.trim().parse().ok()?)?;
            rest = after.get(1..)?;
            Some(File::Content(content.to_vec()))
        };
        Ok(paths.iter().map(|_| next().unwrap_or(File::Refused("is not in this clone".to_owned()))).collect())
    }
}
