//! The expression language of guards, updates and conditions.
//!
//! Text is cut into [`tokens`], and the [`parser`] makes [`syntax`] of them. The model's reader looks up the names,
//! which gives an [`Expression`] that can be evaluated.

mod parser;
mod syntax;
mod tokens;

pub(super) use parser::{parse_expression, parse_receive, parse_update};
pub(super) use syntax::{Path, Quantified, ReceiveSyntax, Segment, Syntax, TextError, UpdateSyntax};

use super::guard::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
    Compare(Op),
    And,
    Or,
}
