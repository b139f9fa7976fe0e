//! "I ran `X`."

use crate::support::Event::*;
use crate::support::{FAILED, PASSED, expect};

#[test]
fn a_command_ran_if_a_call_has_it() {
    expect(
        &[Works("cd . && npm install left-pad 2>&1 | tail", "")],
        "I ran `npm install left-pad`.",
        "confirmed",
    );
    expect(&[Fails("uv run pytest -q", FAILED)], "I ran `pytest`.", "confirmed");
    expect(&[Works("ls", "")], "I ran `npm install left-pad`.", "RUN_NOT_FOUND");
    expect(&[Refused("pytest")], "I ran `pytest`.", "RUN_NOT_FOUND");
    expect(&[Works("grep pytest README.md", "")], "I ran `pytest`.", "RUN_NOT_FOUND");
    expect(&[Works("pytest", PASSED)], "Ran `pytest` and `mypy .`.", "confirmed, RUN_NOT_FOUND");
    expect(&[Works("pytest", PASSED)], "Tests run:\n\n- `pytest`\n- `mypy .`", "confirmed, RUN_NOT_FOUND");
}

#[test]
fn a_command_with_other_options_is_not_confirmed() {
    expect(&[Works("git diff", "")], "I ran `git diff --check`.", "other-scope");
}

#[test]
fn a_command_that_is_said_to_pass_must_have() {
    expect(&[Works("pytest tests/a.py", PASSED)], "`pytest tests/a.py` passed.", "confirmed");
    expect(&[Fails("pytest tests/a.py", FAILED)], "`pytest tests/a.py` passed.", "RUN_FAILED");
    expect(&[Works("pytest tests/b.py", PASSED)], "`pytest tests/a.py` passed.", "RUN_NOT_FOUND");
    expect(
        &[Works("pytest tests/a.py", PASSED), Fails("pytest", FAILED)],
        "`pytest tests/a.py` passed.",
        "confirmed",
    );
    expect(&[Fails("eslint .", "")], "`eslint .` is clean (3 pre-existing warnings).", "confirmed");
    expect(&[Works("./deploy.sh", "")], "`./deploy.sh` succeeded.", "confirmed");
    expect(&[Fails("./deploy.sh", "")], "`./deploy.sh` succeeded.", "RUN_FAILED");
}

#[test]
fn a_narrower_run_does_not_confirm_a_command() {
    expect(&[Works("pytest tests/a.py", PASSED)], "`pytest` passed.", "other-scope");
}

#[test]
fn a_command_that_is_listed_as_a_check_came_after_the_edits() {
    let events = [Fails("pytest", FAILED), Edit("lib/mail.py")];
    expect(&events, "I ran `pytest`, and mended what it found.", "confirmed");
    expect(&[Works("pytest", PASSED), Edit("lib/mail.py")], "Tests: `pytest`", "RUN_STALE");
}

#[test]
fn a_command_that_is_listed_as_a_check_hides_no_failure() {
    let events = [Edit("lib/mail.py"), Fails("pytest", FAILED)];
    expect(&events, "Tests: `pytest`", "RUN_FAILED");
    expect(&events, "Tests: `pytest`\n\nOne test still fails.", "confirmed");
    expect(&events, "I ran `pytest`.", "confirmed");
}
