//! A name that no words put in one particular file: whether the project has it at all, and what it means if not.
//!
//! Such a name may be a library's, or one that a plan will bring. As for a missing path, an error needs evidence.

use super::contents::not_found;
use super::members::is_of_library;
use super::outcome::{Checked, Fault, Outcome, Unread};
use super::project::OpenFile;
use super::search::without_short_endings;
use super::{Verifier, defined_names, signatures};
use crate::claims::ReasonCode;
use crate::claims::extract::Genre;
use crate::claims::mention::Symbol;
use crate::util::identifier::{has_several_words, letters_and_digits};
use crate::util::vocabulary::Vocabulary;
use crate::util::wording::{quoted, quoted_path};

/// A shorter name is two letters away from too many others.
const LONG_NAME: usize = 8;
/// A name no longer than this is the start of many others by chance.
const SHORT_NAME: usize = 5;

/// A name with no file near it. It is confirmed if some source file has it outside its comments, or for a single
/// word if one defines it.
pub(super) fn verify<'a>(verifier: &Verifier<'a>, symbol: &Symbol) -> Checked<'a> {
    if !has_several_words(&symbol.name) {
        let defined = defined_names::verify(verifier, symbol)?;
        return if defined.is_some() { Ok(defined) } else { weigh(verifier, symbol, &[], false) };
    }
    let Some(first) = verifier.search.first_with(&symbol.name)? else {
        return weigh(verifier, symbol, &[], false);
    };
    let outcome = signatures::verify(symbol, &first);
    if outcome.is_confirmed() || symbol.has_type_arguments {
        return Ok(Some(outcome));
    }
    // Its keyword or its owner may be in another file that has the name.
    let bears_it_out = |file: &OpenFile| {
        file.uses_in_code(&symbol.name).next().is_some() && signatures::verify(symbol, file).is_confirmed()
    };
    let other = verifier.search.first_where(&symbol.name, bears_it_out)?;
    Ok(Some(other.map_or(outcome, |file| Outcome::Confirmed(Some(file.path)))))
}

/// For a name that `files` lack. `is_beside_place` tells that its own sentence names it next to them.
/// None if another file has it, since the words may be about that one.
pub(super) fn weigh<'a>(
    verifier: &Verifier<'a>,
    symbol: &Symbol,
    files: &[OpenFile<'a>],
    is_beside_place: bool,
) -> Checked<'a> {
    let name = &*symbol.name;
    let is_naming_style = ["snakecase", "camelcase", "pascalcase"]
        .iter()
        .any(|style| letters_and_digits(name).ends_with(style));
    // `test_` is how some names start.
    if is_of_library(symbol)
        || name.ends_with('_')
        || is_naming_style
        || files.iter().any(|file| file.has(name))
        || !verifier.search.is_nowhere(name)?
    {
        return Ok(None);
    }
    if verifier.is_planned_name(name) {
        return Ok(Some(Outcome::Unchecked(ReasonCode::Planned)));
    }
    // A serialiser writes the variant `NotFound` as `notFound`.
    let capitalised = name[..1].to_uppercase() + &name[1..];
    if capitalised != name && verifier.search.first_with(&capitalised)?.is_some() {
        return Ok(None);
    }
    // People shorten the test `TestCache_DropsOldest` to `DropsOldest`.
    let as_ending = format!("_{name}");
    if capitalised == name && verifier.search.named_files()?.iter().any(|file| file.text.contains(&as_ending))
    {
        return Ok(None);
    }
    let misspelt = misspelt_name(name, files);
    // Code often turns `max_size` into `maxSize` or `MAX_SIZE` when it runs.
    if misspelt.is_some_and(|near| letters_and_digits(near) == letters_and_digits(name)) {
        return Ok(None);
    }
    let extended = extended_name(verifier, name)?;
    let fault = fault_of(name, files, misspelt.or(extended));
    // Only a review or the like has no reason to name what is not there.
    let is_description = verifier.extracted.genre == Genre::Internal && !verifier.neighbours.plans_new_files;
    // `offsetTop` extends `offset` by chance, and `openPools` may speak of several. `openPoolEx` is a mistake.
    let extends_own_name = extended.is_some_and(|base| {
        let ending = &name[base.len()..];
        let is_inflection = matches!(&*ending.to_lowercase(), "s" | "es" | "d" | "ed" | "ing");
        let is_variant =
            ending.starts_with('_') || ending.ends_with(char::is_numeric) || matches!(ending, "n" | "N");
        let is_deliberate = !verifier.is_short_text() && verifier.is_repeated(name);
        ((has_several_words(base) && base.len() > SHORT_NAME) || is_beside_place)
            && !is_inflection
            && !is_variant
            && !is_deliberate
    });
    // A name in capitals may well be a variable of the environment, which no source file need have.
    Ok(Some(if extends_own_name || (is_beside_place && (is_description || misspelt.is_some())) {
        Outcome::Refuted(fault)
    } else if is_beside_place || misspelt.is_some() || (is_description && !symbol.is_constant()) {
        Outcome::Warning(fault)
    } else {
        Outcome::Unchecked(ReasonCode::UnknownName)
    }))
}

fn fault_of(name: &str, files: &[OpenFile], near: Option<&str>) -> Fault {
    let fault = match files {
        [file] => {
            let message = format!(
                "{} is not in {}, nor in any other source file",
                quoted(name),
                quoted_path(file.path)
            );
            not_found(message, near, &[]).with("path", file.path)
        }
        _ => not_found(format!("no source file has {}", quoted(name)), near, &[]),
    };
    fault.with("symbol", name)
}

/// The nearest name in `files`, if it is a letter or two away.
fn misspelt_name<'f>(name: &str, files: &'f [OpenFile]) -> Option<&'f str> {
    const MAX_COMPARED_FILES: usize = 20;
    let max_distance = if name.len() < LONG_NAME { 1 } else { 2 };
    let known = files.iter().take(MAX_COMPARED_FILES).map(|file| file.distinct_names());
    let is_of_like_length = |other: &str| other.len().abs_diff(name.len()) <= max_distance + 1;
    let near = Vocabulary::nearest_in_any(known, name, &is_of_like_length)?;
    if strsim::osa_distance(&letters_and_digits(near), &letters_and_digits(name)) <= max_distance {
        Some(near)
    } else {
        None
    }
}

/// The name of the project that this one only adds a few letters to: `openPool` for `openPoolEx`.
fn extended_name<'n>(verifier: &Verifier, name: &'n str) -> Result<Option<&'n str>, Unread> {
    for base in without_short_endings(name) {
        if verifier.search.first_with(base)?.is_some() {
            return Ok(Some(base));
        }
    }
    Ok(None)
}
