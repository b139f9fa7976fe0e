//! Translates the invariants of a baseline into the later model's terms.

use std::collections::HashMap;

use super::baseline_model::Baseline;
use super::expression::{Expression, Operator};
use super::guard::{Guard, GuardComparison, Op};
use super::model::{
    Condition, EventId, EventName, MachineId, Model, Role, Rule, StateId, StepPattern, VariableId,
};
use crate::util::wording::quoted;

/// An error names what the later model lacks.
type Carried<T> = Result<T, String>;

pub(super) fn carry_over(baseline: &Baseline, later: &Model) -> Vec<Carried<Rule>> {
    let kept =
        later.variables.iter().zip(0..).filter(|(known, _)| !known.is_input && known.role != Role::State);
    let origins = baseline.origins(later);
    let terms = Terms {
        baseline,
        later,
        has_new_state: later.written_states().any(|(state, _)| origins[state].is_empty()),
        has_other_combinations: later.written_states().any(|(_, state)| state.id.contains(" & "))
            && baseline.model.machines.len() > 1,
        events: later.events.iter().map(|name| &**name).zip(0..).collect(),
        variables: kept.map(|(known, id)| (&*known.name, id)).collect(),
        origins,
    };
    baseline.model.invariants.iter().map(|invariant| terms.rule(&invariant.rule)).collect()
}

struct Terms<'a> {
    baseline: &'a Baseline,
    later: &'a Model,
    /// The later model has a new state, so a state that seems to be gone may only have been renamed.
    has_new_state: bool,
    /// The later model has the baseline's regions multiplied out.
    has_other_combinations: bool,
    origins: Vec<Vec<StateId>>,
    events: HashMap<&'a str, EventId>,
    variables: HashMap<&'a str, VariableId>,
}

