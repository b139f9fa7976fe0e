//! A breadth-first walk over the configurations that carries one flag, such as "the lock is held".

use super::memory::{Limit, Memory};
use super::moves::Cursor;
use super::{Graph, NodeId, STRIDE};
use crate::fsm::commands::Move;
use crate::util::job::Pace;

/// What to do with a step that can fire.
pub(in crate::fsm) enum Turn {
    /// Take it, and arrive with this flag.
    Take(bool),
    Skip,
    /// End the walk.
    Stop,
}

/// A configuration reached with one value of the flag.
#[derive(Clone, Copy)]
struct Visit {
    /// The node, times two, plus the flag.
    key: u32,
    /// The position of the visit before it.
    parent: u32,
    step: Move,
}

pub(in crate::fsm) struct Walk {
    visits: Vec<Visit>,
    /// The visit and the step at which it was told to stop.
    stopped_at: Option<(usize, Move)>,
    /// What ended it early. The visits made until then are still true.
    pub truncated_by: Option<Limit>,
    pub(super) memory: Memory,
}

/// A step that can fire during a walk.
pub(in crate::fsm) struct Edge<'a> {
    /// The position of the visit that it leaves.
    pub from: usize,
    pub flag: bool,
    pub step: Move,
    /// The packed configurations on its two sides.
    pub before: &'a [u64],
    pub after: &'a [u64],
    /// `None` if the search stopped before it got there.
    pub to: Option<NodeId>,
}

impl Walk {
    /// Walks from a node and a flag.
    pub(in crate::fsm) async fn run(
        graph: &mut Graph<'_>,
        start: (NodeId, bool),
        decide: &mut dyn FnMut(Edge) -> Turn,
        pace: &Pace,
    ) -> Self {
        let mut walk =
            Self { visits: Vec::new(), stopped_at: None, truncated_by: None, memory: graph.memory() };
        walk.truncated_by = walk.explore(graph, start, decide, pace).await.err();
        walk
    }

    async fn explore(
        &mut self,
        graph: &mut Graph<'_>,
        start: (NodeId, bool),
        decide: &mut dyn FnMut(Edge) -> Turn,
        pace: &Pace,
    ) -> Result<(), Limit> {
        let mut visited = self.memory.filled(graph.space.len().div_ceil(32), 0u64)?;
        self.arrive(
            &mut visited,
            Visit { key: start.0 * 2 + u32::from(start.1), parent: 0, step: Move::of(0) },
        )?;
        let mut next = 0;
        while next < self.visits.len() && self.stopped_at.is_none() {
            let mut work = 0;
            while next < self.visits.len() && self.stopped_at.is_none() && work < STRIDE {
                work += self.leave(next, graph, &mut visited, decide)?;
                next += 1;
            }
            pace.show(next, 2 * graph.space.len());
            pace.spend(4 * work).await;
        }
        Ok(())
    }

    fn leave(
        &mut self,
        from: usize,
        graph: &mut Graph,
        visited: &mut [u64],
        decide: &mut dyn FnMut(Edge) -> Turn,
    ) -> Result<usize, Limit> {
        let (space, key) = (graph.space, self.visits[from].key);
        let before = space.packed(key / 2);
        if space.program.is_outside(before) {
            return Ok(1);
        }
        let mut cursor = Cursor::default();
        while let Some(step) = graph.next_move(before, &mut cursor) {
            let to = graph.follow();
            match (decide(Edge { from, flag: key % 2 == 1, step, before, after: &graph.successor, to }), to) {
                (Turn::Stop, _) => {
                    self.stopped_at = Some((from, step));
                    break;
                }
                (Turn::Take(flag), Some(to)) => {
                    self.arrive(visited, Visit { key: to * 2 + u32::from(flag), parent: from as u32, step })?;
                }
                _ => {}
            }
        }
        Ok(1 + space.program.candidates(before))
    }

    #[inline]
    fn arrive(&mut self, visited: &mut [u64], visit: Visit) -> Result<(), Limit> {
        let (word, bit) = (&mut visited[visit.key as usize / 64], 1 << (visit.key % 64));
        if *word & bit == 0 {
            *word |= bit;
            self.memory.push(&mut self.visits, visit)?;
        }
        Ok(())
    }

    /// The position and the node of each visit with the flag on, nearest first.
    pub(in crate::fsm) fn flagged(&self) -> impl Iterator<Item = (usize, NodeId)> {
        let visits = self.visits.iter().enumerate();
        visits.filter(|(_, visit)| visit.key % 2 == 1).map(|(position, visit)| (position, visit.key / 2))
    }

    /// The steps of a shortest run to a visit, and then `last`.
    pub(in crate::fsm) fn run_to(&self, mut position: usize, last: Option<Move>) -> Vec<Move> {
        let mut run = Vec::from_iter(last);
        while position != 0 {
            run.push(self.visits[position].step);
            position = self.visits[position].parent as usize;
        }
        run.reverse();
        run
    }

    /// The run that ends with the step at which the walk was told to stop.
    pub(in crate::fsm) fn run_to_stop(&self) -> Option<Vec<Move>> {
        self.stopped_at.map(|(position, step)| self.run_to(position, Some(step)))
    }
}
