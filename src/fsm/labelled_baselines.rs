//! Pairs the machines that a document shows before and after a change.

use std::collections::{BTreeMap, HashSet};

use super::machines::Input;
use super::notation::{Purpose, Version};

/// Of more machines under one "before", only the last are looked at as the past of another.
const MAX_CANDIDATES: usize = 100;

impl Input<'_> {
    /// For each machine, the one that the document shows as its past: of those under the "before" next to its own
    /// "after", the one with which it has most names in common. Two that share under a fifth are two machines.
    pub(super) fn labelled_baseline(&self) -> Vec<Option<usize>> {
        let names = |position: usize| {
            let (_, model) = self.load(position, Purpose::Check, &BTreeMap::new()).unwrap_or_default();
            HashSet::<_>::from_iter(
                model
                    .states
                    .into_iter()
                    .map(|state| state.name)
                    .chain(model.events)
                    .filter(|name| !name.starts_with('[')),
            )
        };
        let positions = Vec::from_iter(0..self.found.len());
        let mut baseline = vec![None; self.found.len()];
        let mut sections = positions
            .chunk_by(|&one, &other| self.found[one].version == self.found[other].version)
            .peekable();
        while let Some(first) = sections.next() {
            let version = |section: &[usize]| self.found[section[0]].version;
            let Some(second) = sections.next_if(|second| version(first).and(version(second)).is_some())
            else {
                continue;
            };
            let (before, after) =
                if version(first) == Some(Version::Before) { (first, second) } else { (second, first) };
            let olds = Vec::from_iter(
                before.iter().rev().take(MAX_CANDIDATES).map(|&position| (names(position), position)),
            );
            for &position in after {
                let new = names(position);
                let shared = |old: &HashSet<_>| old.intersection(&new).count();
                let alike = olds
                    .iter()
                    .filter(|(old, _)| shared(old) > 0 && 5 * shared(old) >= old.len().min(new.len()));
                baseline[position] = alike.map(|(old, at)| (shared(old), *at)).max().map(|(_, at)| at);
            }
        }
        baseline
    }
}
