//! What expressions and steps mean, on systems whose answers are known.

use groundcheck::Verdict;
use serde_json::{Value, json};

use crate::support::{check, details};
use crate::written::*;

/// Whether a condition holds where `a` is 7, `b` is -2 and `big` is 2^53 - 1.
fn holds(condition: &str) -> bool {
    let fixed = |name: &str, value: i64| json!({ "name": name, "kind": "integer", "min": value, "max": value, "init": value });
    let variables = [fixed("a", 7), fixed("b", -2), fixed("big", (1 << 53) - 1), fixed("count", 3)];
    let rest = json!({ "variables": variables, "invariants": [{ "kind": "always", "holds": condition }] });
    let report = check(&system(&[machine("M", &["A -> A"])], rest));
    assert!(
        matches!(errors(&report)[..], [] | ["S7_INVARIANT_VIOLATION"]),
        "{condition}: {:?}",
        report.findings
    );
    report.verdict == Verdict::Pass
}

#[test]
fn operators_bind_and_round_as_the_manual_says() {
    let truths = [
        "a / b == -3 && a % b == 1 && -a / 2 == -3 && -a % 2 == -1",
        "a - b * 3 == 13 && a--1 == 8 && a - 2 - 1 == 4",
        "(!a == 0) and (not a) == false",
        "a < b == 0",
        "a || 1 / (b + 2) && 0",
        "!(b + 2 && 1 / (b + 2))",
        "(a && b) + (a || b) + true == 3",
        "big * big / big == big && big + big - big == big",
        "min(a, b, 0) == b && max(a, b) == a && if(b > 0, 1 / 0, a) == 7",
        "count(i in 0..count: i % 2) == 2 && all(i in 1..0: false) && !any(i in a..b: true)",
        "any(i in b..a: all(j in 0..1: i + j > 6))",
        "in(M.A) && in(A) && M.A && \"a\" == 7",
    ];
    for condition in truths {
        assert!(holds(condition), "{condition}");
        assert!(!holds(&format!("!({condition})")), "{condition}");
    }
}

#[test]
fn a_value_past_what_is_exact_gives_no_pass() {
    let big = json!({ "name": "big", "kind": "integer", "init": 1_i64 << 52 });
    let report =
        check(&system(&[machine("M", &["A -> B! [big * big * big > 0]"])], json!({ "variables": [big] })));
    assert_eq!(report.verdict, Verdict::Inconclusive);
    assert_eq!(only(&report, "SEARCH_INCOMPLETE").evidence["limit"], "exactIntegers");
}

#[test]
fn a_counter_that_meets_another_variable_is_not_folded() {
    let counter = |name: &str| json!({ "name": name, "kind": "integer", "init": 0 });
    let model = |holds: &str| {
        let rest = json!({ "variables": [counter("a"), counter("b")], "invariants": [{ "kind": "always", "holds": holds }] });
        system(&[machine("M", &["A -> A / a += 2; b++"])], rest)
    };
    let limited = json!({ "options": { "maxStates": 1000 } });
    assert_eq!(
        only(&request(&model("a - b < 50"), limited.clone()), "S7_INVARIANT_VIOLATION")
            .path
            .as_ref()
            .unwrap()
            .len(),
        50
    );
    assert_eq!(request(&model("a >= b"), limited.clone()).verdict, Verdict::Inconclusive);
    assert_eq!(request(&model("a + 1 > 0"), limited).verdict, Verdict::Pass);
}

/// Lamport's TwoPhase, in which the messages are a set.
pub(crate) fn two_phase_commit() -> Value {
    let flags = |name: &str| json!({ "name": name, "kind": "boolean", "length": "N", "init": false });
    let copies = json!({ "copies": "N" });
    let manager = [
        "Working -> Prepared / sent[self] = true",
        "Working -> Aborted!",
        "Working -> Aborted [in(TM.Aborted)]",
        "Prepared -> Aborted [in(TM.Aborted)]",
        "Prepared -> Committed! [in(TM.Committed)]",
    ];
    let machines = [
        machine("TM", &["Init -> Committed! [all(i in 0..N-1: heard[i])]", "Init -> Aborted!"]),
        with(machine("RM", &manager), copies.clone()),
        with(machine("Ear", &["On! -> On [in(TM.Init) && sent[self]] / heard[self] = true"]), copies),
    ];
    let consistent = json!({ "kind": "always", "holds": "!(RM.Aborted && RM.Committed)" });
    system(
        &machines,
        json!({ "constants": { "N": 3 }, "variables": [flags("sent"), flags("heard")], "invariants": [consistent] }),
    )
}

#[test]
fn two_phase_commit_has_its_known_size() {
    for managers in 1..=5 {
        let report = request(&two_phase_commit(), json!({ "options": { "set": { "N": managers } } }));
        assert_eq!(report.verdict, Verdict::Pass, "{:?}", report.findings);
        assert_eq!(
            details(&report).configurations,
            [6_u64, 4, 2].map(|base| base.pow(managers)).iter().sum::<u64>()
        );
    }
}

