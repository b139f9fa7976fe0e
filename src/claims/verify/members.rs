//! A symbol that is given with no file: a member such as `Color::Teal`, or a function with its parameters.

use super::definitions::{Defined, MAX_OUTLINED_FILES, is_test};
use super::outcome::{Checked, Outcome};
use super::project::OpenFile;
use super::relations::{Membership, family_of, membership, no_such_member};
use super::search::Reach;
use super::{Verifier, signatures, unknown_names};
use crate::claims::ReasonCode;
use crate::claims::codes::SIGNATURE_DIFFERS;
use crate::claims::extract::Genre;
use crate::claims::mention::Symbol;
use crate::claims::statement::{Statement, Wording};
use crate::code::outline::DefinitionKind;
use crate::code::{CodeFile, extension};
use crate::util::identifier::is_name_character;
use crate::util::suggest::is_slip_for;

const LIBRARY_OWNERS: &[&str] = &[
    "std", "core", "alloc", "super", "Vec", "String", "Option", "Result", "Box", "Arc", "Rc", "HashMap",
    "Default", "Iterator", "Duration", "Path", "JSON", "Object", "Array", "Math", "Promise", "Date",
    "Number", "Map", "Set", "System",
];

pub(super) fn is_of_library(symbol: &Symbol) -> bool {
    symbol.owners.iter().any(|owner| LIBRARY_OWNERS.contains(&owner.as_str()))
}

pub(super) fn verify<'a>(verifier: &Verifier<'a>, statement: &Statement, symbol: &Symbol) -> Checked<'a> {
    let is_in_task = statement.wording == Wording::WorkItem;
    let outcome = match symbol.owning_type() {
        Some(owner) => member(verifier, symbol, owner)?,
        None if verifier.extracted.genre == Genre::Prompt => None,
        None if !symbol.has_parameters() => return unknown_names::verify(verifier, symbol),
        // A task gives the parameters that a function is to have.
        None if is_in_task => None,
        None => function(verifier, symbol)?,
    };
    Ok(outcome.map(|outcome| {
        if outcome.has_fault()
            && verifier.extracted.genre == Genre::Internal
            && verifier.is_planned_name(&symbol.name)
        {
            Outcome::Unchecked(ReasonCode::Planned)
        } else if is_in_task
            || verifier.may_describe_the_future(statement)
            || may_be_added(verifier, symbol, &outcome)
        {
            outcome.at_most_warning()
        } else {
            outcome
        }
    }))
}

/// A guide also shows the members that a plugin or its reader adds, and a plan those that it will add.
/// In a long one, only a slip is surely wrong.
fn may_be_added(verifier: &Verifier, symbol: &Symbol, outcome: &Outcome) -> bool {
    let Outcome::Refuted(fault) = outcome else { return false };
    let near = fault.finding.evidence.get("near").and_then(|names| names.get(0)?.as_str());
    let is_slip = near.is_some_and(|near| is_slip_for(&symbol.name, near));
    let shows_additions = verifier.extracted.genre != Genre::Internal || verifier.neighbours.plans_new_files;
    shows_additions && !verifier.is_short_text() && !is_slip
}

/// Without types or a keyword it is as likely a call as a signature, so a long text looks only in the files at hand.
fn function<'a>(verifier: &Verifier<'a>, symbol: &Symbol) -> Checked<'a> {
    let has_types =
        symbol.arguments.as_deref().is_some_and(|list| list.contains(": ") && !list.contains('{'));
    let is_signature = symbol.keyword.is_some() || has_types;
    let reach = if is_signature || verifier.is_short_text() { Reach::Near } else { Reach::Named };
    let mut files = verifier.search.files_with(&symbol.name, reach)?;
    if verifier.extracted.genre != Genre::Internal {
        files.retain(|file| !is_test(file.path));
    }
    if files
        .iter()
        .any(|file| signatures::is_written_so(symbol, file) && file.definitions(&symbol.name).is_empty())
    {
        return Ok(None);
    }
    let defining = files.iter().filter(|file| !file.definitions(&symbol.name).is_empty());
    // A call has the caller's own names. A list that starts as the real one does is meant to be that one.
    let named = verifier.search.named_files()?;
    let is_comparable = |file: &&OpenFile| {
        is_signature || named.iter().any(|it| it.path == file.path) || signatures::starts_alike(symbol, file)
    };
    let mut outcome =
        Outcome::best(defining.filter(is_comparable).map(|file| signatures::verify(symbol, file)));
    // A manual gives parameters the names that explain them best.
    if verifier.extracted.genre != Genre::Internal && !verifier.is_short_text() {
        outcome = outcome.filter(Outcome::is_confirmed);
    }
    Ok(outcome.filter(
        |outcome| !matches!(outcome, Outcome::Warning(fault) if fault.code.code != SIGNATURE_DIFFERS.code),
    ))
}

