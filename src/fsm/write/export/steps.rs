//! What commands and joint steps do.

use crate::fsm::commands::{Command, CommandId, Joint};
use crate::fsm::expression::{Expression, Operator};
use crate::fsm::guard::Interval;
use crate::fsm::model::{Change, Model, NO_EVENT, Statement, TransitionId, Update};
use crate::source::Span;

/// Which transitions a command fires, and what its channels do.
pub(in crate::fsm::write) fn describe_command(model: &Model, command: &Command) -> String {
    let mut parts = Vec::from_iter(command.transitions().map(|id| arrow(model, id)));
    for statement in &command.statements {
        let (channel, what) = match *statement {
            Statement::Send { channel, is_lost: true, .. } => (channel, "loses the message on"),
            Statement::Send { channel, .. } => (channel, "sends on"),
            Statement::Take { channel, is_left_in_place: true, .. } => (channel, "receives a duplicate from"),
            Statement::Take { channel, .. } => (channel, "receives from"),
            _ => continue,
        };
        parts.push(format!("{what} {}", model.channels[channel].name));
    }
    parts.join("; ")
}

fn arrow(model: &Model, id: TransitionId) -> String {
    let transition = &model.transitions[id];
    let mut text = format!("{} -> {}", model.states[transition.from].name, model.states[transition.to].name);
    if transition.event != NO_EVENT {
        text += &format!(" on {}", model.event_name(transition.event));
    }
    if let Some(guard) = &transition.guard_text {
        text += &format!(" [{guard}]");
    }
    text
}

/// The value that an update leaves. A counter that is folded stops at the end of the values that are `kept`.
pub(in crate::fsm::write) fn folded_value(update: &Update, kept: Interval) -> Expression {
    let amount = match update.change {
        Change::Set(value) => return Expression::Number(kept.nearest_to(value)),
        Change::Add(amount) => amount,
    };
    let (operator, stop, end) = if amount < 0 {
        (Operator::Subtract, Operator::Max, kept.low)
    } else {
        (Operator::Add, Operator::Min, kept.high)
    };
    let sum = Expression::Variable(update.variable).join(operator, Expression::Number(amount.abs()));
    if Interval::EXACT.contains(end) { sum.join(stop, Expression::Number(end)) } else { sum }
}

/// Whether two commands move the same machine, so that the later one is dropped.
pub(in crate::fsm::write) fn conflict(model: &Model, one: CommandId, other: CommandId) -> bool {
    let moved = |command: CommandId| model.commands[command].moved_machines(model);
    moved(one).any(|machine| moved(other).any(|moved| moved == machine))
}

/// Where a refusal of a joint step points.
pub(in crate::fsm::write) fn span_of(model: &Model, joint: &Joint) -> Span {
    let declared = model.joint_events.iter().find(|declared| declared.event.id == Some(joint.event));
    declared.map_or(model.init_span, |declared| declared.event.span)
}
