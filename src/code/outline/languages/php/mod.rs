//! PHP.

mod lexing;

use super::{extended_types, type_names};
use crate::code::outline::head::Head;
use crate::code::outline::reader::{Block, Content, Reader};
use crate::code::outline::syntax::{Quote, Syntax};
use crate::code::outline::tokens::{TokenRange, Tokens};
use crate::code::outline::{DefinitionKind, Language, Visibility, parameters};

/// The path of an `include` is the last string within this many tokens.
const MAX_INCLUDE_TOKENS: usize = 24;

pub(super) static SYNTAX: Syntax = Syntax {
    language: Some(Language::Php),
    quotes: &[lexing::INTERPOLATING, Quote::SINGLE.multiline(), Quote::BACKTICK],
    special_marks: "?#<",
    lex_special: lexing::lex_special,
    lex_file: lexing::lex_file,
    annotation_mark: Some("#"),
    modifiers: &["public", "protected", "private", "static", "abstract", "final", "readonly", "var"],
    reserves_modifiers: true,
    keywords: &[
        "if", "elseif", "for", "foreach", "while", "switch", "match", "case", "catch", "return", "throw",
        "echo", "function", "fn", "use", "array", "list", "class", "declare", "and", "or", "require",
        "require_once", "include", "include_once",
    ],
    read,
    ..Syntax::C_LIKE
};

fn read(reader: &mut Reader) {
    reader.walk(statement, other_block);
    reader.export_definitions(|definition| {
        definition.visibility == Visibility::Public
            && !matches!(
                definition.kind,
                DefinitionKind::EnumMember | DefinitionKind::Module | DefinitionKind::Variable
            )
    });
}

/// Only a function makes a scope, so what an `if` at the top level defines is not local.
fn other_block(reader: &mut Reader, open: usize) -> Block {
    let tokens = reader.tokens;
    let mut block = reader.local_block(open);
    if !tokens.is(open, "{") {
        return block;
    }
    let keyword = if tokens.text_before(open, 1) == ")" {
        tokens.text_before(tokens.previous(open), 1)
    } else {
        tokens.text_before(open, 1)
    };
    if matches!(keyword, "if" | "elseif" | "else" | "try" | "namespace") {
        block.is_local = reader.block.is_local;
    } else if is_anonymous_class(tokens, open) {
        block.content = Content::Members;
        block.enclosing_type = None;
    }
    block
}

fn is_anonymous_class(tokens: &Tokens, open: usize) -> bool {
    const MAX_HEAD_TOKENS: usize = 16;
    let before = std::iter::successors(Some(tokens.previous(open)), |&at| Some(tokens.previous(at)));
    let mut head = before
        .take(MAX_HEAD_TOKENS)
        .take_while(|&at| tokens.is_name(at) || matches!(tokens.text(at), "(" | "\\" | ","));
    head.any(|at| tokens.is(at, "class") && tokens.text_before(at, 1) == "new")
}

fn statement(reader: &mut Reader, start: usize) -> usize {
    let tokens = reader.tokens;
    let mut head = Head::read(tokens, start);
    let at = head.rest;
    let has_name = tokens.is_name(at + 1);
    let is_member = reader.block.content == Content::Members;
    match tokens.text(at) {
        "?>" => at + 1,
        "namespace" if has_name => {
            let body = tokens.path_end(at + 1);
            let end = tokens.skip(body, "{");
            reader.define(&mut head, body - 1, DefinitionKind::Module, end);
            if end > body {
                reader.announce(body, reader.block);
            }
            end
        }
        "use" if is_member => {
            let end = tokens.end_of(at, &["{"]);
            if let Some(owner) = reader.owner() {
                owner.supertypes.extend(type_names(tokens, at + 1..end));
            }
            if tokens.is(end, "{") {
                reader.note_generated_names();
                reader.announce(end, reader.block.anonymous(Content::Opaque));
            }
            tokens.skip(end, "{")
        }
        "use" => imports(reader, at),
        "require" | "require_once" | "include" | "include_once" => {
            let end = tokens.end_of(at, &["?>"]);
            let near = at..end.min(at + MAX_INCLUDE_TOKENS);
            if let Some(path) = near.rev().find(|&at| tokens.is_string(at)) {
                reader.import(tokens.unquoted(path), at..end).is_wildcard = true;
            }
            end
        }
        "class" if has_name => define_type(reader, &mut head, DefinitionKind::Class),
        "interface" | "trait" if has_name => define_type(reader, &mut head, DefinitionKind::Interface),
        "enum" if has_name => define_type(reader, &mut head, DefinitionKind::Enum),
        "function" if tokens.is_name(tokens.skip(at + 1, "&")) => function(reader, &mut head),
        "const" => values(reader, &mut head, at + 1, DefinitionKind::Constant),
        "case" if is_member => values(reader, &mut head, at + 1, DefinitionKind::EnumMember),
        _ if is_member => values(reader, &mut head, at, DefinitionKind::Field),
        "define" if tokens.is(at + 1, "(") && tokens.is_string(at + 2) && tokens.is(at + 3, ",") => {
            let end = tokens.next(at + 1);
            let constant = reader.define(&mut head, at + 2, DefinitionKind::Constant, end);
            constant.value = tokens.span(at + 4..end - 1);
            constant.visibility = Visibility::Public;
            end
        }
        _ => other_statement(reader, &mut head),
    }
}

