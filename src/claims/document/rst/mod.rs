//! Reads reStructuredText, with Sphinx's roles and directives. It gives the events that the Markdown parser would give
//! for the same structure, with their places in the source, so the rest of the check need not know the format.

mod blocks;
mod directives;
mod inline;
mod layout;
mod lines;
mod tables;

use std::ops::Range;

use pulldown_cmark::Event;

pub(super) use self::layout::aligned_lines;
use self::lines::Line;
use super::links::Link;
use super::{CodeBlock, Token};
use crate::claims::mention::PathMention;
use crate::source::file_type::FileType;

/// One step through a document.
pub(super) enum Item<'a> {
    Event(Event<'a>, Range<usize>),
    Token(Token<'a>),
    /// Words that name nothing of the project, such as the text of `:ref:`.
    Words(Range<usize>),
    Link(Link),
    /// A file or a page that a directive names.
    Include(PathMention),
    Comment(Range<usize>),
}

struct Parser<'a> {
    source: &'a str,
    lines: Vec<Line>,
    items: Vec<Item<'a>>,
    /// The mark under each level of title, and whether it is above it too.
    title_styles: Vec<(u8, bool)>,
    /// How many lists and directives are open.
    depth: usize,
}

/// Some projects name such files `.txt`, or just `README`. A directive shows what they are.
pub(super) fn is_used_in(name: &str, text: &str) -> bool {
    match FileType::of(name) {
        FileType::ReStructuredText => true,
        FileType::PlainText => {
            !text.contains("\n```") && text.lines().any(|line| directives::split(line).is_some())
        }
        _ => false,
    }
}

pub(super) fn parse(source: &str) -> Vec<Item<'_>> {
    let lines = lines::split(source);
    let mut parser = Parser { source, lines, items: Vec::new(), title_styles: Vec::new(), depth: 0 };
    parser.blocks(0..parser.lines.len());
    parser.items
}

/// Markdown that has only the document's Mermaid diagrams, each at its own place. `blocks` are its code blocks.
pub(super) fn diagrams_as_markdown(source: &str, blocks: &[CodeBlock]) -> String {
    // A fence in a list item ends where the next item starts, so it needs no room for closing marks.
    const OPENING: &[u8] = b"- ```";
    let mut markdown: Vec<u8> =
        source.bytes().map(|byte| if matches!(byte, b'\n' | b'\r') { byte } else { b' ' }).collect();
    for block in blocks.iter().filter(|block| block.language() == "mermaid") {
        let Some(&first_line) = block.line_starts.first() else { continue };
        let opening = source[..block.span.start].rfind('\n').map_or(0, |end| end + 1);
        markdown[opening..opening + OPENING.len()].copy_from_slice(OPENING);
        let indent_start = source[..first_line].trim_end_matches([' ', '\t']).len();
        let diagram = indent_start..block.span.end;
        markdown[diagram.clone()].copy_from_slice(source[diagram].as_bytes());
    }
    String::from_utf8(markdown).unwrap_or_default()
}

impl<'a> Parser<'a> {
    /// A line without the space around it.
    fn text(&self, line: usize) -> &'a str {
        &self.source[self.lines[line].start..self.lines[line].end]
    }

    /// From the text of the first line to the end of the last. There is at least one.
    fn span(&self, lines: &Range<usize>) -> Range<usize> {
        self.lines[lines.start].start..self.lines[lines.end - 1].end
    }

    fn event(&mut self, event: Event<'a>, span: Range<usize>) {
        self.items.push(Item::Event(event, span));
    }
}
