//! The baseline: the model before a refactoring, with its names matched to those of the model after it.
//! Reports call it "the earlier model".

use std::collections::HashMap;
use std::sync::Arc;

use super::carried_invariants::carry_over;
use super::model::{EventId, Model, NO_EVENT, Refactoring, Rule, StateId};
use crate::source::{ParseError, ParseErrors, Span};
use crate::util::first_load::needs_whole_module;
use crate::util::sort::Sort;
use crate::util::suggest::suggest;
use crate::util::wording::quoted;

pub(super) struct Baseline {
    pub model: Model,
    /// For each state of the baseline, the later model's state that stands for it. That is several if the baseline has
    /// one state `A & B` for what the later model has in two regions.
    pub counterparts: Vec<Option<Vec<StateId>>>,
    /// The same for combinations of the baseline's states that the later model, or a mapping, has one name for.
    combinations: HashMap<Vec<StateId>, Vec<StateId>>,
    /// For each event of the baseline, whether it is meant to go.
    pub is_removed: Vec<bool>,
    pub claims_simpler: bool,
    /// Each invariant of the baseline in the later model's terms, or else what that model lacks.
    pub rules: Vec<Result<Rule, String>>,
}

/// A model's states under each name that they may be called by: `P[1].Idle`, `P.Idle` and `Idle`.
struct StateNames<'a> {
    model: &'a Model,
    states: HashMap<Arc<str>, Vec<StateId>>,
}

/// The name of a state with that of its machine.
fn full_name(model: &Model, state: StateId) -> Arc<str> {
    match &*model.machine_of(state).name {
        "" => model.states[state].id.clone(),
        machine => format!("{machine}.{}", model.states[state].id).into(),
    }
}

impl<'a> StateNames<'a> {
    fn new(model: &'a Model) -> Self {
        let mut states: HashMap<_, Vec<_>> = HashMap::new();
        for (id, state) in model.written_states() {
            for name in [full_name(model, id), model.written_name(id), state.id.clone()] {
                let named = states.entry(name).or_default();
                if named.last() != Some(&id) {
                    named.push(id);
                }
            }
        }
        Self { model, states }
    }

    fn only(&self, name: &str) -> Option<StateId> {
        self.states.get(name).filter(|states| states.len() == 1).map(|states| states[0])
    }

    /// The states that are active together under one name, such as `A & B`. Sorted.
    fn together(&self, name: &str) -> Option<Vec<StateId>> {
        let mut states = match self.only(name) {
            Some(state) => vec![state],
            None => name.split(" & ").map(|part| self.only(part)).collect::<Option<_>>()?,
        };
        states.order_by(Ord::cmp);
        Some(states)
    }

    /// What one side of a mapping stands for: a state in each copy, or one combination.
    fn mapped(&self, (name, span): (&str, Span), lack: &str, errors: &mut ParseErrors) -> Vec<Vec<StateId>> {
        let found = match self.states.get(name) {
            Some(states) => states.iter().map(|&state| vec![state]).collect(),
            None => Vec::from_iter(self.together(name)),
        };
        if found.is_empty() {
            let names = self.model.written_states().map(|(_, state)| &*state.name);
            errors.add(|| ParseError::new(span, format!("{lack} {}", quoted(name)), suggest(name, names)));
        }
        found
    }
}

impl Baseline {
    /// `given` is what the options say, which counts over what the later model says.
    pub(super) fn new(model: Model, later: &Model, given: &Refactoring) -> Result<Self, ParseErrors> {
        needs_whole_module();
        let mut errors = ParseErrors::default();
        let (old_names, new_names) = (StateNames::new(&model), StateNames::new(later));
        let by_name = |state: StateId| {
            let id = &model.states[state].id;
            // An id alone is enough only if it can mean nothing else.
            new_names
                .together(&full_name(&model, state))
                .or_else(|| old_names.only(id).and(new_names.together(id)))
        };
        let mut counterparts = Vec::from_iter((0..model.states.len()).map(by_name));
        let combined = later.written_states().filter(|(_, state)| state.id.contains(" & "));
        let mut combinations = HashMap::from_iter(
            combined.filter_map(|(id, state)| Some((old_names.together(&state.id)?, vec![id]))),
        );
        let old_events =
            HashMap::<&str, EventId>::from_iter(model.events.iter().map(|name| &**name).zip(0..));
        let mut is_removed = vec![false; model.events.len()];
        for said in [&later.refactoring, given] {
            for (old, new, span) in &said.state_mapping {
                let new = new_names.mapped(
                    (new, *span),
                    "the mapping cannot be used: the later model has no state",
                    &mut errors,
                );
                let old = old_names.mapped(
                    (old, *span),
                    "the mapping cannot be used: the earlier model has no state",
                    &mut errors,
                );
                for (old, new) in old.into_iter().zip(new.into_iter().cycle()) {
                    if let [state] = old[..] {
                        counterparts[state] = Some(new.clone());
                    }
                    combinations.insert(old, new);
                }
            }
            for (name, span) in &said.removed_events {
                match old_events.get(&**name) {
                    Some(&event) => is_removed[event] = true,
                    None => errors.add(|| {
                        let message =
                            format!("nothing is removed: the earlier model has no event {}", quoted(name));
                        ParseError::new(
                            *span,
                            message,
                            suggest(name, model.events.iter().map(|name| &**name)),
                        )
                    }),
                }
            }
        }
        let claims_simpler = given.claims_simpler || later.refactoring.claims_simpler;
        let mut baseline =
            Self { model, counterparts, combinations, is_removed, claims_simpler, rules: Vec::new() };
        baseline.rules = carry_over(&baseline, later);
        errors.finish(baseline)
    }

    /// The later model's states that stand for some of the baseline's which are active together. Sorted.
    pub(super) fn counterpart(&self, states: &[StateId]) -> Option<Vec<StateId>> {
        if let Some(known) = self.combinations.get(states) {
            return Some(known.clone());
        }
        let mut all = states
            .iter()
            .map(|&state| self.counterparts[state].clone())
            .collect::<Option<Vec<_>>>()?
            .concat();
        all.order_by(Ord::cmp);
        all.dedup();
        Some(all)
    }

    /// For each later state, the earlier ones that it stands for. Their order means nothing.
    pub(super) fn origins(&self, later: &Model) -> Vec<Vec<StateId>> {
        let mut origins = vec![Vec::new(); later.states.len()];
        for (old, new) in self.counterparts.iter().enumerate() {
            for &new in new.iter().flatten() {
                origins[new].push(old);
            }
        }
        for (old, new) in self.combinations.iter().filter(|(old, _)| old.len() > 1) {
            for &new in new {
                origins[new].extend(old);
            }
        }
        origins
    }
}

/// For each id of each model's moves, its event under a number that both models share.
pub(super) fn number_events(models: [&Model; 2]) -> [Vec<Option<EventId>>; 2] {
    let mut numbers = HashMap::from([(Arc::from(""), NO_EVENT)]);
    models.map(|model| {
        let number = |step| {
            let next = numbers.len();
            Some(*numbers.entry(model.label_of(step)).or_insert(next))
        };
        model.all_moves().map(number).collect()
    })
}
