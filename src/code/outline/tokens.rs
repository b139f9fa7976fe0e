//! The tokens of a file, and ways to move among them.
//!
//! A token is known by its position in the list. Any position may be asked about: outside the list there is a
//! closing bracket without text.

use std::ops::Range;

use super::syntax::Syntax;
use super::{Language, Span};

/// Positions of tokens, where a [`Span`] has those of bytes.
pub(super) type TokenRange = Range<usize>;

/// A `<` with no `>` within this many tokens is taken for a comparison, which keeps the time linear.
pub(super) const MAX_TYPE_ARGUMENT_TOKENS: usize = 160;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// Also a keyword.
    Name,
    String,
    /// A number, a lifetime or a part of JSX.
    Literal,
    /// Also punctuation.
    Operator,
    /// Every `Open` has its `Close`. Those around the code in a string have no text.
    Open,
    Close,
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub start: u32,
    pub end: u32,
    /// How many tokens away a bracket's partner is. Zero for other tokens.
    pub distance: u32,
    pub kind: TokenKind,
    pub starts_line: bool,
}

pub(super) struct Tokens<'a> {
    pub source: &'a str,
    pub syntax: &'static Syntax,
    pub list: Vec<Token>,
}

impl<'a> Tokens<'a> {
    pub(super) fn text(&self, at: usize) -> &'a str {
        let token = self.list.get(at);
        token.and_then(|token| self.source.get(token.start as usize..token.end as usize)).unwrap_or("")
    }

    /// The text of the token so many before.
    pub(super) fn text_before(&self, at: usize, count: usize) -> &'a str {
        self.text(at.wrapping_sub(count))
    }

    /// The text without the quotes around it.
    pub(super) fn unquoted(&self, at: usize) -> &'a str {
        let text = self.text(at);
        match text.as_bytes() {
            [first @ (b'"' | b'\'' | b'`'), .., last] if first == last => &text[1..text.len() - 1],
            _ => text,
        }
    }

    /// A name without its quotes or its sigil, and the byte at which that starts.
    pub(super) fn bare_name(&self, at: usize) -> (&'a str, usize) {
        let (text, unquoted) = (self.text(at), self.unquoted(at));
        if unquoted.len() < text.len() {
            return (unquoted, self.start(at) + 1);
        }
        let bare = match self.syntax.language {
            Some(Language::Php) => text.trim_start_matches('$'),
            Some(Language::Ruby | Language::CSharp) => text.trim_start_matches([':', '@']),
            Some(Language::Rust) => text.trim_start_matches("r#"),
            _ => text,
        };
        (bare, self.end(at) - bare.len())
    }

    pub(super) fn is(&self, at: usize, text: &str) -> bool {
        self.text(at) == text
    }

    pub(super) fn kind(&self, at: usize) -> TokenKind {
        self.list.get(at).map_or(TokenKind::Close, |token| token.kind)
    }

    pub(super) fn is_name(&self, at: usize) -> bool {
        self.kind(at) == TokenKind::Name
    }

    pub(super) fn is_string(&self, at: usize) -> bool {
        self.kind(at) == TokenKind::String
    }

    pub(super) fn is_keyword(&self, at: usize) -> bool {
        self.syntax.keywords.contains(&self.text(at))
    }

    /// Whether the enclosing brackets, or the file, end here.
    pub(super) fn is_end(&self, at: usize) -> bool {
        self.kind(at) == TokenKind::Close
    }

    pub(super) fn starts_line(&self, at: usize) -> bool {
        self.list.get(at).is_none_or(|token| token.starts_line)
    }

    pub(super) fn start(&self, at: usize) -> usize {
        self.list.get(at).map_or(self.source.len(), |token| token.start as usize)
    }

    pub(super) fn end(&self, at: usize) -> usize {
        self.list.get(at).map_or(self.source.len(), |token| token.end as usize)
    }

    /// Whether nothing stands between a token and the one before it.
    pub(super) fn is_attached(&self, at: usize) -> bool {
        at > 0 && self.end(at - 1) == self.start(at)
    }

    /// How many spaces and tabs stand before a token.
    pub(super) fn indentation(&self, at: usize) -> usize {
        let before = self.source.as_bytes()[..self.start(at)].iter().rev();
        before.take_while(|byte| matches!(byte, b' ' | b'\t')).count()
    }

    /// The bytes of some tokens. None if there are no tokens.
    pub(super) fn span(&self, range: TokenRange) -> Option<Span> {
        if range.is_empty() { None } else { Some(self.start(range.start)..self.end(range.end - 1)) }
    }

    /// The text of some tokens, with what is between them.
    pub(super) fn text_of(&self, range: TokenRange) -> &'a str {
        self.span(range).and_then(|span| self.source.get(span)).unwrap_or("")
    }

    /// The position after a token, or after all that it opens.
    pub(super) fn next(&self, at: usize) -> usize {
        match self.list.get(at) {
            Some(token) if token.kind == TokenKind::Open => at + token.distance as usize + 1,
            _ => at + 1,
        }
    }

    /// The position of the token before, or of the bracket which that one closes.
    pub(super) fn previous(&self, at: usize) -> usize {
        let before = at.wrapping_sub(1);
        match self.list.get(before) {
            Some(token) if token.kind == TokenKind::Close => before - token.distance as usize,
            _ => before,
        }
    }

    /// What is between a bracket and its partner.
    pub(super) fn inside(&self, open: usize) -> TokenRange {
        open + 1..self.next(open) - 1
    }

    /// The position after a token if it has this text, and else its own.
    pub(super) fn skip(&self, at: usize, text: &str) -> usize {
        if self.is(at, text) { self.next(at) } else { at }
    }

    /// As [`Self::next`], but it also steps over type arguments.
    pub(super) fn step(&self, at: usize) -> usize {
        if self.is(at, "<") { self.skip_type_arguments(at).max(at + 1) } else { self.next(at) }
    }

    /// The position after `<…>` if that starts here, and else the same.
    pub(super) fn skip_type_arguments(&self, start: usize) -> usize {
        if !self.is(start, "<") {
            return start;
        }
        let has_space_after = !self.is_attached(start + 1) && !self.starts_line(start + 1);
        if has_space_after && !self.is_attached(start) && self.text_before(start, 1) != "template" {
            return start;
        }
        let mut depth = 0;
        let mut at = start;
        for _ in 0..MAX_TYPE_ARGUMENT_TOKENS {
            match self.text(at) {
                "<" => depth += 1,
                "<<" => depth += 2,
                ">" if depth == 1 => return at + 1,
                ">" => depth -= 1,
                ";" | "===" | "!==" => break,
                "{" if self.is(at - 1, ")") => break,
                _ if self.is_end(at) => break,
                _ => {}
            }
            at = self.next(at);
        }
        start
    }

    /// The tokens of a range that are in no brackets and no type arguments.
    pub(super) fn outermost(&self, range: TokenRange) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&at| Some(self.step(at)))
            .take_while(move |&at| at < range.end)
    }

    /// The first outermost token with one of these texts, or else the end of the range.
    pub(super) fn find(&self, range: TokenRange, texts: &[&str]) -> usize {
        let end = range.end;
        self.outermost(range).find(|&at| texts.contains(&self.text(at))).unwrap_or(end)
    }

    /// The parts of a range between its commas, but for empty ones.
    pub(super) fn items(&self, mut range: TokenRange) -> impl Iterator<Item = TokenRange> {
        std::iter::from_fn(move || {
            while range.start < range.end {
                let item = range.start..self.find(range.clone(), &[","]);
                range.start = item.end + 1;
                if !item.is_empty() {
                    return Some(item);
                }
            }
            None
        })
    }

    /// The position after a name such as `a.b`, `a::b` or `a\b`.
    pub(super) fn path_end(&self, start: usize) -> usize {
        let is_separator = |at| matches!(self.text(at), "." | "::" | "\\") && self.is_name(at + 1);
        let mut at = if self.is_name(start) { start + 1 } else { start };
        while is_separator(at) {
            at += 2;
        }
        at
    }

    /// The last name of the path that starts here: the `Map` of `java.util.Map<K, V>`.
    pub(super) fn last_name(&self, start: usize) -> Option<&'a str> {
        let end = self.path_end(start);
        if end > start { Some(self.text(end - 1)) } else { None }
    }

    /// Where the statement that goes on at `start` ends, or the first outermost token with one of these texts.
    pub(super) fn end_of(&self, start: usize, stops: &[&str]) -> usize {
        let mut at = start;
        while !self.is_end(at) {
            let text = self.text(at);
            if text == ";" || stops.contains(&text) || self.is_after_line_end(at) {
                break;
            }
            at = if text == "<" { self.step(at) } else { self.next(at) };
        }
        at
    }

    /// As [`Self::end_of`], for a statement that starts here.
    pub(super) fn statement_end(&self, start: usize, stops: &[&str]) -> usize {
        if self.is_end(start) || self.is(start, ";") || stops.contains(&self.text(start)) {
            return start;
        }
        self.end_of(self.next(start), stops)
    }

    /// Where the next statement may start, after one that defines nothing.
    pub(super) fn skip_statement(&self, start: usize) -> usize {
        let end = self.statement_end(start, &["{"]);
        if matches!(self.text(end), "{" | ";") { self.next(end) } else { end }
    }

    /// Whether a line break before this token ends a statement.
    fn is_after_line_end(&self, at: usize) -> bool {
        if !self.syntax.line_ends_statement || !self.starts_line(at) || at == 0 {
            return false;
        }
        let before = at - 1;
        let is_unfinished = match self.text(before) {
            "++" | "--" => false,
            // Without a space before them, these end a type or an operand.
            ">" | "?" | "??" | "!" | "*" | "..." => !self.is_attached(before) && !self.starts_line(before),
            word if self.syntax.joining_words.contains(&word) => self.text_before(before, 1) != ".",
            _ => self.kind(before) == TokenKind::Operator,
        };
        let goes_on = match self.text(at) {
            "@" | "#" | "++" | "--" | "!" | "*" | "<" | "..." | "~" | "::" => false,
            word if self.syntax.joining_words.contains(&word) => self.is_name(at + 1),
            "{" => true,
            _ => self.kind(at) == TokenKind::Operator,
        };
        !is_unfinished && !goes_on
    }
}
