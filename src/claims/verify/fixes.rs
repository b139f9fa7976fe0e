//! The edits that correct a cited line or a path in a document.

use std::collections::BTreeMap;
use std::ops::Range;

use super::outcome::Outcome;
use super::project::Project;
use super::{Verified, paths};
use crate::claims::mention::{LineMention, PathMention, Role, Syntax, Written, span_in, written_ranges};
use crate::claims::statement::Assertion;
use crate::code::{
    CodeFile, LINE_OUT_OF_RANGE, Lines, Placement, line_fix_title, parse_line_number, path_fix_title,
};
use crate::report::{DraftFix, Safety};
use crate::util::sort::Sort;
use crate::util::wording::is_unprintable;
use crate::workspace::split;

/// Moves a citation to where its symbol or quote is, or ends its range with the file.
/// `is_only_file` tells that the citation can be of no other file.
pub(super) fn line_fix(
    source: &str,
    mention: &LineMention,
    file: &CodeFile,
    placement: &Placement,
    is_only_file: bool,
) -> Option<DraftFix> {
    let (&cited, others) = mention.ranges.split_first()?;
    // Only the first range is changed, so a wrong one after it would keep the finding.
    if others.iter().any(|lines| !file.has_lines(*lines)) {
        return None;
    }
    let (line, is_only_place) = match placement {
        Placement::Moved(found) => (found.line as u64, found.is_only),
        Placement::There if (1..=file.line_count() as u64).contains(&cited.first) => (cited.first, true),
        _ => return None,
    };
    let corrected = file.range_from(line, cited);
    let number = |span: &Range<usize>| parse_line_number(&source[span.clone()]);
    let mut edits = Vec::new();
    for range in written_ranges(source, &mention.written) {
        if number(&range.first) != Some(cited.first) {
            continue;
        }
        edits.push((range.first, line.to_string()));
        if let Some(span) = range.last {
            // The text of a link may give a range where its destination has one line.
            let last = number(&span)?.max(cited.first);
            edits.push((span, file.range_from(line, Lines { last, ..cited }).last.to_string()));
        }
    }
    let is_certain = is_only_place && others.is_empty() && is_only_file;
    draft(source, line_fix_title(corrected), if is_certain { Safety::Safe } else { Safety::Unsafe }, edits)
}

/// Several things can be cited at one place, as in "`open` and `close` (`db.ts:9`)". A fix for one of them must not
/// take the place away from another that is there, and is a guess if the others are wrong too. Lines that the file
/// does not have are reported once.
pub(super) fn reconcile_shared_lines(claims: &mut Vec<Verified>) {
    let mut by_lines: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, claim) in claims.iter().enumerate() {
        if let Assertion::Content(content) = &claim.statement.assertion
            && let Some(written) = content.place.lines.as_ref().and_then(|lines| lines.written.first())
        {
            by_lines.entry(written.span.start).or_default().push(index);
        }
    }
    let mut is_repeated = vec![false; claims.len()];
    for indices in by_lines.values().filter(|indices| indices.len() > 1) {
        let is_needed = indices.iter().any(|&index| claims[index].outcome.is_confirmed());
        let mut is_range_reported = false;
        for &index in indices {
            let (Outcome::Refuted(fault) | Outcome::Warning(fault)) = &mut claims[index].outcome else {
                continue;
            };
            if fault.code.code == LINE_OUT_OF_RANGE.code {
                is_repeated[index] = std::mem::replace(&mut is_range_reported, true);
            }
            if is_needed {
                fault.fixes.clear();
            }
            for fix in &mut fault.fixes {
                fix.safety = Safety::Unsafe;
            }
        }
    }
    let mut flags = is_repeated.into_iter();
    claims.retain(|_| flags.next() == Some(false));
}

