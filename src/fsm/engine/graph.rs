//! The configurations as a graph, whose edges are worked out when they are asked for.

use super::memory::{Limit, Memory};
use super::moves::Cursor;
use super::seen::Place;
use super::{NodeId, Space};
use crate::fsm::commands::Move;
use crate::util::job::Pace;

/// Finds a configuration's node. The search does not need this, so it is built on first use.
pub(super) struct Numbering {
    /// For each word of a bitmap, how many bits are set before it.
    set_before: Vec<u32>,
    /// The node for each set bit in turn, or for each slot of a table.
    nodes: Vec<NodeId>,
    /// What is left of the budget.
    memory: Memory,
}

impl Numbering {
    async fn build(space: &Space<'_>, pace: &Pace) -> Result<Self, Limit> {
        if space.len() == 0 {
            return Err(space.truncated_by.unwrap_or(Limit::Memory));
        }
        let mut memory = space.memory;
        let bitmap = space.seen.bitmap();
        let mut set_before = memory.with_capacity(bitmap.map_or(0, <[u64]>::len))?;
        set_before.extend(
            bitmap
                .into_iter()
                .flatten()
                .scan(0, |total, word| Some(std::mem::replace(total, *total + word.count_ones()))),
        );
        let nodes = memory.filled(if bitmap.is_some() { space.len() } else { space.seen.word_slots() }, 0)?;
        let mut numbering = Self { set_before, nodes, memory };
        let visit = |node, packed: &[u64]| {
            let index = numbering.index(space.seen.find(packed, &space.store)?).ok()?;
            numbering.nodes[index] = node;
            Some(2)
        };
        space.scan(visit, pace).await;
        Ok(numbering)
    }

    /// Where in `nodes` to look, or the node itself if the set knows it.
    #[inline]
    fn index(&self, place: Place) -> Result<usize, NodeId> {
        match place {
            Place::Bit { slot, lower } => Ok((self.set_before[slot] + lower) as usize),
            Place::Slot(slot) => Ok(slot),
            Place::Node(node) => Err(node),
        }
    }
}

pub(in crate::fsm) struct Graph<'a> {
    pub(super) space: &'a Space<'a>,
    numbering: &'a Numbering,
    /// The configuration after the last move that was asked for.
    pub(super) successor: Vec<u64>,
}

impl Space<'_> {
    pub(in crate::fsm) async fn graph(&self, pace: &Pace) -> Result<Graph<'_>, Limit> {
        let numbering = match self.numbering.get() {
            Some(numbering) => numbering,
            None => {
                let built = Numbering::build(self, pace).await;
                self.numbering.get_or_init(|| built)
            }
        };
        let numbering = numbering.as_ref().map_err(|limit| *limit)?;
        Ok(Graph { space: self, numbering, successor: vec![0; self.program.layout.width] })
    }
}

impl Graph<'_> {
    pub(super) fn memory(&self) -> Memory {
        self.numbering.memory
    }

    /// The next move out of a configuration that is within all bounds.
    #[inline]
    pub(super) fn next_move(&mut self, packed: &[u64], cursor: &mut Cursor) -> Option<Move> {
        self.space.program.next_move(packed, cursor, &mut self.successor)
    }

    /// Where the last move leads. `None` if the search stopped before it got there.
    #[inline]
    pub(super) fn follow(&self) -> Option<NodeId> {
        let place = self.space.seen.find(&self.successor, &self.space.store)?;
        Some(self.numbering.index(place).map_or_else(|node| node, |index| self.numbering.nodes[index]))
    }
}
