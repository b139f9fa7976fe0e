//! Expressions and updates in the spellings of people and of programming languages.

use super::words::{after_word, is_among, is_word_character, split_once};
use crate::fsm::expression::{Syntax, TextError, UpdateSyntax, parse_expression, parse_update};

/// Marks, and how the expression language writes them. A longer one comes before any that it starts with.
const MARKS: &[(&str, &str)] = &[
    ("===", "=="),
    ("!==", "!="),
    ("==", "=="),
    ("!=", "!="),
    ("<=", "<="),
    (">=", ">="),
    ("<>", "!="),
    ("=", "=="),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("¬", "!"),
    ("∧", "&&"),
    ("∨", "||"),
    ("×", "*"),
    ("−", "-"),
    (" is not ", " != "),
    (" is ", " == "),
    (" mod ", " % "),
    ("Math.", ""),
    ("$", ""),
    ("'", "\""),
];
const WORDS_IN_ANY_CASE: &[&str] = &["true", "false", "and", "or", "not"];
const ASSIGNMENTS: &[&str] = &[":=", "<-", "+=", "-=", "*=", "/=", "%=", "="];

/// The text as the expression language writes it. What is in double quotes stays as it is.
fn respelt(text: &str) -> String {
    let (mut spelt, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if let Some((written, mark)) = MARKS.iter().find(|(written, _)| rest.starts_with(written)) {
            length = written.len();
            spelt += mark;
        } else if is_word_character(first) {
            length = rest.find(|mark| !is_word_character(mark)).unwrap_or(rest.len());
            let word = &rest[..length];
            spelt += &if is_among(word, WORDS_IN_ANY_CASE) { word.to_lowercase() } else { word.to_owned() };
        } else {
            if first == '"' {
                length = quoted_length(rest);
            }
            spelt += &rest[..length];
        }
        rest = &rest[length..];
    }
    spelt
}

/// The length of the string in double quotes with which a text starts, or of the text if it is never closed.
pub(super) fn quoted_length(text: &str) -> usize {
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' && !is_escaped {
            return at + 1;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    text.len()
}

pub(super) fn expression(text: &str) -> Result<Syntax, TextError> {
    // Out of a choice, a guard is often put as a question.
    let text = respelt(text.strip_suffix('?').unwrap_or(text));
    let conditional = split_once(&text, &["?"]).and_then(|(condition, _, branches)| {
        let (then, _, otherwise) = split_once(branches, &[":"])?;
        Some(format!("if({condition}, {then}, {otherwise})"))
    });
    parse_expression(&conditional.unwrap_or(text))
}

/// An update with `=` for the arrow of pseudocode, and without a `set` before it.
pub(super) fn plain_update(text: &str) -> String {
    let after_set = after_word(text, "set")
        .filter(|rest| rest.starts_with(|mark| is_word_character(mark) || mark == '"'));
    let text = after_set.unwrap_or(text).trim_end_matches(';');
    if text.starts_with('"') { text.to_owned() } else { text.replacen('←', "=", 1) }
}

/// The target, the mark and the value of an assignment, none of which need be understood.
pub(super) fn assignment(text: &str) -> Option<(&str, &'static str, &str)> {
    let (target, mark, value) = split_once(text, ASSIGNMENTS)?;
    let is_comparison = value.starts_with('=') || target.ends_with(['<', '>', '!']);
    // `tries' = tries + 1` is how specifications write the next value.
    (!is_comparison).then(|| (target.trim().trim_end_matches('\''), mark, value.trim()))
}

/// An assignment or a send.
pub(super) fn update(text: &str) -> Option<UpdateSyntax> {
    let text = plain_update(text);
    let Some((target, mark, value)) = assignment(&text) else {
        return parse_update(&respelt(&text)).ok();
    };
    let target = respelt(target);
    let (mark, value) = match mark {
        ":=" | "<-" => ("=", expression(value)),
        "/=" | "%=" => ("=", expression(&format!("{target} {} ({value})", &mark[..1]))),
        _ => (mark, expression(value)),
    };
    match parse_update(&format!("{target} {mark} 0")).ok()? {
        UpdateSyntax::Assign { target, operator, .. } => {
            Some(UpdateSyntax::Assign { target, operator, value: value.ok()? })
        }
        UpdateSyntax::Send { .. } => None,
    }
}
