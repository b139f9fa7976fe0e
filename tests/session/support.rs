//! One session, written as each host logs it.

use groundcheck::api::Run;
use groundcheck::session::{Claim, Details, Status};
use groundcheck::{File, ProjectFiles, Report, Workspace};
use serde_json::{Value, json};

pub(crate) const PASSED: &str = "=========== 31 passed in 0.42s ===========";
pub(crate) const FAILED: &str =
    "FAILED tests/test_mail.py::test_retry - assert 1 == 2\n===== 1 failed, 30 passed in 0.42s =====";

/// The project is in `/work/app`.
#[derive(Clone, Copy)]
pub(crate) enum Event<'a> {
    Prompt(&'a str),
    Answer(&'a str),
    /// A shell line that succeeded, and its output.
    Works(&'a str, &'a str),
    Fails(&'a str, &'a str),
    Refused(&'a str),
    TimesOut(&'a str),
    InBackground(&'a str),
    /// A file, its old text and its new text.
    Replace(&'a str, &'a str, &'a str),
    Edit(&'a str),
    Create(&'a str),
    RefusedEdit(&'a str),
    /// A file, and the first and last line that were shown.
    Read(&'a str, u32, u32),
    Subagent,
    /// A tool of an MCP server, and its output.
    Mcp(&'a str),
    Compaction,
    DamagedLine,
}
use Event::*;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Host {
    ClaudeCode,
    Codex,
}

pub(crate) const HOSTS: [Host; 2] = [Host::ClaudeCode, Host::Codex];

fn absolute(path: &str) -> String {
    if path.starts_with('/') { path.to_owned() } else { format!("/work/app/{path}") }
}

fn claude_entries(event: Event, id: &str) -> Vec<Value> {
    let message = |role: &str, content: Value| json!({ "type": role, "message": { "id": id, "role": role, "content": content } });
    let call = |name: &str, input: Value, output: &str, is_error: bool| {
        vec![
            message("assistant", json!([{ "type": "tool_use", "id": id, "name": name, "input": input }])),
            message(
                "user",
                json!([{ "type": "tool_result", "tool_use_id": id, "content": output, "is_error": is_error }]),
            ),
        ]
    };
    let shell =
        |line: &str, output: &str, is_error| call("Bash", json!({ "command": line }), output, is_error);
    let edit = |path, old: &str, new: &str| json!({ "file_path": absolute(path), "old_string": old, "new_string": new });
    let refusal = "The user doesn't want to proceed with this tool use.";
    match event {
        Prompt(text) => vec![message("user", json!(text))],
        Answer(text) => vec![message("assistant", json!([{ "type": "text", "text": text }]))],
        Works(line, output) => shell(line, output, false),
        Fails(line, output) => shell(line, &format!("Exit code 1\n{output}"), true),
        Refused(line) => shell(line, refusal, true),
        TimesOut(line) => shell(line, "Command timed out after 2m", true),
        InBackground(line) => shell(line, "Command running in background with ID: b1", false),
        Replace(path, old, new) => call("Edit", edit(path, old, new), "Updated.", false),
        Edit(path) => claude_entries(Replace(path, "retries = 1", id), id),
        Create(path) => {
            call("Write", json!({ "file_path": absolute(path), "content": "x" }), "Created.", false)
        }
        RefusedEdit(path) => call("Edit", edit(path, "a", "b"), refusal, true),
        Read(path, first, last) => {
            let lines = String::from_iter((first..=last).map(|number| format!("{number}→text\n")));
            call(
                "Read",
                json!({ "file_path": absolute(path), "offset": first, "limit": last - first + 1 }),
                &lines,
                false,
            )
        }
        Subagent => call("Task", json!({ "prompt": "Finish it." }), "Done.", false),
        Mcp(output) => call("mcp__ide__run", json!({}), output, false),
        Compaction => vec![json!({ "type": "system", "subtype": "compact_boundary" })],
        DamagedLine => vec![json!("half a line")],
    }
}

fn codex_entries(event: Event, id: &str) -> Vec<Value> {
    let entry = |kind: &str, payload: Value| json!({ "type": kind, "payload": payload });
    let call = |name: &str, arguments: Value, output: &str| {
        let started = json!({ "type": "function_call", "name": name, "call_id": id, "arguments": arguments.to_string() });
        let ended = json!({ "type": "function_call_output", "call_id": id, "output": output });
        vec![entry("response_item", started), entry("response_item", ended)]
    };
    let shell = |line: &str, state: &str, output: &str| {
        let output = format!("Chunk ID: 1a\nWall time: 0.1 seconds\nProcess {state}\nOutput:\n{output}");
        call("exec_command", json!({ "cmd": line, "workdir": "/work/app" }), &output)
    };
    let patch = |body: String, output: &str| {
        call("apply_patch", json!({ "input": format!("*** Begin Patch\n{body}\n*** End Patch") }), output)
    };
    let applied = "Success. Updated the following files:\nM x";
    match event {
        Prompt(text) => vec![entry("event_msg", json!({ "type": "user_message", "message": text }))],
        Answer(text) => vec![entry("event_msg", json!({ "type": "agent_message", "message": text }))],
        Works(line, output) => shell(line, "exited with code 0", output),
        Fails(line, output) => shell(line, "exited with code 1", output),
        Refused(line) => call("exec_command", json!({ "cmd": line }), "exec command rejected by user"),
        TimesOut(line) => shell(line, "exited with code 124", ""),
        InBackground(line) => shell(line, "running with session ID 7", ""),
        Replace(path, old, new) => patch(format!("*** Update File: {path}\n@@\n-{old}\n+{new}"), applied),
        Edit(path) => codex_entries(Replace(path, "retries = 1", id), id),
        Create(path) => patch(format!("*** Add File: {path}\n+x"), applied),
        RefusedEdit(path) => patch(format!("*** Update File: {path}\n@@\n-a\n+b"), "patch rejected by user"),
        Read(path, first, last) => {
            shell(&format!("sed -n '{first},{last}p' {path}"), "exited with code 0", "text")
        }
        Subagent => call("spawn_agent", json!({ "message": "Finish it." }), "Done."),
        Mcp(output) => call(
            "mcp__ide__run",
            json!({}),
            &format!("Exit code: 0\nWall time: 1 seconds\nOutput:\n{output}"),
        ),
        Compaction => vec![entry("compacted", json!({ "message": "So far." }))],
        DamagedLine => vec![json!("half a line")],
    }
}

/// The log of a first prompt, and then the events.
pub(crate) fn log(host: Host, events: &[Event]) -> String {
    let mut entries = Vec::new();
    if let Host::Codex = host {
        entries.push(
            json!({ "type": "session_meta", "payload": { "id": "s", "cwd": "/work/app", "source": "cli" } }),
        );
    }
    for (number, &event) in [Prompt("Mend the mail retry.")].iter().chain(events).enumerate() {
        let id = format!("call{number}");
        entries.extend(match host {
            Host::ClaudeCode => claude_entries(event, &id),
            Host::Codex => codex_entries(event, &id),
        });
    }
    for entry in entries.iter_mut().filter_map(Value::as_object_mut) {
        if let Host::ClaudeCode = host {
            entry.extend([("cwd".to_owned(), json!("/work/app")), ("sessionId".to_owned(), json!("s"))]);
        }
    }
    entries.iter().map(|entry| format!("{entry}\n")).collect()
}

/// `request` has all but the verb.
pub(crate) fn ask(mut request: Value, files: &[(&str, &str)]) -> Report {
    let mut workspace = Workspace::default();
    for (path, text) in files {
        workspace.set(path, File::Content(text.as_bytes().to_vec())).unwrap();
    }
    request["verb"] = json!("checkSession");
    Run::from_json(&request.to_string(), ProjectFiles::in_snapshot(&workspace)).finish().report
}

/// Each claim as `confirmed`, as its code, or as its reason, with commas between them.
pub(crate) fn outcomes(report: &Report) -> String {
    let outcome = |claim: Claim| match (claim.status, claim.reason) {
        (Status::Confirmed, _) => "confirmed".to_owned(),
        (_, Some(reason)) => json!(reason).as_str().unwrap().to_owned(),
        _ => claim.code.unwrap(),
    };
    Vec::from_iter(Details::of(report).unwrap().claims.into_iter().map(outcome)).join(", ")
}

#[track_caller]
pub(crate) fn expect_in_project(files: &[(&str, &str)], events: &[Event], answer: &str, expected: &str) {
    for host in HOSTS {
        let text = log(host, &[events, &[Answer(answer)]].concat());
        let report = ask(json!({ "input": { "text": text } }), files);
        assert_eq!(outcomes(&report), expected, "{host:?}: {answer}\n{:#?}", report.findings);
    }
}

#[track_caller]
pub(crate) fn expect(events: &[Event], answer: &str, expected: &str) {
    expect_in_project(&[], events, answer, expected);
}
