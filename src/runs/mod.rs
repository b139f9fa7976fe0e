//! What test runners print: counts, and the failed tests' names, messages and frames.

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
    /// The runner says that it found no test.
    pub is_empty: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub passed: u64,
    /// With errors.
    pub failed: u64,
    /// With ignored, pending and expected failures.
    pub skipped: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FailedTest {
    /// As the runner gives it, with its file or suite if that is a part of the name.
    pub name: String,
    pub message: String,
    /// Places as `file:line`, innermost first.
    pub frames: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct TestOutput {
    /// In the order of the output. No test is counted in two of them.
    pub summaries: Vec<Summary>,
    pub failed_tests: Vec<FailedTest>,
}

/// Reads an output, which may be coloured, prefixed by a monorepo tool, or cut by `tail` or `grep`.
pub(crate) fn read(_output: &str) -> TestOutput {
    TestOutput::default()
}
