//! Splits a text into tokens, comments and strings, and pairs its brackets.

mod brackets;
mod comments;
mod directives;
mod jsx;
mod strings;

use std::collections::VecDeque;

use self::brackets::{OpenBracket, Suspended};
use self::directives::Directives;
use super::FileOutline;
use super::syntax::{Quote, Syntax};
use super::tokens::{Token, TokenKind, Tokens};

/// What a byte can start.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Space,
    LineBreak,
    Letter,
    Digit,
    NotAscii,
    Punctuation,
    /// It may start a comment, a string or something special in this language.
    Mark,
}

const CLASSES: [Class; 256] = {
    let mut classes = [Class::NotAscii; 256];
    let mut byte = 0u8;
    while byte.is_ascii() {
        classes[byte as usize] = match byte {
            b'\n' => Class::LineBreak,
            0..=b' ' => Class::Space,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => Class::Letter,
            b'0'..=b'9' => Class::Digit,
            _ => Class::Punctuation,
        };
        byte += 1;
    }
    classes
};

pub(super) fn is_name_byte(byte: u8) -> bool {
    matches!(CLASSES[usize::from(byte)], Class::Letter | Class::Digit | Class::NotAscii)
}

pub(super) struct Lexer<'a> {
    pub syntax: &'static Syntax,
    pub text: &'a str,
    /// The text up to where the code that is being lexed ends.
    pub bytes: &'a [u8],
    pub at: usize,
    pub tokens: Vec<Token>,
    /// The next token is the first on its line.
    pub starts_line: bool,
    /// It gathers the comments, the strings and the elements of markup.
    pub outline: FileOutline,
    /// The heredocs whose text starts after this line.
    pub heredocs: VecDeque<Quote<'a>>,
    classes: [Class; 256],
    open_brackets: Vec<OpenBracket>,
    suspended: Vec<Suspended<'a>>,
    directives: Directives,
    /// The end of the last line on which the search for a closing mark failed. To search it again and again would take
    /// quadratic time.
    searched_until: usize,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(syntax: &'static Syntax, text: &'a str) -> Self {
        let mut classes = CLASSES;
        let comments = syntax.line_comments.iter().copied().chain(syntax.block_comment.map(|(open, _)| open));
        let openers = comments.chain(syntax.quotes.iter().map(|quote| quote.open));
        for byte in openers.map(|mark| mark.as_bytes()[0]).chain(syntax.special_marks.bytes()) {
            classes[usize::from(byte)] = Class::Mark;
        }
        // Tokens keep their places in 32 bits.
        let fits = u32::try_from(text.len()).is_ok();
        let text = if fits { text } else { "" };
        /// Few files have more tokens than one in this many bytes.
        const BYTES_PER_TOKEN: usize = 5;
        Self {
            syntax,
            text,
            bytes: text.as_bytes(),
            at: 0,
            tokens: Vec::with_capacity(text.len() / BYTES_PER_TOKEN),
            starts_line: true,
            outline: FileOutline { language: syntax.language, is_clean: fits, ..FileOutline::default() },
            heredocs: VecDeque::new(),
            classes,
            open_brackets: Vec::new(),
            suspended: Vec::new(),
            directives: Directives::default(),
            searched_until: 0,
        }
    }

    pub(super) fn finish(mut self) -> (Tokens<'a>, FileOutline) {
        self.end_directive();
        self.close_brackets_down_to(0);
        self.append_directives();
        self.outline.is_clean &= self.syntax.language.is_some() && self.heredocs.is_empty();
        (Tokens { source: self.text, syntax: self.syntax, list: self.tokens }, self.outline)
    }

    /// Lexes lines that may come from the middle of a file.
    pub(super) fn lex_fragment(&mut self) {
        if self.text.contains("<?php") || self.text.contains("<script") {
            return (self.syntax.lex_file)(self);
        }
        self.lex_rest_of_block_comment();
        self.lex_code();
    }

    pub(super) fn lex_code(&mut self) {
        if self.rest().starts_with(b"#!/") {
            self.push_comment(self.line_end());
        }
        while let Some(&byte) = self.bytes.get(self.at) {
            match self.classes[usize::from(byte)] {
                Class::Space => self.at += self.count_from(self.at + 1, |byte| byte == b' ') + 1,
                Class::LineBreak => self.lex_line_break(),
                Class::Letter => self.push(TokenKind::Name, self.name_end(self.at + 1)),
                Class::Digit => self.lex_number(),
                Class::NotAscii => self.lex_not_ascii(),
                Class::Punctuation => self.lex_punctuation(byte),
                Class::Mark => {
                    if !(self.syntax.lex_special)(self) && !self.lex_comment() && !self.lex_quote() {
                        self.lex_punctuation(byte);
                    }
                }
            }
        }
    }

    fn lex_line_break(&mut self) {
        self.end_directive();
        if let Some(heredoc) = self.heredocs.pop_front() {
            self.starts_line = false;
            return self.lex_string(self.at, heredoc);
        }
        self.starts_line = true;
        self.at += 1;
        self.start_line_of_branch();
    }

    fn lex_number(&mut self) {
        let mut end = self.name_end(self.at);
        // C++ groups digits with apostrophes.
        while matches!(self.byte(end), b'.' | b'\'') && self.byte(end + 1).is_ascii_digit()
            || self.byte(end) == b'\''
                && self.byte(self.at + 1) == b'x'
                && self.byte(end + 1).is_ascii_hexdigit()
        {
            end = self.name_end(end + 1);
        }
        self.push(TokenKind::Literal, end);
    }

    fn lex_not_ascii(&mut self) {
        const BYTE_ORDER_MARK: char = '\u{feff}';
        match self.text.get(self.at..).and_then(|rest| rest.chars().next()) {
            Some(space) if space.is_whitespace() || space == BYTE_ORDER_MARK => self.at += space.len_utf8(),
            _ => self.push(TokenKind::Name, self.name_end(self.at)),
        }
    }

    fn lex_punctuation(&mut self, byte: u8) {
        let length = match (byte, self.peek(1)) {
            (b'(' | b'[' | b'{', _) => return self.open_bracket(byte),
            (b')' | b']' | b'}', _) => return self.close_bracket(byte),
            // A backslash joins two lines.
            (b'\\', b'\n' | b'\r') => {
                self.at += if self.rest().starts_with(b"\\\r\n") { 3 } else { 2 };
                return;
            }
            (b'=' | b'!', b'=') if self.peek(2) == b'=' => 3,
            (b'.', b'.') if self.peek(2) == b'.' => 3,
            (
                b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b':',
                b'=',
            ) => 2,
            (b'=' | b'-', b'>') | (b'?', b'.') => 2,
            // `>>` is not among them, since it may close two lists of type arguments.
            (b':' | b'&' | b'|' | b'+' | b'-' | b'.' | b'<' | b'?', next) if next == byte => 2,
            _ => 1,
        };
        self.push(TokenKind::Operator, self.at + length);
    }

    /// Adds a token from here to `end`, and goes on after it.
    pub(super) fn push(&mut self, kind: TokenKind, end: usize) {
        let starts_line = std::mem::take(&mut self.starts_line);
        self.tokens.push(Token { start: self.at as u32, end: end as u32, distance: 0, kind, starts_line });
        self.at = end;
    }

    /// Zero beyond the end.
    pub(super) fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(0)
    }

    pub(super) fn peek(&self, ahead: usize) -> u8 {
        self.byte(self.at + ahead)
    }

    /// Zero at the start.
    pub(super) fn byte_before(&self) -> u8 {
        self.byte(self.at.wrapping_sub(1))
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        self.bytes_from(self.at)
    }

    pub(super) fn bytes_from(&self, at: usize) -> &'a [u8] {
        self.bytes.get(at..).unwrap_or_default()
    }

    /// How many bytes in a row pass a test.
    pub(super) fn count_from(&self, at: usize, test: impl Fn(u8) -> bool) -> usize {
        self.bytes_from(at).iter().take_while(|&&byte| test(byte)).count()
    }

    pub(super) fn name_end(&self, at: usize) -> usize {
        at + self.count_from(at, is_name_byte)
    }

    /// Where this line's break starts.
    pub(super) fn line_end(&self) -> usize {
        let end = memchr::memchr(b'\n', self.rest()).map_or(self.bytes.len(), |length| self.at + length);
        if end > self.at && self.byte(end - 1) == b'\r' { end - 1 } else { end }
    }

    pub(super) fn find(&self, from: usize, mark: &[u8]) -> Option<usize> {
        memchr::memmem::find(self.bytes_from(from), mark).map(|offset| from + offset)
    }

    /// The kind and the text of a token so far, counted from the last, which is 0. Before the first there is an
    /// opening bracket without text.
    pub(super) fn last_token(&self, back: usize) -> (TokenKind, &'a str) {
        match self.tokens.iter().nth_back(back) {
            Some(token) => {
                (token.kind, self.text.get(token.start as usize..token.end as usize).unwrap_or(""))
            }
            None => (TokenKind::Open, ""),
        }
    }

    /// The name that ends right here, such as the prefix of a string, or nothing.
    pub(super) fn attached_name(&self) -> &'a str {
        match self.tokens.last() {
            Some(token) if token.kind == TokenKind::Name && token.end as usize == self.at => {
                self.last_token(0).1
            }
            _ => "",
        }
    }

    /// Goes back to the start of the last token, so that it can become part of a longer one.
    pub(super) fn take_back_token(&mut self) {
        if let Some(token) = self.tokens.pop() {
            self.at = token.start as usize;
            self.starts_line = token.starts_line;
        }
    }
}
