//! A code block that has a place, such as `db.ts:40-44`, and so is said to be the code there.

use std::ops::Range;
use std::rc::Rc;

use super::Passage;
use super::attribution::{place_at, subject_at};
use super::context::Context;
use super::wording::{Action, MODALS, Tense, Verb};
use crate::claims::document::{CodeBlock, Document, LabelKind, Sentence};
use crate::claims::mention::{LineMention, PathMention, Shape, Syntax, Written};
use crate::claims::reading::Relation;
use crate::claims::statement::{
    Assertion, Attribution, ContentClaim, PathClaim, Place, Spanned, Statement, Subject, Wording,
};

const NOT_CODE: &[&str] = &["console", "output", "log", "mermaid", "shell-session", "diff", "patch"];
const QUOTING: &[&str] = &["current", "currently", "existing", "today", "before", "reads", "original"];
const PROPOSING: &[&str] = &[
    "new", "proposed", "suggested", "suggestion", "consider", "recommended", "recommendation", "become",
    "becomes", "after", "instead", "solution", "required", "needed", "example", "pseudocode", "sketch",
    "simplified", "roughly", "planned", "desired", "expected", "target", "changes", "enhancement", "better",
    "fixed",
];

pub(super) fn statements(document: &Document, block: &CodeBlock, contexts: &[Context]) -> Vec<Statement> {
    if NOT_CODE.contains(&&*block.language()) || block.text.trim().is_empty() {
        return Vec::new();
    }
    let introduction = &document.sentences[block.introduction.clone()];
    let wording = if is_proposed(block, introduction) { Wording::WorkItem } else { Wording::Presupposed };
    match own_place(document.source, block) {
        Some((file, skipped_lines)) => with_own_place(block, file, skipped_lines, wording),
        None => with_introduced_place(document, block, contexts, wording).into_iter().collect(),
    }
}

/// The quote, and the path by itself in case the file is not there.
fn with_own_place(
    block: &CodeBlock,
    file: PathMention,
    skipped_lines: usize,
    wording: Wording,
) -> Vec<Statement> {
    let statement = |assertion, wording| Statement {
        assertion,
        span: file.span.clone(),
        wording,
        is_hedged: false,
        surroundings: block.surroundings,
        mentions: vec![file.span.start],
    };
    let place = Place::of(Rc::new(file.clone()));
    let path_wording = if wording == Wording::WorkItem { Wording::Proposed } else { wording };
    let quote =
        quote_of(block, skipped_lines, place).map(|claim| statement(Assertion::Content(claim), wording));
    quote.into_iter().chain([statement(Assertion::Path(PathClaim::of(file.clone())), path_wording)]).collect()
}

/// The one place in the sentence that leads into the block, if that is a label or ends in a colon.
fn with_introduced_place(
    document: &Document,
    block: &CodeBlock,
    contexts: &[Context],
    wording: Wording,
) -> Option<Statement> {
    let passage =
        Passage::of_introduction(document, block.introduction.clone().last()?, contexts, block.surroundings);
    let sentence = passage.sentence;
    let leads_in =
        sentence.word(sentence.len() - 1) != "." || sentence.has_any(&["below", "following", "follows"]);
    let is_output = block.language().is_empty()
        && sentence.has_any(&[
            "output", "prints", "error", "fails", "input", "produces", "returns", "result", "gives", "throws",
        ]);
    let places: Vec<usize> = (0..sentence.len()).filter(|&at| sentence.has_lines(at)).collect();
    let [at] = places[..] else { return None };
    if !leads_in || is_output {
        return None;
    }
    let mut claim =
        quote_of(block, 0, place_at(&passage, at)).filter(|claim| !claim.place.files.is_empty())?;
    claim.rivals = (0..sentence.len())
        .filter(|&at| sentence.is_code(at))
        .take(8)
        .map(|at| subject_at(sentence, at))
        .collect();
    let mut statement = passage.statement(&[at], passage.or_guessed(at, wording), Assertion::Content(claim));
    statement.mentions.insert(0, block.span.start);
    Some(statement)
}

