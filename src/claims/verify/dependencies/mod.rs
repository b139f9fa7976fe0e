//! Whether the project depends on a package, and on which version.

mod index;
mod undeclared;
mod versions;

pub(super) use self::index::Cache;
use super::Verifier;
use super::outcome::{Checked, Fault, Outcome};
use crate::claims::ReasonCode;
use crate::claims::codes::DEPENDENCY_NOT_FOUND;
use crate::claims::extract::Genre;
use crate::claims::statement::{DependencyClaim, Statement, Tie, Wording};
use crate::util::wording::{quoted, quoted_path};
use crate::workspace::split;

pub(super) fn verify<'a>(
    verifier: &Verifier<'a>,
    statement: &Statement,
    claim: &DependencyClaim,
) -> Checked<'a> {
    let project = verifier.project;
    let is_readme = split(project.document.unwrap_or_default()).1.to_lowercase().starts_with("readme");
    let is_form = project.document_folder().ends_with("_TEMPLATE");
    let is_internal = verifier.extracted.genre == Genre::Internal && !is_form;
    // A guide gives the versions that its reader needs.
    let may_be_about_project = is_readme || verifier.extracted.genre == Genre::Documentation;
    if !is_internal && (!may_be_about_project || claim.tie == Tie::Named) {
        return Ok(None);
    }
    let index = verifier.dependencies.declared(project)?;
    let mut declared = index.meant_by(claim);
    let is_declared_anywhere = !declared.is_empty();
    let named_manifests = claim.manifest.as_deref().map(|path| project.resolve(path)).unwrap_or_default();
    if claim.tie == Tie::Stated && !named_manifests.is_empty() {
        declared.retain(|entry| named_manifests.contains(&entry.path));
    }
    let outcome = match (declared.first(), &claim.version) {
        (Some(entry), None) => Outcome::Confirmed(Some(entry.path)),
        (Some(_), Some(version)) => versions::verify(verifier, &declared, &version.value)?,
        // A member of a workspace lists what it inherits, and the index has that where its version is.
        (None, _) if is_declared_anywhere => return in_named_manifest(verifier, claim, &named_manifests),
        (None, _) => match undeclared::verify(verifier, statement, claim, index)? {
            Some(outcome) => outcome,
            None => return Ok(None),
        },
    };
    let may_be_other_version = match claim.tie {
        Tie::Named => statement.is_hedged || !verifier.is_short_text(),
        Tie::Used => statement.is_hedged && !verifier.is_short_text(),
        Tie::Listed | Tie::Stated => false,
    };
    Ok(Some(if !is_internal && !is_readme && claim.tie < Tie::Listed {
        outcome.excused(ReasonCode::ReadersProject)
    } else if may_be_other_version {
        outcome.excused(ReasonCode::OtherVersion)
    } else if claim.tie < Tie::Stated && statement.wording == Wording::WorkItem && !verifier.is_short_text() {
        outcome.excused(ReasonCode::Planned)
    } else {
        outcome
    }))
}

/// Another manifest declares it than the one that the words name.
fn in_named_manifest<'a>(verifier: &Verifier<'a>, claim: &DependencyClaim, paths: &[&'a str]) -> Checked<'a> {
    let files = verifier.project.open_each(paths)?;
    let Some(first) = files.first() else { return Ok(None) };
    if files.iter().any(|file| file.text.to_lowercase().contains(&claim.name.value.to_lowercase())) {
        return Ok(None);
    }
    let message =
        format!("{} is a dependency, but not in {}", quoted(&claim.name.value), quoted_path(first.path));
    Ok(Some(Outcome::Warning(Fault::new(&DEPENDENCY_NOT_FOUND, message, "Name the manifest that has it."))))
}
