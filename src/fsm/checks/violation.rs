//! How an invariant of any kind is checked and reported.

use serde_json::json;

use super::context::{Cx, Draft};
use super::outcome::Coverage;
use super::paths::Run;
use super::{budgets, forbidden_steps, invariants, probabilities, progress, protocols};
use crate::fsm::commands::Move;
use crate::fsm::engine::Limit;
use crate::fsm::model::{Invariant, Rule};
use crate::report::Code;
use crate::source::Span;
use crate::util::first_load::in_whole_module;
use crate::util::wording::quoted;

/// A shortest run that breaks an invariant.
#[derive(Clone)]
pub(super) struct Violation {
    pub run: Run,
    /// The loop that repeats for ever after the run, if the violation needs one.
    pub cycle: Option<Run>,
    /// What is wrong at the end of the run.
    pub problem: String,
    /// If not, the run is only an example, and the message does not count its steps.
    pub is_at_end_of_run: bool,
    pub help: String,
    /// A JSON object with what the evidence has besides the invariant.
    pub evidence: serde_json::Value,
    /// For a loop, the declarations of fairness that would each rule it out.
    pub unfair_to: Vec<serde_json::Value>,
}

/// The result of looking for a violation. `Ok(None)` is no proof: it says only that there is none among the
/// configurations that the search has.
pub(super) type Counterexample = Result<Option<Violation>, Limit>;

impl Violation {
    pub(super) fn new(cx: Cx, steps: Vec<Move>, problem: impl FnOnce(&Run) -> String) -> Self {
        let run = Run::from_start(cx.model, steps);
        let help = if run.steps.is_empty() {
            "Change where the machine starts, or correct the invariant."
        } else {
            "Guard or remove a step of this run, or correct the invariant."
        };
        Self {
            problem: problem(&run),
            run,
            cycle: None,
            is_at_end_of_run: true,
            help: help.to_owned(),
            evidence: json!({}),
            unfair_to: Vec::new(),
        }
    }

    /// Of two violations, the one with the shorter run.
    pub(super) fn nearer(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        one.into_iter().chain(other).min_by_key(|violation| violation.run.steps.len())
    }

    /// `subject` says which invariant fails, and `named` is how the evidence has it.
    pub(super) fn report(self, cx: Cx, code: &Code, span: Span, subject: &str, named: serde_json::Value) {
        if cx.room_for(code) == 0 {
            return cx.count_unlisted(code, 1);
        }
        let when = if self.is_at_end_of_run { format!(" {}", self.run.when()) } else { String::new() };
        let message = format!("{subject} fails{when}: {}", self.problem);
        let mut evidence = self.evidence;
        evidence["invariant"] = named;
        if !self.unfair_to.is_empty() {
            evidence["ruledOutBy"] = self.unfair_to.into();
        }
        let draft = Draft { span, message, help: self.help, evidence, run: Some(self.run) };
        cx.list(code, code.severity, draft, self.cycle);
    }
}

pub(super) async fn find_counterexample(cx: Cx<'_>, rule: &Rule) -> Counterexample {
    match *rule {
        Rule::NeverStates(ref states) => invariants::never_states(cx, states).await,
        Rule::InRange { variable, min, max, ref when } => {
            invariants::in_range(cx, variable, [min, max], when.as_ref()).await
        }
        Rule::Always(ref guard) => invariants::always(cx, guard).await,
        Rule::EventBeforeState { ref event, ref state } => {
            invariants::event_before_state(cx, event, state).await
        }
        Rule::NeverStep(ref pattern) => in_whole_module(forbidden_steps::never_step(cx, pattern)).await,
        Rule::LeadsTo { ref from, ref to } => progress::leads_to(cx, from, to).await,
        Rule::CanReach { ref from, ref to } => progress::can_reach(cx, from.as_ref(), to).await,
        Rule::Sequence(ref events) => in_whole_module(protocols::sequence(cx, events)).await,
        Rule::Atomicity { ref events, ref closing } => {
            in_whole_module(protocols::atomicity(cx, events, closing)).await
        }
        Rule::Budget { budget, machine } => in_whole_module(budgets::budget(cx, budget, machine)).await,
        Rule::Probability { ref target, op, p } => {
            in_whole_module(probabilities::probability(cx, target, op, p)).await
        }
    }
}

/// Looks for a counterexample to each of the model's invariants that `is_wanted`, and gives it with the position of the
/// copy or element that it is about. For a safety invariant that is the nearest, and for any other the first.
pub(super) async fn find_counterexamples(
    cx: Cx<'_>,
    is_wanted: &dyn Fn(&Rule) -> bool,
) -> Vec<(usize, Counterexample)> {
    let (mut all, mut next) = (Vec::new(), 0);
    for parts in cx.model.invariants.chunk_by(Invariant::is_written_with) {
        let positions = next..next + parts.len();
        next = positions.end;
        if !is_wanted(&parts[0].rule) {
            continue;
        }
        let mut best = (positions.start, Ok(None));
        for (position, part) in positions.zip(parts) {
            let found = find_counterexample(cx, &part.rule).await;
            if rank(&found) < rank(&best.1) {
                best = (position, found);
            }
            if matches!(best.1, Ok(Some(_))) && !part.rule.is_safety() {
                break;
            }
        }
        all.push(best);
    }
    all
}

/// A shorter violation comes before a longer one, any before a limit, and that before finding nothing.
fn rank(found: &Counterexample) -> (u8, usize) {
    match found {
        Ok(Some(violation)) => (0, violation.run.steps.len()),
        Err(_) => (1, 0),
        Ok(None) => (2, 0),
    }
}

/// Reports one of the model's own invariants if it is broken. `named` is how the evidence names it.
pub(super) fn report_invariant(
    cx: Cx,
    code: &Code,
    invariant: &Invariant,
    found: Counterexample,
    named: serde_json::Value,
) -> Coverage {
    match found {
        Ok(Some(violation)) => {
            let coverage = Coverage::of_counterexample(&violation.run);
            let mut subject = format!("invariant {}", quoted(&invariant.id));
            if let Some(copy) = invariant.copy {
                subject += &format!(" for {}", quoted(&cx.model.machines[copy].name));
            }
            violation.report(cx, code, invariant.span, &subject, named);
            coverage
        }
        Ok(None) => Coverage::of_search(cx),
        Err(limit) => Coverage::stopped_by(limit),
    }
}

/// Checks and reports each invariant for which `code_of` has a code.
pub(super) async fn check_each(cx: Cx<'_>, code_of: fn(&Rule) -> Option<&'static Code>) -> Coverage {
    let mut coverage = Coverage::without_search();
    for (position, found) in find_counterexamples(cx, &|rule| code_of(rule).is_some()).await {
        let invariant = &cx.model.invariants[position];
        if let Some(code) = code_of(&invariant.rule) {
            coverage.merge(report_invariant(cx, code, invariant, found, (*invariant.declaration).clone()));
        }
    }
    coverage
}
