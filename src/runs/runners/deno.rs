//! `deno test`.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, sections, texts};
use crate::runs::stack::js_report;
use crate::runs::tally::Tally;

const RUNNER: &str = "deno test";

pub(super) const READER: Reader = Reader {
    starts: &["ok | ", "FAILED | ", "ERRORS", "error: No test modules"],
    after_number: &[],
    ends: &[],
    read,
};

fn read(lines: &[Line<'_>], found: &mut Collector) {
    for line in lines {
        if line.text == "error: No test modules found" {
            found.add_empty(RUNNER, line, true);
        }
        read_summary(line, found);
    }
    let Some(start) = texts(lines).position(|line| line == "ERRORS") else { return };
    for test in sections(&lines[start..], failed_test, |line| line.text == "FAILURES") {
        let Some(message) = texts(test.body).next().and_then(|line| line.strip_prefix("error: ")) else {
            continue;
        };
        if message != "Test failed" {
            found.add_failure(
                RUNNER,
                &test.heading,
                test.title,
                message.to_owned(),
                js_report(test.body).frames,
            );
        }
    }
}

/// `FAILED | 3 passed (2 steps) | 2 failed | 1 ignored (16ms)`
fn read_summary(line: &Line<'_>, found: &mut Collector) -> Option<()> {
    let failed_list = line.text.strip_prefix("FAILED | ");
    let tally = Tally::of_numbers_first(failed_list.or_else(|| line.text.strip_prefix("ok | "))?, '|')?;
    let counts = Counts {
        passed: tally.get("passed")?,
        failed: tally.get("failed")?,
        skipped: tally.sum(&["ignored"]),
    };
    found.add_counts(RUNNER, line, counts).has_failed |= failed_list.is_some();
    Some(())
}

/// `name => ./file.ts:5:6`, or `./file.ts (uncaught error)`.
fn failed_test<'a>(line: &Line<'a>) -> Option<&'a str> {
    if let Some(file) = line.text.strip_suffix(" (uncaught error)") {
        return Some(file);
    }
    let (name, place) = line.text.rsplit_once(" => ")?;
    (!place.contains(' ') && place.contains(':')).then_some(name)
}
