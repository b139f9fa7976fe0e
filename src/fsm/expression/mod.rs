//! The expression language of guards, updates and conditions.
//!
//! Text is cut into [`tokens`], and the [`parser`] makes [`syntax`] of them. The model's reader looks up the names and
//! [`build`]s an [`Expression`], which has a value ([`evaluate`]) and a [`range`].

mod build;
mod evaluate;
mod parser;
mod range;
mod syntax;
mod tokens;

use std::sync::Arc;

pub(super) use evaluate::{Evaluated, Fault, Values};
pub(super) use parser::{parse_expression, parse_receive, parse_update};
pub(super) use range::range_of_result;
pub(super) use syntax::{Path, Quantified, ReceiveSyntax, Segment, Syntax, TextError, UpdateSyntax};

use super::guard::{GuardComparison, Op};
use super::model::VariableId;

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

/// An expression over the variables of a model, with constants put in and quantifiers spelt out.
/// Its depth is a small multiple of the nesting limit at most, so functions over it may recurse.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Expression {
    Number(i64),
    Variable(VariableId),
    /// A variable against a constant. It is the only way in which a machine's state is read.
    Compare(GuardComparison),
    /// Each operator joins the result so far with its operand, whatever their precedence.
    Chain(Box<Self>, Vec<(Operator, Self)>),
    Select(Box<Selection>),
}

/// One of a list of expressions: an element of an array, a copy's variable, or a branch of an `if`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Selection {
    /// What a fault calls the list.
    pub name: Arc<str>,
    pub index: Expression,
    /// Only the chosen one is evaluated.
    pub options: Arc<[Expression]>,
}

impl Expression {
    /// Visits the expression and all of its parts.
    pub(super) fn for_each_part(&self, visit: &mut dyn FnMut(&Self)) {
        visit(self);
        match self {
            Self::Number(_) | Self::Variable(_) | Self::Compare(_) => {}
            Self::Chain(first, rest) => {
                first.for_each_part(visit);
                for (_, operand) in rest {
                    operand.for_each_part(visit);
                }
            }
            Self::Select(selection) => {
                selection.index.for_each_part(visit);
                for option in selection.options.iter() {
                    option.for_each_part(visit);
                }
            }
        }
    }

    pub(super) fn for_each_variable(&self, visit: &mut dyn FnMut(VariableId)) {
        self.for_each_part(&mut |part| match part {
            Self::Variable(variable) | Self::Compare(GuardComparison { variable, .. }) => visit(*variable),
            _ => {}
        });
    }

    /// How many parts it has.
    pub(super) fn size(&self) -> usize {
        let mut size = 0;
        self.for_each_part(&mut |_| size += 1);
        size
    }

    /// The variables that the target of an assignment can stand for.
    pub(super) fn targets(&self) -> Vec<VariableId> {
        match self {
            Self::Variable(variable) => vec![*variable],
            Self::Select(selection) => selection.options.iter().flat_map(Self::targets).collect(),
            _ => Vec::new(),
        }
    }
}
