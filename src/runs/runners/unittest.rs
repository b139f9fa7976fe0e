//! Python's unittest, which Django's runner builds on.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, sections, texts};
use crate::runs::stack::python_traceback;
use crate::runs::tally::{Tally, is_duration, number_and_rest};

const RUNNER: &str = "unittest";

/// Programs that print while they shut down put lines between the count and the outcome.
const MAX_LINES_TO_OUTCOME: usize = 5;

pub(super) const READER: Reader =
    Reader { starts: &["Ran ", "FAILED (", "FAIL: ", "ERROR: "], after_number: &[], ends: &[], read };

fn read(lines: &[Line<'_>], found: &mut Collector) {
    let mut counted_up_to = 0;
    for (index, line) in lines.iter().enumerate() {
        if let Some(total) = tests_run(line.text) {
            counted_up_to = index + MAX_LINES_TO_OUTCOME;
            read_summary(line, total, &lines[index + 1..], found);
        } else if line.text.starts_with("FAILED (")
            && (index > counted_up_to || counted_up_to == 0)
            && outcome(line.text).is_some()
        {
            found.add_outcome(RUNNER, line, true);
        }
    }
    let ends = |line: &Line<'_>| line.text.starts_with("=====") || line.text.starts_with("Ran ");
    for section in sections(lines, failed_test, ends) {
        let trace = python_traceback(section.body).map(|(trace, _)| trace).unwrap_or_default();
        found.add_failure(RUNNER, &section.heading, section.title, trace.message, trace.frames);
    }
}

/// `Ran 4 tests in 0.001s`
fn tests_run(line: &str) -> Option<u64> {
    let (total, rest) = number_and_rest(line.strip_prefix("Ran ")?)?;
    let time = rest.strip_prefix("tests in ").or_else(|| rest.strip_prefix("test in "))?;
    is_duration(time).then_some(total)
}

fn read_summary(line: &Line<'_>, total: u64, below: &[Line<'_>], found: &mut Collector) {
    let mut nearby = texts(below).take(MAX_LINES_TO_OUTCOME).take_while(|line| tests_run(line).is_none());
    let Some((has_failed, tally)) = nearby.find_map(outcome) else {
        let summary = found.add_outcome(RUNNER, line, false);
        summary.is_partial = true;
        summary.other_counts = vec![total];
        return;
    };
    let failed = tally.sum(&["failures", "errors", "unexpected successes"]);
    let counts = Counts::from_total(total, failed, tally.sum(&["skipped", "expected failures"]));
    found.add_counts(RUNNER, line, counts).has_failed |= has_failed;
}

/// Whether `OK (skipped=1)` or `FAILED (failures=1, errors=2)` is a failure, and its numbers.
fn outcome(line: &str) -> Option<(bool, Tally<'_>)> {
    let (word, list) = line.split_once(" (").unwrap_or((line, ")"));
    let has_failed = match word {
        "OK" => false,
        "FAILED" | "NO TESTS RAN" => true,
        _ => return None,
    };
    let mut tally = Tally::default();
    for item in list.strip_suffix(')')?.split_terminator(", ").take(5) {
        let (label, number) = item.split_once('=')?;
        tally.insert(label, number.parse().ok()?);
    }
    Some((has_failed, tally))
}

/// `FAIL: test_a (module.Class.test_a)`, with the parameters of a subtest after it.
fn failed_test<'a>(line: &Line<'a>) -> Option<&'a str> {
    let name = line.text.strip_prefix("FAIL: ").or_else(|| line.text.strip_prefix("ERROR: "))?;
    let (method, rest) = name.split_once(" (")?;
    let (class, _) = rest.split_once(')')?;
    let is_path = |text: &str| text.chars().all(|part| part.is_alphanumeric() || matches!(part, '_' | '.'));
    (is_path(method) && is_path(class) && class.contains('.')).then_some(name)
}
