//! Anchors, commands and aliases, which are at worst left out.

use groundcheck::record::{self, Inputs, Options};
use groundcheck::{File, Verdict, Workspace};
use serde_json::{Value, json};

use crate::support::*;

fn anchored(anchors: impl IntoIterator<Item = Value>) -> Case {
    let all: Vec<Value> = anchors
        .into_iter()
        .map(|changes| with(json!({ "path": "src/a.rs", "role": "evidence" }), changes))
        .collect();
    case([finding(json!({ "anchors": all }))])
}

#[test]
fn a_path_must_be_plain() {
    for path in ["./", "/a", "C:a", "a\\b", "a\tb", "a//b", "././a", "a/../b", "a/"] {
        let case = anchored([json!({ "path": path })]);
        assert_eq!((&*case.outcome(), &case.stored()["anchors"]), ("active path", &json!([])), "{path}");
    }
    assert_eq!(anchored([json!({ "path": "./é/a..b" })]).stored()["anchors"][0]["path"], "é/a..b");
}

#[test]
fn anchors_against_the_tree() {
    let commit = "a".repeat(40);
    let files = json!({ "src/a.rs": "fn open_all() {}\nlet API_KEY=hunter2.xyzzy;", "src/b.rs": null });
    let tree = |anchors: &[Value]| {
        anchored(anchors.to_vec()).context(json!({ "files": files, "commits": { &commit: ["old.rs"] } }))
    };
    let deleted = json!({ "edits": [{ "path": "gone.rs" }] });
    assert_outcomes([
        (tree(&[json!({ "symbol": "open_all" })]), "active"),
        (tree(&[json!({ "symbol": "open" })]), "active symbol"),
        (tree(&[json!({ "symbol": "xyzzy" })]), "active secretSymbol"),
        (tree(&[json!({ "symbol": "API_KEY" })]), "active"),
        (tree(&[json!({ "path": "src/b.rs", "symbol": "x" })]), "active unread"),
        (tree(&[json!({ "path": "src" })]), "active folder"),
        (tree(&[json!({ "path": "gone.rs" })]), "active missing"),
        (anchored([json!({ "path": "gone.rs" })]), "active"),
        (tree(&[json!({ "path": "gone.rs" })]).context(deleted.clone()), "active"),
        (tree(&[json!({ "path": "gone.rs", "role": "applies_to" })]).context(deleted), "active missing"),
        (tree(&[json!({ "path": "old.rs", "commit": commit })]), "active"),
        (tree(&[json!({ "commit": commit })]), "active commit"),
        (tree(&[json!({ "lines": [1, 2] }), json!({ "lines": [1, 3] })]), "active"),
        (tree(&[json!({ "lines": [2, 2] }), json!({ "lines": [2, 1] })]), "active lines repeat"),
        (tree(&[json!({ "symbol": "fn", "lines": [1, 1] }), json!({ "symbol": "fn" })]), "active repeat"),
    ]);
    assert_eq!(tree(&[json!({ "path": "lib/A.rs" })]).check().findings[0].help, "Did you mean `src/a.rs`?");
}

#[test]
fn only_a_symbol_needs_its_file_read() {
    let mut files = Workspace::default();
    files.set("src/a.rs", File::Unread).unwrap();
    let run = |anchor| {
        anchored([anchor]).run(|record, inputs| {
            record::check(record, Inputs { files: Some(&files), ..inputs }, &Options::default())
        })
    };
    assert_eq!(run(json!({})).verdict, Verdict::Pass);
    let report = run(json!({ "symbol": "open" }));
    assert_eq!((report.verdict, report.needs), (Verdict::Inconclusive, vec!["src/a.rs".to_owned()]));
}

#[test]
fn commands_and_aliases() {
    let kept = |member: &str, given: Value| {
        case([finding(json!({ "kind": "dead_end", member: given }))]).stored()[member].clone()
    };
    assert_eq!(
        kept("commands", json!([" npm   i x ", "npm i x", "sort < a > b"])),
        json!(["npm i x", "sort < a > b"])
    );
    let long = format!("a {}", "b".repeat(199));
    for command in [
        "make", "-v x", "a\tb c", "a 'b'", "a b;", "a b|c", "a b&", "ssh <host>", "a [redacted]",
        "mysql -phunter2", &long,
    ] {
        assert_eq!(kept("commands", json!([command])), json!([]), "{command}");
    }
    assert_eq!(
        kept("aliases", json!([" a ", "a", "", "b\u{200b}", "c\n d", "字".repeat(40), "字".repeat(41)])),
        json!(["a", "字".repeat(40)])
    );
}
