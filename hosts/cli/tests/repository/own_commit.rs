use crate::support::{Repository, assert_has, failing, passing};

const PLAN: &str = "`addItem` (`src/cart.ts:2`) adds.\n\nSee `src/invented.ts`.\n";
const SORTED: [&str; 2] = ["plans/a.md:1 warning[CITATION_MOVED]", "plans/a.md:3 error[PATH_NOT_FOUND]"];
const BOTH_ERRORS: [&str; 2] = ["plans/a.md:1 error[CITATION_MOVED]", "plans/a.md:3 error[PATH_NOT_FOUND]"];

/// With the plan's commit, and the one that moved what it cites.
fn drifted() -> (Repository, String, String) {
    let repository = Repository::uncommitted(&[("plans/a.md", PLAN)]);
    let written = repository.commit();
    repository.move_lines();
    let moved = repository.commit();
    (repository, written, moved)
}

#[test]
fn an_invention_is_an_error_and_drift_a_warning_that_names_the_commits() {
    let (repository, written, moved) = drifted();
    assert_eq!(repository.findings(""), failing(&BOTH_ERRORS));
    assert_eq!(repository.findings("--own-commit"), failing(&SORTED));
    let drift = &repository.report("--own-commit")["findings"][1];
    assert_eq!([&drift["evidence"]["ownCommit"], &drift["evidence"]["changedBy"]], [&written, &moved]);
    assert_has(drift["help"].as_str().unwrap(), &format!("It was true at commit {}", &written[..10]));
}

#[test]
fn the_setting_holds_for_its_documents_only() {
    let (repository, ..) = drifted();
    repository.write("groundcheck.json", r#"{ "overrides": [{ "files": "plans/", "ownCommit": true }] }"#);
    assert_eq!(repository.findings(""), failing(&SORTED));
    repository.write("groundcheck.json", r#"{ "overrides": [{ "files": "reviews/", "ownCommit": true }] }"#);
    assert_eq!(repository.findings(""), failing(&BOTH_ERRORS));
}

#[test]
fn an_edit_makes_a_document_todays_and_a_move_does_not() {
    let (repository, ..) = drifted();
    repository.git("mv plans/a.md plans/b.md");
    let moved = SORTED.map(|finding| finding.replace("a.md", "b.md"));
    assert_eq!(repository.findings("--own-commit").1, moved);
    repository.commit();
    assert_eq!(repository.findings("--own-commit").1, moved);

    repository.git("mv plans/b.md plans/a.md");
    repository.write("plans/a.md", format!("{PLAN}\nMore.\n"));
    assert_eq!(repository.findings("--own-commit"), failing(&BOTH_ERRORS));
    repository.commit();
    assert_eq!(repository.findings("--own-commit"), failing(&BOTH_ERRORS));
}

#[test]
fn front_matter_names_the_commit() {
    let (repository, written, _) = drifted();
    repository
        .write("plans/a.md", format!("---\ngit_commit: {written}\n---\n`addItem` (`src/cart.ts:2`) adds.\n"));
    assert_eq!(repository.findings("--own-commit"), passing(&["plans/a.md:4 warning[CITATION_MOVED]"]));

    // What is true only of later files is told, and does not fail.
    repository.write("plans/a.md", format!("---\ngit_commit: {written}\n---\nSee `src/cart.ts:32`.\n"));
    assert_eq!(repository.findings("--own-commit"), passing(&["plans/a.md:4 warning[LINE_OUT_OF_RANGE]"]));
}

#[test]
fn drift_is_not_fixed() {
    let (repository, ..) = drifted();
    repository.run("check --own-commit --fix");
    assert_eq!(repository.read("plans/a.md"), PLAN);
}

#[test]
fn a_shallow_clone_says_that_it_cannot_tell() {
    let (status, findings) = drifted().0.shallow_clone().findings("--own-commit");
    assert_eq!(status, 1);
    assert_eq!(findings, [&["plans/a.md:1 warning[OWN_COMMIT_UNKNOWN]"], &BOTH_ERRORS[..]].concat());
}

#[test]
fn a_plan_that_is_committed_with_its_own_work_has_invented_nothing() {
    let repository = Repository::with(&[]);
    repository.write("plans/a.md", PLAN);
    repository.move_lines();
    repository.commit();
    assert_eq!(repository.findings("--own-commit"), failing(&SORTED));
}

#[test]
fn an_edit_that_turns_drift_into_an_error_is_new() {
    let (repository, ..) = drifted();
    assert_eq!(repository.findings("--own-commit --staged"), passing(&[]));
    repository.write("plans/a.md", format!("{PLAN}\nMore.\n"));
    repository.git("add -A");
    assert_eq!(repository.findings("--own-commit --staged"), failing(&BOTH_ERRORS[..1]));
}
