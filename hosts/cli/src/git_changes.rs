//! What git knows of when files changed.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::Path;

use crate::system::System;

/// The first line that git prints. None if it prints nothing, or fails.
fn first_line(root: &Path, arguments: &[&str], system: &dyn System) -> Option<String> {
    let printed = system.git(root, arguments, b"").ok()?;
    String::from_utf8_lossy(&printed).lines().next().map(str::to_owned)
}

/// The error has git's message, if git cannot be run or the root is in no repository.
pub(crate) fn require_repository(root: &Path, system: &dyn System) -> io::Result<()> {
    system.git(root, &["rev-parse", "--git-dir"], b"").map(drop)
}

/// The full hash of the commit that a name stands for. None if the clone has none.
pub(crate) fn commit_named(root: &Path, name: &str, system: &dyn System) -> Option<String> {
    first_line(
        root,
        &["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")],
        system,
    )
}

/// The last commit that the current one has in common with another. A shallow clone may not reach it.
pub(crate) fn merge_base(root: &Path, hash: &str, system: &dyn System) -> Option<String> {
    first_line(root, &["merge-base", hash, "HEAD"], system)
}

/// The last commit up to `until` that changed a file's content. Moving the file, as to an archive, does not count.
pub(crate) fn last_edit(root: &Path, until: &str, path: &str, system: &dyn System) -> Option<String> {
    last_in_log(root, &["--follow", "-M100%", "--diff-filter=AMT", until, "--", path], system)
}

/// The last commit after `since` that changed or removed a path.
pub(crate) fn last_change_after(root: &Path, since: &str, path: &str, system: &dyn System) -> Option<String> {
    last_in_log(root, &[&format!("{since}..HEAD"), "--", path], system)
}

fn last_in_log(root: &Path, choice: &[&str], system: &dyn System) -> Option<String> {
    let log = ["--literal-pathspecs", "log", "--max-count=1", "--no-show-signature", "--format=%H"];
    first_line(root, &[&log, choice].concat(), system)
}

/// Whether a shallow clone ends at this commit. Every older file seems to have been added there.
pub(crate) fn is_end_of_shallow_clone(root: &Path, hash: &str, system: &dyn System) -> bool {
    commit_named(root, &format!("{hash}^"), system).is_none()
        && first_line(root, &["rev-parse", "--is-shallow-repository"], system).as_deref() == Some("true")
}

/// The tracked files that a sparse checkout leaves out.
pub(crate) fn not_checked_out(root: &Path, system: &dyn System) -> HashSet<String> {
    let listing = system.git(root, &["ls-files", "-z", "-t"], b"").unwrap_or_default();
    String::from_utf8_lossy(&listing)
        .split('\0')
        .filter_map(|line| line.strip_prefix("S "))
        .map(str::to_owned)
        .collect()
}

/// The tracked files that differ from those of a commit. Paths are from the root.
#[derive(Default)]
pub(crate) struct ChangedFiles {
    /// The path that each renamed file had.
    former_paths: HashMap<String, String>,
    /// Those that are new, or have other content.
    edited: HashSet<String>,
}

impl ChangedFiles {
    /// In the index if `is_staged`, and else on the disk.
    pub(crate) fn since(root: &Path, hash: &str, is_staged: bool, system: &dyn System) -> io::Result<Self> {
        let mut arguments =
            vec!["diff", "-z", "--name-status", "--find-renames", "--relative", "--ignore-submodules"];
        if is_staged {
            arguments.push("--cached");
        }
        arguments.extend([hash, "--"]);
        let printed = system.git(root, &arguments, b"")?;
        let printed = String::from_utf8_lossy(&printed);
        let mut changed = Self::default();
        let mut fields = printed.split('\0');
        while let (Some(status), Some(mut path)) = (fields.next(), fields.next()) {
            // A rename is `R` and how alike the two files are in percent, and then both paths.
            if status.starts_with('R') {
                let former = std::mem::replace(&mut path, fields.next().unwrap_or_default());
                changed.former_paths.insert(path.to_owned(), former.to_owned());
            }
            if status != "R100" {
                changed.edited.insert(path.to_owned());
            }
        }
        Ok(changed)
    }

    /// The path that a file had at the commit.
    pub(crate) fn former_path<'p>(&'p self, path: &'p str) -> &'p str {
        self.former_paths.get(path).map_or(path, String::as_str)
    }

    pub(crate) fn is_edited(&self, path: &str) -> bool {
        self.edited.contains(path)
    }
}
