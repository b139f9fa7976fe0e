//! A14: a state is left before too many ticks pass.

use std::collections::{BTreeMap, HashSet};

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{Coverage, Outcome};
use super::paths::Run;
use crate::fsm::commands::Move;
use crate::fsm::engine::{Limit, NodeId, Totals};
use crate::fsm::model::{Cost, EventId, MachineId, Model, StateId};
use crate::report::{Code, Severity};
use crate::util::first_load::in_whole_module;
use crate::util::wording::{counted, quoted};

pub(super) const A14: Check = Check {
    id: "A14",
    name: "Deadline",
    codes: &[&A14_DEADLINE_MISS, &A14_NO_TICK_EVENTS],
    declared_by: Some(|model| model.states.iter().any(|state| state.max_ticks.is_some())),
    run: |cx| Box::pin(in_whole_module(run(cx))),
};

pub(in crate::fsm) const A14_DEADLINE_MISS: Code = Code {
    code: "A14_DEADLINE_MISS",
    severity: Severity::Error,
    title: "The machine can stay in a state past its deadline",
    explanation: "More ticks than a state's `maxTicks` can pass while the machine stays there. The count is 0 on \
        entering from another state, and each step with one of the `tickEvents` that stays adds 1. A tick that leaves \
        is in time. Count the ticks in a variable, and have the last one leave.",
    example: "stateDiagram-v2
  %% groundcheck: ticks second; deadline Hot = 1
  [*] --> Hot
  Hot --> Hot : second
  Hot --> Vented : vent
  Vented --> [*]",
};

const A14_NO_TICK_EVENTS: Code = Code {
    code: "A14_NO_TICK_EVENTS",
    severity: Severity::Warning,
    title: "A deadline has nothing to count",
    explanation: "A state has `maxTicks`, but the model names no `tickEvents`. The deadline cannot be checked, so it \
        rules out `pass`, unless the model allows this code.",
    example: "stateDiagram-v2
  %% groundcheck: deadline Hot = 1
  [*] --> Hot
  Hot --> Hot : second
  Hot --> Vented : vent
  Vented --> [*]",
};

/// Up to this deadline, a path spells out every tick. Past it, a loop stands for the ticks where there is one.
const MAX_TICKS_SPELT_OUT: u64 = 1000;

/// The deadlines of one machine.
pub(super) struct Deadlines {
    pub machine: MachineId,
    pub max_ticks: BTreeMap<StateId, u64>,
    pub ticks: HashSet<EventId>,
}

impl Deadlines {
    /// Those of each machine that has some.
    pub(super) fn all(model: &Model) -> Vec<Self> {
        let mut all = Vec::new();
        for (machine, known) in model.machines.iter().enumerate() {
            let of_state = |state: StateId| Some((state, model.states[state].max_ticks?));
            let max_ticks = BTreeMap::from_iter(known.states.clone().filter_map(of_state));
            if !max_ticks.is_empty() {
                let ticks = known.tick_events.iter().filter_map(|event| event.id).collect();
                all.push(Self { machine, max_ticks, ticks });
            }
        }
        all
    }

