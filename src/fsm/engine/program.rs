//! The model's commands compiled to operations on packed configurations. A simple command becomes a few tests and
//! edits of whole words. Any other has its statements run, in [`moves`](super::moves).

use std::ops::Range;
use std::sync::Arc;

use super::NodeId;
use super::batch::Batch;
use super::condition::{CompiledGuard, CompiledGuards, Predicate, Test};
use super::layout::{Layout, Packed};
use super::ranges::{results, value_ranges};
use crate::fsm::commands::{Command, CommandId, Joint};
use crate::fsm::expression::Expression;
use crate::fsm::guard::{Guard, Interval};
use crate::fsm::model::{Change, Model, StateId, Statement, VariableId};

/// A change to one word.
#[derive(Clone, Copy)]
enum Edit {
    /// Sets some fields and adds to others, all at once.
    Plain { word: usize, keep: u64, add: u64 },
    /// Adds to a folded counter, which stops at the end of its range.
    Saturating { variable: VariableId, amount: i64 },
}

#[derive(Clone)]
struct CompiledCommand {
    condition: CompiledGuard,
    /// Empty for a command that is not simple, whose statements are run instead.
    edits: Range<usize>,
}

/// A command on a one-word configuration with one test and one plain edit. It runs without a branch.
#[derive(Clone, Copy)]
struct FlatCommand {
    mask: u64,
    low: u64,
    span: u64,
    keep: u64,
    add: u64,
}

/// The commands of one state, leaving out those that can never fire.
struct Outgoing {
    /// Its part of `order`: first the commands that are not flat, up to `flat_start`, then those that are.
    commands: Range<usize>,
    flat_start: usize,
    flat: Range<usize>,
    /// The work of trying them all: 1 for a simple command, and more for a large one.
    work: usize,
}

pub(in crate::fsm) struct Program<'a> {
    pub model: &'a Model,
    pub(super) layout: Layout,
    pub(super) has_several_machines: bool,
    /// The bits of the first machine's state, which the search reads for every configuration.
    state_mask: u64,
    conditions: CompiledGuards,
    edits: Vec<Edit>,
    /// One for each command that is no part of a joint step.
    commands: Vec<CompiledCommand>,
    order: Vec<CommandId>,
    flat: Vec<FlatCommand>,
    outgoing: Vec<Outgoing>,
    /// For each variable that can leave its domain, the test that it has not.
    domains: Vec<(VariableId, Test)>,
    pub(super) kept: Vec<Interval>,
    /// The work of trying all joint steps.
    pub(super) joint_work: usize,
}

/// A host gets control back after so much work, which therefore has to grow with the size of expressions.
fn work_of(command: &Command) -> usize {
    if command.is_simple {
        return 1;
    }
    let expressions = command.statements.iter().flat_map(Statement::expressions);
    1 + (command.condition.size()
        + command.statements.len()
        + expressions.map(Expression::size).sum::<usize>())
        / 4
}

impl<'a> Program<'a> {
    pub(in crate::fsm) fn compile(model: &'a Model) -> Self {
        let ranges = value_ranges(model);
        let layout = Layout::new(&ranges);
        let domains = layout.variables.iter().enumerate().filter_map(|(id, field)| {
            let allowed = model.variables[id].domain().intersect(field.range)?;
            (allowed != field.range).then(|| (id, Test::within(field, allowed)))
        });
        let mut program = Self {
            model,
            domains: domains.collect(),
            has_several_machines: model.machines.len() > 1,
            state_mask: layout.variables[0].mask,
            layout,
            conditions: CompiledGuards::default(),
            edits: Vec::new(),
            commands: Vec::new(),
            order: Vec::new(),
            flat: Vec::new(),
            outgoing: Vec::with_capacity(model.states.len()),
            joint_work: model
                .joints
                .iter()
                .flat_map(Joint::commands)
                .map(|id| work_of(&model.commands[id]))
                .sum(),
            kept: ranges.iter().map(|range| range.kept).collect(),
        };
        for state in &model.states {
            for id in state.commands.clone() {
                program.compile_command(id);
            }
            program.arrange(state.commands.clone());
        }
        program
    }

