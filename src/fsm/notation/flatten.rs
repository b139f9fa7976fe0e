//! A chart as a flat machine: one state for each set of the chart's states that can be active together.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use super::active::Active;
use super::chart::{Arrow, Chart, NodeId, ROOT};
use super::choices::{Choice, Chooser};
use super::condition::Condition;
use super::entry_exit::StepActions;
use super::label::Label;
use crate::source::{ParseError, Span};
use crate::util::sort::Sort;
use crate::util::wording::thousands;

/// Parallel states multiply, so what they may add to the chart's own states, and the work on that, is bounded.
pub(super) const MAX_ADDED_STATES: usize = 20_000;
const WORK: u64 = 20_000_000;
const WORK_PER_ARROW: u64 = 64;
pub(super) const WORK_PER_TRANSITION: u64 = 100;

#[derive(Clone)]
pub(super) struct Flat {
    /// The machine starts in the first of them.
    pub states: Vec<FlatState>,
    pub transitions: Vec<FlatTransition>,
    /// The states inside parallel states that are never entered, and so are in no flat state.
    pub never_entered: Vec<NodeId>,
}

#[derive(Clone)]
pub(super) struct FlatState {
    pub name: String,
    pub active: Active,
    pub is_terminal: bool,
    pub span: Span,
}

#[derive(Clone)]
pub(super) struct FlatTransition {
    pub from: usize,
    pub to: usize,
    pub label: Label,
    pub span: Span,
}

struct Flattener<'a> {
    chart: &'a Chart,
    steps: StepActions<'a>,
    found: Vec<Active>,
    positions: HashMap<Active, usize>,
    transitions: Vec<FlatTransition>,
    /// For each state of the chart, its arrows by event.
    by_event: HashMap<(NodeId, &'a str), Vec<&'a Arrow>>,
}

pub(super) fn flatten(chart: &Chart) -> Result<Flat, ParseError> {
    // Which states are ends is only known after an XState machine is unfolded.
    if let Some(mut flat) = chart.flat.clone() {
        for state in flat.states.iter_mut().filter(|state| state.active.nodes != [ROOT]) {
            state.is_terminal = is_end(chart, &state.active);
        }
        return Ok(flat);
    }
    let mut this = Flattener {
        chart,
        steps: StepActions::new(chart),
        found: Vec::new(),
        positions: HashMap::new(),
        transitions: Vec::new(),
        by_event: HashMap::new(),
    };
    for (id, node) in chart.nodes.iter().enumerate() {
        for (event, arrow) in
            node.arrows.iter().filter_map(|arrow| Some((arrow.label.event.as_deref()?, arrow)))
        {
            this.by_event.entry((id, event)).or_default().push(arrow);
        }
    }
    let budget = work_budget(chart);
    let mut is_entered = vec![false; chart.nodes.len()];
    let mut never_entered = Vec::new();
    let mut next = 0;
    // A state that no run enters is in the model too, for S1 to find.
    for id in (0..chart.nodes.len()).filter(|&id| id == ROOT || chart.nodes[id].children.is_empty()) {
        if !is_entered[id] && chart.ancestors(id).any(|outer| chart.nodes[outer].is_parallel) {
            never_entered.push(id);
        } else if !is_entered[id] {
            this.position(Active::around(chart, id));
        }
        while let Some(active) = this.found.get(next).cloned() {
            for &id in &active.nodes {
                is_entered[id] = true;
            }
            this.leave(next, &Chooser { chart, active: &active, is_whole: true, budget: &budget });
            next += 1;
            if budget.get() == 0 || this.found.len() > chart.nodes.len() + MAX_ADDED_STATES {
                return Err(too_many_ways(chart));
            }
        }
    }
    this.transitions.order_by_key(|transition| transition.span.start);
    let states = this.found.into_iter().map(|active| FlatState::new(chart, active)).collect();
    Ok(Flat { states, transitions: this.transitions, never_entered })
}

/// How much work on choices a chart may take.
pub(super) fn work_budget(chart: &Chart) -> Cell<u64> {
    let arrows: u64 = chart.nodes.iter().map(|node| node.arrows.len() as u64).sum();
    Cell::new(WORK + arrows * (WORK_PER_ARROW + WORK_PER_TRANSITION))
}

