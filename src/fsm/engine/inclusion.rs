//! Follows every run of one model, with the set of configurations that another is in after the same events.
//!
//! This is the subset construction, made on the fly. A smaller set can do no more than a larger one, so a pair is
//! dropped if its configuration has been met with a subset: only an antichain is followed.

use super::memory::{Limit, Memory};
use super::moves::Cursor;
use super::seen::hash_words;
use super::{Graph, NodeId};
use crate::fsm::commands::Move;
use crate::fsm::model::{EventId, NO_EVENT};
use crate::util::job::Pace;

const NONE: u32 = u32::MAX;

/// A model's configurations, and for each id of its moves an event that both models number alike.
pub(in crate::fsm) struct Side<'a> {
    pub graph: Graph<'a>,
    /// `None` for a move that is not followed.
    pub events: Vec<Option<EventId>>,
}

impl Side<'_> {
    /// Nothing is known to follow a configuration that is out of bounds.
    fn next_move(&mut self, node: NodeId, cursor: &mut Cursor) -> Option<Move> {
        let packed = self.graph.space.packed(node);
        if self.graph.space.program.is_outside(packed) { None } else { self.graph.next_move(packed, cursor) }
    }
}

#[derive(Clone, Copy)]
struct Pair {
    node: NodeId,
    /// Where its set, which is sorted, starts and ends in `members`.
    set: [u32; 2],
    parent: u32,
    step: Move,
    /// The pair that was added to its bucket before it.
    next_in_bucket: u32,
}

pub(in crate::fsm) struct Inclusion<'a> {
    leader: Side<'a>,
    follower: Side<'a>,
    /// In the order of how many events lead to them.
    pairs: Vec<Pair>,
    members: Vec<NodeId>,
    /// By a pair's node and the least of its set: any subset of a set has its least member in that set.
    buckets: Vec<u32>,
    /// Whether each of the follower's nodes is in the set that is being built.
    is_member: Vec<bool>,
    memory: Memory,
    most_pairs: usize,
    work: u64,
}

impl<'a> Inclusion<'a> {
    pub(in crate::fsm) fn new(
        leader: Side<'a>,
        follower: Side<'a>,
        most_pairs: usize,
    ) -> Result<Self, Limit> {
        let mut memory = leader.graph.memory();
        let (is_member, buckets) =
            (memory.filled(follower.graph.space.len(), false)?, memory.filled(64, NONE)?);
        Ok(Self {
            leader,
            follower,
            pairs: Vec::new(),
            members: Vec::new(),
            buckets,
            is_member,
            memory,
            most_pairs,
            work: 0,
        })
    }

    /// Shows `visit` each pair's position, until that says that it has seen enough. Where the follower's search
    /// does not know what comes next, the run is not followed.
    pub(in crate::fsm) async fn run(
        &mut self,
        visit: &mut dyn FnMut(&Self, usize) -> bool,
        most_work: u64,
        pace: &Pace,
    ) -> Result<(), Limit> {
        self.add_member(0)?;
        if self.close(0)? {
            self.arrive(Pair {
                node: 0,
                set: [0, self.members.len() as u32],
                parent: 0,
                step: Move::of(0),
                next_in_bucket: NONE,
            })?;
        }
        let mut next = 0;
        while next < self.pairs.len() && visit(self, next) {
            let before = self.work;
            self.leave(next)?;
            if self.work > most_work {
                return Err(Limit::Comparison);
            }
            next += 1;
            pace.show(next, self.most_pairs);
            pace.spend(4 * (self.work - before) as usize).await;
        }
        Ok(())
    }

    /// The leader's configuration, and those of the follower.
    pub(in crate::fsm) fn pair(&self, position: usize) -> (NodeId, &[NodeId]) {
        let Pair { node, set: [start, end], .. } = self.pairs[position];
        (node, &self.members[start as usize..end as usize])
    }

    /// The follower's configurations as they last were on the way to a pair.
    pub(in crate::fsm) fn last_followers(&self, mut position: usize) -> &[NodeId] {
        while self.pair(position).1.is_empty() {
            position = self.pairs[position].parent as usize;
        }
        self.pair(position).1
    }

    /// The leader's steps on a run with the fewest events to a pair.
    pub(in crate::fsm) fn run_to(&self, mut position: usize) -> Vec<Move> {
        let mut run = Vec::new();
        while position != 0 {
            run.push(self.pairs[position].step);
            position = self.pairs[position].parent as usize;
        }
        run.reverse();
        run
    }

