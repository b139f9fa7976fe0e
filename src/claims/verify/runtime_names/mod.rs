//! Names that code has as text: environment variables, flags, routes, tables and columns.
//!
//! Each kind has a module that finds the [`Evidence`] for a name. What a missing one means is decided here. It is never
//! more than a warning, since code can put a name together when it runs.

mod code_text;
mod database;
mod environment;
mod flags;
mod routes;

use std::cell::{OnceCell, RefCell};
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::mem::{Discriminant, discriminant};
use std::rc::Rc;
use std::sync::Arc;

use self::code_text::{has_in_code, spellings};
use super::Verifier;
use super::outcome::{Checked, Fault, Outcome, Unread};
use super::project::OpenFile;
use crate::claims::ReasonCode;
use crate::claims::codes::{
    DATABASE_NAME_NOT_FOUND, ENVIRONMENT_VARIABLE_NOT_FOUND, FLAG_NOT_FOUND, ROUTE_NOT_FOUND,
};
use crate::claims::extract::Genre;
use crate::claims::statement::{Assertion, FlagOwner, RuntimeNameClaim, RuntimeNameKind, Statement, Wording};
use crate::util::suggest::is_slip_for;
use crate::util::wording::quoted;

/// Each name costs a search of the project, so a document's time is linear only with a limit on them.
const MAX_NAMES: usize = 1000;
/// A name no longer than this is a letter away from others by chance.
const SHORT_NAME: usize = 6;
/// Fewer missing names than this are each a fault of their own.
const SEVERAL: usize = 3;

/// What the project's files show of a name.
enum Evidence<'a> {
    /// This file declares or reads it.
    Declared(&'a str),
    Unclear(ReasonCode),
    Missing(Missing),
    /// It is not a name of this kind, or not the project's.
    NoClaim,
}

struct Missing {
    message: String,
    near: Option<String>,
    /// Something ties it to the project: its file, its program, its table, or how it starts.
    is_tied_to_project: bool,
}

/// How the names of one kind fare in one section.
#[derive(Clone, Copy, Default)]
struct Tally {
    declared: usize,
    missing: usize,
}

/// A claim's kind, name and file, and whether it is explicit.
type ClaimKey = (RuntimeNameKind, String, Option<String>, bool);

/// What is worked out once for all claims of a document.
#[derive(Default)]
pub(super) struct Cache<'a> {
    evidence: RefCell<HashMap<ClaimKey, Rc<Evidence<'a>>>>,
    /// For each kind, by the start of each section.
    tallies: RefCell<HashMap<Discriminant<RuntimeNameKind>, HashMap<usize, Tally>>>,
    /// The names that the document somewhere proposes, or calls old or absent.
    not_asserted: OnceCell<HashSet<String>>,
    flags: flags::Cache<'a>,
    routes: OnceCell<routes::Routes<'a>>,
    schema: OnceCell<Arc<database::Schema>>,
}

pub(super) fn verify<'a>(
    verifier: &Verifier<'a>,
    statement: &Statement,
    claim: &RuntimeNameClaim,
) -> Checked<'a> {
    // What is not checked is only listed, and no file need be read for that.
    if let Some(reason) = verifier.reason_not_to_check(statement) {
        let is_listed = claim.is_explicit && statement.wording != Wording::Dismissed;
        let is_listed = is_listed && !flags::is_of_other_program(verifier, claim)?;
        return Ok(if is_listed { Some(Outcome::Unchecked(reason)) } else { None });
    }
    Ok(match &*evidence(verifier, claim)? {
        Evidence::Declared(path) => Some(Outcome::Confirmed(Some(path))),
        Evidence::Unclear(reason) if claim.is_explicit => Some(Outcome::Unchecked(*reason)),
        Evidence::Missing(missing) if claim.is_explicit || missing.is_tied_to_project => {
            match excuse(verifier, statement, claim, missing)? {
                None => Some(Outcome::Warning(fault(claim, missing))),
                Some(reason) if claim.is_explicit => Some(Outcome::Unchecked(reason)),
                Some(_) => None,
            }
        }
        _ => None,
    })
}

