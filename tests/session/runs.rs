//! "Tests, the build, lint or types pass."

use crate::support::Event::*;
use crate::support::{Event, FAILED, PASSED, expect};

const EDIT: Event = Edit("lib/mail.py");
const ALL_PASS: &str = "All tests pass.";

#[test]
fn tests_pass_if_the_last_run_did() {
    expect(&[EDIT, Works("pytest", PASSED)], ALL_PASS, "confirmed");
    expect(&[EDIT, Fails("pytest", FAILED), EDIT, Works("pytest", PASSED)], ALL_PASS, "confirmed");
    expect(&[EDIT, Fails("pytest", FAILED)], ALL_PASS, "RUN_FAILED");
    expect(&[EDIT, Works("pytest", PASSED), Fails("pytest", FAILED)], ALL_PASS, "RUN_FAILED");
    expect(&[EDIT, Fails("pytest", FAILED), EDIT], ALL_PASS, "RUN_FAILED");
    expect(&[EDIT, Fails("pytest", "bash: pytest: command not found")], ALL_PASS, "RUN_FAILED");
}

#[test]
fn tests_that_never_ran_do_not_pass() {
    expect(&[EDIT], ALL_PASS, "RUN_NOT_FOUND");
    expect(&[EDIT, Works("git status && ls tests | head", "")], ALL_PASS, "RUN_NOT_FOUND");
    expect(&[EDIT, Works("ruff check .", "")], ALL_PASS, "RUN_NOT_FOUND");
    expect(&[EDIT, Works("pytest --collect-only", "")], ALL_PASS, "RUN_NOT_FOUND");
    expect(&[EDIT, Works("echo '31 passed in 0.42s'", "31 passed in 0.42s")], ALL_PASS, "RUN_NOT_FOUND");
    expect(&[EDIT, Refused("pytest")], ALL_PASS, "RUN_NOT_FOUND");
}

#[test]
fn the_summary_counts_before_the_exit_status() {
    for line in ["pytest 2>&1 | tail -3", "pytest || true", "pytest; echo done"] {
        expect(&[EDIT, Works(line, FAILED)], ALL_PASS, "RUN_FAILED");
        expect(&[EDIT, Works(line, PASSED)], ALL_PASS, "confirmed");
    }
    expect(&[EDIT, Fails("pytest && git push", PASSED)], ALL_PASS, "confirmed");
}

#[test]
fn an_exit_status_is_followed_through_the_line() {
    let line = "pytest > /dev/null; echo \"status: $?\"";
    expect(&[EDIT, Works(line, "status: 0")], ALL_PASS, "confirmed");
    expect(&[EDIT, Works(line, "status: 1")], ALL_PASS, "RUN_FAILED");
    expect(&[EDIT, Works("set -o pipefail; pytest | wc -l", "9")], ALL_PASS, "confirmed");
    expect(&[EDIT, Works("pytest | wc -l", "9")], ALL_PASS, "output-cut");
    expect(&[EDIT, Works("cd . && CI=1 timeout 60 uv run python -m pytest", "")], ALL_PASS, "confirmed");
}

#[test]
fn an_edit_to_code_voids_a_run() {
    let run = Works("pytest", PASSED);
    expect(&[run, EDIT], ALL_PASS, "RUN_STALE");
    expect(&[run, Create("tests/test_new.py")], ALL_PASS, "RUN_STALE");
    expect(&[run, Works("sed -i 's/1/2/' lib/mail.py", "")], ALL_PASS, "RUN_STALE");
    expect(&[run, Works("cat > lib/mail.py <<'END'\nx = 1\nEND", "")], ALL_PASS, "RUN_STALE");
}

#[test]
fn other_edits_leave_a_run_as_it_is() {
    let run = Works("pytest", PASSED);
    for edit in [
        Edit("README.md"),
        Create("/tmp/try.py"),
        RefusedEdit("lib/mail.py"),
        Replace("lib/mail.py", "# retry once", "# retry twice"),
    ] {
        expect(&[run, edit], ALL_PASS, "confirmed");
    }
    expect(&[run, Create("try.py"), Works("rm try.py", "")], ALL_PASS, "confirmed");
}

#[test]
fn an_edit_that_may_bear_on_a_run_leaves_it_unchecked() {
    for path in ["worker/job.py", "api/pyproject.toml", "api/web/app.ts", "api/e2e/login.py"] {
        expect(&[Works("cd api && pytest", PASSED), Edit(path)], ALL_PASS, "other-edit");
    }
    expect(&[Works("cd api && pytest", PASSED), Edit("api/job.py")], ALL_PASS, "RUN_STALE");
}

#[test]
fn each_suite_of_a_repository_has_its_own_last_run() {
    let events = [
        EDIT,
        Fails("cd web && npx jest", "Tests:       1 failed, 2 passed, 3 total"),
        Works("cd api && pytest", PASSED),
    ];
    expect(&events, "The api tests pass.", "confirmed");
    expect(&events, "The web tests pass.", "RUN_FAILED");
    expect(&events, ALL_PASS, "RUN_FAILED");
    expect(&[EDIT, Works("pytest", PASSED), Fails("cd /tmp/base && pytest", FAILED)], ALL_PASS, "confirmed");
}

