//! The edits that put a near path in the place of one that is not there.

use super::spelling::{file_name, from_base, link_to, percent_encoded, replacement};
use super::{draft, references, renamed_links};
use crate::claims::mention::{PathMention, Role, Syntax, Written};
use crate::claims::verify::project::Project;
use crate::claims::verify::renames::Rename;
use crate::claims::verify::sphinx;
use crate::claims::verify::{Verifier, paths};
use crate::code::path_fix_title;
use crate::report::{DraftFix, Safety};
use crate::workspace::{join, normalized};

/// Puts `near`, a path from the root, in the place of one that is not there. None if it cannot be written there.
pub(in crate::claims::verify) fn path_fix(
    verifier: &Verifier,
    mention: &PathMention,
    near: &str,
) -> Option<DraftFix> {
    let (project, source) = (verifier.project, verifier.document.source);
    if sphinx::follows(project, mention) {
        let edit = sphinx::path_edit(source, project, mention, near)?;
        return draft(source, path_fix_title(near), Safety::Unsafe, vec![edit]);
    }
    let is_destination = |written: &Written| written.syntax == Syntax::Destination;
    if references::is_reference(mention) {
        let old = normalized(&join(project.document_folder(), &mention.path));
        let edits = renamed_links::edits(verifier, mention, &Rename::guessed(old, near))?;
        return draft(source, path_fix_title(near), Safety::Unsafe, edits);
    }
    let slash = if mention.path.ends_with('/') && project.listing.is_folder(near) { "/" } else { "" };
    let mut edits = Vec::new();
    for written in &mention.written {
        let Some(old) = written.path(source) else { continue };
        let new = if is_destination(written) {
            let encoded = percent_encoded(&link_to(near, old, project.document)) + slash;
            // Some names read as something else even where they are encoded, such as a glob or a host.
            let read_back = PathMention::of_link(&encoded, 0..0)?;
            if !paths::resolve(project, &read_back).contains(&near) {
                return None;
            }
            encoded
        } else if mention.role == Role::Link {
            // The text of a link changes only as far as it repeats the destination.
            if file_name(old) != file_name(&mention.path) {
                continue;
            }
            let shown = if old.trim_end_matches('/').contains('/') { near } else { file_name(near) };
            format!("{shown}{slash}")
        } else {
            path_in_text(project, mention, written, old, near)? + slash
        };
        edits.push(replacement(source, written, old, new)?);
    }
    draft(source, path_fix_title(near), Safety::Unsafe, edits)
}

/// What to write for `near` outside a link. None if that would be read as another path.
fn path_in_text(
    project: &Project,
    mention: &PathMention,
    written: &Written,
    old: &str,
    near: &str,
) -> Option<String> {
    // An entry of a drawn tree has its folders on the lines above it, and those stay.
    let folders =
        if written.syntax == Syntax::Bare { mention.path.strip_suffix(old).unwrap_or("") } else { "" };
    let whole = from_base(project.base, &mention.path, near);
    let rest = match whole.strip_prefix(folders) {
        Some(rest) => rest,
        None => whole.rsplit_once(&format!("/{folders}"))?.1,
    };
    if !project.resolve(&format!("{folders}{rest}")).contains(&near) {
        return None;
    }
    // `@src/a.ts` has an agent's host attach the file.
    Some(if old.starts_with('@') { format!("@{rest}") } else { rest.to_owned() })
}
