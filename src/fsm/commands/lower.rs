//! Makes the commands and joints of a model from its transitions.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::joint::{Offer, Participant};
use super::messages::{Handover, as_before_taking, receiving_statements, seeing, ways};
use super::{Command, Joint, regions};
use crate::fsm::guard::{Guard, Interval};
use crate::fsm::inputs;
use crate::fsm::model::{
    ChannelId, EventId, Group, MachineId, Model, Role, Statement, Transition, TransitionId, Variable,
    VariableId, effects_of,
};
use crate::source::{ParseError, Span};
use crate::util::wording::thousands;

/// The most transitions and parts of expressions that a system may have, once everything is spelt out.
pub(in crate::fsm) const MAX_SIZE: usize = 2_000_000;
/// How many cases the inputs may have that several machines read in one joint step.
const MAX_SHARED_CASES: usize = 4096;

pub(in crate::fsm) fn too_large(span: Span) -> ParseError {
    let limit = thousands(MAX_SIZE as u64);
    ParseError::new(
        span,
        format!(
            "with this spelt out, the system is past the limit of {limit} transitions and parts of expressions"
        ),
        "Use fewer copies, shorter arrays and channels, or narrower quantifiers.",
    )
}

/// What is left of [`MAX_SIZE`]. Once it is overspent, it refuses everything.
pub(super) struct Budget(Option<usize>);

impl Budget {
    pub(super) fn spend(&mut self, size: usize, span: Span) -> Result<(), ParseError> {
        self.0 = self.0.and_then(|left| left.checked_sub(size));
        if self.0.is_some() { Ok(()) } else { Err(too_large(span)) }
    }
}

/// Fills in `commands`, `joints` and what goes with them.
pub(in crate::fsm) fn lower(model: &mut Model) -> Result<(), ParseError> {
    // Nothing in a version 1 model is multiplied, so the limit on the input is enough for it.
    let budget = Budget(Some(if model.is_system { MAX_SIZE } else { usize::MAX }));
    let mut lowering =
        Lowering { model, commands: Vec::new(), joints: Vec::new(), budget, input_work: inputs::WORK };
    let (shared, receivers) = (shared_events(model), receivers(model));
    let mut ranges = Vec::with_capacity(model.states.len());
    for state in 0..model.states.len() {
        let start = lowering.commands.len();
        for group in model.groups_of(state).iter().filter(|group| !shared.contains_key(&group.event)) {
            lowering.group(group, &receivers)?;
        }
        ranges.push(start..lowering.commands.len());
    }
    for (event, (is_broadcast, groups)) in shared {
        lowering.joint_event(event, is_broadcast, &groups)?;
    }
    let Lowering { commands, joints, .. } = lowering;
    for (state, commands) in model.states.iter_mut().zip(ranges) {
        state.commands = commands;
    }
    if commands.iter().any(|command| !command.is_simple) {
        model.fault_variable = Some(model.variables.len());
        model.variables.push(Variable::internal(
            "fault".into(),
            Role::Fault,
            Interval::point(0),
            model.init_span,
        ));
    }
    (model.commands, model.joints) = (commands, joints);
    Ok(())
}

/// For each joint event that several machines have, whether it is a broadcast, and its groups.
fn shared_events(model: &Model) -> BTreeMap<EventId, (bool, Vec<&Group>)> {
    let declared = model
        .joint_events
        .iter()
        .filter_map(|joint| Some((joint.event.id?, (joint.is_broadcast, Vec::new()))));
    let mut shared = BTreeMap::from_iter(declared);
    for group in &model.groups {
        if let Some((_, groups)) = shared.get_mut(&group.event) {
            groups.push(group);
        }
    }
    let machine = |group: &Group| model.states[group.from].machine;
    shared.retain(|_, (_, groups)| groups.iter().any(|group| machine(group) != machine(groups[0])));
    shared
}

/// For each channel, the transitions that receive from it, each with its group.
type Receivers<'a> = Vec<Vec<(&'a Group, TransitionId)>>;

fn receivers(model: &Model) -> Receivers<'_> {
    let mut receivers = vec![Vec::new(); model.channels.len()];
    for group in &model.groups {
        for id in group.transitions() {
            if let Some(receive) = &model.transitions[id].receive {
                receivers[receive.channel].push((group, id));
            }
        }
    }
    receivers
}

/// The channel with capacity 0 on which a transition sends.
fn handshake_channel(model: &Model, transition: &Transition) -> Option<ChannelId> {
    transition.channels_sent_on().next().filter(|&channel| model.channels[channel].capacity == 0)
}

