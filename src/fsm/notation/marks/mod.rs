//! What a sketch says of its arrows besides their updates: costs, weights, and the actions that use a resource.
//!
//! Each becomes an action with a [`Mark`], and so goes wherever its arrow or its state goes when the chart is made
//! flat. They come from the labels ([`written`]) and from declarations ([`declared`]). A label is read for them only if
//! the sketch has a budget, a probability or a resource that needs it.

mod declared;
mod written;

use std::collections::HashSet;

use serde_json::Value;

use super::action::Action;
use super::chart::{Chart, NodeId, ROOT};
use super::declarations::Declaration;
use super::entry_exit::{add_start_state, entered_inside};
use super::processes::Part;
use super::state_names::{Place, StateNames};
use super::variables::Owner;
use crate::fsm::model::Remark;
use crate::source::{ParseErrors, Span};

pub(super) use declared::WORDS;

#[derive(Clone)]
pub(super) enum Mark {
    /// A number, or the text of an expression of constants.
    Amount(Quantity, Value),
    /// An arrow that has no cost of its own, in a sketch that has a budget.
    DefaultCost,
    Action(Moment, String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quantity {
    Cost,
    Weight,
}

/// Whether an action runs before a step's event or after it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    Exit,
    Entry,
}

/// What the declarations give a meaning to.
#[derive(Default)]
pub(super) struct Needs {
    pub has_budget: bool,
    has_probability: bool,
    has_constants: bool,
    /// The names that acquire or release a resource.
    resource_actions: HashSet<String>,
    /// The sketch has processes or channels, and so is never made one flat machine.
    is_system: bool,
}

/// What [`attach`] leaves for the model's document.
pub(super) struct Marked {
    pub needs: Needs,
    /// The actions of the states that are states of the model too.
    pub of_states: Vec<(Place, Moment, String, Span)>,
    pub remarks: Vec<Remark>,
}

impl Quantity {
    /// Its key in a model, which is also its word in a sketch.
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Cost => "cost",
            Self::Weight => "weight",
        }
    }
}

impl Mark {
    /// It has no text, so that no variable is looked for in it.
    fn into_action(self, span: Span) -> Action {
        Action { span, is_aside: true, mark: Some(self), ..Action::default() }
    }
}

impl Needs {
    fn of(declarations: &[(Owner, Declaration)]) -> Self {
        let mut needs = Self::default();
        for (_, declaration) in declarations {
            needs.has_budget |= declaration.is("budget");
            needs.has_probability |= declaration.is("probability");
            needs.has_constants |= declaration.is("const");
            needs.is_system |= declaration.is("process") || declaration.is("chan");
            if declaration.is("resource") {
                let [_, events] = declaration.sides();
                needs.resource_actions.extend(events.into_iter().take(2));
            } else if let Ok(json) = serde_json::from_str(declaration.rest) {
                needs.add_json(&json);
            }
        }
        needs
    }

    /// Looks through a declaration in JSON, however it is wrapped.
    fn add_json(&mut self, json: &Value) {
        self.has_budget |= json["kind"] == "budget";
        self.has_probability |= json["kind"] == "probability";
        for key in ["acquireEvent", "releaseEvent"] {
            self.resource_actions.extend(json[key].as_str().map(str::to_owned));
        }
        let members = json.as_object().into_iter().flat_map(|members| members.values());
        for inner in members.chain(json.as_array().into_iter().flatten()) {
            self.add_json(inner);
        }
    }

    fn reads(&self, quantity: Quantity) -> bool {
        match quantity {
            Quantity::Cost => self.has_budget,
            Quantity::Weight => self.has_probability,
        }
    }

    /// A number, a percentage, or in a sketch with constants any text.
    pub(super) fn amount(&self, text: &str) -> Option<Value> {
        match number(text) {
            None if self.has_constants && !text.is_empty() => Some(super::words::name(text).into()),
            number => number.map(Value::from),
        }
    }

    /// Whether the model has a state of its own for a node, which every step that starts there leaves.
    fn is_own_state(&self, chart: &Chart, id: NodeId, has_regions: bool) -> bool {
        let mut arrows = [id].into_iter().chain(chart.ancestors(id)).flat_map(|id| &chart.nodes[id].arrows);
        id != ROOT
            && !chart.is_ordered
            && chart.nodes[id].children.is_empty()
            && (self.is_system || !has_regions)
            && arrows.all(|arrow| !arrow.targets.is_empty())
    }
}

/// `0.9` or `90%`.
pub(super) fn number(text: &str) -> Option<f64> {
    // The exponent is put in the text, since dividing by 100 would round.
    let parsed = match text.strip_suffix('%') {
        Some(percent) => format!("{}e-2", percent.trim()).parse(),
        None => text.parse(),
    };
    parsed.ok().filter(|number: &f64| number.is_finite())
}

/// Marks the arrows and states of the charts. It runs before the labels are understood, which drops other actions.
pub(super) fn attach(
    text: &str,
    parts: &mut [Part],
    declarations: &[(Owner, Declaration)],
    names: &StateNames,
    errors: &mut ParseErrors,
) -> Marked {
    let mut marked = Marked { needs: Needs::of(declarations), of_states: Vec::new(), remarks: Vec::new() };
    for (position, part) in parts.iter_mut().enumerate() {
        marked.read_amounts(&mut part.chart, errors);
        marked.read_actions(position, &mut part.chart);
    }
    marked.apply_declarations(parts, declarations, names, errors);
    for Part { chart, .. } in parts.iter_mut() {
        marked.note_unread_amounts(text, chart);
        if marked.needs.has_budget {
            for arrow in chart.nodes.iter_mut().flat_map(|node| &mut node.arrows) {
                if !has_amount(&arrow.label.actions, Quantity::Cost) {
                    arrow.label.actions.push(Mark::DefaultCost.into_action(arrow.span));
                }
            }
        }
        // The entry actions of the first states need a step to run in.
        let has_mark = |id: &NodeId| chart.nodes[*id].entry.iter().any(|action| action.mark.is_some());
        if !marked.needs.resource_actions.is_empty() && entered_inside(chart, ROOT, ROOT).iter().any(has_mark)
        {
            add_start_states(chart);
        }
    }
    marked
}

/// A root that is nothing but regions has no place for a state of its own, so then each region gets one.
fn add_start_states(chart: &mut Chart) {
    let root = &chart.nodes[ROOT];
    for scope in if root.is_parallel { root.children.clone() } else { vec![ROOT] } {
        add_start_state(chart, scope);
    }
}

fn has_amount(actions: &[Action], quantity: Quantity) -> bool {
    actions.iter().any(|action| matches!(action.mark, Some(Mark::Amount(known, _)) if known == quantity))
}
