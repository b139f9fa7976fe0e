//! Which files are sidecars, and of which payload.

use super::codes::ENVELOPE_NOT_FOUND;
use super::details::Details;
use super::schema::is_slug;
use crate::report::{Collector, Finding, Kind, Report};
use crate::util::wording::quoted;
use crate::workspace::{Workspace, split};

/// What comes before `.envelope.json`, or before `.envelope.RECIPIENT.json`.
fn stem(path: &str) -> Option<&str> {
    let name = split(path).1.strip_suffix(".json")?;
    let for_recipient =
        || name.rsplit_once('.').filter(|(_, recipient)| is_slug(recipient))?.0.strip_suffix(".envelope");
    name.strip_suffix(".envelope").or_else(for_recipient)
}

/// Whether a file is named as a sidecar.
#[doc(hidden)]
pub fn is_sidecar(path: &str) -> bool {
    stem(path).is_some()
}

/// The name of a payload without its extension.
pub(super) fn without_extension(name: &str) -> &str {
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map_or(name, |(stem, _)| stem)
}

/// The sidecars beside a payload `X.md`: `X.envelope.json`, `X.md.envelope.json`, `X.md.v2.envelope.json`
/// and `X.envelope.RECIPIENT.json`.
#[doc(hidden)]
pub fn sidecars_of(payload: &str, files: &Workspace) -> Vec<String> {
    let (folder, name) = split(payload);
    let stems = [without_extension(name), name, &format!("{name}.v2")];
    files
        .directly_in(folder)
        .filter(|path| stem(path).is_some_and(|stem| stems.contains(&stem)))
        .map(str::to_owned)
        .collect()
}

/// The sidecars in a folder and below it, in byte order.
#[doc(hidden)]
pub fn sidecars_in(folder: &str, files: &Workspace) -> Vec<String> {
    files.below(folder).filter(|path| is_sidecar(path)).map(str::to_owned).collect()
}

/// The sidecars that a path stands for, whether it is a sidecar, a folder or a payload.
pub fn find(path: &str, files: &Workspace) -> Vec<String> {
    if is_sidecar(path) {
        vec![path.to_owned()]
    } else if files.below(path).next().is_some() {
        sidecars_in(path, files)
    } else {
        sidecars_of(path, files)
    }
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
