//! The most that a run can add up, such as its cost or its ticks in one state.
//!
//! No amount is negative. So a cycle either adds nothing or has no bound, and the rest is a longest path among the
//! strongly connected components.

use super::NodeId;
use super::edges::{Components, EdgeId, Edges};
use super::memory::{Limit, Memory};
use crate::fsm::commands::Move;
use crate::fsm::model::Cost;
use crate::util::job::Pace;

/// What a step between two nodes adds. `None` if it ends the count.
pub(in crate::fsm) type Gain<'a> = &'a dyn Fn(NodeId, Move, NodeId) -> Option<Cost>;

pub(in crate::fsm) struct Totals<'a> {
    edges: &'a Edges,
    gain: Gain<'a>,
    components: Components,
    /// For each node, the most that a run from it adds, unless that has no bound.
    most: Vec<Cost>,
    /// For each node, whether it leads to a cycle that adds something.
    is_unbounded: Vec<bool>,
    /// For the leader of each component, whether it has such a cycle.
    has_gaining_cycle: Vec<bool>,
    memory: Memory,
}

/// A run that adds the most.
pub(in crate::fsm) struct Greatest {
    pub steps: Vec<Move>,
    /// If there is no bound, a loop that can follow the steps for ever, and adds something in each round.
    pub cycle: Option<Vec<Move>>,
}

impl<'a> Totals<'a> {
    pub(in crate::fsm) async fn of(edges: &'a Edges, gain: Gain<'a>, pace: &Pace) -> Result<Self, Limit> {
        let (mut memory, count) = (edges.memory, edges.nodes().len());
        let gain_of = |node, edge: EdgeId| gain(node, edges.steps[edge], edges.targets[edge]);
        let goes_on = |node, edge| gain_of(node, edge).is_some();
        let components = Components::of(edges, edges.nodes(), &goes_on, &mut memory, pace).await?;
        let mut most = memory.filled(count, Cost::ZERO)?;
        let mut is_unbounded = memory.filled(count, false)?;
        let mut has_gaining_cycle = memory.filled(count, false)?;
        for members in components.order.chunk_by(|&one, &other| components.are_together(one, other)) {
            let (mut greatest, mut has_cycle, mut leads_to_cycle) = (Cost::ZERO, false, false);
            for &node in members {
                for edge in edges.leaving(node) {
                    let (target, Some(gain)) = (edges.targets[edge], gain_of(node, edge)) else { continue };
                    if components.are_together(node, target) {
                        has_cycle |= gain > Cost::ZERO;
                    } else {
                        greatest = greatest.max(gain.plus(most[target as usize]));
                        leads_to_cycle |= is_unbounded[target as usize];
                    }
                }
                pace.spend(8 * (1 + edges.leaving(node).len())).await;
            }
            has_gaining_cycle[components.leaders[members[0] as usize] as usize] = has_cycle;
            for &node in members {
                most[node as usize] = greatest;
                is_unbounded[node as usize] = has_cycle || leads_to_cycle;
            }
        }
        Ok(Self { edges, gain, components, most, is_unbounded, has_gaining_cycle, memory })
    }

    /// The most that a run from a node adds. `None` if there is no bound.
    pub(in crate::fsm) fn most(&self, node: NodeId) -> Option<Cost> {
        if self.is_unbounded[node as usize] { None } else { Some(self.most[node as usize]) }
    }

    pub(in crate::fsm) fn can_exceed(&self, node: NodeId, limit: Cost) -> bool {
        self.most(node).is_none_or(|most| most > limit)
    }

    /// Of the runs from a node that add the most, a shortest.
    pub(in crate::fsm) async fn greatest(&self, from: NodeId, pace: &Pace) -> Result<Greatest, Limit> {
        if self.is_unbounded[from as usize] {
            return self.endless(from, pace).await;
        }
        let most = |node: NodeId| self.most[node as usize];
        let loses_nothing = |node, edge| {
            self.gain_of(node, edge)
                .is_some_and(|gain| gain.plus(most(self.edges.targets[edge])) == most(node))
        };
        let (steps, _) = self.shortest(from, &|node| most(node) == Cost::ZERO, &loses_nothing, pace).await?;
        Ok(Greatest { steps, cycle: None })
    }

