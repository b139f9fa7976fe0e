//! The calls of `tools.*` in the JavaScript that Codex's `exec` tool runs. Nothing is evaluated, so they are
//! told only of a script that makes each of them once, in order.

use std::collections::HashMap;

use crate::source::{Node, Span, Value};

/// Before a call, each of these could skip it, repeat it, or hide its failure.
const CONTROL_WORDS: &[&str] =
    &["allSettled", "do", "exit", "for", "function", "if", "return", "switch", "throw", "try", "while"];

/// How much of the script stands for the arguments of a call that cannot be told.
const MAX_SHOWN_BYTES: usize = 2000;

/// A string that is named once may be used often. Past so many times the script's size, it is not read.
const MAX_GROWTH: usize = 8;

pub(super) struct ScriptCall<'a> {
    pub name: &'a str,
    /// The string that it is given, or else its arguments as they are written.
    pub given: String,
    /// The strings and numbers of the object that it is given. None if one that matters is worked out.
    pub arguments: Option<Node<'static>>,
}

#[derive(PartialEq)]
enum Token<'a> {
    Word(&'a str),
    Text(String),
    /// A template with `${…}` in it.
    Computed,
    Mark(char),
}

/// None if the calls cannot be told.
pub(super) fn calls(script: &str) -> Option<Vec<ScriptCall<'_>>> {
    let (tokens, offsets) = tokens(script)?;
    let mut constants: HashMap<&str, &str> = HashMap::new();
    let mut calls = Vec::new();
    let mut has_control = false;
    let mut size = 0;
    for at in 0..tokens.len() {
        match &tokens[at..] {
            [Token::Word("tools"), Token::Mark('.'), Token::Word(name), Token::Mark('('), rest @ ..]
                if !has_control =>
            {
                let written = &script[offsets[at + 3]..];
                let written = &written[..written.floor_char_boundary(MAX_SHOWN_BYTES)];
                let written = written.split("tools.").next().unwrap_or(written);
                let mut call = ScriptCall { name, given: written.to_owned(), arguments: None };
                match rest {
                    [only, Token::Mark(')'), ..] => {
                        call.given = text_of(only, &constants).map_or(call.given, str::to_owned);
                    }
                    [Token::Mark('{'), members @ ..] => {
                        call.arguments = object(members, &constants, &mut size)
                    }
                    _ => {}
                }
                if call.name == "apply_patch" && !call.given.trim_start().starts_with("***") {
                    return None;
                }
                size += call.given.len();
                if size > (script.len() + MAX_SHOWN_BYTES) * MAX_GROWTH {
                    return None;
                }
                calls.push(call);
            }
            [Token::Word("tools" | "eval" | "globalThis"), ..] => return None,
            [Token::Word("const"), Token::Word(name), Token::Mark('='), Token::Text(text), next, ..] => {
                if matches!(next, Token::Mark(';') | Token::Word(_)) {
                    constants.insert(name, text);
                }
            }
            [Token::Word(word), ..] => has_control |= CONTROL_WORDS.contains(word),
            [Token::Mark('='), Token::Mark('>'), ..] | [Token::Mark('?' | '&' | '|'), ..] => {
                has_control = true
            }
            _ => {}
        }
    }
    Some(calls)
}

fn text_of<'a>(token: &'a Token, constants: &HashMap<&str, &'a str>) -> Option<&'a str> {
    match token {
        Token::Text(text) => Some(text),
        Token::Word(name) => constants.get(name).copied(),
        Token::Computed | Token::Mark(_) => None,
    }
}

