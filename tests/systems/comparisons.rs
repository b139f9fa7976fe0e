//! Systems before and after a refactoring.

use groundcheck::{Report, Verdict};
use serde_json::{Value, json};

use crate::written::*;

fn compare(before: &Value, after: &Value, options: Value) -> Report {
    request(after, json!({ "before": input("before.json", before), "options": options }))
}

fn differences(report: &Report) -> Vec<&str> {
    report.findings.iter().map(|finding| finding.code.as_str()).filter(|code| code.starts_with('D')).collect()
}

fn pipeline(consumer: &[&str], rest: Value) -> Value {
    let machines = [machine("Producer", &["Idle -> Done! : make / c!"]), machine("Consumer", consumer)];
    system(&machines, with(json!({ "channels": [{ "name": "c", "capacity": 1 }] }), rest))
}

const CONSUMER: [&str; 3] = ["Idle -> Got : c?", "Got -> Used! : use", "Got -> Dropped! : drop"];

#[test]
fn a_system_can_stand_for_one_machine_since_its_messages_are_invisible() {
    let step = |from: &str, event: &str, to: &str| json!({ "from": from, "event": event, "to": to });
    let single = json!({
        "schemaVersion": 1, "init": "New",
        "states": [{ "id": "New" }, { "id": "Got" }, { "id": "Used", "terminal": true }, { "id": "Dropped", "terminal": true }],
        "transitions": [step("New", "make", "Got"), step("Got", "use", "Used"), step("Got", "drop", "Dropped")],
    });
    let report = compare(&single, &pipeline(&CONSUMER, json!({})), json!({}));
    assert_eq!((report.verdict, differences(&report)), (Verdict::Pass, vec![]));
    let lossy = pipeline(&CONSUMER[..2], json!({}));
    assert_eq!(
        only(&compare(&single, &lossy, json!({})), "D1_BEHAVIOR_LOST").evidence["events"],
        json!(["make", "drop"])
    );
}

#[test]
fn an_outcome_is_a_combination_of_terminal_states() {
    let before = pipeline(&CONSUMER, json!({}));
    let swapped = pipeline(&["Idle -> Got : c?", "Got -> Dropped! : use", "Got -> Used! : drop"], json!({}));
    let report = compare(&before, &swapped, json!({}));
    assert_eq!(differences(&report), ["D1_OUTCOME_CHANGED"; 2]);
    assert_eq!(report.findings[0].evidence["state"], "Producer.Done & Consumer.Used");
    let mapping = json!({ "stateMapping": { "Consumer.Used": "Consumer.Dropped", "Dropped": "Used" } });
    assert_eq!(compare(&before, &swapped, mapping).verdict, Verdict::Pass);
}

#[test]
fn invariants_and_deadlocks_are_compared_by_name() {
    let invariant = json!({ "invariants": [{ "id": "made", "kind": "always", "holds": "in(Consumer.Got) + len(c) <= in(Producer.Done)" }] });
    let before = pipeline(&CONSUMER, invariant);
    let mut reordered = pipeline(&CONSUMER, json!({}));
    reordered["machines"].as_array_mut().unwrap().reverse();
    assert_eq!(differences(&compare(&before, &reordered, json!({}))), [""; 0]);
    let eager = pipeline(&["Idle -> Got", CONSUMER[1], CONSUMER[2]], json!({}));
    assert_eq!(differences(&compare(&before, &eager, json!({}))), ["D2_INVARIANT_LOST", "D3_BEHAVIOR_ADDED"]);
    let stuck = pipeline(&["Idle -> Got : c?", CONSUMER[1], "Got -> Dropped : drop"], json!({}));
    assert_eq!(
        only(&compare(&before, &stuck, json!({})), "D4_NEW_DEADLOCK").evidence["state"],
        "Producer.Done & Consumer.Dropped"
    );
    assert_eq!(differences(&compare(&stuck, &stuck, json!({}))), [""; 0]);
}
