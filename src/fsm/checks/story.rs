//! A system's run as a story: who moved, on what, and only what changed.

use serde_json::{Map, Value, json};

use super::paths::Run;
use crate::fsm::commands::Traffic;
use crate::fsm::model::{ChannelId, Model, TransitionId};
use crate::fsm::step::Taken;

pub(super) fn story(model: &Model, run: &Run) -> Value {
    let mut before = run.start.clone();
    let told = |&step| {
        let taken = before.taking(model, step);
        let told = json!({
            "moves": Vec::from_iter(taken.transitions(model).into_iter().map(|id| movement(model, &taken, id))),
            "event": model.label_of(step),
            "messages": Vec::from_iter(taken.messages.iter().map(|&message| traffic(model, message))),
            "changes": changes(model, &before.values, &taken.after.values),
        });
        before = taken.after;
        told
    };
    run.steps.iter().map(told).collect()
}

fn movement(model: &Model, taken: &Taken, id: TransitionId) -> Value {
    let transition = &model.transitions[id];
    // A step with a fault does not get to its next state.
    let to = if taken.failure.is_some() { transition.from } else { transition.to };
    json!({ "machine": model.machine_of(transition.from).name, "from": model.states[transition.from].id, "to": model.states[to].id })
}

/// `data!1`, `ack?0`, and what the channel did if that is not the usual.
fn traffic(model: &Model, (channel, message, traffic): (ChannelId, i64, Traffic)) -> String {
    let (mark, remark) = match traffic {
        Traffic::Sent => ('!', ""),
        Traffic::Lost => ('!', " (lost)"),
        Traffic::Received => ('?', ""),
        Traffic::Duplicated => ('?', " (duplicated)"),
    };
    let channel = &model.channels[channel];
    format!("{}{mark}{}{remark}", channel.name, channel.text(message))
}

fn changes(model: &Model, before: &[i64], after: &[i64]) -> Map<String, Value> {
    let mut changes = Map::new();
    for (id, variable) in model.declared_variables().filter(|&(id, _)| before[id] != after[id]) {
        let value = variable.symbol(after[id]).map_or_else(|| json!(variable.value(after[id])), Value::from);
        changes.insert(variable.name.to_string(), value);
    }
    for channel in &model.channels {
        let own = channel.length..channel.places.end;
        if before[own.clone()] != after[own] {
            changes.insert(channel.name.to_string(), channel.content(after).into());
        }
    }
    changes
}
