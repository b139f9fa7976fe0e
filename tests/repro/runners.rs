//! Signatures of what the real runners printed, which is kept in `tests/data/runners/`.

use groundcheck::repro::{Ending, Signature};

/// Each runner's name, with its exit status and its output in this scenario.
fn runs(scenario: &str) -> Vec<(String, Ending, String)> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/runners")).unwrap();
    let run = |path: std::path::PathBuf| {
        let file = std::fs::read_to_string(&path).unwrap();
        let part = file.split("\n@@@ ").find_map(|part| part.strip_prefix(scenario)).unwrap();
        let (status, output) = part.split_once('\n').unwrap();
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        (name, Ending::Exited(status.trim().parse().unwrap()), output.to_owned())
    };
    let runs: Vec<_> = files.map(|file| run(file.unwrap().path())).collect();
    assert!(runs.len() >= 25);
    runs
}

fn signature(ending: Ending, output: &str) -> Signature {
    Signature::of(ending, output, "/project").unwrap()
}

#[test]
fn two_runs_of_one_failure_are_the_same_in_any_colours_and_order() {
    for ((runner, ending, plain), (_, _, coloured)) in runs("failing").into_iter().zip(runs("coloured")) {
        assert_eq!(signature(ending, &plain), signature(ending, &coloured), "{runner}");
    }
}

#[test]
fn another_test_with_the_same_message_and_line_is_another_failure() {
    for (runner, ending, output) in runs("failing") {
        let renamed = output.replace("rounds", "splits").replace("saves", "stores");
        assert_ne!(signature(ending, &output), signature(ending, &renamed), "{runner}");
    }
}

#[test]
fn finding_no_test_is_running_nothing_and_failing_to_load_is_not() {
    for scenario in ["empty", "broken", "failing"] {
        for (runner, ending, output) in runs(scenario) {
            let Some(signature) = Signature::of(ending, &output, "/project") else { continue };
            let ran_nothing = signature.assertion.starts_with("nothing ran: ");
            assert_eq!(ran_nothing, scenario == "empty", "{runner}, {scenario}: {signature}");
        }
    }
}
