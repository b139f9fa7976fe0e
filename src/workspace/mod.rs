//! Files without I/O.
//!
//! A check that needs content it was not given lists the path in its report's `needs`, and cannot pass.
//! The host reads the file, puts it here and checks again.

mod lookup;
pub(crate) mod settings;

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::{Arc, OnceLock};

pub(crate) use lookup::{MAX_MATCHES, candidates};

use crate::limits::{MAX_INPUT_BYTES, MAX_WORKSPACE_PATHS};
use crate::util::wording::{bytes, thousands};

/// What is known of one path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum File {
    /// There is no such file.
    Missing,
    /// It has not been read.
    Unread,
    /// The host will not or cannot read it, for this reason: "is a link that leads outside".
    Refused(String),
    /// Something is there, but neither it nor what it may hold is checked: it is ignored, a link, or an empty folder.
    Outside,
    /// Its bytes.
    Content(Vec<u8>),
}

/// A snapshot of some files. Paths are separated by `/`.
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    files: BTreeMap<Arc<str>, File>,
    /// Made when it is first needed, and kept until the listing changes.
    by_name: OnceLock<Vec<lookup::Named>>,
    is_partial: bool,
    root: Option<String>,
}

impl Workspace {
    /// A workspace that does not list all its files: any path that it does not know is [`File::Unread`].
    /// In the default one, such a path is [`File::Missing`].
    pub fn partial() -> Self {
        Self { is_partial: true, ..Self::default() }
    }

    /// Says where the files are on this machine, so that a claim may name one by its absolute path.
    #[doc(hidden)]
    pub fn set_root(&mut self, absolute: &str) {
        self.root = Some(normalized(absolute));
    }

    /// The rest of an absolute path that starts at the root.
    pub(crate) fn below_root<'p>(&self, path: &'p str) -> Option<&'p str> {
        path.strip_prefix(self.root.as_ref()?)?.strip_prefix('/').filter(|rest| !rest.is_empty())
    }

    /// Whether it lists all its files.
    pub fn is_whole(&self) -> bool {
        !self.is_partial
    }

    /// Says what is at a path. The error names the limit on paths.
    pub fn set(&mut self, path: &str, file: File) -> Result<(), String> {
        let path = join("", path);
        if file == File::Missing && !self.is_partial {
            if self.files.remove(&*path).is_some() {
                self.by_name.take();
            }
            return Ok(());
        }
        if self.files.len() == MAX_WORKSPACE_PATHS && !self.files.contains_key(&*path) {
            return Err(format!("a workspace holds at most {} paths", thousands(MAX_WORKSPACE_PATHS as u64)));
        }
        let is_too_large = matches!(&file, File::Content(content) if content.len() > MAX_INPUT_BYTES);
        let refusal =
            || File::Refused(format!("is larger than the limit of {}", bytes(MAX_INPUT_BYTES as u64)));
        if self.files.insert(path.into(), if is_too_large { refusal() } else { file }).is_none() {
            self.by_name.take();
        }
        Ok(())
    }

    /// What is known of a path.
    pub fn get(&self, path: &str) -> &File {
        self.files.get(path).or_else(|| self.files.get(&*join("", path))).unwrap_or(if self.is_partial {
            &File::Unread
        } else {
            &File::Missing
        })
    }

    /// The listed paths, in byte order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.below("")
    }

    /// The listed paths in a folder and below it, in byte order.
    pub(crate) fn below(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        let folder = join("", folder);
        let prefix = if folder.is_empty() || folder == "/" { folder } else { folder + "/" };
        let from_there = self
            .files
            .range::<str, _>((Bound::Included(&*prefix), Bound::Unbounded))
            .take_while(move |(path, _)| path.starts_with(&prefix));
        from_there.filter(|(_, file)| **file != File::Missing).map(|(path, _)| &**path)
    }

    /// The listed paths directly in a folder, in byte order.
    pub(crate) fn directly_in(&self, folder: &str) -> impl Iterator<Item = &str> {
        let plain = join("", folder);
        self.below(folder).filter(move |path| split(path).0 == plain)
    }
}

/// A path below a folder, with no `.` and no empty part. `..` is kept, since links give it its meaning.
pub(crate) fn join(folder: &str, path: &str) -> String {
    let is_absolute = if folder.is_empty() { path } else { folder }.starts_with(['/', '\\']);
    let parts = [folder, path].into_iter().flat_map(|path| path.split(['/', '\\']));
    let mut joined = String::with_capacity(folder.len() + path.len() + 1);
    for part in parts.filter(|part| !matches!(*part, "" | ".")) {
        joined.extend((is_absolute || !joined.is_empty()).then_some('/'));
        joined += part;
    }
    if is_absolute && joined.is_empty() { "/".to_owned() } else { joined }
}

/// A path with `/` between its parts, and with each `..` taken back where there is a part before it.
pub(crate) fn normalized(path: &str) -> String {
    let plain = join("", path);
    let mut parts: Vec<&str> = Vec::new();
    for part in plain.split('/') {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." && !last.is_empty() => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The folder of a path, and its last part.
pub(crate) fn split(path: &str) -> (&str, &str) {
    match path.rsplit_once(['/', '\\']) {
        Some(("", name)) => ("/", name),
        parts => parts.unwrap_or(("", path)),
    }
}
