//! The one breadth-first search that all checks share.

use std::cell::OnceCell;

use super::batch::Batch;
use super::graph::Numbering;
use super::layout::Packed;
use super::memory::{Limit, Memory};
use super::moves::Cursor;
use super::program::Program;
use super::seen::Seen;
use super::store::Store;
use super::{NodeId, STRIDE};
use crate::fsm::commands::Move;
use crate::fsm::model::{Model, StateId, TransitionId};
use crate::fsm::step::Configuration;
use crate::util::job::Pace;

/// Enough successors for their cache misses to overlap, and few enough to stay in the first-level cache.
const BATCH_WORDS: usize = 1024;
/// Bounds a batch's work where few moves fire.
const BATCH_WORK: usize = 1 << 14;

/// What the host must have left after the search: this much, and some for each state and transition.
const HEADROOM_BYTES: usize = 1 << 20;
const HEADROOM_BYTES_PER_PART: usize = 64;

const NONE: NodeId = NodeId::MAX;

/// The configurations that were reached.
pub(in crate::fsm) struct Space<'a> {
    pub program: Program<'a>,
    pub(super) store: Store,
    pub(super) seen: Seen,
    pub(super) memory: Memory,
    pub(super) numbering: OnceCell<Result<Numbering, Limit>>,
    first_in_state: Vec<NodeId>,
    first_stuck_in_state: Vec<NodeId>,
    /// Whether some configuration has a variable outside its domain.
    pub has_outside: bool,
    /// What kept a reachable configuration from being stored, if anything did.
    pub truncated_by: Option<Limit>,
    /// The most configurations to store, and what sets that number.
    capacity: (usize, Limit),
}

impl<'a> Space<'a> {
    pub(in crate::fsm) async fn search(
        model: &'a Model,
        max_states: usize,
        max_memory: u64,
        pace: &Pace,
    ) -> Self {
        let program = Program::compile(model);
        let width = program.layout.width;
        let mut batch = Batch::new(width);
        batch.spare(1).0.copy_from_slice(&program.layout.pack(&model.initial_values()));
        batch.len = 1;
        let parts = model.states.len() + model.transitions.len();
        let mut space = Self {
            store: Store::new(width, max_memory),
            seen: Seen::new(&program.layout),
            memory: Memory::new(max_memory, HEADROOM_BYTES + parts * HEADROOM_BYTES_PER_PART),
            program,
            numbering: OnceCell::new(),
            first_in_state: vec![NONE; model.states.len()],
            first_stuck_in_state: vec![NONE; model.states.len()],
            has_outside: false,
            truncated_by: None,
            capacity: (max_states, Limit::States),
        };
        space.admit(&mut batch);
        let mut next = 0;
        pace.enter("search");
        while next < space.len() {
            let work = space.advance(&mut next, &mut batch);
            pace.show(next, max_states);
            pace.show_configurations(space.len());
            pace.spend(work).await;
        }
        space
    }

    /// Expands configurations from `next` on for a while, and tells how much work that was.
    fn advance(&mut self, next: &mut usize, batch: &mut Batch) -> usize {
        let mut work = 0;
        while *next < self.len() && work < BATCH_WORK {
            work += self.expand(next, batch);
            self.admit(batch);
        }
        work
    }

    /// Fills the batch. The hot loops are functions of their own, here and in the other passes: V8 swaps in
    /// optimised code only when a function is entered, and allocates registers badly in a large one.
    #[inline(never)]
    fn expand(&mut self, next: &mut usize, batch: &mut Batch) -> usize {
        let program = &self.program;
        let width = program.layout.width;
        let full = BATCH_WORDS.div_ceil(width);
        let (mut node, mut work) = (*next as NodeId, 0);
        for packed in self.store.run(*next, STRIDE).chunks_exact(width) {
            let state = program.first_state(packed);
            if self.first_in_state[state] == NONE {
                self.first_in_state[state] = node;
            }
            if program.has_several_machines {
                for state in program.states(packed) {
                    self.first_in_state[state] = self.first_in_state[state].min(node);
                }
            }
            let before = batch.len;
            let is_stuck = if program.is_outside(packed) {
                self.has_outside = true;
                false
            } else if self.truncated_by.is_some() {
                // No successor can be stored any more, so all that matters is whether there is one.
                let (has_step, tried) = program.has_step(packed);
                work += tried;
                !has_step
            } else {
                work += program.expand(state, packed, node, batch) * width;
                if program.has_several_machines {
                    work += program.expand_others(packed, node, batch) * width;
                }
                batch.len == before
            };
            if is_stuck {
                self.first_stuck_in_state[state] = self.first_stuck_in_state[state].min(node);
            }
            node += 1;
            if batch.len >= full || work >= BATCH_WORK {
                break;
            }
        }
        work + node as usize - std::mem::replace(next, node as usize)
    }

