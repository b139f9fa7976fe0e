//! Every check by brute force.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::machine::*;

/// For each code and cause, the length of a shortest path, if it has a path.
pub(crate) type Causes = BTreeMap<(String, String), Option<usize>>;

struct Reference<'a> {
    machine: &'a Machine<'a>,
    /// Nearest first.
    nodes: Vec<(Configuration, usize)>,
    /// For each node, the transitions that fire and the nodes they lead to.
    edges: Vec<Vec<(usize, usize)>>,
    causes: Causes,
}

/// The findings, and the number of configurations. `None` if there are more than `most`.
pub(crate) fn expected(machine: &Machine, most: usize) -> Option<(Causes, usize)> {
    let mut nodes = vec![(machine.initial(), 0)];
    let mut positions = BTreeMap::from([(machine.initial(), 0)]);
    let mut edges: Vec<Vec<(usize, usize)>> = Vec::new();
    while let Some((here, depth)) = nodes.get(edges.len()).cloned() {
        let mut position = |there: Configuration| {
            *positions.entry(there.clone()).or_insert_with(|| {
                nodes.push((there, depth + 1));
                nodes.len() - 1
            })
        };
        edges.push(
            machine
                .steps(&here)
                .into_iter()
                .map(|(index, there)| (index, position(machine.folded(there))))
                .collect(),
        );
        if nodes.len() > most {
            return None;
        }
    }
    let mut reference = Reference { machine, nodes, edges, causes: Causes::new() };
    reference.states();
    reference.configurations();
    reference.traps();
    reference.guards();
    reference.invariants();
    reference.permutations();
    list(&machine.model["resourcePairs"]).iter().for_each(|pair| reference.resource(pair));
    Some((reference.causes, reference.nodes.len()))
}

impl<'a> Reference<'a> {
    fn note(&mut self, code: &str, cause: impl ToString, depth: Option<usize>) {
        let known = self.causes.entry((code.to_owned(), cause.to_string())).or_insert(depth);
        *known = known.iter().chain(&depth).min().copied();
    }

