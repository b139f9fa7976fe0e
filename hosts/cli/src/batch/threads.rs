//! Checks files on several threads, and hands the outcomes over in the order of the files.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use super::inputs::Input;
use super::worker::Worker;
use super::{Outcome, Shared};
use crate::Failure;
use crate::system::System;

/// Each thread may search a state machine with a memory budget of its own.
const DEFAULT_MAX_THREADS: usize = 8;

/// Is given each outcome, on whichever thread has completed it.
type Take<'a> = dyn FnMut(Outcome, &dyn System) -> Result<(), Failure> + Send + 'a;

struct Queue<'a> {
    take: &'a mut Take<'a>,
    /// The position of the file whose outcome is next.
    next: usize,
    /// Outcomes that came before their turn.
    waiting: BTreeMap<usize, Outcome>,
    failure: Option<Failure>,
}

impl Queue<'_> {
    fn add(&mut self, position: usize, outcome: Outcome, system: &dyn System) -> Result<(), Failure> {
        self.waiting.insert(position, outcome);
        while let Some(outcome) = self.waiting.remove(&self.next) {
            self.next += 1;
            (self.take)(outcome, system)?;
        }
        Ok(())
    }
}

pub(super) fn check_in_order<'a>(
    shared: &Shared,
    files: &[Input],
    system: &dyn System,
    take: &'a mut Take<'a>,
) -> Result<(), Failure> {
    let queue = Mutex::new(Queue { take, next: 0, waiting: BTreeMap::new(), failure: None });
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let unclaimed = AtomicUsize::new(0);
    let work = |system: &dyn System| {
        let mut worker = Worker::new(shared, files.len() == 1, system)?;
        loop {
            let position = unclaimed.fetch_add(1, Ordering::Relaxed);
            let Some(file) = files.get(position) else { return Ok(()) };
            let outcome = worker.check(file)?;
            lock().add(position, outcome, system)?;
        }
    };
    system.on_threads(max_threads(shared).min(files.len()), &|system| {
        if let Err(failure) = work(system) {
            // The other threads stop after the file that they are at.
            unclaimed.store(files.len(), Ordering::Relaxed);
            lock().failure.get_or_insert(failure);
        }
    });
    lock().failure.take().map_or(Ok(()), Err)
}

fn max_threads(shared: &Shared) -> usize {
    let task = shared.task;
    // Each thread would read the commit of `--rev` for itself. A conversation may be a pipe, which can be read only once.
    if task.revision.is_some() || !task.request["conversation"].is_null() {
        return 1;
    }
    task.flags.jobs.map_or(DEFAULT_MAX_THREADS, usize::from)
}
