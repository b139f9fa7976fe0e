//! The Test Anything Protocol with no totals of its own, as bats prints it when its output is not a terminal.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, after_digits, joined, sections, texts};
use crate::runs::tally::is_duration;

const RUNNER: &str = "TAP";

pub(super) const READER: Reader = Reader { starts: &[], after_number: &[".."], ends: &[], read };

fn read(lines: &[Line<'_>], found: &mut Collector) {
    let mut plans = sections(lines, plan, |_| false).peekable();
    // Node's runner has a plan too, but also totals, which count nested tests.
    let is_of_node = |line: &str| line.starts_with("# Subtest: ") || super::node::count(line).is_some();
    if plans.peek().is_none() || texts(lines).any(is_of_node) {
        return;
    }
    for run in plans {
        let mut counts = Counts::default();
        for test in sections(run.body, result, |line| !line.text.starts_with('#')) {
            let (is_ok, name) = test.title;
            if ["# skip", "# SKIP", "# TODO"].iter().any(|directive| name.contains(directive)) {
                counts.skipped += 1;
            } else if is_ok {
                counts.passed += 1;
            } else {
                counts.failed += 1;
                let message = joined(texts(test.body).map(|line| line.trim_start_matches('#')));
                let name = name
                    .rsplit_once(" in ")
                    .filter(|(_, time)| is_duration(time))
                    .map_or(name, |(name, _)| name);
                found.add_failure(RUNNER, &test.heading, name, message, Vec::new());
            }
        }
        if counts.total() > 0 || run.title == 0 {
            found.add_counts(RUNNER, &run.heading, counts).is_partial = counts.total() != run.title;
        }
    }
}

/// `1..6`
fn plan(line: &Line<'_>) -> Option<u64> {
    if line.indent > 0 { None } else { line.text.strip_prefix("1..")?.parse().ok() }
}

/// Whether `ok 1 name` or `not ok 2 name` passed, and its name.
fn result<'a>(line: &Line<'a>) -> Option<(bool, &'a str)> {
    let failed = line.text.strip_prefix("not ");
    let name = after_digits(failed.unwrap_or(line.text).strip_prefix("ok ")?)?;
    (line.indent == 0).then(|| (failed.is_none(), name.trim_start_matches([' ', '-'])))
}
