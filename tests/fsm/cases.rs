//! Whole models with known results.

use groundcheck::{Severity, Verdict, codes as all_codes, explain};
use serde_json::Value;

use crate::support::*;

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap())
}

fn is_about_models(code: &str) -> bool {
    code.as_bytes()[1].is_ascii_digit()
        || code.starts_with("MODEL_")
        || ["SEARCH_INCOMPLETE", "GUARDS_JUDGED_ON_RUNS"].contains(&code)
}

#[test]
fn model_labelled_cases() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../data/fsm-cases.json")).unwrap();
    assert_eq!(cases.len(), 10);
    for case in cases {
        let (report, expect, name) = (check(&case["model"]), &case["expect"], &case["name"]);
        assert_eq!(report.verdict.name(), expect["verdict"], "{name}");
        strings(&expect["has"])
            .for_each(|code| assert!(codes(&report).contains(&code), "{name} needs {code}"));
        strings(&expect["lacks"])
            .for_each(|code| assert!(!codes(&report).contains(&code), "{name} has {code}"));
        if let Some(length) = expect["pathLength"].as_u64() {
            assert_eq!(
                events(only_finding(&report, "S7_INVARIANT_VIOLATION")).len() as u64,
                length,
                "{name}"
            );
        }
    }
}

#[test]
fn each_code_has_an_example_that_shows_it() {
    // An example that needs several files is a command, which the tests of composition repeat.
    let with_model: Vec<_> = all_codes()
        .filter(|code| is_about_models(code.code) && !code.example.starts_with("groundcheck "))
        .collect();
    assert!(with_model.len() >= 29);
    for code in with_model {
        let report = check_bytes(code.example);
        let finding = report.findings.iter().find(|finding| finding.code == code.code);
        let finding = finding.unwrap_or_else(|| panic!("{} is not among {:?}", code.code, codes(&report)));
        assert!(finding.location.is_some() && !finding.help.is_empty(), "{}", code.code);
        assert_eq!(explain(&code.code.to_lowercase()).unwrap().title, code.title);
    }
}

#[test]
fn examples_are_as_they_describe_themselves() {
    let errors = |text: &str| {
        let findings = check_bytes(text).findings.into_iter();
        findings
            .filter(|finding| finding.severity == Severity::Error)
            .map(|finding| finding.code)
            .collect::<Vec<_>>()
    };
    assert_eq!(check_bytes(include_str!("../../examples/fsm/upload.json")).verdict, Verdict::Pass);
    assert_eq!(errors(include_str!("../../examples/fsm/poll-trap.json")), ["S3_CLOSED_SCC"]);
    assert_eq!(
        errors(include_str!("../../examples/fsm/upload-broken.json")),
        ["A4_TERMINAL_WITH_RESOURCE", "A4_NO_RELEASE_REACHABLE"]
    );
}
