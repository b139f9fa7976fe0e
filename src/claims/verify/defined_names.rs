//! A name that is in many files by chance, such as `reset()`, or that the words only imply. It takes a definition to
//! confirm one.

use std::cell::Cell;

use super::definitions::{MAX_OUTLINED_FILES, fits_owner, is_notable, is_test};
use super::outcome::{Checked, Outcome};
use super::project::OpenFile;
use super::{Verifier, signatures};
use crate::claims::extract::Genre;
use crate::claims::mention::Symbol;
use crate::util::identifier::{has_several_words, names_in};

/// None if no file bears the symbol out.
pub(super) fn verify<'a>(verifier: &Verifier<'a>, symbol: &Symbol) -> Checked<'a> {
    // A manual does not speak of what only tests have.
    let counts_tests = verifier.extracted.genre == Genre::Internal;
    let outlined = Cell::new(0);
    let bears_it_out = |file: &OpenFile| {
        if outlined.get() >= MAX_OUTLINED_FILES
            || (is_test(file.path) && !counts_tests)
            || !file.has(&symbol.name)
        {
            return false;
        }
        outlined.set(outlined.get() + 1);
        (defines(symbol, file) || spells_out(symbol, file))
            && signatures::has_parameters_as_given(symbol, file)
    };
    let found = verifier.search.first_where(&symbol.name, bears_it_out)?;
    Ok(found.map(|file| Outcome::Confirmed(Some(file.path))))
}

fn defines(symbol: &Symbol, file: &OpenFile) -> bool {
    if symbol.has_type_arguments && symbol.arguments.is_none() {
        return file
            .definitions_of(&symbol.name)
            .any(|it| it.kind.is_type() && fits_owner(symbol, it, file.path));
    }
    file.definitions_of(&symbol.name).any(|it| is_notable(it) && fits_owner(symbol, it, file.path))
}

/// Whether code has a name that is no chance word: `max_size`, `max-size`, or `db.open` with its owner.
fn spells_out(symbol: &Symbol, file: &OpenFile) -> bool {
    let mut uses = file.uses_in_code(&symbol.name);
    match symbol.owners.last() {
        _ if symbol.has_type_arguments => false,
        Some(owner) => uses.any(|(_, before, _)| {
            let before_separator = before.trim_end_matches(['.', ':', '\\']);
            before_separator.len() < before.len() && names_in(before_separator).next_back() == Some(owner)
        }),
        None if symbol.name.contains('-') => {
            uses.any(|(_, before, after)| !before.ends_with('-') && !after.starts_with('-'))
        }
        // A word with capitals that is only in a string may be a brand, such as "GitHub".
        None => {
            has_several_words(&symbol.name)
                && !symbol.name.starts_with(char::is_uppercase)
                && uses.next().is_some()
        }
    }
}
