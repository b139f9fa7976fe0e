//! The parameters of a function, as code or a document writes them.

use super::outline::{DeclaredParameter, Span};
use super::{CodeFile, extension};
use crate::util::identifier::{is_name_character, names_in};

#[derive(PartialEq)]
pub(crate) struct Parameter {
    pub name: String,
    pub is_optional: bool,
    /// In a document, only a type that follows a colon is read.
    pub declared_type: Option<String>,
    pub default: Option<String>,
}

/// Splits at the commas that are outside all brackets, up to the bracket that closes the list.
/// None if no bracket closes it.
fn split_list(list: &str) -> Option<Vec<&str>> {
    let mut items = Vec::new();
    let mut depth = 0;
    let mut start = 0;
    for (at, byte) in list.bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            // The `>` of an arrow closes nothing.
            b'>' if list[..at].ends_with(['-', '=']) => {}
            b')' | b',' if depth == 0 => {
                items.push(list[start..at].trim());
                start = at + 1;
                if byte == b')' {
                    return Some(items.into_iter().filter(|item| !item.is_empty()).collect());
                }
            }
            b')' | b']' | b'}' | b'>' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// `list` starts after the opening bracket. None if an item is no parameter, such as a literal or a pattern.
pub(crate) fn parameters(list: &str, path: &str) -> Option<Vec<Parameter>> {
    let has_type_first =
        matches!(extension(path), "java" | "cs" | "c" | "h" | "cc" | "cpp" | "hpp" | "dart" | "php");
    let mut all = Vec::new();
    for item in split_list(list)? {
        // Python's `*` and `/` and C's `void` stand in the list, but are no parameters.
        if matches!(item, "*" | "/" | "void") {
            continue;
        }
        let parameter = parse_parameter(item, has_type_first)?;
        // A caller does not pass the receiver.
        if !matches!(&*parameter.name, "self" | "cls" | "this") {
            all.push(parameter);
        }
    }
    Some(all)
}

fn parse_parameter(written: &str, has_type_first: bool) -> Option<Parameter> {
    const MODIFIERS: &[&str] = &["mut", "private", "public", "protected", "readonly", "final"];
    // All before the type annotation and the default value. The colons of `std::string` start neither.
    let item = written.replace("::", "_");
    let head = item.split([':', '=']).next()?.trim();
    let mut names = names_in(head).filter(|word| !MODIFIERS.contains(word));
    let name = if has_type_first || head.starts_with('&') { names.next_back()? } else { names.next()? };
    let is_name = head.starts_with(|first| is_name_character(first) || "&*.@".contains(first))
        && !name.starts_with(|first: char| first.is_ascii_digit());
    // `config.path` and `load()` are the arguments of a call.
    let is_expression = head.contains(['.', '(']) && !head.contains([' ', '\t']) && !head.starts_with("...");
    // C++ lets a parameter have only a type.
    let is_only_type = has_type_first && head.starts_with("std_") && !head.contains(' ');
    if !is_name || is_expression || is_only_type {
        return None;
    }
    let has_default = item.replace("=>", "").contains('=');
    let is_variadic = head.starts_with('*') || head.contains("...");
    let (declaration, default) = match written.split_once('=') {
        Some((declaration, default)) if has_default => (declaration, Some(default.trim().to_owned())),
        _ => (written, None),
    };
    Some(Parameter {
        declared_type: declaration.split_once(": ").map(|(_, declared)| declared.trim().to_owned()),
        default,
        name: name.trim_start_matches('$').to_owned(),
        is_optional: has_default || is_variadic || head.ends_with('?'),
    })
}

impl CodeFile<'_> {
    /// The parameters of each function of that name, with its line. None where one of them has no name.
    pub(crate) fn signatures(&self, name: &str) -> Vec<(usize, Option<Vec<Parameter>>)> {
        let named = |declared: &DeclaredParameter| {
            let name = names_in(&declared.name).next()?.trim_start_matches('$');
            let text = |span: &Option<Span>| span.clone().map(|span| self.text[span].to_owned());
            Some(Parameter {
                name: name.to_owned(),
                is_optional: declared.is_optional,
                declared_type: text(&declared.declared_type),
                default: text(&declared.default),
            })
        };
        let functions =
            self.definitions_of(name).filter_map(|it| Some((it.name_start, it.parameters.as_ref()?)));
        functions.map(|(start, all)| (self.line_at(start), all.iter().map(named).collect())).collect()
    }
}
