//! Lexes strings, heredocs and regular expressions.

use super::brackets::Suspended;
use super::{Lexer, is_name_byte};
use crate::code::outline::syntax::{Ending, Escape, Quote};
use crate::code::outline::tokens::TokenKind;

impl<'a> Lexer<'a> {
    /// The language's way to write a string that starts here.
    pub(in crate::code::outline) fn quote_here(&self) -> Option<Quote<'static>> {
        let rest = self.rest();
        let fitting = self.syntax.quotes.iter().filter(|quote| starts_with(rest, quote.open));
        fitting.max_by_key(|quote| quote.open.len()).copied()
    }

    /// Lexes a string if one starts here.
    pub(super) fn lex_quote(&mut self) -> bool {
        let Some(quote) = self.quote_here() else { return false };
        self.lex_prefixed_string(self.at, quote);
        true
    }

    /// Lexes a string that starts here and has its opening mark at `mark`.
    pub(in crate::code::outline) fn lex_prefixed_string(&mut self, mark: usize, quote: Quote<'a>) {
        let start = self.at;
        self.at = mark + quote.open.len();
        self.lex_string(start, quote);
    }

    /// Lexes the inside of a string from here to its end or to the code in it. Its token starts at `start`.
    pub(super) fn lex_string(&mut self, start: usize, mut quote: Quote<'a>) {
        let is_heredoc = matches!(quote.ending, Ending::OwnLine | Ending::LineStart);
        let mut at = self.at;
        self.at = start;
        loop {
            at += self.count_from(at, |byte| byte == b' ' || byte.is_ascii_alphanumeric());
            let rest = self.bytes_from(at);
            match rest {
                [] => return self.give_up_string(self.bytes.len(), quote),
                [b'\n', ..] if quote.ending == Ending::SameLine => return self.give_up_string(at, quote),
                [b'\n', ..] if is_heredoc => match self.heredoc_end(at + 1, quote) {
                    Some(end) => return self.push_string_part(end, quote),
                    None => at += 1,
                },
                // Where a lone brace starts code, two stand for one, and a backslash does not escape it.
                [b'{', b'{', ..] if quote.interpolation == "{" => at += 2,
                [b'\\', b'{', ..] if quote.interpolation == "{" => at += 1,
                _ if starts_with(rest, quote.interpolation) => return self.interpolate(at, quote),

                [b'\\', b'\r', b'\n', ..] if quote.escape == Escape::Backslash && !is_heredoc => at += 3,
                [b'\\', b'\n', ..] if is_heredoc => at += 1,
                [b'\\', ..] if quote.escape == Escape::Backslash => at += 2,
                _ if !is_heredoc && starts_with(rest, quote.close) => {
                    at += quote.close.len();
                    match &mut quote.ending {
                        Ending::Balanced(depth) if *depth > 0 => *depth -= 1,
                        _ if quote.escape == Escape::Doubling
                            && starts_with(self.bytes_from(at), quote.close) =>
                        {
                            at += quote.close.len();
                        }
                        _ => return self.push_string_part(self.after_extra_quotes(at, quote), quote),
                    }
                }
                _ => {
                    if let Ending::Balanced(depth) = &mut quote.ending {
                        *depth += u32::from(starts_with(rest, quote.open));
                    }
                    at += 1;
                }
            }
        }
    }

    fn is_escaped(&self, at: usize, quote: Quote) -> bool {
        let backslashes = self.bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count();
        quote.escape == Escape::Backslash && backslashes % 2 == 1
    }

    /// A string without escapes that ends in a quote has four in a row.
    fn after_extra_quotes(&self, at: usize, quote: Quote) -> usize {
        let may_have_more = quote.close == "\"\"\"" && quote.escape == Escape::None;
        if may_have_more { at + self.count_from(at, |byte| byte == b'"') } else { at }
    }

    fn interpolate(&mut self, mark: usize, quote: Quote<'a>) {
        // The `$` of PHP's `{$` belongs to the code.
        self.push_string_part(mark + quote.interpolation.trim_end_matches('$').len(), quote);
        let closer = if quote.interpolation.ends_with('(') { b')' } else { b'}' };
        self.suspend(Suspended::String(quote), closer);
    }

    /// The end of a heredoc's tag, if the line that starts here has it.
    fn heredoc_end(&self, line: usize, quote: Quote) -> Option<usize> {
        let tag = line + self.count_from(line, |byte| matches!(byte, b' ' | b'\t'));
        let end = tag + quote.close.len();
        let is_whole = match quote.ending {
            Ending::OwnLine => matches!(self.byte(end), 0 | b'\r' | b'\n'),
            _ => !is_name_byte(self.byte(end)),
        };
        if is_whole && starts_with(self.bytes_from(tag), quote.close) { Some(end) } else { None }
    }

    /// Deals with a string that is still open at `end`. An apostrophe in prose should not hide the rest of its line.
    fn give_up_string(&mut self, end: usize, quote: Quote) {
        self.outline.is_clean = false;
        if quote.ending == Ending::SameLine
            && quote.open == "'"
            && self.peek(0) == b'\''
            && self.at >= self.searched_until
        {
            self.searched_until = end;
            self.push(TokenKind::Literal, self.at + 1);
        } else {
            self.push_string(end);
        }
    }

    /// As [`Self::push_string`], but the variables in it are left out of the outline's strings.
    fn push_string_part(&mut self, end: usize, quote: Quote) {
        let mut start = self.at;
        if quote.has_variables {
            for dollar in memchr::memchr_iter(b'$', &self.bytes[self.at..end]).map(|offset| self.at + offset)
            {
                let first = self.byte(dollar + 1);
                if dollar > start
                    && (first.is_ascii_alphabetic() || first == b'_')
                    && !self.is_escaped(dollar, quote)
                {
                    self.outline.strings.push(start..dollar);
                    start = self.name_end(dollar).min(end);
                }
            }
        }
        self.outline.strings.push(start..end);
        self.push(TokenKind::String, end);
    }

    /// Adds a string from here to `end`, and goes on after it.
    pub(in crate::code::outline) fn push_string(&mut self, end: usize) {
        self.outline.strings.push(self.at..end);
        self.push(TokenKind::String, end);
    }

    /// Lexes a string that starts here, has its text from `inside` on, and has neither escapes nor code in it.
    pub(in crate::code::outline) fn lex_raw_string(&mut self, inside: usize, close: &[u8]) {
        let end = self.find(inside, close).map(|at| at + close.len());
        self.outline.is_clean &= end.is_some();
        self.push_string(end.unwrap_or(self.bytes.len()));
    }

    /// Lexes a `'x'` if one starts here, in a language that has other uses for the apostrophe.
    pub(in crate::code::outline) fn lex_character(&mut self) -> bool {
        let character = self.text.get(self.at + 1..).and_then(|rest| rest.chars().next());
        let is_character =
            character.is_some_and(|first| first == '\\' || self.peek(1 + first.len_utf8()) == b'\'');
        if is_character {
            self.lex_prefixed_string(self.at, Quote::SINGLE);
        }
        is_character
    }

    /// Lexes the format of `{value:format}` in a string, if its colon is here.
    pub(in crate::code::outline) fn lex_format(&mut self) -> bool {
        if !self.is_in_interpolation() || self.peek(1) == b':' {
            return false;
        }
        let length = self.count_from(self.at, |byte| !matches!(byte, b'{' | b'}' | b'\n'));
        self.push_string(self.at + length);
        true
    }

    /// Lexes a `/…/` if one starts here and ends on this line.
    pub(in crate::code::outline) fn lex_regular_expression(&mut self) -> bool {
        if self.at < self.searched_until {
            return false;
        }
        let mut is_in_class = false;
        let mut at = self.at + 1;
        while at < self.bytes.len() && self.byte(at) != b'\n' {
            match self.byte(at) {
                b'\\' => at += 1,
                b'[' => is_in_class = true,
                b']' => is_in_class = false,
                b'/' if !is_in_class => {
                    self.push_string(self.name_end(at + 1));
                    return true;
                }
                _ => {}
            }
            at += 1;
        }
        self.searched_until = at;
        false
    }

    /// The tag of a heredoc that is written at `at`, the quote mark around it or zero, and where it ends.
    pub(in crate::code::outline) fn heredoc_tag(&self, at: usize) -> Option<(&'a str, u8, usize)> {
        /// A tag in quotes may have any characters, so the search for its end needs a limit.
        const MAX_TAG_BYTES: usize = 80;
        let (tag, mark, end) = match self.byte(at) {
            mark @ (b'"' | b'\'' | b'`') => {
                let length =
                    self.bytes_from(at + 1).iter().take(MAX_TAG_BYTES).position(|&byte| byte == mark)?;
                (at + 1..at + 1 + length, mark, at + length + 2)
            }
            first if first.is_ascii_alphabetic() || first == b'_' => {
                (at..self.name_end(at), 0, self.name_end(at))
            }
            _ => return None,
        };
        Some((self.text.get(tag)?, mark, end))
    }
}

/// False for an empty mark. Most bytes differ from a mark's first, which is quicker to test than the whole.
fn starts_with(bytes: &[u8], mark: &str) -> bool {
    bytes.first() == mark.as_bytes().first() && !mark.is_empty() && bytes.starts_with(mark.as_bytes())
}
