//! Rust.

mod imports;
mod lexing;

use super::{bound_names, set_type_and_value};
use crate::code::outline::head::Head;
use crate::code::outline::reader::{Block, Content, Reader};
use crate::code::outline::syntax::{Quote, Syntax};
use crate::code::outline::tokens::{TokenKind, TokenRange, Tokens};
use crate::code::outline::{DefinitionKind, Language, Visibility, parameters};

pub(super) static SYNTAX: Syntax = Syntax {
    language: Some(Language::Rust),
    nests_comments: true,
    quotes: &[Quote::DOUBLE.multiline()],
    special_marks: "'#",
    lex_special: lexing::lex_special,
    annotation_mark: Some("#"),
    modifiers: &["pub", "async", "unsafe", "safe", "default", "auto"],
    keywords: &[
        "if", "else", "match", "while", "for", "in", "let", "mut", "return", "break", "as", "fn", "pub",
        "impl", "dyn", "where", "move", "Fn", "FnMut", "FnOnce",
    ],
    read,
    ..Syntax::C_LIKE
};

fn read(reader: &mut Reader) {
    reader.block.visibility = Visibility::Private;
    reader.walk(statement, other_block);
}

/// The arguments of a macro in a function may be code for another place, as those of `quote!` are.
fn other_block(reader: &mut Reader, open: usize) -> Block {
    let tokens = reader.tokens;
    if tokens.text_before(open, 1) == "!" && tokens.text_before(open, 2).contains("quote") {
        return reader.block.anonymous(Content::Opaque);
    }
    reader.local_block(open)
}

fn statement(reader: &mut Reader, start: usize) -> usize {
    let tokens = reader.tokens;
    if tokens.is(start, "#") && tokens.is(start + 1, "!") {
        return tokens.skip(start + 2, "[");
    }
    let mut head = Head::read(tokens, start);
    match reader.block.content {
        Content::Members | Content::Cases => field_or_variant(reader, &mut head),
        _ => item(reader, &mut head),
    }
}

fn item(reader: &mut Reader, head: &mut Head) -> usize {
    let tokens = reader.tokens;
    let mut at = head.rest;
    if tokens.is(at, "const") && matches!(tokens.text(at + 1), "fn" | "unsafe" | "async" | "extern") {
        at = tokens.skip(tokens.skip(at + 1, "async"), "unsafe");
    }
    if tokens.is(at, "extern") {
        at += if tokens.is_string(at + 1) { 2 } else { 1 };
        if tokens.is(at, "{") {
            reader.announce(at, reader.block);
            return tokens.next(at);
        }
    }
    let is_exported = head.visibility == Some(Visibility::Public) && !reader.block.is_local;
    let mut name = at + 1;
    let end = match tokens.text(at) {
        "impl" => return implementation(reader, head, at + 1),
        "let" => return variables(reader, head, at + 1),
        "if" | "while" if tokens.is(at + 1, "let") => return tokens.skip_statement(at),
        "use" | "crate" if at > head.rest || tokens.is(at, "use") => {
            let end = tokens.end_of(at, &[]);
            imports::use_tree(reader, head.start..end, at + 1..end, is_exported);
            return end;
        }
        "macro_rules" if tokens.is(at + 1, "!") && tokens.is_name(at + 2) => {
            return define_macro(reader, head, at + 2);
        }
        _ if !tokens.is_name(name) => return other_statement(reader, at),
        "fn" => function(reader, head, name),
        "struct" | "union" => define_type(reader, head, name, DefinitionKind::Struct),
        "enum" => define_type(reader, head, name, DefinitionKind::Enum),
        "trait" => define_type(reader, head, name, DefinitionKind::Interface),
        "mod" => define_type(reader, head, name, DefinitionKind::Module),
        "type" => {
            let end = tokens.end_of(name, &[]);
            let equals = tokens.find(name..end, &["="]);
            reader.define(head, name, DefinitionKind::TypeAlias, end).declared_type =
                tokens.span(equals + 1..end);
            end
        }
        "const" | "static" if !tokens.is(name, "_") => {
            name = tokens.skip(tokens.skip(name, "mut"), "ref");
            let kind =
                if tokens.is(name - 1, "mut") { DefinitionKind::Variable } else { DefinitionKind::Constant };
            define_value(reader, head, name, kind, tokens.end_of(name, &[]))
        }
        _ => return other_statement(reader, at),
    };
    if is_exported {
        reader.export(name);
    }
    end
}

/// A macro among items may define anything. Those that its braces show, as in `thread_local!`, are read.
fn other_statement(reader: &mut Reader, at: usize) -> usize {
    let tokens = reader.tokens;
    let bang = tokens.path_end(at);
    if reader.block.is_local || !tokens.is(bang, "!") || tokens.kind(bang + 1) != TokenKind::Open {
        return tokens.skip_statement(at);
    }
    reader.note_generated_names();
    reader.announce(bang + 1, reader.block);
    tokens.next(bang + 1)
}

fn define_macro(reader: &mut Reader, head: &mut Head, name: usize) -> usize {
    let tokens = reader.tokens;
    if head.annotations.iter().any(|span| tokens.source[span.clone()].starts_with("#[macro_export")) {
        head.visibility = Some(Visibility::Public);
        reader.export(name);
    }
    let end = tokens.next(name + 1);
    reader.define(head, name, DefinitionKind::Macro, end);
    reader.announce_body(name + 1, Content::Opaque);
    end
}

