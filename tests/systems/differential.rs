//! The engine against the reference, on random systems.

mod comparison;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::catch_unwind;

use groundcheck::Verdict;
use groundcheck::fsm::Status;
use serde_json::json;

use crate::random::{self, Features};
use crate::reference::{Graph, System};
use crate::replay::Run;
use crate::steps::two_phase_commit;
use crate::support::{check, details, in_parallel, seeds};
use crate::written::{errors, integer, machine, request, system, with};
use comparison::Comparison;

/// The reference is slow, so larger systems are left out.
const MOST_CONFIGURATIONS: usize = 1500;

/// What the system put to the test, or how the engine and the reference disagree on it.
fn compare(seed: u64) -> Result<BTreeSet<String>, String> {
    let model = random::system(seed);
    let system = System::new(&model);
    let Some(graph) = Graph::explore(&system, MOST_CONFIGURATIONS) else { return Ok(BTreeSet::new()) };
    let report = catch_unwind(|| check(&model)).map_err(|_| format!("seed {seed}: a panic\n{model}"))?;
    let mut comparison = Comparison { graph: &graph, report: &report, cases: BTreeSet::new() };
    comparison.all().map_err(|complaint| format!("seed {seed}: {complaint}\n{model}"))?;
    Ok(comparison.cases)
}

#[test]
fn findings_and_runs_agree_with_the_reference() {
    let mut times_seen: BTreeMap<String, usize> = BTreeMap::new();
    let mut disagreements = Vec::new();
    for result in in_parallel(seeds(3400), compare) {
        match result {
            Ok(cases) => cases.into_iter().for_each(|case| *times_seen.entry(case).or_default() += 1),
            Err(disagreement) => disagreements.push(disagreement),
        }
    }
    println!("{times_seen:#?}");
    assert!(disagreements.is_empty(), "{} disagree:\n{}", disagreements.len(), disagreements.join("\n"));

    let assert_seen = |case: &str, least: usize| {
        assert!(times_seen.get(case) >= Some(&least), "`{case}` came up too seldom: {times_seen:#?}");
    };
    for (size, least) in [(1, 3000), (10, 2500), (100, 1000), (1000, 30)] {
        assert_seen(&format!("{size} configurations or more"), least);
    }
    for check in [
        "A5_OVERFLOW",
        "A5_UNDERFLOW",
        "A5_INDEX_OUT_OF_RANGE",
        "A5_DIVISION_BY_ZERO",
        "S1_UNREACHABLE_STATE",
        "S1_DEAD_TRANSITION",
        "S2",
        "S3",
        "S4_AMBIGUOUS_DEFAULT",
        "S4_NONDETERMINISTIC_GUARDS",
        "S6_INCOMPLETE_GUARD",
        "C2",
        "C3",
        "always",
        "never-states",
        "var-in-range",
        "event-before-state",
        "sequence",
        "atomicity",
        "can-reach",
        "leads-to",
    ] {
        assert_seen(&format!("{check} held"), 20);
        assert_seen(&format!("{check} broken"), 20);
    }
    assert_seen("more than ten deadlocks", 2);
    for kind in ["machine", "strong machine", "event", "strong event", "channel"] {
        for outcome in ["held", "broken", "decides"] {
            assert_seen(&format!("{kind} fairness {outcome}"), 20);
        }
    }
}

#[test]
fn a_search_that_is_cut_short_invents_nothing_and_passes_nothing_broken() {
    let cut_short = |seed| {
        let model = random::system(seed);
        let system = System::new(&model);
        let graph = Graph::explore(&system, 300).filter(|graph| graph.nodes.len() > 1)?;
        let whole = check(&model);
        let part = request(&model, json!({ "options": { "maxStates": graph.nodes.len() / 2 } }));
        assert_ne!(part.verdict, Verdict::Pass, "seed {seed}");
        for (part, whole) in details(&part).checks.iter().zip(details(&whole).checks) {
            let is_decided = [Status::Pass, Status::Fail].contains(&part.status);
            assert!(!is_decided || part.status == whole.status, "seed {seed}, {}: {model}", part.id);
        }
        for finding in part.findings.iter().filter(|finding| finding.path.is_some()) {
            assert_eq!(Run::of_path(&graph, finding).err(), None, "seed {seed}: {model}");
        }
        Some(())
    };
    assert!(in_parallel(seeds(500), cut_short).into_iter().flatten().count() >= 300);
}

#[test]
fn a_fault_is_found_although_another_input_avoids_it() {
    let variables = [integer("x", 1), json!({ "name": "asked", "kind": "boolean", "input": true })];
    let model = system(&[machine("P", &["A -> B! [asked || 1/x > 0]"])], json!({ "variables": variables }));
    let faults = Graph::explore(&System::new(&model), 2).unwrap().faults();
    assert_eq!(faults, BTreeMap::from([("A5_DIVISION_BY_ZERO", 1)]));
    assert_eq!(errors(&check(&model)), ["A5_DIVISION_BY_ZERO"]);
    let verdict =
        |step: &str| check(&system(&[machine("P", &[step])], json!({ "variables": variables }))).verdict;
    assert_eq!(verdict("A -> B! [1/x > 0 || asked || !asked]"), Verdict::Fail);
    assert_eq!(verdict("A -> B! [asked && (x == 0 || 1/x > 0)]"), Verdict::Pass);
}

#[test]
fn the_reference_counts_two_phase_commit_as_published() {
    for managers in 1..=4 {
        let model = with(two_phase_commit(), json!({ "constants": { "N": managers } }));
        let published = [6_usize, 4, 2].map(|base| base.pow(managers)).iter().sum();
        assert_eq!(Graph::explore(&System::new(&model), published).unwrap().nodes.len(), published);
    }
}

#[test]
fn systems_for_spin_have_no_faults() {
    for seed in seeds(300) {
        let model = random::system_with(seed, Features::SPIN);
        if let Some(graph) = Graph::explore(&System::new(&model), MOST_CONFIGURATIONS) {
            assert_eq!(graph.faults(), BTreeMap::new(), "seed {seed}: {model}");
        }
    }
}