fn other_statement(reader: &mut Reader, head: &mut Head) -> usize {
    let tokens = reader.tokens;
    let at = head.rest;
    if tokens.text(at).starts_with('$') && tokens.is(at + 1, "=") {
        let end = tokens.end_of(at, &["?>"]);
        if reader.is_first_assignment(reader.block.function, at) || !reader.block.is_local {
            reader.define(head, at, DefinitionKind::Variable, end).value = tokens.span(at + 2..end);
        }
        return end;
    }
    let end = tokens.statement_end(at, &["{", ":", "?>"]);
    if matches!(tokens.text(end), "{" | ":") { tokens.next(end) } else { end }
}

/// `use A\B as C, D;` and `use A\{B, C};`.
fn imports(reader: &mut Reader, start: usize) -> usize {
    let tokens = reader.tokens;
    let end = tokens.end_of(start, &[]);
    for item in tokens.items(tokens.skip(tokens.skip(start + 1, "function"), "const")..end) {
        let path = tokens.skip(item.start, "\\");
        let group = tokens.path_end(path) + 1;
        if tokens.is(group, "{") {
            let names = tokens
                .outermost(tokens.inside(group))
                .filter(|&at| tokens.is_name(at) && !tokens.is(at, "as"));
            reader.import(tokens.text_of(path..group - 1), start..end).names =
                names.map(|at| tokens.text(at).to_owned()).collect();
        } else {
            reader.import_path(path, start..end);
        }
    }
    end
}

fn define_type(reader: &mut Reader, head: &mut Head, kind: DefinitionKind) -> usize {
    let tokens = reader.tokens;
    let name = head.rest + 1;
    let body = tokens.end_of(name, &["{"]);
    let end = tokens.skip(body, "{");
    reader.define(head, name, kind, end).supertypes = extended_types(tokens, name + 1..body);
    if end > body {
        reader.announce_body(body, Content::Members);
    }
    end
}

fn function(reader: &mut Reader, head: &mut Head) -> usize {
    let tokens = reader.tokens;
    let name = tokens.skip(head.rest + 1, "&");
    let body = tokens.end_of(name, &["{"]);
    let end = tokens.skip(body, "{");
    if matches!(tokens.text(name), "__get" | "__call" | "__callStatic") {
        reader.note_generated_names();
    }
    let list = tokens.inside(name + 1);
    let definition = reader.define(head, name, DefinitionKind::Function, end);
    definition.parameters = Some(parameters::type_first(tokens, list.clone()));
    definition.declared_type = tokens.span(list.end + 2..body);
    if end > body {
        reader.announce_body(body, Content::Statements);
    }
    if tokens.is(name, "__construct") {
        for item in tokens.items(list) {
            let mut head = Head::read(tokens, item.start);
            if head.visibility.is_some() || head.has(tokens, "readonly") {
                let start = head.rest;
                define_value(reader, &mut head, start..item.end, DefinitionKind::Field);
            }
        }
    }
    end
}

/// `Type $a = 1, $b;`, which starts at `start`. A property may have hooks in braces.
fn values(reader: &mut Reader, head: &mut Head, start: usize, kind: DefinitionKind) -> usize {
    let tokens = reader.tokens;
    let end = tokens.end_of(start, &["{"]);
    for item in tokens.items(start..end) {
        let next = item.end + 1;
        define_value(reader, head, item, kind);
        *head = head.continued(next);
    }
    tokens.skip(end, "{")
}

fn define_value(reader: &mut Reader, head: &mut Head, written: TokenRange, kind: DefinitionKind) {
    let tokens = reader.tokens;
    let equals = tokens.find(written.clone(), &["="]);
    let name = equals.wrapping_sub(1);
    if equals > written.start
        && tokens.is_name(name)
        && (kind != DefinitionKind::Field || tokens.text(name).starts_with('$'))
    {
        let definition = reader.define(head, name, kind, written.end);
        definition.declared_type = tokens.span(written.start..name);
        definition.value = tokens.span(equals + 1..written.end);
    }
}