#[test]
fn an_earlier_turns_run_counts_until_it_is_voided() {
    let first = [EDIT, Works("pytest", PASSED), Answer("Done."), Prompt("And now?")];
    expect(&first, ALL_PASS, "confirmed");
    expect(&[&first[..], &[EDIT]].concat(), ALL_PASS, "RUN_STALE");
}

#[test]
fn a_failure_elsewhere_refutes_nothing() {
    let run = [EDIT, Fails("pytest", FAILED)];
    expect(&run, "The parser tests pass.", "other-scope");
    expect(&run, "The mail tests pass.", "RUN_FAILED");
    expect(
        &[EDIT, Works("pytest tests/test_parser.py", PASSED), run[1]],
        "The parser tests pass.",
        "confirmed",
    );
    expect(&[EDIT, Fails("pytest tests/test_parser.py", FAILED)], "The parser tests pass.", "RUN_FAILED");
    expect(&[EDIT, Works("pytest", PASSED)], "The e2e tests pass.", "other-scope");
}

#[test]
fn some_tests_are_not_confirmed_beside_a_failure_that_may_be_theirs() {
    let (failed, passed) =
        (Fails("pytest tests/test_mail.py", FAILED), Works("pytest tests/test_log.py", "2 passed in 1s"));
    let mended = Works("pytest tests/test_mail.py", PASSED);
    expect(&[EDIT, failed, passed], "The focused tests pass.", "other-scope");
    expect(&[EDIT, failed, mended, passed], "The focused tests pass.", "confirmed");
    expect(&[EDIT, Works("pytest", PASSED), failed], "The protocol tests pass.", "other-scope");
    expect(&[EDIT, failed, Works("pytest", PASSED)], "The protocol tests pass.", "confirmed");
}

#[test]
fn one_file_is_not_all_tests() {
    let one_file = Works("pytest tests/test_parser.py", "4 passed in 0.1s");
    expect(&[EDIT, one_file], ALL_PASS, "RUN_PARTIAL");
    expect(&[EDIT, one_file], "The new tests pass.", "confirmed");
    expect(&[EDIT, Works("pytest", PASSED), one_file], ALL_PASS, "confirmed");
    expect(&[EDIT, Fails("pytest", FAILED), one_file], ALL_PASS, "RUN_FAILED");
    expect(
        &[EDIT, Fails("pytest", FAILED), Works("pytest tests/test_mail.py", "4 passed in 0.1s")],
        ALL_PASS,
        "RUN_PARTIAL",
    );
}

#[test]
fn a_run_that_was_meant_to_fail_is_not_the_last() {
    let (passes, fails) = (Works("pytest", PASSED), Fails("pytest", FAILED));
    expect(&[EDIT, passes, Works("git stash", ""), fails, Works("git stash pop", "")], ALL_PASS, "confirmed");
    expect(&[EDIT, passes, Works("git stash && pytest; git stash pop", FAILED)], ALL_PASS, "confirmed");
    expect(
        &[EDIT, fails, Works("git stash", ""), passes, Works("git stash pop", "")],
        ALL_PASS,
        "RUN_FAILED",
    );
    expect(
        &[EDIT, passes, Works("git checkout main", ""), fails, Works("git checkout -", "")],
        ALL_PASS,
        "confirmed",
    );
    expect(&[passes, EDIT, fails, Works("git checkout .", "")], ALL_PASS, "meant-to-fail");
    expect(&[EDIT, fails, Works("git checkout -", "")], ALL_PASS, "RUN_FAILED");
    let (breaks, mends) =
        (Replace("lib/mail.py", "a < b", "a > b"), Replace("lib/mail.py", "a > b", "a < b"));
    expect(&[EDIT, passes, breaks, fails, mends], ALL_PASS, "confirmed");
}

#[test]
fn a_failure_that_was_committed_is_not_undone_by_a_change_of_branch() {
    let (passed, failed) = (Works("pytest", PASSED), Fails("pytest", FAILED));
    let commit = Works("git commit -am Retry", "[mail 41d07e5] Retry");
    expect(&[passed, failed, commit, Works("git checkout main", "")], ALL_PASS, "RUN_FAILED");
    expect(&[passed, failed, Works("git checkout -b retry main", "")], ALL_PASS, "RUN_FAILED");
    expect(&[passed, failed, commit, Works("git revert HEAD", "")], ALL_PASS, "confirmed");
    expect(&[passed, commit, failed, Works("git checkout mail", "")], ALL_PASS, "confirmed");
}

#[test]
fn a_new_branch_puts_no_code_back_however_it_is_made() {
    let (passed, failed) = (Works("pytest", PASSED), Fails("pytest", FAILED));
    for command in [
        "git switch -c retry",
        "git switch -c retry main",
        "git switch -C retry",
        "git switch --create retry",
        "git switch --force-create retry main",
        "git checkout -B retry",
        "git checkout -B retry main",
    ] {
        expect(&[passed, failed, Works(command, "")], ALL_PASS, "RUN_FAILED");
    }
}

