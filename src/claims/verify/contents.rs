//! Whether a file has a symbol, code or words. With lines, that is a citation.

use super::outcome::{Checked, Fault, Outcome, Unread};
use super::places::{self, PlaceFiles};
use super::project::OpenFile;
use super::search::Reach;
use super::{Verifier, citation_evidence, citations, file_relations, members, signatures, unknown_names};
use crate::claims::ReasonCode;
use crate::claims::codes::{QUOTATION_NOT_FOUND, SYMBOL_NOT_FOUND};
use crate::claims::extract::Genre;
use crate::claims::mention::Symbol;
use crate::claims::reading::Relation;
use crate::claims::registry::{FileKind, kind_of};
use crate::claims::statement::{Attribution, ContentClaim, Statement, Subject, Wording};
use crate::code::{CITATION_NOT_FOUND, CodeFile, Lines, Placement, is_source};
use crate::util::identifier::names_in;
use crate::util::vocabulary::Vocabulary;
use crate::util::wording::{listed, quoted, quoted_path};

pub(super) fn verify<'a>(
    verifier: &Verifier<'a>,
    statement: &Statement,
    claim: &ContentClaim,
) -> Checked<'a> {
    // A guide's `package.json` is its reader's, so what it says is in there is no claim about ours.
    let is_for_others = verifier.extracted.genre != Genre::Internal;
    let is_own_file =
        claim.place.lines.is_some() || claim.place.files.iter().all(|file| !file.is_bare_name());
    if is_for_others && (claim.attribution < Attribution::Explicit || !is_own_file) {
        return Ok(None);
    }
    let PlaceFiles::Open { files, is_complete } = places::open(verifier, &claim.place)? else {
        return Ok(None);
    };
    let outcome = match (&claim.place.lines, &claim.subject.value) {
        (Some(lines), _) => citations::verify(verifier, statement, claim, lines, &files)?,
        (None, Subject::Symbol(symbol)) => symbol_in(verifier, claim, symbol, &files)?,
        (None, Subject::Quotation(words)) => Some(quotation_in(verifier, words, &files)),
        (None, Subject::Code(code) | Subject::Block { code, .. }) => code_in(claim, code, &files),
    };
    Ok(outcome.map(|outcome| {
        if !outcome.has_fault() {
            outcome
        } else if !is_complete {
            Outcome::Unchecked(ReasonCode::FileUnclear)
        } else if is_planned(verifier, statement, claim, &files) {
            Outcome::Unchecked(ReasonCode::Planned)
        } else if claim.place.lines.is_none() && verifier.may_describe_the_future(statement) {
            outcome.at_most_warning()
        } else {
            outcome
        }
    }))
}

/// Whether the subject has a name that the files lack and that the document proposes elsewhere.
fn is_planned(verifier: &Verifier, statement: &Statement, claim: &ContentClaim, files: &[OpenFile]) -> bool {
    let is_new = |name: &str| verifier.is_planned_name(name) && files.iter().all(|file| !file.has(name));
    let is_in_task = statement.wording == Wording::WorkItem && claim.place.lines.is_none();
    match &claim.subject.value {
        Subject::Symbol(symbol) => is_new(&symbol.name),
        Subject::Code(code) => is_in_task || names_in(code).any(is_new),
        Subject::Block { .. } | Subject::Quotation(_) => is_in_task,
    }
}

