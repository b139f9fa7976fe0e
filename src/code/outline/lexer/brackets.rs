//! Pairs brackets, also those around the code in a string or in JSX.

use super::Lexer;
use super::jsx::JsxPlace;
use crate::code::outline::syntax::Quote;
use crate::code::outline::tokens::TokenKind;

/// A closing bracket that does not fit is tried against this many of the open ones.
const MAX_UNCLOSED_BRACKETS: usize = 4;

pub(super) struct OpenBracket {
    token: usize,
    closer: u8,
    /// It interrupts the last of what the lexer has suspended.
    interrupts: bool,
}

/// What goes on after the code that interrupts it.
pub(super) enum Suspended<'a> {
    String(Quote<'a>),
    Jsx(JsxPlace),
}

impl<'a> Lexer<'a> {
    pub(in crate::code::outline) fn is_in_brackets(&self) -> bool {
        !self.open_brackets.is_empty()
    }

    /// Whether the innermost open bracket starts the code in a string.
    pub(in crate::code::outline) fn is_in_interpolation(&self) -> bool {
        self.open_brackets.last().is_some_and(|bracket| bracket.interrupts)
    }

    pub(super) fn open_bracket(&mut self, opener: u8) {
        let closer = match opener {
            b'(' => b')',
            b'[' => b']',
            _ => b'}',
        };
        self.open_brackets.push(OpenBracket { token: self.tokens.len(), closer, interrupts: false });
        self.push(TokenKind::Open, self.at + 1);
    }

    /// Lexes code from here until `closer`, and then goes on with what is suspended.
    pub(super) fn suspend(&mut self, suspended: Suspended<'a>, closer: u8) {
        self.suspended.push(suspended);
        self.open_brackets.push(OpenBracket { token: self.tokens.len(), closer, interrupts: true });
        self.push(TokenKind::Open, self.at);
    }

    pub(super) fn close_bracket(&mut self, closer: u8) {
        let mut innermost = self.open_brackets.iter().rev().take(MAX_UNCLOSED_BRACKETS);
        let Some(unclosed) = innermost.position(|bracket| bracket.closer == closer) else {
            self.outline.is_clean = false;
            return self.push(TokenKind::Operator, self.at + 1);
        };
        self.close_brackets_down_to(self.open_brackets.len() - unclosed);
        let start = self.at;
        let end = if self.is_in_interpolation() { start } else { start + 1 };
        let suspended = self.close_innermost(end);
        self.at = start + 1;
        match suspended {
            Some(Suspended::String(quote)) => self.lex_string(start, quote),
            Some(Suspended::Jsx(place)) => self.lex_jsx_from(place),
            None => {}
        }
    }

    /// Gives the brackets that were left open a partner without text.
    pub(super) fn close_brackets_down_to(&mut self, count: usize) {
        while self.open_brackets.len() > count {
            self.outline.is_clean = false;
            self.close_innermost(self.at);
        }
    }

    fn close_innermost(&mut self, end: usize) -> Option<Suspended<'a>> {
        let bracket = self.open_brackets.pop()?;
        self.push(TokenKind::Close, end);
        self.pair(bracket.token, self.tokens.len() - 1);
        if bracket.interrupts { self.suspended.pop() } else { None }
    }

    /// Makes two tokens a pair of brackets.
    pub(in crate::code::outline) fn pair(&mut self, open: usize, close: usize) {
        for (at, kind) in [(open, TokenKind::Open), (close, TokenKind::Close)] {
            self.tokens[at].kind = kind;
            self.tokens[at].distance = (close - open) as u32;
        }
    }
}
