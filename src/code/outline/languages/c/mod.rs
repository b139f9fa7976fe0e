//! C and C++.

mod declarations;
mod functions;
mod words;

use super::{is_upper_case, type_names};
use crate::code::outline::head::Head;
use crate::code::outline::lexer::Lexer;
use crate::code::outline::reader::{Block, Content, Reader};
use crate::code::outline::syntax::Syntax;
use crate::code::outline::tokens::{TokenKind, Tokens};
use crate::code::outline::{DefinitionKind, Language, Visibility, parameters};

pub(super) static SYNTAX: Syntax = Syntax {
    language: Some(Language::C),
    special_marks: "#",
    lex_special,
    keywords: &[
        "if", "else", "for", "while", "do", "switch", "case", "return", "goto", "break", "continue", "throw",
        "try", "catch", "new", "delete", "sizeof", "defined", "static_assert", "_Static_assert", "co_return",
        "co_await", "co_yield", "noexcept", "decltype", "__attribute__", "asm", "__asm__", "operator",
        "static_cast", "reinterpret_cast", "const_cast", "dynamic_cast",
    ],
    read,
    ..Syntax::C_LIKE
};

fn lex_special(lexer: &mut Lexer) -> bool {
    /// The language's limit for the tag of `R"tag(…)tag"`.
    const MAX_TAG_BYTES: usize = 16;
    match lexer.peek(0) {
        b'#' => lexer.lex_directive(),
        b'"' if matches!(lexer.attached_name(), "R" | "LR" | "uR" | "UR" | "u8R") => {
            let after = lexer.bytes_from(lexer.at + 1);
            let Some(length) = after.iter().take(MAX_TAG_BYTES + 1).position(|&byte| byte == b'(') else {
                return false;
            };
            let inside = lexer.at + length + 2;
            lexer.take_back_token();
            lexer.lex_raw_string(inside, &[b")", &after[..length], b"\""].concat());
            true
        }
        _ => false,
    }
}

fn read(reader: &mut Reader) {
    reader.walk(statement, Reader::local_block);
    reader.export_definitions(|definition| {
        definition.visibility == Visibility::Public
            && !matches!(definition.kind, DefinitionKind::Field | DefinitionKind::Module)
    });
}

fn is_directive(tokens: &Tokens, at: usize) -> bool {
    tokens.kind(at) == TokenKind::Open && matches!(tokens.text(at), "#" | "")
}

fn statement(reader: &mut Reader, start: usize) -> usize {
    let tokens = reader.tokens;
    if is_directive(tokens, start) {
        return directive(reader, start);
    }
    if reader.block.content == Content::Cases {
        return enumerator(reader, start);
    }
    // Without parameters, `template` only asks for an instance of one.
    let keyword = tokens.skip(start, "extern");
    if tokens.is(keyword, "template") && !tokens.is(keyword + 1, "<") {
        return tokens.end_of(keyword, &[]);
    }
    let mut at = start;
    while tokens.is(at, "template") {
        at = tokens.skip_type_arguments(at + 1);
    }
    if at > start && tokens.is(at, "requires") {
        at = constraint_end(tokens, at + 1);
    }
    let mut head = Head { rest: at, ..Head::empty(start) };
    match tokens.text(at) {
        "public" | "protected" | "private" | "signals" | "Q_SIGNALS"
            if tokens.is(at + 1, ":") || tokens.is(at + 2, ":") =>
        {
            reader.block.visibility = match tokens.text(at) {
                "protected" => Visibility::Restricted,
                "private" => Visibility::Private,
                _ => Visibility::Public,
            };
            if tokens.is(at + 1, ":") { at + 2 } else { at + 3 }
        }
        "extern" if tokens.is_string(at + 1) && tokens.is(at + 2, "{") => {
            reader.announce(at + 2, reader.block);
            tokens.next(at + 2)
        }
        // A header may be in Objective-C, which is not understood.
        "@" => {
            reader.outline.is_clean = false;
            tokens.skip_statement(at)
        }
        "inline" if tokens.is(at + 1, "namespace") => at + 1,
        "namespace" => namespace(reader, &mut head),
        "using" => using(reader, &mut head),
        "concept" if tokens.is(at + 2, "=") => {
            let end = tokens.end_of(at, &[]);
            reader.define(&mut head, at + 1, DefinitionKind::Interface, end);
            end
        }
        "for" if tokens.is(at + 1, "(") => {
            reader.announce(at + 1, reader.block.anonymous(Content::Statements));
            tokens.next(at + 1)
        }
        "case" | "default" => tokens.skip(tokens.end_of(at + 1, &[":"]), ":"),
        _ if tokens.is_keyword(at)
            && !matches!(tokens.text(at), "__attribute__" | "decltype" | "operator") =>
        {
            tokens.skip_statement(at)
        }
        _ if reader.block.is_local && tokens.is_name(at) && tokens.is(at + 1, ":") => at + 2,
        _ => declarations::declaration(reader, head),
    }
}

/// The end of `A<T> && (b || c)` after `requires`.
fn constraint_end(tokens: &Tokens, start: usize) -> usize {
    let mut at = start;
    loop {
        at = if tokens.is(at, "requires") {
            tokens.skip(tokens.skip(at + 1, "("), "{")
        } else {
            if tokens.is(at, "(") { tokens.next(at) } else { tokens.skip_type_arguments(tokens.path_end(at)) }
        };
        if !matches!(tokens.text(at), "&&" | "||" | "::") {
            return at;
        }
        at += 1;
    }
}

