//! S4 and S6: for all values of the variables, an event has one branch: not two, and not none.

use std::collections::HashSet;

use serde_json::json;

use super::Check;
use super::context::{Cx, Draft};
use super::outcome::{Coverage, Outcome};
use super::paths::{Run, when_values};
use crate::fsm::engine::{NodeId, Predicate};
use crate::fsm::guard::Guard;
use crate::fsm::inputs;
use crate::fsm::model::{Group, Model, NO_EVENT, StateId, TransitionId};
use crate::fsm::solver::{GuardGoal, enumeration_work, solve};
use crate::fsm::state_words::is_description;
use crate::fsm::step::holding;
use crate::limits::MAX_FINDINGS_PER_CODE;
use crate::report::{Code, Severity};
use crate::util::sort::Sort;
use crate::util::wording::{counted, listed};

pub(super) const S4: Check = Check {
    id: "S4",
    name: "Determinism",
    codes: &[&S4_AMBIGUOUS_DEFAULT, &S4_NONDETERMINISTIC_GUARDS],
    declared_by: None,
    run: |cx| Box::pin(determinism(cx)),
};

pub(super) const S6: Check = Check {
    id: "S6",
    name: "Guard Completeness",
    codes: &[&S6_INCOMPLETE_GUARD],
    declared_by: None,
    run: |cx| Box::pin(completeness(cx)),
};

const S4_AMBIGUOUS_DEFAULT: Code = Code {
    code: "S4_AMBIGUOUS_DEFAULT",
    severity: Severity::Error,
    title: "An event has two defaults",
    explanation: "Two transitions leave the same state on the same event and neither has a guard, so the model \
        does not say which is taken. Remove one, or give it a guard or an event of its own.",
    example: r#"{ "schemaVersion": 1, "init": "WAIT",
  "states": [{ "id": "WAIT" }, { "id": "DONE", "terminal": true }, { "id": "FAILED", "terminal": true }],
  "transitions": [
    { "from": "WAIT", "event": "reply", "to": "DONE" },
    { "from": "WAIT", "event": "reply", "to": "FAILED" }] }"#,
};

const S4_NONDETERMINISTIC_GUARDS: Code = Code {
    code: "S4_NONDETERMINISTIC_GUARDS",
    severity: Severity::Error,
    title: "Two guards hold at once",
    explanation: "For some values within the declared bounds, two guards of one state and event both hold. The \
        order of transitions does not decide between them. The finding gives such values, and a path if a run \
        gets there. Make the guards exclude each other.",
    example: r#"{ "schemaVersion": 1, "init": "READ",
  "states": [{ "id": "READ" }, { "id": "LOW", "terminal": true }, { "id": "HIGH", "terminal": true }],
  "variables": [{ "name": "level", "kind": "integer", "init": 0 }],
  "transitions": [
    { "from": "READ", "event": "sample", "to": "LOW", "guard": { "variable": "level", "op": "<=", "value": 5 } },
    { "from": "READ", "event": "sample", "to": "HIGH", "guard": { "variable": "level", "op": ">=", "value": 5 } }] }"#,
};

const S6_INCOMPLETE_GUARD: Code = Code {
    code: "S6_INCOMPLETE_GUARD",
    severity: Severity::Error,
    title: "The guards leave a case out",
    explanation: "An event has guards and no default, and for some values within the declared bounds none of \
        them holds. The finding gives such values, and a path if a run gets there. Add a default, close the \
        gap, or narrow the variable's bounds. If a guard is only meant to enable its transition, put S6 under \
        `allow`.",
    example: r#"{ "schemaVersion": 1, "init": "READ",
  "states": [{ "id": "READ" }, { "id": "LOW", "terminal": true }, { "id": "HIGH", "terminal": true }],
  "variables": [{ "name": "level", "kind": "integer", "init": 0 }],
  "transitions": [
    { "from": "READ", "event": "sample", "to": "LOW", "guard": { "variable": "level", "op": "<", "value": 5 } },
    { "from": "READ", "event": "sample", "to": "HIGH", "guard": { "variable": "level", "op": ">", "value": 5 } }] }"#,
};

pub(super) const GUARDS_JUDGED_ON_RUNS: Code = Code {
    code: "GUARDS_JUDGED_ON_RUNS",
    severity: Severity::Info,
    title: "Some guards are judged only where runs get",
    explanation: "S4 and S6 try the guards of an event for all values within the variables' bounds. These guards relate \
        variables whose values have too many combinations for that, so they are judged on the reachable configurations. \
        That is exact for this model, and says nothing of values that no run has.",
    example: "stateDiagram-v2
  %% groundcheck: var sent 0..1000000 = 0; var acked 0..1000000 = 0
  [*] --> Open
  Open --> Open : ack [acked < sent] / acked++
  Open --> [*] : ack [acked >= sent]
  Open --> Open : send [sent < 3] / sent++",
};

