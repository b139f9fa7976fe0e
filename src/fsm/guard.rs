//! Conditions on variables, and the ranges of values they leave.

use super::expression::{Evaluated, Expression, Operator, Values};
use super::model::VariableId;
use crate::limits::MAX_EXACT_INTEGER;

/// Its depth is bounded by the nesting limit, so functions over it may recurse.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Guard {
    Compare(GuardComparison),
    All(Vec<Guard>),
    Any(Vec<Guard>),
    Not(Box<Guard>),
    /// Anything but a variable against a constant. It holds if its value is not 0.
    Expression(Expression),
}

/// A boolean is compared as 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GuardComparison {
    pub variable: VariableId,
    pub op: Op,
    pub value: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Op {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// The integers from `low` to `high`, both included. Never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Interval {
    pub low: i64,
    pub high: i64,
}

/// The values that some variables are known to keep to.
pub(super) type Ranges<'a> = &'a dyn Fn(VariableId) -> Option<Interval>;

impl Op {
    /// In the order of their declaration.
    pub(super) const WRITTEN: [(&str, Self); 6] = [
        ("==", Self::Equal),
        ("!=", Self::NotEqual),
        ("<", Self::Less),
        ("<=", Self::AtMost),
        (">", Self::Greater),
        (">=", Self::AtLeast),
    ];

    pub(super) fn written(self) -> &'static str {
        Self::WRITTEN[self as usize].0
    }

    #[inline]
    pub(super) fn holds<T: Ord>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
        }
    }

    /// The operator that holds where this one does not.
    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }

    /// The operator that says the same with its two sides swapped.
    pub(super) fn mirrored(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
        }
    }
}

impl Interval {
    pub(super) const EXACT: Self = Self { low: -MAX_EXACT_INTEGER, high: MAX_EXACT_INTEGER };

    pub(super) fn new(low: i64, high: i64) -> Option<Self> {
        (low <= high).then_some(Self { low, high })
    }

    pub(super) fn point(value: i64) -> Self {
        Self { low: value, high: value }
    }

    pub(super) fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub(super) fn intersect(self, other: Self) -> Option<Self> {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub(super) fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(super) fn nearest_to(self, value: i64) -> i64 {
        value.clamp(self.low, self.high)
    }
}

impl GuardComparison {
    #[inline]
    pub(super) fn holds(self, actual: i64) -> bool {
        self.op.holds(actual, self.value)
    }

    /// This comparison if `truth`, else its opposite.
    pub(super) fn being(self, truth: bool) -> Self {
        if truth { self } else { Self { op: self.op.opposite(), ..self } }
    }

    /// The smallest part of `within` that has every value for which it holds. Exact, but for a `!=` inside.
    pub(super) fn narrow(self, within: Interval) -> Option<Interval> {
        let (Interval { low, high }, value) = (within, self.value);
        match self.op {
            Op::Equal => within.intersect(Interval::point(value)),
            Op::NotEqual => Interval::new(low + i64::from(low == value), high - i64::from(high == value)),
            Op::Less => Interval::new(low, high.min(value - 1)),
            Op::AtMost => Interval::new(low, high.min(value)),
            Op::Greater => Interval::new(low.max(value + 1), high),
            Op::AtLeast => Interval::new(low.max(value), high),
        }
    }

    /// Its truth, if that is the same for all of `within`.
    pub(super) fn truth_over(self, within: Interval) -> Option<bool> {
        [true, false].into_iter().find(|&truth| self.being(!truth).narrow(within).is_none())
    }
}

impl Guard {
    pub(super) const TRUE: Self = Self::All(Vec::new());
    pub(super) const FALSE: Self = Self::Any(Vec::new());

    /// The guard that an expression is not 0. As much of it as possible becomes comparisons, which are fast.
    pub(super) fn of(expression: Expression) -> Self {
        match expression {
            Expression::Number(0) => Self::FALSE,
            Expression::Number(_) => Self::TRUE,
            Expression::Variable(variable) => {
                Self::Compare(GuardComparison { variable, op: Op::NotEqual, value: 0 })
            }
            Expression::Compare(comparison) => Self::Compare(comparison),
            Expression::Chain(first, rest) => Self::of_chain(*first, rest),
            Expression::Select(_) => Self::Expression(expression),
        }
    }

