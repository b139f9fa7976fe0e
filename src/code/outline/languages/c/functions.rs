//! What stands around a function's name and parameters.

use crate::code::outline::reader::{Reader, short_copy};
use crate::code::outline::tokens::Tokens;

/// The type arguments of an owner are looked for this far back.
const MAX_QUALIFIER_TOKENS: usize = 32;

/// Also a destructor.
pub(super) fn is_constructor(reader: &Reader, name: usize) -> bool {
    let tokens = reader.tokens;
    let is_owner = |owner: usize| tokens.is(name, &reader.outline.definitions[owner].name);
    matches!(tokens.text_before(name, 1), "::" | "~") || reader.block.owner.is_some_and(is_owner)
}

/// Where `A<T>::B::name` starts, and its `B`.
pub(super) fn qualifier(tokens: &Tokens, name: usize) -> (usize, Option<String>) {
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

/// The brace of a function's body, or else where its declaration ends. `after` follows its parameters.
pub(super) fn body_or_end(tokens: &Tokens, after: usize) -> usize {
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
pub(super) fn old_style_body(tokens: &Tokens, open: usize) -> Option<usize> {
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
pub(super) fn operator_end(tokens: &Tokens, keyword: usize) -> usize {
    let mut open = keyword + 1;
    while !tokens.is_end(open) && !matches!(tokens.text(open), "(" | ";") {
        open = tokens.next(open);
    }
    tokens.skip(body_or_end(tokens, open), "{")
}
