//! What is not false although the workspace does not bear it out. Each rule is asked only about a claim that would
//! otherwise be refuted, so none of them can take away a confirmation.

pub(super) mod absence;
pub(super) mod elsewhere;
pub(super) mod example;
pub(super) mod guess;
pub(super) mod intent;
pub(super) mod not_path;
pub(super) mod outside;
mod step;

use super::document::{Label, Sentence};
use super::mention::Mention;

/// What a label calls the things that are listed under it.
const THINGS: &[&str] = &[
    "file", "files", "module", "modules", "function", "functions", "type", "types", "api", "apis",
    "component", "components", "test", "tests", "skill", "skills", "command", "commands", "agents",
    "structure", "layout", "directory", "directories", "path", "paths", "name", "names", "location",
    "symbols", "methods", "classes", "constants", "code", "packages", "helpers", "tree",
];

/// A mention, where it stands.
#[derive(Clone, Copy)]
pub(super) struct MentionSite<'s> {
    pub sentence: &'s Sentence<'s>,
    pub at: usize,
}

impl<'s> MentionSite<'s> {
    fn is_path(self) -> bool {
        matches!(self.sentence.mention(self.at), Mention::Path(_))
    }

    fn is_mention(self, at: usize) -> bool {
        matches!(self.sentence.mention(at), Mention::Path(_) | Mention::Symbol(_) | Mention::Snippet)
    }

    /// The positions of the first and the last of the list "`a`, `b` and `c`" that it is in.
    pub(super) fn list(self) -> (usize, usize) {
        const JOINS: &[&str] = &[",", "and", "or", "nor", "/", "&", "+"];
        let sentence = self.sentence;
        let earlier = |&at: &usize| {
            Some(sentence.skip_back(at, JOINS)).filter(|&other| other + 1 < at && self.is_mention(other))
        };
        let later = |&at: &usize| {
            Some(sentence.skip(at + 1, JOINS)).filter(|&other| other > at + 1 && self.is_mention(other))
        };
        let end = |step: &dyn Fn(&usize) -> Option<usize>| {
            std::iter::successors(Some(self.at), step).last().unwrap_or(self.at)
        };
        (end(&earlier), end(&later))
    }

    fn ends_clause(self, at: usize) -> bool {
        matches!(
            self.sentence.word(at),
            ";" | "but"
                | "while"
                | "whereas"
                | "so"
                | "because"
                | "since"
                | "although"
                | "though"
                | "however"
        )
    }

    /// The positions before its list, back to the start of the clause.
    fn preceding(self) -> impl Iterator<Item = usize> {
        (0..self.list().0).rev().take_while(move |&at| !self.ends_clause(at))
    }

    /// The positions after its list, up to the end of the clause.
    fn following(self) -> impl Iterator<Item = usize> {
        (self.list().1 + 1..self.sentence.tokens.len()).take_while(move |&at| !self.ends_clause(at))
    }

    /// Its column's heading, and then its labels from the innermost out.
    fn labels(self) -> impl Iterator<Item = &'s Label> {
        let column = self.sentence.tokens.get(self.at).and_then(|token| token.column.as_deref());
        column.into_iter().chain(self.sentence.labels.iter().rev().map(|label| &**label))
    }
}
