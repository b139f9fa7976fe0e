//! What all of Mermaid's diagrams have in common.

use std::ops::Range;

/// The word that says what kind of diagram `text[block]` is, and where that ends. Settings and comments may come first.
pub(crate) fn diagram_start(text: &str, block: Range<usize>) -> Option<(&str, usize)> {
    let dedented = text[block.clone()].trim_start();
    // Not `front_matter`, since a diagram in a list is indented.
    let closing = dedented.match_indices("---").skip(1).find(|(at, _)| {
        dedented.starts_with("---") && dedented[..*at].trim_end_matches([' ', '\t']).ends_with('\n')
    });
    let mut rest = dedented[closing.map_or(0, |(at, mark)| at + mark.len())..].trim_start();
    while rest.starts_with("%%") {
        rest = rest.split_once(if rest.starts_with("%%{") { "}%%" } else { "\n" })?.1.trim_start();
    }
    let keyword = rest.split(|mark: char| mark.is_whitespace() || mark == ';').next()?;
    Some((keyword, block.end - rest.len() + keyword.len()))
}

/// A label as it is shown, without its quotation marks.
pub(crate) fn label(written: &str) -> String {
    let written = written.trim();
    decoded(written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(written))
}

/// With a space for a line break, and with `#quot;` and the like read.
pub(crate) fn decoded(inner: &str) -> String {
    let plain =
        ["<br>", "<br/>", "<br />", "\\n"].iter().fold(inner.to_owned(), |text, end| text.replace(end, " "));
    let plain = [("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")]
        .iter()
        .fold(plain, |text, (entity, mark)| text.replace(entity, mark));
    let mut parts = plain.split('#');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let entity = part.split_once(';').and_then(|(name, rest)| {
            let named = [("quot", '"'), ("lt", '<'), ("gt", '>'), ("amp", '&'), ("colon", ':')]
                .into_iter()
                .find(|(known, _)| *known == name);
            Some((
                named.map(|(_, character)| character).or_else(|| char::from_u32(name.parse().ok()?))?,
                rest,
            ))
        });
        let (character, rest) = entity.unwrap_or(('#', part));
        text.push(character);
        text += rest;
    }
    text
}
