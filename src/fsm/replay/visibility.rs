//! Which steps of a model leave no line in a log.

use super::names::Names;
use crate::fsm::Notation;
use crate::fsm::commands::Move;
use crate::fsm::model::{Model, NO_EVENT, StateId, Transition};
use crate::fsm::step::{Configuration, Taken};
use crate::source::{ParseError, Span};
use crate::util::suggest::suggest;
use crate::util::wording::quoted;

/// The events and the states that the options say are left out, and the states that no program is ever in.
pub(super) struct Unlogged {
    events: Vec<bool>,
    states: Vec<bool>,
}

impl Unlogged {
    /// `text` is what the model was read from.
    pub(super) fn new(
        model: &Model,
        text: &str,
        names: &Names,
        given: &[String],
    ) -> Result<Self, ParseError> {
        let states = (0..model.states.len()).map(|state| is_transient(model, state)).collect();
        let mut unlogged = Self { events: vec![false; model.events.len()], states };
        for &state in text.lines().filter_map(choice_on).flat_map(|choice| names.states_called(choice)) {
            unlogged.states[state] |= model.events_handled(state) == 0;
        }
        for name in given.iter().map(|name| name.trim()) {
            let (event, states) = (names.event(name.as_bytes()), names.states_called(name));
            if let Some(event) = event {
                unlogged.events[event] = true;
            } else if states.is_empty() {
                let known = model.events.iter().chain(model.states.iter().map(|state| &state.name));
                let message = format!("the model has no event or state {} to leave out", quoted(name));
                return Err(ParseError::new(
                    Span::default(),
                    message,
                    suggest(name, known.map(|name| &**name)),
                ));
            }
            for &state in states {
                unlogged.states[state] = true;
            }
        }
        Ok(unlogged)
    }
}

pub(super) struct Visibility {
    /// Otherwise the log has only states, and each change of state has a line.
    pub logs_events: bool,
    unlogged: Unlogged,
    /// For each state, whether a step that has a line may still follow.
    can_go_on: Vec<bool>,
    /// For each state, whether a silent step may start there.
    has_silent_step: Vec<bool>,
}

impl Visibility {
    pub(super) fn new(model: &Model, unlogged: Unlogged, logs_events: bool) -> Self {
        // With only states, a step that several machines take can be silent although no part of it is.
        let has_silent_step = vec![model.is_system && !logs_events; model.states.len()];
        let mut this = Self { logs_events, unlogged, can_go_on: Vec::new(), has_silent_step };
        for transition in &model.transitions {
            this.has_silent_step[transition.from] |= this.is_silent_alone(model, transition);
        }
        this.can_go_on = this.states_that_go_on(model);
        this
    }

    pub(super) fn may_move_silently(&self, model: &Model, configuration: &Configuration) -> bool {
        (0..model.machines.len())
            .any(|machine| self.has_silent_step[model.state_at(machine, &configuration.values[..])])
    }

    /// What can be told of a step before it is taken.
    pub(super) fn may_be_silent(&self, model: &Model, step: Move) -> bool {
        !self.logs_events
            || model.events_of(step).iter().all(|&event| event == NO_EVENT || self.unlogged.events[event])
    }

    pub(super) fn is_silent(&self, model: &Model, before: &Configuration, taken: &Taken) -> bool {
        if self.logs_events {
            return self.may_be_silent(model, taken.step);
        }
        (0..model.machines.len()).all(|machine| {
            let [from, to] = [before, &taken.after].map(|at| model.state_at(machine, &at.values[..]));
            self.is_unseen_change(model, from, to)
        })
    }

    /// Whether the model allows no further line.
    pub(super) fn has_ended(&self, model: &Model, configuration: &Configuration) -> bool {
        (0..model.machines.len())
            .all(|machine| !self.can_go_on[model.state_at(machine, &configuration.values[..])])
    }

    fn is_unseen_change(&self, model: &Model, from: StateId, to: StateId) -> bool {
        from == to || self.unlogged.states[to] || &*model.states[from].id == "[start]"
    }

    fn is_silent_alone(&self, model: &Model, transition: &Transition) -> bool {
        if self.logs_events {
            transition.event == NO_EVENT || self.unlogged.events[transition.event]
        } else {
            self.is_unseen_change(model, transition.from, transition.to)
        }
    }

    /// It may say so of a state from which guards let nothing follow, which only keeps an instance for longer.
    fn states_that_go_on(&self, model: &Model) -> Vec<bool> {
        let (mut sources, mut pending) = (vec![Vec::new(); model.states.len()], Vec::new());
        for transition in &model.transitions {
            let (from, to) = (&model.states[transition.from], &model.states[transition.to]);
            let moves_others = from.machine != to.machine || !to.regions.is_empty();
            if moves_others || !self.is_silent_alone(model, transition) {
                pending.push(transition.from);
            }
            sources[transition.to].push(transition.from);
        }
        let mut goes_on = vec![false; model.states.len()];
        while let Some(state) = pending.pop() {
            goes_on[state] = true;
            pending.append(&mut sources[state]);
        }
        goes_on
    }
}

/// A state that a reader made up, or one that XState only passes through.
fn is_transient(model: &Model, id: StateId) -> bool {
    let state = &model.states[id];
    let is_made_up = state.is_inactive || (model.is_sketch && state.id.ends_with("[*]"));
    let is_passed_through = !state.groups.is_empty() && model.events_handled(id) == 0;
    is_made_up || (model.notation == Notation::Xstate && is_passed_through)
}

/// The id in a diagram's line `state id <<choice>>`. A model has no mark for such a state.
fn choice_on(line: &str) -> Option<&str> {
    let (declaration, _) = line.split_once("<<choice>>")?;
    declaration.split_whitespace().next_back()
}
