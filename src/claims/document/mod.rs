//! A document as blocks, sentences and tokens. Nothing here knows the project's files, or what a claim is.

mod blocks;
mod html;
mod ignored;
mod includes;
mod links;
mod places;
mod rst;
mod sentence;
mod table;
mod tokens;

use std::ops::Range;
use std::rc::Rc;

pub(super) use ignored::Ignored;
pub(super) use links::{Fragment, WebLink};
pub(super) use sentence::{Form, Sentence, Site, Token};

use super::mention::PathMention;
use crate::source::Source;

/// Reads reStructuredText if the name says so, and else Markdown.
pub(super) fn read<'a>(source: &'a str, name: &str) -> Document<'a> {
    if rst::is_used_in(name, source) {
        Document { aligned_lines: rst::aligned_lines(source), ..blocks::read_rst(source) }
    } else {
        blocks::read_markdown(source)
    }
}

#[derive(Default)]
pub(super) struct Document<'a> {
    pub source: &'a str,
    /// Where the YAML of the front matter is.
    pub front_matter: Option<Range<usize>>,
    pub blocks: Vec<Block>,
    pub sentences: Vec<Sentence<'a>>,
    pub code_blocks: Vec<CodeBlock>,
    pub block_quotes: Vec<BlockQuote>,
    /// The `#part` of each link that has one.
    pub fragments: Vec<Fragment>,
    /// The links to web addresses, in the order of their ends. They are not among the tokens.
    pub web_links: Vec<WebLink>,
    /// The files that a site generator is told to copy into the page.
    pub includes: Vec<PathMention>,
    pub ignored: Ignored,
    /// The lines whose length is part of the markup, as in a table of reStructuredText.
    pub aligned_lines: Vec<Range<usize>>,
}

impl Document<'_> {
    /// Whether putting a text in the place of a span would push a table's border aside, or outgrow a title's underline.
    pub(super) fn breaks_alignment(&self, span: &Range<usize>, new_text: &str) -> bool {
        let line = self.aligned_lines.get(self.aligned_lines.partition_point(|line| line.end <= span.start));
        line.is_some_and(|line| line.contains(&span.start))
            && self.source[span.clone()].chars().count() != new_text.chars().count()
    }

    /// Machines are looked for in Markdown. For a document in another format, this has them at the same places.
    pub(super) fn machines_as_markdown(&self, name: &str) -> Option<Source> {
        if !rst::is_used_in(name, self.source) {
            return None;
        }
        Some(Source::new(name, rst::diagrams_as_markdown(self.source, &self.code_blocks)))
    }

    /// Whether a token is the text of a link to a web address, and so speaks of what is there.
    pub(super) fn is_in_web_link(&self, token: &Token) -> bool {
        let next = self.web_links.partition_point(|link| link.span.end <= token.span.start);
        self.web_links.get(next).is_some_and(|link| link.span.contains(&token.span.start))
    }
}

/// A heading, a paragraph, a list item or a table's row.
pub(super) struct Block {
    pub kind: BlockKind,
    /// Its positions among the document's sentences.
    pub sentences: Range<usize>,
    /// The position of the item that it is nested in, or of the paragraph that leads into its list or table.
    pub parent: Option<usize>,
    pub surroundings: Surroundings,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockKind {
    Heading { level: usize },
    Text,
    Row,
}

/// The parts of the document that something is in. Each is named by the byte at which it starts.
#[derive(Clone, Copy, Default)]
pub(super) struct Surroundings {
    /// The innermost list, table or drawn tree.
    pub list: Option<usize>,
    /// The text under one heading.
    pub section: usize,
}

/// Words that say what the text under them is, such as "New files".
pub(super) struct Label {
    pub kind: LabelKind,
    /// In lower case.
    pub words: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LabelKind {
    Heading,
    /// What leads into a list or a code block, or the item that a list is nested in.
    LeadIn,
    /// A column's heading, or a short cell of the same row.
    Cell,
    /// The name of an element such as `<task>`, with which some agents structure their plans.
    Element,
    /// A task list's box that is not ticked. It has no words.
    OpenTask,
}

/// The labels that something stands under, the innermost last.
pub(super) type Labels = Rc<[Rc<Label>]>;

impl Label {
    fn of(kind: LabelKind, tokens: &[Token]) -> Rc<Self> {
        const MAX_WORDS: usize = 40;
        let words = tokens.iter().filter(|token| token.form == Form::Word).take(MAX_WORDS);
        Rc::new(Self { kind, words: words.map(|token| token.word.to_string()).collect() })
    }

    pub(super) fn has_any(&self, words: &[&str]) -> bool {
        self.words.iter().any(|word| words.contains(&word.as_str()))
    }
}

pub(super) struct CodeBlock {
    /// What follows the opening marks.
    pub info: String,
    pub text: String,
    /// Where each line of the text starts in the document.
    pub line_starts: Vec<usize>,
    pub span: Range<usize>,
    pub labels: Labels,
    pub surroundings: Surroundings,
    /// The positions of the sentences of the block just before it.
    pub introduction: Range<usize>,
}

impl CodeBlock {
    pub(super) fn language(&self) -> String {
        self.info.split([' ', ',', ':', '{']).next().unwrap_or_default().to_lowercase()
    }

    /// Each line, with its place in the document.
    pub(super) fn lines(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        self.text.lines().zip(&self.line_starts).map(|(line, &start)| (line, start..start + line.len()))
    }
}

pub(super) struct BlockQuote {
    pub span: Range<usize>,
    /// The positions of the sentences of the block just before it.
    pub introduction: Range<usize>,
}
