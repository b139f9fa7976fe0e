//! Vitest.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, sections, texts};
use crate::runs::stack::is_own_js_frame;
use crate::runs::tally::Tally;
use crate::util::sort::Sort;

const RUNNER: &str = "vitest";

pub(super) const READER: Reader = Reader {
    starts: &["Tests ", "Test Files ", "No test files found,", "FAIL  "],
    after_number: &[],
    ends: &[],
    read,
};

fn read(lines: &[Line<'_>], found: &mut Collector) {
    let mut files = None;
    for (index, line) in lines.iter().enumerate() {
        if let Some(tally) = totals(line.text, "Test Files ") {
            add_files_alone(files.replace((line, tally)), found);
        } else if let Some(tests) = totals(line.text, "Tests ") {
            let skipped = tests.sum(&["skipped", "todo", "expected fail"]);
            let counts = Counts { passed: tests.sum(&["passed"]), failed: tests.sum(&["failed"]), skipped };
            let summary = found.add_counts(RUNNER, line, counts);
            // An error outside any test, such as an unhandled rejection, fails the run.
            summary.has_failed |= texts(&lines[index + 1..]).take(2).any(|line| line.starts_with("Errors  "));
            if let Some((_, files)) = files.take() {
                summary.has_failed |= files.has_any(&["failed"]);
                summary.other_counts = files.numbers(&["passed"]);
            }
            summary.is_empty &= !summary.has_failed;
        } else if let Some(status) = line.text.strip_prefix("No test files found, exiting with code ") {
            found.add_empty(RUNNER, line, status != "0");
        }
    }
    add_files_alone(files, found);
    read_failures(lines, found);
}

/// `Tests  2 failed | 3 passed (5)`
fn totals<'a>(line: &'a str, label: &str) -> Option<Tally<'a>> {
    let list = line.strip_prefix(label)?;
    if list == " no tests" {
        return Some(Tally::default());
    }
    let (list, total) = list.strip_suffix(')')?.rsplit_once(" (")?;
    total.parse::<u64>().ok()?;
    Tally::of_numbers_first(list, '|')
}

fn add_files_alone(files: Option<(&Line<'_>, Tally<'_>)>, found: &mut Collector) {
    if let Some((line, tally)) = files {
        found.add_outcome(RUNNER, line, tally.has_any(&["failed"])).other_counts = tally.numbers(&["passed"]);
    }
}

/// `FAIL  file > suite > test`, or `FAIL  file [ file ]` for a file that did not load.
fn failed_test<'a>(line: &Line<'a>) -> Option<&'a str> {
    let name = line.text.strip_prefix("FAIL  ")?.trim_start();
    if name.contains(" > ") { Some(name) } else { Some(name.strip_suffix(" ]")?.split_once(" [ ")?.0) }
}

fn read_failures(lines: &[Line<'_>], found: &mut Collector) {
    // Tests that fail with the same error are listed together above it.
    let mut sharing = Vec::new();
    for test in sections(lines, failed_test, |line| line.text.starts_with('⎯')) {
        sharing.push((test.heading, test.title));
        if test.body.is_empty() {
            continue;
        }
        let message = texts(test.body).next().unwrap_or_default();
        let stack = texts(test.body).filter_map(|line| line.strip_prefix("❯ "));
        let mut frames: Vec<String> =
            stack.filter(|frame| is_own_js_frame(frame)).map(str::to_owned).collect();
        let mut message = message.to_owned();
        // They finish in any order. The first by name gets the error, since a copy for each could be very large.
        sharing.order_by_key(|(_, name)| *name);
        for (line, name) in sharing.drain(..) {
            found.add_failure(RUNNER, &line, name, std::mem::take(&mut message), std::mem::take(&mut frames));
        }
    }
    for (line, name) in sharing {
        found.add_failed_name(RUNNER, &line, name);
    }
}
