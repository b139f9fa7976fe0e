//! Inputs, the further invariants and the comparison of two models, against brute force.

use std::collections::BTreeMap;

use groundcheck::{Finding, Report};
use serde_json::{Value, json};

use crate::reference::{Runs, Set, distances};
use crate::small::{self, EVENTS};
use crate::support::*;

/// The finding's run, and its loop, must be ones that the model has.
fn replay(runs: &Runs, finding: &Finding) {
    let walk = |start, steps: &[groundcheck::Step]| {
        steps.iter().fold(start, |here, step| {
            let values = json!(step.vars)
                .as_object()
                .unwrap()
                .iter()
                .map(|(name, value)| (name.clone(), crate::reference::number(value).unwrap()))
                .collect();
            let there = (step.to.to_string(), values);
            assert!(runs.edges[&here].contains(&(&*step.event, there.clone())), "{finding:?}");
            there
        })
    };
    let end = walk(runs.start.clone(), finding.path.as_deref().unwrap_or_default());
    assert_eq!(walk(end.clone(), &finding.cycle().unwrap_or_default()), end);
}

fn broken(report: &Report, is_of_earlier: bool) -> BTreeMap<String, usize> {
    let of_invariants =
        report.findings.iter().filter(|finding| finding.code.starts_with('D') == is_of_earlier);
    of_invariants
        .filter_map(|finding| {
            Some((
                finding.evidence.get("invariant")?["id"].as_str()?.to_owned(),
                finding.path.as_ref()?.len(),
            ))
        })
        .collect()
}

fn violations(runs: &Runs, model: &Value) -> BTreeMap<String, usize> {
    let invariants = model["invariants"].as_array().unwrap().iter().enumerate();
    invariants
        .filter_map(|(index, rule)| Some((format!("invariants[{index}]"), runs.violation(rule)?)))
        .collect()
}

fn assert_all_came_up(seen: &[String], wanted: &[&str]) {
    for code in wanted {
        assert!(seen.iter().filter(|known| known == code).count() >= 20, "{code} came up too seldom");
    }
}

#[test]
fn invariants_and_deadlocks_equal_brute_force() {
    let mut seen = Vec::new();
    for seed in seeds(3000) {
        let model = small::model(seed);
        let (runs, report) = (Runs::of(&model), check(&model));
        assert_eq!(details(&report).configurations, runs.edges.len() as u64, "seed {seed}: {model}");
        assert_eq!(broken(&report, false), violations(&runs, &model), "seed {seed}: {model}");
        let is_stuck = runs.edges.iter().any(|(here, edges)| edges.is_empty() && !runs.is_terminal(&here.0));
        assert_eq!(
            report.findings.iter().any(|finding| finding.code.starts_with("S2") && finding.path.is_some()),
            is_stuck,
            "seed {seed}"
        );
        report.findings.iter().for_each(|finding| replay(&runs, finding));
        seen.extend(report.findings.iter().map(|finding| finding.code.clone()));

        let part = check_with(&model, json!({ "maxStates": runs.edges.len().div_ceil(2) }));
        assert!(
            broken(&part, false).keys().all(|id| broken(&report, false).contains_key(id)),
            "seed {seed}: {model}"
        );
    }
    assert_all_came_up(
        &seen,
        &[
            "A9_LEADS_TO_VIOLATION",
            "A9_CANNOT_REACH",
            "A9_FROM_UNREACHABLE",
            "A10_SEQUENCE_VIOLATION",
            "A11_ATOMICITY_VIOLATION",
        ],
    );
}

/// The fewest events after which the sets that two models can be in are as wanted. Both are made deterministic in full.
fn fewest_events(
    models: [&Runs; 2],
    events: &[&str],
    is_wanted: impl Fn(&Set, &Set) -> bool,
) -> Option<usize> {
    let next = |sets: &[Set; 2]| {
        events.iter().map(|event| [0, 1].map(|side| models[side].after(&sets[side], event))).collect()
    };
    let reached = distances(models.map(Runs::at_start), next);
    reached.into_iter().filter(|([old, new], _)| is_wanted(old, new)).map(|(_, distance)| distance).min()
}

#[test]
fn comparisons_equal_brute_force() {
    let mut seen = Vec::new();
    for seed in seeds(3000) {
        let old = small::model(seed);
        let (new, before) = (small::changed(&old, seed), Runs::of(&old));
        let removes = seed % 5 == 0 && old.to_string().contains(r#""event":"c","from"#);
        let (after, kept) = (Runs::of(&new), &EVENTS[..3 - usize::from(removes)]);
        let report =
            compare(old.to_string(), new.to_string(), json!({ "removedEvents": EVENTS[kept.len()..] }));
        let length = |code: &str| {
            let of_code = report.findings.iter().filter(|finding| finding.code == code);
            of_code.map(|finding| finding.evidence["events"].as_array().unwrap().len()).min()
        };
        let ends_otherwise = |old: &Set, new: &Set| {
            old.iter().any(|end| before.is_terminal(&end.0) && new.iter().all(|other| other.0 != end.0))
        };
        assert_eq!(
            ["D1_BEHAVIOR_LOST", "D1_OUTCOME_CHANGED", "D3_BEHAVIOR_ADDED"].map(length),
            [
                fewest_events([&before, &after], kept, |old, new| !old.is_empty() && new.is_empty()),
                fewest_events([&before, &after], kept, ends_otherwise),
                fewest_events([&before, &after], &EVENTS, |old, new| old.is_empty() && !new.is_empty()),
            ],
            "seed {seed}: {old} {new}"
        );
        let mut lost = violations(&after, &old);
        lost.retain(|id, _| !violations(&before, &old).contains_key(id));
        assert_eq!(broken(&report, true), lost, "seed {seed}: {old} {new}");
        report.findings.iter().for_each(|finding| {
            replay(if finding.code.starts_with("D1") { &before } else { &after }, finding)
        });
        seen.extend(report.findings.iter().map(|finding| finding.code.clone()));

        let part = compare(
            old.to_string(),
            new.to_string(),
            json!({ "maxStates": 3, "removedEvents": EVENTS[kept.len()..] }),
        );
        assert!(
            codes(&part).iter().all(|code| !code.starts_with('D') || codes(&report).contains(code)),
            "seed {seed}: {old} {new}"
        );
        for id in ["D1", "D2", "D3", "D4"]
            .into_iter()
            .filter(|id| status(&part, id) == groundcheck::fsm::Status::Pass)
        {
            assert_eq!(status(&report, id), status(&part, id), "seed {seed}, {id}: {old} {new}");
        }
    }
    assert_all_came_up(
        &seen,
        &[
            "D1_BEHAVIOR_LOST", "D1_OUTCOME_CHANGED", "D2_INVARIANT_LOST", "D3_BEHAVIOR_ADDED",
            "D4_NEW_DEADLOCK", "D4_NEW_TRAP", "D4_NEW_UNREACHABLE",
        ],
    );
}
