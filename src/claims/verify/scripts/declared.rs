//! The files that declare each kind of script, and what they declare with all that they include.

use std::cell::Cell;

use crate::claims::manifests::{Include, Targets, cargo, justfile, makefile, npm};
use crate::claims::statement::ScriptKind;
use crate::claims::verify::outcome::Unread;
use crate::claims::verify::project::Project;
use crate::util::glob::Glob;
use crate::workspace::{join, normalized, split};

/// How many files one makefile or justfile is followed into.
const MAX_INCLUDES: usize = 64;

/// What is kept for all claims of a document.
#[derive(Default)]
pub(in crate::claims::verify) struct Cache {
    /// How many missing scripts have been weighed.
    pub(super) weighed: Cell<usize>,
}

pub(super) struct Declared {
    pub path: String,
    pub targets: Targets,
    /// It and all that it includes could be read.
    pub is_whole: bool,
}

/// The paths that a manifest may have, from the folder that it is for.
pub(super) fn manifest_names(kind: ScriptKind) -> &'static [&'static str] {
    match kind {
        ScriptKind::NpmScript | ScriptKind::NpmPackage => &["package.json"],
        ScriptKind::ComposerScript => &["composer.json"],
        ScriptKind::DenoTask => &["deno.json", "deno.jsonc", "package.json"],
        ScriptKind::MakeTarget => &["Makefile", "makefile", "GNUmakefile"],
        ScriptKind::JustRecipe => &["justfile", "Justfile", ".justfile", "JUSTFILE"],
        ScriptKind::CargoAlias => &[".cargo/config.toml", ".cargo/config"],
        _ => &["Cargo.toml"],
    }
}

/// Those of the whole project.
pub(super) fn manifests<'a>(project: &Project<'a>, kind: ScriptKind) -> &'a [String] {
    let names = manifest_names(kind);
    let is_manifest = |path: &&str| {
        let mut folders = names.iter().filter_map(|name| path.strip_suffix(name));
        folders
            .any(|folder| (folder.is_empty() || folder.ends_with('/')) && !folder.contains("node_modules/"))
    };
    let find = || project.listing.paths().filter(is_manifest).map(str::to_owned).collect();
    project.memo().get_or_init::<Vec<_>>("manifests of scripts", names[0], find)
}

/// Each is read once for all documents of a run.
pub(super) fn read_each<'a>(
    project: &Project<'a>,
    kind: ScriptKind,
    paths: &[&'a str],
) -> Result<Vec<&'a Declared>, Unread> {
    project.open_each(paths)?;
    let read_once = |path: &&'a str| {
        let subject = format!("{} {path}", kind as usize);
        project.memo().get_or_try_init("scripts", &subject, || read(project, kind, path))
    };
    paths.iter().map(read_once).collect()
}

fn read<'a>(project: &Project<'a>, kind: ScriptKind, path: &'a str) -> Result<Declared, Unread> {
    let mut declared = Declared { path: path.to_owned(), targets: Targets::default(), is_whole: true };
    // Each file, with what comes before the names of its targets.
    let mut files = vec![(path, String::new())];
    let mut next = 0;
    while let Some((file, prefix)) = files.get(next).cloned() {
        next += 1;
        let Some(own) = project.open(file)?.and_then(|file| parse(project, kind, file.path, &file.text))
        else {
            declared.is_whole = false;
            continue;
        };
        let all = &mut declared.targets;
        all.package = own.package;
        all.names.extend(own.names.iter().map(|name| [&*prefix, name].concat()));
        all.patterns.extend(own.patterns);
        all.without_parameters.extend(own.without_parameters.iter().map(|name| [&*prefix, name].concat()));
        declared.is_whole &= own.includes.len() <= MAX_INCLUDES;
        // Make looks from where it runs, and just from the file that has the line.
        let folder = split(if kind == ScriptKind::MakeTarget { path } else { file }).0;
        for include in own.includes.iter().take(MAX_INCLUDES) {
            let found = included_files(project, folder, include);
            declared.is_whole &= !found.is_empty() || has_no_targets(include);
            for included in found {
                if files.len() > MAX_INCLUDES {
                    declared.is_whole = false;
                } else if files.iter().all(|(known, _)| *known != included) {
                    files.push((included, [&*prefix, &include.prefix].concat()));
                }
            }
        }
        project.open_each(&Vec::from_iter(files[next..].iter().map(|(path, _)| *path)))?;
    }
    Ok(declared)
}

