//! Reads and writes at paths that come from an input, which must not lead outside the allowed folders.

use std::io;
use std::path::{Path, PathBuf};

use groundcheck::File;

use crate::input::MOST_BYTES;
use crate::system::{Entry, System};

/// A regular file that lies, once links are resolved, in one of the `allowed` folders, which are resolved.
pub(crate) fn read(path: &Path, allowed: &[PathBuf], system: &dyn System) -> File {
    let content = system.resolve(path).and_then(|real| {
        if !allowed.iter().any(|folder| real.starts_with(folder)) {
            return Ok(File::Refused("is behind a link that leads outside its folder".to_owned()));
        }
        match system.kind(&real)? {
            Entry::File => system.read_file(&real, MOST_BYTES).map(File::Content),
            Entry::Folder => Ok(File::Missing),
            Entry::Link | Entry::Other => Ok(File::Refused("is not a regular file".to_owned())),
        }
    });
    content.unwrap_or_else(|error| match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => File::Missing,
        _ => File::Refused(format!("cannot be read: {error}")),
    })
}

/// The same for a path from the root, which is resolved.
pub(crate) fn below(root: &Path, relative: &str, system: &dyn System) -> File {
    read(&root.join(relative), &[root.to_owned()], system)
}

/// The place to write a file below `root`, which is resolved. The folders on the way are made.
pub(crate) fn place(root: &Path, relative: &str, system: &dyn System) -> io::Result<PathBuf> {
    let (folders, name) = relative.rsplit_once('/').unwrap_or(("", relative));
    let mut folder = root.to_owned();
    for part in folders.split('/') {
        match system.make_folder(&folder.join(part)) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            _ => folder = system.resolve(&folder.join(part))?,
        }
        if !folder.starts_with(root) {
            return Err(io::Error::other(format!("`{part}` is a link that leads outside the root")));
        }
    }
    if system.kind(&folder.join(name)).is_ok_and(|kind| kind != Entry::File) {
        return Err(io::Error::other("it is a link, or not a regular file"));
    }
    Ok(folder.join(name))
}
