//! Large models, and every limit from both sides.

use groundcheck::fsm::{self, Status};
use groundcheck::limits::MAX_INPUT_BYTES;
use groundcheck::{Report, Slice, Source, Verdict};
use serde_json::{Value, json};

use crate::support::*;

fn from_lines(lines: impl Iterator<Item = String>, rest: Value) -> Value {
    machine(&lines.collect::<Vec<_>>().iter().map(String::as_str).collect::<Vec<_>>(), rest)
}

/// Four digits that count in steps of `scale`, stop at 9, and can be left only while the last is below 9.
/// The scale decides how the configurations are stored: as a bitmap, in one word, or in several.
fn digits(scale: i64) -> Value {
    let digit = |index| {
        [
            format!("RUN t{index} RUN [d{index} < {}] / d{index} += {scale}", 9 * scale),
            format!("RUN t{index} RUN"),
        ]
    };
    let lines = ["START open RUN".to_owned(), format!("RUN close END! [d3 < {}]", 9 * scale)];
    from_lines(
        lines.into_iter().chain((0..4).flat_map(digit)),
        json!({
            "variables": Vec::from_iter((0..4).map(|index| bounded(&format!("d{index}"), 9 * scale))),
            "resourcePairs": [{ "resource": "r", "acquireEvent": "open", "releaseEvent": "close" }],
            "invariants": [{ "kind": "event-before-state", "event": "open", "state": "END!" }],
            "concurrentPairs": [["t0", "t1"]],
        }),
    )
}

fn limit(report: &Report) -> &Value {
    &only_finding(report, "SEARCH_INCOMPLETE").evidence["limit"]
}

fn up_and_down() -> Value {
    let rest = json!({ "variables": [unbounded("n")], "invariants": [{ "kind": "var-in-range", "variable": "n", "max": 1_000_000_000 }] });
    machine(&["A up A / n += 1", "A down A / n -= 1", "Z up A"], rest)
}

#[test]
fn every_way_of_storing_configurations_gives_the_same_answer() {
    for scale in [1, 1000, 1 << 48] {
        let report = check(&digits(scale));
        assert_eq!((details(&report).configurations, details(&report).complete), (19_001, true), "{scale}");
        assert_eq!(events(only_finding(&report, "S3_CLOSED_SCC")).len(), 37);
        assert_eq!(events(only_finding(&report, "A4_NO_RELEASE_REACHABLE")).len(), 10);
        assert_eq!(["S7", "A2"].map(|id| status(&report, id)), [Status::Pass; 2]);
    }
}

#[test]
fn a_cut_search_is_inconclusive_and_names_the_unbounded_variable() {
    let report = check_with(&up_and_down(), json!({ "maxStates": 1000 }));
    assert_eq!((report.verdict, details(&report).configurations), (Verdict::Inconclusive, 1000));
    assert_eq!(["S1", "S2", "S3", "S7", "A7"].map(|id| status(&report, id)), [Status::Inconclusive; 5]);
    assert_eq!(["S4", "S6", "A3"].map(|id| status(&report, id)), [Status::Pass; 3]);
    assert!(!codes(&report).contains(&"S1_UNREACHABLE_STATE"));
    assert!(only_finding(&report, "SEARCH_INCOMPLETE").help.starts_with("Nothing bounds `n`"));
}

#[test]
fn the_default_limit_is_five_million() {
    let report = check(&up_and_down());
    assert_eq!((limit(&report), details(&report).configurations), (&json!("maxStates"), 5_000_000));
}

#[test]
fn no_memory_budget_leads_to_a_wrong_answer() {
    for scale in [1, 1000, 1 << 48] {
        let whole = check(&digits(scale));
        let mut left_open = 0;
        for budget in (0..22).flat_map(|bits| [1 << bits, 3 << bits]) {
            let report = check_with(&digits(scale), json!({ "maxMemory": budget }));
            if codes(&report).contains(&"SEARCH_INCOMPLETE") {
                left_open += 1;
                assert_eq!(limit(&report), "maxMemory");
                assert!(details(&report).configurations * 12 <= budget);
                assert!(["S3", "A4"].iter().all(|id| status(&report, id) != Status::Pass));
            } else {
                assert_eq!(codes(&report), codes(&whole), "{budget} bytes");
            }
        }
        assert!((30..44).contains(&left_open), "{left_open}");
    }
}

