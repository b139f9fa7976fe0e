//! Tests under Gradle, which gives counts only when a test fails.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, sections};
use crate::runs::stack::jvm_exception;
use crate::runs::tally::{Tally, number_and_rest};

const RUNNER: &str = "gradle";

pub(super) const READER: Reader = Reader {
    starts: &["> Task ", "> No tests found", "> There were failing"],
    after_number: &[" test"],
    ends: &[" FAILED"],
    read,
};

fn read(lines: &[Line<'_>], found: &mut Collector) {
    let mut tasks = Vec::new();
    let mut has_counts = false;
    for line in lines {
        if let Some(task) = line.text.strip_prefix("> Task ") {
            let (path, outcome) = task.split_once(' ').unwrap_or((task, ""));
            let name = path.rsplit(':').next().unwrap_or(path);
            if name.starts_with("compile") && outcome == "FAILED" {
                found.add_build_error(line);
            } else if is_test_task(name) {
                tasks.push(outcome);
            }
        } else if let Some(counts) = counts(line) {
            found.add_counts(RUNNER, line, counts);
            has_counts = true;
        } else if line.text.starts_with("> No tests found for given includes") {
            found.add_empty(RUNNER, line, true);
            has_counts = true;
        } else if line.text.starts_with("> There were failing tests") {
            tasks.push("FAILED");
        } else if line.text.starts_with("BUILD SUCCESSFUL") || line.text.starts_with("BUILD FAILED") {
            if !has_counts {
                add_outcome_of_tasks(line, &tasks, found);
            }
            tasks.clear();
            has_counts = false;
        }
    }
    for test in sections(lines, failed_test, |line| line.indent == 0) {
        let trace = jvm_exception(test.body);
        // By default there is one line: `java.lang.AssertionError at CartTest.java:6`.
        let (message, frames) = match trace.message.split_once(" at ") {
            Some((class, rest)) if trace.frames.is_empty() && !class.contains(' ') => {
                (class.to_owned(), rest.split(' ').take(1).map(str::to_owned).collect())
            }
            _ => (trace.message, trace.frames),
        };
        found.add_failure(RUNNER, &test.heading, test.title, message, frames);
    }
}

/// `test`, `jvmTest` or `testDebugUnitTest`, and not a task that prepares for one, such as `compileKotlinJvmTest`.
fn is_test_task(name: &str) -> bool {
    const PREPARING: [&str; 9] =
        ["compile", "process", "generate", "package", "assemble", "bundle", "link", "clean", "lint"];
    name == "test" || (name.ends_with("Test") && !PREPARING.iter().any(|verb| name.starts_with(verb)))
}

/// `outcomes` are the words after the names of the test tasks. A task that ran and passed has none.
fn add_outcome_of_tasks(line: &Line<'_>, outcomes: &[&str], found: &mut Collector) {
    if outcomes.contains(&"FAILED") {
        found.add_outcome(RUNNER, line, true);
    } else if outcomes.iter().any(|outcome| matches!(*outcome, "" | "UP-TO-DATE" | "FROM-CACHE")) {
        // A build that failed elsewhere may not have reached every test task.
        found.add_outcome(RUNNER, line, false).is_partial = line.text.starts_with("BUILD FAILED");
    } else if outcomes.contains(&"NO-SOURCE") {
        found.add_empty(RUNNER, line, false);
    }
}

/// `6 tests completed, 2 failed, 1 skipped`
fn counts(line: &Line<'_>) -> Option<Counts> {
    let (total, rest) = number_and_rest(line.text)?;
    let list = rest.strip_prefix("tests completed, ").or_else(|| rest.strip_prefix("test completed, "))?;
    let tally = Tally::of_numbers_first(list, ',')?;
    Some(Counts::from_total(total, tally.get("failed")?, tally.sum(&["skipped"])))
}

/// `CartTest > rounds FAILED`
fn failed_test<'a>(line: &Line<'a>) -> Option<&'a str> {
    let name = line.text.strip_suffix(" FAILED")?;
    (line.indent == 0 && !line.has_prefix && name.contains(" > ")).then_some(name)
}
