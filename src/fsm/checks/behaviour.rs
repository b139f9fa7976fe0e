//! D1 and D3: the sequences of events that only one of two models can run.

use std::collections::BTreeMap;

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{Coverage, Outcome};
use super::paths::Run;
use crate::fsm::baseline_model::{Baseline, number_events};
use crate::fsm::comparison::Size;
use crate::fsm::engine::{Inclusion, Limit, NodeId, Side};
use crate::fsm::model::{Model, State, StateId};
use crate::report::{Code, Severity};
use crate::util::first_load::in_whole_module;
use crate::util::sort::Sort;
use crate::util::wording::{listed, quoted};

pub(super) const D1: Check = Check {
    id: "D1",
    name: "Behavioral Preservation",
    codes: &[&D1_BEHAVIOR_LOST, &D1_OUTCOME_CHANGED, &D1_NO_COUNTERPART],
    declared_by: Some(Model::is_compared),
    run: |cx| Box::pin(in_whole_module(preservation(cx))),
};

pub(super) const D3: Check = Check {
    id: "D3",
    name: "Added Behavior",
    codes: &[&D3_BEHAVIOR_ADDED, &D3_NOT_SIMPLER],
    declared_by: Some(Model::is_compared),
    run: |cx| Box::pin(in_whole_module(additions(cx))),
};

/// A document with a machine that pays or cancels, and the lines of that machine after a change.
macro_rules! refactoring_example {
    ($after:literal) => {
        concat!(
            "## Before

```mermaid
stateDiagram-v2
  %% groundcheck: before pay -> Paid
  [*] --> Open
  Open --> Paid : pay
  Open --> Cancelled : cancel
  Paid --> [*]
  Cancelled --> [*]
```

## After

```mermaid
stateDiagram-v2
  [*] --> Open
  Paid --> [*]
  ",
            $after,
            "\n```"
        )
    };
}
pub(super) use refactoring_example;

pub(in crate::fsm) const D1_BEHAVIOR_LOST: Code = Code {
    code: "D1_BEHAVIOR_LOST",
    severity: Severity::Error,
    title: "A refactoring loses a sequence of events",
    explanation: "The earlier model can run these events, and the later one cannot, whichever of its branches it \
        takes. The sequence is a shortest one, and the path is the earlier model's. Restore it, or list an event \
        that is meant to go under `removedEvents`.",
    example: refactoring_example!("Open --> Paid : pay"),
};

pub(in crate::fsm) const D1_OUTCOME_CHANGED: Code = Code {
    code: "D1_OUTCOME_CHANGED",
    severity: Severity::Error,
    title: "A refactoring changes where a run ends",
    explanation: "These events end in a terminal state of the earlier model, and cannot end in that state of the later \
        one. If the state was renamed or merged, say so in `stateMapping`.",
    example: refactoring_example!("Open --> Cancelled : pay\n  Open --> Paid : cancel\n  Cancelled --> [*]"),
};

const D1_NO_COUNTERPART: Code = Code {
    code: "D1_NO_COUNTERPART",
    severity: Severity::Warning,
    title: "An earlier terminal state has no counterpart",
    explanation: "The later model has no state of that name, and `stateMapping` names none. So a run that ended there \
        is only checked to end in some terminal state.",
    example: refactoring_example!("Open --> Paid : pay\n  Open --> Void : cancel\n  Void --> [*]"),
};

const D3_BEHAVIOR_ADDED: Code = Code {
    code: "D3_BEHAVIOR_ADDED",
    severity: Severity::Warning,
    title: "A refactoring adds a sequence of events",
    explanation: "The later model can run these events, and the earlier one cannot. The sequence is a shortest one.",
    example: refactoring_example!(
        "Open --> Paid : pay\n  Open --> Cancelled : cancel\n  Cancelled --> Open : reopen\n  Cancelled --> [*]"
    ),
};

const D3_NOT_SIMPLER: Code = Code {
    code: "D3_NOT_SIMPLER",
    severity: Severity::Warning,
    title: "A simplification is no simpler",
    explanation: "The change is claimed to simplify the machine, and its states, transitions and guards together are \
        no fewer. `details.comparison` has the counts.",
    example: refactoring_example!(
        "%% groundcheck: simpler\n  Open --> Paid : pay\n  Open --> Cancelled : cancel\n  Cancelled --> [*]"
    ),
};

/// The comparison may do this many times the work of one question about guards.
const EFFORTS: u64 = 20;
const MAX_EVENTS_SHOWN: usize = 6;

