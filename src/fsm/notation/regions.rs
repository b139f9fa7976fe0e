//! Makes a machine of each region of a chart. Only the states that are nested within one region are made flat.

use std::cell::Cell;
use std::collections::HashMap;

use super::action::{Action, Update};
use super::active::Active;
use super::chart::{Arrow, Chart, NodeId, ROOT};
use super::choices::{Choice, Chooser};
use super::condition::Condition;
use super::entry_exit::{StepAction, StepActions};
use super::expression_text::{name_text, path_of};
use super::flatten::{WORK_PER_TRANSITION, awaited_ends, too_many_ways, work_budget};
use super::label::Label;
use super::marks::Mark;
use super::processes::{Process, process_of};
use super::remarks::not_held;
use super::spellings::expression;
use super::state_names::{MAIN, machine_name};
use super::system::{Machine, State, StateOf, System, Transition};
use super::variables::{Variables, add_names, as_syntax};
use crate::fsm::expression::{Syntax, UpdateSyntax};
use crate::fsm::model::Remark;
use crate::report::Facts;
use crate::source::{ParseError, Span};
use crate::util::sort::Sort;
use crate::util::wording::quoted;

/// What the regions of all charts of a system have in common.
pub(super) struct Lowering<'a> {
    pub processes: &'a [Process],
    pub variables: &'a Variables<'a>,
    pub system: System,
    pub remarks: Vec<Remark>,
}

/// One chart, once its machines have their states.
struct Regions<'a> {
    chart: &'a Chart,
    steps: StepActions<'a>,
    budget: Cell<u64>,
    /// The nodes that are states of a machine: those that hold none, and those that hold regions.
    states: HashMap<NodeId, StateOf>,
}

/// The state in which entering a node ends, which may have regions.
pub(super) fn innermost_initial(chart: &Chart, mut id: NodeId) -> NodeId {
    while let Some(inner) = chart.first_child(id)
        && !chart.nodes[id].is_parallel
    {
        id = inner;
    }
    id
}

/// The states of a region's machine.
fn states_of(chart: &Chart, region: NodeId) -> Vec<NodeId> {
    let (mut states, mut pending) = (Vec::new(), vec![region]);
    while let Some(id) = pending.pop() {
        let node = &chart.nodes[id];
        if node.is_parallel || (node.children.is_empty() && id != region) {
            states.push(id);
        } else {
            pending.extend(&node.children);
        }
    }
    states
}

/// The state with regions that is the whole chart and is never left or entered again, if there is one.
fn permanent_state(chart: &Chart) -> Option<NodeId> {
    let whole = match states_of(chart, ROOT)[..] {
        [only] if chart.nodes[only].is_parallel && chart.nodes[ROOT].process.is_none() => only,
        _ => return None,
    };
    let region_of = |id: NodeId| {
        [id].into_iter()
            .chain(chart.ancestors(id))
            .find(|&outer| outer != ROOT && chart.nodes[outer].parent == whole)
    };
    let is_linked = |id: NodeId| id == ROOT || chart.nodes[chart.nodes[id].parent].children.contains(&id);
    let stays_in_its_region = |id: NodeId| {
        let mut targets = chart.nodes[id].arrows.iter().flat_map(|arrow| &arrow.targets);
        let own = region_of(id);
        targets.all(|&target| own.is_some() && region_of(target) == own) || !is_linked(id)
    };
    (0..chart.nodes.len()).all(stays_in_its_region).then_some(whole)
}

