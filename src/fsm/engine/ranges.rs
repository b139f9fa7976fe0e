//! The values that each variable can have during the search.
//!
//! A range holds every value that a step can leave, those outside the declared bounds too. So the
//! packed arithmetic never needs a check, and an overflow configuration is stored like any other.

use std::collections::BTreeMap;

use super::folding::kept_values;
use crate::fsm::commands::{Command, MAX_STORED};
use crate::fsm::guard::Interval;
use crate::fsm::model::{Change, Model, Role, Statement, Update, Variable, VariableId};
use crate::util::sort::Sort;

const STORABLE: Interval = Interval { low: -MAX_STORED, high: MAX_STORED };
/// A larger condition is not looked at for each variable that a command reads, which would take quadratic time.
const MAX_NARROWING_SIZE: usize = 64;

pub(in crate::fsm) struct ValueRange {
    /// What its field has to hold.
    pub stored: Interval,
    /// Values past these ends are folded into the end.
    pub kept: Interval,
}

/// The values that some statements have given to the variables that they write.
type Written = BTreeMap<VariableId, Interval>;

pub(in crate::fsm) fn value_ranges(model: &Model) -> Vec<ValueRange> {
    let stored = |variable: &Variable| match variable.role {
        Role::Declared => Interval::point(variable.init),
        Role::State | Role::Channel => variable.domain(),
        Role::Fault => Interval { low: 0, high: 1 },
    };
    let mut ranges = Vec::from_iter(
        kept_values(model)
            .into_iter()
            .zip(&model.variables)
            .map(|(kept, variable)| ValueRange { stored: stored(variable), kept }),
    );
    for command in model.states.iter().flat_map(|state| &model.commands[state.commands.clone()]) {
        if !command.is_simple {
            widen(model, command, &Written::new(), &mut ranges);
            continue;
        }
        for update in command.updates() {
            if let Some(result) = results(model, command, update) {
                ranges[update.variable].include(update.change, result);
            }
        }
    }
    for joint in &model.joints {
        let mut participants = Vec::from_iter(&joint.participants);
        participants.order_by_key(|participant| participant.machine);
        // Each machine's updates see what those of the machines before it may have left.
        let mut earlier = Written::new();
        for participant in participants {
            let written = Vec::from_iter(
                participant.commands().map(|id| widen(model, &model.commands[id], &earlier, &mut ranges)),
            );
            for (variable, range) in written.into_iter().flatten() {
                earlier.entry(variable).and_modify(|known| *known = known.hull(range)).or_insert(range);
            }
        }
    }
    ranges
}

impl ValueRange {
    /// Makes room for the results of a change.
    fn include(&mut self, change: Change, result: Interval) {
        let (stored, low, high) =
            (self.stored, self.kept.nearest_to(result.low), self.kept.nearest_to(result.high));
        // An addition moves only one end: the other is a value that was already there.
        self.stored = match change {
            Change::Set(_) => stored.hull(Interval { low, high }),
            Change::Add(0) => stored,
            Change::Add(1..) => Interval { high: stored.high.max(high), ..stored },
            Change::Add(_) => Interval { low: stored.low.min(low), ..stored },
        };
    }
}

/// The values that an update of a simple command can leave, before folding. `None` if it can never fire.
pub(super) fn results(model: &Model, command: &Command, update: Update) -> Option<Interval> {
    let domain = model.variables[update.variable].domain();
    let before = match update.change {
        Change::Set(_) => domain,
        Change::Add(_) => command.condition.narrow(true, update.variable, domain)?,
    };
    Some(Interval { low: update.change.apply(before.low), high: update.change.apply(before.high) })
}

/// Makes room for all that the statements of a command can leave, also halfway through. `earlier` is what other
/// commands of the same step may have written first.
fn widen(model: &Model, command: &Command, earlier: &Written, ranges: &mut [ValueRange]) -> Written {
    let can_narrow = command.condition.size() <= MAX_NARROWING_SIZE;
    let current = |written: &Written, variable: VariableId| {
        let mut before = model.variables[variable].domain();
        if model.variables[variable].role != Role::Declared {
            return before;
        }
        if can_narrow {
            before = command.condition.narrow(true, variable, before).unwrap_or(before);
        }
        let before = earlier.get(&variable).map_or(before, |range| range.hull(before));
        written.get(&variable).copied().unwrap_or(before)
    };
    let storable = |range: Interval| Interval {
        low: STORABLE.nearest_to(range.low),
        high: STORABLE.nearest_to(range.high),
    };
    let mut written = Written::new();
    for statement in &command.statements {
        match statement {
            Statement::Update(Update { variable, change, .. }) => {
                let before = current(&written, *variable);
                let result =
                    storable(Interval { low: change.apply(before.low), high: change.apply(before.high) });
                ranges[*variable].include(*change, result);
                written.insert(*variable, result);
            }
            Statement::Assign { target, value, .. } => {
                let result = value.range(&|variable| current(&written, variable)).map_or(STORABLE, storable);
                let targets = target.targets();
                for &variable in &targets {
                    ranges[variable].stored = ranges[variable].stored.hull(result);
                    // Of the elements that an index may choose, all but one keep their values.
                    let after =
                        if targets.len() == 1 { result } else { result.hull(current(&written, variable)) };
                    written.insert(variable, after);
                }
            }
            Statement::Send { .. } | Statement::Take { .. } => {}
        }
    }
    written
}
