//! The states of a chart that are active together, and what arrows do to them.

use super::chart::{Arrow, Chart, NodeId, ROOT};
use crate::util::sort::Sort;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Active {
    /// The active states, with all their ancestors. Sorted.
    pub nodes: Vec<NodeId>,
}

/// An arrow, and the state that it leaves.
pub(super) type Taken<'a> = (NodeId, &'a Arrow);

impl Active {
    /// The states that are active on entering a state from outside the machine.
    pub(super) fn around(chart: &Chart, id: NodeId) -> Self {
        let mut active = Self::default();
        active.enter(chart, &[id]);
        active
    }

    pub(super) fn has(&self, id: NodeId) -> bool {
        self.nodes.binary_search(&id).is_ok()
    }

    pub(super) fn children(&self, chart: &Chart, parent: NodeId) -> impl Iterator<Item = NodeId> {
        self.nodes.iter().copied().filter(move |&id| id != ROOT && chart.nodes[id].parent == parent)
    }

    pub(super) fn leaves(&self, chart: &Chart) -> impl Iterator<Item = NodeId> {
        self.nodes.iter().copied().filter(|&id| chart.nodes[id].children.is_empty())
    }

    /// The names of the leaves, as in `a.x & b.y`.
    pub(super) fn name(&self, chart: &Chart) -> String {
        Vec::from_iter(self.leaves(chart).map(|id| &*chart.nodes[id].name)).join(" & ")
    }

    /// Whether each state is active with its parent, and with all its regions or just one of its other children.
    pub(super) fn is_consistent(&self, chart: &Chart) -> bool {
        let mut children = vec![0; self.nodes.len()];
        for &id in self.nodes.iter().filter(|&&id| id != ROOT) {
            let Ok(parent) = self.nodes.binary_search(&chart.nodes[id].parent) else { return false };
            children[parent] += 1;
        }
        let mut counted = self.nodes.iter().map(|&id| &chart.nodes[id]).zip(children);
        counted.all(|(node, count)| {
            count == if node.is_parallel { node.children.len() } else { node.children.len().min(1) }
        })
    }

    pub(super) fn is_done(&self, chart: &Chart, id: NodeId) -> bool {
        let mut children = self.children(chart, id);
        match &chart.nodes[id] {
            node if node.children.is_empty() => node.is_final,
            node if node.is_parallel => children.all(|child| self.is_done(chart, child)),
            _ => children.any(|child| chart.nodes[child].is_final),
        }
    }

    /// Whether the machine may end while these states are active inside one. Every region must agree.
    pub(super) fn is_terminal(&self, chart: &Chart, id: NodeId) -> bool {
        let mut children = self.children(chart, id);
        if chart.nodes[id].is_terminal {
            return true;
        }
        if !chart.nodes[id].is_parallel {
            return children.any(|child| self.is_terminal(chart, child));
        }
        // XState has no other way to end a region than a final state, so that counts beside a terminal one.
        let open = Vec::from_iter(children.filter(|&region| !self.is_terminal(chart, region)));
        open.len() < chart.nodes[id].children.len()
            && open.iter().all(|&region| chart.is_ordered && self.is_done(chart, region))
    }

    /// Takes arrows of different regions at once, and keeps in the list those that an earlier one does not rule out.
    pub(super) fn after(&self, chart: &Chart, taken: &mut Vec<Taken>) -> Self {
        let (mut left, mut targets) = (Vec::new(), Vec::new());
        taken.retain(|&(source, arrow)| {
            let Some(scope) = scope(chart, source, arrow) else { return true };
            let leaves = Vec::from_iter(self.nodes.iter().copied().filter(|&id| chart.is_inside(id, scope)));
            let is_free = !leaves.iter().any(|id| left.contains(id));
            if is_free {
                left.extend(leaves);
                targets.extend(arrow.targets.iter().filter(|&&target| target != scope));
            }
            is_free
        });
        let mut next = self.clone();
        next.nodes.retain(|id| !left.contains(id));
        next.enter(chart, &targets);
        next
    }

    /// Adds the targets, and then the initial state of each state that lacks an active one.
    pub(super) fn enter(&mut self, chart: &Chart, targets: &[NodeId]) {
        let add = |nodes: &mut Vec<NodeId>, id: NodeId| {
            for id in [id].into_iter().chain(chart.ancestors(id)) {
                if !nodes.contains(&id) {
                    nodes.push(id);
                }
            }
        };
        for &target in targets {
            add(&mut self.nodes, target);
        }
        let mut next = 0;
        while let Some(&id) = self.nodes.get(next) {
            let node = &chart.nodes[id];
            if node.is_parallel {
                for &region in &node.children {
                    add(&mut self.nodes, region);
                }
            } else if self.children(chart, id).next().is_none()
                && let Some(first) = chart.first_child(id)
            {
                add(&mut self.nodes, first);
            }
            next += 1;
        }
        self.nodes.order_by(Ord::cmp);
    }
}

/// The state inside which an arrow leaves and enters states.
fn scope(chart: &Chart, source: NodeId, arrow: &Arrow) -> Option<NodeId> {
    let holds_targets = |outer: NodeId| arrow.targets.iter().all(|&target| chart.is_inside(target, outer));
    let stays_inside =
        arrow.targets.iter().all(|&target| target == source || chart.is_inside(target, source));
    if arrow.targets.is_empty() {
        None
    } else if stays_inside && !arrow.reenters {
        Some(source)
    } else {
        Some(chart.ancestors(source).find(|&outer| holds_targets(outer)).unwrap_or(ROOT))
    }
}
