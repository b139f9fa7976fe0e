//! Where the selected transitions lead, and what they do to the variables and to the queue.

use std::cell::Cell;

use super::memory::{Memory, Recalled};
use super::microstep::{Happening, Microstep, TransitionId};
use super::steps::{Rules, Situation, Step, Stepper};
use super::updates::action;
use crate::fsm::notation::action::{Action, Update};
use crate::fsm::notation::active::Active;
use crate::fsm::notation::chart::{Chart, NodeId, ROOT};
use crate::fsm::notation::choices::Choice;
use crate::fsm::notation::condition::Condition;
use crate::fsm::notation::flatten::WORK_PER_TRANSITION;
use crate::fsm::notation::xstate::statechart::{Effect, EffectId};
use crate::source::Span;

impl<'a> Stepper<'a> {
    fn microstep<'m>(&'m self, from: &Situation, recalled: &'m Recalled) -> Microstep<'m> {
        let Rules { chart, machine, .. } = self.rules;
        let (nodes, budget) = (from.active.nodes.clone(), &self.budget);
        Microstep {
            chart,
            machine,
            memories: self.memories,
            recalled,
            budget,
            nodes,
            happenings: Vec::new(),
            missing: Cell::new(None),
        }
    }

    /// The step that enters a state from outside the machine.
    pub(super) fn start_in(&mut self, id: NodeId) -> Step {
        let from = Situation::default();
        let mut microstep = self.microstep(&from, &[]);
        microstep.start_in(id);
        let is_done = microstep.is_done(ROOT);
        let Microstep { nodes, happenings, .. } = microstep;
        self.step(&from, nodes, &happenings, is_done)
    }

    /// The step for a choice. If it depends on memories, there is one for each of their values.
    pub(super) fn outcomes(
        &mut self,
        from: &Situation,
        choice: &Choice<'a>,
        is_eventless: bool,
    ) -> Vec<Step> {
        let Rules { chart, machine, .. } = self.rules;
        // A finding about the guard belongs at an arrow that has one.
        let guarded = choice.taken.iter().find(|(_, arrow)| arrow.label.guard.is_some());
        let in_state = from.active.leaves(chart).next().map_or(Span::default(), |id| chart.nodes[id].span);
        let [span, guard_span] = guarded
            .or(choice.taken.first())
            .map_or([in_state; 2], |(_, arrow)| [arrow.span, arrow.label.guard_span]);
        let selected =
            Vec::from_iter(choice.taken.iter().map(|&(leaf, arrow)| (leaf, self.selector.id(arrow))));
        let (mut steps, mut pending) = (Vec::new(), vec![Vec::new()]);
        while let Some(recalled) = pending.pop() {
            if self.budget.get() == 0 {
                break;
            }
            let mut microstep = self.microstep(from, &recalled);
            let mut new_pairs = Vec::new();
            let mut transitions = distinct(&selected);
            if is_eventless && !self.rules.is_loose && self.does_order_matter(&microstep, &transitions) {
                transitions = distinct(&self.in_order_of_entry(&microstep, &selected, &mut new_pairs));
            }
            let transitions = microstep.without_conflicts(&transitions);
            microstep.take(&transitions);
            let is_done = microstep.is_done(ROOT);
            let Microstep { nodes, happenings, missing, .. } = microstep;
            self.memories.pairs.extend(new_pairs);
            if !selected.is_empty() {
                self.budget.set(self.budget.get().saturating_sub(WORK_PER_TRANSITION));
            }
            if let Some(memory) = missing.get() {
                let values = (0..=self.memories.greatest_value(memory)).rev();
                pending.extend(values.map(|value| [&recalled[..], &[(memory, value)]].concat()));
                continue;
            }
            let mut step = Step {
                span,
                guard_span,
                conditions: choice.conditions.clone(),
                ..self.step(from, nodes, &happenings, is_done)
            };
            step.to.skips_eventless &= is_eventless;
            let is_recalled = |&(memory, value): &(Memory, usize)| {
                Condition::Compare(memory.name(chart, machine), "==", value.into())
            };
            step.conditions.extend(recalled.iter().map(is_recalled));
            steps.push(step);
        }
        steps
    }

    fn does_order_matter(&self, microstep: &Microstep, transitions: &[TransitionId]) -> bool {
        let Rules { machine, updates, .. } = self.rules;
        let is_felt = |&effect: &EffectId| {
            !updates[effect].is_empty() || matches!(machine.effects[effect], Effect::Raise(..))
        };
        let acts = |&&(id, position): &&TransitionId| {
            machine.states[id].transitions[position].effects.iter().any(is_felt)
        };
        transitions.iter().filter(acts).count() > 1
            || microstep.without_conflicts(transitions).len() < transitions.len()
    }

