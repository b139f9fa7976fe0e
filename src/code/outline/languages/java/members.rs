//! Methods, fields, properties and local variables, which all start with their type.

use crate::code::outline::head::Head;
use crate::code::outline::languages::value_kind;
use crate::code::outline::reader::{Content, Reader};
use crate::code::outline::tokens::Tokens;
use crate::code::outline::{DeclaredParameter, DefinitionKind, Language, parameters};

/// Reads a declaration if one follows the head, and returns its end.
pub(super) fn declaration(reader: &mut Reader, head: &mut Head) -> Option<usize> {
    let tokens = reader.tokens;
    let is_dart = tokens.syntax.language.is_none();
    let is_member = reader.block.content == Content::Members;
    let start = tokens.skip_type_arguments(head.rest);
    let type_end = type_end(tokens, start)?;
    if is_member && tokens.is_name(start) && is_constructor(reader, start, type_end) {
        return Some(method(reader, head, start, type_end - 1));
    }
    let is_getter = is_dart && matches!(tokens.text(type_end), "get" | "set") && tokens.is_name(type_end + 1);
    // Dart may leave the type out after `final` or `const`.
    let has_no_type = is_dart && head.rest > head.start && type_end == start + 1 && tokens.is(type_end, "=");
    let mut name = if is_getter {
        type_end + 1
    } else if has_no_type {
        start
    } else {
        type_end
    };
    // C# puts the interface before a member that is there only for it.
    while is_member && tokens.is_name(name) && tokens.is(tokens.skip_type_arguments(name + 1), ".") {
        name = tokens.skip_type_arguments(name + 1) + 1;
    }
    let is_operator = tokens.syntax.language != Some(Language::Java)
        && (matches!(tokens.text(name), "operator" | "this") || tokens.is(start, "operator"));
    if !tokens.is_name(name) || is_operator {
        return None;
    }
    let open = tokens.skip_type_arguments(name + 1);
    let end = match tokens.text(open) {
        "(" if !reader.block.is_local
            || is_member
            || matches!(tokens.text(tokens.next(open)), "{" | "=>" | "where" | "async") =>
        {
            method(reader, head, start, name)
        }
        "{" | "=>" | "async" if is_member || is_getter => property(reader, head, name),
        // Where the type ends with `?`, this is the middle of `a ? b : c`.
        ":" if tokens.is(type_end - 1, "?") => return None,
        "=" | ";" | "," | "[" | ":" | "in" => return Some(variables(reader, head, start, name)),
        _ => return None,
    };
    reader.outline.definitions.last_mut()?.declared_type = tokens.span(start..type_end);
    Some(end)
}

/// The end of the type that starts here, if one does.
fn type_end(tokens: &Tokens, start: usize) -> Option<usize> {
    let is_tuple = tokens.is(start, "(")
        && tokens.syntax.language != Some(Language::Java)
        && tokens.items(tokens.inside(start)).nth(1).is_some();
    if !is_tuple && (!tokens.is_name(start) || tokens.is_keyword(start)) {
        return None;
    }
    let mut at = tokens.next(start);
    loop {
        at = match tokens.text(at) {
            "." | "::" if tokens.is_name(at + 1) => at + 2,
            "<" if tokens.skip_type_arguments(at) > at => tokens.skip_type_arguments(at),
            "[" if matches!(tokens.text(at + 1), "]" | ",") => tokens.next(at),
            "?" => at + 1,
            "*" if tokens.is_attached(at) => at + 1,
            "Function" if tokens.syntax.language.is_none() => {
                tokens.skip(tokens.skip_type_arguments(at + 1), "(")
            }
            "(" if tokens.text_before(at, 1) == "Function" => tokens.next(at),
            "@" if tokens.is_name(at + 1) => tokens.skip(tokens.path_end(at + 1), "("),
            _ => return Some(at),
        };
    }
}

fn is_constructor(reader: &Reader, start: usize, name_end: usize) -> bool {
    let tokens = reader.tokens;
    let has_name_of_owner =
        reader.block.owner.is_some_and(|owner| tokens.is(start, &reader.outline.definitions[owner].name));
    has_name_of_owner && matches!(tokens.text(name_end), "(" | "{")
}

/// Where a member ends: after its body in braces, or at the `;`.
pub(super) fn member_end(tokens: &Tokens, from: usize) -> usize {
    let body = tokens.end_of(from, &["{", "=>", "="]);
    if tokens.is(body, "{") { tokens.next(body) } else { tokens.end_of(body, &[]) }
}

fn method(reader: &mut Reader, head: &mut Head, start: usize, name: usize) -> usize {
    let tokens = reader.tokens;
    let open = tokens.skip_type_arguments(name + 1);
    let end = member_end(tokens, start.max(open));
    let definition = reader.define(head, name, DefinitionKind::Function, end);
    if tokens.is(open, "(") {
        definition.parameters = Some(parameter_list(tokens, open));
        reader.announce(open, reader.block.anonymous(Content::Opaque));
    }
    if tokens.is(end - 1, "}") {
        reader.announce_body(tokens.previous(end), Content::Statements);
    }
    end
}

/// Dart has its optional parameters last, in brackets of their own.
fn parameter_list(tokens: &Tokens, open: usize) -> Vec<DeclaredParameter> {
    let list = tokens.inside(open);
    let group = tokens.previous(list.end);
    if tokens.syntax.language.is_some() || list.is_empty() || !matches!(tokens.text(group), "{" | "[") {
        return parameters::type_first(tokens, list);
    }
    let mut all = parameters::type_first(tokens, list.start..group);
    for item in tokens.items(tokens.inside(group)) {
        let is_required = tokens.is(item.start, "required");
        for mut parameter in parameters::type_first(tokens, item) {
            parameter.is_optional = !is_required;
            all.push(parameter);
        }
    }
    all
}

/// `Name { get; } = 1;` or `Name => 1;`.
fn property(reader: &mut Reader, head: &mut Head, name: usize) -> usize {
    let tokens = reader.tokens;
    let sign = tokens.skip(tokens.skip(name + 1, "async"), "{");
    let end = if matches!(tokens.text(sign), "=" | "=>") { tokens.end_of(sign, &[]) } else { sign };
    reader.define(head, name, DefinitionKind::Field, end).value = tokens.span(sign + 1..end);
    end
}

/// `Type a = 1, b;`, where the type starts at `start`.
fn variables(reader: &mut Reader, head: &mut Head, start: usize, first: usize) -> usize {
    let tokens = reader.tokens;
    let is_constant = head.has(tokens, "const")
        || (head.has(tokens, "static") && (head.has(tokens, "final") || head.has(tokens, "readonly")));
    let is_field = reader.block.content == Content::Members && !is_constant;
    let kind = value_kind(is_field, is_constant);
    let declared_type = if tokens.is(start, "var") { None } else { tokens.span(start..first) };
    let mut name = first;
    loop {
        let equals = tokens.skip(name + 1, "[");
        let end = tokens.end_of(equals, &[","]);
        let definition = reader.define(head, name, kind, end);
        definition.declared_type.clone_from(&declared_type);
        if tokens.is(equals, "=") {
            definition.value = tokens.span(equals + 1..end);
        }
        name = end + 1;
        if !tokens.is(end, ",")
            || !tokens.is_name(name)
            || !matches!(tokens.text(name + 1), "=" | "," | ";" | "[")
        {
            return tokens.end_of(end, &[]);
        }
        *head = head.continued(name);
    }
}
