//! Words, marks and code spans.

use std::ops::Range;

use super::east_asian;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::session) enum Form {
    /// Also a number such as `1,204` or `31/31`, or a path.
    Word,
    Mark,
    /// A code span, or a link to a file.
    Code,
}

#[derive(Clone, Debug)]
pub(in crate::session) struct Token {
    pub form: Form,
    /// As it is written.
    pub text: String,
    /// A word in lower case, or a mark. Empty for code.
    pub word: String,
    pub span: Range<usize>,
}

impl Token {
    pub(super) fn code(text: &str, span: Range<usize>) -> Self {
        Self { form: Form::Code, text: text.trim().to_owned(), word: String::new(), span }
    }

    pub(super) fn mark(text: &str, span: Range<usize>) -> Self {
        Self { form: Form::Mark, text: text.to_owned(), word: text.to_owned(), span }
    }

    /// The 1204 of `1,204`, or the 30 of `30/31`.
    pub(in crate::session) fn number(&self) -> Option<u64> {
        let (first, total) = self.text.split_once('/').unwrap_or((&self.text, "0"));
        whole_number(total).and(whole_number(first))
    }

    /// The 3 of `three`.
    pub(in crate::session) fn spelt_number(&self) -> Option<u64> {
        const NAMES: &[&str] =
            &["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
        NAMES.iter().position(|name| *name == self.word).map(|position| position as u64 + 2)
    }

    /// The 31 of `30/31`.
    pub(in crate::session) fn denominator(&self) -> Option<u64> {
        self.number().and(whole_number(self.text.split_once('/')?.1))
    }
}

fn whole_number(text: &str) -> Option<u64> {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        text.replace(',', "").parse().ok()
    } else {
        None
    }
}

/// The tokens of a stretch of text outside code.
pub(super) fn split(source: &str, span: Range<usize>) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut start = span.start;
    while let Some(first) = source[start..span.end].chars().next() {
        let rest = &source[start..span.end];
        if east_asian::is_east_asian(first) {
            let (word, length) = east_asian::first_word(rest);
            let form = if word == "," { Form::Mark } else { Form::Word };
            if !word.is_empty() {
                tokens.push(Token {
                    form,
                    text: rest[..length].to_owned(),
                    word: word.to_owned(),
                    span: start..start + length,
                });
            }
            start += length;
            continue;
        }
        let length = word_length(rest);
        let end = start + length.max(first.len_utf8());
        let text = &source[start..end];
        if length > 0 {
            let word = text.to_lowercase().replace('’', "'");
            tokens.push(Token { form: Form::Word, text: text.to_owned(), word, span: start..end });
        } else if !first.is_whitespace() && !matches!(first, '\u{fe0f}' | '\u{200b}' | '*') {
            tokens.push(Token::mark(plain_mark(text), start..end));
        }
        start = end;
    }
    tokens
}

/// One spelling for the marks that mean the same.
fn plain_mark(mark: &str) -> &str {
    match mark {
        "✅" | "✔" | "☑" | "🟢" => "✓",
        "❌" | "✘" | "✕" | "🔴" => "✗",
        "–" | "-" => "—",
        "“" | "”" => "\"",
        "（" => "(",
        "）" => ")",
        "：" => ":",
        "。" => ".",
        "？" => "?",
        "！" => "!",
        _ => mark,
    }
}

/// A mark between letters or digits is a part of the word, as in `don't`, `type-check`, `1,204` and `src/a.rs:4`.
fn word_length(text: &str) -> usize {
    // Scripts that put no spaces between words would swallow the numbers and English words among them.
    let is_letter = |letter: char| (letter.is_alphanumeric() && letter < '\u{2e80}') || letter == '_';
    let mut end = 0;
    let mut previous = ' ';
    for (at, character) in text.char_indices() {
        let next = text[at + character.len_utf8()..].chars().next().unwrap_or(' ');
        let joins = match character {
            ',' => previous.is_ascii_digit() && next.is_ascii_digit(),
            '.' | '/' => is_letter(next) || (at > 0 && character == '/' && next == '.'),
            '-' | ':' | '\'' | '’' | '#' => at > 0 && is_letter(next),
            '%' | '+' => previous.is_ascii_digit(),
            _ => is_letter(character),
        };
        if !joins {
            break;
        }
        (end, previous) = (at + character.len_utf8(), character);
    }
    end
}
