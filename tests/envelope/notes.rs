//! What is only noted, and what strict mode makes of it.

use groundcheck::Severity;
use serde_json::json;

use crate::support::*;

#[test]
fn notes_leave_a_pass_and_strict_mode_raises_some() {
    let h = hand_off;
    let contract = |from: &str, to: &str| h().file("contracts/edge.yaml", CONTRACT.replace(from, to));
    let speaking = |word: &str| contract("INFORM", word).set("performative", word);
    let keyed = h().sealing(PAYLOAD, Some(KEY));
    let tag = keyed.envelope["integrity"]["value"].clone();
    let consult = json!({ "methodology_version": "scout-1.0.0", "lateral_consults": [{ "eidolon": "a", "performative": "QUERY" }] });
    let checked = json!({ "fresh_context": true, "checker": "judge", "transcript_access": "none" });
    let rows = [
        ("uuid", h().set("message_id", "msg-17"), "SCHEMA_INVALID"),
        ("digest", keyed.set("artifact.sha256", tag), "INTEGRITY_MISMATCH"),
        ("key", h().sealing(PAYLOAD, Some("short")), "pass"),
        ("trust", contract("artifacts:", "trust_level: high\nartifacts:").graded(), "INTEGRITY_MISMATCH"),
        (
            "section",
            h().sealing("---\n# gaps: 1\n---\n# Summary\n# Gapsless\na.rs:1", None),
            "MISSING_REQUIRED_SECTION",
        ),
        ("anchor", h().sealing("# Summary\n# GAPS (3)\nat 10:30, see https://example.com", None), "pass"),
        ("handle", contract("2000", "2000\n  required_handles: [brief.md]"), "SCHEMA_INVALID"),
        ("performative", speaking("ESCALATE"), "SCHEMA_INVALID"),
        (
            "performative",
            speaking("REFUSE").set("assumptions", json!(["refused: writing"])),
            "SCHEMA_INVALID",
        ),
        ("performative", speaking("ACKNOWLEDGE").sealing(PAYLOAD.repeat(3), None), "pass"),
        ("consult", h().graded().set("ise.provenance", consult), "pass"),
        ("version", h().graded().set("envelope_version", "1.1"), "SCHEMA_INVALID"),
        (
            "version",
            h().graded().set("envelope_version", "2.0").set("ise.verification", checked),
            "SCHEMA_INVALID",
        ),
        ("grade", h().set("ise.assertion_grade", "validated"), "pass"),
        ("grade", h().high().graded().sealing(PAYLOAD, Some(KEY)), "pass"),
    ];
    assert_eq!(h().strict().verify().findings, []);
    for (topic, hand_off, when_strict) in rows {
        let report = hand_off.verify();
        let found: Vec<_> =
            report.findings.iter().map(|note| (note.severity, note.evidence.get("topic"))).collect();
        assert_eq!(found, [(Severity::Info, Some(&json!(topic)))], "{}", messages(&report));
        assert_eq!(
            [outcome(&report), outcome(&hand_off.strict().verify())],
            ["pass", when_strict],
            "{topic}"
        );
    }
}

#[test]
fn the_effective_flags_have_their_defaults() {
    let report = hand_off().graded().set("ise.receiver_authorization.auto_merge", true).verify();
    assert_eq!(
        report.details["authorization"],
        json!({ "autoRoute": true, "autoMerge": true, "autoDeploy": false })
    );
}

#[test]
fn what_is_just_enough_gets_no_note() {
    let checked_by = |checker: &str| {
        let verification = json!({ "fresh_context": true, "checker": checker, "transcript_access": "none" });
        hand_off().set("ise.assertion_grade", "validated").set("ise.verification", verification)
    };
    for enough in [
        hand_off()
            .file("contracts/edge.yaml", CONTRACT.replace("artifacts:", "trust_level: standard\nartifacts:")),
        hand_off().with(|options| options.min_version = Some("2.1".into())),
        hand_off().sealing(PAYLOAD, Some(&KEY[..32])),
        checked_by("judge"),
    ] {
        assert_eq!(enough.verify().findings, []);
    }
    assert!(messages(&checked_by("scout").verify()).contains("no other agent checked it"));
}
