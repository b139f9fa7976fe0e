//! Follows a reported run, step by step, through the reference's configurations.

use std::collections::BTreeMap;

use groundcheck::{Finding, Step};
use serde_json::{Value, json};

use crate::reference::{Channel, Configuration, Edge, Fairness, Fate, Graph, Invariant, System, list, text};
use crate::support::{Agreement, require};

/// A run as the reference knows it.
pub(crate) struct Run<'a> {
    /// For each step, the node before it and the edges that fit all that the report says of it.
    pub steps: Vec<(usize, Vec<&'a Edge>)>,
    /// The last node, or the code of the fault after which nothing is known.
    pub end: Result<usize, &'static str>,
}

impl<'a> Run<'a> {
    pub(crate) fn of_path(graph: &'a Graph, finding: &Finding) -> Result<Self, String> {
        let path = finding.path.as_deref().ok_or("there is no path")?;
        Self::replay(graph, 0, path, finding.evidence.get("steps"), &finding.code)
    }

    pub(crate) fn of_loop(graph: &'a Graph, finding: &Finding) -> Result<Self, String> {
        let start = Self::of_path(graph, finding)?.last_node()?;
        let steps = finding.cycle().ok_or("there is no loop")?;
        let run = Self::replay(graph, start, &steps, finding.evidence.get("loopSteps"), &finding.code)?;
        if steps.is_empty() || run.end != Ok(start) {
            return Err("the loop does not return to its start".to_owned());
        }
        Ok(run)
    }

    fn replay(
        graph: &'a Graph,
        start: usize,
        path: &[Step],
        story: Option<&Value>,
        code: &str,
    ) -> Result<Self, String> {
        let story = story.map_or(&[][..], list);
        if story.len() != path.len() {
            return Err(format!("{code}: a run of {} steps is told in {}", path.len(), story.len()));
        }
        let mut run = Self { steps: Vec::new(), end: Ok(start) };
        for (position, (step, told)) in path.iter().zip(story).enumerate() {
            let here = run.end.map_err(|fault| format!("the run goes on after {fault}"))?;
            let edges = &graph.nodes[here].edges;
            let mut fitting = Vec::from_iter(edges.iter().filter(|edge| fits(graph, here, edge, step, told)));
            // A step with a fault says little, so it may look like a step that has another fault or none.
            let is_last = position + 1 == path.len();
            let end = (fitting.iter().map(|edge| edge.to))
                .max_by_key(|to| (is_last && *to == Err(code), to.is_ok()))
                .ok_or_else(|| format!("{code}: step {position} cannot be taken: {} {told}", json!(step)))?;
            fitting.retain(|edge| edge.to == end);
            run.steps.push((here, fitting));
            run.end = end;
        }
        Ok(run)
    }

    pub(crate) fn last_node(&self) -> Result<usize, String> {
        self.end.map_err(|fault| format!("the path ends in {fault}"))
    }

    /// Each edge with the node that it leaves.
    pub(crate) fn edges(&self) -> Vec<(usize, &'a Edge)> {
        self.steps.iter().flat_map(|(node, edges)| edges.iter().map(|&edge| (*node, edge))).collect()
    }

    /// The node before each step, and the last one if it is known.
    pub(crate) fn nodes(&self) -> Vec<usize> {
        self.steps.iter().map(|(node, _)| *node).chain(self.end).collect()
    }
}

/// Whether the finding's own run breaks the invariant.
pub(crate) fn shows_violation(
    graph: &Graph,
    finding: &Finding,
    invariant: &Invariant,
    fairness: &Fairness,
) -> Agreement {
    let run = Run::of_path(graph, finding)?;
    if let Some(bad) = invariant.bad_nodes(graph) {
        return require(bad.contains(&run.last_node()?), "it holds where the path ends");
    }
    let first_firing = |event: &Value| {
        run.steps.iter().position(|(_, edges)| graph.fires(edges[0], text(event))).unwrap_or(usize::MAX)
    };
    let events = list(&invariant.written["events"]);
    match invariant.kind() {
        "event-before-state" => {
            require(first_firing(&invariant.written["event"]) == usize::MAX, "the event fires")?;
            require(invariant.nodes(graph, "state").contains(&run.last_node()?), "the state is not entered")
        }
        "sequence" => require(!events.iter().map(first_firing).is_sorted(), "the events come in their order"),
        "atomicity" => require(first_firing(&events[0]) != usize::MAX, "nothing is begun"),
        _ => {
            let (from, to) = (invariant.nodes(graph, "from"), invariant.nodes(graph, "to"));
            let mut since_goal = run.nodes().into_iter().rev().take_while(|node| !to.contains(node));
            require(
                since_goal.any(|node| from.contains(&node)),
                "nothing is waited for where the path ends",
            )?;
            if finding.cycle().is_none() {
                return require(
                    graph.is_dead_end(&graph.nodes[run.last_node()?]),
                    "no dead end, and no loop",
                );
            }
            let cycle = Run::of_loop(graph, finding)?;
            require(cycle.nodes().iter().all(|node| !to.contains(node)), "the loop gets to `to`")?;
            require(fairness.allows(graph, &cycle.edges()), "the loop is not fair")?;
            for declaration in finding.evidence.get("ruledOutBy").map_or(&[][..], list) {
                let is_allowed = Fairness::new(graph.system, [declaration]).allows(graph, &cycle.edges());
                require(!is_allowed, format_args!("{declaration} does not rule out the loop"))?;
            }
            Ok(())
        }
    }
}

