//! What a rule has found wrong with an envelope.

use crate::source::{Node, ParseError, Span};

/// Something wrong with an envelope, and its place in the sidecar. The ledger decides whether it is a failure,
/// a warning or a note.
pub(super) struct Problem {
    pub span: Span,
    pub message: String,
    pub help: String,
}

impl Problem {
    pub(super) fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: help.into() }
    }

    /// A problem with the field at a dotted path, such as `artifact.path`.
    pub(super) fn at(envelope: &Node, path: &str, message: impl Into<String>, help: &str) -> Self {
        Self::new(envelope.span_at(path), message, help)
    }
}

/// A sidecar that cannot be parsed, or does not fit the schema, breaks a gate like any other.
impl From<ParseError> for Problem {
    fn from(error: ParseError) -> Self {
        Self::new(error.span, error.message, error.help)
    }
}
