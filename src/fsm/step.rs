//! What a model means, on plain values: no packing and no folding.
//! Paths are replayed with it, and the checks that compare values step with it.

use super::commands::{Choice, CommandId, Failure, Move, Store, Traffic, execute};
use super::engine::Limit;
use super::expression::Values;
use super::model::{ChannelId, EventId, Group, Model, TransitionId, VariableId};
use crate::util::sort::Sort;

/// Each nondeterministic event can multiply the outcomes, so their size is bounded.
const MAX_OUTCOME_BYTES: u64 = 16 << 20;

/// A value for each variable, of which the first are the states of the machines.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Configuration {
    pub values: Vec<i64>,
}

/// The configurations that a nondeterministic run can be in. Sorted, with no repeats.
pub(super) type Outcomes = Vec<Configuration>;

/// All that happens in one step.
#[derive(Clone)]
pub(super) struct Taken {
    pub step: Move,
    pub commands: Vec<CommandId>,
    pub messages: Vec<(ChannelId, i64, Traffic)>,
    /// With a failure, the step changes nothing but the fault variable.
    pub failure: Option<Failure>,
    pub after: Configuration,
}

impl Values for Taken {
    fn value_of(&self, variable: VariableId) -> i64 {
        self.after.values[variable]
    }
}

impl Store for Taken {
    fn set(&mut self, variable: VariableId, value: i64) {
        self.after.values[variable] = value;
    }

    fn note(&mut self, channel: ChannelId, message: i64, traffic: Traffic) {
        self.messages.push((channel, message, traffic));
    }
}

impl Taken {
    /// The transitions that fire, in the order of the machines, or the sender's first.
    pub(super) fn transitions(&self, model: &Model) -> Vec<TransitionId> {
        self.commands.iter().flat_map(|&command| model.commands[command].transitions()).collect()
    }
}

impl Configuration {
    pub(super) fn initial(model: &Model) -> Self {
        Self { values: model.initial_values() }
    }

    /// Takes a step that can fire.
    pub(super) fn take(&mut self, model: &Model, step: Move) {
        match model.commands.get(step.id as usize) {
            Some(command) if command.is_simple => {
                for update in command.updates() {
                    self.values[update.variable] = update.change.apply(self.values[update.variable]);
                }
            }
            _ => *self = self.taking(model, step).after,
        }
    }

    /// What happens in a step that can fire.
    pub(super) fn taking(&self, model: &Model, step: Move) -> Taken {
        let taken = match model.joint_of(step) {
            Some(joint) => self.carry_out(model, step, joint.choose(model, &self.values[..], step.choice)),
            None => self.try_command(model, step.id as usize),
        };
        taken.expect("a step of a run can fire")
    }

