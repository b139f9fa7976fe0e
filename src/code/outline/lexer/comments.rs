//! Lexes comments.

use super::Lexer;

impl Lexer<'_> {
    /// Lexes a comment if one starts here.
    pub(super) fn lex_comment(&mut self) -> bool {
        let rest = self.rest();
        let starts_word = matches!(self.byte_before(), 0..=b' ' | b';');
        if self.syntax.needs_space_before_comment && !starts_word {
            return false;
        }
        if let Some((open, close)) = self.syntax.block_comment
            && rest.starts_with(open.as_bytes())
        {
            self.lex_block_comment(open.as_bytes(), close.as_bytes());
            return true;
        }
        let is_comment = self.syntax.line_comments.iter().any(|mark| rest.starts_with(mark.as_bytes()));
        if is_comment {
            self.push_comment(self.line_end());
        }
        is_comment
    }

    pub(in crate::code::outline) fn lex_block_comment(&mut self, open: &[u8], close: &[u8]) {
        let mut depth = 1;
        let mut at = self.at + open.len();
        while depth > 0 {
            let Some(offset) = memchr::memchr2(open[0], close[0], self.bytes_from(at)) else {
                self.outline.is_clean = false;
                return self.push_comment(self.bytes.len());
            };
            at += offset;
            let rest = self.bytes_from(at);
            if rest.starts_with(close) {
                depth -= 1;
                at += close.len();
            } else if self.syntax.nests_comments && rest.starts_with(open) {
                depth += 1;
                at += open.len();
            } else {
                at += 1;
            }
        }
        self.starts_line |= self.bytes[self.at..at].contains(&b'\n');
        self.push_comment(at);
    }

    /// Lexes the lines with a star in front with which a fragment from inside a `/* … */` starts.
    pub(super) fn lex_rest_of_block_comment(&mut self) {
        if self.syntax.block_comment != Some(("/*", "*/")) {
            return;
        }
        let mut end = 0;
        for line in self.text.split_inclusive('\n') {
            let content = line.trim();
            if content != "*" && !content.starts_with("* ") && !content.starts_with("*/") {
                break;
            }
            if let Some(close) = line.find("*/") {
                end += close + "*/".len();
                break;
            }
            end += line.len();
        }
        if end > 0 {
            self.at = self.text.len() - self.text.trim_start().len();
            self.push_comment(self.text[..end].trim_end().len());
        }
    }

    /// Adds a comment from here to `end`, and goes on after it.
    pub(in crate::code::outline) fn push_comment(&mut self, end: usize) {
        self.outline.comments.push(self.at..end);
        self.at = end;
    }
}
