//! Words that are quoted from a file: `RULES.md` says "Write the test first".

use std::ops::Range;

use super::Passage;
use super::attribution::place_at;
use super::context::Context;
use crate::claims::document::{Document, Sentence, Surroundings};
use crate::claims::reading::Relation;
use crate::claims::statement::{
    Assertion, Attribution, ContentClaim, Place, Spanned, Statement, Subject, Wording,
};

const SAYING: &[&str] =
    &["says", "states", "reads", "notes", "warns", "claims", "declares", "promises", "say", "state"];
/// These may stand between a file and its quotation: `a.md`, the text clearly says that "…".
const FILLING: &[&str] = &[
    "the", "text", "comment", "line", "file", "it", "which", "that", "also", "still", "already", "currently",
    "explicitly", "clearly", "only", "itself", "verbatim", ",", ":", "(", ")", "-", "—", "–",
];
/// Fewer words are a term or a label, and no quotation.
const MIN_WORDS: usize = 3;

pub(super) fn statements(passage: &Passage) -> Vec<Statement> {
    passage
        .sentence
        .quotations()
        .into_iter()
        .filter_map(|(opening, closing)| quotation(passage, opening, closing))
        .collect()
}

fn quotation(passage: &Passage, opening: usize, closing: usize) -> Option<Statement> {
    let sentence = passage.sentence;
    let span = passage.span(opening).end..passage.span(closing).start;
    let (place, attribution) =
        source_before(sentence, opening).or_else(|| source_after(sentence, closing))?;
    let claim = quoted_at(passage.document.source, span, place_at(passage, place), attribution)?;
    let is_wanted = super::wording::is_wanted(passage.site(opening), 0);
    let wording = if is_wanted { Wording::Proposed } else { passage.or_guessed(place, Wording::Presupposed) };
    Some(passage.statement(&[opening, closing, place], wording, Assertion::Content(claim)))
}

fn quoted_at(
    source: &str,
    span: Range<usize>,
    place: Place,
    attribution: Attribution,
) -> Option<ContentClaim> {
    let words = source.get(span.clone())?;
    if words.split_whitespace().count() < MIN_WORDS || place.files.is_empty() {
        return None;
    }
    let subject = Spanned { value: Subject::Quotation(words.to_owned()), span };
    Some(ContentClaim { subject, relation: Relation::OccursIn, place, attribution, rivals: Vec::new() })
}

/// The place that is named before a quotation which opens at a position.
fn source_before(sentence: &Sentence, opening: usize) -> Option<(usize, Attribution)> {
    let place = sentence.skip_back(opening, &[FILLING, SAYING].concat())?;
    let is_cited = sentence.has_lines(place);
    if !is_cited && sentence.path(place).is_none_or(|path| !path.name().contains('.')) {
        return None;
    }
    let is_according_to = sentence.has_any_before(place, 2, &["according", "per", "quoting"]);
    if is_according_to || sentence.has_any_in(place..opening, SAYING) {
        Some((place, Attribution::Explicit))
    } else if is_cited {
        Some((place, Attribution::Adjacent))
    } else {
        None
    }
}

/// "Write the test first" (`RULES.md:3`).
fn source_after(sentence: &Sentence, closing: usize) -> Option<(usize, Attribution)> {
    let is_cited = sentence.word(closing + 1) == "(" && sentence.has_lines(closing + 2);
    if is_cited { Some((closing + 2, Attribution::Adjacent)) } else { None }
}

/// A block quote after "`RULES.md` says:".
pub(super) fn in_block_quotes(document: &Document, contexts: &[Context]) -> Vec<Statement> {
    let mut statements = Vec::new();
    for quote in &document.block_quotes {
        let Some(last) = quote.introduction.clone().last() else { continue };
        let sentence = &document.sentences[last];
        let Some((at, attribution)) = source_before(sentence, sentence.len()) else { continue };
        let passage = Passage::of_introduction(document, last, contexts, Surroundings::default());
        let Some(claim) = quoted_at(document.source, quote.span.clone(), place_at(&passage, at), attribution)
        else {
            continue;
        };
        if sentence.word(sentence.len() - 1) == ":" {
            let wording = passage.or_guessed(at, Wording::Presupposed);
            let mut statement = passage.statement(&[at], wording, Assertion::Content(claim));
            statement.mentions.insert(0, quote.span.start);
            statements.push(statement);
        }
    }
    statements
}
