//! Maven's `pom.xml`, and Gradle's scripts and version catalogs. A dependency is named `group:artifact`.

use std::collections::HashMap;

use roxmltree::{Document, Node as Element};

use super::{Dependency, quoted_texts};
use crate::source::parse_toml;

fn child_text<'x>(element: Element<'x, '_>, name: &str) -> Option<&'x str> {
    Some(element.children().find(|child| child.tag_name().name() == name)?.text()?.trim())
}

pub(super) fn pom(text: &str) -> Option<Vec<Dependency>> {
    let document = Document::parse(text).ok()?;
    let mut properties = HashMap::new();
    for list in document.descendants().filter(|element| element.tag_name().name() == "properties") {
        for property in list.children() {
            properties.insert(property.tag_name().name(), property.text().unwrap_or_default().trim());
        }
    }
    let mut all = Vec::new();
    for element in document.descendants() {
        if matches!(element.tag_name().name(), "dependency" | "parent" | "plugin")
            && let Some(artifact) = child_text(element, "artifactId")
        {
            let version = child_text(element, "version").unwrap_or_default();
            let property =
                version.strip_prefix("${").and_then(|name| properties.get(name.trim_end_matches('}')));
            let group = child_text(element, "groupId").unwrap_or_default();
            all.push(Dependency::new(&format!("{group}:{artifact}"), property.unwrap_or(&version)));
        }
    }
    Some(all)
}

/// What the script spells out: `"group:artifact:1.2"` and `id("plugin") version "1.2"`. It is not run.
pub(super) fn gradle_script(text: &str) -> Option<Vec<Dependency>> {
    let mut all = Vec::new();
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with("//")) {
        let texts: Vec<&str> = quoted_texts(line).collect();
        if let [plugin, version] = texts[..]
            && line.starts_with("id")
            && line.contains("version")
        {
            all.push(Dependency::new(plugin, version));
        }
        all.extend(texts.into_iter().filter_map(coordinates));
    }
    Some(all)
}

fn coordinates(text: &str) -> Option<Dependency> {
    let mut parts = text.split(':');
    let (group, artifact) = (parts.next()?, parts.next()?);
    if group.is_empty() || text.contains([' ', '/']) {
        return None;
    }
    Some(Dependency::new(&format!("{group}:{artifact}"), parts.next().unwrap_or_default()))
}

pub(super) fn version_catalog(text: &str) -> Option<Vec<Dependency>> {
    let catalog = parse_toml(text)?;
    let versions: HashMap<&str, &str> = catalog
        .members_at("versions")
        .map(|(name, version)| (name, version.text().unwrap_or_default()))
        .collect();
    // People call a family of libraries by the name of its version, such as `ktor`.
    let mut all: Vec<Dependency> =
        catalog.members_at("versions").map(|(name, _)| Dependency::new(name, versions[name])).collect();
    for (_, entry) in catalog.members_at("libraries").chain(catalog.members_at("plugins")) {
        all.extend(entry.text().and_then(coordinates));
        let in_parts = || Some(format!("{}:{}", entry.text_at("group")?, entry.text_at("name")?));
        let name = entry.text_at("module").or(entry.text_at("id")).map(str::to_owned).or_else(in_parts);
        let shared = entry.text_at("version.ref").and_then(|name| versions.get(name).copied());
        let version = shared.or(entry.text_at("version")).unwrap_or_default();
        all.extend(name.map(|name| Dependency::new(&name, version)));
    }
    Some(all)
}
