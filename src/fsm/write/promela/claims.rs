//! Each `leads-to` as a never claim, which accepts the fair runs that wait for ever.
//!
//! As premises of an LTL formula, fairness constraints would give an automaton of exponential size. Here a counter
//! goes round them, and a run is accepted if it goes round for ever. The counter passes a constraint when a step serves
//! it, or when nothing is owed: a weak one is not enabled, or the claim guesses that a strong one never will be again,
//! or that a channel will never again lose or repeat. A wrong guess blocks the claim. At a dead end nothing is owed,
//! and SPIN repeats the last state for ever, so a dead end is accepted too.
//!
//! The counter stands still until a claim starts it, so it adds no states to a search without one.

use super::joined;
use super::names::comment;
use super::system::{MAX_PROCESSES, Writer};
use crate::fsm::commands::Command;
use crate::fsm::fairness::Fairness;
use crate::fsm::model::{Condition, Model, Rule};
use crate::fsm::write::export::describe_fairness;
use crate::source::ParseError;

/// The counter is a byte.
const MAX_CONSTRAINTS: usize = 255;

/// The positions of the invariants that get a claim.
pub(super) fn claimed(model: &Model) -> Vec<usize> {
    if model.fairness.len() > MAX_CONSTRAINTS {
        return Vec::new();
    }
    let is_leads_to = |&number: &usize| matches!(model.invariants[number].rule, Rule::LeadsTo { .. });
    let room = MAX_PROCESSES.saturating_sub(model.machines.len());
    (0..model.invariants.len()).filter(is_leads_to).take(room).collect()
}

/// Why some `leads-to` has no claim.
pub(super) fn why_unclaimed(model: &Model) -> String {
    if model.fairness.len() > MAX_CONSTRAINTS {
        format!("`fair` comes to more than {MAX_CONSTRAINTS} constraints")
    } else {
        format!("it has room for only {MAX_PROCESSES} machines and claims")
    }
}

impl Writer<'_> {
    /// The statements with which a command tells the claim what it has done.
    pub(super) fn fairness_notes(&self, command: &Command) -> Vec<String> {
        let note = |(number, fairness): (usize, &Fairness)| {
            let is_served = fairness.subject.is_served_by(self.model, command)?;
            Some(format!("{}({number})", if is_served { "serve" } else { "neglect" }))
        };
        self.fairness.iter().enumerate().filter_map(note).collect()
    }

    pub(super) fn fairness_declarations(&self) -> Result<String, ParseError> {
        let count = self.fairness.len();
        if count == 0 {
            return Ok(String::new());
        }
        let mut lines = vec![format!(
            "/* Fairness. A never claim sends `awaited` round the constraints, and accepts a run in which it goes round for ever.
   It may excuse a strong constraint that is never enabled again, or a channel that never loses or repeats again. */
byte awaited = {count};
byte excused[{count}];
bit neglected;
#define serve(constraint) awaited = (awaited == constraint -> constraint + 1 : awaited)
#define neglect(constraint) neglected = (neglected || excused[constraint])"
        )];
        let (mut may_pass, mut needs_excuse, mut excuses_hold) =
            (Vec::new(), Vec::new(), vec!["!neglected".to_owned()]);
        for (number, (fairness, is_enabled)) in
            self.fairness.iter().zip(self.enabling_conditions()?).enumerate()
        {
            let (is_awaited, what) =
                (format!("awaited == {number}"), describe_fairness(self.model, fairness));
            lines.push(comment(&format!("{number}: {what}")));
            if fairness.subject.is_channel() {
                may_pass.push(is_awaited.clone());
                needs_excuse.push(is_awaited);
                continue;
            }
            lines.push(format!("#define ENABLED_{number} ({is_enabled})"));
            may_pass.push(format!("({is_awaited} && !ENABLED_{number})"));
            if fairness.is_strong {
                needs_excuse.push(is_awaited);
                excuses_hold.push(format!("!(excused[{number}] && ENABLED_{number})"));
            }
        }
        lines.push(format!("#define MAY_PASS ({})", joined(may_pass, false)));
        lines.push(format!("#define NEEDS_EXCUSE ({})", joined(needs_excuse, false)));
        lines.push(format!("#define EXCUSES_HOLD ({})", joined(excuses_hold, true)));
        Ok(lines.join("\n"))
    }

    /// For each constraint on a machine or an event, the condition that some step would serve it.
    fn enabling_conditions(&self) -> Result<Vec<String>, ParseError> {
        let model = self.model;
        let serves = |fairness: &Fairness, command: &Command| {
            !fairness.subject.is_channel() && fairness.subject.is_served_by(model, command).is_some()
        };
        let mut ways = vec![Vec::new(); self.fairness.len()];
        for command in model.states.iter().flat_map(|state| &model.commands[state.commands.clone()]) {
            for (fairness, ways) in self.fairness.iter().zip(&mut ways) {
                if serves(fairness, command) {
                    ways.push(self.is_enabled(command)?);
                }
            }
        }
        for joint in &model.joints {
            let parties = self.parties(joint)?;
            for (fairness, ways) in self.fairness.iter().zip(&mut ways) {
                if let Some(way) =
                    self.joint_can_run(joint, &parties, &|id| serves(fairness, &model.commands[id]))?
                {
                    ways.push(self.counted(way, fairness.span)?);
                }
            }
        }
        Ok(ways.into_iter().map(|ways| joined(ways, false)).collect())
    }

    pub(super) fn claims(&self) -> Result<Vec<String>, ParseError> {
        let mut claims = Vec::new();
        for number in claimed(self.model) {
            let invariant = &self.model.invariants[number];
            let Rule::LeadsTo { from, to } = &invariant.rule else { continue };
            let written = |condition: &Condition| {
                self.guard(&condition.guard, invariant.span).map(|term| joined(term.holds(), true))
            };
            let copy = invariant.copy.map(|copy| format!(" for {}", self.model.machines[copy].name));
            let lines = [
                format!("#define FROM_{number} ({})", written(from)?),
                format!("#define TO_{number} ({})", written(to)?),
                format!(
                    "never leads_to_{number} {{ {}",
                    comment(&format!("{}{}", invariant.id, copy.unwrap_or_default()))
                ),
                format!("  /* The runs that break [] (FROM_{number} -> <> TO_{number}) */"),
                format!("  do\n  :: true\n  :: FROM_{number} && !TO_{number} -> break\n  od;"),
                self.waiting(&format!("!TO_{number}")),
                "}".to_owned(),
            ];
            claims.push(self.counted(lines.join("\n"), invariant.span)?);
        }
        Ok(claims)
    }

    /// The part of a claim that accepts the fair runs in which a condition holds from here on.
    fn waiting(&self, condition: &str) -> String {
        if self.fairness.is_empty() {
            return format!("accept_waiting:\n  do\n  :: {condition}\n  od");
        }
        let (count, waits) = (self.fairness.len(), format!("{condition} && EXCUSES_HOLD"));
        format!(
            "accept_round:
  atomic {{ {waits} -> awaited = 0 }};
  do
  :: {waits} && awaited < {count}
  :: atomic {{ {waits} && MAY_PASS -> excused[awaited] = NEEDS_EXCUSE; awaited++ }}
  :: {waits} && awaited == {count} -> goto accept_round
  od"
        )
    }
}
