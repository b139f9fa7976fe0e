//! What the machines of a joint step can choose from.
//!
//! Each machine chooses by itself, so the text grows with the sum of their commands, and not with the product. But a
//! step of SPIN's cannot be called off once it has started. So where the choice of one machine decides whether that
//! of another can be carried out, those machines are one party, whose combinations are spelt out.

use std::collections::{BTreeMap, BTreeSet};

use super::steps::MAX_STATEMENTS;
use super::system::Writer;
use super::{joined, too_long};
use crate::fsm::commands::{Command, CommandId, Joint, Participant};
use crate::fsm::model::{ChannelId, Model, Statement};
use crate::fsm::write::export::{conflict, span_of};
use crate::source::ParseError;
use crate::util::sort::Sort;
use crate::util::wording::thousands;

const MAX_COMBINATIONS: usize = 4096;

/// One machine, or several that must choose together.
pub(super) struct Party {
    pub alternatives: Vec<Alternative>,
    /// In a broadcast, the condition that the party takes no command.
    pub stays_out: Option<String>,
    /// Inputs may keep it out even where it has an alternative.
    pub may_refuse: bool,
    /// Whatever the configuration, it has an alternative or stays out.
    pub is_always_ready: bool,
}

pub(super) struct Alternative {
    pub condition: String,
    /// At least one, each with the position of its machine among the participants.
    pub commands: Vec<(usize, CommandId)>,
}

/// The conditions of some parties' choices, and the commands that they come to.
type Combination<'a> = (Vec<&'a str>, Vec<(usize, CommandId)>);

impl Party {
    /// The condition that it can take some command.
    pub(super) fn can_move(&self) -> String {
        joined(self.alternatives.iter().map(|alternative| alternative.condition.clone()), false)
    }

    /// The condition that it stays out, or takes an alternative that passes a test.
    pub(super) fn can_choose(&self, is_allowed: impl Fn(&Alternative) -> bool) -> String {
        let allowed = self.alternatives.iter().filter(|alternative| is_allowed(alternative));
        joined(allowed.map(|alternative| alternative.condition.clone()).chain(self.stays_out.clone()), false)
    }
}

