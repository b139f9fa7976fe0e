//! Digests, keys, and where the payload is looked for.

use groundcheck::envelope::find;
use groundcheck::{File, Format, Workspace, format_report};
use serde_json::json;

use crate::seal::seal;
use crate::support::*;

#[test]
fn hmac_gives_the_vectors_of_rfc_4231() {
    let long = "This is a test using a larger than block-size key and a larger than block-size data. The key needs to be hashed before being used by the HMAC algorithm.";
    let vectors: [(Vec<u8>, &[u8], &str); 7] = [
        (vec![0x0b; 20], b"Hi There", "b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7"),
        (
            b"Jefe".into(),
            b"what do ya want for nothing?",
            "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843",
        ),
        (vec![0xaa; 20], &[0xdd; 50], "773ea91e36800e46854db8ebd09181a72959098b3ef8c122d9635514ced565fe"),
        ((1..=25).collect(), &[0xcd; 50], "82558a389a443c0ea4cc819899f2083a85f0faa3e578f8077a2e3ff46729665b"),
        (vec![0x0c; 20], b"Test With Truncation", "a3b6167473100ee06e0c796c2955552b"),
        (
            vec![0xaa; 131],
            b"Test Using Larger Than Block-Size Key - Hash Key First",
            "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54",
        ),
        (
            vec![0xaa; 131],
            long.as_bytes(),
            "9b09ffa71b942fcb27635fbcd5b0e944bfdc63644f0713938a7f51535c3a35e2",
        ),
    ];
    for (key, data, tag) in vectors {
        let report = seal(data, json!({}), Some(&key));
        assert_eq!(&report.details["envelope"]["integrity"]["value"].as_str().unwrap()[..tag.len()], tag);
    }
}

#[test]
fn an_hmac_needs_the_very_key_and_no_report_shows_it() {
    let tag_of_forgery = hand_off().sealing("forged", Some(KEY)).envelope["integrity"]["value"].clone();
    let padded = format!("{KEY}\n");
    for (key, payload) in
        [(None, PAYLOAD), (Some(""), PAYLOAD), (Some(&*padded), PAYLOAD), (Some(KEY), "forged")]
    {
        let hand_off = HandOff { key: key.map(Into::into), ..hand_off().sealing(PAYLOAD, Some(KEY)) };
        let report = hand_off.file("out/findings.md", payload).verify();
        assert_eq!(outcome(&report), "INTEGRITY_MISMATCH");
        let json = format_report(&report, Format::Json, None);
        assert!(!json.contains(KEY) && !json.contains(tag_of_forgery.as_str().unwrap()));
    }
}

#[test]
fn a_receiver_can_refuse_a_downgrade_to_a_plain_digest() {
    let requiring = || hand_off().with(|options| options.require_hmac = Some(true));
    assert_eq!(outcome(&requiring().verify()), "INTEGRITY_MISMATCH");
    assert_eq!(outcome(&requiring().sealing(PAYLOAD, Some(KEY)).verify()), "pass");
}

#[test]
fn a_payload_that_an_editor_changed_fails_with_the_cause() {
    for key in [None, Some(KEY)] {
        for (sent, received, hint) in [
            ("a\nb\n", "a\r\nb\r\n", Some("with LF line ends")),
            ("a\r\nb\r\n", "a\nb\n", Some("with CRLF line ends")),
            ("a\nb\n", "a\nb", Some("with a final newline")),
            ("a\nb", "a\r\nb\r\n", Some("with LF line ends and without its final newline")),
            ("a", "\u{feff}a", Some("without its byte order mark")),
            ("a\n", "b\n", None),
        ] {
            let report = hand_off().sealing(sent, key).file("out/findings.md", received).verify();
            assert_eq!(outcome(&report), "INTEGRITY_MISMATCH");
            assert_eq!(report.findings[0].message.split_once("it would match ").map(|(_, hint)| hint), hint);
        }
    }
}

#[test]
fn a_refused_path_is_never_asked_for() {
    let needs = |path: &str| {
        let hand_off =
            HandOff { files: Workspace::partial(), ..hand_off() }.file("contracts/a.yaml", CONTRACT);
        let report = hand_off.set("artifact.path", path).verify();
        (outcome(&report), report.needs)
    };
    assert_eq!(needs("docs/a.md"), ("inconclusive".into(), vec!["out/a.md".into()]));
    for path in ["", "/etc/passwd", "../a.md", "a/../../b", "a\\b", "C:a", "a\0.md", "a\n.md"] {
        assert_eq!(needs(path), ("SCHEMA_INVALID".into(), vec![]), "{path}");
    }
}

#[test]
fn the_payload_is_looked_for_beside_the_sidecar_then_from_the_root_then_below_the_sidecar() {
    let mut hand_off =
        hand_off().set("artifact.path", "docs/a.md").with(|options| options.root = Some("top".into()));
    for path in ["out/docs/a.md", "top/docs/a.md", "out/a.md"] {
        hand_off = hand_off.file(path, PAYLOAD);
        assert_eq!(details(&hand_off.verify()).payload.unwrap(), path);
    }
}

#[test]
fn an_envelope_does_not_vouch_for_another_file() {
    let asked = |path: &'static str| {
        outcome(&hand_off().with(|options| options.for_payload = Some(path.into())).verify())
    };
    assert_eq!([asked("./out/findings.md"), asked("out/findings.txt")], ["pass", "INTEGRITY_MISMATCH"]);
}

#[test]
fn the_four_names_of_a_sidecar_are_found() {
    let own =
        ["a/x.envelope.json", "a/x.envelope.vigil.json", "a/x.md.envelope.json", "a/x.md.v2.envelope.json"];
    let mut files = Workspace::default();
    for path in own.into_iter().chain([
        "a/x.md",
        "a/x.json",
        "a/xy.envelope.json",
        "a/b/x.envelope.json",
        "ab/x.envelope.json",
    ]) {
        files.set(path, File::Unread).unwrap();
    }
    assert_eq!(find("a/x.md", &files), own);
    assert_eq!(find("a", &files).len(), 6);
    assert!(find("a/z.md", &files).is_empty());
}
