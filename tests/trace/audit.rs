//! Each rule of the audit, from both sides.

use groundcheck::trace::Measurements;
use groundcheck::{Format, Source, Workspace, format_report};
use serde_json::{Value, json};

use crate::support::*;

const SOUND: &str = "pass PASS";

/// What an error about the only path of a requirement comes to.
fn broken(codes: &str) -> String {
    format!("fail ISSUES {codes} REQ_UNCOVERED")
}

fn evidence(fields: Value) -> Records {
    modest().set("PATH_EVIDENCE P2", fields).set("PATH_RESULT P2", json!({ "pass_file_hash": null }))
}

fn result(fields: Value) -> Records {
    modest().set("PATH_RESULT P2", fields)
}

fn failure() -> Value {
    json!({
        "status": "FAIL", "failure_location": "src/refund.py:13", "failure_reason": "day 30 is refused",
        "repro_snippet": "a\nb\nc\nd\ne", "fix_proposal": "use >",
        "propagation": [{ "hop": 1, "file": "src/refund.py", "line": 12, "expected": 5, "actual": "a|b", "valid": false }],
    })
}

fn imagined() -> Records {
    Records::of(VIRTUAL).set("FOOTER", json!({ "status": "V_FAIL" }))
}

#[test]
fn the_examples() {
    honest().gives(SOUND);
    Records::of(VIRTUAL).gives("pass V_PASS");
    let report = audit(include_str!("../../examples/trace/dishonest.jsonl"));
    assert_eq!(
        outcome(&report),
        "fail ISSUES CITATION_NOT_FOUND PASS_WITHOUT_EVIDENCE CITATION_MOVED PASS_WITHOUT_EVIDENCE COUNT_MISMATCH PASS_WITHOUT_EVIDENCE REQ_UNCOVERED VERDICT_OVERSTATED"
    );
    assert_eq!(report.findings[2].evidence["line"], 8);
}

#[test]
fn citations() {
    for file in ["refund.py", "./src\\refund.py", "/home/a/shop/src/refund.py"] {
        evidence(json!({ "file": file })).gives(SOUND);
    }
    for line in [json!(13), json!(17), json!("15-17"), json!("15")] {
        evidence(json!({ "line": line })).gives(SOUND);
    }
    let dropped =
        |fields, code: &str| evidence(fields).gives(&broken(&format!("{code} PASS_WITHOUT_EVIDENCE")));
    dropped(json!({ "line": 12 }), "CITATION_MOVED");
    dropped(json!({ "line": 21 }), "LINE_OUT_OF_RANGE");
    dropped(json!({ "file": "src/refunds.py" }), "PATH_NOT_FOUND");
    dropped(json!({ "file": "../src/../../refunds.py" }), "PATH_NOT_FOUND");
    dropped(json!({ "quoted_code": quote(15, 17).replace("100", "10") }), "CITATION_NOT_FOUND");
    dropped(json!({ "line": 13, "quoted_code": quote(13, 16).replace("100", "10") }), "CITATION_NOT_FOUND");
    dropped(json!({ "quoted_code": null }), "SHORT_QUOTE");
    // Weak evidence is not read again.
    let weak = json!({ "type": "PATH_EVIDENCE", "file": "gone.py", "line": 1, "weight": "◆◆○" });
    result(json!({ "evidence_count": 2, "pass_file_hash": null }))
        .before("PATH_RESULT P2", weak)
        .gives(SOUND);
}

#[test]
fn short_quotes() {
    evidence(json!({ "quoted_code": quote(15, 16) })).gives(&broken("SHORT_QUOTE"));
    evidence(json!({ "line": 14, "quoted_code": quote(14, 16) })).gives(SOUND);
    evidence(json!({ "line": 16, "quoted_code": quote(16, 16).replace(' ', "\n") }))
        .gives(&broken("SHORT_QUOTE"));
    let text = evidence(json!({ "file": "a.py", "line": 1, "quoted_code": "x = 1" }))
        .set("PATH P2", json!({ "branches": ["a.py:1"] }))
        .text();
    let files = workspace(&[("src/refund.py", CODE), ("a.py", "x = 1\n")]);
    assert_eq!(outcome(&read(text).audit(project(&files), Measurements::default())), SOUND);
}