pub(super) fn too_many_ways(chart: &Chart) -> ParseError {
    let message = format!(
        "the states and guards of this machine combine in too many ways: the limit is {} combined states, and fewer if they have many transitions",
        thousands(MAX_ADDED_STATES as u64)
    );
    ParseError::new(
        chart.nodes[ROOT].span,
        message,
        "Check regions that do not depend on each other one at a time.",
    )
}

fn is_end(chart: &Chart, active: &Active) -> bool {
    active.is_done(chart, ROOT) || active.is_terminal(chart, ROOT)
}

impl FlatState {
    pub(super) fn new(chart: &Chart, active: Active) -> Self {
        let span = active.leaves(chart).next().map_or_else(Span::default, |id| chart.nodes[id].span);
        Self { name: active.name(chart), is_terminal: is_end(chart, &active), active, span }
    }
}

impl<'a> Flattener<'a> {
    fn position(&mut self, active: Active) -> usize {
        *self.positions.entry(active).or_insert_with_key(|active| {
            self.found.push(active.clone());
            self.found.len() - 1
        })
    }

    fn leave(&mut self, from: usize, chooser: &Chooser<'a, '_>) {
        let (chart, active) = (self.chart, chooser.active);
        if active.is_done(chart, ROOT) {
            return;
        }
        let arrows = || {
            active.nodes.iter().flat_map(|&id| chart.nodes[id].arrows.iter().map(move |arrow| (id, arrow)))
        };
        let mut seen = HashSet::new();
        for event in arrows().filter_map(|(_, arrow)| arrow.label.event.as_deref()) {
            if seen.insert(event) {
                let choices =
                    chooser.within(ROOT, &|id| self.by_event.get(&(id, event)).cloned().unwrap_or_default());
                self.add(from, chooser, Some(event.to_owned()), choices);
            }
        }
        for (id, arrow) in arrows().filter(|(_, arrow)| arrow.label.event.is_none()) {
            self.add(from, chooser, None, by_itself(chooser, id, arrow));
        }
    }

    fn add(&mut self, from: usize, chooser: &Chooser, event: Option<String>, choices: Vec<Choice<'a>>) {
        for mut choice in choices.into_iter().filter(|choice| !choice.taken.is_empty()) {
            chooser.budget.set(chooser.budget.get().saturating_sub(WORK_PER_TRANSITION));
            if event.is_some() && !choice.is_guarded {
                choice.conditions.clear();
            }
            self.push(from, chooser.active, event.clone(), choice);
        }
    }

    fn push(&mut self, from: usize, before: &Active, event: Option<String>, mut choice: Choice<'a>) {
        // A finding about the guard belongs at an arrow that has one.
        let guarded = choice.taken.iter().find(|(_, arrow)| arrow.label.guard.is_some());
        let [span, guard_span] = guarded
            .or(choice.taken.first())
            .map_or([Span::default(); 2], |(_, arrow)| [arrow.span, arrow.label.guard_span]);
        let to = self.position(before.after(self.chart, &mut choice.taken));
        let guard = match choice.conditions.len() {
            0 | 1 => choice.conditions.pop(),
            _ => Some(Condition::All(choice.conditions)),
        };
        let is_active = |id: NodeId| Some(before.has(id));
        let actions = choice.taken.iter().flat_map(|&taken| self.steps.actions(taken, &is_active));
        let actions = actions.map(|step| step.action).collect();
        self.transitions.push(FlatTransition {
            from,
            to,
            label: Label { event, guard, actions, guard_span, ..Label::default() },
            span,
        });
    }
}

/// An arrow with no event, which waits for the end of a state that has one inside.
fn by_itself<'a>(chooser: &Chooser<'a, '_>, id: NodeId, arrow: &'a Arrow) -> Vec<Choice<'a>> {
    if awaited_ends(chooser.chart, id).all(|end| chooser.active.has(end)) {
        chooser.by_itself(id, arrow)
    } else {
        Vec::new()
    }
}

/// The `[*]` inside a state, or inside each of its regions that has one.
pub(super) fn awaited_ends(chart: &Chart, id: NodeId) -> impl Iterator<Item = NodeId> {
    let node = &chart.nodes[id];
    let parts = if node.is_parallel { node.children.clone() } else { vec![id] };
    let children = parts.into_iter().flat_map(|part| &chart.nodes[part].children);
    children.copied().filter(|&child| chart.nodes[child].is_final)
}
