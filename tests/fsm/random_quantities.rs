//! Budgets and deadlines against brute force, and probabilities against exact fractions, on random models.

use std::collections::{HashMap, VecDeque};

use fastrand::Rng;
use groundcheck::fsm::{Status, Target};
use groundcheck::{Finding, Report};
use serde_json::{Value, json};

use crate::support::{check_text_with, check_with, convert, details, only_finding, seeds, status};

/// The counter only rises or is set to 0, and no guard tells its values apart from here on.
const TOP: i64 = 2;

/// A state, and the counter's value.
type Node = (usize, i64);

#[derive(Clone, Copy)]
struct Arrow {
    from: usize,
    to: usize,
    /// It fires only while the counter is below this.
    below: Option<i64>,
    raises: bool,
    resets: bool,
    /// In tenths, as is the weight.
    cost: Option<i64>,
    weight: Option<i128>,
    is_tick: bool,
}

/// Each arrow has an event of its own, so a path says which arrows it takes.
struct Machine {
    states: usize,
    arrows: Vec<Arrow>,
}

impl Machine {
    fn random(rng: &mut Rng) -> Self {
        let (states, is_mostly_forward) = (rng.usize(2..=6), rng.bool());
        let mut arrows = Vec::new();
        for _ in 0..rng.usize(2..=2 * states + 1) {
            let from = rng.usize(..states - 1);
            let to = if is_mostly_forward && rng.u8(..4) > 0 {
                rng.usize(from + 1..states)
            } else {
                rng.usize(..states)
            };
            let raises = rng.u8(..3) == 0 || (to <= from && rng.bool());
            arrows.push(Arrow {
                from,
                to: if rng.u8(..6) == 0 { from } else { to },
                below: if raises && rng.u8(..4) > 0 { Some(rng.i64(1..=TOP)) } else { None },
                raises,
                resets: !raises && rng.u8(..8) == 0,
                cost: [None, Some(0), Some(0), Some(1), Some(2), Some(7), Some(30)][rng.usize(..7)],
                weight: [None, None, Some(0), Some(5), Some(15), Some(20), Some(30)][rng.usize(..7)],
                is_tick: rng.bool(),
            });
        }
        Self { states, arrows }
    }

    fn model(&self, invariants: Value) -> Value {
        let transition = |(id, arrow): (usize, &Arrow)| {
            let mut keys = json!({ "from": format!("S{}", arrow.from), "event": format!("e{id}"), "to": format!("S{}", arrow.to) });
            if let Some(bound) = arrow.below {
                keys["guard"] = json!({ "variable": "n", "op": "<", "value": bound });
            }
            if arrow.raises || arrow.resets {
                keys["updates"] =
                    json!([{ "variable": "n", "op": if arrow.raises { "inc" } else { "set" } }]);
            }
            if let Some(cost) = arrow.cost {
                keys["cost"] = json!(cost as f64 / 10.0);
            }
            if let Some(weight) = arrow.weight {
                keys["weight"] = json!(weight as f64 / 10.0);
            }
            keys
        };
        let ticks = (0..self.arrows.len()).filter(|&id| self.arrows[id].is_tick).map(|id| format!("e{id}"));
        json!({
            "schemaVersion": 1,
            "init": "S0",
            "states": Value::from_iter((0..self.states).map(|state| json!({ "id": format!("S{state}") }))),
            "variables": [{ "name": "n", "kind": "integer", "init": 0, "min": 0 }],
            "transitions": Value::from_iter(self.arrows.iter().enumerate().map(transition)),
            "tickEvents": Value::from_iter(ticks),
            "invariants": invariants,
        })
    }

    fn take(&self, (state, count): Node, arrow: &Arrow) -> Option<Node> {
        if arrow.from != state || arrow.below.is_some_and(|bound| count >= bound) {
            return None;
        }
        Some((arrow.to, if arrow.resets { 0 } else { TOP.min(count + i64::from(arrow.raises)) }))
    }

    fn steps(&self, node: Node) -> impl Iterator<Item = (&Arrow, Node)> {
        self.arrows.iter().filter_map(move |arrow| Some((arrow, self.take(node, arrow)?)))
    }

