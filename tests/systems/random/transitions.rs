//! The transitions of a random machine.

use fastrand::Rng;
use serde_json::{Value, json};

use super::expressions::Context;
use super::layout::{Channel, Kind, Layout, RENDEZVOUS};
use super::{chance, pick};

const PRIVATE_EVENTS: [&str; 3] = ["a", "b", "go"];

#[derive(Default)]
struct Draft {
    from: usize,
    to: String,
    /// Whether it leaves or restarts other machines. What that means in a rendezvous or a handshake is not defined.
    moves_others: bool,
    event: Option<&'static str>,
    receive: Option<String>,
    receives_in_handshake: bool,
    guard: Option<Value>,
    updates: Vec<Value>,
}

pub(super) fn of_machine(rng: &mut Rng, layout: &Layout, index: usize) -> Vec<Value> {
    let machine = &layout.machines[index];
    let count = machine.states.len();
    // A ring through all states keeps most of the system alive.
    let ring = if machine.ends && chance(rng, 75) { count - 1 } else { count };
    let mut drafts: Vec<Draft> = Vec::new();
    for position in 0..ring + rng.usize(0..=3) {
        let (mut from, mut to) = (position, (index, (position + 1) % count));
        let mut event = any_event(rng, layout);
        if position >= ring {
            let sibling = &drafts[rng.usize(..drafts.len())];
            (from, to) = (sibling.from, any_target(rng, layout, index));
            if sibling.event.is_some() && chance(rng, 60) {
                event = sibling.event;
            }
        }
        let moves_others = to.0 != index || layout.has_regions(index, from);
        if moves_others && event.is_some_and(|event| RENDEZVOUS.contains(&event)) {
            event = None;
        }
        let to = if to.0 == index { machine.states[to.1].clone() } else { layout.state_name(to.0, to.1) };
        let mut draft = Draft { from, to, moves_others, event, ..Draft::default() };
        let is_in_group =
            event.is_some() && drafts.iter().any(|other| (other.from, other.event) == (from, event));
        draft.fill(rng, layout, index, if is_in_group { 70 } else { layout.guard_percent });
        drafts.push(draft);
    }
    keep_handshakes_from_defaults(&mut drafts);
    drafts.into_iter().map(|draft| draft.written(&machine.states)).collect()
}

fn any_event(rng: &mut Rng, layout: &Layout) -> Option<&'static str> {
    if !layout.joint_events.is_empty() && chance(rng, 35) {
        Some(pick(rng, &layout.joint_events))
    } else if chance(rng, 55) {
        Some(pick(rng, &PRIVATE_EVENTS))
    } else {
        None
    }
}

/// A machine and one of its states.
fn any_target(rng: &mut Rng, layout: &Layout, own: usize) -> (usize, usize) {
    let relatives = (0..layout.machines.len()).filter(|&other| {
        other != own
            && layout.outermost(other) == layout.outermost(own)
            && layout.machines[other].copies.is_none()
    });
    let machine = match rng.choice(Vec::from_iter(relatives)) {
        Some(relative) if rng.bool() => relative,
        _ => own,
    };
    (machine, rng.usize(..layout.machines[machine].states.len()))
}

/// A group with both guards and a default cannot receive on a channel with capacity 0.
fn keep_handshakes_from_defaults(drafts: &mut [Draft]) {
    for index in 0..drafts.len() {
        let draft = &drafts[index];
        let is_mixed = drafts.iter().any(|other| {
            (other.from, other.event) == (draft.from, draft.event)
                && other.guard.is_some() != draft.guard.is_some()
        });
        if is_mixed && draft.receives_in_handshake {
            drafts[index].event = None;
        }
    }
}

impl Draft {
    fn fill(&mut self, rng: &mut Rng, layout: &Layout, machine: usize, guard_percent: u8) {
        let context =
            Context { may_fault: layout.is_risky && chance(rng, 45), ..Context::new(layout, Some(machine)) };
        let is_joint = self.event.is_some_and(|event| layout.joint_events.contains(&event));
        let has_copies = layout.machines[machine].copies.is_some();
        let (has_guard, has_guarded_step) = (chance(rng, guard_percent), chance(rng, 20));
        // It is left open whether the `i` of `c?a[i]` is evaluated when the guard does not hold.
        let target_context =
            Context { may_fault: context.may_fault && !has_guard && !has_guarded_step, ..context };
        let mut is_handshake = false;
        let mut sends = Vec::new();
        for channel in &layout.channels {
            let (sender, receiver) = channel.ends;
            // In a joint event, only one machine may receive from a channel, or use a lossy one.
            let sole_user = if channel.is_lossy && channel.capacity == 1 { sender } else { receiver };
            let may_receive = !is_joint || (machine == sole_user && !has_copies);
            let may_send = may_receive || !channel.is_lossy;
            let receives = self.receive.is_none()
                && may_receive
                && chance(rng, if machine == receiver { 45 } else { 4 });
            let does_send = may_send && chance(rng, if machine == sender { 50 } else { 6 });
            if channel.capacity > 0 {
                if receives {
                    self.receive = Some(receive(rng, &target_context, channel));
                }
                if does_send {
                    sends.extend(
                        (0..pick(rng, &[1, 1, 1, 1, 1, 1, 1, 2])).map(|_| send(rng, &context, channel)),
                    );
                }
            } else if (receives || does_send) && !(is_joint || is_handshake || self.moves_others) {
                is_handshake = true;
                if receives {
                    self.receive = Some(receive(rng, &target_context, channel));
                    self.receives_in_handshake = true;
                } else {
                    self.updates.push(send(rng, &context, channel));
                }
            }
        }
        // It is also left open whether a default meets the fault in a guard whose own transition is blocked.
        let may_be_blocked = is_handshake || !sends.is_empty();
        let guard_context =
            Context { may_fault: context.may_fault && !(may_be_blocked && self.event.is_some()), ..context };
        if has_guard {
            // Where some inputs lead to a fault, the engine does not follow the others, and the reference would.
            self.guard = Some(Context { reads_inputs: !guard_context.may_fault, ..guard_context }.guard(rng));
        }
        // A partner could change the variable between the guard and the update.
        if !is_joint && !is_handshake && has_guarded_step {
            self.add_guarded_step(rng, &guard_context);
        }
        let mut rest = sends;
        for _ in 0..pick(rng, &[0, 1, 1, 1, 2]) {
            let position = rng.usize(..=rest.len());
            rest.splice(position..position, assignments(rng, &context));
        }
        self.updates.extend(rest);
    }

