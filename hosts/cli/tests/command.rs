//! The real binary, on real files.

use std::io::Write;
use std::process::{Command, Stdio};

const SOUND: &str = "examples/fsm/upload.json";
const BROKEN: &str = "examples/fsm/upload-broken.json";

struct Ran {
    status: i32,
    out: String,
    err: String,
}

fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_groundcheck"));
    command.args(arguments.split_whitespace()).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn finish(command: &mut Command, input: &str) -> Ran {
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code().unwrap(), out, err }
}

fn run(arguments: &str) -> Ran {
    finish(&mut command(arguments), "")
}

fn counting_to(top: u32) -> String {
    let up = serde_json::json!({
        "from": "A", "event": "up", "to": "A",
        "guard": { "variable": "n", "op": "<", "value": top }, "updates": [{ "variable": "n", "op": "inc" }],
    });
    let variables = serde_json::json!([{ "name": "n", "kind": "integer", "init": 0 }]);
    serde_json::json!({ "schemaVersion": 1, "init": "A", "states": [{ "id": "A" }], "variables": variables, "transitions": [up] })
        .to_string()
}

#[test]
fn the_status_is_the_first_verdict_that_any_input_has() {
    let status = |arguments: String| run(&format!("fsm check {arguments}")).status;
    assert_eq!(status(SOUND.into()), 0);
    assert_eq!(status(format!("{SOUND} --max-states 2")), 3);
    assert_eq!(status(format!("{SOUND} {BROKEN}")), 1);
    assert_eq!(status(format!("{BROKEN} missing.json {SOUND}")), 2);
    for bad_usage in
        ["", "--max-states x -", "--only S99 -", "--max-memory 1x -", "--format xml -", "--root missing -"]
    {
        assert_eq!(status(bad_usage.into()), 2, "{bad_usage}");
    }
    assert_eq!([run("--help").status, run("").status], [0, 2]);
}

#[test]
fn findings_show_their_source_and_their_run() {
    insta::assert_snapshot!(run(&format!("fsm check {BROKEN} examples/fsm/poll-trap.json examples")).out);
}

#[test]
fn the_run_of_a_system_is_a_story() {
    insta::assert_snapshot!(run("fsm check examples/protocols/alternating-bit-broken.mmd --only A5").out);
}

#[test]
fn a_long_story_and_a_wide_step_are_shortened() {
    let system = r#"{ "schemaVersion": 2, "broadcast": ["halt\u001b"],
"variables": [{ "name": "n", "kind": "integer", "min": 0, "max": 30, "init": 0 }],
"machines": [{ "name": "Clock", "init": "Run", "states": [{ "id": "Run" }],
  "transitions": [{ "from": "Run", "to": "Run", "guard": "n < 30", "updates": ["n++"] }] },
{ "name": "時計", "copies": 9, "init": "On", "states": [{ "id": "On" }, { "id": "Off", "terminal": true }],
  "transitions": [{ "from": "On", "to": "Off", "event": "halt\u001b", "guard": "n == 30" }] }] }"#;
    insta::assert_snapshot!(finish(&mut command("fsm check - --only S2"), system).out);
    let in_full = finish(&mut command("fsm check - --only S2 -v"), system).out;
    assert!(in_full.contains("n = 15") && in_full.contains("時計[8]  On → Off"), "{in_full}");
}

#[test]
fn each_finding_of_composed_models_shows_its_own_file() {
    let server = "stateDiagram\n%% groundcheck: never Down\n[*] --> Up\nUp --> Down : request\nDown --> [*]\nUp --> Up : reply";
    let arguments =
        "fsm check examples/protocols/client.json - --compose --rendezvous request,reply --only S2,S7";
    insta::assert_snapshot!(finish(&mut command(arguments), server).out);
}

#[test]
fn routine_warnings_are_grouped_by_state_when_asked_for() {
    insta::assert_snapshot!(run(&format!("fsm check {SOUND} --verbose")).out);
}

#[test]
fn a_long_run_and_a_long_line_are_shortened() {
    insta::assert_snapshot!(finish(&mut command("fsm check - --only S2"), &counting_to(50)).out);
    assert!(finish(&mut command("fsm check - --only S2 -v"), &counting_to(50)).out.contains("n = 25"));
}

#[test]
fn the_caret_is_under_the_fault_after_wide_characters() {
    let ran = finish(&mut command("fsm check -"), "{\n\t\"_日本😀\": 1, oops\n}");
    insta::assert_snapshot!(ran.out);
}

#[test]
fn json_is_one_report_to_a_line_and_sarif_one_log() {
    let verdict = |line: &str| line.parse::<serde_json::Value>().unwrap()["verdict"].clone();
    let json = run(&format!("fsm check {SOUND} missing.json {BROKEN} --format json")).out;
    assert_eq!(json.lines().map(verdict).collect::<Vec<_>>(), ["pass", "invalid", "fail"]);
    let sarif = run(&format!("fsm check {SOUND} ./{BROKEN} --format sarif --root examples")).out;
    assert_eq!(sarif.lines().count(), 1);
    assert!(
        sarif.contains(r#""uri":"fsm/upload-broken.json""#) && sarif.contains(r#""uri":"fsm/upload.json""#)
    );
}

#[test]
fn no_escape_sequence_of_the_input_reaches_the_terminal() {
    let named =
        counting_to(2).replace("\"A\"", "\"\\u001b[31mA\u{9b}\u{202e}\"").replace("\"n\"", "\"n\\u0007\"");
    for input in [named, "{\"a\": \u{1b}]0;title\u{7} }".to_owned()] {
        for format in ["human", "markdown"] {
            let out = finish(&mut command(&format!("fsm check - -v --format {format}")), &input).out;
            assert!(
                out.contains("error") && !out.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']),
                "{out}"
            );
        }
    }
    for arguments in ["fsm check \u{1b}x", "explain \u{1b}x", "\u{1b}x"] {
        let ran = run(arguments);
        assert!(ran.status == 2 && !(ran.out + &ran.err).contains('\u{1b}'));
    }
}

#[test]
fn no_color_wins_over_forced_color() {
    let mut forced = command(&format!("fsm check {BROKEN}"));
    assert!(finish(forced.env("CLICOLOR_FORCE", "1"), "").out.contains('\u{1b}'));
    assert!(!finish(forced.env("NO_COLOR", "1"), "").out.contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    let mut child = command("fsm check - --format json").spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(counting_to(9).as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn explain_takes_a_code_or_a_check() {
    insta::assert_snapshot!(run("explain s2").out);
    assert_eq!(run("explain").out.lines().count(), groundcheck::codes().count());
    let unknown = run("explain S3_CLOSED_SSC");
    assert_eq!(
        (unknown.status, &*unknown.err),
        (2, "error: there is no finding code `S3_CLOSED_SSC`. Did you mean `S3_CLOSED_SCC`?\n")
    );
}