#[test]
fn weights() {
    evidence(json!({ "weight": "◆◆○" }))
        .set("PATH_RESULT P2", json!({ "strong_evidence": 0 }))
        .gives(&broken("PASS_WITHOUT_EVIDENCE"));
    let live = json!({ "mutation_mode": "live" });
    let top = |pbt: bool| {
        let with_rates = ["P1", "P2", "P3", "P4"]
            .iter()
            .fold(evidence(json!({ "weight": "◆◆◆+" })), |records, id| {
                records.set(&format!("PATH_RESULT {id}"), json!({ "mutation_kill_rate": 0.75 }))
            });
        with_rates.set("PATH_RESULT P2", json!({ "pbt_applied": pbt, "pbt_passed": pbt }))
    };
    top(true).set("SCHEMA", live.clone()).gives(SOUND);
    top(true).gives("pass PASS_WITH_NOTES WEIGHT_OVERSTATED?");
    top(false).set("SCHEMA", live).gives("pass PASS_WITH_NOTES WEIGHT_OVERSTATED?");
    let shared = |hash: &str| {
        let same = json!({ "line": 15, "quoted_code": quote(15, 20) });
        evidence(same.clone())
            .set("PATH_EVIDENCE P1", same)
            .set("PATH P1", json!({ "shared_prefix_hash": "a" }))
            .set("PATH P2", json!({ "shared_prefix_hash": hash }))
    };
    shared("b").gives(SOUND);
    shared("a").gives(&broken("PASS_WITHOUT_EVIDENCE"));
}

#[test]
fn evidence_must_tell_paths_apart() {
    evidence(json!({ "line": 7, "quoted_code": quote(7, 9) })).gives(&broken("NOT_DISCRIMINATING"));
    // Neither a wide range nor a cut covers lines that are not quoted.
    evidence(json!({ "line": "7-20", "quoted_code": quote(7, 9) })).gives(&broken("NOT_DISCRIMINATING"));
    evidence(json!({ "line": 7, "quoted_code": format!("{}\n...\n{}", quote(7, 9), quote(17, 17)) }))
        .gives(&broken("NOT_DISCRIMINATING"));
    let all_have = |ids: &[(&str, u32)]| {
        ids.iter().fold(modest(), |records, (id, own)| {
            records.set(
                &format!("PATH {id}"),
                json!({ "branches": ["src/refund.py:16", format!("src/refund.py:{own}")] }),
            )
        })
    };
    all_have(&[("P1", 20), ("P3", 9)]).gives(SOUND);
    all_have(&[("P1", 20), ("P3", 9), ("P4", 13)]).gives(&broken("NOT_DISCRIMINATING"));
    modest().set("PATH P2", json!({ "branches": ["is_opened"] })).gives("pass PASS NOT_DISCRIMINATING~");
}

#[test]
fn mutants_and_property_tests() {
    result(json!({ "mutation_tested": false })).gives(&broken("MUTATION_MISSING"));
    result(json!({ "mutation_outcome": null })).gives(&broken("MUTATION_MISSING"));
    result(json!({ "mutation_outcome": "survived" })).gives(&broken("MUTANT_SURVIVED"));
    result(json!({ "mutation_kill_rate": 0.5 })).gives(SOUND);
    let live = |rate: Value| {
        let others =
            ["P1", "P3", "P4"].iter().fold(result(json!({ "mutation_kill_rate": rate })), |records, id| {
                records.set(&format!("PATH_RESULT {id}"), json!({ "mutation_kill_rate": 1 }))
            });
        others.set("SCHEMA", json!({ "mutation_mode": "hybrid" }))
    };
    live(json!(75)).gives(SOUND);
    live(json!(0.74)).gives(&broken("MUTANT_SURVIVED"));
    live(json!(null)).gives(&broken("MUTATION_MISSING"));
    result(json!({ "pbt_applied": false, "pbt_passed": false })).gives(SOUND);
    result(json!({ "pbt_applied": true, "pbt_passed": false })).gives(&broken("PBT_FAILED"));
    imagined().set("V_PATH_RESULT V2", json!({ "mutations": [1, 2, 3] })).gives("pass V_PASS");
    imagined()
        .set("V_PATH_RESULT V2", json!({ "mutations": [1, 2] }))
        .gives("fail V_ISSUES MUTATION_MISSING REQ_UNCOVERED");
    imagined()
        .set("V_PATH_RESULT V2", json!({ "mutation_outcome": "survived" }))
        .gives("fail V_ISSUES MUTANT_SURVIVED REQ_UNCOVERED");
}

