//! Expressions and guards as Promela, each with the conditions under which it has a value.

use super::names::Names;
use super::{WIDEST, joined, too_long, too_wide};
use crate::fsm::expression::{Expression, Operator, Selection, range_of_result};
use crate::fsm::guard::{Guard, GuardComparison, Interval};
use crate::fsm::model::{Enumeration, Model, VariableId};
use crate::source::{ParseError, Span};

/// The least 32-bit integer is left out, since dividing it by -1 overflows.
const INTEGERS: Interval = Interval { low: -(i32::MAX as i64), high: i32::MAX as i64 };
const TRUTH_VALUES: Interval = Interval { low: 0, high: 1 };
/// Promela has no `min`, `max` or functions, so operands are repeated, and nesting multiplies their text.
pub(super) const MAX_TERM_LENGTH: usize = 1 << 20;
/// Looking at all earlier parts of a long guard would take quadratic time.
const MAX_NARROWING_PARTS: usize = 8;

/// The outermost operator of a term, from the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Logical,
    Comparison,
    Sum,
    Product,
    Atom,
}

pub(super) struct Term {
    pub text: String,
    precedence: Precedence,
    pub range: Interval,
    /// It has no fault if these hold. Each can be evaluated once those before it hold.
    pub requirements: Vec<String>,
}

impl Term {
    fn new(text: String, precedence: Precedence, range: Interval) -> Self {
        Self { text, precedence, range, requirements: Vec::new() }
    }

    /// Its text, in brackets if it binds less tightly than this.
    fn binding(&self, least: Precedence) -> String {
        if self.precedence >= least { self.text.clone() } else { format!("({})", self.text) }
    }

    /// Its text as an operand of `&&` or `||`.
    pub(super) fn operand(&self) -> String {
        self.binding(Precedence::Comparison)
    }

    /// The conditions that it has a value, and that the value is not 0.
    pub(super) fn holds(&self) -> Vec<String> {
        let mut conditions = self.requirements.clone();
        if self.text != "true" {
            conditions.push(self.operand());
        }
        conditions
    }

    /// The conditions that it is within some bounds, without those that are sure to hold.
    pub(super) fn within(&self, bounds: Interval) -> Vec<String> {
        within(&self.binding(Precedence::Sum), self.range, bounds)
    }

    fn length(&self) -> usize {
        self.text.len() + self.requirements.iter().map(String::len).sum::<usize>()
    }
}

/// The conditions that a value, which is known to be in a range, is within some bounds.
pub(super) fn within(value: &str, range: Interval, bounds: Interval) -> Vec<String> {
    if range.intersect(bounds).is_none() {
        return vec!["false".to_owned()];
    }
    let mut conditions = Vec::new();
    if range.low < bounds.low {
        conditions.push(format!("{value} >= {}", bounds.low));
    }
    if range.high > bounds.high {
        conditions.push(format!("{value} <= {}", bounds.high));
    }
    conditions
}

/// Writes the terms of one place in the model.
pub(super) struct Terms<'a> {
    pub model: &'a Model,
    pub names: &'a Names,
    pub range_of: &'a dyn Fn(VariableId) -> Interval,
    /// Where a refusal points.
    pub span: Span,
}

type Written = Result<Term, ParseError>;

