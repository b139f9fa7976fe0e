//! The TLA+ of systems. TLC, run on it, finds what the checks find.

use fastrand::Rng;
use groundcheck::fsm::ConvertDetails;
use serde_json::{Value, json};

use crate::random::{self, Features};
use crate::reference::{list, text};
use crate::spin::{corner_cases, drop_extra_states, features_of, named};
use crate::support::*;
use crate::written::{integer, machine, system, with};
use crate::{pan, tlc};

const MOST_CONFIGURATIONS: u64 = 1500;

fn module(model: &Value) -> String {
    let report = tlc::convert("m", &model.to_string());
    ConvertDetails::of(&report).unwrap().text.unwrap_or_else(|| panic!("{:?}", report.findings))
}

/// Some systems are chosen for what is rare. One in four keeps the invariants that need more states.
fn random_system(seed: u64) -> Value {
    let features = Features { faults: seed.is_multiple_of(4), large_numbers: false, ..Features::ALL };
    let is_suitable = |model: &Value| {
        let report = check(model);
        let has_feature = |wanted: &str| features_of(model).iter().any(|feature| feature == wanted);
        details(&report).configurations <= MOST_CONFIGURATIONS
            && match seed % 20 {
                0 | 8 => report.findings.iter().any(tlc::is_fault),
                2 => has_feature("fair channel"),
                3 => has_feature("fair strong"),
                _ => true,
            }
    };
    let mut candidates = (0..).map(|attempt| random::system_with(seed + (attempt << 32), features));
    let mut model = candidates.find(is_suitable).unwrap();
    if seed % 4 != 1 {
        drop_extra_states(&mut model);
    }
    model
}

#[test]
fn tlc_agrees_on_random_systems() {
    if !tlc::is_installed() {
        return;
    }
    let answers = pan::for_each_seed("tlc-systems", seeds(60), |seed, folder| {
        let model = random_system(seed);
        [tlc::compare("m", &model.to_string(), folder), features_of(&model)].concat()
    });
    #[rustfmt::skip]
    tlc::assert_all_came_up(&answers, &[
        "same size true", "fault true", "deadlock true", "deadlock false", "unsafe true", "unsafe false",
        "leads-to broken true", "leads-to broken false", "lossy", "duplicating", "unordered", "handshake", "length",
        "rendezvous", "broadcast", "inside", "input", "copies", "fair channel", "fair strong",
    ]);
}

/// A state of some machine, as a condition.
fn some_state(model: &Value, rng: &mut Rng) -> Value {
    let machine = rng.choice(list(&model["machines"])).unwrap();
    format!("{}.{}", text(&machine["name"]), text(&rng.choice(list(&machine["states"])).unwrap()["id"]))
        .into()
}

#[test]
fn tlc_agrees_on_forbidden_steps() {
    if !tlc::is_installed() {
        return;
    }
    let answers = pan::for_each_seed("tlc-forbidden", seeds(28), |seed, folder| {
        let (mut model, rng) = (random_system(20 * seed + 5), &mut Rng::with_seed(seed));
        let transitions = list(&model["machines"]).iter().flat_map(|machine| list(&machine["transitions"]));
        let events = Vec::from_iter(transitions.filter_map(|transition| transition.get("event").cloned()));
        let event = rng.choice(events).unwrap_or(json!("none"));
        let parts = [("from", some_state(&model, rng)), ("event", event), ("to", some_state(&model, rng))];
        let mut invariant = json!({ "kind": "never-step" });
        // Each of the seven choices of parts comes in turn.
        for (bit, (key, value)) in parts.into_iter().enumerate() {
            if (seed % 7 + 1) >> bit & 1 == 1 {
                invariant[key] = value;
            }
        }
        for machine in model["machines"].as_array_mut().unwrap() {
            machine["invariants"] = json!([]);
        }
        model["invariants"] = json!([invariant]);
        tlc::compare("m", &model.to_string(), folder)
    });
    tlc::assert_all_came_up(&answers, &["unsafe true", "unsafe false"]);
}

