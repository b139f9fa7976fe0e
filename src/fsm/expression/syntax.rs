//! Expressions, updates and receives as they are written. Names are not looked up here.

use std::ops::Range;

use super::Operator;

/// Its depth is bounded by the nesting limit, so functions over it may recurse.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::fsm) enum Syntax {
    /// `true` and `false` are 1 and 0.
    Number(i64),
    Path(Path),
    Not(Box<Self>),
    Negative(Box<Self>),
    /// Operands that are joined from left to right, such as `a + b - c`. `min` and `max` are chains too.
    Chain(Box<Self>, Vec<(Operator, Self)>),
    /// `in(P.State)`
    In(Path),
    /// `len(channel)`
    Length(Path),
    /// `if(condition, then, otherwise)`
    If(Box<[Self; 3]>),
    Quantified(Box<Quantified>),
}

/// One name or several with dots between them, each of which may have an index: `x`, `seen[i]`, `P[1].x`.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::fsm) struct Path {
    pub segments: Vec<Segment>,
    /// Where it is in the text.
    pub place: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::fsm) struct Segment {
    pub name: String,
    pub index: Option<Syntax>,
}

/// `all(i in LOW..HIGH: condition)`
#[derive(Clone, Debug, PartialEq)]
pub(in crate::fsm) struct Quantified {
    /// What joins the cases: `&&` for `all`, `||` for `any` and `+` for `count`.
    pub join: Operator,
    pub name: String,
    pub low: Syntax,
    pub high: Syntax,
    pub condition: Syntax,
    pub place: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::fsm) enum UpdateSyntax {
    /// `target = value`, or with an operator `target += value`. `target++` adds 1.
    Assign { target: Path, operator: Option<Operator>, value: Syntax },
    /// `channel!value`, or `channel!` for a signal.
    Send { channel: Path, value: Option<Syntax> },
}

/// `channel?x`, `channel?VALUE` or `channel?`
#[derive(Clone, Debug, PartialEq)]
pub(in crate::fsm) struct ReceiveSyntax {
    pub channel: Path,
    pub argument: Option<Syntax>,
}

/// Why a text cannot be used.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::fsm) struct TextError {
    /// Where it is in the text.
    pub place: Range<usize>,
    pub message: String,
    pub help: String,
}

impl TextError {
    pub(in crate::fsm) fn new(
        place: Range<usize>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { place, message: message.into(), help: help.into() }
    }
}

impl Path {
    /// Its names with the dots between them, and without the indices.
    pub(in crate::fsm) fn name(&self) -> String {
        Vec::from_iter(self.segments.iter().map(|segment| &*segment.name)).join(".")
    }

    pub(in crate::fsm) fn has_index(&self) -> bool {
        self.segments.iter().any(|segment| segment.index.is_some())
    }
}
