//! A symbol that is given with no file: a member such as `Color::Teal`, or a function with its parameters.

use super::contents::not_found;
use super::outcome::{Checked, Outcome, Unread};
use super::project::OpenFile;
use super::search::Reach;
use super::{Verifier, signatures, unknown_names};
use crate::claims::ReasonCode;
use crate::claims::codes::SIGNATURE_DIFFERS;
use crate::claims::extract::Genre;
use crate::claims::mention::Symbol;
use crate::claims::statement::{Statement, Wording};
use crate::code::{CodeFile, extension, without_comment};
use crate::util::identifier::{is_name_character, names_in};
use crate::util::suggest::{is_slip_for, nearest};
use crate::util::wording::{quoted, quoted_path};

const LIBRARY_OWNERS: &[&str] = &[
    "std", "core", "alloc", "super", "Vec", "String", "Option", "Result", "Box", "Arc", "Rc", "HashMap",
    "Default", "Iterator", "Duration", "Path", "JSON", "Object", "Array", "Math", "Promise", "Date",
    "Number", "Map", "Set", "System",
];
/// A type can have these without its code naming them.
const IMPLICIT_MEMBERS: &[&str] = &[
    "default", "clone", "from", "into", "try_from", "from_str", "to_string", "fmt", "eq", "cmp", "hash",
    "parse", "builder", "iter", "serialize", "deserialize", "values", "valueOf", "prototype", "name",
    "value", "copy", "entries", "class", "new",
];

/// Where a type is defined.
struct TypeDefinition<'a> {
    file: OpenFile<'a>,
    line: usize,
    /// Such as `class` or `enum`.
    keyword: String,
}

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

/// Without types or a keyword it is as likely a call as a signature, so only the files at hand are looked in.
fn function<'a>(verifier: &Verifier<'a>, symbol: &Symbol) -> Checked<'a> {
    let has_types =
        symbol.arguments.as_deref().is_some_and(|list| list.contains(": ") && !list.contains('{'));
    let reach = if symbol.keyword.is_some() || has_types { Reach::Near } else { Reach::Named };
    let files = verifier.search.files_with(&symbol.name, reach)?;
    if files
        .iter()
        .any(|file| signatures::is_written_so(symbol, file) && file.definitions(&symbol.name).is_empty())
    {
        return Ok(None);
    }
    let defining = files.iter().filter(|file| !file.definitions(&symbol.name).is_empty());
    let outcome = Outcome::best(defining.map(|file| signatures::verify(symbol, file)));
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
    let mut definitions = Vec::new();
    for reach in [Reach::Named, Reach::Near, Reach::Wide] {
        files = verifier.search.files_with(owner, reach)?;
        definitions = type_definitions(&files, owner);
        // A library's type is none of this project's business, even if the project uses the member too.
        if !definitions.is_empty()
            && let Some(file) = files.iter().find(|file| has_member(file, owner, &symbol.name))
        {
            let defining = definitions
                .iter()
                .map(|definition| &definition.file)
                .find(|file| has_member(file, owner, &symbol.name));
            return Ok(Some(with_arguments(symbol, defining.unwrap_or(file))));
        }
        // Only what is written with `::`, or whose type is at hand, is worth reading everything for.
        if reach == Reach::Near && !symbol.is_scoped && definitions.is_empty() {
            break;
        }
    }
    // In `Major.Minor.Build.Revision`, that the project has a type `Build` is chance.
    let outer_names = &symbol.owners[..symbol.owners.len() - 1];
    let is_in_other_scope = || {
        outer_names.len() > 1
            || outer_names.iter().any(|outer| {
                definitions.iter().all(|it| !it.file.has(outer) && !it.file.path.contains(outer.as_str()))
            })
    };
    if definitions.is_empty() || is_in_other_scope() {
        return of_unknown_type;
    }
    let is_variant =
        symbol.name.starts_with(char::is_uppercase) && definitions.iter().all(|it| it.keyword == "enum");
    // These languages let a module, a trait or an extension that does not name a class add members to it.
    let is_open = !is_variant
        && definitions
            .iter()
            .any(|it| matches!(extension(it.file.path), "rb" | "php" | "swift" | "ex" | "scala"));
    let is_added_elsewhere = is_open && verifier.search.first_with(&symbol.name)?.is_some();
    if is_added_elsewhere || (!is_variant && files.iter().any(|file| file.has(&symbol.name))) {
        return Ok(Some(Outcome::Unchecked(ReasonCode::NotAMember)));
    }
    let may_be_inherited = IMPLICIT_MEMBERS.contains(&&*symbol.name)
        || !verifier.search.is_exhaustive()
        || (definitions.iter().any(has_supertype)
            && !has_only_own_supertypes(verifier, symbol, &definitions)?);
    if !is_variant && may_be_inherited {
        return Ok(Some(Outcome::Unchecked(ReasonCode::MaybeInherited)));
    }
    Ok(Some(no_such_member(symbol, owner, &definitions[0])))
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

