//! The value of an expression in a configuration.

use std::sync::Arc;

use super::{Expression, Operator, Selection};
use crate::fsm::model::{ChannelId, VariableId};

/// A configuration, however it is stored.
pub(in crate::fsm) trait Values {
    fn value_of(&self, variable: VariableId) -> i64;
}

impl Values for [i64] {
    fn value_of(&self, variable: VariableId) -> i64 {
        self[variable]
    }
}

/// Why a step cannot be carried out, or a condition has no value. What follows it is unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::fsm) enum Fault {
    Index {
        array: Arc<str>,
        index: i128,
        length: usize,
    },
    DivisionByZero,
    /// A message is outside its channel's range.
    Message {
        channel: ChannelId,
        value: i128,
    },
    /// A value is so far outside the variable's bounds that no configuration can hold it.
    Value {
        variable: VariableId,
        value: i128,
    },
    /// An intermediate value has more than 127 bits.
    TooLarge,
    /// The machines of a joint step can choose their transitions in too many ways.
    TooManyChoices,
}

/// A fault is rare, and boxed so that a result stays small.
pub(in crate::fsm) type Evaluated<T> = Result<T, Box<Fault>>;

impl Operator {
    /// For `&&` and `||`, the result that the left side settles by itself.
    #[inline]
    pub(super) fn short_circuit(self, left: i128) -> Option<i128> {
        match self {
            Self::And if left == 0 => Some(0),
            Self::Or if left != 0 => Some(1),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn apply(self, left: i128, right: i128) -> Evaluated<i128> {
        // Wide multiplication and division are calls into a library, which small values can do without.
        let small = i32::try_from(left).ok().zip(i32::try_from(right).ok());
        let small = small.map(|(left, right)| (i64::from(left), i64::from(right)));
        let result = match (self, small) {
            (Self::Divide | Self::Remainder, _) if right == 0 => return Err(Fault::DivisionByZero.into()),
            (Self::Add, _) => left.checked_add(right),
            (Self::Subtract, _) => left.checked_sub(right),
            (Self::Multiply, Some((left, right))) => Some((left * right).into()),
            (Self::Divide, Some((left, right))) => Some((left / right).into()),
            (Self::Remainder, Some((left, right))) => Some((left % right).into()),
            (Self::Multiply, None) => left.checked_mul(right),
            (Self::Divide, None) => left.checked_div(right),
            (Self::Remainder, None) => left.checked_rem(right),
            (Self::Min, _) => Some(left.min(right)),
            (Self::Max, _) => Some(left.max(right)),
            (Self::Compare(op), _) => Some(op.holds(left, right).into()),
            (Self::And, _) => Some((left != 0 && right != 0).into()),
            (Self::Or, _) => Some((left != 0 || right != 0).into()),
        };
        result.ok_or_else(|| Fault::TooLarge.into())
    }
}

impl Expression {
    /// Most operands are numbers and variables, which are read here without a call.
    #[inline(always)]
    pub(in crate::fsm) fn evaluate(&self, values: &(impl Values + ?Sized)) -> Evaluated<i128> {
        match self {
            Self::Number(number) => Ok((*number).into()),
            Self::Variable(variable) => Ok(values.value_of(*variable).into()),
            _ => self.evaluate_compound(values),
        }
    }

    fn evaluate_compound(&self, values: &(impl Values + ?Sized)) -> Evaluated<i128> {
        match self {
            Self::Number(number) => Ok((*number).into()),
            Self::Variable(variable) => Ok(values.value_of(*variable).into()),
            Self::Compare(comparison) => Ok(comparison.holds(values.value_of(comparison.variable)).into()),
            Self::Select(selection) => selection.chosen(selection.index.evaluate(values)?)?.evaluate(values),
            Self::Chain(first, rest) => {
                let mut result = first.evaluate(values)?;
                for (operator, operand) in rest {
                    result = match operator.short_circuit(result) {
                        Some(settled) => settled,
                        None => operator.apply(result, operand.evaluate(values)?)?,
                    };
                }
                Ok(result)
            }
        }
    }

    /// The variable that the target of an assignment stands for in a configuration.
    pub(in crate::fsm) fn target(&self, values: &(impl Values + ?Sized)) -> Evaluated<VariableId> {
        match self {
            Self::Variable(variable) => Ok(*variable),
            Self::Select(selection) => selection.chosen(selection.index.evaluate(values)?)?.target(values),
            _ => unreachable!("the reader lets only variables and elements be assigned"),
        }
    }
}

impl Selection {
    #[inline]
    fn chosen(&self, index: i128) -> Evaluated<&Expression> {
        let option = usize::try_from(index).ok().and_then(|index| self.options.get(index));
        option.ok_or_else(|| {
            Fault::Index { array: self.name.clone(), index, length: self.options.len() }.into()
        })
    }
}
