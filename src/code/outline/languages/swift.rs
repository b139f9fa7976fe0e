//! Swift.

use super::kotlin::lex_quoted_name;
use super::{bound_names, type_names, value_kind};
use crate::code::outline::head::Head;
use crate::code::outline::lexer::Lexer;
use crate::code::outline::reader::{Block, Content, Reader};
use crate::code::outline::syntax::{Quote, Syntax};
use crate::code::outline::tokens::TokenKind;
use crate::code::outline::{DefinitionKind, Language, Visibility, parameters};

pub(super) static SYNTAX: Syntax = Syntax {
    language: Some(Language::Swift),
    nests_comments: true,
    quotes: &[Quote::DOUBLE.interpolating("\\("), Quote::TRIPLE_DOUBLE.interpolating("\\(")],
    special_marks: "`#",
    lex_special,
    line_ends_statement: true,
    joining_words: &["where", "as"],
    annotation_mark: Some("@"),
    modifiers: &[
        "public", "open", "package", "internal", "private", "fileprivate", "static", "final", "override",
        "required", "convenience", "mutating", "nonmutating", "lazy", "weak", "unowned", "dynamic",
        "optional", "indirect", "nonisolated", "distributed", "prefix", "postfix", "infix", "consuming",
        "borrowing", "async",
    ],
    keywords: &[
        "if", "else", "guard", "for", "while", "repeat", "do", "catch", "switch", "case", "defer", "return",
        "throw", "throws", "try", "await", "async", "in", "let", "var", "where", "get", "set", "willSet",
        "didSet", "private", "subscript", "deinit", "escaping", "available",
    ],
    read,
    ..Syntax::C_LIKE
};

fn lex_special(lexer: &mut Lexer) -> bool {
    match lexer.peek(0) {
        b'#' => lex_hash(lexer),
        // A bare regular expression starts where an operand does, and with no space.
        b'/' if !matches!(lexer.peek(1), b'/' | b'*' | b' ' | b')' | b',')
            && matches!(lexer.last_token(0).1, "=" | "(" | ":" | ",") =>
        {
            lexer.lex_regular_expression()
        }
        _ => lex_quoted_name(lexer),
    }
}

/// A directive, a raw string or a regular expression.
fn lex_hash(lexer: &mut Lexer) -> bool {
    let hashes = lexer.count_from(lexer.at, |byte| byte == b'#');
    let after = lexer.bytes_from(lexer.at + hashes);
    if [&b"if"[..], b"else", b"endif"].iter().any(|word| after.starts_with(word)) && lexer.lex_directive() {
        return true;
    }
    let is_multiline = after.starts_with(b"\"\"\"") && matches!(after.get(3), Some(b'\r' | b'\n'));
    let mark = match after.first() {
        _ if is_multiline => "\"\"\"",
        Some(b'"') => "\"",
        Some(b'/') => "/",
        _ => {
            lexer.push(TokenKind::Operator, lexer.at + hashes);
            return true;
        }
    };
    lexer.lex_raw_string(lexer.at + hashes + mark.len(), format!("{mark}{}", "#".repeat(hashes)).as_bytes());
    true
}

fn read(reader: &mut Reader) {
    reader.block.visibility = Visibility::Restricted;
    reader.walk(statement, Reader::local_block);
    // The other files of a module see all that is not private.
    reader.export_definitions(|definition| {
        matches!(definition.visibility, Visibility::Public | Visibility::Restricted)
            && definition.kind != DefinitionKind::EnumMember
    });
}

fn statement(reader: &mut Reader, start: usize) -> usize {
    let tokens = reader.tokens;
    let mut head = Head::read(tokens, start);
    // Before a member, `class` is a modifier.
    if tokens.is(head.rest, "class") {
        let after = Head::read(tokens, head.rest + 1);
        if matches!(tokens.text(after.rest), "func" | "var" | "let" | "subscript") {
            head.rest = after.rest;
            head.visibility = head.visibility.or(after.visibility);
        }
    }
    let at = head.rest;
    let has_name = tokens.is_name(at + 1) && !tokens.starts_line(at + 1);
    match tokens.text(at) {
        "import" if has_name => {
            let path = if tokens.is_name(at + 2) && !tokens.starts_line(at + 2) { at + 2 } else { at + 1 };
            let end = tokens.path_end(path);
            reader.import(tokens.text_of(path..end), start..end).is_wildcard = true;
            reader.outline.has_wildcard_export |= tokens.is(start + 1, "_exported");
            end
        }
        "class" | "actor" if has_name => define_type(reader, &mut head, DefinitionKind::Class),
        "struct" if has_name => define_type(reader, &mut head, DefinitionKind::Struct),
        "enum" if has_name => define_type(reader, &mut head, DefinitionKind::Enum),
        "protocol" if has_name => define_type(reader, &mut head, DefinitionKind::Interface),
        "extension" if has_name || tokens.is(at + 1, "[") => {
            define_type(reader, &mut head, DefinitionKind::Extension)
        }
        "func" | "macro" if has_name => function(reader, &mut head, at + 1),
        "init" | "subscript" if reader.block.content == Content::Members => function(reader, &mut head, at),
        "let" | "var" => variables(reader, &mut head),
        "case" if reader.owner_kind() == Some(DefinitionKind::Enum) => cases(reader, &mut head),
        "case" | "default" => tokens.skip(tokens.end_of(at + 1, &[":"]), ":"),
        "typealias" | "associatedtype" if has_name => {
            let equals = tokens.end_of(at + 1, &["="]);
            let end = tokens.end_of(equals, &[]);
            reader.define(&mut head, at + 1, DefinitionKind::TypeAlias, end).declared_type =
                tokens.span(equals + 1..end);
            end
        }
        "if" | "guard" | "while" => conditions(reader, at),
        "#" if tokens.kind(at) == TokenKind::Open => tokens.next(at),
        word => {
            if word == "#" && !matches!(tokens.text(at + 1), "Preview" | "warning" | "error") {
                reader.note_generated_names();
            }
            let end = tokens.statement_end(at, &["{", "in"]);
            if tokens.is(end, "in") { end + 1 } else { tokens.skip(end, "{") }
        }
    }
}