    /// Stores the new configurations of a batch, as far as the limits allow, and empties it.
    fn admit(&mut self, batch: &mut Batch) {
        let mut done = 0;
        let total = std::mem::take(&mut batch.len);
        while done < total && self.truncated_by.is_none() {
            let room = self.make_room();
            let count = if room == 0 { total - done } else { room.min(total - done) };
            let (words, parents) = batch.part(done, count);
            if room > 0 {
                self.seen.admit(words, parents, &mut self.store);
            } else if words
                .chunks(self.program.layout.width)
                .any(|packed| self.seen.find(packed, &self.store).is_none())
            {
                self.truncated_by = Some(self.capacity.1);
            }
            done += count;
        }
    }

    fn make_room(&mut self) -> usize {
        let len = self.len();
        if len == self.capacity.0 {
            return 0;
        }
        let in_store = self.store.make_room(&mut self.memory);
        match in_store.and_then(|room| Ok(room.min(self.seen.make_room(len, &mut self.memory)?))) {
            Ok(room) => room.min(self.capacity.0 - len),
            Err(limit) => {
                self.capacity = (len, limit);
                0
            }
        }
    }

    #[inline]
    pub(in crate::fsm) fn len(&self) -> usize {
        self.store.len()
    }

    #[inline]
    pub(in crate::fsm) fn packed(&self, node: NodeId) -> &[u64] {
        self.store.get(node)
    }

    #[inline]
    pub(in crate::fsm) fn values(&self, node: NodeId) -> Packed<'_> {
        self.program.view(self.packed(node))
    }

    /// A configuration on plain values. A folded counter has the value that it is stored as.
    pub(in crate::fsm) fn unpacked(&self, node: NodeId) -> Configuration {
        Configuration {
            values: self.program.layout.variables.iter().map(|field| field.read(self.packed(node))).collect(),
        }
    }

    /// The transitions that fire in a step out of a node.
    pub(in crate::fsm) fn transitions_of(
        &self,
        node: NodeId,
        step: Move,
    ) -> impl Iterator<Item = TransitionId> {
        let (model, commands) = (self.program.model, self.program.commands_of(step, self.packed(node)));
        commands.flat_map(|command| model.commands[command].transitions())
    }

    /// Whether it has every reachable configuration, and knows what follows each.
    pub(super) fn is_complete(&self) -> bool {
        self.truncated_by.is_none() && !self.has_outside
    }

    /// The nearest configuration that is within all bounds and in which nothing can fire.
    pub(super) fn first_dead_end(&self) -> Option<NodeId> {
        self.first_stuck_in_state.iter().copied().min().filter(|&node| node != NONE)
    }

    /// The configuration from which the search first got to this one.
    pub(in crate::fsm) fn parent(&self, node: NodeId) -> NodeId {
        self.store.parent(node)
    }

    /// The nearest configuration in a state.
    pub(in crate::fsm) fn first_in(&self, state: StateId) -> Option<NodeId> {
        Some(self.first_in_state[state]).filter(|&node| node != NONE)
    }

    /// For a state of the first machine, the nearest configuration in it that is within all bounds and in which nothing can fire.
    pub(in crate::fsm) fn first_stuck_in(&self, state: StateId) -> Option<NodeId> {
        Some(self.first_stuck_in_state[state]).filter(|&node| node != NONE)
    }

    /// The steps of a shortest run to a configuration.
    pub(in crate::fsm) fn run_to(&self, mut node: NodeId) -> Vec<Move> {
        let mut run = Vec::new();
        let mut successor = vec![0; self.program.layout.width];
        while node != 0 {
            let parent = self.store.parent(node);
            let mut cursor = Cursor::default();
            while let Some(step) = self.program.next_move(self.packed(parent), &mut cursor, &mut successor) {
                if successor == self.packed(node) {
                    run.push(step);
                    break;
                }
            }
            node = parent;
        }
        run.reverse();
        run
    }
}
