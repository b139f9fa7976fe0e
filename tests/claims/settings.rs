//! Version 2 of the settings: overrides for some documents, their base and their kind.

use groundcheck::{Report, Source, Workspace};

use crate::fixes::{applied, fixes};
use crate::support::*;

const MISSING: &str = "error PATH_NOT_FOUND";

fn monorepo(settings: &str) -> Workspace {
    workspace([
        ("groundcheck.json", settings),
        ("package.json", r#"{ "scripts": { "release": "" } }"#),
        ("src/tool.ts", ""),
        ("packages/api/package.json", r#"{ "scripts": { "serve": "" } }"#),
        ("packages/api/src/db.ts", "1\n2\n3\n"),
        ("packages/api/src/routes.ts", ""),
        ("packages/web/src/db.ts", "1\n2\n3\n4\n5\n6\n7\n8\n9\n"),
        ("packages/web/src/view.ts", ""),
    ])
}

fn report(settings: &str, path: &str, text: &str) -> Report {
    groundcheck::check_document(&Source::new(path, text), Some(&monorepo(settings)), None)
}

fn findings(settings: &str, path: &str, text: &str) -> String {
    outcome_at(&monorepo(settings), path, text).0
}

#[test]
fn a_later_override_wins_code_by_code() {
    let settings = r#"{ "version": 2, "severity": { "LINE_OUT_OF_RANGE": "warning" }, "overrides": [
        { "files": "notes/", "severity": { "PATH_NOT_FOUND": "warning", "LINE_OUT_OF_RANGE": "error" } },
        { "files": ["*.draft.md", "/top.md"], "severity": { "PATH_NOT_FOUND": "off" } }] }"#;
    let at = |path| findings(settings, path, "See `src/gone.ts` and `src/tool.ts:40`.");
    assert_eq!(at("a.md"), "error PATH_NOT_FOUND, warning LINE_OUT_OF_RANGE");
    assert_eq!(at("top.md"), "warning LINE_OUT_OF_RANGE");
    assert_eq!(at("notes/a.draft.md"), "error LINE_OUT_OF_RANGE");
    assert!(at("notes/top.md").contains("warning PATH_NOT_FOUND"));
}

