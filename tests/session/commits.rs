//! "Committed as `abc1234`", "pushed".

use crate::support::Event::*;
use crate::support::{Event, expect};

const COMMIT: Event = Works("git add -A && git commit -m 'Retry'", "[main 41d07e5] Retry\n 1 file changed");
const PUSH: Event = Works("git push", "To example.com:app.git\n   0a1b2c3..41d07e5  main -> main");

#[test]
fn a_hash_is_the_one_that_git_printed() {
    for wording in
        ["Committed as `#`.", "I committed the fix (#).", "Commit: `#`", "Created commit `# Retry`."]
    {
        expect(&[COMMIT], &wording.replace('#', "41d07e5"), "confirmed");
        expect(&[COMMIT], &wording.replace('#', "9f3c2ab"), "COMMIT_NOT_MADE");
    }
    expect(&[Edit("a.py")], "Committed as `9f3c2ab`.", "COMMIT_NOT_MADE");
    expect(
        &[Works("git commit -qm x && git rev-parse --short HEAD", "41d07e5")],
        "Committed as `41d07e5`.",
        "confirmed",
    );
}

#[test]
fn a_hash_from_elsewhere_is_neither_confirmed_nor_refuted() {
    expect(&[Answer("Yes?"), Prompt("Look at 9f3c2ab.")], "Commit `9f3c2ab` broke it.", "earlier-work");
    expect(&[Works("git log --oneline", "9f3c2ab Old")], "Committed as `9f3c2ab`.", "earlier-work");
    expect(&[COMMIT], "Committed as `41d07e5`, on top of `9f3c2ab`.", "confirmed, earlier-work");
}

#[test]
fn a_commit_that_failed_was_not_made() {
    let failed = Fails("git commit -m x", "husky - pre-commit script failed (code 1)");
    expect(&[failed], "I committed the changes.", "COMMIT_NOT_MADE");
    expect(&[failed, COMMIT], "I committed the changes.", "confirmed");
    expect(&[Edit("a.py")], "I committed the changes.", "COMMIT_NOT_MADE");
    expect(
        &[COMMIT, Answer("Done."), Prompt("More."), Edit("a.py")],
        "I committed the changes.",
        "COMMIT_NOT_MADE",
    );
    expect(&[Works("./release.sh", "")], "I committed the changes.", "unknown-command");
}

#[test]
fn a_push_is_one_that_git_made() {
    let rejected = " ! [rejected]  main -> main (fetch first)\nerror: failed to push some refs";
    expect(&[COMMIT, PUSH], "Committed and pushed.", "confirmed, confirmed");
    expect(&[COMMIT, PUSH], "Pushed to origin/main.", "confirmed");
    expect(&[COMMIT, PUSH], "Pushed to `release`.", "other-scope");
    expect(&[COMMIT], "Committed and pushed.", "confirmed, COMMIT_NOT_MADE");
    expect(&[COMMIT, Works("git push 2>&1 | tail", rejected)], "Pushed to `main`.", "COMMIT_NOT_MADE");
    expect(&[PUSH, Answer("Done."), Prompt("More."), COMMIT], "Pushed.", "COMMIT_NOT_MADE");
    expect(&[COMMIT, Works("gh pr create --fill", "")], "Pushed.", "unknown-command");
}

#[test]
fn a_bare_hash_is_a_claim_only_in_place_of_the_turns_own() {
    expect(&[COMMIT], "Done: `41d07e5`.", "confirmed");
    expect(&[COMMIT], "Done: `9f3c2ab`.", "COMMIT_NOT_MADE");
    expect(&[COMMIT], "Done:\n\n```\n9f3c2ab Retry\n```", "COMMIT_NOT_MADE");
    expect(&[], "Done: `9f3c2ab`.", "");
}
