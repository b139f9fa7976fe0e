//! Languages of which the comments and strings are known, and at most the keywords that define a name.

mod lexing;
mod lines;

use self::lexing::{lex_name_suffix, lex_shell};
use self::lines::read_lines;
use crate::code::outline::DefinitionKind::{
    Class, Constant, Enum, Function, Interface, Macro, Module, Struct, TypeAlias, Variable,
};
use crate::code::outline::syntax::{Escape, Quote, Syntax};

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
