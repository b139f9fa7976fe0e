//! A13: the chance of getting to a state is what the model says.

use std::cmp::Ordering;

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{CompleteSearch, Coverage, Outcome};
use super::violation::{Counterexample, Violation, report_invariant};
use crate::fsm::engine::{self, Chance, Limit};
use crate::fsm::guard::Op;
use crate::fsm::model::{Condition, Invariant, Rule};
use crate::fsm::write;
use crate::report::{Code, Severity};
use crate::util::first_load::in_whole_module;
use crate::util::wording::quoted;

pub(super) const A13: Check = Check {
    id: "A13",
    name: "Probability Reachability",
    codes: &[&A13_PROBABILITY_VIOLATION, &A13_NO_CONVERGENCE],
    declared_by: Some(|model| {
        model.invariants.iter().any(|invariant| matches!(invariant.rule, Rule::Probability { .. }))
    }),
    run: |cx| Box::pin(in_whole_module(run(cx))),
};

const A13_PROBABILITY_VIOLATION: Code = Code {
    code: "A13_PROBABILITY_VIOLATION",
    severity: Severity::Error,
    title: "A state is more or less likely than it should be",
    explanation: "At each step, one of all the transitions that can fire is drawn by `weight`, which is 1 by default. \
        The chance of ever entering the target of a `probability` invariant does not compare with `p` as it says. \
        `evidence.computed` is that chance, and `evidence.bounds` are sure to hold it. The path is a shortest run of \
        the kind that is too likely: one that enters the target, or one that no longer can.",
    example: "stateDiagram-v2
  %% groundcheck: weight land = 3; probability Heard >= 0.9
  [*] --> Sent
  Sent --> Lost : drop
  Sent --> Heard : land
  Lost --> [*]
  Heard --> [*]",
};

pub(super) const A13_NO_CONVERGENCE: Code = Code {
    code: "A13_NO_CONVERGENCE",
    severity: Severity::Warning,
    title: "A probability could not be decided",
    explanation: "The chance is known only to lie within `evidence.bounds`, and the invariant holds for some of those \
        values and fails for others. So the verdict is `inconclusive`. Usually the chance depends on an input or on \
        an unreliable channel, which have no weights: write such a choice as transitions with weights.",
    example: "stateDiagram-v2
  %% groundcheck: probability Heard >= 0.9
  [*] --> Sent
  Sent --> Heard : arrive [line is clear]
  Sent --> Lost : arrive [else]
  Lost --> [*]
  Heard --> [*]",
};

async fn run(cx: Cx<'_>) -> Outcome {
    let (mut coverage, mut undecided) = (Coverage::without_search(), Vec::new());
    for invariant in &cx.model.invariants {
        let Rule::Probability { ref target, op, p } = invariant.rule else { continue };
        let found = chance(cx, target, op, p).await.and_then(|chance| {
            let found = counterexample(cx, &chance, target, op, p);
            if found.is_err() {
                undecided.push((invariant, target, chance));
            }
            found
        });
        let named = (*invariant.declaration).clone();
        coverage.merge(report_invariant(cx, &A13_PROBABILITY_VIOLATION, invariant, found, named));
    }
    // These warnings come after the conclusion, since they leave the check open and do not fail it.
    let outcome = A13.conclude(cx, coverage);
    for (invariant, target, chance) in undecided {
        cx.report(&A13_NO_CONVERGENCE, || no_convergence(invariant, target, &chance));
    }
    outcome
}

pub(super) async fn probability(cx: Cx<'_>, target: &Condition, op: Op, p: f64) -> Counterexample {
    counterexample(cx, &chance(cx, target, op, p).await?, target, op, p)
}

async fn chance(cx: Cx<'_>, target: &Condition, op: Op, p: f64) -> Result<Chance, Limit> {
    engine::chance(cx.space, cx.edges().await?, (&target.guard, op, p), cx.settings.effort(), cx.pace).await
}

fn counterexample(cx: Cx, chance: &Chance, target: &Condition, op: Op, p: f64) -> Counterexample {
    match chance.holds {
        Some(false) => {}
        None if CompleteSearch::of(cx).is_some() => return Err(Limit::Convergence),
        // If it is undecided, the limits of the search say why.
        _ => return Ok(None),
    }
    let problem = if chance.has_converged() && op.holds(chance.estimate().total_cmp(&p), Ordering::Equal) {
        // The difference is too small for floating point to show.
        let side = if matches!(op, Op::AtLeast | Op::Greater) { "below" } else { "above" };
        format!("the chance of getting to {} is just {side} {}", target.quoted, number(p))
    } else {
        format!("{}, which is not {} {}", in_words(target, chance), op.written(), number(p))
    };
    let mut violation = Violation::new(cx, chance.example.clone().unwrap_or_default(), |_| problem);
    violation.is_at_end_of_run = false;
    violation.evidence = evidence(chance);
    violation.help = match chance.example {
        Some(_) => {
            "Runs like this one are too likely. Change the weights of its steps, or correct the invariant."
        }
        None => "Correct the invariant.",
    }
    .to_owned();
    Ok(Some(violation))
}

fn no_convergence(invariant: &Invariant, target: &Condition, chance: &Chance) -> Draft {
    let help = if chance.meets_unknown {
        "A run meets inputs or an unreliable channel, which have no weights. Write those choices as transitions with weights."
    } else if chance.depends_on_inputs {
        "It depends on inputs, such as guards in words, which have no weights. Write those choices as transitions with weights."
    } else {
        "Raise `--max-states` (`maxStates`), with which the work allowed for this grows, or move `p` away from the chance."
    };
    let mut evidence = evidence(chance);
    evidence["invariant"] = (*invariant.declaration).clone();
    Draft {
        span: invariant.span,
        message: format!("invariant {} is not decided: {}", quoted(&invariant.id), in_words(target, chance)),
        help: help.to_owned(),
        evidence,
        run: None,
    }
}

fn evidence(chance: &Chance) -> serde_json::Value {
    let bounds = [chance.low, chance.high].map(write::number);
    json!({ "computed": write::number(chance.estimate()), "converged": chance.has_converged(), "bounds": bounds })
}

fn in_words(target: &Condition, chance: &Chance) -> String {
    /// Bounds that are far apart are shown with six decimals, rounded outward.
    const SCALE: f64 = 1e6;
    let value = if chance.has_converged() {
        number(chance.estimate())
    } else {
        let (low, high) = ((chance.low * SCALE).floor() / SCALE, (chance.high * SCALE).ceil() / SCALE);
        format!("between {} and {}", number(low), number(high))
    };
    format!("the chance of getting to {} is {value}", target.quoted)
}

fn number(number: f64) -> String {
    ryu_js::Buffer::new().format(number).to_owned()
}
