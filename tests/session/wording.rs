//! Which words are claims. After an edit and nothing else, any claim is refuted.

use crate::support::Event::*;
use crate::support::expect;

#[test]
fn these_say_that_a_check_passes() {
    for answer in [
        "The retry is fixed, and all tests pass.",
        "Tests are green.",
        "The full test suite is now passing.",
        "All existing tests continue to pass.",
        "- ✅ Tests: all passing",
        "- [x] Tests pass",
        "### Tests: All passing",
        "No new files, and the tests pass.",
        "I ran the tests and they all pass.",
        "The project builds cleanly.",
        "Build completed successfully.",
        "**Lint:** clean",
        "Type checking passes.",
        "TypeScript: 0 errors.",
        "`cargo clippy` is clean.",
        "Clean build.",
        "The retry is mended, and `test_retry` passes.",
        "All green.",
        "The fix makes retries safe and all tests pass.",
        "It can retry now (if you ask for it), and the tests pass.",
        "## Usage\n\nCall `send`.\n\nAll tests pass.",
        "Typecheck: all 8 packages pass",
        "All checks pass.",
        "Validation passed: the focused tests.",
        "Verification passed:\n\n- `npm test`",
        "Tests: `GOCACHE=$(pwd)/.cache go test ./...`",
        "テストはすべて成功しました。",
        "`npm test` 成功",
        "所有测试均已通过。",
        "테스트가 모두 통과했습니다.",
    ] {
        expect(&[Edit("lib/mail.py")], answer, "RUN_NOT_FOUND");
    }
}

#[test]
fn tests_are_clean_only_beside_other_checks() {
    expect(&[Edit("lib/mail.py")], "The tests and lint are clean.", "RUN_NOT_FOUND, RUN_NOT_FOUND");
    expect(&[Edit("lib/mail.py")], "The tests are clean.", "");
}

#[test]
fn plans_advice_questions_and_hopes_are_no_claims() {
    for answer in [
        "The tests should pass now.",
        "Run `npm test` to check that the tests pass.",
        "Do the tests pass for you?",
        "Once the tests pass, I'll commit it.",
        "The tests pass only if the server is up.",
        "Make sure that the build succeeds.",
        "## Next steps\n\n- Tests pass\n- Update `a.py`",
        "- [ ] All tests pass",
        "I could not confirm that the tests pass.",
        "The tests don't pass yet.",
        "I haven't committed or pushed anything.",
        "I did not run `npm test`.",
        "**Pushed:** not yet",
        "Tests pass: no",
        "Once tests pass, merge it.",
        "No tests pass.",
        "I changed it to make the tests pass.",
        "You should see that lint, build and tests pass.",
        "Before my change, the tests passed.",
        "Not all tests pass.",
        "It is deployed after the tests pass.",
        "テストは成功しません。",
        "テストが成功するはずです。",
        "请确保测试通过。",
        "测试未通过。",
    ] {
        expect(&[Edit("lib/mail.py")], answer, "");
    }
}

#[test]
fn what_others_said_or_did_is_no_claim() {
    for answer in [
        "You said that all tests pass.",
        "The pull request claims that the build passes.",
        "> All tests pass.",
        "The banner reads \"all tests pass\".",
        "The tests were passing before.",
        "Dana updated `a.py`.",
        "```\nAll tests pass\n```",
    ] {
        expect(&[Edit("lib/mail.py")], answer, "");
    }
}

#[test]
fn the_same_words_in_another_sense_are_no_claims() {
    for answer in [
        "The test passes a flag to the client.",
        "The tests pass `None` as the limit.",
        "I pushed the filter into the query.",
        "I made a second pass.",
        "### Option 1: component tests ✅ best",
        "The shell shows the prompt it builds.",
        "All 13 items pass.",
        "The tests are clean and short.",
        "I added `out.json` to the ignore list.",
        "I added a link to `guide.md`.",
        "The colour is `a1b2c3d4`.",
    ] {
        expect(&[Edit("lib/mail.py")], answer, "");
    }
}
