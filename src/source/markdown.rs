//! The structure of a Markdown document.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::util::first_load::needs_whole_module;

/// The YAML between the `---` lines that open a document, and where the rest starts.
pub(crate) fn front_matter(text: &str) -> Option<(Range<usize>, usize)> {
    let mut lines = text.split_inclusive(['\n', '\r']).scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len()..*end, line.trim_end()))
    });
    let (opening, _) = lines.find(|(_, line)| !line.is_empty()).filter(|(_, line)| *line == "---")?;
    let (closing, _) = lines.find(|(_, line)| matches!(*line, "---" | "..."))?;
    Some((opening.end..closing.start, closing.end))
}

/// MkDocs indents the text of a note (`!!! tip`), a tab (`=== "Linux"`) or a definition (`:   text`), which Markdown
/// takes for code. With the marks of a list item in their place it reads as text, and every offset stays the same.
pub(crate) fn with_admonitions_as_items(markdown: &str) -> Cow<'_, str> {
    const MARKS: &[&str] = &["!!! ", "??? ", "???+", "=== ", ":   "];
    let mut rewritten = Cow::Borrowed(markdown);
    let mut line_start = 0;
    for line in markdown.split_inclusive('\n') {
        let text = line.trim_start_matches(' ');
        if MARKS.iter().any(|marks| text.starts_with(marks)) {
            let start = line_start + line.len() - text.len();
            // The text of an item may start at most four columns after its mark.
            let item = if text.starts_with("???+") { "-  " } else { "-   " };
            rewritten.to_mut().replace_range(start..start + item.len(), item);
        }
        line_start += line.len();
    }
    rewritten
}

/// The language, in lower case, and the content of each fenced block that is not empty.
pub(crate) fn fences(markdown: &str) -> Vec<(String, Range<usize>)> {
    needs_whole_module();
    let mut blocks = Vec::new();
    let mut language = None;
    let mut content: Option<Range<usize>> = None;
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                language = Some(info.split_whitespace().next().unwrap_or_default().to_lowercase());
            }
            Event::Text(_) if language.is_some() => {
                // From the start of its line, so that the first line is indented as the others are.
                let line_start = markdown[..range.start].trim_end_matches(' ').len();
                content.get_or_insert(line_start..range.end).end = range.end;
            }
            Event::End(TagEnd::CodeBlock) => {
                if let (Some(language), Some(content)) = (language.take(), content.take()) {
                    blocks.push((language, content));
                }
            }
            _ => {}
        }
    }
    blocks
}

/// The text of each heading outside front matter and code.
pub(crate) fn headings(markdown: &str) -> impl Iterator<Item = String> {
    let body = &markdown[front_matter(markdown).map_or(0, |(_, rest)| rest)..];
    let mut open: Option<String> = None;
    Parser::new(body).filter_map(move |event| {
        match (event, &mut open) {
            (Event::Start(Tag::Heading { .. }), _) => open = Some(String::new()),
            (Event::Text(text) | Event::Code(text), Some(heading)) => *heading += &text,
            (Event::SoftBreak | Event::HardBreak, Some(heading)) => heading.push(' '),
            (Event::End(TagEnd::Heading(_)), _) => return open.take(),
            _ => {}
        }
        None
    })
}
