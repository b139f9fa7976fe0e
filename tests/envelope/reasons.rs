//! The code that says why a gate is not `ok`.

use groundcheck::envelope::{GateStatus, format_ecl};
use groundcheck::{File, Report};
use serde_json::{Value, json};

use crate::support::*;

fn reason_code(report: &Report, id: &str) -> Value {
    let gates = report.details["gates"].as_array().unwrap();
    gates.iter().find(|gate| gate["id"] == id).expect(id)["reasonCode"].clone()
}

#[test]
fn each_way_to_break_a_gate_has_its_code() {
    let h = hand_off;
    let keyed = || h().sealing(PAYLOAD, Some(KEY));
    let tag = keyed().envelope["integrity"]["value"].clone();
    let v1 = || h().set("envelope_version", "1.2");
    let provenance = json!({
        "methodology_version": "atlas-1.5.1",
        "lateral_consults": [{ "eidolon": "judge", "performative": "DECIDE" }],
    });
    let refusal = h().set("performative", "REFUSE").set("assumptions", json!(["refused: all"]));
    let needs_handle = CONTRACT.replace("context_delta:", "context_delta:\n  required_handles: [brief.md]");
    let rows = [
        ("E-2", "fieldMissing", h().without("objective")),
        ("E-4", "fieldMissing", h().without("performative")),
        ("E-7", "fieldMissing", h().without("edge_origin")),
        ("D-0", "fieldMissing", h().without("context_delta")),
        ("E-9", "fieldUnknown", h().set("own", 1)),
        ("E-8", "fieldInvalid", h().set("trace.tier", "high")),
        ("E-9", "fieldTooNew", v1().graded().strict()),
        ("I-1", "placeholder", h().set("integrity.value", "TODO")),
        ("E-3", "versionTooOld", v1().with(|options| options.min_version = Some("2.0".into()))),
        ("E-3.compat", "versionExpired", v1().with(|options| options.now = Some("2027-05-14".into()))),
        ("E-9", "notUuid", h().set("thread_id", "t1").strict()),
        ("E-9", "consultNotAllowed", h().graded().set("ise.provenance", provenance).strict()),
        (
            "E-9",
            "assumptionMissing",
            h().set("performative", "ESCALATE").set("assumptions", json!([])).strict(),
        ),
        ("E-9", "expectedReplyMissing", refusal.set("expected_response", json!({})).strict()),
        ("I-2", "payloadMissing", h().known("out/findings.md", File::Missing)),
        ("I-2", "payloadRefused", h().known("out/findings.md", File::Refused("is a pipe".into()))),
        ("I-2", "payloadUnread", h().known("out/findings.md", File::Unread)),
        ("I-2", "otherPayload", h().with(|options| options.for_payload = Some("out/other.md".into()))),
        ("I-3", "digestMismatch", h().file("out/findings.md", "other")),
        ("I-3", "hmacMismatch", keyed().file("out/findings.md", "other")),
        ("I-3", "keyMissing", HandOff { key: None, ..keyed() }),
        ("I-3", "methodUnknown", h().set("integrity.method", "md5")),
        ("I-3", "hmacRequired", h().with(|options| options.require_hmac = Some(true))),
        ("I-3", "tagAsDigest", keyed().set("artifact.sha256", tag).strict()),
        ("I-3", "artifactDigestMismatch", h().set("artifact.sha256", "0".repeat(64))),
        // This size and the next count would be right if they wrapped at 32 bits.
        ("I-4", "sizeMismatch", h().set("artifact.size_bytes", (1 << 32) + PAYLOAD.len() as u64)),
        ("D-1", "overBudget", h().set("context_delta.tokens_used", (1_u64 << 32) + 5)),
        ("D-3", "summaryTooLong", h().set("context_delta.summary", "x".repeat(803))),
        ("I-5", "highTrustWithoutHmac", h().high()),
        ("S-3", "highTrustWithoutIse", h().high()),
        ("C-1", "wrongReceiver", h().with(|options| options.receiver = Some("other".into()))),
        ("C-1", "contractsNotGiven", h().with(|options| options.contracts = None)),
        ("C-1", "contractsUnread", h().known("contracts/edge.yaml", File::Unread)),
        ("C-1", "edgeUndeclared", h().set("from.eidolon", "stranger")),
        ("C-3", "notAllowed", h().set("artifact.kind", "plan")),
        ("C-5", "sectionMissing", h().sealing("No heading.", None).strict()),
        ("E-9", "handleMissing", h().file("contracts/edge.yaml", needs_handle).strict()),
    ];
    for (id, expected, hand_off) in rows {
        let report = hand_off.verify();
        assert_eq!(reason_code(&report, id), expected, "{}", messages(&report));
        for gate in details(&report).gates {
            let has_reason = gate.status != GateStatus::Ok;
            assert_eq!((gate.reason.is_some(), gate.reason_code.is_some()), (has_reason, has_reason));
        }
    }
    assert_eq!(reason_code(&h().verify_text("[]"), "E-1"), "notOneObject");
}

#[test]
fn a_gate_that_is_broken_twice_has_the_code_of_its_reason() {
    let changed = hand_off().file("out/findings.md", "other");
    let report = changed.with(|options| options.require_hmac = Some(true)).verify();
    let gate = details(&report).gates.into_iter().find(|gate| gate.id == "I-3").unwrap();
    assert!(gate.reason.unwrap().starts_with("the payload's SHA-256 is "));
    assert_eq!(reason_code(&report, "I-3"), "digestMismatch");
}

#[test]
fn ecl_s_format_has_no_code() {
    let (output, _) = format_ecl(&[hand_off().without("objective").verify()], "out");
    let expected = json!({
        "id": "E-2", "level": "MUST", "name": "required_fields_present", "status": "fail",
        "reason": "objective missing", "target": "out/findings.envelope.json",
    });
    assert_eq!(output.parse::<Value>().unwrap()["results"][1], expected);
}

#[test]
fn a_saved_report_without_codes_is_still_read() {
    let report = hand_off().without("objective").verify();
    let mut saved = json!(report);
    saved["details"]["gates"][1].as_object_mut().unwrap().remove("reasonCode").unwrap();
    let old: Report = serde_json::from_value(saved).unwrap();
    assert_eq!(details(&old).gates[1].reason_code, None);
    assert_eq!(format_ecl(&[old], "out"), format_ecl(&[report], "out"));
}
