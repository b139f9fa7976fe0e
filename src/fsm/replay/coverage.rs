//! Which transitions a log has taken.
//!
//! While several runs fit an instance, what each has taken is only tentative: a later line may rule the run out.

use std::collections::BTreeMap;

use crate::fsm::Notation;
use crate::fsm::model::{Model, TransitionId};
use crate::util::sort::Sort;

/// An instance with more tentative transitions has them all counted as taken.
const MAX_TENTATIVE: usize = 64;

/// How one line can lead to a candidate.
pub(super) struct Origin {
    /// The positions of the earlier candidates that it can come from.
    pub sources: Vec<usize>,
    pub transitions: Vec<TransitionId>,
}

/// Transitions that are not yet known to be taken, each with the position of a candidate whose run has it.
pub(super) type Tentative = Vec<(usize, TransitionId)>;

pub(super) struct Coverage {
    is_taken: Vec<bool>,
}

impl Coverage {
    pub(super) fn new(model: &Model) -> Self {
        Self { is_taken: vec![false; model.transitions.len()] }
    }

    pub(super) fn mark(&mut self, transition: TransitionId) {
        self.is_taken[transition] = true;
    }

    /// For an instance of which no more will be learnt.
    pub(super) fn confirm(&mut self, tentative: &mut Tentative) {
        for (_, transition) in std::mem::take(tentative) {
            self.mark(transition);
        }
    }

    pub(super) fn follow(&mut self, tentative: &mut Tentative, origins: Option<&[Origin]>) {
        let Some(origins) = origins else { return self.confirm(tentative) };
        let earlier = std::mem::take(tentative);
        for (position, origin) in origins.iter().enumerate() {
            let inherited = earlier.iter().filter(|(source, _)| origin.sources.contains(source));
            for &transition in inherited.map(|(_, transition)| transition).chain(&origin.transitions) {
                if origins.len() == 1 || tentative.len() >= MAX_TENTATIVE {
                    self.mark(transition);
                } else if !self.is_taken[transition] && !tentative.contains(&(position, transition)) {
                    tentative.push((position, transition));
                }
            }
        }
    }

    /// How many transitions were written, and those of them that no copy took, in the order of the text.
    pub(super) fn untaken(&self, model: &Model) -> (u64, Vec<TransitionId>) {
        let mut written = BTreeMap::new();
        for (id, transition) in model.transitions.iter().enumerate() {
            // One of XState's stands for a transition in each combination of states.
            let mut ends = None;
            if model.notation != Notation::Xstate {
                ends = Some([transition.from, transition.to].map(|state| model.written_name(state)));
            }
            let key = (transition.span.start, transition.event, ends);
            written.entry(key).or_insert((id, false)).1 |= self.is_taken[id];
        }
        let mut untaken =
            Vec::from_iter(written.values().filter(|(_, is_taken)| !is_taken).map(|&(id, _)| id));
        untaken.order_by_key(|&id| (model.transitions[id].span.start, id));
        (written.len() as u64, untaken)
    }
}
