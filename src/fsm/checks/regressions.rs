//! D2 and D4: what was right in the earlier model, and is not in the later one.

use std::collections::HashSet;

use serde_json::json;

use super::behaviour::refactoring_example;
use super::context::{Cx, Draft};
use super::outcome::{CompleteSearch, Coverage, Outcome};
use super::violation::find_counterexample;
use super::{Check, carried_deadlines, deadlock, reachability, traps};

use crate::fsm::baseline_model::Baseline;
use crate::fsm::engine::Limit;
use crate::fsm::model::{Invariant, Model, Rule, StateId};
use crate::report::{Code, Severity};
use crate::util::first_load::in_whole_module;
use crate::util::wording::quoted;

pub(super) const D2: Check = Check {
    id: "D2",
    name: "Invariant Continuity",
    codes: &[&D2_INVARIANT_LOST, &D2_INVARIANT_UNMAPPED],
    declared_by: Some(Model::is_compared),
    run: |cx| Box::pin(in_whole_module(invariants(cx))),
};

pub(super) const D4: Check = Check {
    id: "D4",
    name: "Regressions",
    codes: &[&D4_NEW_DEADLOCK, &D4_NEW_TRAP, &D4_NEW_UNREACHABLE],
    declared_by: Some(Model::is_compared),
    run: |cx| Box::pin(in_whole_module(new_defects(cx))),
};

pub(super) const D2_INVARIANT_LOST: Code = Code {
    code: "D2_INVARIANT_LOST",
    severity: Severity::Error,
    title: "A refactoring breaks an invariant",
    explanation: "An invariant or a deadline of the earlier model holds there and fails in the later one, whether or not that one \
        still lists it. The path is the later model's.",
    example: refactoring_example!("Open --> Paid : pay\n  Open --> Paid : cancel"),
};

pub(super) const D2_INVARIANT_UNMAPPED: Code = Code {
    code: "D2_INVARIANT_UNMAPPED",
    severity: Severity::Warning,
    title: "An earlier invariant cannot be carried over",
    explanation: "It names a state or a variable that the later model lacks, which may only have been renamed. It is \
        not checked there, so the verdict is `inconclusive`. Map the state, or put this code under `allow`.",
    example: r#"Before:

```mermaid
stateDiagram-v2
  %% groundcheck: before pay -> Paid
  [*] --> Open
  Open --> Paid : pay
  Paid --> Open : refund
```

After:

```mermaid
stateDiagram-v2
  [*] --> Open
  Open --> Settled : pay
  Settled --> Open : refund
```"#,
};

const D4_NEW_DEADLOCK: Code = Code {
    code: "D4_NEW_DEADLOCK",
    severity: Severity::Error,
    title: "A refactoring adds a deadlock",
    explanation: "S2 finds this state in the later model, and none that it stands for in the earlier one.",
    example: refactoring_example!("Open --> Paid : pay\n  Open --> Cancelled : cancel"),
};

const D4_NEW_TRAP: Code = Code {
    code: "D4_NEW_TRAP",
    severity: Severity::Error,
    title: "A refactoring adds a loop with no way out",
    explanation: "S3 finds this loop in the later model, and none of its states was in such a loop before. It is a \
        warning where S3 gives one.",
    example: refactoring_example!(
        "Open --> Paid : pay\n  Open --> Cancelled : cancel\n  Cancelled --> Cancelled : cancel"
    ),
};

const D4_NEW_UNREACHABLE: Code = Code {
    code: "D4_NEW_UNREACHABLE",
    severity: Severity::Warning,
    title: "A refactoring leaves a state unreachable",
    explanation: "No run of the later model enters this state, and it is new or was entered before.",
    example: refactoring_example!("Open --> Paid : pay\n  Cancelled --> [*]"),
};

/// The code under which D4 repeats a finding of another check, if the baseline did not have it.
pub(in crate::fsm) fn regression_code(code: &str) -> Option<&'static Code> {
    if deadlock::S2.codes.iter().any(|known| known.code == code) {
        Some(&D4_NEW_DEADLOCK)
    } else if code == traps::S3_CLOSED_SCC.code {
        Some(&D4_NEW_TRAP)
    } else if code == reachability::S1_UNREACHABLE_STATE.code {
        Some(&D4_NEW_UNREACHABLE)
    } else {
        None
    }
}

async fn invariants(cx: Cx<'_>) -> Outcome {
    let mut coverage = Coverage::without_search();
    let Some((baseline, old)) = cx.baseline() else { return D2.conclude(cx, coverage) };
    // The last invariant that had a finding. Its other copies would only repeat that.
    let mut reported: Option<&Invariant> = None;
    for (invariant, carried_over) in old.model.invariants.iter().zip(&baseline.rules) {
        if reported.is_some_and(|reported| reported.is_written_with(invariant)) {
            continue;
        }
        let room = || D2.codes.iter().map(|code| cx.room_for(code)).sum::<usize>();
        let room_before = room();
        match (find_counterexample(old, &invariant.rule).await, carried_over) {
            (Err(limit), _) => coverage.add_limit(limit),
            // What did not hold before cannot be lost.
            (Ok(Some(_)), _) => {}
            (Ok(None), Ok(rule)) => coverage.merge(report_if_lost(cx, old, invariant, rule).await),
            (Ok(None), Err(missing)) => {
                cx.report(&D2_INVARIANT_UNMAPPED, || unmapped(cx, invariant, missing));
                if !cx.allows(&D2_INVARIANT_UNMAPPED) {
                    coverage.add_limit(Limit::UnmappedInvariant);
                }
            }
        }
        if room() < room_before {
            reported = Some(invariant);
        }
    }
    coverage.merge(carried_deadlines::check(cx, baseline, old).await);
    D2.conclude(cx, coverage)
}

