//! What a refactoring adds and removes, by name and by count.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::baseline_model::Baseline;
use super::model::{Model, StateId};

/// The two models of a refactoring.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ModelComparison"))]
#[non_exhaustive]
pub struct Comparison {
    /// The size of the earlier one.
    pub before: Size,
    /// The size of the later one.
    pub after: Size,
    /// What only the later one has. A state that is mapped is the same state.
    pub added: Parts,
    /// What only the earlier one has.
    pub removed: Parts,
    /// If the earlier one is in the same document, its number there, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<u64>,
}

/// How many of each part a model has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ModelSize"))]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Size {
    pub states: u64,
    pub transitions: u64,
    pub guards: u64,
}

/// Some parts of a model, by name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ModelParts"))]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Parts {
    pub states: Vec<String>,
    pub events: Vec<String>,
    pub transitions: Vec<Arrow>,
}

/// A transition, without its guard and its updates. Its event may be empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ModelArrow"))]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Arrow {
    pub from: String,
    pub event: String,
    pub to: String,
}

impl Size {
    pub(super) fn of(model: &Model) -> Self {
        let guards = model.transitions.iter().filter(|transition| transition.guard.is_some()).count();
        Self {
            states: model.written_states().count() as u64,
            transitions: model.transitions.len() as u64,
            guards: guards as u64,
        }
    }

    pub(super) fn total(self) -> u64 {
        self.states + self.transitions + self.guards
    }
}

/// A model, and for each of its states the later model's one.
type InLaterTerms<'a> = (&'a Model, &'a [Option<StateId>]);

impl Comparison {
    pub(super) fn of(baseline: &Baseline, later: &Model) -> Self {
        let own = Vec::from_iter((0..later.states.len()).map(Some));
        let single = |states: &Option<Vec<StateId>>| {
            states.as_ref().filter(|states| states.len() == 1).map(|states| states[0])
        };
        let counterparts = Vec::from_iter(baseline.counterparts.iter().map(single));
        let (old, new) = ((&baseline.model, &counterparts[..]), (later, &own[..]));
        Self {
            before: Size::of(old.0),
            after: Size::of(later),
            added: only_in(new, old),
            removed: only_in(old, new),
            machine: None,
        }
    }
}

fn arrows<'a>(
    (model, states): InLaterTerms<'a>,
) -> impl Iterator<Item = (Option<StateId>, &'a str, Option<StateId>)> {
    model.transitions.iter().map(|transition| {
        (states[transition.from], model.event_name(transition.event), states[transition.to])
    })
}

fn only_in(one: InLaterTerms, other: InLaterTerms) -> Parts {
    let (model, states) = one;
    let other_states: HashSet<_> = other.1.iter().collect();
    let other_events: HashSet<&str> = other.0.events.iter().map(|event| &**event).collect();
    let other_arrows: HashSet<_> = arrows(other).collect();
    let name = |state: StateId| model.states[state].name.to_string();
    let unmatched = arrows(one).zip(&model.transitions).filter(|(arrow, _)| !other_arrows.contains(arrow));
    Parts {
        states: model
            .written_states()
            .map(|(id, _)| id)
            .filter(|&state| !other_states.contains(&states[state]))
            .map(name)
            .collect(),
        events: model
            .events
            .iter()
            .filter(|event| !other_events.contains(&***event))
            .map(ToString::to_string)
            .collect(),
        transitions: unmatched
            .map(|((_, event, _), arrow)| Arrow {
                from: name(arrow.from),
                event: event.to_owned(),
                to: name(arrow.to),
            })
            .collect(),
    }
}