    fn nodes(&self) -> Vec<Node> {
        (0..self.states).flat_map(|state| (0..=TOP).map(move |count| (state, count))).collect()
    }

    /// The arrows of some steps of a report, which must be able to fire in turn, and where they end.
    fn replay(&self, mut node: Node, steps: &Value) -> (Vec<Arrow>, Node) {
        let mut arrows = Vec::new();
        for step in steps.as_array().unwrap() {
            let arrow = self.arrows[step["event"].as_str().unwrap()[1..].parse::<usize>().unwrap()];
            node = self.take(node, &arrow).expect("each step of a path can fire");
            assert_eq!(step["to"], format!("S{}", node.0));
            arrows.push(arrow);
        }
        (arrows, node)
    }

    fn replay_path(&self, finding: &Finding) -> (Vec<Arrow>, Node) {
        self.replay((0, 0), &json!(finding.path))
    }

    /// The most that a run of up to so many steps costs.
    fn dearest_within(&self, steps: usize) -> i64 {
        let mut most = HashMap::<Node, i64>::from_iter(self.nodes().into_iter().map(|node| (node, 0)));
        for _ in 0..steps {
            let from =
                |node| self.steps(node).map(|(arrow, next)| cost(&[*arrow]) + most[&next]).max().unwrap_or(0);
            most = self.nodes().into_iter().map(|node| (node, from(node))).collect();
        }
        most[&(0, 0)]
    }

    /// The length of a shortest run that stays in a state for too many ticks.
    fn shortest_miss(&self, state: usize, max_ticks: u64) -> Option<usize> {
        let mut distances = HashMap::from([(((0, 0), 0), 0)]);
        let mut queue = VecDeque::from([((0, 0), 0)]);
        while let Some((node, ticks)) = queue.pop_front() {
            let distance = distances[&(node, ticks)];
            if ticks > max_ticks {
                return Some(distance);
            }
            for (arrow, next) in self.steps(node) {
                let after = (next, ticks_after(ticks, arrow, state));
                distances.entry(after).or_insert_with(|| {
                    queue.push_back(after);
                    distance + 1
                });
            }
        }
        None
    }

    /// The chance of entering a state, by Cramer's rule on the chain's equations.
    fn chance(&self, target: usize) -> (i128, i128) {
        let drawn = |node| self.steps(node).map(|(arrow, next)| (arrow.weight.unwrap_or(10) / 5, next));
        let mut hopeful = Vec::new();
        for _ in self.nodes() {
            for node in self.nodes() {
                let leads_on = drawn(node)
                    .any(|(weight, next)| weight > 0 && (next.0 == target || hopeful.contains(&next)));
                if node.0 != target && leads_on && !hopeful.contains(&node) {
                    hopeful.push(node);
                }
            }
        }
        let place = |node| hopeful.iter().position(|&known| known == node);
        let Some(start) = place((0, 0)) else { return (i128::from(target == 0), 1) };
        let mut matrix = vec![vec![0; hopeful.len()]; hopeful.len()];
        let mut with_hits = matrix.clone();
        for (row, &node) in hopeful.iter().enumerate() {
            for (weight, next) in drawn(node) {
                matrix[row][row] += weight;
                if let Some(column) = place(next) {
                    matrix[row][column] -= weight;
                }
            }
            with_hits[row] = matrix[row].clone();
            with_hits[row][start] =
                drawn(node).filter(|(_, next)| next.0 == target).map(|(weight, _)| weight).sum();
        }
        (determinant(with_hits), determinant(matrix))
    }
}

/// Bareiss's algorithm, whose divisions are exact.
fn determinant(mut matrix: Vec<Vec<i128>>) -> i128 {
    let (size, mut previous, mut sign) = (matrix.len(), 1, 1);
    for pivot in 0..size {
        let Some(row) = (pivot..size).find(|&row| matrix[row][pivot] != 0) else { return 0 };
        if row != pivot {
            matrix.swap(row, pivot);
            sign = -sign;
        }
        for row in pivot + 1..size {
            for column in pivot + 1..size {
                let cross =
                    matrix[row][column] * matrix[pivot][pivot] - matrix[row][pivot] * matrix[pivot][column];
                matrix[row][column] = cross / previous;
            }
        }
        previous = matrix[pivot][pivot];
    }
    sign * previous
}

