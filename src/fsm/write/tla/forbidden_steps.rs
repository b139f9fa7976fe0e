//! `never-step`. A property of TLA+ cannot see a step that changes nothing, so each action notes in the variable
//! `forbidden` which of these invariants it breaks.

use super::Writer;
use super::actions::{Action, Source, picks_any};
use super::terms::Precedence;
use crate::fsm::commands::CommandId;
use crate::fsm::guard::{Guard, Interval};
use crate::fsm::model::{Rule, StepPattern, VariableId};
use crate::source::{ParseError, Span};

impl Writer<'_> {
    /// The sets that an action adds to `forbidden`. Each has the position of an invariant, if the step breaks it.
    pub(super) fn forbidden_by(&self, action: &Action) -> Result<Vec<String>, ParseError> {
        let mut sets = Vec::new();
        for &number in &self.history.forbidding {
            let invariant = &self.model.invariants[number];
            let Rule::NeverStep(pattern) = &invariant.rule else { continue };
            match self.conditions_to_fit(action, pattern, invariant.span)? {
                Some(conditions) if conditions.is_empty() => sets.push(format!("{{{number}}}")),
                Some(conditions) => {
                    sets.push(format!("(IF {} THEN {{{number}}} ELSE {{}})", conditions.join(" /\\ ")));
                }
                None => {}
            }
        }
        Ok(sets)
    }

    /// What must hold for a step of an action to fit a pattern. `None` if no step can.
    fn conditions_to_fit(
        &self,
        action: &Action,
        pattern: &StepPattern,
        span: Span,
    ) -> Result<Option<Vec<String>>, ParseError> {
        let (model, events) = (self.model, action.events(self.model));
        if pattern.event.as_ref().is_some_and(|event| event.id.is_none_or(|id| !events.contains(&id))) {
            return Ok(None);
        }
        let named = pattern.named_machines(model);
        let is_concerned = |id: CommandId| model.commands[id].concerns(model, &named);
        // What is known of the machines' states before and after the step settles most conditions at once.
        let (mut conditions, mut known_before, mut known_after) = (Vec::new(), Vec::new(), Vec::new());
        match action.source {
            Source::Command(id) if is_concerned(id) => {
                let start = model.in_state(model.transitions[model.commands[id].transition].from);
                known_before.push((start.variable, start.value));
                let moves =
                    model.commands[id].updates().filter(|update| update.variable < model.machines.len());
                known_after.extend(moves.map(|update| (update.variable, update.change.apply(0))));
            }
            Source::Command(_) => return Ok(None),
            Source::Joint(joint) => match picks_any(&joint.participants, &is_concerned) {
                Some(is_picked) => conditions.push(is_picked),
                None => return Ok(None),
            },
        }
        let [before, after] = before_and_after(pattern);
        for (guard, known, prime) in [(before, known_before, ""), (after, known_after, "'")] {
            let value_of = |variable: VariableId| {
                known
                    .iter()
                    .rfind(|(machine, _)| *machine == variable)
                    .map(|&(_, value)| Interval::point(value))
            };
            match guard.simplified(&value_of) {
                Ok(rest) => conditions.push(self.guard(&rest, span)?.binding(Precedence::Atom) + prime),
                Err(true) => {}
                Err(false) => return Ok(None),
            }
        }
        Ok(Some(conditions))
    }
}

/// What holds before a forbidden step, and what holds after it.
fn before_and_after(pattern: &StepPattern) -> [Guard; 2] {
    let [from, to] = [&pattern.from, &pattern.to].map(|side| side.as_ref().map(|side| side.guard.clone()));
    match (&pattern.event, from, to) {
        (None, Some(left), None) => [left.clone(), left.negated()],
        (None, None, Some(entered)) => [entered.clone().negated(), entered],
        (_, from, to) => [from.unwrap_or(Guard::TRUE), to.unwrap_or(Guard::TRUE)],
    }
}
