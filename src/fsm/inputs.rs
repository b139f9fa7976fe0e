//! Takes the inputs out of guards.
//!
//! An input has any value afresh at each step, so a transition can fire if some values of the inputs let it.
//! That is a condition on the other variables alone, and so the search never has to know of inputs.

use std::collections::BTreeSet;

use super::guard::{Guard, Interval};
use super::model::{Group, Model, VariableId};
use crate::source::ParseError;

/// How many comparisons may be looked at for one model, besides so many for each transition.
pub(super) const WORK: u64 = 4_000_000;
const WORK_PER_TRANSITION: u64 = 200;

/// Fills in `Transition::enabled` and `Group::otherwise`, for the groups that read an input.
pub(super) fn eliminate(model: &mut Model) -> Result<(), ParseError> {
    let mut work = WORK + WORK_PER_TRANSITION * model.transitions.len() as u64;
    for index in 0..model.groups.len() {
        let group = &model.groups[index];
        if model.guards(group).all(|guard| first_input(model, guard).is_none()) {
            continue;
        }
        let none_holds = Guard::Not(Box::new(Guard::Any(model.guards(group).cloned().collect())));
        let conditions =
            model.guards(group).chain([&none_holds]).map(|guard| for_some_inputs(model, guard, &mut work));
        let Some(mut conditions) = conditions.collect::<Option<Vec<Guard>>>() else {
            let message =
                format!("the inputs in the guards of {} combine in too many ways", model.quote_group(group));
            return Err(ParseError::new(
                model.transitions[group.guarded[0]].guard_span,
                message,
                "Let one input stand for several.",
            ));
        };
        model.groups[index].otherwise = conditions.pop();
        for (&id, condition) in model.groups[index].guarded.iter().zip(conditions) {
            model.transitions[id].enabled = Some(condition);
        }
    }
    Ok(())
}

/// When some inputs make two guards of a group hold. `None` if that is too much work.
pub(super) fn two_hold(model: &Model, group: &Group, work: &mut u64) -> Option<Guard> {
    let guards = Vec::from_iter(model.guards(group));
    let mut cases = Vec::new();
    for (position, &first) in guards.iter().enumerate() {
        for &second in &guards[position + 1..] {
            match for_some_inputs(model, &Guard::All(vec![first.clone(), second.clone()]), work)? {
                Guard::Any(more) => cases.extend(more),
                always => return Some(always),
            }
        }
    }
    Some(Guard::Any(cases))
}

fn first_input(model: &Model, guard: &Guard) -> Option<VariableId> {
    let mut first = None;
    guard.for_each_comparison(&mut |comparison| {
        first = first.or(Some(comparison.variable).filter(|&variable| model.variables[variable].is_input));
    });
    first
}

/// Splits one input after another at its constants. The result is an empty `All`, or an `Any` of what is left.
fn for_some_inputs(model: &Model, guard: &Guard, work: &mut u64) -> Option<Guard> {
    let (mut pending, mut met, mut cases) = (vec![guard.simplified(&|_| None)], BTreeSet::new(), Vec::new());
    while let Some(rest) = pending.pop() {
        let rest = match rest {
            Err(true) => return Some(Guard::All(Vec::new())),
            Ok(Guard::Any(parts)) => {
                pending.extend(parts.into_iter().rev().map(Ok));
                continue;
            }
            Ok(rest) if met.insert(rest.clone()) => rest,
            _ => continue,
        };
        let Some(input) = first_input(model, &rest) else {
            cases.push(rest);
            continue;
        };
        let (domain, first, size) = (model.variables[input].domain(), pending.len(), rest.size());
        let mut starts = BTreeSet::from([domain.low, domain.high + 1]);
        starts.extend(rest.cuts(input).into_iter().filter(|&cut| domain.contains(cut)));
        for (&low, &next) in starts.iter().zip(starts.iter().skip(1)) {
            *work = work.checked_sub(size as u64)?;
            pending.push(
                rest.simplified(&|variable| (variable == input).then_some(Interval { low, high: next - 1 })),
            );
        }
        // The smallest rest is the likeliest to hold for all values, so it is taken first.
        let size_of = |at: usize| {
            pending[at].as_ref().map_or_else(|&holds| if holds { 0 } else { usize::MAX }, Guard::size)
        };
        let (smallest, last) = ((first..pending.len()).min_by_key(|&at| size_of(at))?, pending.len() - 1);
        pending.swap(smallest, last);
    }
    Some(Guard::Any(cases))
}
