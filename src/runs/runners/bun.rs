//! `bun test`.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::Line;
use crate::runs::stack::{Trace, js_report};
use crate::runs::tally::{Tally, number_and_rest, without_duration};

const RUNNER: &str = "bun test";
const LABELS: [&str; 8] =
    ["pass", "skip", "todo", "fail", "error", "errors", "expect() calls", "filtered out"];

pub(super) const READER: Reader = Reader {
    starts: &["Ran ", "(fail) ", "✗ ", "No tests found!", "The following filters"],
    after_number: &[" pass", " fail"],
    ends: &[],
    read,
};

/// Each number has a line, and `Ran 6 tests across 1 file.` comes last.
fn read(lines: &[Line<'_>], found: &mut Collector) {
    let mut tally = Tally::default();
    let mut shown = None;
    let mut report_start = 0;
    let mut is_in_recap = false;
    for (index, line) in lines.iter().enumerate() {
        if let Some((number, label)) = number_and_rest(line.text) {
            is_in_recap |= matches!(label, "tests failed:" | "test failed:");
            if LABELS.contains(&label) {
                if tally.get(label).is_some() {
                    add_summary(shown.take(), &std::mem::take(&mut tally), found);
                }
                tally.insert(label, number);
                if shown.is_none() || (label == "fail" && number > 0) {
                    shown = Some(line);
                }
                is_in_recap = false;
            }
        } else if let Some((tests, files)) = tests_and_files(line.text) {
            tally.insert("tests", tests);
            tally.insert("files", files);
            add_summary(shown.take().or(Some(line)), &std::mem::take(&mut tally), found);
        } else if let Some(name) = failed_test(line.text) {
            let trace = if is_in_recap { Trace::default() } else { last_error(&lines[report_start..index]) };
            found.add_failure(RUNNER, line, name, trace.message, trace.frames);
            report_start = index + 1;
        } else if line.text.starts_with("(pass) ") || line.text.starts_with("✓ ") {
            report_start = index + 1;
        } else if line.text == "No tests found!"
            || line.text.starts_with("The following filters did not match any test")
        {
            found.add_empty(RUNNER, line, true);
        }
    }
    add_summary(shown, &tally, found);
}

/// `(fail) name [0.47ms]`, or in colour `✗ name [0.47ms]`.
fn failed_test(line: &str) -> Option<&str> {
    match line.strip_prefix("✗ ") {
        // Many programs print that mark, so it counts only with the time.
        Some(timed) if timed.ends_with("ms]") => Some(without_duration(timed)),
        _ => line.strip_prefix("(fail) ").map(without_duration),
    }
}

/// `Ran 6 tests across 1 file. [6.00ms]`
fn tests_and_files(line: &str) -> Option<(u64, u64)> {
    let (tests, rest) = number_and_rest(line.strip_prefix("Ran ")?)?;
    let (files, rest) =
        number_and_rest(rest.strip_prefix("tests across ").or(rest.strip_prefix("test across "))?)?;
    rest.starts_with("file").then_some((tests, files))
}

fn add_summary(line: Option<&Line<'_>>, tally: &Tally<'_>, found: &mut Collector) {
    let Some(line) = line else { return };
    if !tally.has_any(&["pass", "fail", "tests"]) {
        return;
    }
    let (failed, skipped) = (tally.sum(&["fail"]), tally.sum(&["skip", "todo"]));
    let summary = match tally.get("pass") {
        Some(passed) => found.add_counts(RUNNER, line, Counts { passed, failed, skipped }),
        None => found.add_outcome(RUNNER, line, failed > 0),
    };
    summary.has_failed |= tally.has_any(&["error", "errors"]);
    let adds_up = summary.tests.is_some_and(|counts| tally.get("tests") == Some(counts.total()));
    summary.is_partial = tally.get("fail").is_none() && !adds_up;
    summary.is_empty &= !summary.has_failed && !summary.is_partial;
    summary.other_counts = tally.numbers(&["files", "expect() calls", "tests"]);
}

/// Bun prints an excerpt and the error before the line that names the test.
fn last_error(lines: &[Line<'_>]) -> Trace {
    lines
        .iter()
        .rposition(|line| line.text == "^")
        .map_or_else(Trace::default, |caret| js_report(&lines[caret + 1..]))
}
