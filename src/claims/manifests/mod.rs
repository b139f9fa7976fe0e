//! What a project's manifests, lock files and build files declare. Each reader is given one file's text.
//!
//! A reader gives None for a file that it cannot read in full, so that nothing is refuted from a part of one.

pub(super) mod cargo;
mod dart;
mod go;
pub(super) mod justfile;
mod jvm;
pub(super) mod locks;
pub(super) mod makefile;
pub(super) mod npm;
mod python;
mod ruby;
pub(super) mod version;

use crate::source::{Node, ParseErrors, parse_json};
use crate::workspace::split;

/// The scripts or targets of one file.
#[derive(Default)]
pub(super) struct Targets {
    /// The name of the package that the file describes.
    pub package: Option<String>,
    pub names: Vec<String>,
    /// Names that may be targets too. In them, `%` stands for any text.
    pub patterns: Vec<String>,
    /// Those of the names after which a command may name another target, since they take no arguments.
    pub without_parameters: Vec<String>,
    pub includes: Vec<Include>,
}

/// Another file whose targets count too.
pub(super) struct Include {
    /// The paths that it may have, from the folder of the file that includes it.
    pub paths: Vec<String>,
    /// What comes before the names of its targets.
    pub prefix: String,
    pub is_optional: bool,
}

pub(super) struct Dependency {
    pub name: String,
    /// The versions that are allowed, in npm's notation or Python's. Empty if the file does not say.
    pub requirement: String,
}

impl Dependency {
    fn new(name: &str, requirement: &str) -> Self {
        Self { name: name.to_owned(), requirement: requirement.to_owned() }
    }
}

/// The languages whose least version a manifest gives as it does a dependency's.
pub(super) const RUNTIMES: &[&str] = &["go", "node", "php", "python", "rust"];

pub(super) type DependencyReader = fn(&str) -> Option<Vec<Dependency>>;

/// None if the file at this path declares no dependencies.
pub(super) fn dependency_reader(path: &str) -> Option<DependencyReader> {
    let (folder, name) = split(path);
    Some(match name {
        "package.json" => npm::dependencies,
        "pnpm-workspace.yaml" => npm::pnpm_catalogs,
        "composer.json" => npm::composer_dependencies,
        "Cargo.toml" => cargo::dependencies,
        "pyproject.toml" => python::pyproject,
        "Pipfile" => python::pipfile,
        "setup.py" => python::setup_script,
        "setup.cfg" => python::setup_settings,
        "go.mod" => go::dependencies,
        "pubspec.yaml" => dart::dependencies,
        "Gemfile" => ruby::dependencies,
        _ if name.ends_with(".gemspec") => ruby::dependencies,
        "pom.xml" => jvm::pom,
        "build.gradle" | "build.gradle.kts" => jvm::gradle_script,
        _ if name.ends_with(".versions.toml") => jvm::version_catalog,
        _ if (name.ends_with(".txt") || name.ends_with(".in"))
            && (name.contains("requirements") || folder.ends_with("requirements")) =>
        {
            python::requirements
        }
        _ => return None,
    })
}

/// Whether the file at this path declares dependencies in a form that no reader here knows.
pub(super) fn is_unknown_manifest(path: &str) -> bool {
    const ENDINGS: &[&str] = &[
        "proj",
        ".props",
        "Package.swift",
        "Podfile",
        "mix.exs",
        "build.sbt",
        ".cabal",
        "CMakeLists.txt",
        "vcpkg.json",
        "conanfile.txt",
        "conanfile.py",
        "deno.json",
        "deno.jsonc",
        "environment.yml",
        "pixi.toml",
        "MODULE.bazel",
        "Dockerfile",
        "tox.ini",
        "mise.toml",
        "flake.nix",
        ".pre-commit-config.yaml",
    ];
    ENDINGS.iter().any(|ending| path.ends_with(ending))
}

fn json(text: &str) -> Option<Node<'_>> {
    parse_json(text, 0..text.len(), &mut ParseErrors::default())
}

/// The texts in single or double quotation marks on a line of a script.
fn quoted_texts(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let start = rest.find(['"', '\''])?;
        let (text, after) = rest[start + 1..].split_once(&rest[start..=start])?;
        rest = after;
        Some(text)
    })
}
