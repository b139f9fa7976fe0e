//! What looks like a state machine, or like a part of one, and is not read.

use crate::source::Span;

#[derive(Clone)]
pub(in crate::fsm) struct Unread {
    pub span: Span,
    /// Why it is not read.
    pub message: String,
    pub help: String,
    /// Its author meant it to be read, since it is damaged or has a declaration. So the input cannot pass.
    pub rules_out_pass: bool,
}
