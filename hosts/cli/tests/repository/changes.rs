use crate::support::{CART, FORKED_MACHINE, Repository, assert_has, failing, passing, with_errors};

const GUIDE: &str =
    "`addItem` (`src/cart.ts:2`) adds.\n\nThe pool is in `src/db/pool.ts`.\n\nSee `src/never.ts`.\n";
const POOL_IS_GONE: &str = "guide.md:3 error[PATH_NOT_FOUND]";

fn with_guide() -> Repository {
    Repository::with(&[("guide.md", GUIDE), ("src/db/pool.ts", "export const size = 3;\n")])
}

#[test]
fn a_change_to_code_fails_an_untouched_document_and_old_errors_do_not() {
    let repository = with_guide();
    assert_eq!(repository.findings("--since HEAD"), passing(&[]));
    repository.move_lines();
    std::fs::remove_dir_all(repository.path("src/db")).unwrap();
    let new = failing(&["guide.md:1 error[CITATION_MOVED]", POOL_IS_GONE]);
    assert_eq!(repository.findings("--since HEAD"), new);
    repository.commit();
    assert_eq!(repository.findings("--since HEAD~1"), new);
    assert_eq!(repository.findings("--since HEAD"), passing(&[]));
    assert_eq!(repository.run_in("src", "check .. --since HEAD~1").status, 1);
}

#[test]
fn of_an_edited_or_moved_document_only_the_new_claims_count() {
    let repository = with_guide();
    repository.git("mv guide.md manual.md");
    repository.write("manual.md", format!("# Manual\n\n{GUIDE}\nSee `src/cart.ts:90`.\n"));
    repository.write("new.md", "See `src/never.ts`.\n");
    let new = ["manual.md:9 error[LINE_OUT_OF_RANGE]", "new.md:1 error[PATH_NOT_FOUND]"];
    assert_eq!(repository.findings("--since HEAD"), failing(&new));
}

#[test]
fn a_new_folder_does_not_make_an_old_error_new() {
    let repository = Repository::with(&[("a.md", "See `src/db/pool.ts`.\n"), ("long.md", &with_errors(150))]);
    repository.write("src/db/other.ts", "");
    assert_eq!(repository.findings("--since HEAD"), passing(&[]));
}

#[test]
fn what_the_other_branch_has_done_since_is_no_part_of_the_change() {
    let repository = with_guide();
    repository.git("branch topic");
    repository.write("src/never.ts", "");
    repository.commit();
    repository.git("checkout -q topic");
    assert_eq!(repository.findings("--since main"), passing(&[]));
}

#[test]
fn staged_is_about_the_index_and_not_the_disk() {
    let repository = with_guide();
    repository.move_lines();
    repository.write("untracked.md", "See `src/gone.ts`.\n");
    assert_eq!(repository.findings("--staged"), passing(&[]));

    repository.git("rm -q --cached src/db/pool.ts");
    assert_eq!(repository.findings("--staged"), failing(&[POOL_IS_GONE]));

    // A correction that is not staged would not be committed.
    repository.write("guide.md", "See `src/cart.ts`.\n");
    assert_eq!(repository.findings("--staged"), failing(&[POOL_IS_GONE]));
    assert_eq!(repository.run_in("src", "check ../guide.md --staged").status, 1);
    repository.git("add guide.md");
    assert_eq!(repository.findings("--staged"), passing(&[]));
}

#[test]
fn a_staged_document_is_checked_though_the_disk_has_lost_it() {
    let repository = with_guide();
    repository.write("docs/new.md", "See `src/gone.ts`.\n");
    repository.git("add docs");
    std::fs::remove_dir_all(repository.path("docs")).unwrap();
    assert_eq!(repository.findings("--staged"), failing(&["docs/new.md:1 error[PATH_NOT_FOUND]"]));
}

#[test]
fn before_the_first_commit_everything_is_new() {
    let repository = Repository::uncommitted(&[("a.md", "See `src/gone.ts`.\n")]);
    assert_eq!(repository.findings("--staged"), passing(&[]));
    repository.git("add -A");
    assert_eq!(repository.findings("--staged"), failing(&["a.md:1 error[PATH_NOT_FOUND]"]));
}

