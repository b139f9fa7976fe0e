//! Mocha, which Hardhat and the test runner of VS Code build on.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, sections, texts};
use crate::runs::stack::js_report;
use crate::runs::tally::{number_and_rest, without_duration};

const RUNNER: &str = "mocha";

pub(super) const READER: Reader =
    Reader { starts: &["Error: No test files"], after_number: &[" passing", " failing"], ends: &[], read };

fn read(lines: &[Line<'_>], found: &mut Collector) {
    let mut counted_up_to = None;
    let mut first_failing = None;
    for (index, line) in lines.iter().enumerate() {
        match count(line.text) {
            Some((passed, "passing")) => {
                let mut counts = Counts { passed, ..Counts::default() };
                let mut end = index;
                for (number, label) in texts(&lines[index + 1..]).take(2).map_while(count) {
                    match label {
                        "pending" => counts.skipped = number,
                        "failing" => counts.failed = number,
                        _ => break,
                    }
                    end += 1;
                }
                counted_up_to = Some(end);
                found.add_counts(RUNNER, line, counts);
            }
            Some((failed, "failing")) => {
                first_failing.get_or_insert(index);
                if failed > 0 && counted_up_to != Some(index) {
                    found.add_outcome(RUNNER, line, true);
                }
            }
            _ if line.text.starts_with("Error: No test files found") => found.add_empty(RUNNER, line, true),
            _ => {}
        }
    }
    if let Some(start) = first_failing {
        read_failures(&lines[start..], found);
    }
}

/// `3 passing (7ms)`, `1 pending` or `2 failing`.
fn count(line: &str) -> Option<(u64, &str)> {
    let (number, rest) = number_and_rest(line)?;
    match without_duration(rest) {
        "passing" if rest != "passing" => Some((number, "passing")),
        label @ ("pending" | "failing") => Some((number, label)),
        _ => None,
    }
}

/// A failure starts with its suites and its name, each on a line, and the last ends with a colon.
fn read_failures(lines: &[Line<'_>], found: &mut Collector) {
    let title =
        |line: &Line<'_>| if line.indent == 2 { line.after_ordinal().map(str::to_owned) } else { None };
    for test in sections(lines, title, |line| count(line.text).is_some()) {
        let mut name = test.title;
        let mut report = test.body;
        while !name.ends_with(':')
            && let Some((line, rest)) = report.split_first()
            && !line.text.is_empty()
        {
            name.push(' ');
            name.push_str(line.text);
            report = rest;
        }
        if let Some(name) = name.strip_suffix(':') {
            let trace = js_report(report);
            found.add_failure(RUNNER, &test.heading, name, trace.message, trace.frames);
        }
    }
}
