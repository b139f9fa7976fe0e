//! The outline of a source file: its comments, strings, definitions, imports and calls, as plain data.
//!
//! Places are byte offsets into the file's text.
//!
//! One lexer, driven by each language's [`syntax::Syntax`], makes tokens and pairs their brackets. The reader then
//! goes through the statements, and the language's own file says what each defines. It can step over a pair of
//! brackets at once, so nothing recurses and the time is linear.

mod cache;
mod calls;
mod head;
mod languages;
mod lexer;
mod parameters;
mod reader;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;
use std::sync::Arc;

use self::lexer::Lexer;
use self::reader::Reader;

pub(crate) type Span = Range<usize>;

/// A language whose files can be outlined. TypeScript stands for JavaScript too, and `C` for C++.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Language {
    TypeScript,
    Python,
    Rust,
    Go,
    Java,
    Kotlin,
    CSharp,
    C,
    Ruby,
    Php,
    Swift,
}

/// Every list is in the order of the text.
#[derive(Debug, Default)]
pub(crate) struct FileOutline {
    /// None for a language of which only comments and strings are known.
    pub language: Option<Language>,
    /// The language is known, and every bracket, string and comment is closed. Only then does it mean anything that
    /// the outline lacks something.
    pub is_clean: bool,
    /// Code may add names that the text does not show: a macro among the top-level definitions, `globals()[name] = …`,
    /// `Object.assign(exports, …)`.
    pub may_generate_names: bool,
    /// With their marks. A Python docstring is a comment.
    pub comments: Vec<Span>,
    /// With their marks. The code that a string interpolates is not part of it. A regular expression, the text in
    /// JSX and the HTML around PHP are strings too.
    pub strings: Vec<Span>,
    /// An owner comes before what it owns.
    pub definitions: Vec<Definition>,
    pub imports: Vec<Import>,
    /// The names that the file offers to others by its language's rules, also those that it only passes on.
    pub exports: Vec<String>,
    /// It passes on names that it does not list: `export * from`, `pub use a::*`, `from a import *`.
    pub has_wildcard_export: bool,
    pub calls: Vec<Call>,
}

#[derive(Debug)]
pub(crate) struct Definition {
    /// Without the quotes of a key, the `$` of PHP or the `@` of Ruby.
    pub name: String,
    pub name_start: usize,
    pub kind: DefinitionKind,
    /// The position among the definitions of the one that it is written in.
    pub parent: Option<usize>,
    /// The type or module that it is a member of, also where it is written elsewhere: in `impl Db`, with Go's
    /// receiver, as `Db::open` in C++, or as `self.path = …` in a method.
    pub owner: Option<String>,
    /// From its first annotation or modifier to the end of its body.
    pub extent: Span,
    /// Each decorator, attribute or annotation before it, with its marks.
    pub annotations: Vec<Span>,
    /// None if it has no list of them. The receiver is not among them.
    pub parameters: Option<Vec<DeclaredParameter>>,
    /// The type of a variable or a field, what a function returns, or what an alias stands for.
    pub declared_type: Option<Span>,
    /// The expression that it is set to.
    pub value: Option<Span>,
    pub visibility: Visibility,
    /// What it extends, implements or mixes in, each by its last name and without type arguments.
    pub supertypes: Vec<String>,
    /// It may have members that no text shows: it is partial, or has a macro, a spread or `method_missing` in its body.
    pub may_generate_members: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DefinitionKind {
    /// Also a method, a constructor, a prototype, and a variable that is set to a function.
    Function,
    /// Also a record, an object and an actor.
    Class,
    /// Also a union.
    Struct,
    /// Also a trait and a protocol.
    Interface,
    Enum,
    EnumMember,
    TypeAlias,
    /// Also a namespace.
    Module,
    /// A block that adds to a type which is defined elsewhere, and has that type's name: `impl`, `extension`.
    Extension,
    Constant,
    Variable,
    /// Also a property, and a key of an object that a constant is set to.
    Field,
    Macro,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visibility {
    Public,
    /// Visible in a package, a crate or to subclasses.
    Restricted,
    Private,
    /// It is inside a function.
    Local,
}

#[derive(Debug)]
pub(crate) struct DeclaredParameter {
    /// Empty for a pattern, and where only a type is given.
    pub name: String,
    /// The name that callers write, where Swift has another.
    pub label: Option<String>,
    pub declared_type: Option<Span>,
    pub default: Option<Span>,
    /// It has a default, is marked as optional, or takes any number of arguments.
    pub is_optional: bool,
}

/// An `import`, `use`, `using`, `require` or `#include`, or a re-export.
#[derive(Debug)]
pub(crate) struct Import {
    /// As it is written, without quotes: `./db`, `app.db`, `crate::db`. Where a path ends in the name that it brings
    /// in, as in `use crate::db::open` or `import java.util.List`, this is the part before that name.
    pub module: String,
    /// The names that it brings in. One that is renamed is here under both names.
    pub names: Vec<String>,
    /// It brings in names that it does not list.
    pub is_wildcard: bool,
    pub span: Span,
}

/// A call of a function, a macro or a constructor, or an element in JSX.
#[derive(Debug)]
pub(crate) struct Call {
    /// The last name before the bracket.
    pub name: Span,
    /// The name before the dot or `::` that leads to it.
    pub receiver: Option<Span>,
}

impl FileOutline {
    /// The path tells the language. The outline is empty if it tells none.
    pub(crate) fn of(path: &str, text: &str) -> Self {
        let Some(syntax) = languages::syntax_of(path) else { return Self::default() };
        let mut lexer = Lexer::new(syntax, text);
        (syntax.lex_file)(&mut lexer);
        let (tokens, outline) = lexer.finish();
        let mut reader = Reader::new(&tokens, outline);
        (syntax.read)(&mut reader);
        reader.finish()
    }

    /// As [`Self::of`], but a text that was outlined lately is not read again.
    pub(crate) fn cached(path: &str, text: &str) -> Arc<Self> {
        cache::outline(path, text)
    }
}

/// The comments and the strings of a file, or of a few lines from anywhere in it. If the path tells no language, the
/// marks that most languages share are looked for.
pub(crate) fn comments_and_strings(path: &str, text: &str) -> (Vec<Span>, Vec<Span>) {
    let syntax = languages::syntax_of(path).unwrap_or(&languages::UNKNOWN);
    let mut lexer = Lexer::new(syntax, text);
    lexer.lex_fragment();
    let (_, outline) = lexer.finish();
    (outline.comments, outline.strings)
}
