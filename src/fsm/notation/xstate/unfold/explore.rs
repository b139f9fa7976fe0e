//! Finds the situations that runs get to.
//!
//! The variables are followed on the way. A combination of states or a queue that they rule out would otherwise be in
//! the model and be found fault with, and a variable with too many values must be given up before the real search.

use std::collections::{HashMap, HashSet};

use super::slots::{Program, Slots};
use super::steps::{Situation, Step, Stepper};
use crate::fsm::notation::action::Action;
use crate::fsm::notation::chart::{NodeId, ROOT};
use crate::fsm::notation::flatten::MAX_ADDED_STATES;

/// How many configurations the variables may add to the situations, and how many steps may be tried from them.
pub(super) const MAX_ADDED_CONFIGURATIONS: usize = 50_000;
const MAX_TRIES: usize = 5_000_000;
pub(super) const MAX_QUEUE: usize = 32;

pub(super) enum Limit {
    /// It has, for each variable, how many values it was seen to take.
    Values(Vec<usize>),
    Situations,
}

pub(super) struct Edge {
    pub step: Step,
    pub to: usize,
    pub fires: bool,
    program: Program,
}

#[derive(Default)]
pub(super) struct Graph {
    /// The machine starts in the first of them.
    pub situations: Vec<Situation>,
    positions: HashMap<Situation, usize>,
    /// For each situation that is in the model, the steps from it.
    pub edges: Vec<Option<Vec<Edge>>>,
    /// The states inside parallel states that are never entered, and so are in no situation.
    pub never_entered: Vec<NodeId>,
    /// The values after the entry actions of the initial states.
    pub first_values: Vec<i64>,
    /// Those of these actions that use a resource.
    pub first_marks: Vec<Action>,
    /// Each situation that is reached, with the values there.
    pub configurations: Vec<(usize, Vec<i64>)>,
}

struct Explorer<'a, 's> {
    stepper: &'s mut Stepper<'a>,
    slots: &'s Slots,
    graph: Graph,
    is_entered: Vec<bool>,
    expanded: usize,
}

/// Without `follows_values`, any step may fire.
pub(super) fn explore(stepper: &mut Stepper, slots: &Slots, follows_values: bool) -> Result<Graph, Limit> {
    let chart = stepper.rules.chart;
    let is_entered = vec![false; chart.nodes.len()];
    let mut this = Explorer { stepper, slots, graph: Graph::default(), is_entered, expanded: 0 };
    let start = this.stepper.start_in(ROOT);
    let written = Vec::from_iter(slots.all.iter().map(|slot| slot.first));
    this.graph.first_values = slots.program(&start).run(&written).map_err(|slot| this.too_large(slot))?;
    this.graph.first_marks = start.updates.into_iter().filter(|action| action.mark.is_some()).collect();
    let first = this.position(start.to);
    let follows_values = follows_values && !slots.all.is_empty();
    if follows_values {
        this.follow_values()?
    } else {
        this.follow_all(first)?
    }
    // A state that no run enters is in the model too, for S1 to find.
    for id in (1..chart.nodes.len()).filter(|&id| chart.nodes[id].children.is_empty()) {
        if this.is_entered[id] {
            continue;
        }
        if chart.ancestors(id).any(|outer| chart.nodes[outer].is_parallel) {
            this.graph.never_entered.push(id);
            continue;
        }
        let mut alone = this.stepper.start_in(id).to;
        alone.queue.retain(|event| event.starts_with(super::DONE_EVENT));
        let position = this.position(Situation { skips_eventless: false, ..alone });
        if follows_values { this.expand(position)? } else { this.follow_all(position)? }
    }
    Ok(this.graph)
}

impl Explorer<'_, '_> {
    fn position(&mut self, situation: Situation) -> usize {
        let Graph { situations, positions, edges, .. } = &mut self.graph;
        *positions.entry(situation).or_insert_with_key(|situation| {
            situations.push(situation.clone());
            edges.push(None);
            situations.len() - 1
        })
    }

    /// Puts a situation in the model, if it is not there yet.
    fn expand(&mut self, position: usize) -> Result<(), Limit> {
        if self.graph.edges[position].is_some() {
            return Ok(());
        }
        let from = self.graph.situations[position].clone();
        for &id in &from.active.nodes {
            self.is_entered[id] = true;
        }
        let mut edges = Vec::new();
        for mut step in self.stepper.steps(&from) {
            let to = self.position(std::mem::take(&mut step.to));
            edges.push(Edge { program: self.slots.program(&step), step, to, fires: false });
        }
        self.graph.edges[position] = Some(edges);
        self.expanded += 1;
        // Each region of a parallel state may finish in the same step.
        let is_queue_too_long = from.queue.len() > MAX_QUEUE + from.active.nodes.len();
        if self.stepper.budget.get() == 0
            || self.expanded > self.is_entered.len() + MAX_ADDED_STATES
            || is_queue_too_long
        {
            return Err(Limit::Situations);
        }
        Ok(())
    }

    fn follow_all(&mut self, first: usize) -> Result<(), Limit> {
        let mut next = first;
        while next < self.graph.situations.len() {
            self.expand(next)?;
            next += 1;
        }
        Ok(())
    }

    fn follow_values(&mut self) -> Result<(), Limit> {
        let mut start = self.graph.first_values.clone();
        self.slots.fold(&mut start);
        let mut seen = HashSet::from([(0, start.clone())]);
        self.graph.configurations.push((0, start));
        let (mut next, mut tries) = (0, 0);
        while let Some((from, values)) = self.graph.configurations.get(next).cloned() {
            self.expand(from)?;
            for edge in self.graph.edges[from].iter_mut().flatten() {
                tries += 1;
                if !edge.program.may_fire(&values) {
                    continue;
                }
                edge.fires = true;
                let mut after = match edge.program.run(&values) {
                    Ok(after) => after,
                    Err(slot) => return Err(self.too_large(slot)),
                };
                self.slots.fold(&mut after);
                let configuration = (edge.to, after);
                if !seen.contains(&configuration) {
                    seen.insert(configuration.clone());
                    self.graph.configurations.push(configuration);
                }
            }
            next += 1;
            if seen.len() > self.expanded + MAX_ADDED_CONFIGURATIONS || tries > MAX_TRIES {
                let count = |slot: usize| {
                    HashSet::<i64>::from_iter(seen.iter().map(|(_, values)| values[slot])).len()
                };
                return Err(Limit::Values((0..self.slots.all.len()).map(count).collect()));
            }
        }
        Ok(())
    }

    fn too_large(&self, slot: usize) -> Limit {
        Limit::Values(
            (0..self.slots.all.len()).map(|other| if other == slot { usize::MAX } else { 0 }).collect(),
        )
    }
}
