//! The table that describes a language to the lexer and the reader.

use super::Language;
use super::lexer::Lexer;
use super::reader::Reader;

pub(super) struct Syntax {
    pub language: Option<Language>,
    pub line_comments: &'static [&'static str],
    /// A line comment starts only after a space or `;`, so that `$#` and `http://` start none.
    pub needs_space_before_comment: bool,
    /// The marks that open and close one.
    pub block_comment: Option<(&'static str, &'static str)>,
    pub nests_comments: bool,
    /// Where several fit, the one with the longest opening mark counts.
    pub quotes: &'static [Quote<'static>],
    /// The characters at which `lex_special` is asked first.
    pub special_marks: &'static str,
    /// Lexes what a table cannot describe, and says whether there was any such thing.
    pub lex_special: fn(&mut Lexer) -> bool,
    /// Lexes a whole file, which need not start with code.
    pub lex_file: fn(&mut Lexer),
    /// A statement needs no `;`.
    pub line_ends_statement: bool,
    /// The keywords before and after which a line break does not end a statement.
    pub joining_words: &'static [&'static str],
    /// The token that starts an annotation: `@`, the `#` of `#[…]`, or `[`.
    pub annotation_mark: Option<&'static str>,
    pub modifiers: &'static [&'static str],
    /// No variable or method can have the name of a modifier.
    pub reserves_modifiers: bool,
    /// The keywords that an expression or a bracket may follow. They are neither called nor types.
    pub keywords: &'static [&'static str],
    /// Finds the definitions, imports and exports.
    pub read: fn(&mut Reader),
}

impl Syntax {
    pub(super) const PLAIN: Self = Self {
        language: None,
        line_comments: &[],
        needs_space_before_comment: false,
        block_comment: None,
        nests_comments: false,
        quotes: &[Quote::DOUBLE, Quote::SINGLE],
        special_marks: "",
        lex_special: |_| false,
        lex_file: |lexer| lexer.lex_code(),
        line_ends_statement: false,
        joining_words: &[],
        annotation_mark: None,
        modifiers: &[],
        reserves_modifiers: false,
        keywords: &[],
        read: |_| {},
    };

    pub(super) const C_LIKE: Self =
        Self { line_comments: &["//"], block_comment: Some(("/*", "*/")), ..Self::PLAIN };

    /// Each table is a `static`, so its address tells it from others.
    pub(super) fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// One way to write a string.
#[derive(Clone, Copy)]
pub(super) struct Quote<'a> {
    pub open: &'a str,
    pub close: &'a str,
    pub ending: Ending,
    pub escape: Escape,
    /// The mark that starts code inside the string, or nothing.
    pub interpolation: &'static str,
    /// `$name` stands for a variable.
    pub has_variables: bool,
}

/// Where the closing mark of a string is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    SameLine,
    AnyLine,
    /// After as many as match the opening marks inside, as in Ruby's `%w(a (b))`. It holds how many are open.
    Balanced(u32),
    /// A heredoc's tag, alone on a line.
    OwnLine,
    /// A heredoc's tag, which code may follow.
    LineStart,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Escape {
    None,
    Backslash,
    /// The closing mark is written twice.
    Doubling,
}

impl<'a> Quote<'a> {
    pub(super) const DOUBLE: Self = Self::new("\"");
    pub(super) const SINGLE: Self = Self::new("'");
    pub(super) const BACKTICK: Self = Self::new("`").multiline();
    pub(super) const TRIPLE_DOUBLE: Self = Self::new("\"\"\"").multiline();
    pub(super) const TRIPLE_SINGLE: Self = Self::new("\'\'\'").multiline();

    pub(super) const fn new(mark: &'a str) -> Self {
        Self {
            open: mark,
            close: mark,
            ending: Ending::SameLine,
            escape: Escape::Backslash,
            interpolation: "",
            has_variables: false,
        }
    }

    pub(super) const fn multiline(self) -> Self {
        Self { ending: Ending::AnyLine, ..self }
    }

    pub(super) const fn escaping(self, escape: Escape) -> Self {
        Self { escape, ..self }
    }

    pub(super) const fn interpolating(self, interpolation: &'static str) -> Self {
        Self { interpolation, ..self }
    }

    pub(super) const fn with_variables(self) -> Self {
        Self { has_variables: true, ..self }
    }
}
