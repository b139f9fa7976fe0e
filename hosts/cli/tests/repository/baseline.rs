use crate::support::{FORKED_MACHINE, Repository, assert_has, failing, passing, with_errors};

const BASELINE: &str = "groundcheck-baseline.json";

fn accepted(files: &[(&str, &str)]) -> Repository {
    let repository = Repository::with(files);
    assert_eq!(repository.run("check --write-baseline").status, 0);
    repository
}

/// Users have committed such files, so each of these must go on being accepted.
#[test]
fn version_1_keeps_its_subjects() {
    let plan = "See `src/gone.ts` and `src/cart.ts:90`.\n\n`addItems` in `src/cart.ts` adds.\n\n`LIMIT` is 4 in `src/cart.ts`.\n";
    let repository =
        accepted(&[("plan.md", plan), ("m.mmd", "stateDiagram-v2\n[*] --> A\nA --> B : go\nA --> [*]\n")]);
    let stored = include_str!("../../../../tests/data/baseline-v1.json");
    assert_eq!(repository.read(BASELINE), stored);
    repository.write(BASELINE, stored.replace('\n', "\r\n"));
    assert_eq!(repository.findings(""), passing(&[]));
}

#[test]
fn an_entry_outlasts_a_new_line_and_a_new_message_and_hides_nothing_else() {
    let repository = accepted(&[("a.md", "See `src/cart.ts:90`.\n")]);
    repository.move_lines();
    repository.write("a.md", "# Title\n\nLook at\n`src/cart.ts:90` first.\n");
    assert_eq!(repository.findings(""), passing(&[]));
    assert_eq!(repository.run_in("src", "check ../a.md").status, 0);
    assert_eq!(repository.report("a.md")["suppressed"], 1);
    assert_eq!(repository.findings("--no-baseline"), failing(&["a.md:4 error[LINE_OUT_OF_RANGE]"]));

    repository.write("a.md", "See `src/cart.ts:90`.\n\nSee `src/cart.ts:91`.\n");
    repository.write("b.md", "See `src/cart.ts:90`.\n");
    assert_eq!(
        repository.findings(""),
        failing(&["a.md:3 error[LINE_OUT_OF_RANGE]", "b.md:1 error[LINE_OUT_OF_RANGE]"])
    );
}

#[test]
fn one_more_finding_of_an_accepted_subject_fails() {
    let repository = accepted(&[("a.md", "See `src/cart.ts:90`.\n")]);
    repository.write("a.md", "See `src/cart.ts:90`.\n\n".repeat(2));
    let ran = repository.run("check");
    assert_eq!(ran.status, 1);
    assert_has(&ran.out, "2 errors");
}

#[test]
fn findings_past_the_limit_of_a_report_are_told_apart_too() {
    let repository = accepted(&[("a.md", &with_errors(245))]);
    assert_has(&repository.run("check").out, "245 findings accepted");
    repository.write("a.md", with_errors(244) + "See `src/cart.ts:90`.\n");
    assert_eq!(repository.findings(""), failing(&["a.md:489 error[LINE_OUT_OF_RANGE]"]));
}

#[test]
fn stale_entries_are_reported_and_pruning_accepts_nothing() {
    let repository = accepted(&[
        ("a.md", "See `src/gone.ts`.\n"),
        ("b.md", "See `src/lost.ts`.\n"),
        ("c.md", "See `src/c.ts`.\n"),
    ]);
    repository.write("a.md", "See `src/cart.ts`.\n");
    repository.git("rm -q b.md");
    let ran = repository.run("check");
    assert_eq!(ran.status, 0);
    for part in ["1 finding accepted, and 2 stale", "`a.md`: `PATH_NOT_FOUND` for `src/gone.ts`", "`b.md`"] {
        assert_has(&ran.out, part);
    }
    repository.write("d.md", "See `src/new.ts`.\n");
    assert_eq!(repository.findings("--prune-baseline"), failing(&["d.md:1 error[PATH_NOT_FOUND]"]));
    assert_eq!(repository.read(BASELINE).matches("document").count(), 1);
    assert_has(&repository.read(BASELINE), "c.md");
}

#[test]
fn writing_for_some_files_keeps_the_entries_of_the_others() {
    let repository = accepted(&[("docs/a.md", "See `src/gone.ts`.\n"), ("b.md", "See `src/lost.ts`.\n")]);
    repository.write("docs/a.md", "See `src/other.ts`.\n");
    assert_has(&repository.run("check docs --write-baseline").out, "1 added, 1 removed");
    assert_eq!(repository.findings(""), passing(&[]));
    assert!(!repository.run("check docs").out.contains("stale"));
}

#[test]
fn accepting_what_cannot_be_checked_does_not_make_it_a_pass() {
    let both = format!("See `src/gone.ts`.\n\n```mermaid\n{FORKED_MACHINE}```\n");
    let repository = accepted(&[("both.md", &both), ("ok.md", "See `src/cart.ts`.\n")]);
    let ran = repository.run("check");
    assert_eq!(ran.status, 0);
    assert_has(&ran.out, "1 checked");
    assert_has(&ran.out, "`both.md`");

    // With only its error accepted, what is open still counts.
    let only_error = r#"{"version": 1, "findings": [{"document": "both.md", "code": "PATH_NOT_FOUND", "subject": "src/gone.ts"}]}"#;
    repository.write("other.json", only_error);
    assert_eq!(repository.run("check --baseline other.json").status, 3);
    assert_eq!(repository.run("check missing.md --write-baseline").status, 2);
}

#[test]
fn a_baseline_that_cannot_be_used_stops_the_run_and_is_not_overwritten() {
    let repository = accepted(&[("a.md", "See `src/gone.ts`.\n")]);
    let conflicted = repository.read(BASELINE).replace("    {", "<<<<<<< HEAD\n    {");
    for (text, line) in [(&*conflicted, 4), (r#"{"version": 2, "findings": []}"#, 1), ("", 1)] {
        repository.write(BASELINE, text);
        for flags in ["", "--write-baseline"] {
            assert_eq!(
                repository.findings(flags),
                (2, vec![format!("{BASELINE}:{line} error[BASELINE_INVALID]")])
            );
        }
        assert_eq!(repository.read(BASELINE), text);
    }
    assert_has(&repository.run("check --baseline none.json").err, "there is no baseline `none.json`");
}

#[test]
fn the_settings_cannot_put_the_baseline_outside_the_root() {
    let repository = Repository::with(&[
        ("inner/a.md", "See `src/gone.ts`.\n"),
        ("inner/groundcheck.json", r#"{"baseline": "../b.json"}"#),
    ]);
    assert_eq!(repository.run("check inner --root inner --write-baseline").status, 2);
    assert!(!repository.path("b.json").exists());
}

#[test]
fn a_document_that_a_sparse_checkout_leaves_out_keeps_its_entries() {
    let repository = accepted(&[("docs/a.md", "See `src/gone.ts`.\n"), ("b.md", "See `src/cart.ts`.\n")]);
    repository.commit();
    repository.git("sparse-checkout set src");
    assert_has(&repository.run("check --prune-baseline").out, "0 added, 0 removed");
}
