//! Traces that are cut, shuffled, broken or old.

use groundcheck::trace::RepairDetails;
use groundcheck::{Kind, Source, Verdict, detect};
use serde_json::json;

use crate::support::*;

const PATH: &str = r#"{"type":"PATH","id":"P1"}"#;

#[test]
fn cut_at_any_byte_it_skips_just_the_paths_whose_results_are_whole() {
    for trace in [HONEST, VIRTUAL] {
        let ends: Vec<usize> = trace.match_indices("}}}\n").map(|(at, _)| at + 3).collect();
        for cut in 0..=trace.len() {
            let report = resume(&trace.as_bytes()[..cut]);
            let skipped = states(&report).iter().filter(|state| state.ends_with("skip")).count();
            assert_eq!(skipped, ends.iter().filter(|&&end| end <= cut).count(), "at {cut}");
            let is_torn = cut > 0 && trace.as_bytes()[cut - 1] != b'\n' && trace.as_bytes()[cut] != b'\n';
            assert_eq!(codes(&report), if is_torn { "TORN_LINE?" } else { "" }, "at {cut}");
        }
    }
}

#[test]
fn a_torn_line_hides_nothing_after_it() {
    let cut = HONEST.find('◆').unwrap() + 1;
    let rest = &HONEST[HONEST.find("0009:").unwrap()..];
    for between in ["\n", ""] {
        let report = resume([&HONEST.as_bytes()[..cut], between.as_bytes(), rest.as_bytes()].concat());
        assert_eq!((codes(&report), states(&report)), ("TORN_LINE?".to_owned(), states(&resume(HONEST))));
    }
}

#[test]
fn shuffling_the_lines_changes_nothing() {
    let mut random = fastrand::Rng::with_seed(6);
    for trace in [HONEST, VIRTUAL, include_str!("../../examples/trace/dishonest.jsonl")] {
        let said = |text: &str| {
            let report = audit(text);
            (
                report.findings.iter().map(|it| it.message.clone()).collect::<Vec<_>>(),
                report.details,
                resume(text).details,
            )
        };
        let mut lines: Vec<&str> = trace.lines().collect();
        for _ in 0..30 {
            random.shuffle(&mut lines);
            assert_eq!(said(&lines.join("\n")), said(trace));
        }
    }
}

#[test]
fn numbers_go_on_past_9999() {
    let filler: String = (2..9999).map(|number| format!("{number:04}:{{\"type\":\"NOTE\"}}\n")).collect();
    let text = format!("0001:{PATH}\n{filler}9999:{}\n", json!({ "type": "PATH_START", "path_id": "P1" }));
    let text = appended(&text, &json!({ "type": "PATH_DEFERRED", "path_id": "P1" }), &with_code(CODE));
    let report = resume(text.lines().rev().collect::<Vec<_>>().join("\n"));
    assert_eq!(
        (codes(&report), states(&report), &report.details["nextSeq"]),
        (String::new(), vec!["P1 DEFERRED traverse".to_owned()], &json!(10_001))
    );
}

#[test]
fn each_kind_of_damage() {
    let after_path = |line: &str| codes(&resume(format!("0001:{PATH}\n{line}\n")));
    assert_eq!(after_path(r#"0002:{"type":"NOVEL","x":[]}"#), "");
    assert_eq!(after_path(r#"0003:{"type":"NOVEL"}"#), "SEQ_GAP?");
    assert_eq!(after_path(r#"0001:{ "id": "P1", "type": "PATH" }"#), "DUPLICATE_SEQ?");
    assert_eq!(after_path(r#"0001:{"type":"PATH","id":"P2"}"#), "DUPLICATE_SEQ");
    assert_eq!(after_path(r#"{"type":"NOVEL"}"#), "LEGACY_FORMAT?");
    assert_eq!(after_path(r#"0009:{"type":"SCHEMA","resume_format":"marker"}"#), "LEGACY_FORMAT?");
    assert_eq!(
        after_path(r#"0002:{"type":"PATH_EVIDENCE","file":"a","line":1,"weight":"◆○○"}"#),
        "ORPHAN_RECORD?"
    );
    assert_eq!(after_path(r#"0002:{"type":"SCHEMA","version":"3.0"}"#), "INVALID");
    for json in [
        "{]",
        "[]",
        "{}",
        "text",
        r#"{"type":"A","type":"B"}"#,
        r#"{"type":"PATH"}"#,
        r#"{"type":"PATH_RESULT","path_id":"P1","status":"OK"}"#,
        r#"{"type":"PATH_EVIDENCE","file":"a","line":1,"weight":"high"}"#,
        &"[".repeat(9999),
    ] {
        assert_eq!(after_path(&format!("0002:{json}")), "BAD_LINE", "{json}");
    }
    assert_eq!(
        codes(&resume(b"0001:{\"type\":\"PATH\",\"id\":\"\xe9\"}\n0002:{\"type\":\"A\"}")),
        "BAD_LINE"
    );
    assert_eq!(resume("import os\n").verdict, Verdict::Invalid);
    // The limit on findings of one code does not hide an error behind warnings.
    assert_eq!(resume(format!("0001:{PATH}\n").repeat(200) + r#"0001:{"type":"A"}"#).verdict, Verdict::Fail);
}

#[test]
fn ordinary_variations_read_alike() {
    let utf16 = format!("\u{feff}{HONEST}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        HONEST.replace('\n', "\r\n"),
        HONEST.replace('\n', "\r"),
        HONEST.replace('\n', " \n\n  "),
        format!("\u{feff}{HONEST}"),
        format!("# Trace\n\n```jsonl\n{HONEST}```\nDone.\n"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(resume(bytes), resume(HONEST));
    }
    assert_eq!([HONEST, &HONEST[5..]].map(|text| detect(&Source::new("-", text))), [Kind::Trace; 2]);
}

#[test]
fn a_repair_keeps_what_counts_and_is_valid() {
    let old: String = HONEST.lines().map(|line| line[5..].replace("index-prefix", "marker") + "\n").collect();
    let mut lines: Vec<&str> = HONEST.lines().rev().collect();
    lines.extend([lines[3], "0030:{\"type\":", "nonsense"]);
    for (damaged, found) in
        [(old, "LEGACY_FORMAT?"), (lines.join("\n"), "TORN_LINE? BAD_LINE? DUPLICATE_SEQ? SEQ_GAP?")]
    {
        let report = read(damaged).repair();
        assert_eq!((report.verdict, codes(&report)), (Verdict::Pass, found.to_owned()));
        assert_eq!(RepairDetails::of(&report).unwrap().text.unwrap(), HONEST);
    }
}
