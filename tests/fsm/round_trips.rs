//! A table or a diagram that was written reads back as the same model, whatever the names.

use fastrand::Rng;
use groundcheck::fsm::Target;
use serde_json::{Value, json};

use crate::awkward::AWKWARD;
use crate::support::*;
use crate::{random, small};

/// Each state, event and variable gets an awkward name.
pub(crate) fn renamed(model: &Value, seed: u64) -> Value {
    let (mut names, mut text) = (AWKWARD.to_vec(), model.to_string());
    Rng::with_seed(seed).shuffle(&mut names);
    let plain = [
        "S0", "S1", "S2", "S3", "S4", "a", "b", "c", "d", "v0", "v1", "v2", "v3", "n", "on", "level", "asked",
    ];
    for (old, new) in plain.iter().zip(names) {
        text = text.replace(&json!(old).to_string(), &json!(new).to_string());
    }
    text.parse().unwrap()
}

#[test]
fn tables_and_diagrams_read_back() {
    for seed in seeds(1500) {
        let mut model = if seed % 2 == 0 { small::model(seed) } else { random::model(seed) };
        model["sketch"] = (seed % 3 == 0).into();
        let model = if seed % 5 == 0 { model } else { renamed(&model, seed) };
        let (normal, report) = (convert(&model.to_string(), Target::Json), check(&model));
        for target in [Target::Json, Target::Table, Target::Mermaid] {
            let text = convert(&normal, target);
            assert_eq!(convert(&text, Target::Json), normal, "seed {seed}:\n{text}");
            assert!(
                !text.contains(|mark| mark != '\n' && groundcheck::wording::is_unprintable(mark)),
                "seed {seed}"
            );
            let again = check_bytes(text.clone());
            assert_eq!(
                (codes(&again), details(&again).configurations),
                (codes(&report), details(&report).configurations),
                "seed {seed}:\n{text}"
            );
        }
    }
}

#[test]
fn what_was_inferred_is_written_out() {
    let diagram = "stateDiagram-v2\n[*] --> Idle\nIdle --> Busy : go [tries < 3 && user is admin] / tries++\nBusy --> Idle\nBusy --> [*] : stop [load > 9]";
    insta::assert_snapshot!(
        [Target::Table, Target::Mermaid, Target::Json, Target::Promela]
            .map(|target| convert(diagram, target))
            .join("\n")
    );
}
