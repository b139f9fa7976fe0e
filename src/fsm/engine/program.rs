//! The model compiled to operations on packed configurations.

use std::ops::Range;

use super::NodeId;
use super::batch::Batch;
use super::condition::{CompiledGuard, CompiledGuards, Test};
use super::layout::{Field, Layout};
use super::ranges::{ValueRange, results, value_ranges};
use crate::fsm::guard::{Guard, Interval};
use crate::fsm::model::{Change, Group, Model, STATE, StateId, TransitionId, VariableId};

/// A change to one word.
#[derive(Clone, Copy)]
enum Edit {
    /// Sets some fields and adds to others, all at once.
    Plain { word: usize, keep: u64, add: u64 },
    /// Adds to a folded counter, which stops at the end of its range.
    Saturating { variable: VariableId, amount: i64 },
}

#[derive(Clone)]
struct Move {
    condition: CompiledGuard,
    edits: Range<usize>,
}

/// A move of a one-word configuration with one test and one plain edit. It runs without a branch.
#[derive(Clone, Copy)]
struct FlatMove {
    mask: u64,
    low: u64,
    span: u64,
    keep: u64,
    add: u64,
}

/// The moves of one state, leaving out those that can never fire.
struct Outgoing {
    /// Its part of `order`: first the moves that are not flat, up to `flat_start`, then those that are.
    transitions: Range<usize>,
    flat_start: usize,
    flat: Range<usize>,
}

pub(in crate::fsm) struct Program {
    pub(super) layout: Layout,
    conditions: CompiledGuards,
    edits: Vec<Edit>,
    /// One for each transition.
    moves: Vec<Move>,
    order: Vec<TransitionId>,
    flat: Vec<FlatMove>,
    outgoing: Vec<Outgoing>,
    /// For each variable that can leave its domain, the test that it has not.
    domains: Vec<(VariableId, Test)>,
    kept: Vec<Interval>,
}

impl Program {
    pub(in crate::fsm) fn compile(model: &Model) -> Self {
        let ranges = value_ranges(model);
        let layout = Layout::new(model.states.len(), &ranges);
        let domains = layout.variables.iter().enumerate().filter_map(|(id, field)| {
            let allowed = model.variables[id].domain().intersect(field.range)?;
            (allowed != field.range).then(|| (id, Test::within(field, allowed)))
        });
        let mut program = Self {
            domains: domains.collect(),
            layout,
            conditions: CompiledGuards::default(),
            edits: Vec::new(),
            moves: vec![Move { condition: CompiledGuard::FALSE, edits: 0..0 }; model.transitions.len()],
            order: Vec::new(),
            flat: Vec::new(),
            outgoing: Vec::with_capacity(model.states.len()),
            kept: ranges.iter().map(|range: &ValueRange| range.kept).collect(),
        };
        for group in &model.groups {
            program.compile_group(model, group);
        }
        for state in 0..model.states.len() {
            program.arrange(model.groups_of(state));
        }
        program
    }

    fn compile_group(&mut self, model: &Model, group: &Group) {
        let mut otherwise = None;
        for id in group.transitions() {
            let condition = match model.transitions[id].condition() {
                Some(guard) => self.conditions.compile(&self.layout, [guard].into_iter(), true),
                None => *otherwise.get_or_insert_with(|| match &group.otherwise {
                    Some(guard) => self.conditions.compile(&self.layout, [guard].into_iter(), true),
                    None => self.conditions.compile(&self.layout, model.guards(group), false),
                }),
            };
            self.moves[id] = Move { condition, edits: self.compile_edits(model, group, id) };
        }
    }

    fn compile_edits(&mut self, model: &Model, group: &Group, id: TransitionId) -> Range<usize> {
        let transition = &model.transitions[id];
        let start = self.edits.len();
        self.edits.push(Edit::Plain { word: 0, keep: !self.layout.state.mask, add: transition.to as u64 });
        let mut saturating = Vec::new();
        for effect in &transition.effects {
            let (field, kept) = (self.layout.variables[effect.variable], self.kept[effect.variable]);
            let can_fold = || results(model, group, id, effect).is_some_and(|after| after.hull(kept) != kept);
            match effect.change {
                Change::Set(value) => {
                    self.edit_word(field.word, !field.mask, field.encode(kept.nearest_to(value)))
                }
                Change::Add(amount) if can_fold() => {
                    saturating.push(Edit::Saturating { variable: effect.variable, amount })
                }
                Change::Add(amount) => self.edit_word(field.word, !0, (amount as u64) << field.shift),
            }
        }
        self.edits.append(&mut saturating);
        start..self.edits.len()
    }

    /// Effects come in the order of their fields, so only the last edit can be for the same word.
    fn edit_word(&mut self, word: usize, keep: u64, add: u64) {
        match self.edits.last_mut() {
            Some(Edit::Plain { word: last, keep: kept, add: added }) if *last == word => {
                (*kept, *added) = (*kept & keep, added.wrapping_add(add));
            }
            _ => self.edits.push(Edit::Plain { word, keep, add }),
        }
    }