/// An object whose members are all plain values, from the token after its `{`. Adds its strings to `size`.
fn object(mut tokens: &[Token], constants: &HashMap<&str, &str>, size: &mut usize) -> Option<Node<'static>> {
    const MAX_MEMBERS: usize = 16;
    let span = Span::from(0..0);
    let mut members = Vec::new();
    while members.len() <= MAX_MEMBERS {
        let (key, value, rest) = match tokens {
            [Token::Mark('}'), ..] => return Some(Node::object(members, span)),
            [Token::Mark(','), rest @ ..] => {
                tokens = rest;
                continue;
            }
            // Only `prefix_rule` takes a list, and it has no bearing on what runs.
            [_, Token::Mark(':'), Token::Mark('['), rest @ ..] => {
                let end =
                    rest.iter().position(|token| !matches!(token, Token::Text(_) | Token::Mark(',')))?;
                tokens = rest[end..].strip_prefix(&[Token::Mark(']')])?;
                continue;
            }
            [key, Token::Mark(':'), value, rest @ ..] => (key, value, rest),
            [name, rest @ ..] => (name, name, rest),
            [] => return None,
        };
        let key = match key {
            Token::Word(key) => *key,
            Token::Text(key) => key,
            Token::Computed | Token::Mark(_) => return None,
        };
        let value = match (text_of(value, constants), value) {
            (Some(text), _) => {
                *size += text.len();
                Value::Text(text.to_owned().into())
            }
            (None, Token::Word(flag @ ("true" | "false"))) => Value::Bool(*flag == "true"),
            (None, Token::Word(number)) => Value::Number(number.replace('_', "").parse::<u32>().ok()?.into()),
            (None, _) => return None,
        };
        if !matches!(rest.first(), Some(Token::Mark(',' | '}'))) {
            return None;
        }
        members.push((key.to_owned(), Node { span, value }));
        tokens = rest;
    }
    None
}

/// The tokens, and where each starts. None if a string is not closed, or a template may hide a call.
fn tokens(script: &str) -> Option<(Vec<Token<'_>>, Vec<usize>)> {
    let is_in_word = |character: char| character.is_alphanumeric() || matches!(character, '_' | '$');
    let (mut tokens, mut offsets) = (Vec::new(), Vec::new());
    let mut rest = script.trim_start();
    while let Some(first) = rest.chars().next() {
        if rest.starts_with("//") || rest.starts_with("/*") {
            let end = if rest.starts_with("//") { "\n" } else { "*/" };
            rest = rest.split_once(end).map_or("", |(_, after)| after).trim_start();
            continue;
        }
        let (token, length) = match first {
            '"' | '\'' | '`' => string(rest, first, tokens.last() == Some(&Token::Word("raw")))?,
            _ if is_in_word(first) => {
                let length = rest.find(|character| !is_in_word(character)).unwrap_or(rest.len());
                (Token::Word(&rest[..length]), length)
            }
            _ => (Token::Mark(first), first.len_utf8()),
        };
        if token == Token::Computed && rest[..length].contains("tools.") {
            return None;
        }
        tokens.push(token);
        offsets.push(script.len() - rest.len());
        rest = rest[length..].trim_start();
    }
    Some((tokens, offsets))
}

/// The string or template that `source` starts with, and its length there.
fn string(source: &str, quote: char, is_raw: bool) -> Option<(Token<'static>, usize)> {
    let mut text = String::new();
    let mut is_computed = is_raw;
    let mut rest = &source[1..];
    loop {
        let stop = memchr::memchr3(quote as u8, b'\\', b'$', rest.as_bytes())?;
        text += &rest[..stop];
        let mark = rest.as_bytes()[stop];
        rest = &rest[stop + 1..];
        match mark {
            b'$' => {
                is_computed |= quote == '`' && rest.starts_with('{');
                text.push('$');
            }
            b'\\' => rest = unescape(rest, &mut text)?,
            _ => {
                let token = if is_computed { Token::Computed } else { Token::Text(text) };
                return Some((token, source.len() - rest.len()));
            }
        }
    }
}

/// Adds what the escape after a backslash stands for, and gives what follows it.
fn unescape<'a>(escape: &'a str, text: &mut String) -> Option<&'a str> {
    let first = escape.chars().next()?;
    let rest = &escape[first.len_utf8()..];
    let digits = match first {
        'u' => 4,
        'x' => 2,
        _ => 0,
    };
    if let Some(code) = rest.get(..digits).and_then(|digits| u32::from_str_radix(digits, 16).ok()) {
        text.push(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
        return Some(&rest[digits..]);
    }
    match first {
        'n' => text.push('\n'),
        'r' => text.push('\r'),
        't' => text.push('\t'),
        '\n' => {}
        other => text.push(other),
    }
    Some(rest)
}
