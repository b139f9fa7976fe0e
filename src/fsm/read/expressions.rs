//! Makes an expression of its syntax: puts in the constants, spells out the quantifiers, and translates between enums.

use std::ops::Range;
use std::sync::Arc;

use super::ModelReader;
use crate::fsm::commands::{MAX_SIZE, too_large};
use crate::fsm::expression::{
    Expression, Operator, Path, Quantified, Segment, Syntax, TextError, parse_expression,
};
use crate::fsm::guard::{Interval, Op};
use crate::fsm::model::{Enumeration, MachineId};
use crate::source::{Field, Span, Value};

/// What the text that is being read may read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Readable {
    Constants,
    /// All but inputs, as in an update.
    Variables,
    /// As in a guard.
    VariablesAndInputs,
    /// All but inputs, as in an invariant.
    Configuration,
}

/// An invariant is being read for each copy of a machine in turn.
pub(super) struct EachCopy {
    pub number: usize,
    /// The copies of the first machine that it has named without a number.
    pub machines: Option<Range<MachineId>>,
}

/// An expression, and the enum whose values it has.
pub(super) struct Typed {
    pub expression: Expression,
    pub enumeration: Option<Enumeration>,
}

pub(super) type Resolved<T> = Result<T, TextError>;

impl From<Expression> for Typed {
    fn from(expression: Expression) -> Self {
        Self { expression, enumeration: None }
    }
}

/// For each value of one enum, its number in another. One that the other lacks is just past its last.
/// `None` if the numbers need no translation.
pub(super) fn translation(from: Option<&Enumeration>, to: Option<&Enumeration>) -> Option<Arc<[Expression]>> {
    let (from, to) = (from?, to?);
    if to.starts_with(from) {
        return None;
    }
    let numbers = std::collections::BTreeMap::from_iter(to.iter().zip(0..));
    Some(
        from.iter()
            .map(|value| Expression::Number(numbers.get(value).copied().unwrap_or(to.len() as i64)))
            .collect(),
    )
}

impl<'a> ModelReader<'a> {
    /// The result of reading a field's text. An error goes to its own place in the text, if that can be told.
    pub(super) fn placed<T>(&mut self, field: Field<'a>, result: Resolved<T>) -> Option<T> {
        let TextError { place, message, help } = match result {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        let mut span = field.span();
        let is_verbatim = field
            .node
            .text()
            .is_some_and(|text| text.len() + 2 == span.range().len() && place.end <= text.len());
        if is_verbatim && !place.is_empty() {
            span = Span::from(span.start as usize + 1 + place.start..span.start as usize + 1 + place.end);
        }
        let is_repeat = self
            .errors
            .listed
            .last()
            .is_some_and(|last| last.message == message && (last.span == span || self.size > MAX_SIZE));
        if is_repeat { None } else { self.add_error(span, message, help) }
    }

    /// The variable that a field names, whatever characters its name has.
    pub(super) fn path_in(&mut self, field: Field<'a>) -> Option<Path> {
        let name = self.errors.name(field)?;
        match parse_expression(name) {
            Ok(Syntax::Path(path)) if self.visible_variable(name).is_none() => Some(path),
            _ => Some(Path { segments: vec![Segment { name: name.to_owned(), index: None }], place: 0..0 }),
        }
    }

    /// A number, a boolean, a value of an enum or an expression.
    pub(super) fn syntax_in(&mut self, field: Field<'a>) -> Option<Syntax> {
        match &field.node.value {
            Value::Bool(flag) => Some(Syntax::Number((*flag).into())),
            Value::Text(text) if self.symbols.contains_key(&**text) => self.path_in(field).map(Syntax::Path),
            Value::Text(text) => self.placed(field, parse_expression(text)),
            _ => self.errors.integer(field).map(Syntax::Number),
        }
    }

    /// Counts parts of an expression against the limit on a system's size.
    pub(super) fn grow(&mut self, size: usize) -> Resolved<()> {
        self.size = self.size.saturating_add(size);
        if self.size <= MAX_SIZE {
            return Ok(());
        }
        let error = too_large(Span::default());
        Err(TextError::new(0..0, error.message, error.help))
    }

    /// `expected` is the enum whose value is wanted here, in which a bare name is looked up first.
    pub(super) fn resolve(&mut self, syntax: &Syntax, expected: Option<&Enumeration>) -> Resolved<Typed> {
        self.grow(1)?;
        let expression = match syntax {
            Syntax::Number(number) => Expression::Number(*number),
            Syntax::Path(path) => return self.value_at(path, expected),
            Syntax::In(path) => self.state_test(path)?,
            Syntax::Length(path) => self.length_of(path)?,
            Syntax::Not(operand) => self.number(operand)?.negated(),
            Syntax::Negative(operand) => {
                Expression::Number(0).join(Operator::Subtract, self.number(operand)?)
            }
            Syntax::Chain(first, rest) => self.chain(first, rest)?,
            Syntax::Quantified(quantified) => self.quantified(quantified)?,
            Syntax::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let (condition, then) = (self.number(condition)?, self.resolve(then, expected)?);
                let enumeration = expected.cloned().or(then.enumeration.clone());
                let (then, otherwise) = (
                    self.converted(then, enumeration.as_ref())?,
                    self.value_for(otherwise, enumeration.as_ref())?,
                );
                return Ok(Typed {
                    expression: Expression::conditional(condition, then, otherwise),
                    enumeration,
                });
            }
        };
        Ok(expression.into())
    }

