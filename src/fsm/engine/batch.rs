//! Successors that wait to be looked up. Looking up many at once lets the cache misses overlap.

use super::NodeId;

pub(super) struct Batch {
    width: usize,
    /// Longer than needed, so that a candidate can be written before it is known to count.
    words: Vec<u64>,
    parents: Vec<NodeId>,
    pub len: usize,
}

impl Batch {
    pub(super) fn new(width: usize) -> Self {
        Self { width, words: Vec::new(), parents: Vec::new(), len: 0 }
    }

    /// Room for `count` more configurations and their parents. Raise `len` to keep them.
    #[inline]
    pub(super) fn spare(&mut self, count: usize) -> (&mut [u64], &mut [NodeId]) {
        let end = self.len + count;
        if self.parents.len() < end {
            self.grow(end);
        }
        (&mut self.words[self.len * self.width..end * self.width], &mut self.parents[self.len..end])
    }

    #[cold]
    fn grow(&mut self, length: usize) {
        let length = length + length / 4;
        self.words.resize(length * self.width, 0);
        self.parents.resize(length, 0);
    }

    pub(super) fn part(&mut self, start: usize, count: usize) -> (&mut [u64], &mut [NodeId]) {
        (&mut self.words[start * self.width..][..count * self.width], &mut self.parents[start..][..count])
    }
}
