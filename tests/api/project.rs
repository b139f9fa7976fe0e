//! What the rules about a project's files mean for each checker.

use groundcheck::api::FoundInputs;
use groundcheck::{ProjectFiles, Workspace};
use serde_json::{Value, json};

use crate::support::*;

const POOL: &str = "export const POOL_SIZE = 4;\n";

fn outcome_in(files: &Workspace, request: Value) -> String {
    outcome(&ask(request, ProjectFiles::in_snapshot(files)))
}

fn status_in(files: &Workspace, claim: &str) -> Value {
    ask(claims_of(claim), ProjectFiles::in_snapshot(files)).details["claims"][0]["status"].clone()
}

#[test]
fn ignored_build_output_confirms_nothing() {
    let mut files = workspace(&[("src/pool.ts", POOL), ("dist/old.js", "export function gone() {}\n")]);
    let claim = "`gone()` is defined in `dist/old.js:1`.";
    assert_eq!(status_in(&files, claim), "confirmed");
    files.set(".gitignore", groundcheck::File::Content("dist/\n".into())).unwrap();
    assert_eq!(status_in(&files, claim), "unchecked");
    assert_eq!(outcome_in(&files, claims_of("See `src/old.js`.")), "fail PATH_NOT_FOUND");
}

#[test]
fn braces_in_an_ignore_rule_are_no_choice() {
    let files = workspace(&[(".gitignore", "*.{ts,js}\n"), ("src/pool.ts", POOL)]);
    assert!(outcome_in(&files, claims_of("See `src/pool.ts:90`.")).starts_with("fail"));
}

#[test]
fn a_tracked_file_is_checked_although_a_rule_ignores_it() {
    let repository = Repository::new(&[]);
    repository.write(".gitignore", "build/\n");
    repository.write("src/build/a.ts", POOL);
    let claim = || claims_of("See `src/build/a.ts:90`.");
    assert!(!outcome(&repository.ask(claim())).starts_with("fail"));
    repository.commit_all();
    assert!(outcome(&repository.ask(claim())).starts_with("fail"));
}

#[test]
fn a_file_of_a_nested_worktree_is_not_the_project_s() {
    let files = workspace(&[
        ("src/pool.ts", POOL),
        (".claude/worktrees/w1/.git", "gitdir: ../../../.git/worktrees/w1\n"),
        (".claude/worktrees/w1/src/extra.ts", "export function onlyThere() {}\n"),
    ]);
    assert_eq!(outcome_in(&files, claims_of("See `src/extra.ts`.")), "fail PATH_NOT_FOUND");
}

#[test]
fn a_link_inside_the_project_is_followed_and_one_that_leads_out_is_not() {
    let mut files = workspace(&[("packages/core/pool.ts", POOL)]);
    files.set_link("lib", "packages/core").unwrap();
    files.set_link("pool.ts", "lib/pool.ts").unwrap();
    files.set_link("out", "../elsewhere").unwrap();
    files.set_link("loop", "loop").unwrap();
    for (claim, status) in [
        ("See `lib/pool.ts:1`.", "confirmed"),
        ("See `lib/pool.ts:9`.", "refuted"),
        ("See `lib/gone.ts`.", "refuted"),
        ("See `./pool.ts:9`.", "refuted"),
        ("See `out/a.ts:1`.", "unchecked"),
        ("See `loop/a.ts:1`.", "unchecked"),
    ] {
        assert_eq!(status_in(&files, claim), status, "{claim}");
    }
}

#[cfg(unix)]
#[test]
fn links_on_a_disk_are_read_as_those_of_a_snapshot() {
    let repository = Repository::new(&[]);
    repository.write("packages/core/pool.ts", POOL);
    repository.write("../secret.ts", POOL);
    for (link, target) in [("lib", "packages/core"), ("packages/top", ".."), ("out", "..")] {
        std::os::unix::fs::symlink(target, repository.root.join(link)).unwrap();
    }
    let text = "See `lib/pool.ts:1`, `lib/pool.ts:9`, `packages/top/lib/pool.ts:1` and `out/secret.ts:1`.";
    let report = repository.ask(claims_of(text));
    let statuses = Value::from_iter((0..4).map(|at| report.details["claims"][at]["status"].clone()));
    assert_eq!(statuses, json!(["confirmed", "refuted", "confirmed", "unchecked"]));
}

