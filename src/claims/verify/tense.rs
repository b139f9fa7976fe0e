//! Whether the words around a renamed path mean the file as it is, or name its old path on purpose.

use std::ops::Range;

use super::Verifier;
use super::renames::Rename;
use crate::claims::document::{BlockKind, Document, Sentence};
use crate::claims::statement::{Statement, Wording};
use crate::workspace::split;

/// Words further from the path than this are not about it, however long the sentence.
const MAX_DISTANCE: usize = 400;
const PAST: &[&str] = &[
    "was", "were", "had", "previously", "formerly", "former", "originally", "old", "legacy", "earlier",
    "historically", "deleted", "removed", "gone", "longer",
];
const MOVING: &[&str] = &[
    "rename", "renamed", "renaming", "renames", "move", "moved", "moving", "moves", "mv", "relocate",
    "relocated", "became", "becomes", "split", "replaced", "superseded",
];

/// From the least reason to keep the old path to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tense {
    Present,
    Past,
    TellsOfMove,
    KnowsNewPath,
}

pub(super) fn of(verifier: &Verifier, statement: &Statement, rename: &Rename) -> Tense {
    let (source, span) = (verifier.document.source, &statement.span);
    let (around, sentence) = surroundings(verifier.document, span);
    let start = source.ceil_char_boundary(around.start.max(span.start.saturating_sub(MAX_DISTANCE)));
    let end = source.floor_char_boundary(around.end.min(span.end + MAX_DISTANCE));
    let (before, after) = (&source[start.min(span.start)..span.start], &source[span.end..end.max(span.end)]);
    let words: Vec<&str> = words_of(before).chain(words_of(after)).collect();
    let says = |list: &[&str]| words.iter().any(|word| list.iter().any(|it| word.eq_ignore_ascii_case(it)));
    let is_under =
        |list| sentence.is_some_and(|it| it.labels.iter().rev().take(2).any(|label| label.has_any(list)));
    let is_new_path = |word: &&str| is_end_of(word, rename.new) && !is_end_of(word, &rename.old);
    if words.iter().any(is_new_path) {
        Tense::KnowsNewPath
    } else if says(MOVING) || is_under(MOVING) || plans_the_move(verifier, rename) {
        Tense::TellsOfMove
    } else if says(PAST) || is_under(PAST) || statement.wording == Wording::Reported {
        Tense::Past
    } else {
        Tense::Present
    }
}

/// A plan that has both paths is likely the one that asked for the move.
fn plans_the_move(verifier: &Verifier, rename: &Rename) -> bool {
    verifier.neighbours.plans_new_files && verifier.extracted.exemptions.is_planned_path(rename.new)
}

/// The sentence, the table's row or the line of code that has a span. The second part is the sentence, if there is one.
fn surroundings<'d>(document: &'d Document, span: &Range<usize>) -> (Range<usize>, Option<&'d Sentence<'d>>) {
    let at = document.sentences.partition_point(|sentence| sentence.span().end <= span.start);
    if let Some(sentence) = document.sentences.get(at)
        && sentence.span().start < span.end
    {
        let block = document.blocks.get(document.blocks.partition_point(|block| block.sentences.end <= at));
        let row = block.filter(|block| block.kind == BlockKind::Row);
        let positions = row.map_or(at..at + 1, |row| row.sentences.clone());
        let sentences = &document.sentences[positions];
        return (sentences[0].span().start..sentences[sentences.len() - 1].span().end, Some(sentence));
    }
    let bytes = document.source.as_bytes();
    let in_line = |byte: &&u8| **byte != b'\n';
    let before = bytes[..span.start].iter().rev().take(MAX_DISTANCE).take_while(in_line).count();
    let after = bytes[span.end..].iter().take(MAX_DISTANCE).take_while(in_line).count();
    (span.start - before..span.end + after, None)
}

/// A path is one word, so `src/old/a.ts` does not say "old".
fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|mark: char| !mark.is_alphanumeric() && !"/._-".contains(mark));
    words.map(|word| word.trim_end_matches('.')).filter(|word| !word.is_empty())
}

/// Whether a word is a path, whole or without its first folders. A plain word is none, even if a folder has that name.
fn is_end_of(word: &str, path: &str) -> bool {
    let end = word.trim_start_matches("../").trim_start_matches("./").trim_matches('/');
    word.contains(['/', '.'])
        && split(end).1 == split(path).1
        && path.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}