fn directive(reader: &mut Reader, open: usize) -> usize {
    let tokens = reader.tokens;
    let end = tokens.next(open);
    // Its closing bracket has no text, and comes after any comment.
    let last = end - 1;
    let name = open + 2;
    reader.announce(open, reader.block.anonymous(Content::Opaque));
    match tokens.text(open + 1) {
        _ if !tokens.is(open, "#") => {}
        "include" | "import" if tokens.is_string(name) => {
            reader.import(tokens.unquoted(name).trim_matches(['<', '>']), open..last).is_wildcard = true;
        }
        "define" if tokens.is_name(name) => {
            let has_parameters = tokens.is(name + 1, "(") && tokens.is_attached(name + 1);
            let definition = reader.define(&mut Head::empty(open), name, DefinitionKind::Macro, last);
            definition.value =
                tokens.span(if has_parameters { tokens.next(name + 1) } else { name + 1 }..last);
            if has_parameters {
                definition.parameters = Some(parameters::name_first(tokens, tokens.inside(name + 1)));
            }
        }
        _ => {}
    }
    end
}

fn enumerator(reader: &mut Reader, name: usize) -> usize {
    let tokens = reader.tokens;
    if tokens.is(name + 1, "(") {
        reader.note_generated_names();
        reader.outline.may_generate_names = true;
        return tokens.next(name + 1);
    }
    let end = tokens.end_of(name, &[","]);
    if tokens.is_name(name) {
        let equals = tokens.find(name..end, &["="]);
        reader.define(&mut Head::empty(name), name, DefinitionKind::EnumMember, end).value =
            tokens.span(equals + 1..end);
    }
    end + 1
}

fn namespace(reader: &mut Reader, head: &mut Head) -> usize {
    let tokens = reader.tokens;
    let name_end = tokens.path_end(head.rest + 1);
    let body = tokens.end_of(name_end, &["{"]);
    let end = tokens.skip(body, "{");
    if end == body {
        return end;
    }
    if name_end > head.rest + 1 {
        reader.define(head, name_end - 1, DefinitionKind::Module, end);
        reader.announce_body(body, Content::Statements);
    } else {
        // Other files cannot see into a namespace without a name.
        reader.announce(body, Block { visibility: Visibility::Private, ..reader.block });
    }
    end
}

fn using(reader: &mut Reader, head: &mut Head) -> usize {
    let tokens = reader.tokens;
    let name = head.rest + 1;
    let end = tokens.end_of(name, &[]);
    if tokens.is(name, "namespace") {
        reader.import(tokens.text_of(name + 1..end), head.rest..end).is_wildcard = true;
    } else if tokens.is(name + 1, "=") {
        reader.define(head, name, DefinitionKind::TypeAlias, end).declared_type = tokens.span(name + 2..end);
        if tokens.is(name + 3, "{") {
            reader.announce_body(
                name + 3,
                if tokens.is(name + 2, "enum") { Content::Cases } else { Content::Members },
            );
        }
    } else if reader.block.content == Content::Statements {
        reader.import_path(name, head.rest..end);
    }
    end
}

/// Defines the struct, class, union or enum whose keyword is here, if it has a body, and returns the end of that.
/// Without a name of its own it takes that of its `typedef`.
fn define_type(reader: &mut Reader, head: &mut Head, keyword: usize, is_typedef: bool) -> Option<usize> {
    /// Attributes and macros may stand before the name.
    const MAX_WORDS: usize = 8;
    let tokens = reader.tokens;
    let is_enum = tokens.is(keyword, "enum");
    let mut at = if is_enum { tokens.skip(tokens.skip(keyword + 1, "class"), "struct") } else { keyword + 1 };
    let mut name = None;
    for _ in 0..MAX_WORDS {
        at = tokens.skip(at, "[");
        if !tokens.is_name(at) {
            break;
        }
        let word = tokens.text(at);
        if tokens.is(at + 1, "(") && (words::is_attribute(word) || (name.is_none() && is_upper_case(word))) {
            at = tokens.next(at + 1);
            continue;
        }
        let end = tokens.path_end(at);
        if word != "final" {
            name = Some(end - 1);
        }
        at = tokens.skip(tokens.skip_type_arguments(end), "::");
    }
    let body =
        if tokens.is(at, ":") { tokens.end_of(at, &["{", "struct", "class", "enum", "union"]) } else { at };
    if !tokens.is(body, "{") {
        return None;
    }
    let mut end = tokens.next(body);
    let content = if is_enum { Content::Cases } else { Content::Members };
    let mut own_head = Head::empty(head.start);
    if name.is_none() && is_typedef && tokens.is_name(end) && matches!(tokens.text(end + 1), ";" | ",") {
        name = Some(end);
        end += 1;
    } else if !tokens.is(end, ";") {
        own_head.start = keyword;
    }
    let Some(name) = name else {
        // The members of a type without a name are used as those of the type around it.
        reader.announce(body, Block { content, ..reader.block });
        return Some(end);
    };
    let kind = match tokens.text(keyword) {
        "enum" => DefinitionKind::Enum,
        "class" => DefinitionKind::Class,
        _ => DefinitionKind::Struct,
    };
    let definition = reader.define(&mut own_head, name, kind, end);
    if !is_enum {
        definition.supertypes = type_names(tokens, at + 1..body);
    }
    reader.announce_body(body, content).visibility =
        if kind == DefinitionKind::Class { Visibility::Private } else { Visibility::Public };
    Some(end)
}
