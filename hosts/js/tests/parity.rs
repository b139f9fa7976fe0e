//! The bindings, run in a browser, against the reports of the native command.
#![cfg(target_arch = "wasm32")]

use groundcheck_js::Check;
use serde_json::{Value, json};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen_test]
fn reports_equal_those_of_the_command() {
    let cases: Vec<Value> = serde_json::from_str(include_str!(env!("PARITY_CASES"))).unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let bytes = serde_json::from_value(case["bytes"].clone()).unwrap();
        let mut check = Check::new();
        let input = json!({ "attachment": check.attach(bytes), "name": "<stdin>" });
        check.start(&json!({ "verb": "checkModel", "input": input, "options": case["options"] }).to_string());
        let report = std::iter::repeat_with(|| check.step()).flatten().next().unwrap();
        assert_eq!(report.parse::<Value>().unwrap(), case["report"], "{}", case["name"]);
    }
}
