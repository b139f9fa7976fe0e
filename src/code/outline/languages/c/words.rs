//! Tells the kinds of word in a declaration apart.

use crate::code::outline::Span;
use crate::code::outline::languages::is_upper_case;
use crate::code::outline::tokens::{TokenRange, Tokens};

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

pub(super) fn is_built_in_type(word: &str) -> bool {
    matches!(
        word,
        "void" | "char" | "short" | "int" | "long" | "float" | "double" | "signed" | "unsigned" | "auto"
    )
}

/// Whether a word can follow the parameters of a function.
pub(super) fn is_suffix(tokens: &Tokens, at: usize) -> bool {
    matches!(tokens.text(at), "const" | "noexcept" | "override" | "final" | "throw")
        || is_attribute(tokens.text(at))
}

pub(super) fn is_like_macro(word: &str) -> bool {
    is_upper_case(word) || word.starts_with("__")
}

/// A word in capitals that an empty line or a macro's call follows is no type.
pub(super) fn is_macro_on_own_line(tokens: &Tokens, at: usize) -> bool {
    let next = at + 1;
    if !is_upper_case(tokens.text(at)) || !tokens.is_name(next) || !tokens.starts_line(next) {
        return false;
    }
    let gap = tokens.source.get(tokens.end(at)..tokens.start(next)).unwrap_or("");
    gap.matches('\n').count() > 1 || (is_upper_case(tokens.text(next)) && tokens.is(next + 1, "("))
}

/// The `int` of `API int`.
pub(super) fn without_macro(tokens: &Tokens, written: TokenRange) -> Option<Span> {
    let second = written.start + 1;
    let has_macro = second < written.end
        && is_like_macro(tokens.text(written.start))
        && tokens.is_name(second)
        && !tokens.is(second, "const");
    tokens.span(if has_macro { second..written.end } else { written })
}