    pub(super) fn number(&mut self, syntax: &Syntax) -> Resolved<Expression> {
        Ok(self.resolve(syntax, None)?.expression)
    }

    /// The value for a variable or a channel that has this enum, if any.
    pub(super) fn value_for(
        &mut self,
        syntax: &Syntax,
        enumeration: Option<&Enumeration>,
    ) -> Resolved<Expression> {
        let value = self.resolve(syntax, enumeration)?;
        self.converted(value, enumeration)
    }

    fn converted(&mut self, value: Typed, enumeration: Option<&Enumeration>) -> Resolved<Expression> {
        let Some(numbers) = translation(value.enumeration.as_ref(), enumeration) else {
            return Ok(value.expression);
        };
        self.grow(numbers.len())?;
        Ok(Expression::select("the enum".into(), value.expression, numbers))
    }

    fn chain(&mut self, first: &Syntax, rest: &[(Operator, Syntax)]) -> Resolved<Expression> {
        let (mut result, rest) = match rest {
            [(Operator::Compare(op), second), rest @ ..] => (self.comparison_of(first, *op, second)?, rest),
            _ => (self.number(first)?, rest),
        };
        for (operator, operand) in rest {
            result = result.join(*operator, self.number(operand)?);
        }
        Ok(result)
    }

    /// Values of enums are equal if they have the same name, so one side is read in the other's terms.
    fn comparison_of(&mut self, left: &Syntax, op: Op, right: &Syntax) -> Resolved<Expression> {
        let (left, op, right) =
            if self.is_symbol(left) { (right, op.mirrored(), left) } else { (left, op, right) };
        let left = self.resolve(left, None)?;
        let right = self.resolve(right, left.enumeration.as_ref())?;
        let right = if matches!(op, Op::Equal | Op::NotEqual) {
            self.converted(right, left.enumeration.as_ref())?
        } else {
            right.expression
        };
        Ok(left.expression.join(Operator::Compare(op), right))
    }

    /// Where a bound is not constant, each value that it may have is spelt out, with a test that it is in the range.
    fn quantified(&mut self, quantified: &Quantified) -> Resolved<Expression> {
        let Quantified { join, name, low, high, condition, place } = quantified;
        let (low, high) = (self.number(low)?, self.number(high)?);
        let range = |bound: &Expression| {
            bound.range(&|variable| self.model.variables[variable].domain()).unwrap_or(Interval::EXACT)
        };
        let (lows, highs) = (range(&low), range(&high));
        let count = highs.high.saturating_sub(lows.low).saturating_add(1).max(0);
        self.grow(usize::try_from(count).unwrap_or(usize::MAX))
            .map_err(|error| TextError { place: place.clone(), ..error })?;
        let mut result = Expression::Number((*join == Operator::And).into());
        // An empty range is read once too, so that a wrong name in it is found whatever the constants are.
        for value in (lows.low..).take((count as usize).max(1)) {
            self.bound.push((name.clone(), value));
            let holds = self.number(condition);
            self.bound.pop();
            let mut is_in_range = Expression::Number(1);
            for (bound, op, is_sure) in
                [(&low, Op::AtMost, lows.high <= value), (&high, Op::AtLeast, highs.low >= value)]
            {
                if !is_sure {
                    self.grow(bound.size())?;
                    is_in_range = is_in_range.join(
                        Operator::And,
                        bound.clone().join(Operator::Compare(op), Expression::Number(value)),
                    );
                }
            }
            let case = match join {
                Operator::And => is_in_range.negated().join(Operator::Or, holds?),
                _ => is_in_range.join(Operator::And, holds?),
            };
            result = result.join(*join, case);
        }
        Ok(result)
    }
}
