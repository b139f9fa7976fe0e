//! Whether a dependency has the version that is given for it.

use super::index::Entry;
use crate::claims::ReasonCode;
use crate::claims::codes::VERSION_WRONG;
use crate::claims::manifests::RUNTIMES;
use crate::claims::manifests::version::{Version, VersionRange};
use crate::claims::verify::Verifier;
use crate::claims::verify::outcome::{Fault, Outcome, Unread};
use crate::util::wording::{quoted, quoted_path};

/// `declared` are the entries of the manifests, of which there is at least one.
pub(super) fn verify<'a>(
    verifier: &Verifier<'a>,
    declared: &[&Entry<'a>],
    written: &str,
) -> Result<Outcome<'a>, Unread> {
    let Some(given) = VersionRange::parse(written) else {
        return Ok(Outcome::Unchecked(ReasonCode::VersionUnclear));
    };
    let is_runtime = RUNTIMES.contains(&&*declared[0].dependency.name);
    // "Python 3.8+" promises that 3.8 will do.
    let fits = |allowed: &VersionRange| !(is_runtime && given.is_lower_minimum_than(allowed));
    let ranges = |entry: &Entry| VersionRange::alternatives(&entry.dependency.requirement);
    let names_it =
        |entry: &&&Entry| ranges(entry).iter().any(|own| given.contains_least_of(own) && fits(own));
    if let Some(entry) = declared.iter().find(names_it) {
        return Ok(Outcome::Confirmed(Some(entry.path)));
    }
    let mut allowing = declared.to_vec();
    allowing.retain(|entry| ranges(entry).iter().any(|own| given.overlaps(own) && fits(own)));
    let Some(first) = allowing.first() else {
        let is_whole = verifier.dependencies.declared(verifier.project)?.is_whole;
        return Ok(if is_whole {
            wrong(declared[0], written)
        } else {
            Outcome::Unchecked(ReasonCode::NotReadCleanly)
        });
    };
    if is_runtime {
        return Ok(Outcome::Unchecked(ReasonCode::VersionUnclear));
    }
    let locks = verifier.dependencies.locked(verifier.project)?;
    let mut locked = locks.named(&first.dependency.name);
    // A lock file also has the versions that other packages need.
    locked.retain(|entry| allowing.iter().flat_map(|own| ranges(own)).any(|own| has_locked(&own, entry)));
    if let Some(entry) = locked.iter().find(|entry| has_locked(&given, entry)) {
        return Ok(Outcome::Confirmed(Some(entry.path)));
    }
    Ok(match locked.first() {
        Some(entry) if locks.is_whole => wrong(entry, written),
        _ => Outcome::Unchecked(ReasonCode::VersionUnclear),
    })
}

pub(super) fn has_locked(range: &VersionRange, locked: &Entry) -> bool {
    Version::parse(&locked.dependency.requirement).is_some_and(|version| range.contains(&version))
}

fn wrong<'a>(entry: &Entry, written: &str) -> Outcome<'a> {
    let (name, actual) = (&entry.dependency.name, &entry.dependency.requirement);
    let message = format!(
        "{} is {} in {}, not {}",
        quoted(name),
        quoted(actual),
        quoted_path(entry.path),
        quoted(written)
    );
    let help = "Correct the version. If it is one to move to, say so.";
    Outcome::Warning(
        Fault::new(&VERSION_WRONG, message, help).with("path", entry.path).with("actual", &**actual),
    )
}