/// Prepares to follow each run of the leader with the follower.
/// `is_left_out` has a flag for each of the leader's events that is not followed.
async fn inclusion<'a>(
    leader: Cx<'a>,
    follower: Cx<'a>,
    is_left_out: &[bool],
) -> Result<Inclusion<'a>, Limit> {
    let [mut events, followed] = number_events([leader.model, follower.model]);
    for (event, step) in events.iter_mut().zip(leader.model.all_moves()) {
        if leader.model.events_of(step).iter().any(|&own| is_left_out.get(own) == Some(&true)) {
            *event = None;
        }
    }
    let following = Side { graph: follower.space.graph(leader.pace).await?, events: followed };
    Inclusion::new(
        Side { graph: leader.space.graph(leader.pace).await?, events },
        following,
        leader.settings.max_states,
    )
}

/// A run of the leader, and what the follower made of its events.
struct Difference {
    run: Run,
    events: Vec<String>,
    /// The states that the follower can be in after the last event that it could follow.
    states: Vec<Vec<StateId>>,
    is_followed: bool,
}

impl Difference {
    fn at(search: &Inclusion, position: usize, leader: Cx, follower: Cx) -> Self {
        let run = Run::from_start(leader.model, search.run_to(position));
        let labels = run.steps.iter().map(|&step| leader.model.label_of(step).to_string());
        let events = labels.filter(|label| !label.is_empty()).collect();
        let states = search
            .last_followers(position)
            .iter()
            .map(|&node| follower.model.active_states(&follower.space.values(node)));
        let mut states = Vec::from_iter(states);
        states.order_by(Ord::cmp);
        states.dedup();
        Self { run, events, states, is_followed: !search.pair(position).1.is_empty() }
    }

    /// "`a`, `b`", with only the end of a long sequence.
    fn sequence(&self) -> String {
        let hidden = self.events.len().saturating_sub(MAX_EVENTS_SHOWN);
        let shown = Vec::from_iter(self.events[hidden..].iter().map(|event| quoted(event))).join(", ");
        if hidden > 0 { format!("…, {shown}") } else { shown }
    }

    fn place(&self, follower: &Model) -> String {
        listed(self.states.iter().map(|states| quoted(&follower.joined_name(states))), "or")
    }

    fn last_event(&self) -> String {
        self.events.last().map(|event| quoted(event)).unwrap_or_default()
    }
}

/// The coverage of a comparison, which needs all configurations of both models.
fn comparison_coverage(cx: Cx, old: Cx, compared: Result<(), Limit>) -> Coverage {
    let mut coverage = Coverage::of_search(cx);
    coverage.merge(Coverage::of_baseline_search(old));
    if let Err(limit) = compared {
        coverage.add_limit(limit);
    }
    coverage
}

async fn preservation(cx: Cx<'_>) -> Outcome {
    let Some((baseline, old)) = cx.baseline() else { return D1.conclude(cx, Coverage::without_search()) };
    let compared = report_losses(cx, baseline, old).await;
    D1.conclude(cx, comparison_coverage(cx, old, compared))
}

/// A terminal state of the baseline, or a combination of them.
struct End {
    /// The later model's states that stand for it.
    counterpart: Option<Vec<StateId>>,
    /// The later model can follow some run to it.
    is_met: bool,
    has_changed: bool,
}

impl End {
    /// With no counterpart, any end will do.
    fn is_matched_by(&self, cx: Cx, node: NodeId) -> bool {
        let (model, values) = (cx.model, cx.space.values(node));
        match &self.counterpart {
            Some(states) => {
                states.iter().all(|&state| model.state_at(model.states[state].machine, &values) == state)
            }
            None => model.is_at_end(&values),
        }
    }
}

async fn report_losses(cx: Cx<'_>, baseline: &Baseline, old: Cx<'_>) -> Result<(), Limit> {
    let mut search = inclusion(old, cx, &baseline.is_removed).await?;
    // The positions in the search of the first lost run, and of a changed outcome for each end.
    let mut lost = None;
    let mut changed = Vec::new();
    let mut ends: BTreeMap<Vec<StateId>, End> = BTreeMap::new();
    // Once every end has changed, there is nothing more to find. How many a system has is not known beforehand.
    let is_reachable_end =
        |&(id, state): &(StateId, &State)| state.terminal && old.space.first_in(id).is_some();
    let end_count = if old.model.machines.len() == 1 {
        old.model.written_states().filter(is_reachable_end).count()
    } else {
        usize::MAX
    };
    let mut visit = |search: &Inclusion, position: usize| {
        let (node, followers) = search.pair(position);
        if lost.is_none() && followers.is_empty() {
            lost = Some(position);
        }
        if old.model.is_at_end(&old.space.values(node)) {
            let new_end = |states: &Vec<StateId>| End {
                counterpart: baseline.counterpart(states),
                is_met: false,
                has_changed: false,
            };
            let end =
                ends.entry(old.model.active_states(&old.space.values(node))).or_insert_with_key(new_end);
            end.is_met |= !followers.is_empty();
            if !end.has_changed && !followers.iter().any(|&node| end.is_matched_by(cx, node)) {
                end.has_changed = true;
                changed.push(position);
            }
        }
        lost.is_none() || changed.len() < end_count
    };
    let searched = search.run(&mut visit, EFFORTS * cx.settings.effort(), cx.pace).await;
    if let Some(position) = lost {
        cx.report_run_of(old.model, &D1_BEHAVIOR_LOST, || {
            behaviour_lost(cx, Difference::at(&search, position, old, cx))
        });
    }
    for position in changed {
        cx.report_run_of(old.model, &D1_OUTCOME_CHANGED, || {
            outcome_changed(cx, old, Difference::at(&search, position, old, cx))
        });
    }
    for (states, _) in ends.iter().filter(|(_, end)| end.is_met && end.counterpart.is_none()) {
        let name = old.model.joined_name(states);
        cx.report(&D1_NO_COUNTERPART, || Draft {
            span: cx.model.init_span,
            message: format!(
                "nothing here stands for the terminal state {}, so any terminal state will do for it",
                quoted(&name)
            ),
            help: format!(
                "To have the outcome checked, name its counterpart with {}.",
                cx.model.how_to("--state-mapping OLD=NEW", "map OLD -> NEW")
            ),
            evidence: json!({ "state": name }),
            run: None,
        });
    }
    searched
}

