//! What a machine that cannot move waits for.

use serde_json::json;

use crate::fsm::model::{Model, NO_EVENT, Pattern, Receive, StateId, Transition};
use crate::util::wording::{listed, quoted};

pub(super) struct Waiting {
    pub state: StateId,
    /// What would each let it go on, in words. Empty if it has no transition.
    pub needs: Vec<String>,
}

/// For a state that is active in a configuration, and in which no transition can fire there.
pub(super) fn waiting(model: &Model, state: StateId, values: &[i64]) -> Waiting {
    /// A state may have thousands of transitions, and nobody reads more reasons than this.
    const MAX_NEEDS: usize = 20;
    let own = model
        .groups_of(state)
        .iter()
        .flat_map(|group| group.transitions())
        .map(|id| need(model, &model.transitions[id], values));
    let around = model
        .enclosing_states(model.states[state].machine)
        .filter(|&outer| !model.states[outer].groups.is_empty());
    let mut needs = Vec::new();
    for need in own.chain(around.map(|outer| format!("{} to be left", model.quote_state(outer)))) {
        if needs.len() < MAX_NEEDS && !needs.contains(&need) {
            needs.push(need);
        }
    }
    Waiting { state, needs }
}

impl Waiting {
    /// "`P.Idle` waits for a message on `c`"
    pub(super) fn clause(&self, model: &Model) -> String {
        format!("{} {}", model.quote_state(self.state), self.predicate())
    }

    /// "waits for a message on `c`"
    pub(super) fn predicate(&self) -> String {
        if self.needs.is_empty() {
            "has no transition and is not terminal".to_owned()
        } else {
            format!("waits for {}", listed(self.needs.iter().cloned(), "or"))
        }
    }

    pub(super) fn to_json(&self, model: &Model) -> serde_json::Value {
        json!({ "machine": model.machine_of(self.state).name, "state": model.states[self.state].id, "waitsFor": self.needs })
    }
}

/// The first thing that keeps a transition from firing.
fn need(model: &Model, transition: &Transition, values: &[i64]) -> String {
    let guard = transition.guard_text.as_deref().map(quoted);
    if transition.receive.is_none()
        && let Some(guard) = &guard
        && !transition.condition().is_some_and(|own| own.holds(values))
    {
        return guard.clone();
    }
    if let Some(receive) = &transition.receive
        && !has_arrived(model, receive, values)
    {
        return message(model, receive, None);
    }
    for channel in transition.channels_sent_on().map(|id| &model.channels[id]) {
        let sends =
            transition.channels_sent_on().filter(|&id| model.channels[id].length == channel.length).count();
        if channel.capacity == 0 {
            return format!("a receiver on {}", quoted(&channel.name));
        }
        if !channel.is_lossy && values[channel.length] as usize + sends > channel.capacity {
            return format!("room in {}", quoted(&channel.name));
        }
    }
    match &transition.receive {
        Some(receive) if guard.is_some() => message(model, receive, guard),
        _ if transition.event != NO_EVENT
            && model.joints.iter().any(|joint| joint.event == transition.event) =>
        {
            let own = model.states[transition.from].machine;
            let others = (0..model.machines.len())
                .filter(|&other| other != own && model.machines[other].events.contains(&transition.event));
            let (ready, missing): (Vec<_>, Vec<_>) = others
                .partition(|&other| model.group(model.state_at(other, values), transition.event).is_some());
            // Those that have the event where they are may still be held up by a guard.
            let awaited = if missing.is_empty() { ready } else { missing };
            let names = listed(awaited.into_iter().map(|other| quoted(&model.machines[other].name)), "and");
            format!("{names} to take {}", model.quote_event(transition.event))
        }
        _ => format!("its turn as the default of {}", model.quote_event(transition.event)),
    }
}

/// Whether a channel holds a message that the receive would take, whatever the guard says.
fn has_arrived(model: &Model, receive: &Receive, values: &[i64]) -> bool {
    let channel = &model.channels[receive.channel];
    let length = values[channel.length] as usize;
    let offered = if channel.is_unordered { length } else { length.min(1) };
    match receive.pattern {
        Pattern::Only(wanted) => values[channel.places.clone()][..offered].contains(&wanted),
        _ => offered > 0,
    }
}

fn message(model: &Model, receive: &Receive, guard: Option<String>) -> String {
    let channel = &model.channels[receive.channel];
    let what = match receive.pattern {
        Pattern::Only(value) => quoted(&channel.text(value)),
        _ => "a message".to_owned(),
    };
    let condition = guard.map(|guard| format!(" with {guard}")).unwrap_or_default();
    format!("{what} on {}{condition}", quoted(&channel.name))
}
