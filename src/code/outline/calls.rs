//! Finds the calls among the tokens.

use super::tokens::{MAX_TYPE_ARGUMENT_TOKENS, TokenKind, Tokens};
use super::{Call, Language};

pub(super) fn find(tokens: &Tokens, is_declared: &[bool], calls: &mut Vec<Call>) {
    let mut at = 0;
    while let Some(token) = tokens.list.get(at) {
        let name = match token.kind {
            // `#[derive(Debug)]` calls nothing.
            TokenKind::Open if tokens.syntax.language == Some(Language::Rust) && is_attribute(tokens, at) => {
                at = tokens.next(at);
                continue;
            }
            TokenKind::Open => name_before_bracket(tokens, at),
            TokenKind::Name if is_called_without_brackets(tokens, at) => Some(at),
            _ => None,
        };
        if let Some(name) = name
            && tokens.is_name(name)
            && !is_declared[name]
            && !follows_declaring_word(tokens, name)
        {
            let is_member = is_member(tokens, name);
            if is_member || !tokens.is_keyword(name) {
                let has_receiver = is_member && tokens.is_name(name.wrapping_sub(2));
                let receiver = if has_receiver { tokens.span(name - 2..name - 1) } else { None };
                calls.push(Call { name: tokens.start(name)..tokens.end(name), receiver });
            }
        }
        at += 1;
    }
}

/// The reader does not look into the body of a macro, or into every branch of an `#if`.
fn follows_declaring_word(tokens: &Tokens, name: usize) -> bool {
    match tokens.syntax.language {
        Some(Language::Rust) => tokens.text_before(name, 1) == "fn",
        Some(Language::C) => matches!(tokens.text_before(name, 1), "void" | "int" | "bool" | "char"),
        _ => false,
    }
}

fn is_attribute(tokens: &Tokens, open: usize) -> bool {
    tokens.is(open, "[") && (tokens.text_before(open, 1) == "#" || tokens.text_before(open, 2) == "#")
}

fn is_member(tokens: &Tokens, name: usize) -> bool {
    match tokens.text_before(name, 1) {
        // In PHP a dot joins strings.
        "." => tokens.syntax.language != Some(Language::Php),
        "?." | "::" => true,
        "->" => matches!(tokens.syntax.language, Some(Language::C | Language::Php | Language::CSharp)),
        _ => false,
    }
}

/// Where the name would be that an opening bracket calls.
fn name_before_bracket(tokens: &Tokens, open: usize) -> Option<usize> {
    let before = open.checked_sub(1)?;
    match (tokens.syntax.language?, tokens.text(before), tokens.text(open)) {
        (Language::Rust, "!", _) if tokens.is_attached(before) => before.checked_sub(1),
        (Language::Kotlin | Language::Swift, _, "{") => name_before_closure(tokens, open),
        (Language::CSharp, _, "{") => {
            let name = skip_type_arguments_backwards(tokens, before)?;
            if tokens.text_before(name, 1) == "new" { Some(name) } else { None }
        }
        // `void (*name)(int)` declares a pointer to a function.
        (Language::C, _, "(") if tokens.is(open + 1, "*") && tokens.is(tokens.next(open), "(") => None,
        (Language::Go, "]", "(") => tokens.previous(open).checked_sub(1),
        (Language::TypeScript, "?." | "!", "(") if tokens.is_attached(before) => before.checked_sub(1),
        (_, _, "(") if !(tokens.starts_line(open) && tokens.syntax.line_ends_statement) => {
            skip_type_arguments_backwards(tokens, before)
        }
        _ => None,
    }
}

/// The token before the type arguments that end with `last`, or `last` itself if it ends none.
fn skip_type_arguments_backwards(tokens: &Tokens, last: usize) -> Option<usize> {
    if !tokens.is(last, ">") {
        return Some(last);
    }
    let mut depth = 0;
    let mut at = last;
    for _ in 0..MAX_TYPE_ARGUMENT_TOKENS {
        match tokens.text(at) {
            ">" => depth += 1,
            "<" if depth == 1 && tokens.is_attached(at) => {
                return at.checked_sub(if tokens.text_before(at, 1) == "::" { 2 } else { 1 });
            }
            "<" if depth > 1 => depth -= 1,
            "<" | ";" | "&&" | "||" | "=" => return None,
            _ => {}
        }
        if at == 0 || tokens.kind(at - 1) == TokenKind::Open {
            return None;
        }
        at = tokens.previous(at);
    }
    None
}

/// The `run` of `run { … }`, unless the brace is the body of a declaration or of a statement such as `if`.
fn name_before_closure(tokens: &Tokens, open: usize) -> Option<usize> {
    /// The start of the line is looked for this many tokens back.
    const MAX_TOKENS: usize = 40;
    let name = skip_type_arguments_backwards(tokens, open - 1)?;
    let is_swift = tokens.syntax.language == Some(Language::Swift);
    let mut has_value = false;
    let mut at = name;
    for _ in 0..MAX_TOKENS {
        match tokens.text(at) {
            "=" => has_value = true,
            "if" | "while" | "for" | "switch" | "catch" if is_swift => return None,
            "class" | "struct" | "enum" | "interface" | "protocol" | "extension" | "object" | "fun"
            | "func" | "var" | "init" | "subscript" | "where"
                if !has_value && !is_member(tokens, at) =>
            {
                return None;
            }
            _ => {}
        }
        if tokens.starts_line(at) || tokens.kind(at.wrapping_sub(1)) == TokenKind::Open {
            break;
        }
        at = tokens.previous(at);
    }
    Some(name)
}

fn is_called_without_brackets(tokens: &Tokens, name: usize) -> bool {
    match tokens.syntax.language {
        Some(Language::Ruby) => {
            let is_method = tokens.text(name).starts_with(|first: char| first.is_lowercase() || first == '_');
            is_method && !tokens.is(name + 1, "(") && is_ruby_call(tokens, name)
        }
        // A tagged template, and `new Date` with no arguments.
        Some(Language::TypeScript | Language::Php) => {
            (tokens.is_string(name + 1) && tokens.text(name + 1).starts_with('`'))
                || (tokens.text_before(name, 1) == "new"
                    && (matches!(tokens.text(name + 1), ";" | ")" | ",") || tokens.starts_line(name + 1)))
        }
        _ => false,
    }
}

/// A bare name in Ruby may be a variable. It is a call if it has a receiver, an argument, a block or a line of its own.
fn is_ruby_call(tokens: &Tokens, name: usize) -> bool {
    let after = name + 1;
    if is_member(tokens, name) || tokens.text(name).ends_with(['?', '!']) {
        return !tokens.is(after, ":") || !tokens.is_attached(after);
    }
    if tokens.starts_line(after) {
        return tokens.starts_line(name);
    }
    match tokens.kind(after) {
        TokenKind::Name => !tokens.is_keyword(after),
        TokenKind::String | TokenKind::Literal => true,
        _ => matches!(tokens.text(after), "do" | "{" | "->"),
    }
}
