//! Requests as JSON, good and bad.

use groundcheck::api::{Run, RunState};
use groundcheck::{Kind, ProjectFiles, Verdict};
use serde_json::json;

use crate::support::*;

const COUNTER: &str = "stateDiagram\n[*] --> A\nA --> A : up [n < 50] / n++\nA --> [*] : stop\n";

#[test]
fn a_bad_request_is_a_report_that_names_the_cause() {
    let model = |rest: &str| format!(r#"{{ "verb": "checkModel", "input": {{ "text": "" }}, {rest} }}"#);
    for (request, kind, words) in [
        (String::new(), Kind::Unknown, "the request cannot be read"),
        ("[]".to_owned(), Kind::Unknown, "not an object with a `verb`"),
        ("[".repeat(100_000), Kind::Unknown, "the request cannot be read"),
        (r#"{ "verb": "checkModle" }"#.to_owned(), Kind::Unknown, "`checkModel`"),
        (model(r#""verb": "check""#), Kind::Unknown, "`verb`"),
        (r#"{ "verb": "checkModel" }"#.to_owned(), Kind::Fsm, "`input`"),
        (model(r#""option": {}"#), Kind::Fsm, "`options`"),
        (model(r#""options": { "maxState": 1 }"#), Kind::Fsm, "`maxStates`"),
        (model(r#""options": { "maxStates": "9" }"#), Kind::Fsm, "`maxStates`"),
        (model(r#""options": { "maxStates": -1 }"#), Kind::Fsm, "`maxStates`"),
        (model(r#""options": []"#), Kind::Fsm, "`options`"),
        (model(r#""before": {}"#), Kind::Fsm, "either `text` or `path`"),
        (model(r#""before": { "text": "", "path": "a" }"#), Kind::Fsm, "either `text` or `path`"),
        (model(r#""before": { "attachment": 7 }"#), Kind::Fsm, "either `text` or `path`"),
        (model(r#""before": { "path": "gone.json" }"#), Kind::Fsm, "`gone.json` does not exist"),
    ] {
        let report = Run::from_json(&request, ProjectFiles::in_snapshot(&workspace(&[]))).finish().report;
        let said = format!("{} {}", report.findings[0].message, report.findings[0].help);
        assert_eq!((report.verdict, report.kind), (Verdict::Invalid, kind), "{said}");
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn null_is_not_given() {
    let plain = json!({ "verb": "checkModel", "input": { "text": COUNTER } });
    let with_nulls = json!({
        "verb": "checkModel",
        "input": { "text": COUNTER, "name": null },
        "before": null,
        "options": { "only": null },
    });
    assert_eq!(json!(ask(with_nulls, ProjectFiles::none())), json!(ask(plain, ProjectFiles::none())));
}

#[test]
fn the_limit_on_configurations_holds_for_a_machine_in_a_document() {
    let document = format!("# Plan\n\nIt counts.\n\n```mermaid\n{COUNTER}```\n");
    for verb in ["check", "checkClaims"] {
        let is_cut_short = |options| {
            let request = json!({ "verb": verb, "input": { "text": document }, "options": options });
            let report = ask(request, ProjectFiles::in_snapshot(&workspace(&[])));
            assert_eq!(report.kind, Kind::Claims);
            report.count_of("SEARCH_INCOMPLETE") > 0
        };
        assert!(is_cut_short(json!({ "maxStates": 5 })), "{verb}");
        assert!(!is_cut_short(json!({})), "{verb}");
    }
}

#[test]
fn a_long_search_tells_its_progress_whichever_verb_started_it() {
    let endless = groundcheck::explain("SEARCH_INCOMPLETE").unwrap().example;
    for verb in ["check", "checkModel"] {
        let request = json!({ "verb": verb, "input": { "text": endless } }).to_string();
        assert!(
            matches!(Run::from_json(&request, ProjectFiles::none()).step(), RunState::Progress(_)),
            "{verb}"
        );
    }
}
