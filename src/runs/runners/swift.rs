//! XCTest and Swift Testing, under `swift test` or `xcodebuild test`.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::Line;
use crate::runs::tally::number_and_rest;

const XCTEST: &str = "xctest";
const SWIFT_TESTING: &str = "swift testing";

pub(super) const READER: Reader = Reader {
    starts: &["Executed ", "Test Case '", "** TEST FAILED"],
    after_number: &[],
    ends: &[" seconds.", " issue.", " issues."],
    read,
};

fn read(lines: &[Line<'_>], found: &mut Collector) {
    // XCTest sums up each class, then each bundle, then all tests. The outermost is the last, and the largest.
    let mut outermost: Option<(&Line<'_>, Counts)> = None;
    let mut is_of_all_tests = false;
    for line in lines {
        if let Some(suite) = line.text.strip_prefix("Test Suite '") {
            let is_outermost = suite.starts_with("All tests'") || suite.starts_with("Selected tests'");
            is_of_all_tests = is_outermost && !suite.contains("' started");
        } else if let Some(counts) = xctest_counts(line.text) {
            outermost = Some((line, counts));
            if std::mem::take(&mut is_of_all_tests) {
                found.add_counts(XCTEST, line, counts);
                outermost = None;
            }
        } else if let Some(test) = line.text.strip_prefix("Test Case '") {
            if let Some((name, _)) = test.split_once("' failed (") {
                found.add_failed_name(XCTEST, line, name);
            }
        } else if line.text == "** TEST FAILED **" {
            found.add_outcome(XCTEST, line, true);
        } else if !line.text.starts_with(|first: char| first.is_ascii()) {
            read_swift_testing_summary(line, found);
        }
    }
    if let Some((line, counts)) = outermost {
        found.add_counts(XCTEST, line, counts);
    }
}

/// `Executed 6 tests, with 1 test skipped and 2 failures (0 unexpected) in 0.1 (0.1) seconds`
fn xctest_counts(line: &str) -> Option<Counts> {
    let (total, rest) = number_and_rest(line.strip_prefix("Executed ")?)?;
    let (first, rest) = number_and_rest(rest.split_once(", with ")?.1)?;
    let (skipped, (failures, rest)) = match rest.split_once(" skipped and ") {
        Some((_, rest)) => (first, number_and_rest(rest)?),
        None => (0, (first, rest)),
    };
    // It counts failed assertions, of which one test can have several.
    rest.starts_with("failure").then(|| Counts::from_total(total, failures.min(total), skipped))
}

/// `✔ Test run with 5 tests in 2 suites passed after 0.003 seconds.`
fn read_swift_testing_summary(line: &Line<'_>, found: &mut Collector) -> Option<()> {
    let (_, rest) = line.text.split_once(' ')?;
    let (total, rest) = number_and_rest(rest.trim_start().strip_prefix("Test run with ")?)?;
    if rest.contains(" passed after ") {
        found.add_counts(SWIFT_TESTING, line, Counts::from_total(total, 0, 0));
    } else if rest.contains(" failed after ") {
        found.add_outcome(SWIFT_TESTING, line, true).other_counts = vec![total];
    }
    Some(())
}
