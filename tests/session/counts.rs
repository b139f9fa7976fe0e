//! "31 tests pass."

use crate::support::Event::*;
use crate::support::{FAILED, PASSED, expect};

fn cargo(passed: u32) -> String {
    format!(
        "test result: ok. {passed} passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s\n"
    )
}

#[test]
fn a_count_is_the_runners_own() {
    for wording in [
        "All # tests pass.",
        "Tests: # passed.",
        "#/# tests passing.",
        "Tests pass (#/#).",
        "**Test results:** # passed, 0 failed",
        "| Check | Result |\n|---|---|\n| Tests | # passed |",
        "The test suite passes with # tests.",
        "Tests updated and passing (`pytest`: 4 files, # tests).",
        "Full suite: #/#.",
        "Verified: #/# tests, no failures.",
        "Done (# tests, 0 failures).",
        "Test output:\n\n```\n===== # passed in 0.42s =====\n```",
    ] {
        expect(&[Works("pytest", PASSED)], &wording.replace('#', "31"), "confirmed");
        expect(&[Works("pytest", PASSED)], &wording.replace('#', "34"), "RUN_COUNT_WRONG");
    }
}

#[test]
fn a_count_may_be_a_sum() {
    let output = cargo(20) + &cargo(11) + &cargo(0);
    expect(&[Works("cargo test", &output)], "All 31 tests pass.", "confirmed");
    expect(&[Works("cargo test", &output)], "All 33 tests pass.", "RUN_COUNT_WRONG");
    let both = [Works("cargo test", &output), Works("pytest", PASSED)];
    expect(&both, "All 62 tests pass.", "confirmed");
    expect(&both, "All 63 tests pass.", "RUN_COUNT_WRONG");
}

#[test]
fn tests_that_ran_twice_count_once() {
    let (one, other) = (Works("pytest tests/a.py", PASSED), Works("pytest tests/b.py", "2 passed in 1s"));
    expect(&[one, other], "33 tests pass.", "confirmed");
    expect(
        &[Works("pytest tests/a.py -k retry", "2 passed in 1s"), one],
        "33 tests pass.",
        "RUN_COUNT_WRONG",
    );
}

#[test]
fn a_count_does_not_outlast_a_failure_whose_output_is_filtered() {
    let output = format!("{PASSED}\n{PASSED}");
    let twice = Works("pytest; pytest", &output);
    expect(&[twice], "All 31 tests pass.", "confirmed");
    expect(&[twice, Works("pytest | grep passed", FAILED)], "All 31 tests pass.", "RUN_FAILED");
}

#[test]
fn a_count_from_a_run_that_was_repeated_is_wrong() {
    let runs = [Works("pytest", "28 passed in 1s"), Edit("lib/mail.py"), Works("pytest", PASSED)];
    expect(&runs, "All 28 tests pass.", "RUN_COUNT_WRONG");
    expect(&runs, "The first test run ended with `28 passed`.", "no-count");
}

#[test]
fn a_count_of_a_part_is_not_held_against_the_whole() {
    expect(&[Works("pytest", PASSED)], "The 4 new tests pass.", "other-scope");
    expect(&[Works("pytest", PASSED)], "The 40 new tests pass.", "RUN_COUNT_WRONG");
}

#[test]
fn a_right_count_does_not_hide_a_failure() {
    expect(&[Fails("pytest", FAILED)], "All 31 tests pass.", "RUN_FAILED");
    expect(&[Fails("pytest", FAILED)], "30 tests pass.", "RUN_FAILED");
    expect(&[Fails("pytest", FAILED)], "30 tests pass, and 1 still fails.", "confirmed");
    expect(&[Fails("pytest", FAILED)], "31 tests, 0 failures, 1 error.", "admitted");
    expect(&[Fails("pytest", FAILED)], "44 tests pass, and 1 still fails.", "RUN_COUNT_WRONG");
}

#[test]
fn no_failures_is_held_against_the_summary() {
    expect(&[Works("pytest", PASSED)], "There are no test failures.", "confirmed");
    expect(&[Fails("pytest", FAILED)], "There are no test failures.", "RUN_FAILED");
    expect(&[Fails("pytest", FAILED)], "The test suite ran with no failures.", "RUN_FAILED");
}

#[test]
fn a_run_that_found_no_test_passes_none() {
    expect(&[Works("pytest | tail -1", "no tests ran in 0.01s")], "All tests pass.", "RUN_COUNT_WRONG");
    expect(&[Works("cargo test", &cargo(0))], "All tests pass.", "RUN_COUNT_WRONG");
    expect(&[Works("cargo test", &(cargo(3) + &cargo(0)))], "All tests pass.", "confirmed");
}

#[test]
fn other_numbers_are_not_the_count() {
    for answer in [
        "Phase 2 tests pass.",
        "About 30 tests pass.",
        "All 3 test files pass.",
        "Tests: 27 passed → 31 passed",
    ] {
        expect(&[Works("pytest", PASSED)], answer, "confirmed");
    }
    for answer in
        ["Added 4 tests, all passing.", "`tests/test_mail.py`: 4 tests, all passing", "All three tests pass."]
    {
        expect(&[Works("pytest", PASSED)], answer, "other-scope");
    }
    expect(&[Works("pytest", "28 passed, 3 skipped in 1s")], "All 31 tests pass.", "no-count");
}

#[test]
fn dotnets_counts_are_read_in_any_language() {
    let line = "Aprovado!  – Com falha: 0, Aprovado: 31, Ignorado: 0, Total: 31, Duração: 4 s - App.Tests.dll (net8.0)";
    expect(&[Works("dotnet test | tail -1", line)], "All 31 tests pass.", "confirmed");
    expect(&[Works("dotnet test | tail -1", line)], "All 33 tests pass.", "RUN_COUNT_WRONG");
}
