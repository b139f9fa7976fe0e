//! A [`Workspace`] as a [`FileSystem`], so that the same rules apply to a snapshot as to a disk.

use super::path::{child, is_absolute, join, split};
use super::{Entry, File, FileError, FileSystem, Workspace};

const NOT_LOOKED_INTO: &str = "is in a folder that is not looked into";

impl FileSystem for Workspace {
    fn read(&self, path: &str) -> Result<Vec<u8>, FileError> {
        let path = self.real_path(path)?;
        match self.get(&path) {
            File::Content(bytes) => Ok(bytes.clone()),
            File::Refused(cause) => Err(FileError::Refused(cause.clone())),
            File::Outside => Err(FileError::Refused(NOT_LOOKED_INTO.to_owned())),
            File::Unread => Err(FileError::NotRead),
            File::Missing => Err(FileError::IsFolder),
        }
    }

    fn list(&self, folder: &str) -> Result<Vec<(String, Entry)>, FileError> {
        let folder = self.real_path(folder)?;
        let mut entries = Vec::new();
        for name in self.children(&folder) {
            // Absolute paths are all in one folder at the top, whose name is `/`.
            let name = if name.is_empty() { "/" } else { name };
            if let Ok(entry) = self.entry_at(&child(&folder, name)) {
                entries.push((name.to_owned(), entry));
            }
        }
        // A name that is given both as a file and as a folder comes twice.
        entries.dedup();
        Ok(entries)
    }

    fn entry(&self, path: &str) -> Result<Entry, FileError> {
        let path = join("", path);
        let (folder, name) = split(&path);
        self.entry_at(&child(&self.follow_links(folder), name))
    }

    fn real_path(&self, path: &str) -> Result<String, FileError> {
        let path = join("", path);
        let real = self.follow_links(&path);
        if real != path && (is_absolute(&real) || real.split('/').next() == Some("..")) {
            return Err(FileError::Refused("is behind a link that leads outside its folder".to_owned()));
        }
        match self.entry_at(&real)? {
            Entry::Link => Err(FileError::Refused("is behind links that lead in a circle".to_owned())),
            _ => Ok(real.into_owned()),
        }
    }
}

impl Workspace {
    /// For a plain path with no link among its folders.
    fn entry_at(&self, path: &str) -> Result<Entry, FileError> {
        if self.shared.links.contains_key(path) {
            return Ok(Entry::Link);
        }
        match self.shared.files.get(path) {
            Some(File::Content(_) | File::Unread) => Ok(Entry::File),
            Some(File::Refused(cause)) => Ok(Entry::Refused(cause.clone())),
            _ if path.is_empty() || self.is_folder(path) => Ok(Entry::Folder),
            Some(File::Outside) => Ok(Entry::Other),
            Some(File::Missing) => Err(FileError::NotFound),
            // A partial workspace may have any file, and reading it will tell.
            None if self.is_partial => Ok(Entry::File),
            None if self.is_in_outside_folder(path) => Err(FileError::Refused(NOT_LOOKED_INTO.to_owned())),
            None => Err(FileError::NotFound),
        }
    }
}
