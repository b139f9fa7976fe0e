//! The outputs in `tests/data/runners/`, which `tests/hosts/support/runners/capture.ts` writes.
//!
//! In each runner's projects three tests pass and one is skipped. The failing one also has `rounds`, which fails an
//! assertion, and `saves`, which raises "disk is full".

use super::summaries;
use crate::runs::collector::Collector;
use crate::runs::{Counts, TestOutput, lines, read, runners, without_escapes};

macro_rules! captured {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../../tests/data/runners/", $name, ".txt")))),*] };
}

const RUNNERS: &[(&str, &str)] = captured!(
    "bats" "bun" "cargo" "ctest" "deno" "dotnet" "exunit" "go" "go-verbose" "gotestsum" "gradle" "jest" "junit" "maven"
    "minitest" "mocha" "nextest" "node-spec" "node-tap" "phpunit" "playwright" "pytest" "rspec" "unittest" "vitest"
);
const SCENARIOS: [&str; 5] = ["passing", "failing", "empty", "broken", "coloured"];

/// Each runner's name, with its output in this scenario.
fn outputs(scenario: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    RUNNERS.iter().map(move |(name, file)| {
        let part = file.split("\n@@@ ").find(|part| part.starts_with(&format!("{scenario} "))).unwrap();
        (*name, part.split_once('\n').unwrap().1)
    })
}

fn all_outputs() -> impl Iterator<Item = (&'static str, &'static str)> {
    SCENARIOS.into_iter().flat_map(outputs)
}

fn counts(output: &TestOutput) -> Vec<(u64, u64, u64)> {
    let counts =
        output.summaries.iter().filter_map(|summary| summary.tests).filter(|counts| counts.total() > 0);
    counts.map(|Counts { passed, failed, skipped }| (passed, failed, skipped)).collect()
}

fn expected_counts(runner: &str, failed: u64) -> Vec<(u64, u64, u64)> {
    match (runner, failed) {
        ("go", _) | ("gradle", 0) => vec![],
        // It counts subtests.
        ("gotestsum", _) => vec![(6, failed, 1)],
        ("junit", _) => vec![(3, failed, 0)],
        _ => vec![(3, failed, 1)],
    }
}

#[test]
fn a_passing_run_has_its_counts_and_no_failure() {
    for (runner, text) in outputs("passing") {
        let output = read(text);
        assert_eq!(counts(&output), expected_counts(runner, 0), "{runner}");
        assert!(output.summaries.iter().any(|summary| !summary.is_empty), "{runner}");
        assert!(
            output.summaries.iter().all(|summary| !summary.has_failed && !summary.is_partial),
            "{runner}"
        );
        assert_eq!((output.failed_tests, output.build_error), (vec![], None), "{runner}");
    }
}

#[test]
fn a_failing_run_has_its_counts_and_both_failures() {
    for (runner, text) in outputs("failing").chain(outputs("coloured")) {
        let output = read(text);
        assert_eq!(counts(&output), expected_counts(runner, 2), "{runner}");
        assert!(output.summaries.iter().all(|summary| summary.has_failed), "{runner}");
        assert_eq!(output.failed_tests.len(), 2, "{runner}: {:?}", output.failed_tests);
        // Gradle shows only the class of an exception.
        let words =
            if runner == "gradle" { ["AssertionError", "IllegalState"] } else { ["", "disk is full"] };
        for (name, words) in ["rounds", "saves"].into_iter().zip(words) {
            let test = output.failed_tests.iter().find(|test| test.name.contains(name)).unwrap();
            assert!(!test.message.is_empty() && test.message.contains(words), "{runner}: {test:?}");
            let is_in_project =
                |frame: &String| frame.to_lowercase().contains("cart") || frame.contains("lib.rs");
            let has_no_frames = matches!(runner, "bats" | "ctest");
            assert_eq!(test.frames.first().is_some_and(is_in_project), !has_no_frames, "{runner}: {test:?}");
        }
    }
}

#[test]
fn a_run_with_no_test_is_empty() {
    // Without a class to name, JUnit's own runner cannot be started.
    for (runner, text) in outputs("empty").filter(|(runner, _)| *runner != "junit") {
        let found = read(text).summaries;
        assert!(!found.is_empty() && found.iter().all(|summary| summary.is_empty), "{runner}: {found:?}");
    }
}

#[test]
fn a_run_that_does_not_load_is_neither_a_success_nor_empty() {
    // These print only the language's own error.
    let silent = ["ctest", "exunit", "junit", "minitest", "mocha", "phpunit", "playwright"];
    for (runner, text) in outputs("broken") {
        let output = read(text);
        assert!(output.summaries.iter().all(|summary| summary.has_failed && !summary.is_empty), "{runner}");
        let tells = !output.summaries.is_empty() || output.build_error.is_some();
        assert_eq!(tells, !silent.contains(&runner), "{runner}");
    }
}

