//! Claims about dependencies.

use super::Passage;

use crate::claims::statement::Statement;

pub(super) fn statements(_passage: &Passage) -> Vec<Statement> {
    Vec::new()
}
