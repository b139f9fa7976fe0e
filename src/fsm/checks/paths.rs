//! Counter-examples: replayed on plain values, and written out within a budget.

use std::cell::Cell;

use serde_json::json;

use super::A1_UNHANDLED_EVENT;
use super::story::story;
use crate::fsm::commands::Move;
use crate::fsm::engine::host_can_give;
use crate::fsm::model::{EventId, Machine, Model, Role, Transition, VariableId};
use crate::fsm::step::{Configuration, Taken};
use crate::report::{Finding, Step};
use crate::source::Span;
use crate::util::wording::{counted, listed, quoted};

/// The most JSON that the paths of one report may come to. JavaScript cannot hold a much longer string.
const MAX_PATH_BYTES: u64 = 128 << 20;
/// The share of A1, whose paths are routine and must not crowd out those of errors.
const MAX_ROUTINE_PATH_BYTES: u64 = 4 << 20;
/// A path is held as steps, as JSON, and as the host's copy of that.
const COPIES_IN_MEMORY: u64 = 4;
/// A loop is held as a JSON tree, which is much larger than its text.
const WEIGHT_OF_LOOP: u64 = 8;
/// What the story of one step takes, as a JSON tree.
const BYTES_OF_STORY: u64 = 2000;

/// Some steps, and the configurations before and after them.
#[derive(Clone)]
pub(super) struct Run {
    pub start: Configuration,
    pub steps: Vec<Move>,
    pub end: Configuration,
    pub last: Option<Taken>,
}

impl Run {
    pub(super) fn new(model: &Model, start: Configuration, steps: Vec<Move>) -> Self {
        let (mut end, mut last) = (start.clone(), None);
        for (position, &step) in steps.iter().enumerate() {
            if position + 1 == steps.len() {
                last = Some(end.taking(model, step));
            }
            end.take(model, step);
        }
        Self { start, steps, end, last }
    }

    pub(super) fn from_start(model: &Model, steps: Vec<Move>) -> Self {
        Self::new(model, Configuration::initial(model), steps)
    }

    /// "at the start" or "after 3 steps".
    pub(super) fn when(&self) -> String {
        match self.steps.len() {
            0 => "at the start".to_owned(),
            steps => format!("after {}", counted(steps as u64, "step")),
        }
    }

    /// Of the transitions of the last step, the one that has this event, or else the first.
    pub(super) fn last_transition<'m>(
        &self,
        model: &'m Model,
        event: Option<EventId>,
    ) -> Option<&'m Transition> {
        let transitions = self.last.as_ref()?.transitions(model).into_iter().map(|id| &model.transitions[id]);
        transitions.clone().find(|transition| Some(transition.event) == event).or(transitions.clone().next())
    }

    /// The transition of the last step that is the last to write a variable, and where it does so.
    pub(super) fn last_write<'m>(
        &self,
        model: &'m Model,
        variable: VariableId,
    ) -> Option<(&'m Transition, Span)> {
        let taken = self.last.as_ref()?;
        let statements = taken.commands.iter().flat_map(|&command| &model.commands[command].statements);
        let span = statements.rev().find(|statement| statement.may_write(variable))?.span()?;
        let transitions = taken.transitions(model).into_iter().map(|id| &model.transitions[id]);
        let has_it = |transition: &&Transition| {
            transition.receive.as_ref().is_some_and(|receive| receive.span == span)
                || transition.statements.iter().any(|own| own.span() == Some(span) && own.may_write(variable))
        };
        Some((transitions.clone().rfind(has_it).or(transitions.clone().next())?, span))
    }

    /// Where the run's last transition is written.
    pub(super) fn last_span(&self, model: &Model) -> Span {
        self.last_transition(model, None).map_or(model.init_span, |transition| transition.span)
    }

    /// "the machine is in `A`"
    pub(super) fn ends_in(&self, model: &Model) -> String {
        format!("{} is in {}", model.subject(), model.quote_place(&self.end.values))
    }

    fn path(&self, model: &Model) -> Vec<Step> {
        let mut configuration = self.start.clone();
        let place = |configuration: &Configuration| {
            model.joined_name(&model.active_states(&configuration.values[..]))
        };
        let mut from = place(&configuration);
        let step = |&step: &Move| {
            configuration.take(model, step);
            let to = place(&configuration);
            let from = std::mem::replace(&mut from, to.clone());
            Step { from, event: model.label_of(step), to, vars: model.all_vars(&configuration.values) }
        };
        self.steps.iter().map(step).collect()
    }
}

