//! What statements do. The search runs this on packed configurations, and a replay on plain ones.

use super::CommandId;
use crate::fsm::expression::{Evaluated, Fault, Values};
use crate::fsm::model::{Channel, ChannelId, Model, Statement, VariableId};
use crate::source::Span;

/// A configuration holds a value that is out of its bounds, but none beyond this.
pub(in crate::fsm) const MAX_STORED: i64 = 1 << 60;

/// A configuration that a step changes.
pub(in crate::fsm) trait Store: Values {
    fn set(&mut self, variable: VariableId, value: i64);

    /// Tells of a message, for a store that keeps the story of a run.
    fn note(&mut self, _: ChannelId, _message: i64, _: Traffic) {}
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::fsm) enum Traffic {
    Sent,
    Lost,
    Received,
    /// Received, and left in the channel to be received again.
    Duplicated,
}

/// A fault, with the command that has it and the place of its cause.
#[derive(Clone)]
pub(in crate::fsm) struct Failure {
    pub fault: Box<Fault>,
    pub command: CommandId,
    pub span: Span,
}

/// Runs the statements of some commands. It gives false if they overfill a channel together, and so cannot fire.
/// After that, or after a failure, the store is half changed.
pub(in crate::fsm) fn execute(
    model: &Model,
    commands: &[CommandId],
    store: &mut impl Store,
) -> Result<bool, Failure> {
    let mut has_sent = false;
    for &command in commands {
        for statement in &model.commands[command].statements {
            has_sent |= matches!(statement, Statement::Send { .. });
            match run(model, statement, store) {
                Ok(true) => {}
                Ok(false) => return Ok(false),
                Err(fault) => {
                    return Err(Failure { fault, command, span: statement.span().unwrap_or_default() });
                }
            }
        }
    }
    // This comes last, since a later command takes its message from the place where its guard saw it.
    if has_sent {
        for channel in model.channels.iter().filter(|channel| channel.is_unordered) {
            sort(channel, store);
        }
    }
    Ok(true)
}

#[inline]
fn run(model: &Model, statement: &Statement, store: &mut impl Store) -> Evaluated<bool> {
    match statement {
        Statement::Update(update) => {
            let value = update.change.apply(store.value_of(update.variable));
            assign(store, update.variable, value.into())?;
        }
        Statement::Assign { target, value, .. } => {
            let (variable, value) = (target.target(store)?, value.evaluate(store)?);
            assign(store, variable, value)?;
        }
        &Statement::Send { channel: id, ref value, is_lost, .. } => {
            let (channel, value) = (&model.channels[id], value.evaluate(store)?);
            let message = i64::try_from(value)
                .ok()
                .filter(|&value| channel.range.is_none_or(|range| range.contains(value)));
            let message = message.ok_or(Fault::Message { channel: id, value })?;
            store.note(id, message, if is_lost { Traffic::Lost } else { Traffic::Sent });
            if !is_lost && channel.capacity > 0 {
                return Ok(insert(channel, message, store));
            }
        }
        &Statement::Take { channel: id, position, is_left_in_place } => {
            let channel = &model.channels[id];
            let message = channel.places.clone().nth(position).map_or(0, |place| store.value_of(place));
            store.note(id, message, if is_left_in_place { Traffic::Duplicated } else { Traffic::Received });
            if !is_left_in_place {
                remove(channel, position, store);
            }
        }
    }
    Ok(true)
}

#[inline]
fn assign(store: &mut impl Store, variable: VariableId, value: i128) -> Evaluated<()> {
    if value.unsigned_abs() > MAX_STORED as u128 {
        return Err(Fault::Value { variable, value }.into());
    }
    store.set(variable, value as i64);
    Ok(())
}

/// False if the channel is full.
fn insert(channel: &Channel, message: i64, store: &mut impl Store) -> bool {
    let length = store.value_of(channel.length);
    if length as usize == channel.capacity {
        return false;
    }
    store.set(channel.length, length + 1);
    if channel.range.is_some() {
        store.set(channel.places.start + length as usize, message);
    }
    true
}

/// An insertion sort, since all but the last few messages are in order.
fn sort(channel: &Channel, store: &mut impl Store) {
    for mut place in channel.places.clone().take(store.value_of(channel.length) as usize) {
        let message = store.value_of(place);
        while place > channel.places.start && store.value_of(place - 1) > message {
            store.set(place, store.value_of(place - 1));
            place -= 1;
        }
        store.set(place, message);
    }
}

fn remove(channel: &Channel, position: usize, store: &mut impl Store) {
    let length = store.value_of(channel.length) - 1;
    store.set(channel.length, length);
    if let Some(range) = channel.range {
        let last = channel.places.start + length as usize;
        for place in channel.places.start + position..last {
            store.set(place, store.value_of(place + 1));
        }
        store.set(last, range.low);
    }
}