    fn part(&self, key: &str) -> &'a [Value] {
        list(&self.machine.model[key])
    }

    fn marked(&self, state: &str, mark: &str) -> bool {
        self.part("states").iter().any(|declared| declared["id"] == state && declared[mark] == true)
    }

    fn state(&self, node: usize) -> &str {
        &self.nodes[node].0.0
    }

    fn event(&self, transition: usize) -> &'a Value {
        &self.machine.transitions()[transition]["event"]
    }

    fn events(&self) -> BTreeSet<&'a str> {
        self.machine.transitions().iter().map(|transition| text(&transition["event"])).collect()
    }

    fn overflows(&self, node: usize) -> bool {
        !self.machine.overflows(&self.nodes[node].0).is_empty()
    }

    fn nearest(&self, matches: impl Fn(usize) -> bool) -> Option<usize> {
        (0..self.nodes.len()).find(|&node| matches(node)).map(|node| self.nodes[node].1)
    }

    fn beyond(&self, node: usize) -> Vec<usize> {
        distances(node, |&here| self.edges[here].iter().map(|edge| edge.1).collect()).into_keys().collect()
    }

    fn states(&mut self) {
        let is_complete = self.nearest(|node| self.overflows(node)).is_none();
        for id in self.part("states").iter().map(|state| text(&state["id"])) {
            let depth = self.nearest(|node| self.state(node) == id);
            if depth.is_none() && is_complete {
                self.note("S1_UNREACHABLE_STATE", id, None);
            }
            let own: Vec<usize> = (0..self.machine.transitions().len())
                .filter(|&index| self.machine.transitions()[index]["from"] == id)
                .collect();
            for &index in &own {
                if depth.is_some() && is_complete && !self.edges.iter().flatten().any(|edge| edge.0 == index)
                {
                    self.note("S1_DEAD_TRANSITION", index, None);
                }
            }
            if self.marked(id, "terminal") {
                continue;
            }
            let stuck = self.nearest(|node| {
                self.state(node) == id && self.edges[node].is_empty() && !self.overflows(node)
            });
            if own.is_empty() || stuck.is_some() {
                self.note(
                    if own.is_empty() { "S2_NO_TRANSITIONS" } else { "S2_GUARDED_DEADLOCK" },
                    id,
                    stuck,
                );
            }
            for event in self.events().into_iter().filter(|event| self.machine.group(id, event).is_empty()) {
                self.note("S5_UNHANDLED_EVENT", format!("{id} {event}"), None);
                if depth.is_some() {
                    self.note("A1_UNHANDLED_EVENT", format!("{id} {event}"), depth);
                }
            }
        }
    }

    fn configurations(&mut self) {
        let machine = self.machine;
        for (here, depth) in self.nodes.clone() {
            for (code, variable) in machine.overflows(&here) {
                self.note(code, variable, Some(depth));
            }
            for pair in self.part("concurrentPairs") {
                if machine.outcomes(&here, &[&pair[0], &pair[1]])
                    != machine.outcomes(&here, &[&pair[1], &pair[0]])
                {
                    self.note(
                        "A2_ORDER_DEPENDENT",
                        format!("{} {}", text(&pair[0]), text(&pair[1])),
                        Some(depth),
                    );
                }
            }
            for event in self.part("idempotentEvents") {
                if machine.outcomes(&here, &[event]) != machine.outcomes(&here, &[event, event]) {
                    self.note("A8_NOT_IDEMPOTENT", text(event), Some(depth));
                }
            }
            for (_, there) in machine.steps(&here) {
                for variable in self.part("variables") {
                    let name = text(&variable["name"]);
                    let change = there.1[name] - here.1[name];
                    if (variable["monotonic"] == "inc" && change < 0)
                        || (variable["monotonic"] == "dec" && change > 0)
                    {
                        self.note("S8_NOT_MONOTONIC", name, Some(depth + 1));
                    }
                }
            }
        }
    }

    fn traps(&mut self) {
        let is_marked = |state: &str| self.marked(state, "terminal") || self.marked(state, "recovery");
        let marks_any = self.part("states").iter().any(|state| is_marked(text(&state["id"])));
        let is_end =
            |state: &str| if marks_any { is_marked(state) } else { self.machine.model["init"] == state };
        let beyond: Vec<Vec<usize>> = (0..self.nodes.len()).map(|node| self.beyond(node)).collect();
        let is_trap = |&node: &usize| {
            !self.edges[node].is_empty()
                && beyond[node]
                    .iter()
                    .all(|&other| !is_end(self.state(other)) && beyond[other].contains(&node))
        };
        let states = |node: usize| {
            Vec::from_iter(beyond[node].iter().map(|&other| self.state(other)).collect::<BTreeSet<_>>())
                .join(" ")
        };
        let traps: Vec<_> =
            (0..self.nodes.len()).filter(is_trap).map(|node| (states(node), self.nodes[node].1)).collect();
        traps.into_iter().for_each(|(states, depth)| self.note("S3_CLOSED_SCC", states, Some(depth)));
    }

    /// One assignment for each way in which the comparisons of a group can come out.
    fn assignments(&self, group: &[&Value]) -> Vec<Values> {
        self.part("variables").iter().fold(vec![Values::new()], |assignments, variable| {
            let name = text(&variable["name"]);
            let (low, high) =
                if variable["kind"] == "boolean" { (0, 1) } else { (1 - (1 << 53), (1 << 53) - 1) };
            let domain = number(&variable["min"]).unwrap_or(low)..=number(&variable["max"]).unwrap_or(high);
            let compared = group.iter().flat_map(|transition| mentions(&transition["guard"], name));
            let near =
                compared.filter_map(|guard| number(&guard["value"])).flat_map(|value| value - 1..=value + 1);
            let values: BTreeSet<i64> =
                near.chain([*domain.start()]).filter(|value| domain.contains(value)).collect();
            let with =
                |known: &Values, value| known.clone().into_iter().chain([(name.to_owned(), value)]).collect();
            assignments.iter().flat_map(|known| values.iter().map(move |&value| with(known, value))).collect()
        })
    }

    fn guards(&mut self) {
        let machine = self.machine;
        let groups: BTreeSet<_> = machine
            .transitions()
            .iter()
            .map(|transition| (text(&transition["from"]), text(&transition["event"])))
            .collect();
        for (state, event) in groups {
            let (group, cause) = (machine.group(state, event), format!("{state} {event}"));
            let defaults = group.iter().filter(|transition| transition["guard"].is_null()).count();
            let holding = |values: &Values| machine.holding(state, event, values).min(2);
            let possible: BTreeSet<usize> = self.assignments(&group).iter().map(holding).collect();
            let faults = [
                ("S4_AMBIGUOUS_DEFAULT", 0, defaults > 1),
                ("S4_NONDETERMINISTIC_GUARDS", 2, possible.contains(&2)),
                ("S6_INCOMPLETE_GUARD", 0, possible.contains(&0) && defaults == 0),
            ];
            for (code, count, _) in faults.into_iter().filter(|fault| fault.2) {
                let shows = |node: usize| {
                    self.state(node) == state
                        && !self.overflows(node)
                        && holding(&self.nodes[node].0.1) == count
                };
                self.note(code, &cause, self.nearest(shows));
            }
            for check in self.part("boundaryChecks") {
                let name = text(&check["variable"]);
                let is_read = group.iter().any(|transition| !mentions(&transition["guard"], name).is_empty());
                for value in self.probes(check).into_iter().filter(|_| is_read) {
                    let mut values = machine.initial().1;
                    values.insert(name.to_owned(), value);
                    match holding(&values) {
                        0 if defaults == 0 => self.note("A5_GUARD_HOLE", &cause, None),
                        2 => self.note("A5_GUARD_OVERLAP", &cause, None),
                        _ => {}
                    }
                }
            }
        }
        for check in self.part("boundaryChecks") {
            for value in self.probes(check) {
                let mut probed = machine.initial();
                probed.1.insert(text(&check["variable"]).to_owned(), value);
                if !machine.overflows(&probed).is_empty() {
                    self.note("A5_OUT_OF_DOMAIN", value, None);
                }
            }
        }
    }

    fn probes(&self, check: &Value) -> Vec<i64> {
        let variable =
            self.part("variables").iter().find(|variable| variable["name"] == check["variable"]).unwrap();
        match (list(&check["values"]), number(&variable["max"])) {
            ([], Some(max)) => vec![0, 1, max - 1, max, max + 1],
            ([], None) => vec![0, 1],
            (values, _) => values.iter().filter_map(number).collect(),
        }
    }

    /// The distance to each node with a flag, which `next` gives after each event.
    fn with_flag(&self, next: impl Fn(bool, &Value) -> bool) -> BTreeMap<(usize, bool), usize> {
        distances((0, false), |&(node, flag)| {
            self.edges[node].iter().map(|&(index, to)| (to, next(flag, self.event(index)))).collect()
        })
    }

    fn invariants(&mut self) {
        for (index, invariant) in self.part("invariants").iter().enumerate() {
            let depth = match text(&invariant["kind"]) {
                "never-states" => self
                    .nearest(|node| list(&invariant["states"]).iter().any(|state| state == self.state(node))),
                "var-in-range" => self.nearest(|node| {
                    let value = self.nodes[node].0.1[text(&invariant["variable"])];
                    number(&invariant["min"]).is_some_and(|min| value < min)
                        || number(&invariant["max"]).is_some_and(|max| value > max)
                }),
                _ => {
                    let reached =
                        self.with_flag(|seen, event| seen || *event == invariant["event"]).into_iter();
                    reached
                        .filter(|&((node, seen), _)| !seen && invariant["state"] == self.state(node))
                        .map(|(_, depth)| depth)
                        .min()
                }
            };
            for code in ["S7_INVARIANT_VIOLATION", "A7_SHORTEST_COUNTEREXAMPLE"]
                .into_iter()
                .filter(|_| depth.is_some())
            {
                self.note(code, format!("invariants[{index}]"), depth);
            }
        }
    }

    fn permutations(&mut self) {
        let by_name: Vec<Value> = self.events().into_iter().map(Value::from).collect();
        let events = self.machine.model["independentEvents"].as_array().unwrap_or(&by_name);
        let orders = events.iter().fold(vec![Vec::new()], |orders, event| {
            let with = |order: &Vec<_>, at| [&order[..at], &[event], &order[at..]].concat();
            orders.iter().flat_map(|order| (0..=order.len()).map(move |at| with(order, at))).collect()
        });
        let endings: BTreeSet<_> =
            orders.iter().map(|order| self.machine.outcomes(&self.machine.initial(), order)).collect();
        if endings.len() > 1 {
            self.note("A3_ORDER_DEPENDENT", "", Some(0));
        }
    }

    fn resource(&mut self, pair: &Value) {
        let [acquire, release, fail] =
            ["acquireEvent", "releaseEvent", "failEvent"].map(|key| text(&pair[key]));
        for state in self.part("states").iter().map(|state| text(&state["id"])) {
            if !self.machine.group(state, acquire).is_empty() && self.machine.group(state, fail).is_empty() {
                self.note("A6_NO_FAILURE_HANDLER", state, None);
            }
        }
        if self.events().contains(acquire) && !self.events().contains(release) {
            return self.note("A4_NO_RELEASE_EVENT", "", None);
        }
        for ((node, held), depth) in
            self.with_flag(|held, event| event == acquire || (held && event != release))
        {
            let state = self.state(node).to_owned();
            let fires =
                |node: usize, event: &str| self.edges[node].iter().any(|edge| self.event(edge.0) == event);
            let may_release =
                || self.beyond(node).into_iter().any(|other| fires(other, release) || self.overflows(other));
            let faults = [
                ("A4_TERMINAL_WITH_RESOURCE", &*state, depth, held && self.marked(&state, "terminal")),
                ("A4_NO_RELEASE_REACHABLE", "", depth, held && !may_release()),
                ("A4_REACQUIRE_WITHOUT_RELEASE", &state, depth + 1, held && fires(node, acquire)),
                ("A4_RELEASE_WITHOUT_ACQUIRE", &state, depth + 1, !held && fires(node, release)),
            ];
            faults
                .into_iter()
                .filter(|fault| fault.3)
                .for_each(|(code, cause, depth, _)| self.note(code, cause, Some(depth)));
        }
    }
}