/// The block's code from a line on, up to a comment such as `// Should be:` that starts its replacement.
fn quote_of(block: &CodeBlock, skipped_lines: usize, place: Place) -> Option<ContentClaim> {
    let starts_replacement = |line: &str| {
        let Some(comment) = comment_text(line).map(str::to_lowercase) else { return false };
        let first_word = comment.split(|mark: char| !mark.is_alphabetic()).find(|word| !word.is_empty());
        let is_label = comment.trim_end().ends_with(':') || comment.split_whitespace().count() <= 2;
        is_label && first_word.is_some_and(proposes)
    };
    let lines: Vec<_> =
        block.lines().skip(skipped_lines).take_while(|(line, _)| !starts_replacement(line)).collect();
    let span = lines.first()?.1.start..lines.last()?.1.end;
    let code = lines.iter().map(|(line, _)| *line).collect::<Vec<_>>().join("\n");
    if code.trim().is_empty() {
        return None;
    }
    let subject = Spanned { value: Subject::Block { code, language: block.language() }, span };
    Some(ContentClaim {
        subject,
        relation: Relation::OccursIn,
        place,
        attribution: Attribution::Explicit,
        rivals: Vec::new(),
    })
}

fn comment_text(line: &str) -> Option<&str> {
    ["//", "#", "/*", "--"].iter().find_map(|mark| line.trim_start().strip_prefix(mark))
}

/// A place in the opening line or in a first comment, and how many lines of the code that takes.
fn own_place(source: &str, block: &CodeBlock) -> Option<(PathMention, usize)> {
    let cited = |word: &str, within: &Range<usize>| {
        let written = Written::find(Syntax::Bare, source, within, word)?;
        PathMention::parse(word, written).filter(|file| file.lines.is_some())
    };
    let (first_line, span) = block.lines().next()?;
    let opening = block.span.start..span.start;
    let in_opening = lines_before_path(source, block, &opening)
        .or_else(|| block.info.split([' ', '"', '=', '\'']).find_map(|word| cited(word, &opening)));
    if let Some(file) = in_opening {
        return Some((file, 0));
    }
    let is_filler = |word: &&str| matches!(&*word.to_lowercase(), "" | "file:" | "from" | "source:" | "*/");
    let words: Vec<&str> =
        comment_text(first_line)?.split([' ', '(', ')']).filter(|word| !is_filler(word)).collect();
    let [word] = words[..] else { return None };
    Some((cited(word, &span)?, 1))
}

/// The place in an opening line as Cursor writes it: `40:44:db.ts`.
fn lines_before_path(source: &str, block: &CodeBlock, opening: &Range<usize>) -> Option<PathMention> {
    let [first, last, name] = block.info.splitn(3, ':').collect::<Vec<_>>()[..] else { return None };
    let start = Written::find(Syntax::Bare, source, opening, &block.info)?.span.start;
    let first_span = start..start + first.len();
    let last_span = first_span.end + 1..first_span.end + 1 + last.len();
    let name_span = last_span.end + 1..last_span.end + 1 + name.len();
    let mut lines =
        LineMention::parse(&format!("{first}-{last}"), Written { syntax: Syntax::Lines, span: first_span })?;
    lines.written.push(Written { syntax: Syntax::RangeEnd, span: last_span });
    Some(PathMention { lines: Some(lines), shape: Shape::Path, ..PathMention::bare(name, name_span)? })
}

fn edits(word: &str) -> bool {
    Verb::of(word).is_some_and(|verb| {
        verb.tense == Tense::Pending && !matches!(verb.action, Action::Consult | Action::Use)
    })
}

fn proposes(word: &str) -> bool {
    edits(word) || PROPOSING.contains(&word) || MODALS.contains(&word) || word == "wrap"
}

/// Whether a code block may show what is to be, from the words that lead into it and its headings.
pub(super) fn is_proposed(block: &CodeBlock, introduction: &[Sentence]) -> bool {
    let has_word =
        |sentence: &Sentence, test: fn(&str) -> bool| sentence.tokens.iter().any(|token| test(&token.word));
    if block.language() == "suggestion" {
        return true;
    }
    // "Replace the current code with" is a proposal all the same.
    if introduction.last().is_some_and(|last| last.has_any(QUOTING) && !has_word(last, edits)) {
        return false;
    }
    let is_announced = block.labels.iter().rev().take(3).any(|label| {
        matches!(label.kind, LabelKind::OpenTask | LabelKind::Element)
            || label.words.iter().take(12).any(|word| proposes(word))
    });
    is_announced || introduction.iter().any(|sentence| has_word(sentence, proposes))
}
