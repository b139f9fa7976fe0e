//! What test runners print: counts, and the failed tests' names, messages and frames.
//!
//! `lines` makes plain lines of an output, each file of `runners` looks through them for what its runner prints, and
//! `collector` puts together what they find.

mod collector;
mod crash;
mod lines;
mod runners;
mod stack;
mod tally;
#[cfg(test)]
mod tests;

use collector::Collector;
pub(crate) use crash::{Crash, CrashKind, read_crash};
pub(crate) use lines::without_escapes;
pub(crate) use stack::leading_location;

/// One runner's own account of a run. An output has several if it is of several commands, packages or test programs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Summary {
    /// Such as `pytest` or `cargo test`.
    pub runner: &'static str,
    /// The line that sums it up, as it was printed.
    pub line: String,
    /// The runner calls the run a failure, which it may do with no failed test, as after an error in a suite's set-up.
    pub has_failed: bool,
    /// Of single tests. None if the runner gives none, as `go test` without `-v`.
    pub tests: Option<Counts>,
    /// Other numbers that the runner gives, and that people quote: files, suites, packages, assertions and subtests.
    pub other_counts: Vec<u64>,
    /// The runner says that it found no test. That is common for one of several test programs or packages.
    pub is_empty: bool,
    /// A part of the account is missing, so more tests may have passed or failed than it shows.
    pub is_partial: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub passed: u64,
    /// With errors.
    pub failed: u64,
    /// With ignored, pending and expected failures.
    pub skipped: u64,
}

impl Counts {
    pub(crate) fn total(self) -> u64 {
        self.passed.saturating_add(self.failed).saturating_add(self.skipped)
    }

    /// For a runner that gives the total, and leaves the number of passed tests to be worked out.
    fn from_total(total: u64, failed: u64, skipped: u64) -> Self {
        Self { passed: total.saturating_sub(failed).saturating_sub(skipped), failed, skipped }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FailedTest {
    /// As in [`Summary::runner`].
    pub runner: &'static str,
    /// As the runner gives it, with its file or suite if that is a part of the name.
    pub name: String,
    /// On one line. It is empty if the output only names the test.
    pub message: String,
    /// Innermost first. Each has a `file:line`, with the column and the function if the runner gives them.
    pub frames: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct TestOutput {
    /// In the order of the output. No test is counted in two of them.
    pub summaries: Vec<Summary>,
    pub failed_tests: Vec<FailedTest>,
    /// The first line in which a build tool says that code did not compile. Its tests then have no summary.
    pub build_error: Option<String>,
}

/// Reads an output, which may be coloured, prefixed by a monorepo tool, or cut by `tail` or `grep`.
pub(crate) fn read(output: &str) -> TestOutput {
    let output = without_escapes(output);
    let mut found = Collector::default();
    for stream in lines::streams(&output) {
        for reader in runners::readers_for(&stream) {
            (reader.read)(&stream, &mut found);
        }
    }
    found.finish()
}
