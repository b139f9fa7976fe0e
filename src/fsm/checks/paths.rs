//! Counter-examples: replayed on plain values, and written out within a budget.

use std::cell::Cell;

use serde_json::json;

use super::A1_UNHANDLED_EVENT;
use crate::fsm::engine::host_can_give;
use crate::fsm::model::{Model, TransitionId, VariableId};
use crate::fsm::step::Configuration;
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

/// Some transitions, and the configurations before and after them.
#[derive(Clone)]
pub(super) struct Run {
    start: Configuration,
    pub transitions: Vec<TransitionId>,
    pub end: Configuration,
}

impl Run {
    pub(super) fn new(model: &Model, start: Configuration, transitions: Vec<TransitionId>) -> Self {
        let mut end = start.clone();
        for &transition in &transitions {
            end.take(model, transition);
        }
        Self { start, transitions, end }
    }

    pub(super) fn from_start(model: &Model, transitions: Vec<TransitionId>) -> Self {
        Self::new(model, Configuration::initial(model), transitions)
    }

    /// "at the start" or "after 3 steps".
    pub(super) fn when(&self) -> String {
        match self.transitions.len() {
            0 => "at the start".to_owned(),
            steps => format!("after {}", counted(steps as u64, "step")),
        }
    }

    /// Where the run's last transition is written.
    pub(super) fn last_span(&self, model: &Model) -> Span {
        self.transitions.last().map_or(model.init_span, |&id| model.transitions[id].span)
    }

    fn steps(&self, model: &Model) -> Vec<Step> {
        let mut configuration = self.start.clone();
        let step = |&id: &TransitionId| {
            configuration.take(model, id);
            let transition = &model.transitions[id];
            Step {
                from: model.states[transition.from].name.clone(),
                event: model.events.get(transition.event).cloned().unwrap_or_default(),
                to: model.states[transition.to].name.clone(),
                vars: model.all_vars(&configuration.values),
            }
        };
        self.transitions.iter().map(step).collect()
    }
}

/// "`a = 1` and `b = true`"
pub(super) fn assignment(model: &Model, values: &[i64], variables: &[VariableId]) -> String {
    let vars = model.vars(values, variables.iter().copied());
    listed(vars.0.iter().map(|(name, value)| quoted(&format!("{name} = {value}"))), "and")
}

/// " when `a = 1`", or nothing if no variable matters.
pub(super) fn when_values(model: &Model, values: &[i64], variables: &[VariableId]) -> String {
    if variables.is_empty() {
        String::new()
    } else {
        format!(" when {}", assignment(model, values, variables))
    }
}

pub(super) struct PathBudget {
    /// The JSON of one step, less the names of its states and its event.
    bytes_per_step: u64,
    spent: Cell<u64>,
    spent_on_routine: Cell<u64>,
}

impl PathBudget {
    pub(super) fn new(model: &Model) -> Self {
        let vars: u64 = model.variables.iter().map(|variable| variable.name.len() as u64 + 10).sum();
        Self { bytes_per_step: 42 + vars, spent: Cell::new(0), spent_on_routine: Cell::new(0) }
    }

    /// Gives the finding its path and its loop. One that does not fit is left out, and the finding says so.
    pub(super) fn attach(&self, model: &Model, finding: &mut Finding, run: Option<Run>, cycle: Option<Run>) {
        let is_routine = finding.code == A1_UNHANDLED_EVENT.code;
        let leave_out = |finding: &mut Finding, run: &Run, what: &str, key: &str| {
            let steps = run.transitions.len() as u64;
            finding.evidence.insert(key.to_owned(), steps.into());
            finding.help +=
                &format!(" The {what} has {}, more than this report has room for.", counted(steps, "step"));
        };
        match run {
            Some(run) if self.afford(self.bytes(model, &run), is_routine) => {
                finding.path = Some(run.steps(model))
            }
            Some(run) => leave_out(finding, &run, "path", "omittedPathLength"),
            None => {}
        }
        match cycle {
            Some(cycle) if self.afford(WEIGHT_OF_LOOP * self.bytes(model, &cycle), false) => {
                finding.evidence.insert("loop".to_owned(), json!(cycle.steps(model)));
            }
            Some(cycle) => leave_out(finding, &cycle, "loop", "omittedLoopLength"),
            None => {}
        }
    }

    fn bytes(&self, model: &Model, run: &Run) -> u64 {
        let names = run.transitions.iter().map(|&id| &model.transitions[id]).map(|transition| {
            model.states[transition.from].name.len()
                + model.event_name(transition.event).len()
                + model.states[transition.to].name.len()
        });
        names.map(|names| names as u64 + self.bytes_per_step).sum()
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
