//! All that is done in one step: the exit actions, those of the arrow, and the entry actions.

use super::action::{Action, Update};
use super::active::Taken;
use super::chart::{Arrow, Chart, NodeId, ROOT, START};
use super::label::Label;

/// Whether a state is active before the step. `None` if that is up to another machine.
pub(super) type IsActive<'a> = &'a dyn Fn(NodeId) -> Option<bool>;

pub(super) struct StepAction {
    /// The state that has it, or whose arrow has it.
    pub state: NodeId,
    pub action: Action,
    /// If not, it is an exit action that runs only if its state is active.
    pub is_certain: bool,
}

pub(super) struct StepActions<'a> {
    chart: &'a Chart,
    /// For each node, the children that have an exit action or hold a state that has one.
    with_exits: Vec<Vec<NodeId>>,
    has_entries: bool,
}

impl<'a> StepActions<'a> {
    pub(super) fn new(chart: &'a Chart) -> Self {
        let mut with_exits = vec![Vec::new(); chart.nodes.len()];
        let mut is_listed = vec![false; chart.nodes.len()];
        for exiting in (1..chart.nodes.len()).filter(|&id| !chart.nodes[id].exit.is_empty()) {
            for id in [exiting].into_iter().chain(chart.ancestors(exiting)) {
                if id != ROOT && !std::mem::replace(&mut is_listed[id], true) {
                    with_exits[chart.nodes[id].parent].push(id);
                }
            }
        }
        Self { chart, with_exits, has_entries: chart.nodes.iter().any(|node| !node.entry.is_empty()) }
    }

    /// The actions of a step, in their order.
    pub(super) fn actions(&self, (source, arrow): Taken, is_active: IsActive) -> Vec<StepAction> {
        let mut actions = Vec::new();
        let certain =
            |state: NodeId, action: &Action| StepAction { state, action: action.clone(), is_certain: true };
        let way = arrow.targets.first().map(|&target| (innermost_kept(self.chart, source, target), target));
        if let Some((outer, _)) = way {
            self.exits_inside(outer, is_active, &mut actions);
        }
        actions.extend(arrow.label.actions.iter().map(|action| certain(source, action)));
        if let Some((outer, target)) = way
            && self.has_entries
        {
            for id in entered_inside(self.chart, outer, target) {
                actions.extend(self.chart.nodes[id].entry.iter().map(|action| certain(id, action)));
            }
        }
        actions
    }

    fn exits_inside(&self, outer: NodeId, is_active: IsActive, actions: &mut Vec<StepAction>) {
        for &id in self.with_exits[outer].iter().filter(|&&id| is_active(id) != Some(false)) {
            self.exits_inside(id, is_active, actions);
            let is_certain = is_active(id).is_some();
            actions.extend(self.chart.nodes[id].exit.iter().map(|action| StepAction {
                state: id,
                action: action.clone(),
                is_certain,
            }));
        }
    }
}

/// The innermost state that an arrow neither leaves nor enters.
fn innermost_kept(chart: &Chart, source: NodeId, target: NodeId) -> NodeId {
    chart.ancestors(source).find(|&outer| chart.is_inside(target, outer)).unwrap_or(ROOT)
}

/// The states inside `outer` that are entered with `target`, each before those that it holds.
pub(super) fn entered_inside(chart: &Chart, outer: NodeId, target: NodeId) -> Vec<NodeId> {
    let mut way = Vec::from_iter([target].into_iter().chain(chart.ancestors(target)));
    let (mut entered, mut pending) = (Vec::new(), vec![outer]);
    while let Some(id) = pending.pop() {
        if id != outer {
            entered.push(id);
        }
        if chart.nodes[id].is_parallel {
            pending.extend(chart.nodes[id].children.iter().rev());
        } else {
            let is_child = |inner: &NodeId| *inner != ROOT && chart.nodes[*inner].parent == id;
            // The initial state may be several levels down.
            if let Some(first) = chart.first_child(id)
                && !way.iter().any(is_child)
            {
                way.extend(
                    [first].into_iter().chain(chart.ancestors(first).take_while(|&between| between != id)),
                );
            }
            pending.extend(way.iter().copied().find(is_child));
        }
    }
    entered
}

/// The updates that are done on entering a scope's initial states, each with its state.
pub(super) fn initial_updates(chart: &Chart, scope: NodeId) -> Vec<(NodeId, &Update)> {
    let mut updates = Vec::new();
    for id in entered_inside(chart, scope, scope) {
        updates.extend(chart.nodes[id].entry.iter().filter_map(|action| Some((id, action.update.as_ref()?))));
    }
    updates
}

/// Makes a scope start in a state of its own, so that there is a step in which the first actions can run.
pub(super) fn add_start_state(chart: &mut Chart, scope: NodeId) {
    let Some(first) = chart.first_child(scope) else { return };
    let span = chart.nodes[first].span;
    let actions = std::mem::take(&mut chart.nodes[scope].start_actions);
    let start = chart.add_child(chart.pseudo_name(scope, START), scope, span);
    let label = Label { actions, guard_span: span, ..Label::default() };
    chart.nodes[start].arrows.push(Arrow::new(label, first, span));
    chart.nodes[scope].initial = Some(start);
}