#[test]
fn failures() {
    let failed = |fields| modest().set("PATH_RESULT P4", failure()).set("PATH_RESULT P4", fields);
    failed(json!({})).gives("fail FAIL PATH_FAILED REQ_UNCOVERED");
    let hops = |count: usize| json!({ "propagation": vec![failure()["propagation"][0].clone(); count] });
    failed(hops(8)).gives("fail FAIL PATH_FAILED REQ_UNCOVERED");
    let unreal = json!({ "propagation": [{ "file": "src/refund.py", "line": 90 }] });
    for fields in [
        json!({ "failure_location": null }),
        json!({ "failure_location": "a.py:1" }),
        json!({ "repro_snippet": "" }),
        json!({ "fix_proposal": null }),
        hops(9),
        unreal,
    ] {
        failed(fields).gives("fail FAIL PATH_FAILED FAIL_INCOMPLETE REQ_UNCOVERED");
    }
    for fields in
        [json!({ "repro_snippet": "a\nb\nc\nd" }), json!({ "repro_snippet": "a\n".repeat(16) }), hops(0)]
    {
        failed(fields).gives("fail FAIL PATH_FAILED REQ_UNCOVERED FAIL_INCOMPLETE?");
    }
    result(failure()).gives("fail FAIL_FAST PATH_FAILED REQ_UNCOVERED ORDER? REGRESSION~");
    result(failure())
        .before("PATH_START P3", json!({ "type": "RESUME_START" }))
        .gives("fail FAIL_FAST PATH_FAILED REQ_UNCOVERED REGRESSION~");
    let sketch = json!({ "status": "V_FAIL", "failure_location": "src/credit.py:1", "repro_snippet": null, "fix_proposal": null, "repro_snippet_pseudocode": ["a", "b", "c", "d", "e"], "fix_proposal_to_artifact": "say so" });
    imagined()
        .set("V_PATH_RESULT V3", failure())
        .set("V_PATH_RESULT V3", sketch)
        .gives("fail V_FAIL PATH_FAILED REQ_UNCOVERED");
}

#[test]
fn requirements() {
    modest().set("PATH P2", json!({ "req_id": null })).gives("fail ISSUES REQ_UNCOVERED REQ_MISSING");
    modest().set("HEADER", json!({ "requirements": ["R1", "R9"] })).gives("fail ISSUES REQ_UNCOVERED");
    modest()
        .set("HEADER", json!({ "requirements": ["R9"] }))
        .set("PATH P1", json!({ "req_id": ["R1", "R9"] }))
        .gives(SOUND);
    Records(vec![json!({ "type": "FOOTER", "status": "ISSUES" })]).gives("fail ISSUES NO_PATHS");
}

#[test]
fn killer_and_order() {
    for (id, killer) in [("P1", false), ("P2", true)] {
        modest()
            .set(&format!("PATH {id}"), json!({ "killer": killer }))
            .gives("pass PASS_WITH_NOTES KILLER?");
    }
    let moved =
        |to: &str| modest().set("PATH P1", json!({ "killer": false })).set(to, json!({ "killer": true }));
    moved("PATH P2").gives("pass PASS_WITH_NOTES ORDER?");
    moved("PATH P3").gives("pass PASS_WITH_NOTES KILLER? ORDER?");
    modest()
        .set("PATH P3", json!({ "category": "EDGE" }))
        .set("PATH P4", json!({ "category": "negative" }))
        .gives("pass PASS_WITH_NOTES ORDER?");
}

#[test]
fn coverage() {
    let covering = |statement: Value, branch: Value| {
        modest().set("COVERAGE", json!({ "statement": statement, "branch": branch }))
    };
    covering(json!(80), json!("70%")).gives(SOUND);
    covering(json!(0.799), json!(0.7)).gives("fail ISSUES COVERAGE_LOW");
    covering(json!(0.8), json!(69.9)).gives("fail ISSUES COVERAGE_LOW");
    covering(json!(0.8), json!("much")).gives("pass PASS_WITH_NOTES COVERAGE_MISSING?");
    modest()
        .set("PATH P4", json!({ "category": "BLAST_RADIUS" }))
        .gives("pass PASS_WITH_NOTES CATEGORY_MISSING?");
    let pending = |category: &str| {
        modest().before("FOOTER", json!({ "type": "PATH", "id": "P5", "req_id": "R1", "category": category }))
    };
    pending("BLAST_RADIUS").gives("fail ISSUES PATH_UNRESOLVED");
    pending("EDGE").gives("fail ISSUES PATH_UNRESOLVED COVERAGE_LOW");
    pending("EDGE")
        .set("PATH P3", json!({ "category": "EDGE" }))
        .gives("fail ISSUES PATH_UNRESOLVED CATEGORY_MISSING?");
}

