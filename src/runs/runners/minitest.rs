//! Minitest, which the runner of Rails builds on.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, joined, sections, texts};
use crate::runs::stack::leading_location;
use crate::runs::tally::{Tally, number_and_rest};

const RUNNER: &str = "minitest";

pub(super) const READER: Reader =
    Reader { starts: &["Failure:", "Error:"], after_number: &[" runs, ", " tests, ", ") "], ends: &[], read };

fn read(lines: &[Line<'_>], found: &mut Collector) {
    for line in lines {
        read_summary(line, found);
    }
    let is_heading = |line: &Line<'_>| {
        matches!(line.after_ordinal().unwrap_or(line.text), "Failure:" | "Error:").then_some(())
    };
    for failure in sections(lines, is_heading, |line| line.text.is_empty()) {
        // `Class#test [file.rb:6]:` for an assertion, and `Class#test:` for an error.
        let Some((title, report)) = failure.body.split_first() else { continue };
        let Some(title) = title.text.strip_suffix(':').filter(|title| title.contains("#test")) else {
            continue;
        };
        let (name, place) =
            title.strip_suffix(']').and_then(|title| title.rsplit_once(" [")).unwrap_or((title, ""));
        let is_frame = |line: &str| line.contains(":in ") && leading_location(line).is_some();
        let message = joined(texts(report).take_while(|line| !is_frame(line)));
        let stack = texts(report).filter(|line| is_frame(line)).chain([place]);
        let frames = stack.filter_map(leading_location).map(str::to_owned).collect();
        found.add_failure(RUNNER, &failure.heading, name, message, frames);
    }
}

/// `6 runs, 4 assertions, 1 failures, 1 errors, 1 skips`
fn read_summary(line: &Line<'_>, found: &mut Collector) -> Option<()> {
    let (total, rest) = number_and_rest(line.text)?;
    let list = rest.strip_prefix("runs, ").or_else(|| rest.strip_prefix("tests, "))?;
    let tally = Tally::of_numbers_first(list, ',')?;
    let failed = tally.get("failures")?.saturating_add(tally.get("errors")?);
    let counts = Counts::from_total(total, failed, tally.sum(&["skips", "pendings", "omissions"]));
    found.add_counts(RUNNER, line, counts).other_counts = tally.numbers(&["assertions"]);
    Some(())
}
