//! The instances of a log: all that are live, and the latest of those that have ended or failed.

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use foldhash::fast::FixedState;

use super::candidates::Candidates;
use super::coverage::Tentative;
use super::tracker::Observation;

/// How many instances are remembered after their end, and how many after their fault.
pub(super) const REMEMBERED: usize = 50_000;
/// How many of an instance's lines a finding repeats.
const RECENT_LINES: usize = 4;
/// What an instance takes besides its id, with the table's spare room. It is the same on every host.
const INSTANCE_BYTES: u64 = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Live,
    Ended,
    /// It has had a line that the model does not allow. Its later lines are not checked.
    Failed,
    /// It has met a limit. It is never forgotten, since its next line would then look like a fault.
    Abandoned,
}

pub(super) struct Instance {
    pub status: Status,
    pub candidates: Rc<Candidates>,
    pub tentative: Tentative,
    /// Its latest lines, the last one last. The line 0 fills up.
    pub recent: [(u64, Observation); RECENT_LINES],
    /// The line from which some of its runs, and not all, have broken an invariant.
    pub doubted_since: u64,
}

impl Instance {
    pub(super) fn new(candidates: Rc<Candidates>) -> Self {
        Self {
            status: Status::Live,
            candidates,
            tentative: Vec::new(),
            recent: Default::default(),
            doubted_since: 0,
        }
    }

    /// 0 for a new instance.
    pub(super) fn last_line(&self) -> u64 {
        self.recent[RECENT_LINES - 1].0
    }

    pub(super) fn note(&mut self, line: u64, observation: Observation) {
        self.recent.copy_within(1.., 0);
        self.recent[RECENT_LINES - 1] = (line, observation);
    }
}

/// An id, and the instance's last line when it was put in the queue.
type Queue = VecDeque<(Rc<[u8]>, u64)>;

#[derive(Default)]
pub(super) struct Instances {
    by_id: HashMap<Rc<[u8]>, Instance, FixedState>,
    ended: Queue,
    failed: Queue,
    pub forgotten: u64,
    pub bytes: u64,
}

impl Instances {
    pub(super) fn get_mut(&mut self, id: &[u8]) -> Option<&mut Instance> {
        self.by_id.get_mut(id)
    }

    /// `None` if the host has no memory for it.
    pub(super) fn add(&mut self, id: &[u8], instance: Instance) -> Option<&mut Instance> {
        self.by_id.try_reserve(1).ok()?;
        self.bytes += INSTANCE_BYTES + id.len() as u64;
        Some(self.by_id.entry(id.into()).or_insert(instance))
    }

    /// Takes note that an instance has just ended or failed, and forgets the one that did so longest ago.
    pub(super) fn retire(&mut self, id: &[u8]) {
        let Some((id, instance)) = self.by_id.get_key_value(id) else { return };
        let status = instance.status;
        let queue = if status == Status::Failed { &mut self.failed } else { &mut self.ended };
        queue.push_back((id.clone(), instance.last_line()));
        if queue.len() > REMEMBERED
            && let Some((oldest, line)) = queue.pop_front()
            && self.by_id.get(&oldest).is_some_and(|old| old.status == status && old.last_line() == line)
        {
            self.by_id.remove(&oldest);
            self.forgotten += 1;
            self.bytes -= INSTANCE_BYTES + oldest.len() as u64;
        }
    }

    /// In an order that differs between hosts.
    pub(super) fn live(&mut self) -> impl Iterator<Item = (&[u8], &mut Instance)> {
        let live = self.by_id.iter_mut().filter(|(_, instance)| instance.status == Status::Live);
        live.map(|(id, instance)| (&**id, instance))
    }
}
