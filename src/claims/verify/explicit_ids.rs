//! The ids that a Markdown page gives to its parts, apart from those that come from a heading's words.

use pulldown_cmark::{Event, Parser, Tag};

/// A page without its code and its comments, which show ids and give none.
pub(super) fn without_code(markdown: &str) -> String {
    let mut text = String::new();
    let mut end_of_code = 0;
    for (event, span) in Parser::new(markdown).into_offset_iter() {
        if matches!(event, Event::Start(Tag::CodeBlock(_)) | Event::Code(_)) {
            text += markdown.get(end_of_code..span.start).unwrap_or_default();
            end_of_code = span.end;
        }
    }
    without_comments(&(text + &markdown[end_of_code..]))
}

/// The same for lines that are outside fences. MDX, for one, reads as text what Markdown takes for indented code.
pub(super) fn without_code_spans<'t>(lines: impl Iterator<Item = &'t str>) -> String {
    let text: String = lines.flat_map(|line| line.split('`').step_by(2).chain(["\n"])).collect();
    without_comments(&text)
}

fn without_comments(html: &str) -> String {
    let mut pieces = html.split("<!--");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| text + piece.split_once("-->").map_or(piece, |(_, rest)| rest))
}

/// The `id` and `name` attributes of tags, and the id of `{id="a"}`.
pub(super) fn in_attributes(text: &str) -> Vec<&str> {
    let mut ids = Vec::new();
    let tags =
        text.split('<').skip(1).filter(|tag| tag.starts_with(|first: char| first.is_ascii_alphabetic()));
    let tags = tags.filter_map(|tag| Some(tag.split_once('>')?.0));
    for attributes in tags.chain(in_braces(text)) {
        for name in ["id", "name"] {
            let starts = attributes.match_indices(name).map(|(at, _)| at);
            let starts = starts.filter(|&at| at == 0 || attributes[..at].ends_with(char::is_whitespace));
            ids.extend(starts.filter_map(|at| attribute_value(&attributes[at + name.len()..])));
        }
    }
    ids
}

/// `rest` follows the attribute's name.
fn attribute_value(rest: &str) -> Option<&str> {
    let value = rest.trim_start().strip_prefix('=')?.trim_start();
    match value.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split(['"', '\'']).next(),
        None => value.split(|mark: char| mark.is_whitespace() || mark == '/').next(),
    }
}

fn in_braces(text: &str) -> impl Iterator<Item = &str> {
    text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// The ids that only site generators know: `{#id}`, `{: #id}`, `[#id]` after a heading, and a line `(id)=`.
pub(super) fn in_site_markup(text: &str) -> Vec<&str> {
    let in_attribute_lists = in_braces(text).filter_map(|list| {
        let id = list.trim_start_matches([':', ' ']).strip_prefix('#')?;
        id.split([' ', '\\']).next()
    });
    let on_lines = text.lines().map(str::trim).filter_map(|line| {
        if line.starts_with('#') {
            Some(line.strip_suffix(']')?.rsplit_once("[#")?.1)
        } else {
            line.strip_prefix('(')?.strip_suffix(")=")
        }
    });
    in_attribute_lists.chain(on_lines).filter(|id| !id.is_empty()).collect()
}
