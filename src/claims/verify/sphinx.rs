//! How a directive or a link of reStructuredText must spell a path, so that a fix does not break Sphinx's build.

use std::ops::Range;

use super::project::Project;
use crate::claims::mention::{PathMention, Role, Syntax, span_in};
use crate::code::extension;
use crate::source::file_type::FileType;
use crate::workspace::join;
use crate::workspace::path::{ancestors, relative_to};

pub(super) fn follows(project: &Project, mention: &PathMention) -> bool {
    matches!(mention.role, Role::Link | Role::Include)
        && mention.written.iter().all(|written| written.syntax != Syntax::Prose)
        && project.document.is_some_and(|path| FileType::of(path) == FileType::ReStructuredText)
}

/// The edit that makes such a path lead to `target`, which is from the root. None if it cannot be written there.
pub(super) fn path_edit(
    source: &str,
    project: &Project,
    mention: &PathMention,
    target: &str,
) -> Option<(Range<usize>, String)> {
    let old = mention.written.first()?.path(source)?;
    let span = span_in(source, old);
    // The mention of an include starts after its slash.
    let is_from_top = old.starts_with('/') || source[..span.start].ends_with('/');
    let is_source_folder = |folder: &&str| project.listing.listed(&join(folder, "conf.py")).is_some();
    let start = if is_from_top {
        ancestors(project.document_folder()).find(is_source_folder)?
    } else {
        project.document_folder()
    };
    let mut outwards = ancestors(start).enumerate();
    let mut new = outwards.find_map(|(up, folder)| Some("../".repeat(up) + relative_to(folder, target)?))?;
    // A page is named without its ending, or by the file that is built from it.
    let ending = extension(target);
    if mention.role == Role::Link && matches!(ending, "rst" | "md") && extension(old) != ending {
        new.truncate(new.len() - ending.len() - 1);
        if old.ends_with(".html") {
            new += ".html";
        }
    }
    if old.starts_with('/') {
        new.insert(0, '/');
    }
    if new.chars().all(|letter| letter.is_alphanumeric() || "/._-+".contains(letter)) {
        Some((span, new))
    } else {
        None
    }
}