    fn compile_command(&mut self, id: CommandId) {
        let commands = &self.model.commands;
        // The defaults of a group follow each other, and share one condition.
        let condition = match self.commands.last() {
            Some(last) if Arc::ptr_eq(&commands[id - 1].condition, &commands[id].condition) => last.condition,
            _ => self.conditions.compile(&self.layout, &commands[id].condition),
        };
        let edits = if commands[id].is_simple { self.compile_edits(&commands[id]) } else { 0..0 };
        self.commands.push(CompiledCommand { condition, edits });
    }

    fn compile_edits(&mut self, command: &Command) -> Range<usize> {
        let start = self.edits.len();
        // The first update is of a machine's state, which is in this word.
        let word = command.updates().next().map_or(0, |first| self.layout.variables[first.variable].word);
        self.edits.push(Edit::Plain { word, keep: !0, add: 0 });
        let (model, mut saturating) = (self.model, Vec::new());
        for update in command.updates() {
            let (field, kept) = (self.layout.variables[update.variable], self.kept[update.variable]);
            let can_fold = || results(model, command, update).is_some_and(|after| after.hull(kept) != kept);
            match update.change {
                Change::Set(value) => {
                    self.edit_word(field.word, !field.mask, field.encode(kept.nearest_to(value)))
                }
                Change::Add(amount) if can_fold() => {
                    saturating.push(Edit::Saturating { variable: update.variable, amount })
                }
                Change::Add(amount) => self.edit_word(field.word, !0, (amount as u64) << field.shift),
            }
        }
        self.edits.append(&mut saturating);
        start..self.edits.len()
    }

    /// Updates come in the order of their fields, so only the last edit can be for the same word.
    fn edit_word(&mut self, word: usize, keep: u64, add: u64) {
        match self.edits.last_mut() {
            Some(Edit::Plain { word: last, keep: kept, add: added }) if *last == word => {
                (*kept, *added) = (*kept & keep, added.wrapping_add(add));
            }
            _ => self.edits.push(Edit::Plain { word, keep, add }),
        }
    }

    fn arrange(&mut self, commands: Range<CommandId>) {
        let (start, first_flat) = (self.order.len(), self.flat.len());
        let mut flat_ids = Vec::new();
        for id in commands {
            let CompiledCommand { condition, edits } = self.commands[id].clone();
            match (self.layout.width, self.conditions.single_test(condition), &self.edits[edits]) {
                _ if condition == CompiledGuard::FALSE => {}
                (1, Some(Test { mask, low, span, .. }), &[Edit::Plain { keep, add, .. }]) => {
                    self.flat.push(FlatCommand { mask, low, span, keep, add });
                    flat_ids.push(id);
                }
                _ => self.order.push(id),
            }
        }
        let flat_start = self.order.len();
        self.order.append(&mut flat_ids);
        let work = self.order[start..].iter().map(|&id| work_of(&self.model.commands[id])).sum();
        self.outgoing.push(Outgoing {
            commands: start..self.order.len(),
            flat_start,
            flat: first_flat..self.flat.len(),
            work,
        });
    }

