//! Numbers that do not fit 32 bits, which is the width of `usize` in WebAssembly. None may wrap or be passed over.

use groundcheck::trace::{PathsOptions, RankOptions, TestRun, plan_paths, rank_lines};
use groundcheck::{Source, Verdict};
use serde_json::json;

use crate::support::*;

const WRAP: u64 = 1 << 32;

#[test]
fn evidence_is_out_of_range_although_it_would_wrap_to_the_right_line() {
    let line = WRAP + 15;
    for written in [json!(line), json!(line.to_string()), json!(format!("{line}-{}", line + 2))] {
        let report = audit(&modest().set("PATH_EVIDENCE P2", json!({ "line": written })).text());
        assert_eq!(outcome(&report), "fail ISSUES LINE_OUT_OF_RANGE PASS_WITHOUT_EVIDENCE REQ_UNCOVERED");
        let evidence = &report.details["audit"]["proofs"][1]["evidence"][0];
        assert_eq!((&evidence["line"], &evidence["actual"]), (&json!(line), &json!(null)));
    }
}

#[test]
fn evidence_on_a_line_that_javascript_would_round_is_a_bad_record() {
    let report = resume(honest().set("PATH_EVIDENCE P2", json!({ "line": "9007199254740993" })).text());
    assert_eq!(codes(&report), "BAD_LINE");
}

#[test]
fn a_branch_is_out_of_range() {
    for lines in ["4294967311", "15-4294967313", "99999999999999999999999"] {
        let branches = json!({ "branches": [format!("src/refund.py:{lines}")] });
        let report = audit(&modest().set("PATH P2", branches).text());
        assert_eq!(
            (report.verdict, &*report.findings[0].code),
            (Verdict::Fail, "LINE_OUT_OF_RANGE"),
            "{lines}"
        );
    }
}

#[test]
fn the_place_of_a_failure_is_not_in_the_file() {
    let failure = json!({ "status": "FAIL", "failure_location": "src/refund.py:4294967297" });
    let report = audit(&modest().set("PATH_RESULT P4", failure).text());
    let expected = "the failure of `P4` is at line 4294967297 of `src/refund.py`, which has 20 lines";
    assert!(report.findings.iter().any(|finding| finding.message == expected), "{:?}", report.findings);
}

#[test]
fn a_version_is_too_new() {
    let report = resume(honest().set("SCHEMA", json!({ "version": "4294967298.1" })).text());
    assert_eq!(report.verdict, Verdict::Invalid);
}

#[test]
fn records_are_numbered_on() {
    assert_eq!(resume("4294967297:{\"type\":\"HEADER\"}\n").details["nextSeq"], WRAP + 2);
}

#[test]
fn a_tier_has_the_default_budget() {
    let mut options = PathsOptions::default();
    options.tier = Some(WRAP + 1);
    assert_eq!(
        plan_paths(&Source::new("graph", r#"{"edges": [["a", "b"]]}"#), &options).details["budget"],
        30
    );
}

#[test]
fn top_lists_every_line() {
    let lcov = Source::new("lcov.info", "SF:a.py\nDA:1,1\nDA:2,4294967296\nend_of_record\n");
    let mut options = RankOptions::default();
    options.top = Some(WRAP + 1);
    let report = rank_lines(&[TestRun { lcov, passed: false }], &options);
    assert_eq!(report.details["lines"].as_array().unwrap().len(), 2);
}
