//! Reads the files that the command line names.

use std::io;
use std::path::Path;

use groundcheck::limits::MAX_INPUT_BYTES;
use groundcheck::{Kind, Report, Source};

use crate::system::{System, read};

/// Why a file could not be read, and what to do.
pub(crate) struct Unreadable {
    pub message: String,
    pub help: &'static str,
}

impl Unreadable {
    pub(crate) fn report(&self, kind: Kind) -> Report {
        groundcheck::unreadable(kind, &self.message, self.help)
    }
}

/// One byte past the limit is enough for the core to refuse an input.
pub(crate) const MOST_BYTES: u64 = MAX_INPUT_BYTES as u64 + 1;

/// What reports call the input.
pub(crate) fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".to_owned() } else { path.display().to_string() }
}

pub(crate) fn read_source(path: &Path, system: &dyn System) -> Result<Source, Unreadable> {
    read_bytes(path, system).map(|bytes| Source::new(name_of(path), bytes))
}

pub(crate) fn read_bytes(path: &Path, system: &dyn System) -> Result<Vec<u8>, Unreadable> {
    let bytes = if path == Path::new("-") {
        read(system.stdin(), MOST_BYTES)
    } else {
        system.read_file(path, MOST_BYTES)
    };
    bytes.map_err(|error| unreadable(path, &error))
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Unreadable {
    let (cause, help) = match error.kind() {
        io::ErrorKind::NotFound => {
            ("does not exist".to_owned(), "Check the path, or give `-` to read standard input.")
        }
        io::ErrorKind::IsADirectory => ("is a folder".to_owned(), "Name the files in it."),
        _ => (format!("cannot be read: {error}"), "Check the file and its permissions."),
    };
    Unreadable { message: format!("{} {cause}", groundcheck::wording::quoted(&name_of(path))), help }
}
