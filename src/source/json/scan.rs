//! The fields of a JSON object, one after another and with no tree. A log has millions of small objects.

use std::borrow::Cow;

use super::{Expected, ParseError, ParseErrors, Parser};
use crate::limits::MAX_NESTING;

/// The value of a field.
pub(crate) enum Scanned<'a> {
    /// A string, or a number or a boolean as it is written, so that a long id keeps all its digits.
    Text(Cow<'a, str>),
    Null,
    /// A list, or an object, whose own fields come next.
    Nested,
}

/// Gives `visit` each field of the object that `text` is. A nested one is called `outer.inner`. What is inside a list
/// is only checked.
pub(crate) fn scan_object<'a>(
    text: &'a str,
    path: &mut String,
    visit: &mut dyn FnMut(&str, Scanned<'a>),
) -> Result<(), ParseError> {
    let mut errors = ParseErrors { mends_surrogates: true, ..ParseErrors::default() };
    let mut parser = Parser { text, start: 0, at: 0, errors: &mut errors };
    if parser.peek_token() != Some(b'{') {
        return Err(ParseError::new(0..0, "it is no JSON object", ""));
    }
    path.clear();
    parser.scan_members(1, path, visit)?;
    match parser.peek_token() {
        None => Ok(()),
        Some(_) => Err(parser.unexpected(Expected::End)),
    }
}

impl<'a> Parser<'a, '_> {
    /// `path` has the keys around the object, each with its dot.
    fn scan_members(
        &mut self,
        depth: usize,
        path: &mut String,
        visit: &mut dyn FnMut(&str, Scanned<'a>),
    ) -> Result<(), ParseError> {
        let outer_length = path.len();
        self.at += 1;
        let mut is_first = true;
        while self.peek_token() != Some(b'}') {
            if !is_first {
                self.comma(b'}')?;
            }
            is_first = false;
            let (key, _) = self.key()?;
            let value = self.scan_value(depth)?;
            let is_object = matches!(value, Scanned::Nested) && self.text.as_bytes()[self.at - 1] != b']';
            if outer_length == 0 && !is_object {
                visit(&key, value);
                continue;
            }
            path.push_str(&key);
            visit(path, value);
            if is_object {
                path.push('.');
                self.scan_members(depth + 1, path, visit)?;
            }
            path.truncate(outer_length);
        }
        self.at += 1;
        Ok(())
    }

    /// It stops before an object, and after any other value.
    fn scan_value(&mut self, depth: usize) -> Result<Scanned<'a>, ParseError> {
        let first = self.peek_token();
        let start = self.at;
        match first {
            Some(b'"') => return self.string().map(Scanned::Text),
            Some(b'{') if depth < MAX_NESTING => return Ok(Scanned::Nested),
            Some(b'{' | b'[') => return self.node(depth).map(|_| Scanned::Nested),
            Some(b'-' | b'0'..=b'9') => {
                let is_of_number =
                    |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
                self.at += self.text.as_bytes()[start..].iter().take_while(is_of_number).count();
            }
            _ => _ = self.literal()?,
        }
        Ok(match &self.text[start..self.at] {
            "null" => Scanned::Null,
            word => Scanned::Text(word.into()),
        })
    }
}