fn evidence<'a>(verifier: &Verifier<'a>, claim: &RuntimeNameClaim) -> Result<Rc<Evidence<'a>>, Unread> {
    let known = &verifier.runtime_names.evidence;
    let file = claim.file.as_ref().map(|file| file.path.clone());
    let key = (claim.kind.clone(), claim.name.value.clone(), file, claim.is_explicit);
    if let Some(evidence) = known.borrow().get(&key) {
        return Ok(evidence.clone());
    }
    if known.borrow().len() >= MAX_NAMES {
        return Ok(Rc::new(Evidence::NoClaim));
    }
    let evidence = Rc::new(match &claim.kind {
        RuntimeNameKind::EnvironmentVariable => environment::evidence(verifier, claim)?,
        RuntimeNameKind::Flag(owner) => flags::evidence(verifier, claim, owner)?,
        RuntimeNameKind::Route(methods) => routes::evidence(verifier, &claim.name.value, methods)?,
        RuntimeNameKind::Table => database::of_table(verifier, &claim.name.value)?,
        RuntimeNameKind::Column(table) => database::of_column(verifier, claim, table.as_deref())?,
    });
    known.borrow_mut().insert(key, evidence.clone());
    Ok(evidence)
}

/// Why a name that the project lacks is no fault of the document.
fn excuse(
    verifier: &Verifier,
    statement: &Statement,
    claim: &RuntimeNameClaim,
    missing: &Missing,
) -> Result<Option<ReasonCode>, Unread> {
    let name = &claim.name.value;
    if !verifier.search.covers_supporting_files()? {
        return Ok(Some(ReasonCode::MaybeBuiltAtRunTime));
    }
    // "Use `X`" proposes a symbol but not one of these names, so another mention must propose it.
    let is_proposed_elsewhere = verifier.is_planned_name(name) && verifier.is_repeated(name);
    if is_not_asserted_elsewhere(verifier, name) || is_proposed_elsewhere {
        return Ok(Some(ReasonCode::Planned));
    }
    let is_slip =
        name.len() > SHORT_NAME && missing.near.as_ref().is_some_and(|near| is_slip_for(name, near));
    if !is_slip && may_be_planned(verifier, statement, claim) {
        return Ok(Some(ReasonCode::Planned));
    }
    let genre = verifier.extracted.genre;
    if genre == Genre::Prompt && !missing.is_tied_to_project {
        return Ok(Some(ReasonCode::Prompt));
    }
    if verifier.is_short_text() && (genre != Genre::Guide || missing.is_tied_to_project) {
        return Ok(None);
    }
    if statement.is_hedged && !missing.is_tied_to_project && !is_slip {
        return Ok(Some(ReasonCode::UnknownName));
    }
    let Tally { declared, missing: undeclared } = tally(verifier, statement, claim)?;
    let is_among_missing = undeclared >= SEVERAL && undeclared > declared;
    if !is_among_missing && (missing.is_tied_to_project || is_slip || declared > undeclared) {
        return Ok(None);
    }
    Ok(Some(if genre == Genre::Guide { ReasonCode::ReadersProject } else { ReasonCode::OtherProgram }))
}

/// Whether the words may tell of a name that a plan will add, though none of them proposes it.
fn may_be_planned(verifier: &Verifier, statement: &Statement, claim: &RuntimeNameClaim) -> bool {
    let is_work_item = statement.wording == Wording::WorkItem;
    if verifier.is_short_text() {
        // A step that runs a command takes its flags for granted.
        return is_work_item && !matches!(claim.kind, RuntimeNameKind::Flag(FlagOwner::Command(_)));
    }
    is_work_item
        || verifier.may_describe_the_future(statement)
        || (verifier.is_long_plan() && (statement.is_hedged || verifier.is_repeated(&claim.name.value)))
}

