//! The edits that make a link follow a rename: its destination or its definition, and its text where that repeats them.

use std::ops::Range;

use super::references::MAX_SHARING_LINKS;
use super::spelling::{file_name, is_plain_word, link_to, percent_encoded, replacement, with_end_replaced};
use super::{Edit, draft, references};
use crate::claims::mention::{PathMention, Syntax, Written, percent_decoded, span_in};
use crate::claims::statement::{ForgeLinkClaim, Statement};
use crate::claims::verify::renames::Rename;
use crate::claims::verify::{Verifier, paths, sites};
use crate::code::path_fix_title;
use crate::report::{DraftFix, Safety};
use crate::workspace::{join, normalized};

pub(super) fn edits(verifier: &Verifier, link: &PathMention, rename: &Rename) -> Option<Vec<Edit>> {
    let source = verifier.document.source;
    if !references::is_reference(link) {
        let written = link.written.iter().find(|written| written.syntax == Syntax::Destination)?;
        let edit = destination_edit(verifier, written, rename)?;
        return Some(text_edit(source, link, &edit.1, rename).into_iter().chain([edit]).collect());
    }
    let (definitions, links) =
        (references::definitions(verifier, &link.path), references::links(verifier, &link.path));
    if definitions.len() > MAX_SHARING_LINKS {
        return None;
    }
    let mut edits = Vec::new();
    for span in definitions {
        let written = Written { syntax: Syntax::Destination, span: span.clone() };
        edits.push(destination_edit(verifier, &written, rename)?);
    }
    let destination = edits.first()?.1.clone();
    for link in links.iter().take(MAX_SHARING_LINKS) {
        let Some((span, text)) = text_edit(source, link, &destination, rename) else { continue };
        let label = source[link.span.clone()].trim_start_matches('!').trim_end_matches("[]");
        if label.contains("][") {
            edits.push((span, text));
        } else if source.get(link.span.end..).is_some_and(|rest| !rest.starts_with("[]"))
            && source[link.span.clone()] == *label
        {
            // The text of `[a.ts]` is also the name of its definition, so the old text stays on as that name.
            edits.extend([(span, text), (link.span.end..link.span.end, label.to_owned())]);
        }
    }
    Some(edits)
}

fn destination_edit(verifier: &Verifier, written: &Written, rename: &Rename) -> Option<Edit> {
    let (project, source) = (verifier.project, verifier.document.source);
    let as_written = written.path(source)?;
    let old = percent_decoded(as_written);
    let slash = if old.ends_with('/') { "/" } else { "" };
    let plain = old.trim_end_matches('/');
    // A site's address leaves out the end of its page's path, or has `.html` there.
    let (plain, html) = match plain.strip_suffix(".html") {
        Some(page) if !rename.old.ends_with(".html") => (page, ".html"),
        _ => (plain, ""),
    };
    let names_the_file = file_name(plain) == file_name(&rename.old);
    let (old_path, new_path) =
        if names_the_file { (&*rename.old, rename.new) } else { (address(&rename.old), address(rename.new)) };
    let dot = if plain.starts_with("./") { "./" } else { "" };
    let relative = link_to(new_path, plain, project.document);
    let relative = if relative.starts_with("../") { relative } else { format!("{dot}{relative}") };
    let mut spellings = vec![with_end_replaced(plain, old_path, new_path), Some(relative)];
    // A site may start its links at its top. A forge starts them at the document, whatever the author thought.
    let is_for_forge = names_the_file && !plain.starts_with('/') && !sites::serves_document(project);
    if is_for_forge || normalized(&join(project.document_folder(), plain)) == old_path {
        spellings.reverse();
    }
    let leads_there = |new: &String| {
        PathMention::of_link(new, 0..0).is_some_and(|link| paths::resolve(project, &link) == [rename.new])
    };
    let mut encoded = spellings.into_iter().flatten().map(|new| percent_encoded(&new) + html + slash);
    Some((span_in(source, as_written), encoded.find(leads_there)?))
}

/// `guide/setup` for `guide/setup.md` or `guide/setup/index.md`.
fn address(page: &str) -> &str {
    let stem = page.rsplit_once('.').map_or(page, |(stem, _)| stem);
    ["/index", "/_index", "/README", "/page"].iter().find_map(|name| stem.strip_suffix(name)).unwrap_or(stem)
}

/// None unless the link's text is the old path or its end. `destination` is the new one.
fn text_edit(source: &str, link: &PathMention, destination: &str, rename: &Rename) -> Option<Edit> {
    let written = link.written.iter().find(|written| written.syntax != Syntax::Destination)?;
    let old = written.path(source)?;
    let new = if old == link.path && old.starts_with('.') {
        percent_decoded(destination)
    } else {
        shown(old, rename)?
    };
    replacement(source, written, old, new)
}

/// What a link's text becomes. None if it does not name the old path.
fn shown(old: &str, rename: &Rename) -> Option<String> {
    let slash = if old.ends_with('/') { "/" } else { "" };
    let plain = old.trim_end_matches('/');
    if file_name(plain) != file_name(&rename.old) {
        return None;
    }
    let new = if plain.contains('/') {
        with_end_replaced(plain, &rename.old, rename.new).unwrap_or_else(|| rename.new.to_owned())
    } else {
        file_name(rename.new).to_owned()
    };
    Some(new + slash)
}

/// For a link to the project's own repository on its forge.
pub(in crate::claims::verify) fn forge_rename_fix(
    verifier: &Verifier,
    statement: &Statement,
    claim: &ForgeLinkClaim,
    rename: &Rename,
) -> Option<DraftFix> {
    let source = verifier.document.source;
    let new_from_top = format!("{}{}", claim.file.path.strip_suffix(&rename.old)?, rename.new);
    let in_address = |path: &str| format!("/{}/{path}", claim.file.revision);
    let new = in_address(&percent_encoded(&new_from_top));
    let mut edits = Vec::new();
    for within in &references::places_of_address(verifier, statement) {
        for old in [in_address(&claim.file.path), in_address(&percent_encoded(&claim.file.path))] {
            edits.extend(whole_paths(source, within, &old).map(|span| (span, new.clone())));
        }
    }
    if edits.is_empty() {
        return None;
    }
    edits.extend(forge_text_edit(source, &statement.span, rename));
    draft(source, path_fix_title(rename.new), Safety::Unsafe, edits)
}

/// Where a part of the document has a path that is not the start of a longer one.
fn whole_paths(source: &str, within: &Range<usize>, path: &str) -> impl Iterator<Item = Range<usize>> {
    let spans = source[within.clone()].match_indices(path).map(|(_, found)| span_in(source, found));
    spans.filter(|span| {
        let rest = source[span.end..].trim_start_matches(['.', '/']);
        !rest.starts_with(|next: char| next.is_alphanumeric() || "-_%".contains(next))
    })
}

/// For `[src/a.ts](…)`, whose text the document's reader does not take for a path.
fn forge_text_edit(source: &str, link: &Range<usize>, rename: &Rename) -> Option<Edit> {
    let (text, rest) = source[link.clone()].strip_prefix('[')?.split_once(']')?;
    let old = text.trim_matches(['`', '*']).split([':', '#']).next()?;
    let new = shown(old, rename)?;
    // A plain word such as "examples" is no path, and the text of `[a.ts]` is the name of its definition.
    let is_path = old.contains(['.', '/']) && !matches!(rest, "" | "[]");
    if is_path && is_plain_word(&new) { Some((span_in(source, old), new)) } else { None }
}
