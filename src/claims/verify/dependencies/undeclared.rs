//! Whether a name that no manifest declares is a dependency that is missing.

use super::index::Index;
use super::versions;
use crate::claims::ReasonCode;
use crate::claims::codes::DEPENDENCY_NOT_FOUND;
use crate::claims::manifests::version::VersionRange;
use crate::claims::statement::{Assertion, DependencyClaim, Statement, Tie};
use crate::claims::verify::Verifier;
use crate::claims::verify::outcome::{Checked, Fault, Outcome, Unread};
use crate::util::suggest::nearest;
use crate::util::wording::quoted;
use crate::workspace::split;

/// Each such name is searched for in all manifests. A document with more is not about this project's.
const MAX_SEARCHES: usize = 200;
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
    index: &Index<'a>,
) -> Checked<'a> {
    let project = verifier.project;
    let name = &*claim.name.value;
    let is_like_package =
        claim.is_exact || name.starts_with('@') || (name.contains('-') && claim.manifest.is_some());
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
    let searches = &verifier.dependencies.searches;
    if searches.replace(searches.get() + 1) >= MAX_SEARCHES
        || may_be_something_else(verifier, name, index)?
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
    // A manifest may name it in a way that its reader does not know.
    let manifests = project.open_each(&index.manifests)?;
    let is_named_in_manifest = manifests.iter().any(|file| has_package_name(&file.text, name));
    Ok(is_part_of_one || is_named_in_manifest)
}

/// Whether a text has the name, and not only as a part of a longer one.
fn has_package_name(text: &str, name: &str) -> bool {
    let is_in_name = |mark: char| mark.is_alphanumeric() || "-_".contains(mark);
    text.match_indices(name)
        .any(|(at, _)| !text[..at].ends_with(is_in_name) && !text[at + name.len()..].starts_with(is_in_name))
}

/// "Dependencies" also stands above tasks, modules and services. A version, or packages beside it, tell them apart.
fn is_among_packages(
    verifier: &Verifier,
    statement: &Statement,
    claim: &DependencyClaim,
    index: &Index,
) -> bool {
    let is_declared_neighbour = |other: &Statement| match &other.assertion {
        Assertion::Dependency(neighbour) => {
            other.surroundings.list == statement.surroundings.list
                && other.surroundings.section == statement.surroundings.section
                && !index.meant_by(neighbour).is_empty()
        }
        _ => false,
    };
    claim.version.is_some() || verifier.extracted.statements.iter().any(is_declared_neighbour)
}
