//! The variables of a machine as positions in a list of values, so that its steps can be tried out.

use std::collections::HashMap;

use super::lower::without_unknowns;
use super::steps::Step;
use crate::fsm::expression::{Expression, Operator, Syntax, UpdateSyntax};
use crate::fsm::guard::{Interval, Op};
use crate::fsm::notation::action::{Action, Update};
use crate::fsm::notation::condition::{Condition, number};

#[derive(Clone)]
pub(super) struct Slot {
    pub name: String,
    pub first: i64,
    /// The values that are told apart. Each end stands for all beyond it, as in the search.
    pub kept: Interval,
}

#[derive(Clone, Default)]
pub(super) struct Slots {
    pub all: Vec<Slot>,
    /// What each variable and each value of an enum stands for.
    meanings: HashMap<String, Expression>,
    pub symbols: Vec<String>,
}

/// A step, ready to be tried.
pub(super) struct Program {
    /// It is false if no unknowns can make the step's conditions hold.
    may_fire: Expression,
    updates: Vec<(usize, Expression)>,
}

const ALL_VALUES: Interval = Interval { low: i64::MIN, high: i64::MAX };

impl Slots {
    pub(super) fn add(&mut self, name: String, first: i64) {
        self.meanings.insert(name.clone(), Expression::Variable(self.all.len()));
        self.all.push(Slot { name, first, kept: ALL_VALUES });
    }

    /// The number of an enum's value.
    pub(super) fn symbol(&mut self, name: String) -> i64 {
        if let Some(&Expression::Number(number)) = self.meanings.get(&name) {
            return number;
        }
        let number = self.symbols.len() as i64;
        self.meanings.insert(name.clone(), Expression::Number(number));
        self.symbols.push(name);
        number
    }

    fn position(&self, name: &str) -> Option<usize> {
        match self.meanings.get(name) {
            Some(&Expression::Variable(position)) => Some(position),
            _ => None,
        }
    }

    /// Folds each counter that goes only one way and meets nothing but constants, since the search does so too.
    pub(super) fn fold_counters(&mut self, guards: &[&Condition], updates: &[Vec<Action>]) {
        let mut constants = Vec::from_iter(self.all.iter().map(|slot| Interval::point(slot.first)));
        let (mut rises, mut falls) = (vec![false; self.all.len()], vec![false; self.all.len()]);
        let mut expressions = Vec::new();
        for guard in guards {
            guard.for_each_atom(&mut |atom| match atom {
                Condition::Compare(name, _, value) => {
                    if let Some(slot) = self.position(name) {
                        constants[slot] = constants[slot].hull(Interval::point(number(value)));
                    }
                }
                Condition::Expression(syntax) => expressions.push(self.expression(syntax)),
                _ => {}
            });
        }
        for update in updates.iter().flatten().filter_map(|action| action.update.as_ref()) {
            let Some((slot, value)) = self.update(update) else { continue };
            match update {
                Update::Constant(_, "set", value) => {
                    constants[slot] = constants[slot].hull(Interval::point(number(value)))
                }
                Update::Constant(_, op, amount) if (*op == "inc") == (number(amount) > 0) => {
                    rises[slot] = true
                }
                Update::Constant(..) => falls[slot] = true,
                Update::Expression(_) => expressions.extend([Expression::Variable(slot), value]),
            }
        }
        for expression in expressions {
            expression.for_each_variable(&mut |slot| (rises[slot], falls[slot]) = (true, true));
        }
        for (position, slot) in self.all.iter_mut().enumerate() {
            match (rises[position], falls[position]) {
                (true, false) => slot.kept.high = constants[position].high + 1,
                (false, true) => slot.kept.low = constants[position].low - 1,
                _ => {}
            }
        }
    }

    fn expression(&self, syntax: &Syntax) -> Expression {
        let is_zero = |part: &Syntax| {
            let equal = Operator::Compare(Op::Equal);
            Expression::Chain(Box::new(self.expression(part)), vec![(equal, Expression::Number(0))])
        };
        match syntax {
            Syntax::Number(number) => Expression::Number(*number),
            Syntax::Path(path) => self.meanings[&path.name()].clone(),
            Syntax::Not(part) => is_zero(part),
            Syntax::Chain(first, rest) => {
                let rest = rest.iter().map(|(operator, part)| (*operator, self.expression(part)));
                Expression::Chain(Box::new(self.expression(first)), rest.collect())
            }
            Syntax::If(parts) => {
                let options = [self.expression(&parts[1]), self.expression(&parts[2])];
                Expression::select("if".into(), is_zero(&parts[0]), options.into())
            }
            _ => unreachable!("terms are lowered to nothing else"),
        }
    }

    fn update(&self, update: &Update) -> Option<(usize, Expression)> {
        let slot = self.position(&update.target()?)?;
        let value = match update {
            Update::Constant(_, "set", value) => Expression::Number(number(value)),
            Update::Constant(_, op, amount) => {
                let operator = if *op == "inc" { Operator::Add } else { Operator::Subtract };
                Expression::Chain(
                    Box::new(Expression::Variable(slot)),
                    vec![(operator, Expression::Number(number(amount)))],
                )
            }
            Update::Expression(UpdateSyntax::Assign { value, .. }) => self.expression(value),
            Update::Expression(UpdateSyntax::Send { .. }) => return None,
        };
        Some((slot, value))
    }

    pub(super) fn program(&self, step: &Step) -> Program {
        let known = without_unknowns(&Condition::All(step.conditions.clone()), true);
        Program {
            may_fire: known.map_or(Expression::Number(1), |known| self.expression(&known.to_syntax())),
            updates: step.updates.iter().filter_map(|action| self.update(action.update.as_ref()?)).collect(),
        }
    }

    pub(super) fn fold(&self, values: &mut [i64]) {
        for (value, slot) in values.iter_mut().zip(&self.all) {
            *value = slot.kept.nearest_to(*value);
        }
    }
}

impl Program {
    pub(super) fn may_fire(&self, values: &[i64]) -> bool {
        self.may_fire.evaluate(values) != Ok(0)
    }

    /// The values after the step, or else the slot that gets one which is no exact integer.
    pub(super) fn run(&self, values: &[i64]) -> Result<Vec<i64>, usize> {
        let mut values = values.to_vec();
        for (slot, value) in &self.updates {
            let value = value.evaluate(&values[..]).ok().and_then(|value| i64::try_from(value).ok());
            values[*slot] = value.filter(|&value| Interval::EXACT.contains(value)).ok_or(*slot)?;
        }
        Ok(values)
    }
}