struct Lowering<'a> {
    model: &'a Model,
    commands: Vec<Command>,
    joints: Vec<Joint>,
    budget: Budget,
    /// What is left of the work that taking out the inputs may do.
    input_work: u64,
}

impl Lowering<'_> {
    fn group(&mut self, group: &Group, receivers: &Receivers) -> Result<(), ParseError> {
        let model = self.model;
        let receives = model.receives(group);
        // The defaults share one condition, since a group may have thousands of both them and guards.
        let mut otherwise = None;
        for id in group.transitions() {
            let transition = &model.transitions[id];
            if let Some(channel) = handshake_channel(model, transition) {
                self.handshakes(group, id, &receivers[channel])?;
            } else if receives || transition.channels_sent_on().next().is_some() {
                // A receive on a channel with capacity 0 has no way of its own: its senders have it.
                for way in ways(model, group, transition, None, &mut self.budget)? {
                    let condition = self.without_inputs(Guard::All(way.conditions), group)?;
                    self.add((id, None), condition.into(), [way.receiving, way.updates].concat(), false)?;
                }
            } else {
                let condition = match transition.condition() {
                    Some(guard) => Arc::new(guard.clone()),
                    None => otherwise.get_or_insert_with(|| Arc::new(no_guard_holds(model, group))).clone(),
                };
                self.add((id, None), condition, transition.statements.clone(), false)?;
            }
        }
        Ok(())
    }

    /// Pairs a send on a channel with capacity 0 with each receive of another machine.
    fn handshakes(
        &mut self,
        group: &Group,
        id: TransitionId,
        receivers: &[(&Group, TransitionId)],
    ) -> Result<(), ParseError> {
        let model = self.model;
        let sender = &model.transitions[id];
        for sending in ways(model, group, sender, None, &mut self.budget)? {
            let [Statement::Send { channel, value, span, .. }, sender_updates @ ..] = &sending.updates[..]
            else {
                continue;
            };
            let message = value.replaced(&mut seeing(sender, sending.message.as_ref(), &mut self.budget));
            let handover = Some(Handover { message: &message, growth: &sending.growth });
            // The statements run after the sender's own receive.
            let value = as_before_taking(model, value, &sending.receiving);
            let send =
                Statement::Send { channel: *channel, value: value.clone(), is_lost: false, span: *span };
            let size = message.size()
                + sender_updates.len()
                + sending.conditions.iter().map(Guard::size).sum::<usize>();
            for &(receiving_group, receiver_id) in receivers {
                let receiver = &model.transitions[receiver_id];
                self.budget.spend(1, sender.span)?;
                if model.states[receiver.from].machine == model.states[sender.from].machine {
                    continue;
                }
                for receiving in ways(model, receiving_group, receiver, handover, &mut self.budget)? {
                    self.budget.spend(size, sender.span)?;
                    let is_ready = vec![Guard::Compare(model.in_state(receiver.from))];
                    let condition =
                        Guard::All([is_ready, sending.conditions.clone(), receiving.conditions].concat());
                    let statements = [
                        sending.receiving.clone(),
                        vec![send.clone()],
                        receiving_statements(receiver, &value),
                        receiving.updates,
                        regions::moves(model, receiver),
                        sender_updates.to_vec(),
                    ];
                    let condition = self.without_inputs(condition, group)?;
                    self.add((id, Some(receiver_id)), condition.into(), statements.concat(), false)?;
                }
            }
        }
        Ok(())
    }

    fn joint_event(
        &mut self,
        event: EventId,
        is_broadcast: bool,
        groups: &[&Group],
    ) -> Result<(), ParseError> {
        let model = self.model;
        let mut by_machine: BTreeMap<MachineId, Vec<&Group>> = BTreeMap::new();
        for &group in groups {
            by_machine.entry(model.states[group.from].machine).or_default().push(group);
        }
        let order = regions::asking_order(model);
        for case in shared_input_cases(model, groups)? {
            let first = self.commands.len();
            let mut participants = Vec::new();
            for (machine, groups) in order.iter().filter_map(|machine| by_machine.get_key_value(machine)) {
                let offers = groups.iter().map(|group| self.offer(group, &case)).collect::<Result<_, _>>()?;
                participants.push(Participant { machine: *machine, offers });
            }
            let commands = &self.commands[first..];
            self.joints.push(Joint {
                event,
                is_broadcast,
                participants,
                may_fail: commands.iter().any(|command| command.condition.has_expression()),
                may_conflict: commands.iter().any(|command| command.moved_machines(model).nth(1).is_some()),
            });
        }
        Ok(())
    }

    /// The commands of one group of a joint event, for one case of the shared inputs.
    fn offer(&mut self, group: &Group, case: &BTreeMap<VariableId, Interval>) -> Result<Offer, ParseError> {
        let (model, first) = (self.model, self.commands.len());
        let mut conditions = Vec::new();
        for id in group.transitions() {
            for way in ways(model, group, &model.transitions[id], None, &mut self.budget)? {
                let condition =
                    match Guard::All(way.conditions).simplified(&|input| case.get(&input).copied()) {
                        Ok(condition) => condition,
                        Err(true) => Guard::TRUE,
                        Err(false) => continue,
                    };
                conditions.push(condition.clone());
                let condition = self.without_inputs(condition, group)?;
                self.add((id, None), condition.into(), [way.receiving, way.updates].concat(), true)?;
            }
        }
        let none_fires = Guard::Any(conditions).negated();
        let refusal = match inputs::first_input(model, &none_fires) {
            Some(_) => Some(self.without_inputs(none_fires, group)?),
            None => None,
        };
        Ok(Offer { state: group.from, commands: first..self.commands.len(), refusal })
    }

    fn without_inputs(&mut self, condition: Guard, group: &Group) -> Result<Guard, ParseError> {
        if inputs::first_input(self.model, &condition).is_none() {
            return Ok(condition);
        }
        inputs::for_some_inputs(self.model, &condition, &mut self.input_work)
            .ok_or_else(|| inputs::too_many_ways(self.model, group))
    }

    /// Adds a command, which ends with the move of its transition.
    fn add(
        &mut self,
        (transition, receiver): (TransitionId, Option<TransitionId>),
        condition: Arc<Guard>,
        mut written: Vec<Statement>,
        is_joint: bool,
    ) -> Result<(), ParseError> {
        let moves = regions::moves(self.model, &self.model.transitions[transition]);
        self.budget.spend(moves.len(), self.model.transitions[transition].span)?;
        written.extend(moves);
        let mut statements = Vec::new();
        for run in written.chunk_by(|one, other| one.as_update().is_some() && other.as_update().is_some()) {
            if run[0].as_update().is_some() {
                statements.extend(
                    effects_of(run.iter().filter_map(Statement::as_update))
                        .into_iter()
                        .map(Statement::Update),
                );
            } else {
                statements.extend_from_slice(run);
            }
        }
        let is_simple = !self.model.is_system
            || (!is_joint
                && !condition.has_expression()
                && statements.iter().all(|statement| statement.as_update().is_some()));
        self.commands.push(Command { transition, receiver, condition, statements, is_simple });
        Ok(())
    }
}

