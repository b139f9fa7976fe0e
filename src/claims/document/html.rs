//! The text and the tags in a block of HTML, such as `<details>` or `<table>`, which Markdown leaves as it is.

use std::ops::Range;

use super::links::Link;

/// What is in these is not said, or is said of no project.
const SKIPPED: &[&str] = &["pre", "script", "style", "svg", "del", "s", "example", "examples"];
/// These do not end a paragraph.
const INLINE: &[&str] = &["a", "b", "i", "br", "code", "em", "strong", "span", "kbd", "sub", "sup", "img"];
/// These end a paragraph, and their names say nothing about what is in them.
const LAYOUT: &[&str] = &[
    "p", "div", "details", "summary", "table", "thead", "tbody", "tr", "td", "th", "ul", "ol", "li", "dl",
    "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "center", "picture", "source", "figure",
    "figcaption", "blockquote",
];

pub(super) enum Piece<'a> {
    Text(Range<usize>),
    Code {
        text: &'a str,
        span: Range<usize>,
    },
    Link(Link),
    EndOfParagraph,
    /// A tag that is not HTML's own, such as `<task>`.
    Open(&'a str),
    Close(&'a str),
}

fn tag_name(tag: &str) -> &str {
    let rest = tag.trim_start_matches(['<', '/']);
    rest.split(|mark: char| !mark.is_ascii_alphanumeric() && !"_-".contains(mark)).next().unwrap_or_default()
}

/// Whether a tag is a comment or HTML's own. Any other is a placeholder, as in `skills/<name>/SKILL.md`.
pub(super) fn is_markup(tag: &str) -> bool {
    let name = tag_name(tag);
    name.is_empty() || INLINE.contains(&name) || matches!(name, "summary" | "details")
}

/// The name of the element that a tag such as `</task>` closes.
pub(super) fn closed_element(tag: &str) -> Option<&str> {
    if tag.starts_with("</") { Some(tag_name(tag)) } else { None }
}

/// Where a tag such as `<a href="a.md">` or `<img src="a.png">` leads.
pub(super) fn link_in_tag(source: &str, span: Range<usize>) -> Option<Link> {
    let tag = &source[span.clone()];
    let attribute = match tag_name(tag) {
        "a" => "href=",
        "img" | "source" | "video" => "src=",
        _ => return None,
    };
    let (name_start, _) =
        tag.match_indices(attribute).find(|(at, _)| tag[..*at].ends_with(char::is_whitespace))?;
    let quoted = &tag[name_start + attribute.len()..];
    let quote = quoted.chars().next().filter(|mark| matches!(mark, '"' | '\''))?;
    let (destination, _) = quoted[1..].split_once(quote)?;
    // A list of contributors has such links only to show their titles, and a badge has one to lead nowhere.
    let wraps_image = source[span.end..].trim_start().starts_with("<img");
    if destination.starts_with('#') && (tag.contains(" title=") || wraps_image) {
        return None;
    }
    let start = span.end - quoted.len() + 1;
    let destination_span = start..start + destination.len();
    Some(Link { destination: destination.to_owned(), span, destination_span: Some(destination_span) })
}

pub(super) fn pieces(source: &str, block: Range<usize>) -> Vec<Piece<'_>> {
    let source = &source[..block.end];
    let mut pieces = Vec::new();
    let mut at = block.start;
    while at < block.end {
        let markup_start = next_markup(&source[at..]).map_or(block.end, |length| at + length);
        pieces.push(Piece::Text(at..markup_start));
        at =
            if markup_start < block.end { read_markup(source, markup_start, &mut pieces) } else { block.end };
    }
    pieces.push(Piece::EndOfParagraph);
    pieces
}

/// The offset of the first tag, code span or list item.
fn next_markup(text: &str) -> Option<usize> {
    let starts_markup = |&(at, mark): &(usize, &str)| match mark {
        "<" => text[at + 1..].starts_with(|next: char| next.is_ascii_alphabetic() || "/!?".contains(next)),
        "\n" => text[at + 1..].trim_start_matches(' ').starts_with("- "),
        _ => true,
    };
    text.match_indices(['<', '`', '\n']).find(starts_markup).map(|(at, _)| at)
}

/// Reads the markup at `start`, and gives the offset after it.
fn read_markup<'a>(source: &'a str, start: usize, pieces: &mut Vec<Piece<'a>>) -> usize {
    let markup = &source[start..];
    let after = |from: usize, closing: &str| {
        source[from..].find(closing).map_or(source.len(), |length| from + length + closing.len())
    };
    if markup.starts_with("```") {
        return after(start + 3, "```");
    }
    for (opening, closing) in [("`", "`"), ("<code>", "</code>")] {
        if markup.starts_with(opening) {
            let end = after(start + opening.len(), closing);
            let text = &source[start + opening.len()..end];
            pieces.push(Piece::Code { text: text.strip_suffix(closing).unwrap_or(text), span: start..end });
            return end;
        }
    }
    if markup.starts_with("<!--") {
        return after(start, "-->");
    }
    if markup.starts_with('\n') {
        pieces.push(Piece::EndOfParagraph);
        return after(start, "- ");
    }
    let name = tag_name(markup);
    let is_closing = markup.starts_with("</");
    if SKIPPED.contains(&name) && !is_closing {
        return after(start, &format!("</{name}>"));
    }
    let end = after(start, ">");
    pieces.extend(link_in_tag(source, start..end).map(Piece::Link));
    if !INLINE.contains(&name) {
        pieces.push(Piece::EndOfParagraph);
        if is_closing {
            pieces.push(Piece::Close(name));
        } else if !LAYOUT.contains(&name) && !source[..end].ends_with("/>") {
            pieces.push(Piece::Open(name));
        }
    }
    end
}