/// A group, and values for which its guards meet a goal.
struct Witness<'a> {
    group: &'a Group,
    /// `None` if no such values are known.
    values: Option<Vec<i64>>,
    /// A shortest run to such values.
    run: Option<Run>,
}

/// One of the three things that can be wrong with a group: how it is found, and how it is worded.
#[derive(Clone, Copy)]
struct Defect {
    code: &'static Code,
    goal: GuardGoal,
    draft: fn(Cx, Witness) -> Draft,
}

/// How the severity of a finding is chosen.
#[derive(Clone, Copy)]
enum Grading {
    Error,
    Warning,
    /// An error if a run gets to the values, and otherwise a warning.
    ErrorIfReached,
}

const AMBIGUOUS: Defect =
    Defect { code: &S4_AMBIGUOUS_DEFAULT, goal: GuardGoal::NoGuardHolds, draft: ambiguous_default };
const OVERLAP: Defect =
    Defect { code: &S4_NONDETERMINISTIC_GUARDS, goal: GuardGoal::TwoGuardsHold, draft: overlap };
const HOLE: Defect = Defect { code: &S6_INCOMPLETE_GUARD, goal: GuardGoal::NoGuardHolds, draft: hole };

async fn determinism(cx: Cx<'_>) -> Outcome {
    let model = cx.model;
    let mut ambiguous = Vec::new();
    for group in model.groups.iter().filter(|group| group.defaults.len() > 1 && !model.receives(group)) {
        let values = solve(model, group, AMBIGUOUS.goal, None, cx.settings.effort(), cx.pace).await;
        ambiguous.push(Witness { group, values: values.ok().flatten(), run: None });
    }
    let (of_prose, exact) = ambiguous.into_iter().partition(|witness| has_loose_label(model, witness.group));
    let mut coverage = report(cx, &AMBIGUOUS, exact, Grading::Error).await;
    coverage.merge(report(cx, &AMBIGUOUS, of_prose, Grading::Warning).await);
    coverage.merge(find(cx, &OVERLAP, |group| group.guarded.len() > 1, Grading::Error).await);
    S4.conclude(cx, coverage)
}

async fn completeness(cx: Cx<'_>) -> Outcome {
    // In a sketch, a lone guard only enables its transition, and a hole matters only if a run gets there.
    let (fewest_guards, grading) =
        if cx.model.is_sketch { (2, Grading::ErrorIfReached) } else { (1, Grading::Error) };
    let applies = |group: &Group| {
        // What a region leaves open is for the state around it to take.
        let mut around = cx.model.enclosing_states(cx.model.states[group.from].machine);
        group.defaults.is_empty()
            && group.event != NO_EVENT
            && group.guarded.len() >= fewest_guards
            && around.all(|outer| cx.model.group(outer, group.event).is_none())
    };
    S6.conclude(cx, find(cx, &HOLE, applies, grading).await)
}

/// Prose may well exclude other prose, or leave no other case, which the model cannot know.
fn is_decided_by_prose(model: &Model, group: &Group) -> bool {
    let is_prose = |&id: &usize| model.variables[id].is_input && model.variables[id].is_boolean;
    model.is_sketch && model.variables_read(std::slice::from_ref(group)).iter().any(is_prose)
}

/// In a sketch, arrows may share a label such as `the reviewer decides` or `admin`, which is no single event.
fn has_loose_label(model: &Model, group: &Group) -> bool {
    model.is_sketch && is_description(model.event_name(group.event))
}

