//! What only git knows.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use groundcheck::{File, GitObject, Workspace};

use crate::Failure;
use crate::system::System;

const LINK_MODE: &str = "120000";

/// Whether a commit, given by its full hash, has a file. `path` is from the root.
pub(crate) fn has_file(root: &Path, commit: &str, path: &str, system: &dyn System) -> bool {
    let question = format!("{commit}^{{commit}}:./{path}\n");
    commit.bytes().all(|byte| byte.is_ascii_hexdigit())
        && system
            .git(root, &["cat-file", "--batch-check=%(objecttype)"], question.as_bytes())
            .is_ok_and(|answer| answer.trim_ascii() == b"blob")
}

/// What the repository has under each name, all with one run of git.
pub(crate) fn objects(root: &Path, names: &[String], system: &dyn System) -> io::Result<Vec<GitObject>> {
    let question: String = names.iter().flat_map(|name| [name, "\n"]).collect();
    let answer =
        system.git(root, &["cat-file", "--batch=%(objecttype) %(objectsize)"], question.as_bytes())?;
    let mut rest = &answer[..];
    Ok(names.iter().map(|_| next_object(&mut rest).unwrap_or(GitObject::Other)).collect())
}

/// Takes one object from the start of git's answer. None if git has another word for it, such as "ambiguous".
fn next_object(rest: &mut &[u8]) -> Option<GitObject> {
    let (header, after) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
    *rest = after;
    let (kind, size) = str::from_utf8(header).ok()?.trim_end().rsplit_once(' ')?;
    if size == "missing" {
        return Some(GitObject::Missing);
    }
    let (content, after) = rest.split_at_checked(size.parse().ok()?)?;
    *rest = after.get(1..)?;
    match kind {
        "commit" => Some(GitObject::Commit),
        "tree" => Some(GitObject::Folder),
        "blob" => Some(GitObject::File(content.to_vec())),
        _ => None,
    }
}

/// The files of one commit, below the root.
pub(crate) struct Commit {
    root: PathBuf,
    objects: HashMap<String, Object>,
}

struct Object {
    /// Such as `100644` for a regular file.
    mode: String,
    hash: String,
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
            let object = Object {
                mode: facts.split(' ').next()?.to_owned(),
                hash: facts.rsplit(' ').next()?.to_owned(),
            };
            // As a workspace names it.
            Some((path.replace('\\', "/"), object))
        };
        Ok(Self {
            root: root.to_owned(),
            objects: String::from_utf8_lossy(&listing).split('\0').filter_map(entry).collect(),
        })
    }

    /// With no file read.
    pub(crate) fn snapshot(&self, system: &dyn System) -> Result<Workspace, Failure> {
        let mut files = Workspace::default();
        let mut links = Vec::new();
        for (path, Object { mode, .. }) in &self.objects {
            // What is neither a file nor a link is a submodule.
            files
                .set(path, if mode.starts_with("100") { File::Unread } else { File::Outside })
                .map_err(Failure)?;
            if mode == LINK_MODE {
                links.push(path.clone());
            }
        }
        for (path, content) in links.iter().zip(self.read(&links, system)?) {
            if let File::Content(target) = content {
                files.set_link(path, &String::from_utf8_lossy(&target)).map_err(Failure)?;
            }
        }
        Ok(files)
    }

    /// All with one run of git.
    pub(crate) fn read(&self, paths: &[String], system: &dyn System) -> Result<Vec<File>, Failure> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let hash =
            |path: &String| self.objects.get(path).map(|object| object.hash.clone()).unwrap_or_default();
        let hashes: Vec<String> = paths.iter().map(hash).collect();
        let objects =
            objects(&self.root, &hashes, system).map_err(Failure::of("the commit's files cannot be read"))?;
        let file = |object| match object {
            GitObject::File(content) => File::Content(content),
            _ => File::Refused("is not in this clone".to_owned()),
        };
        Ok(objects.into_iter().map(file).collect())
    }
}
