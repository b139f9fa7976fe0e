//! Sealing.

use groundcheck::{Report, Verdict, envelope};
use serde_json::{Value, json};

use crate::support::*;

pub(crate) fn seal(payload: &[u8], changes: Value, key: Option<&[u8]>) -> Report {
    let mut options =
        json!({ "file": "out/findings.md", "from": "scout@1.2.0", "to": "builder", "now": NOW });
    options.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    envelope::seal(payload, &serde_json::from_value(options).unwrap(), key, [0xff; 10])
}

pub(crate) fn sealed(payload: &[u8], changes: Value, key: Option<&str>) -> Value {
    seal(payload, changes, key.map(str::as_bytes)).details["envelope"].clone()
}

#[test]
fn a_sealed_payload_verifies_until_any_one_byte_changes() {
    for (key, level) in [(None, "standard"), (Some(KEY), "high")] {
        let envelope = sealed(PAYLOAD.as_bytes(), json!({ "trustLevel": level }), key);
        let mut hand_off = HandOff { envelope, key: key.map(Into::into), ..hand_off() }.strict();
        assert_eq!((hand_off.verify().verdict, hand_off.verify().findings), (Verdict::Pass, vec![]));
        for index in 0..PAYLOAD.len() {
            let mut changed = Vec::from(PAYLOAD);
            changed[index] ^= 1 << (index % 8);
            hand_off = hand_off.file("out/findings.md", changed);
            assert_eq!(outcome(&hand_off.verify()), "INTEGRITY_MISMATCH");
        }
    }
}

#[test]
fn a_reply_stays_in_the_thread_and_goes_back() {
    let first = sealed(b"", json!({}), None);
    assert_eq!(first["message_id"], "01a2310c-0100-7fff-bfff-ffffffffffff");
    let options = json!({ "parent": first.to_string(), "from": null, "to": null, "now": "2026-12-02" });
    let reply = sealed(b"", options, None);
    assert_eq!([&reply["parent_id"], &reply["thread_id"]], [&first["message_id"]; 2]);
    assert_eq!([&reply["from"], &reply["to"]], [&first["to"], &first["from"]]);
    assert!(reply["message_id"].as_str() > first["message_id"].as_str());
}

#[test]
fn nothing_is_sealed_that_a_receiver_would_refuse() {
    for changes in [
        json!({ "from": "Scout" }),
        json!({ "to": null }),
        json!({ "performative": "ESCALATE" }),
        json!({ "trustLevel": "high" }),
        json!({ "method": "md5" }),
        json!({ "file": "a..b.md" }),
        json!({ "handles": ["../a"] }),
        json!({ "tokenBudget": 0 }),
        json!({ "parent": "{}" }),
        json!({ "now": "today" }),
    ] {
        let report = seal(b"a", changes.clone(), None);
        assert_eq!(
            (report.verdict, &report.details["envelope"]),
            (Verdict::Invalid, &Value::Null),
            "{changes}"
        );
    }
}
