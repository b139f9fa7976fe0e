//! Lexes JSX. The reader sees an element as literals, with the code in its braces between them.

use super::brackets::Suspended;
use super::{Lexer, is_name_byte};
use crate::code::outline::Call;
use crate::code::outline::tokens::TokenKind;

#[derive(Clone, Copy)]
pub(super) struct JsxPlace {
    open_elements: usize,
    /// Among the attributes, and not among the children.
    is_in_tag: bool,
}

impl Lexer<'_> {
    /// Lexes the element that starts here.
    pub(in crate::code::outline) fn lex_jsx(&mut self) {
        self.push(TokenKind::Literal, self.at + 1);
        self.lex_tag_name();
        self.lex_jsx_from(JsxPlace { open_elements: 1, is_in_tag: true });
    }

    pub(super) fn lex_jsx_from(&mut self, mut place: JsxPlace) {
        while place.open_elements > 0 {
            if !place.is_in_tag {
                self.lex_jsx_text();
            }
            match self.rest() {
                [] => {
                    self.outline.is_clean = false;
                    return;
                }
                [b'{', ..] => {
                    self.at += 1;
                    self.starts_line = false;
                    return self.suspend(Suspended::Jsx(place), b'}');
                }
                [b'<', b'/', ..] => {
                    self.at += self.count_from(self.at, |byte| byte != b'>');
                    self.at = self.bytes.len().min(self.at + 1);
                    place = JsxPlace { open_elements: place.open_elements - 1, is_in_tag: false };
                }
                [b'<', ..] => {
                    self.at += 1;
                    self.lex_tag_name();
                    place = JsxPlace { open_elements: place.open_elements + 1, is_in_tag: true };
                }
                [b'/', b'>', ..] => {
                    self.at += 2;
                    place = JsxPlace { open_elements: place.open_elements - 1, is_in_tag: false };
                }
                [b'>', ..] => {
                    self.at += 1;
                    place.is_in_tag = false;
                }
                &[mark @ (b'"' | b'\''), ..] => {
                    let length = memchr::memchr(mark, self.bytes_from(self.at + 1));
                    let end = length.map_or(self.bytes.len(), |length| self.at + length + 2);
                    self.outline.strings.push(self.at..end);
                    self.at = end;
                }
                [b'/', ..] if self.lex_comment() => {}
                _ => self.at += 1,
            }
        }
        self.starts_line = false;
        self.push(TokenKind::Literal, self.at);
    }

    fn lex_jsx_text(&mut self) {
        let length = self.count_from(self.at, |byte| !matches!(byte, b'<' | b'{'));
        let text = self.rest()[..length].trim_ascii_start();
        let start = self.at + length - text.len();
        if !text.is_empty() {
            self.outline.strings.push(start..start + text.trim_ascii_end().len());
        }
        self.at += length;
    }

    /// Lexes what follows the `<` of an opening tag. A component counts as called, and an element of HTML does not.
    pub(in crate::code::outline) fn lex_tag_name(&mut self) {
        let mut call = Call { name: self.at..self.name_end(self.at), receiver: None };
        while self.byte(call.name.end) == b'.' && is_name_byte(self.byte(call.name.end + 1)) {
            let start = call.name.end + 1;
            call = Call { name: start..self.name_end(start), receiver: Some(call.name) };
        }
        self.at = call.name.end;
        if call.receiver.is_some() || self.byte(call.name.start).is_ascii_uppercase() {
            self.outline.calls.push(call);
        }
        let mut depth = 0;
        while (depth > 0 || self.peek(0) == b'<') && self.at < self.bytes.len() {
            match self.peek(0) {
                b'<' => depth += 1,
                b'>' if self.byte_before() != b'=' => depth -= 1,
                _ => {}
            }
            self.at += 1;
        }
    }
}
