//! Puts expressions together, working out at once what is constant. No fault is ever folded away.

use std::sync::Arc;

use super::{Expression, Operator, Selection};
use crate::fsm::guard::{GuardComparison, Interval, Op};
use crate::fsm::model::VariableId;

impl Expression {
    /// `self operator right`
    pub(in crate::fsm) fn join(self, operator: Operator, right: Self) -> Self {
        if let Some(simpler) = self.joined_simply(operator, &right) {
            return simpler;
        }
        match self {
            // A chain runs from left to right, so it can grow without getting deeper.
            Self::Chain(first, mut rest) => {
                rest.push((operator, right));
                Self::Chain(first, rest)
            }
            left => Self::Chain(Box::new(left), vec![(operator, right)]),
        }
    }

    fn joined_simply(&self, operator: Operator, right: &Self) -> Option<Self> {
        let exact = |value: i128| i64::try_from(value).ok().filter(|&value| Interval::EXACT.contains(value));
        if let Self::Number(left) = self
            && let Some(settled) = operator.short_circuit((*left).into())
        {
            return exact(settled).map(Self::Number);
        }
        match (self, operator, right) {
            (Self::Number(left), _, Self::Number(right)) => {
                exact(operator.apply((*left).into(), (*right).into()).ok()?).map(Self::Number)
            }
            (Self::Number(_), Operator::And | Operator::Or, _) => Some(right.clone().truth()),
            (Self::Number(_), Operator::Compare(op), _) => {
                right.joined_simply(Operator::Compare(op.mirrored()), self)
            }
            (Self::Compare(comparison), Operator::Compare(Op::Equal), Self::Number(0)) => {
                Some(Self::Compare(comparison.being(false)))
            }
            (_, Operator::Compare(op), Self::Number(value)) => {
                let (variable, offset) = self.as_variable_plus_constant()?;
                let value = exact(i128::from(*value) - i128::from(offset))?;
                Some(Self::Compare(GuardComparison { variable, op, value }))
            }
            _ => None,
        }
    }

    /// For `x`, `x + 1` and `x - 1`, the variable and what is added to it.
    pub(in crate::fsm) fn as_variable_plus_constant(&self) -> Option<(VariableId, i64)> {
        let (first, rest) = match self {
            Self::Chain(first, rest) => (&**first, &rest[..]),
            _ => (self, &[][..]),
        };
        match (first, rest) {
            (&Self::Variable(variable), []) => Some((variable, 0)),
            (&Self::Variable(variable), &[(Operator::Add, Self::Number(amount))]) => Some((variable, amount)),
            (&Self::Number(amount), &[(Operator::Add, Self::Variable(variable))]) => Some((variable, amount)),
            (&Self::Variable(variable), &[(Operator::Subtract, Self::Number(amount))]) => {
                Some((variable, -amount))
            }
            _ => None,
        }
    }

    pub(in crate::fsm) fn equals(self, other: Self) -> Self {
        self.join(Operator::Compare(Op::Equal), other)
    }

    pub(in crate::fsm) fn negated(self) -> Self {
        self.equals(Self::Number(0))
    }

    /// 1 for any value but 0.
    pub(in crate::fsm) fn truth(self) -> Self {
        if self.is_truth_value() { self } else { self.join(Operator::Compare(Op::NotEqual), Self::Number(0)) }
    }

    /// Whether its form lets it be only 0 or 1.
    fn is_truth_value(&self) -> bool {
        match self {
            Self::Compare(_) => true,
            Self::Chain(_, rest) => {
                matches!(rest.last(), Some((Operator::Compare(_) | Operator::And | Operator::Or, _)))
            }
            _ => false,
        }
    }

    /// The option at an index. `name` is what a fault calls the list.
    pub(in crate::fsm) fn select(name: Arc<str>, index: Self, options: Arc<[Self]>) -> Self {
        if let Self::Number(index) = index
            && let Some(option) = usize::try_from(index).ok().and_then(|index| options.get(index))
        {
            return option.clone();
        }
        Self::Select(Box::new(Selection { name, index, options }))
    }

    pub(in crate::fsm) fn conditional(condition: Self, then: Self, otherwise: Self) -> Self {
        Self::select("if".into(), condition.truth(), [otherwise, then].into())
    }

    /// The same with something else in place of each variable and comparison for which `replacement` has it.
    /// For a comparison that it does not replace, it is asked about the variable.
    pub(in crate::fsm) fn replaced(&self, replacement: &mut dyn FnMut(&Self) -> Option<Self>) -> Self {
        match self {
            Self::Number(_) => self.clone(),
            Self::Variable(_) => replacement(self).unwrap_or_else(|| self.clone()),
            Self::Compare(comparison) => replacement(self).unwrap_or_else(|| {
                let left = Self::Variable(comparison.variable).replaced(replacement);
                left.join(Operator::Compare(comparison.op), Self::Number(comparison.value))
            }),
            Self::Chain(first, rest) => {
                let first = first.replaced(replacement);
                rest.iter()
                    .fold(first, |left, (operator, right)| left.join(*operator, right.replaced(replacement)))
            }
            Self::Select(selection) => {
                let index = selection.index.replaced(replacement);
                let options = selection.options.iter().map(|option| option.replaced(replacement)).collect();
                Self::select(selection.name.clone(), index, options)
            }
        }
    }

    /// For the target of an assignment, what a variable is afterwards, in terms of the values before.
    /// `None` if the target cannot be that variable.
    pub(in crate::fsm) fn after_assigning(&self, value: &Self, variable: VariableId) -> Option<Self> {
        let Self::Select(selection) = self else {
            return (*self == Self::Variable(variable)).then(|| value.clone());
        };
        let mut options = selection.options.iter().zip(0..);
        let (after, position) = options
            .find_map(|(option, position)| Some((option.after_assigning(value, variable)?, position)))?;
        let is_chosen = selection.index.clone().equals(Self::Number(position));
        Some(Self::conditional(is_chosen, after, Self::Variable(variable)))
    }
}