/// Defines the names of `if let a = b, let c = d`.
fn conditions(reader: &mut Reader, start: usize) -> usize {
    let tokens = reader.tokens;
    let end = tokens.end_of(start + 1, &["{"]);
    let block = reader.block.anonymous(Content::Statements);
    for item in tokens.items(start + 1..end) {
        if matches!(tokens.text(item.start), "let" | "var") && tokens.is_name(item.start + 1) {
            reader.define_in(
                block,
                &mut Head::empty(item.start),
                item.start + 1,
                DefinitionKind::Variable,
                item.end,
            );
        }
    }

    tokens.skip(end, "{")
}

fn define_type(reader: &mut Reader, head: &mut Head, kind: DefinitionKind) -> usize {
    let tokens = reader.tokens;
    let first = head.rest + 1;
    let name = tokens.path_end(if tokens.is(first, "[") { first + 1 } else { first }) - 1;
    let body = tokens.end_of(first, &["{"]);
    let end = tokens.skip(body, "{");
    let bounds = tokens.find(first..body, &["where"]);
    let colon = tokens.find(first..bounds, &[":"]);
    let definition = reader.define(head, name, kind, end);
    definition.supertypes = type_names(tokens, colon + 1..bounds);
    definition.may_generate_members =
        definition.annotations.iter().any(|span| &tokens.source[span.clone()] == "@dynamicMemberLookup");
    let passes_visibility_on = matches!(kind, DefinitionKind::Extension | DefinitionKind::Interface);
    let visibility = if passes_visibility_on { definition.visibility } else { Visibility::Restricted };
    if end > body {
        reader.announce(body, Block { visibility, ..reader.body(Content::Members) });
    }
    end
}

fn function(reader: &mut Reader, head: &mut Head, name: usize) -> usize {
    let tokens = reader.tokens;
    let body = tokens.end_of(name + 1, &["{"]);
    let end = tokens.skip(body, "{");
    let open = tokens.find(name..body, &["("]);
    let bounds = tokens.find(open..body, &["where", "="]);
    let definition = reader.define(head, name, DefinitionKind::Function, end);
    if open < body {
        definition.parameters = Some(parameters::name_first(tokens, tokens.inside(open)));
    }
    definition.declared_type = tokens.span(tokens.find(open..bounds, &["->"]) + 1..bounds);
    if end > body {
        reader.announce_body(body, Content::Statements);
    }
    end
}

/// `let a = 1, b: Int`, or a property with its accessors.
fn variables(reader: &mut Reader, head: &mut Head) -> usize {
    let tokens = reader.tokens;
    let kind = value_kind(reader.block.content == Content::Members, tokens.is(head.rest, "let"));
    let mut name = head.rest + 1;
    while !tokens.is_end(name) {
        let equals = tokens.end_of(tokens.next(name), &["=", "{", ","]);
        let end = tokens.end_of(equals, &[","]);
        if !tokens.is_name(name) {
            for name in bound_names(tokens, name..tokens.next(name)) {
                reader.define(head, name, kind, end);
            }
        } else if !tokens.is(name, "_") {
            let definition = reader.define(head, name, kind, end);
            definition.declared_type = tokens.span(name + 2..equals);
            let last = tokens.previous(end);
            let has_observers = tokens.is(last, "{") && matches!(tokens.text(last + 1), "willSet" | "didSet");
            if tokens.is(equals, "=") {
                definition.value = tokens.span(equals + 1..if has_observers { last } else { end });
            }
        }
        if !tokens.is(end, ",") {
            return end;
        }
        name = end + 1;
        *head = head.continued(name);
    }
    name
}

/// `case a = 1, b(Int)`.
fn cases(reader: &mut Reader, head: &mut Head) -> usize {
    let tokens = reader.tokens;
    let end = tokens.statement_end(head.rest + 1, &[]);
    head.visibility = reader.owner().map(|owner| owner.visibility);
    for item in tokens.items(head.rest + 1..end).filter(|item| tokens.is_name(item.start)) {
        let case = reader.define(head, item.start, DefinitionKind::EnumMember, item.end);
        if tokens.is(item.start + 1, "=") {
            case.value = tokens.span(item.start + 2..item.end);
        }
        *head = head.continued(item.end + 1);
    }
    end
}
