//! The activity in logs of Claude Code.

use super::*;

pub(super) fn user(content: impl Into<Value>) -> Value {
    json!({ "type": "user", "cwd": "/p", "message": { "content": content.into() } })
}

pub(super) fn say(text: &str) -> Value {
    json!({ "type": "assistant", "message": { "content": [{ "type": "text", "text": text }] } })
}

fn use_of(id: &str, tool: &str, input: Value) -> Value {
    let block = json!({ "type": "tool_use", "id": id, "name": tool, "input": input });
    json!({ "type": "assistant", "cwd": "/p/sub", "message": { "content": [block] } })
}

fn bash(id: &str, line: &str) -> Value {
    use_of(id, "Bash", json!({ "command": line }))
}

fn result(id: &str, text: &str, details: Value) -> Value {
    let entry = user(json!([{ "type": "tool_result", "tool_use_id": id, "content": text }]));
    with(entry, json!({ "toolUseResult": details }))
}

fn ok(id: &str, text: &str) -> Value {
    result(id, text, Value::Null)
}

fn error(id: &str, text: &str) -> Value {
    user(json!([{ "type": "tool_result", "tool_use_id": id, "content": text, "is_error": true }]))
}

fn attachment(members: Value) -> Value {
    json!({ "type": "attachment", "attachment": members })
}

fn turn(entries: impl IntoIterator<Item = Value>) -> String {
    log([user("Go.")].into_iter().chain(entries))
}

/// Entries that bear on turns, branches and jobs.
pub(super) fn samples() -> Vec<Value> {
    let prompt = |uuid, parent| with(user("Go."), json!({ "uuid": uuid, "parentUuid": parent }));
    vec![
        prompt("a", "b"),
        prompt("b", "a"),
        prompt("c", "a"),
        say("A"),
        with(say("B"), json!({ "isSidechain": true })),
        bash("c", "make"),
        ok("c", "Command running in background with ID: b1."),
        use_of("c", "TaskOutput", json!({ "task_id": "b1" })),
        use_of("c", "SubagentHandback", json!({ "message": "C" })),
        error("c", "No."),
        user("[Request interrupted by user]"),
        user("<bash-stdout>a</bash-stdout>"),
        json!({ "type": "system", "subtype": "turn_duration", "sessionId": "s" }),
    ]
}

#[test]
fn a_shell_lines_outcome_is_read_from_its_result() {
    let details = |members| result("c", "out", with(json!({ "stdout": "out" }), members));
    for (entry, expected) in [
        (details(json!({})), "Succeeded out"),
        (ok("c", "(Bash completed with no output)"), "Succeeded"),
        (ok("c", "Exit code 1"), "Succeeded Exit code 1"),
        (details(json!({ "interrupted": true })), "Unfinished out"),
        (details(json!({ "returnCodeInterpretation": "No matches found" })), "Unknown out"),
        (
            result("c", "<persisted-output>\no", json!({ "stdout": "out", "stderr": "err" })),
            "Succeeded (cut) out\nerr",
        ),
        (error("c", "Exit code 2\nbad"), "Failed bad"),
        (error("c", "bad"), "Failed bad"),
        (error("c", "Exit code 1\n[9 lines truncated]"), "Failed (cut) [9 lines truncated]"),
        (error("c", "Exit code 1\nPermission to use x"), "Failed Permission to use x"),
        (error("c", "Exit code 143\nslow"), "Unfinished slow"),
        (error("c", "Command timed out"), "Unfinished Command timed out"),
        (error("c", "Permission to use Bash"), "Refused Permission to use Bash"),
        (error("c", "PreToolUse:Bash hook error"), "Refused PreToolUse:Bash hook error"),
        (with(error("c", "No."), json!({ "toolDenialKind": "permission-rule" })), "Refused No."),
        (say("Wait."), "Unfinished"),
    ] {
        assert_eq!(calls(&turn([bash("c", "make"), entry])), [format!("$ make: {expected}")]);
    }
}

#[test]
fn parallel_calls_get_their_own_results_and_a_stray_result_is_a_gap() {
    let log = turn([bash("a", "one"), bash("b", "two"), error("b", "2"), ok("a", "1"), ok("z", "?")]);
    assert_eq!(events(&log)[1..], ["1 $ one: Succeeded 1", "1 $ two: Failed 2", "1 Damage", "1 Notice"]);
    let first = &tool_calls(&log)[0];
    assert_eq!((first.folder.as_deref(), first.result_line), (Some("/p/sub"), 5));
    assert_eq!(read(&log).folder.as_deref(), Some("/p"));
}

