//! RSpec.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, joined, sections, texts};
use crate::runs::stack::leading_location;
use crate::runs::tally::{Tally, number_and_rest};

const RUNNER: &str = "rspec";

pub(super) const READER: Reader = Reader {
    starts: &["Failures:", "rspec ", "An error occurred while loading"],
    after_number: &[" example"],
    ends: &[],
    read,
};

fn read(lines: &[Line<'_>], found: &mut Collector) {
    let mut first_list = None;
    for (index, line) in lines.iter().enumerate() {
        if line.starts_with_digit() {
            read_summary(line, found);
        } else if line.text == "Failures:" {
            first_list.get_or_insert(index);
        } else if let Some((place, name)) =
            line.text.strip_prefix("rspec ").and_then(|rest| rest.split_once(" # "))
            && place.trim_start_matches('\'').starts_with("./")
        {
            found.add_failed_name(RUNNER, line, name);
        }
    }
    for file in sections(lines, file_not_loaded, |line| line.text.starts_with("Finished in ")) {
        add_failure(&file.heading, file.title, file.body, found);
    }
    // Pending examples are listed in the same form, under a heading of their own.
    let Some(start) = first_list else { return };
    let is_heading = |line: &Line<'_>| (line.text == "Failures:").then_some(());
    for list in sections(&lines[start..], is_heading, |line| line.text.starts_with("Finished in ")) {
        for test in sections(list.body, Line::after_ordinal, |_| false) {
            if texts(test.body).any(|line| line.starts_with("Failure/Error:") || line.starts_with("# ")) {
                add_failure(&test.heading, test.title, test.body, found);
            }
        }
    }
}

/// `6 examples, 2 failures, 1 pending, 1 error occurred outside of examples`
fn read_summary(line: &Line<'_>, found: &mut Collector) -> Option<()> {
    let (total, rest) = number_and_rest(line.text)?;
    let list = rest.strip_prefix("examples, ").or_else(|| rest.strip_prefix("example, "))?;
    let tally = Tally::of_numbers_first(list, ',')?;
    let failed = tally.get("failures").or(tally.get("failure"))?;
    let summary = found.add_counts(RUNNER, line, Counts::from_total(total, failed, tally.sum(&["pending"])));
    summary.has_failed |= list.ends_with("outside of examples");
    summary.is_empty &= !summary.has_failed;
    Some(())
}

fn file_not_loaded<'a>(line: &Line<'a>) -> Option<&'a str> {
    line.text.strip_prefix("An error occurred while loading ")?.strip_suffix('.')
}

fn add_failure(heading: &Line<'_>, name: &str, report: &[Line<'_>], found: &mut Collector) {
    let frame =
        |line: &str| Some(leading_location(line.strip_prefix("# ")?)?.trim_start_matches("./").to_owned());
    // `Failure/Error:` quotes the source line.
    let said = texts(report).filter(|line| !line.starts_with("Failure/Error:"));
    let message = joined(said.take_while(|line| frame(line).is_none()));
    let frames = texts(report).filter_map(frame).filter(|place| !place.contains("/gems/")).collect();
    found.add_failure(RUNNER, heading, name, message, frames);
}
