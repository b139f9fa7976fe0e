//! The configurations as a Markov chain: which steps are drawn together, and with what weights.

use std::collections::{HashMap, HashSet};

use crate::fsm::engine::edges::{EdgeId, Edges};
use crate::fsm::engine::memory::{Limit, Memory};
use crate::fsm::engine::{NodeId, Space};
use crate::fsm::guard::Guard;
use crate::fsm::inputs;
use crate::fsm::model::{Model, StateId, Transition, VariableId, WEIGHTS};
use crate::fsm::step::holding;
use crate::util::job::Pace;

/// How many combinations of the inputs of one state are tried.
const MAX_ASSIGNMENTS: usize = 256;

/// A set of cases. In each case of its inputs, a configuration has other steps to draw from.
pub(super) type Cases = u64;

/// A value for each input that a state reads.
type Assignment = Vec<(VariableId, i64)>;

pub(super) struct Chain<'a> {
    pub edges: &'a Edges,
    /// For each edge, the product of its transitions' weights.
    pub weights: Vec<f64>,
    /// For each edge, the cases in which it is drawn. No edge is drawn at the target, or where the chain is unknown.
    pub cases: Vec<Cases>,
    pub is_target: Vec<bool>,
    /// For each node, whether its steps, or their chances, are not all known.
    pub is_unknown: Vec<bool>,
    /// The most transitions that fire in one step.
    pub most_factors: usize,
}

impl<'a> Chain<'a> {
    pub(super) async fn of(
        space: &Space<'_>,
        edges: &'a Edges,
        target: &Guard,
        memory: &mut Memory,
        pace: &Pace,
    ) -> Result<Self, Limit> {
        let model = space.program.model;
        let mut chain = Self {
            edges,
            weights: memory.filled(edges.steps.len(), 0.0)?,
            cases: memory.filled(edges.steps.len(), 0)?,
            is_target: memory.filled(space.len(), false)?,
            is_unknown: memory.filled(space.len(), false)?,
            most_factors: model.machines.len(),
        };
        let reads_inputs =
            Vec::from_iter((0..model.states.len()).map(|state| !inputs_of(model, state).is_empty()));
        let mut assignments = HashMap::new();
        for node in edges.nodes() {
            let (values, mut work) = (space.values(node), 1 + edges.leaving(node).len());
            let states = || (0..model.machines.len()).map(|machine| model.state_at(machine, &values));
            let is_known = match target.evaluate(&values) {
                Ok(true) => {
                    chain.is_target[node as usize] = true;
                    true
                }
                Ok(false) if edges.is_open[node as usize] || !chain.weigh(space, node) => false,
                Ok(false) => match states().find(|&state| reads_inputs[state]) {
                    None => true,
                    // In a system, inputs also decide which machines take part in a step.
                    Some(_) if model.machines.len() > 1 || !model.channels.is_empty() => false,
                    Some(state) => {
                        let tried = assignments.entry(state).or_insert_with(|| assignments_of(model, state));
                        work += tried.len() * space.program.candidates(space.packed(node));
                        chain.split_into_cases(space, node, tried)
                    }
                },
                Err(_) => false,
            };
            if !is_known {
                chain.is_unknown[node as usize] = true;
                chain.cases[edges.leaving(node)].fill(0);
            }
            pace.spend(8 * work).await;
        }
        Ok(chain)
    }

    pub(super) fn is_drawn(&self, edge: EdgeId) -> bool {
        self.cases[edge] != 0
    }

    /// The cases in which some step is drawn. In any other, the machine waits for other inputs.
    pub(super) fn cases_at(&self, node: NodeId) -> Cases {
        self.cases[self.edges.leaving(node)].iter().fold(0, |all, cases| all | cases)
    }

    /// Gives the edges of a node their weights, as one case. False if some step has no known chance.
    fn weigh(&mut self, space: &Space, node: NodeId) -> bool {
        let model = space.program.model;
        for edge in self.edges.leaving(node) {
            let (mut product, mut is_never_drawn) = (1.0, false);
            for id in space.transitions_of(node, self.edges.steps[edge]) {
                let transition = &model.transitions[id];
                product *= transition.weight();
                is_never_drawn |= transition.weight() == 0.0;
                if !is_never_drawn
                    && (uses_unreliable_channel(model, transition) || !WEIGHTS.contains(&product))
                {
                    return false;
                }
            }
            if !is_never_drawn {
                (self.weights[edge], self.cases[edge]) = (product, 1);
            }
        }
        true
    }

    /// Makes a case of each set of steps that some inputs allow. False if there are too many.
    fn split_into_cases(&mut self, space: &Space, node: NodeId, assignments: &[Assignment]) -> bool {
        let (model, edges) = (space.program.model, self.edges);
        let mut values = space.unpacked(node).values;
        let mut drawn_together: Vec<Vec<EdgeId>> = Vec::new();
        for assignment in assignments {
            for &(input, value) in assignment {
                values[input] = value;
            }
            let mut can_fire = HashSet::new();
            for group in model.groups_of(model.state_at(0, &values[..])) {
                let guarded = holding(model, group, &values);
                can_fire.extend(if guarded.is_empty() { &group.defaults } else { &guarded }.iter().copied());
            }
            let is_drawn = |&edge: &EdgeId| {
                self.is_drawn(edge)
                    && space.transitions_of(node, edges.steps[edge]).all(|id| can_fire.contains(&id))
            };
            let drawn = Vec::from_iter(edges.leaving(node).filter(is_drawn));
            if !drawn.is_empty() && !drawn_together.contains(&drawn) {
                drawn_together.push(drawn);
            }
        }
        if assignments.is_empty() || drawn_together.len() > Cases::BITS as usize {
            return false;
        }
        self.cases[edges.leaving(node)].fill(0);
        for (case, drawn) in drawn_together.into_iter().enumerate() {
            for edge in drawn {
                self.cases[edge] |= 1 << case;
            }
        }
        true
    }
}

/// No weight says how often such a channel loses, repeats or reorders a message.
fn uses_unreliable_channel(model: &Model, transition: &Transition) -> bool {
    let received = transition.receive.as_ref().map(|receive| &model.channels[receive.channel]);
    received.is_some_and(|channel| channel.is_duplicating || channel.is_unordered)
        || transition.channels_sent_on().any(|channel| model.channels[channel].is_lossy)
}

fn inputs_of(model: &Model, state: StateId) -> Vec<VariableId> {
    let mut read = model.variables_read(model.groups_of(state));
    read.retain(|&variable| model.variables[variable].is_input);
    read
}

/// One assignment for each combination that the guards of a state can tell apart, or none if there are too many.
fn assignments_of(model: &Model, state: StateId) -> Vec<Assignment> {
    let guards =
        Guard::All(model.groups_of(state).iter().flat_map(|group| model.guards(group)).cloned().collect());
    let mut assignments = vec![Vec::new()];
    for input in inputs_of(model, state) {
        let classes = inputs::classes(model, &guards, input, MAX_ASSIGNMENTS as u64).unwrap_or_default();
        if assignments.len() * classes.len() > MAX_ASSIGNMENTS {
            return Vec::new();
        }
        for shorter in std::mem::take(&mut assignments) {
            assignments.extend(classes.iter().map(|class| [&shorter[..], &[(input, class.low)]].concat()));
        }
    }
    assignments
}