#[test]
fn a_background_job_gets_what_is_learned_of_it_later() {
    let job = |later: Vec<Value>| {
        let start =
            [bash("c", "make"), ok("c", "Command running in background with ID: b1. Output is in a file.")];
        calls(&turn(start.into_iter().chain(later))).remove(0).replace("$ make: ", "")
    };
    let started = "(cut) Command running in background with ID: b1. Output is in a file.";
    let notified = |id: &str, end: &str| {
        vec![user(format!("<task-notification><task-id>{id}</task-id>{end}</task-notification>\nRead it."))]
    };
    let failed = "<status>failed</status><summary>\"exit code 0\" failed with exit code 2</summary>";
    let poll = |tool, input, text| vec![use_of("p", tool, input), ok("p", text)];
    assert_eq!(job(vec![]), format!("Background {started}"));
    assert_eq!(job(notified("b1", failed)), format!("Failed {started}"));
    assert_eq!(job(notified("b2", failed)), format!("Background {started}"));
    assert_eq!(job(poll("TaskStop", json!({ "task_id": "b1" }), "Stopped")), format!("Unfinished {started}"));
    let done = "<status>completed</status><exit_code>0</exit_code><output>ok</output>";
    assert_eq!(job(poll("TaskOutput", json!({ "task_id": "b1" }), done)), "Succeeded ok");
    let running = "<status>running</status><output><status>completed</status></output>";
    assert!(job(poll("TaskOutput", json!({ "task_id": "b1" }), running)).starts_with("Background"));
    let part = "<status>failed</status><exit_code>1</exit_code><stdout>bad</stdout>";
    let polled = job(poll("BashOutput", json!({ "bash_id": "b1" }), part));
    assert!(polled.starts_with("Failed") && polled.ends_with("bad"), "{polled}");
    let file = || json!({ "file_path": "/t/b1.output" });
    assert_eq!(
        job(poll("Read", file(), "1\tok\n2\t[exited with code 0]")),
        "Succeeded ok\n[exited with code 0]"
    );
    assert_eq!(job(poll("Read", file(), "1\tso far")), "Background (cut) so far");
}

#[test]
fn a_read_covers_the_lines_that_came_back() {
    let file = |start, count| json!({ "file": { "startLine": start, "numLines": count, "totalLines": 9 } });
    for (input, entry, lines) in [
        (json!({}), result("c", "", file(1, 9)), "None"),
        (json!({}), result("c", "", file(1, 4)), "Some(1..=4)"),
        (json!({ "offset": 8, "limit": 50 }), result("c", "", file(8, 2)), "Some(8..=9)"),
        (json!({}), ok("c", "     1→a\n     2→b"), "None"),
        (json!({}), ok("c", "1\ta\n2000\tb"), "Some(1..=2000)"),
        (json!({ "limit": 2 }), ok("c", "1\ta\n2\tb"), "Some(1..=2)"),
        (json!({ "offset": "3", "limit": 2 }), ok("c", "File unchanged."), "Some(3..=4)"),
    ] {
        let call = use_of("c", "Read", with(input, json!({ "file_path": "a" })));
        assert_eq!(calls(&turn([call, entry])), [format!("Read a {lines}: Succeeded")]);
    }
    let attached = attachment(json!({ "type": "file", "filename": "a", "content": file(1, 4) }));
    assert_eq!(calls(&turn([attached])), ["Read a Some(1..=4): Succeeded"]);
}

#[test]
fn each_tool_has_its_action() {
    for (tool, input, entry, expected) in [
        ("Write", json!({ "file_path": "a" }), ok("c", ""), "Written a: Succeeded"),
        (
            "Edit",
            json!({ "file_path": "a" }),
            error("c", "<tool_use_error>String not found"),
            "Edited a: Failed",
        ),
        (
            "Edit",
            json!({ "file_path": "a" }),
            error("c", "The user doesn't want to proceed"),
            "Edited a: Refused",
        ),
        ("NotebookEdit", json!({ "notebook_path": "a" }), ok("c", ""), "Edited a: Succeeded"),
        ("PowerShell", json!({ "command": "dir" }), ok("c", ""), "$ dir: Succeeded"),
        ("Grep", json!({ "path": "src" }), ok("c", ""), "Search { path: Some(\"src\") }: Succeeded"),
        ("TodoWrite", json!({}), ok("c", ""), "Passive: Succeeded"),
        ("Agent", json!({}), ok("c", "Async agent launched"), "Subagent: Background"),
        ("Skill", json!({}), ok("c", "Launching skill: a"), "Passive: Succeeded"),
        ("Skill", json!({}), ok("c", "Skill completed (forked execution)"), "Subagent: Succeeded"),
        ("mcp__ci__run", json!({}), ok("c", ""), "Other: Succeeded"),
        ("Bash", json!({}), ok("c", ""), "Other: Succeeded"),
    ] {
        assert_eq!(calls(&turn([use_of("c", tool, input), entry])), [expected]);
    }
    let edits = json!({ "file_path": "a", "edits": [{ "old_string": "x", "new_string": "y" }] });
    let Action::Edit { changes } = tool_calls(&turn([use_of("c", "MultiEdit", edits)])).remove(0).action
    else {
        panic!("it is an edit");
    };
    assert_eq!(changes[0].replacements, [("x".to_owned(), "y".to_owned())]);
}

