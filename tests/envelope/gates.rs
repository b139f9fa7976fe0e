//! Each gate from both sides, and the one code that stands for a failure.

use groundcheck::envelope::{GateStatus, Route};
use groundcheck::{File, Verdict};
use serde_json::json;

use crate::support::*;

#[test]
fn every_gate_holds_and_breaks() {
    let h = hand_off;
    let verified =
        |access: &str| json!({ "fresh_context": true, "checker": "judge", "transcript_access": access });
    let v1 =
        |now: &'static str| h().set("envelope_version", "1.2").with(|options| options.now = Some(now.into()));
    let tokens = |used: u32, budget: u32| {
        h().set("context_delta.tokens_used", used).set("context_delta.token_budget", budget)
    };
    let summary = |bytes| h().set("context_delta.summary", "x".repeat(bytes));
    let flag = |value| h().graded().set("ise.receiver_authorization.auto_merge", value);
    let v2 = || h().set("envelope_version", "2.0");
    let rows = [
        ("E-2", h(), h().without("objective"), "SCHEMA_INVALID"),
        (
            "E-3",
            h().set("envelope_version", "2.0.7"),
            h().set("envelope_version", "2.0.junk"),
            "SCHEMA_INVALID",
        ),
        ("E-3", v2(), v2().with(|options| options.min_version = Some("2.1".into())), "SCHEMA_INVALID"),
        ("E-3.compat", v1("2027-05-13T23:59:59Z"), v1("2027-05-14"), "pass"),
        ("E-3.compat", v1("2027-05-13").strict(), v1("2027-05-14").strict(), "SCHEMA_INVALID"),
        ("E-4", h(), h().set("performative", "propose"), "SCHEMA_INVALID"),
        ("E-5", h(), h().set("to.eidolon", "builder\nBuilder"), "SCHEMA_INVALID"),
        (
            "E-6",
            h().set("artifact.path", "docs/findings.md"),
            h().set("artifact.path", "a..b.md"),
            "SCHEMA_INVALID",
        ),
        ("E-7", h(), h().without("edge_origin"), "pass"),
        ("E-8", h().set("trace.tier", "trance"), h().set("trace.tier", "high"), "SCHEMA_INVALID"),
        ("E-9", h().set("x_own", json!([null])), h().set("own", 1), "SCHEMA_INVALID"),
        (
            "E-9",
            h().set("objective", "😀".repeat(240)),
            h().set("objective", "a".repeat(241)),
            "SCHEMA_INVALID",
        ),
        ("I-1", h(), h().set("integrity.value", "A".repeat(64)), "SCHEMA_INVALID"),
        ("I-2", h(), h().known("out/findings.md", File::Missing), "INTEGRITY_MISMATCH"),
        ("I-3", h(), h().file("out/findings.md", PAYLOAD.replace("48", "49")), "INTEGRITY_MISMATCH"),
        ("I-3", h(), h().set("artifact.sha256", "0".repeat(64)), "INTEGRITY_MISMATCH"),
        ("I-3", h(), h().set("integrity.method", "md5"), "INTEGRITY_MISMATCH"),
        ("I-4", h(), h().set("artifact.size_bytes", 1), "pass"),
        ("I-5", h().high().graded().sealing(PAYLOAD, Some(KEY)), h().high().graded(), "INTEGRITY_MISMATCH"),
        ("I-5", v2(), v2().high().graded(), "pass"),
        ("C-1", h(), h().set("from.eidolon", "stranger"), "UNDECLARED_EDGE"),
        (
            "C-2",
            h().set("performative", "INFORM"),
            h().set("performative", "DECIDE"),
            "PERFORMATIVE_NOT_ALLOWED",
        ),
        ("C-3", h(), h().set("artifact.kind", "plan"), "ARTIFACT_KIND_NOT_ALLOWED"),
        ("C-4", h(), h().set("edge_origin", "composition"), "pass"),
        (
            "C-5",
            h().strict(),
            h().strict().sealing("## Summary\n```\n## Gaps\n```\n", None),
            "MISSING_REQUIRED_SECTION",
        ),
        ("D-0", h(), h().without("context_delta"), "pass"),
        ("D-1", tokens(50, 50), tokens(51, 50), "CONTEXT_OVER_BUDGET"),
        ("D-2", tokens(2000, 9000), tokens(2001, 9000), "CONTEXT_OVER_BUDGET"),
        ("D-3", summary(802), summary(803), "pass"),
        ("S-1", h().graded(), h().set("ise.assertion_grade", "certain"), "SCHEMA_INVALID"),
        ("S-2", flag(json!(true)), flag(json!("true")), "SCHEMA_INVALID"),
        (
            "S-4",
            h().graded().set("ise.verification", verified("none")),
            h().graded().set("ise.verification", verified("full")),
            "SCHEMA_INVALID",
        ),
        (
            "S-3",
            h().high().set("envelope_version", "1.0"),
            h().high().sealing(PAYLOAD, Some(KEY)),
            "SCHEMA_INVALID",
        ),
        ("S-3", v2().high().graded(), v2().high(), "pass"),
    ];
    for (id, sound, broken, expected) in rows {
        let (sound, broken) = (sound.verify(), broken.verify());
        assert_eq!(
            (status(&sound, id), sound.verdict),
            (Some(GateStatus::Ok), Verdict::Pass),
            "{id}: {}",
            messages(&sound)
        );
        let level = if expected == "pass" { GateStatus::Warn } else { GateStatus::Fail };
        assert_eq!((status(&broken, id), &*outcome(&broken)), (Some(level), expected), "{id}");
        assert!(broken.findings.iter().all(|finding| finding.location.is_some()), "{id}");
    }
}

