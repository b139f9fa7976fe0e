//! D2 and D4: what was right in the earlier model, and is not in the later one.

use std::collections::HashSet;

use serde_json::json;

use super::behaviour::refactoring_example;
use super::context::{Cx, Draft};
use super::violation::find_counterexample;
use super::{Check, deadlock, reachability, traps};
use crate::fsm::baseline_model::Baseline;
use crate::fsm::engine::Limit;
use crate::fsm::model::{Model, StateId};
use crate::report::{Code, Severity};
use crate::util::wording::quoted;

pub(super) const D2: Check = Check {
    id: "D2",
    name: "Invariant Continuity",
    codes: &[&D2_INVARIANT_LOST, &D2_INVARIANT_UNMAPPED],
    declared_by: Some(Model::is_compared),
    run: |cx| Box::pin(cx.with_baseline(async |baseline, old| invariants(cx, baseline, old).await)),
};

pub(super) const D4: Check = Check {
    id: "D4",
    name: "Regressions",
    codes: &[&D4_NEW_DEADLOCK, &D4_NEW_TRAP, &D4_NEW_UNREACHABLE],
    declared_by: Some(Model::is_compared),
    run: |cx| Box::pin(cx.with_baseline(async |baseline, old| new_defects(cx, baseline, old).await)),
};

const D2_INVARIANT_LOST: Code = Code {
    code: "D2_INVARIANT_LOST",
    severity: Severity::Error,
    title: "A refactoring breaks an invariant",
    explanation: "An invariant of the earlier model holds there and fails in the later one, whether or not that one \
        still lists it. The path is the later model's.",
    example: refactoring_example!("Open --> Paid : pay\n  Open --> Paid : cancel"),
};

const D2_INVARIANT_UNMAPPED: Code = Code {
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

async fn invariants(cx: Cx<'_>, baseline: &Baseline, old: Cx<'_>) {
    for (invariant, rule) in old.model.invariants.iter().zip(&baseline.rules) {
        if !matches!(cx.settled(find_counterexample(old, &invariant.rule).await), Some(None)) {
            continue;
        }
        let subject = format!("the earlier model's invariant {}", quoted(&invariant.id));
        match rule {
            Ok(rule) => match cx.settled(find_counterexample(cx, rule).await).flatten() {
                // It is lost only if it is known to have held.
                Some(violation) if cx.needs_baseline_space() => {
                    let span = violation.run.last_span(cx.model);
                    violation.report(cx, &D2_INVARIANT_LOST, span, &subject, invariant.declaration.clone());
                }
                _ => _ = cx.needs_whole_space(),
            },
            Err(lack) => {
                if !cx.allows(&D2_INVARIANT_UNMAPPED) {
                    cx.leave_open(Limit::UnmappedInvariant);
                }
                cx.report(&D2_INVARIANT_UNMAPPED, || Draft {
                    span: cx.model.init_span,
                    message: format!("{subject} is not checked, since nothing here stands for {lack}"),
                    help: format!(
                        "If a state was renamed, say so with {}. If the invariant is meant to go, allow this code.",
                        cx.model.how_to("--state-mapping OLD=NEW", "map OLD -> NEW")
                    ),
                    evidence: json!({ "invariant": invariant.declaration }),
                    run: None,
                });
            }
        }
    }
}

fn as_new(draft: Draft) -> Draft {
    Draft { message: format!("new in this model: {}", draft.message), ..draft }
}

async fn new_defects(cx: Cx<'_>, baseline: &Baseline, old: Cx<'_>) {
    let is_whole = cx.needs_whole_space();
    let old_traps = traps::find(old).await;
    let limits = old.take_open_limits();
    limits.iter().for_each(|&limit| {
        cx.leave_open(if old.unknown_beyond().contains(&limit) { Limit::Baseline } else { limit })
    });
    if !cx.needs_baseline_space() || !limits.is_empty() {
        return;
    }
    let origins = baseline.origins(cx.model);
    let is_new = |state: StateId, before: &HashSet<StateId>| {
        !origins[state].iter().any(|origin| before.contains(origin))
    };

    let before = HashSet::from_iter(deadlock::find(old).map(|(state, _)| state));
    for (state, _) in deadlock::find(cx).filter(|&(state, code)| is_new(state, &before) && !cx.allows(code)) {
        cx.report(&D4_NEW_DEADLOCK, || as_new(deadlock::draft(cx, state)));
    }
    let before = HashSet::from_iter(old_traps.into_iter().flat_map(|trap| trap.states));
    for trap in traps::find(cx).await {
        if trap.states.iter().all(|&state| is_new(state, &before)) && !cx.allows(&traps::S3_CLOSED_SCC) {
            traps::report(cx, &D4_NEW_TRAP, &trap, as_new).await;
        }
    }
    let before = HashSet::from_iter(reachability::never_entered(old).map(|(state, _)| state));
    let is_asked = is_whole && !cx.allows(&reachability::S1_UNREACHABLE_STATE);
    for (state, way_in) in
        reachability::never_entered(cx).filter(|&(state, _)| is_asked && is_new(state, &before))
    {
        cx.report(&D4_NEW_UNREACHABLE, || as_new(reachability::unreachable_state(cx, state, way_in)));
    }
}
