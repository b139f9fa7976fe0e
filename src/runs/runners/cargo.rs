//! `cargo test`, and cargo-nextest, which runs the same test programs one test at a time.

use std::collections::HashSet;

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, sections, texts};
use crate::runs::stack::{Trace, rust_panic, rust_panic_heading};
use crate::runs::tally::{Tally, is_duration};

const RUNNER: &str = "cargo test";
const NEXTEST: &str = "cargo nextest";

pub(super) const READER: Reader = Reader {
    starts: &["test result: ", "Summary [", "error: ", "FAIL [", "TIMEOUT [", "SIG"],
    after_number: &[],
    ends: &["... FAILED"],
    read,
};

fn read(lines: &[Line<'_>], found: &mut Collector) {
    // Nextest shows the output of a failed test, with a `test result:` line for that one test.
    let mut test_programs = Vec::new();
    let mut before_nextest = None;
    let mut has_failed = false;
    for line in lines {
        if let Some(result) = line.text.strip_prefix("test result: ") {
            test_programs.push((line, result));
        } else if line.text.starts_with("Starting ") && line.text.contains(" across ") {
            before_nextest = Some(test_programs.len());
        } else if line.text.starts_with("Summary [") && read_nextest_summary(line, found).is_some() {
            test_programs.truncate(before_nextest.take().unwrap_or(0));
        } else if line.text.starts_with("error: could not compile ") {
            found.add_build_error(line);
        } else if line.text.starts_with("error: test failed, to rerun")
            || line.text.starts_with("error: doctest failed")
        {
            // A test program that is killed by a signal prints no summary of its own.
            if !has_failed && !test_programs.last().is_some_and(|(_, result)| result.starts_with("FAILED")) {
                found.add_outcome(RUNNER, line, true);
                has_failed = true;
            }
        }
    }
    for (line, result) in test_programs {
        read_summary(line, result, found);
    }
    read_failures(lines, found);
}

/// `result` is such as `ok. 3 passed; 0 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s`.
fn read_summary(line: &Line<'_>, result: &str, found: &mut Collector) -> Option<()> {
    let (outcome, list) = result.split_once(". ")?;
    let tally = Tally::of_numbers_first(list.split("; finished in").next()?, ';')?;
    let counts = Counts {
        passed: tally.get("passed")?,
        failed: tally.get("failed")?,
        skipped: tally.sum(&["ignored"]),
    };
    found.add_counts(RUNNER, line, counts).has_failed |= outcome != "ok";
    Some(())
}

/// `Summary [   0.096s] 5 tests run: 3 passed (1 slow, 1 flaky), 2 failed, 1 skipped`
fn read_nextest_summary(line: &Line<'_>, found: &mut Collector) -> Option<()> {
    let (run, list) = line.text.split_once("] ")?.1.split_once(" run: ")?;
    let list = match list.split_once(" (") {
        Some((before, remark)) => format!("{before}{}", remark.split_once(')')?.1),
        None => list.to_owned(),
    };
    let tally = Tally::of_numbers_first(&list, ',')?;
    let failed = tally.sum(&["failed", "exec failed", "timed out"]);
    let counts = Counts { passed: tally.get("passed")?, failed, skipped: tally.sum(&["skipped"]) };
    // `3/5 tests run` means that the run was cancelled.
    found.add_counts(NEXTEST, line, counts).has_failed |= run.contains('/');
    Some(())
}

fn read_failures(lines: &[Line<'_>], found: &mut Collector) {
    // A panic alone is no failure: a test may be meant to panic, and a program that is no test panics too.
    let mut failed = HashSet::new();
    let mut is_in_list = false;
    let has_list = texts(lines).any(|line| line.starts_with("test result: FAILED"));
    for line in lines {
        let listed =
            if is_in_list && line.indent >= 4 && !line.text.is_empty() { Some(line.text) } else { None };
        if let Some(name) = listed.or_else(|| failed_name(line.text)) {
            failed.insert(name);
            found.add_failed_name(RUNNER, line, name);
        }
        is_in_list = listed.is_some() || (has_list && line.text == "failures:");
    }
    if failed.is_empty() {
        return;
    }
    for panic in sections(lines, |line| rust_panic_heading(line.text), |line| line.text.is_empty()) {
        let (thread, place) = panic.title;
        if failed.remove(thread) {
            let trace = rust_panic(thread, place, panic.body);
            found.add_failure(RUNNER, &panic.heading, thread, trace.message, trace.frames);
        }
    }
    // What is left returned an error, is a documentation test, or failed on another thread.
    for output in sections(lines, |line| output_heading(line.text), |line| line.text == "failures:") {
        if failed.remove(output.title) {
            let trace = failure_in_output(output.title, output.body);
            found.add_failure(RUNNER, &output.heading, output.title, trace.message, trace.frames);
        }
    }
}

fn failure_in_output(test: &str, output: &[Line<'_>]) -> Trace {
    if let Some(panic) = sections(output, |line| rust_panic_heading(line.text), |_| false).next() {
        return rust_panic(panic.title.0, panic.title.1, panic.body);
    }
    let message = texts(output).find(|line| line.starts_with("Error: ")).or_else(|| texts(output).next());
    Trace { message: message.unwrap_or_default().to_owned(), frames: vec![test.to_owned()] }
}

/// `---- name stdout ----`
fn output_heading(line: &str) -> Option<&str> {
    line.strip_prefix("---- ")?.strip_suffix(" stdout ----")
}

/// From `test name ... FAILED`, or nextest's `FAIL [ 0.084s] (4/5) package name`.
fn failed_name(line: &str) -> Option<&str> {
    if let Some(rest) = line.strip_prefix("test ") {
        return Some(rest.strip_suffix(" ... FAILED")?.trim_end_matches(" - should panic"));
    }
    let statuses = ["FAIL [", "TIMEOUT [", "SIGSEGV [", "SIGABRT ["];
    let (time, test) = statuses.iter().find_map(|status| line.strip_prefix(status))?.split_once("] ")?;
    if is_duration(time.trim()) { test.rsplit(' ').next() } else { None }
}