#[test]
fn e1_wants_exactly_one_object() {
    let sound = hand_off().envelope.to_string();
    for text in [sound.clone(), format!("\u{feff}{sound}\r\n"), format!("Here:\n\n```json\n{sound}\n```\n")] {
        assert_eq!(outcome(&hand_off().verify_text(text)), "pass");
    }
    let twice = sound.replace(r#""tier""#, r#""ti\u0065r":"trance","tier""#);
    for text in [String::new(), "[]".into(), sound.repeat(2), sound[1..].into(), twice, "[".repeat(9000)] {
        let report = hand_off().verify_text(text);
        assert_eq!((status(&report, "E-1"), &*outcome(&report)), (Some(GateStatus::Fail), "SCHEMA_INVALID"));
        assert_eq!(details(&report).gates.len(), 1);
        assert_eq!(details(&report).trace_file.unwrap(), ".eidolons/.trace/unknown.jsonl");
    }
}

#[test]
fn the_failure_code_is_the_first_by_priority() {
    type Change = fn(HandOff) -> HandOff;
    let changes: [(&str, Change); 7] = [
        ("MISSING_REQUIRED_SECTION", |it| it.strict().sealing("No heading.", None)),
        ("CONTEXT_OVER_BUDGET", |it| it.set("context_delta.tokens_used", 9000)),
        ("INTEGRITY_MISMATCH", |it| it.file("out/findings.md", "other")),
        ("ARTIFACT_KIND_NOT_ALLOWED", |it| it.set("artifact.kind", "plan")),
        ("PERFORMATIVE_NOT_ALLOWED", |it| it.set("performative", "DECIDE")),
        ("UNDECLARED_EDGE", |it| it.set("to.eidolon", "other")),
        ("SCHEMA_INVALID", |it| it.set("confidence", 2)),
    ];
    changes.into_iter().fold(hand_off(), |before, (code, change)| {
        let after = change(before);
        let details = details(&after.verify());
        assert_eq!(details.event.unwrap().verify_failure_code.unwrap(), code);
        assert!(details.gap.unwrap().starts_with("[GAP] "));
        assert_eq!(
            details.route,
            Some(if code == "INTEGRITY_MISMATCH" { Route::Sender } else { Route::Human })
        );
        assert_eq!(details.authorization, None);
        after
    });
}

#[test]
fn the_event_has_only_the_standard_s_fields() {
    let id = hand_off().envelope["message_id"].clone();
    let expected = json!({
        "ts": NOW, "event": "verify_pass", "message_id": id, "thread_id": id, "from": "scout@1.2.0", "to": "builder@0.9.1",
        "performative": "PROPOSE", "integrity_method": "sha256", "context_tokens": 5, "model": "unknown", "tier": "standard",
    });
    assert_eq!(hand_off().verify().details["event"], expected);
}

#[test]
fn only_a_plain_thread_id_names_a_file() {
    let file = |id: &str| details(&hand_off().set("thread_id", id).verify()).trace_file.unwrap();
    assert_eq!(file("thread_7-a"), ".eidolons/.trace/thread_7-a.jsonl");
    for id in ["../../x", "/etc/x", "a/b", "a\\b", ".hidden", "a\n", "a.b", "é", &"a".repeat(129)] {
        assert_eq!(file(id), ".eidolons/.trace/unknown.jsonl");
    }
}

#[test]
fn every_problem_of_a_stub_is_listed() {
    let stub = r#"{ "envelope_version": 2.1, "performative": "inform", "sender": "Nexus", "integrity": { "method": "sha256", "value": "PARENT_FILLS_SHA" } }"#;
    insta::assert_snapshot!(messages(&hand_off().verify_text(stub)));
}

#[test]
fn the_json_format_is_the_serialised_report() {
    let many = (0..150).fold(hand_off(), |hand_off, key| hand_off.set(&format!("k{key}"), 1));
    for report in [hand_off().verify(), many.verify()] {
        let line = groundcheck::format_report(&report, groundcheck::Format::Json, None);
        assert_eq!(line.parse::<serde_json::Value>().unwrap(), json!(report));
    }
}
