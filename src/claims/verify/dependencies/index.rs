//! The dependencies of all manifests, or of all lock files, by the names that people give them.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;

use crate::claims::manifests::locks::LOCKS;
use crate::claims::manifests::{Dependency, DependencyReader, dependency_reader, is_unknown_manifest};
use crate::claims::statement::DependencyClaim;
use crate::claims::verify::outcome::Unread;
use crate::claims::verify::project::Project;
use crate::util::identifier::letters_and_digits;
use crate::util::sort::Sort;
use crate::workspace::path::relative_to;
use crate::workspace::split;

const MAX_MANIFESTS: usize = 200;
const MAX_LOCKS: usize = 10;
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
    pub dependency: Dependency,
}

pub(super) struct Index<'a> {
    pub entries: Vec<Entry<'a>>,
    /// The positions of the entries, by the letters and digits of their names and of their short names.
    positions: HashMap<String, Vec<usize>>,
    /// The files that it is made from, and the manifests that no reader knows.
    pub manifests: Vec<&'a str>,
    /// Every file could be read.
    pub is_whole: bool,
}

impl<'a> Cache<'a> {
    pub(super) fn declared(&self, project: &Project<'a>) -> Result<&Index<'a>, Unread> {
        get_or_read(&self.declared, project, dependency_reader, MAX_MANIFESTS)
    }

    pub(super) fn locked(&self, project: &Project<'a>) -> Result<&Index<'a>, Unread> {
        let reader =
            |path: &str| LOCKS.iter().find(|(name, _)| *name == split(path).1).map(|(_, reader)| *reader);
        get_or_read(&self.locked, project, reader, MAX_LOCKS)
    }
}

fn get_or_read<'c, 'a>(
    cell: &'c OnceCell<Index<'a>>,
    project: &Project<'a>,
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
        project.listing.paths().filter(|path| reader_for(path).is_some()).filter(is_own).collect();
    paths.order_by_key(|path| path.matches('/').count());
    let files = project.open_each(&paths[..paths.len().min(most_files)])?;
    let mut manifests: Vec<&str> = files.iter().map(|file| file.path).collect();
    manifests.extend(project.listing.paths().filter(|path| is_unknown_manifest(path)).take(most_files));
    let mut index = Index {
        entries: Vec::new(),
        positions: HashMap::new(),
        manifests,
        is_whole: files.len() == paths.len(),
    };
    for file in files {
        let dependencies = reader_for(file.path).and_then(|read| read(&file.text));
        index.is_whole &= dependencies.is_some();
        for dependency in dependencies.unwrap_or_default() {
            index.add(Entry { path: file.path, dependency });
        }
    }
    Ok(cell.get_or_init(|| index))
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
    fn add(&mut self, entry: Entry<'a>) {
        let name = &*entry.dependency.name;
        for key in short_names(name).into_iter().chain([name]) {
            self.positions.entry(letters_and_digits(key)).or_default().push(self.entries.len());
        }
        self.entries.push(entry);
    }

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