#[test]
fn integers_past_the_exact_range_are_inconclusive_not_an_overflow() {
    let steps = ["A up A / n += 4503599627370496", "A down A [n > 0] / n -= 4503599627370496"];
    let report = check(&machine(&steps, json!({ "variables": [unbounded("n")], "allow": ["S6"] })));
    assert_eq!((report.verdict, limit(&report)), (Verdict::Inconclusive, &json!("exactIntegers")));
}

#[test]
fn a_chain_of_a_hundred_thousand_states_needs_no_deep_stack() {
    const LENGTH: usize = 100_000;
    let always = json!({ "all": [] });
    let step = |index: usize| json!({ "from": format!("S{index}"), "event": format!("e{index}"), "to": format!("S{}", (index + 1) % LENGTH), "guard": always });
    let states = (0..=LENGTH).map(|index| json!({ "id": format!("S{index}"), "terminal": index == LENGTH }));
    let model = json!({ "schemaVersion": 1, "init": "S0", "states": Vec::from_iter(states), "transitions": Vec::from_iter((0..LENGTH).map(step)) });
    let text = model.to_string();
    let report = std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(|| check_bytes(text))
        .unwrap()
        .join()
        .unwrap();
    assert_eq!(only_finding(&report, "S3_CLOSED_SCC").cycle().unwrap().len(), LENGTH);
    assert_eq!(report.count_of("S5_UNHANDLED_EVENT"), 100_000 * 99_999);
}

#[test]
fn past_a_hundred_findings_of_a_code_the_rest_are_counted() {
    for (count, omitted) in [(100, None), (101, Some(&1))] {
        let report = check(&from_lines((0..count).map(|index| format!("A e{index} S{index}")), json!({})));
        assert_eq!(codes(&report).iter().filter(|code| **code == "S2_NO_TRANSITIONS").count(), 100);
        assert_eq!(report.omitted.get("S2_NO_TRANSITIONS"), omitted);
    }
    let report = check(&machine(&["A go B!"], json!({ "resourcePairs": vec![0; 150] })));
    assert_eq!((report.findings.len(), report.count_of("MODEL_INVALID")), (100, 150));
}

#[test]
fn a_path_too_long_to_write_is_left_out_and_its_fault_still_stands() {
    let name = "n".repeat(2000);
    let lines = [format!("A up A [{name} < 100000] / {name} += 1")];
    let report = check(&from_lines(lines.into_iter(), json!({ "variables": [bounded(&name, 100_000)] })));
    let deadlock = only_finding(&report, "S2_GUARDED_DEADLOCK");
    assert_eq!((&deadlock.path, &deadlock.evidence["omittedPathLength"]), (&None, &json!(100_000)));
}

#[test]
fn guards_over_many_variables_or_constants_are_decided() {
    let either = |index| json!({ "any": [comparison(&format!("a{index} > 0")), comparison(&format!("b{index} > 0"))] });
    let guard = json!({ "all": Vec::from_iter((0..60).map(either)) });
    let variables =
        (0..60).flat_map(|index| [unbounded(&format!("a{index}")), unbounded(&format!("b{index}"))]);
    let mut model = machine(&["A go B!", "A go C!"], json!({ "variables": Vec::from_iter(variables) }));
    (model["transitions"][0]["guard"], model["transitions"][1]["guard"]) = (json!({ "not": guard }), guard);
    assert_eq!(["S4", "S6"].map(|id| status(&check(&model), id)), [Status::Pass; 2]);

    let cases = (0..=5000).filter(|&value| value != 4321).map(|value| format!("A go B! [n == {value}]"));
    let report = check(&from_lines(cases, json!({ "variables": [bounded("n", 5000)] })));
    assert_eq!(only_finding(&report, "S6_INCOMPLETE_GUARD").evidence["assignment"], json!({ "n": 4321 }));
}

