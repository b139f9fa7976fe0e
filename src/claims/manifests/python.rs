//! The many files in which a Python project lists its dependencies.

use super::{Dependency, quoted_texts};
use crate::source::{Node, parse_toml};

/// A line such as `httpx[http2]>=0.27; python_version > "3.9"`.
fn requirement(text: &str) -> Option<Dependency> {
    let text = text.split([';', '#', '\\']).next()?.trim();
    let end =
        text.find(|mark: char| !mark.is_ascii_alphanumeric() && !"-_.".contains(mark)).unwrap_or(text.len());
    let (name, rest) = text.split_at(end);
    let versions = rest.split_once(']').map_or(rest, |(_, after)| after).trim_matches([' ', '(', ')']);
    let is_requirement = name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && (versions.is_empty() || versions.starts_with(['<', '>', '=', '~', '!', '@']));
    if is_requirement { Some(Dependency::new(name, versions.split(" --").next()?)) } else { None }
}

pub(super) fn requirements(text: &str) -> Option<Vec<Dependency>> {
    Some(text.lines().filter_map(requirement).collect())
}

pub(super) fn pyproject(text: &str) -> Option<Vec<Dependency>> {
    const LISTS: &[&str] = &["project.dependencies", "build-system.requires", "tool.uv.dev-dependencies"];
    const GROUPS: &[&str] =
        &["project.optional-dependencies", "dependency-groups", "tool.pdm.dev-dependencies"];
    const TABLES: &[&str] = &["tool.poetry.dependencies", "tool.poetry.dev-dependencies"];
    let manifest = parse_toml(text)?;
    let mut lists: Vec<&Node> = LISTS.iter().filter_map(|key| manifest.at(key)).collect();
    lists.extend(GROUPS.iter().flat_map(|key| manifest.members_at(key)).map(|(_, group)| group));
    lists.extend(manifest.members_at("tool.hatch.envs").filter_map(|(_, group)| group.get("dependencies")));
    let mut tables: Vec<&Node> = TABLES.iter().filter_map(|key| manifest.at(key)).collect();
    tables
        .extend(manifest.members_at("tool.poetry.group").filter_map(|(_, group)| group.get("dependencies")));

    let mut all = in_tables(&tables);
    all.extend(lists.into_iter().flat_map(Node::items).filter_map(Node::text).filter_map(requirement));
    all.extend(
        manifest.text_at("project.requires-python").map(|versions| Dependency::new("python", versions)),
    );
    Some(all)
}

pub(super) fn pipfile(text: &str) -> Option<Vec<Dependency>> {
    let manifest = parse_toml(text)?;
    Some(in_tables(&Vec::from_iter(["packages", "dev-packages"].iter().filter_map(|key| manifest.get(key)))))
}

/// From tables with entries such as `httpx = "^0.27"` and `httpx = { version = "^0.27" }`.
fn in_tables(tables: &[&Node]) -> Vec<Dependency> {
    let entries = tables.iter().flat_map(|table| table.members());
    entries
        .map(|(name, entry)| Dependency::new(name, entry.text().or(entry.text_at("version")).unwrap_or("")))
        .collect()
}

/// The strings in the lists of a `setup.py` whose names speak of requirements. The script is not run.
pub(super) fn setup_script(text: &str) -> Option<Vec<Dependency>> {
    let mut all = Vec::new();
    let mut depth = 0;
    for line in text.lines().map(|line| line.split('#').next().unwrap_or_default()) {
        let start = if depth > 0 { Some(0) } else { line.to_ascii_lowercase().find("require") };
        let Some(list) = start.map(|start| &line[start..]) else { continue };
        depth = (depth + list.matches(['[', '{']).count()).saturating_sub(list.matches([']', '}']).count());
        all.extend(quoted_texts(list).filter_map(requirement));
    }
    Some(all)
}

pub(super) fn setup_settings(text: &str) -> Option<Vec<Dependency>> {
    let mut all = Vec::new();
    let (mut is_in_extras, mut is_in_list) = (false, false);
    for line in text.lines() {
        let mut value = line;
        if line.starts_with('[') {
            is_in_extras = line.contains("extras_require");
            is_in_list = false;
        } else if !line.starts_with([' ', '\t'])
            && let Some((key, rest)) = line.split_once('=')
        {
            is_in_list =
                is_in_extras || matches!(key.trim(), "install_requires" | "setup_requires" | "tests_require");
            value = rest;
        }
        if is_in_list {
            all.extend(requirement(value));
        }
    }
    Some(all)
}