    fn leave(&mut self, position: usize) -> Result<(), Limit> {
        let from = self.pairs[position];
        let mut cursor = Cursor::default();
        while let Some(step) = self.leader.next_move(from.node, &mut cursor) {
            self.work += 1;
            let Some(event) = self.leader.events[step.id as usize].filter(|&event| event != NO_EVENT) else {
                continue;
            };
            let Some(node) = self.leader.graph.follow() else { continue };
            let (start, mut is_known) = (self.members.len(), true);
            for member in from.set[0]..from.set[1] {
                is_known &= self.add_successors(self.members[member as usize], event)?;
            }
            is_known &= self.close(start)?;
            let set = [start, self.members.len()].map(|end| end as u32);
            let pair = Pair { node, set, parent: position as u32, step, next_in_bucket: NONE };
            if !is_known || !self.arrive(pair)? {
                self.members.truncate(start);
            }
        }
        Ok(())
    }

    fn add_member(&mut self, node: NodeId) -> Result<(), Limit> {
        if std::mem::replace(&mut self.is_member[node as usize], true) {
            return Ok(());
        }
        if self.members.len() >= NONE as usize {
            Err(Limit::Comparison)
        } else {
            self.memory.push(&mut self.members, node)
        }
    }

    /// Tells whether all of them are known.
    fn add_successors(&mut self, node: NodeId, event: EventId) -> Result<bool, Limit> {
        let space = self.follower.graph.space;
        let mut is_known = !space.program.is_outside(space.packed(node));
        let mut cursor = Cursor::default();
        while let Some(step) = self.follower.next_move(node, &mut cursor) {
            self.work += 1;
            if self.follower.events[step.id as usize] == Some(event) {
                match self.follower.graph.follow() {
                    Some(next) => self.add_member(next)?,
                    None => is_known = false,
                }
            }
        }
        Ok(is_known)
    }

    /// Finishes the set that starts here, with all that its members get to by steps with no event.
    fn close(&mut self, start: usize) -> Result<bool, Limit> {
        let (mut next, mut is_known) = (start, true);
        while next < self.members.len() {
            is_known &= self.add_successors(self.members[next], NO_EVENT)?;
            next += 1;
        }
        self.members[start..].iter().for_each(|&member| self.is_member[member as usize] = false);
        self.members[start..].sort_unstable();
        Ok(is_known)
    }

    /// Keeps a pair if it is new, and at once those that follow with no event, since they are no farther.
    fn arrive(&mut self, pair: Pair) -> Result<bool, Limit> {
        let (first, mut next) = (self.pairs.len(), self.pairs.len());
        self.keep_if_new(pair)?;
        while let Some(&from) = self.pairs.get(next) {
            let mut cursor = Cursor::default();
            while let Some(step) = self.leader.next_move(from.node, &mut cursor) {
                if self.leader.events[step.id as usize] == Some(NO_EVENT)
                    && let Some(node) = self.leader.graph.follow()
                {
                    self.keep_if_new(Pair { node, parent: next as u32, step, ..from })?;
                }
            }
            next += 1;
        }
        Ok(next > first)
    }

    fn keep_if_new(&mut self, pair: Pair) -> Result<(), Limit> {
        let (set, mut work) = (&self.members[pair.set[0] as usize..pair.set[1] as usize], 0);
        let is_covered = set.iter().chain([&NONE]).any(|&least| {
            let first = Some(self.buckets[self.bucket(pair.node, least)]).filter(|&at| at != NONE);
            let bucket = std::iter::successors(first, |&at| {
                Some(self.pairs[at as usize].next_in_bucket).filter(|&at| at != NONE)
            });
            bucket.map(|at| self.pair(at as usize)).any(|(node, known)| {
                work += 1 + known.len().min(set.len());
                node == pair.node
                    && known.len() <= set.len()
                    && known.iter().all(|member| set.binary_search(member).is_ok())
            })
        });
        self.work += work as u64;
        if is_covered {
            return Ok(());
        }
        if self.pairs.len() == self.most_pairs {
            return Err(Limit::Comparison);
        }
        if self.pairs.len() == self.buckets.len() {
            self.buckets = self.memory.filled(4 * self.pairs.len(), NONE)?;
            self.memory.give_back(4 * self.pairs.len() as u64);
            (0..self.pairs.len()).for_each(|position| self.link(position));
        }
        self.memory.push(&mut self.pairs, pair)?;
        self.link(self.pairs.len() - 1);
        Ok(())
    }

    fn link(&mut self, position: usize) {
        let (node, set) = self.pair(position);
        let bucket = self.bucket(node, set.first().copied().unwrap_or(NONE));
        self.pairs[position].next_in_bucket = std::mem::replace(&mut self.buckets[bucket], position as u32);
    }

    fn bucket(&self, node: NodeId, least: NodeId) -> usize {
        (hash_words(&[u64::from(node) << 32 | u64::from(least)]) >> 32) as usize & (self.buckets.len() - 1)
    }
}
