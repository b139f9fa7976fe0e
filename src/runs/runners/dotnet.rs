//! `dotnet test`, with VSTest or Microsoft.Testing.Platform under it.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, joined, sections, texts};
use crate::runs::tally::{Tally, without_duration};

const RUNNER: &str = "dotnet test";

pub(super) const READER: Reader = Reader {
    starts: &[
        "Passed!", "Failed", "failed ", "Skipped!", "Test summary: ", "Test run summary: ", "Total tests: ",
        "Test Run ", "No test ", "Build FAILED",
    ],
    after_number: &[],
    ends: &["proj]", ".0)"],
    read,
};

fn read(lines: &[Line<'_>], found: &mut Collector) {
    for (index, line) in lines.iter().enumerate() {
        let text = line.text;
        let counts =
            if text.starts_with("Passed!") || text.starts_with("Failed!") || text.starts_with("Skipped!") {
                text.split_once("- ").and_then(|(_, list)| counts_in_line(list))
            } else if !line.has_prefix && text.contains("! ") && text.contains(".dll (") {
                counts_in_any_language(text)
            } else if let Some(list) = text.strip_prefix("Test summary: ") {
                counts_in_line(list)
            } else if text.starts_with("Total tests: ") && is_of_vstest(lines, index) {
                counts_in_block(&lines[index..])
            } else if text.starts_with("Test run summary: ") {
                counts_in_block(&lines[index + 1..])
            } else {
                None
            };
        if let Some(counts) = counts {
            // The run also fails if a test program crashes, or has no test.
            found.add_counts(RUNNER, line, counts).has_failed |= text.contains("Failed!");
        } else if text.starts_with("No test is available in ")
            || text.starts_with("No test matches the given")
        {
            found.add_empty(RUNNER, line, false);
        } else if matches!(text, "Test Run Aborted." | "Test Run Aborted") {
            found.add_outcome(RUNNER, line, true);
        } else if text == "Build FAILED."
            || (text.ends_with("proj]") && !line.has_prefix && text.contains(": error "))
        {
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

/// VSTest translates its words, and keeps the order: failed, passed, skipped, total.
fn counts_in_any_language(line: &str) -> Option<Counts> {
    let mut numbers = line.split(',').map(|part| part.rsplit_once(':')?.1.trim().parse::<u64>().ok());
    let counts = Counts { failed: numbers.next()??, passed: numbers.next()??, skipped: numbers.next()?? };
    (numbers.next()?? == counts.total()).then_some(counts)
}

/// Many programs print `Total tests: 6`. VSTest has a line of its own above that, and one below the counts.
fn is_of_vstest(lines: &[Line<'_>], index: usize) -> bool {
    let mut around = texts(&lines[index.saturating_sub(1)..]).take(6);
    around.any(|line| line.starts_with("Test Run ") || line.starts_with("Total time: "))
}

/// `Failed:     2, Passed:     3, Skipped:     1, Total:     6, Duration: 12 ms`
fn counts_in_line(list: &str) -> Option<Counts> {
    // Where the comma is the decimal mark, a semicolon separates the numbers.
    let list = list.to_lowercase().replace(';', ",");
    counts(&Tally::of_labels_first(list.split(", duration").next()?)?)
}

/// The same, with a line for each number.
fn counts_in_block(lines: &[Line<'_>]) -> Option<Counts> {
    let is_item = |line: &&str| Tally::of_labels_first(line).is_some();
    let items: Vec<&str> = texts(lines).take(6).take_while(is_item).collect();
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
