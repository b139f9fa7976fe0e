//! From a path on the command line to the sidecars that it stands for.

use std::io;
use std::path::Path;

use groundcheck::envelope::{is_sidecar, sidecars_in, sidecars_of};
use groundcheck::{File, Workspace};
use serde_json::Value;

use crate::confined;
use crate::places::folder_of;
use crate::system::{Entry, System};

pub(super) enum Target {
    Sidecar,
    /// The sidecars beside a payload.
    Payload(Vec<String>),
    Folder(Vec<String>),
}

pub(super) fn identify(path: &Path, system: &dyn System) -> io::Result<Target> {
    if path == Path::new("-") {
        return Ok(Target::Sidecar);
    }
    let name = path.to_string_lossy();
    let kind = system.resolved_kind(path);
    if kind.as_ref().is_ok_and(|kind| *kind == Entry::Folder) {
        return Ok(Target::Folder(sidecars_in(&name, &listing(path, true, system)?)));
    }
    if is_sidecar(&name) {
        return Ok(Target::Sidecar);
    }
    // A payload that has gone is a failure of its envelope, if it has one.
    let beside = sidecars_of(&name, &listing(&folder_of(path), false, system)?);
    Ok(if beside.is_empty() && kind? != Entry::Folder && says_it_is_an_envelope(path, system) {
        Target::Sidecar
    } else {
        Target::Payload(without_those_of_namesakes(beside, path, system))
    })
}

/// `r.envelope.json` may be that of `r.md`, and then says nothing of an `r.json` that has its own.
fn without_those_of_namesakes(sidecars: Vec<String>, payload: &Path, system: &dyn System) -> Vec<String> {
    if sidecars.len() < 2 {
        return sidecars;
    }
    let allowed = Vec::from_iter(system.resolve(&folder_of(payload)));
    let named = |sidecar: &String| {
        let File::Content(bytes) = confined::read(Path::new(sidecar), &allowed, system) else { return None };
        let envelope: Value = serde_json::from_slice(&bytes).ok()?;
        Some(payload.with_file_name(Path::new(envelope["artifact"]["path"].as_str()?).file_name()?))
    };
    let all = Vec::from_iter(sidecars.into_iter().map(|sidecar| (named(&sidecar), sidecar)));
    let has_own = all.iter().any(|(named, _)| named.as_deref() == Some(payload));
    let is_namesake = |other: &Path| {
        other != payload && other.file_stem() == payload.file_stem() && system.kind(other).is_ok()
    };
    let kept = all.into_iter().filter(|(named, _)| !(has_own && named.as_deref().is_some_and(is_namesake)));
    kept.map(|(_, sidecar)| sidecar).collect()
}

/// For a sidecar under a name of its own, such as `envelope.json`.
fn says_it_is_an_envelope(path: &Path, system: &dyn System) -> bool {
    let is_json = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
    is_json
        && system
            .read_file(path, 1 << 16)
            .is_ok_and(|start| String::from_utf8_lossy(&start).contains("\"envelope_version\""))
}

/// The sidecars in a folder. Links to folders are not followed.
fn listing(top: &Path, is_deep: bool, system: &dyn System) -> io::Result<Workspace> {
    let mut files = Workspace::default();
    let mut pending = vec![top.to_owned()];
    while let Some(folder) = pending.pop() {
        for (name, kind) in system.list(&folder)? {
            let path = folder.join(&name);
            if is_deep && name != ".git" && kind == Entry::Folder {
                pending.push(path);
            } else if is_sidecar(&path.to_string_lossy()) {
                files.set(&path.to_string_lossy(), File::Unread).map_err(io::Error::other)?;
            }
        }
    }
    Ok(files)
}