impl Writer<'_> {
    /// Parties of one machine come in the order in which they are asked.
    pub(super) fn parties(&self, joint: &Joint) -> Result<Vec<Party>, ParseError> {
        if joint.commands().count() > MAX_STATEMENTS {
            return Err(too_long(span_of(self.model, joint)));
        }
        let entangled = self.entangled(joint);
        let (mut together, mut parties) = (Vec::new(), Vec::new());
        for (position, participant) in joint.participants.iter().enumerate() {
            let party = self.party_of(joint, position, participant)?;
            if entangled.contains(&position) { together.push(party) } else { parties.push(party) }
        }
        if !together.is_empty() {
            parties.push(self.combined(joint, &together)?);
        }
        Ok(parties)
    }

    /// The positions of the participants that must choose together.
    fn entangled(&self, joint: &Joint) -> Vec<usize> {
        let model = self.model;
        let commands_of =
            |position: usize| joint.participants[position].commands().map(|id| &model.commands[id]);
        let all = 0..joint.participants.len();
        // Two machines that send on one channel may overfill it together.
        let mut senders: BTreeMap<ChannelId, BTreeSet<usize>> = BTreeMap::new();
        for position in all.clone() {
            for (channel, _) in commands_of(position).flat_map(traffic).filter(|&(_, change)| change > 0) {
                senders.entry(channel).or_default().insert(position);
            }
        }
        senders.retain(|_, senders| senders.len() > 1);
        // A conflict may drop a command, and with it a send.
        if joint.may_conflict && !senders.is_empty() {
            return all.collect();
        }
        let uses_such_a_channel = |&position: &usize| {
            commands_of(position).flat_map(traffic).any(|(channel, _)| senders.contains_key(&channel))
        };
        all.filter(uses_such_a_channel).collect()
    }

    fn party_of(
        &self,
        joint: &Joint,
        position: usize,
        participant: &Participant,
    ) -> Result<Party, ParseError> {
        let mut alternatives = Vec::new();
        for command in participant.commands() {
            let condition = self.is_enabled(&self.model.commands[command])?;
            alternatives.push(Alternative { condition, commands: vec![(position, command)] });
        }
        let mut party =
            Party { alternatives, stays_out: None, may_refuse: false, is_always_ready: joint.is_broadcast };
        if joint.is_broadcast {
            let mut reasons = vec![format!("!({})", party.can_move())];
            for offer in &participant.offers {
                let Some(refusal) = &offer.refusal else { continue };
                let mut conditions = vec![self.is_in(offer.state)];
                conditions.extend(self.guard(refusal, span_of(self.model, joint))?.holds());
                reasons.push(joined(conditions, true));
                party.may_refuse = true;
            }
            party.stays_out = Some(joined(reasons, false));
        }
        Ok(party)
    }

    /// One party in place of several, with an alternative for each of their combinations.
    fn combined(&self, joint: &Joint, parties: &[Party]) -> Result<Party, ParseError> {
        let (model, span) = (self.model, span_of(self.model, joint));
        let mut combinations: Vec<Combination> = vec![Default::default()];
        for party in parties {
            let mut longer = Vec::new();
            for (conditions, commands) in &combinations {
                for alternative in &party.alternatives {
                    let (position, command) = alternative.commands[0];
                    let mut commands = commands.clone();
                    if !commands.iter().any(|&(_, earlier)| conflict(model, earlier, command)) {
                        commands.push((position, command));
                    }
                    longer.push(([conditions, &[&*alternative.condition][..]].concat(), commands));
                }
                if let Some(stays_out) = &party.stays_out {
                    longer.push(([conditions, &[&**stays_out][..]].concat(), commands.clone()));
                }
                if longer.len() > MAX_COMBINATIONS {
                    return Err(too_many_combinations(model, joint));
                }
            }
            combinations = longer;
        }
        let may_refuse = parties.iter().any(|party| party.may_refuse);
        let mut combined =
            Party { alternatives: Vec::new(), stays_out: None, may_refuse, is_always_ready: false };
        for (conditions, commands) in combinations {
            let conditions = conditions.into_iter().map(str::to_owned).chain(self.has_room(&commands));
            let condition = self.counted(joined(conditions, true), span)?;
            if commands.is_empty() {
                combined.stays_out = Some(condition);
            } else {
                combined.alternatives.push(Alternative { condition, commands });
            }
        }
        Ok(combined)
    }

    /// The conditions that no channel overflows while these commands run, in the order of their machines.
    fn has_room(&self, commands: &[(usize, CommandId)]) -> Vec<String> {
        let mut commands = Vec::from_iter(commands.iter().map(|&(_, id)| &self.model.commands[id]));
        commands.order_by_key(|command| self.model.transitions[command.transition].from);
        let (mut growth, mut peaks) = (BTreeMap::new(), BTreeMap::new());
        for (channel, change) in commands.into_iter().flat_map(traffic) {
            let grown: &mut i64 = growth.entry(channel).or_default();
            *grown += change;
            let peak: &mut i64 = peaks.entry(channel).or_default();
            *peak = (*grown).max(*peak);
        }
        let has_room = |(id, peak): (ChannelId, i64)| {
            let channel = &self.model.channels[id];
            format!("{} + {peak} <= {}", self.names.variables[channel.length], channel.capacity)
        };
        peaks.into_iter().filter(|&(_, peak)| peak > 0).map(has_room).collect()
    }
}

/// Each change that a command makes to the length of a channel, in order.
fn traffic(command: &Command) -> impl Iterator<Item = (ChannelId, i64)> {
    command.statements.iter().filter_map(|statement| match *statement {
        Statement::Send { channel, is_lost: false, .. } => Some((channel, 1)),
        Statement::Take { channel, is_left_in_place: false, .. } => Some((channel, -1)),
        _ => None,
    })
}

fn too_many_combinations(model: &Model, joint: &Joint) -> ParseError {
    let message = format!(
        "the machines that take {} depend on each other's choices, and SPIN would need more than {} combinations of them",
        model.quote_event(joint.event),
        thousands(MAX_COMBINATIONS as u64)
    );
    let help = "Have fewer of them send on the same channel on this event.";
    ParseError::new(span_of(model, joint), message, help)
}
