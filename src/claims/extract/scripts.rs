//! Claims about scripts and targets.

use super::Passage;
use crate::claims::document::{CodeBlock, Document};
use crate::claims::statement::Statement;

pub(super) fn statements(_passage: &Passage) -> Vec<Statement> {
    Vec::new()
}

pub(super) fn in_code_block(_document: &Document, _block: &CodeBlock) -> Vec<Statement> {
    Vec::new()
}