/// Whether a file that is not there may be passed over: one person's settings, or what a compiler writes.
fn has_no_targets(include: &Include) -> bool {
    let is_settings = |path: &String| path.contains(".env") || path.ends_with(".d");
    include.paths.iter().all(is_settings) || (include.is_optional && !include.paths.concat().contains('%'))
}

fn included_files<'a>(project: &Project<'a>, folder: &str, include: &Include) -> Vec<&'a str> {
    let mut found = Vec::new();
    for written in &include.paths {
        let path = normalized(&join(folder, written));
        if !path.contains('*') {
            found.extend(project.listing.listed(&path).filter(|path| !project.listing.is_folder(path)));
        } else if let Some(glob) = Glob::new(&path) {
            found.extend(project.listing.directly_in(split(&path).0).filter(|file| glob.covers(file)));
        }
    }
    found
}

fn parse(project: &Project, kind: ScriptKind, path: &str, text: &str) -> Option<Targets> {
    let folder = split(path).0;
    let cargo_targets = |table| cargo::targets(text, table, folder, project.listing);
    match kind {
        ScriptKind::DenoTask if !path.ends_with("package.json") => npm::scripts(text, "tasks"),
        ScriptKind::NpmScript
        | ScriptKind::NpmPackage
        | ScriptKind::ComposerScript
        | ScriptKind::DenoTask => {
            let mut targets = npm::scripts(text, "scripts")?;
            // With no such script, `npm start` runs this file.
            if project.listing.listed(&join(folder, "server.js")).is_some() {
                targets.patterns.push("start".to_owned());
            }
            Some(targets)
        }
        ScriptKind::MakeTarget => Some(makefile::targets(text)),
        ScriptKind::JustRecipe => Some(justfile::recipes(text)),
        ScriptKind::CargoAlias => cargo::aliases(text),
        ScriptKind::CargoPackage => cargo::package(text),
        ScriptKind::CargoBinary => cargo_targets("bin"),
        ScriptKind::CargoExample => cargo_targets("example"),
        ScriptKind::CargoTest => cargo_targets("test"),
        ScriptKind::CargoBenchmark => cargo_targets("bench"),
        ScriptKind::CargoFeature => cargo::features(text),
    }
}

impl Declared {
    /// Whether a command may select its package by a name: the whole one, the one without its scope, or its folder.
    pub(super) fn is_package(&self, name: &str) -> bool {
        let own = self.targets.package.as_deref().unwrap_or_default();
        let folder = split(&self.path).0;
        let is_by_npm = own.rsplit('/').next() == Some(name) || folder == normalized(name);
        own == name || (is_by_npm && self.path.ends_with("package.json"))
    }

    pub(super) fn has(&self, kind: ScriptKind, name: &str) -> bool {
        match kind {
            ScriptKind::NpmPackage | ScriptKind::CargoPackage => self.is_package(name),
            _ => self.targets.names.iter().any(|own| own == name),
        }
    }

    pub(super) fn names(&self, kind: ScriptKind) -> &[String] {
        match kind {
            ScriptKind::NpmPackage | ScriptKind::CargoPackage => self.targets.package.as_slice(),
            _ => &self.targets.names,
        }
    }

    pub(super) fn has_pattern_for(&self, name: &str) -> bool {
        self.targets.patterns.iter().any(|pattern| {
            match (pattern.split_once('%'), pattern.rsplit_once('%')) {
                (Some((start, _)), Some((_, end))) => name.starts_with(start) && name.ends_with(end),
                _ => pattern == name,
            }
        })
    }
}
