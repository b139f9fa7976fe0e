//! SPIN, run on the Promela of systems, finds what the checks find.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use groundcheck::fsm::{self, ConvertDetails, ConvertOptions, Target};
use groundcheck::{Finding, Report, Source};
use serde_json::{Value, json};

use crate::pan;
use crate::random::{self, Features};
use crate::reference::{list, text};
use crate::support::*;
use crate::written::{integer, machine, system, with};

const MOST_CONFIGURATIONS: u64 = 3000;
/// The verifier of a longer one takes seconds to compile.
const LONGEST_PROMELA: usize = 40_000;
/// SPIN needs flags for these kinds, and so has more states than there are configurations.
const KINDS_WITH_HISTORY: [&str; 3] = ["event-before-state", "sequence", "atomicity"];

fn convert(source: &str) -> Report {
    fsm::convert(&Source::new("model", source), &ConvertOptions::new(Target::Promela))
}

fn has(report: &Report, prefixes: &[&str]) -> bool {
    report.findings.iter().any(|finding| prefixes.iter().any(|prefix| finding.code.starts_with(prefix)))
}

fn invariant_id(finding: &Finding) -> Option<&str> {
    finding.evidence.get("invariant")?["id"].as_str()
}

/// Each `leads-to` that the check finds broken.
fn broken_leads_to(report: &Report) -> BTreeSet<&str> {
    report
        .findings
        .iter()
        .filter(|finding| finding.code.starts_with("A9_LEADS"))
        .filter_map(invariant_id)
        .collect()
}

/// The names of the claims of each `leads-to`, which has one for each copy.
fn claims(promela: &str) -> BTreeMap<&str, Vec<&str>> {
    let mut claims: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for line in promela.lines().filter_map(|line| line.strip_prefix("never ")) {
        let (name, comment) = line.trim_end_matches(" */").split_once(" { /* ").unwrap();
        claims.entry(comment.split(" for ").next().unwrap()).or_default().push(name);
    }
    claims
}

/// Asks SPIN all that it can be asked, and gives the answers, such as `deadlock true`.
fn compare(source: &str, folder: &Path) -> Vec<String> {
    let (report, converted) =
        (fsm::check(Source::new("model", source), fsm::Options::default()), convert(source));
    let promela = ConvertDetails::of(&converted).unwrap().text;
    let promela = promela.unwrap_or_else(|| panic!("{:?} for {source}", converted.findings));
    std::fs::write(folder.join("m.pml"), &promela).unwrap();
    let printed =
        pan::run(folder, "spin -o1 -o2 -o3 -a m.pml; cc -w -O0 -DNOCLAIM -DSAFETY -DNOREDUCE -o pan pan.c");
    assert!(!printed.contains("rror"), "{printed}\n{promela}");
    let mut answers = Vec::new();
    let mut agree = |question: &str, spin: bool, ours: bool| {
        assert_eq!(spin, ours, "{question} of {source}\n{promela}");
        answers.push(format!("{question} {ours}"));
    };
    // What follows a fault is unknown, so that is all that can be compared.
    if has(&report, &["A5_"]) {
        agree("fault", pan::finds_a_fault(folder, "-E"), true);
        return answers;
    }
    // That a transaction can be closed is not exported, and that finding may hide a farther one that is.
    let is_stranded = |finding: &Finding| finding.message.contains("transaction is open");
    let is_unsafe = report.findings.iter().any(|finding| {
        ["S7_", "A10_", "A11_"].iter().any(|code| finding.code.starts_with(code)) && !is_stranded(finding)
    });
    if is_unsafe || !report.findings.iter().any(is_stranded) {
        agree("unsafe", pan::finds_a_fault(folder, "-E"), is_unsafe);
    }
    agree("deadlock", pan::finds_a_fault(folder, "-A"), has(&report, &["S2_"]));
    let has_more_states = promela
        .lines()
        .any(|line| ["init {", "bit fired", "bit open"].iter().any(|start| line.starts_with(start)));
    if !has_more_states {
        let stored = format!(" {} states, stored", details(&report).configurations);
        agree("same size", pan::verify(folder, "-A -E").contains(&stored), true);
    }
    let (claims, broken) = (claims(&promela), broken_leads_to(&report));
    assert!(broken.iter().all(|id| claims.contains_key(id)), "{broken:?} in\n{promela}");
    if !claims.is_empty() {
        pan::run(folder, "cc -w -O0 -DNOREDUCE -o pan pan.c");
    }
    for (id, names) in claims {
        let has_cycle =
            names.iter().any(|name| pan::finds_a_fault(folder, &format!("-a -A -m300000 -N {name}")));
        agree("leads-to broken", has_cycle, broken.contains(id));
    }
    answers
}

