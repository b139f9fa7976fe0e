//! Whether a file has the lines that are cited, and whether it is a mistake if it has not.

use std::cmp::Reverse;
use std::rc::Rc;

use super::Verifier;
use super::outcome::{Checked, Fault, Outcome, Unread};
use super::places::{PlaceFiles, open, open_others};
use super::project::OpenFile;
use crate::claims::ReasonCode;
use crate::claims::extract::Genre;
use crate::claims::mention::{LineMention, PathMention};
use crate::claims::statement::{Naming, Place};
use crate::code::{CodeFile, LINE_OUT_OF_RANGE, Lines, is_prose, is_source};
use crate::util::identifier::has_several_words;
use crate::util::sort::Sort;
use crate::workspace::split;

/// Most libraries have files with these names too.
const GENERIC_NAMES: &[&str] =
    &["types", "utils", "base", "models", "config", "client", "core", "index", "main"];

/// The claim that the lines lie in the file. It says nothing of what is on them.
pub(super) fn verify<'a>(verifier: &Verifier<'a>, place: &Place) -> Checked<'a> {
    let Some(lines) = &place.lines else { return Ok(None) };
    let (mut files, is_complete) = match open(verifier, place)? {
        PlaceFiles::Missing if place.files.is_empty() => {
            return Ok(Some(Outcome::Unchecked(ReasonCode::NoFileNamed)));
        }
        PlaceFiles::Missing => return Ok(Some(Outcome::Unchecked(ReasonCode::FileUnclear))),
        PlaceFiles::Unreadable => return Ok(Some(Outcome::Unchecked(ReasonCode::NotOneFile))),
        PlaceFiles::Open { files, is_complete } => (files, is_complete),
    };
    let of_file = |file: &OpenFile<'a>| match out_of_range(file, &lines.ranges) {
        None => Outcome::Confirmed(Some(file.path)),
        Some(_) if is_file_a_guess(place, file) => Outcome::Unchecked(ReasonCode::FileUnclear),
        Some(fault) if ends_slightly_late(verifier, file, lines) => Outcome::Warning(fault),
        Some(fault) => Outcome::Refuted(fault),
    };
    // If no file of that name has the lines, the longest comes nearest.
    files.order_by_key(|file| Reverse(file.line_count()));
    let Some(outcome) = Outcome::best(files.iter().map(of_file)) else { return Ok(None) };
    if outcome.is_confirmed() {
        let fits_each = place.files.len() == 1 || files.iter().all(|file| of_file(file).is_confirmed());
        let is_clear = fits_each && is_complete && !files.iter().any(|file| is_file_a_guess(place, file));
        return Ok(Some(if is_clear { outcome } else { Outcome::Unchecked(ReasonCode::FileUnclear) }));
    }
    let fits_another = open_others(verifier, &place.other_files)?
        .iter()
        .any(|file| out_of_range(file, &lines.ranges).is_none());
    Ok(Some(if fits_another || !is_complete {
        Outcome::Unchecked(ReasonCode::FileUnclear)
    } else if may_fit_other_file(verifier, place, lines)? || is_out_of_proportion(verifier, &files[0], lines)
    {
        outcome.at_most_warning()
    } else {
        outcome
    }))
}

/// For lines that are past the end of their file. A long document leaves out the file that it is mostly about, so lines
/// with no file of their own may be of any that it names.
pub(super) fn may_fit_other_file(
    verifier: &Verifier,
    place: &Place,
    cited: &LineMention,
) -> Result<bool, Unread> {
    if verifier.is_short_text() {
        return Ok(false);
    }
    if place.naming == Naming::Direct {
        // A name with no folder may be of a library's file, or of one of several that was not committed.
        let has_namesakes = |file: &Rc<PathMention>| {
            let alike = verifier.project.listing.named_like(file.name());
            file.is_bare_name() && alike.filter(|other| split(other).1 == file.name()).nth(1).is_some()
        };
        let is_generic = |file: &Rc<PathMention>| {
            file.path.split_once('.').is_some_and(|(stem, _)| GENERIC_NAMES.contains(&stem))
        };
        return Ok(place.files.iter().any(|file| has_namesakes(file) || is_generic(file)));
    }
    let has_the_lines = |file: &OpenFile| cited.ranges.iter().all(|lines| file.has_lines(*lines));
    Ok(place.files.iter().any(|file| !is_source(&file.path))
        || verifier.search.named_files()?.iter().any(has_the_lines))
}

/// Whether lines with no file of their own may not be of the one that the context gives.
fn is_file_a_guess(place: &Place, file: &CodeFile) -> bool {
    match place.naming {
        Naming::Direct => false,
        Naming::Earlier => true,
        // Under the heading `db.ts`, "called from startServer at line 90" is of the file that has that function.
        Naming::Context => {
            let is_of_other_code =
                |word: &String| has_several_words(word) && (is_prose(file.path) || !file.has(word));
            place.description.iter().any(is_of_other_code)
        }
    }
}

/// Line 5,000 beside a file of 13 lines is of some other text, such as a plan that has code for that file.
fn is_out_of_proportion(verifier: &Verifier, file: &CodeFile, cited: &LineMention) -> bool {
    !verifier.is_short_text() && cited.ranges[0].first > 1000 + 20 * file.line_count() as u64
}

/// People guess where a range ends. One that runs a little past the end of the file leads to the right place.
pub(super) fn ends_slightly_late(verifier: &Verifier, file: &CodeFile, cited: &LineMention) -> bool {
    const MAX_EXTRA_LINES: u64 = 10;
    let count = file.line_count() as u64;
    let limit = count + (count / 16).clamp(2, MAX_EXTRA_LINES);
    let is_taken_at_its_word = verifier.is_short_text() && verifier.extracted.genre == Genre::Internal;
    !is_taken_at_its_word && cited.ranges.iter().all(|lines| lines.first <= count + 2 && lines.last <= limit)
}

pub(super) fn out_of_range(file: &CodeFile, cited: &[Lines]) -> Option<Fault> {
    Some(Fault::of(&LINE_OUT_OF_RANGE, file.out_of_range(cited)?))
}