#[test]
fn only_the_text_that_ends_a_turn_is_an_answer() {
    let part = |text, reason: Option<&str>| json!({ "type": "assistant", "message": { "id": "m", "stop_reason": reason, "content": text } });
    let api_error = with(say("API Error"), json!({ "isApiErrorMessage": true }));
    let interruption = || user("[Request interrupted by user]");
    let feedback = with(user("Stop hook feedback: no"), json!({ "isMeta": true }));
    let queued = attachment(json!({ "type": "queued_command", "commandMode": "prompt", "prompt": "Also." }));
    let removal = json!({ "type": "queue-operation", "operation": "remove", "reason": "absorbed_mid_turn", "content": "Also." });
    for (entries, expected) in [
        (
            vec![say("A"), bash("c", "x"), ok("c", ""), say("B")],
            &["1 Remark A", "1 $ x: Succeeded", "1 Answer B"][..],
        ),
        (vec![part("A", None), part("B", Some("end_turn"))], &["1 Answer A\n\nB"]),
        (vec![part("A", Some("tool_use"))], &["1 Remark A"]),
        (vec![say("A"), api_error], &["1 Remark A"]),
        (
            vec![say("A"), interruption(), user("No."), say("B")],
            &["1 Remark A", "2 Prompt No.", "2 Answer B"],
        ),
        (vec![part("A", Some("end_turn")), interruption()], &["1 Answer A"]),
        (vec![say("A"), feedback.clone(), say("B")], &["1 Answer A", "2 Notice", "2 Answer B"]),
        (vec![say("A"), feedback], &["1 Answer A", "1 Notice"]),
        (vec![say("A"), removal, queued, say("B")], &["1 Remark A", "1 Prompt Also.", "1 Answer B"]),
    ] {
        assert_eq!(events(&turn(entries))[1..], *expected);
    }
}

#[test]
fn what_others_did_is_among_the_events() {
    let hook = |output| attachment(json!({ "type": "hook_success", "command": "lint", "stdout": output }));
    let agent_end =
        "<task-notification><summary>Agent \"a\" completed</summary></task-notification>\nSee a file.";
    let entries = [
        user("<bash-input>make</bash-input>"),
        user("<bash-stdout>a &lt; b</bash-stdout><bash-stderr></bash-stderr>"),
        hook("clean"),
        hook(""),
        attachment(json!({ "type": "todo_reminder", "content": "a" })),
        user("<teammate-message>Done.</teammate-message>"),
        user(agent_end),
    ];
    assert_eq!(
        events(&turn(entries))[1..],
        ["1 $ make: Unknown a < b", "1 Notice", "1 Subagent: Unknown", "1 Subagent: Unknown"]
    );
}

fn linked(entries: Vec<(&str, Option<&str>, Value)>) -> String {
    log(entries
        .into_iter()
        .map(|(uuid, parent, entry)| with(entry, json!({ "uuid": uuid, "parentUuid": parent }))))
}

#[test]
fn a_log_that_is_not_whole_has_a_gap() {
    let boundary = json!({ "type": "system", "subtype": "compact_boundary" });
    let summary = with(user("So far."), json!({ "isCompactSummary": true }));
    assert_eq!(events(&turn([boundary, summary])), ["1 Prompt Go.", "1 Compaction", "1 Notice"]);
    assert_eq!(events(&log([say("Done.")])), ["1 Resumed", "1 Answer Done."]);
    assert_eq!(events(&linked(vec![("u", Some("gone"), user("Go."))])), ["1 Resumed", "1 Prompt Go."]);
    let whole = linked(vec![("u", None, user("Go.")), ("a", Some("u"), say("Done."))]);
    assert_eq!(events(&whole.repeat(2)), ["1 Prompt Go.", "1 Answer Done."]);
}

#[test]
fn a_rewound_branch_is_left_out_and_is_a_gap_if_it_made_calls() {
    let rewound = |work| {
        events(&linked(vec![
            ("u1", None, user("Go.")),
            ("a1", Some("u1"), say("A")),
            ("u2", Some("a1"), user("Drop it.")),
            ("a2", Some("u2"), work),
            ("u3", Some("a1"), user("Keep it.")),
        ]))
    };
    assert_eq!(
        rewound(bash("c", "rm a")),
        ["1 Prompt Go.", "1 Answer A", "2 TakenBack", "2 Prompt Keep it."]
    );
    assert_eq!(rewound(say("B")), ["1 Prompt Go.", "1 Answer A", "2 Prompt Keep it."]);
}

#[test]
fn a_sidechain_is_read_only_in_its_own_log() {
    let report = use_of("h", "SubagentHandback", json!({ "message": "Fixed." }));
    let entries = [user("Fix."), bash("c", "make"), ok("c", ""), report, ok("h", "Delivered."), say("Bye.")];
    let sidechain = log(entries.map(|entry| with(entry, json!({ "isSidechain": true }))));
    assert!(read(&sidechain).is_subagent);
    assert_eq!(
        events(&sidechain),
        ["1 Prompt Fix.", "1 $ make: Succeeded", "1 Answer Fixed.", "1 Remark Bye."]
    );
    for main in [turn([]) + &sidechain, sidechain.clone() + &turn([])] {
        assert!(!read(&main).is_subagent);
        assert_eq!(events(&main), ["1 Prompt Go."]);
    }
}