fn cost(arrows: &[Arrow]) -> i64 {
    arrows.iter().map(|arrow| arrow.cost.unwrap_or(10)).sum()
}

fn ticks_after(ticks: u64, arrow: &Arrow, state: usize) -> u64 {
    if arrow.from == state && arrow.to == state { ticks + u64::from(arrow.is_tick) } else { 0 }
}

fn check_only(model: &Value, id: &str) -> Report {
    check_with(model, json!({ "only": [id] }))
}

fn expected(holds: bool) -> Status {
    if holds { Status::Pass } else { Status::Fail }
}

#[test]
fn budgets_agree_with_brute_force() {
    let mut kinds = HashMap::new();
    for seed in seeds(1000) {
        let rng = &mut Rng::with_seed(seed);
        let machine = Machine::random(rng);
        let most = machine.dearest_within(machine.nodes().len());
        let is_unbounded = machine.dearest_within(80) > machine.dearest_within(40);
        let budget = (most + rng.i64(-1..=1)).max(0);
        let model = machine.model(json!([{ "kind": "budget", "budget": budget as f64 / 10.0 }]));
        let report = check_only(&model, "A12");
        let holds = !is_unbounded && most <= budget;
        assert_eq!(status(&report, "A12"), expected(holds), "seed {seed}: {model}");
        kinds.insert((holds, is_unbounded), seed);
        if holds {
            continue;
        }
        let finding = only_finding(&report, "A12_BUDGET_OVER");
        let (arrows, end) = machine.replay_path(finding);
        assert_eq!(finding.evidence["unbounded"], is_unbounded, "seed {seed}");
        assert_eq!(finding.evidence["totalCost"].as_f64(), Some(cost(&arrows) as f64 / 10.0), "seed {seed}");
        if is_unbounded {
            let (round, after) = machine.replay(end, &finding.evidence["loop"]);
            assert!(cost(&round) > 0 && after.0 == end.0, "seed {seed}");
            machine.replay(after, &finding.evidence["loop"]);
        } else {
            assert_eq!(cost(&arrows), most, "seed {seed}");
            assert!(machine.dearest_within(arrows.len() - 1) < most, "seed {seed}: a shorter run is as dear");
        }
    }
    assert_eq!(kinds.len(), 3);
}

#[test]
fn deadlines_agree_with_brute_force() {
    let mut misses = 0;
    for seed in seeds(1000) {
        let rng = &mut Rng::with_seed(seed);
        let mut machine = Machine::random(rng);
        machine.arrows[0].is_tick = true;
        let deadlines = Vec::from_iter((0..machine.states).map(|_| rng.u64(..3)));
        let mut model = machine.model(json!([]));
        for (state, max_ticks) in deadlines.iter().enumerate() {
            model["states"][state]["maxTicks"] = json!(max_ticks);
        }
        let report = check_only(&model, "A14");
        assert_eq!(status(&report, "A14"), expected(report.findings.is_empty()), "seed {seed}");
        for (state, &max_ticks) in deadlines.iter().enumerate() {
            let finding =
                report.findings.iter().find(|finding| finding.evidence["state"] == format!("S{state}"));
            let arrows = finding.map(|finding| machine.replay_path(finding).0);
            assert_eq!(
                arrows.as_ref().map(Vec::len),
                machine.shortest_miss(state, max_ticks),
                "seed {seed}: {model}"
            );
            if let Some(arrows) = arrows {
                assert_eq!(
                    arrows.iter().fold(0, |ticks, arrow| ticks_after(ticks, arrow, state)),
                    max_ticks + 1
                );
                misses += 1;
            }
        }
    }
    assert!(misses > 10);
}

