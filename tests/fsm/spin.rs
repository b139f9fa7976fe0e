//! SPIN, run on the Promela of random models, finds what the checks find. `npm test` installs it.

use std::path::Path;

use groundcheck::fsm::{self, ConvertDetails, ConvertOptions, Target};
use groundcheck::{Finding, Source};

use crate::pan::{finds_a_fault, for_each_seed, is_installed, run};
use crate::support::*;
use crate::{random, round_trips, small};

/// For each question that was asked, its name and its answer.
fn compare(seed: u64, folder: &Path) -> Vec<(&'static str, bool)> {
    let has_promela = |model: &serde_json::Value| {
        ConvertDetails::of(&fsm::convert(
            &Source::new("m", model.to_string()),
            &ConvertOptions::new(Target::Promela),
        ))?
        .text
    };
    let mut candidates = (0..).map(|more| {
        if seed.is_multiple_of(3) { random::model(seed + 1000 * more) } else { small::model(seed) }
    });
    let (model, promela) = candidates
        .find_map(|model| {
            Some(round_trips::renamed(&model, seed))
                .and_then(|model| Some((model.clone(), has_promela(&model)?)))
        })
        .unwrap();
    std::fs::write(folder.join("m.pml"), &promela).unwrap();
    let report = check(&model);
    let has = |is_wanted: &dyn Fn(&Finding) -> bool| report.findings.iter().any(is_wanted);
    let mut answers = Vec::new();
    let mut ask = |name, flags: &str, ours: bool| {
        assert_eq!(finds_a_fault(folder, flags), ours, "seed {seed}, {name}: {model}\n{promela}");
        answers.push((name, ours));
    };
    run(folder, "spin -a m.pml; cc -w -DNOCLAIM -DSAFETY -o pan pan.c");
    ask("deadlock", "-A", has(&|finding| finding.code.starts_with("S2") && finding.path.is_some()));
    // That a transaction can be closed is not exported, and that finding may hide a farther one that is.
    let is_stranded = |finding: &Finding| finding.message.contains("transaction is open");
    let fails = has(&|finding| {
        ["S7", "A10", "A11", "A5_OVERFLOW", "A5_UNDERFLOW"].iter().any(|code| finding.code.starts_with(code))
            && !is_stranded(finding)
    });
    if fails || !has(&is_stranded) {
        ask("invariants", "-E", fails);
    }
    let formulas = Vec::from_iter((0..3).filter(|&number| model["invariants"][number]["kind"] == "leads-to"));
    if !formulas.is_empty() {
        run(folder, "cc -w -o pan pan.c");
    }
    for number in formulas {
        let is_it = |finding: &Finding| {
            finding.code == "A9_LEADS_TO_VIOLATION"
                && finding.evidence["invariant"]["id"] == format!("invariants[{number}]")
        };
        ask("leads-to", &format!("-a -A -N leads_to_{number}"), has(&is_it));
    }
    answers
}

#[test]
fn spin_agrees() {
    if !is_installed() {
        return;
    }
    let answers = for_each_seed("spin", seeds(200), compare);
    for asked in
        ["deadlock", "invariants", "leads-to"].into_iter().flat_map(|name| [(name, true), (name, false)])
    {
        assert!(
            answers.iter().filter(|answer| **answer == asked).count() >= 10,
            "{asked:?} came up too seldom"
        );
    }
}
