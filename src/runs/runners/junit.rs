//! JUnit 4's own runner, with no build tool around it.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, sections};
use crate::runs::stack::jvm_exception;
use crate::runs::tally::number_and_rest;

const RUNNER: &str = "junit";

pub(super) const READER: Reader =
    Reader { starts: &["OK (", "Tests run: "], after_number: &[") "], ends: &[], read };

fn read(lines: &[Line<'_>], found: &mut Collector) {
    for line in lines {
        if let Some(counts) = counts(line.text) {
            found.add_counts(RUNNER, line, counts);
        }
    }
    for test in sections(lines, failed_test, |line| line.text == "FAILURES!!!") {
        let trace = jvm_exception(test.body);
        if trace.frames.iter().any(|frame| frame.contains(".java:") || frame.contains(".kt:")) {
            found.add_failure(RUNNER, &test.heading, test.title, trace.message, trace.frames);
        }
    }
}

/// `OK (3 tests)` or `Tests run: 5,  Failures: 2`. Neither counts ignored tests.
fn counts(line: &str) -> Option<Counts> {
    if let Some(rest) = line.strip_prefix("OK (") {
        let (passed, label) = number_and_rest(rest)?;
        return matches!(label, "test)" | "tests)").then_some(Counts { passed, ..Counts::default() });
    }
    let (total, failed) = line.strip_prefix("Tests run: ")?.split_once(",  Failures: ")?;
    Some(Counts::from_total(total.parse().ok()?, failed.parse().ok()?, 0))
}

/// `1) rounds(CartTest)`
fn failed_test<'a>(line: &Line<'a>) -> Option<&'a str> {
    line.after_ordinal().filter(|name| line.indent == 0 && name.ends_with(')'))
}
