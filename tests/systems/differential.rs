//! The engine against the reference, on random systems.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::catch_unwind;

use groundcheck::fsm::Status;
use groundcheck::{Finding, Report, Verdict};
use serde_json::{Value, json};

use crate::random::{self, Features};
use crate::reference::{Fairness, Graph, Invariant, System, list, text};
use crate::replay::{self, Run};
use crate::steps::two_phase_commit;
use crate::support::*;
use crate::written::{integer, machine, request, system, with};

/// The reference is slow, so larger systems are left out.
const MOST_CONFIGURATIONS: usize = 2500;

fn length(finding: &Finding) -> Option<usize> {
    finding.path.as_ref().map(Vec::len)
}

fn fact<'a>(finding: &'a Finding, key: &str) -> &'a str {
    finding.evidence.get(key).and_then(Value::as_str).unwrap_or_default()
}

/// `P.Idle` for `P[1].Idle`.
fn without_copy(state: &str) -> String {
    match (state.split_once('['), state.split_once(']')) {
        (Some((machine, _)), Some((_, rest))) => format!("{machine}{rest}"),
        _ => state.to_owned(),
    }
}

struct Comparison<'a> {
    graph: &'a Graph<'a>,
    report: &'a Report,
    /// What the system puts to the test, such as `S2 broken`.
    cases: BTreeSet<String>,
}

impl<'a> Comparison<'a> {
    fn all(&mut self) -> Agreement {
        let messages = Vec::from_iter(self.report.findings.iter().map(|finding| &finding.message));
        require(self.report.verdict != Verdict::Invalid, format_args!("invalid: {messages:?}"))?;
        self.faults()?;
        self.size()?;
        self.absences()?;
        self.deadlocks()?;
        self.stuck_machines()?;
        self.traps()?;
        self.groups()?;
        self.invariants()?;
        for finding in self.report.findings.iter().filter(|finding| finding.path.is_some()) {
            Run::of_path(self.graph, finding)?;
        }
        Ok(())
    }

    fn note(&mut self, check: &str, is_broken: bool) {
        self.cases.insert(format!("{check} {}", if is_broken { "broken" } else { "held" }));
    }

    fn findings(&self, prefix: &'a str) -> impl Iterator<Item = &'a Finding> + use<'a> {
        self.report.findings.iter().filter(move |finding| finding.code.starts_with(prefix))
    }

    fn faults(&mut self) -> Agreement {
        let mut reported = BTreeMap::new();
        for finding in self.findings("A5_") {
            let run = Run::of_path(self.graph, finding)?;
            let codes = match run.end {
                Ok(node) => self.graph.system.overflows(&self.graph.nodes[node].configuration),
                Err(code) => vec![code],
            };
            require(
                codes.contains(&&*finding.code),
                format_args!("{}: the path ends in {codes:?}", finding.code),
            )?;
            let shortest = reported.entry(&*finding.code).or_insert(run.steps.len());
            *shortest = run.steps.len().min(*shortest);
        }
        let expected = self.graph.faults();
        for code in ["A5_OVERFLOW", "A5_UNDERFLOW", "A5_INDEX_OUT_OF_RANGE", "A5_DIVISION_BY_ZERO"] {
            self.note(code, expected.contains_key(code));
        }
        same("A5", reported, expected)
    }

    fn size(&mut self) -> Agreement {
        let sizes = [1, 10, 100, 1000].into_iter().filter(|&size| self.graph.nodes.len() >= size);
        self.cases.extend(sizes.map(|size| format!("{size} configurations or more")));
        let details = details(self.report);
        same("complete", details.complete, self.graph.faults().is_empty())?;
        // How the unknown configurations after other faults than an overflow are counted is left open.
        if self.graph.edges().any(|edge| edge.to.is_err()) {
            return Ok(());
        }
        same("configurations", details.configurations as usize, self.graph.nodes.len())
    }

