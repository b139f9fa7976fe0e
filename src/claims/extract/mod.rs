//! Finds what a document claims. It reads the document alone, and never the project's files.
//!
//! Each kind of claim has a file here that knows how it is phrased. [`wording`] tells whether it is asserted at all,
//! and [`context`] which file is meant where a sentence names none.

mod attribution;
mod code_blocks;
mod commits;
mod context;
mod counts;
mod dependencies;
mod exemptions;
mod file_listings;
mod forge_links;
mod front_matter;
mod genre;
mod implied_names;
mod lengths;
mod name_lists;
mod names;
mod paths;
mod quantity;
mod quotations;
mod relations;
mod runtime_names;
mod scripts;
mod trees;
mod values;
mod wording;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

pub(super) use exemptions::Exemptions;
pub(super) use genre::Genre;

use self::context::Context;
use super::document::{Block, BlockKind, Document, Sentence, Site, Surroundings};
use super::mention::PathMention;
use super::statement::{Assertion, Statement, Wording};
use crate::workspace::settings::Settings;

/// All that is known of a document before any file is looked at.
pub(super) struct Extracted {
    /// Of the statements about one mention, the most specific comes first.
    pub statements: Vec<Statement>,
    pub exemptions: Exemptions,
    pub genre: Genre,
    /// The project that the front matter says it is about.
    pub repository: Option<String>,
}

/// A sentence, and what is known where it stands.
struct Passage<'s> {
    document: &'s Document<'s>,
    sentence: &'s Sentence<'s>,
    /// The sentences before it in the same block.
    earlier: &'s [Sentence<'s>],
    /// All sentences of that block.
    block: &'s [Sentence<'s>],
    /// The last sentence of what leads into its list or table.
    lead_in: Option<&'s Sentence<'s>>,
    /// The heading above it.
    heading: Option<&'s Sentence<'s>>,
    context: &'s Context,
    surroundings: Surroundings,
    is_heading: bool,
    /// It follows an "ASSUMPTION:" in the same block.
    is_among_guesses: bool,
    /// It is found when first asked for, since most sentences make no statement.
    is_hedged: OnceCell<bool>,
}

/// `path` is the document's place in the project.
pub(super) fn extract(document: &Document, path: Option<&str>, settings: &Settings) -> Extracted {
    let contexts = context::of_each_sentence(document);
    let mut statements = front_matter::inputs(document);
    statements.extend(commits::in_front_matter(document));
    statements.extend(forge_links::in_links(document));
    statements.extend(paths::includes_and_anchors(document));
    for block in &document.code_blocks {
        statements.extend(code_blocks::statements(document, block, &contexts));
        statements.extend(scripts::in_code_block(document, block));
        statements.extend(runtime_names::in_code_block(document, block));
        statements.extend(forge_links::in_code_block(block));
        statements.extend(trees::statements(document, block));
    }
    statements.extend(quotations::in_block_quotes(document, &contexts));
    let mut heading = None;
    for block in &document.blocks {
        let sentences_of = |block: &Block| &document.sentences[block.sentences.clone()];
        if matches!(block.kind, BlockKind::Heading { .. }) {
            heading = sentences_of(block).first();
        }
        statements.extend(dependencies::in_row(document, block));
        let mut is_among_guesses = false;
        for at in block.sentences.clone() {
            let sentence = &document.sentences[at];
            is_among_guesses |= wording::opens_guesses(sentence);
            let passage = Passage {
                document,
                sentence,
                earlier: &document.sentences[block.sentences.start..at],
                block: sentences_of(block),
                lead_in: block.parent.and_then(|parent| sentences_of(&document.blocks[parent]).last()),
                heading,
                context: &contexts[at],
                surroundings: block.surroundings,
                is_heading: matches!(block.kind, BlockKind::Heading { .. }),
                is_among_guesses,
                is_hedged: OnceCell::new(),
            };
            statements.extend(scripts::statements(&passage));
            statements.extend(dependencies::statements(&passage));
            statements.extend(commits::statements(&passage));
            statements.extend(forge_links::statements(&passage));
            statements.extend(lengths::statements(&passage));
            statements.extend(counts::statements(&passage));
            statements.extend(values::statements(&passage));
            statements.extend(runtime_names::statements(&passage));
            statements.extend(names::statements(&passage, &settings.names));
            statements.extend(quotations::statements(&passage));
            statements.extend(file_listings::statements(&passage));
            statements.extend(implied_names::in_spite_of_wording(&passage));
            statements.extend(attribution::statements(&passage));
            statements.extend(paths::statements(&passage));
            statements.extend(file_listings::implied(&passage));
            statements.extend(implied_names::as_last_reading(&passage));
            statements.extend(relations::statements(&passage));
        }
    }
    let comments = mdx_comments(document.source, path);
    statements.retain(|statement| {
        let start = statement.span.start;
        let comment = comments.get(comments.partition_point(|comment| comment.end <= start));
        !document.ignored.is_in_section(start) && !comment.is_some_and(|comment| comment.contains(&start))
    });
    Extracted {
        exemptions: Exemptions::of(document, &statements),
        genre: settings.kind(path).map_or_else(|| Genre::of(document, path), Genre::from),
        repository: front_matter::repository(document),
        statements,
    }
}

