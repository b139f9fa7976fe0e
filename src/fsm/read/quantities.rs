//! Costs, weights, probabilities, deadlines, and entry and exit actions.

use std::sync::Arc;

use super::ModelReader;
use crate::fsm::guard::Op;
use crate::fsm::model::{Actions, Cost, EventName, Rule, WEIGHTS};
use crate::source::{Field, Fields};
use crate::util::wording::thousands;

pub(super) const PROBABILITY_OPS: [(&str, Op); 4] =
    [(">=", Op::AtLeast), (">", Op::Greater), ("<=", Op::AtMost), ("<", Op::Less)];

impl<'a> ModelReader<'a> {
    pub(super) fn cost(&mut self, field: Field<'a>) -> Option<Cost> {
        let number = self.quantity(field)?;
        Cost::of(number).or_else(|| {
            let (most, decimals) = (thousands(Cost::MAX_WRITTEN), Cost::DECIMALS);
            self.errors.mismatch(field, &format!("a number up to {most} with at most {decimals} decimals"))
        })
    }

    pub(super) fn weight(&mut self, field: Field<'a>) -> Option<f64> {
        let number = self.quantity(field)?;
        if number != 0.0 && !WEIGHTS.contains(&number) {
            return self.errors.mismatch(field, "0, or a number from 1e-100 to 1e100");
        }
        Some(number)
    }

    pub(super) fn max_ticks(&mut self, field: Field<'a>) -> Option<u64> {
        let number = self.integer(field)?;
        u64::try_from(number).ok().or_else(|| self.errors.mismatch(field, "an integer of 0 or more"))
    }

    /// A number that is not negative. In version 2 it may be an expression of constants.
    fn quantity(&mut self, field: Field<'a>) -> Option<f64> {
        let mut number = field.node.number();
        if self.is_version_2 && field.node.text().is_some() {
            number = Some(self.integer(field)? as f64);
        }
        match number {
            Some(number) if number >= 0.0 => Some(number.abs()),
            _ => self.errors.mismatch(field, "a number of 0 or more"),
        }
    }

    pub(super) fn budget(&mut self, fields: &Fields<'a>) -> Option<Rule> {
        let budget = self.errors.required(fields, "budget").and_then(|field| self.cost(field))?;
        let machine = if self.model.is_system { self.current } else { None };
        Some(Rule::Budget { budget, machine })
    }

    pub(super) fn probability(&mut self, fields: &Fields<'a>) -> Option<Rule> {
        let target = self.condition_at(fields, "target");
        let op = self.errors.required(fields, "op").and_then(|op| self.errors.choice(op, &PROBABILITY_OPS));
        let p = self.errors.required(fields, "p").and_then(|field| match field.node.number() {
            Some(p) if (0.0..=1.0).contains(&p) => Some(p.abs()),
            _ => self.errors.mismatch(field, "a number from 0 to 1"),
        });
        Some(Rule::Probability { target: target?, op: op?, p: p? })
    }

    /// The actions of a state or a transition of the machine with this name.
    pub(super) fn actions(&mut self, machine: &str, fields: &Fields<'a>) -> Actions {
        let action = |this: &mut Self, item| {
            let name = this.errors.name(item)?;
            let name = this.name_in_machine(machine, name);
            this.model.action_names.insert(name.clone());
            Some(name)
        };
        let [on_entry, on_exit] = ["onEntry", "onExit"].map(|key| match fields.get(key) {
            Some(list) => self.list(Some(list), action).into(),
            None => Arc::default(),
        });
        Actions { on_entry, on_exit }
    }

    /// In a composition each model has its own. Those of a version 2 model are for all of its machines.
    pub(super) fn tick_events(&mut self, root: &Fields<'a>) {
        let events: Arc<[EventName]> = self.list(root.get("tickEvents"), Self::event).into();
        let machines = self.current.map_or(0..self.model.machines.len(), |machine| machine..machine + 1);
        for machine in &mut self.model.machines[machines] {
            machine.tick_events = events.clone();
        }
    }
}