    /// Finds the states whose deadlines can be missed. Where `code_of` gives a code for one, it is reported.
    pub(super) async fn check(
        &self,
        cx: Cx<'_>,
        code_of: &mut dyn FnMut(StateId) -> Option<&'static Code>,
    ) -> Result<(), Limit> {
        let state_at = |node: NodeId| cx.model.state_at(self.machine, &cx.space.values(node));
        let gain = |from, step, to| {
            let state = state_at(from);
            if state != state_at(to) || !self.max_ticks.contains_key(&state) {
                return None;
            }
            Some(if self.is_tick(cx.model, step) { Cost::ONE } else { Cost::ZERO })
        };
        let totals = Totals::of(cx.edges().await?, &gain, cx.pace).await?;
        // The nearest such configuration is one in which the state has just been entered.
        let mut entries = BTreeMap::new();
        for node in 0..cx.space.len() as NodeId {
            let state = state_at(node);
            if self.max_ticks.get(&state).is_some_and(|&most| totals.can_exceed(node, Cost::whole(most))) {
                entries.entry(state).or_insert(node);
            }
            cx.pace.spend(2).await;
        }
        let mut effort = cx.settings.effort();
        for (state, entry) in entries {
            let Some(code) = code_of(state) else { continue };
            if cx.room_for(code) == 0 {
                cx.count_unlisted(code, 1);
                continue;
            }
            let (max_ticks, is_counted) = (self.max_ticks[&state], |node| state_at(node) == state);
            let mut shortest = None;
            if max_ticks <= MAX_TICKS_SPELT_OUT {
                shortest =
                    totals.nearest_excess(Cost::whole(max_ticks), &is_counted, &mut effort, cx.pace).await;
            }
            let (steps, cycle) = match shortest {
                Some(steps) => (steps, None),
                None => {
                    let mut stay = totals.greatest(entry, cx.pace).await?;
                    if stay.cycle.is_none() {
                        self.cut_at_miss(cx.model, &mut stay.steps, max_ticks);
                    }
                    ([cx.space.run_to(entry), stay.steps].concat(), stay.cycle)
                }
            };
            let run = Run::from_start(cx.model, steps);
            let cycle = cycle.map(|cycle| Run::new(cx.model, run.end.clone(), cycle));
            cx.list(code, code.severity, miss(cx, state, max_ticks, run), cycle);
        }
        Ok(())
    }

    fn is_tick(&self, model: &Model, step: Move) -> bool {
        model.events_of(step).iter().any(|event| self.ticks.contains(event))
    }

    /// Drops the steps of a stay that come after the first tick too many.
    fn cut_at_miss(&self, model: &Model, stay: &mut Vec<Move>, max_ticks: u64) {
        let mut ticks = (0..stay.len()).filter(|&position| self.is_tick(model, stay[position]));
        if let Some(last) = ticks.nth(max_ticks as usize) {
            stay.truncate(last + 1);
        }
    }
}

async fn run(cx: Cx<'_>) -> Outcome {
    let model = cx.model;
    let (mut coverage, mut uncounted) = (Coverage::without_search(), Vec::new());
    // A finding about one copy of a machine stands for all of them.
    let mut reported = HashSet::new();
    let mut is_new = |state: StateId| reported.insert(model.in_each_copy(state).next());
    for deadlines in Deadlines::all(model) {
        if model.machines[deadlines.machine].tick_events.is_empty() {
            uncounted.extend(deadlines.max_ticks.into_keys().filter(|&state| is_new(state)));
            continue;
        }
        coverage.merge(Coverage::of_search(cx));
        let mut code_of = |state| if is_new(state) { Some(&A14_DEADLINE_MISS) } else { None };
        if let Err(limit) = deadlines.check(cx, &mut code_of).await {
            coverage.add_limit(limit);
        }
    }
    if !uncounted.is_empty() && !cx.allows(&A14_NO_TICK_EVENTS) {
        coverage.add_limit(Limit::UnknownEvent);
    }
    // These warnings come after the conclusion, since they leave the check open and do not fail it.
    let outcome = A14.conclude(cx, coverage);
    for state in uncounted {
        cx.report(&A14_NO_TICK_EVENTS, || no_tick_events(model, state));
    }
    outcome
}

fn miss(cx: Cx, state: StateId, max_ticks: u64, run: Run) -> Draft {
    let model = cx.model;
    Draft {
        span: model.states[state].span,
        message: format!(
            "{} can stay in {} for {}, and its deadline is {max_ticks}",
            model.subject(),
            model.quote_state(state),
            counted(max_ticks + 1, "tick"),
        ),
        help: "Count the ticks in a variable and have the last one leave the state, or extend the deadline."
            .to_owned(),
        evidence: json!({ "state": cx.state_name(state), "maxTicks": max_ticks, "ticks": max_ticks + 1 }),
        run: Some(run),
    }
}

fn no_tick_events(model: &Model, state: StateId) -> Draft {
    let name = model.written_name(state);
    Draft {
        span: model.states[state].span,
        message: format!("{} has a deadline, but no event counts as a tick", quoted(&name)),
        help: format!(
            "Name the events that mark time with {}.",
            model.how_to(r#""tickEvents": ["tick"]"#, "ticks tick")
        ),
        evidence: json!({ "state": name, "maxTicks": model.states[state].max_ticks }),
        run: None,
    }
}
