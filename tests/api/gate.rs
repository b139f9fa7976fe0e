//! The hook's policy, for a host that has only a snapshot. The hook's own tests cover the tools and the protocols.

use groundcheck::{File, ProjectFiles, Report, Workspace};
use serde_json::{Value, json};

use crate::support::*;

const FILES: &[(&str, &str)] = &[("src/pool.ts", "export const POOL_SIZE = 4;\n")];

fn decide(call: &Value, files: ProjectFiles) -> Report {
    let options = json!({ "now": "2026-12-01", "root": "/home/me/app" });
    ask(json!({ "verb": "checkToolCall", "input": { "text": call.to_string() }, "options": options }), files)
}

fn decision(call: &Value, files: &Workspace) -> String {
    let report = decide(call, ProjectFiles::in_snapshot(files));
    format!("{}: {}", report.details["decision"].as_str().unwrap(), outcome(&report))
}

fn issue(body: &str) -> Value {
    json!({ "tool": "Bash", "input": { "command": format!("gh issue create --title Leak --body '{body}'") } })
}

#[test]
fn a_false_claim_is_refused_with_a_reason_and_an_event() {
    let report = decide(&issue("See `src/pool.ts:40`."), ProjectFiles::in_snapshot(&workspace(FILES)));
    assert_eq!(outcome(&report), "fail CALL_REFUSED");
    assert!(report.details["message"].as_str().unwrap().contains("`src/pool.ts:40` (the body, line 1)"));
    assert_eq!(report.details["events"][0]["reason"], "unverified_claims");
    assert_eq!(decision(&issue("See `src/pool.ts:1`."), &workspace(FILES)), "allow: pass");
}

#[test]
fn a_file_that_is_written_by_its_absolute_path_is_judged_in_its_place() {
    let write = |path: &str| json!({ "tool": "Write", "input": { "file_path": path, "content": "See [it](../src/pool.ts), and `src/gone.ts`." } });
    assert_eq!(decision(&write("/home/me/app/docs/a.md"), &workspace(FILES)), "refuse: fail CALL_REFUSED");
    assert_eq!(decision(&write("/home/me/notes/a.md"), &workspace(FILES)), "allow: pass");
}

#[test]
fn the_settings_for_a_folder_hold_for_what_is_written_there() {
    let settings = r#"{ "version": 2, "exclude": ["drafts/"], "overrides": [
        { "files": "notes/", "severity": { "PATH_NOT_FOUND": "warning" } },
        { "files": "drafts/final.md", "exclude": false }] }"#;
    let files = workspace(&[FILES[0], ("groundcheck.json", settings)]);
    let write = |path: &str| {
        let input = json!({ "file_path": format!("/home/me/app/{path}"), "content": "See `src/gone.ts`." });
        decision(&json!({ "tool": "Write", "input": input }), &files)
    };
    assert_eq!(["notes/a.md", "drafts/a.md"].map(write), ["allow: pass"; 2]);
    assert_eq!(["plans/a.md", "drafts/final.md"].map(write), ["refuse: fail CALL_REFUSED"; 2]);
}

#[test]
fn other_missing_paths_do_not_excuse_one_in_a_folder_that_exists() {
    let decided = |body| decision(&issue(body), &workspace(FILES));
    assert_eq!(decided("See `src/cart.ts`, `src/shop.ts` and `src/till.ts`."), "refuse: fail CALL_REFUSED");
    assert_eq!(decided("## Affected files\n\n- `src/cart.ts`\n- `src/shop.ts`"), "refuse: fail CALL_REFUSED");
    assert_eq!(decided("See `app/cart.ts`."), "refuse: fail CALL_REFUSED");
    assert_eq!(decided("See `app/cart.ts`, `app/shop.ts` and `app/till.ts`."), "allow: pass");
}

#[test]
fn what_could_not_be_checked_is_allowed_and_is_no_pass() {
    let call = issue("See `src/pool.ts:40`.");
    let without_files = decide(&call, ProjectFiles::none());
    assert_eq!(outcome(&without_files), "inconclusive CALL_NOT_CHECKED");
    assert_eq!(without_files.details["decision"], "allow");

    let mut files = workspace(FILES);
    files.set("src/pool.ts", File::Unread).unwrap();
    assert!(decision(&call, &files).starts_with("allow: inconclusive"));
    assert_eq!(decide(&call, ProjectFiles::in_snapshot(&files)).needs, ["src/pool.ts"]);

    let bad_settings = workspace(&[FILES[0], ("groundcheck.json", "{")]);
    assert_eq!(decision(&call, &bad_settings), "allow: inconclusive CALL_NOT_CHECKED");
}

