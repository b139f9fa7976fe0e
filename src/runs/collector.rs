//! Gathers what the runners' readers find, and puts it in the order of the output.

use std::collections::HashSet;

use super::lines::Line;
use super::{Counts, FailedTest, Summary, TestOutput};
use crate::util::sort::Sort;

/// Each item is kept with the number of its line.
#[derive(Default)]
pub(super) struct Collector {
    summaries: Vec<(usize, Summary)>,
    failed_tests: Vec<(usize, FailedTest)>,
    build_error: Option<(usize, String)>,
}

impl Collector {
    /// Adds a summary with counts, which tell whether it failed and whether it is empty.
    pub(super) fn add_counts(
        &mut self,
        runner: &'static str,
        line: &Line<'_>,
        counts: Counts,
    ) -> &mut Summary {
        let summary = self.add_outcome(runner, line, counts.failed > 0);
        summary.tests = Some(counts);
        summary.is_empty = counts.total() == 0;
        summary
    }

    /// Adds a summary with no counts.
    pub(super) fn add_outcome(
        &mut self,
        runner: &'static str,
        line: &Line<'_>,
        has_failed: bool,
    ) -> &mut Summary {
        let index = self.summaries.len();
        let summary = Summary { runner, line: line.text.to_owned(), has_failed, ..Summary::default() };
        self.summaries.push((line.number, summary));
        &mut self.summaries[index].1
    }

    /// Adds the summary of a runner that found no test.
    pub(super) fn add_empty(&mut self, runner: &'static str, line: &Line<'_>, has_failed: bool) {
        self.add_counts(runner, line, Counts::default()).has_failed = has_failed;
    }

    pub(super) fn add_failure(
        &mut self,
        runner: &'static str,
        line: &Line<'_>,
        name: &str,
        message: String,
        frames: Vec<String>,
    ) {
        self.failed_tests.push((line.number, FailedTest { runner, name: name.to_owned(), message, frames }));
    }

    /// Adds a failed test from a list of names. It is dropped if the output tells more of that test elsewhere.
    pub(super) fn add_failed_name(&mut self, runner: &'static str, line: &Line<'_>, name: &str) {
        self.add_failure(runner, line, name, String::new(), Vec::new());
    }

    pub(super) fn add_build_error(&mut self, line: &Line<'_>) {
        if self.build_error.as_ref().is_none_or(|(first, _)| line.number < *first) {
            self.build_error = Some((line.number, line.text.to_owned()));
        }
    }

    pub(super) fn finish(mut self) -> TestOutput {
        self.summaries.order_by_key(|(line, _)| *line);
        self.failed_tests.order_by_key(|(line, _)| *line);
        TestOutput {
            summaries: self.summaries.into_iter().map(|(_, summary)| summary).collect(),
            failed_tests: without_repeats(&self.failed_tests),
            build_error: self.build_error.map(|(_, line)| line),
        }
    }
}

/// Many runners report a failure as it happens, and again at the end.
fn without_repeats(tests: &[(usize, FailedTest)]) -> Vec<FailedTest> {
    let has_details = |test: &FailedTest| !test.message.is_empty() || !test.frames.is_empty();
    let tests = || tests.iter().map(|(_, test)| test);
    let detailed: HashSet<&str> = tests().filter(|test| has_details(test)).map(|test| &*test.name).collect();
    let mut seen = HashSet::new();
    tests()
        .filter(|test| has_details(test) || !detailed.contains(&*test.name))
        .filter(|test| seen.insert((&test.name, &test.message, &test.frames)))
        .cloned()
        .collect()
}
