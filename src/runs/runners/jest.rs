//! Jest.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, sections};
use crate::runs::stack::js_report;
use crate::runs::tally::{Tally, without_duration};

const RUNNER: &str = "jest";

/// The file is copied into the name of each of its failed tests, so a very long line must not be taken for one.
const MAX_FILE_BYTES: usize = 1000;

pub(super) const READER: Reader = Reader {
    starts: &["Tests:", "Test Suites:", "No tests found,", "● "],
    after_number: &[],
    ends: &[],
    read,
};

fn read(lines: &[Line<'_>], found: &mut Collector) {
    let mut suites = None;
    for line in lines {
        if let Some(tally) = totals(line.text, "Test Suites:") {
            add_suites_alone(suites.replace((line, tally)), found);
        } else if let Some(tests) = totals(line.text, "Tests:") {
            let skipped = tests.sum(&["skipped", "todo"]);
            let counts = Counts { passed: tests.sum(&["passed"]), failed: tests.sum(&["failed"]), skipped };
            let summary = found.add_counts(RUNNER, line, counts);
            if let Some((_, suites)) = suites.take() {
                summary.has_failed |= suites.has_any(&["failed"]);
                summary.is_empty &= !summary.has_failed;
                summary.other_counts = suites.numbers(&["passed", "total"]);
            }
        } else if let Some(status) = line.text.strip_prefix("No tests found, exiting with code ") {
            found.add_empty(RUNNER, line, status != "0");
        }
    }
    add_suites_alone(suites, found);
    read_failures(lines, found);
}

/// `Tests:       2 failed, 3 passed, 5 total`
fn totals<'a>(line: &'a str, label: &str) -> Option<Tally<'a>> {
    let list = line.strip_prefix(label)?;
    if list.ends_with(" total") { Tally::of_numbers_first(list, ',') } else { None }
}

fn add_suites_alone(suites: Option<(&Line<'_>, Tally<'_>)>, found: &mut Collector) {
    if let Some((line, tally)) = suites {
        found.add_outcome(RUNNER, line, tally.has_any(&["failed"])).other_counts =
            tally.numbers(&["passed", "total"]);
    }
}

enum Heading<'a> {
    /// `FAIL file`
    FailedFile(&'a str),
    /// `● suite › test`
    Report(&'a str),
}

fn heading<'a>(line: &Line<'a>) -> Option<Heading<'a>> {
    if let Some(title) = line.text.strip_prefix("● ") {
        return Some(Heading::Report(title));
    }
    let file = without_duration(line.text.strip_prefix("FAIL ")?.trim_start());
    (file.len() <= MAX_FILE_BYTES).then_some(Heading::FailedFile(file))
}

fn read_failures(lines: &[Line<'_>], found: &mut Collector) {
    let ends =
        |line: &Line<'_>| ["PASS ", "Test Suites:", "Tests:"].iter().any(|end| line.text.starts_with(end));
    let mut file = None;
    for section in sections(lines, heading, ends) {
        match section.title {
            Heading::FailedFile(name) => file = Some(name),
            Heading::Report("Console") => {}
            Heading::Report(title) => {
                let trace = js_report(section.body);
                // Other programs start lines with a bullet too.
                if section.heading.indent == 2 && (file.is_some() || !trace.frames.is_empty()) {
                    let name = file.map_or(title.to_owned(), |file| format!("{file} › {title}"));
                    found.add_failure(RUNNER, &section.heading, &name, trace.message, trace.frames);
                }
            }
        }
    }
}
