//! The baseline: the model before a refactoring, with its names matched to those of the model after it.
//! Reports call it "the earlier model".

use std::collections::HashMap;
use std::sync::Arc;

use super::guard::{Guard, GuardComparison};
use super::model::{EventId, EventName, Model, NO_EVENT, Refactoring, Rule, STATE, StateId, VariableId};
use crate::source::{ParseError, ParseErrors, Span};
use crate::util::suggest::suggest;
use crate::util::wording::quoted;

pub(super) struct Baseline {
    pub model: Model,
    /// For each state of the baseline, the later model's state that stands for it.
    pub counterparts: Vec<Option<StateId>>,
    /// For each event of the baseline, whether it is meant to go.
    pub is_removed: Vec<bool>,
    pub claims_simpler: bool,
    /// Each invariant of the baseline in the later model's terms, or else what that model lacks.
    pub rules: Vec<Result<Rule, String>>,
}

type Positions<'a> = HashMap<&'a str, usize>;

fn positions<'a>(names: impl Iterator<Item = &'a Arc<str>>) -> Positions<'a> {
    names.map(|name| &**name).zip(0..).collect()
}

fn state_names(model: &Model) -> impl Iterator<Item = &Arc<str>> + Clone {
    model.states.iter().map(|state| &state.name)
}

impl Baseline {
    /// `given` is what the options say, which counts over what the later model says.
    pub(super) fn new(model: Model, later: &Model, given: &Refactoring) -> Result<Self, ParseErrors> {
        let mut errors = ParseErrors::default();
        let mut find = |known: &Positions,
                        (name, span): (&str, Span),
                        lack: &str,
                        names: &mut dyn Iterator<Item = &Arc<str>>| {
            if !known.contains_key(name) {
                let help = suggest(name, Vec::from_iter(names.map(|name| &**name)).into_iter());
                errors.add(|| ParseError::new(span, format!("{lack} {}", quoted(name)), help));
            }
            known.get(name).copied()
        };
        let (old_states, new_states, old_events) =
            (positions(state_names(&model)), positions(state_names(later)), positions(model.events.iter()));
        let mut counterparts =
            Vec::from_iter(state_names(&model).map(|name| new_states.get(&**name).copied()));
        let mut is_removed = vec![false; model.events.len()];
        for said in [&later.refactoring, given] {
            for (old, new, span) in &said.state_mapping {
                let new = find(
                    &new_states,
                    (new, *span),
                    "the mapping cannot be used: the later model has no state",
                    &mut state_names(later),
                );
                if let Some(old) = find(
                    &old_states,
                    (old, *span),
                    "the mapping cannot be used: the earlier model has no state",
                    &mut state_names(&model),
                ) {
                    counterparts[old] = new;
                }
            }
            for (event, span) in &said.removed_events {
                if let Some(event) = find(
                    &old_events,
                    (event, *span),
                    "nothing is removed: the earlier model has no event",
                    &mut model.events.iter(),
                ) {
                    is_removed[event] = true;
                }
            }
        }
        let terms = Terms {
            baseline: &model,
            counterparts: &counterparts,
            has_new_state: origins(&counterparts, later).iter().any(Vec::is_empty),
            events: positions(later.events.iter()),
            variables: later
                .variables
                .iter()
                .zip(0..)
                .filter(|(known, _)| !known.is_input)
                .map(|(known, id)| (&*known.name, id))
                .collect(),
        };
        let rules = model.invariants.iter().map(|invariant| terms.rule(&invariant.rule)).collect();
        let claims_simpler = given.claims_simpler || later.refactoring.claims_simpler;
        errors.finish(Self { model, counterparts, is_removed, claims_simpler, rules })
    }

    /// For each later state, the earlier ones that it stands for.
    pub(super) fn origins(&self, later: &Model) -> Vec<Vec<StateId>> {
        origins(&self.counterparts, later)
    }
}

fn origins(counterparts: &[Option<StateId>], later: &Model) -> Vec<Vec<StateId>> {
    let mut origins = vec![Vec::new(); later.states.len()];
    for (old, new) in counterparts.iter().enumerate() {
        if let Some(new) = *new {
            origins[new].push(old);
        }
    }
    origins
}

