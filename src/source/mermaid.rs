//! What all of Mermaid's diagrams have in common.

use std::ops::Range;

use crate::util::suggest::is_slip_for;

/// The word that says what kind of diagram `text[block]` is, and where that ends. Settings and comments may come first.
pub(crate) fn diagram_start(text: &str, block: Range<usize>) -> Option<(&str, usize)> {
    // In a Markdown quotation, each line starts with `>`.
    let is_margin = |mark: char| mark.is_whitespace() || mark == '>';
    let dedented = text[block.clone()].trim_start();
    let mut rest = dedented;
    // Not `front_matter`, since a diagram in a list is indented.
    if dedented.starts_with("---") {
        let is_indent = |mark: char| is_margin(mark) && mark != '\n';
        let starts_line = |&at: &usize| dedented[..at].trim_end_matches(is_indent).ends_with('\n');
        if let Some(closing) = dedented.match_indices("---").map(|(at, _)| at).skip(1).find(starts_line) {
            rest = dedented[closing + "---".len()..].trim_start_matches(is_margin);
        }
    }
    while rest.starts_with("%%") {
        let closer = if rest.starts_with("%%{") { "}%%" } else { "\n" };
        rest = rest.split_once(closer)?.1.trim_start_matches(is_margin);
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

/// A label as it is shown: without its quotation marks and markup, and with a line feed between its lines.
pub(crate) fn shown(written: &str) -> String {
    let mut text = written.trim();
    for mark in ['"', '`'] {
        text = text.strip_prefix(mark).and_then(|rest| rest.strip_suffix(mark)).unwrap_or(text);
    }
    decoded(&without_markup(text)).trim().to_owned()
}

/// The text without the tags and marks that style it, and with a line feed for each line break. What only looks like
/// a tag, as in `a<b && c>d`, stays.
pub(crate) fn without_markup(text: &str) -> String {
    const STYLES: &[&str] = &[
        "b", "i", "u", "s", "em", "strong", "code", "small", "big", "sub", "sup", "span", "font", "center",
        "color", "size", "back", "table", "td", "img",
    ];
    let text = text.replace("\\n", "\n").replace("**", "");
    let mut parts = text.split('<');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (tag, after) = part.split_once('>').unwrap_or(("", part));
        let tag = tag.trim_start_matches('/');
        let (name, attributes) = tag.split_at(tag.find([' ', '\n', '\t', ':', '/']).unwrap_or(tag.len()));
        let is_tag = attributes.trim_matches([' ', '/']).is_empty() || attributes.contains(['=', ':', '#']);
        let name = name.to_ascii_lowercase();
        if is_tag && ["br", "tr", "hr", "p", "div"].contains(&&*name) {
            plain.push('\n');
            plain += after;
        } else if is_tag && STYLES.contains(&&*name) && !attributes.contains("&&") {
            plain += after;
        } else {
            plain.push('<');
            plain += part;
        }
    }
    plain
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
