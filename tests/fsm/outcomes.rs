//! How a check's outcome becomes its status and the verdict.

use groundcheck::Verdict;
use groundcheck::fsm::Status;
use serde_json::{Value, json};

use crate::support::*;
use crate::{random, small};

/// A counter to 100, with a dead end and a forbidden state that are one step from the start.
fn counter(allow: &[&str]) -> Value {
    machine(
        &["A up A [n < 100] / n += 1", "A up A", "A fail STUCK"],
        json!({
            "variables": [bounded("n", 100)],
            "invariants": [{ "kind": "never-states", "states": ["STUCK"] }],
            "allow": allow,
        }),
    )
}

#[test]
fn a_violated_check_still_says_that_it_was_cut_short() {
    let report = check_with(&counter(&[]), json!({ "maxStates": 10, "only": ["S2", "S7"] }));
    assert_eq!(["S2", "S7"].map(|id| status(&report, id)), [Status::Fail; 2]);
    // There may be more deadlocks, but the only invariant is refuted for good.
    assert_eq!(only_finding(&report, "SEARCH_INCOMPLETE").evidence["checks"], json!(["S2"]));
}

#[test]
fn a_check_with_only_warnings_that_was_cut_short_rules_out_a_pass() {
    let model = machine(
        &["A up A [n < 100] / n += 1", "A up B", "B back A"],
        json!({ "variables": [bounded("n", 100)] }),
    );
    let within = |limit: u64| {
        let report = check_with(&model, json!({ "maxStates": limit, "only": ["A1"] }));
        (status(&report, "A1"), report.verdict)
    };
    assert_eq!(within(10), (Status::Fail, Verdict::Inconclusive));
    assert_eq!(within(1000), (Status::Fail, Verdict::Pass));
}

#[test]
fn an_allowed_finding_is_no_violation_and_no_proof() {
    let within = |limit: u64| {
        let report = check_with(&counter(&["S2"]), json!({ "maxStates": limit, "only": ["S2"] }));
        assert_eq!(details(&report).allowed["S2_NO_TRANSITIONS"], 1);
        (status(&report, "S2"), report.verdict)
    };
    assert_eq!(within(10), (Status::Inconclusive, Verdict::Inconclusive));
    assert_eq!(within(1000), (Status::Pass, Verdict::Pass));
}

#[test]
fn under_any_limit_a_check_fails_by_its_own_findings_and_passes_only_if_it_would_with_none() {
    for seed in seeds(400) {
        let with_all_invariants = small::model(seed);
        let changed = small::changed(&with_all_invariants, seed);
        let inputs = [
            (random::model(seed), random::model(seed)),
            (with_all_invariants.clone(), with_all_invariants.clone()),
            (with_all_invariants, changed),
        ];
        for (before, after) in inputs {
            let [before, after] = [before, after].map(|model| model.to_string());
            let unlimited = compare(&before, &after, json!({}));
            for limit in [
                json!({ "maxStates": 2 }),
                json!({ "maxStates": 5 }),
                json!({ "maxMemory": 1 }),
                json!({ "maxMemory": 2048 }),
            ] {
                let report = compare(&before, &after, limit.clone());
                for check in details(&report).checks {
                    let context = format!("seed {seed}, {limit}, {}", check.id);
                    let has_finding =
                        codes(&report).iter().any(|code| code.split('_').next() == Some(&check.id));
                    assert_eq!(check.status == Status::Fail, has_finding, "{context}");
                    if check.status == Status::Pass {
                        assert_ne!(status(&unlimited, &check.id), Status::Fail, "{context}");
                    }
                    if check.status == Status::Inconclusive {
                        assert_ne!(report.verdict, Verdict::Pass, "{context}");
                    }
                }
            }
        }
    }
}
