//! What the checks say, where they point, and the rules that random models seldom meet.

use groundcheck::Verdict;
use groundcheck::fsm::Status;
use serde_json::{Value, json};

use crate::support::*;

/// The source text that a finding points at.
fn marked(model: &Value, finding: &groundcheck::Finding) -> Value {
    let (text, at) = (format!("{model:#}"), finding.location.as_ref().unwrap());
    let offset = |line: u32, column: u32| {
        text.lines().take(line as usize - 1).map(|line| line.len() + 1).sum::<usize>() + column as usize - 1
    };
    text[offset(at.line, at.column)..offset(at.end_line, at.end_column)].parse().unwrap()
}

#[test]
fn findings_point_at_their_cause() {
    let model = machine(
        &["A go B [n <= 1] / n += 2", "A go C! [n >= 1]", "A stop D"],
        json!({ "variables": [bounded("n", 1)], "invariants": [{ "kind": "never-states", "states": ["D"] }] }),
    );
    let report = check(&model);
    let place = |code| marked(&model, only_finding(&report, code));
    assert_eq!(place("A5_OVERFLOW"), model["transitions"][0]["updates"][0]);
    assert_eq!(place("S4_NONDETERMINISTIC_GUARDS"), model["transitions"][1]["guard"]);
    assert_eq!(place("S7_INVARIANT_VIOLATION"), model["invariants"][0]);
    assert_eq!(marked(&model, &report.findings[0]), model["states"][1]);
}

#[test]
fn an_overflow_is_counted_and_judged_but_hides_what_follows() {
    let model = machine(
        &["A push B / n += 1", "B go C!", "Z go A"],
        json!({ "variables": [bounded("n", 0)], "invariants": [{ "kind": "never-states", "states": ["B"] }] }),
    );
    let report = check(&model);
    assert_eq!((details(&report).configurations, details(&report).complete), (2, false));
    assert_eq!(events(only_finding(&report, "S7_INVARIANT_VIOLATION")), ["push"]);
    assert_eq!(["S1", "S2", "S3"].map(|id| status(&report, id)), [Status::Inconclusive; 3]);
    assert!(!codes(&report).contains(&"SEARCH_INCOMPLETE"));

    for (hidden, options) in [(json!([]), json!({ "only": ["S2"] })), (json!(["A5", "S7"]), json!({}))] {
        let mut model = model.clone();
        model["allow"] = hidden;
        let report = check_with(&model, options);
        assert_eq!(report.verdict, Verdict::Inconclusive);
        assert_eq!(only_finding(&report, "SEARCH_INCOMPLETE").evidence["limit"], "overflow");
    }
}

#[test]
fn updates_apply_in_order_and_bounds_are_judged_after_the_last() {
    let model = machine(
        &["A go B! / n += 9, n -= 8", "B! again C / n = 1, n += 1"],
        json!({ "variables": [bounded("n", 2)] }),
    );
    let report = check(&model);
    let path = only_finding(&report, "S2_NO_TRANSITIONS").path.as_ref().unwrap();
    assert_eq!(
        json!(path.iter().map(|step| &step.vars).collect::<Vec<_>>()),
        json!([{ "n": 1 }, { "n": 2 }])
    );
    assert_eq!(status(&report, "A5"), Status::Pass);
}

#[test]
fn an_update_with_no_value_adds_one_or_sets_zero() {
    let mut model = machine(
        &["A go B"],
        json!({ "variables": [unbounded("up"), unbounded("down"), { "name": "on", "kind": "boolean", "init": true }] }),
    );
    model["transitions"][0]["updates"] = json!([{ "variable": "up", "op": "inc" }, { "variable": "down", "op": "dec" }, { "variable": "on", "op": "set" }]);
    let report = check(&model);
    assert_eq!(
        json!(report.findings[0].path.as_ref().unwrap()[0].vars),
        json!({ "up": 1, "down": -1, "on": false })
    );
}

