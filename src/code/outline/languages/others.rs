//! Languages of which the comments and strings are known, and at most the keywords that define a name.

use crate::code::outline::DefinitionKind::{
    self, Class, Constant, Enum, Function, Interface, Macro, Module, Struct, TypeAlias, Variable,
};
use crate::code::outline::head::Head;
use crate::code::outline::lexer::Lexer;
use crate::code::outline::reader::{Block, Content, Reader};
use crate::code::outline::syntax::{Ending, Escape, Quote, Syntax};
use crate::code::outline::tokens::{TokenKind, Tokens};

pub(super) fn syntax_of(extension: &str) -> Option<&'static Syntax> {
    Some(match extension {
        "scala" => &SCALA,
        "ex" | "exs" => &ELIXIR,
        "erl" => &ERLANG,
        "hs" => &HASKELL,
        "lua" => &LUA,
        "zig" => &ZIG,
        "sh" | "bash" | "zsh" => &SHELL,
        "ps1" => &POWERSHELL,
        "ml" => &OCAML,
        "clj" => &CLOJURE,
        "jl" => &JULIA,
        "sql" => &SQL,
        "yaml" | "yml" => &YAML,
        "toml" => &TOML,
        "proto" | "prisma" => &SCHEMA,
        "graphql" | "gql" => &GRAPHQL,
        "tf" => &TERRAFORM,
        _ => return None,
    })
}

const HASH_COMMENTS: Syntax = Syntax { line_comments: &["#"], ..Syntax::PLAIN };
const DOUBLE_QUOTES: &[Quote] = &[Quote::DOUBLE, Quote::TRIPLE_DOUBLE];
/// For a language in which an apostrophe is not always a quote mark.
const CHARACTERS: Syntax = Syntax {
    quotes: DOUBLE_QUOTES,
    special_marks: "'",
    lex_special: |lexer| lexer.peek(0) == b'\'' && lexer.lex_character(),
    ..Syntax::PLAIN
};

/// The marks that most languages share.
pub(in crate::code::outline) static UNKNOWN: Syntax = Syntax {
    line_comments: &["//", "# "],
    needs_space_before_comment: true,
    quotes: &[Quote::DOUBLE, Quote::SINGLE, Quote::new("`")],
    ..Syntax::C_LIKE
};

static SCALA: Syntax = Syntax {
    line_comments: &["//"],
    block_comment: Some(("/*", "*/")),
    nests_comments: true,
    quotes: &[Quote::DOUBLE, Quote::TRIPLE_DOUBLE.escaping(Escape::None)],
    annotation_mark: Some("@"),
    modifiers: &[
        "private", "protected", "override", "final", "sealed", "abstract", "implicit", "lazy", "case",
        "inline",
    ],
    read: |reader| {
        let keywords = [
            ("def", Function),
            ("class", Class),
            ("object", Class),
            ("trait", Interface),
            ("enum", Enum),
            ("type", TypeAlias),
            ("val", Constant),
            ("var", Variable),
        ];
        read_lines(reader, &keywords);
    },
    ..CHARACTERS
};

static ELIXIR: Syntax = Syntax {
    quotes: &[
        Quote::DOUBLE.multiline().interpolating("#{"),
        Quote::TRIPLE_DOUBLE,
        Quote::SINGLE,
        Quote::TRIPLE_SINGLE,
    ],
    special_marks: "?!",
    lex_special: lex_name_suffix,
    read: |reader| {
        let keywords = [
            ("defmodule", Module),
            ("defprotocol", Interface),
            ("def", Function),
            ("defp", Function),
            ("defdelegate", Function),
            ("defguard", Function),
            ("defmacro", Macro),
            ("defmacrop", Macro),
        ];
        read_lines(reader, &keywords);
    },
    ..HASH_COMMENTS
};

static ERLANG: Syntax = Syntax { line_comments: &["%"], ..Syntax::PLAIN };

static HASKELL: Syntax = Syntax {
    line_comments: &["--"],
    block_comment: Some(("{-", "-}")),
    nests_comments: true,
    read: |reader| read_lines(reader, &[("data", Struct), ("newtype", Struct), ("type", TypeAlias)]),
    ..CHARACTERS
};

static LUA: Syntax = Syntax {
    line_comments: &["--"],
    block_comment: Some(("--[[", "]]")),
    quotes: &[
        Quote::DOUBLE,
        Quote::SINGLE,
        Quote { close: "]]", ..Quote::new("[[").multiline().escaping(Escape::None) },
    ],
    modifiers: &["local"],
    read: |reader| read_lines(reader, &[("function", Function)]),
    ..Syntax::PLAIN
};

