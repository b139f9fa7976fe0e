//! Saving, searching, and which messages are traced.

use groundcheck::record::{self, Conversation, ConversationOptions, PendingLogs, SearchDetails};
use groundcheck::{Source, Time, Verdict};
use serde_json::{Value, json};

use crate::support::*;

/// Written by version 1 of the format. It must go on opening as it is.
const VERSION_1: &str = include_str!("../data/records-v1.jsonl");

fn search(query: &str, options: Value) -> Vec<String> {
    let report = record::search(
        query,
        Some(&Source::new("store", VERSION_1)),
        None,
        &serde_json::from_value(options).unwrap(),
    );
    let details: SearchDetails = serde_json::from_str(report.details.json()).unwrap();
    details.records.into_iter().map(|record| record.key.replace("trace:x/", "")).collect()
}

#[test]
fn two_saves_write_the_format_and_only_add_to_it() {
    let anchors = json!([{ "path": "./src/img/a.rs", "role": "applies_to" }]);
    let options = json!([{ "text": " PNG ", "outcome": "rejected", "evidence": [quote("s1", " as WebP")] }]);
    let first = case([
        decision(json!({ "key": "png", "text": "Thumbnails are PNG." })),
        finding(json!({ "key": "size", "text": "Caches start cold.", "why": "Thumbnails are large." })),
        decision(json!({ "key": "avif", "text": "Thumbnails are AVIF.", "adoption": [] })),
    ]);
    let field =
        json!({ "name": "n", "type": "text", "label": "N", "description": "N", "quote": quote("s1", OWNER) });
    let work = json!({ "key": "w", "title": "T", "goal": "G", "current": "C", "status": "active" });
    let first = first
        .record(json!({ "work": work, "field_defs": [field] }))
        .context(json!({ "session": "x" }))
        .saved();
    let webp = json!({ "key": "webp", "text": "Thumbnails are WebP.", "supersedes": "png", "aliases": ["画像形式"], "anchors": anchors, "options": options });
    let second = case([decision(webp)]).context(json!({ "session": "x" })).store(&first).saved();
    assert!(second.starts_with(&first));
    assert_eq!(second, VERSION_1);
}

#[test]
fn the_store_is_the_context_of_a_check() {
    let stated = json!({ "records": [{ "key": "trace:x/png", "kind": "decision", "state": "active" }] });
    let uses = json!({ "fields": [{ "name": "n", "value": "WebP", "quote": quote("s1", OWNER) }] });
    let in_x = |case: Case| case.store(VERSION_1).context(json!({ "session": "x" }));
    assert_outcomes([
        (in_x(case([finding(json!({ "key": "size" }))])), "refused keyAlreadySaved"),
        (in_x(case([decision(json!({ "supersedes": "png" }))])).context(stated), "refused supersedesClosed"),
        (in_x(case([finding(uses)])).record(json!({ "work": { "key": "w" } })), "active"),
        (in_x(case([finding(json!({}))])).context(json!({ "auto": true })), "refused nothingNew"),
        (in_x(case([finding(json!({}))])).context(json!({ "auto": true, "session": "y" })), "active"),
    ]);
}

#[test]
fn a_refused_record_or_a_damaged_store_saves_nothing() {
    assert_eq!(case([finding(json!({ "stance": "do" }))]).save_with(json!({})).1, None);
    let sound = |store: &str| case([finding(json!({}))]).store(store).save_with(json!({}));
    let lines: Vec<&str> = VERSION_1.split_inclusive('\n').collect();
    let without_a_line = [&lines[..2], &lines[3..]].concat().concat();
    for store in [
        VERSION_1.replace("/v1", "/v2"),
        VERSION_1.replace("\"active\"", "\"fine\""),
        format!("{VERSION_1}<<<<<<< HEAD\n"),
        without_a_line,
        VERSION_1.repeat(2),
    ] {
        let (report, text) = sound(&store);
        assert_eq!(
            (report.verdict, &*report.findings[0].code, text),
            (Verdict::Invalid, "RECORD_STORE_INVALID", None)
        );
    }
    for end in (0..VERSION_1.len()).filter(|&end| VERSION_1.is_char_boundary(end)) {
        let last = VERSION_1[..end].lines().last().unwrap_or_default();
        let is_whole =
            last.parse::<Value>().is_ok_and(|line| line.get("saved").or(line.get("schema")).is_some());
        assert_eq!(sound(&VERSION_1[..end]).1.is_some(), is_whole, "{last}");
    }
    let windows = VERSION_1.replace('\n', "\r\n");
    assert_eq!(sound(&windows).1.unwrap(), sound(VERSION_1).1.unwrap().replace('\n', "\r\n"));
}