fn behaviour_lost(cx: Cx, difference: Difference) -> Draft {
    let (place, event) = (difference.place(cx.model), difference.last_event());
    Draft {
        span: cx.model.states[difference.states[0][0]].span,
        message: format!(
            "the earlier model can run {}, and this one cannot: {event} does not fire in {place}",
            difference.sequence()
        ),
        help: format!(
            "The run shown is the earlier model's. Restore it, or if the event is meant to go, say so with {}.",
            cx.model.how_to("--removed-events", "removed EVENT")
        ),
        evidence: json!({ "events": difference.events }),
        run: Some(difference.run),
    }
}

fn outcome_changed(cx: Cx, old: Cx, difference: Difference) -> Draft {
    let end = old.model.joined_name(&old.model.active_states(&difference.run.end.values[..]));
    let when = if difference.events.is_empty() {
        "with no event".to_owned()
    } else {
        format!("after {}", difference.sequence())
    };
    let now = if difference.is_followed {
        format!("is in {}", difference.place(cx.model))
    } else {
        "cannot run that".to_owned()
    };
    Draft {
        span: cx.model.states[difference.states[0][0]].span,
        message: format!("{when}, the earlier model ends in {}, and this one {now}", quoted(&end)),
        help: format!(
            "The run shown is the earlier model's. Make it end alike, or if states were renamed or merged, say so with {}.",
            cx.model.how_to("--state-mapping OLD=NEW", "map OLD -> NEW")
        ),
        evidence: json!({ "events": difference.events, "state": end, "runs": difference.is_followed }),
        run: Some(difference.run),
    }
}

async fn additions(cx: Cx<'_>) -> Outcome {
    let Some((baseline, old)) = cx.baseline() else { return D3.conclude(cx, Coverage::without_search()) };
    let [before, after] = [old.model, cx.model].map(|model| Size::of(model).total());
    if baseline.claims_simpler && after >= before {
        cx.report(&D3_NOT_SIMPLER, || Draft {
            span: cx.model.init_span,
            message: format!("this is claimed to be simpler, but it has {after} states, transitions and guards, and the earlier model has {before}"),
            help: "Drop the claim, or say in what other way it is simpler.".to_owned(),
            evidence: json!({ "before": before, "after": after }),
            run: None,
        });
    }
    let compared = report_addition(cx, old).await;
    D3.conclude(cx, comparison_coverage(cx, old, compared))
}

/// Reports a shortest sequence of events that only the later model can run.
async fn report_addition(cx: Cx<'_>, old: Cx<'_>) -> Result<(), Limit> {
    let mut search = inclusion(cx, old, &[]).await?;
    let mut added = None;
    let mut visit = |search: &Inclusion, position: usize| {
        added = search.pair(position).1.is_empty().then_some(position);
        added.is_none()
    };
    search.run(&mut visit, EFFORTS * cx.settings.effort(), cx.pace).await?;
    if let Some(difference) = added.map(|position| Difference::at(&search, position, cx, old)) {
        let (place, event) = (difference.place(old.model), difference.last_event());
        cx.report(&D3_BEHAVIOR_ADDED, || Draft {
            span: difference.run.last_span(cx.model),
            message: format!(
                "this model can run {}, and the earlier one cannot: there, {event} does not fire in {place}",
                difference.sequence()
            ),
            help: "If that is meant, the change is more than a refactoring.".to_owned(),
            evidence: json!({ "events": difference.events }),
            run: Some(difference.run),
        });
    }
    Ok(())
}
