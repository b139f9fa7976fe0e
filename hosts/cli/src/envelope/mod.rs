//! `groundcheck envelope`.

mod seal;
mod verify;

use std::ffi::OsString;
use std::path::Path;

use groundcheck::envelope::Event;
pub(crate) use seal::seal;
use serde_json::{Value, json};
pub(crate) use verify::verify;

use crate::args::Common;
use crate::disk::as_text;
use crate::system::System;
use crate::{Failure, inside_root, lock, with_time};

/// Adds the key from the environment to a request, and gives its attachments. It is not trimmed, and not decoded.
fn add_key(request: &mut Value, system: &dyn System) -> Vec<Vec<u8>> {
    let key = system.variable("ECL_HMAC_KEY").map(OsString::into_encoded_bytes);
    if key.is_some() {
        request["hmacKey"] = json!({ "attachment": 0 });
    }
    Vec::from_iter(key)
}

/// Adds what verifying takes from the machine to a request: the key, the time and the root. Gives its attachments.
pub(crate) fn add_surroundings(
    request: &mut Value,
    common: &Common,
    system: &dyn System,
) -> Result<Vec<Vec<u8>>, Failure> {
    let mut options = with_time(request["options"].take(), system)?;
    if let Some(folder) = options["contracts"].as_str() {
        system
            .list(Path::new(folder))
            .map_err(Failure::of(format!("the contracts in `{folder}` cannot be read")))?;
    }
    // Only a root that is asked for, so that the result does not depend on where the command is run.
    options["root"] = common.root.as_deref().map(as_text).into();
    request["options"] = options;
    Ok(add_key(request, system))
}

fn log(root: &Path, file: Option<String>, event: Option<Event>, system: &dyn System) -> Result<(), Failure> {
    let Some((file, event)) = file.zip(event) else { return Ok(()) };
    let line = serde_json::to_string(&event).map_err(|error| Failure(error.to_string()))?;
    inside_root::place(root, &file, system)
        .and_then(|path| lock::append_line(&path, &line, system))
        .map_err(Failure::of(format!("the event cannot be logged in `{file}`")))
}