/// "`a = 1` and `b = true`". The states of machines are left out.
pub(super) fn assignment(model: &Model, values: &[i64], variables: &[VariableId]) -> String {
    let shown = variables
        .iter()
        .map(|&id| (&model.variables[id], values[id]))
        .filter(|(variable, _)| variable.role != Role::State);
    listed(
        shown.map(|(variable, value)| quoted(&format!("{} = {}", variable.name, variable.text(value)))),
        "and",
    )
}

/// " when `a = 1`", or nothing if no variable matters.
pub(super) fn when_values(model: &Model, values: &[i64], variables: &[VariableId]) -> String {
    let assignment = assignment(model, values, variables);
    if assignment.is_empty() { assignment } else { format!(" when {assignment}") }
}

pub(super) struct PathBudget {
    /// The JSON of one step, less the names of its states and its event.
    bytes_per_step: u64,
    spent: Cell<u64>,
    spent_on_routine: Cell<u64>,
}

impl PathBudget {
    pub(super) fn new(model: &Model) -> Self {
        let vars: u64 = model.declared_variables().map(|(_, variable)| variable.name.len() as u64 + 10).sum();
        let story = if model.is_system { BYTES_OF_STORY } else { 0 };
        Self { bytes_per_step: 42 + vars + story, spent: Cell::new(0), spent_on_routine: Cell::new(0) }
    }

    /// Gives the finding its path and its loop. One that does not fit is left out, and the finding says so.
    pub(super) fn attach(&self, model: &Model, finding: &mut Finding, run: Option<Run>, cycle: Option<Run>) {
        let is_routine = finding.code == A1_UNHANDLED_EVENT.code;
        let leave_out = |finding: &mut Finding, run: &Run, what: &str, key: &str| {
            let steps = run.steps.len() as u64;
            finding.evidence.insert(key.to_owned(), steps.into());
            finding.help +=
                &format!(" The {what} has {}, more than this report has room for.", counted(steps, "step"));
        };
        match run {
            Some(run) if self.afford(self.bytes(model, &run), is_routine) => {
                finding.path = Some(run.path(model));
                if model.is_system {
                    finding.evidence.insert("steps".to_owned(), story(model, &run));
                }
            }
            Some(run) => leave_out(finding, &run, "path", "omittedPathLength"),
            None => {}
        }
        match cycle {
            Some(cycle) if self.afford(WEIGHT_OF_LOOP * self.bytes(model, &cycle), false) => {
                finding.evidence.insert("loop".to_owned(), json!(cycle.path(model)));
                if model.is_system {
                    finding.evidence.insert("loopSteps".to_owned(), story(model, &cycle));
                }
            }
            Some(cycle) => leave_out(finding, &cycle, "loop", "omittedLoopLength"),
            None => {}
        }
    }

    fn bytes(&self, model: &Model, run: &Run) -> u64 {
        let longest = |machine: &Machine| {
            model.states[machine.states.clone()].iter().map(|state| state.name.len() + 3).max()
        };
        // With several machines, each step names the state of every one, twice.
        let all_states = if model.machines.len() > 1 {
            2 * model.machines.iter().filter_map(longest).sum::<usize>()
        } else {
            0
        };
        let names = |step: &Move| match model
            .commands
            .get(step.id as usize)
            .map(|command| &model.transitions[command.transition])
        {
            Some(own) => {
                model.states[own.from].name.len()
                    + model.event_name(own.event).len()
                    + model.states[own.to].name.len()
            }
            None => model.label_of(*step).len() + all_states,
        };
        run.steps.iter().map(|step| (names(step) + all_states) as u64 + self.bytes_per_step).sum()
    }

    fn afford(&self, bytes: u64, is_routine: bool) -> bool {
        const TOO_SMALL_TO_ASK: u64 = 1 << 16;
        let spent = self.spent.get() + bytes;
        let on_routine = self.spent_on_routine.get() + if is_routine { bytes } else { 0 };
        let fits = spent <= MAX_PATH_BYTES
            && on_routine <= MAX_ROUTINE_PATH_BYTES
            && (bytes == 0 || spent < TOO_SMALL_TO_ASK || host_can_give((COPIES_IN_MEMORY * spent) as usize));
        if fits {
            self.spent.set(spent);
            self.spent_on_routine.set(on_routine);
        }
        fits
    }
}
