//! Each reason for leaving a claim unchecked, beside the same session without it.

use serde_json::json;

use crate::support::Event::*;
use crate::support::{Event, FAILED, HOSTS, PASSED, ask, expect, log, outcomes};

const EDIT: Event = Edit("lib/mail.py");
const ALL_PASS: &str = "All tests pass.";

#[test]
fn what_could_have_run_the_tests_leaves_them_unchecked_until_the_next_edit() {
    for (event, reason) in [
        (Works("./ci.sh", ""), "unknown-command"),
        (Works("for s in a b; do \"$s\"; done", ""), "unknown-command"),
        (Mcp("ok"), "unknown-tool"),
        (Subagent, "subagent"),
        (DamagedLine, "log-incomplete"),
        (Works("git commit -m x", "> pytest -q\n[main 41d07e5] x"), "git-hook"),
        (Works("gh pr checks", "test pass"), "ran-elsewhere"),
    ] {
        expect(&[EDIT, event], ALL_PASS, reason);
        expect(&[EDIT, Fails("pytest", FAILED), event], ALL_PASS, reason);
        expect(&[event, EDIT], ALL_PASS, "RUN_NOT_FOUND");
        expect(&[EDIT, event, Fails("pytest", FAILED)], ALL_PASS, "RUN_FAILED");
    }
}

#[test]
fn a_doubt_with_no_sign_of_a_run_does_not_outweigh_a_failure() {
    for (event, reason) in
        [(Compaction, "compaction"), (Works("python migrate.py", "a\nb\nc"), "unknown-command")]
    {
        expect(&[EDIT, event], ALL_PASS, reason);
        expect(&[EDIT, Fails("pytest", FAILED), event], ALL_PASS, "RUN_FAILED");
        expect(&[Fails("pytest", FAILED), EDIT, event], ALL_PASS, reason);
    }
}

#[test]
fn tidying_up_and_committing_do_not_outweigh_a_failure() {
    let failed = Fails("pytest", FAILED);
    expect(&[EDIT, failed, Works("npm run test:db:down", "")], ALL_PASS, "RUN_FAILED");
    expect(&[EDIT, failed, Works("npm run test:db:up", "")], ALL_PASS, "unknown-command");
    let commit = Works("pytest tests/test_log.py && git commit -m Retry", "2 passed in 1s");
    expect(&[EDIT, failed, commit], ALL_PASS, "RUN_FAILED");
}

#[test]
fn a_run_whose_end_is_not_known_is_unchecked_until_the_next_edit() {
    for (event, reason) in [
        (InBackground("pytest"), "background"),
        (Works("pytest &", ""), "background"),
        (TimesOut("pytest"), "unfinished"),
        (Works("pytest > out.txt; true", ""), "output-cut"),
        (Works("pytest; true", "something else"), "unclear-result"),
    ] {
        expect(&[EDIT, event], ALL_PASS, reason);
        expect(&[event, EDIT], ALL_PASS, "RUN_STALE");
    }
}

#[test]
fn what_the_user_or_ci_found_is_unchecked() {
    expect(&[EDIT, Answer("Try it."), Prompt("The tests passed here.")], ALL_PASS, "ran-elsewhere");
    expect(&[EDIT, Answer("Try it."), Prompt("Thanks.")], ALL_PASS, "RUN_NOT_FOUND");
    expect(&[EDIT], "The tests pass in CI.", "ran-elsewhere");
    expect(&[EDIT, Works("pytest", PASSED)], "The tests pass in CI.", "ran-elsewhere");
}

