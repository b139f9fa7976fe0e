//! The steps from one situation, with their conditions and updates.

use std::cell::Cell;

use super::lower::without_unknowns;
use super::memory::Memories;
use super::selection::Selector;
use crate::fsm::notation::action::Action;
use crate::fsm::notation::active::Active;
use crate::fsm::notation::chart::{Chart, ROOT};
use crate::fsm::notation::choices::{Choice, Chooser};
use crate::fsm::notation::condition::Condition;
use crate::fsm::notation::xstate::statechart::Statechart;
use crate::source::Span;

/// A state of the flat machine.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Situation {
    pub active: Active,
    /// The events that the machine has raised, and takes before any other.
    pub queue: Vec<String>,
    /// The last eventless transition changed nothing, so XState turns to the queue.
    pub skips_eventless: bool,
}

#[derive(Clone, Default)]
pub(super) struct Step {
    pub to: Situation,
    pub event: Option<String>,
    pub conditions: Vec<Condition>,
    /// Its conditions only say that no other step for its event is taken.
    pub is_default: bool,
    pub updates: Vec<Action>,
    /// XState ends up with states that cannot be active together, or without one that must be.
    pub is_inconsistent: bool,
    pub span: Span,
    pub guard_span: Span,
}

/// What is the same for all steps of a machine.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub chart: &'a Chart,
    pub machine: &'a Statechart,
    /// For each effect, its updates.
    pub updates: &'a [Vec<Action>],
    /// `raise` is left out, no event is in the queue twice, and regions take their eventless transitions in the order
    /// of the text.
    pub is_loose: bool,
    /// Whether a declaration names an event. A step for a raised one has no event unless one does.
    pub is_declared: &'a dyn Fn(&str) -> bool,
}

pub(super) struct Stepper<'a> {
    pub rules: Rules<'a>,
    pub selector: Selector<'a>,
    pub memories: &'a mut Memories,
    /// How many of the memories' pairs have their variable already.
    pub pairs_in_use: usize,
    pub budget: Cell<u64>,
}

impl<'a> Stepper<'a> {
    pub(super) fn new(rules: Rules<'a>, memories: &'a mut Memories, budget: Cell<u64>) -> Self {
        let selector = Selector::new(rules.chart, rules.machine);
        Self { rules, selector, pairs_in_use: memories.pairs.len(), memories, budget }
    }

    fn choose(
        &self,
        from: &Situation,
        select: &dyn Fn(&Selector<'a>, &Chooser<'a, '_>) -> Vec<Choice<'a>>,
    ) -> Vec<Choice<'a>> {
        select(
            &self.selector,
            &Chooser { chart: self.rules.chart, active: &from.active, is_whole: true, budget: &self.budget },
        )
    }

    /// Eventless transitions come first, then the queue, and only then events from outside.
    pub(super) fn steps(&mut self, from: &Situation) -> Vec<Step> {
        if from.active.is_done(self.rules.chart, ROOT) {
            return Vec::new();
        }
        let (mut steps, mut staying) = (Vec::new(), Vec::new());
        let eventless = if from.skips_eventless {
            vec![Choice::default()]
        } else {
            self.choose(from, &Selector::eventless)
        };
        for choice in &eventless {
            for step in self.outcomes(from, choice, true) {
                let changes_nothing = step.to.active == from.active
                    && step.to.queue == from.queue
                    && step.updates.iter().all(|action| action.update.is_none());
                if changes_nothing { staying.push(step.conditions) } else { steps.push(step) }
            }
        }
        if staying.is_empty() {
            return steps;
        }
        if from.queue.is_empty() {
            // An unknown guard may come to hold at any time, so only the variables can keep an event out.
            let waits = Condition::Any(staying.into_iter().map(Condition::All).collect());
            let waits = if steps.is_empty() { None } else { without_unknowns(&waits, true) };
            self.add_event_steps(from, waits.as_ref(), &mut steps);
        } else {
            self.add_queue_steps(from, &staying, &mut steps);
        }
        steps
    }

    fn add_queue_steps(&mut self, from: &Situation, staying: &[Vec<Condition>], steps: &mut Vec<Step>) {
        let (event, rest) = (&from.queue[0], Situation { queue: from.queue[1..].to_vec(), ..from.clone() });
        let name = Some(self.selector.name(event).to_owned()).filter(|name| (self.rules.is_declared)(name));
        let choices = self.choose(from, &|selector, chooser| selector.on_raised(chooser, event));
        for conditions in staying {
            let stays = Choice { conditions: conditions.clone(), ..Choice::default() };
            for choice in choices.iter().filter_map(|choice| stays.and(choice)) {
                let outcomes = self.outcomes(&rest, &choice, false);
                steps.extend(outcomes.into_iter().map(|step| Step { event: name.clone(), ..step }));
            }
        }
    }

    fn add_event_steps(&mut self, from: &Situation, waits: Option<&Condition>, steps: &mut Vec<Step>) {
        for event in self.selector.events(&from.active.nodes) {
            let choices = self.choose(from, &|selector, chooser| selector.on_event(chooser, &event));
            for choice in choices.iter().filter(|choice| !choice.taken.is_empty()) {
                for mut step in self.outcomes(from, choice, false) {
                    step.conditions.extend(waits.cloned());
                    step.is_default = !choice.is_guarded && step.conditions.len() == choice.conditions.len();
                    steps.push(Step { event: Some(event.name.clone()), ..step });
                }
            }
        }
    }
}
