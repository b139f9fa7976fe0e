//! A sentence as a row of tokens, and the ways to look along it.

use std::ops::Range;
use std::rc::Rc;

use super::{Form, Token};

/// What ends one statement within a sentence, and starts another.
const CLAUSE_BREAKS: &[&str] =
    &[";", "—", "but", "while", "whereas", "although", "though", "however", "because"];

/// The words of a heading, or of the sentence that leads into a list.
pub(in crate::session) struct Label {
    /// In lower case, with a space before and after each.
    words: String,
    pub length: usize,
}

impl Label {
    pub(super) fn of(tokens: &[Token]) -> Rc<Self> {
        let words =
            Vec::from_iter(tokens.iter().filter(|token| token.form == Form::Word).map(|token| &*token.word));
        Rc::new(Self { words: format!(" {} ", words.join(" ")), length: words.len() })
    }

    pub(super) fn joined(first: &Self, second: &Self) -> Rc<Self> {
        Rc::new(Self {
            words: format!("{}{}", first.words, second.words),
            length: first.length + second.length,
        })
    }

    pub(in crate::session) fn has_any(&self, phrases: &[&str]) -> bool {
        let is_whole = |at: usize, phrase: &str| {
            self.words[..at].ends_with(' ') && self.words[at + phrase.len()..].starts_with(' ')
        };
        phrases.iter().any(|phrase| self.words.match_indices(phrase).any(|(at, _)| is_whole(at, phrase)))
    }
}

#[derive(Clone, Default)]
pub(in crate::session) struct Sentence {
    /// At least one.
    pub tokens: Vec<Token>,
    /// What stands above it, nearest first.
    pub labels: Vec<Rc<Label>>,
    /// It is in a list or a table.
    pub is_in_list: bool,
    /// It is the first sentence of a list's item, or a table's row.
    pub starts_item: bool,
    /// It is in an item whose box is not ticked.
    pub is_open_task: bool,
}

impl Sentence {
    pub(in crate::session) fn len(&self) -> usize {
        self.tokens.len()
    }

    /// The word or mark at a position. Empty for code, and past the end.
    pub(in crate::session) fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.word)
    }

    /// The word or mark just before a position.
    pub(in crate::session) fn previous(&self, at: usize) -> &str {
        self.word(at.wrapping_sub(1))
    }

    pub(in crate::session) fn is_any(&self, at: usize, words: &[&str]) -> bool {
        words.contains(&self.word(at))
    }

    pub(in crate::session) fn has_any(&self, mut positions: Range<usize>, words: &[&str]) -> bool {
        positions.any(|at| self.is_any(at, words))
    }

    /// Whether one of the words is among so many tokens before a position, within its clause.
    pub(in crate::session) fn has_any_before(&self, at: usize, distance: usize, words: &[&str]) -> bool {
        self.has_any(at.saturating_sub(distance).max(self.clause(at).start)..at, words)
    }

    pub(in crate::session) fn code(&self, at: usize) -> Option<&str> {
        self.tokens.get(at).filter(|token| token.form == Form::Code).map(|token| &*token.text)
    }

    pub(in crate::session) fn number(&self, at: usize) -> Option<u64> {
        self.tokens.get(at)?.number()
    }

    /// Whether the sentence has ended at a position, or has a mark there.
    pub(in crate::session) fn is_boundary(&self, at: usize) -> bool {
        self.tokens.get(at).is_none_or(|token| token.form == Form::Mark)
    }

    /// The first position from `at` on whose word is none of these. It may be past the end.
    pub(in crate::session) fn skip(&self, at: usize, words: &[&str]) -> usize {
        (at..self.len()).find(|&at| !self.is_any(at, words)).unwrap_or(at.max(self.len()))
    }

    /// Where the run of these words starts that ends just before `at`.
    pub(in crate::session) fn skip_back(&self, at: usize, words: &[&str]) -> usize {
        (0..at).rev().find(|&at| !self.is_any(at, words)).map_or(0, |other| other + 1)
    }

    pub(in crate::session) fn clause(&self, at: usize) -> Range<usize> {
        let start = (0..at).rev().find(|&at| self.is_any(at, CLAUSE_BREAKS)).map_or(0, |mark| mark + 1);
        start..(at..self.len()).find(|&at| self.is_any(at, CLAUSE_BREAKS)).unwrap_or(self.len())
    }

    pub(in crate::session) fn is_under(&self, phrases: &[&str]) -> bool {
        self.labels.iter().any(|label| label.has_any(phrases))
    }

    /// Where some of its tokens are in the answer.
    pub(in crate::session) fn span(&self, positions: Range<usize>) -> Range<usize> {
        self.tokens[positions.start].span.start..self.tokens[positions.end - 1].span.end
    }
}
