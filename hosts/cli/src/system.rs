//! All that the command needs from the machine it runs on.

use std::any::Any;
use std::ffi::OsString;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use groundcheck::Time;
use groundcheck::repro::Ending;

/// What a path names. `Other` is a device, a pipe or a socket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Entry {
    File,
    Folder,
    Link,
    Other,
}

/// Where output goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Stream {
    Out,
    Err,
}

/// A file that can be read anywhere, and written at its end.
pub trait Log: Read + Seek + Write {}

impl<T: Read + Seek + Write> Log for T {}

/// The seam between the command and its host.
pub trait System {
    /// A file, to read.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>>;
    /// Standard input.
    fn stdin(&self) -> Box<dyn Read>;
    /// The first `most` bytes of a file.
    fn read_file(&self, path: &Path, most: u64) -> io::Result<Vec<u8>> {
        read(self.open(path)?, most)
    }
    /// The absolute path, with links resolved. An error if nothing is there.
    fn resolve(&self, path: &Path) -> io::Result<PathBuf>;
    /// What is at a path. A link in its last part is not followed.
    fn kind(&self, path: &Path) -> io::Result<Entry>;
    /// What a path leads to, through any links.
    fn resolved_kind(&self, path: &Path) -> io::Result<Entry> {
        self.kind(&self.resolve(path)?)
    }

    /// What is in a folder.
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Entry)>>;
    /// Makes one folder, in a parent that exists.
    fn make_folder(&self, path: &Path) -> io::Result<()>;
    /// Makes or replaces a file, all at once or not at all.
    fn replace_file(&self, path: &Path, content: &str) -> io::Result<()>;
    /// Waits until no other process holds this lock, and holds it until the result is dropped.
    fn lock_for_replacing(&self, path: &Path) -> io::Result<Box<dyn Any>>;
    /// Makes a file if it is not there, and holds its lock until the result is dropped.
    fn lock_for_appending(&self, path: &Path) -> io::Result<Box<dyn Log>>;
    /// Adds a line to a file, in one write and under a lock. A line that was left unfinished is ended first.
    fn append_line(&self, path: &Path, line: &str) -> io::Result<()> {
        let mut file = self.lock_for_appending(path)?;
        let mut last = [b'\n'];
        if file.seek(SeekFrom::End(0))? > 0 {
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
        }
        file.write_all(format!("{}{line}\n", if last == [b'\n'] { "" } else { "\n" }).as_bytes())
    }
    /// Runs a program with no shell and no input, and gives how it ended and what it printed.
    fn run(&self, command: &[OsString], limit: Duration) -> io::Result<(Ending, String)>;
    /// What git prints when it is run in a folder and given `input`. The error has its own message.
    fn git(&self, folder: &Path, arguments: &[&str], input: &[u8]) -> io::Result<Vec<u8>>;
    /// The time.
    fn now(&self) -> io::Result<Time>;
    /// Fills a buffer with random bytes.
    fn random(&self, bytes: &mut [u8]) -> io::Result<()>;
    /// Writes and flushes.
    fn write(&self, stream: Stream, text: &str) -> io::Result<()>;
    /// Whether a person is watching the stream.
    fn is_terminal(&self, stream: Stream) -> bool;
    /// An environment variable, unless it is unset or empty.
    fn variable(&self, name: &str) -> Option<OsString>;
    /// The time since the command started.
    fn elapsed(&self) -> Duration;
}

pub(crate) fn read(input: impl Read, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