/// Takes out the invariants for which SPIN needs more states: those with a history, and those that fail at the start.
pub(crate) fn drop_extra_states(model: &mut Value) {
    let report = check(model);
    let at_start = report.findings.iter().filter(|finding| {
        finding.code.starts_with("S7_") && finding.path.as_ref().is_some_and(Vec::is_empty)
    });
    let failing = Vec::from_iter(at_start.filter_map(invariant_id));
    let drop_from = |owner: &mut Value| {
        if let Some(Value::Array(invariants)) = owner.get_mut("invariants") {
            invariants.retain(|invariant| {
                !KINDS_WITH_HISTORY.contains(&text(&invariant["kind"]))
                    && !failing.contains(&text(&invariant["id"]))
            });
        }
    };
    drop_from(model);
    model["machines"].as_array_mut().unwrap().iter_mut().for_each(drop_from);
}

/// One system in twelve has a fault, and one keeps all its invariants. The others can be compared in every respect.
fn random_system(seed: u64) -> Value {
    let has_fault = seed.is_multiple_of(12);
    let features = Features { faults: has_fault, large_numbers: false, ..Features::ALL };
    let is_suitable = |model: &Value| {
        let report = check(model);
        let promela = ConvertDetails::of(&convert(&model.to_string())).unwrap().text;
        has(&report, &["A5_"]) == has_fault
            && details(&report).configurations <= MOST_CONFIGURATIONS
            && promela.is_none_or(|promela| promela.len() <= LONGEST_PROMELA)
    };
    let mut model =
        (0..).map(|attempt| random::system_with(seed + (attempt << 32), features)).find(is_suitable).unwrap();
    if seed % 12 != 1 {
        drop_extra_states(&mut model);
    }
    model
}

/// What a system has, and the kinds of fairness that decide whether one of its `leads-to` holds.
pub(crate) fn features_of(model: &Value) -> Vec<String> {
    let written = model.to_string();
    let keys = [
        "lossy", "duplicating", "unordered", "length", "rendezvous", "broadcast", "inside", "input", "copies",
    ];
    let mut features = Vec::from_iter(
        keys.into_iter().filter(|key| written.contains(&format!("\"{key}\":"))).map(String::from),
    );
    if written.contains("\"capacity\":0") {
        features.push("handshake".to_owned());
    }
    let broken = |model: &Value| broken_leads_to(&check(model)).len();
    let with_fairness = broken(model);
    for key in ["machine", "event", "channel", "strong"] {
        let mut fair = list(&model["fair"]).to_vec();
        if key == "strong" {
            fair.iter_mut().for_each(|item| _ = item.as_object_mut().unwrap().remove(key));
        } else {
            fair.retain(|item| item.get(key).is_none());
        }
        if broken(&with(model.clone(), json!({ "fair": fair }))) > with_fairness {
            features.push(format!("fair {key}"));
        }
    }
    features
}

#[test]
fn spin_agrees_on_random_systems() {
    if !pan::is_installed() {
        return;
    }
    let cases = pan::for_each_seed("systems", seeds(360), |seed, folder| {
        let model = random_system(seed);
        [compare(&model.to_string(), folder), features_of(&model)].concat()
    });
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for case in &cases {
        *counts.entry(case).or_default() += 1;
    }
    eprintln!("{counts:#?}");
    #[rustfmt::skip]
    let least = [
        ("same size true", 300), ("fault true", 30), ("deadlock true", 30), ("deadlock false", 30), ("unsafe true", 30),
        ("unsafe false", 30), ("leads-to broken true", 100), ("leads-to broken false", 100), ("fair machine", 10),
        ("fair event", 10), ("fair channel", 3), ("fair strong", 3), ("lossy", 20), ("duplicating", 20), ("unordered", 20),
        ("handshake", 20), ("length", 20), ("rendezvous", 20), ("broadcast", 20), ("inside", 20), ("input", 20), ("copies", 20),
    ];
    for (case, least) in least {
        assert!(
            counts.get(case).is_some_and(|&count| count >= least),
            "{case} came up too seldom: {counts:?}"
        );
    }
}

