//! Coverage and mutation reports, in an audit and for ranking lines.

use groundcheck::trace::{Measurements, RankOptions, TestRun, rank_lines};
use groundcheck::{Report, Source, Verdict};
use serde_json::json;

use crate::support::*;

/// Of ten lines and ten branches in the example's file, and of another file that nothing reaches.
fn lcov(lines: usize, branches: usize) -> String {
    let each = |at: usize| {
        format!(
            "DA:{at},{}\nBRDA:{at},0,jump to 1,{}\n",
            u8::from(at <= lines),
            if at <= branches { "2" } else { "-" }
        )
    };
    format!(
        "TN:\nSF:/home/a/shop/src/refund.py\n{}end_of_record\nSF:b.py\nDA:1,0\nend_of_record\n",
        (1..=10).map(each).collect::<String>()
    )
}

fn measured(records: &Records, lcov: Option<&str>, mutants: Option<&str>) -> Report {
    let (lcov, mutants) =
        (lcov.map(|text| Source::new("lcov", text)), mutants.map(|text| Source::new("mutants", text)));
    read(records.text()).audit(
        project(&with_code(CODE)),
        Measurements { lcov: lcov.as_ref(), mutation_report: mutants.as_ref() },
    )
}

#[test]
fn measured_coverage_counts_in_place_of_the_declared() {
    let with = |records: Records, lcov: &str| outcome(&measured(&records, Some(lcov), None));
    assert_eq!(with(modest(), &lcov(10, 10)), "pass PASS");
    assert_eq!(with(modest().without("COVERAGE"), &lcov(8, 7)), "pass PASS");
    assert_eq!(with(modest(), &lcov(9, 10)), "fail ISSUES FIGURE_DIFFERS");
    assert_eq!(with(modest(), &lcov(10, 6)), "fail ISSUES FIGURE_DIFFERS COVERAGE_LOW");
    assert_eq!(
        with(modest().set("COVERAGE", json!({ "statement": 0.5 })), &lcov(10, 10)),
        "pass PASS_WITH_NOTES FIGURE_DIFFERS?"
    );
    assert_eq!(with(modest(), &(lcov(3, 3) + &lcov(10, 10))), "pass PASS");
    for unusable in [
        "<coverage/>",
        "SF:b.py\nDA:1,1\nend_of_record",
        "SF:src/refund.py\nDA:1,1\n",
        "SF:a\nDA:x\nend_of_record",
    ] {
        assert_eq!(with(modest(), unusable), "invalid none MEASUREMENT_INVALID");
    }
}

#[test]
fn measured_kill_rates() {
    let with = |declared: f64, path: &str, statuses: &[&str]| {
        let mutants: Vec<_> = statuses.iter().map(|status| json!({ "status": status })).collect();
        let report = json!({ "files": { path: { "mutants": mutants } } }).to_string();
        codes(&measured(
            &modest().set("PATH_RESULT P1", json!({ "mutation_kill_rate": declared })),
            None,
            Some(&report),
        ))
    };
    let three_of_four = ["Killed", "Killed", "Timeout", "NoCoverage", "CompileError", "Ignored"];
    assert_eq!(with(0.75, "src/refund.py", &three_of_four), "");
    assert_eq!(with(0.9, "src/refund.py", &three_of_four), "FIGURE_DIFFERS REQ_UNCOVERED");
    assert_eq!(with(0.5, "src/refund.py", &["Killed", "Survived"]), "MUTANT_SURVIVED REQ_UNCOVERED");
    assert_eq!(with(1.0, "b.py", &["Killed"]), "MUTATION_MISSING REQ_UNCOVERED");
    assert_eq!(with(1.0, "src/refund.py", &["Dead"]), "MEASUREMENT_INVALID");
}

#[test]
fn ochiai() {
    let run = |lines: &[u32], passed| {
        let hits: String =
            (1..=5).map(|line| format!("DA:{line},{}\n", u8::from(lines.contains(&line)))).collect();
        TestRun { lcov: Source::new("lcov", format!("SF:a.c\n{hits}end_of_record")), passed }
    };
    let tests = [run(&[1, 2, 3], false), run(&[1, 2], false), run(&[1, 4], true), run(&[1], true)];
    let report = rank_lines(&tests, &RankOptions::default());
    let lines = report.details["lines"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {} {:.4}", it["rank"], it["line"], it["score"].as_f64().unwrap()));
    assert_eq!(lines.collect::<Vec<_>>(), ["1 2 1.0000", "2 1 0.7071", "2 3 0.7071"]);
    assert_eq!(rank_lines(&tests[2..], &RankOptions::default()).verdict, Verdict::Invalid);
}

#[test]
fn what_was_not_measured_is_not_covered() {
    let files = workspace(&[("src/refund.py", CODE), ("src/more.py", "a = 1")]);
    let records = honest().set("HEADER", json!({ "target_files": ["src/refund.py", "src/more.py"] }));
    let given = Source::new("lcov", lcov(10, 10));
    let report = read(records.text())
        .audit(project(&files), Measurements { lcov: Some(&given), mutation_report: None });
    assert_eq!((report.verdict, report.count_of("TRACE_NOT_MEASURED")), (Verdict::Inconclusive, 1));
    for count in ["NaN", "-1"] {
        let report = measured(&modest(), Some(&lcov(10, 10).replace(",1\n", &format!(",{count}\n"))), None);
        assert!(codes(&report).contains("COVERAGE_LOW"), "{count}");
    }
}

#[test]
fn a_failed_property_test_counts_unless_none_was_run() {
    let with =
        |applied| modest().set("PATH_RESULT P1", json!({ "pbt_applied": applied, "pbt_passed": false }));
    with(None).gives("fail ISSUES PBT_FAILED REQ_UNCOVERED");
    with(Some(false)).gives("pass PASS");
}
