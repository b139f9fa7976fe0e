//! `Cargo.toml` and `.cargo/config.toml`.

use super::{Dependency, Targets};
use crate::source::{Node, parse_toml};
use crate::workspace::path::relative_to;
use crate::workspace::{Workspace, join, split};

/// The entries of every table of dependencies, for any platform, and those that a workspace's members inherit.
fn dependency_entries<'m>(manifest: &'m Node) -> Vec<(&'m str, &'m Node<'m>)> {
    let platforms = manifest.members_at("target").map(|(_, platform)| platform);
    let mut entries = Vec::new();
    for owner in [manifest].into_iter().chain(manifest.get("workspace")).chain(platforms) {
        for key in ["dependencies", "dev-dependencies", "build-dependencies"] {
            entries.extend(owner.members_at(key));
        }
    }
    entries
}

pub(super) fn dependencies(text: &str) -> Option<Vec<Dependency>> {
    let manifest = parse_toml(text)?;
    let mut all = Vec::new();
    for (name, entry) in dependency_entries(&manifest) {
        // The workspace's own manifest lists it with its version.
        if entry.is_true("workspace") {
            continue;
        }
        let version = entry.text().or(entry.text_at("version")).unwrap_or_default();
        // To Cargo, `1.2` means `^1.2`.
        let operator = if version.starts_with(|first: char| first.is_ascii_digit()) { "^" } else { "" };
        for name in [name].into_iter().chain(entry.text_at("package")) {
            all.push(Dependency::new(name, &[operator, version].concat()));
        }
    }
    let least_rust =
        manifest.text_at("package.rust-version").or(manifest.text_at("workspace.package.rust-version"));
    all.extend(least_rust.map(|version| Dependency::new("rust", &format!(">={version}"))));
    Some(all)
}

fn with_names(manifest: &Node, names: Vec<String>) -> Targets {
    Targets { package: manifest.text_at("package.name").map(str::to_owned), names, ..Targets::default() }
}

pub(in crate::claims) fn package(text: &str) -> Option<Targets> {
    Some(with_names(&parse_toml(text)?, Vec::new()))
}

pub(in crate::claims) fn aliases(text: &str) -> Option<Targets> {
    let names = parse_toml(text)?.members_at("alias").map(|(name, _)| name.to_owned()).collect();
    Some(Targets { names, ..Targets::default() })
}

/// An optional dependency is a feature too.
pub(in crate::claims) fn features(text: &str) -> Option<Targets> {
    let manifest = parse_toml(text)?;
    let optional = dependency_entries(&manifest).into_iter().filter(|(_, entry)| entry.is_true("optional"));
    let names = manifest.members_at("features").chain(optional).map(|(name, _)| name);
    Some(with_names(&manifest, names.chain(["default"]).map(str::to_owned).collect()))
}

/// The targets in tables such as `[[example]]`, and those that Cargo finds by itself. `folder` is the manifest's.
pub(in crate::claims) fn targets(
    text: &str,
    table: &str,
    folder: &str,
    listing: &Workspace,
) -> Option<Targets> {
    let manifest = parse_toml(text)?;
    let listed = manifest.items_at(table);
    let mut names: Vec<&str> = listed.iter().filter_map(|target| target.text_at("name")).collect();
    let own_folder = match table {
        "bin" => "src/bin",
        "example" => "examples",
        "test" => "tests",
        _ => "benches",
    };
    // A file that a table lists under another name is not found a second time.
    let is_listed = |path: &str| {
        listed.iter().any(|target| target.text_at("path").is_some_and(|own| join(folder, own) == path))
    };
    let main = join(folder, "src/main.rs");
    if table == "bin" && listing.listed(&main).is_some() && !is_listed(&main) {
        names.extend(manifest.text_at("package.name"));
    }
    let own_folder = join(folder, own_folder);
    for path in listing.below(&own_folder) {
        let name = match split(relative_to(&own_folder, path).unwrap_or(path)) {
            ("", file) => file.strip_suffix(".rs"),
            (inner, "main.rs") if !inner.contains('/') => Some(inner),
            _ => None,
        };
        names.extend(name);
    }
    Some(with_names(&manifest, names.into_iter().map(str::to_owned).collect()))
}
