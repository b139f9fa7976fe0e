//! The calls that a script of Codex's `exec` tool makes.

use super::codex::{PATCH, call, event, item, output, response, turn};
use super::*;

const MAKE: &str = "const r = await tools.exec_command({ cmd: 'make', yield_time_ms: 10_000 }); text(r);";
const TWO: &str = "await Promise.all([tools.exec_command({cmd: 'a'}), tools.exec_command({\"cmd\": `b`})])";

fn script(source: &str) -> Value {
    response("custom_tool_call", json!({ "call_id": "s", "name": "exec", "input": source }))
}

fn printed(state: &str, blocks: &[&str]) -> Value {
    let header = format!("Script {state}\nWall time 1 seconds\nOutput:\n");
    let blocks = [&*header].into_iter().chain(blocks.iter().copied());
    output("s", Vec::from_iter(blocks.map(|text| json!({ "type": "input_text", "text": text }))))
}

#[test]
fn calls_are_told_only_of_a_script_that_makes_each_once() {
    for (source, expected) in [
        (MAKE, "$ make"),
        (
            "// tools.a()\nconst cmd = \"a \\\"tools.b(\\u0041)\\\"\"; tools.exec_command({ cmd })",
            "$ a \"tools.b(A)\"",
        ),
        ("const r = await tools.exec_command({cmd: 'a', prefix_rule: ['a']}); if (r) text(r)", "$ a"),
        ("text(1 + 1)", "Passive"),
        ("for (const a of all) await tools.exec_command({cmd: 'a'})", "Other"),
        ("ok && await tools.exec_command({cmd: 'a'})", "Other"),
        ("await tools.exec_command({cmd: 'a' + b})", "Other"),
        ("await tools.exec_command({cmd: `a ${b}`})", "Other"),
        ("let cmd = 'a'; cmd += 'b'; await tools.exec_command({ cmd })", "Other"),
        ("await tools['exec_command']({cmd: 'a'})", "Other"),
        ("text(`${await tools.exec_command({cmd: 'a'})}`)", "Other"),
        ("await tools.apply_patch(lines.join(''))", "Other"),
        ("text('open", "Other"),
    ] {
        assert_eq!(calls(&turn([script(source)])), [format!("{expected}: Unfinished")], "{source}");
    }
}

#[test]
fn what_a_script_prints_is_shared_out_if_that_is_plain() {
    let failed = r#"{"chunk_id":"1","exit_code":2,"output":"bad"}"#;
    let labelled = format!("--- a\n{failed}");
    for (source, blocks, expected) in [
        (MAKE, &[failed][..], &["$ make: Failed bad"][..]),
        (MAKE, &[r#"{"chunk_id":"1","exit_code":0}"#, "ok"], &["$ make: Succeeded ok"]),
        (MAKE, &["ok"], &["$ make: Unknown ok"]),
        (MAKE, &[], &["$ make: Unknown (cut)"]),
        (TWO, &[&labelled, "ok"], &["$ a: Failed bad", "$ b: Unknown ok"]),
        (TWO, &["both"], &["$ a: Unknown (cut)", "$ b: Unknown (cut)"]),
    ] {
        assert_eq!(calls(&turn([script(source), printed("completed", blocks)])), expected);
    }
}

#[test]
fn a_patch_fails_with_its_script() {
    let source = format!("const patch = {};\ntext(await tools.apply_patch(patch));", json!(PATCH));
    assert_eq!(calls(&turn([script(&source), printed("completed", &["{}"])])), ["Written a: Succeeded"]);
    assert_eq!(calls(&turn([script(&source), printed("failed", &["error"])])), ["Written a: Failed"]);
    let both = format!("{source}{MAKE}");
    assert_eq!(calls(&turn([script(&both), printed("failed", &["error"])]))[0], "Written a: Unknown");
    let applied =
        event("patch_apply_end", json!({ "call_id": "exec-1", "success": true, "changes": { "/p/a": {} } }));
    assert_eq!(
        calls(&turn([script(&source), applied, printed("failed", &["error"])])),
        ["Written a: Succeeded"]
    );
}

#[test]
fn the_hosts_account_of_a_command_goes_to_the_scripts_call() {
    let ended = |line| {
        let members = json!({ "id": "exec-1", "command": ["sh", "-c", line], "exit_code": 1, "aggregated_output": "bad" });
        item("CommandExecution", members)
    };
    let done = || printed("completed", &["ok"]);
    assert_eq!(calls(&turn([script(MAKE), ended("make"), done()])), ["$ make: Failed bad"]);
    let in_loop = script("for (const cmd of all) await tools.exec_command({ cmd })");
    assert_eq!(calls(&turn([in_loop, ended("a"), done()])), ["Other: Unknown", "$ a: Failed bad"]);
}

#[test]
fn a_script_or_a_command_that_is_left_running_is_followed() {
    let running = [script(MAKE), printed("running with cell ID 4", &[])];
    assert_eq!(calls(&turn(running.clone())), ["$ make: Background"]);
    let waited = [
        call("s", "wait", json!({ "cell_id": "4" })),
        printed("completed", &[r#"{"chunk_id":"1","session_id":7,"output":"a"}"#]),
        script("text(await tools.write_stdin({ session_id: 7, chars: '' }))"),
        printed("completed", &[r#"{"chunk_id":"2","exit_code":0,"output":"b"}"#]),
    ];
    assert_eq!(
        calls(&turn(running.into_iter().chain(waited))),
        ["$ make: Succeeded ab", "Passive: Succeeded"]
    );
}
