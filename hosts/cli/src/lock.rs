//! Keeps out writers in Node and under WASI. They cannot see a file lock, and wait while `NAME.lock` is there.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A folder that is older was left by a process that was killed.
const STALE: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(5);

/// Theirs is a folder and this one an empty file, so that what a killed native writer leaves is known at once.
struct Marker(PathBuf);

impl Marker {
    /// For the holder of the file lock only.
    fn take(path: &Path) -> io::Result<Option<Self>> {
        let marker = path.with_added_extension("lock");
        loop {
            match File::create_new(&marker) {
                Ok(_) => return Ok(Some(Self(marker))),
                // Where none can be made, no other host can write either.
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Ok(None),
                Err(_) => {}
            }
            let Ok(found) = fs::symlink_metadata(&marker) else { continue };
            if !found.is_dir() && !is_native(&found) {
                return Ok(None);
            }
            if is_left_over(&found) {
                clear(&marker)?;
            }
            std::thread::sleep(PAUSE);
        }
    }
}

fn is_native(found: &Metadata) -> bool {
    found.is_file() && found.len() == 0
}

/// No native writer is at work while this one holds the file lock.
fn is_left_over(found: &Metadata) -> bool {
    let age = found.modified().map(|time| time.elapsed().unwrap_or_else(|ahead| ahead.duration()));
    is_native(found) || age.is_ok_and(|age| age > STALE)
}

/// One waiter at a time, or a second could remove the lock that the first has taken since. The marker is made anew
/// and not taken over, since with its old time the other hosts would clear it while it is held.
fn clear(marker: &Path) -> io::Result<()> {
    let turn = marker.with_added_extension("clear");
    let remove_if_left_over = |path: &Path| match fs::symlink_metadata(path) {
        Ok(found) if is_native(&found) => fs::remove_file(path),
        Ok(found) if is_left_over(&found) => fs::remove_dir(path),
        _ => Ok(()),
    };
    match fs::create_dir(&turn) {
        Ok(()) => remove_if_left_over(marker).and(fs::remove_dir(&turn)),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => remove_if_left_over(&turn),
        Err(error) => Err(error),
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        // One that stays is replaced by the next writer.
        let _ = fs::remove_file(&self.0);
    }
}

/// An open file, with the right to write that no other process has until it is dropped.
pub(crate) struct Locked {
    /// First, so that it goes while the file lock is still held.
    _marker: Option<Marker>,
    file: File,
}

impl Locked {
    /// Waits for its turn to write to `path`. Native writers queue on `file`.
    pub(crate) fn take(file: File, path: &Path) -> io::Result<Self> {
        file.lock()?;
        Ok(Self { _marker: Marker::take(path)?, file })
    }
}

impl Read for Locked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer)
    }
}

impl Seek for Locked {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

impl Write for Locked {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_that_was_left_over_does_not_look_stale_once_it_is_held() {
        let folder = tempfile::tempdir().unwrap();
        let marker = folder.path().join("t.lock");
        File::create(&marker).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        let held = Marker::take(&folder.path().join("t")).unwrap();
        assert!(fs::metadata(&marker).unwrap().modified().unwrap() > std::time::UNIX_EPOCH + STALE);
        drop(held);
        assert!(!marker.exists());
    }
}
