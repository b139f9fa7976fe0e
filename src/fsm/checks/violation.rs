//! How an invariant of any kind is checked and reported.

use serde_json::json;

use super::context::{Cx, Draft};
use super::outcome::Coverage;
use super::paths::Run;
use super::{invariants, progress, protocols};
use crate::fsm::engine::Limit;
use crate::fsm::model::{Invariant, Rule, TransitionId};
use crate::report::Code;
use crate::source::Span;
use crate::util::wording::quoted;

/// A shortest run that breaks an invariant.
#[derive(Clone)]
pub(super) struct Violation {
    pub run: Run,
    /// The loop that repeats for ever after the run, if the violation needs one.
    pub cycle: Option<Run>,
    /// What is wrong at the end of the run.
    pub problem: String,
    pub help: &'static str,
}

/// The result of looking for a violation. `Ok(None)` is no proof: it says only that there is none among the
/// configurations that the search has.
pub(super) type Counterexample = Result<Option<Violation>, Limit>;

impl Violation {
    pub(super) fn new(cx: Cx, transitions: Vec<TransitionId>, problem: impl FnOnce(&Run) -> String) -> Self {
        let run = Run::from_start(cx.model, transitions);
        let help = if run.transitions.is_empty() {
            "Change where the machine starts, or correct the invariant."
        } else {
            "Guard or remove a step of this run, or correct the invariant."
        };
        Self { problem: problem(&run), run, cycle: None, help }
    }

    /// Of two violations, the one with the shorter run.
    pub(super) fn nearer(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        one.into_iter().chain(other).min_by_key(|violation| violation.run.transitions.len())
    }

    /// `subject` says which invariant fails, and `named` is how the evidence has it.
    pub(super) fn report(self, cx: Cx, code: &Code, span: Span, subject: &str, named: serde_json::Value) {
        if cx.room_for(code) == 0 {
            return cx.count_unlisted(code, 1);
        }
        let message = format!("{subject} fails {}: {}", self.run.when(), self.problem);
        let draft = Draft {
            span,
            message,
            help: self.help.to_owned(),
            evidence: json!({ "invariant": named }),
            run: Some(self.run),
        };
        cx.list(code, code.severity, draft, self.cycle);
    }
}

pub(super) async fn find_counterexample(cx: Cx<'_>, rule: &Rule) -> Counterexample {
    match *rule {
        Rule::NeverStates(ref states) => Ok(invariants::never_states(cx, states)),
        Rule::InRange { variable, min, max } => Ok(invariants::in_range(cx, variable, [min, max]).await),
        Rule::Always(ref guard) => Ok(invariants::always(cx, guard).await),
        Rule::EventBeforeState { ref event, state } => invariants::event_before_state(cx, event, state).await,
        Rule::LeadsTo { from, to } => progress::leads_to(cx, from, to).await,
        Rule::CanReach { from, to } => progress::can_reach(cx, from, to).await,
        Rule::Sequence(ref events) => protocols::sequence(cx, events).await,
        Rule::Atomicity { ref events, ref closing } => protocols::atomicity(cx, events, closing).await,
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
            violation.report(
                cx,
                code,
                invariant.span,
                &format!("invariant {}", quoted(&invariant.id)),
                named,
            );
            coverage
        }
        Ok(None) => Coverage::of_search(cx),
        Err(limit) => Coverage::stopped_by(limit),
    }
}

/// Checks and reports each invariant for which `code_of` has a code.
pub(super) async fn check_each(cx: Cx<'_>, code_of: fn(&Rule) -> Option<&'static Code>) -> Coverage {
    let mut coverage = Coverage::without_search();
    for invariant in &cx.model.invariants {
        if let Some(code) = code_of(&invariant.rule) {
            let found = find_counterexample(cx, &invariant.rule).await;
            coverage.merge(report_invariant(cx, code, invariant, found, invariant.declaration.clone()));
        }
    }
    coverage
}
