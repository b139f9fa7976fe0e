//! The runs of a model that could have written one line, as a graph in layers.
//!
//! Each stage of a line, such as its event, starts a layer. Silent steps stay within one.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::candidates::Candidate;
use super::monitors::{Monitor, monitors};
use super::visibility::Visibility;
use crate::fsm::commands::Move;
use crate::fsm::engine::kept_values;
use crate::fsm::expression::Fault;
use crate::fsm::guard::Interval;
use crate::fsm::model::{Model, TransitionId};
use crate::fsm::step::Taken;
use crate::util::sort::Sort;

/// The most bytes for the candidates of one layer, however many are allowed.
const MAX_LAYER_BYTES: u64 = 128 << 20;

pub(super) type Node = usize;

/// Too many configurations fit, or finding them has become too much work.
#[derive(Clone, Copy)]
pub(super) struct TooMany;

/// A model, and all else that says what its steps do to a candidate.
pub(super) struct Rules {
    pub model: Model,
    pub monitors: Vec<Monitor>,
    pub visibility: Visibility,
    /// A counter with no bound is folded as in a search, so that a silent loop which raises it comes to an end.
    pub kept_values: Vec<Interval>,
    pub max_candidates: u64,
}

impl Rules {
    pub(super) fn new(model: Model, visibility: Visibility, max_candidates: u64) -> Self {
        Self {
            kept_values: kept_values(&model),
            monitors: monitors(&model),
            model,
            visibility,
            max_candidates,
        }
    }

    pub(super) fn successor(&self, before: &Candidate, taken: Taken) -> Candidate {
        let monitors = self.monitors.iter().zip(&before.memories);
        let memories = monitors
            .map(|(monitor, &memory)| monitor.after(memory, &self.model, &before.configuration, &taken));
        let memories = memories.collect();
        let mut configuration = taken.after;
        for (value, kept) in configuration.values.iter_mut().zip(&self.kept_values) {
            *value = kept.nearest_to(*value);
        }
        Candidate { configuration, memories }
    }
}

/// Which of the steps that can fire are taken.
#[derive(Clone, Copy)]
pub(super) enum Steps {
    Silent,
    WithEvent(usize),
    Any,
}

struct Edge {
    from: Node,
    to: Node,
    /// `None` where a candidate only moves on to the next layer.
    transition: Option<TransitionId>,
}

/// Its buffers are used again for each line.
#[derive(Default)]
pub(super) struct Runs {
    /// Each candidate with its layer, which is known by its first node.
    nodes: IndexSet<(Node, Candidate), FixedState>,
    layer: Node,
    edges: Vec<Edge>,
    /// The steps that would leave a variable's bounds, or cannot be carried out. No run goes on from them.
    pub escapes: Vec<Taken>,
    /// About how many steps have been tried, for all lines, and how many may be.
    pub work: u64,
    pub max_work: u64,
    successors: Vec<Taken>,
}

impl Runs {
    /// The first nodes are these candidates, in their order.
    pub(super) fn start(&mut self, candidates: &[Candidate]) {
        // Clearing takes as long as the table is large.
        if self.nodes.capacity() > 64 + 8 * self.nodes.len() {
            self.nodes = IndexSet::default();
        }
        self.nodes.clear();
        self.edges.clear();
        self.escapes.clear();
        self.layer = 0;
        self.nodes.extend(candidates.iter().map(|candidate| (0, candidate.clone())));
    }

    pub(super) fn candidate(&self, node: Node) -> &Candidate {
        &self.nodes[node].1
    }

    pub(super) fn current_layer(&self) -> std::ops::Range<Node> {
        self.layer..self.nodes.len()
    }

    pub(super) fn begin_layer(&mut self) {
        self.layer = self.nodes.len();
    }

    /// Puts a candidate of an earlier layer into this one.
    pub(super) fn carry_over(&mut self, from: Node) {
        let (to, _) = self.nodes.insert_full((self.layer, self.candidate(from).clone()));
        self.edges.push(Edge { from, to, transition: None });
    }

