//! What a replay makes of the events and states in a log.

use groundcheck::fsm::replay::{Details, Replay};
use groundcheck::{Report, Severity, Source, Verdict};
use serde_json::{Value, json};

use crate::support::{bounded, codes, machine, only_finding};

pub(crate) const ORDER: &str = include_str!("../../examples/replay/order.mmd");
const UNLABELLED: &str = "stateDiagram\n[*] --> Draft\nDraft --> Review\nReview --> Draft\nReview --> Live";

pub(crate) fn replay_in_pieces(model: &str, log: &[u8], options: Value, length: usize) -> Report {
    let mut replay =
        Replay::new(Source::new("model", model), "log", serde_json::from_value(options).unwrap());
    log.chunks(length).for_each(|piece| replay.push(piece));
    replay.finish()
}

pub(crate) fn replay(model: &str, log: &str, options: Value) -> Report {
    replay_in_pieces(model, log.as_bytes(), options, usize::MAX)
}

/// A log as CSV, with a space for each line end. Its first entry is on line 2.
fn rows(model: &str, log: &str, options: Value) -> Report {
    replay(model, &(log.replace(' ', "\n") + "\n"), options)
}

/// The errors and warnings, as `CODE:line`, without the codes' common start.
pub(crate) fn faults(report: &Report) -> String {
    let faults = report.findings.iter().filter(|finding| finding.severity != Severity::Info);
    let named = faults.map(|finding| {
        let line = finding.location.as_ref().map_or(0, |at| at.line);
        format!("{}:{line}", finding.code.trim_start_matches("REPLAY_"))
    });
    Vec::from_iter(named).join(" ")
}

pub(crate) fn totals(report: &Report) -> Details {
    Details::of(report).unwrap()
}

#[track_caller]
fn expect(model: &str, log: &str, options: Value, expected: &str) {
    let report = rows(model, log, options);
    assert_eq!(faults(&report), expected, "{:#?}", report.findings);
    assert_eq!(report.verdict == Verdict::Pass, expected.is_empty());
}

#[test]
fn the_example_of_each_code_shows_it() {
    for code in groundcheck::codes().filter(|code| code.code.starts_with("REPLAY_")) {
        let (model, log) = code.example.split_once("\n\n").unwrap();
        assert!(codes(&replay(model, log, json!({}))).contains(&code.code), "{}", code.code);
    }
}

#[test]
fn only_the_first_fault_of_each_instance_is_reported_with_what_was_allowed() {
    let report =
        rows(ORDER, "id,event a,check_out b,pay a,decline a,ship a,ship b,ship c,check_out", json!({}));
    assert_eq!(faults(&report), "NOT_ALLOWED:3 NOT_ALLOWED:5");
    let finding = &report.findings[1];
    assert_eq!(
        finding.message,
        "instance `a` has `ship` in `Paying` with `tries = 1`, where the model allows `decline` or `pay`"
    );
    let recent = json!([{ "line": 2, "event": "check out" }, { "line": 4, "event": "decline" }]);
    assert_eq!(
        json!(finding.evidence),
        json!({ "instance": "a", "event": "ship", "states": ["Paying"], "allowed": ["decline", "pay"], "recent": recent })
    );
    let details = totals(&report);
    assert_eq!([details.events, details.unchecked, details.instances, details.failed], [5, 2, 3, 2]);
}

#[test]
fn an_event_after_the_end_is_a_fault_unless_ids_are_used_again() {
    let log = "id,event a,check_out a,pay a,ship a,check_out";
    assert!(
        rows(ORDER, log, json!({})).findings[0]
            .message
            .ends_with("after it ended in `Shipped` with `tries = 0` on line 4")
    );
    expect(ORDER, log, json!({ "restart": true }), "");
    expect(ORDER, "id,event a,check_out a,pay a,ship a,ship", json!({ "restart": true }), "NOT_ALLOWED:5");
}

#[test]
fn only_the_latest_ended_instances_are_remembered() {
    let ended = String::from_iter((0..50_001).map(|id| format!("{id},go ")));
    let report = rows("stateDiagram\nA --> B : go", &format!("id,event {ended}1,go 0,go"), json!({}));
    assert_eq!(faults(&report), "NOT_ALLOWED:50003");
    assert_eq!([totals(&report).instances, totals(&report).forgotten], [50_002, 1]);
}

