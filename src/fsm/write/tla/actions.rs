//! The actions: one for each command that is a step by itself, and one for each joint step.

use super::terms::Precedence;
use super::text::{comment, with_commas};
use super::updates::{Branch, Conjuncts};
use super::{Writer, too_long};
use crate::fsm::commands::{Command, CommandId, Joint, Move, Participant};
use crate::fsm::guard::Guard;
use crate::fsm::model::{EventId, Model, NO_EVENT};
use crate::fsm::write::export::{Taken, conflict, describe_command, span_of};
use crate::source::{ParseError, Span};
use crate::util::sort::Sort;

/// The commands of a joint step are compared in pairs.
const MAX_JOINT_COMMANDS: usize = 2000;
/// A larger guard may have so many disjunctions that TLC should not try each combination of their sides.
const MAX_BRANCHING_SIZE: usize = 8;

pub(super) struct Action<'a> {
    pub name: String,
    pub source: Source<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Command(CommandId),
    Joint(&'a Joint),
}

impl Action<'_> {
    pub(super) fn events(&self, model: &Model) -> [EventId; 2] {
        match self.source {
            Source::Command(id) => model.events_of(Move::of(id)),
            Source::Joint(joint) => [joint.event, NO_EVENT],
        }
    }

    /// The steps of this action that run a command which passes a test, as a formula. `None` if there are none.
    pub(super) fn running(&self, is_wanted: &dyn Fn(CommandId) -> bool) -> Option<String> {
        let name = &self.name;
        match self.source {
            Source::Command(id) if is_wanted(id) => Some(name.clone()),
            Source::Command(_) => None,
            Source::Joint(joint) => {
                let is_picked = picks_any(&joint.participants, is_wanted)?;
                Some(format!("\\E pick \\in Picks_{name} : {is_picked} /\\ With_{name}(pick)"))
            }
        }
    }
}

/// The condition that `pick` has a command which passes a test. `None` if these participants have no such command.
pub(super) fn picks_any(
    participants: &[Participant],
    is_wanted: &dyn Fn(CommandId) -> bool,
) -> Option<String> {
    let mut conditions = Vec::new();
    for (participant, position) in participants.iter().zip(1..) {
        let wanted = participant.commands().zip(1..).filter(|&(id, _)| is_wanted(id));
        let numbers = with_commas(wanted.map(|(_, number): (_, usize)| number.to_string()));
        if !numbers.is_empty() {
            conditions.push(format!("pick[{position}] \\in {{{numbers}}}"));
        }
    }
    match &conditions[..] {
        [] => None,
        [only] => Some(only.clone()),
        _ => Some(format!("({})", conditions.join(" \\/ "))),
    }
}

