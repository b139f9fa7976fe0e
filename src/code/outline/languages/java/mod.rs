//! Java, and C# and Dart, which declare things in nearly the same way.

mod lexing;
mod members;

use super::{extended_types, type_names};
use crate::code::outline::head::Head;
use crate::code::outline::reader::{Block, Content, Reader};
use crate::code::outline::syntax::{Quote, Syntax};
use crate::code::outline::tokens::Tokens;
use crate::code::outline::{DefinitionKind, Language, Visibility, parameters};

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
        return case(reader, &mut head);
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
            members::declaration(reader, &mut head).unwrap_or_else(|| tokens.skip_statement(at))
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

fn define_type(reader: &mut Reader, head: &mut Head, name: usize, kind: DefinitionKind) -> usize {
    let tokens = reader.tokens;
    let body = tokens.end_of(name, &["{"]);
    let end = tokens.skip(body, "{");
    let open = tokens.skip_type_arguments(name + 1);
    let is_record = tokens.is(head.rest, "record");
    let is_partial = head.has(tokens, "partial");
    let has_generator = has_generating_annotation(tokens, head);
    let definition = reader.define(head, name, kind, end);
    definition.may_generate_members = is_partial || has_generator;
    let colon = tokens.skip(open, "(");
    // After the colon of an enum is the type of its numbers.
    definition.supertypes = if tokens.is(colon, ":") && kind != DefinitionKind::Enum {
        type_names(tokens, colon + 1..tokens.find(colon..body, &["where"]))
    } else {
        extended_types(tokens, colon..body)
    };
    if colon > open {
        definition.parameters = Some(parameters::type_first(tokens, tokens.inside(open)));
    }
    let mut block = reader.body(if kind == DefinitionKind::Enum { Content::Cases } else { Content::Members });
    block.visibility = match (kind, tokens.syntax.language) {
        (DefinitionKind::Interface, _) | (_, None) => Visibility::Public,
        (_, Some(Language::CSharp)) => Visibility::Private,
        _ => Visibility::Restricted,
    };
    if end > body {
        reader.announce(body, block);
    }
    if is_record && colon > open {
        let outer = std::mem::replace(&mut reader.block, block);
        record_components(reader, open);
        reader.block = outer;
    }
    end
}

/// Lombok's annotations add methods and fields to a class.
fn has_generating_annotation(tokens: &Tokens, head: &Head) -> bool {
    const NAMES: &[&str] = &[
        "Data",
        "Value",
        "Getter",
        "Setter",
        "With",
        "Builder",
        "SuperBuilder",
        "Slf4j",
        "Log4j2",
        "ToString",
        "EqualsAndHashCode",
        "NoArgsConstructor",
        "AllArgsConstructor",
        "RequiredArgsConstructor",
        "Delegate",
    ];
    let mut marks = tokens.outermost(head.start..head.rest).filter(|&at| tokens.is(at, "@"));
    marks.any(|at| tokens.last_name(at + 1).is_some_and(|name| NAMES.contains(&name)))
}

fn record_components(reader: &mut Reader, open: usize) {
    let tokens = reader.tokens;
    for item in tokens.items(tokens.inside(open)) {
        let mut head = Head { visibility: Some(Visibility::Public), ..Head::read(tokens, item.start) };
        let equals = tokens.find(head.rest..item.end, &["="]);
        if let Some(name) = parameters::name_after_type(tokens, head.rest..equals) {
            let declared_type = tokens.span(head.rest..name);
            let field = reader.define(&mut head, name, DefinitionKind::Field, item.end);
            field.declared_type = declared_type;
            field.value = tokens.span(equals + 1..item.end);
        }
    }
}

/// One case of an enum. Its other members follow the last.
fn case(reader: &mut Reader, head: &mut Head) -> usize {
    let tokens = reader.tokens;
    if tokens.text_before(head.start, 1) == ";" {
        reader.block.content = Content::Members;
        return statement(reader, head.start);
    }
    let name = head.rest;
    let end = tokens.end_of(name, &[","]);
    if tokens.is_name(name) {
        head.visibility = Some(Visibility::Public);
        let case = reader.define(head, name, DefinitionKind::EnumMember, end);
        case.value = tokens.span(if tokens.is(name + 1, "(") {
            tokens.inside(name + 1)
        } else if tokens.is(name + 1, "=") {
            name + 2..end
        } else {
            end..end
        });
        if tokens.is(end - 1, "}") {
            reader.announce_body(tokens.previous(end), Content::Members);
        }
    }
    end + 1
}

fn namespace(reader: &mut Reader, head: &mut Head) -> usize {
    let tokens = reader.tokens;
    let body = tokens.path_end(head.rest + 1);
    let end = tokens.skip(body, "{");
    head.visibility = Some(Visibility::Public);
    reader.define(head, body - 1, DefinitionKind::Module, end);
    if end > body {
        reader.announce_body(body, Content::Statements);
    }
    end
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