fn type_definitions<'a>(files: &[OpenFile<'a>], name: &str) -> Vec<TypeDefinition<'a>> {
    let mut definitions = Vec::new();
    for file in files {
        for (line, keyword) in file.type_definitions(name) {
            definitions.push(TypeDefinition { file: file.clone(), line, keyword: keyword.to_owned() });
        }
    }
    definitions
}

/// Whether a type may have members that its own definition does not show. An alias has, and so has what a macro makes.
fn has_supertype(definition: &TypeDefinition) -> bool {
    let head = definition.file.line(definition.line);
    (definition.keyword == "type" && extension(definition.file.path) != "go")
        || [" extends ", " implements ", " with "].iter().any(|word| head.contains(word))
        || head.contains('$')
        || (definition.keyword == "class"
            && (head.contains('(') || head.contains(" : ") || head.contains(" < ")))
}

/// A member that the project has nowhere can only be inherited from a library. This tells that none is in sight.
fn has_only_own_supertypes(
    verifier: &Verifier,
    symbol: &Symbol,
    definitions: &[TypeDefinition],
) -> Result<bool, Unread> {
    if !verifier.search.is_nowhere(&symbol.name)? {
        return Ok(false);
    }
    for definition in definitions {
        let head = definition.file.line(definition.line);
        let bases = head.split(" implements ").next().unwrap_or(head);
        let is_type_name = |name: &&str| name.len() > 1 && name.starts_with(char::is_uppercase);
        for name in names_in(bases).filter(is_type_name).take(5) {
            if type_definitions(&verifier.search.files_with(name, Reach::Wide)?, name).is_empty() {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

fn no_such_member<'a>(symbol: &Symbol, owner: &str, definition: &TypeDefinition) -> Outcome<'a> {
    const MAX_BODY_LINES: usize = 2000;
    let TypeDefinition { file, line, .. } = definition;
    let body = (*line..=file.extent(*line).last)
        .take(MAX_BODY_LINES)
        .flat_map(|line| names_in(without_comment(file.line(line))));
    let near = nearest(&symbol.name, body.filter(|word| *word != owner).chain(file.defined_names()));
    let place = quoted_path(&format!("{}:{line}", file.path));
    let message = format!("{}, at {place}, has no member {}", quoted(owner), quoted(&symbol.name));
    Outcome::Refuted(not_found(message, near, &[]).with("symbol", &*symbol.name).with("path", file.path))
}

/// Whether the file uses the two together, or has the member in the type's definition or in a block for it.
fn has_member(file: &CodeFile, owner: &str, name: &str) -> bool {
    if !file.has(name) {
        return false;
    }
    let blocks: Vec<_> =
        file.definitions(owner).into_iter().map(|line| line..=file.extent(line).last).collect();
    let follows_owner = |before: &str| {
        let before_owner =
            before.strip_suffix("::").or(before.strip_suffix('.')).and_then(|rest| rest.strip_suffix(owner));
        before_owner.is_some_and(|rest| !rest.ends_with(is_name_character))
    };
    file.uses_in_code(name).any(|(line, before, _)| {
        let is_go_method = before.starts_with("func (") && before.contains(owner);
        follows_owner(before) || is_go_method || blocks.iter().any(|block| block.contains(&line))
    })
}
