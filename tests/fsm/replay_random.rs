//! Random runs of random models, as they are and with a line changed, against a search that keeps every run.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use groundcheck::Verdict;
use serde_json::{Value, json};

use crate::random;
use crate::reference::{Configuration, Machine, distances, number};
use crate::replay::{replay_in_pieces, totals};
use crate::support::seeds;

const INSTANCES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Logged {
    Events,
    EventsAndStates,
    States,
}

#[derive(Clone)]
struct Line {
    instance: usize,
    event: String,
    state: String,
}

/// All that matters of a run's history.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    end: Configuration,
    transitions: BTreeSet<usize>,
    broken: BTreeSet<usize>,
}

struct BruteForce<'a> {
    machine: Machine<'a>,
    logged: Logged,
}

impl BruteForce<'_> {
    fn event_of(&self, transition: usize) -> &str {
        self.machine.transitions()[transition]["event"].as_str().unwrap_or_default()
    }

    fn with_invariants(&self, mut run: Run) -> Run {
        let (state, values) = &run.end;
        for (index, invariant) in self.machine.model["invariants"].as_array().unwrap().iter().enumerate() {
            let is_broken = match invariant["kind"].as_str().unwrap() {
                "never-states" => invariant["states"].as_array().unwrap().contains(&json!(state)),
                "var-in-range" => {
                    let value = values[invariant["variable"].as_str().unwrap()];
                    number(&invariant["min"]).is_some_and(|min| value < min)
                        || number(&invariant["max"]).is_some_and(|max| value > max)
                }
                _ => {
                    invariant["state"] == **state
                        && !run.transitions.iter().any(|&taken| invariant["event"] == self.event_of(taken))
                }
            };
            if is_broken {
                run.broken.insert(index);
            }
        }
        run
    }

    fn start(&self) -> Run {
        self.with_invariants(Run {
            end: self.machine.initial(),
            transitions: BTreeSet::new(),
            broken: BTreeSet::new(),
        })
    }

    /// Each longer run, with the event of its last step.
    fn steps(&self, run: &Run) -> Vec<(&str, Run)> {
        let mut steps = self.machine.steps(&run.end);
        steps.retain(|(_, end)| self.machine.overflows(end).is_empty());
        let longer = |(transition, end)| {
            let mut run = Run { end: self.machine.folded(end), ..run.clone() };
            run.transitions.insert(transition);
            (self.event_of(transition), self.with_invariants(run))
        };
        steps.into_iter().map(longer).collect()
    }

    fn is_silent(&self, before: &Run, (event, after): &(&str, Run)) -> bool {
        if self.logged == Logged::States { before.end.0 == after.end.0 } else { event.is_empty() }
    }

    fn with_silent_steps(&self, runs: BTreeSet<Run>) -> BTreeSet<Run> {
        let next = |run: &Option<Run>| match run {
            None => runs.iter().cloned().map(Some).collect(),
            Some(run) => {
                let silent = self.steps(run).into_iter().filter(|step| self.is_silent(run, step));
                silent.map(|(_, run)| Some(run)).collect()
            }
        };
        distances(None, next).into_keys().flatten().collect()
    }

    fn after(&self, runs: BTreeSet<Run>, line: &Line) -> BTreeSet<Run> {
        let before = self.with_silent_steps(runs);
        let steps = before.iter().flat_map(|run| self.steps(run));
        let fitting = steps.filter(|(event, _)| self.logged == Logged::States || *event == line.event);
        let mut after = BTreeSet::from_iter(fitting.map(|(_, run)| run));
        match self.logged {
            Logged::Events => return after,
            Logged::EventsAndStates => after = self.with_silent_steps(after),
            Logged::States => after.extend(before),
        }
        after.retain(|run| run.end.0 == line.state);
        after
    }

    /// Random runs that take turns.
    fn random_log(&self, rng: &mut Rng) -> Vec<Line> {
        let (mut runs, mut log) = (vec![self.start(); INSTANCES], Vec::new());
        for _ in 0..20 {
            let instance = rng.usize(..INSTANCES);
            let Some(step) = rng.choice(self.steps(&runs[instance])) else { continue };
            if !self.is_silent(&runs[instance], &step) {
                log.push(Line { instance, event: step.0.to_owned(), state: step.1.end.0.clone() });
            }
            runs[instance] = step.1;
        }
        log
    }

    fn expected(&self, log: &[Line]) -> Outcome {
        let mut outcome = Outcome::default();
        let broken_by_all =
            |runs: &BTreeSet<Run>, index: &usize| runs.iter().all(|run| run.broken.contains(index));
        for instance in BTreeSet::from_iter(log.iter().map(|line| line.instance)) {
            let (mut runs, mut certain) = (BTreeSet::from([self.start()]), BTreeSet::new());
            let mut has_fitted = false;
            for (number, line) in (2..).zip(log).filter(|(_, line)| line.instance == instance) {
                let after = self.after(runs.clone(), line);
                let Some(first) = after.first() else {
                    outcome.rejected.insert(number);
                    break;
                };
                for index in first.broken.iter().filter(|index| broken_by_all(&after, index)) {
                    if certain.insert(*index) {
                        outcome.violated.insert((number, format!("invariants[{index}]")));
                    }
                }
                (runs, has_fitted) = (after, true);
            }
            outcome.has_doubt |= has_fitted && runs.iter().any(|run| run.broken != certain);
            outcome.taken.extend(runs.iter().flat_map(|run| &run.transitions));
        }
        outcome
    }
}

