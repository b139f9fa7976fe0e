//! What the checks say of systems.

use groundcheck::fsm::Status;
use groundcheck::{Verdict, outline};
use serde_json::{Value, json};

use crate::support::{check, details};
use crate::written::*;

#[test]
fn a_deadlock_says_what_each_machine_waits_for() {
    let machines = [
        machine("A", &["Fill -> Fill / full!", "Fill -> Done! [n > 0]"]),
        machine("B", &["Wait -> Done! : data?FIN", "Wait -> Done / hand!"]),
        machine("C", &["Ready -> Done! : meet"]),
        machine("D", &["Early -> Lost", "Late -> Done! : meet"]),
    ];
    let channels = json!([{ "name": "full", "capacity": 1 }, { "name": "hand", "capacity": 0 }, { "name": "data", "capacity": 1, "values": ["FIN"] }]);
    let report = check(&system(
        &machines,
        json!({ "variables": [integer("n", 1)], "channels": channels, "rendezvous": ["meet"] }),
    ));
    assert_eq!(
        only(&report, "S2_GUARDED_DEADLOCK").message,
        "nothing can move after 2 steps: `A.Fill` waits for room in `full` or `n > 0`; `B.Wait` waits for `FIN` on `data` or a \
         receiver on `hand`; `C.Ready` waits for `D` to take `meet`; `D.Lost` has no transition and is not terminal"
    );
    assert_eq!(only(&report, "C2_RENDEZVOUS_NEVER_FIRES").evidence["event"], "meet");
}

#[test]
fn at_most_ten_combinations_of_states_are_reported_as_deadlocks() {
    let chooser = with(machine("P", &["Start -> Left", "Start -> Right"]), json!({ "copies": 5 }));
    let report = check(&system(&[chooser], json!({})));
    assert_eq!(errors(&report), ["S2_NO_TRANSITIONS"; 10]);
}

#[test]
fn a_stuck_machine_beside_a_busy_one_is_no_deadlock_and_is_shown_once() {
    let machines = [
        machine("Clock", &["On -> On : tick"]),
        machine("Job", &["Run -> Done! : finish", "Run -> Wedged : crash"]),
    ];
    let report = check(&system(&machines, json!({})));
    assert_eq!(errors(&report), ["S3_CLOSED_SCC", "C3_MACHINE_STUCK"]);
    assert_eq!(only(&report, "C3_MACHINE_STUCK").evidence["state"], "Job.Wedged");
    let outline = outline(&report);
    assert_eq!(
        Vec::from_iter(outline.findings.iter().map(|&shown| &report.findings[shown].code)),
        ["C3_MACHINE_STUCK"]
    );
    assert_eq!(outline.routine.len(), 1);
}

#[test]
fn copies_share_their_findings() {
    let lines = [
        "A -> B : left [self == 0]",
        "A -> C : right [self > 0]",
        "B -> A : back",
        "C -> A : back",
        "Never -> A : back",
        "A -> A [self > 9]",
    ];
    let report =
        check(&system(&[with(machine("P", &lines), json!({ "copies": 6 }))], json!({ "allow": ["S6"] })));
    assert_eq!(only(&report, "S1_UNREACHABLE_STATE").evidence["state"], "P.Never");
    assert_eq!(only(&report, "S1_DEAD_TRANSITION").evidence["state"], "P.A");
    assert_eq!(only(&report, "S5_UNHANDLED_EVENT").evidence["count"], 7);
    assert_eq!(only(&report, "A1_UNHANDLED_EVENT").evidence["count"], 5);
}

fn lock(fair: Value) -> Value {
    let lines = ["Waiting -> Holding : take [held == 0] / held = 1", "Holding -> Waiting : give / held = 0"];
    let served = json!({ "id": "served", "kind": "leads-to", "from": "P.Waiting", "to": "P.Holding" });
    let rest =
        json!({ "variables": [integer("held", 1)], "invariants": [served], "fair": fair, "allow": ["S6"] });
    system(&[with(machine("P", &lines), json!({ "copies": 2 }))], rest)
}

