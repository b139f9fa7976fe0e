//! The states that some transitions leave and enter, and in what order. This is SCXML's algorithm, in XState's version.

use std::cell::Cell;

use super::memory::{Memories, Memory, Recalled};
use crate::fsm::notation::chart::{Chart, NodeId, ROOT};
use crate::fsm::notation::xstate::statechart::{Statechart, Target};

/// How many history states may lead to each other, by their defaults.
const MAX_HOPS: usize = 4;

/// A state, and the position of one of its transitions.
pub(super) type TransitionId = (NodeId, usize);

pub(super) enum Happening {
    /// A history state gets a new value.
    Recorded(usize, Vec<NodeId>),
    Exited(NodeId),
    Took(TransitionId),
    Entered(NodeId),
    /// A state that was just entered goes on to its initial state.
    Started(NodeId),
    Finished(NodeId),
}

pub(super) struct Microstep<'a> {
    pub chart: &'a Chart,
    pub machine: &'a Statechart,
    pub memories: &'a Memories,
    pub recalled: &'a Recalled,
    pub budget: &'a Cell<u64>,
    /// The active states. Sorted.
    pub nodes: Vec<NodeId>,
    pub happenings: Vec<Happening>,
    /// A memory that was needed and is not recalled. The result is then of no use.
    pub missing: Cell<Option<Memory>>,
}

/// Both lists are sorted.
#[derive(Default)]
struct Entering {
    states: Vec<NodeId>,
    by_default: Vec<NodeId>,
}

fn insert(sorted: &mut Vec<NodeId>, id: NodeId) {
    if let Err(position) = sorted.binary_search(&id) {
        sorted.insert(position, id);
    }
}

impl Microstep<'_> {
    pub(super) fn spend(&self, work: usize) -> bool {
        self.budget.set(self.budget.get().saturating_sub(1 + work as u64));
        self.budget.get() > 0
    }

    pub(super) fn recall(&self, memory: Memory) -> usize {
        let value = self.recalled.iter().find(|(known, _)| *known == memory).map(|&(_, value)| value);
        if value.is_none() && self.missing.get().is_none() {
            self.missing.set(Some(memory));
        }
        value.unwrap_or(0)
    }

    /// What a history state remembers, which this very step may have changed.
    fn record(&self, history: usize) -> Option<Vec<Target>> {
        let just_recorded = self.happenings.iter().find_map(|happening| match happening {
            Happening::Recorded(own, record) if *own == history => Some(&record[..]),
            _ => None,
        });
        let record =
            just_recorded.or_else(|| self.memories.record(history, self.recall(Memory::History(history))))?;
        Some(record.iter().map(|&id| Target::State(id)).collect())
    }

    fn initial(&self, id: NodeId) -> Option<Target> {
        let history = self.machine.states[id].initial_history;
        history.map(Target::History).or(self.chart.first_child(id).map(Target::State))
    }

    fn default_targets(&self, history: usize) -> Vec<Target> {
        let history = &self.machine.histories[history];
        if !history.defaults.is_empty() {
            history.defaults.clone()
        } else if self.chart.nodes[history.parent].is_parallel {
            vec![Target::State(history.parent)]
        } else {
            Vec::from_iter(self.initial(history.parent))
        }
    }

    /// The targets, with the states that each history state stands for in its place.
    fn effective(&self, targets: &[Target], hops: usize) -> Vec<NodeId> {
        let mut states = Vec::new();
        for &target in targets {
            match target {
                Target::State(id) => states.push(id),
                Target::History(history) if hops > 0 && self.spend(0) => {
                    let targets = self.record(history).unwrap_or_else(|| self.default_targets(history));
                    states.extend(self.effective(&targets, hops - 1));
                }
                Target::History(_) => self.budget.set(0),
            }
        }
        states
    }

    fn targets(&self, (source, position): TransitionId) -> &[Target] {
        &self.machine.states[source].transitions[position].targets
    }

    fn reenters(&self, (source, position): TransitionId) -> bool {
        self.chart.nodes[source].arrows[position].reenters
    }

    /// The state inside which a transition leaves and enters states. `None` if it leaves even the root.
    fn domain(&self, transition: TransitionId) -> Option<NodeId> {
        let (chart, source, reenters) = (self.chart, transition.0, self.reenters(transition));
        let targets = self.effective(self.targets(transition), MAX_HOPS);
        if !reenters && targets.iter().all(|&target| target == source || chart.is_inside(target, source)) {
            return Some(source);
        }
        let common = chart
            .ancestors(source)
            .find(|&outer| targets.iter().all(|&target| chart.is_inside(target, outer)));
        if reenters { common } else { common.or(Some(ROOT)) }
    }

    fn exit_set(&self, transition: TransitionId) -> Vec<NodeId> {
        if self.targets(transition).is_empty() {
            return Vec::new();
        }
        let domain = self.domain(transition);
        self.nodes
            .iter()
            .copied()
            .filter(|&id| domain.is_none_or(|domain| self.chart.is_inside(id, domain)))
            .collect()
    }

    /// Of two transitions that leave the same state, that of an inner state is kept, or else the earlier.
    pub(super) fn without_conflicts(&self, transitions: &[TransitionId]) -> Vec<TransitionId> {
        if transitions.len() < 2 {
            return transitions.to_vec();
        }
        let mut kept = Vec::<(TransitionId, Vec<NodeId>)>::new();
        for &transition in transitions {
            let left = self.exit_set(transition);
            self.spend((kept.len() + self.nodes.len()) / 16);
            let conflicts = |other: &[NodeId]| other.iter().any(|id| left.binary_search(id).is_ok());
            let mut rivals = kept.iter().filter(|(_, other)| conflicts(other));
            if rivals.all(|(rival, _)| self.chart.is_inside(transition.0, rival.0)) {
                kept.retain(|(_, other)| !conflicts(other));
                kept.push((transition, left));
            }
        }
        kept.into_iter().map(|(transition, _)| transition).collect()
    }

    /// Takes transitions that do not conflict.
    pub(super) fn take(&mut self, transitions: &[TransitionId]) {
        let mut left = Vec::new();
        for id in transitions.iter().flat_map(|&transition| self.exit_set(transition)) {
            insert(&mut left, id);
        }
        for &history in left.iter().flat_map(|&id| &self.machine.states[id].histories) {
            let (chart, own) = (self.chart, &self.machine.histories[history]);
            let is_recorded = |&id: &NodeId| {
                let is_at_depth = if own.is_deep {
                    chart.nodes[id].children.is_empty()
                } else {
                    chart.nodes[id].parent == own.parent
                };
                is_at_depth && chart.is_inside(id, own.parent)
            };
            self.happenings
                .push(Happening::Recorded(history, self.nodes.iter().copied().filter(is_recorded).collect()));
        }
        self.happenings.extend(left.iter().rev().map(|&id| Happening::Exited(id)));
        self.nodes.retain(|id| left.binary_search(id).is_err());
        self.happenings.extend(transitions.iter().map(|&transition| Happening::Took(transition)));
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
