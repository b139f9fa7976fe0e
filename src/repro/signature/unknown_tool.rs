//! The failure of a tool whose output has no known form.

use std::collections::BTreeSet;

use super::scrub::{Part, scrub};
use super::{Ending, Failure};
use crate::runs::leading_location;
use crate::util::digest::sha256;

const FAILURE_WORDS: &[&str] = &["error", "fail", "fatal", "panic", "exception", "assert", "not ok"];
const FAILURE_MARKS: &[char] = &['✗', '✘', '✕', '✖', '×', '❌'];
const SUCCESS_MARKS: &[&str] = &["✓", "✔", "√", "✅", "ok ", "PASS", "[PASS", "[ OK", "[OK"];

/// A line that has no other words announces or counts failures, and does not tell which.
const BANNER_WORDS: &[&str] = &[
    "a", "are", "below", "case", "cases", "check", "checks", "detected", "error", "errors", "fail", "failed",
    "failing", "failure", "failures", "following", "found", "had", "has", "have", "in", "of", "one", "out",
    "pass", "passed", "result", "results", "run", "see", "skipped", "some", "spec", "specs", "suite",
    "summary", "test", "tests", "the", "there", "total", "was", "were", "with",
];

/// How many lines under a line about a failure may belong to it.
const MAX_DETAIL_LINES: usize = 12;

/// The first line that tells of a failure, else the line under the first banner, else the last line.
pub(super) fn failure(ending: Ending, output: &str) -> Failure {
    let lines = || output.lines().map(str::trim).filter(|line| !line.is_empty());
    let under_banner = || lines().skip_while(|line| !speaks_of_failure(line)).take(2).last();
    let line = lines()
        .find(|line| speaks_of_failure(line) && !is_banner(line))
        .or_else(under_banner)
        .or_else(|| lines().next_back());
    let said = line.map(|line| format!(": {line}")).unwrap_or_default();
    let words = line.unwrap_or_default().split_whitespace();
    let frames = words.filter_map(leading_location).map(str::to_owned).collect();
    Failure { class: "RUNTIME_ERROR", message: format!("the command {ending}{said}"), frames }
}

/// Stands for all that the output says about failures, in any order.
///
/// One line would not do: it may be a banner that is the same whichever test fails. Nor would the whole output,
/// which has logs and progress that differ from run to run.
pub(super) fn digest(ending: Ending, output: &str, folder: &str) -> String {
    let lines: Vec<&str> = output.lines().filter(|line| !is_decoration(line)).collect();
    let mut telling = lines_about_failures(&lines);
    // Without such a line, any line may be the one that tells what went wrong.
    if telling.iter().all(|line| is_banner(line)) {
        telling = lines;
    }
    let scrubbed: BTreeSet<String> = telling.iter().map(|line| comparable(line, folder)).collect();
    let text = format!("{ending}\n{}", Vec::from_iter(scrubbed).join("\n"));
    sha256(text.as_bytes())[..12].to_owned()
}

/// Each line that speaks of a failure, with the lines that are indented under it and the line that it is indented
/// under. A banner has all lines after it, whatever their indentation.
fn lines_about_failures<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut telling = Vec::new();
    let mut is_under_banner = false;
    for (index, line) in lines.iter().enumerate() {
        if !speaks_of_failure(line) {
            if is_under_banner {
                telling.push(*line);
            }
            continue;
        }
        is_under_banner |= is_banner(line) || line.trim_end().ends_with(':');
        let above = lines[..index].iter().rev().take(MAX_DETAIL_LINES);
        telling.extend(above.filter(|other| indent(other) < indent(line)).take(1));
        telling.push(*line);
        let below = lines[index + 1..].iter().take(MAX_DETAIL_LINES);
        telling.extend(below.take_while(|other| indent(other) > indent(line)));
    }
    telling
}

fn speaks_of_failure(line: &str) -> bool {
    let lower = line.to_lowercase();
    !is_success(line)
        && (FAILURE_WORDS.iter().any(|word| lower.contains(word)) || line.contains(FAILURE_MARKS))
}

fn is_success(line: &str) -> bool {
    SUCCESS_MARKS.iter().any(|mark| line.trim_start().starts_with(mark))
}

/// `Failures:`, `2 of 7 tests failed`, or `FAIL test/cart.js`.
pub(super) fn is_banner(line: &str) -> bool {
    let is_file = |word: &str| word.contains(['/', '.']) && !word.contains(':') && !word.ends_with('.');
    let words = line.split_whitespace().filter(|word| !is_file(word));
    let mut parts = words.flat_map(|word| word.split(|part: char| !part.is_alphabetic()));
    parts.all(|part| part.is_empty() || BANNER_WORDS.contains(&&*part.to_lowercase()))
}

/// A blank line, a rule, a test that passed, or a row of marks such as `..F.E`.
fn is_decoration(line: &str) -> bool {
    let is_mark = |character: char| !character.is_alphanumeric() || "FES".contains(character);
    let first_word = line.split_whitespace().next().unwrap_or_default();
    let is_progress =
        first_word.contains('.') && first_word.chars().all(is_mark) && !line.contains(char::is_lowercase);
    is_success(line) || is_progress || !line.contains(char::is_alphanumeric)
}

/// A line without its place in the order of the run, and without what else differs by chance.
fn comparable(line: &str, folder: &str) -> String {
    let line = scrub(without_ordinal(line.trim()), folder, Part::Line);
    if speaks_of_failure(&line) {
        return line;
    }
    // Other lines may be logs, in which a long number is more often an id or a measurement than a value.
    let is_long_number =
        |word: &str| word.bytes().filter(u8::is_ascii_digit).count() >= 4 && !word.contains(':');
    Vec::from_iter(line.split(' ').map(|word| if is_long_number(word) { "<number>" } else { word })).join(" ")
}

/// Without the `3)`, `3.`, `[3/7]` or `not ok 3` before a test's name.
fn without_ordinal(line: &str) -> &str {
    let numbered = line.strip_prefix("not ok ").unwrap_or(line);
    let Some((ordinal, name)) = numbered.split_once(' ') else { return line };
    let is_number = ordinal.contains(|part: char| part.is_ascii_digit())
        && ordinal.chars().all(|part| part.is_ascii_digit() || "[]()/.".contains(part));
    let is_marked =
        ordinal.ends_with([')', ']', '.']) || ordinal.contains('/') || numbered.len() < line.len();
    if is_number && is_marked { name } else { line }
}
