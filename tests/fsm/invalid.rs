//! Input that is not a valid model, and input that only looks different from one.

use groundcheck::{Report, Verdict};
use serde_json::json;

use crate::support::*;

const SOUND: &str = include_str!("../../examples/fsm/upload.json");

#[track_caller]
fn faults(report: &Report) -> String {
    assert_eq!(report.verdict, Verdict::Invalid);
    let line = |finding: &groundcheck::Finding| {
        let place = finding.location.as_ref().map(|at| format!("{}:{} ", at.line, at.column));
        format!("{}{} | {}\n", place.unwrap_or_default(), finding.message, finding.help)
    };
    report.findings.iter().map(line).collect()
}

#[test]
fn all_faults_come_at_once_each_with_its_place() {
    insta::assert_snapshot!(faults(&check_bytes(
        r#"{
"schemaVersion": 2, "init": "idle", "tickEvents": [], "colour": "red",
"states": [{ "id": "IDLE", "terminal": "yes" }, { "id": "IDLE" }, { "id": "DONE", "onEntry": [] }],
"variables": [
  { "name": "n", "kind": "int", "init": 0 }, { "name": "on", "kind": "boolean", "init": 0, "max": 5 },
  { "name": "m", "kind": "integer", "init": 4, "max": 3 }, { "name": "k", "kind": "integer", "init": 0.5, "min": 2, "max": 1 },
  { "name": "big", "kind": "integer", "init": 9007199254740992 }],
"transitions": [
  { "form": "IDLE", "event": "", "to": "DOEN", "to": "DONE" },
  { "from": "IDLE", "event": "a", "guard": "n < 3" },
  { "from": "IDLE", "event": "a", "to": "DONE", "guard": { "variable": "on", "op": "<", "value": 2 } },
  { "from": "IDLE", "event": "a", "to": "DONE", "guard": { "all": [{}], "not": {} } },
  { "from": "IDLE", "event": "a", "to": "DONE", "guard": { "any": [{}, { "variable": "bigg", "op": "=", "value": "1" }] } },
  { "from": "IDLE", "event": "a", "to": "DONE", "updates": [{ "variable": "on", "op": "inc" }] }],
"invariants": [
  { "id": "x", "kind": "never-states", "states": ["GONE"] }, { "id": "x", "kind": "never-states", "states": [] },
  { "kind": "never-state" }, { "kind": "var-in-range", "variable": "m", "state": "IDLE" }, {}],
"concurrentPairs": [["a"]], "boundaryChecks": {}, "resourcePairs": [null],
"allow": ["S5_UNHANDLED", "MODEL_INVALID", "SEARCH_INCOMPLETE"]
}"#
    )));
}

#[test]
fn broken_text_is_named_by_place_and_cause() {
    let inputs: &[&[u8]] = &[
        b"",
        b" \n",
        b"[]",
        b"{\"a\": 1,}",
        b"{\"a\": 1\n\"b\": 2}",
        b"{'a': 1}",
        b"{a: 1}",
        b"{\"a\": True}",
        b"{\"a\": 01}",
        b"{\"a\": 1e999}",
        b"{\"a\": \"x\n}",
        b"{\"a\": \"C:\\dir\"}",
        b"{\"a\": \"\t\"}",
        b"{\"a\": [1, 2",
        b"{} {}",
        b"// note\n{}",
        b"My model\n{}",
        "{\u{a0}}".as_bytes(),
        "{“a”: 1}".as_bytes(),
        b"{\n\"caf\xe9\": 1}",
        b"{\0}\0",
        b"\xff\xfe{\0}",
        b"```json\n{}\n```\n```json\n{}\n```",
    ];
    let line =
        |input: &&[u8]| format!("{:?}\n    {}", String::from_utf8_lossy(input), faults(&check_bytes(*input)));
    insta::assert_snapshot!(inputs.iter().map(line).collect::<String>());
}

#[test]
fn one_slip_is_one_finding() {
    for (right, wrong) in [
        ("\"states\"", "\"stats\""),
        ("\"variables\"", "\"vars\": 0, \"variable\""),
        ("{ \"id\": \"IDLE\" }", "\"IDLE\""),
    ] {
        let report = check_bytes(SOUND.replacen(right, wrong, 1));
        assert_eq!(report.findings.len(), 1 + usize::from(wrong.contains(',')), "{}", faults(&report));
    }
}

#[test]
fn annotations_are_accepted_anywhere() {
    let annotated =
        SOUND.replace("{ ", r#"{ "_note": [1], "narrative": {}, "description": "x", "$schema": "s", "#);
    assert_eq!(check_bytes(annotated).verdict, Verdict::Pass);
}

#[test]
fn ordinary_variations_of_a_file_read_alike() {
    let text = include_str!("../../examples/fsm/upload-broken.json");
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
    let same_places: [Vec<u8>; 5] = [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let clean = check_bytes(text);
    same_places.into_iter().for_each(|variant| assert_eq!(check_bytes(variant), clean));

    let mut two_lines_down = clean;
    for at in two_lines_down.findings.iter_mut().filter_map(|finding| finding.location.as_mut()) {
        (at.line, at.end_line) = (at.line + 2, at.end_line + 2);
    }
    let moved = [
        format!("\n\n{text}\n\n"),
        format!("# Modèle\n```json\n{text}```\nThat is all.\n\n```json\n{{\"other\": 1}}\n```\n"),
        format!("[a link](x)\n~~~\n{text}~~~").replace('\n', "\r\n"),
    ];
    moved.into_iter().for_each(|variant| assert_eq!(check_bytes(variant), two_lines_down));
}

#[test]
fn options_that_cannot_be_used_check_nothing() {
    let model = machine(&["A go B!"], json!({}));
    let options = [
        json!({ "only": ["S22"] }),
        json!({ "only": [] }),
        json!({ "only": ["S2"], "skip": ["S2"] }),
        json!({ "only": "S2" }),
        json!({ "maxStates": 0 }),
        json!({ "maxStates": -1 }),
        json!({ "maxState": 5 }),
        json!({ "maxPermutationEvents": 13 }),
    ];
    let line = |options: serde_json::Value| {
        let report = check_with(&model, options.clone());
        assert_eq!(codes(&report), ["OPTION_INVALID"]);
        format!("{options}\n    {}", faults(&report))
    };
    insta::assert_snapshot!(options.into_iter().map(line).collect::<String>());
}

#[test]
fn no_damage_to_a_model_causes_a_panic() {
    const PIECES: &[&str] = &[
        "", "\"", "{", "[", "]", "}", ",", "-1", "null", "true", "9007199254740991", "\\", "é", "\u{1b}",
        "```\n",
    ];
    let mut rng = fastrand::Rng::with_seed(7);
    let mut invalid = 0;
    for _ in 0..4000 {
        let mut bytes = SOUND.as_bytes().to_vec();
        let start = rng.usize(..bytes.len());
        bytes.splice(
            start..bytes.len().min(start + rng.usize(..4)),
            PIECES[rng.usize(..PIECES.len())].bytes(),
        );
        let report = check_bytes(bytes);
        assert!(
            report
                .findings
                .iter()
                .all(|finding| finding.location.is_some() && !finding.message.contains('\u{1b}'))
        );
        invalid += usize::from(report.verdict == Verdict::Invalid);
    }
    assert!(invalid > 3000);
}