impl Terms<'_> {
    pub(super) fn guard(&self, guard: &Guard) -> Written {
        match guard {
            Guard::Compare(comparison) => self.comparison(*comparison),
            Guard::Expression(expression) => self.expression(expression),
            Guard::Not(part) => {
                let part = self.guard(part)?;
                let negation = Term::new(format!("!({})", part.text), Precedence::Atom, TRUTH_VALUES);
                Ok(Term { requirements: part.requirements, ..negation })
            }
            Guard::All(parts) | Guard::Any(parts) => {
                let is_all = matches!(guard, Guard::All(_));
                let mut terms = self.each(
                    (0..parts.len())
                        .map(|position| self.guard_after(&parts[..position], is_all, &parts[position])),
                )?;
                terms.retain(|term| term.text != is_all.to_string());
                match terms.len() {
                    0 => Ok(Term::new(is_all.to_string(), Precedence::Atom, TRUTH_VALUES)),
                    1 => Ok(terms.remove(0)),
                    _ => self.logical(&terms, is_all),
                }
            }
        }
    }

    /// A part of a guard that is evaluated only if each earlier part has this truth. After `i < 10`, the index in
    /// `a[i]` needs no test.
    fn guard_after(&self, earlier: &[Guard], truth: bool, part: &Guard) -> Written {
        let range_of = &|variable| {
            let mut range = (self.range_of)(variable);
            for guard in
                earlier.iter().take(MAX_NARROWING_PARTS).filter(|guard| matches!(guard, Guard::Compare(_)))
            {
                range = guard.narrow(truth, variable, range).unwrap_or(range);
            }
            range
        };
        Terms { range_of, ..*self }.guard(part)
    }

    pub(super) fn expression(&self, expression: &Expression) -> Written {
        match expression {
            &Expression::Number(number) => self.number(number, None),
            &Expression::Variable(variable) => Ok(Term::new(
                self.names.variables[variable].clone(),
                Precedence::Atom,
                (self.range_of)(variable),
            )),
            Expression::Compare(comparison) => self.comparison(*comparison),
            Expression::Chain(first, rest) => self.chain(first, rest),
            Expression::Select(selection) => self.selection(selection),
        }
    }

    /// The value for a variable or a channel, which is written by name if it is one of that enum.
    pub(super) fn value(&self, value: &Expression, enumeration: Option<&Enumeration>) -> Written {
        match *value {
            Expression::Number(number) => self.number(number, enumeration),
            _ => self.expression(value),
        }
    }

    /// The name of the array that a selection chooses an element of, if it is one.
    pub(super) fn array_of(&self, selection: &Selection) -> Option<&str> {
        let Expression::Variable(first) = selection.options.first()? else { return None };
        let array = self.names.arrays.get(first)?;
        let is_whole = array.elements.clone().map(Expression::Variable).eq(selection.options.iter().cloned());
        is_whole.then_some(&array.name)
    }

    /// The index of a selection, which requires that there is such an option.
    pub(super) fn index(&self, selection: &Selection) -> Written {
        let mut index = self.expression(&selection.index)?;
        let is_inside = index.within(Interval { low: 0, high: selection.options.len() as i64 - 1 });
        index.requirements.extend(is_inside);
        Ok(index)
    }

    fn number(&self, number: i64, enumeration: Option<&Enumeration>) -> Written {
        if !WIDEST.contains(number) {
            return Err(too_wide(number, self.span));
        }
        let text = match self.names.symbol(enumeration, number) {
            Some(symbol) => symbol.clone(),
            None if number < 0 => format!("({number})"),
            None => number.to_string(),
        };
        Ok(Term::new(text, Precedence::Atom, Interval::point(number)))
    }

    fn comparison(&self, comparison: GuardComparison) -> Written {
        let GuardComparison { variable, op, value } = comparison;
        let value = match self.model.state_compared(comparison) {
            Some(state) => self.names.states[state].clone(),
            None => self.number(value, self.model.variables[variable].enumeration.as_ref())?.text,
        };
        let text = format!("{} {} {value}", self.names.variables[variable], op.written());
        Ok(Term::new(text, Precedence::Comparison, TRUTH_VALUES))
    }

    fn chain(&self, first: &Expression, rest: &[(Operator, Expression)]) -> Written {
        let mut result = self.expression(first)?;
        for run in rest.chunk_by(|one, other| one.0 == other.0) {
            let operands = run.iter().map(|(_, operand)| self.expression(operand));
            let mut operands = self.each([Ok(result)].into_iter().chain(operands))?;
            result = match run[0].0 {
                operator @ (Operator::And | Operator::Or) => {
                    self.logical(&operands, operator == Operator::And)?
                }
                operator @ (Operator::Min | Operator::Max) => self.extreme(operator, operands)?,
                operator => {
                    let first = operands.remove(0);
                    operands.into_iter().try_fold(first, |left, right| self.binary(left, operator, right))?
                }
            };
        }
        Ok(result)
    }

    fn binary(&self, mut left: Term, operator: Operator, right: Term) -> Written {
        let (sign, precedence) = match operator {
            Operator::Add => ("+", Precedence::Sum),
            Operator::Subtract => ("-", Precedence::Sum),
            Operator::Multiply => ("*", Precedence::Product),
            Operator::Divide => ("/", Precedence::Product),
            Operator::Remainder => ("%", Precedence::Product),
            Operator::Compare(op) => (op.written(), Precedence::Comparison),
            _ => unreachable!("the other operators take all their operands at once"),
        };
        if left.precedence < precedence.max(Precedence::Sum) {
            left.text = format!("({})", left.text);
        }
        let right_text = if right.precedence > precedence { right.text } else { format!("({})", right.text) };
        left.requirements.extend(right.requirements);
        if matches!(operator, Operator::Divide | Operator::Remainder) && right.range.contains(0) {
            left.requirements.push(format!("{right_text} != 0"));
        }
        left.text += &format!(" {sign} {right_text}");
        Ok(Term { precedence, range: self.range(operator, left.range, right.range)?, ..left })
    }

    fn range(&self, operator: Operator, left: Interval, right: Interval) -> Result<Interval, ParseError> {
        match range_of_result(operator, Some(left), Some(right)) {
            Some(range) if INTEGERS.hull(range) == INTEGERS => Ok(range),
            _ => Err(ParseError::new(
                self.span,
                "a value in this may be too large for SPIN, whose integers have 32 bits",
                "Give the variables that it reads narrower bounds.",
            )),
        }
    }

    /// `&&` and `||` stop early, so what an operand requires counts only if those before it have not decided.
    fn logical(&self, operands: &[Term], is_all: bool) -> Written {
        let mut requirements = Vec::new();
        for operand in operands.iter().rev() {
            let mut own = operand.requirements.clone();
            if !requirements.is_empty() {
                let decides = if is_all { format!("!({})", operand.text) } else { operand.operand() };
                own.push(format!("({decides} || {})", joined(requirements, true)));
            }
            requirements = own;
        }
        let text =
            Vec::from_iter(operands.iter().map(Term::operand)).join(if is_all { " && " } else { " || " });
        self.checked(Term { requirements, ..Term::new(text, Precedence::Logical, TRUTH_VALUES) })
    }

    /// The first operand that is as small, or as large, as all after it.
    fn extreme(&self, operator: Operator, operands: Vec<Term>) -> Written {
        let sign = if operator == Operator::Min { "<=" } else { ">=" };
        let values = Vec::from_iter(operands.iter().map(|operand| operand.binding(Precedence::Sum)));
        if values.len() * values.iter().map(String::len).sum::<usize>() > MAX_TERM_LENGTH {
            return Err(too_long(self.span));
        }
        let cases = values.iter().enumerate().map(|(position, value)| {
            let wins = values[position + 1..].iter().map(|other| format!("{value} {sign} {other}"));
            (Vec::from_iter(wins).join(" && "), value.clone())
        });
        let mut term = Term::new(first_case(cases.collect()), Precedence::Atom, operands[0].range);
        for operand in operands {
            term.range = self.range(operator, term.range, operand.range)?;
            term.requirements.extend(operand.requirements);
        }
        self.checked(term)
    }

    fn selection(&self, selection: &Selection) -> Written {
        let index = self.index(selection)?;
        let options = self.each(selection.options.iter().map(|option| self.expression(option)))?;
        let range = options.iter().map(|option| option.range).reduce(Interval::hull).unwrap_or(TRUTH_VALUES);
        if let Some(array) = self.array_of(selection) {
            let element = Term::new(format!("{array}[{}]", index.text), Precedence::Atom, range);
            return self.checked(Term { requirements: index.requirements, ..element });
        }
        if options.len() * index.text.len() > MAX_TERM_LENGTH {
            return Err(too_long(self.span));
        }
        let position = index.binding(Precedence::Sum);
        let (mut cases, mut requirements) = (Vec::new(), index.requirements);
        for (number, option) in options.into_iter().enumerate() {
            if !option.requirements.is_empty() {
                requirements
                    .push(format!("({position} != {number} || {})", joined(option.requirements, true)));
            }
            cases.push((format!("{position} == {number}"), option.text));
        }
        self.checked(Term { requirements, ..Term::new(first_case(cases), Precedence::Atom, range) })
    }

    /// Writes terms until they are too long together.
    fn each(&self, terms: impl Iterator<Item = Written>) -> Result<Vec<Term>, ParseError> {
        let (mut written, mut length) = (Vec::new(), 0);
        for term in terms {
            let term = term?;
            length += term.length();
            if length > MAX_TERM_LENGTH {
                return Err(too_long(self.span));
            }
            written.push(term);
        }
        Ok(written)
    }

    fn checked(&self, term: Term) -> Written {
        if term.length() > MAX_TERM_LENGTH { Err(too_long(self.span)) } else { Ok(term) }
    }
}

/// The value of the first case whose condition holds. That of the last is not looked at.
fn first_case(mut cases: Vec<(String, String)>) -> String {
    let (_, otherwise) = cases.pop().unwrap_or_default();
    if cases.is_empty() {
        return format!("({otherwise})");
    }
    let openings =
        String::from_iter(cases.iter().map(|(condition, value)| format!("({condition} -> {value} : ")));
    format!("{openings}{otherwise}{}", ")".repeat(cases.len()))
}
