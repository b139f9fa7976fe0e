//! A system that was written as JSON, as a diagram or as tables reads back as the same system, whatever the names.

use std::collections::BTreeSet;

use groundcheck::api::Run;
use groundcheck::fsm::{self, ConvertDetails, ConvertOptions, Target};
use groundcheck::{ProjectFiles, Report, Source, Verdict};
use serde_json::{Value, json};

use crate::random;
use crate::reference::{Graph, System};
use crate::renaming::renamed;
use crate::support::{Agreement, details, in_parallel, require, same, seeds};

/// Larger systems would take longer, and have nothing more to write.
const MOST_CONFIGURATIONS: usize = 80;

/// The text, or else the code and the message of the refusal.
fn converted(text: &str, to: Target) -> Result<String, String> {
    let report = fsm::convert(&Source::new("model", text), &ConvertOptions::new(to));
    let refusal = || format!("{}: {}", report.findings[0].code, report.findings[0].message);
    ConvertDetails::of(&report).unwrap().text.ok_or_else(refusal)
}

fn check_text(text: &str) -> Report {
    fsm::check(Source::new("model", text), fsm::Options::default())
}

fn codes(report: &Report) -> BTreeSet<String> {
    report.findings.iter().map(|finding| finding.code.to_string()).collect()
}

/// The codes of the findings which say that two models differ.
fn differences(before: &str, after: &str) -> Vec<String> {
    let request = json!({
        "verb": "checkModel",
        "input": { "name": "after", "text": after },
        "before": { "name": "before", "text": before },
        "options": { "maxStates": 2000 },
    });
    let report = Run::from_json(&request.to_string(), ProjectFiles::none()).finish().report;
    assert!(details(&report).comparison.is_some(), "{:?}", report.findings);
    codes(&report).into_iter().filter(|code| ["D1", "D2", "D3", "D4"].contains(&&code[..2])).collect()
}

/// `report` is that of the original. `checked` has the JSON that was already found to be the same system.
fn reads_back(original: &str, report: &Report, text: &str, checked: &mut BTreeSet<String>) -> Agreement {
    let is_printable = !text.contains(|mark| mark != '\n' && groundcheck::wording::is_unprintable(mark));
    require(is_printable, "it has a character that a terminal acts on")?;
    let json = converted(text, Target::Json)?;
    if !checked.insert(json.clone()) {
        return Ok(());
    }
    same("the JSON of its JSON", &converted(&json, Target::Json)?, &json)?;
    let again = check_text(&json);
    same("codes", codes(&again), codes(report))?;
    same("verdict", again.verdict, report.verdict)?;
    same("configurations", details(&again).configurations, details(report).configurations)?;
    same("differences", differences(original, text), Vec::new())
}

/// How many of the three notations hold the system of a seed.
fn round_trip(seed: u64) -> Result<usize, String> {
    let is_small = |model: &Value| Graph::explore(&System::new(model), MOST_CONFIGURATIONS).is_some();
    let mut model = (seed * 100..).map(random::system).find(is_small).unwrap();
    model["sketch"] = seed.is_multiple_of(3).into();
    let original = if seed.is_multiple_of(2) { model } else { renamed(&model, seed) }.to_string();
    let report = check_text(&original);
    require(
        report.verdict != Verdict::Invalid,
        format_args!("seed {seed}: {:?} in\n{original}", report.findings),
    )?;
    let (mut written, mut checked) = (0, BTreeSet::new());
    for target in [Target::Json, Target::Mermaid, Target::Table] {
        let complaint = match converted(&original, target) {
            Err(refusal)
                if refusal.contains("tables have no regions") || refusal.contains("other way round") =>
            {
                continue;
            }
            Err(refusal) => refusal,
            Ok(text) => match reads_back(&original, &report, &text, &mut checked) {
                Err(complaint) => format!("{complaint} in\n{text}"),
                Ok(()) => {
                    written += 1;
                    continue;
                }
            },
        };
        return Err(format!("seed {seed}, {target:?}: {complaint}\nof {original}"));
    }
    Ok(written)
}

#[test]
fn random_systems_read_back() {
    let results = in_parallel(seeds(1300), round_trip);
    let complaints = Vec::from_iter(results.iter().filter_map(|result| result.clone().err()));
    assert!(complaints.is_empty(), "{} fail:\n{}", complaints.len(), complaints.join("\n\n"));
    let count = |least| results.iter().flatten().filter(|&&written| written >= least).count();
    assert!(count(3) * 100 >= results.len() * 77, "only {} fit all notations", count(3));
    assert!(count(2) * 100 >= results.len() * 98, "only {} fit a diagram", count(2));
}

