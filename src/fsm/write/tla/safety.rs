//! Bounds, invariants and monotonic variables, and the history that the invariants about events need.

use std::collections::BTreeMap;

use super::actions::Action;
use super::terms::{Changed, Precedence, Terms};
use super::text::{comment, conjunction, string, with_commas};
use super::updates::Conjuncts;
use super::variables::Type;
use super::{INTEGERS, Property, Writer};
use crate::fsm::expression::Expression;
use crate::fsm::guard::{Guard, GuardComparison, Op};
use crate::fsm::model::{Direction, EventId, EventName, Model, Rule};
use crate::fsm::write::export::{Taken, TransactionStep, required_by};
use crate::source::ParseError;

/// What a state remembers of the run that led to it. It is no part of a configuration.
#[derive(Default)]
pub(super) struct History {
    /// The events that `fired` collects, by name. `None` if there is no such variable.
    events: Option<BTreeMap<EventId, String>>,
    /// For the position of each `atomicity` invariant, the variable that says whether its transaction is open.
    transactions: BTreeMap<usize, String>,
    /// The positions of the `never-step` invariants.
    pub forbidding: Vec<usize>,
}

impl History {
    pub(super) fn new(model: &Model, taken: &mut Taken) -> Self {
        let mut history = Self::default();
        for (number, invariant) in model.invariants.iter().enumerate() {
            if let Rule::Atomicity { .. } = invariant.rule {
                history.transactions.insert(number, taken.name("transaction", &invariant.id));
            } else if let Rule::NeverStep(_) = invariant.rule {
                history.forbidding.push(number);
            } else if let Rule::EventBeforeState { .. } | Rule::Sequence(_) = invariant.rule {
                let known = invariant
                    .rule
                    .events()
                    .into_iter()
                    .filter_map(|event| Some((event.id?, string(&event.name))));
                history.events.get_or_insert_default().extend(known);
            }
        }
        history
    }

    /// Each variable with its initial value, and what it is for.
    pub(super) fn variables(&self) -> Vec<(&str, &'static str, &'static str)> {
        let mut variables = Vec::new();
        if self.events.is_some() {
            variables.push(("fired", "{}", "which of the events that the invariants name have fired"));
        }
        if !self.forbidding.is_empty() {
            variables.push((
                "forbidden",
                "{}",
                "the numbers of the invariants whose forbidden step has been taken",
            ));
        }
        for name in self.transactions.values() {
            variables.push((name, "\"closed\"", "closed, open, or interrupted by another event"));
        }
        variables
    }
}

impl Writer<'_> {
    /// Adds what an action does to the history.
    pub(super) fn add_history(&self, action: &Action, conjuncts: &mut Conjuncts) -> Result<(), ParseError> {
        let (events, mut kept) = (action.events(self.model), Vec::new());
        let broken = self.forbidden_by(action)?;
        if !broken.is_empty() {
            conjuncts.add(&format!("forbidden' = forbidden \\cup {}", broken.join(" \\cup ")));
        } else if !self.history.forbidding.is_empty() {
            kept.push("forbidden");
        }
        if let Some(names) = &self.history.events {
            let fired = with_commas(events.iter().filter_map(|event| names.get(event)));
            if fired.is_empty() {
                kept.push("fired");
            } else {
                conjuncts.add(&format!("fired' = fired \\cup {{{fired}}}"));
            }
        }
        for (&number, name) in &self.history.transactions {
            let step = TransactionStep::of(&self.model.invariants[number].rule, events);
            let value = match step {
                TransactionStep { closes: true, .. } => "\"closed\"".to_owned(),
                TransactionStep { opens: true, interrupts: true, .. } => "\"interrupted\"".to_owned(),
                TransactionStep { opens: true, .. } => "\"open\"".to_owned(),
                TransactionStep { interrupts: true, .. } => {
                    format!("IF {name} = \"open\" THEN \"interrupted\" ELSE {name}")
                }
                _ => {
                    kept.push(name);
                    continue;
                }
            };
            conjuncts.add(&format!("{name}' = {value}"));
        }
        conjuncts.add_unchanged(kept);
        Ok(())
    }

    /// The bounds that a step may leave. One beyond TLC's integers cannot be passed without an error of its own.
    pub(super) fn bounds(&self) -> Result<Vec<String>, ParseError> {
        let mut bounds = Vec::new();
        for (id, variable) in self.model.declared_variables().filter(|(_, variable)| !variable.is_input) {
            let stored = self.ranges[id].stored;
            for (op, bound, extreme) in
                [(Op::AtLeast, variable.min, stored.low), (Op::AtMost, variable.max, stored.high)]
            {
                if let Some(value) = bound
                    && INTEGERS.contains(value)
                    && !op.holds(extreme, value)
                {
                    let within = Guard::Compare(GuardComparison { variable: id, op, value });
                    bounds.push(self.guard(&within, variable.span)?.text);
                }
            }
        }
        Ok(bounds)
    }

    pub(super) fn invariants(&self, taken: &mut Taken) -> Result<Vec<Property>, ParseError> {
        let mut properties = Vec::new();
        for (number, invariant) in self.model.invariants.iter().enumerate() {
            let has_fired = |name: &str| format!("{} \\in fired", string(name));
            let parts = match (&invariant.rule, required_by(self.model, &invariant.rule)) {
                (Rule::EventBeforeState { event, state }, _) => {
                    let is_there = self.guard(&state.guard, invariant.span)?.operand();
                    vec![format!("{is_there} => {}", has_fired(&event.name))]
                }
                (_, Some(required)) => vec![self.state_predicate(&required, invariant.span)?],
                (Rule::Sequence(events), _) if events.len() > 1 => {
                    let in_order = |pair: &[EventName]| {
                        format!("{} => {}", has_fired(&pair[1].name), has_fired(&pair[0].name))
                    };
                    events.windows(2).map(in_order).collect()
                }
                (Rule::NeverStep(_), _) => vec![format!("{number} \\notin forbidden")],
                (Rule::Atomicity { .. }, _) => {
                    let name = &self.history.transactions[&number];
                    vec![format!("{name} # \"interrupted\""), format!("Terminal => {name} # \"open\"")]
                }
                _ => continue,
            };
            let name = taken.name("Inv", &invariant.id);
            let text = format!("{}\n{}", comment(&self.title(invariant)), conjunction(&name, &parts));
            properties.push(Property { name, text: self.counted(text, invariant.span)? });
        }
        Ok(properties)
    }

    /// For each monotonic variable, that no step moves it the other way.
    pub(super) fn monotonic(&self, taken: &mut Taken) -> Result<Vec<Property>, ParseError> {
        let mut properties = Vec::new();
        for (id, variable) in self.model.declared_variables() {
            let (Some(direction), Some(holder)) = (variable.monotonic, self.variables.holder_of(id)) else {
                continue;
            };
            let holder_name = &self.variables.all[holder].name;
            let value = |changed: &Changed| {
                let terms = Terms { writer: self, changed, span: variable.span };
                terms
                    .value(&Expression::Variable(id), Type::Integer)
                    .map(|term| term.binding(Precedence::Sum))
            };
            let (before, after) =
                (value(&Changed::new())?, value(&[(holder, format!("{holder_name}'"))].into())?);
            let sign = if direction == Direction::Up { ">=" } else { "<=" };
            let name = taken.name("Monotonic", &variable.name);
            properties.push(Property {
                text: format!("{name} == [][{after} {sign} {before}]_{holder_name}"),
                name,
            });
        }
        Ok(properties)
    }
}
