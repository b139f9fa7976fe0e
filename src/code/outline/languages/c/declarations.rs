//! Functions, variables, fields and typedefs. Macros are not expanded, so a name in capitals may be one.

use super::super::{is_upper_case, value_kind};
use super::define_type;
use crate::code::outline::head::Head;
use crate::code::outline::reader::{Content, Reader, short_copy};
use crate::code::outline::tokens::{TokenKind, Tokens};
use crate::code::outline::{DefinitionKind, Span, Visibility, parameters};

/// What is known of a declaration so far.
struct Declaration {
    head: Head,
    is_typedef: bool,
    is_constant: bool,
    is_friend: bool,
    /// The token at which the type starts, after words such as `static`.
    type_start: usize,
    has_type: bool,
    /// The type before the first name, which further names share.
    shared_type: Option<Span>,
    /// The last word, if that may be the declared name.
    name: Option<usize>,
}

/// Whether a word with brackets after it only describes a declaration.
pub(super) fn is_attribute(word: &str) -> bool {
    matches!(
        word,
        "__attribute__"
            | "__attribute"
            | "__declspec"
            | "alignas"
            | "_Alignas"
            | "asm"
            | "__asm"
            | "__asm__"
            | "explicit"
    )
}

fn is_built_in_type(word: &str) -> bool {
    matches!(
        word,
        "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed" | "unsigned" | "auto"
    )
}

/// Reads a statement that may be a declaration, and returns its end.
pub(super) fn declaration(reader: &mut Reader, head: Head) -> usize {
    let tokens = reader.tokens;
    let mut at = head.rest;
    let mut declaration = Declaration {
        type_start: at,
        head,
        is_typedef: false,
        is_constant: false,
        is_friend: false,
        has_type: false,
        shared_type: None,
        name: None,
    };
    while !tokens.is_end(at) {
        match declaration.step(reader, at) {
            Step::Next(next) => at = next,
            Step::End(end) => return end,
        }
    }
    at
}

enum Step {
    Next(usize),
    End(usize),
}

impl Declaration {
    fn step(&mut self, reader: &mut Reader, at: usize) -> Step {
        let tokens = reader.tokens;
        Step::Next(match tokens.text(at) {
            // What came before these was a macro.
            "namespace" | "template" | "using" | "public" | "protected" | "private"
                if at > self.head.rest && tokens.starts_line(at) =>
            {
                reader.note_generated_names();
                return Step::End(at);
            }
            // In C these are names like any other.
            word @ ("class" | "operator") if tokens.is(at + 1, ";") => return self.word(reader, word, at),
            "extern" if at > self.head.rest && tokens.is_string(at + 1) => return Step::End(at),
            "operator" => return Step::End(operator_end(tokens, at)),
            word @ ("typedef" | "static" | "extern" | "inline" | "virtual" | "explicit" | "friend"
            | "constexpr" | "consteval" | "constinit" | "mutable" | "register" | "thread_local"
            | "__inline" | "__inline__") => {
                self.specifier(reader, word, at);
                if word == "explicit" { tokens.skip(at + 1, "(") } else { at + 1 }
            }
            "const" | "volatile" | "typename" | "restrict" | "__restrict" => {
                self.is_constant |= tokens.is(at, "const");
                at + 1
            }
            "struct" | "class" | "union" | "enum" => {
                (self.name, self.has_type) = (None, false);
                match define_type(reader, &mut self.head, at, self.is_typedef) {
                    Some(end) => {
                        self.has_type = true;
                        end
                    }
                    // `class API Name;` declares no variable.
                    None if tokens.is(at, "class") && tokens.is(at + 3, ";") => return Step::End(at + 3),
                    None => tokens.skip(at + 1, "class"),
                }
            }
            "decltype" | "typeof" | "__typeof__" | "_Atomic" if tokens.is(at + 1, "(") => {
                self.has_type = true;
                tokens.next(at + 1)
            }
            word if tokens.is_name(at) => return self.word(reader, word, at),
            "*" | "&" | "&&" | "^" | "..." if self.has_type || self.name.is_some() => {
                (self.name, self.has_type) = (None, true);
                at + 1
            }
            "::" | "~" => at + 1,
            "<" if tokens.skip_type_arguments(at) > at => tokens.skip_type_arguments(at),
            "[" if tokens.is(at + 1, "[") || self.name.is_some() => tokens.next(at),
            "(" => return self.bracket(reader, at),
            ";" | "," | "=" | "{" | ":" => return self.variable(reader, at),
            _ if tokens.is_string(at) && tokens.text_before(at, 1) == "extern" => at + 1,
            _ => return Step::End(tokens.skip_statement(at)),
        })
    }