/// Looks for a defect in each group that `applies` to, and reports those that have it.
async fn find(cx: Cx<'_>, defect: &Defect, applies: impl Fn(&Group) -> bool, grading: Grading) -> Coverage {
    // The solver covers the variables' whole domains, reachable or not.
    let mut coverage = Coverage::without_search();
    let (mut exact, mut of_prose) = (Vec::new(), Vec::new());
    let (mut on_runs, mut work_left) = (Vec::new(), cx.settings.effort());
    for group in cx.model.groups.iter().filter(|group| applies(group) && !cx.model.receives(group)) {
        let is_prose = is_decided_by_prose(cx.model, group);
        if is_prose && cx.settings.is_brief {
            continue;
        }
        match enumeration_work(cx.model, group).and_then(|work| work_left.checked_sub(work)) {
            Some(left) => work_left = left,
            None => {
                on_runs.push(Witness { group, values: None, run: None });
                continue;
            }
        }
        match solve(cx.model, group, defect.goal, None, cx.settings.effort(), cx.pace).await {
            Ok(Some(values)) => {
                let witnesses: &mut Vec<_> = if is_prose { &mut of_prose } else { &mut exact };
                witnesses.push(Witness {
                    group,
                    // Each has a value for every variable, so later ones are solved again if they are listed.
                    values: (witnesses.len() < 2 * MAX_FINDINGS_PER_CODE).then_some(values),
                    run: None,
                });
            }
            Ok(None) => {}
            Err(limit) => coverage.add_limit(limit),
        }
    }
    if let Some(first) = on_runs.first() {
        report_judged_on_runs(cx, defect, first.group, on_runs.len());
        coverage.merge(Coverage::of_search(cx));
        let nearest = nearest_meeting(cx, defect.goal, &on_runs).await;
        for (witness, _) in on_runs.into_iter().zip(nearest).filter(|(_, node)| node.is_some()) {
            if is_decided_by_prose(cx.model, witness.group) {
                of_prose.push(witness)
            } else {
                exact.push(witness)
            }
        }
    }
    coverage.merge(report(cx, defect, exact, grading).await);
    coverage.merge(report(cx, defect, of_prose, Grading::Warning).await);
    coverage
}

fn report_judged_on_runs(cx: Cx, defect: &Defect, first: &Group, count: usize) {
    let (model, check) = (cx.model, &defect.code.code[..2]);
    let others = if count > 1 {
        format!(", and of {},", counted(count as u64 - 1, "more group"))
    } else {
        String::new()
    };
    cx.report(&GUARDS_JUDGED_ON_RUNS, || Draft {
        span: model.transitions[first.guarded[0]].guard_span,
        message: format!(
            "the guards of {}{others} relate variables with too many values, so {check} judges them on the reachable configurations",
            model.quote_group(first)
        ),
        help: "To have them judged for all values, narrow the variables' bounds.".to_owned(),
        evidence: json!({ "check": check, "state": cx.state_name(first.from), "event": model.event_name(first.event), "groups": count }),
        run: None,
    });
}

/// For each witness, the nearest configuration in its state in which its group's guards meet the goal.
async fn nearest_meeting(cx: Cx<'_>, goal: GuardGoal, witnesses: &[Witness<'_>]) -> Vec<Option<NodeId>> {
    let (model, program) = (cx.model, &cx.space.program);
    let mut work = inputs::WORK;
    // For each witness, some conditions, and how many of them must hold.
    let conditions = |Witness { group, .. }: &Witness| -> (Vec<Predicate>, usize) {
        let condition = match (goal, &group.otherwise) {
            (GuardGoal::NoGuardHolds, Some(otherwise)) => otherwise.clone(),
            (GuardGoal::NoGuardHolds, None) => Guard::Any(model.guards(group).cloned().collect()).negated(),
            (GuardGoal::TwoGuardsHold, Some(_)) => {
                inputs::two_hold(model, group, &mut work).unwrap_or(Guard::FALSE)
            }
            (GuardGoal::TwoGuardsHold, None) => {
                return (model.guards(group).map(|guard| program.predicate(guard)).collect(), 2);
            }
        };
        (vec![program.predicate(&condition)], 1)
    };
    let conditions = Vec::from_iter(witnesses.iter().map(conditions));
    let meets_goal = |index: usize, packed: &[u64]| {
        let (predicates, needed) = &conditions[index];
        predicates.iter().filter(|predicate| predicate.holds(packed)).nth(needed - 1).is_some()
    };
    let states: Vec<StateId> = witnesses.iter().map(|witness| witness.group.from).collect();
    cx.space.first_in_states(&states, meets_goal, cx.pace).await
}

