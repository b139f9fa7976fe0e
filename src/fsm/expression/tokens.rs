//! Cuts the text of an expression into numbers, names and marks.

use std::ops::Range;

use super::syntax::TextError;
use crate::limits::MAX_EXACT_INTEGER;
use crate::util::wording::{quoted, thousands};

/// A longer mark comes before any that it starts with.
const MARKS: &[&str] = &[
    "&&", "||", "==", "!=", "<=", ">=", "+=", "-=", "*=", "..", "!", "?", "=", "<", ">", "+", "-", "*", "/",
    "%", "(", ")", "[", "]", ",", ":", ".",
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(i64),
    Word(&'a str),
    /// A name in double quotes, which is never taken for an operator or a function.
    Quoted(String),
    Mark(&'static str),
    End,
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The first token at or after a position, and where it is.
pub(super) fn token_at(text: &str, position: usize) -> Result<(Token<'_>, Range<usize>), TextError> {
    let rest = text[position..].trim_start();
    let start = text.len() - rest.len();
    let Some(first) = rest.chars().next() else { return Ok((Token::End, start..start)) };
    if is_word_character(first) {
        let word = &rest[..rest.find(|character| !is_word_character(character)).unwrap_or(rest.len())];
        let place = start..start + word.len();
        let token = if first.is_ascii_digit() { number(word, place.clone())? } else { Token::Word(word) };
        return Ok((token, place));
    }
    if first == '"' {
        let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
        return match strings.next() {
            Some(Ok(name)) => Ok((Token::Quoted(name), start..start + strings.byte_offset())),
            _ => Err(TextError::new(
                start..text.len(),
                "this name in double quotes cannot be read",
                "Write it as a JSON string, and close it with `\"`.",
            )),
        };
    }
    match MARKS.iter().find(|mark| rest.starts_with(**mark)) {
        Some(mark) => Ok((Token::Mark(mark), start..start + mark.len())),
        None => Err(TextError::new(
            start..start + first.len_utf8(),
            format!("{} has no meaning in an expression", quoted(&first.to_string())),
            "The operators are `! - * / % + - < <= > >= == != && ||`.",
        )),
    }
}

fn number(word: &str, place: Range<usize>) -> Result<Token<'static>, TextError> {
    if !word.bytes().all(|byte| byte.is_ascii_digit()) {
        let message = format!("{} is neither a number nor a name", quoted(word));
        return Err(TextError::new(place, message, "Write a whole number in decimal digits."));
    }
    match word.parse() {
        Ok(number) if number <= MAX_EXACT_INTEGER => Ok(Token::Number(number)),
        _ => Err(TextError::new(
            place,
            format!("{} is too large", quoted(word)),
            format!("Keep numbers within ±{}.", thousands(MAX_EXACT_INTEGER as u64)),
        )),
    }
}
