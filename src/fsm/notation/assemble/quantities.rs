//! The keys of a model for a sketch's deadlines and [marks](crate::fsm::notation::marks).

use serde_json::{Value, json};

use super::Assembly;
use crate::fsm::model::{Cost, decimal};
use crate::fsm::notation::declarations::{Declaration, names, unknown_state};
use crate::fsm::notation::label::Label;
use crate::fsm::notation::marks::{Mark, Moment, Quantity};
use crate::fsm::notation::state_names::Place;
use crate::fsm::notation::system::State;
use crate::fsm::notation::variables::Owner;
use crate::fsm::notation::words::split_once;
use crate::source::{Node, ParseError, Span};
use crate::util::wording::quoted;

impl Moment {
    fn key(self) -> &'static str {
        match self {
            Self::Exit => "onExit",
            Self::Entry => "onEntry",
        }
    }
}

impl<'a> Assembly<'a, '_> {
    /// `deadline HOT, WARM = 3`
    pub(super) fn declare_deadline(&mut self, declaration: &Declaration, within: Owner) -> Option<()> {
        let (list, _, ticks) = split_once(declaration.rest, &["<=", "="])?;
        let ticks = ticks.trim();
        let ticks = self.sketch.marked.needs.amount(ticks.strip_suffix(" ticks").unwrap_or(ticks))?;
        self.needs_version_2 |= ticks.is_string();
        let (list, span) = (names(list), declaration.span);
        for name in &list {
            let places = self.sketch.names.find(name, within);
            if places.is_empty() {
                self.errors
                    .add(|| unknown_state(name, span, self.sketch.names.all.iter().map(String::as_str)));
            }
            for place in places {
                if let Some(state) = self.own_state(place, "a deadline", span)
                    && state.keys.insert("maxTicks".to_owned(), ticks.clone()).is_some()
                {
                    return None;
                }
            }
        }
        if list.is_empty() { None } else { Some(()) }
    }

    pub(super) fn add_actions_of_states(&mut self) {
        for (place, moment, action, span) in &self.sketch.marked.of_states {
            if let Some(state) = self.own_state(*place, "an action", *span)
                && let Value::Array(actions) = state.keys.entry(moment.key()).or_insert(json!([]))
            {
                actions.push(json!(action));
            }
        }
    }

    /// The one state of the model in which a node is active. It is an error if there is no such one.
    fn own_state(&mut self, place: Place, what: &str, span: Span) -> Option<&mut State> {
        if let Some(&[(machine, state)]) = self.system.active_in.get(&place).map(Vec::as_slice) {
            return Some(&mut self.system.machines[machine].states[state]);
        }
        let name = quoted(&self.sketch.parts[place.0].chart.nodes[place.1].name);
        let message = format!("{what} is not supported on {name}, which is not one state of the model");
        self.errors.add(|| ParseError::new(span, message, "Put it on a state that holds no others."));
        None
    }

    /// The keys for the marks of a transition, which may be made of several arrows or of none.
    pub(super) fn marked_keys(&self, label: &Label, span: Span) -> Vec<(&'static str, Node<'a>)> {
        let (mut costs, mut weights, mut defaults) = (Vec::new(), Vec::new(), 0);
        let mut actions = [(Moment::Exit, Vec::new()), (Moment::Entry, Vec::new())];
        for action in &label.actions {
            match &action.mark {
                Some(Mark::Amount(Quantity::Cost, cost)) => costs.push((cost, action.span)),
                Some(Mark::Amount(Quantity::Weight, weight)) => weights.push((weight, action.span)),
                Some(Mark::DefaultCost) => defaults += 1,
                Some(Mark::Action(moment, name)) => {
                    actions[usize::from(*moment == Moment::Entry)].1.push(name)
                }
                None => {}
            }
        }
        let mut keys = Vec::new();
        match (&costs[..], defaults) {
            ([], 1) => {}
            ([], 0) if !self.sketch.marked.needs.has_budget => {}
            ([(cost, span)], 0) => keys.push(("cost", Node::from_json(cost, *span))),
            _ => keys.push(("cost", Node::from_json(&sum(&costs, defaults).unwrap_or_default(), span))),
        }
        match &weights[..] {
            [] => {}
            [(weight, span)] => keys.push(("weight", Node::from_json(weight, *span))),
            _ => keys.push(("weight", Node::from_json(&product(&weights).unwrap_or_default(), span))),
        }
        for (moment, names) in actions.iter().filter(|(_, names)| !names.is_empty()) {
            keys.push((moment.key(), Node::from_json(&json!(names), span)));
        }
        keys
    }
}

/// `None` if one is no cost. The model's reader then refuses the transition.
fn sum(costs: &[(&Value, Span)], defaults: u64) -> Option<Value> {
    let mut total = Cost::whole(defaults);
    for (cost, _) in costs {
        total = total.plus(Cost::of(cost.as_f64()?)?);
    }
    Some(total.to_json())
}

/// The decimals are multiplied, so that 0.1 and 0.2 make 0.02.
fn product(weights: &[(&Value, Span)]) -> Option<Value> {
    let (mut digits, mut exponent) = (1u128, 0);
    for (weight, _) in weights {
        let factor = decimal(weight.as_f64().filter(|&weight| weight >= 0.0)?);
        (digits, exponent) = (digits.checked_mul(factor.0.into())?, exponent + factor.1);
    }
    format!("{digits}e{exponent}").parse::<f64>().ok().map(Value::from)
}
