//! Whether the project depends on a package, and on which version.

mod index;
mod versions;

pub(super) use self::index::Cache;
use self::index::Index;
use super::Verifier;
use super::outcome::{Checked, Fault, Outcome, Unread};
use crate::claims::ReasonCode;
use crate::claims::codes::DEPENDENCY_NOT_FOUND;
use crate::claims::extract::Genre;
use crate::claims::manifests::version::VersionRange;
use crate::claims::statement::{Assertion, DependencyClaim, Statement, Tie, Wording};
use crate::util::suggest::nearest;
use crate::util::wording::{quoted, quoted_path};
use crate::workspace::split;

/// Languages, tools and modules of standard libraries, which people list with their dependencies.
const NOT_PACKAGES: &[&str] = &[
    "argparse", "asyncio", "bash", "brew", "bun", "cargo", "cmake", "crypto", "curl", "dataclasses",
    "datetime", "docker", "ffmpeg", "fs", "gcc", "gh", "git", "go", "java", "jq", "json", "logging", "make",
    "node", "npm", "os", "path", "pathlib", "pip", "pnpm", "python", "python3", "re", "rust", "sqlite3",
    "std", "subprocess", "sys", "tmux", "typing", "unittest", "uv", "yarn",
];

pub(super) fn verify<'a>(
    verifier: &Verifier<'a>,
    statement: &Statement,
    claim: &DependencyClaim,
) -> Checked<'a> {
    let project = verifier.project;
    let is_readme = split(project.document.unwrap_or_default()).1.to_lowercase().starts_with("readme");
    let is_internal = verifier.extracted.genre == Genre::Internal;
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
        (None, _) => match undeclared(verifier, statement, claim, index)? {
            Some(outcome) => outcome,
            None => return Ok(None),
        },
    };
    let is_at_its_word = verifier.is_short_text() && !statement.is_hedged;
    Ok(Some(if !is_internal && !is_readme && claim.tie < Tie::Listed {
        outcome.excused(ReasonCode::ReadersProject)
    } else if claim.tie == Tie::Named && !is_at_its_word {
        outcome.excused(ReasonCode::OtherVersion)
    } else if claim.tie < Tie::Stated && statement.wording == Wording::WorkItem {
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

fn undeclared<'a>(
    verifier: &Verifier<'a>,
    statement: &Statement,
    claim: &DependencyClaim,
    index: &Index<'a>,
) -> Checked<'a> {
    let project = verifier.project;
    let name = &*claim.name.value;
    let is_like_package = claim.is_exact || name.contains(['-', '@']) || claim.manifest.is_some();
    if claim.tie < Tie::Listed || !is_like_package || index.entries.is_empty() || NOT_PACKAGES.contains(&name)
    {
        return Ok(None);
    }
    let locks = verifier.dependencies.locked(project)?;
    let locked = locks.named(name);
    if !locked.is_empty() {
        // Another package needs it. That bears out its version, but not that the project asks for it.
        let given = claim.version.as_ref().and_then(|version| VersionRange::parse(&version.value));
        let bearing_out =
            locked.iter().find(|entry| given.is_some_and(|given| versions::has_locked(&given, entry)));
        return Ok(Some(match bearing_out {
            Some(entry) if claim.manifest.is_none() => Outcome::Confirmed(Some(entry.path)),
            _ => Outcome::Unchecked(ReasonCode::IndirectDependency),
        }));
    }
    if may_be_something_else(verifier, name, index)?
        || (claim.tie == Tie::Listed && !is_among_packages(verifier, statement, claim, index))
    {
        return Ok(None);
    }
    if !index.is_whole || !locks.is_whole {
        return Ok(Some(Outcome::Unchecked(ReasonCode::NotReadCleanly)));
    }
    if claim.tie == Tie::Listed && verifier.neighbours.plans_new_files {
        return Ok(Some(Outcome::Unchecked(ReasonCode::Planned)));
    }
    let near = nearest(name, index.entries.iter().map(|entry| &*entry.dependency.name));
    let help = match near {
        Some(near) => format!("Did you mean {}?", quoted(near)),
        None => "Correct the name. If it is still to be added, say so.".to_owned(),
    };
    let message = format!("no manifest or lock file has {}", quoted(name));
    Ok(Some(Outcome::Warning(
        Fault::new(&DEPENDENCY_NOT_FOUND, message, help).with("near", Vec::from_iter(near)),
    )))
}

/// A name in code, one of the project's own modules or packages, or the name by which a package is imported.
fn may_be_something_else<'a>(verifier: &Verifier<'a>, name: &str, index: &Index<'a>) -> Result<bool, Unread> {
    let project = verifier.project;
    let is_module_path = name.contains('/') && name.split('/').next().is_some_and(|host| host.contains('.'));
    let is_code = name.contains(|mark: char| mark.is_ascii_uppercase() || "./:".contains(mark));
    let last_part = split(name).1;
    let is_own = [last_part, &last_part.replace('-', "_")]
        .iter()
        .any(|own| project.listing.named_like(own).next().is_some());
    if (is_code && !is_module_path && !name.starts_with('@')) || (is_own && !is_module_path) {
        return Ok(true);
    }
    // `yaml` is of `PyYAML`, and `golang.org/x/net/html` of `golang.org/x/net`.
    let is_part_of_one = index.entries.iter().any(|entry| {
        let own = entry.dependency.name.to_lowercase();
        let is_import = !own.starts_with('@') && own.ends_with(name);
        is_import || name.to_lowercase().strip_prefix(&own).is_some_and(|rest| rest.starts_with('/'))
    });
    let mut paths: Vec<&str> = index.entries.iter().map(|entry| entry.path).collect();
    paths.dedup();
    let in_quotes = format!("\"{name}\"");
    let is_named_in_manifest = project.open_each(&paths)?.iter().any(|file| file.text.contains(&in_quotes));
    Ok(is_part_of_one || is_named_in_manifest)
}

/// "Dependencies" also stands above tasks, modules and services. A version, or packages beside it, tell them apart.
fn is_among_packages(
    verifier: &Verifier,
    statement: &Statement,
    claim: &DependencyClaim,
    index: &Index,
) -> bool {
    /// How far from the entry its list is looked at.
    const MAX_DISTANCE: usize = 2000;
    let is_declared_neighbour = |other: &Statement| match &other.assertion {
        Assertion::Dependency(neighbour) => {
            other.surroundings.list == statement.surroundings.list
                && other.span.start.abs_diff(statement.span.start) <= MAX_DISTANCE
                && !index.meant_by(neighbour).is_empty()
        }
        _ => false,
    };
    claim.version.is_some() || verifier.extracted.statements.iter().any(is_declared_neighbour)
}