/// `invariant` is one that the baseline's search does not break, and `rule` says the same in the later model's terms.
async fn report_if_lost(cx: Cx<'_>, old: Cx<'_>, invariant: &Invariant, rule: &Rule) -> Coverage {
    let mut coverage = Coverage::of_search(cx);
    match find_counterexample(cx, rule).await {
        // It is lost only if it is known to have held.
        Ok(Some(violation)) if CompleteSearch::of(old).is_some() => {
            coverage = Coverage::of_counterexample(&violation.run);
            let span = violation.run.last_span(cx.model);
            violation.report(
                cx,
                &D2_INVARIANT_LOST,
                span,
                &subject(invariant),
                (*invariant.declaration).clone(),
            );
        }
        Ok(Some(_)) => coverage.merge(Coverage::of_baseline_search(old)),
        Ok(None) => {}
        Err(limit) => coverage.add_limit(limit),
    }
    coverage
}

fn subject(invariant: &Invariant) -> String {
    format!("the earlier model's invariant {}", quoted(&invariant.id))
}

fn unmapped(cx: Cx, invariant: &Invariant, missing: &str) -> Draft {
    Draft {
        span: cx.model.init_span,
        message: format!("{} is not checked, since nothing here stands for {missing}", subject(invariant)),
        help: format!(
            "If a state was renamed, say so with {}. If the invariant is meant to go, allow this code.",
            cx.model.how_to("--state-mapping OLD=NEW", "map OLD -> NEW")
        ),
        evidence: json!({ "invariant": invariant.declaration }),
        run: None,
    }
}

fn as_new(draft: Draft) -> Draft {
    Draft { message: format!("new in this model: {}", draft.message), ..draft }
}

async fn new_deadlocks(cx: Cx<'_>, baseline: &Baseline, old: Cx<'_>) -> Coverage {
    /// How many combinations of states of each system are compared.
    const MAX_COMPARED: usize = 10_000;
    let [earlier, later] = [deadlock::find(old, MAX_COMPARED).await, deadlock::find(cx, MAX_COMPARED).await];
    if old.model.is_system && earlier.len() == MAX_COMPARED {
        return Coverage::stopped_by(Limit::Comparison);
    }
    let before =
        HashSet::<_>::from_iter(earlier.iter().filter_map(|deadlock| baseline.counterpart(&deadlock.states)));
    let new = later.iter().filter(|deadlock| !before.contains(&deadlock.states) && !cx.allows(deadlock.code));
    for deadlock in new.take(if cx.model.is_system { deadlock::MAX_REPORTED } else { later.len() }) {
        cx.report(&D4_NEW_DEADLOCK, || as_new(deadlock::draft(cx, deadlock)));
    }
    if cx.model.is_system && later.len() == MAX_COMPARED {
        Coverage::stopped_by(Limit::Comparison)
    } else {
        Coverage::of_search(cx)
    }
}

async fn new_defects(cx: Cx<'_>) -> Outcome {
    let Some((baseline, old)) = cx.baseline() else { return D4.conclude(cx, Coverage::without_search()) };
    let (old_traps, old_coverage) = traps::find(old).await;
    // A defect is new only if all of the baseline's are known.
    let knows_old_defects = old_coverage.is_complete();
    let mut coverage = Coverage::of_search(cx);
    coverage.merge(old_coverage.for_baseline(old));
    if !knows_old_defects {
        return D4.conclude(cx, coverage);
    }
    let origins = baseline.origins(cx.model);
    let is_new = |state: StateId, before: &HashSet<StateId>| {
        !origins[state].iter().any(|origin| before.contains(origin))
    };

    coverage.merge(new_deadlocks(cx, baseline, old).await);
    let before = HashSet::from_iter(old_traps.into_iter().flat_map(|trap| trap.states));
    let (new_traps, new_coverage) = traps::find(cx).await;
    coverage.merge(new_coverage);
    for trap in new_traps {
        if trap
            .states
            .iter()
            .filter(|&&state| trap.has_lost(cx.model, state))
            .all(|&state| is_new(state, &before))
            && !cx.allows(&traps::S3_CLOSED_SCC)
        {
            traps::report(cx, &D4_NEW_TRAP, &trap, as_new).await;
        }
    }
    if let Some(old_search) = CompleteSearch::of(old)
        && let Some(search) = CompleteSearch::of(cx)
        && !cx.allows(&reachability::S1_UNREACHABLE_STATE)
    {
        let before = HashSet::from_iter(reachability::never_entered(old_search).map(|(state, _)| state));
        for (state, way_in) in
            reachability::never_entered(search).filter(|&(state, _)| is_new(state, &before))
        {
            cx.report(&D4_NEW_UNREACHABLE, || as_new(reachability::unreachable_state(cx, state, way_in)));
        }
    }
    D4.conclude(cx, coverage)
}
