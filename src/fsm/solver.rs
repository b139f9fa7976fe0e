//! Finds values for which none of some guards holds, or two do. Exact over the whole domain.
//!
//! It halves one variable's range at the guards' own constants until that variable decides nothing more,
//! and then takes the next. What is left of the guards is remembered, so the same rest is solved only once.

use std::collections::BTreeSet;

use super::engine::Limit;
use super::guard::{Guard, Interval, Ranges};
use super::model::{Group, Model, VariableId};
use crate::util::job::Pace;

/// The most comparisons kept in the rests that are remembered, and in those that wait their turn.
const MAX_REMEMBERED: usize = 1 << 17;
const MAX_WAITING: usize = 1 << 22;
/// The most parts of expressions that are evaluated for one group.
const MAX_ENUMERATED: u64 = 1 << 22;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GuardGoal {
    NoGuardHolds,
    TwoGuardsHold,
}

/// What is left to decide, once some variables are narrowed.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Rest {
    holding: usize,
    undecided: Vec<Guard>,
    size: usize,
}

struct Case {
    rest: Rest,
    /// How many choices came before the one that made this case.
    depth: usize,
    choice: Option<(VariableId, Interval)>,
}

/// Values of all variables that meet the goal, each as near to its `init` as the guards let it be.
/// With `given`, only the inputs are free.
pub(super) async fn solve(
    model: &Model,
    group: &Group,
    goal: GuardGoal,
    given: Option<&[i64]>,
    mut effort: u64,
    pace: &Pace,
) -> Result<Option<Vec<i64>>, Limit> {
    let domain = |id: VariableId| domain(model, group, given, id);
    let start = start(model, group, given);
    if model.guards(group).any(Guard::has_expression) {
        return enumerate(model, group, goal, start, &domain, pace).await;
    }
    let whole = Rest::new(0, model.guards(group), &|variable| Some(domain(variable)));
    let mut waiting = whole.size;
    let mut cases = vec![Case { rest: whole, depth: 0, choice: None }];
    let mut choices: Vec<(VariableId, Interval)> = Vec::new();
    let (mut remembered, mut remembered_size) = (BTreeSet::new(), 0);
    while let Some(Case { rest, depth, choice }) = cases.pop() {
        waiting -= rest.size;
        choices.truncate(depth);
        choices.extend(choice);
        match rest.meets(goal) {
            Some(true) => return Ok(Some(witness(model, start, &choices))),
            Some(false) => continue,
            None => {}
        }
        if waiting >= MAX_WAITING {
            return Err(Limit::Effort);
        }
        effort = effort.checked_sub(rest.size as u64).ok_or(Limit::Effort)?;
        pace.spend(8 * rest.size).await;
        let (variable, range) = match choice.filter(|(variable, _)| !rest.cuts(*variable).is_empty()) {
            Some(unfinished) => unfinished,
            // No variable is half narrowed now, so the rest says all there is to say about this case.
            None if remembered.contains(&rest) => continue,
            None => {
                if remembered_size + rest.size < MAX_REMEMBERED {
                    remembered_size += rest.size;
                    remembered.insert(rest.clone());
                }
                let variable = rest.first_variable();
                (variable, domain(variable))
            }
        };
        for half in rest.halve(variable, range, model.variables[variable].init) {
            let rest =
                Rest::new(rest.holding, rest.undecided.iter(), &|other| (other == variable).then_some(half));
            if rest.meets(goal) != Some(false) {
                waiting += rest.size;
                cases.push(Case { rest, depth: choices.len(), choice: Some((variable, half)) });
            }
        }
    }
    Ok(None)
}

/// The values that a variable may take. The group's own machine is in the group's state.
fn domain(model: &Model, group: &Group, given: Option<&[i64]>, variable: VariableId) -> Interval {
    match given {
        Some(values) if !model.variables[variable].is_input => Interval::point(values[variable]),
        _ if variable == model.states[group.from].machine => Interval::point(model.state_value(group.from)),
        _ => model.variables[variable].domain(),
    }
}

/// The values of the variables that decide nothing.
fn start(model: &Model, group: &Group, given: Option<&[i64]>) -> Vec<i64> {
    let mut values = given.map_or_else(|| model.initial_values(), <[i64]>::to_vec);
    values[model.states[group.from].machine] = model.state_value(group.from);
    values
}

