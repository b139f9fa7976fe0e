//! An XState machine as one flat machine with variables.
//!
//! The [`fields`] of the context that can be followed become variables, and guards and assignments are [`lower`]ed to
//! conditions and updates. A flat state is a situation: the active states and the queue of raised events. Each of the
//! [`steps`] from it is one [`microstep`] of XState's. [`explore`] finds the situations, and if there are too many or
//! too many values, it is tried again with less.

mod declare;
mod entering;
mod explore;
mod fields;
mod flat;
mod lower;
mod memory;
mod microstep;
mod outcomes;
mod selection;
mod slots;
mod steps;
mod updates;

use std::collections::HashSet;

use self::explore::{Graph, Limit, explore};
use self::fields::Fields;
use self::lower::Lowering;
use self::memory::Memories;
use self::slots::Slots;
use self::steps::{Rules, Stepper};
use super::statechart::{Effect, State, Statechart, Term};
use crate::fsm::notation::action::Action;
use crate::fsm::notation::chart::Chart;
use crate::fsm::notation::declarations::Declaration;
use crate::fsm::notation::flatten::{Flat, too_many_ways, work_budget};
use crate::fsm::notation::variables::Variables;
use crate::source::ParseErrors;
use crate::util::identifier::whole_names;

/// How the event starts that XState raises when a state has finished.
const DONE_EVENT: &str = "xstate.done.state.";
/// After so many tries with fewer fields, all that no declaration names are given up.
const MAX_TRIES: usize = 4;
/// A field with more values is given up whenever there are too many configurations.
const MANY_VALUES: usize = 100;

/// The flat machine for the chart of an XState machine. Its variables are declared on the way.
pub(in crate::fsm::notation) fn unfold(
    chart: &mut Chart,
    declarations: &[Declaration],
    variables: &mut Variables,
    errors: &mut ParseErrors,
) -> Option<Flat> {
    let mut machine = chart.statechart.take()?;
    // A declaration may have added states.
    machine.states.resize_with(chart.nodes.len(), State::default);
    let names = || machine.context.iter().map(|field| &*field.name);
    let watched = Vec::from_iter(names().filter(|name| variables.is_watched(name)));
    let inputs = HashSet::<&str>::from_iter(names().filter(|name| variables.is_declared_input(name)));
    let is_declared =
        |event: &str| declarations.iter().any(|it| whole_names(it.rest, event).next().is_some());
    let mut given_up = inputs.clone();
    let (mut follows_values, mut is_loose) = (true, false);
    for tries in 1.. {
        let fields = Fields::new(&machine, &given_up, &watched);
        let mut lowering = Lowering::new(&fields);
        let updates = lower_all(chart, &machine, &mut lowering);
        let slots = slots_of_fields(chart, &lowering, &updates);
        let rules =
            Rules { chart, machine: &machine, updates: &updates, is_loose, is_declared: &is_declared };
        let limit = match explore_with_memories(rules, &slots, follows_values) {
            Ok((graph, slots, memories)) => {
                let found = declare::Findings {
                    rules,
                    lowering: &lowering,
                    graph: &graph,
                    slots: &slots,
                    memories: &memories,
                };
                let too_wide = Vec::from_iter(given_up.difference(&inputs).copied());
                found.declare(&too_wide, declarations, variables, errors);
                return Some(flat::flat(chart, graph));
            }
            Err(limit) => limit,
        };
        let kept = fields.with_sources(watched.clone());
        let mut spare = Vec::from_iter(
            fields.followed.iter().copied().enumerate().filter(|(_, name)| !kept.contains(name)),
        );
        if let Limit::Values(counts) = &limit
            && tries < MAX_TRIES
        {
            let many = counts.iter().max().map_or(0, |most| most / 2).min(MANY_VALUES);
            spare.retain(|&(slot, _)| counts[slot] >= many);
        }
        if !spare.is_empty() {
            given_up.extend(names().filter(|name| spare.iter().any(|(_, spare)| spare == name)));
        } else if follows_values && matches!(limit, Limit::Values(_)) {
            follows_values = false;
        } else if !is_loose {
            is_loose = true;
        } else {
            break;
        }
    }
    errors.add(|| too_many_ways(chart));
    None
}

/// Gives each arrow its guard, and returns the updates of each effect.
fn lower_all(chart: &mut Chart, machine: &Statechart, lowering: &mut Lowering) -> Vec<Vec<Action>> {
    for (node, state) in chart.nodes.iter_mut().zip(&machine.states) {
        for (arrow, transition) in node.arrows.iter_mut().zip(&state.transitions) {
            arrow.label.guard = transition.guard.as_ref().map(|guard| lowering.condition(guard, ""));
        }
    }
    let updates = |effect: &Effect| match effect {
        Effect::Assign(writes, span) => lowering.updates(writes, *span),
        Effect::Raise(..) => Vec::new(),
    };
    machine.effects.iter().map(updates).collect()
}

/// The slots of the fields that are followed, and then of the variables that keep their values during a swap.
fn slots_of_fields(chart: &Chart, lowering: &Lowering, updates: &[Vec<Action>]) -> Slots {
    let mut slots = Slots::default();
    for (name, field) in lowering.variables() {
        let known = &lowering.fields.known[field];
        for symbol in &known.symbols {
            slots.symbol(lowering.symbol_name(symbol));
        }
        let first = match &known.field.first {
            Term::Number(number) => *number,
            Term::Symbol(symbol) => slots.symbol(lowering.symbol_name(symbol)),
            other => i64::from(*other == Term::Truth(true)),
        };
        slots.add(name.to_owned(), first);
    }
    let arrows = chart.nodes.iter().flat_map(|node| &node.arrows);
    slots.fold_counters(&Vec::from_iter(arrows.filter_map(|arrow| arrow.label.guard.as_ref())), updates);
    slots
}

/// A step that recalls something has a branch for each value, so all is done again until no new value turns up.
fn explore_with_memories(
    rules: Rules,
    of_fields: &Slots,
    follows_values: bool,
) -> Result<(Graph, Slots, Memories), Limit> {
    let mut memories = Memories::new(rules.machine);
    let mut budget = work_budget(rules.chart);
    loop {
        let (size, mut slots) = (memories.size(), of_fields.clone());
        for memory in memories.all(rules.machine) {
            slots.add(memory.name(rules.chart, rules.machine), 0);
        }
        let mut stepper = Stepper::new(rules, &mut memories, budget);
        let graph = explore(&mut stepper, &slots, follows_values)?;
        budget = stepper.budget;
        if memories.size() == size {
            return Ok((graph, slots, memories));
        }
    }
}
