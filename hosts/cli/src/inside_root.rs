//! Reads and writes the command's own files in the project, without being led outside it by a link.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::input::MOST_BYTES;
use crate::system::{Entry, System};

/// The bytes of a regular file below `root`, which is resolved. None if there is no such file.
pub(crate) fn read(root: &Path, relative: &str, system: &dyn System) -> io::Result<Option<Vec<u8>>> {
    let real = match system.resolve(&root.join(relative)) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        real => real?,
    };
    if !real.starts_with(root) || system.kind(&real)? != Entry::File {
        return Err(io::Error::other("it is a link that leads outside the root, or not a regular file"));
    }
    system.read_file(&real, MOST_BYTES).map(Some)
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
