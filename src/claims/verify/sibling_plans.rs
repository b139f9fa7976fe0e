//! Files that another plan in the document's folder is to make. The plans of one feature build on each other.

use std::cell::RefCell;
use std::collections::HashMap;

use super::outcome::Unread;
use super::project::{OpenFile, Project};
use crate::claims::document;
use crate::claims::extract::{Exemptions, extract};
use crate::claims::mention::PathMention;
use crate::code::extension;
use crate::workspace::join;

/// A folder with more documents than this is an archive, and they are not of one feature.
const MAX_SIBLINGS: usize = 40;

#[derive(Default)]
pub(super) struct SiblingPlans<'a> {
    /// What each document that has been read proposes, by its path.
    proposals: RefCell<HashMap<&'a str, Exemptions>>,
}

impl<'a> SiblingPlans<'a> {
    pub(super) fn propose(&self, project: &Project<'a>, mention: &PathMention) -> Result<bool, Unread> {
        for file in naming(project, mention)? {
            let mut proposals = self.proposals.borrow_mut();
            let exemptions = proposals.entry(file.path).or_insert_with(|| {
                extract(&document::read(&file.text, file.path), Some(file.path), &[]).exemptions
            });
            if exemptions.is_planned_path(&mention.path) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The other documents in the folder that have the file's name.
pub(super) fn naming<'a>(project: &Project<'a>, mention: &PathMention) -> Result<Vec<OpenFile<'a>>, Unread> {
    containing(project, mention.name())
}

/// The other documents in the folder that have a text.
pub(super) fn containing<'a>(project: &Project<'a>, text: &str) -> Result<Vec<OpenFile<'a>>, Unread> {
    let folder = project.document_folder();
    let names = project.listing.children(folder).filter(|name| extension(name) == "md");
    let paths = names.filter_map(|name| project.listing.listed(&join(folder, name)));
    let siblings: Vec<&str> =
        paths.filter(|path| Some(*path) != project.document).take(MAX_SIBLINGS + 1).collect();
    if folder.is_empty() || siblings.len() > MAX_SIBLINGS {
        return Ok(Vec::new());
    }
    let mut files = project.open_each(&siblings)?;
    files.retain(|file| file.text.contains(text));
    Ok(files)
}