fn symbol_in<'a>(
    verifier: &Verifier<'a>,
    claim: &ContentClaim,
    symbol: &Symbol,
    files: &[OpenFile<'a>],
) -> Checked<'a> {
    let mut outcomes = Vec::new();
    for file in files {
        if file.uses_in_code(&symbol.name).next().is_some() {
            outcomes.push(as_stated(verifier, claim, symbol, file)?);
        } else if claim.attribution == Attribution::Explicit && claim.relation != Relation::DefinedIn {
            outcomes.extend(file_relations::passed_on(verifier, &symbol.name, file)?);
        }
    }
    if let Some(outcome) = Outcome::best(outcomes) {
        return Ok(Some(outcome));
    }
    if claim.attribution < Attribution::Explicit {
        return if_nowhere(verifier, claim, symbol, files);
    }
    // What is said to be in a folder is often a file or a package, and in settings a key that the reader may set.
    let is_entry = files.iter().any(|file| file.path.split(['/', '.']).any(|part| part == symbol.name));
    let is_folder = claim.place.files.iter().all(|file| !file.name().contains('.'));
    let is_in_code = files.iter().any(|file| is_source(file.path)) && (!is_folder || symbol.is_distinctive());
    if is_entry {
        return Ok(None);
    }
    if !is_in_code && claim.relation != Relation::DefinedIn {
        return if symbol.is_distinctive() { if_nowhere(verifier, claim, symbol, files) } else { Ok(None) };
    }
    if members::is_of_library(symbol) {
        return Ok(Some(Outcome::Unchecked(ReasonCode::LibrarySymbol)));
    }
    let may_be_generated = files.iter().any(|file| file.outline().may_generate_names);
    if may_be_generated && !verifier.search.is_nowhere(&symbol.name)? {
        return Ok(Some(Outcome::Unchecked(ReasonCode::MaybeGenerated)));
    }
    let fault = symbol_not_found(verifier, claim, symbol, files);
    let is_certain = verifier.is_short_text() || is_surely_not_in(verifier, claim, symbol, files)?;
    Ok(Some(if is_certain { Outcome::Refuted(fault) } else { Outcome::Warning(fault) }))
}

/// A long document often names a thing of the project beside the file that serves it, and a long plan names the tests
/// that it will write.
fn is_surely_not_in(
    verifier: &Verifier,
    claim: &ContentClaim,
    symbol: &Symbol,
    files: &[OpenFile],
) -> Result<bool, Unread> {
    if verifier.neighbours.plans_new_files && files.iter().any(|file| kind_of(file.path) == FileKind::Test) {
        return Ok(false);
    }
    // A program also "exports" data, which has plain words for names.
    let is_export = claim.relation == Relation::ExportedFrom && symbol.is_distinctive();
    Ok(claim.relation == Relation::DefinedIn || is_export || verifier.search.is_nowhere(&symbol.name)?)
}

/// The file has the symbol's name. This checks the rest of what is said: its type, its relation and its arguments.
pub(super) fn as_stated<'a>(
    verifier: &Verifier<'a>,
    claim: &ContentClaim,
    symbol: &Symbol,
    file: &CodeFile<'a>,
) -> Result<Outcome<'a>, Unread> {
    if !file_relations::holds(claim.relation, &symbol.name, file) {
        return file_relations::refute(verifier, claim.relation, symbol, file);
    }
    let outcome = signatures::verify(symbol, file);
    Ok(if claim.attribution == Attribution::Topic {
        outcome.excused(ReasonCode::ArgumentsDiffer)
    } else {
        outcome
    })
}

/// A symbol that is only named near a file may be of any other. It is a fault only if the project has it nowhere.
pub(super) fn if_nowhere<'a>(
    verifier: &Verifier<'a>,
    claim: &ContentClaim,
    symbol: &Symbol,
    files: &[OpenFile<'a>],
) -> Checked<'a> {
    let is_marked = verifier.document.source[claim.subject.span.clone()].contains(['`', '(']);
    // Outside a code span, a short word such as "rAF" is jargon.
    if !is_marked && symbol.name.len() < 8 {
        return Ok(None);
    }
    // The search covers source code only, and the files nearby may be of any kind.
    if places::open_others(verifier, &claim.place.other_files)?.iter().any(|file| file.has(&symbol.name)) {
        return Ok(None);
    }
    let is_beside_place = (claim.attribution > Attribution::Topic || claim.place.lines.is_some())
        && files.iter().any(|file| is_source(file.path));
    // In a long sentence of a long document, a name some way from the place may be a library's.
    let is_closely_tied = verifier.is_short_text() || (claim.attribution > Attribution::Topic && is_marked);
    unknown_names::weigh(verifier, symbol, files, is_beside_place && is_closely_tied)
}