/// The last guard comes first, since the order of the tests decides which of several shortest runs is reported.
fn no_guard_holds(model: &Model, group: &Group) -> Guard {
    match &group.otherwise {
        Some(guard) => guard.clone(),
        None => Guard::All(model.guards(group).rev().map(|guard| guard.clone().negated()).collect()),
    }
}

/// Each combination of values for the inputs that more than one machine reads in these groups.
fn shared_input_cases(
    model: &Model,
    groups: &[&Group],
) -> Result<Vec<BTreeMap<VariableId, Interval>>, ParseError> {
    let mut readers: BTreeMap<VariableId, BTreeSet<MachineId>> = BTreeMap::new();
    for &group in groups {
        for variable in model.variables_read(std::slice::from_ref(group)) {
            if model.variables[variable].is_input {
                readers.entry(variable).or_default().insert(model.states[group.from].machine);
            }
        }
    }
    let all_guards = Guard::All(groups.iter().flat_map(|group| model.guards(group)).cloned().collect());
    let mut cases = vec![BTreeMap::new()];
    for (input, _) in readers.into_iter().filter(|(_, machines)| machines.len() > 1) {
        let classes = inputs::classes(model, &all_guards, input, inputs::MAX_VALUES_TRIED)
            .filter(|classes| classes.len() * cases.len() <= MAX_SHARED_CASES)
            .ok_or_else(|| inputs::too_many_ways(model, groups[0]))?;
        let mut longer = Vec::new();
        for case in &cases {
            for &class in &classes {
                let mut case = case.clone();
                case.insert(input, class);
                longer.push(case);
            }
        }
        cases = longer;
    }
    Ok(cases)
}
