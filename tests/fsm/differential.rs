//! The engine against the reference, on random models.

use std::collections::BTreeMap;

use groundcheck::fsm::Status;
use groundcheck::{Finding, Report, Step, Verdict};
use serde_json::{Value, json};

use crate::random;
use crate::reference::{Causes, Configuration, Machine, expected, number};
use crate::support::*;

/// The reference is quadratic, so larger models are left to `limits.rs`.
const MOST_CONFIGURATIONS: usize = 300;

fn causes(report: &Report) -> Causes {
    let mut causes = Causes::new();
    for finding in report
        .findings
        .iter()
        .filter(|finding| !["MODEL_UNKNOWN_EVENT", "SEARCH_INCOMPLETE"].contains(&&*finding.code))
    {
        let keys: &[&str] = match &*finding.code {
            "S1_DEAD_TRANSITION" => &["transition"],
            "S3_CLOSED_SCC" => &["states"],
            "S7_INVARIANT_VIOLATION" | "A7_SHORTEST_COUNTEREXAMPLE" => &["invariant"],
            "S8_NOT_MONOTONIC" | "A5_OVERFLOW" | "A5_UNDERFLOW" => &["variable"],
            "A2_ORDER_DEPENDENT" => &["events"],
            "A3_ORDER_DEPENDENT" | "A4_NO_RELEASE_REACHABLE" => &[],
            "A5_OUT_OF_DOMAIN" => &["value"],
            "A6_NO_FAILURE_HANDLER" => &["state"],
            _ => &["state", "event"],
        };
        let cause: Vec<String> =
            keys.iter().filter_map(|key| finding.evidence.get(*key)).map(plain).collect();
        let depth = finding.path.as_ref().map(Vec::len);
        let known = causes.entry((finding.code.clone(), cause.join(" "))).or_insert(depth);
        *known = depth.min(*known);
    }
    causes
}

fn plain(fact: &Value) -> String {
    match fact {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
        Value::Object(_) => plain(&fact["id"]),
        _ => fact.to_string(),
    }
}

fn values_of(vars: &Value) -> BTreeMap<String, i64> {
    vars.as_object().unwrap().iter().map(|(name, value)| (name.clone(), number(value).unwrap())).collect()
}

/// Each step must be one that the model can take, and must leave the values that it states.
fn replay(machine: &Machine, start: Configuration, steps: &[Step]) -> Configuration {
    steps.iter().fold(start, |here, step| {
        let there = (step.to.to_string(), values_of(&json!(step.vars)));
        let is_step = |(index, end): &(usize, Configuration)| {
            machine.transitions()[*index]["event"] == *step.event && *end == there
        };
        assert!(
            here.0 == *step.from && machine.steps(&here).iter().any(is_step),
            "{step:?} in {}",
            machine.model
        );
        there
    })
}

/// Replays the finding's runs, and holds what it says of their end against the model.
fn verify(machine: &Machine, finding: &Finding) {
    let (evidence, context) = (&finding.evidence, format!("{finding:?} in {}", machine.model));
    let end = finding.path.as_ref().map(|path| replay(machine, machine.initial(), path));
    let assignment = evidence.get("assignment").map(values_of).unwrap_or_default();
    if let Some((_, values)) = &end {
        assert!(assignment.iter().all(|(name, value)| values[name] == *value), "{context}");
    }
    let holding = || {
        let values = machine.initial().1.into_iter().chain(assignment.clone()).collect();
        assert!(machine.overflows(&(String::new(), BTreeMap::clone(&values))).is_empty(), "{context}");
        machine.holding(&plain(&evidence["state"]), &plain(&evidence["event"]), &values)
    };
    let is_shown = match (&*finding.code, end) {
        ("S6_INCOMPLETE_GUARD", _) => holding() == 0,
        ("S4_NONDETERMINISTIC_GUARDS", _) => holding() >= 2,
        ("S2_GUARDED_DEADLOCK" | "S2_NO_TRANSITIONS", Some(end)) => {
            end.0 == evidence["state"] && machine.steps(&end).is_empty()
        }
        ("A1_UNHANDLED_EVENT" | "A4_TERMINAL_WITH_RESOURCE" | "A4_NO_RELEASE_REACHABLE", Some(end)) => {
            end.0 == evidence["state"]
        }
        ("A5_OVERFLOW" | "A5_UNDERFLOW", Some(end)) => {
            machine.overflows(&end).contains(&(&finding.code, &plain(&evidence["variable"])))
        }
        ("S3_CLOSED_SCC", Some(end)) => {
            let cycle = finding.cycle().unwrap();
            !cycle.is_empty() && machine.folded(replay(machine, end.clone(), &cycle)) == machine.folded(end)
        }
        ("A2_ORDER_DEPENDENT" | "A3_ORDER_DEPENDENT" | "A8_NOT_IDEMPOTENT", Some(end)) => {
            let outcomes = |order: usize| {
                machine
                    .outcomes(&end, &Vec::from_iter(evidence["orders"][order]["events"].as_array().unwrap()))
            };
            outcomes(0) != outcomes(1)
        }
        ("S7_INVARIANT_VIOLATION", Some((state, values))) => match &evidence["invariant"] {
            rule if rule["kind"] == "never-states" => {
                rule["states"].as_array().unwrap().contains(&state.into())
            }
            rule if rule["kind"] == "var-in-range" => {
                let allowed =
                    number(&rule["min"]).unwrap_or(i64::MIN)..=number(&rule["max"]).unwrap_or(i64::MAX);
                !allowed.contains(&values[&plain(&rule["variable"])])
            }
            rule => rule["state"] == state && !events(finding).contains(&&*plain(&rule["event"])),
        },
        _ => true,
    };
    assert!(is_shown, "{context}");
}

