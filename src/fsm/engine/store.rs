//! The configurations reached, in the order of the search, each with its parent.
//!
//! It grows a page at a time. A vector that doubled would leave its old copies behind in wasm memory,
//! which never shrinks.

use super::NodeId;
use super::memory::{Limit, Memory};

const WORDS_PER_PAGE: usize = 1 << 14;

struct Page {
    words: Vec<u64>,
    parents: Vec<NodeId>,
}

pub(super) struct Store {
    width: usize,
    /// A page holds `1 << page_bits` configurations.
    page_bits: u32,
    pages: Vec<Page>,
    len: usize,
}

impl Store {
    pub(super) fn new(width: usize, budget: u64) -> Self {
        let words = (budget / 256).min(WORDS_PER_PAGE as u64) as usize;
        Self { width, page_bits: (words / width).max(1).ilog2(), pages: Vec::new(), len: 0 }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn get(&self, node: NodeId) -> &[u64] {
        let (page, offset) = self.place(node as usize);
        &self.pages[page].words[offset * self.width..][..self.width]
    }

    pub(super) fn parent(&self, node: NodeId) -> NodeId {
        let (page, offset) = self.place(node as usize);
        self.pages[page].parents[offset]
    }

    /// The words of the configurations from `first` on that lie together, at most `most` of them.
    #[inline]
    pub(super) fn run(&self, first: usize, most: usize) -> &[u64] {
        let (page, offset) = self.place(first);
        let rest = &self.pages[page].words[offset * self.width..];
        &rest[..rest.len().min(most * self.width)]
    }

    /// Makes sure that there is room in the last page, and tells for how many.
    pub(super) fn make_room(&mut self, memory: &mut Memory) -> Result<usize, Limit> {
        let per_page = 1 << self.page_bits;
        let (page, offset) = self.place(self.len);
        if page == self.pages.len() {
            let words = memory.with_capacity(per_page * self.width)?;
            self.pages.push(Page { words, parents: memory.with_capacity(per_page)? });
        }
        Ok(per_page - offset)
    }

    /// There must be room for them.
    #[inline]
    pub(super) fn extend(&mut self, words: &[u64], parents: &[NodeId]) {
        let page = &mut self.pages[self.len >> self.page_bits];
        page.words.extend_from_slice(words);
        page.parents.extend_from_slice(parents);
        self.len += parents.len();
    }

    #[inline]
    fn place(&self, index: usize) -> (usize, usize) {
        (index >> self.page_bits, index & ((1 << self.page_bits) - 1))
    }
}
