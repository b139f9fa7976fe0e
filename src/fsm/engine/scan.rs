//! Passes that read the configurations in the order of the search, so that the first match is a nearest one.

use std::collections::BTreeSet;

use super::seen::hash_words;
use super::{NodeId, STRIDE, Space};
use crate::fsm::model::StateId;
use crate::util::job::Pace;

/// How many words [`Space::first_distinct`] spends on remembering what it has tried.
const RECENT_WORDS: usize = 1 << 15;

impl Space<'_> {
    /// For each watched state, the nearest configuration in it that is within all bounds and that `matches`.
    /// `matches` is told the watch's position.
    pub(in crate::fsm) async fn first_in_states(
        &self,
        watched: &[StateId],
        matches: impl Fn(usize, &[u64]) -> bool,
        pace: &Pace,
    ) -> Vec<Option<NodeId>> {
        let mut found = vec![None; watched.len()];
        let mut waiting: Vec<Vec<usize>> = vec![Vec::new(); watched.iter().max().map_or(0, |last| last + 1)];
        let mut open = 0;
        for (watch, &state) in
            watched.iter().enumerate().filter(|&(_, &state)| self.first_in(state).is_some())
        {
            waiting[state].push(watch);
            open += 1;
        }
        let visit = |node, packed: &[u64]| {
            let mut work = 1;
            for state in self.program.states(packed) {
                let Some(watches) = waiting.get_mut(state) else { continue };
                work += watches.len();
                for index in (0..watches.len()).rev() {
                    if matches(watches[index], packed) && !self.program.is_outside(packed) {
                        found[watches.swap_remove(index)] = Some(node);
                        open -= 1;
                    }
                }
            }
            (open > 0).then_some(work)
        };
        self.scan(visit, pace).await;
        found
    }

    /// For each command, whether it fires in some configuration.
    pub(in crate::fsm) async fn commands_that_fire(&self, pace: &Pace) -> Vec<bool> {
        let (program, model) = (&self.program, self.program.model);
        let alone = model.states.last().map_or(0, |last| last.commands.end);
        let sources = Vec::from_iter(
            model.commands[..alone].iter().map(|command| model.transitions[command.transition].from),
        );
        let first_firing =
            self.first_in_states(&sources, |command, packed| program.fires(command, packed), pace).await;
        let mut fires = Vec::from_iter(first_firing.iter().map(Option::is_some));
        fires.resize(model.commands.len(), false);
        let (mut open, mut successor) = (model.commands.len() - alone, vec![0; program.layout.width]);
        let visit = |_, packed: &[u64]| {
            let mut cursor = program.cursor_at_joints();
            while !program.is_outside(packed)
                && let Some(step) = program.next_move(packed, &mut cursor, &mut successor)
            {
                for command in program.commands_of(step, packed) {
                    open -= usize::from(!std::mem::replace(&mut fires[command], true));
                }
            }
            (open > 0).then_some(1 + program.joint_work)
        };
        if !model.joints.is_empty() {
            self.scan(visit, pace).await;
        }
        fires
    }

    /// The nearest deadlock of each combination of states, for so many of them: nothing can fire, and the system is
    /// not at an end.
    pub(in crate::fsm) async fn deadlocks(&self, most: usize, pace: &Pace) -> Vec<NodeId> {
        let Some(first) = self.first_dead_end() else { return Vec::new() };
        let (program, model) = (&self.program, self.program.model);
        let (mut found, mut combinations) = (Vec::new(), BTreeSet::new());
        let visit = |node, packed: &[u64]| {
            if node < first || program.is_outside(packed) {
                return Some(1);
            }
            let (values, (has_step, tried)) = (program.view(packed), program.has_step(packed));
            if !has_step && !model.is_at_end(&values) && combinations.insert(model.active_states(&values)) {
                found.push(node);
            }
            (found.len() < most).then_some(1 + tried)
        };
        self.scan(visit, pace).await;
        found
    }

    /// The nearest configuration that `matches`, within bounds or not. `work` is what one test takes.
    pub(in crate::fsm) async fn first(
        &self,
        matches: impl Fn(&[u64]) -> bool,
        work: usize,
        pace: &Pace,
    ) -> Option<NodeId> {
        self.scan(|_, packed| (!matches(packed)).then_some(work), pace).await
    }

    /// The nearest configuration within all bounds that `matches`, for a costly test. Where the test can
    /// tell that only the bits of `mask` count, it gives `Some(false)`, and is spared others with the same bits.
    pub(in crate::fsm) async fn first_distinct(
        &self,
        mask: &[u64],
        mut matches: impl FnMut(NodeId) -> Option<bool>,
        pace: &Pace,
    ) -> Option<NodeId> {
        const COST_OF_TEST: usize = 64;
        let width = mask.len();
        let places = (RECENT_WORDS / width).clamp(1, self.len().max(1)).next_power_of_two();
        let mut recent = vec![u64::MAX; places * width];
        let mut masked = vec![0; width];
        let visit = |node, packed: &[u64]| {
            masked
                .iter_mut()
                .zip(packed.iter().zip(mask))
                .for_each(|(bits, (word, mask))| *bits = word & mask);
            let place = &mut recent[((hash_words(&masked) >> 32) as usize & (places - 1)) * width..][..width];
            if place.iter().eq(&masked) || self.program.is_outside(packed) {
                return Some(2);
            }
            match matches(node) {
                Some(true) => return None,
                Some(false) => place.copy_from_slice(&masked),
                None => {}
            }
            Some(COST_OF_TEST)
        };
        self.scan(visit, pace).await
    }

    /// Visits configurations until `visit` gives `None` in place of the work it did, and tells where that was.
    pub(in crate::fsm) async fn scan(
        &self,
        mut visit: impl FnMut(NodeId, &[u64]) -> Option<usize>,
        pace: &Pace,
    ) -> Option<NodeId> {
        let mut next = 0;
        while next < self.len() {
            match self.visit_some(&mut next, &mut visit) {
                Some(work) => pace.spend(work).await,
                None => return Some(next as NodeId),
            }
            pace.show(next, self.len());
        }
        None
    }

    #[inline(never)]
    fn visit_some(
        &self,
        next: &mut usize,
        visit: &mut impl FnMut(NodeId, &[u64]) -> Option<usize>,
    ) -> Option<usize> {
        let mut work = 0;
        for packed in self.store.run(*next, STRIDE).chunks_exact(self.program.layout.width) {
            work += visit(*next as NodeId, packed)?;
            *next += 1;
            if work > 4 * STRIDE {
                break;
            }
        }
        Some(work)
    }
}
