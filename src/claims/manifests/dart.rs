//! `pubspec.yaml`.

use super::Dependency;
use crate::source::{ParseErrors, parse_yaml};

pub(super) fn dependencies(text: &str) -> Option<Vec<Dependency>> {
    let manifest = parse_yaml(text, 0..text.len(), &mut ParseErrors::default())?;
    let entries = manifest.members_at("dependencies").chain(manifest.members_at("dev_dependencies"));
    Some(entries.map(|(name, entry)| Dependency::new(name, entry.text().unwrap_or_default())).collect())
}
