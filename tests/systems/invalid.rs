//! Systems that cannot be read: each error has its place and its cause.

use groundcheck::{Report, Source, Verdict, fsm};
use serde_json::{Value, json};

use crate::support::check;
use crate::written::*;

/// Each finding as the text that it points at, its message and its help.
fn faults(model: &Value, report: &Report) -> String {
    assert_eq!(report.verdict, Verdict::Invalid, "{model}");
    let text = format!("{model:#}");
    let line = |finding: &groundcheck::Finding| {
        let pointed_at = finding.location.as_ref().map_or(String::new(), |at| {
            let rest = text.lines().nth(at.line as usize - 1).unwrap().chars().skip(at.column as usize - 1);
            rest.take(if at.end_line == at.line { (at.end_column - at.column).min(24) as usize } else { 1 })
                .collect()
        });
        format!("{pointed_at} => {} | {}\n", finding.message, finding.help)
    };
    report.findings.iter().map(line).collect()
}

fn with_step(step: &str) -> Value {
    let variables = json!([
        integer("tries", 3),
        { "name": "seen", "kind": "boolean", "length": 2, "init": false },
        { "name": "kind", "kind": "enum", "values": ["SYN", "ACK"], "init": "SYN" },
        { "name": "level", "kind": "integer", "input": true },
    ]);
    let channels =
        json!([{ "name": "data", "capacity": 1, "max": 1, "lossy": true }, { "name": "go", "capacity": 0 }]);
    let other =
        with(machine("Q", &["Idle -> Idle : meet"]), json!({ "copies": 2, "variables": [integer("x", 1)] }));
    let rest = json!({ "constants": { "N": 2 }, "variables": variables, "channels": channels, "rendezvous": ["meet"] });
    system(&[with(machine("P", &[step]), json!({ "copies": 3 })), other], rest)
}

#[test]
fn a_bad_expression_or_name_is_one_error_at_its_place() {
    let deep = format!("A -> A [{}1{}]", "(".repeat(100), ")".repeat(100));
    let steps = [
        "A -> A [tries <]",
        "A -> A [tries = 1]",
        "A -> A [(tries < 1]",
        "A -> A [tries < 1.5]",
        "A -> A [tries & 1]",
        "A -> A [tries < 99999999999999999999]",
        "A -> A [mni(tries, 1)]",
        "A -> A [1 + trys > 0]",
        "A -> A [seen]",
        "A -> A [tries[0]]",
        "A -> A [kind == FIN]",
        "A -> A [in(Q[0].Idel)]",
        "A -> A [in(Gone)]",
        "A -> A [x > 0]",
        "A -> A [Q.x > 0]",
        "A -> A [len(date) > 0]",
        "A -> A [level > tries]",
        "A -> A [all(i in 1..0: nothing)]",
        "A -> A [all(i in 0..9999999: seen[i])]",
        "A -> A [all(i in 0..999: all(j in 0..999: all(k in 0..999: i + j + k > tries)))]",
        &deep,
        "A -> A / tries",
        "A -> A / N = 1",
        "A -> A / Q[0].x = 1",
        "A -> A / tries = level",
        "A -> A / data!",
        "A -> A / go!1",
        "A -> A / tries++; go!",
        "A -> A : go? / go!",
        "A -> A : meet / go!",
        "A -> A : meet, data?",
        "A -> A : data?tries + 1",
        "A -> Q.Idle",
    ];
    let of_step =
        |step: &str| format!("{step:.60}\n    {}", faults(&with_step(step), &check(&with_step(step))));
    insta::assert_snapshot!(String::from_iter(steps.map(of_step)));
}

#[test]
fn what_is_too_large_or_unknown_is_refused_where_it_is_declared() {
    let changes = [
        ("/variables/1/length", json!(1_000_000_000_000_i64)),
        ("/variables/1/length", json!("N - 2")),
        ("/variables/1/length", json!(10_000)),
        ("/variables/1/init", json!([true])),
        ("/variables/0/max", json!("M")),
        ("/variables/0/max", json!("1 / (N - 2)")),
        ("/variables/2/init", json!("FIN")),
        ("/variables/2/values", json!(["SYN", "SYN"])),
        ("/channels/0/capacity", json!(1001)),
        ("/channels/0/capacity", json!(0)),
        ("/machines/0/copies", json!("N * 1000000")),
        ("/machines/0/copies", json!(999)),
        ("/machines/1/name", json!("P")),
        ("/constants/N", json!("N + 1")),
        ("/rendezvous/0", json!("met")),
        (
            "/fair",
            json!([{ "machine": "R" }, { "event": "tick" }, { "channel": "dta" }, { "machine": "P", "event": "meet" }]),
        ),
        ("/schemaVersion", json!(1)),
    ];
    let of_change = |(pointer, value): (&str, Value)| {
        let mut model = with(with_step("A -> A"), json!({ "fair": [] }));
        *model.pointer_mut(pointer).unwrap() = value.clone();
        format!("{pointer} = {value}\n    {}", faults(&model, &check(&model)))
    };
    insta::assert_snapshot!(String::from_iter(changes.map(of_change)));
}

#[test]
fn what_is_at_a_limit_is_checked() {
    let nested = format!("A -> B! [{}n == 0{}]", "(".repeat(63), ")".repeat(63));
    let long = format!("A -> B! [n{} > 0]", " + n + 1".repeat(20_000));
    let wide = json!({ "name": "a", "kind": "boolean", "length": 9999, "init": false });
    for step in [&*nested, &long, "A -> B! [!any(i in 0..9998: a[i])] / a[n] = true"] {
        let report =
            check(&system(&[machine("M", &[step])], json!({ "variables": [integer("n", 1), wide] })));
        assert_eq!(report.verdict, Verdict::Pass, "{:?}", report.findings);
    }
    let crowd = with(machine("P", &["A -> B! : go"]), json!({ "copies": 1000 }));
    assert_eq!(check(&system(&[crowd], json!({ "rendezvous": ["go"] }))).verdict, Verdict::Pass);
}

#[test]
fn options_that_would_be_dropped_are_refused() {
    let model = with_step("A -> A");
    let requests = [
        json!({ "options": { "set": { "M": 3 } } }),
        json!({ "options": { "rendezvous": ["meet"] } }),
        json!({ "compose": [] }),
        json!({ "compose": [input("other.json", &model)] }),
    ];
    insta::assert_snapshot!(String::from_iter(requests.map(|rest| faults(&model, &request(&model, rest)))));
}

#[test]
fn a_no_break_space_in_a_declaration_is_a_space() {
    let diagram = "stateDiagram-v2\n%% groundcheck: chan~c~1~lossy; var~n~0..1\n[*] --> A\nA --> A : c!\nA --> A : c? / n = 1";
    let verdict =
        |space| fsm::check(Source::new("m", diagram.replace('~', space)), fsm::Options::default()).verdict;
    assert_eq!([verdict(" "), verdict("\u{a0}")], [Verdict::Pass; 2]);
}