    fn of_chain(first: Expression, mut rest: Vec<(Operator, Expression)>) -> Self {
        let rejoined = |first, rest: Vec<_>| {
            if rest.is_empty() { first } else { Expression::Chain(Box::new(first), rest) }
        };
        // `!!x` and `x == 0 == 0` can go on for long, so they are counted and not recursed into.
        let mut is_negated = false;
        while let Some((Operator::Compare(op @ (Op::Equal | Op::NotEqual)), Expression::Number(0))) =
            rest.last()
        {
            is_negated ^= *op == Op::Equal;
            rest.pop();
        }
        let guard = match rest.last() {
            None => Self::of(first),
            Some(&(join @ (Operator::And | Operator::Or), _)) => {
                let start = rest.iter().rposition(|(operator, _)| *operator != join).map_or(0, |at| at + 1);
                let others = rest.split_off(start).into_iter().map(|(_, operand)| operand);
                let parts = [rejoined(first, rest)].into_iter().chain(others).map(Self::of).collect();
                if join == Operator::And { Self::All(parts) } else { Self::Any(parts) }
            }
            Some(_) => Self::Expression(rejoined(first, rest)),
        };
        if is_negated { guard.negated() } else { guard }
    }

    pub(super) fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    /// Its truth in a configuration. Parts are evaluated from left to right, and only as far as needed.
    pub(super) fn evaluate(&self, values: &(impl Values + ?Sized)) -> Evaluated<bool> {
        match self {
            Self::Compare(comparison) => Ok(comparison.holds(values.value_of(comparison.variable))),
            Self::Expression(expression) => Ok(expression.evaluate(values)? != 0),
            Self::Not(part) => Ok(!part.evaluate(values)?),
            Self::All(parts) | Self::Any(parts) => {
                let deciding = matches!(self, Self::Any(_));
                for part in parts {
                    if part.evaluate(values)? == deciding {
                        return Ok(deciding);
                    }
                }
                Ok(!deciding)
            }
        }
    }

    /// False also if it has a fault.
    pub(super) fn holds(&self, values: &(impl Values + ?Sized)) -> bool {
        matches!(self.evaluate(values), Ok(true))
    }

    /// The same with other expressions in place of some variables, as for [`Expression::replaced`].
    pub(super) fn replaced(&self, replacement: &mut dyn FnMut(&Expression) -> Option<Expression>) -> Self {
        match self {
            Self::Compare(comparison) => Self::of(Expression::Compare(*comparison).replaced(replacement)),
            Self::Expression(expression) => Self::of(expression.replaced(replacement)),
            Self::Not(part) => part.replaced(replacement).negated(),
            Self::All(parts) => Self::All(parts.iter().map(|part| part.replaced(replacement)).collect()),
            Self::Any(parts) => Self::Any(parts.iter().map(|part| part.replaced(replacement)).collect()),
        }
    }

    /// Whether it has an index, or a divisor that is not a number other than 0.
    pub(super) fn may_fail(&self) -> bool {
        let may_be_zero = |(operator, operand): &(Operator, Expression)| {
            matches!(operator, Operator::Divide | Operator::Remainder)
                && !matches!(operand, Expression::Number(divisor) if *divisor != 0)
        };
        let mut found = false;
        self.for_each_expression(&mut |expression| {
            expression.for_each_part(&mut |part| match part {
                Expression::Select(_) => found = true,
                Expression::Chain(_, rest) => found |= rest.iter().any(may_be_zero),
                _ => {}
            });
        });
        found
    }

    /// Whether it has more than comparisons with constants. Only such a guard can have a fault.
    pub(super) fn has_expression(&self) -> bool {
        let mut found = false;
        self.for_each_expression(&mut |_| found = true);
        found
    }

    /// How many comparisons, and parts of expressions, it has.
    pub(super) fn size(&self) -> usize {
        let mut size = 0;
        self.for_each_comparison(&mut |_| size += 1);
        self.for_each_expression(&mut |expression| size += expression.size());
        size
    }