    fn specifier(&mut self, reader: &Reader, word: &str, at: usize) {
        self.is_typedef |= word == "typedef";
        self.is_friend |= word == "friend";
        self.is_constant |= word == "constexpr";
        if word == "static" && reader.block.content != Content::Members {
            self.head.visibility = Some(Visibility::Private);
        }
        if !self.has_type {
            self.name = None;
            self.type_start = at + 1;
        }
    }

    fn word(&mut self, reader: &mut Reader, word: &str, at: usize) -> Step {
        let tokens = reader.tokens;
        if tokens.is(at + 1, "(") && is_attribute(word) {
            return Step::Next(tokens.next(at + 1));
        }
        // A macro on a line of its own, before another or before an empty line, is no type.
        if at == self.head.rest && is_upper_case(word) && tokens.is_name(at + 1) && tokens.starts_line(at + 1)
        {
            let gap = tokens.source.get(tokens.end(at)..tokens.start(at + 1)).unwrap_or("");
            if gap.matches('\n').count() > 1 || (is_upper_case(tokens.text(at + 1)) && tokens.is(at + 2, "("))
            {
                reader.note_generated_names();
                return Step::End(at + 1);
            }
        }
        let is_like_macro = is_upper_case(word) || word.starts_with("__");
        // A macro after a name, as in `int count GUARDED_BY(lock);`.
        let follows_name = self.has_type
            && self.name.is_some_and(|name| {
                !is_upper_case(tokens.text(name)) && !tokens.text(name).starts_with("__")
            });
        let has_macro_as_type =
            is_upper_case(tokens.text(self.type_start)) && self.name == Some(self.type_start + 1);
        let is_qualified = tokens.text_before(at, 1) == "::"
            || (tokens.text_before(at, 1) == "~" && tokens.text_before(at, 2) == "::");
        let after = tokens.skip(at + 1, "(");
        if is_like_macro
            && follows_name
            && !has_macro_as_type
            && !is_qualified
            && matches!(tokens.text(after), ";" | "=" | ",")
        {
            return Step::Next(after);
        }
        if is_built_in_type(word) {
            (self.name, self.has_type) = (None, true);
        } else {
            self.has_type |= self.name.is_some() && !is_qualified;
            self.name = Some(at);
        }
        Step::Next(at + 1)
    }

    /// A round bracket holds parameters, arguments, or the name of a pointer to a function.
    fn bracket(&mut self, reader: &mut Reader, open: usize) -> Step {
        let tokens = reader.tokens;
        let after = tokens.next(open);
        let is_declarator = matches!(tokens.text(after), "(" | "[") && (self.has_type || self.name.is_some());
        let inner = tokens.inside(open);
        let is_pointer = tokens.find(inner.clone(), &["*", "&", "^"]) < inner.end.min(open + 4);
        if is_declarator
            && (is_pointer || self.name.is_none() || !self.has_type && !reader.block.is_local)
            && tokens.find(inner.clone(), &[","]) == inner.end
        {
            self.name = tokens.outermost(inner).filter(|&at| tokens.is_name(at)).last();
            self.has_type = true;
            return if is_pointer || tokens.is(after, "[") {
                Step::Next(tokens.next(after))
            } else {
                self.function(reader, after)
            };
        }
        let Some(name) = self.name else { return Step::End(tokens.skip_statement(open)) };
        let is_in_function = reader.block.is_local && reader.block.content != Content::Members;
        if !self.has_type && (is_in_function || !is_constructor(reader, name)) {
            return self.macro_call(reader, name, after);
        }
        // A macro that makes the type, as in `static LIST(int) numbers;`.
        if is_upper_case(tokens.text(name))
            && tokens.is_name(after)
            && !is_constructor(reader, name)
            && !is_suffix(tokens, after)
        {
            (self.name, self.has_type) = (None, true);
            return Step::Next(after);
        }
        let has_arguments = matches!(tokens.kind(open + 1), TokenKind::String | TokenKind::Literal);
        if (is_in_function || has_arguments) && !tokens.is(after, "{") && !self.is_typedef {
            return self.variable(reader, after);
        }
        self.function(reader, open)
    }

