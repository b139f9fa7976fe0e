//! Which configurations can still get to a goal, and the traps among those that cannot.
//!
//! This is Tarjan's algorithm with explicit stacks and one short cut: whatever is on its stack can get to
//! the configuration on top. So once that one meets the goal, all are classified and their other edges are
//! never looked at. On a healthy machine that leaves about one edge for each configuration.

use super::memory::{Limit, Memory};
use super::moves::Cursor;
use super::{Graph, NodeId, STRIDE, Walk};
use crate::fsm::commands::Move;
use crate::util::job::Pace;

/// Any other mark is a position on the stack.
const UNVISITED: u32 = u32::MAX;
const CAN: u32 = u32::MAX - 1;
/// It cannot get to the goal, and every run from it ends.
const CANNOT: u32 = u32::MAX - 2;
/// It cannot get to the goal, and lies on a cycle or leads to one.
const ON_CYCLE: u32 = u32::MAX - 3;
const BEFORE_CYCLE: u32 = u32::MAX - 4;

struct Frame {
    /// Its position on the stack.
    position: u32,
    /// The lowest position that it is known to lead to.
    lowest: u32,
    /// How far its moves were tried.
    cursor: Cursor,
    has_edge: bool,
    /// Whether it leads out of its strongly connected component.
    leaks: bool,
    /// Whether it leads to a configuration that is still on the stack.
    loops: bool,
    /// Whether it leads to a cycle in another component.
    leads_to_cycle: bool,
}

/// A test of a step, given the packed configurations before and after it.
pub(in crate::fsm) type StepTest<'a> = &'a dyn Fn(Move, &[u64], &[u64]) -> bool;

/// What counts as getting there. Whatever leads into the unknown always does.
#[derive(Clone, Copy)]
pub(in crate::fsm) struct Goal<'a> {
    /// Whether a step does.
    pub is_met_by: StepTest<'a>,
    /// Whether a configuration in which nothing can fire does.
    pub dead_ends: bool,
    /// Runs keep away from the goal and the unknown, to find the cycles that are left.
    pub avoid_goal: bool,
}

/// Is told each strongly connected component that has a cycle and no way to the goal, and whether it has no way out.
type OnCycle<'a> = &'a mut dyn FnMut(&[NodeId], bool);

pub(in crate::fsm) struct Reachability {
    marks: Vec<u32>,
    stack: Vec<NodeId>,
    frames: Vec<Frame>,
    pub(super) memory: Memory,
}

impl Reachability {
    /// `beside` is a walk that is kept while this runs, and so shares the budget.
    pub(in crate::fsm) fn new(graph: &Graph, beside: Option<&Walk>) -> Result<Self, Limit> {
        let mut memory = beside.map_or(graph.memory(), |walk| walk.memory);
        let marks = memory.filled(graph.space.len(), UNVISITED)?;
        Ok(Self { marks, stack: Vec::new(), frames: Vec::new(), memory })
    }

    pub(in crate::fsm) fn is_known_not_to_reach(&self, node: NodeId) -> bool {
        matches!(self.marks[node as usize], CANNOT | ON_CYCLE | BEFORE_CYCLE)
    }

    /// Whether it cannot get to the goal, and some run from it never ends.
    pub(super) fn can_miss_for_ever(&self, node: NodeId) -> bool {
        matches!(self.marks[node as usize], ON_CYCLE | BEFORE_CYCLE)
    }

    pub(super) fn is_on_cycle(&self, node: NodeId) -> bool {
        self.marks[node as usize] == ON_CYCLE
    }

    /// Has a configuration classified anew. The next search keeps to those that were reopened.
    pub(super) fn reopen(&mut self, node: NodeId) {
        self.marks[node as usize] = UNVISITED;
    }

    /// Frees its memory. Nothing may be asked of it afterwards.
    pub(super) fn release(&mut self) {
        (self.marks, self.stack, self.frames) = (Vec::new(), Vec::new(), Vec::new());
    }