impl<'a> Writer<'a> {
    pub(super) fn actions(&self, taken: &mut Taken) -> Vec<Action<'a>> {
        let (model, mut actions) = (self.model, Vec::new());
        for id in model.states.iter().flat_map(|state| state.commands.clone()) {
            let transition = &model.transitions[model.commands[id].transition];
            let from =
                format!("{} {}", model.machine_of(transition.from).name, model.states[transition.from].id);
            let written = match transition.event {
                NO_EVENT => format!("{from} to {}", model.states[transition.to].id),
                event => format!("{from} {}", model.event_name(event)),
            };
            actions.push(Action { name: taken.name("Do", &written), source: Source::Command(id) });
        }
        for joint in &model.joints {
            let name = taken.name(kind_of(joint), model.event_name(joint.event));
            actions.push(Action { name, source: Source::Joint(joint) });
        }
        actions
    }

    pub(super) fn definition(&self, action: &Action) -> Result<String, ParseError> {
        match action.source {
            Source::Command(id) => self.single(action, id),
            Source::Joint(joint) => self.joint(action, joint),
        }
    }

    fn single(&self, action: &Action, id: CommandId) -> Result<String, ParseError> {
        let (model, command) = (self.model, &self.model.commands[id]);
        let transition = &model.transitions[command.transition];
        let mut conjuncts = Conjuncts::default();
        conjuncts.add(&self.guard(&Guard::Compare(model.in_state(transition.from)), transition.span)?.text);
        let guard = self.guard(&command.condition, transition.guard_span)?;
        // In an action TLC tries both sides of a `\/`, while in a value it stops at the first that holds.
        let needs_order = command.condition.may_fail() || command.condition.size() > MAX_BRANCHING_SIZE;
        if needs_order && guard.text.contains("\\/") {
            conjuncts.add(&format!("{} = TRUE", guard.binding(Precedence::Atom)));
        } else if guard.text != "TRUE" {
            conjuncts.add(&guard.text);
        }
        self.add_updates(&[vec![(None, command)]], &mut conjuncts, transition.span)?;
        self.add_history(action, &mut conjuncts)?;
        self.add_waste(action, &mut conjuncts);
        let text =
            format!("{}\n{} =={}", comment(&describe_command(model, command)), action.name, conjuncts.text);
        self.counted(text, transition.span)
    }

    /// Each machine picks one of its commands by its number, or 0 to stay out, and then all that were picked are run.
    fn joint(&self, action: &Action, joint: &Joint) -> Result<String, ParseError> {
        let (model, name, span) = (self.model, &action.name, span_of(self.model, joint));
        if joint.commands().count() > MAX_JOINT_COMMANDS {
            return Err(too_long(span));
        }
        let mut conjuncts = Conjuncts::default();
        if joint.is_broadcast {
            conjuncts.add("\\E K \\in DOMAIN pick : pick[K] # 0");
        }
        let mut participants = Vec::from_iter(joint.participants.iter().zip(1..));
        participants.order_by_key(|(participant, _)| participant.machine);
        let branches = |(participant, position): (&Participant, usize)| -> Vec<Branch> {
            let numbered = participant.commands().zip(1..);
            numbered
                .map(|(id, number)| (Some(format!("pick[{position}] = {number}")), &model.commands[id]))
                .collect()
        };
        self.add_updates(&Vec::from_iter(participants.into_iter().map(branches)), &mut conjuncts, span)?;
        self.add_history(action, &mut conjuncts)?;
        self.add_waste(action, &mut conjuncts);
        let lines = [
            comment(&format!("{} {}", kind_of(joint), model.event_name(joint.event))),
            "\\* Each machine picks one of its transitions by number, and they run in the order of the machines.".to_owned(),
            format!("Picks_{name} ==\n{}", self.picks(joint, span)?),
            format!("With_{name}(pick) =={}", conjuncts.text),
            format!("{name} == \\E pick \\in Picks_{name} : With_{name}(pick)"),
        ];
        self.counted(lines.join("\n"), span)
    }

    /// The set of all that the machines can pick together.
    fn picks(&self, joint: &Joint, span: Span) -> Result<String, ParseError> {
        let (mut product, mut separator) = (String::new(), "  ");
        for participant in &joint.participants {
            product += &format!("{separator}{}", self.choices(joint, participant, span)?);
            separator = " \\X\n  ";
            self.check_room_for(&product, span)?;
        }
        if !joint.may_conflict {
            return Ok(product);
        }
        let mut text =
            "  \\* A pick is dropped if it would move a machine that an earlier one moves.\n  LET Pick0 ==\n"
                .to_owned();
        text += &format!("      {}", product.replace('\n', "\n      "));
        let mut stage = 0;
        for (position, participant) in joint.participants.iter().enumerate() {
            let mut clashes = Vec::new();
            for (id, number) in participant.commands().zip(1..) {
                if let Some(rival) =
                    picks_any(&joint.participants[..position], &|other| conflict(self.model, other, id))
                {
                    clashes.push(format!("(pick[{}] = {number} /\\ {rival})", position + 1));
                }
            }
            if !clashes.is_empty() {
                let dropped = format!(
                    "IF {} THEN [pick EXCEPT ![{}] = 0] ELSE pick",
                    clashes.join(" \\/ "),
                    position + 1
                );
                text += &format!("\n      Pick{} == {{{dropped} : pick \\in Pick{stage}}}", stage + 1);
                stage += 1;
                self.check_room_for(&text, span)?;
            }
        }
        Ok(format!("{text}\n  IN Pick{stage}"))
    }

    /// The numbers that one machine can pick.
    fn choices(&self, joint: &Joint, participant: &Participant, span: Span) -> Result<String, ParseError> {
        let (model, mut lines) = (self.model, String::new());
        let count = participant.commands().count();
        for (command, number) in participant.commands().map(|id| &model.commands[id]).zip(1..) {
            let comma = if number < count { "," } else { "" };
            let description = comment(&format!("{number}: {}", describe_command(model, command)));
            lines += &format!("\n    {}{comma}  {description}", self.is_enabled(command)?);
            self.check_room_for(&lines, span)?;
        }
        if !joint.is_broadcast {
            return Ok(format!("Holding(<<{lines}\n  >>)"));
        }
        let refusals = participant.offers.iter().filter_map(|offer| {
            Some(Guard::All(vec![Guard::Compare(model.in_state(offer.state)), offer.refusal.clone()?]))
        });
        let refusal = self.guard(&Guard::Any(refusals.collect()), span)?.text;
        Ok(format!("HoldingOrNone(<<{lines}\n  >>, {refusal})"))
    }

    fn is_enabled(&self, command: &Command) -> Result<String, ParseError> {
        let transition = &self.model.transitions[command.transition];
        let is_there = Guard::Compare(self.model.in_state(transition.from));
        let guard = Guard::All(vec![is_there, Guard::clone(&command.condition)]);
        Ok(self.guard(&guard, transition.guard_span)?.text)
    }
}

fn kind_of(joint: &Joint) -> &'static str {
    if joint.is_broadcast { "Broadcast" } else { "Rendezvous" }
}
