//! Playwright Test.

use std::collections::HashSet;

use super::Reader;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, sections};
use crate::runs::stack::js_report;
use crate::runs::tally::{Tally, number_and_rest, without_duration};
use crate::runs::{Counts, Summary};

const RUNNER: &str = "playwright";
const BEFORE_PASSED: [&str; 5] = ["failed", "interrupted", "flaky", "skipped", "did not run"];

pub(super) const READER: Reader = Reader {
    starts: &["Error: No tests found"],
    after_number: &[" passed (", " failed", " interrupted", " flaky", " skipped", " did not run", ") "],
    ends: &[],
    read,
};

/// Each number has a line. Those of failed and flaky tests have the tests' names under them.
fn read(lines: &[Line<'_>], found: &mut Collector) {
    let mut tally = Tally::default();
    let mut failed_line = None;
    let mut flaky = HashSet::new();
    let mut label_above = "";
    for (index, line) in lines.iter().enumerate() {
        match number_and_rest(line.text) {
            Some((number, rest)) if rest.starts_with("passed (") && without_duration(rest) == "passed" => {
                let summary = add_summary(failed_line.take().unwrap_or(line), number, &tally, found);
                summary.is_partial = !summary.has_failed && may_have_lost_failures(&lines[..index]);
                (tally, label_above) = (Tally::default(), "");
            }
            Some((number, label)) if BEFORE_PASSED.contains(&label) && tally.insert(label, number) => {
                label_above = label;
                // With no other line, only the runner's indentation tells this from ordinary text.
                if label == "failed" && number > 0 && (line.indent == 2 || line.number == 0) {
                    failed_line = Some(line);
                }
            }
            _ if label_above.is_empty() => {
                if line.text == "Error: No tests found" || line.text == "Error: No tests found." {
                    found.add_empty(RUNNER, line, true);
                }
            }
            _ => match test_name(line.text) {
                Some(name) if label_above == "flaky" => _ = flaky.insert(name),
                Some(name) => found.add_failed_name(RUNNER, line, name),
                None => {
                    if let Some(failed_line) = failed_line.take() {
                        add_summary(failed_line, 0, &tally, found);
                    }
                    (tally, label_above) = (Tally::default(), "");
                }
            },
        }
    }
    if let Some(line) = failed_line {
        add_summary(line, 0, &tally, found);
    }
    for test in
        sections(lines, |line| test_name(line.after_ordinal()?), |line| line.text.starts_with("Retry #"))
    {
        if !flaky.contains(test.title) {
            let trace = js_report(test.body);
            // The log of calls under the error differs with the number of retries that fitted into the time.
            let message = trace.message.split(" Call log:").next().unwrap_or_default().to_owned();
            found.add_failure(RUNNER, &test.heading, test.title, message, trace.frames);
        }
    }
}

/// The number of failed tests comes first, so `tail` and `grep` can leave only the numbers after it. `above` are the
/// lines before the number of passed tests.
fn may_have_lost_failures(above: &[Line<'_>]) -> bool {
    let is_in_summary = |line: &Line<'_>| {
        let is_count = number_and_rest(line.text).is_some_and(|(_, label)| BEFORE_PASSED.contains(&label));
        is_count || ((line.indent == 4 || line.number == 0) && test_name(line.text).is_some())
    };
    above.iter().rev().all(is_in_summary)
}

fn add_summary<'f>(
    line: &Line<'_>,
    passed: u64,
    tally: &Tally<'_>,
    found: &'f mut Collector,
) -> &'f mut Summary {
    let failed = tally.sum(&["failed", "interrupted"]);
    let counts = Counts { passed, failed, skipped: tally.sum(&["skipped", "did not run"]) };
    let summary = found.add_counts(RUNNER, line, counts);
    if let Some(flaky) = tally.get("flaky") {
        summary.other_counts = vec![flaky, passed.saturating_add(flaky)];
    }
    summary
}

/// `[project] › file:6:1 › suite › test ───`
fn test_name(text: &str) -> Option<&str> {
    text.contains(" › ").then(|| text.trim_end_matches(['─', ' ']))
}