/// The work of trying a group's guards at every combination of values, which is 0 if they have no expression and so
/// need none. `None` if it is too much.
pub(super) fn enumeration_work(model: &Model, group: &Group) -> Option<u64> {
    if !model.guards(group).any(Guard::has_expression) {
        return Some(0);
    }
    work_over(model, group, &|variable| domain(model, group, None, variable))
}

fn work_over(model: &Model, group: &Group, domain: &dyn Fn(VariableId) -> Interval) -> Option<u64> {
    let size = model.guards(group).map(Guard::size).sum::<usize>() as u64;
    let mut domains = model.variables_read(std::slice::from_ref(group)).into_iter().map(domain);
    domains
        .try_fold(size, |work, range| work.checked_mul(range.high.abs_diff(range.low) + 1))
        .filter(|&work| work <= MAX_ENUMERATED)
}

/// Guards that relate variables have no constants to split at, so every combination of values is tried.
/// One for which a guard has a fault is skipped: if a run gets there, A5 reports it.
async fn enumerate(
    model: &Model,
    group: &Group,
    goal: GuardGoal,
    mut values: Vec<i64>,
    domain: &dyn Fn(VariableId) -> Interval,
    pace: &Pace,
) -> Result<Option<Vec<i64>>, Limit> {
    let work = work_over(model, group, domain).ok_or(Limit::Effort)?;
    pace.spend(work as usize).await;
    let read = Vec::from_iter(
        model.variables_read(std::slice::from_ref(group)).into_iter().map(|id| (id, domain(id))),
    );
    for &(variable, range) in &read {
        values[variable] = range.low;
    }
    loop {
        let holding = model
            .guards(group)
            .try_fold(0, |count, guard| Some(count + usize::from(guard.evaluate(&values[..]).ok()?)));
        if holding.is_some_and(|count| if goal == GuardGoal::NoGuardHolds { count == 0 } else { count >= 2 })
        {
            return Ok(Some(values));
        }
        // The next combination, as on an odometer.
        let Some(position) = read.iter().position(|&(variable, range)| values[variable] < range.high) else {
            return Ok(None);
        };
        values[read[position].0] += 1;
        for &(variable, range) in &read[..position] {
            values[variable] = range.low;
        }
    }
}

fn witness(model: &Model, mut values: Vec<i64>, choices: &[(VariableId, Interval)]) -> Vec<i64> {
    for &(variable, range) in choices {
        values[variable] = range.nearest_to(model.variables[variable].init);
    }
    values
}

impl Rest {
    fn new<'a>(mut holding: usize, guards: impl Iterator<Item = &'a Guard>, ranges: Ranges) -> Self {
        let (mut undecided, mut size) = (Vec::new(), 0);
        for guard in guards {
            match guard.simplified(ranges) {
                Err(truth) => holding += usize::from(truth),
                Ok(guard) => {
                    size += guard.size();
                    undecided.push(guard);
                }
            }
        }
        Self { holding, undecided, size }
    }

    /// `None` while that still depends on the values.
    fn meets(&self, goal: GuardGoal) -> Option<bool> {
        let (fewest, most) = (self.holding, self.holding + self.undecided.len());
        match goal {
            GuardGoal::NoGuardHolds => (fewest > 0 || most == 0).then_some(most == 0),
            GuardGoal::TwoGuardsHold => (fewest >= 2 || most < 2).then_some(fewest >= 2),
        }
    }

    fn first_variable(&self) -> VariableId {
        let mut first = None;
        self.undecided[0].for_each_comparison(&mut |comparison| first = first.or(Some(comparison.variable)));
        first.expect("an undecided guard compares something")
    }

    fn cuts(&self, variable: VariableId) -> Vec<i64> {
        self.undecided.iter().flat_map(|guard| guard.cuts(variable)).collect()
    }

    /// Splits a range at its middle cut. The half nearer to `init` comes last, to be tried first.
    fn halve(&self, variable: VariableId, range: Interval, init: i64) -> [Interval; 2] {
        let mut cuts = self.cuts(variable);
        cuts.retain(|&cut| range.low < cut && cut <= range.high);
        let middle = cuts.len() / 2;
        let cut = *cuts.select_nth_unstable(middle).1;
        let (below, above) = (Interval { high: cut - 1, ..range }, Interval { low: cut, ..range });
        if init < cut { [above, below] } else { [below, above] }
    }
}
