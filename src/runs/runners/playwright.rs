//! Playwright Test.

use std::collections::HashSet;

use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, sections};
use crate::runs::stack::js_report;
use crate::runs::tally::{Tally, number_and_rest, without_duration};

const RUNNER: &str = "playwright";
const BEFORE_PASSED: [&str; 5] = ["failed", "interrupted", "flaky", "skipped", "did not run"];

/// Each number has a line. Those of failed and flaky tests have the tests' names under them.
pub(super) fn read(lines: &[Line<'_>], found: &mut Collector) {
    let mut tally = Tally::default();
    let mut failed_line = None;
    let mut flaky = HashSet::new();
    let mut label_above = "";
    for line in lines {
        match number_and_rest(line.text) {
            Some((number, rest)) if rest.starts_with("passed (") && without_duration(rest) == "passed" => {
                add_summary(failed_line.take().unwrap_or(line), number, &std::mem::take(&mut tally), found);
                label_above = "";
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

fn add_summary(line: &Line<'_>, passed: u64, tally: &Tally<'_>, found: &mut Collector) {
    let failed = tally.sum(&["failed", "interrupted"]);
    let counts = Counts { passed, failed, skipped: tally.sum(&["skipped", "did not run"]) };
    let summary = found.add_counts(RUNNER, line, counts);
    if let Some(flaky) = tally.get("flaky") {
        summary.other_counts = vec![flaky, passed.saturating_add(flaky)];
    }
}

/// `[project] › file:6:1 › suite › test ───`
fn test_name(text: &str) -> Option<&str> {
    text.contains(" › ").then(|| text.trim_end_matches(['─', ' ']))
}
