//! A4: what is acquired is released.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{Coverage, Outcome};
use super::paths::Run;
use super::resource_uses::{Use, Uses};
use super::unknown_events::did_you_mean;
use crate::fsm::commands::Move;
use crate::fsm::engine::{Edge, Goal, Graph, Limit, Reachability, Turn, Walk};
use crate::fsm::model::ResourcePair;
use crate::report::{Code, Severity};
use crate::source::Span;
use crate::util::wording::quoted;

pub(super) const A4: Check = Check {
    id: "A4",
    name: "Pair Symmetry",
    codes: &[
        &A4_NO_RELEASE_EVENT,
        &A4_NO_RELEASE_REACHABLE,
        &A4_TERMINAL_WITH_RESOURCE,
        &A4_REACQUIRE_WITHOUT_RELEASE,
        &A4_RELEASE_WITHOUT_ACQUIRE,
    ],
    declared_by: None,
    run: |cx| Box::pin(run(cx)),
};

/// A model that takes a lock, with more transitions.
macro_rules! locking_example {
    ($transitions:literal) => {
        concat!(
            r#"{ "schemaVersion": 1, "init": "IDLE",
  "states": [{ "id": "IDLE" }, { "id": "BUSY" }, { "id": "DONE", "terminal": true }],
  "resourcePairs": [{ "resource": "mutex", "acquireEvent": "lock", "releaseEvent": "unlock" }],
  "transitions": [
    { "from": "IDLE", "event": "lock", "to": "BUSY" },
    "#,
            $transitions,
            "] }"
        )
    };
}

pub(super) const A4_NO_RELEASE_EVENT: Code = Code {
    code: "A4_NO_RELEASE_EVENT",
    severity: Severity::Error,
    title: "Nothing releases a resource",
    explanation: "An event or an entry or exit action acquires a resource, and none releases \
        it. Add the release, or correct its name. A4 reports nothing else for that resource.",
    example: locking_example!(r#"{ "from": "BUSY", "event": "finish", "to": "DONE" }"#),
};

pub(in crate::fsm) const A4_NO_RELEASE_REACHABLE: Code = Code {
    code: "A4_NO_RELEASE_REACHABLE",
    severity: Severity::Error,
    title: "A resource can no longer be released",
    explanation: "A run holds the resource in a configuration from which no run, guards included, leads to its \
        release. The path ends at the first such configuration. Release it before that step, or add a release \
        after it.",
    example: locking_example!(
        r#"{ "from": "BUSY", "event": "work", "to": "BUSY" },
    { "from": "IDLE", "event": "unlock", "to": "DONE" }"#
    ),
};

pub(in crate::fsm) const A4_TERMINAL_WITH_RESOURCE: Code = Code {
    code: "A4_TERMINAL_WITH_RESOURCE",
    severity: Severity::Error,
    title: "The machine ends while it holds a resource",
    explanation: "A run enters a terminal state with the resource still held, typically on an error path that \
        skips the clean-up. Release it on the way there.",
    example: locking_example!(
        r#"{ "from": "BUSY", "event": "unlock", "to": "DONE" },
    { "from": "BUSY", "event": "error", "to": "DONE" }"#
    ),
};

const A4_REACQUIRE_WITHOUT_RELEASE: Code = Code {
    code: "A4_REACQUIRE_WITHOUT_RELEASE",
    severity: Severity::Warning,
    title: "A resource is acquired twice",
    explanation: "A run acquires the resource while it holds it. Held is a flag, not a count, so one release \
        frees it. With a real lock this deadlocks, and with memory it leaks.",
    example: locking_example!(
        r#"{ "from": "BUSY", "event": "retry", "to": "IDLE" },
    { "from": "BUSY", "event": "unlock", "to": "DONE" }"#
    ),
};

const A4_RELEASE_WITHOUT_ACQUIRE: Code = Code {
    code: "A4_RELEASE_WITHOUT_ACQUIRE",
    severity: Severity::Warning,
    title: "A resource is released when it is not held",
    explanation: "A run releases the resource without holding it: it was never acquired on that run, or it was \
        released already.",
    example: locking_example!(
        r#"{ "from": "IDLE", "event": "skip", "to": "BUSY" },
    { "from": "BUSY", "event": "unlock", "to": "DONE" }"#
    ),
};

async fn run(cx: Cx<'_>) -> Outcome {
    let mut coverage = Coverage::without_search();
    for pair in &cx.model.resource_pairs {
        match [&pair.acquire, &pair.release].map(|event| cx.model.is_event_or_action(event)) {
            [false, false] => {}
            [true, false] => cx.report(&A4_NO_RELEASE_EVENT, || no_release_event(cx, pair)),
            [_, true] => {
                coverage.merge(Coverage::of_search(cx));
                if let Err(limit) = follow(cx, pair).await {
                    coverage.add_limit(limit);
                }
            }
        }
    }
    A4.conclude(cx, coverage)
}

fn no_release_event(cx: Cx, pair: &ResourcePair) -> Draft {
    let [resource, acquire, release] =
        [&pair.resource, &pair.acquire.name, &pair.release.name].map(|name| quoted(name));
    Draft {
        span: pair.release.span,
        message: format!("{acquire} acquires {resource}, but no transition has its release event {release}"),
        help: format!("Add a transition on {release}.{}", did_you_mean(cx.model, &pair.release)),
        evidence: json!({ "resource": pair.resource }),
        run: None,
    }
}

/// Follows every run, with a flag for whether the resource is held.
async fn follow(cx: Cx<'_>, pair: &ResourcePair) -> Result<(), Limit> {
    let model = cx.model;
    let mut graph = cx.space.graph(cx.pace).await?;
    let uses = Uses::new(cx.space, pair);
    // The first use in each state that acquires what is held (true), or releases what is not (false). It has the
    // visit that its step leaves and that step, unless it comes at the start.
    let mut misuses = BTreeMap::new();
    let mut apply = |uses: Vec<Use>, mut held: bool, step: Option<(usize, Move)>| {
        for used in uses {
            if used.is_misuse(held) {
                let written_state = model.in_each_copy(used.state).next().unwrap_or(used.state);
                misuses.entry((held, written_state)).or_insert((used, step));
            }
            held = used.leaves_held(held);
        }
        held
    };
    let held_at_start = apply(uses.at_start(), false, None);
    let mut decide = |edge: Edge| {
        Turn::Take(apply(
            uses.of_step(edge.step, edge.before, edge.after),
            edge.flag,
            Some((edge.from, edge.step)),
        ))
    };
    let walk = Walk::run(&mut graph, (0, held_at_start), &mut decide, cx.pace).await;
    for ((held, _), (used, step)) in misuses {
        let code = if held { &A4_REACQUIRE_WITHOUT_RELEASE } else { &A4_RELEASE_WITHOUT_ACQUIRE };
        cx.report(code, || {
            let steps = step.map(|(position, step)| walk.run_to(position, Some(step))).unwrap_or_default();
            misuse(cx, pair, used, Run::from_start(model, steps))
        });
    }
    held_at_the_end(cx, pair, &walk);
    held_for_ever(cx, pair, &mut graph, &walk).await?;
    walk.truncated_by.map_or(Ok(()), Err)
}

fn misuse(cx: Cx, pair: &ResourcePair, used: Use, run: Run) -> Draft {
    let event = quoted(if used.acquires { &pair.acquire.name } else { &pair.release.name });
    let (state, resource) = (cx.model.quote_state(used.state), quoted(&pair.resource));
    let (message, help) = if used.acquires {
        (
            format!("{event} in {state} acquires {resource} while it is held"),
            "Release it first, or skip this step when it is held.",
        )
    } else {
        (
            format!("{event} in {state} releases {resource} when it is not held"),
            "Acquire it first, or skip this step when it is not held.",
        )
    };
    draft(pair, (used.span, cx.state_name(used.state)), message, help.to_owned(), run)
}

fn held_at_the_end(cx: Cx, pair: &ResourcePair, walk: &Walk) {
    let (model, mut reported) = (cx.model, BTreeSet::new());
    for (position, node) in walk.flagged() {
        let values = cx.space.values(node);
        if model.is_at_end(&values) && reported.insert(model.active_states(&values)) {
            cx.report(&A4_TERMINAL_WITH_RESOURCE, || {
                let message = format!(
                    "{} ends in {} with {} still held",
                    model.subject(),
                    model.quote_states(&model.active_states(&values)),
                    quoted(&pair.resource)
                );
                let help = format!("Release it with {} on the way there.", quoted(&pair.release.name));
                at_last_step(cx, pair, message, help, walk.run_to(position, None))
            });
        }
    }
}

async fn held_for_ever(
    cx: Cx<'_>,
    pair: &ResourcePair,
    graph: &mut Graph<'_>,
    walk: &Walk,
) -> Result<(), Limit> {
    let uses = Uses::new(cx.space, pair);
    let goal = Goal {
        is_met_by: &|step, before, after| uses.of_step(step, before, after).iter().any(|used| used.releases),
        dead_ends: false,
        avoid_goal: false,
    };
    let mut reach = Reachability::new(graph, Some(walk))?;
    reach.classify(graph, goal, &mut walk.flagged().map(|(_, node)| node), &mut |_, _| {}, cx.pace).await?;
    if let Some((position, node)) = walk.flagged().find(|&(_, node)| reach.is_known_not_to_reach(node)) {
        cx.report(&A4_NO_RELEASE_REACHABLE, || {
            let (state, release) =
                (cx.model.quote_place(&cx.space.unpacked(node).values), quoted(&pair.release.name));
            let message = format!(
                "{} is held in {state}, and no run from there gets to {release}",
                quoted(&pair.resource)
            );
            at_last_step(
                cx,
                pair,
                message,
                "Release it before this step, or add a release after it.".to_owned(),
                walk.run_to(position, None),
            )
        });
    }
    Ok(())
}

fn at_last_step(cx: Cx, pair: &ResourcePair, message: String, help: String, steps: Vec<Move>) -> Draft {
    let (model, run) = (cx.model, Run::from_start(cx.model, steps));
    let state = model.joined_name(&model.active_states(&run.end.values[..]));
    draft(pair, (run.last_span(model), &state), message, help, run)
}

fn draft(pair: &ResourcePair, (span, state): (Span, &str), message: String, help: String, run: Run) -> Draft {
    Draft {
        span,
        message,
        help,
        evidence: json!({ "resource": pair.resource, "state": state }),
        run: Some(run),
    }
}
