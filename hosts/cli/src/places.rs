//! The project's root, and the folder that a file is in.

use std::path::{Path, PathBuf};

use crate::Failure;
use crate::system::{Entry, System};

/// The project's folder, resolved.
pub(crate) fn root(given: Option<&Path>, system: &dyn System) -> Result<PathBuf, Failure> {
    match given {
        Some(root) => system
            .resolve(&root.join("."))
            .map_err(Failure::of(format!("the root `{}` cannot be used", root.display()))),
        None => Ok(enclosing_root(&system.resolve(Path::new(".")).unwrap_or_default(), system)),
    }
}

pub(crate) fn enclosing_root(here: &Path, system: &dyn System) -> PathBuf {
    here.ancestors().find(|folder| system.resolve(&folder.join(".git")).is_ok()).unwrap_or(here).to_owned()
}

/// The folder that a file is in, which for a bare name is `.`.
pub fn folder_of(path: &Path) -> PathBuf {
    Path::new(".").join(path.parent().unwrap_or(path))
}

/// A short path to a resolved folder: `.` or `../..` from within it, and else the whole.
pub(crate) fn way_to(folder: &Path, system: &dyn System) -> PathBuf {
    let here = system.resolve(Path::new(".")).unwrap_or_default();
    match here.strip_prefix(folder).map(|below| below.iter().count()) {
        Ok(0) => PathBuf::from("."),
        Ok(depth) => std::iter::repeat_n("..", depth).collect(),
        Err(_) => folder.to_owned(),
    }
}

/// Whether a path leads to a folder, through any links.
pub(crate) fn is_folder(path: &Path, system: &dyn System) -> bool {
    system.resolved_kind(path).is_ok_and(|kind| kind == Entry::Folder)
}