/// Reports the witnesses of one defect. Where a run gets to values that meet the goal, those replace the solver's.
async fn report(cx: Cx<'_>, defect: &Defect, mut witnesses: Vec<Witness<'_>>, grading: Grading) -> Coverage {
    let model = cx.model;
    let Defect { code, goal, draft } = *defect;
    // In a sketch, any witness may be the only error, so none is dropped before its severity is known.
    let kept = if model.is_sketch && !cx.allows(code) {
        witnesses.len()
    } else {
        witnesses.len().min(cx.room_for(code))
    };
    cx.count_unlisted(code, (witnesses.len() - kept) as u64);
    witnesses.truncate(kept);
    let nearest = nearest_meeting(cx, goal, &witnesses).await;
    // The states inside a nested state, and the copies of a machine, have the same arrows, which are one cause.
    let mut by_nearness = Vec::from_iter(0..witnesses.len());
    by_nearness.order_by_key(|&index| nearest[index].unwrap_or(NodeId::MAX));
    let mut causes = HashSet::new();
    let arrows = |index: usize| {
        Vec::from_iter(witnesses[index].group.transitions().map(|id| model.transitions[id].span.start))
    };
    let told =
        HashSet::<usize>::from_iter(by_nearness.into_iter().filter(|&index| causes.insert(arrows(index))));
    let mut has_error = false;
    let mut coverage = Coverage::without_search();
    for (index, mut witness) in witnesses.into_iter().enumerate().filter(|(index, _)| told.contains(index)) {
        let has_room = cx.room_for(code) > 0;
        if let Some(node) = nearest[index]
            && (has_room || !has_error)
        {
            let run = cx.run_to(node);
            let with_inputs =
                solve(model, witness.group, goal, Some(&run.end.values), cx.settings.effort(), cx.pace).await;
            witness.values = with_inputs.ok().flatten().or(witness.values);
            witness.run = Some(run);
        }
        let severity = match grading {
            Grading::Error => Severity::Error,
            Grading::Warning => Severity::Warning,
            Grading::ErrorIfReached if witness.run.is_some() => Severity::Error,
            Grading::ErrorIfReached => {
                // A run that the search missed would make it an error.
                coverage.merge(Coverage::of_search(cx));
                Severity::Warning
            }
        };
        if has_room || (severity == Severity::Error && !has_error) {
            if witness.values.is_none() && !witness.group.guarded.is_empty() {
                let solved = solve(model, witness.group, goal, None, cx.settings.effort(), cx.pace).await;
                witness.values = solved.ok().flatten();
            }
            cx.list(code, severity, draft(cx, witness), None);
        } else {
            cx.count_unlisted(code, 1);
        }
        has_error |= severity == Severity::Error;
    }
    coverage
}

fn ambiguous_default(cx: Cx, witness: Witness) -> Draft {
    let (model, group) = (cx.model, witness.group);
    let message = format!(
        "{} has {} transitions with no guard, {}",
        model.quote_group(group),
        group.defaults.len(),
        targets(model, &group.defaults),
    );
    let help = "Keep one as the default. Give the others a guard or an event of their own.".to_owned();
    let span = model.transitions[group.defaults[1]].span;
    Draft { span, message, help, evidence: evidence(cx, &witness, &group.defaults), run: witness.run }
}

fn overlap(cx: Cx, witness: Witness) -> Draft {
    let (model, group) = (cx.model, witness.group);
    let both = witness.values.as_ref().map_or(group.guarded.clone(), |values| holding(model, group, values));
    Draft {
        span: model.transitions[both[1]].guard_span,
        message: format!(
            "{} has {} branches{}, {}",
            model.quote_group(group),
            both.len(),
            when(cx, &witness),
            targets(model, &both)
        ),
        help: format!(
            "Make the guards exclude each other: their order does not decide.{}",
            if_unreached(cx, &witness)
        ),
        evidence: evidence(cx, &witness, &both),
        run: witness.run,
    }
}

fn hole(cx: Cx, witness: Witness) -> Draft {
    let (model, group) = (cx.model, witness.group);
    Draft {
        span: model.transitions[group.guarded[0]].guard_span,
        message: format!("{} has no branch{}", model.quote_group(group), when(cx, &witness)),
        help: format!(
            "Add a transition with no guard, or make the guards cover this case.{}",
            if_unreached(cx, &witness)
        ),
        evidence: evidence(cx, &witness, &group.guarded),
        run: witness.run,
    }
}

fn when(cx: Cx, witness: &Witness) -> String {
    let read = cx.model.variables_read(std::slice::from_ref(witness.group));
    witness.values.as_ref().map(|values| when_values(cx.model, values, &read)).unwrap_or_default()
}

fn if_unreached(cx: Cx, witness: &Witness) -> &'static str {
    if witness.run.is_none() && cx.search_limits().is_empty() {
        " No run gets here with such values, but the variables' bounds allow them."
    } else {
        ""
    }
}

/// "to `A` and to `B`"
pub(super) fn targets(model: &Model, transitions: &[TransitionId]) -> String {
    listed(transitions.iter().map(|&id| format!("to {}", model.quote_state(model.transitions[id].to))), "and")
}

fn evidence(cx: Cx, witness: &Witness, branches: &[TransitionId]) -> serde_json::Value {
    let (model, group) = (cx.model, witness.group);
    let read = model.variables_read(std::slice::from_ref(group));
    let mut evidence = json!({ "state": cx.state_name(group.from),
        "event": model.event_name(group.event),
        "assignment": witness.values.as_ref().map(|values| model.vars(values, read)).unwrap_or_default(),
        "branches": Vec::from_iter(branches.iter().map(|&id| cx.state_name(model.transitions[id].to))), });
    if is_decided_by_prose(model, group) {
        evidence["prose"] = true.into();
    }
    evidence
}
