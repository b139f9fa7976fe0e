//! Reads lists of parameters, in the two orders that languages write them in.

use super::head::Head;
use super::tokens::{TokenKind, TokenRange, Tokens};
use super::{DeclaredParameter, Language};

/// Parameters that are written `name: Type = default`.
pub(super) fn name_first(tokens: &Tokens, list: TokenRange) -> Vec<DeclaredParameter> {
    tokens.items(list).filter_map(|item| one_name_first(tokens, item)).collect()
}

/// None for what only separates parameters, as `*` and `/` do in Python.
pub(super) fn one_name_first(tokens: &Tokens, item: TokenRange) -> Option<DeclaredParameter> {
    let language = tokens.syntax.language;
    let is_swift = language == Some(Language::Swift);
    // A label in Swift may be any word, also a modifier.
    let start =
        if is_swift && tokens.is_name(item.start) { item.start } else { Head::read(tokens, item.start).rest };
    let colon = tokens.find(start..item.end, &[":", "="]);
    let equals = tokens.find(colon..item.end, &["="]);
    let mut parameter = DeclaredParameter {
        name: String::new(),
        label: None,
        declared_type: tokens.span(colon + 1..equals),
        default: tokens.span(equals + 1..item.end),
        is_optional: tokens.text_before(equals, 1) == "..."
            || tokens.find(item.start..start, &["vararg"]) < start,
    };
    let mut has_pattern = false;
    let mut name = None;
    for at in tokens.outermost(start..colon) {
        match tokens.kind(at) {
            TokenKind::Name => name = Some(at),
            TokenKind::Open => has_pattern = true,
            _ => parameter.is_optional |= language != Some(Language::Rust) && !tokens.is(at, "/"),
        }
    }
    match name {
        _ if has_pattern => {}
        Some(name) => {
            parameter.name = tokens.bare_name(name).0.to_owned();
            if is_swift && name > start {
                parameter.label = Some(tokens.unquoted(start).to_owned());
            }
        }
        None if language == Some(Language::Python) => return None,
        None => {}
    }
    // Ruby has no types: what follows the colon is the default.
    if language == Some(Language::Ruby) && parameter.default.is_none() {
        parameter.default = parameter.declared_type.take();
    }
    parameter.is_optional |= parameter.default.is_some();
    Some(parameter)
}

/// Parameters that are written `Type name = default`.
pub(super) fn type_first(tokens: &Tokens, list: TokenRange) -> Vec<DeclaredParameter> {
    if list.len() == 1 && tokens.is(list.start, "void") {
        return Vec::new();
    }
    tokens.items(list).map(|item| one_type_first(tokens, item)).collect()
}

fn one_type_first(tokens: &Tokens, item: TokenRange) -> DeclaredParameter {
    let mut start = Head::read(tokens, item.start).rest;
    // This marks an extension method in C#.
    if tokens.is(start, "this") && tokens.is_name(start + 1) {
        start += 1;
    }
    let equals = tokens.find(start..item.end, &["="]);
    let name = name_after_type(tokens, start..equals);
    let mut type_end = name.unwrap_or(equals);
    let is_php = tokens.syntax.language == Some(Language::Php);
    while type_end > start && (tokens.is(type_end - 1, "...") || (is_php && tokens.is(type_end - 1, "&"))) {
        type_end -= 1;
    }
    // The type of a pointer to a function is all around its name.
    if tokens.text_before(equals, 1) == ")" {
        type_end = equals;
    }

    DeclaredParameter {
        name: name.map_or("", |name| tokens.bare_name(name).0).to_owned(),
        label: None,
        declared_type: tokens.span(start..type_end),
        default: tokens.span(equals + 1..item.end),
        is_optional: equals < item.end
            || tokens.find(start..equals, &["..."]) < equals
            || tokens.find(item.start..start, &["params"]) < start,
    }
}

/// The name in `Type name`, `Type name[]` or `Type (*name)(…)`. None if there is only a type.
pub(super) fn name_after_type(tokens: &Tokens, declaration: TokenRange) -> Option<usize> {
    let mut name = None;
    let mut has_type = false;
    for at in tokens.outermost(declaration) {
        match tokens.text(at) {
            "(" if matches!(tokens.text(at + 1), "*" | "&" | "^") => {
                return tokens.outermost(tokens.inside(at)).filter(|&inner| tokens.is_name(inner)).last();
            }
            "(" => has_type = true,
            "const" | "volatile" | "struct" | "enum" | "union" | "typename" | "restrict" | "__restrict" => {}
            "int" | "char" | "long" | "short" | "double" => (name, has_type) = (None, true),
            text if text.starts_with('$') => return Some(at),
            _ if tokens.is_name(at) => {
                let is_qualified =
                    matches!(tokens.text_before(at, 1), "::" | ".") && tokens.text_before(at, 2) != "this";
                let is_field = tokens.text_before(at, 2) == "this" && tokens.text_before(at, 1) == ".";
                name = if (has_type && !is_qualified) || is_field { Some(at) } else { None };
                has_type = true;
            }
            _ => {}
        }
    }
    name
}
