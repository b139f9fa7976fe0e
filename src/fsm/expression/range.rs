//! The values that an expression can have, by interval arithmetic.

use super::{Expression, Operator};
use crate::fsm::guard::Interval;
use crate::fsm::model::VariableId;

const TRUTH_VALUES: Interval = Interval { low: 0, high: 1 };

impl Expression {
    /// An interval that has every value it can have without a fault. `None` if no 64-bit one is known to.
    pub(in crate::fsm) fn range(&self, range_of: &dyn Fn(VariableId) -> Interval) -> Option<Interval> {
        match self {
            Self::Number(number) => Some(Interval::point(*number)),
            Self::Variable(variable) => Some(range_of(*variable)),
            Self::Compare(_) => Some(TRUTH_VALUES),
            Self::Chain(first, rest) => rest.iter().fold(first.range(range_of), |left, (operator, right)| {
                range_of_result(*operator, left, right.range(range_of))
            }),
            Self::Select(selection) => {
                let mut ranges = selection.options.iter().map(|option| option.range(range_of));
                let first = ranges.next()??;
                ranges.try_fold(first, |all, range| Some(all.hull(range?)))
            }
        }
    }
}

/// The values that an operator can give for operands in these ranges.
pub(in crate::fsm) fn range_of_result(
    operator: Operator,
    left: Option<Interval>,
    right: Option<Interval>,
) -> Option<Interval> {
    let magnitude = |range: Interval| Some(range.low.checked_abs()?.max(range.high.checked_abs()?));
    // These operations are monotonic in each operand, so their extremes lie at the corners.
    let at_corners = |apply: fn(i64, i64) -> Option<i64>| {
        let (left, right) = (left?, right?);
        let mut range = Interval::point(apply(left.low, right.low)?);
        for (left, right) in [(left.low, right.high), (left.high, right.low), (left.high, right.high)] {
            range = range.hull(Interval::point(apply(left, right)?));
        }
        Some(range)
    };
    match operator {
        Operator::Compare(_) | Operator::And | Operator::Or => Some(TRUTH_VALUES),
        Operator::Add => at_corners(i64::checked_add),
        Operator::Subtract => at_corners(i64::checked_sub),
        Operator::Multiply => at_corners(i64::checked_mul),
        Operator::Min => at_corners(|left, right| Some(left.min(right))),
        Operator::Max => at_corners(|left, right| Some(left.max(right))),
        Operator::Divide if !right?.contains(0) => at_corners(i64::checked_div),
        Operator::Divide => magnitude(left?).map(|most| Interval { low: -most, high: most }),
        Operator::Remainder => {
            // A remainder has the sign of the dividend, and is smaller than the divisor.
            let most = (magnitude(right?)? - 1).max(0);
            let dividend = left.unwrap_or(Interval { low: -most, high: most });
            Some(Interval { low: dividend.low.clamp(-most, 0), high: dividend.high.clamp(0, most) })
        }
    }
}
