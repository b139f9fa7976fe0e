//! Event logs as people save them, and as they break.

use groundcheck::Verdict;
use serde_json::json;

use crate::replay::{ORDER, faults, replay, replay_in_pieces, totals};

const JSON_LINES: &str = r#"{"id": "é😀", "event": "check out", "tags": [{"event": "ship"}], "at": -1.5e3}

{"note": {}, "id": "\u00e9\ud83d\ude00", "event": "p\u0061y", "more": {"event": "x", "ok": true}}
{"id": 9007199254740993, "event": "check out", "state": null}
{"id": 9007199254740992, "event": "pay"}
"#;
const CSV: &str =
    "Case ID,Activity,note\né😀,check out,\"one, \"\"two\"\"\nthree\"\n\"é😀\",pay,\n7,pay,5\" wide\n";

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

#[test]
fn neither_the_way_of_saving_nor_the_pieces_change_the_report() {
    for log in [JSON_LINES, CSV, &CSV.replace(',', ";"), &CSV.replace(',', "\t"), &CSV.replace(',', "|")] {
        let clean = replay(ORDER, log, json!({}));
        assert_eq!(faults(&clean), "NOT_ALLOWED:5", "{log}");
        let saved = [
            format!("\u{feff}{log}").into_bytes(),
            log.replace('\n', "\r\n").into_bytes(),
            log.replace('\n', "\r").into_bytes(),
            log.replace('\n', "  \n").into_bytes(),
            log.trim_end_matches('\n').into(),
            utf16(&log.replace('\n', "\r\n"), u16::to_le_bytes),
            utf16(log, u16::to_be_bytes),
        ];
        for bytes in saved {
            for length in [1, 2, 3, 7, usize::MAX] {
                assert_eq!(replay_in_pieces(ORDER, &bytes, json!({}), length), clean, "{bytes:?}");
            }
        }
    }
}

#[test]
fn joined_files_and_what_spreadsheets_add_are_read() {
    let report = replay(ORDER, "sep=;\nid;event\na;check out\n;\n\u{feff}id;event\na;pay;\n", json!({}));
    assert_eq!((report.verdict, totals(&report).events), (Verdict::Pass, 2));
}

#[test]
fn a_title_above_the_header_is_skipped_and_a_fence_is_nothing() {
    let report =
        replay(ORDER, "```csv\nOrders, March\n\n# exported\nid;event\na;check out\n```\n", json!({}));
    assert_eq!((report.verdict, totals(&report).events, totals(&report).skipped), (Verdict::Pass, 1, 2));
    assert_eq!(faults(&replay(ORDER, "```json\n{\"event\":\"check out\"}\n```", json!({}))), "");
}

#[test]
fn a_damaged_line_is_named_and_rules_out_pass() {
    let deep = format!("{}1{}\n", r#"{"a":"#.repeat(100), "}".repeat(100));
    let long = format!("{{\"note\":\"{}\"}}\n", "x".repeat(16 << 20));
    let in_json = [
        "Listening on port 80\n",
        "{\"id\":1,\"event\":\"pa",
        "{\"id\":1,\"event\":\"pay\"}{\"id\":1,\"event\":\"pay\"}\n",
        "{\"id\":1,\"event\":\"ship\",\"event\":\"pay\"}\n",
        "{\"id\":1,\"event\":{\"type\":\"pay\"}}\n",
        "{\"id\":1,\"event\":[\"pay\"]}\n",
        "{\"event\":\"pay\"}\n",
        &deep,
        &long,
    ];
    let in_csv =
        ["1\n", "1,pay,x\n", "1", "1,pa", "1,", ",pay\n", "1,\"pay\n1,ship\n", "1,\"pay\n1,\"ship\"\n"];
    let logs = in_json.map(|line| format!("\n{{\"id\":1,\"event\":\"check out\"}}\n{line}")).into_iter();
    for log in logs.chain(in_csv.map(|line| format!("id,event\n1,check out\n{line}"))) {
        let report = replay(ORDER, &log, json!({}));
        assert_eq!(
            (report.verdict, &*faults(&report)),
            (Verdict::Inconclusive, "LINE_DAMAGED:3"),
            "{log:.200}"
        );
    }
}

#[test]
fn a_damaged_line_explains_one_missing_step() {
    let report = replay(ORDER, "id,event\n?\na,pay\n", json!({}));
    assert_eq!((report.verdict, &*faults(&report)), (Verdict::Inconclusive, "LINE_DAMAGED:2 NOT_ALLOWED:3"));
    for log in ["id,event\n?\na,ship\n", "id,event\n?\na,pay\nb,pay\n", "id,event\n?\na,check out\na,ship\n"]
    {
        assert_eq!(replay(ORDER, log, json!({})).verdict, Verdict::Fail, "{log}");
    }
}

#[test]
fn lines_that_are_no_events_are_counted() {
    let log =
        "> node shop.js\n{\"msg\":\"up\"}\n{\"event\":\"booted\"}\n{\"id\":1,\"event\":\"check out\"}\n";
    let report = replay(ORDER, log, json!({ "ignorePlain": true }));
    assert_eq!((report.verdict, totals(&report).skipped, totals(&report).events), (Verdict::Pass, 3, 1));
}

#[test]
fn a_filter_chooses_lines() {
    let log = "event,phase\ncheck out,start\ncheck out,complete\n";
    let report = replay(ORDER, log, json!({ "filter": "phase=complete" }));
    assert_eq!((report.verdict, totals(&report).skipped), (Verdict::Pass, 1));
    for filter in ["phase", "=complete", "phase=done", "stage=complete"] {
        assert_eq!(replay(ORDER, log, json!({ "filter": filter })).verdict, Verdict::Invalid, "{filter}");
    }
}

#[test]
fn a_usual_name_counts_only_if_its_values_fit() {
    let log = r#"{"type":"info","status":200,"action":"check_out","to":"a@b.example","caseId":1,"id":"x"}"#;
    let fields = totals(&replay(ORDER, log, json!({}))).fields;
    assert_eq!(
        json!(fields),
        json!({ "event": "action", "instance": "caseId", "state": null, "from": null })
    );
    let none = totals(&replay(ORDER, log, json!({ "instanceField": "" }))).fields;
    assert_eq!(none.instance, None);
}

#[test]
fn a_field_that_is_named_may_first_come_late_in_the_log() {
    let log = "{\"msg\":\"idle\"}\n".repeat(1500) + r#"{"data":{"what":"pay"}}"#;
    assert_eq!(faults(&replay(ORDER, &log, json!({ "eventField": "data.what" }))), "NOT_ALLOWED:1501");
}

#[test]
fn a_log_with_nothing_to_check_is_invalid_and_says_why() {
    let cases = [
        ("\n \n", json!({}), "the log is empty"),
        ("id,event\n", json!({}), "no event to check"),
        ("[{\"event\":\"pay\"}]", json!({}), "one JSON document"),
        ("when,what\n1,pay\n", json!({}), "the header of the log has `when`, `what`"),
        ("event,event\npay,pay\n", json!({}), "`event` twice"),
        ("event\npay\n", json!({ "stateField": "state" }), "the field `state`"),
        (r#"{"event":"pay","a":{"b":1}}"#, json!({ "instanceField": "a.c" }), "have `event`, `a.b`"),
    ];
    for (log, options, expected) in cases {
        let report = replay(ORDER, log, options);
        assert_eq!((report.verdict, &*faults(&report)), (Verdict::Invalid, "LOG_INVALID:1"), "{log}");
        assert!(report.findings[0].message.contains(expected), "{:?}", report.findings);
    }
}