/// For each transition of `model`, its event as `other` numbers it. One that `other` lacks gets a number of its own.
pub(super) fn events_in_terms_of(model: &Model, other: &Model) -> Vec<Option<EventId>> {
    let known = positions(other.events.iter());
    let number = |event: EventId| {
        model
            .events
            .get(event)
            .map_or(NO_EVENT, |name| known.get(&**name).copied().unwrap_or(other.events.len()))
    };
    model.transitions.iter().map(|transition| Some(number(transition.event))).collect()
}

/// Translates the baseline's invariants into the later model's terms. An error names what that model lacks.
struct Terms<'a> {
    baseline: &'a Model,
    counterparts: &'a [Option<StateId>],
    /// The later model has a new state, so a state that seems to be gone may only have been renamed.
    has_new_state: bool,
    events: Positions<'a>,
    variables: Positions<'a>,
}

impl Terms<'_> {
    fn needed(&self, state: StateId) -> Result<StateId, String> {
        self.counterparts[state].ok_or_else(|| format!("the state {}", self.baseline.quote_state(state)))
    }

    /// `None` for a state that is surely gone, and so is never entered.
    fn state(&self, state: StateId) -> Result<Option<StateId>, String> {
        if self.has_new_state { self.needed(state).map(Some) } else { Ok(self.counterparts[state]) }
    }

    fn variable(&self, variable: VariableId) -> Result<VariableId, String> {
        let name = &self.baseline.variables[variable].name;
        self.variables.get(&**name).copied().ok_or_else(|| format!("the variable {}", quoted(name)))
    }

    fn event(&self, event: &EventName) -> EventName {
        EventName { name: event.name.clone(), id: self.events.get(&*event.name).copied(), span: event.span }
    }

    fn guard(&self, guard: &Guard) -> Result<Guard, String> {
        let each = |parts: &[Guard]| parts.iter().map(|part| self.guard(part)).collect::<Result<_, _>>();
        Ok(match guard {
            Guard::Compare(asked) if asked.variable == STATE => {
                self.state(asked.value as StateId)?.map_or(Guard::Any(Vec::new()), |state| {
                    Guard::Compare(GuardComparison { value: state as i64, ..*asked })
                })
            }
            Guard::Compare(asked) => {
                Guard::Compare(GuardComparison { variable: self.variable(asked.variable)?, ..*asked })
            }
            Guard::All(parts) => Guard::All(each(parts)?),
            Guard::Any(parts) => Guard::Any(each(parts)?),
            Guard::Not(part) => Guard::Not(Box::new(self.guard(part)?)),
        })
    }

    fn rule(&self, rule: &Rule) -> Result<Rule, String> {
        let events = |events: &[EventName]| events.iter().map(|event| self.event(event)).collect();
        let about = |state: StateId, rule: &dyn Fn(StateId) -> Result<Rule, String>| {
            self.state(state)?.map_or(Ok(Rule::NeverStates(Vec::new())), rule)
        };
        Ok(match *rule {
            Rule::NeverStates(ref states) => Rule::NeverStates(
                states.iter().filter_map(|&state| self.state(state).transpose()).collect::<Result<_, _>>()?,
            ),
            Rule::InRange { variable, min, max } => {
                Rule::InRange { variable: self.variable(variable)?, min, max }
            }
            Rule::EventBeforeState { ref event, state } => {
                about(state, &|state| Ok(Rule::EventBeforeState { event: self.event(event), state }))?
            }
            Rule::Always(ref guard) => Rule::Always(self.guard(guard)?),
            Rule::LeadsTo { from, to } => {
                about(from, &|from| Ok(Rule::LeadsTo { from, to: self.needed(to)? }))?
            }
            Rule::CanReach { from: Some(from), to } => {
                about(from, &|from| Ok(Rule::CanReach { from: Some(from), to: self.needed(to)? }))?
            }
            Rule::CanReach { from: None, to } => Rule::CanReach { from: None, to: self.needed(to)? },
            Rule::Sequence(ref listed) => Rule::Sequence(events(listed)),
            Rule::Atomicity { events: ref listed, ref closing } => {
                Rule::Atomicity { events: events(listed), closing: events(closing) }
            }
        })
    }
}
