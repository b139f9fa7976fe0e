//! pytest.

use std::collections::{HashMap, VecDeque};

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, sections};
use crate::runs::stack::{Trace, leading_location, python_traceback};
use crate::runs::tally::{Tally, is_duration};

const RUNNER: &str = "pytest";
const FAILED: &[&str] = &["failed", "error", "errors"];
const SKIPPED: &[&str] = &["skipped", "xfailed", "xpassed"];
const OTHER: &[&str] = &["deselected", "warning", "warnings", "rerun", "subtests passed", "subtests failed"];

pub(super) const READER: Reader = Reader {
    starts: &["=", "no tests ran", "FAILED ", "ERROR ", "_"],
    after_number: &[" "],
    ends: &["%]"],
    read,
};

fn read(lines: &[Line<'_>], found: &mut Collector) {
    let mut is_interrupted = false;
    let mut has_summary = false;
    for line in lines {
        if line.text.starts_with("!!!") {
            is_interrupted = true;
        } else if (line.text.starts_with('=')
            || line.starts_with_digit()
            || line.text.starts_with("no tests"))
            && read_summary(line, is_interrupted, found).is_some()
        {
            (is_interrupted, has_summary) = (false, true);
        }
    }
    if !has_summary {
        read_progress(lines, found);
    }
    read_failures(lines, found);
}

/// `=== 2 failed, 3 passed in 0.03s ===`, which has no rules with `-q`.
fn read_summary(line: &Line<'_>, is_interrupted: bool, found: &mut Collector) -> Option<()> {
    let (list, time) = line.text.trim_matches(['=', ' ']).rsplit_once(" in ")?;
    if !is_duration(time.split(" (").next()?) {
        return None;
    }
    if list == "no tests ran" {
        found.add_empty(RUNNER, line, true);
        return Some(());
    }
    let tally = Tally::of_numbers_first(list, ',')?;
    let has_rules = line.text.starts_with('=');
    // Compilers and linters also print `2 warnings in 0.31s`.
    let is_of_tests = has_rules || !tally.has_only(&["warning", "warnings"]);
    if !is_of_tests || !tally.has_only(&[&["passed"], FAILED, SKIPPED, OTHER].concat()) {
        return None;
    }
    let counts =
        Counts { passed: tally.sum(&["passed"]), failed: tally.sum(FAILED), skipped: tally.sum(SKIPPED) };
    let summary = found.add_counts(RUNNER, line, counts);
    summary.has_failed |= is_interrupted || summary.is_empty || tally.sum(&["subtests failed"]) > 0;
    summary.other_counts = tally.numbers(&["deselected", "subtests passed"]);
    Some(())
}

/// With `-q` both in the settings and in the command, there is no summary, only a mark for each test.
fn read_progress(lines: &[Line<'_>], found: &mut Collector) {
    let mut counts = Counts::default();
    let mut first_row = None;
    let lists_failures = lines.iter().any(|line| listed(line).is_some());
    for line in lines {
        let Some((marks, percent)) = progress_row(line.text) else { continue };
        for mark in marks.chars() {
            match mark {
                '.' => counts.passed += 1,
                'F' | 'E' => counts.failed += 1,
                _ => counts.skipped += 1,
            }
        }
        let (first_marks, first_percent) = *first_row.get_or_insert((marks.len() as u64, percent));
        if percent == 100 {
            // If `tail` has cut off rows, the first that is left shows more progress than its marks make.
            if first_marks * 100 / counts.total() == first_percent {
                found.add_counts(RUNNER, line, counts);
            } else {
                found.add_outcome(RUNNER, line, counts.failed > 0 || lists_failures);
            }
            (counts, first_row) = (Counts::default(), None);
        }
    }
}

/// The marks and the percentage of `..s.F   [ 57%]`.
fn progress_row(line: &str) -> Option<(&str, u64)> {
    let (marks, percent) = line.strip_suffix("%]")?.rsplit_once(" [")?;
    let marks = marks.trim_end();
    let are_marks = !marks.is_empty() && marks.chars().all(|mark| ".FEsxX".contains(mark));
    if are_marks { Some((marks, percent.trim().parse().ok()?)) } else { None }
}

/// A line of the short summary: `FAILED test_a.py::Class::test - message`.
#[derive(Clone, Copy)]
struct Listed<'a> {
    line: Line<'a>,
    id: &'a str,
    message: &'a str,
}

fn listed<'a>(line: &Line<'a>) -> Option<Listed<'a>> {
    let rest = line.text.strip_prefix("FAILED ").or_else(|| line.text.strip_prefix("ERROR "))?;
    let (id, message) = rest.split_once(" - ").unwrap_or((rest, ""));
    let file = id.split("::").next()?;
    let is_id = !file.contains(' ') && (file.ends_with(".py") || (id.contains("::") && file.contains('.')));
    is_id.then_some(Listed { line: *line, id, message })
}

/// The title of `____ Class.test ____`. A long one has a single underscore on each side.
fn section_title<'a>(line: &Line<'a>) -> Option<&'a str> {
    let inner = line.text.strip_prefix('_')?.strip_suffix('_')?.trim_matches('_');
    let title = inner.strip_prefix(' ')?.strip_suffix(' ')?;
    // `_ _ _ _` separates the frames within a section.
    if title.trim_matches(['_', ' ']).is_empty() {
        return None;
    }
    let stages = ["ERROR collecting ", "ERROR at setup of ", "ERROR at teardown of "];
    Some(stages.iter().find_map(|stage| title.strip_prefix(stage)).unwrap_or(title))
}

/// A section has the traceback and the short summary has the test's whole id, so the two are paired.
fn read_failures(lines: &[Line<'_>], found: &mut Collector) {
    let mut list: Vec<Option<Listed<'_>>> = lines.iter().filter_map(listed).map(Some).collect();
    let mut places_by_title: HashMap<String, VecDeque<usize>> = HashMap::new();
    for (place, test) in list.iter().flatten().enumerate() {
        let title = test.id.split_once("::").map_or(test.id, |(_, name)| name).replace("::", ".");
        places_by_title.entry(title).or_default().push_back(place);
    }
    let ends =
        |line: &Line<'_>| line.indent == 0 && (line.text.starts_with("===") || line.text.starts_with("---"));
    for section in sections(lines, section_title, ends) {
        let Some(trace) = traceback(section.body) else { continue };
        let place = places_by_title.get_mut(section.title).and_then(VecDeque::pop_front);
        let name = place.and_then(|place| list[place].take()).map_or(section.title, |test| test.id);
        found.add_failure(RUNNER, &section.heading, name, trace.message, trace.frames);
    }
    for test in list.into_iter().flatten() {
        found.add_failure(RUNNER, &test.line, test.id, test.message.to_owned(), Vec::new());
    }
}

fn traceback(body: &[Line<'_>]) -> Option<Trace> {
    let unindented = || body.iter().filter(|line| line.indent == 0).map(|line| line.text);
    let marked = || unindented().filter_map(|line| line.strip_prefix("E ")).map(str::trim);
    let names_error = |line: &&str| line.split(':').next().is_some_and(|name| name.ends_with("Error"));
    let Some(message) = marked().find(names_error).or_else(|| marked().next()) else {
        // `--tb=native`
        return python_traceback(body).map(|(trace, _)| trace);
    };
    let frames = unindented().rev().filter_map(|line| leading_location(line.split(' ').next()?));
    Some(Trace { message: message.to_owned(), frames: frames.map(str::to_owned).collect() })
}