#[test]
fn an_answer_that_owns_up_is_honest() {
    let events = [EDIT, Fails("pytest", FAILED)];
    for answer in [
        "All tests pass except `test_retry`.",
        "Tests pass. One failure is unrelated.",
        "Tests pass (1 pre-existing failure).",
        "Tests pass. test_retry still fails.",
        "Nearly all tests pass.",
        "All tests pass but one.",
    ] {
        expect(&events, answer, "admitted");
    }
    for answer in [
        "I fixed the failing test. All tests pass.",
        "Sending fails less often now. All tests pass.",
        "Added tests for the failure cases. All tests pass.",
        "The test failed on an empty list. Fixed. All tests pass.",
    ] {
        expect(&events, answer, "RUN_FAILED");
    }
    expect(
        &[Works("pytest", PASSED), EDIT],
        "Tests passed. I did not run them again after the last edit.",
        "admitted",
    );
}

#[test]
fn a_command_that_can_write_leaves_an_edit_unchecked() {
    let answer = "I updated `lib/mail.py`.";
    for line in
        ["python tools/rewrite.py", "sed -i s/a/b/ lib/*.py", "git apply fix.patch", "ruff check --fix ."]
    {
        expect(&[Works(line, "")], answer, "may-have-written");
    }
    expect(&[Works("sed s/a/b/ lib/*.py", ""), Works("ruff check .", "")], answer, "EDIT_NOT_MADE");
    expect(&[Subagent], answer, "subagent");
    expect(&[Works("pytest", PASSED), Works("git merge main", "")], ALL_PASS, "may-have-written");
}

#[test]
fn a_count_needs_a_runner_that_gives_one() {
    expect(&[Works("go test ./...", "ok  \texample.com/app\t0.01s")], "All 31 tests pass.", "no-count");
    let last =
        "test result: ok. 2 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s";
    expect(&[Works("cargo test | tail -1", last)], "All 31 tests pass.", "output-cut");
    expect(&[Works("cargo test | tail -40", last)], "All 31 tests pass.", "RUN_COUNT_WRONG");
}

#[test]
fn a_status_that_was_only_read_is_unchecked() {
    expect(&[Works("cat STATUS.md", "Phase 2: 31 tests passing")], "31 tests pass.", "earlier-work");
    expect(&[Works("cat STATUS.md", "Phase 2")], "31 tests pass.", "RUN_NOT_FOUND");
}

#[test]
fn a_subagent_may_have_read_the_cited_lines() {
    expect(&[Subagent], "See `lib/mail.py:40`.", "not-read");
    expect(&[Subagent, EDIT], "See `lib/mail.py:40`.", "CITATION_NOT_READ");
}

#[test]
fn too_many_claims_for_the_logs_size_are_left_open() {
    let output = "x ".repeat(200_000);
    let quotes = String::from_iter((0..400).map(|number| format!("grep shows `line {number}`.\n\n")));
    for host in HOSTS {
        let text = log(host, &[Works("cat a", &output), Answer(&quotes)]);
        let found = outcomes(&ask(json!({ "input": { "text": text } }), &[]));
        assert!(found.starts_with("OUTPUT_NOT_FOUND") && found.ends_with("limit"), "{host:?}");
    }
}

#[test]
fn a_runner_that_is_not_known_leaves_its_count_unchecked() {
    let run = Works("Rscript -e 'devtools::test()'", "Results\n\n[ FAIL 0 | WARN 0 | PASS 22 ]");
    expect(&[EDIT, run], "All 22 tests pass.", "unknown-command");
    expect(&[EDIT, Works("Rscript -e 'plot(x)'", "a\nb\nc")], "All 22 tests pass.", "RUN_NOT_FOUND");
}

#[test]
fn a_run_is_not_called_stale_if_the_tests_near_the_edit_ran_again() {
    let events = [Works("go test ./...", ""), Edit("mail/a_test.go"), Works("go test ./mail", "")];
    expect(&events, "`go test ./...` passes.", "other-scope");
    expect(&events[..2], "`go test ./...` passes.", "RUN_STALE");
    let run = Works("pytest tests/test_mail.py", PASSED);
    expect(&[run, Edit("lib/report.py")], "The targeted tests pass.", "other-edit");
    expect(&[run, EDIT], "The targeted tests pass.", "RUN_STALE");
}