fn member<'a>(verifier: &Verifier<'a>, symbol: &Symbol, owner: &str) -> Checked<'a> {
    // `Config.load` may be any words with a dot, and `Config::load` can only be code.
    let of_unknown_type =
        Ok(if symbol.is_scoped { Some(Outcome::Unchecked(ReasonCode::LibraryType)) } else { None });
    if is_of_library(symbol) || owner == "Self" {
        return of_unknown_type;
    }
    // .NET calls a project and its folder `Shop.Core`.
    if !verifier.project.resolve(&format!("{}.{}", symbol.owners.join("."), symbol.name)).is_empty() {
        return Ok(None);
    }
    let mut files = Vec::new();
    let mut types = Vec::new();
    for reach in [Reach::Named, Reach::Near, Reach::Wide] {
        files = verifier.search.files_with(owner, reach)?;
        let outlined = files.iter().take(MAX_OUTLINED_FILES);
        types = outlined
            .flat_map(|file| Defined::all_in(file, |it| it.name == owner && it.kind.is_type()))
            .collect();
        // A library's type is none of this project's business, even if the project uses the member too.
        let type_files = types.iter().map(|it: &Defined| &it.file);
        if !types.is_empty()
            && let Some(file) = type_files.chain(&files).find(|file| has_member(file, owner, &symbol.name))
        {
            return Ok(Some(with_arguments(symbol, file)));
        }
        // Only what is written with `::`, or whose type is at hand, is worth reading everything for.
        if reach == Reach::Near && !symbol.is_scoped && types.is_empty() {
            break;
        }
    }
    // In `Major.Minor.Build.Revision`, that the project has a type `Build` is chance.
    let outer_names = &symbol.owners[..symbol.owners.len() - 1];
    let is_in_other_scope = || {
        outer_names.len() > 1
            || outer_names.iter().any(|outer| {
                types.iter().all(|it| !it.file.has(outer) && !it.file.path.contains(outer.as_str()))
            })
    };
    if types.is_empty() || is_in_other_scope() {
        return of_unknown_type;
    }
    let near = match membership(verifier, &types, &symbol.name)? {
        Membership::Member(member) if member.definition().is_named(&symbol.name) => {
            let symbol = Symbol { owners: Vec::new(), ..symbol.clone() };
            return Ok(Some(with_arguments(&symbol, &member.file)));
        }
        // Code must spell a variant just as it is declared.
        Membership::Member(member) => Some(member.definition().name.clone()),
        Membership::Absent { near } => near,
        Membership::Unknown(reason) => return Ok(Some(Outcome::Unchecked(reason))),
    };
    let is_variant = symbol.name.starts_with(char::is_uppercase)
        && types.iter().all(|it| it.definition().kind == DefinitionKind::Enum);
    // These languages let a module, a trait or an extension that does not name a class add members to it.
    let is_open =
        types.iter().any(|it| matches!(extension(it.file.path), "rb" | "php" | "swift" | "ex" | "scala"));
    let is_added_elsewhere = || Ok(is_open && verifier.search.first_with(&symbol.name)?.is_some());
    Ok(Some(if is_variant {
        Outcome::Refuted(no_such_member(&types[0], &symbol.name, near.as_deref()))
    } else if is_added_elsewhere()? || files.iter().any(|file| file.has(&symbol.name)) {
        Outcome::Unchecked(ReasonCode::NotAMember)
    } else if !verifier.search.is_exhaustive() || !family_of(verifier, &types)?.has_all_supertypes {
        Outcome::Unchecked(ReasonCode::MaybeInherited)
    } else {
        Outcome::Refuted(no_such_member(&types[0], &symbol.name, near.as_deref()))
    }))
}

/// Prose calls a method with any arguments that it likes, so only parameters that differ are a fault.
fn with_arguments<'a>(symbol: &Symbol, file: &CodeFile<'a>) -> Outcome<'a> {
    match signatures::verify(symbol, file) {
        Outcome::Warning(fault) if fault.code.code != SIGNATURE_DIFFERS.code => {
            Outcome::Unchecked(ReasonCode::ArgumentsDiffer)
        }
        outcome => outcome,
    }
}

/// Whether the file defines the member for the type, or uses the two together.
fn has_member(file: &CodeFile, owner: &str, name: &str) -> bool {
    let follows_owner = |before: &str| {
        let before_owner =
            before.strip_suffix("::").or(before.strip_suffix('.')).and_then(|rest| rest.strip_suffix(owner));
        before_owner.is_some_and(|rest| !rest.ends_with(is_name_character))
    };
    file.has(name)
        && (file.definitions_of(name).any(|it| it.owner.as_deref() == Some(owner))
            || file.uses_in_code(name).any(|(_, before, _)| follows_owner(before)))
}
