//! Functions, variables, fields and typedefs. Macros are not expanded, so a name in capitals may be one.

use super::define_type;
use super::functions::{body_or_end, is_constructor, old_style_body, operator_end, qualifier};
use super::words::{
    is_attribute, is_built_in_type, is_like_macro, is_macro_on_own_line, is_suffix, without_macro,
};
use crate::code::outline::head::Head;
use crate::code::outline::languages::{is_upper_case, value_kind};
use crate::code::outline::reader::{Content, Reader};
use crate::code::outline::tokens::{TokenKind, Tokens};
use crate::code::outline::{DefinitionKind, Span, Visibility, parameters};

/// As many as in `(Owner::*name)`.
const MAX_TOKENS_BEFORE_STAR: usize = 2;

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
        if at == self.head.rest && is_macro_on_own_line(tokens, at) {
            reader.note_generated_names();
            return Step::End(at + 1);
        }
        let is_qualified = tokens.text_before(at, 1) == "::"
            || (tokens.text_before(at, 1) == "~" && tokens.text_before(at, 2) == "::");
        if !is_qualified && self.is_macro_after_name(tokens, at) {
            return Step::Next(tokens.skip(at + 1, "("));
        }
        if is_built_in_type(word) {
            (self.name, self.has_type) = (None, true);
        } else {
            self.has_type |= self.name.is_some() && !is_qualified;
            self.name = Some(at);
        }
        Step::Next(at + 1)
    }

    /// The last word of `int count GUARDED_BY(lock);` is one, and that of `API Type LIMIT;` is not.
    fn is_macro_after_name(&self, tokens: &Tokens, at: usize) -> bool {
        let Some(name) = self.name else { return false };
        let name_may_be_type =
            !self.has_type || (name == self.type_start + 1 && is_like_macro(tokens.text(self.type_start)));
        !name_may_be_type
            && is_like_macro(tokens.text(at))
            && !is_like_macro(tokens.text(name))
            && matches!(tokens.text(tokens.skip(at + 1, "(")), ";" | "=" | ",")
    }

    /// A round bracket holds parameters, arguments, or the name of a pointer to a function.
    fn bracket(&mut self, reader: &mut Reader, open: usize) -> Step {
        let tokens = reader.tokens;
        let after = tokens.next(open);
        let inner = tokens.inside(open);
        // `int (*name)(void)`, `int (API *name)[2]` or `int (name)(void)`.
        let has_suffix = matches!(tokens.text(after), "(" | "[") && (self.has_type || self.name.is_some());
        let is_pointer = tokens.find(inner.clone(), &["*", "&", "^"])
            < inner.end.min(inner.start + MAX_TOKENS_BEFORE_STAR + 1);
        let lacks_name = self.name.is_none() || (!self.has_type && !reader.block.is_local);
        if has_suffix && (is_pointer || lacks_name) && tokens.find(inner.clone(), &[","]) == inner.end {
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
        // On the next line, the type can only be that of a function.
        let is_before_function = tokens.is(after + 1, "(")
            && !is_upper_case(tokens.text(after))
            && tokens.text(after) != tokens.text(name)
            && !is_constructor(reader, after);
        let makes_type =
            tokens.is_name(tokens.skip(after, "*")) && (!tokens.starts_line(after) || is_before_function);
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
        definition.declared_type = if arrow < stop {
            tokens.span(arrow + 1..stop)
        } else {
            without_macro(tokens, self.type_start..qualified_start)
        };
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

    /// A star belongs to one name alone, so after the first name of `int *a, b, *c` no span of the text is its type.
    fn type_of_variable(&mut self, tokens: &Tokens, name_start: usize, type_end: usize) -> Option<Span> {
        let is_pointer = matches!(tokens.text_before(name_start, 1), "*" | "&");
        let is_first = self.head.start <= self.type_start;
        if !is_first {
            return if is_pointer { None } else { self.shared_type.clone() };
        }
        let declared_type = without_macro(tokens, self.type_start..type_end);
        if !is_pointer {
            self.shared_type.clone_from(&declared_type);
        }
        declared_type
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
            // The type of a pointer to a function is all around its name.
            let is_in_brackets = tokens.text_before(name, 1) == "*" && tokens.is(name + 1, ")");
            let declared_type = self.type_of_variable(
                tokens,
                qualified_start,
                if is_in_brackets { at } else { qualified_start },
            );
            let definition = reader.define(&mut self.head, name, kind, end);
            definition.declared_type = declared_type;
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