#[test]
fn guards_too_hard_to_decide_are_inconclusive() {
    // "Some pigeon has no hole" or "two share one": always true, and hard to prove.
    let (pigeons, holes) = (0..13, 0..12);
    let sits = |pigeon, hole, truth: bool| comparison(&format!("p{pigeon}h{hole} == {truth}"));
    let homeless = pigeons
        .clone()
        .map(|pigeon| json!({ "all": Vec::from_iter(holes.clone().map(|hole| sits(pigeon, hole, false))) }));
    let pairs = pigeons.clone().flat_map(|first| (0..first).map(move |second| (first, second)));
    let sharing = pairs.flat_map(|(first, second)| {
        holes.clone().map(move |hole| json!({ "all": [sits(first, hole, true), sits(second, hole, true)] }))
    });
    let flags = pigeons.flat_map(|pigeon| {
        holes
            .clone()
            .map(move |hole| json!({ "name": format!("p{pigeon}h{hole}"), "kind": "boolean", "init": false }))
    });
    let mut model = machine(&["A go B!"], json!({ "variables": Vec::from_iter(flags) }));
    model["transitions"][0]["guard"] = json!({ "any": Vec::from_iter(homeless.chain(sharing)) });
    let report = check_with(&model, json!({ "maxStates": 10 }));
    assert_eq!(
        (report.verdict, status(&report, "S6"), limit(&report)),
        (Verdict::Inconclusive, Status::Inconclusive, &json!("effort"))
    );
}

#[test]
fn nesting_is_limited_to_64() {
    let nested = |depth: usize| {
        let mut model = machine(&["A go B!"], json!({}));
        // The model, its transitions, this one, and the innermost guard with its list are five levels.
        model["transitions"][0]["guard"] =
            (5..depth).fold(json!({ "all": [] }), |guard, _| json!({ "not": guard }));
        check(&model)
    };
    assert_ne!(nested(64).verdict, Verdict::Invalid);
    assert!(only_finding(&nested(65), "MODEL_INVALID").message.ends_with("limit of 64"));
    assert_eq!(check_bytes("[".repeat(1 << 20)).verdict, Verdict::Invalid);
}

#[test]
fn an_input_is_limited_to_256_mib() {
    let padded = |length| {
        let mut bytes = machine(&["A go B!"], json!({})).to_string().into_bytes();
        bytes.resize(length, b' ');
        check_bytes(bytes)
    };
    assert_eq!(padded(MAX_INPUT_BYTES).verdict, Verdict::Pass);
    assert!(padded(MAX_INPUT_BYTES + 1).findings[0].message.ends_with("limit of 256 MiB"));
}

#[test]
fn independent_events_are_limited_to_12() {
    let with =
        |count| check(&machine(&["A go B!"], json!({ "independentEvents": vec!["go"; count] }))).verdict;
    assert_eq!([with(12), with(13)], [Verdict::Pass, Verdict::Invalid]);
}

#[test]
fn an_option_past_32_bits_does_not_wrap_round() {
    const WRAP: u64 = 1 << 32;
    let verdict = |options| check_with(&machine(&["A go B!"], json!({})), options).verdict;
    assert_eq!(verdict(json!({ "maxStates": WRAP + 1 })), Verdict::Pass);
    assert_eq!(verdict(json!({ "maxMemory": WRAP + 1 })), Verdict::Pass);
    assert_eq!(verdict(json!({ "machine": WRAP + 1 })), Verdict::Invalid);
    assert_eq!(verdict(json!({ "maxPermutationEvents": WRAP + 5 })), Verdict::Invalid);
}

#[test]
fn long_work_comes_in_slices_with_rising_progress() {
    let mut options = fsm::Options::default();
    options.max_states = Some(1_000_000);
    let mut job = fsm::start(Source::new("m", up_and_down().to_string()), options);
    let mut reached = Vec::new();
    let report = loop {
        match job.step() {
            Slice::Paused(paused) => job = paused,
            Slice::Done(report) => break report,
        }
        reached.push(job.progress().configurations);
    };
    assert!(reached.len() > 5 && reached.is_sorted() && reached[0] < 500_000, "{reached:?}");
    assert_eq!(details(&report).configurations, 1_000_000);
}
