//! The ways in which a transition can fire, given what its channels may do.

use std::collections::BTreeMap;

use super::lower::Budget;
use crate::fsm::expression::{Expression, Operator};
use crate::fsm::guard::{Guard, GuardComparison, Op};
use crate::fsm::model::{ChannelId, Group, Model, Pattern, Receive, Statement, Transition};
use crate::source::ParseError;

/// One way to fire. It leaves out the move to the next state.
pub(super) struct Way {
    /// They all must hold, and are evaluated in this order. They may read inputs.
    pub conditions: Vec<Guard>,
    /// What receiving does.
    pub receiving: Vec<Statement>,
    pub updates: Vec<Statement>,
    /// The message that it receives, in terms of the values before the step.
    pub message: Option<Expression>,
    pub growth: Growth,
}

/// For some channels, how many more messages they hold than before the step.
type Growth = BTreeMap<ChannelId, i64>;

/// What a receiver on a channel with capacity 0 needs to know of its sender.
#[derive(Clone, Copy)]
pub(super) struct Handover<'a> {
    pub message: &'a Expression,
    /// The sender's. The receiver's sends must fit beside it.
    pub growth: &'a Growth,
}

/// A message that a transition may receive, and the condition that it is there.
struct Arrival {
    condition: Guard,
    message: Expression,
    /// Its place in a channel with capacity.
    position: Option<usize>,
}

/// `handover` is for a transition that receives on a channel with capacity 0.
pub(super) fn ways(
    model: &Model,
    group: &Group,
    transition: &Transition,
    handover: Option<Handover>,
    budget: &mut Budget,
) -> Result<Vec<Way>, ParseError> {
    let Some(receive) = &transition.receive else {
        let enabling = enabling(model, group, transition, None, budget)?;
        let way = |(room, updates, growth)| Way {
            conditions: vec![room, enabling.clone()],
            receiving: Vec::new(),
            updates,
            message: None,
            growth,
        };
        return Ok(sendings(model, transition, &Growth::new(), enabling.size(), budget)?
            .into_iter()
            .map(way)
            .collect());
    };
    let mut ways = Vec::new();
    let handed_over = handover.map(|handover| handover.message);
    for Arrival { condition, message, position } in arrivals(model, receive, handed_over) {
        let enabling = enabling(model, group, transition, Some(&message), budget)?;
        let may_stay = position.is_some() && model.channels[receive.channel].is_duplicating;
        for is_left_in_place in [false, true].into_iter().take(1 + usize::from(may_stay)) {
            let mut receiving = receiving_statements(transition, &message);
            if let Some(position) = position {
                receiving.push(Statement::Take { channel: receive.channel, position, is_left_in_place });
            }
            let mut earlier = handover.map(|handover| handover.growth.clone()).unwrap_or_default();
            if position.is_some() && !is_left_in_place {
                earlier.insert(receive.channel, -1);
            }
            for (room, updates, growth) in sendings(model, transition, &earlier, enabling.size(), budget)? {
                let conditions = vec![condition.clone(), room, enabling.clone()];
                ways.push(Way {
                    conditions,
                    receiving: receiving.clone(),
                    updates,
                    message: Some(message.clone()),
                    growth,
                });
            }
        }
    }
    Ok(ways)
}

fn arrivals(model: &Model, receive: &Receive, handed_over: Option<&Expression>) -> Vec<Arrival> {
    let channel = &model.channels[receive.channel];
    let matches = |message: &Expression| match receive.pattern {
        Pattern::Only(value) => Guard::of(message.clone().equals(Expression::Number(value))),
        _ => Guard::TRUE,
    };
    if channel.capacity == 0 {
        let arrival = |message: &Expression| Arrival {
            condition: matches(message),
            message: message.clone(),
            position: None,
        };
        return handed_over.into_iter().map(arrival).collect();
    }
    let arrival = |position: usize| {
        let message =
            channel.places.clone().nth(position).map_or(Expression::Number(0), Expression::Variable);
        let is_there = GuardComparison { variable: channel.length, op: Op::Greater, value: position as i64 };
        let condition = Guard::All(vec![Guard::Compare(is_there), matches(&message)]);
        Arrival { condition, message, position: Some(position) }
    };
    // Signals are all alike, so their order cannot matter.
    let positions = if channel.is_unordered { channel.places.len().max(1) } else { 1 };
    (0..positions).map(arrival).collect()
}

/// A value that is to be read before the step, as an expression to be evaluated after these statements of a receive.
pub(super) fn as_before_taking(model: &Model, value: &Expression, receiving: &[Statement]) -> Expression {
    let Some(&Statement::Take { channel, is_left_in_place: false, .. }) = receiving.last() else {
        return value.clone();
    };
    let length = Expression::Variable(model.channels[channel].length);
    value.replaced(&mut |part| {
        (*part == length).then(|| length.clone().join(Operator::Add, Expression::Number(1)))
    })
}

