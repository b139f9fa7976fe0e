//! Java, and C# and Dart, which declare things in nearly the same way.

mod lexing;
mod members;
mod types;

use self::types::{case, define_type, namespace};
use crate::code::outline::head::Head;
use crate::code::outline::reader::{Block, Content, Reader};
use crate::code::outline::syntax::{Quote, Syntax};
use crate::code::outline::tokens::Tokens;
use crate::code::outline::{DefinitionKind, Language, Visibility};

pub(super) static JAVA: Syntax = Syntax {
    language: Some(Language::Java),
    quotes: &[Quote::DOUBLE, Quote::SINGLE, Quote::TRIPLE_DOUBLE],
    annotation_mark: Some("@"),
    modifiers: &[
        "public", "protected", "private", "static", "final", "abstract", "default", "synchronized", "native",
        "transient", "volatile", "strictfp", "sealed",
    ],
    reserves_modifiers: true,
    keywords: &[
        "if", "else", "for", "while", "do", "switch", "case", "try", "catch", "return", "throw", "new",
        "assert", "break", "continue", "yield", "synchronized", "this", "super", "package", "requires",
        "exports", "opens", "uses", "provides",
    ],
    read,
    ..Syntax::C_LIKE
};

pub(super) static C_SHARP: Syntax = Syntax {
    language: Some(Language::CSharp),
    special_marks: "#:$@",
    lex_special: lexing::lex_c_sharp,
    annotation_mark: Some("["),
    modifiers: &[
        "public", "protected", "private", "internal", "static", "readonly", "const", "abstract", "virtual",
        "override", "sealed", "partial", "async", "extern", "unsafe", "volatile", "required", "event", "ref",
        "out", "in", "params", "implicit", "explicit", "fixed", "new", "file",
    ],
    reserves_modifiers: true,
    keywords: &[
        "if", "else", "for", "foreach", "while", "do", "switch", "case", "when", "catch", "return", "throw",
        "new", "await", "yield", "goto", "using", "lock", "typeof", "nameof", "sizeof", "default", "is",
        "in", "and", "or", "not", "this", "base", "public", "private", "static",
    ],
    read,
    ..Syntax::C_LIKE
};

pub(super) static DART: Syntax = Syntax {
    nests_comments: true,
    quotes: &[
        Quote::DOUBLE.interpolating("${").with_variables(),
        Quote::SINGLE.interpolating("${").with_variables(),
        Quote::TRIPLE_DOUBLE.interpolating("${").with_variables(),
        Quote::TRIPLE_SINGLE.interpolating("${").with_variables(),
    ],
    lex_special: lexing::lex_dart,
    annotation_mark: Some("@"),
    modifiers: &[
        "static", "final", "const", "late", "abstract", "sealed", "base", "external", "factory", "required",
        "covariant",
    ],
    keywords: &[
        "if", "else", "for", "while", "do", "switch", "case", "return", "throw", "new", "await", "yield",
        "break", "continue", "library", "part",
    ],
    read,
    ..Syntax::C_LIKE
};

fn read(reader: &mut Reader) {
    let is_known = reader.tokens.syntax.language.is_some();
    reader.block.visibility = if is_known { Visibility::Restricted } else { Visibility::Public };
    reader.walk(statement, other_block);
    if is_known {
        reader.export_definitions(|definition| {
            definition.visibility == Visibility::Public
                && !matches!(definition.kind, DefinitionKind::EnumMember | DefinitionKind::Module)
        });
    }
}

fn other_block(reader: &mut Reader, open: usize) -> Block {
    let tokens = reader.tokens;
    if tokens.is(open, "#") {
        return reader.block.anonymous(Content::Opaque);
    }
    if tokens.syntax.language == Some(Language::Java) && is_anonymous_class(tokens, open) {
        return Block { is_local: true, ..reader.block.anonymous(Content::Members) };
    }
    reader.local_block(open)
}

/// Whether a brace follows `new Type(…)`.
fn is_anonymous_class(tokens: &Tokens, open: usize) -> bool {
    const MAX_TYPE_TOKENS: usize = 24;
    if !tokens.is(open, "{") || tokens.text_before(open, 1) != ")" {
        return false;
    }
    let before = (0..tokens.previous(open)).rev().take(MAX_TYPE_TOKENS);
    let mut written = before.take_while(|&at| {
        tokens.is_name(at) || matches!(tokens.text(at), "." | "<" | ">" | "," | "?" | "[" | "]")
    });
    written.any(|at| tokens.is(at, "new"))
}

