//! Outputs written by hand: other options and versions of the runners, cuts, and text that only looks like a summary.

use super::summaries;
use crate::runs::read;

fn check(cases: &[(&str, &[&str])]) {
    for (output, expected) in cases {
        assert_eq!(summaries(output), *expected, "{output}");
    }
}

#[test]
fn other_options_and_outcomes() {
    check(&[
        ("3 passed, 2 deselected, 1 xfailed, 4 warnings in 65.10s (0:01:05)", &["pytest 3/0/1"]),
        ("== 4 deselected in 0.01s ==", &["pytest 0/0/0 failed empty"]),
        ("!!!! KeyboardInterrupt !!!!\n== 3 passed in 1.00s ==", &["pytest 3/0/0 failed"]),
        ("...s [ 66%]\n.. [100%]", &["pytest 5/0/1"]),
        ("..F [100%]", &["pytest 2/1/0 failed"]),
        ("... [100%]\n3 passed in 0.01s", &["pytest 3/0/0"]),
        ("Summary [ 1.0s] 4 tests run: 4 passed (1 slow, 1 flaky), 0 skipped", &["cargo nextest 4/0/0"]),
        ("Summary [ 1.0s] 2/4 tests run: 2 passed, 0 skipped", &["cargo nextest 2/0/0 failed"]),
        ("running 1 test\nerror: test failed, to rerun pass `--lib`", &["cargo test failed"]),
        (
            "ok  \tshop/a\t(cached)\nok  \tshop/b\t0.1s\tcoverage: 80.0% of statements",
            &["go test", "go test"],
        ),
        ("ok  \tshop/a\t0.002s [no tests to run]", &["go test 0/0/0 empty"]),
        (" Tests  3 passed (3)\n Errors  1 error", &["vitest 3/0/0 failed"]),
        ("Test Suites: 1 failed, 1 passed, 2 total\nTests: 3 passed, 3 total", &["jest 3/0/0 failed"]),
        ("No tests found, exiting with code 0", &["jest 0/0/0 empty"]),
        ("\n  1 flaky\n    a.spec.ts:1:1 › a\n  3 passed (1.2m)", &["playwright 3/0/0"]),
        ("  1 failed\n    a.spec.ts:1:1 › a\n  2 did not run\n", &["playwright 0/1/2 failed"]),
        ("Test Run Failed.\nTotal tests: 3\n     Passed: 2\n     Failed: 1", &["dotnet test 2/1/0 failed"]),
    ]);
}

/// No registry that the tests use has these runners, so the forms follow public examples of their output.
#[test]
fn runners_that_are_not_run_here() {
    check(&[
        (
            "Test summary: total: 6, failed: 2, succeeded: 3, skipped: 1, duration: 0.9s",
            &["dotnet test 3/2/1 failed"],
        ),
        (
            "Test summary: total: 3; failed: 0; succeeded: 3; skipped: 0; duration: 8,7s",
            &["dotnet test 3/0/0"],
        ),
        (
            "Test run summary: Failed!\n  total: 3\n  failed: 0\n  succeeded: 3\n  skipped: 0\n  duration: 321ms",
            &["dotnet test 3/0/0 failed"],
        ),
        ("  Tests:    1 failed, 3 passed (5 assertions)", &["pest 3/1/0 failed"]),
        ("00:01 +3 ~1: a\n00:02 +3 ~1: All tests passed!", &["dart test 3/0/1"]),
        ("00:02 +3 -2: Some tests failed.", &["dart test 3/2/0 failed"]),
        (
            "Test Suite 'Cart' passed at 10:00\n Executed 2 tests, with 0 failures (0 unexpected) in 0.1 (0.1) seconds\n\
             Test Suite 'All tests' failed at 10:00\n Executed 6 tests, with 1 test skipped and 2 failures (0 unexpected)",
            &["xctest 3/2/1 failed"],
        ),
        ("✔ Test run with 4 tests in 2 suites passed after 0.1 seconds.", &["swift testing 4/0/0"]),
        ("✘ Test run with 4 tests failed after 0.1 seconds with 3 issues.", &["swift testing failed"]),
    ]);
}

