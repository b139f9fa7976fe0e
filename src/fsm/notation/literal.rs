//! JavaScript's object literals, read and never run. Any other expression is only text.

use super::words::place;
use crate::source::ParseError;

/// An expression, as a slice of the document.
#[derive(Clone, Copy)]
pub(super) struct Js<'a> {
    pub document: &'a str,
    pub text: &'a str,
}

pub(super) struct Member<'a> {
    pub key: String,
    pub written_key: &'a str,
    pub value: Js<'a>,
}

/// Where the comment, string or regular expression that starts at `at` ends. `last` is the mark before it.
fn token_end(text: &str, at: usize, last: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    let until = |end: &str| text[at + 2..].find(end).map_or(text.len(), |length| at + 2 + length + end.len());
    match (bytes[at], bytes.get(at + 1)) {
        (b'/', Some(b'/')) => Some(until("\n")),
        (b'/', Some(b'*')) => Some(until("*/")),
        (mark @ (b'"' | b'\'' | b'`' | b'/'), _) if mark != b'/' || b"(,=:[!&|?{;".contains(&last) => {
            let (mut end, mut is_in_class) = (at + 1, false);
            while end < bytes.len() && (bytes[end] != mark || is_in_class) {
                match bytes[end] {
                    b'\\' => end += 1,
                    b'\n' if mark != b'`' => return None,
                    b'[' | b']' if mark == b'/' => is_in_class = bytes[end] == b'[',
                    _ => {}
                }
                end += 1;
            }
            (end < bytes.len()).then_some(end + 1)
        }
        _ => None,
    }
}

/// The pieces between the commas inside the bracket that `text` starts with, and what follows its partner.
fn pieces<'a>(document: &'a str, text: &'a str) -> Result<(Vec<Js<'a>>, &'a str), ParseError> {
    let bytes = text.as_bytes();
    // Where each bracket is that is still open.
    let mut open = vec![0];
    let mut found = Vec::new();
    // Where the piece that is being read starts and ends.
    let mut piece = None::<(usize, usize)>;
    let mut at = 1;
    let mut last = bytes[0];
    while let (Some(&mark), Some(&opener)) = (bytes.get(at), open.last()) {
        let token = token_end(text, at, last);
        let is_comment = token.is_some() && mark == b'/' && matches!(bytes[at + 1], b'/' | b'*');
        let end = token.unwrap_or(at + 1);
        if is_comment || mark.is_ascii_whitespace() {
            at = end;
            continue;
        }
        // The commas in `assign<A, B>(…)` divide nothing.
        let is_generic = mark == b'<'
            && bytes[at - 1].is_ascii_alphabetic()
            && bytes.get(at + 1).is_some_and(|next| next.is_ascii_uppercase() || *next == b'{');
        match mark {
            b'(' | b'[' | b'{' => open.push(at),
            b'<' if is_generic => open.push(at),
            b'>' if bytes[opener] == b'<' && last != b'=' => _ = open.pop(),
            b')' | b']' | b'}' => {
                open.truncate(open.iter().rposition(|&opener| bytes[opener] != b'<').unwrap_or(0) + 1);
                let opener = open.pop().unwrap_or(0);
                if ![b"()", b"[]", b"{}"].contains(&&[bytes[opener], mark]) {
                    let message =
                        format!("this `{}` closes a `{}`", char::from(mark), char::from(bytes[opener]));
                    return Err(ParseError::new(
                        place(document, &text[at..end]),
                        message,
                        "Look for a bracket that is missing before it.",
                    ));
                }
            }
            _ => {}
        }
        if open.is_empty() || (mark == b',' && open.len() == 1) {
            if let Some((start, end)) = piece.take() {
                found.push(Js { document, text: &text[start..end] });
            }
        } else {
            piece = Some((piece.map_or(at, |(start, _)| start), end));
        }
        at = end;
        last = mark;
    }
    match open.last() {
        Some(&opener) => Err(ParseError::new(
            place(document, &text[opener..=opener]),
            "this bracket is never closed",
            "Give the whole machine.",
        )),
        None => Ok((found, text[at..].trim_start())),
    }
}