fn statement(reader: &mut Reader, start: usize) -> usize {
    let tokens = reader.tokens;
    if tokens.is(start, "#") {
        return tokens.next(start);
    }
    let mut head = Head::read(tokens, start);
    if tokens.is(head.rest, "non") && tokens.is(head.rest + 2, "sealed") {
        head.rest = Head::read(tokens, head.rest + 2).rest;
    }
    if reader.block.content == Content::Cases {
        if tokens.text_before(start, 1) != ";" {
            return case(reader, &mut head);
        }
        // The other members of an enum follow its last case.
        reader.block.content = Content::Members;
    }
    if reader.block.content == Content::Members && matches!(tokens.text(start + 1), "Getter" | "Setter") {
        reader.note_generated_names();
    }
    let at = head.rest;
    let is_c_sharp = tokens.syntax.language == Some(Language::CSharp);
    let is_dart = tokens.syntax.language.is_none();
    let has_name = tokens.is_name(at + 1);
    match tokens.text(at) {
        "class" if has_name => define_type(reader, &mut head, at + 1, DefinitionKind::Class),
        "mixin" if has_name && is_dart => {
            define_type(reader, &mut head, tokens.skip(at + 1, "class"), DefinitionKind::Class)
        }
        "extension" if has_name && is_dart => define_type(reader, &mut head, at + 1, DefinitionKind::Module),
        "extension" if is_c_sharp && !reader.block.is_local && matches!(tokens.text(at + 1), "(" | "<") => {
            let body = tokens.end_of(at, &["{"]);
            reader.announce(body, reader.block);
            tokens.skip(body, "{")
        }
        "record" if has_name && !matches!(tokens.text(at + 2), "=") => {
            let name = tokens.skip(tokens.skip(at + 1, "class"), "struct");
            define_type(reader, &mut head, name, DefinitionKind::Class)
        }
        "struct" if has_name && is_c_sharp => define_type(reader, &mut head, at + 1, DefinitionKind::Struct),
        "interface" if has_name => {
            define_type(reader, &mut head, tokens.skip(at + 1, "class"), DefinitionKind::Interface)
        }
        "@" if tokens.is(at + 1, "interface") => {
            define_type(reader, &mut head, at + 2, DefinitionKind::Interface)
        }
        "enum" if has_name => define_type(reader, &mut head, at + 1, DefinitionKind::Enum),
        "namespace" if has_name && is_c_sharp => namespace(reader, &mut head),
        "import" | "export" if !is_c_sharp && !reader.block.is_local => import(reader, at),
        "global" if is_c_sharp && tokens.is(at + 1, "using") => at + 1,
        "using" if is_c_sharp => using(reader, at),
        "delegate" | "typedef" if has_name => {
            head.rest += 1;
            let Some(end) = members::declaration(reader, &mut head) else { return tokens.skip_statement(at) };
            if let Some(delegate) = reader.outline.definitions.last_mut() {
                delegate.kind = DefinitionKind::TypeAlias;
            }
            end
        }
        "for" | "foreach" | "try" if tokens.is(at + 1, "(") => {
            reader.announce(at + 1, reader.block.anonymous(Content::Statements));
            tokens.next(at + 1)
        }
        "case" => tokens.skip(tokens.end_of(at + 1, &[":", "->"]), ":"),
        "await" if matches!(tokens.text(at + 1), "using" | "foreach") => at + 1,
        // What follows `new` in a statement is no declaration.
        _ if tokens.is(start, "new") && reader.block.content == Content::Statements => {
            tokens.skip_statement(at)
        }
        _ => members::declaration(reader, &mut head).unwrap_or_else(|| {
            if reader.block.content == Content::Members {
                members::member_end(tokens, at)
            } else {
                tokens.skip_statement(at)
            }
        }),
    }
}

fn import(reader: &mut Reader, start: usize) -> usize {
    let tokens = reader.tokens;
    let end = tokens.end_of(start, &[]);
    if tokens.is_string(start + 1) {
        reader.import(tokens.unquoted(start + 1), start..end).is_wildcard = true;
    } else {
        reader.import_path(tokens.skip(start + 1, "static"), start..end);
    }
    end
}

/// `using A.B;` and `using C = A.B;` import. `using var a = …;` and `using (…)` do not.
fn using(reader: &mut Reader, start: usize) -> usize {
    let tokens = reader.tokens;
    let path = tokens.skip(start + 1, "static");
    let path_end = tokens.path_end(path);
    match tokens.text(path_end) {
        ";" => {
            reader.import(tokens.text_of(path..path_end), start..path_end).is_wildcard = true;
            path_end
        }
        "=" => {
            let end = tokens.end_of(path_end, &[]);
            reader.import(tokens.text_of(path_end + 1..end), start..end).names =
                [Some(tokens.text(path)), tokens.last_name(path_end + 1)]
                    .into_iter()
                    .flatten()
                    .map(str::to_owned)
                    .collect();
            end
        }
        "(" if path_end == path => {
            reader.announce(path, reader.block.anonymous(Content::Statements));
            tokens.next(path)
        }
        _ => start + 1,
    }
}
