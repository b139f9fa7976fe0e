//! `groundcheck envelope`.

mod seal;
mod targets;
mod verifier;
mod verify;

use std::ffi::OsString;
use std::path::Path;

use groundcheck::envelope::Event;
pub(crate) use seal::seal;
pub(crate) use verifier::Verifier;
pub(crate) use verify::verify;

use crate::system::System;
use crate::{Failure, confined};

/// The variable's bytes as they are: not trimmed, and not decoded.
fn hmac_key(system: &dyn System) -> Option<Vec<u8>> {
    system.variable("ECL_HMAC_KEY").map(OsString::into_encoded_bytes)
}

fn log(root: &Path, file: Option<String>, event: Option<Event>, system: &dyn System) -> Result<(), Failure> {
    let Some((file, event)) = file.zip(event) else { return Ok(()) };
    let line = serde_json::to_string(&event).map_err(|error| Failure(error.to_string()))?;
    confined::place(root, &file, system)
        .and_then(|path| system.append_line(&path, &line))
        .map_err(Failure::of(format!("the event cannot be logged in `{file}`")))
}
