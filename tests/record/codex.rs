//! Logs of Codex.

use groundcheck::Verdict;
use serde_json::{Value, json};

use crate::support::*;

pub(crate) fn meta(changes: Value) -> Value {
    json!({ "type": "session_meta", "payload": with(json!({ "id": "me", "cwd": "/p", "source": "cli" }), changes) })
}

pub(crate) fn event(kind: &str, members: Value) -> Value {
    json!({ "type": "event_msg", "payload": with(json!({ "type": kind }), members) })
}

pub(crate) fn item(kind: &str, thread: &str, text: &str) -> Value {
    event(
        "item_completed",
        json!({ "thread_id": thread, "turn_id": "T", "item": { "type": kind, "content": [{ "type": "Text", "text": text }] } }),
    )
}

pub(crate) fn response(payload: Value) -> Value {
    json!({ "type": "response_item", "payload": payload })
}

pub(crate) fn message(role: &str, text: &str) -> Value {
    json!({ "type": "message", "role": role, "content": [{ "type": if role == "assistant" { "output_text" } else { "input_text" }, "text": text }] })
}

fn session(lines: impl IntoIterator<Item = Value>) -> groundcheck::Report {
    read(log([meta(json!({}))].into_iter().chain(lines)))
}

#[test]
fn one_layer_is_read() {
    let responses = [response(message("user", "three")), response(message("assistant", "3"))];
    let events = [
        event("user_message", json!({ "message": "two" })),
        event("agent_message", json!({ "message": "2" })),
    ];
    let items = |thread| [item("UserMessage", thread, "one"), item("AgentMessage", thread, "1")];
    assert_eq!(
        said(&session([responses.clone(), events.clone(), items("me")].concat())),
        ["owner T: one", "assistant T: 1"]
    );
    assert_eq!(
        said(&session([items("child"), events, responses.clone()].concat())),
        ["owner t1: two", "assistant t1: 2"]
    );
    assert_eq!(said(&session(responses)), ["owner t1: three", "assistant t1: 3"]);
    assert_eq!(
        said(&read(log([json!({ "id": "old", "instructions": null }), message("user", "bare")]))),
        ["owner t1: bare"]
    );
}

#[test]
fn injected_text_is_not_the_owner_s() {
    let compacted =
        json!({ "type": "compacted", "payload": { "replacement_history": [message("user", "old")] } });
    let injected = [
        message("developer", "a"),
        message("user", "# AGENTS.md instructions"),
        message("user", "<environment_context>"),
        with(message("user", "a"), json!({ "type": "agent_message" })),
    ];
    let own = message("user", "# Context\nOpen: a.rs\n## My request for Codex:\nfix it\n");
    assert_eq!(
        said(&session(injected.into_iter().chain([own]).map(response).chain([compacted]))),
        ["owner t1: fix it"]
    );
    let run = |changes| read(log([meta(changes), response(message("user", "go"))]));
    assert_eq!(topics(&run(json!({ "source": "exec" }))), ["headless"]);
    assert_eq!(run(json!({ "source": { "subagent": "review" } })).verdict, Verdict::Invalid);
    assert_eq!(run(json!({ "thread_source": "subagent" })).verdict, Verdict::Invalid);
}

#[test]
fn a_prompt_its_last_reply_and_its_edits_share_a_turn() {
    let says = |kind, text: &str| event(kind, json!({ "message": text }));
    let patch = |success| {
        event(
            "patch_apply_end",
            json!({ "success": success, "changes": { if success { "/p/a.rs" } else { "/p/b.rs" }: {} } }),
        )
    };
    let report = session([
        says("user_message", "go"),
        event("task_started", json!({ "turn_id": "A" })),
        says("agent_message", "working"),
        says("user_message", "and quickly"),
        patch(true),
        patch(false),
        event("task_complete", json!({ "turn_id": "A", "last_agent_message": "done" })),
        event("task_started", json!({ "turn_id": "B" })),
        says("user_message", "save"),
        response(json!({ "type": "function_call", "name": "record_save" })),
        event(
            "item_completed",
            json!({ "item": { "type": "FileChange", "status": "completed", "changes": { "/p/c.rs": {}, "/etc/d": {} } } }),
        ),
    ]);
    assert_eq!(said(&report), ["owner A: go", "owner A: and quickly", "assistant A: done", "owner B: save"]);
    assert_eq!(
        report.details["edits"],
        json!([{ "path": "a.rs", "turn": "A" }, { "path": "c.rs", "turn": "B" }])
    );
    assert_eq!(report.details["recordToolTurns"], json!(["B"]));
}

#[test]
fn an_old_patch_counts_if_its_output_reports_success() {
    let arguments = json!({ "command": ["apply_patch", "*** Begin Patch\n*** Update File: a.rs\n*** Move to: b.rs\n+*** Add File: c.rs\n"] });
    for (output, count) in [
        (r#"{"output":"Success. Updated the following files:\nM b.rs"}"#, 2),
        ("apply_patch verification failed", 0),
    ] {
        let call = json!({ "type": "function_call", "name": "shell", "call_id": "c", "arguments": arguments.to_string() });
        let lines = [
            message("user", "go"),
            call,
            json!({ "type": "function_call_output", "call_id": "c", "output": output }),
        ];
        assert_eq!(session(lines.map(response)).details["edits"].as_array().unwrap().len(), count);
    }
}
