//! `go test`, and gotestsum, which wraps it.

use std::collections::{HashMap, HashSet};

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, after_digits};
use crate::runs::stack::{go_panic, split_go_location};
use crate::runs::tally::{Tally, is_duration, without_duration};

const RUNNER: &str = "go test";

/// The results of one package's tests. Only `-v` lists those that pass.
#[derive(Default)]
struct Results {
    tests: Counts,
    subtests: u64,
    is_verbose: bool,
}

pub(super) const READER: Reader = Reader {
    starts: &["ok", "FAIL", "?", "--- ", "=== FAIL", "DONE ", "# "],
    after_number: &[],
    ends: &[],
    read,
};

fn read(lines: &[Line<'_>], found: &mut Collector) {
    let mut has_gotestsum_summary = false;
    for line in lines {
        has_gotestsum_summary |= read_gotestsum_summary(line, found).is_some();
    }
    // That summary counts the tests of every package, so their own lines would count them again.
    if !has_gotestsum_summary {
        read_packages(lines, found);
    }
    // `# package` stands above the compiler's errors.
    for pair in lines.windows(2) {
        if pair[0].text.starts_with("# ") && pair[1].indent == 0 && split_go_location(pair[1].text).is_some()
        {
            found.add_build_error(&pair[1]);
        }
    }
    read_failures(lines, found);
}

/// `DONE 9 tests, 1 skipped, 2 failures in 0.261s`
fn read_gotestsum_summary(line: &Line<'_>, found: &mut Collector) -> Option<()> {
    let (list, time) = line.text.strip_prefix("DONE ")?.rsplit_once(" in ")?;
    let tally = Tally::of_numbers_first(list, ',')?;
    if !is_duration(time) {
        return None;
    }
    let counts =
        Counts::from_total(tally.get("tests")?, tally.sum(&["failure", "failures"]), tally.sum(&["skipped"]));
    let summary = found.add_counts("gotestsum", line, counts);
    summary.has_failed |= tally.has_any(&["error", "errors"]);
    summary.is_empty &= !summary.has_failed;
    Some(())
}

/// Adds a summary for each package. Its other counts are running totals: packages, and tests with their subtests.
fn read_packages(lines: &[Line<'_>], found: &mut Collector) {
    let mut results = Results::default();
    let (mut packages, mut with_subtests) = (0, 0);
    let mut last_result = None;
    let mut has_failed = false;
    for line in lines {
        if let Some((outcome, name)) = test_result(line.text) {
            results.is_verbose |= outcome != "FAIL";
            match outcome {
                _ if name.contains('/') => results.subtests += 1,
                "PASS" => results.tests.passed += 1,
                "SKIP" => results.tests.skipped += 1,
                _ => results.tests.failed += 1,
            }
            last_result = Some(line);
        } else if line.text.starts_with("=== RUN ") {
            results.is_verbose = true;
        } else if let Some((outcome, remark)) = package_result(line.text) {
            let Results { tests, subtests, is_verbose } = std::mem::take(&mut results);
            last_result = None;
            if remark.contains("[no test") {
                found.add_empty(RUNNER, line, false);
                continue;
            }
            has_failed |= outcome == "FAIL";
            packages += 1;
            let summary = found.add_outcome(RUNNER, line, outcome == "FAIL");
            summary.other_counts = vec![packages];
            if is_verbose {
                with_subtests += tests.total() + subtests;
                summary.tests = Some(tests);
                summary.other_counts.extend([subtests, tests.total() + subtests, with_subtests]);
            }
            if remark == "[build failed]" {
                found.add_build_error(line);
            }
        }
    }
    if let Some(line) = last_result {
        let summary = found.add_counts(RUNNER, line, results.tests);
        (summary.is_partial, summary.is_empty) = (true, false);
        summary.other_counts = vec![results.subtests, results.tests.total() + results.subtests];
    } else if packages > 0 && !has_failed {
        // `go test` ends with this word if any package failed, even one that `tail` has cut off.
        if let Some(line) = lines.iter().find(|line| line.text == "FAIL") {
            found.add_outcome(RUNNER, line, true);
        }
    }
}

/// The outcome and the name of `--- FAIL: TestName (0.00s)`.
fn test_result(line: &str) -> Option<(&str, &str)> {
    let (outcome, rest) = line.strip_prefix("--- ")?.split_once(": ")?;
    matches!(outcome, "PASS" | "FAIL" | "SKIP").then(|| (outcome, without_duration(rest)))
}

/// The outcome of `ok  package  0.003s`, and what follows the package.
fn package_result(line: &str) -> Option<(&str, &str)> {
    let outcome = ["ok", "FAIL", "?"].into_iter().find(|outcome| line.starts_with(outcome))?;
    let rest = line[outcome.len()..].strip_prefix([' ', '\t'])?.trim_start();
    let (package, remark) = rest.split_once([' ', '\t'])?;
    let remark = remark.trim_start();
    let time = remark.split([' ', '\t']).next()?;
    // TAP has `ok 1 name`.
    let is_package = after_digits(package) != Some("");
    let is_remark = (is_duration(time) && time.contains('.'))
        || time == "(cached)"
        || ["[no test files]", "[build failed]", "[setup failed]"].contains(&remark);
    (is_package && is_remark).then_some((outcome, remark))
}

/// The name in `--- FAIL: TestName (0.00s)`, or in gotestsum's `=== FAIL: package TestName (0.00s)`.
fn failed_name(line: &str) -> Option<&str> {
    if let Some(rest) = line.strip_prefix("=== FAIL: ") {
        return without_duration(rest).split(' ').nth(1);
    }
    line.strip_prefix("--- FAIL: ")?.split(' ').next()
}

fn top_level(name: &str) -> &str {
    name.split('/').next().unwrap_or(name)
}

fn read_failures(lines: &[Line<'_>], found: &mut Collector) {
    let failed: Vec<(&Line<'_>, &str)> =
        lines.iter().filter_map(|line| Some((line, failed_name(line.text)?))).collect();
    if failed.is_empty() {
        return;
    }
    // A test's messages follow its result. With `-v` they come before, after a line that names it.
    let mut last_message = HashMap::new();
    let mut test = None;
    for line in lines {
        if let Some(name) = failed_name(line.text) {
            test = Some(name);
        } else if line.text.starts_with("=== ") {
            test = line.text.split_whitespace().nth(2);
        } else if line.text.starts_with("--- ") {
            test = None;
        } else if let (Some(test), Some(message)) = (test, split_go_location(line.text))
            && line.indent > 0
        {
            last_message.insert(test, message);
        } else if let Some(words) = line.text.strip_prefix("Error:")
            && let Some((_, message @ "")) = test.and_then(|test| last_message.get_mut(test))
        {
            // testify leaves the line with the place empty, and puts its message in a table below.
            *message = words.trim();
        }
    }
    // A panic ends the test program, so it belongs to the last test that is reported before it.
    let panic = go_panic(lines);
    let panicked = panic.as_ref().and_then(|(_, at)| failed.iter().rfind(|(line, _)| line.number < *at));
    let parents: HashSet<&str> =
        failed.iter().filter_map(|(_, name)| Some(name.rsplit_once('/')?.0)).collect();
    for (line, name) in &failed {
        let (message, frames) = match (&panic, last_message.get(name)) {
            (Some((trace, _)), _) if panicked.is_some_and(|(last, _)| last.number == line.number) => {
                (trace.message.clone(), trace.frames.clone())
            }
            _ if parents.contains(name) => continue,
            (_, Some((place, message))) => {
                ((*message).to_owned(), vec![format!("{place} in {}", top_level(name))])
            }
            (_, None) => (String::new(), Vec::new()),
        };
        found.add_failure(RUNNER, line, name, message, frames);
    }
}