impl<'a> Js<'a> {
    pub(super) fn range(self) -> std::ops::Range<usize> {
        place(self.document, self.text)
    }

    /// The pieces inside the bracket that it starts with, whatever follows.
    pub(super) fn opening(self) -> Result<Vec<Self>, ParseError> {
        Ok(pieces(self.document, self.text)?.0)
    }

    /// The expression up to the bracket that closes the one that it starts with.
    pub(super) fn closed(self) -> Result<Self, ParseError> {
        let rest = pieces(self.document, self.text)?.1;
        Ok(Self { text: self.text[..self.text.len() - rest.len()].trim_end(), ..self })
    }

    fn bracketed(self, open: char) -> Option<Vec<Self>> {
        let (found, rest) = self.text.starts_with(open).then(|| pieces(self.document, self.text).ok())??;
        is_type(rest).then_some(found)
    }

    pub(super) fn items(self) -> Option<Vec<Self>> {
        self.bracketed('[')
    }

    /// The items of a list, or else the expression itself.
    pub(super) fn one_or_more(self) -> Vec<Self> {
        self.items().unwrap_or_else(|| vec![self])
    }

    /// The members of an object. The key of `...rest` is `...`. A method, and a name alone, are their own value.
    pub(super) fn members(self) -> Option<Vec<Member<'a>>> {
        let member = |piece: Self| {
            let text = piece.text;
            let key_end = match text.as_bytes()[0] {
                b'[' => piece.closed().map_or(text.len(), |key| key.text.len()),
                b'.' if text.starts_with("...") => 3,
                _ => token_end(text, 0, b' ')
                    .unwrap_or_else(|| text.find([':', '(', ' ', '\t', '\n', '\r']).unwrap_or(text.len())),
            };
            let (written_key, rest) = text.split_at(key_end);
            let key = Self { text: written_key, ..piece };
            let key = key.items().and_then(|items| items.first().copied()).unwrap_or(key);
            let value = rest
                .trim_start()
                .strip_prefix(':')
                .map_or(piece, |value| Self { text: without_comments(value), ..piece });
            Member { key: key.string().unwrap_or_else(|| key.words()), written_key, value }
        };
        Some(self.bracketed('{')?.into_iter().map(member).collect())
    }

    pub(super) fn get(self, key: &str) -> Option<Self> {
        self.members()?.into_iter().find(|member| member.key == key).map(|member| member.value)
    }

    pub(super) fn string(self) -> Option<String> {
        let end = self.text.starts_with(['"', '\'', '`']).then(|| token_end(self.text, 0, b' '))??;
        let inner = Some(&self.text[1..end - 1]).filter(|inner| {
            is_type(self.text[end..].trim_start()) && !(self.text.starts_with('`') && inner.contains("${"))
        })?;
        let as_json = format!("\"{}\"", inner.replace("\\'", "'").replace("\\\"", "\"").replace('"', "\\\""));
        Some(
            serde_json::from_str(&self.text[..end])
                .or_else(|_| serde_json::from_str(&as_json))
                .unwrap_or_else(|_| inner.to_owned()),
        )
    }

    /// A string, or a constant such as `States.Idle`, which stands for itself.
    pub(super) fn name(self) -> Option<String> {
        let is_constant = self.text.chars().all(|mark| mark.is_alphanumeric() || "_$.".contains(mark));
        self.string().or_else(|| (is_constant && !self.text.is_empty()).then(|| self.text.to_owned()))
    }

    /// The function's name and its arguments.
    pub(super) fn call(self) -> Option<(&'a str, Vec<Self>)> {
        let (function, rest) = self.text.split_at(self.text.find('(')?);
        Some((function.rsplit('.').next()?.trim(), Self { text: rest, ..self }.bracketed('(')?))
    }

    /// The expression's text on one line.
    pub(super) fn words(self) -> String {
        self.text.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// Whether what follows an expression is nothing, or only a TypeScript assertion of its type.
fn is_type(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with("as ") || rest.starts_with("satisfies ")
}

pub(super) fn without_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        match (text.starts_with("//") || text.starts_with("/*")).then(|| token_end(text, 0, b' ')).flatten() {
            Some(end) => text = &text[end..],
            None => return text,
        }
    }
}
