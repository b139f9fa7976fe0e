//! JUnit and TestNG under Maven, through the plugins Surefire and Failsafe.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, sections};
use crate::runs::stack::jvm_exception;
use crate::runs::tally::Tally;

const RUNNER: &str = "maven";

pub(super) const READER: Reader = Reader {
    starts: &["[INFO]", "[WARN", "[ERROR]", "Tests run: "],
    after_number: &[],
    ends: &["<<< FAILURE!", "<<< ERROR!"],
    read,
};

/// Each class has a line of counts, and then each module has one that sums up its classes.
fn read(lines: &[Line<'_>], found: &mut Collector) {
    let mut classes = Vec::new();
    for line in lines {
        let text = without_level(line.text);
        if let Some((counts, is_of_class)) = counts(text) {
            if is_of_class {
                classes.push((line, counts));
            } else {
                let class_count = std::mem::take(&mut classes).len() as u64;
                let summary = found.add_counts(RUNNER, line, counts);
                if class_count > 0 {
                    summary.other_counts = vec![class_count];
                }
            }
        } else if text.len() < line.text.len() {
            if text == "No tests to run." {
                found.add_empty(RUNNER, line, false);
            } else if text.starts_with("COMPILATION ERROR") || text.ends_with("Compilation failure") {
                found.add_build_error(line);
            } else if text.starts_with("Failed to execute goal") && text.contains(": No tests ") {
                found.add_empty(RUNNER, line, true);
            } else if text.starts_with("Failed to execute goal") && text.contains("There are test failures") {
                found.add_outcome(RUNNER, line, true);
            }
        }
    }
    for (line, counts) in classes {
        found.add_counts(RUNNER, line, counts).is_partial = true;
    }
    read_failures(lines, found);
}

fn without_level(line: &str) -> &str {
    let levels = ["[INFO]", "[WARNING]", "[ERROR]", "[WARN]"];
    levels.iter().find_map(|level| line.strip_prefix(level)).map_or(line, str::trim_start)
}

/// `Tests run: 6, Failures: 1, Errors: 1, Skipped: 1`, and whether it has the time that a class's line has.
fn counts(text: &str) -> Option<(Counts, bool)> {
    if !text.starts_with("Tests run: ") {
        return None;
    }
    let list = text.split(", Time elapsed").next()?;
    let tally = Tally::of_labels_first(list)?;
    let failed = tally.get("Failures")?.saturating_add(tally.get("Errors")?);
    Some((
        Counts::from_total(tally.get("Tests run")?, failed, tally.sum(&["Skipped"])),
        list.len() < text.len(),
    ))
}

/// `[ERROR] Class.test -- Time elapsed: 0.008 s <<< FAILURE!`
fn failed_test<'a>(line: &Line<'a>) -> Option<&'a str> {
    let text = line.text.strip_suffix("<<< FAILURE!").or_else(|| line.text.strip_suffix("<<< ERROR!"))?;
    let name = without_level(text).split_once("Time elapsed")?.0.trim_end_matches([' ', '-']);
    if line.has_prefix || name.starts_with("Tests run: ") { None } else { Some(name) }
}

fn read_failures(lines: &[Line<'_>], found: &mut Collector) {
    let mut has_reports = false;
    for test in sections(lines, failed_test, |line| without_level(line.text).len() < line.text.len()) {
        let trace = jvm_exception(test.body);
        found.add_failure(RUNNER, &test.heading, test.title, trace.message, trace.frames);
        has_reports = true;
    }
    if has_reports {
        return;
    }
    // `tail` leaves only the list at the end: `[ERROR]   Class.test:6 message`.
    let is_heading =
        |line: &Line<'_>| matches!(line.text, "[ERROR] Failures:" | "[ERROR] Errors:").then_some(());
    for list in sections(lines, is_heading, |line| !line.text.starts_with("[ERROR]   ")) {
        for line in list.body {
            let text = without_level(line.text);
            let (place, message) = text.split_once(' ').unwrap_or((text, ""));
            let name = place.split(':').next().unwrap_or(place);
            found.add_failure(RUNNER, line, name, message.to_owned(), vec![place.to_owned()]);
        }
    }
}