    fn arrange(&mut self, groups: &[Group]) {
        let (start, first_flat) = (self.order.len(), self.flat.len());
        let mut flat_ids = Vec::new();
        for id in groups.iter().flat_map(Group::transitions) {
            let Move { condition, edits } = self.moves[id].clone();
            match (self.layout.width, self.conditions.single_test(condition), &self.edits[edits]) {
                _ if condition == CompiledGuard::FALSE => {}
                (1, Some(Test { mask, low, span, .. }), &[Edit::Plain { keep, add, .. }]) => {
                    self.flat.push(FlatMove { mask, low, span, keep, add });
                    flat_ids.push(id);
                }
                _ => self.order.push(id),
            }
        }
        let flat_start = self.order.len();
        self.order.append(&mut flat_ids);
        self.outgoing.push(Outgoing {
            transitions: start..self.order.len(),
            flat_start,
            flat: first_flat..self.flat.len(),
        });
    }

    /// Adds every successor of a configuration to the batch, and tells how many moves were tried.
    #[inline(always)]
    pub(super) fn expand(&self, packed: &[u64], node: NodeId, batch: &mut Batch) -> usize {
        let outgoing = &self.outgoing[self.layout.state_of(packed)];
        if outgoing.transitions.start < outgoing.flat_start {
            self.expand_each(
                &self.order[outgoing.transitions.start..outgoing.flat_start],
                packed,
                node,
                batch,
            );
        }
        let flat = &self.flat[outgoing.flat.clone()];
        let (words, parents) = batch.spare(flat.len());
        let (word, mut count) = (packed[0], 0);
        for step in flat {
            words[count] = (word & step.keep).wrapping_add(step.add);
            parents[count] = node;
            count += usize::from((word & step.mask).wrapping_sub(step.low) <= step.span);
        }
        batch.len += count;
        outgoing.transitions.len()
    }

    fn expand_each(&self, transitions: &[TransitionId], packed: &[u64], node: NodeId, batch: &mut Batch) {
        for &transition in transitions {
            if self.fires(transition, packed) {
                let (words, parents) = batch.spare(1);
                self.apply(transition, packed, words);
                parents[0] = node;
                batch.len += 1;
            }
        }
    }

    /// The transitions of a state that are not known never to fire.
    #[inline]
    pub(in crate::fsm) fn transitions_from(&self, state: StateId) -> &[TransitionId] {
        &self.order[self.outgoing[state].transitions.clone()]
    }

    /// Whether a guard that reads no input holds. It may compare the state.
    pub(in crate::fsm) fn satisfies(&self, guard: &Guard, packed: &[u64]) -> bool {
        guard.holds(&|id| if id == STATE { self.state_of(packed) as i64 } else { self.value_of(id, packed) })
    }

    /// Whether a transition can fire, given a configuration of its state that is within all bounds.
    #[inline]
    pub(in crate::fsm) fn fires(&self, transition: TransitionId, packed: &[u64]) -> bool {
        self.conditions.holds(self.moves[transition].condition, packed)
    }

    #[inline]
    pub(super) fn apply(&self, transition: TransitionId, packed: &[u64], result: &mut [u64]) {
        match result {
            [word] => *word = packed[0],
            _ => result.copy_from_slice(packed),
        }
        for edit in &self.edits[self.moves[transition].edits.clone()] {
            match *edit {
                Edit::Plain { word, keep, add } => result[word] = (result[word] & keep).wrapping_add(add),
                Edit::Saturating { variable, amount } => {
                    let field = &self.layout.variables[variable];
                    let value = field.range.nearest_to(field.read(result) + amount);
                    result[field.word] = result[field.word] & !field.mask | field.encode(value);
                }
            }
        }
    }

    /// Whether a variable is outside its bounds, or past the exact integers. Nothing fires from there.
    #[inline]
    pub(in crate::fsm) fn is_outside(&self, packed: &[u64]) -> bool {
        self.domains.iter().any(|(_, test)| !test.passes(packed))
    }

    /// The variables that some step might take outside their domain.
    pub(in crate::fsm) fn may_leave_domain(&self) -> impl Iterator<Item = VariableId> {
        self.domains.iter().map(|(variable, _)| *variable)
    }

    /// Whether no bound, guard or fold is known to stop a variable short of the end of the exact integers.
    pub(in crate::fsm) fn has_no_end(&self, variable: VariableId) -> bool {
        self.layout.variables[variable].range.hull(Interval::EXACT) != Interval::EXACT
    }

    #[inline]
    pub(in crate::fsm) fn state_of(&self, packed: &[u64]) -> StateId {
        self.layout.state_of(packed)
    }

    /// The value as stored, which for a folded counter may stand for all those beyond it.
    #[inline]
    pub(in crate::fsm) fn value_of(&self, variable: VariableId, packed: &[u64]) -> i64 {
        self.layout.variables[variable].read(packed)
    }

    /// The values that are stored as themselves, and at each end the one that stands for all beyond.
    pub(in crate::fsm) fn kept_values(&self, variable: VariableId) -> Interval {
        self.kept[variable]
    }

    /// For each word, the bits of the state and of these variables.
    pub(in crate::fsm) fn mask_of(&self, variables: impl Iterator<Item = VariableId>) -> Vec<u64> {
        let mut mask = vec![0; self.layout.width];
        let fields = variables.map(|variable| &self.layout.variables[variable]).chain([&self.layout.state]);
        fields.for_each(|field: &Field| mask[field.word] |= field.mask);
        mask
    }
}
