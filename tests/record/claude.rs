//! Logs of Claude Code.

use groundcheck::Verdict;
use groundcheck::record::{self, Conversation, ConversationOptions, ConversationReader};
use serde_json::{Value, json};

use crate::support::*;

pub(crate) fn user(content: impl Into<Value>) -> Value {
    json!({ "type": "user", "cwd": "/p/sub", "message": { "content": content.into() } })
}

pub(crate) fn reply(id: &str, block: Value) -> Value {
    json!({ "type": "assistant", "message": { "id": id, "content": [block] } })
}

pub(crate) fn text(words: &str) -> Value {
    json!({ "type": "text", "text": words })
}

fn call(name: &str, input: Value, is_error: bool) -> [Value; 2] {
    let result = user(
        json!([{ "type": "tool_result", "tool_use_id": "c", "is_error": is_error, "content": "prose" }, text("more")]),
    );
    [reply("m", json!({ "type": "tool_use", "id": "c", "name": name, "input": input })), result]
}

#[test]
fn what_the_owner_did_not_write_is_never_theirs() {
    let flagged = [
        json!({ "isMeta": true }),
        json!({ "isSidechain": true }),
        json!({ "isCompactSummary": true }),
        json!({ "origin": { "kind": "peer" } }),
    ];
    let texts = [
        "<local-command-stdout>a",
        " <bash-stdout>a",
        "<task-notification>",
        "[Request interrupted by user]",
        "This session is being continued from",
        "Stop hook feedback: a",
        "2 background agents were stopped by the user",
        "<system-reminder>open and more",
        "<ide_selection>a</ide_selection>\n<channel id=1>",
        "<command-name>/clear</command-name><command-args></command-args>",
    ];
    for line in flagged.map(|flags| with(user("a"), flags)).into_iter().chain(texts.map(user)) {
        assert_eq!(said(&read(log([user("own"), line.clone()]))), ["owner t1: own"], "{line}");
        assert_eq!(read(log([line])).verdict, Verdict::Invalid);
    }
}

#[test]
fn what_they_did_write_is_kept() {
    for (content, kept) in [
        (json!("<system-reminder>a</system-reminder>\n<ide_opened_file>b</ide_opened_file> go"), "go"),
        (json!("Strip the <ide_selection> tag."), "Strip the <ide_selection> tag."),
        (json!("go\n<system-reminder>cut off"), "go"),
        (json!("do<system-reminder>a</system-reminder> not"), "do\nnot"),
        (
            json!([text("<system-reminder>a</system-reminder>"), text("one"), { "type": "image" }, text("two")]),
            "one\ntwo",
        ),
        (
            json!(
                "<command-message>x</command-message>\n<command-args>be brief</command-args>\n<command-name>/x</command-name>"
            ),
            "/x be brief",
        ),
        (json!("Background agents are slow, so stop them"), "Background agents are slow, so stop them"),
    ] {
        assert_eq!(
            said(&read(log([with(user(content), json!({ "origin": { "kind": "human" } }))]))),
            [format!("owner t1: {kept}")]
        );
    }
}

#[test]
fn a_turn_keeps_its_last_reply_whole() {
    let prompt = |id: &str| with(user(id), json!({ "promptId": id, "uuid": id }));
    let lines = log([
        prompt("p1"),
        reply("m1", text("Looking.")),
        reply("m2", json!({ "type": "thinking", "thinking": "Hm." })),
        reply("m2", text("One.")),
        reply("m2", text("Two.")),
        with(reply("m3", text("Overloaded")), json!({ "isApiErrorMessage": true })),
        prompt("p1"),
        prompt("p2"),
    ]);
    assert_eq!(said(&read(&lines)), ["owner p1: p1", "assistant p1: One.\n\nTwo.", "owner p2: p2"]);
    let mut options = ConversationOptions::default();
    options.all_replies = true;
    assert_eq!(
        said(&record::messages(Conversation::read("log", lines.as_bytes(), options), None, None)).len(),
        4
    );
}