    /// Adds to the batch every successor by a command of one state, and tells how much work that was.
    #[inline(always)]
    pub(super) fn expand(&self, state: StateId, packed: &[u64], node: NodeId, batch: &mut Batch) -> usize {
        let outgoing = &self.outgoing[state];
        if outgoing.commands.start < outgoing.flat_start {
            self.expand_each(&self.order[outgoing.commands.start..outgoing.flat_start], packed, node, batch);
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
        outgoing.work
    }

    fn expand_each(&self, commands: &[CommandId], packed: &[u64], node: NodeId, batch: &mut Batch) {
        for &command in commands {
            let end = self.conditions.follow(self.commands[command].condition, self.view(packed));
            if end != CompiledGuard::FALSE {
                let (words, parents) = batch.spare(1);
                self.apply(command, end, packed, words);
                parents[0] = node;
                batch.len += 1;
            }
        }
    }

    /// The commands of a state that are not known never to fire.
    #[inline]
    pub(super) fn commands_from(&self, state: StateId) -> &[CommandId] {
        &self.order[self.outgoing[state].commands.clone()]
    }

    pub(super) fn work_in(&self, state: StateId) -> usize {
        self.outgoing[state].work
    }

    /// Whether a command can fire, given a configuration of its state that is within all bounds.
    /// One whose condition has a fault fires, to a configuration that says so.
    #[inline]
    pub(in crate::fsm) fn fires(&self, command: CommandId, packed: &[u64]) -> bool {
        self.conditions.follow(self.commands[command].condition, self.view(packed)) != CompiledGuard::FALSE
    }

    /// Like [`Self::fires`], and writes the successor if there is one.
    #[inline]
    pub(super) fn try_command(&self, command: CommandId, packed: &[u64], result: &mut [u64]) -> bool {
        let end = self.conditions.follow(self.commands[command].condition, self.view(packed));
        if end != CompiledGuard::FALSE {
            self.apply(command, end, packed, result);
        }
        end != CompiledGuard::FALSE
    }

    /// `end` is where the command's condition ended.
    #[inline]
    fn apply(&self, command: CommandId, end: CompiledGuard, packed: &[u64], result: &mut [u64]) {
        let edits = &self.edits[self.commands[command].edits.clone()];
        if edits.is_empty() {
            if end == CompiledGuard::FAULT {
                self.fail(packed, result);
            } else {
                self.run(&[command], packed, result);
            }
            return;
        }
        match result {
            [word] => *word = packed[0],
            _ => result.copy_from_slice(packed),
        }
        for edit in edits {
            match *edit {
                Edit::Plain { word, keep, add } => result[word] = (result[word] & keep).wrapping_add(add),
                Edit::Saturating { variable, amount } => {
                    let field = &self.layout.variables[variable];
                    field.write(result, field.range.nearest_to(field.read(result) + amount));
                }
            }
        }
    }

    /// Whether a variable is outside its bounds or past the exact integers, or a step has had a fault.
    /// Nothing fires from there.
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
        let (range, domain) =
            (self.layout.variables[variable].range, self.model.variables[variable].domain());
        let exact = Interval::EXACT;
        (range.low < exact.low && domain.low == exact.low)
            || (range.high > exact.high && domain.high == exact.high)
    }

    #[inline]
    pub(in crate::fsm) fn view<'p>(&'p self, words: &'p [u64]) -> Packed<'p> {
        Packed { layout: &self.layout, words }
    }

    /// Compiles a condition that reads no input.
    pub(in crate::fsm) fn predicate(&self, guard: &Guard) -> Predicate<'_> {
        Predicate::new(&self.layout, guard)
    }

    /// The state of the first machine.
    #[inline]
    pub(super) fn first_state(&self, packed: &[u64]) -> StateId {
        (packed[0] & self.state_mask) as StateId
    }

    /// The state of each machine.
    #[inline]
    pub(in crate::fsm) fn states(&self, packed: &[u64]) -> impl Iterator<Item = StateId> {
        let machines = self.model.machines.iter().zip(&self.layout.variables);
        machines.map(move |(machine, field)| machine.states.start + field.read(packed) as usize)
    }

    /// The values that are stored as themselves, and at each end the one that stands for all beyond.
    pub(in crate::fsm) fn kept_values(&self, variable: VariableId) -> Interval {
        self.kept[variable]
    }

    /// For each word, the bits of these variables.
    pub(in crate::fsm) fn mask_of(&self, variables: impl Iterator<Item = VariableId>) -> Vec<u64> {
        let mut mask = vec![0; self.layout.width];
        for field in variables.map(|variable| &self.layout.variables[variable]) {
            mask[field.word] |= field.mask;
        }
        mask
    }
}
