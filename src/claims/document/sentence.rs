//! A sentence as a row of tokens, and the ways to look along it.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use super::{Label, Labels, tokens};
use crate::claims::mention::{Mention, PathMention};

/// How a token is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::claims) enum Form {
    Word,
    /// Punctuation.
    Mark,
    /// A code span.
    Code,
    /// The destination of a link.
    Link,
}

#[derive(Clone)]
pub(in crate::claims) struct Token<'a> {
    pub form: Form,
    pub text: Cow<'a, str>,
    /// A word in lower case, or a mark. Empty for code and links.
    pub word: Cow<'a, str>,
    pub span: Range<usize>,
    pub mention: Mention,
    /// In a table, its column's heading.
    pub column: Option<Rc<Label>>,
}

#[derive(Clone, Default)]
pub(in crate::claims) struct Sentence<'a> {
    pub tokens: Vec<Token<'a>>,
    pub labels: Labels,
}

impl<'a> Sentence<'a> {
    /// An entry of a drawn tree with the remark after it, as the sentence "`path`: remark".
    pub(in crate::claims) fn of_tree_entry(source: &'a str, path: &PathMention, line_end: usize) -> Self {
        let name_end = path.span.end;
        let entry = Token {
            mention: Mention::Path(path.clone().into()),
            ..Token::new(Form::Code, path.path.clone(), path.span.clone())
        };
        let mut all = vec![entry, Token::new(Form::Mark, ":", name_end..name_end)];
        let remark = source.get(name_end..line_end).unwrap_or_default();
        let remark = remark.trim_start_matches(|mark: char| !mark.is_alphanumeric() && mark != '~');
        tokens::split(source, line_end - remark.len()..line_end, &mut all);
        Self { tokens: all, ..Self::default() }
    }

    pub(in crate::claims) fn len(&self) -> usize {
        self.tokens.len()
    }

    pub(in crate::claims) fn span(&self) -> Range<usize> {
        self.tokens[0].span.start..self.tokens[self.len() - 1].span.end
    }

    /// The word or mark at a position. Empty for code, and past the end.
    pub(in crate::claims) fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.word)
    }

    /// The word so many tokens before a position. Empty before the start.
    pub(in crate::claims) fn word_before(&self, at: usize, distance: usize) -> &str {
        at.checked_sub(distance).map_or("", |earlier| self.word(earlier))
    }

    pub(in crate::claims) fn is_any(&self, at: usize, words: &[&str]) -> bool {
        words.contains(&self.word(at))
    }

    /// Whether one of the words stands at one of the positions.
    pub(in crate::claims) fn has_any_in(&self, mut positions: Range<usize>, words: &[&str]) -> bool {
        positions.any(|at| self.is_any(at, words))
    }

    /// Whether one of the words is among so many tokens before a position.
    pub(in crate::claims) fn has_any_before(&self, at: usize, distance: usize, words: &[&str]) -> bool {
        self.has_any_in(at.saturating_sub(distance)..at, words)
    }

    pub(in crate::claims) fn has_any(&self, words: &[&str]) -> bool {
        self.has_any_in(0..self.len(), words)
    }

    /// Whether the words of a phrase stand from a position on.
    pub(in crate::claims) fn says(&self, at: usize, phrase: &str) -> bool {
        // Most phrases are ruled out by their first letter.
        self.word(at).as_bytes().first() == phrase.as_bytes().first()
            && phrase.split(' ').zip(at..).all(|(word, at)| self.word(at) == word)
    }

    pub(in crate::claims) fn mention(&self, at: usize) -> &Mention {
        self.tokens.get(at).map_or(&Mention::None, |token| &token.mention)
    }

    pub(in crate::claims) fn path(&self, at: usize) -> Option<&Rc<PathMention>> {
        match self.mention(at) {
            Mention::Path(path) => Some(path),
            _ => None,
        }
    }

    /// Whether lines are given at a position, with a file or without.
    pub(in crate::claims) fn has_lines(&self, at: usize) -> bool {
        self.mention(at).lines().is_some()
    }

    /// Whether a symbol or other code stands at a position.
    pub(in crate::claims) fn is_code(&self, at: usize) -> bool {
        matches!(self.mention(at), Mention::Symbol(_) | Mention::Snippet)
    }

    /// Whether a path, a symbol or other code stands at a position.
    pub(in crate::claims) fn is_named(&self, at: usize) -> bool {
        self.is_code(at) || self.path(at).is_some()
    }

    /// The first position from `at` on whose word is none of these. It may be past the end.
    pub(in crate::claims) fn skip(&self, at: usize, words: &[&str]) -> usize {
        (at..self.len()).find(|&at| !self.is_any(at, words)).unwrap_or(at.max(self.len()))
    }

    /// The last position before `at` whose word is none of these.
    pub(in crate::claims) fn skip_back(&self, at: usize, words: &[&str]) -> Option<usize> {
        (0..at.min(self.len())).rev().find(|&at| !self.is_any(at, words))
    }

    /// The last word before `at` that is none of these. Empty if there is none.
    pub(in crate::claims) fn word_skipping_back(&self, at: usize, words: &[&str]) -> &str {
        self.skip_back(at, words).map_or("", |earlier| self.word(earlier))
    }

    /// The positions of each opening quotation mark and its closing one.
    pub(in crate::claims) fn quotations(&self) -> Vec<(usize, usize)> {
        let marks: Vec<usize> =
            (0..self.len()).filter(|&at| tokens::is_quotation_mark(self.word(at))).collect();
        marks.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect()
    }
}