/// The target of `c?x`, and the value that it gets.
fn assignment<'a>(receive: &'a Receive, message: &Expression) -> Option<(&'a Expression, Expression)> {
    let Pattern::Into { target, translation } = &receive.pattern else { return None };
    let value = match translation {
        Some(numbers) => Expression::select("the message".into(), message.clone(), numbers.clone()),
        None => message.clone(),
    };
    Some((target, value))
}

/// The assignment of a message to the `x` of `c?x`, if the transition has one.
pub(super) fn receiving_statements(transition: &Transition, message: &Expression) -> Vec<Statement> {
    let Some(receive) = &transition.receive else { return Vec::new() };
    match assignment(receive, message) {
        Some((target, value)) => {
            vec![Statement::Assign { target: target.clone(), value, span: receive.span }]
        }
        None => Vec::new(),
    }
}

/// What to put in for a variable, so that an expression sees the received `x` before it is assigned.
/// Each replacement is paid for. Once the budget is spent, nothing more is replaced.
pub(super) fn seeing<'a>(
    transition: &'a Transition,
    message: Option<&Expression>,
    budget: &'a mut Budget,
) -> impl FnMut(&Expression) -> Option<Expression> + use<'a> {
    let assigned =
        transition.receive.as_ref().zip(message).and_then(|(receive, message)| assignment(receive, message));
    let cost = assigned.as_ref().map_or(0, |(target, _)| target.size() / 16);
    move |part| {
        let (&Expression::Variable(variable), Some((target, value))) = (part, &assigned) else { return None };
        budget.spend(cost, transition.span).ok()?;
        let after = target.after_assigning(value, variable)?;
        budget.spend(after.size(), transition.span).ok()?;
        Some(after)
    }
}

/// The transition's guard, or for a default that no guard of its group holds.
fn enabling(
    model: &Model,
    group: &Group,
    transition: &Transition,
    message: Option<&Expression>,
    budget: &mut Budget,
) -> Result<Guard, ParseError> {
    if let Some(guard) = &transition.guard {
        return Ok(guard.replaced(&mut seeing(transition, message, budget)));
    }
    let mut none_holds = Vec::new();
    for (rival, guard) in group.guarded.iter().map(|&id| &model.transitions[id]).zip(model.guards(group)) {
        let Some(receive) = &rival.receive else {
            budget.spend(1 + guard.size(), transition.span)?;
            none_holds.push(guard.clone().negated());
            continue;
        };
        let is_same_channel = transition.receive.as_ref().is_some_and(|own| own.channel == receive.channel);
        if model.channels[receive.channel].capacity == 0 && !is_same_channel {
            let message =
                "this default would have to wait for a message on a channel with capacity 0 not to come";
            return Err(ParseError::new(
                transition.span,
                message,
                "Give it a guard, or an event of its own.",
            ));
        }
        for arrival in arrivals(model, receive, message) {
            budget.spend(1 + guard.size(), transition.span)?;
            let guard = guard.replaced(&mut seeing(rival, Some(&arrival.message), budget));
            none_holds.push(Guard::All(vec![arrival.condition, guard]).negated());
        }
    }
    Ok(Guard::All(none_holds))
}

/// A transition's updates for each choice of the sends that are lost, with the condition that there is room for the
/// others. `earlier` is what the rest of the step does to the channels, and each choice comes with the sum of that and
/// its own sends. Each choice costs `cost` besides its updates.
fn sendings(
    model: &Model,
    transition: &Transition,
    earlier: &Growth,
    cost: usize,
    budget: &mut Budget,
) -> Result<Vec<(Guard, Vec<Statement>, Growth)>, ParseError> {
    let lossy_sends =
        transition.channels_sent_on().filter(|&channel| model.channels[channel].is_lossy).count();
    let expressions = transition.statements.iter().flat_map(Statement::expressions);
    let size = 1 + cost + transition.statements.len() + expressions.map(Expression::size).sum::<usize>();
    budget.spend(size << lossy_sends, transition.span)?;
    // Each bit of `losses` says whether one lossy send is lost.
    let sending = |mut losses: usize| {
        let mut updates = transition.statements.clone();
        let mut delivered: BTreeMap<ChannelId, i64> = BTreeMap::new();
        for statement in &mut updates {
            let Statement::Send { channel, is_lost, .. } = statement else { continue };
            if model.channels[*channel].is_lossy {
                *is_lost = losses & 1 == 1;
                losses >>= 1;
            }
            if !*is_lost && model.channels[*channel].capacity > 0 {
                *delivered.entry(*channel).or_default() += 1;
            }
        }
        let (mut growth, mut has_room) = (earlier.clone(), Vec::new());
        for (id, count) in delivered {
            let (channel, total) = (&model.channels[id], growth.entry(id).or_default());
            *total += count;
            let value = channel.capacity as i64 - *total;
            has_room.push(Guard::Compare(GuardComparison {
                variable: channel.length,
                op: Op::AtMost,
                value,
            }));
        }
        (Guard::All(has_room), updates, growth)
    };
    Ok((0..1 << lossy_sends).map(sending).collect())
}