static ZIG: Syntax = Syntax {
    line_comments: &["//"],
    special_marks: "\\",
    // A string of several lines has `\\` before each.
    lex_special: |lexer| {
        let is_string = lexer.rest().starts_with(b"\\\\");
        if is_string {
            lexer.push_string(lexer.line_end());
        }
        is_string
    },
    modifiers: &["pub", "export", "extern", "inline"],
    read: |reader| read_lines(reader, &[("fn", Function), ("const", Constant), ("var", Variable)]),
    ..Syntax::PLAIN
};

static SHELL: Syntax = Syntax {
    needs_space_before_comment: true,
    quotes: &[
        Quote::DOUBLE.multiline().interpolating("$(").with_variables(),
        Quote::SINGLE.multiline().escaping(Escape::None),
    ],
    special_marks: "<\\",
    lex_special: lex_shell,
    modifiers: &["export", "readonly", "local"],
    read: |reader| read_lines(reader, &[("function", Function)]),
    ..HASH_COMMENTS
};

static POWERSHELL: Syntax = Syntax {
    block_comment: Some(("<#", "#>")),
    quotes: &[
        Quote::DOUBLE.escaping(Escape::Doubling).with_variables(),
        Quote::SINGLE.escaping(Escape::Doubling),
    ],
    read: |reader| {
        read_lines(
            reader,
            &[("function", Function), ("Function", Function), ("class", Class), ("enum", Enum)],
        )
    },
    ..HASH_COMMENTS
};

static OCAML: Syntax = Syntax {
    block_comment: Some(("(*", "*)")),
    nests_comments: true,
    read: |reader| {
        read_lines(reader, &[("let", Variable), ("rec", Function), ("type", TypeAlias), ("module", Module)])
    },
    ..CHARACTERS
};

static CLOJURE: Syntax = Syntax {
    line_comments: &[";"],
    quotes: &[Quote::DOUBLE.multiline()],
    read: |reader| {
        read_lines(
            reader,
            &[
                ("defn", Function),
                ("def", Variable),
                ("defmacro", Macro),
                ("defrecord", Class),
                ("defprotocol", Interface),
            ],
        )
    },
    ..Syntax::PLAIN
};

static JULIA: Syntax = Syntax {
    line_comments: &["#"],
    block_comment: Some(("#=", "=#")),
    modifiers: &["mutable"],
    read: |reader| {
        read_lines(
            reader,
            &[
                ("function", Function),
                ("struct", Struct),
                ("module", Module),
                ("macro", Macro),
                ("const", Constant),
            ],
        )
    },
    ..CHARACTERS
};

/// In double quotes there is a name.
static SQL: Syntax = Syntax {
    line_comments: &["--"],
    quotes: &[Quote::SINGLE.multiline().escaping(Escape::Doubling)],
    ..Syntax::C_LIKE
};

static YAML: Syntax = Syntax {
    needs_space_before_comment: true,
    quotes: &[Quote::DOUBLE, Quote::SINGLE.escaping(Escape::Doubling)],
    // An apostrophe in a word is text.
    lex_special: |lexer| {
        let is_in_word = lexer.peek(0) == b'\'' && !lexer.attached_name().is_empty();
        if is_in_word {
            lexer.at += 1;
        }
        is_in_word
    },
    ..HASH_COMMENTS
};

static TOML: Syntax = Syntax {
    quotes: &[
        Quote::DOUBLE,
        Quote::TRIPLE_DOUBLE,
        Quote::SINGLE.escaping(Escape::None),
        Quote::TRIPLE_SINGLE.escaping(Escape::None),
    ],
    ..HASH_COMMENTS
};

/// Protocol Buffers and Prisma.
static SCHEMA: Syntax = Syntax {
    read: |reader| {
        read_lines(
            reader,
            &[
                ("message", Struct),
                ("model", Struct),
                ("enum", Enum),
                ("service", Interface),
                ("rpc", Function),
            ],
        )
    },
    ..Syntax::C_LIKE
};

static GRAPHQL: Syntax = Syntax {
    quotes: DOUBLE_QUOTES,
    read: |reader| {
        read_lines(
            reader,
            &[
                ("type", Struct),
                ("input", Struct),
                ("interface", Interface),
                ("enum", Enum),
                ("union", TypeAlias),
            ],
        )
    },
    ..HASH_COMMENTS
};

static TERRAFORM: Syntax =
    Syntax { line_comments: &["#", "//"], quotes: &[Quote::DOUBLE.interpolating("${")], ..Syntax::C_LIKE };