#[test]
fn counts() {
    result(json!({ "evidence_count": 2 })).gives(&broken("COUNT_MISMATCH"));
    result(json!({ "strong_evidence": 0 })).gives(&broken("COUNT_MISMATCH"));
    imagined()
        .set("V_PATH_RESULT V2", json!({ "anchored_count": 2 }))
        .gives("fail V_ISSUES COUNT_MISMATCH REQ_UNCOVERED");
    // What was logged before an interruption counts only if the result says so.
    let start = json!({ "type": "PATH_START", "path_id": "P2" });
    let early = json!({ "type": "PATH_EVIDENCE", "file": "src/refund.py", "line": 1, "quoted_code": "a\nb\nc", "weight": "◆◆◆" });
    let mut twice = modest();
    twice.0.splice(9..9, [start, early]);
    twice.gives(SOUND);
    twice
        .set("PATH_RESULT P2", json!({ "evidence_count": 2, "strong_evidence": 2 }))
        .gives(&broken("CITATION_NOT_FOUND"));
}

#[test]
fn virtual_traces() {
    let from_plan = json!({ "type": "V_PATH_EVIDENCE", "file": "plan.md", "line": 3, "quoted_code": PLAN.lines().skip(2).take(3).collect::<Vec<_>>(), "weight": "◆◆◆" });
    let thin = imagined()
        .before("V_PATH_RESULT V2", from_plan)
        .set("V_PATH_RESULT V2", json!({ "synthetic_count": 2 }));
    thin.gives("fail V_INCONCLUSIVE MOSTLY_IMAGINED");
    thin.set("FOOTER", json!({ "status": "V_INCONCLUSIVE" }))
        .gives("inconclusive V_INCONCLUSIVE MOSTLY_IMAGINED?");
    let unanchored = imagined()
        .without("V_PATH_EVIDENCE V3")
        .set("V_PATH_RESULT V3", json!({ "anchored_count": 0, "pass_file_hash": null }));
    assert_eq!(audit(&unanchored.text()).count_of("TRACE_MOSTLY_IMAGINED"), 3);
    imagined()
        .set("V_PATH_RESULT V3", json!({ "status": "V_INCONCLUSIVE" }))
        .gives("inconclusive V_INCONCLUSIVE PATH_UNRESOLVED? REQ_UNCOVERED?");
    imagined().before("FOOTER", json!({ "type": "V_DRIFT" })).gives("fail V_ISSUES DRIFT");
    imagined().set("FOOTER", json!({ "status": "PASS" })).gives("fail V_PASS VERDICT_OVERSTATED");
    imagined().set("V_PATH V1", json!({ "killer": false })).gives("pass V_PASS_WITH_NOTES KILLER?");
    result(json!({ "type": "V_PATH_RESULT" })).gives(&broken("PATH_UNRESOLVED"));
}

#[test]
fn the_footer() {
    let declaring = |status: &str| {
        result(json!({ "reviewer_disagreement": true })).set("FOOTER", json!({ "status": status }))
    };
    declaring("ISSUES_REVIEW_CONFLICT").gives("fail ISSUES_REVIEW_CONFLICT REVIEW_CONFLICT REQ_UNCOVERED");
    declaring("PASS_WITH_NOTES")
        .gives("fail ISSUES_REVIEW_CONFLICT REVIEW_CONFLICT REQ_UNCOVERED VERDICT_OVERSTATED");
    result(json!({ "reviewer_disagreement": false })).gives(SOUND);
    honest()
        .set("PATH P1", json!({ "killer": null }))
        .gives("pass PASS_WITH_NOTES KILLER? VERDICT_OVERSTATED?");
    honest().set("FOOTER", json!({ "status": "DONE" })).gives("fail PASS VERDICT_OVERSTATED");
    honest().without("FOOTER").gives("inconclusive PASS UNFINISHED?");
    honest()
        .without("FOOTER")
        .without("PATH_RESULT P4")
        .without("COVERAGE")
        .gives("inconclusive ISSUES UNFINISHED?");
    evidence(json!({ "line": 1 }))
        .without("FOOTER")
        .gives("fail ISSUES CITATION_MOVED PASS_WITHOUT_EVIDENCE UNFINISHED?");
    assert_eq!(
        outcome(&audit(&format!("{HONEST}0021:{{\"type\":\"RESUME_START\"}}"))),
        "inconclusive PASS UNFINISHED?"
    );
}

