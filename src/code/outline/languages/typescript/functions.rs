//! Functions, methods and arrow functions.

use crate::code::outline::head::Head;
use crate::code::outline::reader::{Content, Reader};
use crate::code::outline::tokens::{TokenKind, TokenRange, Tokens};
use crate::code::outline::{DefinitionKind, parameters};

pub(super) struct Signature {
    pub parameters: TokenRange,
    returned_type: TokenRange,
    /// Where the brace of its body is, if it has one.
    pub body: usize,
    end: usize,
}

impl Signature {
    /// Reads `<T>(a): R { … }`.
    pub(super) fn after_name(tokens: &Tokens, at: usize) -> Option<Self> {
        let open = tokens.skip_type_arguments(at);
        if !tokens.is(open, "(") {
            return None;
        }
        let colon = tokens.next(open);
        let body = if tokens.is(colon, ":") { returned_type_end(tokens, colon + 1) } else { colon };
        Some(Self {
            parameters: tokens.inside(open),
            returned_type: colon + 1..body,
            body,
            end: tokens.skip(body, "{"),
        })
    }

    /// That of an expression which is a function.
    pub(super) fn of_value(tokens: &Tokens, value: TokenRange) -> Option<Self> {
        if value.is_empty() {
            return None;
        }
        let start = tokens.skip(value.start, "async");
        if tokens.is(start, "function") {
            let name = tokens.skip(start + 1, "*");
            let signature = Self::after_name(tokens, if tokens.is_name(name) { name + 1 } else { name })?;
            // More may follow that calls it.
            return if signature.end == value.end { Some(signature) } else { None };
        }
        let open = tokens.skip_type_arguments(start);
        let colon = tokens.next(open);
        let arrow = if tokens.is(colon, ":") { tokens.find(colon..value.end, &["=>"]) } else { colon };
        if arrow >= value.end || !tokens.is(arrow, "=>") {
            return None;
        }
        let parameters = if tokens.is(open, "(") { tokens.inside(open) } else { open..colon };
        Some(Self { parameters, returned_type: colon + 1..arrow, body: arrow + 1, end: value.end })
    }

    /// Defines the function, and returns its end.
    pub(super) fn define(&self, reader: &mut Reader, head: &mut Head, name: usize) -> usize {
        let tokens = reader.tokens;
        let mut parameters = parameters::name_first(tokens, self.parameters.clone());
        parameters.retain(|parameter| parameter.name != "this");
        let definition = reader.define(head, name, DefinitionKind::Function, self.end);
        definition.parameters = Some(parameters);
        definition.declared_type = tokens.span(self.returned_type.clone());
        let open = self.parameters.start - 1;
        if tokens.is(open, "(") {
            // The `b` of `const a = function b() {}` is no call.
            reader.is_declared[open.saturating_sub(1)] = true;
            reader.announce(open, reader.block.anonymous(Content::Expression)).is_local = true;
        }
        for at in
            tokens.outermost(self.returned_type.clone()).filter(|&at| tokens.kind(at) == TokenKind::Open)
        {
            reader.announce(at, reader.block.anonymous(Content::Expression)).is_local = true;
        }
        if tokens.is(self.body, "{") {
            reader.announce_body(self.body, Content::Statements);
        }
        self.end
    }
}

/// A brace in the type after a function's parameters is its body, unless the type is unfinished there.
fn returned_type_end(tokens: &Tokens, start: usize) -> usize {
    let mut at = tokens.end_of(start, &["{", ","]);
    while tokens.is(at, "{")
        && matches!(
            tokens.text_before(at, 1),
            ":" | "|" | "&" | "=>" | "?" | "is" | "extends" | "keyof" | "readonly"
        )
    {
        at = tokens.end_of(tokens.next(at), &["{", ","]);
    }
    at
}

/// Defines the `b` of `a(function b() {})`, if its parameters open here. Only its own body can use that name.
pub(super) fn named_function_expression(reader: &mut Reader, open: usize) {
    let tokens = reader.tokens;
    let keyword = if tokens.text_before(open, 2) == "*" { 3 } else { 2 };
    if tokens.text_before(open, keyword) != "function" || !tokens.is_name(open - 1) {
        return;
    }
    if let Some(signature) = Signature::after_name(tokens, open) {
        let block = reader.block;
        reader.block = block.anonymous(Content::Statements);
        signature.define(reader, &mut Head::empty(open - keyword), open - 1);
        reader.block = block;
    }
}
