//! The files that the command line names, as inputs of a request.

use std::path::{Path, PathBuf};

use groundcheck::limits::MAX_INPUT_BYTES;
use serde_json::{Value, json};

use crate::Failure;
use crate::disk::as_text;

/// The path that stands for standard input.
pub(crate) const STDIN: &str = "-";

/// One byte past the limit is enough for the core to refuse an input.
pub(crate) const MOST_BYTES: u64 = MAX_INPUT_BYTES as u64 + 1;

/// What reports call the input.
pub(crate) fn name_of(path: &Path) -> String {
    if path == Path::new(STDIN) { "<stdin>".to_owned() } else { as_text(path) }
}

pub(crate) fn at(path: &Path) -> Value {
    json!({ "path": as_text(path), "name": name_of(path) })
}

/// For an input that need not be given.
pub(crate) fn maybe_at(path: &Option<impl AsRef<Path>>) -> Value {
    path.as_ref().map_or(Value::Null, |path| at(path.as_ref()))
}

/// Standard input can be read only once.
pub(crate) fn refuse_stdin_twice<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Result<(), Failure> {
    if paths.filter(|path| *path == Path::new(STDIN)).count() > 1 {
        return Err(Failure("only one input can be `-`".to_owned()));
    }
    Ok(())
}
