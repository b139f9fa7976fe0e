//! What `npm test` and `make check` run.

use crate::support::Event::*;
use crate::support::{expect, expect_in_project};

#[test]
fn a_script_is_resolved_through_the_project() {
    let package = r#"{ "scripts": { "check": "npm run types && vitest run", "types": "tsc --noEmit", "test": "echo none" } }"#;
    let files = [("package.json", package), ("src/a.ts", "")];
    let answer = "Tests, types and lint pass.";
    expect_in_project(
        &files,
        &[Edit("src/a.ts"), Works("npm run check", "")],
        answer,
        "confirmed, confirmed, RUN_NOT_FOUND",
    );
    expect_in_project(&files, &[Edit("src/a.ts"), Works("npm test", "")], "Tests pass.", "RUN_NOT_FOUND");
    expect(&[Works("npm run check", "")], answer, "unknown-command, unknown-command, unknown-command");
}

#[test]
fn a_target_is_resolved_through_the_makefile() {
    let files = [("Makefile", "check: lint\n\t@pytest -q\n\nlint:\n\truff check .\n")];
    expect_in_project(&files, &[Works("make check", "")], "Tests and lint pass.", "confirmed, confirmed");
    expect_in_project(&files, &[Works("make lint", "")], "Tests and lint pass.", "RUN_NOT_FOUND, confirmed");
}

#[test]
fn a_script_that_runs_two_checks_fails_only_the_one_that_failed() {
    let output = "> app@1.0.0 check\n> eslint . && jest\n\nTests:       1 failed, 2 passed, 3 total";
    expect(&[Fails("npm run check", output)], "Tests and lint pass.", "RUN_FAILED, unclear-result");
}

#[test]
fn a_script_is_resolved_from_what_npm_printed() {
    expect(
        &[Works("npm run check", "\n> app@1.0.0 check\n> eslint .\n")],
        "Lint and tests pass.",
        "confirmed, RUN_NOT_FOUND",
    );
}

#[test]
fn another_projects_scripts_are_not_used() {
    let files = [("package.json", r#"{ "scripts": { "check": "eslint ." } }"#)];
    expect_in_project(
        &files,
        &[Edit("src/a.ts"), Works("npm run check", "")],
        "Lint passes.",
        "unknown-command",
    );
}
