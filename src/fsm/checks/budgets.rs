//! A12: no run costs more than its budget.

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::Outcome;
use super::paths::Run;
use super::violation::{Counterexample, Violation, check_each};
use crate::fsm::engine::Totals;
use crate::fsm::model::{Cost, MachineId, Model, Rule, Transition};
use crate::report::{Code, Severity};
use crate::util::first_load::in_whole_module;
use crate::util::wording::counted;

pub(super) const A12: Check = Check {
    id: "A12",
    name: "Budget",
    codes: &[&A12_BUDGET_OVER, &A12_COST_WITHOUT_BUDGET],
    declared_by: Some(|model| has_budget(model) || first_with_cost(model).is_some()),
    run: |cx| Box::pin(in_whole_module(run(cx))),
};

pub(in crate::fsm) const A12_BUDGET_OVER: Code = Code {
    code: "A12_BUDGET_OVER",
    severity: Severity::Error,
    title: "A run costs more than the budget",
    explanation: "The costs of a run's steps add up to more than a `budget` invariant allows. A transition with no \
        `cost` costs 1. The path is the dearest run, and `evidence.totalCost` its cost. A loop that costs anything \
        breaks every budget: then `evidence.unbounded` is true, and the path ends with one round of the loop. Bound \
        the loop with a counter, or give its steps the cost 0.",
    example: "stateDiagram-v2
  %% groundcheck: cost road = 8; cost van = 5; budget 10
  [*] --> Depot
  Depot --> Hub : air
  Depot --> Hub : road
  Hub --> Door : van
  Door --> [*]",
};

const A12_COST_WITHOUT_BUDGET: Code = Code {
    code: "A12_COST_WITHOUT_BUDGET",
    severity: Severity::Warning,
    title: "Steps have costs, and there is no budget",
    explanation: "A transition has a `cost`, but no `budget` invariant says how much a run may cost. So the costs \
        are compared with nothing.",
    example: "stateDiagram-v2
  %% groundcheck: cost van = 5
  [*] --> Hub
  Hub --> Door : van
  Door --> [*]",
};

fn code_of(rule: &Rule) -> Option<&'static Code> {
    match rule {
        Rule::Budget { .. } => Some(&A12_BUDGET_OVER),
        _ => None,
    }
}

fn has_budget(model: &Model) -> bool {
    model.invariants.iter().any(|invariant| code_of(&invariant.rule).is_some())
}

fn first_with_cost(model: &Model) -> Option<&Transition> {
    model.transitions.iter().find(|transition| transition.cost.is_some())
}

async fn run(cx: Cx<'_>) -> Outcome {
    let model = cx.model;
    if !has_budget(model)
        && let Some(transition) = first_with_cost(model)
    {
        cx.report(&A12_COST_WITHOUT_BUDGET, || Draft {
            span: transition.span,
            message: "this transition has a cost, but there is no budget to compare it with".to_owned(),
            help: format!(
                "Say what a run may cost with the invariant {}.",
                model.how_to(r#"{ "kind": "budget", "budget": 100 }"#, "budget 100")
            ),
            evidence: json!({}),
            run: None,
        });
    }
    A12.conclude(cx, check_each(cx, code_of).await)
}

/// With a `machine`, only that one's transitions count.
pub(super) async fn budget(cx: Cx<'_>, budget: Cost, machine: Option<MachineId>) -> Counterexample {
    let model = cx.model;
    let gain = |node, step, _| Some(model.cost_of(cx.space.transitions_of(node, step), machine));
    let totals = Totals::of(cx.edges().await?, &gain, cx.pace).await?;
    if !totals.can_exceed(0, budget) {
        return Ok(None);
    }
    let dearest = totals.greatest(0, cx.pace).await?;
    let steps = [&dearest.steps[..], dearest.cycle.as_deref().unwrap_or_default()].concat();
    let mut violation = Violation::new(cx, steps, |_| String::new());
    let total = cost_of_run(model, &violation.run, machine);
    violation.evidence = json!({ "totalCost": total.to_json(), "unbounded": dearest.cycle.is_some() });
    if let Some(cycle) = dearest.cycle {
        let cycle = Run::new(model, violation.run.end.clone(), cycle);
        violation.is_at_end_of_run = false;
        violation.problem = format!(
            "a loop of {} from {} costs {} in each round and can go on for ever, so no budget holds",
            counted(cycle.steps.len() as u64, "step"),
            model.quote_place(&cycle.start.values),
            cost_of_run(model, &cycle, machine),
        );
        violation.help = "Bound the loop with a counter, or give its steps the cost 0.".to_owned();
        violation.cycle = Some(cycle);
    } else {
        violation.problem = format!("this run costs {total}, and the budget is {budget}");
        violation.help =
            "Make a step of this run cheaper, guard or remove one, or raise the budget.".to_owned();
    }
    Ok(Some(violation))
}

fn cost_of_run(model: &Model, run: &Run, machine: Option<MachineId>) -> Cost {
    let (mut configuration, mut total) = (run.start.clone(), Cost::ZERO);
    for &step in &run.steps {
        let taken = configuration.taking(model, step);
        total = total.plus(model.cost_of(taken.transitions(model), machine));
        configuration = taken.after;
    }
    total
}
