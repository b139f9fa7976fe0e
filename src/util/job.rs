//! Long work, done in slices.
//!
//! A check is an `async fn` that never waits for anything: it only gives way, through [`Pace`],
//! when it has done a slice of work. So it reads as straight-line code, while the host gets control
//! back every few milliseconds to show progress or to cancel.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use serde::Serialize;

/// One unit is about one transition tried, so a slice is a millisecond or a few.
const WORK_PER_SLICE: usize = 1 << 18;

/// How far a job has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Progress {
    /// `search`, or the id of the check that is running.
    pub phase: &'static str,
    /// How many configurations have been reached so far.
    pub configurations: u64,
    /// How much of this phase is done, out of `total`.
    pub done: u64,
    /// The most that this phase may have to do; it often ends sooner. 0 if not known.
    pub total: u64,
}

/// What one slice of a [`Job`] came to.
#[derive(Debug)]
pub enum Slice<T> {
    /// There is more to do.
    Paused(Job<T>),
    /// The result.
    Done(T),
}

/// A check that has not finished. Dropping it cancels the check and frees its memory.
pub struct Job<T> {
    work: Pin<Box<dyn Future<Output = T>>>,
    pace: Pace,
}

impl<T> Job<T> {
    pub(crate) fn new<F: Future<Output = T> + 'static>(work: impl FnOnce(Pace) -> F) -> Self {
        let pace = Pace::default();
        Self { work: Box::pin(work(pace.clone())), pace }
    }

    /// Does work that borrows, and so cannot be left between slices.
    pub(crate) fn at_once(work: impl AsyncFnOnce(&Pace) -> T) -> T {
        let pace = Pace::default();
        let mut work = std::pin::pin!(work(&pace));
        loop {
            if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                return result;
            }
        }
    }

    /// Does one slice of the work.
    pub fn step(mut self) -> Slice<T> {
        match self.work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => Slice::Done(result),
            Poll::Pending => Slice::Paused(self),
        }
    }

    /// How far the work had come at the end of the last slice.
    pub fn progress(&self) -> Progress {
        self.pace.progress()
    }

    /// Does all the remaining work, and calls `on_progress` between slices.
    pub fn finish(mut self, mut on_progress: impl FnMut(Progress)) -> T {
        loop {
            match self.step() {
                Slice::Done(result) => return result,
                Slice::Paused(job) => self = job,
            }
            on_progress(self.progress());
        }
    }
}

impl<T> std::fmt::Debug for Job<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Job").field(&self.progress()).finish()
    }
}

/// The running work's end of a [`Job`].
#[derive(Clone, Default)]
pub(crate) struct Pace(Rc<Shared>);

#[derive(Default)]
struct Shared {
    spent: Cell<usize>,
    progress: Cell<Progress>,
}

impl Pace {
    /// Counts work done, and gives way to the host if that fills the slice.
    pub(crate) async fn spend(&self, work: usize) {
        let spent = &self.0.spent;
        spent.set(spent.get().saturating_add(work));
        poll_fn(|_| {
            if spent.get() < WORK_PER_SLICE {
                return Poll::Ready(());
            }
            spent.set(0);
            Poll::Pending
        })
        .await;
    }

    pub(crate) fn progress(&self) -> Progress {
        self.0.progress.get()
    }

    pub(crate) fn enter(&self, phase: &'static str) {
        self.0.progress.update(|progress| Progress { phase, done: 0, total: 0, ..progress });
    }

    pub(crate) fn show(&self, done: usize, total: usize) {
        self.0.progress.update(|progress| Progress { done: done as u64, total: total as u64, ..progress });
    }

    pub(crate) fn show_configurations(&self, count: usize) {
        self.0.progress.update(|progress| Progress { configurations: count as u64, ..progress });
    }
}
