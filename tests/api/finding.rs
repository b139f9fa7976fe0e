//! What the check of a folder takes, and why it skips the rest.

use groundcheck::api::{FoundInputs, SkipReason};
use groundcheck::{Kind, ProjectFiles, Source, Verdict, Workspace, detect};
use serde_json::json;

use crate::support::*;

const MODEL: &str = include_str!("../../examples/fsm/upload.json");
const RECORD: &str = include_str!("../../examples/record/record.json");
const TRACE: &str = include_str!("../../examples/trace/honest.jsonl");
const PROSE: &str = "The pool is in `src/pool.ts`.\n";

fn find(files: &Workspace, folder: &str, exclude: &[&str]) -> FoundInputs {
    let request = json!({ "verb": "findInputs", "path": folder, "exclude": exclude });
    FoundInputs::of(&ask(request, ProjectFiles::in_snapshot(files))).unwrap()
}

fn skipped(found: &FoundInputs, reason: SkipReason) -> Vec<&str> {
    let files = found.skipped.iter().filter(|files| files.reason == reason);
    files.flat_map(|files| &files.paths).map(String::as_str).collect()
}

/// Why a file is skipped in a folder of its own. None if it is checked.
fn reason(path: &str, text: &str) -> Option<SkipReason> {
    let found = find(&workspace(&[(path, text)]), ".", &[]);
    assert_eq!(found.paths.len() as u64 + found.skipped.iter().map(|files| files.count).sum::<u64>(), 1);
    found.skipped.first().map(|files| files.reason)
}

fn check(path: &str, text: &str) -> groundcheck::Report {
    let request = json!({ "verb": "check", "input": { "path": path } });
    ask(request, ProjectFiles::in_snapshot(&workspace(&[(path, text), ("src/main.ts", "")])))
}

fn machine(config: &str) -> String {
    format!("import {{ createMachine }} from 'xstate';\nexport const m = createMachine({config});\n")
}

#[test]
fn documents_of_every_type_are_found_and_checked() {
    for path in [
        "a.MD",
        "a.mdx",
        "a.rst",
        "plan.txt",
        "about.TXT",
        "README",
        ".cursorrules",
        ".windsurfrules",
        ".clinerules",
        ".clinerules/style",
        ".cursor/rules/a.mdc",
        ".roo/rules-code/a.txt",
    ] {
        let text = if path == "a.rst" { PROSE.replace('`', "``") } else { PROSE.to_owned() };
        assert_eq!(reason(path, &text), None, "{path}");
        assert_eq!(outcome(&check(path, &text)), "fail PATH_NOT_FOUND", "{path}");
    }
}

#[test]
fn other_files_are_skipped_with_their_reason() {
    use SkipReason::*;
    for (path, text, expected) in [
        ("requirements-dev.txt", "flask\n", NotADocument),
        ("CMakeLists.txt", PROSE, NotADocument),
        ("tests/input.txt", PROSE, NotADocument),
        ("fruit.txt", "apple\nblood orange\n", NotADocument),
        ("run.txt", "12:00:01 could not open the file a.ts\n", NotADocument),
        ("install", "#!/bin/sh\n", NotADocument),
        ("LICENSE", PROSE, OtherKind),
        ("guide.adoc", PROSE, FormatNotRead),
        ("a.mmd", "flowchart TD\n  A --> B\n", OtherDiagram),
        ("a.mmd", "sequenceDiagram\n  A->>B: hi\n", OtherDiagram),
        ("log.jsonl", include_str!("../../examples/record/session.jsonl"), SessionLog),
    ] {
        assert_eq!(reason(path, text), Some(expected), "{path}");
    }
}

#[test]
fn code_is_checked_if_its_machines_can_be_read() {
    use SkipReason::*;
    let plain = machine("{ initial: 'a', states: { a: { on: { GO: 'b' } }, b: {} } }");
    let other_library = plain.replace("xstate", "@zag-js/core").replace("initial:", "watch: {}, initial:");
    for (path, code, expected) in [
        ("m.ts", plain.clone(), None),
        ("m.ts", plain.replace("GO: 'b'", "GO: 'c'"), None),
        ("m.ts", plain.replace("createMachine(", "\n/* the machine */ createMachine("), None),
        ("m.ts", plain.replace("GO: 'b'", "GO: States.B"), Some(MachineNotReadable)),
        ("m.ts", machine("{ initial: 'a', states: { ...shared } }"), Some(MachineNotReadable)),
        ("m.ts", machine("build()"), Some(MachineNotReadable)),
        ("m.test.ts", plain.clone(), Some(MachineNotOwn)),
        ("dist/m.js", plain.clone(), Some(MachineNotOwn)),
        ("m.ts", other_library, Some(OtherKind)),
        ("m.ts", "export function createMachine(config) { return config.states; }".into(), Some(OtherKind)),
    ] {
        assert_eq!(reason(path, &code), expected, "{code}");
    }
}

