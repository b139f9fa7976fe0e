//! The activity in logs of Codex.

use super::*;

pub(super) const PATCH: &str = "*** Begin Patch\n*** Add File: a\n+x\n*** End Patch";
const APPLIED: &str = "Success. Updated the following files:\nA a";

pub(super) fn event(kind: &str, members: Value) -> Value {
    json!({ "type": "event_msg", "payload": with(json!({ "type": kind }), members) })
}

pub(super) fn item(kind: &str, members: Value) -> Value {
    event("item_completed", json!({ "item": with(json!({ "type": kind }), members) }))
}

pub(super) fn response(kind: &str, members: Value) -> Value {
    json!({ "type": "response_item", "payload": with(json!({ "type": kind }), members) })
}

pub(super) fn call(id: &str, tool: &str, arguments: Value) -> Value {
    response("function_call", json!({ "call_id": id, "name": tool, "arguments": arguments.to_string() }))
}

pub(super) fn output(id: &str, output: impl Into<Value>) -> Value {
    response("function_call_output", json!({ "call_id": id, "output": output.into() }))
}

fn message(role: &str, text: &str) -> Value {
    response("message", json!({ "role": role, "content": text }))
}

fn prompt(text: &str) -> Value {
    event("user_message", json!({ "message": text }))
}

fn say(text: &str) -> Value {
    event("agent_message", json!({ "message": text }))
}

fn make(id: &str) -> Value {
    call(id, "exec_command", json!({ "cmd": "make" }))
}

fn meta(members: Value) -> Value {
    json!({ "type": "session_meta", "payload": with(json!({ "id": "me", "cwd": "/p" }), members) })
}

pub(super) fn turn(entries: impl IntoIterator<Item = Value>) -> String {
    log([meta(json!({})), event("task_started", json!({})), prompt("Go.")].into_iter().chain(entries))
}

/// Entries that bear on turns, layers and scripts.
pub(super) fn samples() -> Vec<Value> {
    vec![
        prompt("Go."),
        message("user", "Go."),
        say("A"),
        message("assistant", "A"),
        make("c"),
        call("c", "wait", json!({ "cell_id": "4" })),
        response(
            "custom_tool_call",
            json!({ "call_id": "c", "name": "exec", "input": "tools.exec_command({cmd: 'a'})" }),
        ),
        output("c", "Script running with cell ID 4\nOutput:\n"),
        output("c", "Script completed\nOutput:\n"),
        item("CommandExecution", json!({ "id": "c", "command": ["a"], "exit_code": 0 })),
        item("FileChange", json!({ "id": "c" })),
        event("task_started", json!({})),
        event("task_complete", json!({ "last_agent_message": "B" })),
        event("turn_aborted", json!({})),
        event("thread_rolled_back", json!({ "num_turns": 1 })),
    ]
}