/// A position in a sentence, usually that of a mention.
#[derive(Clone, Copy)]
pub(in crate::claims) struct Site<'s> {
    pub sentence: &'s Sentence<'s>,
    pub at: usize,
}

const CLAUSE_BREAKS: &[&str] =
    &[";", "but", "while", "whereas", "so", "because", "since", "although", "though", "however"];

impl<'s> Site<'s> {
    pub(in crate::claims) fn token(self) -> &'s Token<'s> {
        &self.sentence.tokens[self.at]
    }

    pub(in crate::claims) fn is_path(self) -> bool {
        self.sentence.path(self.at).is_some()
    }

    /// The positions of the series "`a`, `b` and `c`" that it is in. What is said of one is said of all.
    pub(in crate::claims) fn series(self) -> RangeInclusive<usize> {
        const JOINS: &[&str] = &[",", "and", "or", "nor", "/", "&", "+"];
        let sentence = self.sentence;
        let mut first = self.at;
        while let Some(earlier) = sentence.skip_back(first, JOINS)
            && earlier + 1 < first
            && sentence.is_named(earlier)
        {
            first = earlier;
        }
        let mut last = self.at;
        loop {
            let later = sentence.skip(last + 1, JOINS);
            if later == last + 1 || !sentence.is_named(later) {
                return first..=last;
            }
            last = later;
        }
    }

    /// The positions from the start of its clause up to its series.
    pub(in crate::claims) fn clause_before(self) -> Range<usize> {
        let end = *self.series().start();
        let start = (0..end).rev().find(|&at| self.sentence.is_any(at, CLAUSE_BREAKS));
        start.map_or(0, |at| at + 1)..end
    }

    /// The positions after its series, up to the end of its clause.
    pub(in crate::claims) fn clause_after(self) -> Range<usize> {
        let start = self.series().end() + 1;
        let end = (start..self.sentence.len()).find(|&at| self.sentence.is_any(at, CLAUSE_BREAKS));
        start..end.unwrap_or(self.sentence.len())
    }

    /// Its column's heading, and then the sentence's labels from the innermost out.
    pub(in crate::claims) fn labels(self) -> impl Iterator<Item = &'s Label> {
        let outer = self.sentence.labels.iter().rev().map(|label| &**label);
        self.token().column.as_deref().into_iter().chain(outer)
    }
}
