//! Node's own test runner, with its `spec` and `tap` reporters.

use super::Reader;
use crate::runs::Counts;
use crate::runs::collector::Collector;
use crate::runs::lines::{Line, after_digits, joined, sections, texts};
use crate::runs::stack::{Trace, is_own_js_frame, js_error, js_report, node_uncaught};
use crate::runs::tally::{Tally, without_duration};

const RUNNER: &str = "node --test";
const LABELS: [&str; 7] = ["tests", "suites", "pass", "fail", "cancelled", "skipped", "todo"];

pub(super) const READER: Reader =
    Reader { starts: &["ℹ ", "# pass", "# fail", "✖ ", "not ok "], after_number: &[], ends: &[], read };

fn read(lines: &[Line<'_>], found: &mut Collector) {
    let mut tally = Tally::default();
    let mut shown = None;
    for line in lines {
        let Some((label, number)) = count(line.text) else { continue };
        if tally.get(label).is_some() {
            add_summary(shown.take(), &std::mem::take(&mut tally), found);
        }
        tally.insert(label, number);
        if shown.is_none() || label == "pass" || (label == "fail" && number > 0) {
            shown = Some(line);
        }
    }
    add_summary(shown, &tally, found);
    read_failures(lines, found);
}

/// `ℹ pass 3` or `# pass 3`. Tape prints the same.
pub(super) fn count(line: &str) -> Option<(&str, u64)> {
    let (label, number) = line.strip_prefix("ℹ ").or_else(|| line.strip_prefix("# "))?.split_once(' ')?;
    if LABELS.contains(&label) { Some((label, number.trim().parse().ok()?)) } else { None }
}

fn add_summary(line: Option<&Line<'_>>, tally: &Tally<'_>, found: &mut Collector) {
    let Some(line) = line else { return };
    if !tally.has_any(&["pass", "fail"]) {
        return;
    }
    let (failed, skipped) = (tally.sum(&["fail", "cancelled"]), tally.sum(&["skipped", "todo"]));
    let Some(passed) = tally.get("pass") else {
        found.add_outcome(RUNNER, line, failed > 0).other_counts = tally.numbers(&["tests"]);
        return;
    };
    let counts = Counts { passed, failed, skipped };
    let summary = found.add_counts(RUNNER, line, counts);
    summary.is_partial = tally.get("fail").is_none() && tally.get("tests") != Some(counts.total());
    summary.is_empty &= !summary.is_partial;
    summary.other_counts = tally.numbers(&["suites", "tests"]);
}

fn read_failures(lines: &[Line<'_>], found: &mut Collector) {
    let mut failures = Vec::new();
    for test in sections(lines, tap_failure, |line| line.text == "...") {
        if let Some(trace) = tap_diagnostics(test.body) {
            failures.push((test.heading, test.title, trace));
        }
    }
    // The spec reporter repeats each failure under this heading, and only there leaves out the suites.
    let recap = texts(lines).position(|line| line == "✖ failing tests:");
    let ends = |line: &Line<'_>| line.indent == 0 && !line.text.is_empty();
    for test in sections(&lines[recap.unwrap_or(0)..], spec_failure, ends) {
        let trace = js_error(test.body).unwrap_or_else(|| js_report(test.body));
        failures.push((test.heading, test.title, trace));
    }
    // Of a file that fails to load, the runner says only this, after the file's own output.
    let is_of_file = |trace: &Trace| matches!(&*trace.message, "Error: test failed" | "'test failed'");
    let mut load_error = None;
    if failures.iter().any(|(.., trace)| is_of_file(trace)) {
        let uncommented = lines.iter().map(|line| Line::new(line.text.trim_start_matches("# "), line.number));
        load_error = node_uncaught(&uncommented.collect::<Vec<_>>());
    }
    for (line, name, trace) in failures {
        let trace = load_error.take_if(|_| is_of_file(&trace)).unwrap_or(trace);
        if !trace.message.contains("did not finish before its parent") {
            found.add_failure(RUNNER, &line, name, trace.message, trace.frames);
        }
    }
}

/// `✖ name (1.14ms)`
fn spec_failure<'a>(line: &Line<'a>) -> Option<&'a str> {
    let timed = line.text.strip_prefix("✖ ")?;
    let name = without_duration(timed);
    // gotestsum marks a package so, with two spaces.
    (name.len() < timed.len() && !name.starts_with(' ')).then_some(name)
}

/// `not ok 4 - name`
fn tap_failure<'a>(line: &Line<'a>) -> Option<&'a str> {
    let name = after_digits(line.text.strip_prefix("not ok ")?)?.strip_prefix(" - ")?;
    if name.contains("# TODO") { None } else { Some(name) }
}

/// Reads the YAML under a failed test. It gives nothing for a suite that failed only through its tests.
fn tap_diagnostics(block: &[Line<'_>]) -> Option<Trace> {
    let value = |key: &str| {
        let at = texts(block).position(|line| line.starts_with(key))?;
        let inline = block[at].text[key.len()..].trim().trim_matches(['\'', '"']);
        if !inline.starts_with('|') {
            return Some(vec![inline]);
        }
        let below =
            block[at + 1..].iter().take_while(|line| line.text.is_empty() || line.indent > block[at].indent);
        Some(below.map(|line| line.text).collect())
    };
    if value("failureType:").is_some_and(|kind| kind == ["subtestsFailed"]) {
        return None;
    }
    let class = value("name:").map_or("Error".to_owned(), |name| name.concat());
    let message = format!("{class}: {}", joined(value("error:")?.into_iter()));
    let stack = value("stack:").or_else(|| value("location:")).unwrap_or_default();
    let frames = stack.into_iter().filter(|frame| is_own_js_frame(frame)).map(str::to_owned).collect();
    Some(Trace { message, frames })
}
