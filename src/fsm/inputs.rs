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
/// How many values an input may have if an expression reads it, since each is then tried.
pub(super) const MAX_VALUES_TRIED: u64 = 1 << 16;

/// Fills in `Transition::enabled` and `Group::otherwise`, for the groups that read an input.
pub(super) fn eliminate(model: &mut Model) -> Result<(), ParseError> {
    let mut work = WORK + WORK_PER_TRANSITION * model.transitions.len() as u64;
    for index in 0..model.groups.len() {
        let group = &model.groups[index];
        if model.receives(group) || model.guards(group).all(|guard| first_input(model, guard).is_none()) {
            continue;
        }
        let none_holds = Guard::Not(Box::new(Guard::Any(model.guards(group).cloned().collect())));
        let conditions =
            model.guards(group).chain([&none_holds]).map(|guard| for_some_inputs(model, guard, &mut work));
        let Some(mut conditions) = conditions.collect::<Option<Vec<Guard>>>() else {
            return Err(too_many_ways(model, group));
        };
        model.groups[index].otherwise = conditions.pop();
        for (&id, condition) in model.groups[index].guarded.iter().zip(conditions) {
            model.transitions[id].enabled = Some(condition);
        }
    }
    Ok(())
}

pub(super) fn too_many_ways(model: &Model, group: &Group) -> ParseError {
    let message =
        format!("the inputs in the guards of {} combine in too many ways", model.quote_group(group));
    let help = if model.guards(group).any(Guard::has_expression) {
        "An input in an expression is tried at each of its values, so give it a narrow `min` and `max`."
    } else {
        "Let one input stand for several."
    };
    let first = group.transitions().next().unwrap_or_default();
    ParseError::new(model.transitions[first].guard_span, message, help)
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

pub(super) fn first_input(model: &Model, guard: &Guard) -> Option<VariableId> {
    let mut first = None;
    guard.for_each_variable(&mut |variable| {
        if first.is_none() && model.variables[variable].is_input {
            first = Some(variable);
        }
    });
    first
}

/// The ranges of an input's values within which a guard cannot tell them apart. `None` if there are more than `most`.
pub(super) fn classes(model: &Model, guard: &Guard, input: VariableId, most: u64) -> Option<Vec<Interval>> {
    let domain = model.variables[input].domain();
    let mut is_in_expression = false;
    guard.for_each_expression(&mut |expression| {
        expression.for_each_variable(&mut |variable| is_in_expression |= variable == input);
    });
    if is_in_expression {
        return (domain.high.abs_diff(domain.low) < most)
            .then(|| (domain.low..=domain.high).map(Interval::point).collect());
    }
    let mut starts = BTreeSet::from([domain.low, domain.high + 1]);
    starts.extend(guard.cuts(input).into_iter().filter(|&cut| domain.contains(cut)));
    Some(
        starts
            .iter()
            .zip(starts.iter().skip(1))
            .map(|(&low, &next)| Interval { low, high: next - 1 })
            .collect(),
    )
}

/// A fault that only some inputs lead to must not be hidden by others that make the guard hold. So each case of the
/// inputs is first evaluated for its fault alone, and only then for its truth.
fn with_every_fault(model: &Model, guard: &Guard, work: &mut u64) -> Option<Guard> {
    let (mut pending, mut cases) = (vec![guard.clone()], BTreeSet::new());
    while let Some(rest) = pending.pop() {
        let Some(input) = first_input(model, &rest) else {
            cases.insert(rest);
            continue;
        };
        for class in classes(model, &rest, input, MAX_VALUES_TRIED)? {
            *work = work.checked_sub(rest.size() as u64)?;
            let case = rest.simplified(&|variable| (variable == input).then_some(class));
            pending.push(case.unwrap_or_else(|holds| if holds { Guard::TRUE } else { Guard::FALSE }));
        }
    }
    let mut parts = Vec::from_iter(cases.iter().map(|case| Guard::Any(vec![case.clone(), Guard::TRUE])));
    parts.push(Guard::Any(cases.into_iter().collect()));
    Some(Guard::Any(vec![Guard::All(parts)]))
}

/// Splits one input after another at its constants. The result is an empty `All`, or an `Any` of what is left.
pub(super) fn for_some_inputs(model: &Model, guard: &Guard, work: &mut u64) -> Option<Guard> {
    if guard.may_fail() {
        return with_every_fault(model, guard, work);
    }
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
        let (first, size) = (pending.len(), rest.size());
        for class in classes(model, &rest, input, MAX_VALUES_TRIED)? {
            *work = work.checked_sub(size as u64)?;
            pending.push(rest.simplified(&|variable| (variable == input).then_some(class)));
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