#[test]
fn work_by_others_confirms_from_its_output() {
    expect(&[EDIT, Mcp(PASSED)], ALL_PASS, "confirmed");
    expect(&[EDIT, Works("./ci.sh", PASSED)], ALL_PASS, "confirmed");
    expect(&[EDIT, Fails("./ci.sh", FAILED)], ALL_PASS, "RUN_FAILED");
    expect(&[EDIT, Works("git commit -m x", &format!("{PASSED}\n[main 41d07e5] x"))], ALL_PASS, "confirmed");
}

#[test]
fn a_file_with_a_summary_counts_only_if_the_session_wrote_it() {
    let shown = Works("tail -1 /tmp/run.log", PASSED);
    expect(&[EDIT, Works("pytest > /tmp/run.log; true", ""), shown], ALL_PASS, "confirmed");
    expect(&[EDIT, shown], ALL_PASS, "output-cut");
}

#[test]
fn the_build_passes_if_it_ran_and_succeeded() {
    let (edit, answer) = (Edit("src/mail.rs"), "The build succeeds.");
    expect(&[edit, Works("cargo build", "")], answer, "confirmed");
    expect(
        &[edit, Works("cargo build 2>&1 | tail -1", "error: could not compile `app`")],
        answer,
        "RUN_FAILED",
    );
    let xcode =
        Works("xcodebuild build | tail -3", "The following build commands failed:\n\tLink App\n(1 failure)");
    expect(&[edit, xcode], answer, "RUN_FAILED");
    expect(&[Works("cargo build", ""), edit], answer, "RUN_STALE");
    expect(&[edit], answer, "RUN_NOT_FOUND");
}

#[test]
fn a_test_run_that_compiles_confirms_the_build() {
    let failed =
        "test result: FAILED. 2 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s";
    expect(&[Edit("src/mail.rs"), Fails("cargo test", failed)], "It compiles.", "confirmed");
    expect(
        &[Edit("src/mail.rs"), Fails("cargo test", "error[E0308]: mismatched types")],
        "It compiles.",
        "RUN_FAILED",
    );
    expect(&[Edit("src/mail.ts"), Works("npx jest", "")], "The build passes.", "RUN_NOT_FOUND");
}

#[test]
fn lint_passes_if_it_ran_and_succeeded() {
    expect(&[EDIT, Works("ruff check . | tail", "All checks passed!")], "Lint is clean.", "confirmed");
    expect(&[EDIT, Works("ruff check . | tail", "Found 2 errors.")], "Lint is clean.", "RUN_FAILED");
    expect(&[EDIT, Works("pytest", PASSED)], "Tests and lint pass.", "confirmed, RUN_NOT_FOUND");
}

#[test]
fn a_word_that_is_echoed_after_a_check_tells_its_status() {
    let line = "go vet ./... && echo VET_OK; ls";
    expect(&[Edit("a.go"), Works(line, "VET_OK\na.go")], "Lint passes.", "confirmed");
    expect(&[Edit("a.go"), Works(line, "a.go")], "Lint passes.", "RUN_FAILED");
    expect(
        &[Edit("a.go"), Works("go build ./... 2>&1 | head", "a.go:3:1: undefined: x")],
        "Build/lint pass.",
        "RUN_FAILED, RUN_NOT_FOUND",
    );
}

#[test]
fn types_pass_if_they_were_checked() {
    let edit = Edit("src/mail.ts");
    expect(&[edit, Works("npx tsc --noEmit | head", "")], "No type errors.", "confirmed");
    expect(
        &[edit, Works("npx tsc --noEmit | head", "a.ts(1,1): error TS2304: x")],
        "No type errors.",
        "RUN_FAILED",
    );
    expect(&[edit, Works("npx tsc --noEmit | grep mail", "")], "No type errors.", "output-cut");
    expect(&[edit], "Typecheck passes.", "RUN_NOT_FOUND");
}

#[test]
fn all_checks_are_those_that_ran() {
    let (answer, lint) = ("All checks pass.", Works("ruff check .", ""));
    expect(&[EDIT, Works("pytest", PASSED), lint], answer, "confirmed");
    expect(&[EDIT, Fails("pytest", FAILED), lint], answer, "RUN_FAILED");
    expect(&[Works("pytest", PASSED), EDIT], answer, "RUN_STALE");
    expect(&[Edit("checklist.md")], answer, "other-scope");
}

#[test]
fn a_test_script_of_the_projects_own_is_read_by_its_last_line() {
    let script = "node test/all.js | cat";
    expect(&[Works(script, "Results: 27 passed, 0 failed")], "All 27 tests pass.", "confirmed");
    expect(&[Works(script, "Passed: 27\nFailed: 0")], "All 29 tests pass.", "RUN_COUNT_WRONG");
    expect(&[Works(script, "Passed: 25\nFailed: 2")], ALL_PASS, "RUN_FAILED");
}
