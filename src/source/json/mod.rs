//! Strict JSON (RFC 8259) to a [`Node`] tree.
//!
//! serde_json gives no place for a value and keeps the last of two equal keys. Findings need
//! places, and a key that is dropped would leave part of an input unchecked.

mod partial;
#[cfg(all(feature = "fsm", not(first_load)))]
pub(crate) mod scan;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

pub(crate) use self::partial::{Unwanted, parse_json_without};
use super::escapes::{escape, plain_length};
use super::tree::{Member, is_same_key};
use super::{Node, ParseError, ParseErrors, Span, Value};
use crate::limits::MAX_NESTING;
use crate::util::wording::quoted;

/// Up to this many keys, comparing each with those before it is faster than a set.
const FEW_KEYS: usize = 16;

/// Parses `text[range]`. Duplicate keys are errors that still leave a tree; a syntax error leaves none.
pub(crate) fn parse_json<'a>(
    text: &'a str,
    range: Range<usize>,
    errors: &mut ParseErrors,
) -> Option<Node<'a>> {
    let mut parser = Parser { text: &text[..range.end], start: range.start, at: range.start, errors };
    parser.document().map_err(|error| errors.add(|| error)).ok()
}

pub(super) fn report_duplicate_keys(members: &[Member], errors: &mut ParseErrors) {
    let mut seen = BTreeSet::new();
    for (index, member) in members.iter().enumerate() {
        let repeated = if members.len() <= FEW_KEYS {
            members[..index].iter().any(|earlier| is_same_key(&earlier.key, &member.key))
        } else {
            !seen.insert(&member.key)
        };
        if repeated {
            errors.add(|| {
                let message = format!("the key {} appears twice in one object", quoted(&member.key));
                ParseError::new(
                    member.key_span,
                    message,
                    "Keep one: readers disagree on which of them counts.",
                )
            });
        }
    }
}

/// What the grammar allows at the place of a syntax error.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Expected {
    Value,
    Key,
    Colon,
    CommaOrBrace,
    CommaOrBracket,
    End,
}

impl Expected {
    fn name(self) -> &'static str {
        match self {
            Self::Value => "a JSON value",
            Self::Key => "a key in double quotes",
            Self::Colon => "`:`",
            Self::CommaOrBrace => "`,` or `}`",
            Self::CommaOrBracket => "`,` or `]`",
            Self::End => "the end of the document",
        }
    }
}

struct Parser<'a, 'r> {
    text: &'a str,
    start: usize,
    at: usize,
    errors: &'r mut ParseErrors,
}