    /// The values of a variable at which a comparison may differ from what it is for the value below.
    pub(super) fn cuts(&self, variable: VariableId) -> Vec<i64> {
        let mut cuts = Vec::new();
        self.for_each_comparison(&mut |comparison| match comparison.op {
            _ if comparison.variable != variable => {}
            Op::Less | Op::AtLeast => cuts.push(comparison.value),
            Op::AtMost | Op::Greater => cuts.push(comparison.value + 1),
            Op::Equal | Op::NotEqual => cuts.extend([comparison.value, comparison.value + 1]),
        });
        cuts
    }

    /// The part of it that the ranges leave undecided, or else its truth.
    pub(super) fn simplified(&self, ranges: Ranges) -> Result<Self, bool> {
        match self {
            Self::Compare(comparison) => ranges(comparison.variable)
                .and_then(|range| comparison.truth_over(range))
                .map_or(Ok(self.clone()), Err),
            Self::Expression(expression) => {
                let mut known = |part: &Expression| match *part {
                    Expression::Variable(variable) => ranges(variable)
                        .filter(|range| range.low == range.high)
                        .map(|range| Expression::Number(range.low)),
                    _ => None,
                };
                match expression.replaced(&mut known) {
                    Expression::Number(number) => Err(number != 0),
                    rest => Ok(Self::of(rest)),
                }
            }
            Self::Not(part) => part.simplified(ranges).map(Self::negated).map_err(|truth| !truth),
            Self::All(parts) | Self::Any(parts) => {
                let deciding = matches!(self, Self::Any(_));
                let mut undecided = Vec::new();
                for part in parts {
                    match part.simplified(ranges) {
                        Ok(part) => undecided.push(part),
                        Err(truth) if truth == deciding => {
                            if !undecided.iter().any(Self::may_fail) {
                                return Err(deciding);
                            }
                            // What comes before it is still evaluated, and its fault must be found.
                            undecided.push(if deciding { Self::TRUE } else { Self::FALSE });
                            break;
                        }
                        Err(_) => {}
                    }
                }
                match undecided.len() {
                    0 => Err(!deciding),
                    1 => Ok(undecided.remove(0)),
                    _ if deciding => Ok(Self::Any(undecided)),
                    _ => Ok(Self::All(undecided)),
                }
            }
        }
    }

    /// Visits each comparison and expression.
    fn for_each_leaf(&self, visit: &mut dyn FnMut(&Self)) {
        match self {
            Self::Compare(_) | Self::Expression(_) => visit(self),
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.for_each_leaf(visit);
                }
            }
            Self::Not(part) => part.for_each_leaf(visit),
        }
    }

    /// Visits the comparisons that are not inside an expression.
    pub(super) fn for_each_comparison(&self, visit: &mut dyn FnMut(GuardComparison)) {
        self.for_each_leaf(&mut |leaf| {
            if let Self::Compare(comparison) = leaf {
                visit(*comparison);
            }
        });
    }

    pub(super) fn for_each_expression(&self, visit: &mut dyn FnMut(&Expression)) {
        self.for_each_leaf(&mut |leaf| {
            if let Self::Expression(expression) = leaf {
                visit(expression);
            }
        });
    }

    pub(super) fn for_each_variable(&self, visit: &mut dyn FnMut(VariableId)) {
        self.for_each_comparison(&mut |comparison| visit(comparison.variable));
        self.for_each_expression(&mut |expression| expression.for_each_variable(visit));
    }

    /// A part of `within` that has every value of `variable` for which the guard can be `truth`.
    pub(super) fn narrow(&self, truth: bool, variable: VariableId, within: Interval) -> Option<Interval> {
        match self {
            Self::Compare(comparison) if comparison.variable == variable => {
                comparison.being(truth).narrow(within)
            }
            Self::Compare(_) | Self::Expression(_) => Some(within),
            Self::Not(part) => part.narrow(!truth, variable, within),
            Self::All(parts) | Self::Any(parts) if matches!(self, Self::All(_)) == truth => {
                parts.iter().try_fold(within, |within, part| part.narrow(truth, variable, within))
            }
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().filter_map(|part| part.narrow(truth, variable, within)).reduce(Interval::hull)
            }
        }
    }
}