#[test]
fn prefixes_and_line_ends_change_nothing() {
    let prefixes = [
        "@shop/cart:test: ",
        "cart:test:unit: ",
        "packages/cart test: ",
        "@shop/cart: ",
        "cart-1  | ",
        "[cart] ",
        "#12 3.456 ",
        "unit (linux)\tRun tests\t2026-01-31T10:00:00.1234567Z ",
        "2026-01-31T10:00:00.1234567Z cart:test: ",
        "\u{1b}[35mcart:test:\u{1b}[0m ",
    ];
    for (runner, text) in all_outputs() {
        assert_eq!(read(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), read(text), "{runner}");
        for prefix in prefixes {
            let prefixed: String =
                without_escapes(text).lines().map(|line| format!("{prefix}{line}\n")).collect();
            assert_eq!(read(&prefixed), read(text), "{runner} under {prefix:?}");
        }
    }
}

#[test]
fn packages_that_print_between_each_other_are_read_apart() {
    for ((runner, passing), (_, failing)) in outputs("passing").zip(outputs("failing")) {
        let (mut first, mut second) = (passing.lines(), failing.lines());
        let mut mixed = String::new();
        for _ in 0..passing.lines().count().max(failing.lines().count()) {
            let [first, second] = [first.next(), second.next()].map(Option::unwrap_or_default);
            mixed += &format!("a:test: {first}\nb:test: {second}\n");
        }
        let mut expected = [summaries(passing), summaries(failing)].concat();
        for summary in summaries(&mixed) {
            expected.remove(expected.iter().position(|known| *known == summary).expect(runner));
        }
        assert_eq!(expected, [""; 0], "{runner}");
    }
}

#[test]
fn two_runs_in_one_output_are_both_counted() {
    for ((runner, passing), (_, failing)) in outputs("passing").zip(outputs("failing")) {
        let expected = [summaries(failing), summaries(passing)].concat();
        assert_eq!(summaries(&format!("{failing}{passing}")), expected, "{runner}");
    }
}

/// What `tail` leaves, for each number of lines.
fn tails(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('\n').map(|(at, _)| &text[at + 1..])
}

/// What `head` leaves.
fn heads(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('\n').map(|(at, _)| &text[..at])
}

#[test]
fn the_end_of_a_failing_run_is_never_a_success() {
    for (runner, text) in outputs("failing") {
        for tail in tails(text) {
            let found = read(tail).summaries;
            assert!(found.iter().all(|summary| summary.has_failed || summary.is_partial), "{runner}: {tail}");
        }
    }
}

#[test]
fn no_part_of_a_passing_run_is_a_failure_or_has_more_tests() {
    for (runner, text) in outputs("passing") {
        let total = |output: &TestOutput| {
            output.summaries.iter().filter_map(|summary| summary.tests).map(Counts::total).sum::<u64>()
        };
        let whole = total(&read(text));
        for part in tails(text).chain(heads(text)).chain(text.lines()) {
            let output = read(part);
            assert!(output.summaries.iter().all(|summary| !summary.has_failed), "{runner}: {part}");
            assert!(total(&output) <= whole, "{runner}: {part}");
        }
    }
}

#[test]
fn the_signs_hide_nothing_that_a_reader_would_find() {
    for (runner, text) in all_outputs() {
        let text = without_escapes(text);
        for part in tails(&text).step_by(3).chain(text.lines()) {
            let mut found = Collector::default();
            for stream in lines::streams(part) {
                runners::READERS.iter().for_each(|reader| (reader.read)(&stream, &mut found));
            }
            assert_eq!(found.finish(), read(part), "{runner}: {part}");
        }
    }
}

#[test]
fn any_mixture_of_damaged_lines_is_read() {
    let lines: Vec<&str> = all_outputs().flat_map(|(_, text)| text.lines()).collect();
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..3000 {
        let start = random.usize(..lines.len());
        let mut output = String::new();
        for index in start..start + 12 {
            let line =
                lines[if random.u8(..4) == 0 { random.usize(..lines.len()) } else { index % lines.len() }];
            match random.u8(..8) {
                0 => output.extend(line.chars().take(random.usize(..40))),
                1 => output += &line.replace(|digit: char| digit.is_ascii_digit(), "18446744073709551615"),
                2 => output += &line.replace(' ', "é"),
                _ => output += line,
            }
            output.push('\n');
        }
        for summary in read(&output).summaries {
            assert!(without_escapes(&output).contains(&summary.line), "{output}");
            assert!(summary.has_failed || summary.tests.is_none_or(|counts| counts.failed == 0), "{output}");
        }
    }
}