#[test]
fn searching() {
    for (query, options, keys) in [
        ("THUMBNAIL", json!({}), vec!["webp", "size"]),
        ("thumbnails", json!({ "all": true }), vec!["webp", "avif", "png", "size"]),
        ("thumbnails cold", json!({}), vec!["size"]),
        ("art", json!({}), vec![]),
        ("形式", json!({}), vec!["webp"]),
        ("サムネイルの画像形式は？", json!({}), vec!["webp"]),
        ("ＰＮＧ", json!({}), vec!["webp"]),
        ("src/img/a.rs", json!({}), vec!["webp"]),
        ("", json!({ "path": "./src/img/" }), vec!["webp"]),
        ("", json!({ "path": "src/im" }), vec![]),
    ] {
        assert_eq!(search(query, options), keys, "{query}");
    }
}

#[test]
fn a_log_is_pending_until_its_messages_are_traced() {
    let line = |kind: &str, day: u32, text: &str| json!({ "type": kind, "sessionId": "x", "timestamp": format!("2026-12-{day:02}T00:00:00Z"), "message": { "content": text } });
    let read = |lines: &[Value]| {
        Conversation::read("log", log(lines.to_vec()).as_bytes(), ConversationOptions::default())
    };
    let lines = [line("user", 1, "go"), line("assistant", 1, "working"), line("assistant", 2, "done")];
    let save = |through: Value| {
        let (conversation, options) = (
            read(&lines[..2]),
            serde_json::from_value(json!({ "now": "2026-12-01", "through": through })).unwrap(),
        );
        case([])
            .run(|record, inputs| {
                record::save(record, record::Inputs { conversation: &conversation, ..inputs }, &options)
            })
            .1
            .unwrap()
    };
    let pending = |store: String| {
        let mut logs = PendingLogs::new(
            Some(&Source::new("store", store)),
            None,
            Time::parse("2026-12-16T00:00:00Z").unwrap(),
        );
        [("then", &lines[..2]), ("grown", &lines), ("no owner", &lines[1..])]
            .iter()
            .for_each(|(name, lines)| logs.add(name, &read(lines)));
        let report = logs.finish();
        report.details["logs"]
            .as_array()
            .unwrap()
            .iter()
            .map(|log| format!("{} {} {}", log["file"].as_str().unwrap(), log["untraced"], log["old"]))
            .collect::<Vec<_>>()
    };
    // The reply that was `s2` at the save has since given way to another.
    assert_eq!(pending(save(Value::Null)), ["grown 1 false"]);
    assert_eq!(pending(save(json!("s1"))), ["grown 1 false", "then 1 true"]);
}

#[test]
fn a_log_s_odd_time_does_not_damage_the_store() {
    let line =
        json!({ "type": "user", "sessionId": "x", "timestamp": "one day", "message": { "content": "Go." } });
    let conversation = Conversation::read("log", line.to_string().as_bytes(), ConversationOptions::default());
    let work = json!({ "units": [], "work": { "key": "a", "title": "A", "goal": "B", "current": "C", "status": "active" } });
    let inputs =
        record::Inputs { conversation: &conversation, context: None, store: None, files: None, commits: &[] };
    let options = serde_json::from_value(json!({ "now": "2026-12-01" })).unwrap();
    let (report, store) = record::save(&Source::new("record", work.to_string()), inputs, &options);
    let store = Source::new("store", store.unwrap_or_else(|| panic!("{report:?}")));
    assert_eq!(record::search("a", Some(&store), None, &Default::default()).verdict, Verdict::Pass);
}

#[test]
fn a_log_that_cannot_be_read_leaves_the_pending_ones_open() {
    let verdict = |log: &str| {
        let mut logs = PendingLogs::new(None, None, Time::parse("2026-12-01T10:00:00Z").unwrap());
        logs.add("log", &Conversation::read("log", log.as_bytes(), ConversationOptions::default()));
        logs.finish().verdict
    };
    assert_eq!(verdict(r#"{"type":"user","message":{"content":"Use W"#), Verdict::Inconclusive);
    assert_eq!(verdict(r#"{"type":"session_meta","payload":{}}"#), Verdict::Pass);
}