fn fits(graph: &Graph, here: usize, edge: &Edge, step: &Step, told: &Value) -> bool {
    let system = graph.system;
    let before = &graph.nodes[here].configuration;
    let after = &graph.nodes[edge.to.unwrap_or(here)].configuration;
    let reported_values: BTreeMap<String, i64> = (json!(step.vars).as_object().unwrap().iter())
        .map(|(name, value)| (name.clone(), value.as_i64().unwrap_or((*value == true).into())))
        .collect();
    *step.from == system.state_names(before)
        && *step.event == graph.events(edge).join(", ")
        && told["event"] == *step.event
        && told["messages"] == messages(system, edge)
        && told["moves"] == moves(graph, edge)
        && reported_values == values(system, after)
        && *step.to == system.state_names(after)
        && told["changes"] == changes(system, before, after)
}

fn moves(graph: &Graph, edge: &Edge) -> Value {
    let machines = &graph.system.machines;
    let moves = graph.transitions(edge).map(|transition| {
        let machine = &machines[transition.machine];
        // A step with a fault gets nowhere.
        let (target, state) =
            if edge.to.is_ok() { transition.to } else { (transition.machine, transition.from) };
        json!({
            "machine": machine.full_name(),
            "from": machine.states[transition.from],
            "to": machines[target].states[state],
        })
    });
    moves.collect()
}

fn values(system: &System, configuration: &Configuration) -> BTreeMap<String, i64> {
    let mut values = BTreeMap::new();
    for variable in system.variables.iter().filter(|variable| !variable.is_input) {
        for cell in variable.cells.clone() {
            values.insert(system.cell_name(variable, cell), configuration.values[cell]);
        }
    }
    values
}

fn changes(system: &System, before: &Configuration, after: &Configuration) -> Value {
    let mut changes = json!({});
    for variable in &system.variables {
        for cell in variable.cells.clone().filter(|&cell| before.values[cell] != after.values[cell]) {
            let value = after.values[cell];
            changes[system.cell_name(variable, cell)] = match variable.domain.symbols.get(value as usize) {
                Some(symbol) => json!(symbol),
                None if variable.is_boolean => json!(value != 0),
                None => json!(value),
            };
        }
    }
    for (index, channel) in system.channels.iter().enumerate() {
        if before.queues[index] != after.queues[index] {
            let messages =
                Vec::from_iter(after.queues[index].iter().map(|&message| message_text(channel, message)));
            changes[channel.name] = format!("[{}]", messages.join(", ")).into();
        }
    }
    changes
}

fn messages(system: &System, edge: &Edge) -> Value {
    let messages = edge.traffic.iter().map(|traffic| {
        let channel = &system.channels[traffic.channel];
        let value =
            if channel.carries_signals { String::new() } else { message_text(channel, traffic.message) };
        match traffic.fate {
            Fate::Delivered => format!("{}!{value}", channel.name),
            Fate::Dropped => format!("{}!{value} (lost)", channel.name),
            Fate::Removed => format!("{}?{value}", channel.name),
            Fate::Kept => format!("{}?{value} (duplicated)", channel.name),
        }
    });
    messages.collect()
}

fn message_text(channel: &Channel, message: i64) -> String {
    match channel.domain.symbols.get(message as usize) {
        Some(symbol) => (*symbol).to_owned(),
        None if channel.carries_signals => "•".to_owned(),
        None => message.to_string(),
    }
}
