//! The files that a trace cites.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::Project;
use super::whitespace_digest::without_white_space;
use crate::code::CodeFile;
use crate::report::Collector;
use crate::util::digest::sha256;
use crate::workspace::{File, candidates, normalized};

/// A file that has been read. Its digests are computed when they are first asked for.
pub(super) struct CitedFile<'a> {
    pub bytes: &'a [u8],
    pub code: CodeFile<'a>,
    digest: OnceCell<String>,
    blind_digest: OnceCell<String>,
}

impl CitedFile<'_> {
    pub(super) fn digest(&self) -> &str {
        self.digest.get_or_init(|| sha256(self.bytes))
    }

    /// A digest that a change of white space alone leaves as it is.
    pub(super) fn blind_digest(&self) -> &str {
        self.blind_digest.get_or_init(|| sha256(&without_white_space(self.code.path, self.bytes)))
    }
}

/// What a cited path turns out to name.
#[derive(Clone)]
pub(super) enum Lookup<'a> {
    /// One file, or several if the cited path is the end of each of theirs.
    Files(Vec<Rc<CitedFile<'a>>>),
    Missing,
    /// The host has not read it, or will not.
    Unread,
}

/// Looks up cited paths in the project, each only once, and keeps track of those that could not be read.
pub(super) struct Files<'a> {
    pub project: Project<'a>,
    found: RefCell<HashMap<String, Lookup<'a>>>,
    /// Each path that could not be read, with the cause if the host gave one.
    unread: RefCell<Vec<(String, Option<&'a str>)>>,
}

impl<'a> Files<'a> {
    pub(super) fn new(project: Project<'a>) -> Self {
        Self { project, found: RefCell::default(), unread: RefCell::default() }
    }

    /// A path as it is stored beside a hash: with `/` between its parts, and from the root if it was absolute.
    pub(super) fn normalize(&self, written: &str) -> String {
        from_root(written, self.project.root)
    }

    pub(super) fn find(&self, written: &str) -> Lookup<'a> {
        let path = self.normalize(written);
        if let Some(found) = self.found.borrow().get(&path) {
            return found.clone();
        }
        // All are opened, even after one turns out to be unread, so that the host is asked for all at once.
        let opened: Vec<_> = self.matching_paths(&path).into_iter().map(|path| self.open(path)).collect();
        let found = match opened.into_iter().collect::<Option<Vec<_>>>() {
            None => Lookup::Unread,
            Some(files) if files.is_empty() => Lookup::Missing,
            Some(files) => Lookup::Files(files),
        };
        self.found.borrow_mut().insert(path, found.clone());
        found
    }

    /// The file at a path from the root or from the trace's folder, or else all files whose paths end in it.
    fn matching_paths(&self, path: &str) -> Vec<String> {
        let workspace = self.project.files;
        let is_hidden = |path: &str| {
            path.match_indices('/').any(|(end, _)| *workspace.get(&path[..end]) == File::Outside)
        };
        for candidate in candidates(path, self.project.trace) {
            if *workspace.get(&candidate) != File::Missing || is_hidden(&candidate) {
                return vec![candidate];
            }
        }
        let ending_in_it = workspace.resolve(path, self.project.trace).into_iter();
        ending_in_it.filter(|path| !workspace.is_folder(path)).map(str::to_owned).collect()
    }

    fn open(&self, path: String) -> Option<Rc<CitedFile<'a>>> {
        let cause = match self.project.files.get(&path) {
            File::Content(bytes) => {
                let code = CodeFile::new(self.project.files.listed(&path)?, bytes);
                return Some(Rc::new(CitedFile {
                    bytes,
                    code,
                    digest: OnceCell::new(),
                    blind_digest: OnceCell::new(),
                }));
            }
            File::Unread => None,
            File::Refused(cause) => Some(&**cause),
            File::Missing | File::Outside => Some("is in a folder that is not looked into"),
        };
        self.unread.borrow_mut().push((path, cause));
        None
    }

    /// As the function [`is_same_file`], except that `a.py` and `lib/a.py` are two files if the project has both.
    pub(super) fn is_same_file(&self, one: &str, other: &str) -> bool {
        let is_there = |path: &str| {
            let is_inside = !path.starts_with(['/', '.']) && !path.contains(':');
            is_inside && matches!(self.find(path), Lookup::Files(files) if files[0].code.path == path)
        };
        is_same_file(one, other) && (one == other || !is_there(one) || !is_there(other))
    }

    pub(super) fn are_all_read(&self) -> bool {
        self.unread.borrow().is_empty()
    }

    /// Rules out `pass` if a file could not be read.
    pub(super) fn report_unread(&self, findings: &mut Collector) {
        for (path, cause) in self.unread.borrow().iter() {
            match cause {
                Some(cause) => findings.cannot_read(path, cause),
                None => findings.need(path),
            }
        }
    }
}

/// Normalizes a path, and takes the project's root off it if it starts with that.
pub(super) fn from_root(written: &str, root: Option<&str>) -> String {
    let path = normalized(written.trim());
    let inner = root.and_then(|root| path.strip_prefix(&normalized(root))?.strip_prefix('/'));
    inner.map(str::to_owned).unwrap_or(path)
}

/// Whether two normalized paths can name one file: they are equal, or one is the end of the other.
pub(super) fn is_same_file(one: &str, other: &str) -> bool {
    let ends_in = |long: &str, short: &str| {
        long.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    };
    ends_in(one, other) || ends_in(other, one)
}
