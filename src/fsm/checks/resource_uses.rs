//! Where a step acquires or releases a resource: by its event, or by an entry or exit action.

use std::sync::Arc;

use crate::fsm::commands::Move;
use crate::fsm::engine::Space;
use crate::fsm::model::{Actions, EventName, Model, ResourcePair, StateId, Transition};
use crate::source::Span;

/// One event or action that acquires or releases the resource.
#[derive(Clone, Copy)]
pub(super) struct Use {
    /// If it does both, it is a toggle.
    pub acquires: bool,
    pub releases: bool,
    /// The state that has the action, or that the transition leaves.
    pub state: StateId,
    pub span: Span,
}

impl Use {
    /// Whether the resource is held afterwards.
    pub(super) fn leaves_held(self, was_held: bool) -> bool {
        if was_held { !self.releases } else { self.acquires }
    }

    /// Whether it acquires what is held, or releases what is not.
    pub(super) fn is_misuse(self, was_held: bool) -> bool {
        self.acquires != self.releases && self.acquires == was_held
    }
}

pub(super) struct Uses<'a> {
    space: &'a Space<'a>,
    pair: &'a ResourcePair,
    /// Some action of the model has one of the pair's names. Otherwise only events need be looked at.
    has_actions: bool,
}

impl<'a> Uses<'a> {
    pub(super) fn new(space: &'a Space<'a>, pair: &'a ResourcePair) -> Self {
        let has_actions =
            [&pair.acquire, &pair.release].iter().any(|event| space.program.model.is_action(event));
        Self { space, pair, has_actions }
    }

    /// Those of entering the initial states.
    pub(super) fn at_start(&self) -> Vec<Use> {
        let (model, mut uses) = (self.space.program.model, Vec::new());
        let values = model.initial_values();
        for state in (0..model.machines.len()).map(|machine| model.state_at(machine, &values[..])) {
            self.add(&model.states[state].actions.on_entry, (state, model.states[state].span), &mut uses);
        }
        uses
    }

    /// Those of a step between two packed configurations, in their order: exits, the event, and entries.
    pub(super) fn of_step(&self, step: Move, before: &[u64], after: &[u64]) -> Vec<Use> {
        let (program, model) = (&self.space.program, self.space.program.model);
        let [acquires, releases] =
            [&self.pair.acquire, &self.pair.release].map(|event| model.has_event(step, event.id));
        let event = if acquires { self.pair.acquire.id } else { self.pair.release.id };
        let mut of_event = None;
        if acquires || releases {
            let fired = program.commands_of(step, before).flat_map(|id| model.commands[id].transitions());
            let transition = fired.map(|id| &model.transitions[id]).find(|fired| Some(fired.event) == event);
            of_event = transition.map(|own| Use { acquires, releases, state: own.from, span: own.span });
        }
        if !self.has_actions {
            return Vec::from_iter(of_event);
        }
        let commands = Vec::from_iter(program.commands_of(step, before).map(|id| &model.commands[id]));
        let transitions: Vec<&Transition> = commands
            .iter()
            .flat_map(|command| command.transitions())
            .map(|id| &model.transitions[id])
            .collect();
        // A transition sets the state of each machine that it leaves or enters, even if that stays the same.
        let is_moved = |&machine: &usize| {
            commands.iter().any(|command| command.moved_machines(model).any(|moved| moved == machine))
        };
        // A region comes after the machine that it is inside, so it is left before that one and entered after it.
        let moved = Vec::from_iter((0..model.machines.len()).filter(is_moved));

        let mut uses = Vec::new();
        for state in moved.iter().rev().map(|&machine| model.state_at(machine, &program.view(before))) {
            self.add(&model.states[state].actions.on_exit, (state, model.states[state].span), &mut uses);
        }
        for transition in &transitions {
            self.add(&transition.actions.on_exit, (transition.from, transition.span), &mut uses);
        }
        uses.extend(of_event);
        for transition in &transitions {
            self.add(&transition.actions.on_entry, (transition.from, transition.span), &mut uses);
        }
        for state in moved.iter().map(|&machine| model.state_at(machine, &program.view(after))) {
            self.add(&model.states[state].actions.on_entry, (state, model.states[state].span), &mut uses);
        }
        uses
    }

    fn add(&self, actions: &[Arc<str>], (state, span): (StateId, Span), uses: &mut Vec<Use>) {
        for action in actions {
            let (acquires, releases) = (*action == self.pair.acquire.name, *action == self.pair.release.name);
            if acquires || releases {
                uses.push(Use { acquires, releases, state, span });
            }
        }
    }
}

impl Model {
    pub(super) fn is_action(&self, event: &EventName) -> bool {
        self.action_names.contains(&event.name)
    }

    /// Whether some transition has this event, or some action has its name.
    pub(super) fn is_event_or_action(&self, event: &EventName) -> bool {
        event.id.is_some() || self.is_action(event)
    }

    /// Whether a transition runs an action: its own, or one of the states that it leaves and enters.
    pub(super) fn runs_action(&self, transition: &Transition, action: &EventName) -> bool {
        let Actions { on_entry, on_exit } = &transition.actions;
        let (from, to) = (&self.states[transition.from], &self.states[transition.to]);
        [&from.actions.on_exit, on_exit, on_entry, &to.actions.on_entry]
            .iter()
            .any(|list| list.contains(&action.name))
    }
}