#[test]
fn each_form_of_result_gives_the_outcome_and_the_bare_output() {
    for (text, expected) in [
        (r#"{"output": "a\nb", "metadata": {"exit_code": 0}}"#, "Succeeded a\nb"),
        (r#"{"output": "slow", "metadata": {"exit_code": 124}}"#, "Unfinished slow"),
        ("Exit code: 2\nWall time: 1 seconds\nOutput:\nExit code: 0", "Failed Exit code: 0"),
        ("Exit code: 0\nWall time: 1 seconds\nTotal output lines: 9\nOutput:\na", "Succeeded (cut) a"),
        ("Chunk ID: 1\nWall time: 1 seconds\nProcess exited with code 1\nOutput:\nbad", "Failed bad"),
        ("Chunk ID: 1\nProcess running with session ID 7\nOutput:\n", "Background"),
        ("failed in sandbox: bad", "Failed bad"),
        ("exec command rejected by user", "Refused exec command rejected by user"),
        ("aborted by user after 3s", "Unfinished aborted by user after 3s"),
        ("plain", "Unknown plain"),
    ] {
        assert_eq!(calls(&turn([make("c"), output("c", text)])), [format!("$ make: {expected}")]);
    }
    assert_eq!(
        events(&turn([make("c"), output("z", "?")]))[1..],
        ["1 $ make: Unfinished", "1 Damage", "1 Notice"]
    );
}

#[test]
fn each_form_of_command_gives_its_line_and_folder() {
    let local =
        response("local_shell_call", json!({ "action": { "command": ["ls"], "working_directory": "/q" } }));
    for (entry, line, folder) in [
        (call("c", "shell", json!({ "command": ["/bin/zsh", "-lc", "a | b"] })), "a | b", "/p"),
        (
            call("c", "shell", json!({ "command": ["rg", "-c", "it's"], "workdir": "sub" })),
            r"rg -c 'it'\''s'",
            "/p/sub",
        ),
        (call("c", "shell_command", json!({ "command": "ls", "workdir": "/q" })), "ls", "/q"),
        (local, "ls", "/q"),
        (
            item("CommandExecution", json!({ "command": ["ls"], "cwd": "file:///a%20b", "exit_code": -1 })),
            "ls",
            "/a b",
        ),
    ] {
        let call = tool_calls(&turn([entry])).remove(0);
        assert_eq!(
            (shown_call(&call), call.folder.unwrap()),
            (format!("$ {line}: Unfinished"), folder.to_owned())
        );
    }
}

#[test]
fn polls_are_added_to_their_command() {
    let polled = |arguments| {
        calls(&turn([
            make("c"),
            output("c", "Process running with session ID 7\nOutput:\na\n"),
            call("p", "write_stdin", arguments),
            output("p", "Process exited with code 1\nOutput:\nb\n"),
        ]))
    };
    assert_eq!(
        polled(json!({ "session_id": 7, "chars": "" })),
        ["$ make: Failed a\nb", "Passive: Succeeded"]
    );
    assert_eq!(
        polled(json!({ "session_id": 7, "chars": "rm a\n" })),
        ["$ make: Failed a\nb", "Other: Failed"]
    );
    assert_eq!(polled(json!({ "session_id": 8 })), ["$ make: Background a", "Other: Failed"]);
}

#[test]
fn a_call_in_two_layers_counts_once() {
    let ended = json!({ "command": ["sh", "-c", "make"], "exit_code": 1, "aggregated_output": "whole" });
    let part = output("c", "Exit code: 1\nOutput:\nwh…1 tokens truncated…");
    let as_item = item("CommandExecution", with(ended.clone(), json!({ "id": "c" })));
    let as_event = event("exec_command_end", with(ended, json!({ "call_id": "c" })));
    for end in [as_item, as_event] {
        let call = make("c");
        for order in
            [vec![&call, &end, &part], vec![&call, &part, &end], vec![&end, &call, &part], vec![&end]]
        {
            assert_eq!(calls(&turn(order.into_iter().cloned())), ["$ make: Failed whole"]);
        }
        assert_eq!(calls(&turn([make("other"), end])).len(), 2);
    }
    let server = event("mcp_tool_call_end", json!({ "call_id": "c", "result": { "Err": "down" } }));
    assert_eq!(
        calls(&turn([call("c", "mcp__ci__run", json!({})), server, output("c", "down")])),
        ["Other: Failed"]
    );
}

#[test]
fn a_patch_is_an_edit_in_each_of_its_forms() {
    let custom = |patch| {
        response("custom_tool_call", json!({ "call_id": "c", "name": "apply_patch", "input": patch }))
    };
    let in_shell = |after| {
        call(
            "c",
            "exec_command",
            json!({ "cmd": format!("cd sub && apply_patch <<'EOF'\n{PATCH}\nEOF{after}") }),
        )
    };
    for entry in [
        custom(PATCH),
        call("c", "apply_patch", json!({ "input": PATCH })),
        call("c", "shell", json!({ "command": ["apply_patch", PATCH] })),
        in_shell(""),
    ] {
        assert_eq!(calls(&turn([entry.clone(), output("c", APPLIED)])), ["Written a: Succeeded"]);
        assert_eq!(
            calls(&turn([entry.clone(), output("c", "apply_patch verification failed")])),
            ["Written a: Failed"]
        );
        let declined = item("FileChange", json!({ "id": "c", "status": "declined" }));
        assert_eq!(calls(&turn([entry, declined, output("c", "No.")])), ["Written a: Refused"]);
    }
    assert_eq!(tool_calls(&turn([in_shell("")]))[0].folder.as_deref(), Some("/p/sub"));
    assert!(calls(&turn([in_shell("\nmake")]))[0].starts_with("$ cd sub"));

    let patch =
        "*** Update File: a\n@@\n-x\n+y\n z\n+w\n*** Update File: b\n*** Move to: c\n*** Delete File: d";
    let changes = json!({
        "a": { "type": "update", "unified_diff": "@@\n-x\n+y\n z\n+w" },
        "b": { "type": "update", "move_path": "c" },
        "d": { "delete": {} },
    });
    for entry in [custom(patch), event("patch_apply_end", json!({ "changes": changes }))] {
        let call = tool_calls(&turn([entry])).remove(0);
        assert!(shown_call(&call).starts_with("Edited a, Deleted b, Written c, Deleted d:"));
        let Action::Edit { changes } = call.action else { panic!("it is an edit") };
        assert_eq!(format!("{:?}", changes[0].replacements), r#"[("x\n", "y\n"), ("", "w\n")]"#);
    }
}

#[test]
fn other_tools_and_the_users_own_commands_have_their_actions() {
    let own =
        "<user_shell_command>\n<command>\nmake\n</command>\n<result>\nExit code: 2\nOutput:\nbad\n</result>";
    let entries = [
        call("a", "update_plan", json!({})),
        call("b", "spawn_agent", json!({})),
        response(
            "function_call",
            json!({ "name": "shell", "namespace": "mcp__far", "arguments": "{\"command\":\"ls\"}" }),
        ),
        message("user", own),
        message("user", "<subagent_notification>Done.</subagent_notification>"),
    ];
    assert_eq!(
        calls(&turn(entries)),
        [
            "Passive: Unfinished",
            "Subagent: Unfinished",
            "Other: Unfinished",
            "$ make: Failed bad",
            "Subagent: Unknown"
        ]
    );
}

#[test]
fn only_the_text_that_ends_a_turn_is_an_answer_and_in_one_layer() {
    let commentary = event("agent_message", json!({ "message": "A", "phase": "commentary" }));
    let complete = |text: &str| event("task_complete", json!({ "last_agent_message": text }));
    let next = [event("task_started", json!({})), message("user", "More."), prompt("More."), say("A")];
    let hook = message("user", "<hook_prompt>No.</hook_prompt>");
    for (entries, expected) in [
        (
            vec![message("user", "Go."), say("A"), message("assistant", "A"), complete("A")],
            &["1 Answer A"][..],
        ),
        (vec![say("A"), make("c"), message("assistant", "A")], &["1 Remark A", "1 $ make: Unfinished"]),
        (vec![commentary], &["1 Remark A"]),
        (vec![complete("A")], &["1 Answer A"]),
        (vec![say("A"), event("turn_aborted", json!({}))], &["1 Remark A"]),
        (vec![say("A"), prompt("Also."), say("B")], &["1 Remark A", "1 Prompt Also.", "1 Answer B"]),
        (vec![say("A"), hook, say("B")], &["1 Answer A", "2 Notice", "2 Answer B"]),
        ([&[say("A"), complete("A")], &next[..]].concat(), &["1 Answer A", "2 Prompt More.", "2 Answer A"]),
        (vec![message("assistant", "<proposed_plan>Test it.</proposed_plan>")], &[]),
    ] {
        assert_eq!(events(&turn(entries))[1..], *expected);
    }
}

#[test]
fn a_log_that_is_not_whole_has_a_gap() {
    let compacted = json!({ "type": "compacted", "payload": { "message": "" } });
    assert_eq!(
        events(&turn([compacted, event("context_compacted", json!({}))])),
        ["1 Prompt Go.", "1 Compaction"]
    );
    assert_eq!(
        events(&log([meta(json!({ "forked_from_id": "a" })), prompt("Go.")])),
        ["1 Resumed", "1 Prompt Go."]
    );
    assert_eq!(events(&log([meta(json!({ "forked_from_id": null })), prompt("Go.")])), ["1 Prompt Go."]);
    let rollback = event("thread_rolled_back", json!({ "num_turns": 1 }));
    assert_eq!(
        events(&turn([make("c"), say("A"), rollback, prompt("No.")])),
        ["1 TakenBack", "1 Prompt No."]
    );
}

#[test]
fn a_child_thread_is_a_subagents() {
    let child = log([meta(json!({ "source": { "subagent": {} } })), prompt("Fix."), say("Fixed.")]);
    assert_eq!(events(&child), ["1 Prompt Fix.", "1 Answer Fixed."]);
    assert_eq!([read(&child).is_subagent, read(&turn([])).is_subagent], [true, false]);
}
