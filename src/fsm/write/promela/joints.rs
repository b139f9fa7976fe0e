//! A joint step as one atomic sequence: each machine picks a command, and then all that were picked are run.

use super::alternatives::{Alternative, Party};
use super::joined;
use super::names::comment;
use super::steps::Step;
use super::system::Writer;
use crate::fsm::commands::{CommandId, Joint};
use crate::fsm::model::NO_EVENT;
use crate::fsm::write::export::{conflict, span_of};
use crate::source::ParseError;
use crate::util::sort::Sort;

/// What `pick` holds for a command of the participant at a position.
fn number_of(joint: &Joint, (position, command): (usize, CommandId)) -> usize {
    1 + joint.participants[position].commands().take_while(|&other| other != command).count()
}

/// The conditions that no party holds the step up.
fn are_ready(parties: &[Party]) -> Vec<String> {
    parties.iter().filter(|party| !party.is_always_ready).map(|party| party.can_choose(|_| true)).collect()
}

impl Writer<'_> {
    /// The options of a process's loop for one joint.
    pub(super) fn joint_options(&self, joint: &Joint) -> Result<Vec<String>, ParseError> {
        let (model, span, parties) = (self.model, span_of(self.model, joint), self.parties(joint)?);
        let mut conditions = are_ready(&parties);
        if joint.is_broadcast {
            conditions.push(joined(parties.iter().map(Party::can_move), false));
        }
        let kind = if joint.is_broadcast { "broadcast" } else { "rendezvous" };
        let mut lines = vec![
            format!("  {}", comment(&format!("The {kind} {}", model.event_name(joint.event)))),
            format!("  :: atomic {{ {} ->", conditions.join(" && ")),
        ];
        // A party that has no alternative has nothing to pick.
        for position in (0..parties.len()).filter(|&position| !parties[position].alternatives.is_empty()) {
            lines.push(self.counted(self.picking(joint, &parties, position), span)?);
        }
        lines.push(self.counted(self.running(joint)?, span)?);
        lines.push("     }".to_owned());
        let mut options = self.guard_faults(joint)?;
        options.push(lines.join("\n"));
        Ok(options)
    }

    /// A guard that has a fault is an error even if the other machines are not ready.
    fn guard_faults(&self, joint: &Joint) -> Result<Vec<String>, ParseError> {
        let mut options = Vec::new();
        for command in joint.commands().map(|id| &self.model.commands[id]) {
            let transition = &self.model.transitions[command.transition];
            let has_value = self.guard(&command.condition, transition.guard_span)?.requirements.join(" && ");
            if !has_value.is_empty() {
                let (description, is_in) = (self.description(command), self.is_in(transition.from));
                options.push(format!(
                    "  {description}\n  :: d_step {{ {is_in} && !({has_value}) -> assert({has_value}) }}"
                ));
            }
        }
        Ok(options)
    }

    /// The choice of the party at a position.
    fn picking(&self, joint: &Joint, parties: &[Party], position: usize) -> String {
        let (earlier, party, later) = (&parties[..position], &parties[position], &parties[position + 1..]);
        let mut lines = vec!["if".to_owned()];
        for alternative in &party.alternatives {
            let rivals = earlier.iter().flat_map(|party| &party.alternatives);
            let rivals = rivals
                .filter(|rival| self.excludes(joint, rival, alternative))
                .map(|rival| rival.commands[0]);
            let is_dropped = Vec::from_iter(
                rivals.map(|rival| format!("pick[{}] == {}", rival.0, number_of(joint, rival))),
            );
            let picks = alternative.commands.iter().map(|&command| {
                let (position, number) = (command.0, number_of(joint, command));
                if is_dropped.is_empty() {
                    format!("pick[{position}] = {number}")
                } else {
                    format!("pick[{position}] = ({} -> 0 : {number})", is_dropped.join(" || "))
                }
            });
            lines.push(format!(":: {} -> {}", alternative.condition, Vec::from_iter(picks).join("; ")));
        }
        if let Some(stays_out) = &party.stays_out {
            let mut conditions = vec![stays_out.clone()];
            if party.may_refuse {
                // It is no step if all stay out.
                let has_picked =
                    (0..joint.participants.len()).map(|position| format!("pick[{position}] != 0"));
                conditions.push(joined(has_picked.chain(later.iter().map(Party::can_move)), false));
            }
            lines.push(format!(":: {}", conditions.join(" && ")));
        }
        lines.push("fi;".to_owned());
        Vec::from_iter(lines.iter().map(|line| format!("       {line}"))).join("\n")
    }

    /// Whether the alternative of a later party is dropped after that of an earlier one.
    fn excludes(&self, joint: &Joint, earlier: &Alternative, later: &Alternative) -> bool {
        // A joint that may have conflicts is either one party, or has only parties of one machine.
        joint.may_conflict && conflict(self.model, earlier.commands[0].1, later.commands[0].1)
    }

    /// Runs the commands that were picked, in the order of their machines.
    fn running(&self, joint: &Joint) -> Result<String, ParseError> {
        let mut participants = Vec::from_iter(joint.participants.iter().enumerate());
        participants.order_by_key(|(_, participant)| participant.machine);
        let mut step = Step::new(self, joint.commands());
        let (mut lines, mut last) = (Vec::new(), Vec::new());
        for (position, participant) in participants {
            lines.push("if".to_owned());
            for (command, number) in participant.commands().map(|id| &self.model.commands[id]).zip(1..) {
                lines.push(self.description(command));
                lines.push(format!(
                    ":: pick[{position}] == {number} -> {}",
                    step.command(command)?.join("; ")
                ));
            }
            lines.extend([":: else -> skip".to_owned(), "fi;".to_owned()]);
            last.push(format!("pick[{position}] = 0"));
        }
        last.extend(step.finish([joint.event, NO_EVENT], span_of(self.model, joint))?);
        lines.push(last.join("; "));
        Ok(format!("       d_step {{\n         {}\n       }}", lines.join("\n         ")))
    }

    /// The condition that a joint has a step in which one of some commands is run. `None` if it has none of them.
    pub(super) fn joint_can_run(
        &self,
        joint: &Joint,
        parties: &[Party],
        is_wanted: &dyn Fn(CommandId) -> bool,
    ) -> Result<Option<String>, ParseError> {
        let mut ways = Vec::new();
        for (position, party) in parties.iter().enumerate() {
            let has_one =
                |alternative: &&Alternative| alternative.commands.iter().any(|&(_, id)| is_wanted(id));
            for alternative in party.alternatives.iter().filter(has_one) {
                let mut conditions = vec![alternative.condition.clone()];
                conditions.extend(self.can_survive(joint, &parties[..position], alternative)?);
                ways.push(joined(conditions, true));
            }
        }
        if ways.is_empty() {
            return Ok(None);
        }
        Ok(Some(joined([joined(ways, false)].into_iter().chain(are_ready(parties)), true)))
    }

    /// The conditions that the earlier parties can choose so that an alternative is not dropped. Each must keep out of
    /// its way, or be dropped itself by a still earlier one that does.
    fn can_survive(
        &self,
        joint: &Joint,
        earlier: &[Party],
        wanted: &Alternative,
    ) -> Result<Vec<String>, ParseError> {
        let is_harmless = |other: &Alternative| !self.excludes(joint, other, wanted);
        let (mut conditions, mut harmless) = (Vec::new(), Vec::new());
        for party in earlier {
            let (own_harmless, rivals): (Vec<_>, Vec<_>) =
                party.alternatives.iter().partition(|other| is_harmless(other));
            if !rivals.is_empty() {
                let mut ways = vec![party.can_choose(is_harmless)];
                for rival in rivals {
                    let dropping =
                        harmless.iter().filter(|other: &&&Alternative| self.excludes(joint, other, rival));
                    let dropping = Vec::from_iter(dropping.map(|other| other.condition.clone()));
                    if !dropping.is_empty() {
                        ways.push(format!("({} && {})", rival.condition, joined(dropping, false)));
                    }
                }
                conditions.push(self.counted(joined(ways, false), span_of(self.model, joint))?);
            }
            harmless.extend(own_harmless);
        }
        Ok(conditions)
    }
}
