//! PHPUnit, and Pest and Laravel's runner, which build on it.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, joined, sections, texts};
use crate::runs::stack::leading_location;
use crate::runs::tally::{Tally, number_and_rest};

const RUNNER: &str = "phpunit";

pub(super) const READER: Reader = Reader {
    starts: &["OK (", "Tests: ", "No tests executed", "There w"],
    after_number: &[],
    ends: &[],
    read,
};

fn read(lines: &[Line<'_>], found: &mut Collector) {
    for line in lines {
        if let Some(list) = line.text.strip_prefix("OK (") {
            read_success(line, list, found);
        } else if let Some(list) = line.text.strip_prefix("Tests: ") {
            read_totals(line, found).or_else(|| read_pest_totals(line, list, found));
        } else if line.text == "No tests executed!" {
            found.add_empty(RUNNER, line, false);
        }
    }
    // Skipped and risky tests are listed in the same form, under headings of their own.
    let lists_failures = |line: &Line<'_>| {
        let rest = line.text.strip_prefix("There was ").or_else(|| line.text.strip_prefix("There were "))?;
        Some(matches!(number_and_rest(rest)?.1, "failure:" | "failures:" | "error:" | "errors:"))
    };
    let ends = |line: &Line<'_>| matches!(line.text, "--" | "FAILURES!" | "ERRORS!");
    for list in sections(lines, lists_failures, ends).filter(|list| list.title) {
        for test in
            sections(list.body, Line::after_ordinal, |_| false).filter(|test| test.title.contains("::"))
        {
            let is_frame = |line: &&str| leading_location(line) == Some(line);
            let message = joined(texts(test.body).take_while(|line| !is_frame(line)));
            let frames = texts(test.body).filter(is_frame).map(str::to_owned).collect();
            found.add_failure(RUNNER, &test.heading, test.title, message, frames);
        }
    }
}

/// `OK (3 tests, 4 assertions)`
fn read_success(line: &Line<'_>, list: &str, found: &mut Collector) -> Option<()> {
    let tally = Tally::of_numbers_first(list.strip_suffix(')')?, ',')?;
    let assertions = tally.get("assertions").or(tally.get("assertion"))?;
    let counts = Counts { passed: tally.sum(&["test", "tests"]), ..Counts::default() };
    found.add_counts(RUNNER, line, counts).other_counts = vec![assertions];
    Some(())
}

/// `Tests: 6, Assertions: 4, Errors: 1, Failures: 1, Skipped: 1.`
fn read_totals(line: &Line<'_>, found: &mut Collector) -> Option<()> {
    let tally = Tally::of_labels_first(line.text.strip_suffix('.')?)?;
    let assertions = tally.get("Assertions")?;
    let (failed, skipped) = (tally.sum(&["Errors", "Failures"]), tally.sum(&["Skipped", "Incomplete"]));
    found.add_counts(RUNNER, line, Counts::from_total(tally.get("Tests")?, failed, skipped)).other_counts =
        vec![assertions];
    Some(())
}

/// `Tests:    1 failed, 3 passed (5 assertions)`
fn read_pest_totals(line: &Line<'_>, list: &str, found: &mut Collector) -> Option<()> {
    let (list, assertions) = list.strip_suffix(" assertions)")?.rsplit_once(" (")?;
    let assertions = assertions.parse().ok()?;
    let tally = Tally::of_numbers_first(list, ',')?;
    let skipped = tally.sum(&["skipped", "incomplete", "todo", "todos"]);
    let passed = tally.sum(&["passed", "risky", "deprecated", "warning", "warnings", "notice", "notices"]);
    let counts = Counts { passed, failed: tally.sum(&["failed"]), skipped };
    found.add_counts("pest", line, counts).other_counts = vec![assertions, tally.sum(&["passed"])];
    Some(())
}