impl Lowering<'_> {
    /// Adds the machines of one chart. `ranks` gives each node's place in the order of the states.
    pub(super) fn add_chart(
        &mut self,
        part: usize,
        chart: &Chart,
        ranks: &[usize],
    ) -> Result<(), ParseError> {
        let mut regions = Regions {
            chart,
            steps: StepActions::new(chart),
            budget: work_budget(chart),
            states: HashMap::new(),
        };
        let mut added = Vec::new();
        if let Some(whole) = permanent_state(chart) {
            self.system
                .always_active
                .extend([whole].into_iter().chain(chart.ancestors(whole)).map(|id| (part, id)));
            for &region in &chart.nodes[whole].children {
                self.add_machine(part, &mut regions, (region, None), ranks, &mut added);
            }
        } else {
            self.add_machine(part, &mut regions, (ROOT, None), ranks, &mut added);
        }
        for (region, id) in added {
            self.add_transitions(&regions, region, id);
            if regions.budget.get() == 0 {
                return Err(too_many_ways(chart));
            }
        }
        for machine in &mut self.system.machines {
            machine.transitions.order_by_key(|transition| transition.span.start);
        }
        Ok(())
    }

    /// Adds a region's machine with its states, and then those of the regions inside it. `added` gets each state.
    fn add_machine(
        &mut self,
        part: usize,
        regions: &mut Regions,
        (region, inside): (NodeId, Option<StateOf>),
        ranks: &[usize],
        added: &mut Vec<(NodeId, NodeId)>,
    ) {
        let (chart, position) = (regions.chart, self.system.machines.len());
        let mut ids = states_of(chart, region);
        ids.order_by_key(|&id| ranks[id]);
        let mut machine = Machine {
            process: chart.nodes[region].process,
            inside,
            span: chart.nodes[region].span,
            ..Machine::default()
        };
        // A `--` with nothing after it adds no machine.
        if ids.is_empty() && machine.process.is_none() {
            return;
        }
        machine.name = self.free_name(machine_name(chart, region, self.processes), machine.process.is_some());
        for &id in &ids {
            let (node, state) = (&chart.nodes[id], (position, machine.states.len()));
            let around = || [id].into_iter().chain(chart.ancestors(id));
            for outer in around().take_while(|&outer| outer != region).chain([region]) {
                self.system.active_in.entry((part, outer)).or_default().push(state);
            }
            let is_terminal = around().any(|outer| chart.nodes[outer].is_terminal)
                || (node.is_final && node.parent == ROOT);
            let name = if id == ROOT { MAIN.to_owned() } else { node.name.clone() };
            machine.states.push(State {
                name,
                is_terminal,
                is_recovery: false,
                keys: Facts::new(),
                span: node.span,
            });
            regions.states.insert(id, state);
            added.push((region, id));
        }
        machine.listed = (0..ids.len()).collect();
        machine.init = regions.states.get(&innermost_initial(chart, region)).map_or(0, |&(_, state)| state);
        self.system.machines.push(machine);
        for id in ids {
            for &inner in &chart.nodes[id].children {
                let inside = Some(regions.states[&id]);
                self.add_machine(part, regions, (inner, inside), ranks, added);
            }
        }
    }

    fn free_name(&self, wanted: &str, is_declared: bool) -> String {
        let mut name = if wanted.starts_with('.') && !is_declared {
            format!("{MAIN}{wanted}")
        } else {
            wanted.to_owned()
        };
        let is_taken = |name: &str| {
            self.processes.iter().any(|process| process.name == name)
                || self.system.machines.iter().any(|machine| machine.name == name)
        };
        while !is_declared && is_taken(&name) {
            name.push('_');
        }
        name
    }

    /// Adds the transitions of one state: its own arrows, and those of the states around it in its region.
    fn add_transitions(&mut self, regions: &Regions, region: NodeId, state: NodeId) {
        let chart = regions.chart;
        let mut nodes =
            Vec::from_iter([state].into_iter().chain(chart.ancestors(state)).take_while(|&id| id != region));
        nodes.order_by(Ord::cmp);
        let active = Active { nodes, finished: Vec::new() };
        let chooser = Chooser { chart, active: &active, is_whole: false, budget: &regions.budget };
        let (mut triggers, mut arrows_on) = (Vec::new(), HashMap::<_, Vec<(NodeId, &Arrow)>>::new());
        let mut choices = Vec::new();
        for (id, arrow) in
            active.nodes.iter().flat_map(|&id| chart.nodes[id].arrows.iter().map(move |arrow| (id, arrow)))
        {
            if arrow.label.is_triggered() {
                let trigger = (&arrow.label.event, &arrow.label.receive);
                if !arrows_on.contains_key(&trigger) {
                    triggers.push(trigger);
                }
                arrows_on.entry(trigger).or_default().push((id, arrow));
            } else if id == state || awaited_ends(chart, id).all(|end| end == state) {
                for mut choice in chooser.by_itself(id, arrow) {
                    if id == state {
                        choice.conditions.extend(awaited_ends(chart, id).map(|end| self.all_in(chart, end)));
                    }
                    choices.push(choice);
                }
            }
        }
        for trigger in triggers {
            let arrows = |id: NodeId| {
                Vec::from_iter(
                    arrows_on[&trigger].iter().filter(|(source, _)| *source == id).map(|&(_, arrow)| arrow),
                )
            };
            choices.extend(
                chooser.within(region, &arrows).into_iter().filter(|choice| !choice.taken.is_empty()),
            );
        }
        for choice in choices {
            regions.budget.set(regions.budget.get().saturating_sub(WORK_PER_TRANSITION));
            let transition = self.transition(regions, state, choice);
            self.system.machines[regions.states[&state].0].transitions.push(transition);
        }
    }

    /// The condition that a state is active, in every copy of its machine.
    fn all_in(&self, chart: &Chart, id: NodeId) -> Condition {
        let (machine, state) =
            (machine_name(chart, chart.region_of(id), self.processes), &chart.nodes[id].name);
        let copies = process_of(chart, id).and_then(|process| self.processes[process].copies.as_ref());
        let in_all = copies.and_then(|copies| {
            expression(&format!(
                "all(_copy in 0..({copies}) - 1: in({}[_copy].{}))",
                name_text(machine),
                name_text(state)
            ))
            .ok()
        });
        Condition::Expression(in_all.unwrap_or_else(|| Syntax::In(path_of(&format!("{machine}.{state}")))))
    }

    fn transition(&mut self, regions: &Regions, state: NodeId, mut choice: Choice) -> Transition {
        let (chart, (source, arrow)) = (regions.chart, choice.taken[0]);
        // An event has a default of its own, and a receive does not.
        if arrow.label.event.is_some() && !choice.is_guarded {
            choice.conditions.clear();
        }
        let guard = match choice.conditions.len() {
            0 | 1 => choice.conditions.pop(),
            _ => Some(Condition::All(choice.conditions)),
        };
        let around = Vec::from_iter([state].into_iter().chain(chart.ancestors(state)));
        let is_active = |id: NodeId| {
            let parent = chart.nodes[id].parent;
            around.contains(&parent).then(|| around.contains(&id) || chart.nodes[parent].is_parallel)
        };
        let actions = regions.steps.actions((source, arrow), &is_active).into_iter();
        let actions = actions.filter_map(|action| self.action_for(chart, state, action)).collect();
        let from = regions.states[&state];
        let to =
            arrow.targets.first().and_then(|&target| regions.states.get(&innermost_initial(chart, target)));
        let label = Label { guard, actions, ..arrow.label.clone() };
        Transition { from: from.1, to: to.copied().unwrap_or(from), label, span: arrow.span }
    }

    /// The action of a state as the machine that is in `acting` can run it, or `None` if that cannot.
    fn action_for(&mut self, chart: &Chart, acting: NodeId, step: StepAction) -> Option<Action> {
        let StepAction { state: id, action, is_certain } = step;
        let (runner, owner) = (process_of(chart, acting), process_of(chart, id));
        if is_certain && (runner == owner || action.mark.is_some()) {
            return Some(action);
        }
        if let Some(Mark::Action(_, name)) = &action.mark {
            self.leave_out(name, action.span, &chart.nodes[id].name);
        }
        let update = as_syntax(action.update.as_ref()?);
        let mut names = Vec::new();
        match &update {
            UpdateSyntax::Assign { target, value, .. } => {
                add_names(&Syntax::Path(target.clone()), &mut names);
                add_names(value, &mut names);
            }
            UpdateSyntax::Send { value, .. } => value.iter().for_each(|value| add_names(value, &mut names)),
        }
        let is_own = |name: &String| {
            name == "self" || [runner, owner].iter().any(|&process| self.variables.is_own(name, process))
        };
        let has_copies = owner.is_some_and(|owner| self.processes[owner].copies.is_some());
        let is_shared = runner == owner || !(has_copies || names.iter().any(is_own));
        match update {
            _ if is_shared && is_certain => return Some(action),
            UpdateSyntax::Assign { target, operator, value } if is_shared => {
                let unchanged = Syntax::Path(target.clone());
                let changed = match operator {
                    Some(operator) => Syntax::Chain(Box::new(unchanged.clone()), vec![(operator, value)]),
                    None => value,
                };
                let value = Syntax::If(Box::new([self.all_in(chart, id).to_syntax(), changed, unchanged]));
                let update = Some(Update::Expression(UpdateSyntax::Assign { target, operator: None, value }));
                return Some(Action { update, ..action });
            }
            _ => {}
        }
        self.leave_out(&action.text, action.span, &chart.nodes[id].name);
        None
    }

    fn leave_out(&mut self, action: &str, span: Span, state: &str) {
        if self.remarks.iter().all(|remark| remark.span != span) {
            let message = format!(
                "{} is left out when an arrow of another region enters or leaves {}",
                quoted(action),
                quoted(state)
            );
            self.remarks.push(not_held(span, message, "Move it to an arrow inside its own region."));
        }
    }
}
