//! The dependencies of all manifests, or of all lock files, by the names that people give them.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::sync::Arc;

use crate::claims::manifests::locks::LOCKS;
use crate::claims::manifests::{Dependency, DependencyReader, dependency_reader, is_unknown_manifest};
use crate::claims::statement::DependencyClaim;
use crate::claims::verify::outcome::Unread;
use crate::claims::verify::project::Project;
use crate::util::identifier::letters_and_digits;
use crate::util::memo::Recent;
use crate::util::sort::Sort;
use crate::workspace::path::relative_to;
use crate::workspace::split;

const MAX_MANIFESTS: usize = 200;
const MAX_LOCKS: usize = 10;
/// Most documents have the same manifests. One inside an example has that example's too.
const KEPT_INDEXES: usize = 8;
/// The manifests in these are not the project's own.
const FOREIGN_FOLDERS: &[&str] = &[
    "node_modules", "vendor", "third_party", "fixtures", "__fixtures__", "testdata", "templates", "examples",
];
/// Products whose package has another name. Each is in small letters and digits alone.
const PRODUCTS: &[(&str, &str)] = &[
    ("angular", "@angular/core"),
    ("biome", "@biomejs/biome"),
    ("junit", "junit-jupiter"),
    ("laravel", "laravel/framework"),
    ("nestjs", "@nestjs/core"),
    ("playwright", "@playwright/test"),
    ("reactquery", "@tanstack/react-query"),
    ("reactrouter", "react-router-dom"),
    ("springboot", "org.springframework.boot"),
    ("springboot", "spring-boot-starter-parent"),
    ("sveltekit", "@sveltejs/kit"),
    ("tailwind", "tailwindcss"),
    ("tanstackquery", "@tanstack/react-query"),
];

/// What is read once for all claims of a document.
#[derive(Default)]
pub(in crate::claims::verify) struct Cache<'a> {
    declared: OnceCell<Index<'a>>,
    locked: OnceCell<Index<'a>>,
    /// How many undeclared names have been searched for.
    pub(super) searches: Cell<usize>,
}

pub(super) struct Entry<'a> {
    /// The file that has it.
    pub path: &'a str,
    pub dependency: &'a Dependency,
}

/// The positions of entries, by the letters and digits of their names and of their short names.
type Positions = HashMap<String, Vec<usize>>;

pub(super) struct Index<'a> {
    pub entries: Vec<Entry<'a>>,
    positions: Arc<Positions>,
    /// The files that it is made from, and the manifests that no reader knows.
    pub manifests: Vec<&'a str>,
    /// Every file could be read.
    pub is_whole: bool,
}

impl<'a> Cache<'a> {
    pub(super) fn declared(&self, project: &Project<'a>) -> Result<&Index<'a>, Unread> {
        get_or_read(&self.declared, project, "manifests", dependency_reader, MAX_MANIFESTS)
    }

    pub(super) fn locked(&self, project: &Project<'a>) -> Result<&Index<'a>, Unread> {
        let reader =
            |path: &str| LOCKS.iter().find(|(name, _)| *name == split(path).1).map(|(_, reader)| *reader);
        get_or_read(&self.locked, project, "locks", reader, MAX_LOCKS)
    }
}

fn get_or_read<'c, 'a>(
    cell: &'c OnceCell<Index<'a>>,
    project: &Project<'a>,
    topic: &'static str,
    reader_for: fn(&str) -> Option<DependencyReader>,
    most_files: usize,
) -> Result<&'c Index<'a>, Unread> {
    if let Some(index) = cell.get() {
        return Ok(index);
    }
    let is_own = |path: &&str| {
        let folder = split(path).0;
        let has_document = relative_to(folder, project.document_folder()).is_some();
        has_document || !folder.split('/').any(|name| FOREIGN_FOLDERS.contains(&name))
    };
    let mut paths: Vec<&str> =
        project.listing.paths_where(topic, &|path| reader_for(path).is_some()).filter(is_own).collect();
    paths.order_by_key(|path| path.matches('/').count());
    let files = project.open_each(&paths[..paths.len().min(most_files)])?;
    let mut manifests: Vec<&str> = files.iter().map(|file| file.path).collect();
    manifests.extend(project.listing.paths_where("unknown manifests", &is_unknown_manifest).take(most_files));
    let mut is_whole = files.len() == paths.len();
    let mut entries = Vec::new();
    for file in &files {
        let read = || reader_for(file.path).and_then(|read| read(&file.text));
        let dependencies = project.memo().get_or_init(topic, file.path, read);
        is_whole &= dependencies.is_some();
        entries.extend(dependencies.iter().flatten().map(|dependency| Entry { path: file.path, dependency }));
    }
    let recent = project.memo().get_or_init(topic, "", || Recent::new(KEPT_INDEXES));
    let positions = recent.get_or_init(&manifests.join("\0"), 1, || positions_of(&entries));
    Ok(cell.get_or_init(|| Index { entries, positions, manifests, is_whole }))
}

fn positions_of(entries: &[Entry]) -> Positions {
    let mut positions = Positions::new();
    for (position, entry) in entries.iter().enumerate() {
        let name = &*entry.dependency.name;
        for key in short_names(name).into_iter().chain([name]) {
            positions.entry(letters_and_digits(key)).or_default().push(position);
        }
    }
    positions
}

/// `cobra` and `spf13/cobra` for `github.com/spf13/cobra/v2`, and `guava` for `com.google.guava:guava`.
fn short_names(name: &str) -> Vec<&str> {
    // `@types/node` is not `node`.
    if name.starts_with('@') {
        return Vec::new();
    }
    let without_major = name.rsplit_once("/v").filter(|(_, major)| major.parse::<u32>().is_ok());
    let name = without_major.map_or(name, |(name, _)| name);
    let ends = name.match_indices(['/', ':']).take(4).map(|(at, _)| &name[at + 1..]);
    ends.chain(without_major.map(|(name, _)| name)).collect()
}

/// Python and Cargo take `-`, `_` and `.` for the same, and either letter case.
fn is_same_name(one: &str, other: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().replace(['_', '.'], "-");
    plain(one) == plain(other)
}

impl<'a> Index<'a> {
    fn like(&self, name: &str) -> Vec<&Entry<'a>> {
        let positions = self.positions.get(&letters_and_digits(name));
        positions.into_iter().flatten().map(|&at| &self.entries[at]).collect()
    }

    pub(super) fn named(&self, name: &str) -> Vec<&Entry<'a>> {
        let mut found = self.like(name);
        found.retain(|entry| {
            let own = &*entry.dependency.name;
            short_names(own).into_iter().chain([own]).any(|own| is_same_name(own, name))
        });
        found
    }

    /// The entries that a claim may mean.
    pub(super) fn meant_by(&self, claim: &DependencyClaim) -> Vec<&Entry<'a>> {
        let name = &*claim.name.value;
        if claim.is_exact {
            return self.named(name);
        }
        let mut found = self.like(name.strip_suffix(".js").unwrap_or(name));
        if name.ends_with(".js") {
            found.extend(self.like(name));
        }
        let key = letters_and_digits(name);
        for (_, package) in PRODUCTS.iter().filter(|(product, _)| *product == key) {
            found.extend(self.named(package));
        }
        found
    }
}
