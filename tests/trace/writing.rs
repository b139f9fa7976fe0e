//! Adding a record.

use groundcheck::{Report, Source, Verdict, Workspace};
use serde_json::json;

use crate::support::*;

fn append(trace: impl Into<Vec<u8>>, record: &str, files: &Workspace) -> Report {
    read(trace).append(&Source::new("record", record), project(files))
}

#[test]
fn a_record_is_kept_as_written_on_one_numbered_line() {
    let text = |trace: &str| {
        append(
            trace,
            "{\n \"z\": [1.50, 12345678901234567890],\n \"type\": \"a \\\" b\\\\\" }",
            &workspace(&[]),
        )
        .details["text"]
            .clone()
    };
    let json = r#"{"z":[1.50,12345678901234567890],"type":"a \" b\\"}"#;
    assert_eq!(text(""), format!("0001:{json}\n"));
    assert_eq!(text("0007:{\"type\":\"A\"}\r\n"), format!("0008:{json}\r\n"));
    assert_eq!(text("0001:{\"type\":\"A\"}\n0002:{\"ty"), format!("\n0003:{json}\n"));
}

#[test]
fn the_hash_is_of_the_cited_files_in_the_order_of_their_paths() {
    let files = workspace(&[("a.txt", "a"), ("b.txt", "bc")]);
    let cite = |file: &str| json!({ "type": "PATH_EVIDENCE", "path_id": 1, "file": file, "line": 1, "weight": "◆○○" });
    let records = [
        cite("b.txt"),
        cite("a.txt"),
        cite("./b.txt"),
        json!({ "type": "PATH_RESULT", "path_id": 1, "status": "PASS", "pass_file_hash": "TODO" }),
    ];
    let result =
        &Records::of(&records.iter().fold(String::new(), |text, record| appended(&text, record, &files))).0
            [3];
    // The SHA-256 of "abc".
    assert_eq!(
        result["pass_file_hash"],
        "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    );
    assert_eq!(result["pass_files"].as_object().unwrap().keys().collect::<Vec<_>>(), ["a.txt", "b.txt"]);
}

#[test]
fn a_result_that_cannot_be_hashed() {
    let result = r#"{"type":"PATH_RESULT","path_id":"P1","status":"PASS","pass_file_hash":"0123456789ab"}"#;
    for files in [with_code(CODE), workspace(&[])] {
        let report = append(HONEST, result, &files);
        assert_eq!(
            (codes(&report), &report.details["line"]),
            ("NO_HASH?".to_owned(), &json!(format!("0021:{result}")))
        );
    }
    let unread = append(HONEST, result, &Workspace::partial());
    assert_eq!((unread.verdict, unread.details["text"].is_null()), (Verdict::Inconclusive, true));
}

#[test]
fn nothing_is_added_for_a_bad_record_or_to_what_is_no_trace() {
    let refusal = |trace: &[u8], record| {
        let report = append(trace, record, &workspace(&[]));
        assert_eq!((report.verdict, report.details["text"].is_null()), (Verdict::Invalid, true));
        report.findings[0].message.clone()
    };
    assert_eq!(refusal(b"", r#"{"type":"PATH_RESULT","status":"PASS"}"#), "the record has no `path_id`");
    assert_eq!(
        refusal(b"", r#"{"type":"A"} {"type":"B"}"#),
        "expected the end of the document, but found `{`"
    );
    assert_eq!(refusal(b"import os\n", r#"{"type":"A"}"#), "no line is a record of a trace");
    assert_eq!(
        refusal(b"\xff\xfe", r#"{"type":"A"}"#),
        "the trace is in UTF-16, and lines are added in UTF-8"
    );
}

#[test]
fn nothing_is_added_where_it_would_not_count() {
    let report =
        append(format!("# Trace\n\n```\n{HONEST}```\n"), r#"{"type":"RESUME_START"}"#, &with_code(CODE));
    assert_eq!((codes(&report), report.details["text"].as_str()), ("INVALID".to_owned(), None));
}
