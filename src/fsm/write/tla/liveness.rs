//! `leads-to` and fairness.
//!
//! TLA+ knows a step only by the states before and after it. It cannot tell a step that changes nothing from standing
//! still, nor a lost message from one that was never sent. Where that matters, `beat` and `wasted` record it. They are
//! not among `vars`, which is the view of the search for safety, so they add no states to that.

use super::actions::{Action, Source, picks_any};
use super::text::{comment, disjunction, string};
use super::updates::Conjuncts;
use super::{Property, Writer};
use crate::fsm::commands::{Command, CommandId};
use crate::fsm::fairness::{Fairness, Subject};
use crate::fsm::model::{Model, Rule};
use crate::fsm::write::export::{Taken, describe_fairness};
use crate::source::ParseError;

/// All of it is empty in a model with no `leads-to`.
#[derive(Default)]
pub(super) struct Liveness<'a> {
    pub is_checked: bool,
    /// Some step may change nothing.
    has_beat: bool,
    /// The constraints on machines and events.
    moves: Vec<&'a Fairness>,
    /// The constraints on channels that can lose or repeat a message, each with the name of its action.
    channels: Vec<(&'a Fairness, String)>,
}

impl<'a> Liveness<'a> {
    pub(super) fn new(model: &'a Model, taken: &mut Taken) -> Self {
        if !model.invariants.iter().any(|invariant| matches!(invariant.rule, Rule::LeadsTo { .. })) {
            return Self::default();
        }
        let has_beat = model.commands.iter().any(|command| may_stay(model, command));
        let mut liveness = Self { is_checked: true, has_beat, ..Self::default() };
        for fairness in &model.fairness {
            let wastes = |command| fairness.subject.is_served_by(model, command) == Some(false);
            if !fairness.subject.is_channel() {
                liveness.moves.push(fairness);
            } else if model.commands.iter().any(wastes) {
                liveness.channels.push((fairness, taken.name("Fair", &subject_name(model, fairness))));
            }
        }
        liveness
    }

    /// Each variable that is not among `vars`, with its initial value, and what it is for.
    pub(super) fn variables(&self) -> Vec<(&str, &'static str, &'static str)> {
        let mut variables = Vec::new();
        if self.has_beat {
            variables.push((
                "beat",
                "FALSE",
                "flips in a step that changes nothing else, so that fairness sees the step",
            ));
        }
        if !self.channels.is_empty() {
            variables.push(("wasted", "{}", "the fair channels that only lost or repeated in the last step"));
        }
        variables
    }

    /// What must be added to an action for it to say what becomes of `beat`.
    pub(super) fn beat_conjunct(&self) -> &'static str {
        if self.has_beat { " /\\ Beat" } else { "" }
    }

    pub(super) fn beat_definition(&self) -> &'static str {
        if self.has_beat { "Beat == beat' = (vars' = vars /\\ ~beat)" } else { "" }
    }

    /// The tuple of all variables.
    pub(super) fn subscript(&self) -> &'static str {
        if self.variables().is_empty() { "vars" } else { "AllVars" }
    }
}

/// Whether a command may leave its machine in the state that it was in.
fn may_stay(model: &Model, command: &Command) -> bool {
    let start = model.in_state(model.transitions[command.transition].from);
    let last_move = command.updates().filter(|update| update.variable == start.variable).last();
    last_move.is_none_or(|update| update.change.apply(start.value) == start.value)
}

/// What the action of a constraint is named after.
fn subject_name(model: &Model, fairness: &Fairness) -> String {
    match &fairness.subject {
        Subject::Machine(machine) => model.machines[*machine].name.to_string(),
        Subject::Event(event, _) => model.event_name(*event).to_owned(),
        Subject::Delivery(channel) => format!("{} delivers", model.channels[*channel].name),
        Subject::Removal(channel) => format!("{} removes", model.channels[*channel].name),
    }
}

impl Writer<'_> {
    /// Adds what an action does to `wasted`.
    pub(super) fn add_waste(&self, action: &Action, conjuncts: &mut Conjuncts) {
        if self.liveness.channels.is_empty() {
            return;
        }
        let mut sets = Vec::new();
        for (fairness, name) in &self.liveness.channels {
            let wastes = |id: CommandId| self.serves(fairness, id) == Some(false);
            let set = format!("{{{}}}", string(name));
            match action.source {
                Source::Command(id) if wastes(id) => sets.push(set),
                Source::Command(_) => {}
                Source::Joint(joint) => {
                    let is_picked = picks_any(&joint.participants, &wastes);
                    sets.extend(is_picked.map(|is_picked| format!("(IF {is_picked} THEN {set} ELSE {{}})")));
                }
            }
        }
        let wasted = if sets.is_empty() { "{}".to_owned() } else { sets.join(" \\cup ") };
        conjuncts.add(&format!("wasted' = {wasted}"));
    }

    fn serves(&self, fairness: &Fairness, command: CommandId) -> Option<bool> {
        fairness.subject.is_served_by(self.model, &self.model.commands[command])
    }

    /// The definitions of the actions that must be taken, and the conjuncts of the specification that say so.
    pub(super) fn fairness(
        &self,
        actions: &[Action],
        taken: &mut Taken,
    ) -> Result<(Vec<String>, Vec<String>), ParseError> {
        let (model, liveness, all) = (self.model, &self.liveness, self.liveness.subscript());
        let (mut definitions, mut conjuncts) = (Vec::new(), Vec::new());
        if !liveness.is_checked {
            return Ok((definitions, conjuncts));
        }
        conjuncts.push(format!("WF_{all}(Next)  \\* A run stops only where it has no step."));
        let moves = liveness
            .moves
            .iter()
            .map(|&fairness| (fairness, taken.name("Fair", &subject_name(model, fairness))));
        for (fairness, name) in moves.chain(liveness.channels.iter().cloned()) {
            let serving = actions
                .iter()
                .filter_map(|action| action.running(&|id| self.serves(fairness, id) == Some(true)));
            let definition = disjunction(&name, &Vec::from_iter(serving));
            let text = format!("{}\n{definition}", comment(&describe_fairness(model, fairness)));
            definitions.push(self.counted(text, fairness.span)?);
            let step = self.whole_step(&name);
            conjuncts.push(if fairness.subject.is_channel() {
                format!("([]<><<{} \\in wasted'>>_{all}) => []<><<{step}>>_{all}", string(&name))
            } else {
                format!("{}_{all}({step})", if fairness.is_strong { "SF" } else { "WF" })
            });
        }
        Ok((definitions, conjuncts))
    }

    /// What follows a step out of the bounds is unknown, and so breaks no `leads-to`.
    pub(super) fn leads_to(&self, taken: &mut Taken) -> Result<Vec<Property>, ParseError> {
        let mut properties = Vec::new();
        for invariant in &self.model.invariants {
            let Rule::LeadsTo { from, to } = &invariant.rule else { continue };
            let from = self.state_predicate(&from.guard, invariant.span)?;
            let mut to = self.state_predicate(&to.guard, invariant.span)?;
            if self.has_bounds {
                to = format!("({to}) \\/ ~InBounds");
            }
            let name = taken.name("Live", &invariant.id);
            let text = format!("{}\n{name} == ({from}) ~> ({to})", comment(&self.title(invariant)));
            properties.push(Property { name, text: self.counted(text, invariant.span)? });
        }
        Ok(properties)
    }
}
