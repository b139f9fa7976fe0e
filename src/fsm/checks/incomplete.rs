//! Says what left some checks open, and what would settle them.

use std::collections::BTreeMap;

use serde_json::json;

use super::context::{Cx, Draft};
use super::outcome::Outcome;
use super::probabilities::{A13, A13_NO_CONVERGENCE};
use crate::fsm::engine::Limit;
use crate::fsm::model::Variable;
use crate::limits::MAX_EXACT_INTEGER;
use crate::report::{Code, Severity};
use crate::util::wording::{bytes, counted, quoted, thousands};

pub(super) const SEARCH_INCOMPLETE: Code = Code {
    code: "SEARCH_INCOMPLETE",
    severity: Severity::Warning,
    title: "Some checks could not look at everything",
    explanation: "A limit stopped the search or a check, or a variable left its bounds. Faults that were found \
        are real. A check that found none is inconclusive, not passed, and claims that something is absent, \
        such as an unreachable state, are withheld. `evidence.limit` names the cause, and `evidence.checks` \
        the checks that it left open.",
    example: r#"{ "schemaVersion": 1, "init": "RUN",
  "states": [{ "id": "RUN" }],
  "variables": [{ "name": "depth", "kind": "integer", "init": 0 }],
  "transitions": [
    { "from": "RUN", "event": "push", "to": "RUN", "updates": [{ "variable": "depth", "op": "inc" }] },
    { "from": "RUN", "event": "pop", "to": "RUN", "updates": [{ "variable": "depth", "op": "dec" }] }] }"#,
};

/// Takes the id and the outcome of each check that ran, and reports each limit that they met once.
pub(super) fn report(cx: Cx, outcomes: Vec<(&str, Outcome)>) {
    let mut checks_by_limit: BTreeMap<Limit, Vec<&str>> = BTreeMap::new();
    for (check, outcome) in outcomes {
        for limit in outcome.into_limits() {
            checks_by_limit.entry(limit).or_default().push(check);
        }
    }
    for (limit, checks) in checks_by_limit {
        let mut escapes = cx.escapes.iter().filter(|escape| escape.limit() == limit);
        // A5 has already reported the overflow, as an error.
        if limit == Limit::Overflow && escapes.clone().any(|escape| cx.has_listed(escape.code())) {
            continue;
        }
        if limit == Limit::Fault
            && cx.faults.iter().filter_map(|fault| fault.code).any(|code| cx.has_listed(code))
        {
            continue;
        }
        if limit == Limit::Convergence && checks == [A13.id] && cx.has_listed(&A13_NO_CONVERGENCE) {
            continue;
        }
        let variable =
            escapes.next().map(|escape| &cx.model.variables[escape.variable]).or_else(|| runaway(cx, limit));
        let Some((name, cause, remedy)) = describe(cx, limit, variable) else { continue };
        cx.report(&SEARCH_INCOMPLETE, || Draft {
            span: variable.map_or(cx.model.init_span, |variable| variable.span),
            message: format!("{cause}, so {} could not be finished", checks.join(", ")),
            help: if cx.settings.is_brief {
                remedy
                    + " A machine in a document has a small budget, and `groundcheck fsm check` the full one."
            } else {
                remedy
            },
            evidence: json!({ "limit": name, "checks": checks }),
            run: None,
        });
    }
}

/// A variable that nothing bounds, which is the usual reason why a search does not end.
fn runaway(cx: Cx<'_>, limit: Limit) -> Option<&Variable> {
    if cx.space.truncated_by != Some(limit) {
        return None;
    }
    let variable = (0..cx.model.variables.len()).find(|&variable| cx.space.program.has_no_end(variable))?;
    Some(&cx.model.variables[variable])
}

/// The limit's name in the evidence, what happened, and what to do.
fn describe(cx: Cx, limit: Limit, variable: Option<&Variable>) -> Option<(&'static str, String, String)> {
    let reached = counted(cx.space.len() as u64, "configuration");
    let name = variable.map_or("a value".to_owned(), |variable| quoted(&variable.name));
    let or_bound = |raise: &str| match variable {
        Some(_) => format!(
            "Nothing bounds {name}: give it a `min` and a `max`, and guard its updates. If it does stay small, {raise}."
        ),
        None => format!("Narrow the variables' bounds, or {raise}."),
    };
    Some(match limit {
        // These have findings of their own.
        Limit::UnmappedInvariant | Limit::Approximation | Limit::UnknownEvent | Limit::Search => return None,
        Limit::Fault => (
            "fault",
            "a run has a fault, such as an index outside its array, and what follows is unknown".to_owned(),
            "Check A5 shows that run, unless it is skipped or allowed. Guard its last step.".to_owned(),
        ),
        Limit::Comparison => (
            "maxStates",
            "the two models can be in too many configurations together".to_owned(),
            "Raise `--max-states` (`maxStates`), which bounds the comparison too.".to_owned(),
        ),
        Limit::Baseline => (
            "earlierModel",
            "not all configurations of the earlier model are known".to_owned(),
            "Check that model on its own to see why.".to_owned(),
        ),
        Limit::States => (
            "maxStates",
            format!("the search stopped at its limit of {reached}"),
            or_bound("raise `--max-states` (`maxStates`)"),
        ),
        Limit::Memory => (
            "maxMemory",
            format!("the memory budget of {} ran out with {reached} stored", bytes(cx.settings.max_memory)),
            or_bound("raise `--max-memory` (`maxMemory`)"),
        ),
        Limit::Host => (
            "hostMemory",
            format!("the host refused more memory with {reached} stored"),
            or_bound("give the host more memory"),
        ),
        Limit::ExactIntegers => (
            "exactIntegers",
            format!(
                "{name} goes past ±{}, beyond which integers are not exact",
                thousands(MAX_EXACT_INTEGER as u64)
            ),
            "Give it a `min` and a `max`, and guard its updates.".to_owned(),
        ),
        Limit::Overflow => (
            "overflow",
            format!("a run takes {name} out of its bounds and what follows is unknown"),
            "Check A5 shows that run, unless it is skipped or allowed. Guard its last step, or widen the \
                bounds."
                .to_owned(),
        ),
        Limit::Effort => (
            "effort",
            "the guards of one event, or the outcomes of some events, have too many cases".to_owned(),
            "Simplify them, or raise `--max-states` (`maxStates`), with which the work allowed for this \
                grows."
                .to_owned(),
        ),
        Limit::Convergence => (
            "convergence",
            "the bounds on a probability do not decide its invariant".to_owned(),
            "Check A13 says why, in the model that has the invariant, unless it is skipped or allowed."
                .to_owned(),
        ),
        Limit::Folding => (
            "folding",
            "two orders of events end alike only for some values of a counter that has no bound".to_owned(),
            "Give the counter a `min` and a `max`, so that each of its values is tried.".to_owned(),
        ),
    })
}
