//! Which configurations can still get to a goal, and the traps among those that cannot.
//!
//! This is Tarjan's algorithm with explicit stacks and one short cut: whatever is on its stack can get to
//! the configuration on top. So once that one meets the goal, all are classified and their other edges are
//! never looked at. On a healthy machine that leaves about one edge for each configuration.

use super::memory::{Limit, Memory};
use super::{Graph, NodeId, STRIDE, Walk};
use crate::util::job::Pace;

/// Any other mark is a position on the stack.
const UNVISITED: u32 = u32::MAX;
const CAN: u32 = u32::MAX - 1;
const CANNOT: u32 = u32::MAX - 2;
/// Only with `avoid_goal`.
const ON_CYCLE: u32 = u32::MAX - 3;

struct Frame {
    /// Its position on the stack.
    position: u32,
    /// The lowest position that it is known to lead to.
    lowest: u32,
    /// How many of its candidate transitions were tried.
    tried: u32,
    has_edge: bool,
    /// Whether it leads out of its strongly connected component.
    leaks: bool,
    /// Whether it leads to a configuration that is still on the stack.
    loops: bool,
}

/// What counts as getting there. Whatever leads into the unknown always does.
#[derive(Clone, Copy)]
pub(in crate::fsm) struct Goal<'a> {
    /// For each transition, whether firing it does.
    pub transitions: &'a [bool],
    /// Whether a configuration in which nothing can fire does.
    pub dead_ends: bool,
    /// Runs keep away from the goal and the unknown, to find the cycles that are left.
    pub avoid_goal: bool,
}

pub(in crate::fsm) struct Reachability<'a> {
    goal: Goal<'a>,
    marks: Vec<u32>,
    stack: Vec<NodeId>,
    frames: Vec<Frame>,
    memory: Memory,
}

impl<'a> Reachability<'a> {
    /// `beside` is a walk that is kept while this runs, and so shares the budget.
    pub(in crate::fsm) fn new(graph: &Graph, goal: Goal<'a>, beside: Option<&Walk>) -> Result<Self, Limit> {
        let mut memory = beside.map_or(graph.memory(), |walk| walk.memory);
        let marks = memory.filled(graph.space.len(), UNVISITED)?;
        Ok(Self { goal, marks, stack: Vec::new(), frames: Vec::new(), memory })
    }

    pub(in crate::fsm) fn is_known_not_to_reach(&self, node: NodeId) -> bool {
        self.marks[node as usize] == CANNOT
    }

    pub(in crate::fsm) fn is_on_cycle(&self, node: NodeId) -> bool {
        self.marks[node as usize] == ON_CYCLE
    }

    /// Finds out for each root whether it can get to the goal. `on_trap` gets each cycle with no way out and
    /// no goal that is found on the way.
    pub(in crate::fsm) async fn classify(
        &mut self,
        graph: &mut Graph<'_>,
        roots: &mut dyn Iterator<Item = NodeId>,
        on_trap: &mut dyn FnMut(&[NodeId]),
        pace: &Pace,
    ) -> Result<(), Limit> {
        let mut steps = 0;
        while self.advance(graph, roots, on_trap)? {
            steps += STRIDE;
            pace.show(steps.min(2 * self.marks.len()), 2 * self.marks.len());
            pace.spend(8 * STRIDE).await;
        }
        Ok(())
    }

    /// Works for a while, and tells whether there is more to do.
    #[inline(never)]
    fn advance(
        &mut self,
        graph: &mut Graph,
        roots: &mut dyn Iterator<Item = NodeId>,
        on_trap: &mut dyn FnMut(&[NodeId]),
    ) -> Result<bool, Limit> {
        for _ in 0..STRIDE {
            let next = if self.frames.is_empty() {
                let Some(root) = roots.next() else { return Ok(false) };
                Some(root).filter(|&root| self.marks[root as usize] == UNVISITED)
            } else {
                self.continue_top(graph, on_trap)
            };
            if let Some(node) = next {
                let position = self.stack.len() as u32;
                self.memory.push(&mut self.stack, node)?;
                self.memory.push(
                    &mut self.frames,
                    Frame {
                        position,
                        lowest: position,
                        tried: 0,
                        has_edge: false,
                        leaks: false,
                        loops: false,
                    },
                )?;
                self.marks[node as usize] = position;
            }
        }
        Ok(true)
    }

    /// Goes on through the edges of the top frame, and gives the first configuration that is new.
    #[inline]
    fn continue_top(&mut self, graph: &mut Graph, on_trap: &mut dyn FnMut(&[NodeId])) -> Option<NodeId> {
        let space = graph.space;
        let frame = self.frames.last_mut()?;
        let packed = space.packed(self.stack[frame.position as usize]);
        let candidates = graph.candidates(packed).or(self.goal.avoid_goal.then_some(&[]));
        let Some(candidates) = candidates else { return self.all_can() };
        for &transition in &candidates[frame.tried as usize..] {
            frame.tried += 1;
            if !space.program.fires(transition, packed) {
                continue;
            }
            frame.has_edge = true;
            let next =
                if self.goal.transitions[transition] { None } else { graph.follow(transition, packed) };
            let next = match next {
                Some(next) => next,
                None if self.goal.avoid_goal => continue,
                None => return self.all_can(),
            };
            match self.marks[next as usize] {
                UNVISITED => return Some(next),
                CAN => return self.all_can(),
                CANNOT | ON_CYCLE => frame.leaks = true,
                position => (frame.lowest, frame.loops) = (frame.lowest.min(position), true),
            }
        }
        if self.goal.dead_ends && !frame.has_edge {
            return self.all_can();
        }
        self.leave_top(on_trap);
        None
    }

    fn all_can(&mut self) -> Option<NodeId> {
        self.frames.clear();
        self.stack.drain(..).for_each(|node| self.marks[node as usize] = CAN);
        None
    }

    fn leave_top(&mut self, on_trap: &mut dyn FnMut(&[NodeId])) {
        let Some(frame) = self.frames.pop() else { return };
        let closes_component = frame.lowest == frame.position;
        if closes_component {
            let start = frame.position as usize;
            if frame.has_edge && !frame.leaks {
                on_trap(&self.stack[start..]);
            }
            let mark = if self.goal.avoid_goal && (frame.loops || self.stack.len() > start + 1) {
                ON_CYCLE
            } else {
                CANNOT
            };
            self.stack.drain(start..).for_each(|node| self.marks[node as usize] = mark);
        }
        if let Some(parent) = self.frames.last_mut() {
            parent.lowest = parent.lowest.min(frame.lowest);
            parent.leaks |= frame.leaks || closes_component;
        }
    }
}