/// Puts `near`, a path from the root, in the place of one that is not there. None if it cannot be written there.
pub(super) fn path_fix(
    source: &str,
    project: &Project,
    mention: &PathMention,
    near: &str,
) -> Option<DraftFix> {
    if super::sphinx::follows(project, mention) {
        let edit = super::sphinx::path_edit(source, project, mention, near)?;
        return draft(source, path_fix_title(near), Safety::Unsafe, vec![edit]);
    }
    let is_destination = |written: &Written| written.syntax == Syntax::Destination;
    // The destination of `[text][name]` is elsewhere, and other links may share it.
    if mention.role == Role::Link && !mention.written.iter().any(is_destination) {
        return None;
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

/// None if nothing would change.
fn draft(
    source: &str,
    title: String,
    safety: Safety,
    mut edits: Vec<(Range<usize>, String)>,
) -> Option<DraftFix> {
    edits.retain(|(span, text)| source[span.clone()] != *text);
    if edits.is_empty() {
        return None;
    }
    edits.order_by_key(|(span, _)| span.start);
    Some(DraftFix { title, safety, edits })
}

fn file_name(path: &str) -> &str {
    split(path.trim_end_matches('/')).1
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
    let rest = match near.strip_prefix(folders) {
        Some(rest) => rest,
        None => near.rsplit_once(&format!("/{folders}"))?.1,
    };
    if !project.resolve(&format!("{folders}{rest}")).contains(&near) {
        return None;
    }
    // `@src/a.ts` has an agent's host attach the file.
    Some(if old.starts_with('@') { format!("@{rest}") } else { rest.to_owned() })
}

/// The edit that puts `new` for the path `old`. None if a character of it could end the path or become markup.
fn replacement(source: &str, written: &Written, old: &str, new: String) -> Option<(Range<usize>, String)> {
    let span = span_in(source, old);
    let has_only = |marks: &str| {
        new.chars().all(|character| {
            if character.is_ascii() {
                character.is_ascii_alphanumeric() || marks.contains(character)
            } else {
                !character.is_whitespace() && !is_unprintable(character)
            }
        })
    };
    let fits_code_span = has_only("/._-+@~$()[] ") && new.trim() == new;
    match written.syntax {
        Syntax::Destination => Some((span, new)),
        Syntax::Bare if has_only("/._-+@") => Some((span, new)),
        Syntax::CodeSpan if fits_code_span => Some((span, new)),
        Syntax::Prose if is_plain_word(&new) => Some((span, new)),
        Syntax::Prose if fits_code_span => {
            let (before, after) = (&source[..written.span.start], &source[written.span.end..]);
            // Next to these, the added backticks would not make a code span.
            if before.ends_with(['`', '\\']) || after.starts_with('`') {
                return None;
            }
            let lines = &source[span.end..written.span.end];
            Some((written.span.clone(), format!("`{new}{lines}`")))
        }
        _ => None,
    }
}

/// Whether Markdown shows a path in running text as it is. It would make `__init__.py` bold.
fn is_plain_word(path: &str) -> bool {
    path.trim_start_matches('@').split(['/', '.', '-']).all(|part| {
        !part.starts_with('_')
            && !part.ends_with('_')
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    })
}

/// The way to `target` from the document's folder, or from the root if the old destination started there.
fn link_to(target: &str, old: &str, document: Option<&str>) -> String {
    if old.starts_with('/') {
        return format!("/{target}");
    }
    let folder = split(document.unwrap_or_default()).0;
    let from: Vec<&str> = folder.split('/').filter(|part| !part.is_empty()).collect();
    let to: Vec<&str> = target.split('/').collect();
    // The target's own name is always written, even if the document is inside it.
    let shared = from.iter().zip(&to[..to.len() - 1]).take_while(|(one, other)| one == other).count();
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}

fn percent_encoded(path: &str) -> String {
    let mut encoded = String::new();
    for character in path.chars() {
        if character.is_alphanumeric() || "/._-".contains(character) {
            encoded.push(character);
            continue;
        }
        for byte in character.encode_utf8(&mut [0; 4]).bytes() {
            encoded += &format!("%{byte:02X}");
        }
    }
    encoded
}
