//! Elixir's ExUnit.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, joined, sections, texts};
use crate::runs::stack::leading_location;
use crate::runs::tally::Tally;

const RUNNER: &str = "exunit";
const KINDS: &[&str] =
    &["test", "tests", "doctest", "doctests", "property", "properties", "feature", "features"];
const FAILED: &[&str] = &["failure", "failures", "invalid"];
const SKIPPED: &[&str] = &["skipped", "excluded"];

pub(super) const READER: Reader = Reader {
    starts: &["Finished in "],
    after_number: &[" test", " doctest", " propert", " feature", ") "],
    ends: &[],
    read,
};

fn read(lines: &[Line<'_>], found: &mut Collector) {
    for (index, line) in lines.iter().enumerate() {
        if line.starts_with_digit() {
            let follows_time = index > 0 && lines[index - 1].text.starts_with("Finished in ");
            read_summary(line, follows_time, found);
        }
    }
    for test in sections(lines, failed_test, |line| line.text.starts_with("Finished in ")) {
        // The first line is the test's own place.
        let Some((place, report)) = test.body.split_first() else { continue };
        if !place.text.contains(".exs:") {
            continue;
        }
        let said =
            texts(report).take_while(|line| *line != "stacktrace:").filter(|line| !line.starts_with("code:"));
        let stack =
            texts(report).skip_while(|line| *line != "stacktrace:").take_while(|line| !line.is_empty());
        let frames =
            stack.filter_map(|line| line.split(' ').find_map(leading_location)).map(str::to_owned).collect();
        found.add_failure(RUNNER, &test.heading, test.title, joined(said), frames);
    }
}

/// `1 doctest, 6 tests, 2 failures, 1 skipped`. With no test it is only `0 failures`.
fn read_summary(line: &Line<'_>, follows_time: bool, found: &mut Collector) -> Option<()> {
    if !line.text.contains(" failure") {
        return None;
    }
    let tally = Tally::of_numbers_first(line.text, ',')?;
    if !tally.has_only(&[KINDS, FAILED, SKIPPED].concat()) || !(follows_time || tally.has_any(KINDS)) {
        return None;
    }
    let counts = Counts::from_total(tally.sum(KINDS), tally.sum(FAILED), tally.sum(SKIPPED));
    found.add_counts(RUNNER, line, counts).other_counts = tally.numbers(KINDS);
    Some(())
}

/// `1) test saves (CartTest)`
fn failed_test<'a>(line: &Line<'a>) -> Option<&'a str> {
    line.after_ordinal().filter(|name| name.ends_with(')') && KINDS.iter().any(|kind| name.starts_with(kind)))
}
