//! The versions that a lock file has settled on.
//!
//! Tools write these files, always in the same layout, and they can have megabytes. So all but JSON are read by lines.

use super::{Dependency, DependencyReader, json, quoted_texts};

/// Each lock file's name, and its reader.
pub(in crate::claims) const LOCKS: &[(&str, DependencyReader)] = &[
    ("package-lock.json", npm),
    ("npm-shrinkwrap.json", npm),
    ("pnpm-lock.yaml", pnpm),
    ("yarn.lock", yarn),
    ("bun.lock", bun),
    ("composer.lock", composer),
    ("Cargo.lock", package_tables),
    ("uv.lock", package_tables),
    ("poetry.lock", package_tables),
    ("pdm.lock", package_tables),
    ("Pipfile.lock", pipenv),
];

fn npm(text: &str) -> Option<Vec<Dependency>> {
    let lock = json(text)?;
    let entries = lock.members_at("packages").chain(lock.members_at("dependencies"));
    let locked = entries.filter_map(|(path, entry)| {
        Some(Dependency::new(path.rsplit("node_modules/").next()?, entry.text_at("version")?))
    });
    Some(locked.collect())
}

fn composer(text: &str) -> Option<Vec<Dependency>> {
    let lock = json(text)?;
    let entries = lock.items_at("packages").iter().chain(lock.items_at("packages-dev"));
    Some(
        entries
            .filter_map(|entry| Some(Dependency::new(entry.text_at("name")?, entry.text_at("version")?)))
            .collect(),
    )
}

fn pipenv(text: &str) -> Option<Vec<Dependency>> {
    let lock = json(text)?;
    let entries = lock.members_at("default").chain(lock.members_at("develop"));
    Some(entries.filter_map(|(name, entry)| Some(Dependency::new(name, entry.text_at("version")?))).collect())
}

/// `@scope/name@1.2.3`.
fn name_at_version(text: &str) -> Option<Dependency> {
    let at = 1 + text.get(1..)?.find('@')?;
    Some(Dependency::new(&text[..at], &text[at + 1..]))
}

/// Keys such as `'@scope/name@1.2.3(peer@4.5.6)':`, or `/name/1.2.3:` in old files.
fn pnpm(text: &str) -> Option<Vec<Dependency>> {
    let keys = text.lines().filter_map(|line| line.strip_prefix("  ")).filter(|key| !key.starts_with(' '));
    let locked = keys.filter_map(|key| {
        let key = key.trim_start_matches(['\'', '"', '/']).split(['(', ':', '\'', '"']).next()?;
        match key.rsplit_once('/') {
            Some((name, version)) if version.starts_with(|first: char| first.is_ascii_digit()) => {
                Some(Dependency::new(name, version))
            }
            _ => name_at_version(key),
        }
    });
    Some(locked.collect())
}

/// Lines such as `"name": ["name@1.2.3", …`.
fn bun(text: &str) -> Option<Vec<Dependency>> {
    let entries = text.lines().filter_map(|line| line.split_once("\": ["));
    Some(entries.filter_map(|(_, entry)| name_at_version(quoted_texts(entry).next()?)).collect())
}

/// A line such as `"name@^1.2":`, and `version "1.2.3"` below it.
fn yarn(text: &str) -> Option<Vec<Dependency>> {
    let entries = text.lines().zip(text.lines().skip(1));
    let locked = entries.filter_map(|(head, next)| {
        let version = next.strip_prefix("  version")?.trim_matches([':', ' ', '"']);
        Some(Dependency::new(&name_at_version(head.trim_start_matches('"'))?.name, version))
    });
    Some(locked.collect())
}

/// `name = "serde"`, and `version = "1.2.3"` below it.
fn package_tables(text: &str) -> Option<Vec<Dependency>> {
    let entries = text.lines().zip(text.lines().skip(1));
    let locked = entries.filter_map(|(head, next)| {
        let (name, version) = (head.strip_prefix("name = ")?, next.strip_prefix("version = ")?);
        Some(Dependency::new(name.trim_matches('"'), version.trim_matches('"')))
    });
    Some(locked.collect())
}