#[derive(Debug, Default, PartialEq)]
struct Outcome {
    rejected: BTreeSet<u32>,
    violated: BTreeSet<(u32, String)>,
    has_doubt: bool,
    taken: BTreeSet<usize>,
}

/// With some transitions that have no event, and with each transition on a line of its own: the first on line 2.
fn model_and_text(seed: u64, rng: &mut Rng) -> (Value, String) {
    let mut model = random::model(seed);
    let transitions = model["transitions"].as_array_mut().unwrap();
    transitions.truncate(10);
    for transition in transitions.iter_mut().skip(1).filter(|_| rng.u8(..6) == 0) {
        transition.as_object_mut().unwrap().remove("event");
    }
    let lines = Vec::from_iter(transitions.iter().map(Value::to_string)).join(",\n");
    let mut rest = model.clone();
    rest.as_object_mut().unwrap().remove("transitions");
    (model, format!("{{\"transitions\": [\n{lines}],\n{}", &rest.to_string()[1..]))
}

fn change(log: &mut Vec<Line>, rng: &mut Rng) {
    let at = rng.usize(..log.len());
    match rng.u8(..4) {
        0 if log.len() > 1 => _ = log.remove(at),
        1 => log.insert(rng.usize(..log.len()), log[at].clone()),
        2 => log[at].state = format!("S{}", rng.u8(..5)),
        _ => log[at].event = rng.char('a'..='d').to_string(),
    }
}

fn written(log: &[Line], as_json: bool) -> String {
    let row = |Line { instance, event, state }: &Line| match as_json {
        true => format!("{}\n", json!({ "id": instance, "what": event, "where": state })),
        false => format!("{instance},{event},{state}\n"),
    };
    let header = if as_json { "\n" } else { "id,what,where\n" };
    header.to_owned() + &String::from_iter(log.iter().map(row))
}

#[test]
fn a_replay_agrees_with_brute_force() {
    let mut verdicts = BTreeMap::new();
    for seed in seeds(1000) {
        let rng = &mut Rng::with_seed(seed);
        let (model, text) = model_and_text(seed, rng);
        let logged = [Logged::Events, Logged::EventsAndStates, Logged::States][seed as usize % 3];
        let brute_force = BruteForce { machine: Machine::new(&model, 2), logged };
        let mut log = brute_force.random_log(rng);
        if log.is_empty() {
            continue;
        }
        assert_eq!(brute_force.expected(&log).rejected, BTreeSet::new(), "seed {seed}");
        let options = json!({
            "eventField": if logged == Logged::States { "" } else { "what" },
            "stateField": if logged == Logged::Events { "" } else { "where" },
        });
        for _ in 0..3 {
            let written = written(&log, rng.bool());
            let report = replay_in_pieces(&text, written.as_bytes(), options.clone(), rng.usize(1..50));
            let mut found =
                Outcome { taken: (0..totals(&report).transitions as usize).collect(), ..Outcome::default() };
            for finding in &report.findings {
                let line = finding.location.as_ref().unwrap().line;
                match finding.code.trim_start_matches("REPLAY_") {
                    "NOT_ALLOWED" | "UNKNOWN_EVENT" | "WRONG_STATE" | "OUT_OF_BOUNDS" => {
                        _ = found.rejected.insert(line)
                    }
                    "INVARIANT_VIOLATION" => {
                        found
                            .violated
                            .insert((line, finding.evidence["invariant"].as_str().unwrap().to_owned()));
                    }
                    "INVARIANT_IN_DOUBT" => found.has_doubt = true,
                    "NEVER_TAKEN" => _ = found.taken.remove(&(line as usize - 2)),
                    _ => {}
                }
            }
            assert_eq!(found, brute_force.expected(&log), "seed {seed}\n{text}\n{written}");
            *verdicts.entry(report.verdict).or_insert(0) += 1;
            change(&mut log, rng);
        }
    }
    assert!(verdicts[&Verdict::Pass] > 10 && verdicts[&Verdict::Fail] > 10, "{verdicts:?}");
}