#[test]
fn the_state_field_is_the_state_after_the_event() {
    expect(ORDER, "event,state ,Cart check_out,Paying pay,PACKING ,Packing", json!({}), "");
    expect(ORDER, "event,state check_out,Paying ,Packing", json!({}), "WRONG_STATE:3");
    expect(ORDER, "event,state check_out,Lost", json!({}), "WRONG_STATE:2");
    let before = "event,state check_out,Cart pay,Paying";
    assert!(rows(ORDER, before, json!({})).findings[0].help.contains("--from-field"));
    expect(ORDER, before, json!({ "fromField": "state" }), "");
    expect(ORDER, "from,event,to Cart,check_out,Paying Cart,pay,Packing", json!({}), "WRONG_STATE:3");
}

#[test]
fn in_a_log_of_states_each_change_has_a_line() {
    expect(UNLABELLED, "status draft review review draft review live", json!({}), "");
    let arrows = "## State transitions\n\n- draft → review → live\n- review → draft\n";
    expect(arrows, "id,status 1,DRAFT 1,REVIEW 2,REVIEW 1,LIVE 2,DRAFT 2,LIVE", json!({}), "NOT_ALLOWED:7");
    expect(UNLABELLED, "activity Review Live", json!({}), "");
    expect(UNLABELLED, "event,state submit,Review", json!({}), "");
    expect(UNLABELLED, "status Draft Live", json!({}), "NOT_ALLOWED:3");
    expect(UNLABELLED, "status Draft Live", json!({ "unlogged": ["Review"] }), "");
    expect(UNLABELLED, "from,to Draft,Review Draft,Review", json!({}), "WRONG_STATE:3");
    expect(UNLABELLED, "from,to NULL,Draft Draft,Review", json!({}), "");
    expect(UNLABELLED, "event submit", json!({}), "LOG_INVALID:1");
    expect(ORDER, "event paying shipped", json!({}), "NOT_ALLOWED:3");
    // The declines before it change no state, and so have no lines.
    expect(ORDER, "state Paying Cancelled", json!({}), "");
    let choice = "stateDiagram\nstate c <<choice>>\n[*] --> A\nA --> c\nc --> B : yes\nc --> C : no\nC --> D";
    expect(choice, "state A C D", json!({}), "");
    expect(choice, "state A D", json!({}), "NOT_ALLOWED:3");
}

#[test]
fn what_the_log_or_the_model_leaves_out_is_named_in_options() {
    let log = "event check_out audit pay";
    expect(ORDER, log, json!({}), "UNKNOWN_EVENT:3");
    for options in [json!({ "ignoreUnknown": true }), json!({ "ignoreEvents": ["audit"] })] {
        let report = rows(ORDER, log, options);
        assert_eq!((report.verdict, totals(&report).skipped), (Verdict::Pass, 1));
        assert_eq!(only_finding(&report, "REPLAY_LINES_SKIPPED").evidence["events"], json!(["audit"]));
    }
    expect(ORDER, "event audit", json!({ "ignoreUnknown": true }), "LOG_INVALID:1");
    expect(ORDER, "event,state audit,Shipped", json!({ "ignoreUnknown": true }), "WRONG_STATE:2");
    expect(ORDER, "event check_out ship", json!({ "unlogged": ["pay"] }), "");
    expect(ORDER, "event check_out", json!({ "unlogged": ["pya"] }), "OPTION_INVALID:0");
}

#[test]
fn an_instance_may_have_begun_before_the_log() {
    expect(ORDER, "id,event 1,ship 2,ship", json!({ "anyStart": true }), "LOG_INVALID:1");
    expect(ORDER, "id,event a,ship b,pay b,pay", json!({ "anyStart": true }), "NOT_ALLOWED:4");
    assert_eq!(
        totals(&rows(ORDER, "event ship", json!({ "anyStart": true }))).unsettled,
        ["before pay -> Shipped"]
    );
    expect(ORDER, "event ship", json!({ "anyStart": true, "maxStates": 2 }), "INCOMPLETE:1");
}

#[test]
fn a_later_line_tells_which_of_several_runs_it_was() {
    let model = "stateDiagram\n%% groundcheck: never Bad\n[*] --> A\nA --> Good : go [all is well]\nA --> Bad : go [else]\n\
        Good --> End : fine\nBad --> End : oops\nGood --> End : stop\nBad --> End : stop";
    expect(model, "event go oops", json!({}), "INVARIANT_VIOLATION:3");
    expect(model, "event,state go,Bad stop,End stop,End", json!({}), "INVARIANT_VIOLATION:2 NOT_ALLOWED:4");
    expect(model, "event jump", json!({ "anyStart": true }), "UNKNOWN_EVENT:2");
    for log in ["event go", "event go stop"] {
        let report = rows(model, log, json!({}));
        assert_eq!((report.verdict, &*faults(&report)), (Verdict::Inconclusive, "INVARIANT_IN_DOUBT:2"));
    }
    let untaken = totals(&rows(model, "event go fine", json!({}))).untaken;
    assert_eq!(Vec::from_iter(untaken.iter().map(|transition| transition.line)), [5, 7, 8, 9]);
}

