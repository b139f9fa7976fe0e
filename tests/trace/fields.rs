//! Records that say something in an unusual way, or take back what an earlier one said.

use groundcheck::Source;
use groundcheck::trace::Measurements;
use serde_json::{Value, json};

use crate::support::*;

const SOUND: &str = "pass PASS";

fn result(fields: Value) -> Records {
    modest().set("PATH_RESULT P2", fields)
}

#[test]
fn a_later_header_or_schema_changes_only_what_it_gives() {
    let wanting = || modest().set("HEADER", json!({ "requirements": ["R9"] }));
    for later in
        [json!({ "type": "HEADER", "session_id": 2 }), json!({ "type": "HEADER", "requirements": [] })]
    {
        wanting().before("FOOTER", later.clone()).gives("fail ISSUES REQ_UNCOVERED");
        modest().before("FOOTER", later).gives(SOUND);
    }
    let live = || modest().set("SCHEMA", json!({ "mutation_mode": "live" }));
    live().before("FOOTER", json!({ "type": "SCHEMA" })).gives("fail ISSUES MUTATION_MISSING REQ_UNCOVERED");
    live().before("FOOTER", json!({ "type": "SCHEMA", "mutation_mode": "simulated" })).gives(SOUND);
}

#[test]
fn a_field_that_cannot_be_read_is_not_passed_over() {
    let requiring = |requirements| modest().set("HEADER", json!({ "requirements": requirements }));
    requiring(json!([{ "id": "R9", "text": "refunds" }])).gives("fail ISSUES REQ_UNCOVERED");
    requiring(json!([{ "text": "refunds" }])).gives("fail ISSUES FIELD_INVALID");
    requiring(json!({ "R9": "refunds" })).gives("fail ISSUES FIELD_INVALID");
    for fields in [json!({ "pbt_passed": "false" }), json!({ "pbt_passed": 0 }), json!({ "verdict": "fail" })]
    {
        result(fields).gives("fail ISSUES FIELD_INVALID REQ_UNCOVERED");
    }
    result(json!({ "evidence_count": "three" })).gives("pass PASS_WITH_NOTES FIELD_INVALID?");
    result(json!({ "pbt_passed": "N/A", "verdict": "no failure found", "evidence_count": "1" })).gives(SOUND);
}

#[test]
fn a_path_record_can_take_a_pass_back_and_cannot_give_one() {
    let later = |status| json!({ "type": "PATH", "id": "P2", "status": status });
    modest().before("FOOTER", later("FAIL")).gives("fail ISSUES PATH_UNRESOLVED REQ_UNCOVERED COVERAGE_LOW");
    modest().before("FOOTER", later("PASS")).gives(SOUND);
    let unsettled = modest().without("PATH_RESULT P2").before("FOOTER", later("PASS"));
    assert!(states(&resume(unsettled.text())).contains(&"P2 INTERRUPTED traverse".to_owned()));
}

#[test]
fn a_footer_that_declares_less_than_a_pass_is_noted() {
    assert_eq!(audit(&modest().text()).findings[0].code, "TRACE_VERDICT_UNDERSTATED");
    assert!(audit(&honest().text()).findings.is_empty());
}

#[test]
fn targets_and_branches_are_real() {
    let about = |targets| modest().set("HEADER", json!({ "target_files": targets }));
    about(json!(["src/refund.py", "src/gone.py"])).gives("pass PASS_WITH_NOTES PATH_NOT_FOUND?");
    about(json!(["src/", "src/*.py"])).gives(SOUND);
    modest()
        .set("PATH P2", json!({ "branches": ["src/refund.py:1-999"] }))
        .gives("fail ISSUES LINE_OUT_OF_RANGE REQ_UNCOVERED");
}

#[test]
fn the_ends_of_a_strong_quote_are_whole_lines() {
    let code =
        "# check(x)\npub fn f(x) {\n  if not ok(x):\n    log(x)\n    return x - 1  # less\n  if x > 1 {\n";
    let is_confirmed = |line: u32, quote: &str| {
        let cited = json!({ "file": "a.py", "line": line, "quoted_code": quote });
        let files = workspace(&[("src/refund.py", CODE), ("a.py", code)]);
        let trace = read(modest().set("PATH_EVIDENCE P2", cited).text());
        !codes(&trace.audit(project(&files), Measurements::default())).contains("CITATION_NOT_FOUND")
    };
    assert!(!is_confirmed(3, "if not ok(x):\nlog(x)\nreturn x"));
    assert!(!is_confirmed(3, "ok(x):\nlog(x)\nreturn x - 1"));
    assert!(!is_confirmed(1, "check(x)\npub fn f(x) {\nif not ok(x):"));
    assert!(is_confirmed(3, "if not ok(x):\nlog(x)\nreturn x - 1"));
    assert!(is_confirmed(3, "if not ok(x):\nlog(x)\nreturn x ..."));
    assert!(is_confirmed(2, "fn f(x) {\nif not ok(x):\nlog(x)\nreturn x - 1\nif x > 1"));
}

#[test]
fn a_plan_is_no_anchor_although_the_header_does_not_name_it() {
    let lines = PLAN.lines().take(4).collect::<Vec<_>>().join("\n");
    let mut records = Records::of(VIRTUAL).set("HEADER", json!({ "artifact": null }));
    for record in records.0.iter_mut().filter(|record| record["type"] == "V_PATH_EVIDENCE") {
        *record = json!({ "type": "V_PATH_EVIDENCE", "file": "plan.md", "line": 1, "quoted_code": lines, "weight": "◆◆◆" });
    }
    assert_eq!(audit(&records.text()).details["computed"], "V_INCONCLUSIVE");
}

#[test]
fn the_coverage_of_a_namesake_does_not_count() {
    let lcov = Source::new("lcov.info", "SF:old/src/refund.py\nDA:1,1\nend_of_record\n");
    let outcome = |files: &[(&str, &str)]| {
        let measurements = Measurements { lcov: Some(&lcov), mutation_report: None };
        codes(&read(modest().text()).audit(project(&workspace(files)), measurements))
    };
    assert_eq!(outcome(&[("src/refund.py", CODE), ("old/src/refund.py", "")]), "MEASUREMENT_INVALID");
    assert!(!outcome(&[("src/refund.py", CODE)]).contains("MEASUREMENT_INVALID"));
}

#[test]
fn indentation_counts_in_a_python_script_without_an_extension() {
    let script =
        |indent: &str| workspace(&[("run", &format!("#!/usr/bin/env python3\nif a:\n  b()\n{indent}c()\n"))]);
    let records = [
        json!({ "type": "HEADER", "target_files": ["run"] }),
        json!({ "type": "PATH_RESULT", "path_id": "P1", "status": "PASS" }),
    ];
    let trace = records.iter().fold(String::new(), |trace, record| appended(&trace, record, &script("")));
    assert_eq!(states(&read(trace).resume(project(&script("  ")))), ["P1 DECAY_QUEUED traverse"]);
}

#[test]
fn a_pass_without_a_hash_is_explained() {
    let is_explained = |records: Records| {
        groundcheck::outline(&audit(&records.text())).notes.iter().any(|note| note.contains("no hash"))
    };
    assert!(is_explained(result(json!({ "pass_file_hash": null }))));
    assert!(!is_explained(honest()));
}