/// The commit that the front matter names.
pub(super) fn pinned_commit(document: &Document) -> Option<String> {
    let statement = commits::in_front_matter(document).into_iter().next()?;
    Some(document.source[statement.span].to_owned())
}

/// MDX writes a comment as `{/* … */}`, which Markdown takes for text.
fn mdx_comments(source: &str, path: Option<&str>) -> Vec<Range<usize>> {
    let mut comments = Vec::new();
    let mut at = 0;
    while path.is_some_and(|path| path.ends_with(".mdx"))
        && let Some(start) = source[at..].find("{/*").map(|distance| at + distance)
        && let Some(length) = source[start..].find("*/}")
    {
        at = start + length;
        comments.push(start..at);
    }
    comments
}

impl<'s> Passage<'s> {
    /// The sentence at a position of the document, as what leads into a code block or a block quote.
    fn of_introduction(
        document: &'s Document,
        at: usize,
        contexts: &'s [Context],
        surroundings: Surroundings,
    ) -> Self {
        let sentence = &document.sentences[at];
        Self {
            document,
            sentence,
            earlier: &[],
            block: std::slice::from_ref(sentence),
            lead_in: None,
            heading: None,
            context: &contexts[at],
            surroundings,
            is_heading: false,
            is_among_guesses: false,
            is_hedged: OnceCell::new(),
        }
    }

    fn site(&self, at: usize) -> Site<'s> {
        Site { sentence: self.sentence, at }
    }

    fn span(&self, at: usize) -> Range<usize> {
        self.sentence.tokens[at].span.clone()
    }

    /// How the words put the mention at a position.
    fn wording(&self, at: usize) -> Wording {
        self.or_guessed(at, wording::wording_at(self.site(at)))
    }

    /// How the words put the clause that has a position, whatever they make of each name in it.
    fn wording_of_clause(&self, at: usize) -> Wording {
        self.or_guessed(at, wording::wording_of_clause(self.site(at)))
    }

    /// The file that the item or the row opens with, or else the item that it is nested in.
    fn opening_file(&self) -> Option<Rc<PathMention>> {
        let opening = |sentence: &Sentence| {
            context::file_at(sentence, sentence.skip(0, &["file", ":", "the"])).cloned()
        };
        self.block.first().and_then(opening).or_else(|| opening(self.lead_in?))
    }

    /// The same wording, unless the author calls what is asserted a guess.
    fn or_guessed(&self, at: usize, wording: Wording) -> Wording {
        let is_guess = || self.is_among_guesses || wording::is_guess(self.site(at));
        if wording.is_asserted() && is_guess() { Wording::Guessed } else { wording }
    }

    /// The statement that the tokens at some positions make. The first is its subject.
    fn statement(&self, positions: &[usize], wording: Wording, assertion: Assertion) -> Statement {
        let mentions: Vec<usize> = positions.iter().map(|&at| self.span(at).start).collect();
        let start = mentions.iter().copied().min().unwrap_or(0);
        let end = positions.iter().map(|&at| self.span(at).end).max().unwrap_or(0);
        let is_hedged = *self.is_hedged.get_or_init(|| wording::is_hedged(self.sentence));
        Statement {
            assertion,
            span: start..end,
            wording,
            is_hedged,
            surroundings: self.surroundings,
            mentions,
        }
    }
}