    /// `NAME(…)` with no type before it, where `after` follows the bracket.
    fn macro_call(&mut self, reader: &mut Reader, name: usize, after: usize) -> Step {
        let tokens = reader.tokens;
        if reader.block.is_local && reader.block.content != Content::Members {
            return Step::End(if tokens.is_name(after) { after } else { tokens.skip_statement(after) });
        }
        // Old C leaves out the type `int`.
        if tokens.is(after, "{") && !is_upper_case(tokens.text(name)) {
            return self.function(reader, tokens.previous(after));
        }
        let makes_type = tokens.is_name(tokens.skip(after, "*"))
            && (!tokens.starts_line(after)
                || (tokens.is(after + 1, "(")
                    && !is_upper_case(tokens.text(after))
                    && tokens.text(after) != tokens.text(name)
                    && !is_constructor(reader, after)));
        if makes_type {
            (self.name, self.has_type) = (None, true);
            return Step::Next(after);
        }
        reader.note_generated_names();
        Step::End(tokens.skip(after, "{"))
    }

    /// Defines the function whose parameters open here.
    fn function(&mut self, reader: &mut Reader, open: usize) -> Step {
        let tokens = reader.tokens;
        let after = tokens.next(open);
        let stop = old_style_body(tokens, open).unwrap_or_else(|| body_or_end(tokens, after));
        let end = tokens.skip(stop, "{");
        let Some(name) = self.name.take() else { return Step::End(end) };
        if self.is_friend && end == stop {
            reader.is_declared[name] = true;
            return Step::End(end);
        }
        let (qualified_start, owner) = qualifier(tokens, name);
        let kind = if self.is_typedef { DefinitionKind::TypeAlias } else { DefinitionKind::Function };
        let definition = reader.define(&mut self.head, name, kind, end);
        definition.parameters = Some(parameters::type_first(tokens, tokens.inside(open)));
        let arrow = tokens.find(after..stop, &["->"]);
        definition.declared_type =
            tokens.span(if arrow < stop { arrow + 1..stop } else { self.type_start..qualified_start });
        if owner.is_some() {
            definition.owner = owner;
        }
        if tokens.text_before(name, 1) == "~" {
            definition.name = tokens.text_of(name - 1..name + 1).to_owned();
            definition.name_start = tokens.start(name - 1);
        }
        if end > stop {
            reader.announce_body(stop, Content::Statements);
        }
        if tokens.is(end, ",") && end == stop { Step::Next(end + 1) } else { Step::End(end) }
    }

