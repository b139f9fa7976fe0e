//! A document as sentences and code blocks, each with the labels that it stands under.

mod blocks;
mod html;
mod join;
mod spaced;
mod table;
mod tokens;

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

pub(super) use blocks::read;

use super::mention::Mention;
use crate::workspace::Workspace;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Word,
    Mark,
    Code,
    /// The destination of a link.
    Link,
}

#[derive(Clone)]
pub(super) struct Token<'a> {
    pub form: Form,
    pub text: Cow<'a, str>,
    /// A word in lower case, or a mark. Empty for code and links.
    pub word: Cow<'a, str>,
    pub span: Range<usize>,
    pub mention: Mention,
    /// In a table, its column's heading.
    pub column: Option<Rc<Label>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LabelKind {
    Heading,
    /// What leads into a list or a block, or the item that a list is in.
    Lead,
    /// A column's heading, or a short cell of the same row.
    Cell,
}

/// Words that say what the text under them is, such as "New files".
pub(super) struct Label {
    pub kind: LabelKind,
    pub words: Vec<String>,
}

impl Label {
    fn of(kind: LabelKind, tokens: &[Token]) -> Rc<Self> {
        let words =
            tokens.iter().filter(|token| token.form == Form::Word).map(|token| token.word.to_string());
        Rc::new(Self { kind, words: words.take(40).collect() })
    }

    pub(super) fn has(&self, any: &[&str]) -> bool {
        self.words.iter().any(|word| any.contains(&&**word))
    }
}

#[derive(Clone, Default)]
pub(super) struct Sentence<'a> {
    pub tokens: Vec<Token<'a>>,
    /// The innermost last.
    pub labels: Rc<[Rc<Label>]>,
    /// It is the first of its paragraph, item or row.
    pub opens_block: bool,
}

impl Sentence<'_> {
    /// The word or mark at a position. Empty for code, and past either end.
    pub(super) fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.word)
    }

    /// Whether a file with lines is named at a position.
    pub(super) fn cites(&self, at: usize) -> bool {
        matches!(self.mention(at), Mention::Path(path) if !path.lines.is_empty())
    }

    /// The word so many tokens before a position.
    pub(super) fn before(&self, at: usize, distance: usize) -> &str {
        self.word(at.wrapping_sub(distance))
    }

    /// Whether these words stand from a position on.
    pub(super) fn says(&self, at: usize, phrase: &str) -> bool {
        phrase.split(' ').zip(at..).all(|(word, at)| self.word(at) == word)
    }

    pub(super) fn has(&self, any: &[&str]) -> bool {
        self.tokens.iter().any(|token| any.contains(&&*token.word))
    }

    pub(super) fn mention(&self, at: usize) -> &Mention {
        self.tokens.get(at).map_or(&Mention::None, |token| &token.mention)
    }

    /// The first position from `at` on whose word is none of these.
    pub(super) fn skip(&self, at: usize, any: &[&str]) -> usize {
        (at..).find(|&at| !any.contains(&self.word(at))).unwrap_or(at)
    }

    /// The last position before `at` whose word is none of these. Past the end if there is none.
    pub(super) fn skip_back(&self, at: usize, any: &[&str]) -> usize {
        (0..at.min(self.tokens.len()))
            .rev()
            .find(|&at| !any.contains(&self.word(at)))
            .unwrap_or(usize::MAX / 2)
    }
}

pub(super) struct Fence {
    /// What follows the opening marks.
    pub info: String,
    pub text: String,
    /// Where each line of the text starts in the document.
    pub line_starts: Vec<usize>,
    pub span: Range<usize>,
    pub labels: Rc<[Rc<Label>]>,
    /// The sentences of the block just before it.
    pub intro: Range<usize>,
}

impl Fence {
    pub(super) fn language(&self) -> String {
        self.info.split([' ', ',', ':', '{']).next().unwrap_or_default().to_lowercase()
    }

    /// Each line, with its place in the document.
    pub(super) fn lines(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        self.text.lines().zip(&self.line_starts).map(|(line, &start)| (line, start..start + line.len()))
    }
}

#[derive(Default)]
pub(super) struct Document<'a> {
    pub source: &'a str,
    pub sentences: Vec<Sentence<'a>>,
    pub fences: Vec<Fence>,

    /// The last part of each web address.
    addresses: HashSet<&'a str>,
    /// What each `<!-- groundcheck: ignore -->` covers.
    pub ignored_lines: Vec<Range<usize>>,
    /// What is between `ignore-start` and `ignore-end`.
    pub ignored_sections: Vec<Range<usize>>,
}

impl<'a> Document<'a> {
    /// Makes each absolute path into the project one from its root.
    pub(super) fn shorten_paths(&mut self, files: &Workspace) {
        for token in self.sentences.iter_mut().flat_map(|sentence| &mut sentence.tokens) {
            if let Mention::Path(mention) = &mut token.mention
                && let Some(rest) = files.below_root(&mention.path)
            {
                mention.path = format!("./{rest}");
            }
        }
    }

    pub(super) fn is_bold(&self, token: &Token) -> bool {
        self.source[..token.span.start].ends_with("**") && self.source[token.span.end..].starts_with("**")
    }

    /// An entry of a drawn tree with its remark, as "`path`: remark".
    pub(super) fn remark(&self, path: &str, name: Range<usize>, end: usize) -> Sentence<'a> {
        let mut all = vec![
            tokens::token(Form::Code, path.to_owned(), name.clone()),
            tokens::token(Form::Mark, ":", name.end..name.end),
        ];
        let remark = self
            .source
            .get(name.end..end)
            .unwrap_or_default()
            .trim_start_matches(|mark: char| !mark.is_alphanumeric() && mark != '~');
        tokens::split(self.source, end - remark.len()..end, &mut all);
        Sentence { tokens: all, ..Sentence::default() }
    }

    /// Whether a web address in it ends in this name.
    pub(super) fn is_in_address(&self, name: &str) -> bool {
        self.addresses.contains(name)
    }
}