#[test]
fn each_kind_of_safety_property_is_followed() {
    let lines = ["A a A", "A b A", "A c A", "A up A / n += 1", "A out B", "B a A", "B b B", "A end Z!"];
    let with = |invariant: Value| {
        machine(&lines, json!({ "variables": [bounded("n", 2)], "invariants": [invariant] })).to_string()
    };
    let range = json!({ "kind": "var-in-range", "variable": "n", "max": 0, "when": { "state": "B" } });
    let atomic = json!({ "kind": "atomicity", "events": ["a", "end"], "commit": "c" });
    let cases = [
        (json!({ "kind": "sequence", "events": ["a", "b", "c"] }), "a b a c b", "a c"),
        (atomic.clone(), "a a c b", "a b"),
        (atomic, "a", "b end"),
        (json!({ "kind": "always", "holds": { "not": { "state": "B" } } }), "a", "a out"),
        (json!({ "kind": "budget", "budget": 1 }), "a", "a a"),
        (json!({ "kind": "never-step", "from": "B", "event": "b" }), "b out a", "out b"),
        (json!({ "kind": "never-step", "from": "B" }), "out b", "out a"),
        (range, "out a up", "up out"),
    ];
    for (invariant, kept, broken) in cases {
        expect(&with(invariant.clone()), &format!("event {kept}"), json!({}), "");
        expect(&with(invariant), &format!("event {broken}"), json!({}), "INVARIANT_VIOLATION:3");
    }
    let leads_to = with(json!({ "id": "ends", "kind": "leads-to", "from": "A", "to": "Z!" }));
    expect(&leads_to, "event up up up", json!({}), "OUT_OF_BOUNDS:4");
    assert_eq!(totals(&rows(&leads_to, "event a", json!({}))).unsettled, ["ends"]);

    let mut timed = machine(&lines[4..7], json!({ "tickEvents": ["b"] }));
    timed["states"][1]["maxTicks"] = 1.into();
    expect(&timed.to_string(), "event out b a out b", json!({}), "");
    expect(&timed.to_string(), "event out b b", json!({}), "INVARIANT_VIOLATION:4");
}

#[test]
fn a_silent_loop_ends_by_folding_or_at_the_limit() {
    let model = "stateDiagram\n[*] --> A\nA --> A : / n++\nA --> B : go [n > 5]";
    expect(model, "event go", json!({}), "");
    let report = rows(model, "event go go", json!({ "maxStates": 3 }));
    assert_eq!((report.verdict, &*faults(&report)), (Verdict::Inconclusive, "INCOMPLETE:2"));
}

#[test]
fn a_model_that_is_only_guessed_at_gives_no_pass() {
    let model = "stateDiagram\n[*] --> A\nA --> A : retry [n < MAX] / n++";
    expect(model, "event retry", json!({}), "OPTION_INVALID:3");
    expect(model, "event retry retry", json!({ "set": { "MAX": 1 } }), "NOT_ALLOWED:3");
    expect(&model.replace("n < MAX", "n is too high"), "event retry", json!({}), "MODEL_NOT_HELD:3");
}

#[test]
fn xstate_and_systems_are_models_too() {
    let player = include_str!("../../examples/fsm/player.xstate.js");
    let silent = json!({ "unlogged": ["done fetchTrack"] });
    expect(player, "event,state PLAY,playing MUTE,ready PAUSE,ready.sound.off", silent.clone(), "");
    expect(player, "event,state PLAY,paused", silent.clone(), "WRONG_STATE:2");
    expect(player, "event play", silent, "UNKNOWN_EVENT:2");
    let wild = "createMachine({ initial: 'a', states: { a: { on: { 'mouse.*': 'b' } }, b: {} } })";
    expect(wild, "event mouse.up", json!({}), "");

    let pool = "stateDiagram\n%% groundcheck: chan jobs 1\n[*] --> P\nstate P {\n%% groundcheck: process Boss\n\
        [*] --> Up\nUp --> Up : give / jobs!\n--\n%% groundcheck: process Worker\n[*] --> Free\n\
        Free --> Busy : jobs?\nBusy --> Free : finish\n}";
    expect(pool, "event give give finish finish", json!({}), "");
    expect(pool, "event give give give", json!({}), "NOT_ALLOWED:4");
    assert_eq!(replay(pool, "event,state\ngive,Up & Worker.Busy\n", json!({})).verdict, Verdict::Pass);
}
