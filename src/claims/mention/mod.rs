//! What a single token names: a path, a symbol, lines or a number.

mod forge;
mod lines;
mod number;
mod path;
mod path_shape;
mod symbol;
mod written;

use std::ops::Range;
use std::rc::Rc;

pub(super) use forge::{ForgeFile, ForgeLink, ForgeTarget, RepositoryAddress};
pub(super) use lines::{LineMention, parse_ranges};
pub(super) use number::Number;
pub(super) use path::{PathMention, Role, percent_decoded};
pub(super) use path_shape::{Shape, is_known_without_extension};
pub(super) use symbol::Symbol;
pub(super) use written::{Syntax, Written, span_in, written_ranges};

use super::document::Form;

/// Nothing longer is a name, and parsing it as one would only take time.
const MAX_MENTION_BYTES: usize = 1000;

/// Programs that are given a file to run.
const RUNNERS: &[&str] = &[
    "node", "python", "python3", "bash", "sh", "bun", "deno", "tsx", "npx", "pytest", "ruby", "cat", "source",
];

#[derive(Clone)]
pub(super) enum Mention {
    None,
    Path(Rc<PathMention>),
    Symbol(Rc<Symbol>),
    /// A code span that is neither a path nor a symbol.
    Snippet,
    /// Lines whose file is not next to them.
    Lines(Rc<LineMention>),
    Number(Number),
}

fn is_commit_hash(text: &str) -> bool {
    text.len() >= 7
        && text.bytes().all(|byte| byte.is_ascii_hexdigit())
        && text.contains(|digit: char| digit.is_ascii_digit())
}

impl Mention {
    pub(super) fn of(form: Form, text: &str, span: &Range<usize>) -> Self {
        let text = text.trim();
        if form == Form::Mark || text.len() > MAX_MENTION_BYTES {
            return Self::None;
        }
        if form == Form::Link {
            return PathMention::of_link(text, span.clone())
                .map_or(Self::None, |path| Self::Path(path.into()));
        }
        // Most tokens are ordinary words, and need none of the parsers below.
        let is_plain_word = text.starts_with(char::is_alphabetic)
            && text.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
        if form == Form::Word && is_plain_word {
            return Number::spelt(text).map_or(Self::None, Self::Number);
        }
        let syntax = if form == Form::Code { Syntax::CodeSpan } else { Syntax::Prose };
        if let Some(number) = Number::parse(text) {
            Self::Number(number)
        } else if is_commit_hash(text) {
            Self::None
        } else if let Some(lines) = LineMention::parse_marked(text, span) {
            Self::Lines(lines.into())
        } else if let Some(path) = PathMention::parse(text, Written { syntax, span: span.clone() }) {
            Self::Path(path.into())
        } else if let Some(symbol) = Symbol::parse(text)
            && (form == Form::Code || symbol.looks_like_code())
        {
            Self::Symbol(symbol.into())
        } else if form == Form::Code {
            let is_command = text.split(' ').next().is_some_and(|program| RUNNERS.contains(&program));
            let path = if is_command {
                None
            } else {
                PathMention::with_spaces(text, Written { syntax, span: span.clone() })
            };
            path.map_or(Self::Snippet, |path| Self::Path(path.into()))
        } else {
            Self::None
        }
    }

    pub(super) fn lines(&self) -> Option<&LineMention> {
        match self {
            Self::Path(path) => path.lines.as_ref(),
            Self::Lines(lines) => Some(lines),
            _ => None,
        }
    }
}
