//! The annotations and modifiers with which a declaration starts.

use super::tokens::Tokens;
use super::{Span, Visibility};

pub(super) struct Head {
    /// The declaration's first token.
    pub start: usize,
    /// The token after the annotations and modifiers.
    pub rest: usize,
    /// The first definition of the declaration takes them.
    pub annotations: Vec<Span>,
    /// What a modifier says, if one does.
    pub visibility: Option<Visibility>,
}

impl Head {
    /// The head of a declaration that has neither annotations nor modifiers.
    pub(super) fn empty(start: usize) -> Self {
        Self { start, rest: start, annotations: Vec::new(), visibility: None }
    }

    pub(super) fn read(tokens: &Tokens, start: usize) -> Self {
        let mut head = Self::empty(start);
        loop {
            let at = head.rest;
            if let Some(end) = annotation_end(tokens, at) {
                head.annotations.extend(tokens.span(at..end));
                head.rest = end;
            } else if let Some(end) = modifier_end(tokens, at) {
                head.visibility = match (tokens.text(at), end == at + 1) {
                    ("public" | "pub", true) => Some(Visibility::Public),
                    ("open", true) => head.visibility.or(Some(Visibility::Public)),
                    ("protected" | "internal", true) | ("pub", false) => Some(Visibility::Restricted),
                    ("private" | "fileprivate", true) => Some(Visibility::Private),
                    _ => head.visibility,
                };
                head.rest = end;
            } else {
                return head;
            }
        }
    }

    /// The head of a further name in the same declaration, such as the `b` of `int a, b`.
    pub(super) fn continued(&self, start: usize) -> Self {
        Self { visibility: self.visibility, ..Self::empty(start) }
    }

    pub(super) fn has(&self, tokens: &Tokens, modifier: &str) -> bool {
        tokens.find(self.start..self.rest, &[modifier]) < self.rest
    }
}

/// The end of the annotation that starts here, if one does.
fn annotation_end(tokens: &Tokens, at: usize) -> Option<usize> {
    let mark = tokens.syntax.annotation_mark?;
    if !tokens.is(at, mark) {
        return None;
    }
    match (mark, tokens.text(at + 1)) {
        ("[", _) => Some(tokens.next(at)),
        (_, "[") => Some(tokens.next(at + 1)),
        // In Java this defines an annotation.
        ("@", "interface") => None,
        ("@", _) if tokens.is_name(at + 1) => {
            let mut end = tokens.path_end(at + 1);
            // Kotlin puts a target first: `@get:Rule`.
            if tokens.is(end, ":") && tokens.is_attached(end + 1) {
                end = tokens.path_end(end + 1);
            }
            if tokens.is_attached(end) {
                end = tokens.skip_type_arguments(end);
            }
            Some(if tokens.starts_line(end) && tokens.syntax.line_ends_statement {
                end
            } else {
                tokens.skip(end, "(")
            })
        }
        _ => None,
    }
}

/// The end of the modifier that starts here, if one does.
fn modifier_end(tokens: &Tokens, at: usize) -> Option<usize> {
    if !tokens.is_name(at) {
        return None;
    }
    let is_followed_by_declaration =
        tokens.is_name(at + 1) || tokens.is_string(at + 1) || matches!(tokens.text(at + 1), "@" | "[" | "*");
    let has_argument = tokens.is(at + 1, "(")
        && (tokens.is(at, "pub") || matches!(tokens.text(at + 2), "set" | "unsafe" | "safe"))
        && tokens.is_name(tokens.next(at + 1));
    let may_be_modifier = tokens.syntax.reserves_modifiers || is_followed_by_declaration || has_argument;
    if !may_be_modifier || !tokens.syntax.modifiers.contains(&tokens.text(at)) {
        return None;
    }
    Some(if has_argument { tokens.next(at + 1) } else { at + 1 })
}
