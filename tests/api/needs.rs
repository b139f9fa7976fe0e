//! A run asks its host for files, for the pieces of a log and for a lock.

use groundcheck::api::{Answer, Run, RunState};
use groundcheck::{File, ProjectFiles, Verdict, Workspace};
use serde_json::{Value, json};

use crate::support::*;

fn unread(paths: &[&str]) -> ProjectFiles<'static> {
    let mut listing = Workspace::default();
    for path in paths {
        listing.set(path, File::Unread).unwrap();
    }
    ProjectFiles::in_snapshot(&listing)
}

/// The answer, and all the paths that were asked for.
fn served(request: Value, files: ProjectFiles, read: impl Fn(&str) -> File) -> (Answer, Vec<String>) {
    let mut run = Run::from_json(&request.to_string(), files);
    let mut asked = Vec::new();
    loop {
        match run.step() {
            RunState::Done(answer) => return (*answer, asked),
            RunState::NeedsFiles(paths) => {
                for path in paths {
                    run.provide(&path, read(&path));
                    asked.push(path);
                }
            }
            _ => {}
        }
    }
}

#[test]
fn only_the_files_that_matter_are_asked_for_and_each_once() {
    let files = unread(&[".gitignore", "plan.md", "src/a.ts", "src/b.ts", "dist/a.ts"]);
    let read = |path: &str| match path {
        ".gitignore" => File::Content("dist\n".into()),
        "plan.md" => File::Content("See `a.ts:1`.".into()),
        _ => File::Content("one line\n".into()),
    };
    let (answer, asked) = served(json!({ "verb": "check", "input": { "path": "plan.md" } }), files, read);
    assert_eq!(outcome(&answer.report), "pass");
    assert_eq!(asked, ["plan.md", ".gitignore", "src/a.ts"]);
}

#[test]
fn a_file_that_is_never_given_rules_out_a_pass() {
    let all = [".gitignore", ".git/index", "groundcheck.json", "plan.md", "src/a.ts"];
    for withheld in all {
        let read = |path: &str| match path {
            _ if path == withheld => File::Unread,
            "plan.md" => File::Content("See `src/a.ts:1`.".into()),
            _ => File::Content("{}\n".into()),
        };
        let (answer, _) =
            served(json!({ "verb": "check", "input": { "path": "plan.md" } }), unread(&all), read);
        assert_eq!(
            (answer.report.verdict, answer.report.needs),
            (Verdict::Inconclusive, vec![withheld.to_owned()])
        );
    }
}

#[test]
fn a_file_that_has_gone_since_it_was_listed_confirms_nothing() {
    let (answer, _) =
        served(claims_of("See `src/a.ts:1`."), unread(&["src/a.ts", "src/b.ts"]), |_| File::Missing);
    assert_eq!(outcome(&answer.report), "fail PATH_NOT_FOUND");
}

#[test]
fn a_log_in_pieces_reads_as_the_whole() {
    let log = include_str!("../../examples/record/session.jsonl");
    let whole = ask(json!({ "verb": "readConversation", "input": { "text": log } }), ProjectFiles::none());
    let request = json!({ "verb": "readConversation", "input": { "streamed": true } });
    let mut run = Run::from_json(&request.to_string(), ProjectFiles::none());
    let mut pieces = log.as_bytes().chunks(7);
    let in_pieces = loop {
        match run.step() {
            RunState::Done(answer) => break answer.report,
            _ => pieces.next().into_iter().for_each(|piece| run.push_log(piece.to_vec())),
        }
    };
    assert_eq!(whole.verdict, Verdict::Pass);
    assert_eq!(json!(in_pieces), json!(whole));
}

#[test]
fn a_lock_is_asked_for_only_when_there_is_something_to_save() {
    let locks_and_store = |record: &str| {
        let request = json!({
            "verb": "saveRecord",
            "input": { "text": record },
            "conversation": { "text": include_str!("../../examples/record/session.jsonl") },
            "options": { "now": "2026-12-01" },
        });
        let mut run = Run::from_json(&request.to_string(), unread(&[]));
        let mut locks = Vec::new();
        loop {
            match run.step() {
                RunState::NeedsLock(path) => locks.push(path),
                RunState::Done(answer) => return (locks, answer.store.is_some()),
                _ => {}
            }
        }
    };
    let sound = include_str!("../../examples/record/record.json");
    assert_eq!(locks_and_store(sound), (vec![".groundcheck/records.jsonl"], true));
    assert_eq!(locks_and_store(r#"{ "units": [{}] }"#), (vec![], false));
}