#[test]
fn the_examples_read_back() {
    for name in ["alternating-bit", "bounded-queue", "peterson", "tcp-opening", "two-phase-commit"] {
        for twin in ["", "-broken"] {
            let diagram = std::fs::read_to_string(format!("examples/protocols/{name}{twin}.mmd")).unwrap();
            let json = converted(&diagram, Target::Json).unwrap();
            let hash = details(&check_text(&json)).model_hash;
            assert_eq!(details(&check_text(&diagram)).model_hash, hash, "{name}{twin}");
            for target in [Target::Mermaid, Target::Table] {
                let text = converted(&json, target).unwrap();
                assert_eq!(converted(&text, Target::Json).unwrap(), json, "{text}");
            }
        }
    }
}

/// A system with the forms of version 1, annotations, defaults, and a state's id in two machines.
fn untidy() -> Value {
    json!({
        "schemaVersion": 2, "name": "A pool", "sketch": false, "rendezvous": [], "constants": { "N": 2, "LAST": "N-1" },
        "variables": [
            { "name": "is open", "kind": "boolean", "init": 1, "min": 0, "input": false, "_why": "It closes." },
            { "name": "phase", "kind": "enum", "values": ["EARLY", "LATE"], "init": 1 },
        ],
        "channels": [{ "name": "jobs", "capacity": "1", "max": "LAST", "lossy": false }],
        "machines": [
            {
                "name": "Boss", "init": "Idle", "invariants": [],
                "variables": [{ "name": "next", "kind": "integer", "min": 0, "max": "N", "init": 0 }],
                "states": [{ "id": "Idle", "terminal": false }, { "id": "Gone home", "terminal": true }],
                "transitions": [
                    {
                        "from": "Idle", "to": "Idle", "guard": { "not": { "variable": "next", "op": "==", "value": "N" } },
                        "updates": ["jobs ! next", { "variable": "next", "op": "inc" }],
                    },
                    {
                        "from": "Idle", "event": "close", "to": "Gone home", "guard": "all(i in 0..LAST: Worker[i].Idle)",
                        "updates": [{ "variable": "is open", "op": "set", "value": false }],
                    },
                ],
            },
            {
                "name": "Worker", "copies": "N", "init": "Idle",
                "states": [{ "id": "Idle", "terminal": true }, { "id": "Busy" }],
                "transitions": [
                    { "from": "Idle", "to": "Busy", "receive": "jobs?", "guard": "\"is open\" or (phase == EARLY)" },
                    { "from": "Idle", "to": "Idle", "receive": "jobs?", "updates": [], "description": "It is dropped." },
                    { "from": "Busy", "event": "close", "to": "Idle" },
                ],
            },
        ],
        "invariants": [{
            "id": "calm", "kind": "always", "description": "Nobody works alone.",
            "holds": { "any": [{ "not": { "state": "Worker[0].Busy" } }, { "state": "Boss.Idle" }] },
        }],
        "fair": [{ "machine": "Worker", "strong": true }, { "machine": "Worker[0]" }, { "event": "close", "strong": false }],
    })
}

#[test]
fn each_notation_is_tidy() {
    let texts = [Target::Json, Target::Mermaid, Target::Table]
        .map(|to| converted(&untidy().to_string(), to).unwrap());
    insta::assert_snapshot!(texts.join("\n"));
}

/// `Late` comes before `Early` in the list, and after it in a diagram. Both take the event `go`.
fn with_regions(updates: Value) -> String {
    let machine = |name: &str| {
        let transition = json!({ "from": "A", "event": "go", "to": "B", "updates": updates });
        json!({ "name": name, "init": "A", "states": [{ "id": "A" }, { "id": "B" }], "transitions": [transition] })
    };
    let mut machines = ["Main", "Late", "Early"].map(machine);
    machines[2]["inside"] = "Main.A".into();
    machines[2]["transitions"][0]["to"] = "Main.B".into();
    let variables = json!([{ "name": "n", "kind": "integer", "init": 0 }]);
    json!({ "schemaVersion": 2, "variables": variables, "machines": machines, "broadcast": ["go"] })
        .to_string()
}

#[test]
fn regions_are_nested_in_a_diagram() {
    insta::assert_snapshot!(converted(&with_regions(json!([])), Target::Mermaid).unwrap());
}

#[test]
fn what_a_notation_cannot_hold_is_refused() {
    assert_eq!(
        converted(&with_regions(json!([])), Target::Table).unwrap_err(),
        "CONVERT_REFUSED: `Early` is a region of `Main.A`, and tables have no regions"
    );
    assert_eq!(
        converted(&with_regions(json!(["n = 2 * n + 1"])), Target::Mermaid).unwrap_err(),
        "CONVERT_REFUSED: on `go`, `Late` acts before `Early`, and a diagram would have them the other way round"
    );
}

#[test]
fn a_guard_that_is_too_deep_for_text_keeps_its_form() {
    let mut model = untidy();
    let guard = (0..40).fold(json!("\"is open\""), |guard, _| json!({ "not": guard }));
    model["machines"][0]["transitions"][0]["guard"] = guard.clone();
    let json: Value = converted(&model.to_string(), Target::Json).unwrap().parse().unwrap();
    assert_eq!(json["machines"][0]["transitions"][0]["guard"], guard);
}
