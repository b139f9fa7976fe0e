//! Whole records with known results.

use groundcheck::{Severity, Verdict};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn model_labelled_cases() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../data/record-cases.json")).unwrap();
    assert_eq!(cases.len(), 60);
    for known in cases {
        let context = known.get("context").cloned().unwrap_or(json!({}));
        let report = Case {
            record: known["record"].clone(),
            messages: known["conversation"].clone(),
            context,
            store: None,
        }
        .check();
        let (name, expect) = (&known["name"], &known["expect"]);
        let states = |list: &Value| -> Value {
            list.as_array()
                .unwrap()
                .iter()
                .map(|it| (it["key"].as_str().unwrap(), it["state"].clone()))
                .collect()
        };
        let units = states(&report.details["units"]);
        assert_eq!(
            (&report.details["refused"], &units),
            (&expect["refused"], expect.get("units").unwrap_or(&json!({}))),
            "{name}"
        );
        for (key, state) in expect["records"].as_object().into_iter().flatten() {
            assert_eq!(&states(&report.details["context"]["records"])[key], state, "{name}");
        }
        assert!(expect["warns"] != true || report.count(Severity::Warning) > 0, "{name}");
        let fails = expect["refused"] == true
            || units.as_object().unwrap().values().any(|state| state == "quarantined");
        assert_eq!(report.verdict, if fails { Verdict::Fail } else { Verdict::Pass }, "{name}");
    }
}
