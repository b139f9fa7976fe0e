//! The values that each variable can have during the search.
//!
//! A range holds every value that a step can leave, those outside the declared bounds too. So the
//! packed arithmetic never needs a check, and an overflow configuration is stored like any other.

use crate::fsm::guard::Interval;
use crate::fsm::model::{Change, Direction, Group, Model, Rule, STATE, TransitionId, Update, Variable};

pub(in crate::fsm) struct ValueRange {
    /// What its field has to hold.
    pub stored: Interval,
    /// Values past these ends are folded into the end.
    pub kept: Interval,
}

pub(in crate::fsm) fn value_ranges(model: &Model) -> Vec<ValueRange> {
    let mut ranges: Vec<ValueRange> = kept_values(model)
        .into_iter()
        .zip(&model.variables)
        .map(|(kept, variable)| ValueRange { stored: Interval::point(variable.init), kept })
        .collect();
    for group in &model.groups {
        for transition in group.transitions() {
            for effect in &model.transitions[transition].effects {
                let Some(result) = results(model, group, transition, effect) else { continue };
                let ValueRange { stored, kept } = &mut ranges[effect.variable];
                // An addition moves only one end: the other is a value that was already there.
                let (low, high) = (kept.nearest_to(result.low), kept.nearest_to(result.high));
                *stored = match effect.change {
                    Change::Set(_) => stored.hull(Interval::point(low)),
                    Change::Add(0) => *stored,
                    Change::Add(1..) => Interval { high: stored.high.max(high), ..*stored },
                    Change::Add(_) => Interval { low: stored.low.min(low), ..*stored },
                };
            }
        }
    }
    ranges
}

/// The values that an effect can leave, before folding. `None` if its transition can never fire.
pub(super) fn results(
    model: &Model,
    group: &Group,
    transition: TransitionId,
    effect: &Update,
) -> Option<Interval> {
    let (variable, domain) = (effect.variable, model.variables[effect.variable].domain());
    let before = match (effect.change, &model.transitions[transition].guard) {
        (Change::Set(value), _) => return Some(Interval::point(value)),
        (_, Some(guard)) => guard.narrow(true, variable, domain)?,
        (_, None) => {
            model.guards(group).try_fold(domain, |within, guard| guard.narrow(false, variable, within))?
        }
    };
    Some(Interval { low: effect.change.apply(before.low), high: effect.change.apply(before.high) })
}

/// A counter that only rises or is set, and has no `max`, behaves alike for all values above its largest
/// constant, so one value stands for them all. Likewise downwards.
fn kept_values(model: &Model) -> Vec<Interval> {
    let mut constants: Vec<Interval> =
        model.variables.iter().map(|variable| Interval::point(variable.init)).collect();
    let mut note =
        |variable: usize, value| constants[variable] = constants[variable].hull(Interval::point(value));
    let mut moves: Vec<Vec<Direction>> = vec![Vec::new(); model.variables.len()];
    for transition in &model.transitions {
        if let Some(guard) = &transition.guard {
            guard.for_each_comparison(&mut |comparison| note(comparison.variable, comparison.value));
        }
        for update in &transition.updates {
            if let Change::Set(value) = update.change {
                note(update.variable, value);
            }
        }
        for effect in &transition.effects {
            let direction = match effect.change {
                Change::Add(1..) => Direction::Up,
                Change::Add(..=-1) => Direction::Down,
                // S8 compares the value before a `set` with the value after it.
                Change::Set(value) if model.variables[effect.variable].monotonic.is_some() => {
                    note(effect.variable, value);
                    continue;
                }
                _ => continue,
            };
            if !moves[effect.variable].contains(&direction) {
                moves[effect.variable].push(direction);
            }
        }
    }
    let inherited = model.baseline.iter().flat_map(|baseline| baseline.rules.iter().flatten());
    for rule in model.invariants.iter().map(|invariant| &invariant.rule).chain(inherited) {
        match *rule {
            Rule::InRange { variable, min, max } => {
                for bound in min.into_iter().chain(max) {
                    note(variable, bound);
                }
            }
            Rule::Always(ref guard) => guard.for_each_comparison(&mut |comparison| {
                if comparison.variable != STATE {
                    note(comparison.variable, comparison.value);
                }
            }),
            _ => {}
        }
    }
    let kept = |((variable, constants), moves): ((&Variable, Interval), Vec<Direction>)| {
        // A folded end must itself be an exact integer, or it could not be told from one that is too large.
        let end = |bound: Option<i64>, against, end| {
            (bound.is_none() && !moves.contains(&against) && Interval::EXACT.contains(end)).then_some(end)
        };
        Interval {
            low: end(variable.min, Direction::Up, constants.low - 1).unwrap_or(i64::MIN),
            high: end(variable.max, Direction::Down, constants.high + 1).unwrap_or(i64::MAX),
        }
    };
    model.variables.iter().zip(constants).zip(moves).map(kept).collect()
}