    /// Counts a variable up or down, with a guard that keeps it in its bounds.
    fn add_guarded_step(&mut self, rng: &mut Rng, context: &Context) {
        let Some(place) = context.own_place(rng, |kind| matches!(kind, Kind::Integer(..))) else { return };
        let (name, (min, max), rises) = (&place.text, place.kind.range(), rng.bool());
        let (operator, limit, sign, op) = if rises { ("<", max, "+", "inc") } else { (">", min, "-", "dec") };
        let condition = format!("{name} {operator} {limit}");
        self.guard = Some(match &self.guard {
            Some(Value::String(guard)) => format!("{condition} && ({guard})").into(),
            _ if place.is_plain && rng.bool() => json!({ "variable": name, "op": operator, "value": limit }),
            _ => condition.into(),
        });
        self.updates.push(match rng.u8(..4) {
            0 if place.is_plain => json!({ "variable": name, "op": op }),
            1 => format!("{name} {sign}= 1").into(),
            2 => format!("{name} = {name} {sign} ONE").into(),
            _ => format!("{name}{sign}{sign}").into(),
        });
    }

    fn written(self, states: &[String]) -> Value {
        let mut written = json!({
            "from": states[self.from],
            "to": self.to,
            "event": self.event,
            "receive": self.receive,
            "guard": self.guard,
            "updates": self.updates,
        });
        written.as_object_mut().unwrap().retain(|_, value| !value.is_null() && *value != json!([]));
        written
    }
}

fn receive(rng: &mut Rng, context: &Context, channel: &Channel) -> String {
    let Some(kind) = channel.kind else { return format!("{}?", channel.name) };
    let can_hold = |target: Kind| {
        target.includes(kind)
            || (context.may_fault && matches!((target, kind), (Kind::Integer(..), Kind::Integer(..))))
    };
    let pattern = match context.own_place(rng, can_hold) {
        Some(place) if chance(rng, 85) => place.text,
        _ if chance(rng, 40) => kind.literal_text(rng),
        _ => String::new(),
    };
    format!("{}?{pattern}", channel.name)
}

fn send(rng: &mut Rng, context: &Context, channel: &Channel) -> Value {
    let value = channel.kind.map(|kind| context.value(rng, kind));
    format!("{}!{}", channel.name, value.unwrap_or_default()).into()
}

/// One or two updates of a variable, or none if there is no variable.
fn assignments(rng: &mut Rng, context: &Context) -> Vec<Value> {
    let Some(place) = context.own_place(rng, |_| true) else { return Vec::new() };
    let name = &place.text;
    let update = match (place.kind, rng.u8(..10)) {
        (Kind::Boolean | Kind::Integer(..), 0) if place.is_plain => {
            return vec![json!({ "variable": name, "op": "set", "value": place.kind.literal(rng) })];
        }
        (Kind::Boolean, 1..=4) => format!("{name} = !{name}"),
        (Kind::Integer(..), 1..=3) if context.may_fault => {
            format!("{name}{}", pick(rng, &["++", "--", " += 2", " -= 2", " *= 2", " *= -1"]))
        }
        (Kind::Integer(0, _), 1) => format!("{name} *= {}", context.condition(rng, 0).text),
        // Bounds are only checked when the step ends.
        (Kind::Integer(..), 2) if place.is_plain && context.layout.features.faults => {
            return vec![format!("{name} += 9").into(), json!({ "variable": name, "op": "dec", "value": 9 })];
        }
        (Kind::Integer(min, max), 4..=6) => format!("{name} = if({name} >= {max}, {min}, {name} + 1)"),
        (kind, _) => format!("{name} = {}", context.value(rng, kind)),
    };
    vec![update.into()]
}