#[test]
fn spin_agrees_on_the_examples() {
    if !pan::is_installed() {
        return;
    }
    let (examples, folder) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/protocols"), pan::folder("examples"));
    let mut answers = Vec::new();
    for path in std::fs::read_dir(examples).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "mmd") {
            answers.push(compare(&std::fs::read_to_string(path).unwrap(), &folder));
        }
    }
    assert!(answers.len() >= 10, "{answers:?}");
}

/// What random systems seldom have, each with an answer that it is meant to give.
pub(crate) fn corner_cases() -> Vec<(Value, &'static str)> {
    let alone = |lines: &[&str], rest: Value| system(&[machine("P", lines)], rest);
    let array = |init: Value| json!({ "name": "a", "kind": "integer", "min": -1, "max": 2, "length": 2, "init": init });
    let region = |name, line| with(machine(name, &[line]), json!({ "inside": "Main.Busy" }));
    let leads_to = |from, to| json!([{ "id": "goal", "kind": "leads-to", "from": from, "to": to }]);
    let regions = |first| {
        let main = machine("Main", &["Busy -> Done! : go", "Done -> Done"]);
        let rest = json!({ "broadcast": ["go"], "invariants": leads_to("Main.Busy", "Main.Done"), "fair": [{ "machine": "Main" }, { "machine": "R" }] });
        system(&[main, region("R", first), region("T", "A -> A : other")], rest)
    };
    // `T` can take `go` only after `Q`, whose move keeps `R` from leaving the state around them all.
    let shielded = |first| {
        let regions = [region("Q", first), region("R", "A -> Main.Busy : go"), region("T", "A -> B : go")];
        let rest = json!({ "broadcast": ["go"], "invariants": leads_to("T.A", "T.B"), "fair": [{ "machine": "T" }] });
        system(&[&[machine("Main", &["Busy -> Busy : reset"])], &regions[..]].concat(), rest)
    };
    let senders = |capacity: u8| {
        let sender = with(machine("P", &["A -> B! : go / c!self"]), json!({ "copies": 2 }));
        system(
            &[sender],
            json!({ "channels": [{ "name": "c", "capacity": capacity, "max": 1 }], "rendezvous": ["go"] }),
        )
    };
    let byte = json!({ "variables": [integer("x", 255)] });
    vec![
        (alone(&["A -> A / x++"], byte.clone()), "fault true"),
        (
            alone(&["A -> B! / x = 200; x = x * 200; x = x / 400", "B -> C [x != 100]"], byte.clone()),
            "deadlock false",
        ),
        (alone(&["A -> B! / x = 200; x = x * 200; x = x / 100"], byte), "fault true"),
        (
            alone(
                &["A -> A / n++", "A -> B [n > 2]"],
                json!({ "variables": [{ "name": "n", "kind": "integer", "init": 0 }] }),
            ),
            "deadlock true",
        ),
        (
            alone(
                &["A -> A / a[a[0] % 2] = (a[a[1] % 2] + 1) % 3"],
                json!({ "variables": [array(json!([0, 1]))] }),
            ),
            "same size true",
        ),
        (
            alone(
                &["A -> A / a[a[1] % 2] = (a[0] + 2) % 3"],
                json!({ "variables": [array(json!([-1, 1]))] }),
            ),
            "same size true",
        ),
        (shielded("A -> A : go"), "leads-to broken false"),
        (shielded("A -> A : other"), "leads-to broken true"),
        (senders(1), "deadlock true"),
        (senders(2), "deadlock false"),
        // Fairness owes nothing to a machine whose region always takes the event first.
        (regions("A -> A : go"), "leads-to broken true"),
        (regions("A -> B : go"), "leads-to broken false"),
        (regions("A -> Main.Busy : go"), "leads-to broken true"),
    ]
}

#[test]
fn spin_agrees_on_corner_cases() {
    if !pan::is_installed() {
        return;
    }
    let folder = pan::folder("corner-cases");
    for (model, answer) in corner_cases() {
        let answers = compare(&model.to_string(), &folder);
        assert!(answers.iter().any(|given| given == answer), "{answers:?} for {model}");
    }
}

