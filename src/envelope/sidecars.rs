//! Which files are sidecars, and of which payload.

use std::collections::BTreeSet;

use super::codes::ENVELOPE_NOT_FOUND;
use super::details::Details;
use crate::report::{Collector, Finding, Kind, Report};
use crate::source::recognition::{is_sidecar, sidecar_stem};
use crate::source::{ParseErrors, Source};
use crate::util::wording::quoted;
use crate::workspace::{Entry, File, FileError, Listing, ProjectFiles, Tree, Workspace, join, split};

/// What a path is, with the sidecars that it stands for.
pub(crate) enum Target {
    Sidecar,
    Payload(Vec<String>),
    Folder(Vec<String>),
}

/// The name of a payload without its extension.
pub(super) fn without_extension(name: &str) -> &str {
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map_or(name, |(stem, _)| stem)
}

/// The sidecars that a path stands for, whether it is a sidecar, a folder or a payload.
pub fn find(path: &str, files: &Workspace) -> Vec<String> {
    match target_of(path, &ProjectFiles::in_snapshot(files).working_tree) {
        Ok(Target::Sidecar) => vec![path.to_owned()],
        Ok(Target::Payload(sidecars) | Target::Folder(sidecars)) => sidecars,
        Err(_) => Vec::new(),
    }
}

pub(crate) fn target_of(path: &str, tree: &Tree) -> Result<Target, FileError> {
    let entry = tree.target(path);
    if entry == Ok(Entry::Folder) {
        return sidecars_in(path, tree).map(Target::Folder);
    }
    if is_sidecar(path) {
        return Ok(Target::Sidecar);
    }
    // A payload that has gone is a failure of its envelope, if it has one.
    let beside = sidecars_beside(path, tree)?;
    if beside.is_empty() && entry? == Entry::File && says_it_is_an_envelope(path, tree) {
        return Ok(Target::Sidecar);
    }
    Ok(Target::Payload(without_those_of_namesakes(beside, path, tree)))
}

/// In byte order. Hand-offs are often kept out of git, so ignored ones count.
fn sidecars_in(folder: &str, tree: &Tree) -> Result<Vec<String>, FileError> {
    let listing = Listing::with_ignored(&tree.host.real_path(folder)?, tree);
    let files =
        listing.map_err(|message| FileError::Refused(format!("cannot be searched: {message}")))?.files;
    // A folder that cannot be listed may have sidecars, so it is given to the verifier, which says why it fails.
    let found = files.paths().filter(|path| is_sidecar(path) || matches!(files.get(path), File::Refused(_)));
    Ok(found.map(|path| join(folder, path)).collect())
}

/// For a payload `X.md`: `X.envelope.json`, `X.md.envelope.json`, `X.md.v2.envelope.json` and
/// `X.envelope.RECIPIENT.json`, in byte order.
fn sidecars_beside(payload: &str, tree: &Tree) -> Result<Vec<String>, FileError> {
    let (folder, name) = split(payload);
    let stems = [without_extension(name), name, &format!("{name}.v2")];
    let names = tree.host.list(folder)?.into_iter().map(|(name, _)| name);
    let own = names.filter(|name| sidecar_stem(name).is_some_and(|stem| stems.contains(&stem)));
    Ok(Vec::from_iter(BTreeSet::from_iter(own.map(|name| join(folder, &name)))))
}

/// `r.envelope.json` may be that of `r.md`, and then says nothing of an `r.json` that has its own.
fn without_those_of_namesakes(sidecars: Vec<String>, payload: &str, tree: &Tree) -> Vec<String> {
    if sidecars.len() < 2 {
        return sidecars;
    }
    let (folder, name) = split(payload);
    let sealed_names = Vec::from_iter(sidecars.iter().map(|sidecar| sealed_name(sidecar, tree)));
    if !sealed_names.iter().flatten().any(|sealed| sealed == name) {
        return sidecars;
    }
    let is_namesake = |other: &str| {
        other != name
            && without_extension(other) == without_extension(name)
            && tree.host.entry(&join(folder, other)).is_ok()
    };
    let kept = sidecars
        .into_iter()
        .zip(sealed_names)
        .filter(|(_, sealed)| !sealed.as_deref().is_some_and(is_namesake));
    kept.map(|(sidecar, _)| sidecar).collect()
}

/// The name of the file that a sidecar says it is for.
fn sealed_name(sidecar: &str, tree: &Tree) -> Option<String> {
    let folder = tree.host.real_path(split(sidecar).0).ok()?;
    let File::Content(bytes) = &*tree.read_within(sidecar, &[&folder]) else { return None };
    let source = Source::new(sidecar, &bytes[..]);
    let envelope = source.json_document("envelope_version", &mut ParseErrors::default())?;
    Some(split(envelope.text_at("artifact.path")?).1.to_owned())
}

/// For a sidecar under a name of its own, such as `envelope.json`.
fn says_it_is_an_envelope(path: &str, tree: &Tree) -> bool {
    path.to_lowercase().ends_with(".json")
        && matches!(&*tree.read(path), File::Content(bytes) if Source::lossy(bytes).contains("\"envelope_version\""))
}

/// The report for a payload or a folder that has no sidecar.
#[doc(hidden)]
pub fn absent(path: &str) -> Report {
    let mut findings = Collector::default();
    let help = "Ask the sender to seal the payload, or go on knowing that nothing vouches for it.";
    findings.add(&ENVELOPE_NOT_FOUND, || {
        Finding::new(&ENVELOPE_NOT_FOUND, format!("there is no envelope for {}", quoted(path)), help)
    });
    findings.leave_open();
    findings.finish(Kind::Envelope, &Details::default())
}