impl Terms<'_> {
    /// The condition that the later model is in what stands for a state. Unless the state `is_needed`, it may be gone
    /// for sure, and is then never entered.
    fn in_state(&self, state: StateId, is_needed: bool) -> Carried<Expression> {
        let test = |state: StateId| Expression::Compare(self.later.in_state(state));
        if let Some(states) = &self.baseline.counterparts[state] {
            return Ok(states
                .iter()
                .fold(Expression::Number(1), |all, &state| all.join(Operator::And, test(state))));
        }
        let candidates = if self.has_other_combinations { self.origins.len() } else { 0 };
        let combinations = (0..candidates).filter(|&later| self.origins[later].contains(&state));
        match combinations.map(test).reduce(|any, test| any.join(Operator::Or, test)) {
            Some(any) => Ok(any),
            None if is_needed || self.has_new_state => {
                Err(format!("the state {}", self.baseline.model.quote_state(state)))
            }
            None => Ok(Expression::Number(0)),
        }
    }

    /// An enum is the same only if its values have kept their numbers.
    fn variable(&self, variable: VariableId) -> Carried<VariableId> {
        let old = &self.baseline.model.variables[variable];
        let keeps_numbers = |&id: &VariableId| match (&old.enumeration, &self.later.variables[id].enumeration)
        {
            (Some(before), Some(after)) => after.starts_with(before) || before.starts_with(after),
            _ => true,
        };
        self.variables
            .get(&*old.name)
            .copied()
            .filter(keeps_numbers)
            .ok_or_else(|| format!("the variable {}", quoted(&old.name)))
    }

    fn machine(&self, machine: MachineId) -> Carried<MachineId> {
        let name = &self.baseline.model.machines[machine].name;
        let position = self.later.machines.iter().position(|known| known.name == *name);
        position.ok_or_else(|| format!("the machine {}", quoted(name)))
    }

    fn event(&self, event: &EventName) -> EventName {
        EventName { name: event.name.clone(), id: self.events.get(&*event.name).copied(), span: event.span }
    }

    fn comparison(&self, comparison: GuardComparison, are_states_needed: bool) -> Carried<Expression> {
        let Some(state) = self.baseline.model.state_compared(comparison) else {
            return Ok(Expression::Compare(GuardComparison {
                variable: self.variable(comparison.variable)?,
                ..comparison
            }));
        };
        let is_in = self.in_state(state, are_states_needed)?;
        Ok(if comparison.op == Op::Equal { is_in } else { is_in.negated() })
    }

    fn guard(&self, guard: &Guard, are_states_needed: bool) -> Carried<Guard> {
        let mut missing = None;
        let carried = guard.replaced(&mut |part| {
            let carried = match *part {
                Expression::Compare(comparison) => self.comparison(comparison, are_states_needed),
                Expression::Variable(variable) => self.variable(variable).map(Expression::Variable),
                _ => return None,
            };
            Some(carried.unwrap_or_else(|lack| {
                missing.get_or_insert(lack);
                Expression::Number(0)
            }))
        });
        missing.map_or(Ok(carried), Err)
    }

    fn condition(&self, condition: &Condition, are_states_needed: bool) -> Carried<Condition> {
        let guard = self.guard(&condition.guard, are_states_needed)?;
        // A state that was renamed goes by its later name.
        let renamed = match &guard {
            Guard::Any(parts) => match parts[..] {
                [Guard::Compare(comparison)] if comparison.op == Op::Equal => {
                    self.later.state_compared(comparison)
                }
                _ => None,
            },
            _ => None,
        };
        Ok(Condition {
            guard,
            quoted: renamed.map_or(condition.quoted.clone(), |state| self.later.quote_state(state)),
        })
    }

    fn rule(&self, rule: &Rule) -> Carried<Rule> {
        let events = |events: &[EventName]| events.iter().map(|event| self.event(event)).collect();
        // An invariant about a state that is gone holds, whatever else it names.
        let about = |from: &Condition, rule: &dyn Fn(Condition) -> Carried<Rule>| {
            let from = self.condition(from, false)?;
            if from.guard.simplified(&|_| None) == Err(false) {
                Ok(Rule::NeverStates(Vec::new()))
            } else {
                rule(from)
            }
        };
        Ok(match *rule {
            Rule::NeverStates(ref states) => Rule::Always(
                self.guard(&self.baseline.model.in_any(states.iter().copied()), false)?.negated(),
            ),
            Rule::InRange { variable, min, max, ref when } => {
                let when = when.as_ref().map(|when| self.guard(when, false)).transpose()?;
                Rule::InRange { variable: self.variable(variable)?, min, max, when }
            }
            Rule::EventBeforeState { ref event, ref state } => {
                about(state, &|state| Ok(Rule::EventBeforeState { event: self.event(event), state }))?
            }
            Rule::Always(ref guard) => Rule::Always(self.guard(guard, false)?),
            Rule::LeadsTo { ref from, ref to } => {
                about(from, &|from| Ok(Rule::LeadsTo { from, to: self.condition(to, true)? }))?
            }
            Rule::CanReach { from: Some(ref from), ref to } => {
                about(from, &|from| Ok(Rule::CanReach { from: Some(from), to: self.condition(to, true)? }))?
            }
            Rule::CanReach { from: None, ref to } => {
                Rule::CanReach { from: None, to: self.condition(to, true)? }
            }
            Rule::NeverStep(ref pattern) => {
                let side = |side: &Option<Condition>| {
                    side.as_ref().map(|side| self.condition(side, false)).transpose()
                };
                let event = pattern.event.as_ref().map(|event| self.event(event));
                Rule::NeverStep(StepPattern { from: side(&pattern.from)?, event, to: side(&pattern.to)? })
            }
            Rule::Sequence(ref listed) => Rule::Sequence(events(listed)),
            Rule::Atomicity { events: ref listed, ref closing } => {
                Rule::Atomicity { events: events(listed), closing: events(closing) }
            }
            Rule::Budget { budget, machine } => {
                Rule::Budget { budget, machine: machine.map(|machine| self.machine(machine)).transpose()? }
            }
            Rule::Probability { ref target, op, p } => {
                Rule::Probability { target: self.condition(target, false)?, op, p }
            }
        })
    }
}
