//! The files of a place, and whether they have its lines.

use std::cmp::Reverse;
use std::rc::Rc;

use super::outcome::{Checked, Fault, Outcome, Unread};
use super::project::OpenFile;
use super::{Verifier, paths};
use crate::claims::ReasonCode;
use crate::claims::extract::Genre;
use crate::claims::mention::{LineMention, PathMention};
use crate::claims::statement::{Naming, Place};
use crate::code::{CodeFile, LINE_OUT_OF_RANGE, Lines, is_prose, is_source};
use crate::util::identifier::has_several_words;
use crate::util::sort::Sort;
use crate::workspace::{MAX_MATCHES, split};

pub(super) enum PlaceFiles<'a> {
    /// None of them is there, which is for the claims about their paths to report.
    Missing,
    /// It names a file that is not checked, or too many files.
    Unreadable,
    Open {
        files: Vec<OpenFile<'a>>,
        /// No file that may be meant is missing. Only then can a claim be false of all.
        is_complete: bool,
    },
}

/// Without lines, a folder stands for the files in it.
pub(super) fn open<'a>(verifier: &Verifier<'a>, place: &Place) -> Result<PlaceFiles<'a>, Unread> {
    let project = verifier.project;
    let mut found = Vec::new();
    let mut is_complete = true;
    for mention in &place.files {
        let paths = paths::resolve(project, mention);
        is_complete &= !paths.is_empty();
        for path in paths {
            if place.lines.is_none() && project.listing.is_folder(path) {
                found.extend(project.listing.below(path).take(MAX_MATCHES + 1));
            } else if !found.contains(&path) {
                found.push(path);
            }
        }
    }
    if found.is_empty() {
        return Ok(PlaceFiles::Missing);
    }
    let Some(files) = project.open_all(&found)? else { return Ok(PlaceFiles::Unreadable) };
    if let Some(lines) = &place.lines {
        let start = lines.written.first().map_or(place.files[0].span.start, |written| written.span.start);
        project.note_cited(start, &files, &lines.ranges);
    }
    Ok(PlaceFiles::Open { files, is_complete })
}

/// The further files that are named near a place, as far as they can be read.
pub(super) fn open_others<'a>(
    verifier: &Verifier<'a>,
    others: &[Rc<PathMention>],
) -> Result<Vec<OpenFile<'a>>, Unread> {
    let project = verifier.project;
    let opened: Vec<_> =
        others.iter().map(|mention| project.open_all(&paths::resolve(project, mention))).collect();
    Ok(opened.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter().flatten().flatten().collect())
}

/// The claim that the lines lie in the file. It says nothing of what is on them.
pub(super) fn verify_lines<'a>(verifier: &Verifier<'a>, place: &Place) -> Checked<'a> {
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
        Some(_) if may_be_of_other_file(place, file) => Outcome::Unchecked(ReasonCode::FileUnclear),
        Some(fault) if ends_slightly_late(verifier, file, lines) => Outcome::Warning(fault),
        Some(fault) => Outcome::Refuted(fault),
    };
    // If no file of that name has the lines, the longest comes nearest.
    files.order_by_key(|file| Reverse(file.line_count()));
    let Some(outcome) = Outcome::best(files.iter().map(of_file)) else { return Ok(None) };
    if outcome.is_confirmed() {
        let fits_each = place.files.len() == 1 || files.iter().all(|file| of_file(file).is_confirmed());
        return Ok(Some(
            if fits_each && is_complete && !files.iter().any(|file| may_be_of_other_file(place, file)) {
                outcome
            } else {
                Outcome::Unchecked(ReasonCode::FileUnclear)
            },
        ));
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
    const GENERIC_NAMES: &[&str] =
        &["types", "utils", "base", "models", "config", "client", "core", "index", "main"];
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
pub(super) fn may_be_of_other_file(place: &Place, file: &CodeFile) -> bool {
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
