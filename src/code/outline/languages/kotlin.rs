//! Kotlin.

use super::{bound_names, set_type_and_value, type_names, value_kind};
use crate::code::outline::head::Head;
use crate::code::outline::lexer::Lexer;
use crate::code::outline::reader::{Block, Content, Reader};
use crate::code::outline::syntax::{Escape, Quote, Syntax};
use crate::code::outline::tokens::{TokenKind, Tokens};
use crate::code::outline::{DefinitionKind, Language, Visibility, parameters};

pub(super) static SYNTAX: Syntax = Syntax {
    language: Some(Language::Kotlin),
    nests_comments: true,
    quotes: &[
        Quote::DOUBLE.interpolating("${").with_variables(),
        Quote::TRIPLE_DOUBLE.escaping(Escape::None).interpolating("${").with_variables(),
        Quote::SINGLE,
    ],
    special_marks: "`",
    lex_special: lex_quoted_name,
    line_ends_statement: true,
    joining_words: &["where", "by", "as"],
    annotation_mark: Some("@"),
    modifiers: &[
        "public", "protected", "private", "internal", "override", "open", "abstract", "final", "sealed",
        "data", "enum", "annotation", "inner", "value", "companion", "const", "lateinit", "suspend",
        "inline", "operator", "infix", "tailrec", "external", "expect", "actual", "vararg", "noinline",
        "crossinline",
    ],
    keywords: &[
        "if", "else", "for", "while", "do", "when", "try", "catch", "finally", "return", "throw", "in", "is",
        "as", "fun", "val", "var", "object", "constructor", "init", "get", "set", "this", "super", "suspend",
        "by",
    ],
    read,
    ..Syntax::C_LIKE
};

/// Lexes a name in backticks.
pub(super) fn lex_quoted_name(lexer: &mut Lexer) -> bool {
    if lexer.peek(0) != b'`' {
        return false;
    }
    let end = lexer.at + 1 + lexer.count_from(lexer.at + 1, |byte| !matches!(byte, b'`' | b'\n'));
    lexer.push(TokenKind::Name, if lexer.byte(end) == b'`' { end + 1 } else { end });
    true
}

fn read(reader: &mut Reader) {
    reader.walk(statement, Reader::local_block);
    reader.export_definitions(|definition| {
        definition.visibility == Visibility::Public && definition.kind != DefinitionKind::EnumMember
    });
}

fn statement(reader: &mut Reader, start: usize) -> usize {
    let tokens = reader.tokens;
    let mut head = Head::read(tokens, start);
    if reader.block.content == Content::Cases {
        let follows_case = matches!(tokens.text_before(start, 1), "{" | ",");
        if follows_case && !tokens.is_keyword(head.rest) {
            return case(reader, &mut head);
        }
        reader.block.content = Content::Members;
    }
    let at = head.rest;
    match tokens.text(at) {
        "import" => {
            let path_end = tokens.path_end(at + 1);
            let end = if matches!(tokens.text(path_end), "." | "as") { path_end + 2 } else { path_end };
            reader.import_path(at + 1, at..end);
            end
        }
        "context" if tokens.is(at + 1, "(") => tokens.next(at + 1),
        "fun" if tokens.is(at + 1, "interface") => {
            define_type(reader, &mut head, at + 2, DefinitionKind::Interface)
        }
        "fun" => function(reader, &mut head),
        "constructor" if tokens.is(at + 1, "(") => define_function(reader, &mut head, at),
        "val" | "var" => property(reader, &mut head),
        "class" if head.has(tokens, "enum") => define_type(reader, &mut head, at + 1, DefinitionKind::Enum),
        "class" | "object" if tokens.is_name(at + 1) && !tokens.starts_line(at + 1) => {
            define_type(reader, &mut head, at + 1, DefinitionKind::Class)
        }
        "interface" => define_type(reader, &mut head, at + 1, DefinitionKind::Interface),
        // The members of a companion without a name are used as those of its class.
        "object" if head.has(tokens, "companion") => {
            let body = tokens.end_of(at + 1, &["{"]);
            reader.announce(body, reader.block);
            tokens.skip(body, "{")
        }
        "typealias" => {
            let equals = tokens.end_of(at + 1, &["="]);
            let end = tokens.end_of(equals, &[]);
            reader.define(&mut head, at + 1, DefinitionKind::TypeAlias, end).declared_type =
                tokens.span(equals + 1..end);
            end
        }
        _ => {
            let end = tokens.statement_end(at, &["{", "->"]);
            if tokens.is(end, "->") { end + 1 } else { tokens.skip(end, "{") }
        }
    }
}

fn case(reader: &mut Reader, head: &mut Head) -> usize {
    let tokens = reader.tokens;
    let name = head.rest;
    if !tokens.is_name(name) {
        return name + 1;
    }
    let body = tokens.skip(name + 1, "(");
    let end = tokens.skip(body, "{");
    let case = reader.define(head, name, DefinitionKind::EnumMember, end);
    if body > name + 1 {
        case.value = tokens.span(tokens.inside(name + 1));
    }
    if end > body {
        reader.announce_body(body, Content::Members);
    }
    tokens.skip(end, ",")
}