    /// Every step that can fire and for which `is_wanted` holds. That is asked once for all choices of a joint.
    pub(super) fn steps<'a>(
        &'a self,
        model: &'a Model,
        is_wanted: &'a dyn Fn(Move) -> bool,
    ) -> impl Iterator<Item = Taken> {
        let values = &self.values[..];
        let (machines, joints) =
            if self.is_outside(model) { (0, &[][..]) } else { (model.machines.len(), &model.joints[..]) };
        let alone = (0..machines)
            .flat_map(move |machine| model.states[model.state_at(machine, values)].commands.clone())
            .filter(move |&command| is_wanted(Move::of(command)))
            .filter_map(move |command| self.try_command(model, command));
        let together = joints
            .iter()
            .zip(model.commands.len()..)
            .filter(move |&(_, id)| is_wanted(Move::of(id)))
            .flat_map(move |(joint, id)| {
                let choices = (0..).map(move |choice| {
                    (Move { choice, ..Move::of(id) }, joint.choose(model, values, choice))
                });
                choices.take_while(|(_, choice)| !matches!(choice, Choice::NoMore))
            })
            .filter_map(move |(step, choice)| self.carry_out(model, step, choice));
        alone.chain(together)
    }

    fn try_command(&self, model: &Model, command: CommandId) -> Option<Taken> {
        match model.commands[command].condition.evaluate(&self.values[..]) {
            Ok(true) => self.carry_out(model, Move::of(command), Choice::Commands(vec![command])),
            Ok(false) => None,
            Err(fault) => self.carry_out(
                model,
                Move::of(command),
                Choice::Failed(Failure::of_guard(model, command, fault)),
            ),
        }
    }

    /// `None` if the choice is no step.
    fn carry_out(&self, model: &Model, step: Move, choice: Choice) -> Option<Taken> {
        let mut taken =
            Taken { step, commands: Vec::new(), messages: Vec::new(), failure: None, after: self.clone() };
        let result = match choice {
            Choice::NoMore => Ok(false),
            Choice::Failed(failure) => {
                taken.commands.push(failure.command);
                Err(failure)
            }
            Choice::Commands(commands) => {
                let result = execute(model, &commands, &mut taken);
                taken.commands = commands;
                result
            }
        };
        match result {
            Ok(fires) => (fires && !taken.commands.is_empty()).then_some(taken),
            Err(failure) => {
                let mut after = self.clone();
                if let Some(variable) = model.fault_variable {
                    after.values[variable] = 1;
                }
                Some(Taken { messages: Vec::new(), failure: Some(failure), after, ..taken })
            }
        }
    }

    /// About what it takes in memory. The same on every host, so that limits are met at the same point.
    pub(super) fn bytes(&self) -> u64 {
        40 + 8 * self.values.len() as u64
    }

    pub(super) fn is_outside(&self, model: &Model) -> bool {
        model.variables.iter().zip(&self.values).any(|(variable, &value)| !variable.is_within_bounds(value))
    }

    /// Whether some inputs let no machine take an event, although others let one.
    fn may_ignore(&self, model: &Model, event: EventId) -> bool {
        let values = &self.values[..];
        let mut groups = (0..model.machines.len())
            .filter_map(|machine| model.group(model.state_at(machine, values), event));
        let may_refuse = |group: &Group| {
            group.defaults.is_empty()
                && !model.receives(group)
                && match &group.otherwise {
                    Some(otherwise) => otherwise.holds(values),
                    None => holding(model, group, values).is_empty(),
                }
        };
        let is_rendezvous = model.joints.iter().any(|joint| joint.event == event && !joint.is_broadcast);
        if is_rendezvous { groups.any(may_refuse) } else { groups.all(may_refuse) }
    }
}

/// The guarded transitions of a group whose guards hold.
pub(super) fn holding(model: &Model, group: &Group, values: &[i64]) -> Vec<TransitionId> {
    let guards = group.guarded.iter().zip(model.guards(group));
    guards.filter(|(_, guard)| guard.holds(values)).map(|(&id, _)| id).collect()
}

/// Where an event leads from any of `before`. Where it cannot fire, it changes nothing.
pub(super) fn after(
    model: &Model,
    before: &[Configuration],
    event: Option<EventId>,
) -> Result<Outcomes, Limit> {
    let mut outcomes = Vec::with_capacity(before.len());
    for configuration in before {
        let (start, room) = (outcomes.len(), (MAX_OUTCOME_BYTES / configuration.bytes()) as usize);
        let has_event = |step| model.has_event(step, event);
        let steps = configuration.steps(model, &has_event);
        outcomes.extend(steps.take((room + 1).saturating_sub(start)).map(|taken| taken.after));
        if outcomes.len() > room {
            return Err(Limit::Effort);
        }
        if outcomes.len() == start || event.is_some_and(|event| configuration.may_ignore(model, event)) {
            outcomes.push(configuration.clone());
        }
    }
    outcomes.order_by(Ord::cmp);
    outcomes.dedup();
    Ok(outcomes)
}
