//! The tokens of Graphviz's DOT language.

use crate::source::mermaid::{decoded, without_markup};

/// Gives each token as it is written: a word, a number, a string with its quotation marks, HTML with its outer angle
/// brackets, `->`, `--` or a single mark. A string or a comment that is never closed gives only its first mark.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    pub rest: &'a str,
}

fn is_in_word(mark: char) -> bool {
    mark.is_ascii_alphanumeric() || mark == '_' || !(mark.is_ascii() || mark.is_whitespace())
}

/// The length of the string with which a text starts.
fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    for (at, mark) in text.bytes().enumerate().skip(1) {
        if mark == b'"' && !is_escaped {
            return Some(at + 1);
        }
        is_escaped = mark == b'\\' && !is_escaped;
    }
    None
}

/// The length of `"one" + "another"`, which is one string.
fn joined_length(text: &str) -> Option<usize> {
    let mut end = string_length(text)?;
    while let Some(next) = text[end..].trim_start().strip_prefix('+').map(str::trim_start)
        && next.starts_with('"')
    {
        end = text.len() - next.len() + string_length(next)?;
    }
    Some(end)
}

fn html_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, mark) in text.bytes().enumerate() {
        match mark {
            b'<' => depth += 1,
            b'>' if depth == 1 => return Some(at + 1),
            b'>' => depth -= 1,
            _ => {}
        }
    }
    None
}

impl<'a> Tokens<'a> {
    fn skip_comments(&mut self) {
        loop {
            // In a Markdown quotation, each line starts with `>`.
            let after_spaces = self.rest.trim_start();
            let starts_line = self.rest[..self.rest.len() - after_spaces.len()].contains('\n');
            self.rest = after_spaces;
            if starts_line {
                self.rest = self.rest.trim_start_matches(|mark: char| mark == '>' || mark.is_whitespace());
            }
            if self.rest.starts_with('#') || self.rest.starts_with("//") {
                self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
            } else if let Some((_, after)) =
                self.rest.strip_prefix("/*").and_then(|rest| rest.split_once("*/"))
            {
                self.rest = after;
            } else {
                return;
            }
        }
    }

    /// The next token, which is empty at the end.
    pub(super) fn take(&mut self) -> &'a str {
        self.skip_comments();
        let text = self.rest;
        let Some(first) = text.chars().next() else { return text };
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let length = match first {
            '"' => joined_length(text),
            '<' => html_length(text),
            '/' if text.starts_with("/*") => None,
            '-' if unsigned.starts_with(['-', '>']) => Some(2),
            _ if unsigned.starts_with(|mark: char| mark.is_ascii_digit() || mark == '.') => {
                Some(text.len() - unsigned.trim_start_matches(|mark| is_in_word(mark) || mark == '.').len())
            }
            _ if is_in_word(first) => Some(text.len() - text.trim_start_matches(is_in_word).len()),
            _ => Some(first.len_utf8()),
        };
        // Nothing can be read after what is never closed.
        self.rest = &text[length.unwrap_or(text.len())..];
        &text[..length.unwrap_or(1)]
    }
}

/// Whether a token is a name or a value, and no punctuation.
pub(super) fn is_id(token: &str) -> bool {
    token.starts_with(is_in_word) || (token.len() > 1 && token != "->" && token != "--")
}

/// A name or a value without its quotation marks or angle brackets.
pub(super) fn unquoted(token: &str) -> String {
    if token.starts_with('<') {
        return token[1..token.len() - 1].to_owned();
    }
    if !token.starts_with('"') {
        return token.to_owned();
    }
    let (mut text, mut rest) = (String::new(), token);
    while let Some(start) = rest.find('"')
        && let Some(length) = string_length(&rest[start..])
    {
        text += &rest[start + 1..start + length - 1];
        rest = &rest[start + length..];
    }
    text.replace("\\\"", "\"").replace("\\\r\n", "").replace("\\\n", "")
}

/// A label as it is shown, with a line feed between its lines. Each field of a record is a line.
pub(super) fn shown(token: &str, is_record: bool) -> String {
    let written = unquoted(token);
    if token.starts_with('<') {
        let spaced = written.replace(char::is_whitespace, " ").replace("&nbsp;", " ").replace("&#", "#");
        return decoded(&without_markup(&spaced)).trim().to_owned();
    }
    let (mut text, mut marks) = (String::new(), written.chars());
    while let Some(mark) = marks.next() {
        match mark {
            '\\' => match marks.next() {
                Some('n' | 'l' | 'r') => text.push('\n'),
                escaped => text.extend(escaped),
            },
            '{' | '}' | '|' if is_record => text.push('\n'),
            // The name of a port.
            '<' if is_record => _ = marks.find(|&mark| mark == '>'),
            _ => text.push(mark),
        }
    }
    decoded(&text).trim().to_owned()
}
