//! The TLA+ of one machine. TLC, run on it, finds what the checks find.

use std::path::Path;

use groundcheck::fsm::ConvertDetails;
use serde_json::{Value, json};

use crate::support::*;
use crate::{pan, random, round_trips, small, tlc};

fn module(name: &str, model: &Value) -> Option<String> {
    ConvertDetails::of(&tlc::convert(name, &model.to_string())).unwrap().text
}

#[test]
fn tlc_agrees_on_random_models() {
    if !tlc::is_installed() {
        return;
    }
    let answers = pan::for_each_seed("tlc", seeds(40), |seed, folder| {
        let mut candidates = (0..).map(|more| {
            let model =
                if seed.is_multiple_of(3) { random::model(seed + 1000 * more) } else { small::model(seed) };
            round_trips::renamed(&model, seed)
        });
        let model = candidates.find(|model| module("m", model).is_some()).unwrap();
        tlc::compare("m", &model.to_string(), folder)
    });
    #[rustfmt::skip]
    tlc::assert_all_came_up(&answers, &[
        "same size true", "deadlock true", "deadlock false", "unsafe true", "unsafe false", "out of bounds true",
        "leads-to broken true", "leads-to broken false",
    ]);
}

#[test]
fn tlc_agrees_on_the_examples() {
    if !tlc::is_installed() {
        return;
    }
    let (mut compared, folder) = (0, pan::folder("tlc-examples"));
    for kind in ["fsm", "protocols"] {
        let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(kind);
        for path in std::fs::read_dir(examples).unwrap().map(|entry| entry.unwrap().path()) {
            let (name, source) = (path.to_str().unwrap(), std::fs::read_to_string(&path).unwrap());
            // A document with several machines needs the option `machine`.
            if !codes(&tlc::convert(name, &source)).contains(&"OPTION_INVALID") {
                assert!(!tlc::compare(name, &source, &folder).is_empty());
                compared += 1;
            }
        }
    }
    assert!(compared >= 19, "{compared}");
}

#[test]
fn a_machine_reads_well() {
    let model = machine(
        &[
            "IDLE open SENDING / tries = 0",
            "SENDING timeout SENDING [tries < 2] / tries += 1, seen += 1",
            "SENDING timeout FAILED!",
            "SENDING ack DONE! [online == true]",
        ],
        json!({
            "variables": [bounded("tries", 1), unbounded("seen"), { "name": "online", "kind": "boolean", "input": true }],
            "invariants": [
                { "id": "acknowledged", "kind": "event-before-state", "event": "ack", "state": "DONE!" },
                { "id": "ends", "kind": "leads-to", "from": "SENDING", "to": "DONE!" },
            ],
        }),
    );
    insta::assert_snapshot!(module("upload.json", &model).unwrap());
}

#[test]
fn the_module_is_named_after_the_file() {
    let model = machine(&["A go B!"], json!({}));
    let cases = [
        ("plans/Upload.json", "Upload"),
        ("C:\\plans\\two-phase commit.v2.mmd", "two_phase_commit"),
        ("<input>", "Model"),
        ("待機.json", "Model"),
        ("2pc.json", "Model_2pc"),
        ("MODULE.json", "Model_MODULE"),
        ("WF_a.json", "Model_WF_a"),
        ("sequences.json", "Model_sequences"),
    ];
    for (file, name) in cases {
        let text = module(file, &model).unwrap();
        assert!(text.starts_with(&format!("---- MODULE {name} ----\n")), "{text}");
        if tlc::is_installed() {
            tlc::compare(file, &model.to_string(), &pan::folder("tlc-files"));
        }
    }
}

#[test]
fn what_is_left_out_is_named() {
    let mut model = machine(
        &["A take B", "B give A", "B tick B"],
        json!({
            "invariants": [
                { "id": "back", "kind": "can-reach", "to": "A" },
                { "id": "cheap", "kind": "budget", "budget": 3 },
                { "id": "likely", "kind": "probability", "target": "B", "op": ">=", "p": 0.5 },
                { "id": "whole", "kind": "atomicity", "events": ["take"], "commit": "give" },
            ],
            "tickEvents": ["tick"],
            "resourcePairs": [{ "resource": "lock", "acquireEvent": "take", "releaseEvent": "give" }],
            "idempotentEvents": ["take"],
        }),
    );
    model["states"][1]["maxTicks"] = json!(2);
    let report = tlc::convert("m", &model.to_string());
    let mut messages = Vec::from_iter(report.findings.iter().map(|finding| finding.message.as_str()));
    messages.sort_unstable();
    let expected = [
        "invariant `back`",
        "invariant `cheap`",
        "invariant `likely`",
        "that `take` is idempotent",
        "that the transaction of `whole` can always be closed",
        "the deadline of `B`",
        "the resource `lock`",
    ];
    assert_eq!(messages, expected.map(|what| format!("TLC will not check {what}")));
}

#[test]
fn a_constant_that_tlc_cannot_hold_is_refused() {
    let waiting = |limit: i64| {
        let line = format!("A tick A [n < {limit}] / n += 1");
        machine(&[&line], json!({ "variables": [bounded("n", 1 << 40)] }))
    };
    assert!(module("m", &waiting(i32::MAX.into())).is_some());
    let report = tlc::convert("m", &waiting(1 << 31).to_string());
    assert!(only_finding(&report, "CONVERT_REFUSED").message.starts_with("2147483648 is too large for TLC"));
}