    /// The way to the nearest component with a cycle that adds something, and a loop from there through such a step.
    async fn endless(&self, from: NodeId, pace: &Pace) -> Result<Greatest, Limit> {
        let edges = self.edges;
        let goes_on = |node, edge| self.gain_of(node, edge).is_some();
        let has_cycle =
            |node: NodeId| self.has_gaining_cycle[self.components.leaders[node as usize] as usize];
        let (steps, start) = self.shortest(from, &has_cycle, &goes_on, pace).await?;

        let stays = |node, edge: EdgeId| {
            self.components.are_together(node, edges.targets[edge]) && goes_on(node, edge)
        };
        let gaining_edge = |node| {
            edges.leaving(node).find(|&edge| stays(node, edge) && self.gain_of(node, edge) > Some(Cost::ZERO))
        };
        let (mut cycle, turn) =
            self.shortest(start, &|node| gaining_edge(node).is_some(), &stays, pace).await?;
        let edge = gaining_edge(turn).expect("the search ended at such an edge");
        cycle.push(edges.steps[edge]);
        cycle.extend(self.shortest(edges.targets[edge], &|node| node == start, &stays, pace).await?.0);
        Ok(Greatest { steps, cycle: Some(cycle) })
    }

    /// A shortest run from the start that adds more than `limit` in one count, which is kept only at the nodes that
    /// `is_counted`. The work grows with the limit, so it gives `None` after about `effort` edges.
    pub(in crate::fsm) async fn nearest_excess(
        &self,
        limit: Cost,
        is_counted: &dyn Fn(NodeId) -> bool,
        effort: &mut u64,
        pace: &Pace,
    ) -> Option<Vec<Move>> {
        let (edges, mut memory) = (self.edges, self.memory);
        *effort = effort.checked_sub(edges.nodes().len() as u64 / 8)?;
        // A node is visited again only with a higher total than before.
        let mut best: Vec<Option<Cost>> = memory.filled(edges.nodes().len(), None).ok()?;
        best[0] = Some(Cost::ZERO);
        let (mut visits, mut next) =
            (vec![Visit { node: 0, total: Cost::ZERO, parent: 0, step: Move::of(0) }], 0);
        while let Some(&Visit { node, total, .. }) = visits.get(next) {
            for edge in edges.leaving(node) {
                let target = edges.targets[edge];
                let total = match self.gain_of(node, edge) {
                    Some(gain) if is_counted(node) => total.plus(gain),
                    _ => Cost::ZERO,
                };
                if best[target as usize] < Some(total) {
                    best[target as usize] = Some(total);
                    let visit = Visit { node: target, total, parent: next, step: edges.steps[edge] };
                    memory.push(&mut visits, visit).ok()?;
                    if total > limit {
                        return Some(steps_to_last(&visits));
                    }
                }
            }
            *effort = effort.checked_sub(1 + edges.leaving(node).len() as u64)?;
            pace.spend(8 * (1 + edges.leaving(node).len())).await;
            next += 1;
        }
        None
    }

    fn gain_of(&self, node: NodeId, edge: EdgeId) -> Option<Cost> {
        (self.gain)(node, self.edges.steps[edge], self.edges.targets[edge])
    }

    async fn shortest(
        &self,
        from: NodeId,
        is_goal: &dyn Fn(NodeId) -> bool,
        follows: &dyn Fn(NodeId, EdgeId) -> bool,
        pace: &Pace,
    ) -> Result<(Vec<Move>, NodeId), Limit> {
        let found = self.edges.shortest(from, is_goal, follows, self.memory, pace).await?;
        Ok(found.expect("the totals show that there is a way"))
    }
}

/// A node that was reached with some total.
#[derive(Clone, Copy)]
struct Visit {
    node: NodeId,
    total: Cost,
    /// The position of the visit before it.
    parent: usize,
    step: Move,
}

fn steps_to_last(visits: &[Visit]) -> Vec<Move> {
    let (mut steps, mut position) = (Vec::new(), visits.len() - 1);
    while position != 0 {
        steps.push(visits[position].step);
        position = visits[position].parent;
    }
    steps.reverse();
    steps
}
