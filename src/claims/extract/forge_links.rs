//! Links to files and commits on a forge: in Markdown or HTML, written out in a sentence, or in a code block.

use std::ops::Range;

use super::Passage;
use super::commits::is_hash;
use super::wording::wording_at;
use crate::claims::document::{CodeBlock, Document, Site, Surroundings, WebLink};
use crate::claims::mention::{ForgeLink, ForgeTarget, span_in};
use crate::claims::statement::{
    Assertion, CommitClaim, CommitSource, ForgeLinkClaim, LinkedPart, Spanned, Statement, Wording,
};

/// An address with one of these is a pattern for addresses.
const PLACEHOLDERS: &[&str] = &["<", "{", "$", "*", "...", "…", "path/to/"];

pub(super) fn in_links(document: &Document) -> Vec<Statement> {
    let mut statements = Vec::new();
    for link in &document.web_links {
        for assertion in assertions(&link.address, &link.span) {
            // The reader follows a link, whatever the sentence says of it. Only a plan may link to what it will make.
            let is_proposed =
                text_of(document, link).is_some_and(|text| wording_at(text) == Wording::Proposed);
            let wording = if is_proposed { Wording::WorkItem } else { Wording::Presupposed };
            statements.push(statement(assertion, &link.span, wording));
        }
    }
    statements
}

/// The first token of a link's text.
fn text_of<'d>(document: &'d Document, link: &WebLink) -> Option<Site<'d>> {
    let sentences = &document.sentences;
    let sentence =
        sentences.get(sentences.partition_point(|sentence| sentence.span().end <= link.span.start))?;
    let at = sentence.tokens.iter().position(|token| link.span.contains(&token.span.start))?;
    Some(Site { sentence, at })
}

/// The addresses that a sentence writes out.
pub(super) fn statements(passage: &Passage) -> Vec<Statement> {
    let mut statements = Vec::new();
    for (at, token) in passage.sentence.tokens.iter().enumerate() {
        if !token.text.contains("://") || passage.document.is_in_web_link(token) {
            continue;
        }
        for assertion in words_of(&token.text).flat_map(|address| assertions(address, &token.span)) {
            let wording = match passage.wording(at) {
                Wording::Proposed => Wording::WorkItem,
                Wording::Example | Wording::Dismissed | Wording::Denied => continue,
                _ => Wording::Presupposed,
            };
            statements.push(statement(assertion, &token.span, wording));
        }
    }
    statements
}

/// Such as the address from which a command fetches a script.
pub(super) fn in_code_block(block: &CodeBlock) -> Vec<Statement> {
    let mut statements = Vec::new();
    for (line, span) in block.lines().filter(|(line, _)| line.contains("://")) {
        for address in words_of(line) {
            let within_line = span_in(line, address);
            let span = span.start + within_line.start..span.start + within_line.end;
            for mut assertion in assertions(address, &span) {
                if let Assertion::ForgeLink(claim) = &mut assertion {
                    claim.is_in_code_block = true;
                }
                statements.push(statement(assertion, &span, Wording::Neutral));
            }
        }
    }
    statements
}

fn words_of(code: &str) -> impl Iterator<Item = &str> {
    let words = code.split(|mark: char| mark.is_whitespace() || "\"'`()|;\\".contains(mark));
    words.map(|word| word.trim_end_matches(['.', ',', ':']))
}

/// It speaks for no mention, since a link to a heading makes two claims.
fn statement(assertion: Assertion, span: &Range<usize>, wording: Wording) -> Statement {
    Statement {
        assertion,
        span: span.clone(),
        wording,
        is_hedged: false,
        surroundings: Surroundings::default(),
        mentions: Vec::new(),
    }
}

fn assertions(address: &str, span: &Range<usize>) -> Vec<Assertion> {
    let Some(ForgeLink { repository, target }) = ForgeLink::parse(address) else { return Vec::new() };
    if PLACEHOLDERS.iter().any(|mark| address.contains(mark)) {
        return Vec::new();
    }
    let file = match target {
        ForgeTarget::File(file) => file,
        ForgeTarget::Commit(hash) if is_hash(&hash) => {
            let hash = Spanned { value: hash, span: span.clone() };
            return vec![Assertion::Commit(CommitClaim { hash, source: CommitSource::Link(repository) })];
        }
        ForgeTarget::Commit(_) => return Vec::new(),
    };
    let mut parts = Vec::new();
    if let Some(lines) = file.lines() {
        parts.push(LinkedPart::Lines(lines));
    } else {
        if !file.path.is_empty() {
            parts.push(LinkedPart::Whole);
        }
        if !file.fragment.is_empty() {
            parts.push(LinkedPart::Anchor);
        }
    }
    let claim = |part| ForgeLinkClaim {
        repository: repository.clone(),
        file: file.clone(),
        part,
        is_in_code_block: false,
    };
    parts.into_iter().map(|part| Assertion::ForgeLink(claim(part))).collect()
}