#[test]
fn the_sends_of_a_handshake_share_the_room_in_a_channel() {
    let errors_with = |sender: &[&str]| {
        let channels = json!([{ "name": "call", "capacity": 0 }, { "name": "log", "capacity": 1 }]);
        let machines = [machine("P", sender), machine("Q", &["A -> B! : call? / log!"])];
        errors(&check(&system(&machines, json!({ "channels": channels })))).join(" ")
    };
    assert_eq!(errors_with(&["A -> B! / call!; log!"]), "S2_GUARDED_DEADLOCK");
    assert_eq!(errors_with(&["A -> B / log!", "B -> C! : log? / call!"]), "");
}

#[test]
fn the_value_of_a_handshake_is_read_before_the_sender_receives() {
    let machines = [
        machine("P", &["A -> B / log!", "B -> C! : log? / call!len(log)"]),
        machine("Q", &["A -> B! : call?x [x == 1]"]),
    ];
    let rest = json!({
        "channels": [{ "name": "call", "capacity": 0, "max": 1 }, { "name": "log", "capacity": 1 }],
        "variables": [integer("x", 1)],
        "invariants": [{ "kind": "always", "holds": "!in(Q.B) || x == 1" }],
    });
    assert_eq!(errors(&check(&system(&machines, rest))), [""; 0]);
}

#[test]
fn a_joint_step_takes_from_an_unordered_channel_what_its_guard_saw() {
    let machines = [
        machine("P", &["A -> B / c!1", "B -> C! : meet / c!0"]),
        machine("Q", &["A -> B! : meet, c?x [x == 1]"]),
    ];
    let rest = json!({
        "channels": [{ "name": "c", "capacity": 2, "max": 1, "unordered": true }],
        "variables": [integer("x", 1)],
        "rendezvous": ["meet"],
        "invariants": [{ "kind": "always", "holds": "!in(Q.B) || x == 1" }],
    });
    assert_eq!(errors(&check(&system(&machines, rest))), [""; 0]);
}

#[test]
fn a_broadcast_to_many_copies_is_not_multiplied_out() {
    let worker = with(
        machine(
            "W",
            &["Idle -> Busy : go [n >= 0] / n++", "Idle -> Busy : go [n < 0]", "Busy -> Done! : stop"],
        ),
        json!({ "copies": 200 }),
    );
    let rest = json!({ "variables": [integer("n", 200)], "broadcast": ["go"], "rendezvous": ["stop"], "invariants": [{ "kind": "always", "holds": "n % 200 == 0" }] });
    let report = check(&system(&[worker], rest));
    assert_eq!((report.verdict, details(&report).configurations), (Verdict::Pass, 3));
}

#[test]
fn too_many_choices_in_one_step_give_no_pass() {
    let voter = machine("V", &["Idle -> Yes! : vote [coin]", "Idle -> No! : vote"]);
    let voter = with(
        voter,
        json!({ "copies": 20, "variables": [{ "name": "coin", "kind": "boolean", "input": true }] }),
    );
    let report = check(&system(&[voter], json!({ "rendezvous": ["vote"] })));
    assert_eq!(report.verdict, Verdict::Inconclusive);
    assert_eq!(only(&report, "SEARCH_INCOMPLETE").evidence["limit"], "effort");
}

#[test]
fn a_run_tells_who_moved_and_only_what_changed() {
    let machines = [
        machine("Sender", &["Ready -> Sent! : open / data!SYN; data!ACK; tries++"]),
        machine("Receiver", &["Idle -> Got : data?last [last == ACK] / hand!tries", "Got -> Done!"]),
        machine("Log", &["Empty! -> Full : hand?copy"]),
    ];
    let last = json!({ "name": "last", "kind": "enum", "values": ["NONE", "ACK", "SYN"], "init": "NONE" });
    let channels = json!([
        { "name": "data", "capacity": 2, "values": ["SYN", "ACK"], "lossy": true },
        { "name": "hand", "capacity": 0, "max": 1 },
    ]);
    let mut model = system(
        &machines,
        json!({ "variables": [last, integer("tries", 1), integer("copy", 1)], "channels": channels }),
    );
    model["invariants"] = json!([{ "kind": "never-states", "states": ["Log.Full"] }]);
    let report = check(&model);
    let finding = only(&report, "S7_INVARIANT_VIOLATION");
    let moved = |machine: &str, from: &str, to: &str| json!({ "machine": machine, "from": from, "to": to });
    let story = json!([
        {
            "moves": [moved("Sender", "Ready", "Sent")],
            "event": "open",
            "messages": ["data!SYN (lost)", "data!ACK"],
            "changes": { "data": "[ACK]", "tries": 1 },
        },
        {
            "moves": [moved("Receiver", "Idle", "Got"), moved("Log", "Empty", "Full")],
            "event": "",
            "messages": ["data?ACK", "hand!1"],
            "changes": { "data": "[]", "last": "ACK", "copy": 1 },
        },
    ]);
    assert_eq!(finding.evidence["steps"], story);
    let last = json!({
        "from": "Sender.Sent & Receiver.Idle & Log.Empty",
        "event": "",
        "to": "Sender.Sent & Receiver.Got & Log.Full",
        "vars": { "last": 1, "tries": 1, "copy": 1 },
    });
    assert_eq!(json!(finding.path.as_ref().unwrap()[1]), last);
}