fn without(mut causes: Causes, codes: &[&str]) -> Causes {
    causes.retain(|(code, _), _| !codes.contains(&&**code));
    causes
}

#[test]
fn findings_and_shortest_paths_equal_the_reference() {
    const COMPARE_VALUES: &[&str] = &["A2_ORDER_DEPENDENT", "A8_NOT_IDEMPOTENT"];
    let mut times_seen: BTreeMap<String, usize> = BTreeMap::new();
    let mut compared = 0;
    for seed in seeds(5000) {
        let model = random::model(seed);
        let (machine, report) = (Machine::new(&model, 1), check(&model));
        assert_ne!(report.verdict, Verdict::Invalid, "seed {seed}: {:?}", report.findings);
        report.findings.iter().for_each(|finding| verify(&machine, finding));
        let Some((wanted, configurations)) = expected(&machine, MOST_CONFIGURATIONS) else { continue };
        assert_eq!(details(&report).configurations, configurations as u64, "seed {seed}: {model}");
        assert_eq!(
            without(causes(&report), COMPARE_VALUES),
            without(wanted, COMPARE_VALUES),
            "seed {seed}: {model}"
        );
        // Folding much later must change nothing, but for where a trap starts. It also gives real values to compare.
        let is_undecided =
            report.findings.iter().any(|finding| finding.evidence.get("limit") == Some(&json!("folding")));
        if let Some((wanted, _)) =
            expected(&Machine::new(&model, 9), MOST_CONFIGURATIONS).filter(|_| !is_undecided)
        {
            assert_eq!(
                without(causes(&report), &["S3_CLOSED_SCC"]),
                without(wanted, &["S3_CLOSED_SCC"]),
                "seed {seed}: {model}"
            );
            compared += 1;
        }
        codes(&report).into_iter().for_each(|code| *times_seen.entry(code.to_owned()).or_default() += 1);
    }
    assert!(compared >= 4500, "only {compared} models were compared");
    // The later checks are in `properties.rs`.
    let is_compared = |code: &str| matches!(code.as_bytes(), [b'S' | b'A', b'1'..=b'8', b'_', ..]);
    let of_systems = ["A5_INDEX_OUT_OF_RANGE", "A5_DIVISION_BY_ZERO"];
    for code in groundcheck::codes().filter(|code| is_compared(code.code) && !of_systems.contains(&code.code))
    {
        assert!(times_seen.get(code.code) >= Some(&20), "{} came up too seldom: {times_seen:?}", code.code);
    }
}

#[test]
fn a_search_that_is_cut_short_invents_nothing_and_passes_nothing_broken() {
    let mut cut_short = 0;
    for seed in seeds(3000) {
        let model = random::model(seed);
        let whole = check(&model);
        let (total, machine, real) =
            (details(&whole).configurations, Machine::new(&model, 1), causes(&whole));
        assert_eq!(check_with(&model, json!({ "maxStates": total })), whole, "seed {seed}");
        for limit in [total / 2, total - 1].into_iter().filter(|&limit| limit > 0) {
            let part = check_with(&model, json!({ "maxStates": limit }));
            cut_short += 1;
            assert_eq!(
                (details(&part).configurations, details(&part).complete),
                (limit, false),
                "seed {seed}"
            );
            assert_ne!(part.verdict, Verdict::Pass, "seed {seed}");
            part.findings.iter().for_each(|finding| verify(&machine, finding));
            assert!(
                causes(&part).keys().all(|cause| real.contains_key(cause)),
                "seed {seed}, limit {limit}: {model}"
            );
            for check in details(&part).checks.iter().filter(|check| check.status == Status::Pass) {
                assert_eq!(
                    status(&whole, &check.id),
                    Status::Pass,
                    "seed {seed}, limit {limit}, {}",
                    check.id
                );
            }
        }
    }
    assert!(cut_short > 2000);
}
