//! Whether a symbol is used only where it is said to be, or nowhere.

use crate::claims::ReasonCode;
use crate::claims::codes::RELATION_WRONG;
use crate::claims::mention::Symbol;
use crate::claims::statement::Entity;
use crate::claims::verify::definitions::{is_test, meanings, occurrences};
use crate::claims::verify::outcome::{Checked, Fault, Outcome, Unread};
use crate::claims::verify::project::OpenFile;
use crate::claims::verify::{Verifier, paths};
use crate::code::extension;
use crate::code::outline::DefinitionKind;
use crate::util::wording::{quoted, quoted_path};

/// These can call code too, and are not searched with the source files.
const TEMPLATE_EXTENSIONS: &[&str] = &[
    "html", "htm", "erb", "haml", "jinja", "j2", "twig", "hbs", "ejs", "tmpl", "cshtml", "razor", "xaml",
    "xml", "mdx",
];
const MAX_TEMPLATES: usize = 2000;

/// A place where code has the name, other than its definition or an import.
struct Reference<'a> {
    file: OpenFile<'a>,
    offset: usize,
}

/// `users` are the files and functions that may use it. With none, it is said to be unused.
pub(super) fn verify<'a>(verifier: &Verifier<'a>, symbol: &Symbol, users: &[Entity]) -> Checked<'a> {
    let name = &*symbol.name;
    let meanings = meanings(verifier, &Symbol::named(name), None)?;
    let Some(defined) = meanings.all.first() else { return Ok(None) };
    if !meanings.is_certain || meanings.all.iter().any(|other| other.file.path != defined.file.path) {
        return Ok(Some(Outcome::Unchecked(ReasonCode::SeveralMeanings)));
    }
    let mut is_used_as_said = users.is_empty();
    let mut others = Vec::new();
    for file in &occurrences(verifier, name)?.files {
        for offset in file.references(name) {
            let reference = Reference { file: file.clone(), offset };
            if users.iter().any(|user| is_in(verifier, &reference, user)) {
                is_used_as_said = true;
            } else {
                others.push(reference);
            }
        }
    }
    if is_used_as_said
        && others.is_empty()
        && !defined.file.is_default_export(name)
        && !may_be_in_template(verifier, name)?
    {
        return Ok(Some(Outcome::Confirmed(Some(defined.file.path))));
    }
    // People do not count tests, nor what the symbol's own file does with it when they speak of other files.
    let speaks_of_files = users.iter().any(|user| matches!(user, Entity::File(_)));
    let counts = |reference: &&Reference| {
        let is_in_own_file = reference.file.path == defined.file.path;
        let is_beside_the_point =
            is_in_own_file && (speaks_of_files || defined.definition().extent.contains(&reference.offset));
        // A member's name may as well be that of a library's member, unless it is distinctive.
        let is_surely_it = defined.definition().owner.is_none() || symbol.is_distinctive();
        let is_use = defined.definition().kind != DefinitionKind::Function
            || reference.file.calls_of(name).any(|call| call.name.start == reference.offset);
        is_surely_it
            && is_use
            && !is_beside_the_point
            && !is_in_test(reference)
            && !reference.file.is_in_string(reference.offset)
    };
    let Some(other) = others.iter().find(counts) else {
        return Ok(Some(Outcome::Unchecked(ReasonCode::RelationNotSeen)));
    };
    let line = other.file.line_at(other.offset);
    let place = quoted_path(&format!("{}:{line}", other.file.path));
    let message = if users.is_empty() {
        format!("{} is said to be unused, but is used at {place}", quoted(name))
    } else {
        format!("{} is also used at {place}", quoted(name))
    };
    let fault = Fault::new(&RELATION_WRONG, message, "Search for its uses, and correct the sentence.");
    Ok(Some(Outcome::Warning(fault.with("symbol", name).with("path", other.file.path).with("line", line))))
}

fn is_in(verifier: &Verifier, reference: &Reference, user: &Entity) -> bool {
    let path = reference.file.path;
    match user {
        Entity::File(mention) => paths::resolve(verifier.project, mention).iter().any(|named| {
            path.strip_prefix(named).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        }),
        Entity::Symbol(symbol) => {
            let mut around = reference.file.definitions_around(reference.offset);
            around.any(|it| it.name == symbol.name || it.owner.as_ref() == Some(&symbol.name))
                || path.split(['/', '.']).any(|part| part == symbol.name)
        }
    }
}

/// Rust has its unit tests in a module of the same file.
fn is_in_test(reference: &Reference) -> bool {
    is_test(reference.file.path)
        || reference.file.definitions_around(reference.offset).any(|it| it.name == "tests")
}

fn may_be_in_template(verifier: &Verifier, name: &str) -> Result<bool, Unread> {
    let project = verifier.project;
    let templates: Vec<&str> = project
        .listing
        .paths_where("templates", &|path| TEMPLATE_EXTENSIONS.contains(&extension(path)))
        .filter(|path| Some(*path) != project.document)
        .take(MAX_TEMPLATES + 1)
        .collect();
    Ok(templates.len() > MAX_TEMPLATES || project.open_each(&templates)?.iter().any(|file| file.has(name)))
}