    /// Finds out for each root whether it can get to the goal.
    pub(in crate::fsm) async fn classify(
        &mut self,
        graph: &mut Graph<'_>,
        goal: Goal<'_>,
        roots: &mut dyn Iterator<Item = NodeId>,
        on_cycle: OnCycle<'_>,
        pace: &Pace,
    ) -> Result<(), Limit> {
        let mut steps = 0;
        while self.advance(graph, goal, roots, on_cycle)? {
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
        goal: Goal,
        roots: &mut dyn Iterator<Item = NodeId>,
        on_cycle: OnCycle,
    ) -> Result<bool, Limit> {
        for _ in 0..STRIDE {
            let next = if self.frames.is_empty() {
                let Some(root) = roots.next() else { return Ok(false) };
                Some(root).filter(|&root| self.marks[root as usize] == UNVISITED)
            } else {
                self.continue_top(graph, goal, on_cycle)
            };
            if let Some(node) = next {
                let position = self.stack.len() as u32;
                self.memory.push(&mut self.stack, node)?;
                self.memory.push(
                    &mut self.frames,
                    Frame {
                        position,
                        lowest: position,
                        cursor: Cursor::default(),
                        has_edge: false,
                        leaks: false,
                        loops: false,
                        leads_to_cycle: false,
                    },
                )?;
                self.marks[node as usize] = position;
            }
        }
        Ok(true)
    }

    /// Goes on through the edges of the top frame, and gives the first configuration that is new.
    #[inline]
    fn continue_top(&mut self, graph: &mut Graph, goal: Goal, on_cycle: OnCycle) -> Option<NodeId> {
        let space = graph.space;
        let frame = self.frames.last_mut()?;
        let packed = space.packed(self.stack[frame.position as usize]);
        let is_unknown = space.has_outside && space.program.is_outside(packed);
        if is_unknown && !goal.avoid_goal {
            return self.all_can();
        }
        while !is_unknown && let Some(step) = graph.next_move(packed, &mut frame.cursor) {
            frame.has_edge = true;
            let next = if (goal.is_met_by)(step, packed, &graph.successor) { None } else { graph.follow() };
            let next = match next {
                Some(next) => next,
                None if goal.avoid_goal => continue,
                None => return self.all_can(),
            };
            match self.marks[next as usize] {
                UNVISITED => return Some(next),
                CAN => return self.all_can(),
                CANNOT => frame.leaks = true,
                ON_CYCLE | BEFORE_CYCLE => (frame.leaks, frame.leads_to_cycle) = (true, true),
                position => (frame.lowest, frame.loops) = (frame.lowest.min(position), true),
            }
        }
        if goal.dead_ends && !frame.has_edge {
            return self.all_can();
        }
        self.leave_top(on_cycle);
        None
    }

    fn all_can(&mut self) -> Option<NodeId> {
        self.frames.clear();
        self.stack.drain(..).for_each(|node| self.marks[node as usize] = CAN);
        None
    }

    fn leave_top(&mut self, on_cycle: OnCycle) {
        let Some(frame) = self.frames.pop() else { return };
        let start = frame.position as usize;
        let closes_component = frame.lowest == frame.position;
        let has_cycle = frame.loops || self.stack.len() > start + 1;
        if closes_component {
            let mark = if has_cycle {
                on_cycle(&self.stack[start..], !frame.leaks);
                ON_CYCLE
            } else if frame.leads_to_cycle {
                BEFORE_CYCLE
            } else {
                CANNOT
            };
            self.stack.drain(start..).for_each(|node| self.marks[node as usize] = mark);
        }
        if let Some(parent) = self.frames.last_mut() {
            parent.lowest = parent.lowest.min(frame.lowest);
            parent.leaks |= frame.leaks || closes_component;
            parent.leads_to_cycle |= frame.leads_to_cycle || has_cycle;
        }
    }
}
