//! Whether a file imports a module or another file.

use std::rc::Rc;

use crate::claims::ReasonCode;
use crate::claims::codes::RELATION_WRONG;
use crate::claims::mention::PathMention;
use crate::claims::statement::Place;
use crate::claims::verify::Verifier;
use crate::claims::verify::outcome::{Checked, Fault, Outcome};
use crate::claims::verify::places::{self, PlaceFiles};
use crate::code::outline::Language;
use crate::code::{CodeFile, extension, is_source};
use crate::util::identifier::names_in;
use crate::util::wording::{quoted, quoted_path};
use crate::workspace::{join, split};

/// A file with one of these names stands for its folder.
const FOLDER_FILES: &[&str] = &["index", "__init__", "mod"];

pub(super) fn verify<'a>(verifier: &Verifier<'a>, file: &Rc<PathMention>, module: &str) -> Checked<'a> {
    let PlaceFiles::Open { files, .. } = places::open(verifier, &Place::of(file.clone()))? else {
        return Ok(None);
    };
    let targets = verifier.project.resolve(module);
    Ok(Outcome::best(
        files.iter().filter(|file| is_source(file.path)).map(|file| in_file(file, module, &targets)),
    ))
}

/// `targets` are the project's files that `module` stands for.
fn in_file<'a>(file: &CodeFile<'a>, module: &str, targets: &[&str]) -> Outcome<'a> {
    let outline = file.outline();
    let is_imported = outline.imports.iter().any(|import| {
        import.module == module
            || targets.iter().any(|target| is_module_of(&import.module, file.path, target))
    });
    if is_imported {
        return Outcome::Confirmed(Some(file.path));
    }
    // Elsewhere, files of one package need no import, or an import names no file.
    let imports_files = matches!(outline.language, Some(Language::TypeScript | Language::Python));
    let last_name = names_in(module_path(module)).next_back();
    let comes_through_folder = |target: &&str| {
        outline.imports.iter().any(|import| is_module_of(&import.module, file.path, split(target).0))
    };
    if !outline.is_clean
        || !imports_files
        || last_name.is_none_or(|name| file.has(name))
        || targets.iter().any(comes_through_folder)
    {
        return Outcome::Unchecked(ReasonCode::RelationNotSeen);
    }
    let message = format!("{} does not import {}", quoted_path(file.path), quoted(module));
    Outcome::Warning(Fault::new(&RELATION_WRONG, message, "Look at its imports.").with("path", file.path))
}

/// A path as an import has it: without its extension, and without a last part such as `index`.
fn module_path(path: &str) -> &str {
    let stem = if is_source(path) { &path[..path.len() - extension(path).len() - 1] } else { path };
    let (folder, name) = split(stem);
    if FOLDER_FILES.contains(&name) { folder } else { stem }
}

/// Whether a module, as the file `importer` writes it, is the file or the folder `target`.
pub(in crate::claims::verify) fn is_module_of(module: &str, importer: &str, target: &str) -> bool {
    let target = module_path(target);
    if module.starts_with("./") || module.starts_with("../") {
        return module_path(&join(split(importer).0, module)) == target;
    }
    let with_slashes = if module.contains('/') || is_source(module) {
        module_path(module).to_owned()
    } else {
        module.replace("::", "/").replace(['.', '\\'], "/")
    };
    // An alias such as `@/`, and Rust's `crate::`, stand for some folder above.
    let is_own_part = |part: &&str| !matches!(*part, "" | "@" | "~" | "crate" | "self" | "super");
    let parts: Vec<&str> = with_slashes.split('/').filter(is_own_part).collect();
    !parts.is_empty() && target.split('/').collect::<Vec<_>>().ends_with(&parts)
}
