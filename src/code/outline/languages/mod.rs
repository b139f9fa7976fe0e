//! What is particular to each language.

mod c;
mod go;
mod java;
mod kotlin;
mod others;
mod php;
mod python;
mod ruby;
mod rust;
mod swift;
mod typescript;

pub(super) use self::others::UNKNOWN;
use super::syntax::Syntax;
use super::tokens::{TokenRange, Tokens};
use super::{Definition, DefinitionKind};
use crate::code::extension;

pub(super) fn syntax_of(path: &str) -> Option<&'static Syntax> {
    Some(match extension(path) {
        "ts" | "mts" | "cts" => &typescript::TYPESCRIPT,
        "tsx" => &typescript::TSX,
        "js" | "jsx" | "mjs" | "cjs" => &typescript::JAVASCRIPT,
        "vue" | "svelte" | "astro" => &typescript::COMPONENT,
        "py" | "pyi" if path.rsplit('/').next().is_some_and(|name| name.starts_with("__init__.")) => {
            &python::PACKAGE
        }
        "py" | "pyi" => &python::MODULE,
        "rs" => &rust::SYNTAX,
        "go" => &go::SYNTAX,
        "java" => &java::JAVA,
        "cs" => &java::C_SHARP,
        "dart" => &java::DART,
        "kt" | "kts" => &kotlin::SYNTAX,
        "c" | "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" | "hxx" => &c::SYNTAX,
        "rb" | "rake" | "gemspec" => &ruby::SYNTAX,
        "php" => &php::SYNTAX,
        "swift" => &swift::SYNTAX,
        other => return others::syntax_of(other),
    })
}

/// Whether a name is written as `MAX_SIZE` is.
fn is_upper_case(name: &str) -> bool {
    /// One name may be asked about for each word of a declaration, so only its start is looked at.
    const MAX_BYTES: usize = 64;
    let start = &name.as_bytes()[..name.len().min(MAX_BYTES)];
    !start.iter().any(u8::is_ascii_lowercase) && start.iter().any(u8::is_ascii_uppercase)
}

/// What a name that holds a value is.
fn value_kind(is_member: bool, is_constant: bool) -> DefinitionKind {
    match (is_member, is_constant) {
        (true, _) => DefinitionKind::Field,
        (false, true) => DefinitionKind::Constant,
        (false, false) => DefinitionKind::Variable,
    }
}

/// Reads the `: Type = value` after a name. Either part may be missing.
fn set_type_and_value(definition: &mut Definition, tokens: &Tokens, written: TokenRange) {
    let equals = tokens.find(written.clone(), &["="]);
    if tokens.is(written.start, ":") {
        definition.declared_type = tokens.span(written.start + 1..equals);
    }
    definition.value = tokens.span(equals + 1..written.end);
}

/// The last name of each type in a list such as `a.Base<T>(x), Other`.
fn type_names(tokens: &Tokens, list: TokenRange) -> Vec<String> {
    let is_prefix = |&at: &usize| {
        matches!(tokens.text(at), "public" | "protected" | "private" | "virtual" | "@")
            || tokens.text_before(at, 1) == "@"
    };
    let starts = tokens.items(list).filter_map(|item| tokens.outermost(item).find(|at| !is_prefix(at)));
    starts.filter_map(|start| tokens.last_name(start)).map(str::to_owned).collect()
}

/// The types after `extends`, `implements` and `with` in the head of a type.
fn extended_types(tokens: &Tokens, head: TokenRange) -> Vec<String> {
    const CLAUSES: &[&str] = &["extends", "implements", "with", "permits"];
    let mut names = Vec::new();
    let mut clause = tokens.find(head.clone(), CLAUSES);
    while clause < head.end && !tokens.is(clause, "permits") {
        let end = tokens.find(clause + 1..head.end, CLAUSES);
        names.extend(type_names(tokens, clause + 1..end));
        clause = end;
    }
    names
}

/// The names that a pattern such as `{ a, b: [c], d = 1 }` or `(a, Some(b))` binds.
fn bound_names(tokens: &Tokens, pattern: TokenRange) -> Vec<usize> {
    /// Malformed code can have patterns in patterns without end.
    const MAX_TOKENS: usize = 1000;
    let mut names = Vec::new();
    let mut at = pattern.start;
    while at < pattern.end.min(pattern.start + MAX_TOKENS) {
        let is_last =
            at + 1 == pattern.end || tokens.is_end(at + 1) || matches!(tokens.text(at + 1), "," | "=");
        if tokens.is_name(at) && is_last && !tokens.is(at, "_") {
            names.push(at);
        }
        at = if tokens.is(at, "=") { tokens.end_of(at + 1, &[","]) } else { at + 1 };
    }
    names
}