#[test]
fn with_no_files_the_saved_records_are_not_known() {
    let command = json!({ "tool": "Bash", "input": { "command": "npm install" } });
    let read = json!({ "tool": "Read", "input": { "file_path": "src/pool.ts" } });
    for call in [command, read] {
        assert_eq!(outcome(&decide(&call, ProjectFiles::none())), "inconclusive CALL_NOT_CHECKED", "{call}");
        assert_eq!(decision(&call, &workspace(FILES)), "allow: pass", "{call}");
    }
}

#[test]
fn a_store_that_cannot_be_used_is_reported_once() {
    // Both the dead ends and the records anchored to the file need the store.
    let call = json!({ "tool": "Bash", "input": { "command": "cat src/pool.ts" } });
    let damaged = workspace(&[FILES[0], (".groundcheck/records.jsonl", "not a record\n")]);
    assert_eq!(decision(&call, &damaged), "allow: inconclusive CALL_NOT_CHECKED");
}

#[test]
fn a_call_without_the_argument_that_the_gate_reads_is_no_pass() {
    let text = "See `src/pool.ts:40`.";
    for (tool, input, lacking) in [
        ("Write", Value::Null, "`file_path`"),
        ("Write", json!({ "file_path": "plan.md", "text": text }), "`content`"),
        ("Edit", json!({ "file_path": "plan.md", "new_string": text }), "`old_string`"),
        ("MultiEdit", json!({ "file_path": "plan.md", "edits": [{ "new": text }] }), "`old_string`"),
        ("Bash", json!({ "cmd": "ls" }), "`command`"),
        ("apply_patch", json!({ "diff": "*** Add File: plan.md\n+text" }), "patch"),
        ("ExitPlanMode", json!({ "text": text }), "`plan`"),
        ("mcp__github__create_issue", json!(text), "arguments"),
    ] {
        let call = json!({ "tool": tool, "input": input });
        let report = decide(&call, ProjectFiles::in_snapshot(&workspace(FILES)));
        assert_eq!(outcome(&report), "inconclusive CALL_NOT_CHECKED", "{call}");
        assert_eq!(report.details["decision"], "allow");
        assert!(report.findings[0].message.contains(lacking), "{}", report.findings[0].message);
    }
}

#[test]
fn a_call_with_nothing_to_check_passes() {
    for (tool, input) in [
        ("Write", json!({ "file_path": "plan.md", "content": "" })),
        ("NotebookEdit", json!({ "notebook_path": "a.ipynb", "new_source": "1" })),
        ("apply_patch", json!("*** Begin Patch\n*** Delete File: plan.md\n*** End Patch")),
        ("mcp__github__update_issue", json!({ "labels": ["bug"] })),
        ("EnterPlanMode", Value::Null),
    ] {
        let call = json!({ "tool": tool, "input": input });
        assert_eq!(decision(&call, &workspace(FILES)), "allow: pass", "{call}");
    }
}

#[test]
fn a_stop_without_the_answer_is_no_pass_where_answers_are_checked() {
    let stop = json!({ "moment": "stop" });
    let checked = workspace(&[("groundcheck.json", r#"{ "hook": { "finalAnswers": true } }"#)]);
    assert_eq!(decision(&stop, &checked), "allow: inconclusive CALL_NOT_CHECKED");
    assert_eq!(decision(&stop, &workspace(FILES)), "allow: pass");
}

#[test]
fn a_call_that_cannot_be_read_is_invalid() {
    for call in
        [json!({}), json!([]), json!({ "tool_name": "Bash" }), json!({ "tool": "Bash", "moment": "later" })]
    {
        assert_eq!(decision(&call, &workspace(FILES)), "allow: invalid INPUT_UNREADABLE", "{call}");
    }
}

#[test]
fn a_kind_that_only_warns_is_looked_at_only_if_the_settings_make_errors_of_it() {
    let call = issue("`src/pool.ts` accepts `--unattended`.");
    assert_eq!(decision(&call, &workspace(FILES)), "allow: pass");
    let settings = ("groundcheck.json", r#"{"severity": {"FLAG_NOT_FOUND": "error"}}"#);
    let files = workspace(&[("src/pool.ts", "program.option('--dry-run');\n"), settings]);
    assert_eq!(decision(&call, &files), "refuse: fail CALL_REFUSED");
}
