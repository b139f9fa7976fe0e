//! Expressions and guards as TLA+. The model has only numbers, so a term is converted where it meets another type.

use std::collections::BTreeMap;

use super::text::with_commas;
use super::variables::{Shape, TlaVariableId, Type, state_literal};
use super::{INTEGERS, Writer, too_long};
use crate::fsm::expression::{Expression, Operator, Selection, range_of_result};
use crate::fsm::guard::{Guard, GuardComparison, Interval, Op};
use crate::fsm::model::VariableId;
use crate::source::{ParseError, Span};
use crate::util::wording::thousands;

const MAX_TERM_LENGTH: usize = 1 << 20;
/// A longer chain is refused if it changes its operator so often, since each change may nest it more deeply.
const MAX_OPERATOR_CHANGES: usize = 200;
const TRUTH_VALUES: Interval = Interval { low: 0, high: 1 };

/// The outermost operator of a term, from the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    /// `IF`, `\/`, and the operators that TLA+ does not let stand beside others without brackets.
    Loosest,
    Conjunction,
    Comparison,
    Sum,
    Product,
    Atom,
}

pub(super) struct Term {
    pub text: String,
    pub precedence: Precedence,
    pub value_type: Type,
    /// Its values as numbers, if they are known to fit in 64 bits.
    pub range: Option<Interval>,
    /// Its value as a number, if it is a constant.
    pub constant: Option<i64>,
}

impl Term {
    fn new(text: String, precedence: Precedence, value_type: Type, range: Option<Interval>) -> Self {
        Self { text, precedence, value_type, range, constant: None }
    }

    fn truth(text: String, precedence: Precedence) -> Self {
        Self::new(text, precedence, Type::Boolean, Some(TRUTH_VALUES))
    }

    /// Its text, in brackets if it binds less tightly than this.
    pub(super) fn binding(self, least: Precedence) -> String {
        if self.precedence >= least { self.text } else { format!("({})", self.text) }
    }

    /// Its text as an operand of `/\`, `\/`, `=>` or `~>`.
    pub(super) fn operand(self) -> String {
        self.binding(Precedence::Comparison)
    }

    pub(super) fn is_within(&self, bounds: Interval) -> bool {
        self.range.is_some_and(|range| range.hull(bounds) == bounds)
    }

    fn negated(self) -> Self {
        Self::truth(format!("~{}", self.binding(Precedence::Atom)), Precedence::Comparison)
    }
}

/// What the variables that a step has changed so far are read as, such as `x'`.
pub(super) type Changed = BTreeMap<TlaVariableId, String>;

/// Writes the terms of one place in the model.
pub(super) struct Terms<'a> {
    pub writer: &'a Writer<'a>,
    pub changed: &'a Changed,
    /// Where a refusal points.
    pub span: Span,
}

type Written = Result<Term, ParseError>;

