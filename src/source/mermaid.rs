//! What all of Mermaid's diagrams have in common.

use std::ops::Range;

use crate::util::suggest::is_slip_for;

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

/// Whether a diagram's keyword is `stateDiagram`, or a misspelling of it.
pub(crate) fn is_meant_as_state_diagram(keyword: &str) -> bool {
    let keyword = keyword.to_lowercase();
    keyword.starts_with("statediagram")
        || is_slip_for(&keyword, "statediagram")
        || is_slip_for(&keyword, "statediagram-v2")
}

/// A label as it is shown, without its quotation marks.
pub(crate) fn label(written: &str) -> String {
    let written = written.trim();
    decoded(written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(written))
}

/// The text with a space for each line break, and with entities such as `#quot;` replaced.
pub(crate) fn decoded(inner: &str) -> String {
    let mut plain = inner.to_owned();
    for line_break in ["<br>", "<br/>", "<br />", "\\n"] {
        plain = plain.replace(line_break, " ");
    }
    for (entity, mark) in [("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")] {
        plain = plain.replace(entity, mark);
    }
    let mut parts = plain.split('#');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if let Some((name, rest)) = part.split_once(';')
            && let Some(character) = entity(name)
        {
            text.push(character);
            text += rest;
        } else {
            text.push('#');
            text += part;
        }
    }
    text
}

/// The character that `#name;` stands for. The name may be a decimal code point.
fn entity(name: &str) -> Option<char> {
    match name {
        "quot" => Some('"'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        "amp" => Some('&'),
        "colon" => Some(':'),
        _ => char::from_u32(name.parse().ok()?),
    }
}
