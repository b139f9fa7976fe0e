//! The states that some transitions leave and enter, and in what order. This is SCXML's algorithm, in XState's version.

use std::cell::Cell;

use super::memory::{Memories, Memory, Recalled};
use crate::fsm::notation::chart::{Chart, NodeId, ROOT};
use crate::fsm::notation::xstate::statechart::{Statechart, Target};

/// How many history states may lead to each other, by their defaults.
pub(super) const MAX_HOPS: usize = 4;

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

pub(super) fn insert(sorted: &mut Vec<NodeId>, id: NodeId) {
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
    pub(super) fn record(&self, history: usize) -> Option<Vec<Target>> {
        let just_recorded = self.happenings.iter().find_map(|happening| match happening {
            Happening::Recorded(own, record) if *own == history => Some(&record[..]),
            _ => None,
        });
        let record =
            just_recorded.or_else(|| self.memories.record(history, self.recall(Memory::History(history))))?;
        Some(record.iter().map(|&id| Target::State(id)).collect())
    }

    pub(super) fn initial(&self, id: NodeId) -> Option<Target> {
        let history = self.machine.states[id].initial_history;
        history.map(Target::History).or(self.chart.first_child(id).map(Target::State))
    }

    pub(super) fn default_targets(&self, history: usize) -> Vec<Target> {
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
    pub(super) fn effective(&self, targets: &[Target], hops: usize) -> Vec<NodeId> {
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

    pub(super) fn targets(&self, (source, position): TransitionId) -> &[Target] {
        &self.machine.states[source].transitions[position].targets
    }

    pub(super) fn reenters(&self, (source, position): TransitionId) -> bool {
        self.chart.nodes[source].arrows[position].reenters
    }

    /// The state inside which a transition leaves and enters states. `None` if it leaves even the root.
    pub(super) fn domain(&self, transition: TransitionId) -> Option<NodeId> {
        let (chart, source, reenters) = (self.chart, transition.0, self.reenters(transition));
        let targets = self.effective(self.targets(transition), MAX_HOPS);
        if (!reenters || self.machine.reenters_alone)
            && targets.iter().all(|&target| target == source || chart.is_inside(target, source))
        {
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
        let Some(domain) = self.domain(transition) else { return self.nodes.clone() };
        let is_restarted = domain == transition.0 && self.reenters(transition);
        let is_left = |&id: &NodeId| self.chart.is_inside(id, domain) || (is_restarted && id == domain);
        self.nodes.iter().copied().filter(is_left).collect()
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
        self.enter_targets(transitions);
    }
}
