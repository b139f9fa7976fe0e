//! What a model means, on plain values: no packing and no folding.
//! Paths are replayed with it, and the checks that compare values step with it.

use super::engine::Limit;
use super::guard::Guard;
use super::model::{EventId, Group, Model, StateId, TransitionId};
use crate::util::sort::Sort;

/// Each nondeterministic event can multiply the outcomes, so their size is bounded.
const MAX_OUTCOME_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Configuration {
    pub state: StateId,
    pub values: Vec<i64>,
}

/// The configurations that a nondeterministic run can be in. Sorted, with no repeats.
pub(super) type Outcomes = Vec<Configuration>;

impl Configuration {
    pub(super) fn initial(model: &Model) -> Self {
        Self { state: model.init, values: model.initial_values() }
    }

    pub(super) fn take(&mut self, model: &Model, transition: TransitionId) {
        let transition = &model.transitions[transition];
        self.state = transition.to;
        for effect in &transition.effects {
            self.values[effect.variable] = effect.change.apply(self.values[effect.variable]);
        }
    }

    /// About what it takes in memory. The same on every host, so that limits are met at the same point.
    pub(super) fn bytes(&self) -> u64 {
        48 + 8 * self.values.len() as u64
    }

    fn overflows(&self, model: &Model) -> bool {
        model.variables.iter().zip(&self.values).any(|(variable, &value)| !variable.is_within_bounds(value))
    }
}

/// The guarded transitions of a group whose guards hold.
pub(super) fn holding(model: &Model, group: &Group, values: &[i64]) -> Vec<TransitionId> {
    let guards = group.guarded.iter().zip(model.guards(group));
    guards.filter(|(_, guard)| guard.holds(&|id| values[id])).map(|(&id, _)| id).collect()
}

/// The transitions of a group that some inputs let fire, and whether some let none.
fn firing(model: &Model, group: &Group, values: &[i64]) -> (Vec<TransitionId>, bool) {
    let holds = |guard: &Guard| guard.holds(&|id| values[id]);
    let mut firing = group.guarded.clone();
    firing.retain(|&id| model.transitions[id].condition().is_some_and(holds));
    let falls_through = group.otherwise.as_ref().map_or(firing.is_empty(), holds);
    if falls_through {
        firing.extend(&group.defaults);
    }
    (firing, falls_through && group.defaults.is_empty())
}

/// Where an event leads from any of `before`. Where it cannot fire, it changes nothing.
pub(super) fn after(
    model: &Model,
    before: &[Configuration],
    event: Option<EventId>,
) -> Result<Outcomes, Limit> {
    let mut outcomes = Vec::with_capacity(before.len());
    for configuration in before {
        let group = event.and_then(|event| model.group(configuration.state, event));
        let (firing, may_stay) = match group {
            Some(group) if !configuration.overflows(model) => firing(model, group, &configuration.values),
            _ => (Vec::new(), true),
        };
        if (outcomes.len() + firing.len()) as u64 * configuration.bytes() > MAX_OUTCOME_BYTES {
            return Err(Limit::Effort);
        }
        if may_stay {
            outcomes.push(configuration.clone());
        }
        for transition in firing {
            let mut next = configuration.clone();
            next.take(model, transition);
            outcomes.push(next);
        }
    }
    outcomes.order_by(Ord::cmp);
    outcomes.dedup();
    Ok(outcomes)
}