    /// Defines the variable, field or typedef whose name and brackets end here.
    fn variable(&mut self, reader: &mut Reader, at: usize) -> Step {
        let tokens = reader.tokens;
        let name = self.name.take();
        if !self.has_type || self.is_friend {
            return Step::End(tokens.skip_statement(at));
        }
        let end = if tokens.is(at, "{") { tokens.next(at) } else { tokens.end_of(at, &[","]) };
        if let Some(name) = name {
            let (qualified_start, owner) = qualifier(tokens, name);
            let is_member = reader.block.content == Content::Members;
            let kind = if self.is_typedef {
                DefinitionKind::TypeAlias
            } else {
                value_kind(is_member, self.is_constant)
            };
            let type_end = if tokens.text_before(at, 1) == ")"
                && tokens.text_before(name, 1) == "*"
                && tokens.is(name + 1, ")")
            {
                at
            } else {
                qualified_start
            };
            if self.shared_type.is_none() {
                self.shared_type = tokens.span(self.type_start..type_end);
            }
            let definition = reader.define(&mut self.head, name, kind, end);
            definition.declared_type.clone_from(&self.shared_type);
            definition.value = match tokens.text(at) {
                "=" => tokens.span(at + 1..end),
                "{" => tokens.span(tokens.inside(at)),
                _ => None,
            };
            if owner.is_some() {
                definition.owner = owner;
            }
        }
        if !tokens.is(end, ",") {
            return Step::End(end);
        }
        self.head = self.head.continued(end + 1);
        Step::Next(end + 1)
    }
}

/// Whether a word can follow the parameters of a function.
fn is_suffix(tokens: &Tokens, at: usize) -> bool {
    matches!(tokens.text(at), "const" | "noexcept" | "override" | "final" | "throw")
        || is_attribute(tokens.text(at))
}

/// Also a destructor.
fn is_constructor(reader: &Reader, name: usize) -> bool {
    let tokens = reader.tokens;
    let is_owner = |owner: usize| tokens.is(name, &reader.outline.definitions[owner].name);
    matches!(tokens.text_before(name, 1), "::" | "~") || reader.block.owner.is_some_and(is_owner)
}

/// Where `A<T>::B::name` starts, and its `B`.
fn qualifier(tokens: &Tokens, name: usize) -> (usize, Option<String>) {
    let mut start = if tokens.text_before(name, 1) == "~" { name - 1 } else { name };
    let mut owner = None;
    while start >= 2 && tokens.is(start - 1, "::") {
        let mut scope = start - 2;
        if tokens.is(scope, ">") {
            let arguments = (0..scope)
                .rev()
                .take(MAX_QUALIFIER_TOKENS)
                .find(|&at| tokens.is(at, "<") && tokens.skip_type_arguments(at) == scope + 1);
            scope = arguments.unwrap_or(scope).saturating_sub(1);
        }
        if !tokens.is_name(scope) {
            break;
        }
        owner.get_or_insert_with(|| short_copy(tokens.text(scope)));
        start = scope;
    }
    (start, owner)
}

/// The type arguments of an owner are looked for this far back.
const MAX_QUALIFIER_TOKENS: usize = 32;

/// The brace of a function's body, or else where its declaration ends. `after` follows its parameters.
fn body_or_end(tokens: &Tokens, after: usize) -> usize {
    let mut at = tokens.end_of(after, &["{", ":", ","]);
    if tokens.is(at, ":") {
        // In a constructor's initialisers, a brace after a name holds a value.
        at = tokens.end_of(at, &["{"]);
        while tokens.is(at, "{") && (tokens.is_name(at - 1) || tokens.is(at - 1, ">")) {
            at = tokens.end_of(tokens.next(at), &["{"]);
        }
    }
    at
}

/// The brace of `f(a, b) int a; char *b; { … }`, whose parameters open here.
fn old_style_body(tokens: &Tokens, open: usize) -> Option<usize> {
    /// The types of the parameters are looked for within this many tokens.
    const MAX_TOKENS: usize = 100;
    let after = tokens.next(open);
    if !tokens.is_name(after) || !tokens.is_name(open + 1) || !matches!(tokens.text(open + 2), "," | ")") {
        return None;
    }
    let body = (after..after + MAX_TOKENS).find(|&at| matches!(tokens.text(at), "{" | "}" | "(" | ""))?;
    if tokens.is(body, "{") && tokens.is(body - 1, ";") { Some(body) } else { None }
}

/// The end of the declaration of an operator, whose keyword is here.
fn operator_end(tokens: &Tokens, keyword: usize) -> usize {
    let mut open = keyword + 1;
    while !tokens.is_end(open) && !matches!(tokens.text(open), "(" | ";") {
        open = tokens.next(open);
    }
    tokens.skip(body_or_end(tokens, open), "{")
}