fn symbol_not_found(verifier: &Verifier, claim: &ContentClaim, symbol: &Symbol, files: &[OpenFile]) -> Fault {
    const MAX_LISTED_FILES: usize = 3;
    let name = &*symbol.name;
    let known = files.iter().take(5).map(|file| file.defined_names());
    let near = Vocabulary::nearest_in_any(known, name, &|known| 2 * known.len() >= name.len());
    let mut elsewhere = verifier.search.files_with(name, Reach::Near).unwrap_or_default();
    elsewhere.retain(|other| files.iter().all(|file| file.path != other.path));
    if elsewhere.iter().any(|file| !file.definitions(name).is_empty()) {
        elsewhere.retain(|file| !file.definitions(name).is_empty());
    }
    let elsewhere: Vec<&str> = elsewhere.iter().map(|file| file.path).take(MAX_LISTED_FILES).collect();
    let place = if let [only] = files { only.path } else { &claim.place.files[0].path };
    let lack = if files.iter().any(|file| file.has(name)) { "is only in a comment of" } else { "is not in" };
    let message = format!("{} {lack} {}", quoted(name), quoted_path(place));
    not_found(message, near, &elsewhere).with("symbol", name).with("path", place)
}

/// `elsewhere` are files that do have the symbol.
pub(super) fn not_found(message: String, near: Option<&str>, elsewhere: &[&str]) -> Fault {
    let mut hints = Vec::new();
    if !elsewhere.is_empty() {
        hints.push(format!("It is in {}.", listed(elsewhere.iter().map(|path| quoted_path(path)), "and")));
    }
    if let Some(near) = near {
        hints.push(format!("Did you mean {}?", quoted(near)));
    }
    if hints.is_empty() {
        hints.push("Look the name up. If it is still to be added, say so.".to_owned());
    }
    Fault::new(&SYMBOL_NOT_FOUND, message, hints.join(" "))
        .with("near", Vec::from_iter(near))
        .with("files", elsewhere)
}

/// Code that is said to be in a file may be put in other words. It is a fault only if it has a name that the file lacks.
fn code_in<'a>(claim: &ContentClaim, code: &str, files: &[OpenFile<'a>]) -> Option<Outcome<'a>> {
    if claim.attribution < Attribution::Explicit
        || !files.iter().all(|file| is_source(file.path))
        || citations::is_prose(code)
    {
        return None;
    }
    if let Some(file) =
        files.iter().find(|file| matches!(file.place_quote(code, &[Lines::ALL]), Placement::There))
    {
        return Some(Outcome::Confirmed(Some(file.path)));
    }
    let lacking = names_in(code).find(|name| name.len() > 3 && files.iter().all(|file| !file.has(name)))?;
    let message = format!(
        "{} is not in {}, which has no {}",
        quoted(code),
        quoted_path(files[0].path),
        quoted(lacking)
    );
    let fault =
        Fault::new(&CITATION_NOT_FOUND, message, "Copy it from the file, or say that it is proposed.");
    Some(Outcome::Warning(fault.with("path", files[0].path)))
}

fn quotation_in<'a>(verifier: &Verifier, words: &str, files: &[OpenFile<'a>]) -> Outcome<'a> {
    match files.iter().find(|file| matches!(file.place_words(words, &[Lines::ALL]), Placement::There)) {
        Some(file) => Outcome::Confirmed(Some(file.path)),
        None if !verifier.is_short_text()
            && !files.iter().all(|file| citation_evidence::is_invented_quotation(verifier, file, words)) =>
        {
            Outcome::Warning(quotation_not_found(words, &files[0]))
        }
        None => Outcome::Refuted(quotation_not_found(words, &files[0])),
    }
}

pub(super) fn quotation_not_found(words: &str, file: &CodeFile) -> Fault {
    let message = format!(
        "{} does not have the words {}",
        quoted_path(file.path),
        quoted(words.trim_matches(['>', ' ', '\r', '\n']))
    );
    let help = "Copy them from the file, or take the quotation marks away if they are your own words.";
    Fault::new(&QUOTATION_NOT_FOUND, message, help).with("path", file.path)
}