#[test]
fn claims_about_an_excluded_file_are_still_checked() {
    assert_eq!(findings(r#"{ "exclude": ["src/"] }"#, "a.md", "See `src/gone.ts`."), MISSING);
    assert_eq!(findings(r#"{ "ignore": ["src/"] }"#, "a.md", "See `src/gone.ts`."), "");
}

const BASES: &str = r#"{ "overrides": [
    { "files": "notes/", "base": "./packages/api/" }, { "files": "notes/all.md", "base": "." }] }"#;

#[test]
fn paths_and_commands_start_from_the_base() {
    for (text, with_base, without) in [
        ("See `src/view.ts`.", MISSING, ""),
        ("See `src/tool.ts`.", MISSING, ""),
        ("See `db.ts:9`.", "error LINE_OUT_OF_RANGE", ""),
        ("See `src/routes.ts` and `../web/src/view.ts`.", "", ""),
        ("See `packages/web/src/db.ts:9`.", "", ""),
        ("See [it](../src/tool.ts).", "", ""),
        ("Run `npm run serve`.", "", "warning SCRIPT_NOT_FOUND"),
        ("Run `npm run release`.", "error SCRIPT_NOT_FOUND", ""),
    ] {
        let found = ["notes/api.md", "notes/all.md"].map(|path| findings(BASES, path, text));
        assert_eq!(found, [with_base, without], "{text}");
    }
    let claims = &report(BASES, "notes/api.md", "See `src/db.ts`.").details["claims"];
    assert_eq!(claims[0]["confirmedBy"], "packages/api/src/db.ts");
}

#[test]
fn a_fix_starts_where_the_path_did() {
    let mended = |text| applied(text, fixes(&report(BASES, "notes/api.md", text))[0]);
    assert_eq!(mended("See `src/route.ts`."), "See `src/routes.ts`.");
    assert_eq!(mended("See `packages/api/src/route.ts`."), "See `packages/api/src/routes.ts`.");
}

#[test]
fn the_kind_takes_the_place_of_the_guess() {
    let text = "See `src/gone.ts`, and [this](gone.md).";
    let as_kind = |kind: &str, path| {
        findings(&format!(r#"{{ "overrides": [{{ "files": "*.md", "kind": "{kind}" }}] }}"#), path, text)
    };
    let both = format!("{MISSING}, {MISSING}");
    assert_eq!(findings("{}", "CHANGELOG.md", text), MISSING);
    assert_eq!(as_kind("internal", "CHANGELOG.md"), both);
    assert_eq!(as_kind("prompt", "CHANGELOG.md"), both);
    assert_eq!(findings("{}", "plan.md", text), both);
    assert!(as_kind("guide", "plan.md").contains("warning PATH_NOT_FOUND"));
    assert_eq!(as_kind("history", "plan.md"), MISSING);
    assert_eq!(as_kind("sample", "plan.md"), "");
}

#[test]
fn each_error_has_its_place() {
    // `^` stands before what is wrong.
    for (marked, words) in [
        (r#"{ "version": ^3 }"#, "1 or 2"),
        (r#"{ "version": ^1, "baseline": "a.json" }"#, "`baseline` is not a key of version 1"),
        (r#"{ "version": ^1, "exclude": [] }"#, "`exclude` is not a key of version 1"),
        (r#"{ "version": ^1, "ownCommit": true }"#, "`ownCommit` is not a key of version 1"),
        (r#"{ "version": ^1, "overrides": [] }"#, "`overrides` is not a key of version 1"),
        (r#"{ "baseline": ^"../a.json" }"#, "stays inside"),
        (r#"{ "exclude": [^"{a"] }"#, "not a glob"),
        (r#"{ "overrides": [^{ "kind": "guide" }] }"#, "files"),
        (r#"{ "overrides": [{ "files": ^"{a" }] }"#, "not a glob"),
        (r#"{ "overrides": [{ "files": "*", "kind": ^"manual" }] }"#, "`guide`"),
        (r#"{ "overrides": [{ "files": "*", "severity": { "PATH": ^"off" } }] }"#, "not a code"),
        (r#"{ "overrides": [{ "files": "*", "base": ^"src/../.." }] }"#, "stays inside"),
        (r#"{ "overrides": [{ "files": "*", "base": ^"/src" }] }"#, "stays inside"),
        (r#"{ "overrides": [{ "files": "*", "base": ^"packages/app" }] }"#, "is not a folder"),
        (r#"{ "overrides": [{ "files": "*", "base": ^"src/tool.ts" }] }"#, "is not a folder"),
    ] {
        let report = report(&marked.replace('^', ""), "a.md", "See `src/gone.ts`.");
        assert_eq!(codes(&report), ["SETTINGS_INVALID"], "{marked}");
        let finding = &report.findings[0];
        let place = finding.location.as_ref().unwrap();
        assert_eq!(place.column as usize, marked.find('^').unwrap() + 1, "{marked}");
        assert!(format!("{} {}", finding.message, finding.help).contains(words), "{marked}: {finding:?}");
    }
}

#[test]
fn version_1_means_what_it_meant() {
    let stored = include_str!("../data/settings-v1.json");
    let text = "See `src/gone.ts` and `vendor/gone.ts`. `src/tool.ts` has 900 lines.\n\nIt is `acme_gone`.";
    for settings in [stored, &stored.replace(r#""version": 1"#, r#""version": 2"#)] {
        assert_eq!(findings(settings, "a.md", text), "error NAME_NOT_FOUND, warning PATH_NOT_FOUND");
    }
}

#[test]
fn the_example_in_the_manual_can_be_used() {
    let (_, rest) = include_str!("../../docs/settings.md").split_once("```json").unwrap();
    let (settings, _) = rest.split_once("```").unwrap();
    assert_eq!(findings(settings, "notes/a.md", "See `src/gone.ts`."), "warning PATH_NOT_FOUND");
}
