//! Short ways to check a system and to read its report.

use std::fmt::Debug;
use std::ops::Range;
use std::thread;

use groundcheck::fsm::{self, Details};
use groundcheck::{Report, Source};
use serde_json::Value;

pub(crate) fn check(model: &Value) -> Report {
    fsm::check(Source::new("model.json", format!("{model:#}")), fsm::Options::default())
}

pub(crate) fn details(report: &Report) -> Details {
    Details::of(report).unwrap()
}

/// `FSM_SEEDS=100000` tries more.
pub(crate) fn seeds(default: u64) -> Range<u64> {
    0..std::env::var("FSM_SEEDS").map_or(default, |count| count.parse().unwrap())
}

/// The results of all seeds, with the work shared among a few threads.
pub(crate) fn in_parallel<T: Send>(seeds: Range<u64>, work: fn(u64) -> T) -> Vec<T> {
    const THREADS: usize = 4;
    thread::scope(|scope| {
        let share = |first| seeds.clone().skip(first).step_by(THREADS).map(work);
        let threads =
            Vec::from_iter((0..THREADS).map(share).map(|share| scope.spawn(|| Vec::from_iter(share))));
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    })
}

/// `Err` says how the engine and the reference disagree.
pub(crate) type Agreement = Result<(), String>;

pub(crate) fn same<T: PartialEq + Debug>(what: &str, reported: T, expected: T) -> Agreement {
    require(reported == expected, format_args!("{what}: reported {reported:?}, expected {expected:?}"))
}

pub(crate) fn require(holds: bool, complaint: impl ToString) -> Agreement {
    if holds { Ok(()) } else { Err(complaint.to_string()) }
}