impl<'a> Parser<'a, '_> {
    fn document(&mut self) -> Result<Node<'a>, ParseError> {
        let start = self.start;
        if self.peek_token().is_none() {
            return Err(ParseError::new(start..start, "the input is empty", "Give a JSON document."));
        }
        let root = self.node(0)?;
        match self.peek_token() {
            None => Ok(root),
            Some(_) => Err(self.unexpected(Expected::End)),
        }
    }

    fn node(&mut self, depth: usize) -> Result<Node<'a>, ParseError> {
        let first = self.peek_token();
        let start = self.at;
        let value = match first {
            Some(b'{' | b'[') if depth == MAX_NESTING => {
                let message = format!("objects and lists are nested deeper than the limit of {MAX_NESTING}");
                return Err(ParseError::new(start..start + 1, message, "Flatten this part of the document."));
            }
            Some(b'{') => {
                let members = self.sequence(b'}', |parser| parser.member(depth + 1))?;
                report_duplicate_keys(&members, self.errors);
                Value::Object(members)
            }
            Some(b'[') => Value::List(self.sequence(b']', |parser| parser.node(depth + 1))?),
            Some(b'"') => Value::Text(self.string()?),
            Some(b'-' | b'0'..=b'9') => Value::Number(self.number()?),
            _ => self.literal()?,
        };
        Ok(Node { span: (start..self.at).into(), value })
    }

    /// The items of a list or the members of an object, from its opening bracket to `close`.
    fn sequence<T>(
        &mut self,
        close: u8,
        item: impl Fn(&mut Self) -> Result<T, ParseError>,
    ) -> Result<Vec<T>, ParseError> {
        let open = self.at;
        self.at += 1;
        let mut items = Vec::new();
        while self.peek_token() != Some(close) {
            if !items.is_empty() {
                self.comma(close)?;
            }
            // A log has many flat records, so the outermost object starts with room for a typical one.
            if items.len() == items.capacity()
                && items.try_reserve(if open == self.start { 12 } else { 1 }).is_err()
            {
                let help = "Give the host more memory, or split the input.";
                return Err(ParseError::new(
                    open..open + 1,
                    "the host has no memory left to read the input",
                    help,
                ));
            }
            items.push(item(self)?);
        }
        self.at += 1;
        Ok(items)
    }

    #[inline(always)]
    fn comma(&mut self, close: u8) -> Result<(), ParseError> {
        let comma = self.at;
        self.expect(b',', if close == b'}' { Expected::CommaOrBrace } else { Expected::CommaOrBracket })?;
        if self.peek_token() == Some(close) {
            let message = format!("JSON allows no comma before `{}`", close as char);
            return Err(ParseError::new(comma..comma + 1, message, "Remove this comma."));
        }
        Ok(())
    }

    #[inline(always)]
    fn member(&mut self, depth: usize) -> Result<Member<'a>, ParseError> {
        let (key, key_span) = self.key()?;
        Ok(Member { key, key_span, node: self.node(depth)? })
    }

    /// A member's key, and the colon after it.
    #[inline(always)]
    fn key(&mut self) -> Result<(Cow<'a, str>, Span), ParseError> {
        if self.peek_token() != Some(b'"') {
            return Err(self.unexpected(Expected::Key));
        }
        let start = self.at;
        let key = self.string()?;
        let key_span = (start..self.at).into();
        self.expect(b':', Expected::Colon)?;
        Ok((key, key_span))
    }

    #[inline(always)]
    fn string(&mut self) -> Result<Cow<'a, str>, ParseError> {
        let (first, bytes) = (self.at + 1, self.text.as_bytes());
        let end = first + plain_length(&bytes[first..]);
        if bytes.get(end) != Some(&b'"') {
            return self.escaped_string();
        }
        self.at = end + 1;
        Ok(Cow::Borrowed(&self.text[first..end]))
    }

    fn escaped_string(&mut self) -> Result<Cow<'a, str>, ParseError> {
        let (start, bytes) = (self.at, self.text.as_bytes());
        let mut unescaped = String::new();
        let (mut copied, mut end) = (start + 1, start + 1);
        loop {
            end += plain_length(&bytes[end..]);
            match bytes.get(end) {
                Some(b'"') => break,
                Some(b'\\') if end + 1 < bytes.len() => {
                    let (character, length) = escape(&bytes[end..], self.errors.mends_surrogates).ok_or_else(|| {
                        let help = "Write a backslash as `\\\\`. `\\u` takes four hex digits, and a surrogate needs its other half.";
                        ParseError::new(end..self.text.ceil_char_boundary(end + 2), "this string has an escape that JSON does not know", help)
                    })?;
                    let is_first_escape = copied == start + 1;
                    if is_first_escape {
                        unescaped.reserve((bytes.len() - copied).min(256));
                    }
                    unescaped += &self.text[copied..end];
                    unescaped.push(character);
                    end += length;
                    copied = end;
                }
                None | Some(b'\n' | b'\r' | b'\\') => {
                    let help = "Close it with `\"`. Inside a string, write a line break as `\\n`.";
                    return Err(ParseError::new(start..end, "this string is not closed on its line", help));
                }
                Some(byte) => {
                    let help = format!("Write it as `\\u{byte:04x}`.");
                    return Err(ParseError::new(
                        end..end + 1,
                        "a string holds a tab or another control character",
                        help,
                    ));
                }
            }
        }
        self.at = end + 1;
        let rest = &self.text[copied..end];
        Ok(Cow::Owned(unescaped + rest))
    }

    fn number(&mut self) -> Result<f64, ParseError> {
        let (start, word) = (self.at, self.word());
        self.at += word.len();
        // Most numbers are small counts, which need no float parser.
        if let Ok(count) = word.parse::<u32>()
            && (word == "0" || !word.starts_with(['0', '+']))
        {
            return Ok(count.into());
        }
        // serde_json knows the grammar, but only the standard library rounds as JavaScript does.
        let is_json = serde_json::from_str::<serde::de::IgnoredAny>(word).is_ok();
        word.parse().ok().filter(|number: &f64| is_json && number.is_finite()).ok_or_else(|| {
            let help = "Write it like `12`, `-0.5` or `1e3`, or put it in double quotes if it is text.";
            ParseError::new(
                start..self.at,
                format!("{} is not a number that JSON can hold", quoted(word)),
                help,
            )
        })
    }

    fn literal(&mut self) -> Result<Value<'a>, ParseError> {
        let word = self.word();
        let value = match word {
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            "null" => Value::Null,
            _ => return Err(self.unexpected(Expected::Value)),
        };
        self.at += word.len();
        Ok(value)
    }

    /// The number, literal or bare word at the cursor, which does not move.
    fn word(&self) -> &'a str {
        let rest = &self.text[self.at..];
        let plain = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
        if matches!(rest.as_bytes().get(plain), Some(b',' | b'}' | b']')) {
            return &rest[..plain];
        }
        let ends_word = |character: char| !character.is_alphanumeric() && !"+-._".contains(character);
        &rest[..rest.find(ends_word).unwrap_or(rest.len())]
    }

    /// Skips white space, and gives the byte after it.
    #[inline(always)]
    fn peek_token(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        while matches!(bytes.get(self.at), Some(b' ' | b'\t' | b'\n' | b'\r')) {
            self.at += 1;
        }
        bytes.get(self.at).copied()
    }

    #[inline(always)]
    fn expect(&mut self, byte: u8, expected: Expected) -> Result<(), ParseError> {
        if self.peek_token() != Some(byte) {
            return Err(self.unexpected(expected));
        }
        self.at += 1;
        Ok(())
    }

    fn unexpected(&self, expected: Expected) -> ParseError {
        let wanted = expected.name();
        let Some(first) = self.text[self.at..].chars().next() else {
            let end = self.text.trim_end().len();
            let help = "The document was cut off, or a closing bracket is missing.";
            return ParseError::new(end..end, format!("expected {wanted}, but the input ends"), help);
        };
        let found = &self.text[self.at..self.at + self.word().len().max(first.len_utf8())];
        let shown = if first.is_whitespace() { format!("U+{:04X}", first as u32) } else { quoted(found) };
        let starts_document = self.text[..self.at].trim().is_empty();
        let help = if first.is_whitespace() {
            "It looks like a space but is not one. Replace it with a plain space."
        } else if first == '/' {
            "JSON has no comments. Put the note under a key that starts with `_`."
        } else if starts_document {
            "Give JSON alone, or Markdown with the JSON in a fenced block."
        } else if matches!(first, '\'' | '“' | '”' | '‘' | '’') {
            "JSON strings take straight double quotes."
        } else if matches!(found, "True" | "False" | "None" | "TRUE" | "FALSE" | "NULL") {
            "JSON spells these `true`, `false` and `null`."
        } else if matches!(expected, Expected::CommaOrBrace | Expected::CommaOrBracket) {
            "A comma or a closing bracket is missing before this."
        } else if expected == Expected::End {
            "Remove what follows the document, or the bracket that closes it early."
        } else if first.is_alphabetic() {
            "Put text in double quotes."
        } else {
            "Mend the JSON here."
        };
        ParseError::new(self.at..self.at + found.len(), format!("expected {wanted}, but found {shown}"), help)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PIECES: &[&str] = &[
        "{",
        "}",
        "[",
        "]",
        "[",
        "]",
        ",",
        ":",
        " ",
        "\n",
        "\"a\":",
        "\"é\"",
        "\"",
        "\\",
        "\"\\n\"",
        "\"\\ud83d\\ude00\"",
        "\"\\ud83d\"",
        "\"\\u00e9\\/ is longer than a word\\\\",
        "\\u+123",
        "0",
        "1",
        "-",
        ".5",
        "e2",
        "true",
        "null",
        "\t",
        "日",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn accepts_what_serde_json_accepts(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..6)) {
            for text in [pieces.concat(), format!("[{}]", pieces.concat()), format!("{{\"b\":{}}}", pieces.concat())] {
                let ours = parse_json(&text, 0..text.len(), &mut ParseErrors::default());
                let theirs = serde_json::from_str::<serde_json::Value>(&text).ok();
                prop_assert_eq!(ours.is_some(), theirs.is_some(), "{}", text);
                if let (Some(ours), false) = (ours, text.contains(['e', '-'])) {
                    prop_assert_eq!(Some(ours.to_json()), theirs);
                }
            }
        }
    }
}