/// Each statement of the document about one of these names.
fn claims<'a>(verifier: &Verifier<'a>) -> impl Iterator<Item = (&'a Statement, &'a RuntimeNameClaim)> {
    verifier.extracted.statements.iter().filter_map(|statement| match &statement.assertion {
        Assertion::RuntimeName(claim) => Some((statement, claim)),
        _ => None,
    })
}

fn is_not_asserted_elsewhere(verifier: &Verifier, name: &str) -> bool {
    let names = verifier.runtime_names.not_asserted.get_or_init(|| {
        let not_asserted = claims(verifier)
            .filter(|(statement, _)| matches!(statement.wording, Wording::Proposed | Wording::Dismissed));
        not_asserted.map(|(_, claim)| claim.name.value.clone()).collect()
    });
    names.contains(name)
}

fn tally(verifier: &Verifier, statement: &Statement, claim: &RuntimeNameClaim) -> Result<Tally, Unread> {
    let kind = discriminant(&claim.kind);
    let mut tallies = verifier.runtime_names.tallies.borrow_mut();
    let by_section = match tallies.entry(kind) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(unknown) => unknown.insert(tally_each_section(verifier, kind)?),
    };
    Ok(by_section.get(&statement.surroundings.section).copied().unwrap_or_default())
}

fn tally_each_section(
    verifier: &Verifier,
    kind: Discriminant<RuntimeNameKind>,
) -> Result<HashMap<usize, Tally>, Unread> {
    let mut by_section: HashMap<usize, Tally> = HashMap::new();
    let mut counted = HashSet::new();
    for (statement, claim) in claims(verifier).filter(|(_, claim)| discriminant(&claim.kind) == kind) {
        let section = statement.surroundings.section;
        if statement.wording.is_asserted() && counted.insert((section, &claim.name.value)) {
            let tally = by_section.entry(section).or_default();
            match *evidence(verifier, claim)? {
                Evidence::Declared(_) => tally.declared += 1,
                Evidence::Missing(_) => tally.missing += 1,
                _ => {}
            }
        }
    }
    Ok(by_section)
}

fn fault(claim: &RuntimeNameClaim, missing: &Missing) -> Fault {
    let code = match claim.kind {
        RuntimeNameKind::EnvironmentVariable => &ENVIRONMENT_VARIABLE_NOT_FOUND,
        RuntimeNameKind::Flag(_) => &FLAG_NOT_FOUND,
        RuntimeNameKind::Route(_) => &ROUTE_NOT_FOUND,
        RuntimeNameKind::Table | RuntimeNameKind::Column(_) => &DATABASE_NAME_NOT_FOUND,
    };
    let message = missing.message.clone();
    let fault = match &missing.near {
        Some(near) => {
            Fault::new(code, message, format!("Did you mean {}?", quoted(near))).with("near", vec![&**near])
        }
        None => Fault::new(code, message, "Correct the name, or say that it is still to be added."),
    };
    fault.with("name", &*claim.name.value)
}

/// The file that a path stands for, if there is just one.
fn only_file<'a>(verifier: &Verifier<'a>, path: &str) -> Result<Option<OpenFile<'a>>, Unread> {
    match verifier.project.resolve(path)[..] {
        [path] => verifier.project.open(path),
        _ => Ok(None),
    }
}

/// Whether any file has a name outside its comments, by any convention of spelling.
fn is_spelt_in_code(verifier: &Verifier, name: &str) -> Result<bool, Unread> {
    let spellings = spellings(name);
    let forms: Vec<&str> = spellings.iter().map(String::as_str).collect();
    let mut files = verifier.search.files_containing(&forms)?;
    Ok(files.any(|file| forms.iter().any(|form| has_in_code(&file, form))))
}
