//! JavaScript and TypeScript, read and never run.
//!
//! A [`Script`] is the [`tokens`] of a file or a code block, and the [`names`] that it defines. A [`Js`] is a run of
//! those tokens, which can be taken apart as a [`literal`] or as a [`function`].

mod function;
mod literal;
mod names;
mod tokens;

use std::cell::Cell;
use std::ops::Range;

pub(super) use self::function::Function;
pub(super) use self::literal::{Member, SPREAD};
use self::names::Names;
pub(super) use self::tokens::Kind;
use self::tokens::{Token, Unpaired, ends_operand, lex};
use crate::source::{ParseError, Span};
use crate::util::sort::Sort;

/// How many tokens may be read by way of names, besides some for each token of the script. Constants that use each
/// other can stand for exponentially many.
const WORK: usize = 500_000;
const WORK_PER_TOKEN: usize = 4;
/// What each of many uses of one script may read at least.
const LEAST_WORK: usize = 20_000;

/// The help for a bracket that closes another kind, and for one that is never closed.
pub(super) const BRACKET_HELPS: [&str; 2] =
    ["Look for a bracket that is missing before it.", "Give the whole machine."];

pub(super) struct Script {
    tokens: Vec<Token>,
    /// In the order of the text.
    unpaired: Vec<Unpaired>,
    /// For each token, where an expression that starts with it ends.
    ends: Vec<u32>,
    names: Names,
}

/// A script with its text, for one use.
pub(super) struct Code<'a> {
    document: &'a str,
    script: &'a Script,
    work: Cell<usize>,
}

/// Some tokens in a row, which are mostly an expression.
#[derive(Clone, Copy)]
pub(super) struct Js<'a> {
    code: &'a Code<'a>,
    pub start: usize,
    pub end: usize,
}

impl Script {
    pub(super) fn new(document: &str, range: Range<usize>) -> Self {
        let (tokens, mut unpaired) = lex(document, range);
        unpaired.order_by_key(|bracket| bracket.token);
        let mut script =
            Self { ends: expression_ends(document, &tokens), tokens, unpaired, names: Names::default() };
        script.names = Names::of(Code::new(document, &script).all());
        script
    }

    fn token_at(&self, place: usize) -> Option<&Token> {
        let next = self.tokens.partition_point(|token| token.end as usize <= place);
        self.tokens.get(next).filter(|token| token.start as usize <= place)
    }

    /// Whether a place of the text is in a comment, or between two tokens.
    pub(super) fn is_comment(&self, place: usize) -> bool {
        self.token_at(place).is_none()
    }

    pub(super) fn is_template(&self, place: usize) -> bool {
        self.token_at(place).is_some_and(|token| token.kind == Kind::Text)
    }

    /// Whether a template never ends, so that code may have been taken for its text.
    pub(super) fn has_open_template(&self, document: &str) -> bool {
        self.unpaired
            .iter()
            .any(|bracket| document[self.tokens[bracket.token].start as usize..].starts_with('`'))
    }
}

fn expression_ends(document: &str, tokens: &[Token]) -> Vec<u32> {
    let mut ends = vec![tokens.len() as u32; tokens.len()];
    for (position, token) in tokens.iter().enumerate().rev() {
        let last = if token.kind == Kind::Open { token.partner as usize } else { position };
        let Some(next) = tokens.get(last + 1) else { continue };
        let written = &document[next.start as usize..next.end as usize];
        // A line break ends a statement that has no `;`, unless the next line goes on with an operator.
        let starts_statement = next.starts_line
            && next.kind == Kind::Name
            && !["as", "satisfies", "in", "instanceof"].contains(&written)
            && ends_operand(document, tokens[last]);
        let is_end = next.kind == Kind::Close || written == "," || written == ";" || starts_statement;
        ends[position] = if is_end { last as u32 + 1 } else { ends[last + 1] };
    }
    ends
}

impl<'a> Code<'a> {
    pub(super) fn new(document: &'a str, script: &'a Script) -> Self {
        Self { document, script, work: Cell::new(WORK + WORK_PER_TOKEN * script.tokens.len()) }
    }

    /// Leaves this use its share of the work, as one of several, and enough for so many tokens of its own.
    pub(super) fn share_work(&self, uses: usize, own_tokens: usize) {
        self.work.set(self.work.get() / uses.max(1) + LEAST_WORK + WORK_PER_TOKEN * own_tokens);
    }

    pub(super) fn all(&'a self) -> Js<'a> {
        Js { code: self, start: 0, end: self.script.tokens.len() }
    }
}

impl<'a> Js<'a> {
    /// Any other tokens of the same script.
    pub(super) fn at(self, start: usize, end: usize) -> Self {
        let end = end.min(self.code.script.tokens.len());
        Self { start: start.min(end), end, ..self }
    }

    pub(super) fn from(self, start: usize) -> Self {
        self.at(start, self.end)
    }

    pub(super) fn until(self, end: usize) -> Self {
        self.at(self.start, end)
    }

    pub(super) fn len(self) -> usize {
        self.end - self.start
    }

