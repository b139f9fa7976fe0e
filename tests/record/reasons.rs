//! The codes that reports give beside their reasons.

use groundcheck::record::{self, ClosedReason, Details, SearchDetails};
use groundcheck::{Format, Report, Source, format_report};
use serde_json::{Value, json};

use crate::support::*;

const VERSION_1: &str = include_str!("../data/records-v1.jsonl");

fn with_old_record(unit: Value, kind: &str, state: &str) -> Case {
    case([unit])
        .context(json!({ "interactive": true, "records": [{ "key": "old", "kind": kind, "state": state }] }))
}

#[test]
fn each_reason_against_a_unit_has_its_code() {
    let quoting = |words| evidence("s1", words, "states")[0].clone();
    let implementation =
        finding(json!({ "kind": "implementation", "anchors": [{ "path": "a.rs", "role": "evidence" }] }));
    let edited = json!({ "edits": [{ "path": "a.rs" }] });
    let link = json!({ "supersedes": "old" });
    for (case, codes) in [
        (case([finding(json!({}))]), vec![]),
        (case([finding(json!({ "evidence": [] }))]), vec!["noEvidence"]),
        (
            case([finding(json!({ "evidence": [quoting("AVIF"), quoting(" ")] }))]),
            vec!["quoteNotFound", "emptyQuote"],
        ),
        (case([decision(json!({ "adoption": [] }))]), vec!["notAdopted"]),
        (case([implementation.clone()]), vec!["noChangedFile"]),
        (case([implementation]).context(edited), vec!["noImplementsEvidence"]),
        (with_old_record(finding(link.clone()), "finding", "quarantined"), vec!["supersedesQuarantined"]),
        (with_old_record(ai_decision(link), "decision", "active"), vec!["supersedesWithoutOwner"]),
    ] {
        let report = case.check();
        let unit = &report.details["units"][0];
        assert_eq!(unit["reasonCodes"], json!(codes));
        assert_eq!(unit["reasons"].as_array().unwrap().len(), codes.len());
    }
}

#[test]
fn a_closed_record_keeps_its_code_when_the_context_is_fed_back() {
    for (link, kind, code, text) in [
        (json!({ "supersedes": "old" }), "finding", "superseded", "superseded by a"),
        (json!({ "answers": ["old"] }), "question", "answered", "answered by a"),
    ] {
        let first = with_old_record(finding(link), kind, "active").check();
        let closed = &first.details["closed"][0];
        assert_eq!([&closed["reasonCode"], &closed["reason"]], [code, text]);
        let context = &first.details["context"];
        for given in [context.clone(), without_codes(context)] {
            assert_eq!(&case([]).context(given).check().details["context"], context);
        }
    }
}

#[test]
fn a_search_gives_codes_for_a_store_that_has_none() {
    let options = serde_json::from_value(json!({ "all": true })).unwrap();
    let report = record::search("PNG", Some(&Source::new("store", VERSION_1)), None, &options);
    let found = SearchDetails::of(&report).unwrap().records;
    let codes: Vec<_> = found.iter().map(|record| (&*record.key, record.reason_code)).collect();
    assert_eq!(codes, [("trace:x/png", Some(ClosedReason::Superseded)), ("trace:x/webp", None)]);
}

#[test]
fn a_report_without_codes_is_still_read() {
    let report = with_old_record(finding(json!({ "supersedes": "old" })), "finding", "active").check();
    let old: Report = serde_json::from_str(&without_codes(&json!(report)).to_string()).unwrap();
    let details = Details::of(&old).unwrap();
    assert_eq!(details.closed[0].reason.as_deref(), Some("superseded by a"));
    assert_eq!(details.closed[0].reason_code, None);
    assert!(format_report(&old, Format::Markdown, None).contains("superseded by `a`"));
}

/// The value as the first release wrote it.
fn without_codes(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_codes).collect(),
        Value::Object(members) => members
            .iter()
            .filter(|(key, _)| !key.starts_with("reasonCode"))
            .map(|(key, member)| (key.clone(), without_codes(member)))
            .collect(),
        other => other.clone(),
    }
}
