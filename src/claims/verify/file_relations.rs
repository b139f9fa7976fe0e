//! Whether a file that has a name also defines, exports, imports or calls it, as is said.

use super::Verifier;
use super::definitions::{is_notable, meanings, occurrences};
use super::outcome::{Fault, Outcome, Unread};
use crate::claims::ReasonCode;
use crate::claims::codes::RELATION_WRONG;
use crate::claims::mention::Symbol;
use crate::claims::reading::Relation;
use crate::code::outline::{DefinitionKind, Language, Visibility};
use crate::code::{CodeFile, is_source};
use crate::util::identifier::names_in;
use crate::util::wording::{quoted, quoted_path};

pub(super) fn holds(relation: Relation, name: &str, file: &CodeFile) -> bool {
    match relation {
        Relation::DefinedIn | Relation::ExportedFrom if !is_source(file.path) => true,
        Relation::DefinedIn => !file.definitions(name).is_empty() || implements(file, name),
        Relation::ExportedFrom => exports(file, name),
        Relation::ImportedIn => imports(file, name),
        Relation::CalledIn if file.outline().language.is_some() => file.calls_of(name).next().is_some(),
        Relation::CalledIn | Relation::UsedIn => file.references(name).next().is_some(),
        _ => true,
    }
}

/// "`Store` is implemented in `db.ts`" is said of the file that has a subtype.
fn implements(file: &CodeFile, name: &str) -> bool {
    file.outline().definitions.iter().any(|definition| definition.supertypes.iter().any(|it| it == name))
}

/// The public members of an exported type count, since others can use them.
fn exports(file: &CodeFile, name: &str) -> bool {
    let exported = &file.outline().exports;
    exported.iter().any(|it| it == name)
        || file.definitions_of(name).any(|definition| {
            definition.visibility == Visibility::Public
                && definition.owner.as_ref().is_some_and(|owner| exported.contains(owner))
        })
}

fn imports(file: &CodeFile, name: &str) -> bool {
    file.outline().imports.iter().any(|import| {
        import.names.iter().any(|it| it == name) || names_in(&import.module).any(|part| part == name)
    })
}

/// For a relation that does not hold. It is a fault only if the file shows what it does with the name instead.
pub(super) fn refute<'a>(
    verifier: &Verifier<'a>,
    relation: Relation,
    symbol: &Symbol,
    file: &CodeFile<'a>,
) -> Result<Outcome<'a>, Unread> {
    let name = &*symbol.name;
    let outline = file.outline();
    let unchecked = Outcome::Unchecked(ReasonCode::RelationNotSeen);
    if outline.language.is_none() {
        return Ok(unchecked);
    }
    if !outline.is_clean {
        return Ok(Outcome::Unchecked(ReasonCode::NotReadCleanly));
    }
    if outline.may_generate_names {
        return Ok(Outcome::Unchecked(ReasonCode::MaybeGenerated));
    }
    let (subject, path) = (quoted(name), quoted_path(file.path));
    let fault = |message: String, help: String| {
        Fault::new(&RELATION_WRONG, message, help).with("symbol", name).with("path", file.path)
    };
    let own = file.definitions_of(name).find(|it| is_notable(it));
    let is_imported = outline.imports.iter().any(|import| import.names.iter().any(|it| it == name));
    let is_called = file.calls_of(name).next().is_some();
    Ok(match (relation, own) {
        // A file that passes a name on is where others get it from, which is near enough.
        (Relation::DefinedIn | Relation::ExportedFrom, None)
            if (is_imported || is_called) && !exports(file, name) =>
        {
            let real = meanings(verifier, symbol, None)?.all;
            if real.is_empty() && !is_imported {
                return Ok(unchecked);
            }
            let help =
                real.first().map_or("Name the file or the library that defines it.".to_owned(), |real| {
                    format!("It is defined at {}.", real.quoted_place())
                });
            let what = if is_imported { "imports" } else { "calls" };
            let files: Vec<&str> = real.iter().map(|real| real.file.path).take(1).collect();
            let fault = fault(format!("{path} only {what} {subject}"), help).with("files", files);
            if verifier.is_short_text() || !real.is_empty() {
                Outcome::Refuted(fault)
            } else {
                Outcome::Warning(fault)
            }
        }
        // Python exports whatever it defines, and a script with no exports shares all its names.
        (Relation::ExportedFrom, Some(own))
            if own.parent.is_none()
                && outline.language != Some(Language::Python)
                && !outline.exports.is_empty() =>
        {
            let help = format!("It is defined at line {}.", file.line_at(own.name_start));
            let fault = fault(format!("{path} defines {subject}, but does not export it"), help);
            // What is public within a crate or a package is exported too, as people speak.
            if own.visibility == Visibility::Restricted {
                unchecked
            } else if verifier.is_short_text() && file.references(name).next().is_none() {
                Outcome::Refuted(fault)
            } else {
                Outcome::Warning(fault)
            }
        }
        (Relation::ImportedIn, Some(own)) => {
            let help = format!("It is defined at line {}.", file.line_at(own.name_start));
            Outcome::Warning(fault(format!("{path} does not import {subject}, but defines it"), help))
        }
        (Relation::CalledIn | Relation::UsedIn, _)
            if file.references(name).next().is_none()
                && (is_imported || own.is_some_and(|it| it.kind == DefinitionKind::Function)) =>
        {
            let what = if is_imported { "imports" } else { "defines" };
            let help = "Name the file that uses it.".to_owned();
            Outcome::Warning(fault(format!("{path} {what} {subject}, but does not use it"), help))
        }
        _ => unchecked,
    })
}

/// For a name that a file lacks, and may pass on with `export * from`. None if it does not.
pub(super) fn passed_on<'a>(
    verifier: &Verifier<'a>,
    name: &str,
    file: &CodeFile<'a>,
) -> Result<Option<Outcome<'a>>, Unread> {
    let outline = file.outline();
    if !outline.has_wildcard_export {
        return Ok(None);
    }
    let modules = || outline.imports.iter().filter(|import| import.is_wildcard).map(|import| &*import.module);
    let occurrences = occurrences(verifier, name)?;
    let exporting: Vec<_> = occurrences.files.iter().filter(|other| exports(other, name)).collect();
    let is_passed_on =
        |path: &str| modules().any(|module| super::relations::is_module_of(module, file.path, path));
    if exporting.iter().any(|other| is_passed_on(other.path)) {
        return Ok(Some(Outcome::Confirmed(Some(file.path))));
    }
    // It may come through several files, or from a library.
    let is_own_module =
        |module: &str| [".", "crate::", "self::", "super::"].iter().any(|start| module.starts_with(start));
    if !exporting.is_empty() || !occurrences.is_complete || !modules().all(is_own_module) {
        return Ok(Some(Outcome::Unchecked(ReasonCode::RelationNotSeen)));
    }
    Ok(None)
}
