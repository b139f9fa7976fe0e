//! TypeScript and JavaScript.

mod expressions;
mod functions;
mod lexing;
mod members;
mod modules;

use self::expressions::other_block;
use self::functions::Signature;
use super::{bound_names, extended_types, value_kind};
use crate::code::outline::head::Head;
use crate::code::outline::reader::{Content, Reader};
use crate::code::outline::syntax::{Quote, Syntax};
use crate::code::outline::tokens::{TokenKind, TokenRange};
use crate::code::outline::{DefinitionKind, Language, Visibility};

const BASE: Syntax = Syntax {
    language: Some(Language::TypeScript),
    quotes: &[Quote::DOUBLE, Quote::SINGLE, Quote::BACKTICK.interpolating("${")],
    special_marks: "/#",
    lex_special: lexing::lex_special,
    line_ends_statement: true,
    joining_words: &["extends", "implements", "as", "satisfies", "in", "instanceof", "keyof"],
    annotation_mark: Some("@"),
    modifiers: &[
        "export", "default", "declare", "abstract", "async", "public", "protected", "private", "static",
        "readonly", "override", "accessor", "get", "set",
    ],
    keywords: &[
        "if", "else", "for", "while", "do", "switch", "case", "catch", "return", "throw", "function",
        "async", "await", "yield", "typeof", "void", "delete", "in", "of", "instanceof", "new", "default",
        "import", "super", "extends", "as", "keyof",
    ],
    read,
    ..Syntax::C_LIKE
};
const WITH_JSX: Syntax = Syntax { special_marks: "/#<", ..BASE };

pub(super) static TYPESCRIPT: Syntax = BASE;
pub(super) static TSX: Syntax = WITH_JSX;
pub(super) static JAVASCRIPT: Syntax = WITH_JSX;
/// Vue, Svelte and Astro, which have scripts among markup.
pub(super) static COMPONENT: Syntax = Syntax { lex_file: lexing::lex_component, ..BASE };

fn read(reader: &mut Reader) {
    reader.block.visibility = Visibility::Private;
    reader.walk(statement, other_block);
    modules::publish_exported_definitions(reader);
}

fn statement(reader: &mut Reader, start: usize) -> usize {
    let tokens = reader.tokens;
    let mut head = Head::read(tokens, start);
    if reader.block.content != Content::Statements {
        return members::member(reader, head);
    }
    let is_exported = head.has(tokens, "export");
    if is_exported {
        head.visibility = Some(Visibility::Public);
    }
    let first_definition = reader.outline.definitions.len();
    if let Some(end) = declaration(reader, &mut head) {
        if is_exported {
            modules::export_declaration(reader, first_definition);
        }
        return end;
    }
    let at = head.rest;
    match tokens.text(at) {
        _ if is_exported => modules::export_statement(reader, &head),
        "export" => modules::export_statement(reader, &head),
        "import" if !matches!(tokens.text(at + 1), "(" | ".") => modules::import(reader, at),
        "if" | "while" | "for" => {
            let condition = tokens.skip(at + 1, "await");
            if tokens.is(at, "for") && tokens.is(condition, "(") {
                reader.announce(condition, reader.block.anonymous(Content::Statements));
            }
            tokens.skip(condition, "(")
        }
        "else" | "try" | "finally" | "do" => at + 1,
        "case" | "default" => tokens.skip(tokens.end_of(at + 1, &[":"]), ":"),
        _ => assignment(reader, at).unwrap_or_else(|| tokens.skip_statement(at).max(tokens.path_end(at))),
    }
}

/// Reads a statement that starts with a defining keyword, and returns its end.
fn declaration(reader: &mut Reader, head: &mut Head) -> Option<usize> {
    let tokens = reader.tokens;
    let at = head.rest;
    let has_name = tokens.is_name(at + 1)
        && !tokens.starts_line(at + 1)
        && !matches!(tokens.text(at + 1), "in" | "instanceof" | "as");
    match tokens.text(at) {
        "function" => {
            let name = tokens.skip(at + 1, "*");
            if !tokens.is_name(name) {
                return None;
            }
            Some(Signature::after_name(tokens, name + 1)?.define(reader, head, name))
        }
        "class" if has_name && !tokens.is(at + 1, "extends") => {
            Some(define_type(reader, head, at + 1, DefinitionKind::Class))
        }
        "interface" if has_name => Some(define_type(reader, head, at + 1, DefinitionKind::Interface)),
        "enum" if has_name => Some(define_type(reader, head, at + 1, DefinitionKind::Enum)),
        "const" if tokens.is(at + 1, "enum") => Some(define_type(reader, head, at + 2, DefinitionKind::Enum)),
        "namespace" | "module" if has_name || tokens.is_string(at + 1) => {
            let name = tokens.path_end(at + 1).max(at + 2) - 1;
            Some(define_type(reader, head, name, DefinitionKind::Module))
        }
        "global" if tokens.is(at + 1, "{") => {
            reader.announce(at + 1, reader.block).visibility = Visibility::Public;
            Some(tokens.next(at + 1))
        }
        "type" if has_name => Some(alias(reader, head, at + 1)),
        "const" | "let" | "var" if tokens.is_name(at + 1) || matches!(tokens.text(at + 1), "{" | "[") => {
            Some(variables(reader, head))
        }
        "using" if has_name => Some(variables(reader, head)),
        _ => None,
    }
}

fn define_type(reader: &mut Reader, head: &mut Head, name: usize, kind: DefinitionKind) -> usize {
    let tokens = reader.tokens;
    let body = tokens.end_of(name + 1, &["{"]);
    let end = tokens.skip(body, "{");
    let definition = reader.define(head, name, kind, end);
    definition.supertypes = extended_types(tokens, name + 1..body);
    // The base class is what a function returns.
    definition.may_generate_members = tokens.find(name + 1..body, &["("]) < body;
    if end > body {
        let content = match kind {
            DefinitionKind::Module => Content::Statements,
            DefinitionKind::Enum => Content::Cases,
            _ => Content::Members,
        };
        reader.announce_body(body, content).visibility = Visibility::Public;
    }
    end
}

