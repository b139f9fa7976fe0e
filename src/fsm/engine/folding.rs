//! Which values of a counter with no bound need not be told apart.
//!
//! A counter that only rises or is set, and has no `max`, behaves alike for all values above its largest constant, so
//! one value stands for them all. Likewise downwards. A variable that meets anything but constants is never folded.

use crate::fsm::expression::Expression;
use crate::fsm::guard::{Guard, Interval};
use crate::fsm::model::{Change, Model, Rule, Statement, Variable, VariableId};

/// How a model uses one variable.
struct Usage {
    /// From the least to the greatest constant that it is compared with or set to.
    constants: Interval,
    rises: bool,
    falls: bool,
    is_in_expression: bool,
}

struct Usages(Vec<Usage>);

impl Usages {
    fn note_constant(&mut self, variable: VariableId, value: i64) {
        self.0[variable].constants = self.0[variable].constants.hull(Interval::point(value));
    }

    fn note_expression(&mut self, expression: &Expression) {
        expression.for_each_variable(&mut |variable| self.0[variable].is_in_expression = true);
    }

    fn note_guard(&mut self, guard: &Guard) {
        guard
            .for_each_comparison(&mut |comparison| self.note_constant(comparison.variable, comparison.value));
        guard.for_each_expression(&mut |expression| self.note_expression(expression));
    }
}

/// For each variable, the values that are stored as themselves, and at each end the one that stands for all beyond.
pub(in crate::fsm) fn kept_values(model: &Model) -> Vec<Interval> {
    let unused = |variable: &Variable| Usage {
        constants: Interval::point(variable.init),
        rises: false,
        falls: false,
        is_in_expression: false,
    };
    let mut usages = Usages(model.variables.iter().map(unused).collect());
    for transition in &model.transitions {
        if let Some(guard) = &transition.guard {
            usages.note_guard(guard);
        }
        for update in transition.updates() {
            if let Change::Set(value) = update.change {
                usages.note_constant(update.variable, value);
            }
        }
    }
    for statement in model.commands.iter().flat_map(|command| &command.statements) {
        let Statement::Update(update) = statement else {
            for expression in statement.expressions() {
                usages.note_expression(expression);
            }
            continue;
        };
        match update.change {
            Change::Add(amount) => {
                usages.0[update.variable].rises |= amount > 0;
                usages.0[update.variable].falls |= amount < 0;
            }
            // S8 compares the value before a `set` with the value after it.
            Change::Set(value) if model.variables[update.variable].monotonic.is_some() => {
                usages.note_constant(update.variable, value);
            }
            Change::Set(_) => {}
        }
    }
    let inherited = model.baseline.iter().flat_map(|baseline| baseline.rules.iter().flatten());
    for rule in model.invariants.iter().map(|invariant| &invariant.rule).chain(inherited) {
        if let Rule::InRange { variable, min, max, .. } = *rule {
            for bound in min.into_iter().chain(max) {
                usages.note_constant(variable, bound);
            }
        }
        for condition in rule.conditions() {
            usages.note_guard(condition);
        }
    }
    model.variables.iter().zip(usages.0).map(|(variable, usage)| kept(variable, &usage)).collect()
}

fn kept(variable: &Variable, usage: &Usage) -> Interval {
    // A folded end must itself be an exact integer, or it could not be told from one that is too large.
    let end = |bound: Option<i64>, comes_back: bool, end: i64| {
        (bound.is_none() && !comes_back && !usage.is_in_expression && Interval::EXACT.contains(end))
            .then_some(end)
    };
    Interval {
        low: end(variable.min, usage.rises, usage.constants.low - 1).unwrap_or(i64::MIN),
        high: end(variable.max, usage.falls, usage.constants.high + 1).unwrap_or(i64::MAX),
    }
}