#[test]
fn an_absolute_path_is_checked_once_the_root_is_known() {
    let files = workspace(&[("src/pool.ts", POOL)]);
    let with_root = |text: &str, verb: &str| json!({ "verb": verb, "input": { "text": text }, "options": { "root": "/home/me/app/" } });
    for verb in ["checkClaims", "check"] {
        assert_eq!(outcome_in(&files, with_root("See `/home/me/app/src/pool.ts:1`.", verb)), "pass");
        assert_eq!(
            outcome_in(&files, with_root("See `/home/me/app/src/gone.ts`.", verb)),
            "fail PATH_NOT_FOUND"
        );
    }
    assert_eq!(status_in(&files, "See `/home/me/app/src/gone.ts`."), "unchecked");
}

#[test]
fn a_trace_may_cite_an_ignored_file() {
    let files = workspace(&[
        (".gitignore", "src/\n"),
        ("src/refund.py", include_str!("../../examples/trace/src/refund.py")),
        ("plan.md", include_str!("../../examples/trace/plan.md")),
    ]);
    let trace = include_str!("../../examples/trace/honest.jsonl");
    assert_eq!(outcome_in(&files, json!({ "verb": "auditTrace", "input": { "text": trace } })), "pass");
}

#[test]
fn a_commit_stands_in_for_the_working_tree() {
    let working_tree = workspace(&[("src/new.ts", POOL), ("plan.md", "See `src/old.ts:1`.")]);
    let commit = workspace(&[("src/old.ts", POOL), ("plan.md", "See `src/new.ts:1`.")]);
    let request = || json!({ "verb": "check", "input": { "path": "plan.md" } });
    assert_eq!(outcome_in(&working_tree, request()), "fail PATH_NOT_FOUND");
    assert_eq!(outcome(&ask(request(), ProjectFiles::in_snapshot(&working_tree).at_commit(&commit))), "pass");
}

#[test]
fn the_sidecar_of_a_namesake_is_not_a_payload_s() {
    let sidecar =
        |payload: &str| json!({ "envelope_version": "2.0", "artifact": { "path": payload } }).to_string();
    let files = workspace(&[
        ("r.md", "text"),
        ("r.json", "{}"),
        ("r.envelope.json", &sidecar("r.md")),
        ("r.json.envelope.json", &sidecar("r.json")),
    ]);
    let sidecars = |path: &str| {
        let report = ask(json!({ "verb": "findEnvelopes", "path": path }), ProjectFiles::in_snapshot(&files));
        FoundInputs::of(&report).unwrap().paths
    };
    assert_eq!(sidecars("r.json"), ["r.json.envelope.json"]);
    assert_eq!(sidecars("r.md"), ["r.envelope.json"]);
    assert_eq!(sidecars("."), ["r.envelope.json", "r.json.envelope.json"]);
}

#[test]
fn a_search_passes_only_if_every_file_is_known() {
    for verb in ["findInputs", "findEnvelopes", "listPending"] {
        let mut request = json!({ "verb": verb, "path": "." });
        if verb == "listPending" {
            request["options"] = json!({ "now": "2026-12-01" });
        }
        assert_eq!(outcome_in(&workspace(&[]), request.clone()), "pass", "{verb}");
        let without_files = ask(request.clone(), ProjectFiles::none());
        assert_eq!(outcome(&without_files), "inconclusive FILE_NOT_READ", "{verb}");
        let among_some = outcome_in(&Workspace::partial(), request);
        assert!(among_some.starts_with("inconclusive FILE_NOT_READ"), "{verb}: {among_some}");
    }
}

#[test]
fn a_folder_s_inputs_are_the_project_s_files_of_a_known_ending() {
    let files = workspace(&[
        (".gitignore", "out/\n"),
        ("groundcheck.json", r#"{ "ignore": ["docs/old"] }"#),
        ("docs/a.md", ""),
        ("docs/a.png", ""),
        ("docs/old/b.md", ""),
        ("docs/out/c.md", ""),
    ]);
    let report = ask(json!({ "verb": "findInputs", "path": "docs" }), ProjectFiles::in_snapshot(&files));
    assert_eq!(FoundInputs::of(&report).unwrap().paths, ["docs/a.md"]);
}