#[test]
fn a_path_has_real_values_where_the_search_folds() {
    let model = machine(&["A a B / n += 5", "B b C / n += 5"], json!({ "variables": [unbounded("n")] }));
    let report = check(&model);
    assert_eq!(
        json!(only_finding(&report, "S2_NO_TRANSITIONS").path.as_ref().unwrap()[1].vars),
        json!({ "n": 10 })
    );
}

#[test]
fn races_are_judged_on_unfolded_values() {
    let pair = json!({ "variables": [unbounded("n")], "concurrentPairs": [["a", "b"]] });
    let commuting = machine(&["A a A / n += 1", "A b A / n += 2"], pair.clone());
    assert_eq!(status(&check(&commuting), "A2"), Status::Pass);
    // Both orders end above every constant, and so in the same folded configuration.
    let racing = machine(&["A a B / n += 1", "B b D! / n += 1", "A b C / n += 1", "C a D! / n += 2"], pair);
    assert_eq!(
        only_finding(&check(&racing), "A2_ORDER_DEPENDENT").message,
        "in `A`, `a` then `b` ends in `D!` with `n = 2`, but `b` then `a` ends in `D!` with `n = 3`"
    );
}

#[test]
fn a_race_that_only_some_folded_values_have_is_never_passed() {
    // From `A`, one order sets `n` to 1 and the other keeps it. They agree for the first value that gets there.
    let lines = [
        "I up J / n += 1",
        "J up J / n += 1",
        "J go A",
        "A a B / n = 0, n += 1",
        "B b D!",
        "A b C",
        "C a D!",
    ];
    let report =
        check(&machine(&lines, json!({ "variables": [unbounded("n")], "concurrentPairs": [["a", "b"]] })));
    assert_eq!((report.verdict, status(&report, "A2")), (Verdict::Inconclusive, Status::Inconclusive));
    assert_eq!(only_finding(&report, "SEARCH_INCOMPLETE").evidence["limit"], "folding");
}

#[test]
fn a_recovery_state_makes_a_loop_healthy_and_init_counts_only_if_none_is_marked() {
    let mut model = machine(&["BOOT up RUN", "RUN tick RUN"], json!({}));
    assert_eq!(status(&check(&model), "S3"), Status::Fail);
    model["states"][1]["recovery"] = true.into();
    assert_eq!(status(&check(&model), "S3"), Status::Pass);
    assert_eq!(status(&check(&machine(&["A tick A", "Z go END!"], json!({}))), "S3"), Status::Fail);
}

#[test]
fn twelve_independent_events_are_checked_in_every_order() {
    let lines: Vec<String> = (0..12).map(|index| format!("A e{index} A / n += {index}")).collect();
    let events: Vec<String> = (0..12).map(|index| format!("e{index}")).collect();
    let mut model = machine(
        &Vec::from_iter(lines.iter().map(String::as_str)),
        json!({ "variables": [unbounded("n")], "independentEvents": events }),
    );
    assert_eq!(status(&check(&model), "A3"), Status::Pass);
    model["transitions"][0]["updates"][0]["op"] = "set".into();
    assert_eq!(status(&check(&model), "A3"), Status::Fail);
}

#[test]
fn a3_takes_the_first_events_by_name() {
    let model = machine(&["A z B!", "A b A", "A a A", "A c B!", "B! a A"], json!({}));
    let with = |count: u32| status(&check_with(&model, json!({ "maxPermutationEvents": count })), "A3");
    assert_eq!([with(2), with(3)], [Status::Pass, Status::Fail]);
}

#[test]
fn one_event_can_both_acquire_and_release() {
    let pair =
        json!({ "resourcePairs": [{ "resource": "r", "acquireEvent": "flip", "releaseEvent": "flip" }] });
    assert_eq!(status(&check(&machine(&["A flip B", "B flip C!"], pair.clone())), "A4"), Status::Pass);
    assert_eq!(status(&check(&machine(&["A flip C!"], pair)), "A4"), Status::Fail);
}

