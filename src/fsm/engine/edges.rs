//! The steps between the configurations, stored for the passes that go over them many times.

use std::ops::Range;

use super::memory::{Limit, Memory};
use super::moves::Cursor;
use super::{NodeId, STRIDE, Space};
use crate::fsm::commands::Move;
use crate::fsm::expression::Values;
use crate::util::job::Pace;

pub(super) type EdgeId = usize;

/// Says whether a pass follows an edge, which leaves the given node.
pub(super) type Follows<'a> = &'a dyn Fn(NodeId, EdgeId) -> bool;

pub(super) const NO_NODE: NodeId = NodeId::MAX;

pub(in crate::fsm) struct Edges {
    /// Where each node's edges start, and last where those of the last node end.
    starts: Vec<EdgeId>,
    pub(super) targets: Vec<NodeId>,
    pub(super) steps: Vec<Move>,
    /// For each node, whether some of what follows it is unknown. The edges that it does have are real.
    pub(super) is_open: Vec<bool>,
    /// What is left of the budget.
    pub(super) memory: Memory,
}

impl Edges {
    pub(in crate::fsm) async fn of(space: &Space<'_>, pace: &Pace) -> Result<Self, Limit> {
        let mut graph = space.graph(pace).await?;
        let mut memory = graph.memory();
        let (mut starts, mut is_open) =
            (memory.with_capacity(space.len() + 1)?, memory.filled(space.len(), false)?);
        let (mut targets, mut steps) = (Vec::new(), Vec::new());
        let fault_variable = space.program.model.fault_variable;
        for (node, is_open) in (0..).zip(&mut is_open) {
            starts.push(targets.len());
            let packed = space.packed(node);
            if space.program.is_outside(packed) {
                *is_open = true;
                continue;
            }
            let mut cursor = Cursor::default();
            while let Some(step) = graph.next_move(packed, &mut cursor) {
                let after = space.program.view(&graph.successor);
                let has_fault = fault_variable.is_some_and(|fault| after.value_of(fault) != 0);
                match graph.follow() {
                    Some(target) if !has_fault => {
                        memory.push(&mut targets, target)?;
                        memory.push(&mut steps, step)?;
                    }
                    _ => *is_open = true,
                }
            }
            pace.show(node as usize, space.len());
            pace.spend(4 * (1 + space.program.candidates(packed))).await;
        }
        starts.push(targets.len());
        Ok(Self { starts, targets, steps, is_open, memory })
    }

    pub(super) fn nodes(&self) -> Range<NodeId> {
        0..self.is_open.len() as NodeId
    }

    pub(super) fn leaving(&self, node: NodeId) -> Range<EdgeId> {
        self.starts[node as usize]..self.starts[node as usize + 1]
    }

    /// The node that an edge leaves.
    pub(super) fn source(&self, edge: EdgeId) -> NodeId {
        (self.starts.partition_point(|&start| start <= edge) - 1) as NodeId
    }

    /// A shortest way from a node to one that `is_goal`: its steps, and where it ends.
    pub(super) async fn shortest(
        &self,
        from: NodeId,
        is_goal: &dyn Fn(NodeId) -> bool,
        follows: Follows<'_>,
        mut memory: Memory,
        pace: &Pace,
    ) -> Result<Option<(Vec<Move>, NodeId)>, Limit> {
        const NO_EDGE: EdgeId = EdgeId::MAX;
        let mut way_in = memory.filled(self.nodes().len(), NO_EDGE)?;
        let (mut queue, mut next) = (vec![from], 0);
        while let Some(&node) = queue.get(next) {
            next += 1;
            if is_goal(node) {
                let (mut steps, mut earlier) = (Vec::new(), node);
                while earlier != from {
                    let edge = way_in[earlier as usize];
                    steps.push(self.steps[edge]);
                    earlier = self.source(edge);
                }
                steps.reverse();
                return Ok(Some((steps, node)));
            }
            for edge in self.leaving(node) {
                let target = self.targets[edge];
                if target != from && way_in[target as usize] == NO_EDGE && follows(node, edge) {
                    way_in[target as usize] = edge;
                    memory.push(&mut queue, target)?;
                }
            }
            pace.spend(4 * (1 + self.leaving(node).len())).await;
        }
        Ok(None)
    }
}

/// The strongly connected components of a graph.
pub(super) struct Components {
    /// The nodes, those of one component together. A component comes after all that it leads to, and ends with the
    /// node at which it was entered.
    pub order: Vec<NodeId>,
    /// For each node, the one that stands for its component.
    pub leaders: Vec<NodeId>,
}

/// A node of Tarjan's search whose edges are being followed.
struct Frame {
    node: NodeId,
    /// The lowest position on the stack that it is known to lead to.
    lowest: u32,
    unseen: Range<EdgeId>,
}

impl Components {
    /// Finds those that the roots lead to, by Tarjan's algorithm with explicit stacks.
    pub(super) async fn of(
        edges: &Edges,
        roots: Range<NodeId>,
        follows: Follows<'_>,
        kept: &mut Memory,
        pace: &Pace,
    ) -> Result<Self, Limit> {
        const UNVISITED: u32 = u32::MAX;
        let count = edges.nodes().len();
        let (mut order, mut leaders) = (kept.with_capacity(count)?, kept.filled(count, NO_NODE)?);
        let mut memory = *kept;
        let mut positions = memory.filled(count, UNVISITED)?;
        let (mut stack, mut frames, mut work) = (Vec::new(), Vec::new(), 0);
        for root in roots {
            let mut entering = if positions[root as usize] == UNVISITED { Some(root) } else { None };
            loop {
                work += 1;
                if work % STRIDE == 0 {
                    pace.show(order.len(), count);
                    pace.spend(8 * STRIDE).await;
                }
                if let Some(node) = entering.take() {
                    let position = stack.len() as u32;
                    positions[node as usize] = position;
                    memory.push(&mut stack, node)?;
                    memory
                        .push(&mut frames, Frame { node, lowest: position, unseen: edges.leaving(node) })?;
                }
                let Some(frame) = frames.last_mut() else { break };
                if let Some(edge) = frame.unseen.next() {
                    let target = edges.targets[edge] as usize;
                    if leaders[target] == NO_NODE && follows(frame.node, edge) {
                        match positions[target] {
                            UNVISITED => entering = Some(target as NodeId),
                            position => frame.lowest = frame.lowest.min(position),
                        }
                    }
                    continue;
                }
                let (node, lowest) = (frame.node, frame.lowest);
                frames.pop();
                if lowest == positions[node as usize] {
                    for member in stack.drain(lowest as usize..).rev() {
                        leaders[member as usize] = node;
                        order.push(member);
                    }
                } else if let Some(parent) = frames.last_mut() {
                    parent.lowest = parent.lowest.min(lowest);
                }
            }
        }
        Ok(Self { order, leaders })
    }

    pub(super) fn are_together(&self, one: NodeId, other: NodeId) -> bool {
        self.leaders[one as usize] == self.leaders[other as usize]
    }
}
