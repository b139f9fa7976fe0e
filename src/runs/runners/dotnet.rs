//! `dotnet test`, with VSTest or Microsoft.Testing.Platform under it.

use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, joined, sections, texts};
use crate::runs::stack::Trace;
use crate::runs::tally::{Tally, without_duration};

const RUNNER: &str = "dotnet test";

pub(super) fn read(lines: &[Line<'_>], found: &mut Collector) {
    for (index, line) in lines.iter().enumerate() {
        let text = line.text;
        let counts =
            if text.starts_with("Passed!") || text.starts_with("Failed!") || text.starts_with("Skipped!") {
                text.split_once("- ").and_then(|(_, list)| counts_in_line(list))
            } else if let Some(list) = text.strip_prefix("Test summary: ") {
                counts_in_line(list)
            } else if text.starts_with("Total tests: ") {
                counts_in_block(&lines[index..])
            } else if text.starts_with("Test run summary: ") {
                counts_in_block(&lines[index + 1..])
            } else {
                None
            };
        if let Some(counts) = counts {
            found.add_counts(RUNNER, line, counts);
        } else if text.starts_with("No test is available in ")
            || text.starts_with("No test matches the given")
        {
            found.add_empty(RUNNER, line, false);
        } else if matches!(text, "Test Run Aborted." | "Test Run Aborted") {
            found.add_outcome(RUNNER, line, true);
        } else if text == "Build FAILED." || (text.ends_with("proj]") && text.contains(": error ")) {
            found.add_build_error(line);
        }
    }
    let ends = |line: &Line<'_>| {
        ["Passed ", "Skipped ", "Failed!", "Test Run "].iter().any(|end| line.text.starts_with(end))
    };
    for test in sections(lines, failed_test, ends) {
        let report = || texts(test.body).filter(|line| *line != "Error Message:");
        let message = joined(report().take_while(|line| *line != "Stack Trace:" && !line.starts_with("at ")));
        let frames = report().filter_map(frame).collect();
        found.add_failure(RUNNER, &test.heading, test.title, message, frames);
    }
}

/// `Failed:     2, Passed:     3, Skipped:     1, Total:     6, Duration: 12 ms`
fn counts_in_line(list: &str) -> Option<Counts> {
    let list = list.to_lowercase();
    counts(&Tally::of_labels_first(list.split(", duration").next()?)?)
}

/// The same, with a line for each number.
fn counts_in_block(lines: &[Line<'_>]) -> Option<Counts> {
    let is_item = |line: &&str| Tally::of_labels_first(line).is_some();
    let items: Vec<&str> = texts(lines).take(5).take_while(is_item).collect();
    counts_in_line(&items.join(","))
}

fn counts(tally: &Tally<'_>) -> Option<Counts> {
    let (passed, failed) = (tally.sum(&["passed", "succeeded"]), tally.sum(&["failed"]));
    let counts = Counts { passed, failed, skipped: tally.sum(&["skipped"]) };
    (tally.get("total").or(tally.get("total tests"))? == counts.total()).then_some(counts)
}

/// `Failed Shop.CartTest.Rounds [3 ms]`, which Microsoft.Testing.Platform prints as `failed Rounds (3ms)`.
fn failed_test<'a>(line: &Line<'a>) -> Option<&'a str> {
    let timed = line.text.strip_prefix("Failed ").or_else(|| line.text.strip_prefix("failed "))?;
    let name = without_duration(timed);
    (name.len() < timed.len()).then_some(name)
}

/// `at Shop.CartTest.Rounds() in /src/CartTest.cs:line 6`
fn frame(line: &str) -> Option<String> {
    let (_, place) = line.strip_prefix("at ")?.rsplit_once(") in ")?;
    Some(place.replace(":line ", ":"))
}