#[test]
fn an_unknown_event_rules_out_a_pass_and_has_the_near_name() {
    let report = check(&machine(&["A cancel B!"], json!({ "concurrentPairs": [["cancel", "cancle"]] })));
    assert_eq!(
        (report.verdict, status(&report, "A2"), status(&report, "S2")),
        (Verdict::Inconclusive, Status::Inconclusive, Status::Pass)
    );
    assert!(only_finding(&report, "MODEL_UNKNOWN_EVENT").help.ends_with("Did you mean `cancel`?"));
    let sequence = json!([{ "kind": "sequence", "events": ["pay", "Ship"] }]);
    let verdict = |rest| check(&machine(&["A ship B!", "A pay A"], rest)).verdict;
    assert_eq!(verdict(json!({ "invariants": sequence })), Verdict::Inconclusive);
    assert_eq!(verdict(json!({ "invariants": sequence, "allow": ["MODEL_UNKNOWN_EVENT"] })), Verdict::Pass);
}

#[test]
fn a_list_in_leads_to_means_any_of_its_states() {
    let verdict = |to| {
        let invariants = json!({ "invariants": [{ "kind": "leads-to", "from": "A", "to": to }] });
        check(&machine(&["A accept PAID!", "A refuse DECLINED!"], invariants)).verdict
    };
    assert_eq!(verdict(json!(["PAID!", "DECLINED!"])), Verdict::Pass);
    assert_eq!(verdict(json!(["PAID!"])), Verdict::Fail);
}

#[test]
fn a_missing_release_is_reported_once_and_its_acquire_is_not_offered_as_the_name() {
    let pair =
        json!({ "resourcePairs": [{ "resource": "r", "acquireEvent": "lock", "releaseEvent": "unlock" }] });
    let report = check(&machine(&["A lock B!"], pair));
    assert_eq!(codes(&report), ["A4_NO_RELEASE_EVENT"]);
    assert_eq!(report.findings[0].help, "Add a transition on `unlock`.");
}

#[test]
fn allowed_findings_are_counted_and_not_listed() {
    let report =
        check(&machine(&["A go B", "A stop C"], json!({ "allow": ["S2_NO_TRANSITIONS", "s5", "A1", "A3"] })));
    assert_eq!((report.verdict, codes(&report)), (Verdict::Pass, vec![]));
    assert_eq!(
        report.details["allowed"],
        json!({ "S2_NO_TRANSITIONS": 2, "S5_UNHANDLED_EVENT": 4, "A1_UNHANDLED_EVENT": 4, "A3_ORDER_DEPENDENT": 1 })
    );
}

#[test]
fn only_and_skip_choose_the_checks() {
    let model = machine(&["A go B"], json!({}));
    assert_eq!(details(&check(&model)).checks.len(), 14);
    let report = check_with(&model, json!({ "only": ["s2", "S5"], "skip": ["S5"] }));
    assert_eq!(codes(&report), ["S2_NO_TRANSITIONS"]);
    assert_eq!(details(&report).checks.iter().filter(|check| check.status == Status::Skip).count(), 13);
}

#[test]
fn the_hash_is_that_of_the_model_as_javascript_writes_it() {
    // The digest is from Node: sha256 of JSON.stringify with sorted keys.
    let text = r#"{"transitions":[],"_\ud83d\ude00":1e21,"_\uffff":[1.0,-0,1e-7,"é\n\u007f\u001f"],"states":[{"terminal":true,"id":"A"}],"init":"A","schemaVersion":1}"#;
    assert_eq!(
        details(&check_bytes(text)).model_hash.unwrap(),
        "08ee68c8fb0974427893143131b7a72f9203197490969ac5fc3adbe89ca66d2a"
    );
}

#[test]
fn a_message_says_on_which_side_a_value_is_out() {
    for (update, side) in [("A go B! / n += 5", "above"), ("A go B! / n -= 5", "below")] {
        let range = json!({ "kind": "var-in-range", "variable": "n", "min": -1, "max": 1 });
        let report =
            check(&machine(&[update], json!({ "variables": [unbounded("n")], "invariants": [range] })));
        let message = &only_finding(&report, "S7_INVARIANT_VIOLATION").message;
        assert!(message.contains(side), "{message}");
    }
}