/// A system in which machines, states, events, variables, channels, values and invariants all have these names.
pub(crate) fn named(names: &[&str]) -> Value {
    let one = |(number, name): (usize, &&str)| {
        let other = names[(number + 1) % names.len()];
        let update = json!({ "variable": name, "op": "set", "value": 1 });
        let transition = json!({ "from": name, "to": other, "event": name, "updates": [update] });
        json!({ "name": name, "init": name, "states": [{ "id": name }, { "id": other }], "transitions": [transition] })
    };
    let each = |make: &dyn Fn(&str) -> Value| Value::from_iter(names.iter().map(|name| make(name)));
    let values = each(&|name| format!(" {name}").into());
    let rest = json!({
        "variables": each(&|name| integer(name, 1)),
        "channels": each(&|name| json!({ "name": format!("{name} "), "capacity": 1, "values": values })),
        "invariants": each(&|name| json!({ "id": name, "kind": "var-in-range", "variable": name, "max": 1 })),
    });
    system(&Vec::from_iter(names.iter().enumerate().map(one)), rest)
}

#[test]
fn names_stay_text() {
    if !pan::is_installed() {
        return;
    }
    let names = [
        "do", "a b", "a_b", "a-b", "*/ }", "/*/", "line\n#error", "待機", "送信", "back\\", "??/", "code",
        "it's",
    ];
    let model = named(&names);
    assert_eq!(
        compare(&model.to_string(), &pan::folder("names")),
        ["unsafe false", "deadlock true", "same size true"]
    );
}

#[test]
fn what_spin_would_get_wrong_is_refused() {
    let updating = |update: &str| {
        system(
            &[machine("P", &[&format!("A -> A / {update}")])],
            json!({ "variables": [integer("x", 100_000)] }),
        )
    };
    let copies =
        |count: u32, line, rest| system(&[with(machine("P", &[line]), json!({ "copies": count }))], rest);
    let nested = (0..30).fold("x".to_owned(), |inner, _| format!("max(1, min(x, {inner}))"));
    let cases = [
        (updating("x = (x * x + 2) % 100000"), "a value in this may be too large for SPIN"),
        (updating("x = x % 3000000000"), "3000000000 is too large for SPIN"),
        (updating(&format!("x = {nested}")), "this is too long for SPIN"),
        (copies(251, "A -> B", json!({})), "no room for more than 250 machines"),
        (
            copies(
                13,
                "A -> B : go / c!",
                json!({ "channels": [{ "name": "c", "capacity": 5 }], "broadcast": ["go"] }),
            ),
            "more than 4,096 combinations",
        ),
    ];
    for (model, message) in cases {
        let report = convert(&model.to_string());
        let [finding] = &report.findings[..] else { panic!("{message}: {:?}", report.findings) };
        assert!(finding.code == "CONVERT_REFUSED" && finding.message.contains(message), "{finding:?}");
    }
}

#[test]
fn what_is_left_out_is_named_once() {
    let workers = with(machine("P", &["A -> B : go", "B -> A : back"]), json!({ "copies": 100 }));
    let rest = json!({
        "invariants": [
            { "id": "back", "kind": "can-reach", "to": "P.A" },
            { "id": "served", "kind": "leads-to", "from": "P.A", "to": "P.B" },
        ],
        "fair": [{ "machine": "P" }, { "event": "go" }, { "event": "back" }],
    });
    let report = convert(&system(&[workers], rest).to_string());
    let expected = [
        "SPIN will not check invariant `back`",
        "SPIN will not check invariant `served`, since `fair` comes to more than 255 constraints",
    ];
    assert_eq!(Vec::from_iter(report.findings.iter().map(|finding| &finding.message)), expected);
    assert!(!ConvertDetails::of(&report).unwrap().text.unwrap().contains("never "));
}

#[test]
fn a_joint_step_grows_with_the_number_of_its_machines() {
    let length = |copies: u32| {
        let worker = with(machine("P", &["A -> B : tick", "B -> A : tick"]), json!({ "copies": copies }));
        let report = convert(&system(&[worker], json!({ "broadcast": ["tick"] })).to_string());
        ConvertDetails::of(&report).unwrap().text.unwrap().len()
    };
    assert!(length(80) < 5 * length(20));
}