fn define_type(reader: &mut Reader, head: &mut Head, name: usize, kind: DefinitionKind) -> usize {
    let tokens = reader.tokens;
    if !tokens.is_name(name) {
        return name;
    }
    let after_name = tokens.skip_type_arguments(name + 1);
    let keyword = Head::read(tokens, after_name).rest;
    let open = if tokens.is(keyword, "constructor") { keyword + 1 } else { after_name };
    let colon = tokens.skip(open, "(");
    let body = tokens.end_of(colon, &["{"]);
    let end = tokens.skip(body, "{");
    let definition = reader.define(head, name, kind, end);
    if tokens.is(colon, ":") {
        definition.supertypes = type_names(tokens, colon + 1..tokens.find(colon..body, &["where"]));
    }
    if colon > open {
        definition.parameters = Some(parameters::name_first(tokens, tokens.inside(open)));
    }
    let block = reader.body(if kind == DefinitionKind::Enum { Content::Cases } else { Content::Members });
    if end > body {
        reader.announce(body, block);
    }
    if colon > open {
        constructor_properties(reader, open, block);
    }
    end
}

/// A parameter of the primary constructor with `val` or `var` is also a property.
fn constructor_properties(reader: &mut Reader, open: usize, body: Block) {
    let tokens = reader.tokens;

    for item in tokens.items(tokens.inside(open)) {
        let mut head = Head::read(tokens, item.start);
        let name = head.rest + 1;
        if matches!(tokens.text(head.rest), "val" | "var") {
            let field = reader.define_in(body, &mut head, name, DefinitionKind::Field, item.end);
            set_type_and_value(field, tokens, name + 1..item.end);
        }
    }
}

/// The type before the dot in `fun List<T>.name()`, which starts at `start`.
fn set_receiver(reader: &mut Reader, start: usize, name: usize) {
    let tokens = reader.tokens;
    let receiver = tokens.outermost(start..name).filter(|&at| tokens.is_name(at)).last();
    if let (Some(receiver), Some(definition)) = (receiver, reader.outline.definitions.last_mut()) {
        definition.owner.get_or_insert_with(|| tokens.text(receiver).to_owned());
    }
}

/// The name that follows an optional receiver.
fn name_after_receiver(tokens: &Tokens, start: usize) -> usize {
    let mut name = start;
    loop {
        let dot = tokens.skip_type_arguments(tokens.next(name));
        if !matches!(tokens.text(dot), "." | "?.") || tokens.is_end(name) {
            return name;
        }
        name = dot + 1;
    }
}

fn function(reader: &mut Reader, head: &mut Head) -> usize {
    let tokens = reader.tokens;
    let start = tokens.skip_type_arguments(head.rest + 1);
    let name = name_after_receiver(tokens, start);
    if !tokens.is_name(name) || !tokens.is(name + 1, "(") {
        return name;
    }
    let end = define_function(reader, head, name);
    set_receiver(reader, start, name);
    end
}

fn define_function(reader: &mut Reader, head: &mut Head, name: usize) -> usize {
    let tokens = reader.tokens;
    let colon = tokens.next(name + 1);
    let body = tokens.end_of(colon, &["{", "="]);
    let end = if tokens.is(body, "=") { expression_end(tokens, body) } else { tokens.skip(body, "{") };
    let definition = reader.define(head, name, DefinitionKind::Function, end);
    definition.parameters = Some(parameters::name_first(tokens, tokens.inside(name + 1)));
    if !tokens.is(name, "constructor") {
        definition.declared_type = tokens.span(colon + 1..tokens.find(colon..body, &["where"]));
    }
    if tokens.is(body, "{") {
        reader.announce_body(body, Content::Statements);
    }
    end
}

/// The branches of an `if` or a `try` may start lines of their own.
fn expression_end(tokens: &Tokens, start: usize) -> usize {
    let mut end = tokens.end_of(start, &[]);
    while !tokens.is_end(end) && !tokens.is(end, ";") {
        let follows_condition = tokens.is(end - 1, "else")
            || (tokens.is(end - 1, ")") && tokens.text_before(tokens.previous(end), 1) == "if");
        let starts_branch =
            matches!(tokens.text(end), "else" | "catch" | "finally") && !tokens.is(end + 1, "->");
        if !follows_condition && !starts_branch {
            break;
        }
        end = tokens.statement_end(end, &[]);
    }
    end
}

/// The end of the `get` and `set` that follow a property, if any do.
fn accessors_end(tokens: &Tokens, mut end: usize) -> usize {
    loop {
        let accessor = Head::read(tokens, end).rest;
        if !matches!(tokens.text(accessor), "get" | "set") {
            return end;
        }
        end = expression_end(tokens, accessor + 1);
    }
}

fn property(reader: &mut Reader, head: &mut Head) -> usize {
    let tokens = reader.tokens;
    let start = tokens.skip_type_arguments(head.rest + 1);
    let name = name_after_receiver(tokens, start);
    if tokens.is_end(name) {
        return name;
    }
    let equals = tokens.end_of(tokens.next(name), &["=", "by", "get"]);
    let value_end = expression_end(tokens, equals);
    let may_have_accessors = reader.block.content == Content::Members || !reader.block.is_local;
    let end = if may_have_accessors { accessors_end(tokens, value_end) } else { value_end };
    let is_constant = head.has(tokens, "const");
    let kind =
        value_kind(reader.block.content == Content::Members && !is_constant, tokens.is(head.rest, "val"));
    if !tokens.is_name(name) {
        for name in bound_names(tokens, name..tokens.next(name)) {
            reader.define(head, name, kind, end);
        }
        return end;
    }
    let definition = reader.define(head, name, kind, end);
    definition.declared_type = tokens.span(name + 2..equals);
    if tokens.is(equals, "=") {
        definition.value = tokens.span(equals + 1..value_end);
    }
    set_receiver(reader, start, name);
    end
}
