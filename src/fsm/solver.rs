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
    let domain = |id: VariableId| match given {
        Some(values) if !model.variables[id].is_input => Interval::point(values[id]),
        _ => model.variables[id].domain(),
    };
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
            Some(true) => return Ok(Some(witness(model, given, &choices))),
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

fn witness(model: &Model, given: Option<&[i64]>, choices: &[(VariableId, Interval)]) -> Vec<i64> {
    let mut values = given.map_or_else(|| model.initial_values(), <[i64]>::to_vec);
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