#[test]
fn what_grep_or_tail_leaves() {
    check(&[
        ("ℹ pass 3", &["node --test 3/0/0 partial"]),
        ("# tests 3\n# pass 3", &["node --test 3/0/0"]),
        ("# fail 0\n# cancelled 0", &["node --test"]),
        (" 3 pass", &["bun test 3/0/0 partial"]),
        (" 0 fail\nRan 3 tests across 1 file. [5.00ms]", &["bun test"]),
        ("  3 passed (1.9s)", &["playwright 3/0/0 partial"]),
        ("  2 failing", &["mocha failed"]),
        ("Ran 3 tests in 0.1s", &["unittest partial"]),
        ("FAILED (failures=1)", &["unittest failed"]),
        ("41:Tests:       3 passed, 3 total", &["jest 3/0/0"]),
        (" Test Files  1 failed | 2 passed (3)", &["vitest failed"]),
        ("... [ 66%]\n... [100%]", &["pytest"]),
        ("--- PASS: TestA (0.00s)", &["go test 1/0/0 partial"]),
        ("ok  \tshop/z\t0.1s\nFAIL", &["go test", "go test failed"]),
        (
            "[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s -- in A",
            &["maven 2/0/0 partial"],
        ),
        ("1..3\nok 1 adds", &["TAP 1/0/0 partial"]),
    ]);
}

#[test]
fn ordinary_text_is_no_summary() {
    for text in [
        "All 3 tests passed in 2s",
        "- `npm test`: 3 passed",
        "3 passed the review",
        "2 warnings in 0.31s",
        "12 files in 0.31s",
        "3 passing remarks",
        "Results: 3 passed, 0 failed",
        "Total tests: 1\nPassed: 1",
        "Tests: add more",
        "Ran 3 tests in the morning",
        "3 examples, 2 of them long",
        "ok let us go",
        "ok 1 0.5s",
        "FAIL",
        "OK",
        "BUILD SUCCESSFUL in 1s",
        "jobs\n2 failed",
        "1 error",
        "README.md:12:3 passed in 0.1s",
        "    12\ttest result: ok. 3 passed; 0 failed",
        "+Tests:       3 passed, 3 total",
        "print('3 passed in 0.1s')",
        "failures:\n    retries: 3",
        "ERROR: could not connect (timeout)",
        "● nginx.service - A web server\n  1) first\n  2) second",
        "thread 'main' panicked at src/main.rs:1:1:\nno",
    ] {
        assert_eq!(read(text), Default::default(), "{text}");
    }
}

#[test]
fn failed_tests_in_other_forms() {
    let first = |output: &str| {
        let tests = read(output).failed_tests;
        assert_eq!(tests.len(), 1, "{tests:?}");
        format!("{} | {} | {}", tests[0].name, tests[0].message, tests[0].frames.join(", "))
    };
    assert_eq!(first("FAILED a.py::A::test_b[1] - assert 1 == 2"), "a.py::A::test_b[1] | assert 1 == 2 | ");
    assert_eq!(
        first("test a ... FAILED\n---- a stdout ----\nsaving\nError: NoSpace\n"),
        "a | Error: NoSpace | a"
    );
    assert_eq!(
        first(
            "--- FAIL: TestA (0.00s)\n    --- FAIL: TestA/b (0.00s)\n        a_test.go:9: \n            Error: \tNot equal"
        ),
        "TestA/b | Not equal | a_test.go:9 in TestA"
    );
    assert_eq!(
        first("[ERROR] Failures: \n[ERROR]   CartTest.rounds:6 expected: <2>\n[INFO] "),
        "CartTest.rounds | expected: <2> | CartTest.rounds:6"
    );
}