/// Makes the `?` of `valid?` part of the name.
fn lex_name_suffix(lexer: &mut Lexer) -> bool {
    let end = lexer.at + 1;
    let is_suffix =
        matches!(lexer.peek(0), b'?' | b'!') && lexer.peek(1) != b'=' && !lexer.attached_name().is_empty();
    if is_suffix {
        lexer.take_back_token();
        lexer.push(TokenKind::Name, end);
    }
    is_suffix
}

/// An escaped character, or the start of a heredoc.
fn lex_shell(lexer: &mut Lexer) -> bool {
    match *lexer.rest() {
        [b'\\', escaped, ..] if escaped.is_ascii_punctuation() => {
            lexer.push(TokenKind::Literal, lexer.at + 2)
        }
        [b'<', b'<', b'<', ..] => lexer.push(TokenKind::Operator, lexer.at + 3),
        [b'<', b'<', ..] => {
            let start = lexer.at + 2 + lexer.count_from(lexer.at + 2, |byte| matches!(byte, b'-' | b' '));
            let Some((tag, _, end)) = lexer.heredoc_tag(start) else { return false };
            lexer.heredocs.push_back(Quote {
                open: "",
                ending: Ending::OwnLine,
                ..Quote::new(tag).with_variables()
            });
            lexer.push(TokenKind::Literal, end);
        }
        _ => return false,
    }
    true
}

/// Defines the name after one of these keywords at the start of a line. It reaches over the lines that are indented
/// further, and the `end` or bracket after them.
fn read_lines(reader: &mut Reader, keywords: &[(&str, DefinitionKind)]) {
    let tokens = reader.tokens;
    // The indentation, the position and the outer block of each definition that has not ended.
    let mut open: Vec<(usize, usize, Block)> = Vec::new();
    for at in (0..=tokens.list.len()).filter(|&at| tokens.starts_line(at)) {
        let is_last = at == tokens.list.len();
        let closes = tokens.is_end(at) || matches!(tokens.text(at), "end" | "{");
        let indentation = if is_last { 0 } else { tokens.indentation(at) + usize::from(closes) };
        while let Some((_, definition, outer)) = open.pop_if(|(own, ..)| *own >= indentation) {
            reader.outline.definitions[definition].extent.end = tokens.end(at - 1);
            reader.block = outer;
        }
        if let Some((name, kind)) = defined_name(tokens, at, keywords) {
            open.push((indentation, reader.outline.definitions.len(), reader.block));
            let name_end = whole_name_end(tokens, name);
            reader.define(&mut Head::empty(at), name, kind, name_end).name =
                tokens.text_of(name..name_end).to_owned();
            reader.block = reader.body(Content::Statements);
        }
    }
}

fn defined_name(
    tokens: &Tokens,
    start: usize,
    keywords: &[(&str, DefinitionKind)],
) -> Option<(usize, DefinitionKind)> {
    /// More modifiers than this are not stepped over.
    const MAX_MODIFIERS: usize = 4;
    let first =
        if std::ptr::eq(tokens.syntax, &CLOJURE) && tokens.is(start, "(") { start + 1 } else { start };
    let mut at =
        (first..first + MAX_MODIFIERS).find(|&at| !tokens.syntax.modifiers.contains(&tokens.text(at)))?;
    if tokens.is(at, "let") && tokens.is(at + 1, "rec") {
        at += 1;
    }
    if std::ptr::eq(tokens.syntax, &SHELL) && tokens.is_name(at) {
        let after = whole_name_end(tokens, at);
        match tokens.text(after) {
            "(" if tokens.is(after + 1, ")") => return Some((at, Function)),
            "=" if tokens.is_attached(after) && after == at + 1 => return Some((at, Variable)),
            _ => {}
        }
    }
    let &(_, kind) = keywords.iter().find(|(keyword, _)| tokens.is(at, keyword))?;
    // The `-` is that of Clojure's `defn-`.
    let mut name = tokens.skip(at + 1, "-");
    while matches!(tokens.text(name + 1), "." | ":")
        && tokens.is_attached(name + 2)
        && tokens.is_name(name + 2)
    {
        name += 2;
    }
    if tokens.is_name(name) && !tokens.starts_line(name) { Some((name, kind)) } else { None }
}

/// The end of a name that may have hyphens in it.
fn whole_name_end(tokens: &Tokens, name: usize) -> usize {
    let mut end = name + 1;
    while tokens.is(end, "-")
        && tokens.is_attached(end)
        && tokens.is_attached(end + 1)
        && tokens.is_name(end + 1)
    {
        end += 2;
    }
    end
}
