//! Conditions on variables, and the ranges of values they leave.

use super::model::VariableId;
use crate::limits::MAX_EXACT_INTEGER;

/// Its depth is bounded by the nesting limit, so functions over it may recurse.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Guard {
    Compare(GuardComparison),
    All(Vec<Guard>),
    Any(Vec<Guard>),
    Not(Box<Guard>),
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
    fn holds(self, actual: i64) -> bool {
        match self.op {
            Op::Equal => actual == self.value,
            Op::NotEqual => actual != self.value,
            Op::Less => actual < self.value,
            Op::AtMost => actual <= self.value,
            Op::Greater => actual > self.value,
            Op::AtLeast => actual >= self.value,
        }
    }

    /// This comparison if `truth`, else its opposite.
    pub(super) fn being(self, truth: bool) -> Self {
        let opposite = match self.op {
            Op::Equal => Op::NotEqual,
            Op::NotEqual => Op::Equal,
            Op::Less => Op::AtLeast,
            Op::AtMost => Op::Greater,
            Op::Greater => Op::AtMost,
            Op::AtLeast => Op::Less,
        };
        if truth { self } else { Self { op: opposite, ..self } }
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
    pub(super) fn holds(&self, value_of: &impl Fn(VariableId) -> i64) -> bool {
        match self {
            Self::Compare(comparison) => comparison.holds(value_of(comparison.variable)),
            Self::All(parts) => parts.iter().all(|part| part.holds(value_of)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(value_of)),
            Self::Not(part) => !part.holds(value_of),
        }
    }

    /// How many comparisons it has.
    pub(super) fn size(&self) -> usize {
        let mut size = 0;
        self.for_each_comparison(&mut |_| size += 1);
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
            Self::Not(part) => {
                part.simplified(ranges).map(|part| Self::Not(Box::new(part))).map_err(|truth| !truth)
            }
            Self::All(parts) | Self::Any(parts) => {
                let deciding = matches!(self, Self::Any(_));
                let mut undecided = Vec::new();
                for part in parts {
                    match part.simplified(ranges) {
                        Ok(part) => undecided.push(part),
                        Err(truth) if truth == deciding => return Err(deciding),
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

    pub(super) fn for_each_comparison(&self, visit: &mut dyn FnMut(GuardComparison)) {
        match self {
            Self::Compare(comparison) => visit(*comparison),
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.for_each_comparison(visit);
                }
            }
            Self::Not(part) => part.for_each_comparison(visit),
        }
    }

    /// A part of `within` that has every value of `variable` for which the guard can be `truth`.
    pub(super) fn narrow(&self, truth: bool, variable: VariableId, within: Interval) -> Option<Interval> {
        match self {
            Self::Compare(comparison) if comparison.variable == variable => {
                comparison.being(truth).narrow(within)
            }
            Self::Compare(_) => Some(within),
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
