//! Where an instance may be: the configurations that fit its lines so far.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use foldhash::fast::FixedState;

use super::monitors::Memory;
use crate::fsm::step::Configuration;

/// The end of a run that fits.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Candidate {
    pub configuration: Configuration,
    /// One for each monitor.
    pub memories: Vec<Memory>,
}

impl Candidate {
    /// About what it takes in memory, and the same on every host.
    pub(super) fn bytes(&self) -> u64 {
        self.configuration.bytes() + 24 + 32 * self.memories.len() as u64
    }
}

/// Sorted, and never empty. Instances share a set, so its hash is worked out once.
pub(super) struct Candidates {
    pub all: Vec<Candidate>,
    /// None of them allows a further line.
    pub has_ended: bool,
    /// The monitors that each of the runs has broken, and those that only some have.
    pub broken: Vec<usize>,
    pub doubted: Vec<usize>,
    hash: u64,
    /// The size of all the sets that are alive.
    total_bytes: Rc<Cell<u64>>,
}

impl Candidates {
    pub(super) fn new(all: Vec<Candidate>, has_ended: bool, total_bytes: &Rc<Cell<u64>>) -> Self {
        let (mut broken, mut doubted) = (Vec::new(), Vec::new());
        for monitor in 0..all[0].memories.len() {
            match all.iter().filter(|candidate| candidate.memories[monitor] == Memory::Broken).count() {
                0 => {}
                count if count == all.len() => broken.push(monitor),
                _ => doubted.push(monitor),
            }
        }
        let hash = FixedState::default().hash_one(&all);
        let set = Self { all, has_ended, broken, doubted, hash, total_bytes: total_bytes.clone() };
        total_bytes.set(total_bytes.get() + set.bytes());
        set
    }

    pub(super) fn bytes(&self) -> u64 {
        100 + self.all.len() as u64 * self.all[0].bytes()
    }
}

impl Drop for Candidates {
    fn drop(&mut self) {
        self.total_bytes.set(self.total_bytes.get() - self.bytes());
    }
}

impl PartialEq for Candidates {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && self.all == other.all
    }
}

impl Eq for Candidates {}

impl Hash for Candidates {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}
