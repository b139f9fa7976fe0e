//! The one breadth-first search that all checks share.

use std::cell::OnceCell;

use super::batch::Batch;
use super::graph::Numbering;
use super::memory::{Limit, Memory};
use super::program::Program;
use super::seen::Seen;
use super::store::Store;
use super::{NodeId, STRIDE};
use crate::fsm::model::{Model, StateId, TransitionId};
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
pub(in crate::fsm) struct Space {
    pub program: Program,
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

impl Space {
    pub(in crate::fsm) async fn search(
        model: &Model,
        max_states: usize,
        max_memory: u64,
        pace: &Pace,
    ) -> Self {
        let program = Program::compile(model);
        let width = program.layout.width;
        let mut batch = Batch::new(width);
        batch.spare(1).0.copy_from_slice(&program.layout.pack(model.init, &model.initial_values()));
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
            let state = program.state_of(packed);
            if self.first_in_state[state] == NONE {
                self.first_in_state[state] = node;
            }
            let before = batch.len;
            let is_stuck = if program.is_outside(packed) {
                self.has_outside = true;
                false
            } else if self.truncated_by.is_some() {
                // No successor can be stored any more, so all that matters is whether there is one.
                let transitions = program.transitions_from(state);
                let first = transitions.iter().position(|&transition| program.fires(transition, packed));
                work += first.unwrap_or(transitions.len());
                first.is_none()
            } else {
                work += program.expand(packed, node, batch) * width;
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
    pub(in crate::fsm) fn state_of(&self, node: NodeId) -> StateId {
        self.program.state_of(self.packed(node))
    }

    /// The nearest configuration in a state.
    pub(in crate::fsm) fn first_in(&self, state: StateId) -> Option<NodeId> {
        Some(self.first_in_state[state]).filter(|&node| node != NONE)
    }

    /// The nearest configuration in a state that is within all bounds and in which nothing can fire.
    pub(in crate::fsm) fn first_stuck_in(&self, state: StateId) -> Option<NodeId> {
        Some(self.first_stuck_in_state[state]).filter(|&node| node != NONE)
    }

    /// The transitions of a shortest run to a configuration.
    pub(in crate::fsm) fn run_to(&self, mut node: NodeId) -> Vec<TransitionId> {
        let mut run = Vec::new();
        let mut successor = vec![0; self.program.layout.width];
        while node != 0 {
            let parent = self.store.parent(node);
            let before = self.packed(parent);
            let leads_here = |&&transition: &&TransitionId| {
                self.program.fires(transition, before) && {
                    self.program.apply(transition, before, &mut successor);
                    successor == self.packed(node)
                }
            };
            run.extend(self.program.transitions_from(self.state_of(parent)).iter().find(leads_here));
            node = parent;
        }
        run.reverse();
        run
    }
}