impl Terms<'_> {
    pub(super) fn guard(&self, guard: &Guard) -> Written {
        match guard {
            Guard::Compare(comparison) => self.comparison(*comparison),
            Guard::Expression(expression) => self.value(expression, Type::Boolean),
            Guard::Not(part) => match &**part {
                Guard::Compare(comparison) => self.comparison(comparison.being(false)),
                part => Ok(self.guard(part)?.negated()),
            },
            Guard::All(parts) => self.logical(&mut parts.iter().map(|part| self.guard(part)), true),
            Guard::Any(parts) => self.logical(&mut parts.iter().map(|part| self.guard(part)), false),
        }
    }

    /// An expression in a given type, which must have its value.
    pub(super) fn value(&self, expression: &Expression, wanted: Type) -> Written {
        match expression {
            Expression::Select(selection) => self.selection(selection, Some(wanted)),
            _ => self.expression(expression),
        }
        .map(|term| self.converted(term, wanted))
    }

    /// The current value of one of the module's variables.
    pub(super) fn current(&self, id: TlaVariableId) -> &str {
        self.changed.get(&id).unwrap_or(&self.writer.variables.all[id].name)
    }

    /// The array that a selection chooses an element of, if it is one.
    pub(super) fn array_of(&self, selection: &Selection) -> Option<TlaVariableId> {
        let &Expression::Variable(first) = selection.options.first()? else { return None };
        let id = self.writer.variables.holder_of(first)?;
        let array = &self.writer.variables.all[id];
        let is_whole = array.holds.clone().map(Expression::Variable).eq(selection.options.iter().cloned());
        if array.shape == Shape::Array && is_whole { Some(id) } else { None }
    }

    pub(super) fn number(&self, number: i64) -> Written {
        if !INTEGERS.contains(number) {
            let message = format!("{number} is too large for TLC, whose integers have 32 bits");
            let help = format!("Keep constants within ±{}.", thousands(INTEGERS.high as u64));
            return Err(ParseError::new(self.span, message, help));
        }
        let precedence = if number < 0 { Precedence::Sum } else { Precedence::Atom };
        let term = Term::new(number.to_string(), precedence, Type::Integer, Some(Interval::point(number)));
        Ok(Term { constant: Some(number), ..term })
    }

    fn expression(&self, expression: &Expression) -> Written {
        let term = match expression {
            &Expression::Number(number) => self.number(number),
            &Expression::Variable(variable) => self.variable(variable),
            Expression::Compare(comparison) => self.comparison(*comparison),
            Expression::Chain(first, rest) => self.chain(first, rest),
            Expression::Select(selection) => self.selection(selection, None),
        }?;
        self.check_length(term.text.len())?;
        Ok(term)
    }

    fn variable(&self, variable: VariableId) -> Written {
        let Some(id) = self.writer.variables.holder_of(variable) else {
            return self.number(self.writer.model.variables[variable].init);
        };
        let (holder, name) = (&self.writer.variables.all[id], self.current(id));
        let (text, value_type) = match (holder.shape, variable - holder.holds.start) {
            (Shape::Queue(_), 0) => (format!("Len({name})"), Type::Integer),
            (Shape::Queue(_) | Shape::Array, index) => (format!("{name}[{index}]"), holder.value_type),
            _ => (name.to_owned(), holder.value_type),
        };
        Ok(Term::new(text, Precedence::Atom, value_type, Some(self.writer.ranges[variable].stored)))
    }

    fn converted(&self, term: Term, wanted: Type) -> Term {
        let (variables, range) = (&self.writer.variables, term.range);
        if term.value_type == wanted {
            return term;
        }
        if let Some(literal) = term.constant.and_then(|number| variables.literal(number, wanted)) {
            return Term { text: literal, precedence: Precedence::Atom, value_type: wanted, ..term };
        }
        let number = match term.value_type {
            Type::Integer => term,
            Type::Boolean => Term::new(
                format!("IF {} THEN 1 ELSE 0", term.text),
                Precedence::Loosest,
                Type::Integer,
                range,
            ),
            Type::Enum(position) => {
                let text = format!("NumberOf({}, {})", term.text, variables.enums[position].name);
                Term::new(text, Precedence::Atom, Type::Integer, range)
            }
        };
        match wanted {
            Type::Integer => number,
            Type::Boolean => {
                Term::truth(format!("{} # 0", number.binding(Precedence::Sum)), Precedence::Comparison)
            }
            Type::Enum(position) => {
                let text =
                    format!("{}[{} + 1]", variables.enums[position].name, number.binding(Precedence::Sum));
                Term::new(text, Precedence::Atom, wanted, range)
            }
        }
    }

    fn comparison(&self, comparison: GuardComparison) -> Written {
        let GuardComparison { variable, op, value } = comparison;
        let left = self.variable(variable)?;
        match self.writer.model.state_compared(comparison) {
            Some(state) => {
                let text =
                    format!("{} {} {}", left.text, sign_of(op), state_literal(self.writer.model, state));
                Ok(Term::truth(text, Precedence::Comparison))
            }
            None => Ok(self.compared(left, op, self.number(value)?)),
        }
    }

    fn compared(&self, left: Term, op: Op, right: Term) -> Term {
        let is_equality = matches!(op, Op::Equal | Op::NotEqual);
        if let (true, Type::Boolean, Some(value @ (0 | 1))) = (is_equality, left.value_type, right.constant) {
            return if op.holds(1, value) { left } else { left.negated() };
        }
        let fits_left = match right.constant {
            Some(number) => self.writer.variables.literal(number, left.value_type).is_some(),
            None => right.value_type == left.value_type,
        };
        let common = if is_equality && fits_left { left.value_type } else { Type::Integer };
        let [left, right] = [left, right].map(|side| self.converted(side, common).binding(Precedence::Sum));
        Term::truth(format!("{left} {} {right}", sign_of(op)), Precedence::Comparison)
    }

    fn chain(&self, first: &Expression, rest: &[(Operator, Expression)]) -> Written {
        let (mut result, mut nesting) = (self.expression(first)?, 0);
        for run in rest.chunk_by(|one, other| one.0 == other.0) {
            let (operator, operands) = (run[0].0, run.iter().map(|(_, operand)| self.expression(operand)));
            nesting += match operator {
                Operator::Add | Operator::Subtract if result.precedence >= Precedence::Sum => 0,
                Operator::Divide | Operator::Remainder | Operator::Compare(_) => run.len(),
                _ => 1,
            };
            if nesting > MAX_OPERATOR_CHANGES {
                return Err(too_long(self.span));
            }
            let mut operands = [Ok(result)].into_iter().chain(operands);
            result = match operator {
                Operator::And | Operator::Or => self.logical(&mut operands, operator == Operator::And)?,
                Operator::Min | Operator::Max => self.extreme(operator, self.each(&mut operands)?),
                _ => {
                    let operands = self.each(&mut operands)?.into_iter();
                    operands
                        .reduce(|left, right| self.binary(left, operator, right))
                        .expect("a run has operands")
                }
            };
        }
        Ok(result)
    }

    fn binary(&self, left: Term, operator: Operator, right: Term) -> Term {
        if let Operator::Compare(op) = operator {
            return self.compared(left, op, right);
        }
        let [left, right] = [left, right].map(|side| self.converted(side, Type::Integer));
        let range = range_of_result(operator, left.range, right.range);
        // The `\div` and `%` of TLA+ round down, and the model's round towards zero.
        let rounds_alike = left.is_within(Interval { low: 0, high: i64::MAX })
            && right.is_within(Interval { low: 0, high: i64::MAX });
        let (sign, precedence, least_left, least_right) = match operator {
            Operator::Add => ("+", Precedence::Sum, Precedence::Sum, Precedence::Product),
            Operator::Subtract => ("-", Precedence::Sum, Precedence::Sum, Precedence::Product),
            Operator::Multiply => ("*", Precedence::Product, Precedence::Product, Precedence::Atom),
            Operator::Divide if rounds_alike => {
                ("\\div", Precedence::Loosest, Precedence::Atom, Precedence::Atom)
            }
            Operator::Remainder if rounds_alike => {
                ("%", Precedence::Loosest, Precedence::Atom, Precedence::Atom)
            }
            _ => {
                let name = if operator == Operator::Divide { "Quotient" } else { "Remainder" };
                let text = format!("{name}({}, {})", left.text, right.text);
                return Term::new(text, Precedence::Atom, Type::Integer, range);
            }
        };
        let text = left.binding(least_left) + &format!(" {sign} {}", right.binding(least_right));
        Term::new(text, precedence, Type::Integer, range)
    }

    fn extreme(&self, operator: Operator, operands: Vec<Term>) -> Term {
        let ranges = operands.iter().map(|operand| operand.range);
        let range = ranges.reduce(|left, right| range_of_result(operator, left, right)).flatten();
        let numbers =
            with_commas(operands.into_iter().map(|operand| self.converted(operand, Type::Integer).text));
        let name = if operator == Operator::Min { "Min" } else { "Max" };
        Term::new(format!("{name}({{{numbers}}})"), Precedence::Atom, Type::Integer, range)
    }

    fn logical(&self, operands: &mut dyn Iterator<Item = Written>, is_all: bool) -> Written {
        let (neutral, sign, precedence) = if is_all {
            ("TRUE", " /\\ ", Precedence::Conjunction)
        } else {
            ("FALSE", " \\/ ", Precedence::Loosest)
        };
        let operands = self.each(operands)?.into_iter();
        let mut operands = Vec::from_iter(operands.map(|operand| self.converted(operand, Type::Boolean)));
        operands.retain(|operand| operand.text != neutral);
        if operands.len() <= 1 {
            return Ok(operands.pop().unwrap_or_else(|| Term::truth(neutral.to_owned(), Precedence::Atom)));
        }
        let least = if is_all { Precedence::Conjunction } else { Precedence::Comparison };
        let operands = Vec::from_iter(operands.into_iter().map(|operand| operand.binding(least)));
        Ok(Term::truth(operands.join(sign), precedence))
    }

    /// An index that is out of range is an error of TLC's, as it is of the model.
    fn selection(&self, selection: &Selection, wanted: Option<Type>) -> Written {
        let index = self.expression(&selection.index)?;
        let mut options = self.each(&mut selection.options.iter().map(|option| self.expression(option)))?;
        let ranges = options.iter().map(|option| option.range);
        let range = ranges.reduce(|left, right| Some(left?.hull(right?))).flatten();
        let is_uniform = options.iter().all(|option| option.value_type == options[0].value_type);
        let common = if is_uniform { options[0].value_type } else { Type::Integer };
        if let Some(array) = self.array_of(selection) {
            let text = format!("{}[{}]", self.current(array), self.converted(index, Type::Integer).text);
            return Ok(Term::new(text, Precedence::Atom, common, range));
        }
        if index.value_type == Type::Boolean && options.len() == 2 {
            let common = wanted.unwrap_or(common);
            let [otherwise, then] = [0, 0].map(|first| self.converted(options.remove(first), common).text);
            let text = format!("IF {} THEN {then} ELSE {otherwise}", index.text);
            return Ok(Term::new(text, Precedence::Loosest, common, range));
        }
        let options = with_commas(options.into_iter().map(|option| self.converted(option, common).text));
        let index = self.converted(index, Type::Integer).binding(Precedence::Sum);
        Ok(Term::new(format!("<<{options}>>[{index} + 1]"), Precedence::Atom, common, range))
    }

    /// Writes terms until they are too long together.
    fn each(&self, terms: &mut dyn Iterator<Item = Written>) -> Result<Vec<Term>, ParseError> {
        let (mut written, mut length) = (Vec::new(), 0);
        for term in terms {
            let term = term?;
            length += term.text.len();
            self.check_length(length)?;
            written.push(term);
        }
        Ok(written)
    }

    fn check_length(&self, length: usize) -> Result<(), ParseError> {
        if length > MAX_TERM_LENGTH { Err(too_long(self.span)) } else { Ok(()) }
    }
}

fn sign_of(op: Op) -> &'static str {
    match op {
        Op::Equal => "=",
        Op::NotEqual => "#",
        _ => op.written(),
    }
}