#[test]
fn probabilities_agree_with_exact_fractions() {
    const SCALE: i128 = 1_000_000_000_000_000;
    let mut ties = 0;
    for seed in seeds(1000) {
        let rng = &mut Rng::with_seed(seed);
        let machine = Machine::random(rng);
        let target = rng.usize(1..machine.states);
        let (numerator, denominator) = machine.chance(target);
        // So close to the chance that floating point seldom decides.
        let p = (numerator * SCALE / denominator + rng.i128(0..=1)).min(SCALE);
        let ordering = (numerator * SCALE).cmp(&(p * denominator));
        ties += usize::from(ordering.is_eq() && 0 < p && p < SCALE);
        for (op, holds) in [
            (">=", ordering.is_ge()),
            (">", ordering.is_gt()),
            ("<=", ordering.is_le()),
            ("<", ordering.is_lt()),
        ] {
            let invariant = json!({ "kind": "probability", "target": format!("S{target}"), "op": op, "p": p as f64 / SCALE as f64 });
            let model = machine.model(json!([invariant]));
            let report = check_only(&model, "A13");
            assert_eq!(status(&report, "A13"), expected(holds), "seed {seed}: {model}");
            if !holds {
                let finding = only_finding(&report, "A13_PROBABILITY_VIOLATION");
                let computed = finding.evidence["computed"].as_f64().unwrap();
                assert!((computed - numerator as f64 / denominator as f64).abs() < 1e-9, "seed {seed}");
                assert!(
                    machine.replay_path(finding).0.iter().all(|arrow| arrow.weight != Some(0)),
                    "seed {seed}"
                );
            }
        }
    }
    assert!(ties > 0);
}

#[test]
fn a_search_that_stops_early_never_passes_and_finds_only_real_faults() {
    for seed in seeds(300) {
        let rng = &mut Rng::with_seed(seed);
        let machine = Machine::random(rng);
        let op = ["<=", ">="][rng.usize(..2)];
        let mut model = machine.model(json!([
            { "kind": "budget", "budget": rng.u8(..5) },
            { "kind": "probability", "target": "S1", "op": op, "p": 0.4 },
        ]));
        model["states"][0]["maxTicks"] = json!(1);
        let whole = check_with(&model, json!({ "only": ["A12", "A13", "A14"] }));
        for max_states in 1..details(&whole).configurations {
            let part = check_with(&model, json!({ "only": ["A12", "A13", "A14"], "maxStates": max_states }));
            for id in ["A12", "A13", "A14"] {
                let found = status(&part, id);
                let is_real_fault = found == Status::Fail && status(&whole, id) == Status::Fail;
                assert!(found == Status::Inconclusive || is_real_fault, "seed {seed}, {id}, {max_states}");
            }
        }
    }
}

#[test]
fn every_quantity_comes_back_from_each_notation() {
    for seed in seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        let mut model = Machine::random(rng).model(json!([
            { "kind": "probability", "target": "S1", "op": ">", "p": 0.25 },
            { "kind": "var-in-range", "variable": "n", "max": 1, "when": { "state": "S1" } },
        ]));
        if rng.bool() {
            model["invariants"].as_array_mut().unwrap().push(json!({ "kind": "budget", "budget": 2.5 }));
        }
        model["resourcePairs"] =
            json!([{ "resource": "bus", "acquireEvent": "claim", "releaseEvent": "let, go" }]);
        model["states"][0]["maxTicks"] = json!(rng.u8(..3));
        for list in ["states", "transitions"] {
            for part in model[list].as_array_mut().unwrap() {
                let actions = [json!(["claim"]), json!(["let, go", "a = b"]), json!([])];
                part[["onEntry", "onExit"][rng.usize(..2)]] = actions[rng.usize(..3)].clone();
                // Transitions that share their states and their event are told apart by number.
                if part.get("event").is_some() && rng.bool() {
                    part["event"] = json!(["e0", "cost 5 #1"][rng.usize(..2)]);
                }
            }
        }
        let normal = convert(&model.to_string(), Target::Json);
        let checks = |text: &str| details(&check_text_with(text, json!({}))).checks;
        for target in [Target::Table, Target::Mermaid] {
            let sketch = convert(&normal, target);
            assert_eq!(convert(&sketch, Target::Json), normal, "seed {seed}:\n{sketch}");
            assert_eq!(checks(&sketch), checks(&model.to_string()), "seed {seed}:\n{sketch}");
        }
    }
}