fn function(reader: &mut Reader, head: &mut Head, name: usize) -> usize {
    let tokens = reader.tokens;
    let body = tokens.end_of(name, &["{"]);
    let open = tokens.find(name..body, &["("]);
    let end = tokens.skip(body, "{");
    let definition = reader.define(head, name, DefinitionKind::Function, end);
    let mut parameters = parameters::name_first(tokens, tokens.inside(open));
    parameters.retain(|parameter| parameter.name != "self");
    definition.parameters = Some(parameters);
    let arrow = tokens.next(open);
    if tokens.is(arrow, "->") {
        definition.declared_type = tokens.span(arrow + 1..tokens.find(arrow..body, &["where"]));
    }
    if end > body {
        reader.announce_body(body, Content::Statements);
    }
    end
}

/// A struct, an enum, a trait or a module.
fn define_type(reader: &mut Reader, head: &mut Head, name: usize, kind: DefinitionKind) -> usize {
    let tokens = reader.tokens;
    let body = tokens.end_of(name, &["{"]);
    let end = tokens.skip(body, "{");
    let definition = reader.define(head, name, kind, end);
    let colon = tokens.skip_type_arguments(name + 1);
    if tokens.is(colon, ":") {
        let bounds = tokens
            .outermost(colon..tokens.find(colon..body, &["where"]))
            .filter(|&at| at == colon || tokens.is(at, "+"));
        definition.supertypes = bounds.filter_map(|at| tokens.last_name(at + 1)).map(str::to_owned).collect();
    }
    let (content, visibility) = match kind {
        DefinitionKind::Struct => (Content::Members, Visibility::Private),
        DefinitionKind::Enum => (Content::Cases, definition.visibility),
        DefinitionKind::Interface => (Content::Statements, definition.visibility),
        _ => (Content::Statements, Visibility::Private),
    };
    if end > body {
        reader.announce_body(body, content).visibility = visibility;
    }
    end
}

/// `impl<T> Trait for Type<T> { … }`, from after the keyword.
fn implementation(reader: &mut Reader, head: &mut Head, start: usize) -> usize {
    let tokens = reader.tokens;
    let first = tokens.skip_type_arguments(start);
    let body = tokens.end_of(first, &["{"]);
    let end = tokens.skip(body, "{");
    let bounds = tokens.find(first..body, &["where"]);
    let keyword = tokens.find(first..bounds, &["for"]);
    let is_for_trait = keyword < bounds;
    let target = if is_for_trait { keyword + 1..bounds } else { first..bounds };
    let Some(name) = type_name(tokens, target) else { return end };
    let definition = reader.define(head, name, DefinitionKind::Extension, end);
    if is_for_trait {
        definition.supertypes.extend(tokens.last_name(first).map(str::to_owned));
    }
    if end > body {
        reader.announce_body(body, Content::Statements).visibility =
            if is_for_trait { Visibility::Public } else { Visibility::Private };
    }
    end
}

/// The `B` of `&mut a::B<C>` or `[B]`. For `()` it is the bracket.
fn type_name(tokens: &Tokens, written: TokenRange) -> Option<usize> {
    let first =
        written.clone().find(|&at| tokens.is_name(at) && !matches!(tokens.text(at), "mut" | "dyn" | "const"));
    first.map(|at| tokens.path_end(at) - 1).or(written.min())
}

/// `name: Type = value`.
fn define_value(
    reader: &mut Reader,
    head: &mut Head,
    name: usize,
    kind: DefinitionKind,
    end: usize,
) -> usize {
    let tokens = reader.tokens;
    set_type_and_value(reader.define(head, name, kind, end), tokens, name + 1..end);
    end
}

/// A `let`, from after the keyword.
fn variables(reader: &mut Reader, head: &mut Head, start: usize) -> usize {
    let tokens = reader.tokens;
    let name = tokens.skip(start, "mut");
    let pattern_end = tokens.end_of(name, &[":", "="]);
    let end = tokens.end_of(pattern_end, &[]);
    if pattern_end == name + 1 && !tokens.is(name, "_") {
        let closure = tokens.skip(tokens.find(name..end, &["="]) + 1, "move");
        let is_closure = closure < end && matches!(tokens.text(closure), "|" | "||");
        return define_value(
            reader,
            head,
            name,
            if is_closure { DefinitionKind::Function } else { DefinitionKind::Variable },
            end,
        );
    }
    for name in bound_names(tokens, name..pattern_end) {
        if !tokens.text(name).starts_with(char::is_uppercase) {
            reader.define(head, name, DefinitionKind::Variable, end);
        }
    }
    end
}

fn field_or_variant(reader: &mut Reader, head: &mut Head) -> usize {
    let tokens = reader.tokens;
    let name = head.rest;
    let end = tokens.end_of(name, &[","]);
    let is_variant = reader.block.content == Content::Cases;
    if tokens.is_name(name) && (is_variant || tokens.is(name + 1, ":")) {
        define_value(
            reader,
            head,
            name,
            if is_variant { DefinitionKind::EnumMember } else { DefinitionKind::Field },
            end,
        );
        if tokens.is(name + 1, "{") {
            reader.announce_body(name + 1, Content::Members);
        }
    }
    end + 1
}