#[test]
fn a_pass_is_about_the_files_as_they_are() {
    let against = |files: &Workspace| outcome(&read(HONEST).audit(project(files), Measurements::default()));
    assert_eq!(
        against(&with_code(&CODE.replace("= 30", "= 3"))),
        "fail ISSUES PASS_VOIDED REQ_UNCOVERED VERDICT_OVERSTATED"
    );
    assert_eq!(
        against(&with_code(&CODE.replace('\n', "\r\n"))),
        "pass PASS_WITH_NOTES STALE? VERDICT_OVERSTATED?"
    );
    assert_eq!(against(&Workspace::partial()), "inconclusive none FILE_NOT_READ?");
}

#[test]
fn the_report_keeps_text_as_text_and_notices_when_its_inputs_change() {
    let records = modest().set("PATH_RESULT P4", failure()).set(
        "PATH_RESULT P4",
        json!({ "repro_snippet": "```\n\u{1b}b\nc\nd\ne", "fix_proposal": "<b>*use*</b> `>`" }),
    );
    let markdown = format_report(
        &audit(&records.set("HEADER", json!({ "task_ref": "a\n---\n`b`", "tier": 2 })).text()),
        Format::Markdown,
        None,
    );
    insta::assert_snapshot!(markdown);
    let check = |files: &Workspace| {
        codes(&groundcheck::check_document(&Source::new("report.md", &*markdown), Some(files), None))
    };
    assert_eq!(
        [with_code(CODE), with_code("pass"), workspace(&[("a.py", "")])].each_ref().map(check),
        ["", "INPUT_CHANGED? CLAIMS_NONE_CHECKED~", "INPUT_CHANGED? CLAIMS_NONE_CHECKED~"]
    );
}

#[test]
fn a_reviewer_may_disagree_in_words_or_numbers() {
    let is_conflict = |noted: &Value| {
        let records = modest().set("PATH_RESULT P2", json!({ "reviewer_disagreement": noted }));
        audit(&records.text()).details["computed"] == "ISSUES_REVIEW_CONFLICT"
    };
    assert_eq!(
        json!(["the fee is wrong", 1, ["a"], { "by": "b" }])
            .as_array()
            .unwrap()
            .iter()
            .find(|noted| !is_conflict(noted)),
        None
    );
    assert_eq!(
        json!(["None", " no", "", 0, [], {}]).as_array().unwrap().iter().find(|noted| is_conflict(noted)),
        None
    );
}

#[test]
fn a_file_that_the_host_will_not_give_lets_no_pass_stand() {
    for file in [groundcheck::File::Refused("is behind a link".into()), groundcheck::File::Unread] {
        let mut files = Workspace::default();
        files.set("src/refund.py", file).unwrap();
        let report = read(HONEST).audit(project(&files), Measurements::default());
        assert_eq!(outcome(&report), "inconclusive none FILE_NOT_READ?");
        assert!(
            !report.details.json().contains(r#""stands":true"#)
                && report.details.json().contains(r#""stands":false"#)
        );
        assert_eq!(read(HONEST).resume(project(&files)).verdict.name(), "inconclusive");
    }
}

#[test]
fn a_pass_without_strong_evidence_is_told_why() {
    let said = |records: Records| {
        let findings = audit(&records.text()).findings;
        findings.into_iter().find(|finding| finding.code == "TRACE_PASS_WITHOUT_EVIDENCE").unwrap().message
    };
    let with = |fields| modest().set("PATH_EVIDENCE P2", fields);
    assert!(said(with(json!({ "quoted_code": "invented()" }))).ends_with("not in the files as it is cited"));
    assert!(said(with(json!({ "weight": "◆○○" }))).ends_with("all its evidence is weak"));
    assert!(said(modest().without("PATH_EVIDENCE P2")).ends_with("it has no evidence"));
}