/// What TLA+ would get wrong if it were written in the obvious way.
fn pitfalls() -> Vec<(Value, &'static str)> {
    let alone = |lines: &[&str], rest: Value| system(&[machine("P", lines)], rest);
    let leads_to = |from, to| json!([{ "id": "goal", "kind": "leads-to", "from": from, "to": to }]);
    let numbers = json!({ "variables": [
        { "name": "x", "kind": "integer", "min": -9, "max": 9, "init": -7 },
        { "name": "a", "kind": "integer", "min": 0, "max": 1, "length": 2, "init": 0 },
    ] });
    let with_numbers = |lines: &[&str]| alone(lines, numbers.clone());
    let resending = |others: &[Value], fair: Value| {
        let rest = json!({
            "channels": [{ "name": "c", "capacity": 1, "lossy": true }],
            "invariants": leads_to("R.Waiting", "R.Done"),
            "fair": fair,
        });
        system(
            &[&[machine("S", &["A -> A / c!"]), machine("R", &["Waiting -> Done! : c?"])], others].concat(),
            rest,
        )
    };
    let idler = [machine("I", &["A -> A"])];
    let rising = json!({ "variables": [with(integer("n", 3), json!({ "monotonic": "inc" }))] });
    vec![
        // TLA+ rounds down.
        (with_numbers(&["A -> B! [x/2 == -3 && x % 2 == -1 && x/-2 == 3 && 7 % x == 0]"]), "deadlock false"),
        // In an action, TLC tries both sides of a disjunction.
        (with_numbers(&["A -> B! [x < 0 || a[x] == 0]"]), "deadlock false"),
        // It only warns of an `EXCEPT` that is out of range, and never works out a `LET` that nothing reads.
        (with_numbers(&["A -> B! / a[x] = 1"]), "fault true"),
        (with_numbers(&["A -> B! / x = a[x]; x = 0"]), "fault true"),
        // A step that changes nothing is a loop, and it can be all that fairness asks for.
        (alone(&["A -> A", "A -> B!"], json!({ "invariants": leads_to("A", "B") })), "leads-to broken true"),
        (
            alone(
                &["A -> A", "A -> B!"],
                json!({ "invariants": leads_to("A", "B"), "fair": [{ "machine": "P" }] }),
            ),
            "leads-to broken true",
        ),
        (
            alone(
                &["A -> A", "A -> B!"],
                json!({ "invariants": [{ "kind": "never-step", "from": "A", "to": "A" }] }),
            ),
            "unsafe true",
        ),
        // A lost message looks like another machine's step that changes nothing.
        (resending(&[], json!([{ "machine": "R" }])), "leads-to broken true"),
        (resending(&idler, json!([{ "machine": "R" }, { "channel": "c" }])), "leads-to broken true"),
        (
            resending(&idler, json!([{ "machine": "R" }, { "machine": "S" }, { "channel": "c" }])),
            "leads-to broken false",
        ),
        (alone(&["A -> B / n = 2", "B -> C! / n = n - 1"], rising.clone()), "not monotonic true"),
        (alone(&["A -> B! / n = 3; n = n - 1"], rising), "not monotonic false"),
    ]
}

#[test]
fn tlc_agrees_on_corner_cases() {
    if !tlc::is_installed() {
        return;
    }
    let folder = pan::folder("tlc-corner-cases");
    for (model, answer) in [pitfalls(), corner_cases()].concat() {
        let answers = tlc::compare("m", &model.to_string(), &folder);
        // SPIN has one answer for a fault and for a value out of its bounds.
        let is_it =
            |given: &String| given == answer || (answer == "fault true" && given == "out of bounds true");
        assert!(answers.iter().any(is_it), "{answers:?} for {model}");
    }
}

#[test]
fn names_stay_text() {
    let groups = [
        ["IF", "vars", "Init", "WF_x", "Len", "pick", "K"],
        ["a b", "a_b", "a-b", "*)", "(*)", "line\n====", "---- MODULE m ----"],
        ["待機", "送信", "ą", "ȅ", "back\\", "\\u0022", "{105}"],
    ];
    for names in groups {
        let model = named(&names);
        let text = module(&model);
        let is_ascii_code = |line: &str| line.split("\\* ").next().unwrap().is_ascii();
        assert!(text.lines().all(is_ascii_code), "{text}");
        assert_eq!(text.lines().filter(|line| line.starts_with("====")).count(), 1, "{text}");
        if tlc::is_installed() {
            let answers = tlc::compare("m", &model.to_string(), &pan::folder("tlc-names"));
            assert_eq!(answers, ["deadlock true", "same size true", "unsafe false"]);
        }
    }
}

#[test]
fn a_system_reads_well() {
    let client = machine(
        "Client",
        &[
            "Idle -> Waiting : ask / requests!GET",
            "Waiting -> Idle : tick / served[1] = true; ticks = (ticks + 1) % 4",
        ],
    );
    let server = machine(
        "Server",
        &["Ready -> Busy : requests?last", "Busy -> Ready : tick [last == GET] / ticks = ticks / 2"],
    );
    let rest = json!({
        "variables": [
            integer("ticks", 3),
            { "name": "served", "kind": "boolean", "length": 2, "init": false },
            { "name": "last", "kind": "enum", "values": ["PUT", "GET"], "init": "PUT" },
        ],
        "channels": [{ "name": "requests", "capacity": 2, "values": ["PUT", "GET"], "lossy": true, "unordered": true }],
        "broadcast": ["tick"],
        "invariants": [{ "id": "answered", "kind": "leads-to", "from": "Client.Waiting", "to": "Server.Busy" }],
        "fair": [{ "machine": "Server", "strong": true }, { "channel": "requests" }],
    });
    let model = system(&[client, server], rest);
    insta::assert_snapshot!(module(&model));
    if tlc::is_installed() {
        tlc::compare("m", &model.to_string(), &pan::folder("tlc-snapshot"));
    }
}

#[test]
fn a_joint_step_grows_with_the_number_of_its_machines() {
    let length = |copies: u32| {
        let worker = with(machine("P", &["A -> B : tick", "B -> A : tick"]), json!({ "copies": copies }));
        module(&system(&[worker], json!({ "broadcast": ["tick"] }))).len()
    };
    assert!(length(80) < 5 * length(20));
}

#[test]
fn what_is_too_long_for_tlc_is_refused() {
    for updates in ["x = x * x; ".repeat(300) + "x = 0", format!("x = x{}", " % 7".repeat(300))] {
        let model = system(
            &[machine("P", &[&format!("A -> A / {updates}")])],
            json!({ "variables": [integer("x", 1)] }),
        );
        let report = tlc::convert("m", &model.to_string());
        let [finding] = &report.findings[..] else { panic!("{:?}", report.findings) };
        assert!(
            finding.code == "CONVERT_REFUSED" && finding.message.contains("too long for TLC"),
            "{finding:?}"
        );
    }
}
