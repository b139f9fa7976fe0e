//! Files that another plan in the document's folder is to make. The plans of one feature build on each other.

use std::collections::HashSet;

use super::outcome::Unread;
use super::project::{OpenFile, Project};
use crate::claims::document;
use crate::claims::extract::extract;
use crate::claims::mention::PathMention;
use crate::code::extension;
use crate::workspace::join;

/// A folder with more documents than this is an archive, and they are not of one feature.
const MAX_SIBLINGS: usize = 40;

pub(super) fn propose(project: &Project, mention: &PathMention) -> Result<bool, Unread> {
    Ok(naming(project, mention)?.iter().any(|file| {
        let read =
            || extract(&document::read(&file.text, file.path), Some(file.path), project.settings).exemptions;
        project.memo().get_or_init("proposals", file.path, read).is_planned_path(&mention.path)
    }))
}

/// The other documents in the folder that have the file's name.
pub(super) fn naming<'a>(project: &Project<'a>, mention: &PathMention) -> Result<Vec<OpenFile<'a>>, Unread> {
    containing(project, mention.name())
}

/// The other documents in the folder that have a text.
pub(super) fn containing<'a>(project: &Project<'a>, text: &str) -> Result<Vec<OpenFile<'a>>, Unread> {
    let folder = project.document_folder();
    // One more than is allowed, and the document itself.
    let documents: &Vec<String> = project.memo().get_or_init("first documents", folder, || {
        let names = project.listing.children(folder).filter(|name| extension(name) == "md");
        let paths = names.filter_map(|name| project.listing.listed(&join(folder, name)));
        paths.take(MAX_SIBLINGS + 2).map(str::to_owned).collect()
    });
    let siblings: Vec<&str> =
        documents.iter().map(String::as_str).filter(|path| Some(*path) != project.document).collect();
    if folder.is_empty() || siblings.len() > MAX_SIBLINGS {
        return Ok(Vec::new());
    }
    let mut files = project.open_each(&siblings)?;
    files.retain(|file| file.text.contains(text));
    Ok(files)
}

/// Whether the document's folder has an entry with this name after a hyphen, as `01-SUMMARY.md` has `SUMMARY.md`.
pub(super) fn has_name_ending_in(project: &Project, name: &str) -> bool {
    let folder = project.document_folder();
    let endings: &HashSet<String> = project.memo().get_or_init("endings of names", folder, || {
        let names = project.listing.children(folder);
        names.flat_map(|name| name.match_indices('-').map(|(at, _)| name[at + 1..].to_owned())).collect()
    });
    endings.contains(name)
}