fn alias(reader: &mut Reader, head: &mut Head, name: usize) -> usize {
    let tokens = reader.tokens;
    let equals = tokens.end_of(name + 1, &["="]);
    let end = tokens.end_of(equals, &[]);
    let written = equals + 1..end;
    let definition = reader.define(head, name, DefinitionKind::TypeAlias, end);
    definition.declared_type = tokens.span(written.clone());
    for at in tokens.outermost(written.clone()) {
        if tokens.is_name(at)
            && (tokens.text_before(at, 1) == "&"
                || (at == written.start && tokens.is(tokens.skip_type_arguments(tokens.path_end(at)), "&")))
        {
            definition.supertypes.extend(tokens.last_name(at).map(str::to_owned));
        }
        definition.may_generate_members |= tokens.is_name(at) || tokens.is(at, "(");
    }
    members::announce_object_types(reader, written);
    end
}

/// `const a = 1, { b, c } = d`.
fn variables(reader: &mut Reader, head: &mut Head) -> usize {
    let tokens = reader.tokens;
    let kind = value_kind(false, tokens.is(head.rest, "const"));
    let mut at = head.rest + 1;
    while !tokens.is_end(at) {
        let after_name = tokens.skip(tokens.next(at), "!");
        let equals = tokens.end_of(after_name, &["=", ",", "of", "in"]);
        let end = tokens.end_of(equals, &[","]);
        let value = if tokens.is(equals, "=") { equals + 1..end } else { end..end };
        if tokens.kind(at) == TokenKind::Open {
            reader.announce(at, reader.block.anonymous(Content::Expression));
        }
        // What a file imports is not defined in it.
        let is_imported = head.visibility.is_none()
            && modules::required_names(reader, head.rest, at..after_name, value.clone());
        if !is_imported && tokens.is_name(at) {
            define_value(reader, head, at, kind, after_name + 1..equals, value);
        } else if !is_imported {
            for name in bound_names(tokens, at..after_name) {
                reader.define(head, name, kind, end);
            }
        }
        if !tokens.is(end, ",") {
            return end;
        }
        at = end + 1;
        *head = Head { rest: head.rest, ..head.continued(at) };
    }
    at
}

/// Defines a variable, a field or a key. It ends with its value, which is an empty range at its end if it has none.
fn define_value(
    reader: &mut Reader,
    head: &mut Head,
    name: usize,
    kind: DefinitionKind,
    declared_type: TokenRange,
    value: TokenRange,
) {
    let tokens = reader.tokens;
    if let Some(signature) = Signature::of_value(tokens, value.clone()) {
        signature.define(reader, head, name);
        return;
    }
    let class = value.start;
    if !value.is_empty() && tokens.is(class, "class") {
        let body = tokens.find(value.clone(), &["{"]);
        reader.define(head, name, DefinitionKind::Class, value.end).supertypes =
            extended_types(tokens, class..body);
        reader.announce_body(body, Content::Members).visibility = Visibility::Public;
        return;
    }
    let definition = reader.define(head, name, kind, value.end);
    definition.declared_type = tokens.span(declared_type.clone());
    definition.value = tokens.span(value.clone());
    if !reader.block.is_local && !value.is_empty() {
        let is_frozen = tokens.is(value.start, "Object") && tokens.is(value.start + 2, "freeze");
        let object = if is_frozen { value.start + 4 } else { value.start };
        if tokens.is(object, "{") {
            reader.announce_body(object, Content::Keys).visibility = Visibility::Public;
        }
    }
    if value.is_empty() && !reader.block.is_local {
        members::announce_object_types(reader, declared_type);
    }
}

/// Reads `a.b = …` if that defines or exports something, and returns its end.
fn assignment(reader: &mut Reader, start: usize) -> Option<usize> {
    let tokens = reader.tokens;
    let equals = tokens.path_end(start);
    if equals < start + 3 || !tokens.is(equals, "=") {
        modules::note_computed_exports(reader, start..equals);
        return None;
    }
    let name = equals - 1;
    let target = tokens.text_of(start..name - 1);
    let is_export = matches!(target, "exports" | "module.exports");
    let prototype_of = target.strip_suffix(".prototype");
    let mut head = Head { visibility: Some(Visibility::Public), ..Head::empty(start) };
    let end = tokens.end_of(equals, &[","]);
    let value = equals + 1..end;
    if target == "module" && tokens.is(name, "exports") {
        modules::export_value(reader, value);
    } else if is_export {
        reader.export(name);
        let is_passed_on = value.len() == 1 && tokens.is_name(value.start);
        if !is_passed_on && !tokens.is(value.start, "exports") && !tokens.is(value.start, "void") {
            define_value(reader, &mut head, name, DefinitionKind::Variable, end..end, value);
        }
    } else if target == "this" {
        // TypeScript makes a class declare its fields.
        let owner = reader.block.enclosing_type?;
        if tokens.syntax.is(&JAVASCRIPT) && reader.is_first_assignment(Some(owner), name) {
            reader.define_field_of_type(&mut head, name, end).value = tokens.span(value);
        }
    } else if let Some(signature) = Signature::of_value(tokens, value) {
        signature.define(reader, &mut head, name);
        let owner = prototype_of.unwrap_or(target).rsplit('.').next();
        reader.outline.definitions.last_mut()?.owner = owner.map(str::to_owned);
    }
    Some(tokens.skip(end, ","))
}
