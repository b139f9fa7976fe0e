//! A name that no words put in one particular file: whether the project has it at all, and what it means if not.
//!
//! Such a name may be a library's, or one that a plan will bring. As for a missing path, an error needs evidence.

use super::Verifier;
use super::contents::not_found;
use super::members::is_of_library;
use super::outcome::{Checked, Outcome, Unread};
use super::project::OpenFile;
use crate::claims::ReasonCode;
use crate::claims::mention::Symbol;
use crate::util::wording::{quoted, quoted_path};

/// A shorter name is a few letters away from too many others.
const MIN_SLIP_LENGTH: usize = 8;
const MAX_SLIP_DISTANCE: usize = 2;

/// A name with no file near it. It is confirmed if some source file has it outside its comments.
pub(super) fn verify<'a>(verifier: &Verifier<'a>, symbol: &Symbol) -> Checked<'a> {
    match verifier.search.first_with(&symbol.name)? {
        Some(file) => Ok(Some(Outcome::Confirmed(Some(file.path)))),
        None => weigh(verifier, symbol, &[], false),
    }
}

/// For a name that `files` lack. `is_beside_place` tells that its own sentence names it next to them.
/// None if another file has it, since the words may be about that one.
pub(super) fn weigh<'a>(verifier: &Verifier<'a>, symbol: &Symbol, files: &[OpenFile<'a>], is_beside_place: bool) -> Checked<'a> {
    let name = &*symbol.name;
    if is_of_library(symbol) || files.iter().any(|file| file.has(name)) || !verifier.search.is_nowhere(name)? {
        return Ok(None);
    }
    if verifier.extracted.exemptions.is_planned_name(name) {
        return Ok(Some(Outcome::Unchecked(ReasonCode::Planned)));
    }
    let near = slip_for(verifier, name, files)?;
    // Code often turns `max_size` into `maxSize` or `MAX_SIZE` when it runs.
    if near.as_ref().is_some_and(|near| letters(near) == letters(name)) {
        return Ok(None);
    }
    let mut fault = match files {
        [file] => {
            let message = format!("{} is not in {}, nor in any other source file", quoted(name), quoted_path(file.path));
            not_found(message, near.as_deref(), &[]).with("path", file.path)
        }
        _ => not_found(format!("no source file has {}", quoted(name)), near.as_deref(), &[]),
    };
    fault = fault.with("symbol", name);
    // A name in capitals with no file may well be a variable of the environment, which no source file need have.
    let is_description = !verifier.neighbours.plans_new_files && (is_beside_place || !symbol.is_constant());
    Ok(Some(if near.is_some() || (is_beside_place && is_description) {
        Outcome::Refuted(fault)
    } else if is_beside_place || is_description {
        Outcome::Warning(fault)
    } else {
        Outcome::Unchecked(ReasonCode::UnknownName)
    }))
}

fn letters(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

/// A name of the project that this one is a slip for: one in `files` or in the document's own files that is a letter
/// or two away, or one anywhere that it has a letter or two more than.
fn slip_for(verifier: &Verifier, name: &str, files: &[OpenFile]) -> Result<Option<String>, Unread> {
    const MAX_COMPARED_FILES: usize = 20;
    if name.len() < MIN_SLIP_LENGTH && files.is_empty() {
        return Ok(None);
    }
    let wanted = letters(name);
    let max_distance = if name.len() < MIN_SLIP_LENGTH { 1 } else { MAX_SLIP_DISTANCE };
    let is_near = |other: &&str| {
        other.len().abs_diff(name.len()) <= MAX_SLIP_DISTANCE + 1 && strsim::osa_distance(&letters(other), &wanted) <= max_distance
    };
    for file in files.iter().take(MAX_COMPARED_FILES) {
        if let Some(near) = file.distinct_names().iter().map(String::as_str).find(is_near) {
            return Ok(Some(near.to_owned()));
        }
    }
    for path in verifier.search.named().iter().take(MAX_COMPARED_FILES) {
        let Some(file) = verifier.project.open(path)? else { continue };
        if let Some(near) = file.distinct_names().iter().map(String::as_str).find(is_near) {
            return Ok(Some(near.to_owned()));
        }
    }
    for extra in 1..=MAX_SLIP_DISTANCE {
        let shorter = &name[..name.len().saturating_sub(extra)];
        if shorter.len() >= 4 && verifier.search.first_with(shorter)?.is_some() {
            return Ok(Some(shorter.to_owned()));
        }
    }
    Ok(None)
}