#[test]
fn a_prompt_typed_mid_turn_counts_once_and_only_if_a_person_typed_it() {
    let attached = |changes| json!({ "type": "attachment", "attachment": with(json!({ "type": "queued_command", "commandMode": "prompt", "prompt": "also" }), changes) });
    let absorbed = json!({ "type": "queue-operation", "operation": "remove", "reason": "absorbed_mid_turn", "content": "also" });
    let from_peer = attached(json!({ "origin": { "kind": "peer" } }));
    for (lines, count) in [
        (vec![attached(json!({}))], 1),
        (vec![absorbed.clone()], 1),
        (vec![absorbed.clone(), attached(json!({}))], 1),
        (vec![absorbed.clone(), from_peer.clone()], 0),
        (vec![from_peer, absorbed.clone()], 0),
        (vec![attached(json!({ "commandMode": "bash" }))], 0),
        (vec![with(absorbed, json!({ "operation": "enqueue" }))], 0),
    ] {
        assert_eq!(
            said(&read(log([user("own")].into_iter().chain(lines))))[1..],
            vec!["owner t1: also"; count]
        );
    }
}

#[test]
fn answers_come_from_the_structured_result_of_a_question() {
    let result = json!({ "toolUseResult": { "answers": { "Which db?": "SQLite", "Why?": ["a", "b"] }, "annotations": { "Which db?": { "notes": "for now" } } } });
    let after = |tool: &str| {
        let [asked, answered] = call(tool, json!({ "answers": { "Which db?": "Oracle" } }), false);
        said(&read(log([user("own"), asked, with(answered, result.clone())])))
    };
    assert_eq!(
        after("AskUserQuestion")[1..],
        ["assistant? t1: Q1: Which db?\n\nQ2: Why?", "owner t1: A1: SQLite\nNotes: for now\n\nA2: a / b"]
    );
    assert_eq!(after("Bash").len(), 1);
}

#[test]
fn edits_count_once_they_succeed_inside_the_root() {
    let edit = |path: &str, fails| call("Edit", json!({ "file_path": path }), fails);
    let calls = [
        edit("/p/sub/a.rs", false),
        edit("/p/sub/b.rs", true),
        edit("/p/sub/../c.rs", false),
        edit("/p/subway/d.rs", false),
        call("mcp__x__record_save", json!({}), false),
    ];
    let lines =
        log([user("own")].into_iter().chain(calls.concat()).chain([edit("/p/sub/e.rs", false)[0].clone()]));
    let details = read(&lines).details;
    assert_eq!(
        (&details["edits"], &details["recordToolTurns"]),
        (&json!([{ "path": "a.rs", "turn": "t1" }]), &json!(["t1"]))
    );
    let mut options = ConversationOptions::default();
    options.root = Some("/p".into());
    let edits =
        record::messages(Conversation::read("log", lines.as_bytes(), options), None, None).details["edits"]
            .clone();
    assert_eq!(
        edits.as_array().unwrap().iter().map(|edit| &edit["path"]).collect::<Vec<_>>(),
        ["sub/a.rs", "c.rs", "subway/d.rs"]
    );
    let windows =
        log([with(user("own"), json!({ "cwd": "C:\\p" }))].into_iter().chain(edit("c:\\p\\x\\a.rs", false)));
    assert_eq!(read(windows).details["edits"][0]["path"], "x/a.rs");
}

#[test]
fn a_cut_costs_only_its_line_and_pieces_of_any_size_read_alike() {
    let lines = log([user("é one"), user("😀 two"), user("three")]);
    for end in lines.find('\n').unwrap()..lines.len() {
        let whole = lines.as_bytes()[..=end].iter().filter(|&&byte| byte == b'\n').count();
        let report = read(&lines.as_bytes()[..end]);
        assert_eq!((said(&report).len(), report.verdict), (whole, Verdict::Pass));
    }
    let mut reader = ConversationReader::new("log", ConversationOptions::default());
    lines.bytes().for_each(|byte| reader.push(&[byte]));
    assert_eq!(record::messages(reader.finish(), None, None), read(&lines));
    let utf16: Vec<u8> = format!("\u{feff}{lines}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    for variant in [utf16, format!("\u{feff}\n{}", lines.replace('\n', "\r\n\r\n")).into()] {
        assert_eq!(read(variant), read(&lines));
    }
    assert_eq!(said(&read(lines.replace("😀", "\\ud83d")))[1], "owner t2: \u{fffd} two");
    assert_eq!(topics(&read(format!("torn\"}}\n{lines}"))), ["skipped"]);
    assert_eq!(topics(&read(log([with(user("a"), json!({ "entrypoint": "sdk-ts" }))]))), ["headless"]);
}
