//! The form of a record, and the rules that refuse one.

use groundcheck::Verdict;
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn each_limit_from_both_sides() {
    let text = |length: usize| format!("  {}\n", "😀".repeat(length));
    for (member, most) in [("text", 2000), ("why", 2000), ("scope_note", 1000), ("no_code_surface", 500)] {
        let outcome = |length| case([finding(json!({ member: text(length) }))]).outcome();
        assert_eq!(
            [0, 1, most, most + 1].map(outcome),
            ["refused RECORD_SHAPE", "active", "active", "refused RECORD_SHAPE"]
        );
    }
    let option = json!({ "text": "B", "outcome": "proposed" });
    for (member, item, most) in [
        ("evidence", evidence("s1", "it", "states")[0].take(), 20),
        ("adoption", quote("s1", "it"), 5),
        ("options", option, 12),
        ("aliases", json!("a"), 12),
    ] {
        let outcome = |count| case([decision(json!({ member: vec![item.clone(); count] }))]).outcome();
        assert_eq!([most, most + 1].map(outcome), ["active", "refused RECORD_SHAPE"], "{member}");
    }
    let verdict =
        |count| case((0..count).map(|key: u32| finding(json!({ "key": key.to_string() })))).check().verdict;
    assert_eq!([50, 51].map(verdict), [Verdict::Pass, Verdict::Fail]);
    let keyed = |key: &str| case([finding(json!({ "key": key }))]).check().verdict == Verdict::Pass;
    assert_eq!(
        ["0a._/-", &"a".repeat(64), &"a".repeat(65), "A", "-a", "a b"].map(keyed),
        [true, true, false, false, false, false]
    );
}

#[test]
fn faults_of_form_come_together_with_their_paths_and_stop_the_check() {
    let mut unit = finding(json!({ "evidence": [{ "source": "s9", "quote": 1, "rol": "states" }] }));
    unit["why"] = Value::Null;
    let report = case([unit]).record(json!({ "work": [] })).check();
    let paths: Vec<_> =
        report.findings.iter().map(|finding| finding.evidence["path"].as_str().unwrap()).collect();
    assert_eq!(
        paths,
        [
            "units[0].evidence[0].role",
            "units[0].evidence[0].quote",
            "units[0].evidence[0].rol",
            "units[0].why",
            "work"
        ]
    );
}

#[test]
fn refusals() {
    let one = |unit| case([unit]);
    let saved = json!({ "session": "x", "records": [{ "key": "trace:x/a", "kind": "finding", "state": "withdrawn" }] });
    let relayed = |source, words| {
        finding(
            json!({ "evidence": [{ "source": source, "quote": words, "role": "states", "reported_speaker": "Legal" }] }),
        )
    };
    let option = |changes| {
        one(finding(json!({ "options": [with(json!({ "text": "B", "outcome": "rejected" }), changes)] })))
    };
    let condition = json!({ "reconsider_when": "later", "reconsider_quote": quote("s1", OWNER) });
    assert_outcomes([
        (case([finding(json!({})), finding(json!({}))]), "refused duplicateKey"),
        (one(finding(json!({}))).context(saved.clone()), "refused keyAlreadySaved"),
        (one(finding(json!({}))).context(with(saved, json!({ "session": "y" }))), "active"),
        (one(decision(json!({ "stance": null }))), "refused stance"),
        (one(finding(json!({ "stance": "do" }))), "refused stance"),
        (one(decision(json!({ "revisit_when": "May" }))), "refused revisitWhen"),
        (one(decision(json!({ "revisit_when": "May", "stance": "defer" }))), "active"),
        (one(finding(json!({ "adoption": [quote("s9", OWNER)] }))), "refused unknownSource"),
        (one(relayed("s1", OWNER)), "active"),
        (one(relayed("s2", AI)), "refused reportedSpeaker"),
        (one(finding(json!({ "evidence": evidence("s2", AI, "decides") }))), "active"),
        (one(finding(json!({ "evidence": evidence("s1", OWNER, "decides") }))), "refused decides"),
        (option(json!({ "evidence": evidence("s2", AI, "decides") })), "refused decides"),
        (option(condition.clone()), "active"),
        (option(with(condition.clone(), json!({ "outcome": "chosen" }))), "refused reconsider"),
        (option(with(condition, json!({ "reconsider_when": null }))), "refused reconsider"),
        (
            one(finding(
                json!({ "evidence": null, "options": [{ "text": "B", "outcome": "chosen", "evidence": [quote("s1", OWNER)] }] }),
            )),
            "quarantined evidence",
        ),
        (
            one(finding(json!({ "evidence": [], "stance": "do", "answers": ["q"] }))),
            "refused stance evidence unknownTarget",
        ),
    ]);
}

#[test]
fn an_automatic_run_must_bring_something_new() {
    let auto =
        |case: Case| case.context(json!({ "auto": true })).message(1, json!({ "traced_before": true }));
    let definition = json!([{ "name": "n", "type": "text", "label": "N", "description": "N", "quote": quote("s1", OWNER) }]);
    let work =
        json!({ "work": { "key": "w", "title": "T", "goal": "G", "current": "C", "status": "active" } });
    let fresh =
        finding(json!({ "options": [{ "text": "B", "outcome": "chosen", "evidence": [quote("s2", AI)] }] }));
    assert_outcomes([
        (auto(case([fresh.clone()])).record(work.clone()), "active"),
        (
            auto(case([decision(json!({ "adoption": [quote("s2", AI)] }))])),
            "refused nothingNew notInteractive",
        ),
        (auto(case([])).record(work.clone()), "refused nothingNew"),
        (case([]).record(work), ""),
        (auto(case([fresh])).record(json!({ "field_defs": definition })), "refused nothingNew"),
    ]);
}

#[test]
fn what_cannot_be_read_is_invalid() {
    let sound = || case([finding(json!({}))]);
    for (case, code) in [
        (sound().message(2, json!({ "id": "s1" })), "CONVERSATION_INVALID"),
        (sound().message(2, json!({ "role": "user" })), "CONVERSATION_INVALID"),
        (sound().message(2, json!({ "id": "s02" })), "CONVERSATION_INVALID"),
        (sound().context(json!({ "interactiv": true })), "RECORD_CONTEXT_INVALID"),
    ] {
        let report = case.check();
        assert_eq!((report.verdict, &*report.findings[0].code), (Verdict::Invalid, code));
        assert!(report.findings[0].location.is_some());
    }
}