    /// Adds to this layer all that such steps lead to.
    pub(super) fn close(&mut self, rules: &Rules, steps: Steps) -> Result<(), TooMany> {
        let mut next = self.layer;
        while next < self.nodes.len() {
            self.step_from(next, rules, steps)?;
            next += 1;
        }
        Ok(())
    }

    /// Adds to this layer where one such step leads.
    pub(super) fn step_from(&mut self, from: Node, rules: &Rules, steps: Steps) -> Result<(), TooMany> {
        let Rules { model, visibility, .. } = rules;
        if matches!(steps, Steps::Silent)
            && !visibility.may_move_silently(model, &self.candidate(from).configuration)
        {
            return Ok(());
        }
        let is_wanted = |step: Move| match steps {
            Steps::Silent => visibility.may_be_silent(model, step),
            Steps::WithEvent(event) => model.has_event(step, Some(event)),
            Steps::Any => true,
        };
        let mut successors = std::mem::take(&mut self.successors);
        let before = &self.nodes[from].1;
        let most = rules.max_candidates.min(MAX_LAYER_BYTES / before.bytes()) as usize;
        // One joint event can have tens of thousands of outcomes.
        let most_successors = (MAX_LAYER_BYTES / before.bytes()) as usize;
        successors.extend(before.configuration.steps(model, &is_wanted).take(most_successors + 1));
        self.work += (1 + successors.len() as u64) * (1 + before.bytes() / 256);
        if successors.len() > most_successors || self.work > self.max_work {
            return Err(TooMany);
        }
        for taken in successors.drain(..) {
            let before = &self.nodes[from].1;
            if matches!(steps, Steps::Silent) && !visibility.is_silent(model, &before.configuration, &taken) {
                continue;
            }
            if is_past_limit(model, &taken) {
                return Err(TooMany);
            }
            if taken.after.is_outside(model) {
                if !matches!(steps, Steps::Silent) && self.escapes.len() < 16 {
                    self.escapes.push(taken);
                }
                continue;
            }
            let first_edge = self.edges.len();
            let transitions =
                taken.commands.iter().flat_map(|&command| model.commands[command].transitions());
            self.edges.extend(transitions.map(|id| Edge { from, to: from, transition: Some(id) }));
            let (to, _) = self.nodes.insert_full((self.layer, rules.successor(before, taken)));
            self.edges[first_edge..].iter_mut().for_each(|edge| edge.to = to);
        }
        self.successors = successors;
        if self.nodes.len() - self.layer > most { Err(TooMany) } else { Ok(()) }
    }

    /// The transitions on the ways to some nodes, and the nodes that those ways pass. Both are sorted.
    pub(super) fn ways_to(&mut self, ends: &[Node]) -> (Vec<TransitionId>, Vec<Node>) {
        self.edges.order_by_key(|edge| edge.to);
        self.work += self.edges.len() as u64 / 8;
        let mut is_passed = vec![false; self.nodes.len()];
        let (mut pending, mut transitions) = (ends.to_vec(), Vec::new());
        while let Some(node) = pending.pop() {
            if std::mem::replace(&mut is_passed[node], true) {
                continue;
            }
            let first = self.edges.partition_point(|edge| edge.to < node);
            for edge in self.edges[first..].iter().take_while(|edge| edge.to == node) {
                transitions.extend(edge.transition);
                pending.push(edge.from);
            }
        }
        transitions.order_by(Ord::cmp);
        transitions.dedup();
        (transitions, (0..self.nodes.len()).filter(|&node| is_passed[node]).collect())
    }
}

/// Whether a step fails for a limit of ours, and not for a fault of the model.
fn is_past_limit(model: &Model, taken: &Taken) -> bool {
    match taken.failure.as_ref().map(|failure| &*failure.fault) {
        None | Some(Fault::Index { .. } | Fault::DivisionByZero | Fault::Message { .. }) => false,
        Some(&Fault::Value { variable, value }) => {
            model.variables[variable].is_within_bounds(if value < 0 { i64::MIN } else { i64::MAX })
        }
        Some(_) => true,
    }
}