#[test]
fn a_file_that_could_not_be_checked_before_is_skipped_and_a_new_one_is_not() {
    let repository = Repository::with(&[("old.mmd", FORKED_MACHINE), ("a.md", "See `src/cart.ts`.\n")]);
    let ran = repository.run("check --since HEAD");
    assert_eq!(ran.status, 0);
    assert_has(&ran.out, "`old.mmd`");
    repository.write("new.mmd", FORKED_MACHINE);
    assert_eq!(repository.run("check --since HEAD").status, 3);
    assert_eq!(repository.run("check missing.md --since HEAD").status, 2);
}

#[test]
fn a_root_below_the_top_of_the_repository_works_alike() {
    let repository = Repository::with(&[
        ("app/a.md", "See `lib/a.ts` and `lib/never.ts`.\n"),
        ("app/lib/a.ts", ""),
        ("app/lib/b.ts", ""),
    ]);
    repository.git("rm -q app/lib/a.ts");
    for flag in ["--staged", "--since HEAD"] {
        assert_eq!(
            repository.findings(&format!("app --root app {flag}")),
            failing(&["app/a.md:1 error[PATH_NOT_FOUND]"])
        );
    }
}

#[test]
fn a_commit_that_is_not_there_is_named() {
    let ran = with_guide().run("check --since nowhere");
    assert_eq!(ran.status, 2);
    assert_has(&ran.err, "no commit `nowhere`");
}

#[test]
fn a_path_that_was_confirmed_is_no_longer_taken_for_the_readers_own() {
    let guide = "# Guide\n\nOpen `lib/pool.ts`.\n";
    let repository = Repository::with(&[("guide/a.md", guide), ("lib/pool.ts", "a\n")]);
    repository.git("rm -q -r lib");
    repository.write("guide/a.md", format!("Welcome.\n\n{guide}"));
    assert_eq!(repository.findings(""), passing(&[]));
    assert_eq!(repository.findings("--since HEAD"), failing(&["guide/a.md:5 error[PATH_NOT_FOUND]"]));
}

#[test]
fn a_name_that_the_change_took_away_is_a_warning_that_the_settings_can_raise() {
    let repository =
        Repository::with(&[("AGENTS.md", "Call `addItem()` to start.\n\nUse `libraryCall()` then.\n")]);
    repository.write("src/cart.ts", CART.replace("addItem", "put"));
    assert_eq!(
        repository.findings("--since HEAD"),
        passing(&["AGENTS.md:1 warning[CLAIM_NO_LONGER_CONFIRMED]"])
    );
    repository.write("groundcheck.json", r#"{ "severity": { "CLAIM_NO_LONGER_CONFIRMED": "error" } }"#);
    assert_eq!(
        repository.findings("--since HEAD"),
        failing(&["AGENTS.md:1 error[CLAIM_NO_LONGER_CONFIRMED]"])
    );
}

#[test]
fn moving_a_document_away_from_all_its_links_fails() {
    let repository =
        Repository::with(&[("docs/a.md", "[one](../src/cart.ts) and [two](b.md)\n"), ("docs/b.md", "# B\n")]);
    std::fs::create_dir(repository.path("docs/old")).unwrap();
    repository.git("mv docs/a.md docs/old");
    let (status, findings) = repository.findings("--staged");
    assert_eq!(
        (status, findings.iter().filter(|finding| finding.contains("error")).count()),
        (1, 2),
        "{findings:?}"
    );
}

#[test]
fn with_no_path_a_change_is_held_against_the_whole_project() {
    let repository = with_guide();
    repository.git("rm -q src/db/pool.ts");
    assert_has(&repository.run_in("src", "check --staged").out, "../guide.md:3");
    assert_eq!(repository.run("check --staged src/cart.ts").status, 2);
}

#[test]
fn only_a_staged_baseline_accepts_a_staged_finding() {
    let repository = with_guide();
    repository.git("rm -q src/db/pool.ts");
    repository.run("check --write-baseline");
    assert_eq!(repository.findings("--staged"), failing(&[POOL_IS_GONE]));
    repository.git("add -A");
    assert_eq!(repository.findings("--staged"), passing(&[]));
}
