//! The files of a place.

use std::rc::Rc;

use super::outcome::Unread;
use super::project::OpenFile;
use super::{Verifier, paths};
use crate::claims::mention::PathMention;
use crate::claims::statement::Place;
use crate::workspace::MAX_MATCHES;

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
