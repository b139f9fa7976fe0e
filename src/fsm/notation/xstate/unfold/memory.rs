//! What XState remembers besides the active states and the context. Each such thing is a variable of the model.

use std::collections::HashMap;

use crate::fsm::notation::chart::{Chart, NodeId};
use crate::fsm::notation::xstate::statechart::Statechart;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Memory {
    /// What was active when the parent of this history state was last left. It is 0 until then.
    History(usize),
    /// Of two leaves in different regions, it is 1 if the first was entered later. XState takes the eventless
    /// transitions of regions in the order in which their leaves were entered.
    Order(NodeId, NodeId),
}

/// Some memories, each with the value that it is taken to have.
pub(super) type Recalled = [(Memory, usize)];

/// All that there has been to remember so far.
pub(super) struct Memories {
    /// For each history state, its values from 1 on.
    records: Vec<Vec<Vec<NodeId>>>,
    values: HashMap<(usize, Vec<NodeId>), usize>,
    /// The pairs of leaves whose order matters.
    pub pairs: Vec<(NodeId, NodeId)>,
}

impl Memory {
    pub(super) fn name(self, chart: &Chart, machine: &Statechart) -> String {
        match self {
            Self::History(history) => format!("history {}", machine.histories[history].name),
            Self::Order(one, other) => {
                format!("{} entered after {}", chart.nodes[one].name, chart.nodes[other].name)
            }
        }
    }
}

impl Memories {
    pub(super) fn new(machine: &Statechart) -> Self {
        Self { records: vec![Vec::new(); machine.histories.len()], values: HashMap::new(), pairs: Vec::new() }
    }

    /// It grows whenever something new is met.
    pub(super) fn size(&self) -> usize {
        self.values.len() + self.pairs.len()
    }

    pub(super) fn all(&self, machine: &Statechart) -> Vec<Memory> {
        let used = (0..machine.histories.len()).filter(|&history| machine.histories[history].is_used);
        used.map(Memory::History)
            .chain(self.pairs.iter().map(|&(one, other)| Memory::Order(one, other)))
            .collect()
    }

    pub(super) fn greatest_value(&self, memory: Memory) -> usize {
        match memory {
            Memory::History(history) => self.records[history].len(),
            Memory::Order(..) => 1,
        }
    }

    pub(super) fn record(&self, history: usize, value: usize) -> Option<&[NodeId]> {
        Some(&self.records[history][value.checked_sub(1)?])
    }

    pub(super) fn value_of(&mut self, history: usize, record: &[NodeId]) -> usize {
        *self.values.entry((history, record.to_vec())).or_insert_with(|| {
            self.records[history].push(record.to_vec());
            self.records[history].len()
        })
    }
}
