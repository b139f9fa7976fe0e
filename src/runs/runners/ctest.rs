//! CMake's CTest.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, after_digits, joined, sections, texts};
use crate::runs::tally::number_and_rest;

const RUNNER: &str = "ctest";

pub(super) const READER: Reader =
    Reader { starts: &["No tests were found"], after_number: &["% tests passed", "/"], ends: &[], read };

fn read(lines: &[Line<'_>], found: &mut Collector) {
    // The total includes the skipped tests, which are listed below it.
    for summary in sections(lines, |line| failed_and_total(line.text), |_| false) {
        let (failed, total) = summary.title;
        let skipped = texts(summary.body).filter(|line| line.ends_with(" (Skipped)")).count() as u64;
        found.add_counts(RUNNER, &summary.heading, Counts::from_total(total, failed, skipped));
    }
    for line in lines.iter().filter(|line| line.text == "No tests were found!!!") {
        found.add_empty(RUNNER, line, false);
    }
    // With `--output-on-failure`, a test's output follows its result.
    let ends = |line: &Line<'_>| line.text.starts_with("Start ") || failed_and_total(line.text).is_some();
    for test in sections(lines, result, ends) {
        let (name, outcome) = test.title;
        if !["Passed", "Skipped", "Not Run (Disabled)"].iter().any(|fine| outcome.starts_with(fine)) {
            found.add_failure(RUNNER, &test.heading, name, joined(texts(test.body)), Vec::new());
        }
    }
}

/// `67% tests passed, 2 tests failed out of 6`
fn failed_and_total(line: &str) -> Option<(u64, u64)> {
    let rest = after_digits(line)?.strip_prefix("% tests passed")?;
    let (failures, total) = rest.split_once(" out of ")?;
    let failed = if failures.is_empty() { 0 } else { number_and_rest(failures.strip_prefix(", ")?)?.0 };
    Some((failed, total.parse().ok()?))
}

/// The name and the outcome of `4/6 Test #4: rounds ......***Failed    0.01 sec`.
fn result<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    let rest = after_digits(after_digits(line.text)?.strip_prefix('/')?)?.strip_prefix(" Test ")?;
    let (name, outcome) = rest.split_once(": ")?.1.split_once(" .")?;
    Some((name, outcome.trim_start_matches(['.', '*', ' '])))
}