    /// The text of any token of the script. It is empty if there is none.
    pub(super) fn token(self, position: usize) -> &'a str {
        let token = self.code.script.tokens.get(position);
        token.map_or("", |token| &self.code.document[token.start as usize..token.end as usize])
    }

    pub(super) fn before(self, position: usize) -> &'a str {
        self.token(position.wrapping_sub(1))
    }

    pub(super) fn kind(self, position: usize) -> Option<Kind> {
        Some(self.code.script.tokens.get(position)?.kind)
    }

    pub(super) fn first(self) -> &'a str {
        if self.len() == 0 { "" } else { self.token(self.start) }
    }

    /// Whether the token before this one is the end of an operand.
    pub(super) fn follows_operand(self, position: usize) -> bool {
        position > self.start && ends_operand(self.code.document, self.code.script.tokens[position - 1])
    }

    /// A token, or if it is a bracket, all from the opening one to the closing one.
    pub(super) fn group(self, position: usize) -> Self {
        let partner = self.code.script.tokens.get(position).map_or(position, |token| token.partner as usize);
        self.at(position.min(partner), position.max(partner) + 1)
    }

    /// The expression, or the simple statement, that starts at a token.
    pub(super) fn expression_at(self, position: usize) -> Self {
        self.at(position, self.code.script.ends.get(position).map_or(position, |&end| end as usize))
    }

    /// The positions of the tokens that no bracket holds. An opening bracket stands for all up to its partner.
    pub(super) fn outer(self) -> impl Iterator<Item = usize> + 'a {
        std::iter::successors(Some(self.start), move |&position| Some(self.group(position).end))
            .take_while(move |&position| position < self.end)
    }

    pub(super) fn find(self, token: &str) -> Option<usize> {
        self.outer().find(|&position| self.token(position) == token)
    }

    /// What is between the brackets, if it is nothing but such a pair.
    pub(super) fn inside(self, open: &str) -> Option<Self> {
        if self.first() != open || self.group(self.start).end != self.end {
            return None;
        }
        let is_closed = self.len() > 1 && self.group(self.end - 1).start == self.start;
        Some(self.at(self.start + 1, self.end - usize::from(is_closed)))
    }

    /// The parts between its commas.
    pub(super) fn list(self) -> Vec<Self> {
        self.split(",")
    }

    pub(super) fn split(self, mark: &str) -> Vec<Self> {
        let (mut parts, mut start) = (Vec::new(), self.start);
        for end in self.outer().filter(|&position| self.token(position) == mark).chain([self.end]) {
            if end > start {
                parts.push(self.at(start, end));
            }
            start = end + 1;
        }
        parts
    }

    pub(super) fn range(self) -> Range<usize> {
        let tokens = &self.code.script.tokens;
        if self.len() == 0 {
            let place = tokens.get(self.start.saturating_sub(1)).map_or(0, |token| token.end as usize);
            return place..place;
        }
        tokens[self.start].start as usize..tokens[self.end - 1].end as usize
    }

    pub(super) fn text(self) -> &'a str {
        &self.code.document[self.range()]
    }

    /// The place of its first line.
    pub(super) fn span(self) -> Span {
        let start = self.range().start;
        (start..start + self.text().lines().next().unwrap_or_default().len()).into()
    }

    /// Its text on one line.
    pub(super) fn words(self) -> String {
        Vec::from_iter(self.text().split_whitespace()).join(" ")
    }

    /// Whether these tokens come in a row anywhere in it.
    pub(super) fn has(self, tokens: &[&str]) -> bool {
        (self.start..self.end)
            .any(|start| tokens.iter().zip(start..).all(|(token, at)| self.token(at) == *token))
    }

    /// Counts some tokens as read, and tells whether that could be afforded.
    pub(super) fn spend(self, tokens: usize) -> bool {
        self.code.work.set(self.code.work.get().saturating_sub(tokens + 1));
        self.code.work.get() > 0
    }

    /// The error for the first of its brackets that has no partner.
    pub(super) fn bracket_error(self) -> Option<ParseError> {
        let unpaired = &self.code.script.unpaired;
        let mut own = unpaired[unpaired.partition_point(|bracket| bracket.token < self.start)..]
            .iter()
            .take_while(|bracket| bracket.token <= self.end);
        let is_own = |open: &usize| (self.start..self.end).contains(open);
        if let Some((bracket, open)) = own.clone().find_map(|it| Some((it.token, it.open.filter(is_own)?))) {
            let message = format!("this `{}` closes a `{}`", self.token(bracket), self.token(open));
            return Some(ParseError::new(self.at(bracket, bracket + 1).span(), message, BRACKET_HELPS[0]));
        }
        let open = own.find(|bracket| is_own(&bracket.token))?.token;
        Some(ParseError::new(
            self.at(open, open + 1).span(),
            "this bracket is never closed",
            BRACKET_HELPS[1],
        ))
    }
}

/// A text from its first token on.
pub(super) fn without_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.get(..2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return text,
        };
        text = text[2..].split_once(end).map_or(&text[text.len()..], |(_, rest)| rest);
    }
}