    /// S1 and C2, which are withheld after a fault.
    fn absences(&mut self) -> Agreement {
        let graph = self.graph;
        let mut expected = BTreeSet::new();
        if graph.faults().is_empty() {
            let (states, transitions) = (graph.unreachable_states(), graph.dead_transitions());
            let events = graph.rendezvous_that_never_fire();
            self.note("S1_UNREACHABLE_STATE", !states.is_empty());
            self.note("S1_DEAD_TRANSITION", !transitions.is_empty());
            if graph.system.events("rendezvous").count() > 0 {
                self.note("C2", !events.is_empty());
            }
            expected.extend(states.into_iter().map(|(machine, state)| self.state_name(machine, state)));
            expected.extend(
                transitions.into_iter().map(|(machine, state, position)| {
                    format!("{} {position}", self.state_name(machine, state))
                }),
            );
            expected.extend(events.into_iter().map(str::to_owned));
        }
        let mut reported = BTreeSet::new();
        reported.extend(self.findings("S1_UNREACHABLE").map(|finding| fact(finding, "state").to_owned()));
        reported.extend(self.findings("C2_").map(|finding| fact(finding, "event").to_owned()));
        for finding in self.findings("S1_DEAD") {
            // The report counts through the transitions of all copies.
            let transition =
                &graph.system.transitions[finding.evidence["transition"].as_u64().unwrap() as usize];
            reported.insert(format!("{} {}", fact(finding, "state"), transition.position));
        }
        same("S1 and C2", reported, expected)
    }

    /// The name of a written state.
    fn state_name(&self, machine: &str, state: &str) -> String {
        if self.graph.system.prefix(0).is_empty() { state.to_owned() } else { format!("{machine}.{state}") }
    }

    fn deadlocks(&mut self) -> Agreement {
        let expected = self.graph.deadlocks();
        self.note("S2", !expected.is_empty());
        if expected.len() > 10 {
            self.cases.insert("more than ten deadlocks".to_owned());
        }
        let (mut states, mut lengths) = (BTreeSet::new(), Vec::new());
        for finding in self.findings("S2_") {
            let node = &self.graph.nodes[Run::of_path(self.graph, finding)?.last_node()?];
            require(self.graph.is_deadlock(node), "S2: the path ends in no deadlock")?;
            let state = fact(finding, "state");
            same("S2's states", state, &self.graph.system.state_names(&node.configuration))?;
            same("S2's length", length(finding), expected.get(state).copied())?;
            require(states.insert(state), "S2: a combination is reported twice")?;
            lengths.push(expected[state]);
        }
        let mut nearest = Vec::from_iter(expected.into_values());
        nearest.sort();
        nearest.truncate(10);
        lengths.sort();
        same("S2's lengths", lengths, nearest)
    }

    fn stuck_machines(&mut self) -> Agreement {
        let mut first_copies = BTreeMap::new();
        for (machine, nodes) in self.graph.system.machines.iter().zip(self.graph.stuck_nodes()) {
            if !nodes.is_empty() {
                first_copies.entry(machine.name).or_insert((machine.full_name(), nodes));
            }
        }
        let stuck: BTreeMap<_, _> = first_copies.into_values().collect();
        self.note("C3", !stuck.is_empty());
        let mut reported =
            Vec::from_iter(self.findings("C3_").map(|finding| (fact(finding, "machine"), length(finding))));
        reported.sort();
        same(
            "C3",
            reported,
            stuck.iter().map(|(name, nodes)| (&**name, self.graph.nearest(nodes))).collect(),
        )?;
        for finding in self.findings("C3_") {
            let is_stuck =
                stuck[fact(finding, "machine")].contains(&Run::of_path(self.graph, finding)?.last_node()?);
            require(is_stuck, "C3: the machine is not stuck where the path ends")?;
        }
        Ok(())
    }

    fn traps(&mut self) -> Agreement {
        let traps = self.graph.trap_nodes();
        self.note("S3", !traps.is_empty());
        same("S3", self.findings("S3_").filter_map(length).min(), self.graph.nearest(&traps))?;
        for finding in self.findings("S3_") {
            require(
                traps.contains(&Run::of_loop(self.graph, finding)?.nodes()[0]),
                "S3: the loop is in no trap",
            )?;
        }
        Ok(())
    }

    fn groups(&mut self) -> Agreement {
        let faults = self.graph.group_faults();
        for code in ["S4_AMBIGUOUS_DEFAULT", "S4_NONDETERMINISTIC_GUARDS", "S6_INCOMPLETE_GUARD"] {
            self.note(code, faults.certain.iter().any(|fault| fault.0 == code));
        }
        let [certain, possible] = [faults.certain, faults.possible].map(|faults| {
            let named = faults
                .into_iter()
                .map(|(code, machine, state, event)| (code, self.state_name(machine, state), event));
            BTreeSet::from_iter(named)
        });
        let reported: BTreeSet<_> = (self.findings("S4_").chain(self.findings("S6_")))
            .map(|finding| (&*finding.code, without_copy(fact(finding, "state")), fact(finding, "event")))
            .collect();
        same("S4 and S6", &reported - &(&possible - &certain), certain)
    }