    /// Sorts transitions by when the leaves that select them were entered. A pair that is not remembered yet is noted.
    fn in_order_of_entry(
        &self,
        microstep: &Microstep,
        selected: &[(NodeId, TransitionId)],
        new_pairs: &mut Vec<(NodeId, NodeId)>,
    ) -> Vec<(NodeId, TransitionId)> {
        let mut sorted = Vec::<(NodeId, TransitionId)>::new();
        for &(leaf, transition) in selected {
            let mut position = sorted.len();
            for &(earlier, _) in &sorted {
                microstep.spend(self.memories.pairs.len());
                if !self.memories.pairs.contains(&(earlier, leaf)) {
                    new_pairs.push((earlier, leaf));
                }
            }
            let is_later = |earlier: NodeId| {
                self.memories.pairs[..self.pairs_in_use].contains(&(earlier, leaf))
                    && microstep.recall(Memory::Order(earlier, leaf)) == 1
            };
            while position > 0 && is_later(sorted[position - 1].0) {
                position -= 1;
            }
            sorted.insert(position, (leaf, transition));
        }
        sorted
    }

    /// What some happenings do to the variables and to the queue.
    fn step(
        &mut self,
        from: &Situation,
        nodes: Vec<NodeId>,
        happenings: &[Happening],
        is_done: bool,
    ) -> Step {
        let Rules { chart, machine, updates, is_loose, .. } = self.rules;
        let (mut step, mut raised) = (Step::default(), Vec::new());
        let remember = |memory: Memory, value: usize, span| {
            action(Update::Constant(memory.name(chart, machine), "set", value.into()), span)
        };
        // Otherwise XState keeps its list of active states, with their order.
        let has_moved =
            nodes != from.active.nodes || happenings.iter().any(|it| matches!(it, Happening::Recorded(..)));
        let mut has_assigned = false;
        for happening in happenings {
            let mut effects = &[][..];
            step.updates
                .extend(actions_of(chart, happening).iter().filter(|action| action.mark.is_some()).cloned());
            match *happening {
                Happening::Recorded(history, ref record) if machine.histories[history].is_used => {
                    let value = self.memories.value_of(history, record);
                    step.updates.push(remember(
                        Memory::History(history),
                        value,
                        machine.histories[history].span,
                    ));
                }
                Happening::Recorded(..) => {}
                Happening::Exited(id) => effects = &machine.states[id].exit,
                Happening::Took((id, position)) => {
                    effects = &machine.states[id].transitions[position].effects
                }
                Happening::Started(id) => effects = &machine.states[id].initial_effects,
                Happening::Finished(id) => raised.push(machine.states[id].done_event()),
                Happening::Entered(id) => {
                    effects = &machine.states[id].entry;
                    for &(one, other) in &self.memories.pairs[..self.pairs_in_use] {
                        if has_moved && (id == one || id == other) {
                            step.updates.push(remember(
                                Memory::Order(one, other),
                                usize::from(id == one),
                                chart.nodes[id].span,
                            ));
                        }
                    }
                }
            }
            self.budget
                .set(self.budget.get().saturating_sub((effects.len() + self.pairs_in_use / 16) as u64));
            for &effect in effects {
                step.updates.extend_from_slice(&updates[effect]);
                match &machine.effects[effect] {
                    Effect::Assign(..) => has_assigned = true,
                    Effect::Raise(event, _) if !is_loose => raised.push(event.clone()),
                    Effect::Raise(..) => {}
                }
            }
        }
        raised.retain(|event| self.selector.is_handled(event) && !(is_loose && from.queue.contains(event)));
        let queue = if is_done { Vec::new() } else { [&from.queue[..], &raised].concat() };
        let skips_eventless = !has_moved && !has_assigned && !queue.is_empty();
        let mut active = Active { nodes };
        step.is_inconsistent = !active.is_consistent(chart);
        if step.is_inconsistent {
            active.enter(chart, &active.nodes.clone());
        }
        Step { to: Situation { active, queue, skips_eventless }, ..step }
    }
}

/// The chart's own actions for a happening. Those with a mark are a cost, a weight or the use of a resource.
fn actions_of<'c>(chart: &'c Chart, happening: &Happening) -> &'c [Action] {
    match *happening {
        Happening::Exited(id) => &chart.nodes[id].exit,
        Happening::Took((id, position)) => &chart.nodes[id].arrows[position].label.actions,
        Happening::Entered(id) => &chart.nodes[id].entry,
        _ => &[],
    }
}

/// The transitions that some states select, each once.
fn distinct(selected: &[(NodeId, TransitionId)]) -> Vec<TransitionId> {
    let mut transitions = Vec::new();
    for (_, transition) in selected {
        if !transitions.contains(transition) {
            transitions.push(*transition);
        }
    }
    transitions
}
