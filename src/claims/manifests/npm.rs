//! `package.json`, and the manifests of Composer and Deno, which are much like it.

use super::{Dependency, Targets, json};
use crate::source::{Node, ParseErrors, parse_yaml};

const DEPENDENCY_KEYS: &[&str] = &[
    "dependencies",
    "devDependencies",
    "peerDependencies",
    "optionalDependencies",
    "engines",
    "catalog",
    "workspaces.catalog",
];

/// `key` is that of the scripts.
pub(in crate::claims) fn scripts(text: &str, key: &str) -> Option<Targets> {
    let manifest = json(text)?;
    Some(Targets {
        package: manifest.text_at("name").map(str::to_owned),
        names: manifest.members_at(key).map(|(name, _)| name.to_owned()).collect(),
        ..Targets::default()
    })
}

pub(super) fn dependencies(text: &str) -> Option<Vec<Dependency>> {
    let manifest = json(text)?;
    let mut all = listed_under(&manifest, DEPENDENCY_KEYS);
    all.extend(in_named_catalogs(&manifest));
    if let Some((name, version)) = manifest.text_at("packageManager").and_then(|tool| tool.split_once('@')) {
        all.push(Dependency::new(name, version));
    }
    Some(all)
}

pub(super) fn pnpm_catalogs(text: &str) -> Option<Vec<Dependency>> {
    let workspace = parse_yaml(text, 0..text.len(), &mut ParseErrors::default())?;
    let mut all = listed_under(&workspace, &["catalog"]);
    all.extend(in_named_catalogs(&workspace));
    Some(all)
}

pub(super) fn composer_dependencies(text: &str) -> Option<Vec<Dependency>> {
    Some(listed_under(&json(text)?, &["require", "require-dev"]))
}

fn listed_under(manifest: &Node, keys: &[&str]) -> Vec<Dependency> {
    keys.iter().flat_map(|key| manifest.members_at(key)).flat_map(of_entry).collect()
}

fn in_named_catalogs(manifest: &Node) -> Vec<Dependency> {
    let catalogs = manifest.members_at("catalogs").chain(manifest.members_at("workspaces.catalogs"));
    catalogs.flat_map(|(_, catalog)| catalog.members()).flat_map(of_entry).collect()
}

fn of_entry((name, requirement): (&str, &Node)) -> Vec<Dependency> {
    let requirement = requirement.text().unwrap_or_default();
    // The catalog lists it with its version.
    if requirement.starts_with("catalog:") {
        return Vec::new();
    }
    // `npm:other@^1.2` installs another package under this name.
    match requirement.strip_prefix("npm:").and_then(|other| other.rsplit_once('@')) {
        Some((other, requirement)) => {
            vec![Dependency::new(name, requirement), Dependency::new(other, requirement)]
        }
        None => vec![Dependency::new(name, requirement)],
    }
}