    fn invariants(&mut self) -> Agreement {
        let system = self.graph.system;
        let fairness = Fairness::new(system, list(&system.model["fair"]));
        let invariants = Invariant::all(system);
        // For each broken invariant, the copies that its finding may be about, and the length of its path.
        let mut broken: BTreeMap<&str, (Vec<&Invariant>, usize)> = BTreeMap::new();
        for invariant in &invariants {
            // Of these kinds the first broken copy is reported, and of the others the nearest.
            if ["leads-to", "can-reach"].contains(&invariant.kind()) && broken.contains_key(invariant.id()) {
                continue;
            }
            let violation = invariant.violation(self.graph, &fairness);
            self.note(invariant.kind(), violation.is_some());
            if invariant.kind() == "leads-to" {
                self.note_fairness(invariant, violation.is_some());
            }
            if let Some(length) = violation {
                let (copies, shortest) = broken.entry(invariant.id()).or_insert((Vec::new(), length));
                copies.push(invariant);
                *shortest = length.min(*shortest);
            }
        }
        let findings =
            ["S7_", "A9_LEADS", "A9_CANNOT", "A10_", "A11_"].into_iter().flat_map(|code| self.findings(code));
        let findings =
            Vec::from_iter(findings.map(|finding| (text(&finding.evidence["invariant"]["id"]), finding)));
        let mut reported = Vec::from_iter(findings.iter().map(|(id, finding)| (*id, length(finding))));
        reported.sort();
        same("invariants", reported, broken.iter().map(|(id, (_, length))| (*id, Some(*length))).collect())?;
        for (id, finding) in findings {
            let shown =
                broken[id].0.iter().map(|copy| replay::shows_violation(self.graph, finding, copy, &fairness));
            shown.reduce(Result::or).unwrap().map_err(|complaint| format!("{id}: {complaint}"))?;
        }
        Ok(())
    }

    /// Notes each kind of fairness without which a `leads-to` that holds would be broken.
    fn note_fairness(&mut self, invariant: &Invariant, is_broken: bool) {
        let declarations = list(&self.graph.system.model["fair"]);
        for kind in BTreeSet::from_iter(declarations.iter().map(fairness_kind)) {
            self.note(&format!("{kind} fairness"), is_broken);
            let weakened =
                Vec::from_iter(declarations.iter().filter_map(|declaration| weaken(declaration, &kind)));
            if !is_broken
                && invariant.violation(self.graph, &Fairness::new(self.graph.system, &weakened)).is_some()
            {
                self.cases.insert(format!("{kind} fairness decides"));
            }
        }
    }
}

fn fairness_kind(declaration: &Value) -> String {
    let subject =
        ["machine", "event", "channel"].into_iter().find(|key| declaration.get(key).is_some()).unwrap();
    if declaration["strong"] == true { format!("strong {subject}") } else { subject.to_owned() }
}

/// If the declaration is of this kind, a strong one becomes weak and any other goes.
fn weaken(declaration: &Value, kind: &str) -> Option<Value> {
    let mut weakened = declaration.clone();
    if fairness_kind(declaration) == kind {
        weakened.as_object_mut().unwrap().remove("strong")?;
    }
    Some(weakened)
}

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
    for (size, least) in [(1, 3000), (10, 2500), (100, 1000), (1000, 50)] {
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
    assert_seen("more than ten deadlocks", 5);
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

/// This asserts a wrong result: with `asked` false, the guard divides by zero. Once the engine finds that, the random
/// guards that may have a fault should read inputs too.
#[test]
fn the_engine_misses_a_fault_that_another_input_avoids() {
    let variables = [integer("x", 1), json!({ "name": "asked", "kind": "boolean", "input": true })];
    let model = system(&[machine("P", &["A -> B! [asked || 1 / x > 0]"])], json!({ "variables": variables }));
    let faults = Graph::explore(&System::new(&model), 2).unwrap().faults();
    assert_eq!(faults, BTreeMap::from([("A5_DIVISION_BY_ZERO", 1)]));
    assert_eq!(check(&model).verdict, Verdict::Pass);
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
