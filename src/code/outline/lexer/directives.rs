//! Lexes the lines of a preprocessor.
//!
//! A directive may stand in the middle of a declaration. So its tokens are kept apart and put after all others, each
//! directive between a `#` and a closing bracket without text.

use std::mem::swap;

use super::Lexer;
use super::brackets::OpenBracket;
use crate::code::outline::tokens::{Token, TokenKind};

#[derive(Default)]
pub(super) struct Directives {
    /// While a directive is lexed, these two change places with those of the code.
    tokens: Vec<Token>,
    open_brackets: Vec<OpenBracket>,
    current: Option<Directive>,
    /// For each `#if` that is open, how many brackets were open at it.
    conditionals: Vec<usize>,
    /// The number of conditionals that were open when a branch began to be left out.
    left_out_at: Option<usize>,
}

/// Lines whose tokens go to the directives' list.
struct Directive {
    first_token: usize,
    /// Whether the code was clean before it. A macro need not close its brackets.
    was_clean: bool,
}

impl Lexer<'_> {
    /// Starts a directive if its `#` is here.
    pub(in crate::code::outline) fn lex_directive(&mut self) -> bool {
        if !self.starts_line {
            return false;
        }
        self.end_directive();
        let word_start = self.at + 1 + self.count_from(self.at + 1, |byte| matches!(byte, b' ' | b'\t'));
        let word_end = self.name_end(word_start);
        let word = &self.bytes[word_start..word_end];
        self.follow_conditional(word);
        self.start_directive(self.at + 1);
        self.at = word_start;
        match word {
            // The rest of these is prose.
            b"error" | b"warning" | b"region" | b"endregion" | b"pragma" => self.skip_prose(),
            b"include" | b"import" => {
                self.push(TokenKind::Name, word_end);
                self.at += self.count_from(self.at, |byte| matches!(byte, b' ' | b'\t'));
                let length = self.count_from(self.at, |byte| !matches!(byte, b'>' | b'\n'));
                if self.peek(0) == b'<' && self.peek(length) == b'>' {
                    self.push_string(self.at + length + 1);
                }
            }
            _ => {}
        }
        true
    }

    /// Goes on at the end of the directive, or at a comment in it.
    fn skip_prose(&mut self) {
        loop {
            match self.rest() {
                [] | [b'\n', ..] | [b' ' | b'\t', b'/', b'/' | b'*', ..] => return,
                [b'\\', b'\r', b'\n', ..] => self.at += 3,
                [b'\\', b'\n', ..] => self.at += 2,
                _ => self.at += 1,
            }
        }
    }

    /// Branches that each open the same bracket cannot all be read. If the first leaves the number of open brackets
    /// changed, the lines of the others are treated as directives, which hides them from the reader.
    fn follow_conditional(&mut self, word: &[u8]) {
        let Directives { conditionals, left_out_at, .. } = &mut self.directives;
        let depth = self.open_brackets.len();
        let is_unbalanced = conditionals.last().is_some_and(|&before| before != depth);
        match word {
            b"if" | b"ifdef" | b"ifndef" => conditionals.push(depth),
            b"else" | b"elif" | b"elseif" | b"elifdef" | b"elifndef"
                if is_unbalanced && left_out_at.is_none() =>
            {
                *left_out_at = Some(conditionals.len());
                self.outline.may_generate_names = true;
            }
            b"endif" => {
                if *left_out_at == Some(conditionals.len()) {
                    *left_out_at = None;
                }
                conditionals.pop();
            }
            _ => {}
        }
    }

    /// Hides the line that starts here, if it is in a branch that is left out.
    pub(super) fn start_line_of_branch(&mut self) {
        if self.directives.left_out_at.is_some() {
            self.start_directive(self.at);
            self.starts_line = true;
        }
    }

    fn start_directive(&mut self, mark_end: usize) {
        self.swap_with_directives();
        self.directives.current =
            Some(Directive { first_token: self.tokens.len(), was_clean: self.outline.is_clean });
        self.push(TokenKind::Open, mark_end);
    }

    /// Ends the directive of this line, if it has one.
    pub(super) fn end_directive(&mut self) {
        let Some(directive) = self.directives.current.take() else { return };
        self.close_brackets_down_to(0);
        self.push(TokenKind::Close, self.at);
        self.pair(directive.first_token, self.tokens.len() - 1);
        self.outline.is_clean = directive.was_clean;
        self.swap_with_directives();
    }

    fn swap_with_directives(&mut self) {
        swap(&mut self.tokens, &mut self.directives.tokens);
        swap(&mut self.open_brackets, &mut self.directives.open_brackets);
    }

    pub(super) fn append_directives(&mut self) {
        self.outline.is_clean &= self.directives.conditionals.is_empty();
        if !self.directives.tokens.is_empty() {
            // A closing bracket keeps an unfinished statement from running on into them.
            self.push(TokenKind::Close, self.at);
            self.tokens.append(&mut self.directives.tokens);
        }
    }
}
