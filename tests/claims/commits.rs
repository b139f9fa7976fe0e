//! Claims about commits.

use std::cell::RefCell;
use std::rc::Rc;

use groundcheck::api::Run;
use groundcheck::claims::Details;
use groundcheck::{Entry, FileError, FileSystem, GitObject, ProjectFiles, Report, Workspace};
use serde_json::json;

use crate::support::*;

const KNOWN: &str = "4be71c9";
const UNKNOWN: &str = "77d0e1a";

/// A project whose git has the commit `KNOWN` and the tag `v1`, each with the two lines of `src/old.ts`.
struct Repository {
    files: Workspace,
    runs_of_git: Rc<RefCell<usize>>,
}

impl FileSystem for Repository {
    fn read(&self, path: &str) -> Result<Vec<u8>, FileError> {
        self.files.read(path)
    }

    fn list(&self, folder: &str) -> Result<Vec<(String, Entry)>, FileError> {
        self.files.list(folder)
    }

    fn entry(&self, path: &str) -> Result<Entry, FileError> {
        self.files.entry(path)
    }

    fn real_path(&self, path: &str) -> Result<String, FileError> {
        self.files.real_path(path)
    }

    fn git_objects(&self, names: &[String]) -> Option<Vec<GitObject>> {
        *self.runs_of_git.borrow_mut() += 1;
        let object = |name: &String| match name.strip_prefix(KNOWN).or(name.strip_prefix("v1")) {
            Some("^{commit}") => GitObject::Commit,
            Some(":src/old.ts") => GitObject::File(b"one\ntwo\n".to_vec()),
            _ => GitObject::Missing,
        };
        Some(names.iter().map(object).collect())
    }
}

/// The report on a document at a path, and how often git was run for it.
pub(crate) fn check_with_git(files: &[(&str, &str)], path: &str, text: &str) -> (Report, usize) {
    let runs_of_git = Rc::new(RefCell::new(0));
    let files = workspace(files.iter().copied().chain([(path, text)]));
    let files = ProjectFiles::on_disk(Repository { files, runs_of_git: runs_of_git.clone() }, "");
    let request = json!({ "verb": "checkClaims", "input": { "path": path } });
    (Run::from_json(&request.to_string(), files).finish().report, runs_of_git.take())
}

/// The findings, and then each claim with what became of it, such as `commit confirmed`.
pub(crate) fn summary(report: &Report) -> String {
    let findings = report.findings.iter().filter(|finding| finding.severity != groundcheck::Severity::Info);
    let findings = findings.map(|finding| format!("{} {}", finding.severity.name(), finding.code));
    let claims = Details::of(report).unwrap().claims.into_iter().filter_map(|claim| {
        let outcome = claim.reason_code.map_or(json!(claim.status), |reason| json!(reason));
        let has_finding = claim.reason_code.is_none() && claim.reason.is_some();
        if has_finding { None } else { Some(format!("{} {}", claim.kind.name(), outcome.as_str().unwrap())) }
    });
    findings.chain(claims).collect::<Vec<_>>().join(", ")
}

fn outcome(text: &str) -> String {
    let manifest = ("package.json", r#"{"name":"shop","repository":"acme/shop"}"#);
    summary(&check_with_git(&[manifest], "notes.md", text).0)
}

#[test]
fn words_that_give_a_commit() {
    for wording in [
        "**Git Commit**: @",
        "It came with commit `@`.",
        "- **Committed in:** @ (step 2)",
        "The leak was fixed in @.",
        "This reverts @.",
        "Checked at HEAD `@`.",
        "Look at `git show @^`.",
        "| Step | Commit |\n|---|---|\n| Parser | `@` |",
        "## Task commits\n\n1. Add the parser - `@` (feat)",
        "---\ngit_commit: @\nrepository: shop\n---\n",
        "See [@](https://github.com/acme/shop/commit/@).",
    ] {
        assert_eq!(outcome(&wording.replace('@', KNOWN)), "commit confirmed", "{wording}");
        assert_eq!(outcome(&wording.replace('@', UNKNOWN)), "warning COMMIT_NOT_FOUND", "{wording}");
    }
    for text in ["Commits: `4be71c9`, `77d0e1a`", "Run `git diff 4be71c9..77d0e1a`."] {
        assert_eq!(outcome(text), "warning COMMIT_NOT_FOUND, commit confirmed", "{text}");
    }
}

#[test]
fn a_hash_by_itself_is_a_commit_only_if_git_has_it() {
    assert_eq!(outcome("State at `4be71c9`."), "commit confirmed");
    assert_eq!(outcome("State at `77d0e1a`."), "");
}

#[test]
fn other_digits_and_other_projects_make_no_claim() {
    for text in [
        "The colour is #77d0e1aa.",
        "The checksum of the commit is 77d0e1a.",
        "Use `actions/checkout@77d0e1a`.",
        "The action is pinned to commit 77d0e1a.",
        "It follows Linux commit 77d0e1a.",
        "It follows commit 77d0e1a of acme/tools.",
        "See [77d0e1a](https://github.com/acme/tools/commit/77d0e1a).",
        "Upstream fixed it in commit 77d0e1a.",
        "Give a commit, e.g. `77d0e1a`.",
        "Revision 77d0e1a3c5f2 adds the column.",
        "Commits: 1048576",
        "The commit defaced the page.",
    ] {
        assert_eq!(outcome(text), "", "{text}");
    }
    assert_eq!(outcome("---\ncommit: 77d0e1a\nrepository: tools\n---\n"), "commit otherProject");
}

#[test]
fn a_missing_commit_needs_the_whole_history() {
    let shallow = |text: &str| summary(&check_with_git(&[(".git/shallow", "")], "notes.md", text).0);
    assert_eq!(shallow("Commit 77d0e1a"), "commit noHistory");
    assert_eq!(shallow("Commit 4be71c9"), "commit confirmed");
    assert_eq!(summary(&check("Commit 4be71c9")), "commit noHistory");
}

#[test]
fn a_guide_and_a_changelog_are_not_held_to_their_hashes() {
    assert_eq!(summary(&check_with_git(&[], "guide/a.md", "Commit 77d0e1a").0), "commit readersProject");
    assert_eq!(summary(&check_with_git(&[], "CHANGELOG.md", "Commit 77d0e1a").0), "");
}

#[test]
fn git_is_run_once_and_only_for_a_hash() {
    let manifest = [("package.json", r#"{"repository":"acme/shop"}"#)];
    let several = "Commit 77d0e1a. Commit 4be71c9. See https://github.com/acme/shop/blob/v1/src/old.ts.";
    assert_eq!(check_with_git(&manifest, "notes.md", several).1, 1);
    let none = "It has 1048576 rows. See https://github.com/acme/shop/blob/main/package.json.";
    assert_eq!(check_with_git(&manifest, "notes.md", none).1, 0);
}
