//! How a path is written so that Markdown keeps it a path.

use std::ops::Range;

use crate::claims::mention::{Syntax, Written, span_in};
use crate::util::wording::is_unprintable;
use crate::workspace::path::relative_to;
use crate::workspace::split;

pub(super) fn file_name(path: &str) -> &str {
    split(path.trim_end_matches('/')).1
}

/// The edit that puts `new` for the path `old`. None if a character of it could end the path or become markup.
pub(super) fn replacement(
    source: &str,
    written: &Written,
    old: &str,
    new: String,
) -> Option<(Range<usize>, String)> {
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
pub(super) fn is_plain_word(path: &str) -> bool {
    path.trim_start_matches('@').split(['/', '.', '-']).all(|part| {
        !part.starts_with('_')
            && !part.ends_with('_')
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    })
}

/// The way to `target` from the document's folder, or from the root if the old destination started there.
pub(super) fn link_to(target: &str, old: &str, document: Option<&str>) -> String {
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

pub(super) fn percent_encoded(path: &str) -> String {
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

/// Changes only what differs between two paths from the root, in a text that ends as `old` does. The text then starts
/// from the same folder as before. None if it does not have all that differs.
pub(super) fn with_end_replaced(text: &str, old: &str, new: &str) -> Option<String> {
    let folders = old.match_indices('/').map(|(slash, _)| &old[..=slash]);
    let shared = folders.take_while(|folder| new.starts_with(folder)).last().unwrap_or("");
    let start = text.strip_suffix(&old[shared.len()..])?;
    if start.is_empty() || start.ends_with(['/', '@']) {
        Some(format!("{start}{}", &new[shared.len()..]))
    } else {
        None
    }
}

/// `new`, a path from the root, as seen from the document's base, unless `old` was written from the root.
pub(super) fn from_base<'p>(base: Option<&str>, old: &str, new: &'p str) -> &'p str {
    match base {
        Some(base) if relative_to(base, old.trim_start_matches("./")).is_none() => {
            relative_to(base, new).unwrap_or(new)
        }
        _ => new,
    }
}