#[test]
fn a_loop_names_the_fairness_that_rules_it_out_and_that_does() {
    let report = check(&lock(json!([{ "machine": "P" }])));
    let finding = only(&report, "A9_LEADS_TO_VIOLATION");
    assert!(finding.message.starts_with("invariant `served` for `P[0]` fails"), "{}", finding.message);
    let ruling_out = json!([{ "machine": "P", "strong": true }, { "event": "take", "strong": true }]);
    assert_eq!(finding.evidence["ruledOutBy"], ruling_out);
    assert!(finding.help.contains(r#"`{ "machine": "P", "strong": true }`"#), "{}", finding.help);
    for declaration in ruling_out.as_array().unwrap() {
        assert_eq!(check(&lock(json!([declaration]))).verdict, Verdict::Pass);
    }
}

#[test]
fn a_fault_has_its_place_and_leaves_the_rest_open() {
    let array = json!({ "name": "a", "kind": "boolean", "length": 2, "init": false });
    let with_step = |step: &str, holds: &str| {
        let channels = json!([{ "name": "c", "capacity": 1, "max": 1, "lossy": true }]);
        let rest = json!({ "variables": [integer("i", 2), array], "channels": channels, "invariants": [{ "kind": "always", "holds": holds }] });
        check(&system(&[machine("M", &["A -> A [i < 2] / i++", step])], rest))
    };
    let faults = [
        (
            "A -> A / a[i] = true",
            "true",
            "A5_INDEX_OUT_OF_RANGE",
            3,
            "uses index 2 of `a`, which goes from 0 to 1",
        ),
        ("A -> A [4 % (2 - i) == 0]", "true", "A5_DIVISION_BY_ZERO", 3, "divides by zero"),
        ("A -> A / c!i", "true", "A5_OVERFLOW", 3, "sends 2 on `c`, which carries 0 to 1"),
        ("A -> A / a[0] = i", "true", "A5_OVERFLOW", 3, "gives `a[0]` a value that is not one of its own"),
        ("A -> A", "!a[i]", "A5_INDEX_OUT_OF_RANGE", 2, "invariant `invariants[0]` uses index 2"),
    ];
    for (step, holds, code, length, words) in faults {
        let report = with_step(step, holds);
        let finding = only(&report, code);
        assert!(finding.message.contains(words), "{}", finding.message);
        assert_eq!((errors(&report).len(), finding.path.as_ref().unwrap().len()), (1, length), "{step}");
        let details = details(&report);
        assert!(
            !details.complete
                && details
                    .checks
                    .iter()
                    .any(|check| check.id == "S7" && check.status == Status::Inconclusive)
        );
    }
}

#[test]
fn guards_that_relate_variables_are_exact_or_say_that_they_are_judged_on_runs() {
    let report = |max: i64, second: &str| {
        let lines = ["A -> A [x < 2] / x++", "A -> A : e [x < y]", &format!("A -> A : e [{second}]")];
        check(&system(
            &[machine("M", &lines)],
            json!({ "variables": [integer("x", max), integer("y", max)] }),
        ))
    };
    // No run has `y` above 0, so only trying all values finds this overlap.
    let unreached = "x >= y || y == 3";
    assert_eq!(
        only(&report(5, unreached), "S4_NONDETERMINISTIC_GUARDS").evidence["assignment"],
        json!({ "x": 0, "y": 3 })
    );
    let wide = report(1_000_000, unreached);
    assert_eq!(wide.verdict, Verdict::Pass);
    assert_eq!(wide.count_of("GUARDS_JUDGED_ON_RUNS"), 2);
    assert_eq!(only(&report(1_000_000, "x == y"), "S6_INCOMPLETE_GUARD").path.as_ref().unwrap().len(), 1);
}

#[test]
fn the_lists_of_version_1_keep_their_meaning() {
    let machines = [
        machine("A", &["Idle -> Held : lock / n = n * 2 + 1", "Held -> Done! : quit / n = n % 1"]),
        machine("B", &["Idle -> Done! : unlock [in(A.Held)] / m = n", "Idle -> Done : skip"]),
    ];
    let rest = json!({
        "variables": [with(integer("n", 3), json!({ "monotonic": "inc" })), integer("m", 3)],
        "resourcePairs": [{ "resource": "mutex", "acquireEvent": "lock", "releaseEvent": "unlock" }],
        "concurrentPairs": [["quit", "unlock"]],
        "invariants": [{ "kind": "sequence", "events": ["lock", "skip"] }],
        "allow": ["S6"],
    });
    let report = check(&system(&machines, rest));
    assert_eq!(
        errors(&report),
        [
            "S8_NOT_MONOTONIC",
            "A4_TERMINAL_WITH_RESOURCE",
            "A4_NO_RELEASE_REACHABLE",
            "A10_SEQUENCE_VIOLATION"
        ]
    );
    assert_eq!(only(&report, "A4_TERMINAL_WITH_RESOURCE").evidence["state"], "A.Done & B.Done");
    assert_eq!(only(&report, "A2_ORDER_DEPENDENT").path.as_ref().unwrap().len(), 1);
}

fn example(name: &str) -> Value {
    let path = format!("{}/examples/protocols/{name}", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn composed(first: &Value, second: &Value, rendezvous: &[&str]) -> groundcheck::Report {
    request(
        first,
        json!({ "compose": [input("other/server.json", second)], "options": { "rendezvous": rendezvous } }),
    )
}

#[test]
fn composed_models_deadlock_under_both_codes() {
    let (client, shared) = (example("client.json"), ["request", "reply"]);
    assert_eq!(composed(&client, &example("server.json"), &shared).verdict, Verdict::Pass);
    let report = composed(&client, &example("server-broken.json"), &shared);
    assert_eq!(errors(&report), ["S2_GUARDED_DEADLOCK", "C1_COMPOSITION_DEADLOCK"]);
    assert_eq!(outline(&report).findings.len(), 1);
    assert_eq!(
        composed(&client, &example("server.json"), &["request", "replay"]).verdict,
        Verdict::Inconclusive
    );
}

#[test]
fn composed_models_keep_their_variables_events_and_places() {
    let counter = |max: i64| {
        let step =
            json!({ "from": "A", "event": "step", "to": "B", "updates": [{ "variable": "n", "op": "inc" }] });
        json!({
            "schemaVersion": 1, "init": "A", "states": [{ "id": "A" }, { "id": "B", "terminal": true }],
            "variables": [integer("n", 1)], "transitions": [step],
            "invariants": [{ "kind": "var-in-range", "variable": "n", "max": max }],
            "idempotentEvents": ["step"],
        })
    };
    let report = composed(&counter(1), &counter(0), &[]);
    assert_eq!((errors(&report), details(&report).configurations), (vec!["S7_INVARIANT_VIOLATION"], 4));
    let finding = only(&report, "S7_INVARIANT_VIOLATION");
    let place = finding.location.as_ref().unwrap();
    assert_eq!((&*place.file, place.line), ("other/server.json", 7));
    assert_eq!(
        json!(finding.path)[0],
        json!({ "from": "model.A & server.A", "event": "server.step", "to": "model.A & server.B", "vars": { "model.n": 0, "server.n": 1 } })
    );
}
