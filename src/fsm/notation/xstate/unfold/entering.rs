//! The second half of a microstep: the states that are entered.

use super::microstep::{Happening, MAX_HOPS, Microstep, TransitionId, insert};
use crate::fsm::notation::chart::{NodeId, ROOT};
use crate::fsm::notation::xstate::statechart::Target;

/// Both lists are sorted.
#[derive(Default)]
struct Entering {
    states: Vec<NodeId>,
    by_default: Vec<NodeId>,
}

impl Microstep<'_> {
    pub(super) fn enter_targets(&mut self, transitions: &[TransitionId]) {
        let mut entering = Entering::default();
        for &transition in transitions {
            self.add_targets(transition, &mut entering);
        }
        self.enter(&entering);
    }

    /// Enters a state from outside the machine.
    pub(super) fn start_in(&mut self, id: NodeId) {
        let mut entering = Entering { states: vec![id], by_default: vec![id] };
        self.add_descendants(Target::State(id), &mut entering, MAX_HOPS);
        self.add_ancestors(&Vec::from_iter(self.chart.ancestors(id)), None, &mut entering);
        self.enter(&entering);
    }

    fn add_targets(&self, transition: TransitionId, entering: &mut Entering) {
        let (source, domain, reenters) = (transition.0, self.domain(transition), self.reenters(transition));
        if domain == Some(source) && reenters && !self.targets(transition).is_empty() {
            insert(&mut entering.states, source);
        }
        for &target in self.targets(transition) {
            if let Target::State(id) = target
                && (id != source || domain != Some(source) || reenters)
            {
                insert(&mut entering.states, id);
                insert(&mut entering.by_default, id);
            }
            self.add_descendants(target, entering, MAX_HOPS);
        }
        for id in self.effective(self.targets(transition), MAX_HOPS) {
            let mut ancestors = self.ancestors_inside(id, domain);
            ancestors.extend(domain.filter(|&domain| self.chart.nodes[domain].is_parallel));
            self.add_ancestors(&ancestors, domain, entering);
        }
    }

    fn ancestors_inside(&self, id: NodeId, outer: Option<NodeId>) -> Vec<NodeId> {
        if outer == Some(id) {
            return Vec::new();
        }
        self.chart.ancestors(id).take_while(|&ancestor| Some(ancestor) != outer).collect()
    }

    fn add_descendants(&self, target: Target, entering: &mut Entering, mut hops: usize) {
        let (outer, inner) = match target {
            Target::State(id) if self.chart.nodes[id].is_parallel => {
                return self.add_regions(id, true, entering, hops);
            }
            Target::State(id) => {
                let Some(initial) = self.initial(id) else { return };
                if let Target::State(first) = initial {
                    insert(&mut entering.by_default, first);
                }
                (id, vec![initial])
            }
            Target::History(_) if hops == 0 || !self.spend(0) => return self.budget.set(0),
            Target::History(history) => {
                let (own, record) = (&self.machine.histories[history], self.record(history));
                if record.is_none() && own.defaults.is_empty() && !self.chart.nodes[own.parent].is_parallel {
                    insert(&mut entering.by_default, own.parent);
                }
                hops -= 1;
                (own.parent, record.unwrap_or_else(|| self.default_targets(history)))
            }
        };
        for &target in &inner {
            if let Target::State(id) = target {
                insert(&mut entering.states, id);
            }
            self.add_descendants(target, entering, hops);
        }
        for target in inner {
            if let Target::State(id) = target {
                self.add_ancestors(&self.ancestors_inside(id, Some(outer)), None, entering);
            }
        }
    }

    fn add_ancestors(&self, ancestors: &[NodeId], domain: Option<NodeId>, entering: &mut Entering) {
        for &id in ancestors {
            if domain.is_none_or(|domain| self.chart.is_inside(id, domain)) {
                insert(&mut entering.states, id);
            }
            if self.chart.nodes[id].is_parallel {
                self.add_regions(id, false, entering, MAX_HOPS);
            }
        }
    }

    /// Adds the regions of a parallel state inside which nothing is entered yet.
    fn add_regions(&self, id: NodeId, by_default: bool, entering: &mut Entering, hops: usize) {
        for &region in &self.chart.nodes[id].children {
            // The states inside a region come right after it.
            let next = entering.states.get(entering.states.partition_point(|&other| other <= region));
            if !next.is_some_and(|&next| self.chart.is_inside(next, region)) && self.spend(0) {
                insert(&mut entering.states, region);
                if by_default {
                    insert(&mut entering.by_default, region);
                }
                self.add_descendants(Target::State(region), entering, hops);
            }
        }
    }

    fn enter(&mut self, entering: &Entering) {
        let (chart, mut finished) = (self.chart, Vec::new());
        for &id in &entering.states {
            insert(&mut self.nodes, id);
            self.happenings.push(Happening::Entered(id));
            if entering.by_default.binary_search(&id).is_ok() {
                self.happenings.push(Happening::Started(id));
            }
            if !chart.nodes[id].is_final {
                continue;
            }
            for (level, outer) in chart.ancestors(id).enumerate() {
                if chart.nodes[outer].is_parallel && !finished.contains(&outer) && self.is_done(outer) {
                    finished.push(outer);
                } else if level > 0 || chart.nodes[outer].is_parallel {
                    break;
                }
                self.happenings.push(Happening::Finished(outer));
            }
        }
        if self.is_done(ROOT) {
            self.happenings.extend(self.nodes.iter().rev().map(|&id| Happening::Exited(id)));
        }
    }

    pub(super) fn is_done(&self, id: NodeId) -> bool {
        let (chart, node) = (self.chart, &self.chart.nodes[id]);
        if node.children.is_empty() {
            node.is_final
        } else if node.is_parallel {
            node.children.iter().all(|&region| self.is_done(region))
        } else {
            let inner = self.nodes[self.nodes.partition_point(|&other| other <= id)..].first();
            inner.is_some_and(|&child| chart.nodes[child].parent == id && chart.nodes[child].is_final)
        }
    }
}
