//! The listing of a project, held against what git itself lists.

use std::collections::BTreeSet;

use groundcheck::{File, ProjectFiles, Report};
use serde_json::{Value, json};

use crate::support::*;

fn list_files() -> Value {
    json!({ "verb": "listFiles", "options": { "fields": ["path"] } })
}

fn paths_in(report: &Report) -> BTreeSet<String> {
    let files = report.details["files"].as_array().unwrap();
    files.iter().map(|file| file["path"].as_str().unwrap().to_owned()).collect()
}

fn listed_by_git(repository: &Repository, folder: &str) -> BTreeSet<String> {
    let listing =
        repository.git(&["-C", folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    // A folder in the listing is another repository.
    listing.split_terminator('\0').filter(|path| !path.ends_with('/')).map(str::to_owned).collect()
}

#[track_caller]
fn assert_as_git(repository: &Repository, case: &str) -> BTreeSet<String> {
    let listed = paths_in(&repository.ask(list_files()));
    assert_eq!(listed, listed_by_git(repository, "."), "{case}");
    listed
}

fn random_rule(random: &mut fastrand::Rng) -> String {
    // Versions of git disagree on `a**/b`, so no part ends like that.
    const PARTS: &[&str] = &[
        "a", "b", "ab", "*", "**", "*.ts", "a*", "*b*", "?", "?.ts", "[a-b]", "[!a]*", "[]a]",
        "[[:upper:]]*", "*.{ts,js}", "\\#c", "#c", "\\!d", "x y", "é*", "[", "**.ts", "a\\", "[b-a]", "A.TS",
    ];
    let parts = Vec::from_iter((0..random.usize(1..4)).map(|_| *random.choice(PARTS).unwrap()));
    let start = random.choice(["", "", "", "", "/", "!", "!", "!/"]).unwrap();
    let end = random.choice(["", "", "", "", "/", "/", "  ", "\\ ", "\r"]).unwrap();
    format!("{start}{}{end}\n", parts.join("/"))
}

#[test]
fn random_ignore_rules_leave_out_what_git_leaves_out() {
    let repository = Repository::new(&[]);
    let folders = ["", "a/", "b/", "a/b/", "a/ab/", "b/a/", "a/b/a/"];
    for folder in folders {
        for name in ["a.ts", "b.js", "Z.ts", "c", "#c", "!d", "x y", "é.ts", "x.{ts,js}", "]"] {
            repository.write(&format!("{folder}{name}"), "");
        }
    }
    repository.git(&["add", "a/b/a.ts", "b/c"]);
    let mut sizes = BTreeSet::new();
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut case = String::new();
        for file in [".git/info/exclude", ".gitignore", "a/.gitignore", "a/b/.gitignore"] {
            let rules = String::from_iter((0..random.usize(0..5)).map(|_| random_rule(&mut random)));
            repository.write(file, &rules);
            case += &format!("{file}: {rules:?}\n");
        }
        sizes.insert(assert_as_git(&repository, &case).len());
    }
    assert!(sizes.len() > 20, "the rules ignore too little to tell anything: {sizes:?}");
}

fn with_tracked_build_output(init_options: &[&str]) -> Repository {
    let repository = Repository::new(init_options);
    repository.write(".gitignore", "build/\n*.log\n");
    for path in ["build/kept.js", "build/deep/kept too.js", "src/a/x.ts", "src/b/y.ts", "kept.log"] {
        repository.write(path, "x\n");
    }
    repository.commit_all();
    for path in ["build/stale.js", "build/deep/stale.js", "new.log", "src/b/new.ts"] {
        repository.write(path, "x\n");
    }
    repository
}

#[test]
fn tracked_files_are_known_from_every_form_of_index() {
    for hash in ["--object-format=sha1", "--object-format=sha256"] {
        let repository = with_tracked_build_output(&[hash]);
        for change in [
            &["update-index", "--index-version=2"][..],
            &["add", "--force", "--intent-to-add", "new.log"],
            &["update-index", "--index-version=4"],
            &["update-index", "--untracked-cache"],
            &["update-index", "--split-index"],
            &["add", "--force", "build/stale.js"],
        ] {
            repository.git(change);
            let listed = assert_as_git(&repository, &format!("{hash} {change:?}"));
            assert!(listed.contains("build/deep/kept too.js") && !listed.contains("build/deep/stale.js"));
        }
    }
}

#[test]
fn a_folder_with_its_own_git_is_not_entered() {
    let repository = with_tracked_build_output(&[]);
    repository.git(&["worktree", "add", "-q", ".claude/worktrees/w1"]);
    repository.write("vendor/lib/a.c", "");
    repository.git(&["init", "-q", "vendor/lib"]);
    let listed = assert_as_git(&repository, "nested");
    assert!(!listed.iter().any(|path| path.starts_with(".claude") || path.starts_with("vendor")));
}

#[test]
fn a_worktree_or_a_subfolder_as_the_root_has_the_rules_and_the_index_of_its_repository() {
    let repository = with_tracked_build_output(&[]);
    repository.git(&["worktree", "add", "-q", "../other"]);
    repository.write(".git/info/exclude", "*.tmp\n");
    for path in ["../other/a.tmp", "../other/build/stale.js", "src/a.tmp", "src/a.log"] {
        repository.write(path, "");
    }
    for (root, tracked) in [("../other", "build/kept.js"), ("src", "a/x.ts"), ("build", "kept.js")] {
        let listed = paths_in(&ask(list_files(), on_disk(&repository.root.join(root))));
        assert!(listed.contains(tracked), "{root}");
        // An ignored folder that is named as the root is meant, so all its files count.
        if root != "build" {
            assert_eq!(listed, listed_by_git(&repository, root), "{root}");
        }
    }
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_not_missing() {
    for index in ["--no-sparse-index", "--sparse-index"] {
        let repository = with_tracked_build_output(&[]);
        repository.git(&["sparse-checkout", "set", index, "src/b"]);
        assert!(!repository.root.join("src/a").exists());
        for claim in ["See `src/a/x.ts`.", "See `src/a/x.ts:1`."] {
            let outcome = outcome(&repository.ask(claims_of(claim)));
            assert!(!outcome.starts_with("fail"), "{index} {claim} {outcome}");
        }
        let beyond_the_end = repository.ask(claims_of("See `src/a/x.ts:90`."));
        assert_ne!(beyond_the_end.details["claims"][0]["status"], "confirmed", "{index}");
        assert_eq!(outcome(&repository.ask(claims_of("See `src/b/gone.ts`."))), "fail PATH_NOT_FOUND");
    }
}

#[test]
fn a_damaged_index_tracks_nothing_or_what_it_still_says() {
    let repository = with_tracked_build_output(&[]);
    let mut snapshot = repository.snapshot();
    for version in ["--index-version=2", "--index-version=4"] {
        repository.git(&["update-index", version]);
        let index = std::fs::read(repository.root.join(".git/index")).unwrap();
        for at in 0..index.len() {
            let mut flipped = index.clone();
            flipped[at] ^= 0xff;
            for damaged in [index[..at].to_vec(), flipped] {
                snapshot.set(".git/index", File::Content(damaged)).unwrap();
                let listed = paths_in(&ask(list_files(), ProjectFiles::in_snapshot(&snapshot)));
                assert!(
                    listed.contains("src/a/x.ts") && !listed.contains("build/stale.js"),
                    "{version} at {at}"
                );
            }
        }
    }
}