#[test]
fn a_damaged_input_is_found_and_invalid() {
    for (path, text, kind) in [
        ("a.fsm.json", String::new(), Kind::Fsm),
        ("A.FSM.JSON", "[]".into(), Kind::Fsm),
        ("a.json", MODEL.replace("\"transitions\"", "\"transition\""), Kind::Fsm),
        ("a.json", MODEL.replace("\"states\"", "\"stats\""), Kind::Fsm),
        ("a.json", MODEL.replacen("\"init\"", "\"initial\"", 1), Kind::Fsm),
        ("a.json", MODEL.replacen(']', "", 1), Kind::Fsm),
        ("a.json", MODEL[..MODEL.find("\"transitions\"").unwrap()].into(), Kind::Fsm),
        ("a.mmd", "stateDigram-v2\n  A --> B\n".into(), Kind::Fsm),
        ("a.mmd", "[*] --> A\nA --> B\n".into(), Kind::Fsm),
        ("a.record.json", String::new(), Kind::Record),
        ("a.json", RECORD.replace("\"units\"", "\"unit\""), Kind::Record),
        ("a.json", RECORD[..RECORD.len() / 2].into(), Kind::Record),
        ("a.envelope.json", String::new(), Kind::Envelope),
    ] {
        assert_eq!(reason(path, &text), None, "{path} {text}");
        let report = check(path, &text);
        assert_eq!((report.kind, report.verdict), (kind, Verdict::Invalid), "{path} {text}");
    }
    assert_eq!(reason("a.trace.jsonl", ""), None);
    assert_eq!(outcome(&check("a.trace.jsonl", "")), "invalid INPUT_UNREADABLE");
    assert_eq!(detect(&Source::new("a.jsonl", &TRACE[20..])), Kind::Trace);
}

#[test]
fn a_misspelt_keyword_is_named() {
    let report = check("a.mmd", "stateDigram-v2\n  A --> B\n");
    assert_eq!(report.findings[0].message, "`stateDigram-v2` is not a kind of diagram");
}

#[test]
fn data_that_shares_our_keys_is_left_alone() {
    for text in [
        r#"{ "states": { "hover": 0.08 }, "transitions": { "fast": "150ms" } }"#,
        "{ // tokens\n \"states\": [\"hover\"], \"transitions\": [\"fade\"], }",
        r#"{ "initial": "x", "states": { "hover": { "value": 1, "type": "opacity" } } }"#,
        r#"{ "units": { "km": "Kilometer" } }"#,
        r#"{ "units": ["px"] }"#,
        r#"{ "units": [{ "kind": "archer", "cost": 3 }] }"#,
        r#"{ "init": "Start", "states": "Staaten", "transitions": "Übergänge" }"#,
        r#"{ "properties": { "init": {}, "states": {}, "transitions": {}, "envelope_version": {} } }"#,
        r#"{ "initial": "a", "states": ["a"], "transitions": [{ "trigger": "go", "source": "a", "dest": "a" }] }"#,
        r#"{ "init": "solid", "transitions": [{ "name": "melt", "from": "solid", "to": "liquid" }] }"#,
        r#"{ "schemaVersion": 1, "init": "npm ci" }"#,
        r#"{"components":[{"type":"HEADER"}]}"#,
        "{\"type\":\"SCHEMA\",\"stream\":\"users\"}\n{\"type\":\"RECORD\"}\n",
        &format!("{{ \"cases\": [{MODEL}, {RECORD}] }}"),
    ] {
        assert_eq!(reason("a.json", text), Some(SkipReason::OtherKind), "{text}");
        assert_eq!(outcome(&check("a.json", text)), "invalid KIND_UNKNOWN", "{text}");
    }
}

#[test]
fn broken_json_does_not_pass_as_prose() {
    assert_eq!(check("a.txt", r#"{ "states": { "a": 1 }, "transitions": "#).verdict, Verdict::Invalid);
}

#[test]
fn a_link_is_checked_unless_its_target_is() {
    let mut files = workspace(&[("docs/AGENTS.md", PROSE), ("plans/plan.md", PROSE)]);
    for (link, target) in [
        ("docs/CLAUDE.md", "AGENTS.md"),
        ("docs/one.md", "../plans/plan.md"),
        ("docs/two.md", "../plans/plan.md"),
        ("docs/plans", "../plans"),
        ("docs/gone.md", "nothing.md"),
    ] {
        files.set_link(link, target).unwrap();
    }
    let found = find(&files, "docs", &[]);
    assert_eq!(found.paths, ["docs/AGENTS.md", "docs/one.md"]);
    assert_eq!(skipped(&found, SkipReason::LinkToChecked), ["docs/CLAUDE.md", "docs/two.md"]);
    assert_eq!(skipped(&found, SkipReason::LinkToFolder), ["docs/plans"]);
    assert_eq!(skipped(&found, SkipReason::LinkOutside), ["docs/gone.md"]);
}

#[test]
fn exclusions_start_at_the_root() {
    let files = workspace(&[
        ("groundcheck.json", r#"{ "ignore": ["docs/a.md"], "exclude": ["docs/b.md"] }"#),
        ("docs/a.md", ""),
        ("docs/b.md", ""),
        ("docs/c.md", ""),
        ("docs/d.md", ""),
    ]);
    let found = find(&files, "docs", &["docs/c.md", "/d.md"]);
    assert_eq!(found.paths, ["docs/d.md"]);
    assert_eq!(skipped(&found, SkipReason::Excluded), ["docs/a.md", "docs/b.md", "docs/c.md"]);
    let request = json!({ "verb": "findInputs", "path": ".", "exclude": ["{a"] });
    assert_eq!(outcome(&ask(request, ProjectFiles::in_snapshot(&files))), "invalid OPTION_INVALID");
}
