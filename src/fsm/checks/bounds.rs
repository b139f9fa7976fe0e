//! A5: variables that leave their bounds, and the guards at the values that the model asks to probe.

use std::collections::HashSet;

use serde_json::json;

use super::context::{Cx, Draft};
use super::guards::targets;
use super::outcome::{Coverage, Outcome};
use super::paths::when_values;
use super::{Check, faults};
use crate::fsm::engine::{Limit, NodeId, Space};
use crate::fsm::expression::Values;
use crate::fsm::model::{BoundaryCheck, Group, Model, NO_EVENT, Role, VariableId};
use crate::fsm::step::holding;
use crate::report::{Code, Severity};
use crate::source::Span;
use crate::util::job::Pace;
use crate::util::wording::quoted;

pub(super) const A5: Check = Check {
    id: "A5",
    name: "Boundary Blast",
    codes: &[
        &A5_OVERFLOW,
        &A5_UNDERFLOW,
        &A5_OUT_OF_DOMAIN,
        &A5_GUARD_HOLE,
        &A5_GUARD_OVERLAP,
        &faults::A5_INDEX_OUT_OF_RANGE,
        &faults::A5_DIVISION_BY_ZERO,
    ],
    declared_by: None,
    run: |cx| Box::pin(run(cx)),
};

/// A model with one counter, and the rest of its keys.
macro_rules! counter_example {
    ($rest:literal) => {
        concat!(
            r#"{ "schemaVersion": 1, "init": "RUN",
  "states": [{ "id": "RUN" }],
  "variables": [{ "name": "n", "kind": "integer", "init": 0, "min": 0, "max": 3 }],
  "#,
            $rest,
            " }"
        )
    };
}

pub(in crate::fsm) const A5_OVERFLOW: Code = Code {
    code: "A5_OVERFLOW",
    severity: Severity::Error,
    title: "A variable goes above its max",
    explanation: "A run leaves a variable above its declared `max`. The model does not say what happens next, \
        so the search stops there, and checks that need every configuration stay inconclusive until this is \
        mended. Guard the step, reset the variable, or raise the bound.",
    example: counter_example!(
        r#""transitions": [{ "from": "RUN", "event": "push", "to": "RUN", "updates": [{ "variable": "n", "op": "inc" }] }]"#
    ),
};

pub(in crate::fsm) const A5_UNDERFLOW: Code = Code {
    code: "A5_UNDERFLOW",
    severity: Severity::Error,
    title: "A variable goes below its min",
    explanation: "A run leaves a variable below its declared `min`. As with A5_OVERFLOW, the search stops \
        there. Guard the step, or lower the bound.",
    example: counter_example!(
        r#""transitions": [{ "from": "RUN", "event": "pop", "to": "RUN", "updates": [{ "variable": "n", "op": "dec" }] }]"#
    ),
};

const A5_OUT_OF_DOMAIN: Code = Code {
    code: "A5_OUT_OF_DOMAIN",
    severity: Severity::Warning,
    title: "A probed value is outside the bounds",
    explanation: "A value under `boundaryChecks` lies outside the variable's `min` and `max`. If the real \
        system can have it, the bounds are too narrow. An empty `values` probes 0, 1, max-1, max and max+1, so \
        it always has one such value.",
    example: counter_example!(
        r#""transitions": [{ "from": "RUN", "event": "tick", "to": "RUN" }],
  "boundaryChecks": [{ "variable": "n", "values": [4] }]"#
    ),
};

const A5_GUARD_HOLE: Code = Code {
    code: "A5_GUARD_HOLE",
    severity: Severity::Warning,
    title: "No branch takes a probed value",
    explanation: "With a variable at a value under `boundaryChecks` and the others at `init`, an event that \
        reads it has no branch. Look for `<` where `<=` was meant, or add a default.",
    example: counter_example!(
        r#""transitions": [{ "from": "RUN", "event": "tick", "to": "RUN", "guard": { "variable": "n", "op": "<", "value": 3 } }],
  "boundaryChecks": [{ "variable": "n", "values": [2, 3] }]"#
    ),
};

const A5_GUARD_OVERLAP: Code = Code {
    code: "A5_GUARD_OVERLAP",
    severity: Severity::Warning,
    title: "Several branches take a probed value",
    explanation: "With a variable at a value under `boundaryChecks` and the others at `init`, two guards of one \
        event hold. Look for `<=` where `<` was meant.",
    example: counter_example!(
        r#""transitions": [
    { "from": "RUN", "event": "tick", "to": "RUN", "guard": { "variable": "n", "op": "<=", "value": 2 } },
    { "from": "RUN", "event": "tick", "to": "RUN", "guard": { "variable": "n", "op": ">=", "value": 2 } }],
  "boundaryChecks": [{ "variable": "n", "values": [2] }]"#
    ),
};

/// The nearest configuration with one variable past one end of its domain.
pub(super) struct Escape {
    pub variable: VariableId,
    pub is_above: bool,
    /// The declared bound. With none, the variable has left the exact integers.
    bound: Option<i64>,
    node: NodeId,
}

impl Escape {
    pub(super) fn limit(&self) -> Limit {
        if self.bound.is_some() { Limit::Overflow } else { Limit::ExactIntegers }
    }

    pub(super) fn code(&self) -> &'static Code {
        if self.is_above { &A5_OVERFLOW } else { &A5_UNDERFLOW }
    }
}

pub(super) async fn find_escapes(model: &Model, space: &Space<'_>, pace: &Pace) -> Vec<Escape> {
    let mut escapes = Vec::new();
    let declared =
        space.program.may_leave_domain().filter(|&variable| model.variables[variable].role == Role::Declared);
    let mut unseen: Vec<(VariableId, bool)> =
        declared.flat_map(|variable| [(variable, true), (variable, false)]).collect();
    let visit = |node, packed: &[u64]| {
        if space.program.is_outside(packed) {
            unseen.retain(|&(id, is_above)| {
                let (variable, value) = (&model.variables[id], space.program.view(packed).value_of(id));
                let escaped =
                    if is_above { value > variable.domain().high } else { value < variable.domain().low };
                let bound = if is_above { variable.max } else { variable.min };
                if escaped {
                    escapes.push(Escape { variable: id, is_above, bound, node });
                }
                !escaped
            });
        }
        Some(1 + unseen.len())
    };
    if space.has_outside {
        space.scan(visit, pace).await;
    }
    escapes
}

async fn run(cx: Cx<'_>) -> Outcome {
    // The elements of an array, and the copies of a variable, have one declaration and so one finding.
    let mut reported = HashSet::new();
    for escape in &cx.escapes {
        let variable = &cx.model.variables[escape.variable];
        let written_name = variable.name.split(['[', ']']).step_by(2).collect::<String>();
        if let Some(bound) = escape.bound
            && (reported.insert((written_name, escape.is_above)) || !cx.model.is_system)
        {
            cx.report(escape.code(), || overflow(cx, escape, bound));
        }
    }
    faults::report(cx);
    for check in &cx.model.boundary_checks {
        let probes = probes(cx.model, check);
        out_of_domain(cx, check, &probes);
        for group in &cx.model.groups {
            let reads_it = cx.model.variables_read(std::slice::from_ref(group)).contains(&check.variable);
            if reads_it && group.event != NO_EVENT && !cx.model.receives(group) {
                probe_group(cx, check.variable, &probes, group);
            }
            let guards_tried = if reads_it { probes.len().saturating_mul(group.guarded.len()) } else { 0 };
            cx.pace.spend(guards_tried.saturating_add(1).saturating_mul(8)).await;
        }
    }
    // The probes need no search, but any configuration could have a variable out of its bounds.
    let has_bounds = cx.model.is_system
        || cx
            .model
            .declared_variables()
            .any(|(_, variable)| !variable.is_input && variable.min.or(variable.max).is_some());
    let coverage = if has_bounds { Coverage::of_search(cx) } else { Coverage::without_search() };
    A5.conclude(cx, coverage)
}

fn overflow(cx: Cx, escape: &Escape, bound: i64) -> Draft {
    let (model, run) = (cx.model, cx.run_to(escape.node));
    let (variable, value) = (&model.variables[escape.variable], run.end.values[escape.variable]);
    // `init` is within bounds, so it is the last step that leaves them.
    let (last, span) = run
        .last_write(model, escape.variable)
        .expect("a step that takes a variable out of its bounds writes it");
    let (side, key) = if escape.is_above { ("above", "max") } else { ("below", "min") };
    let (event, state, name) =
        (model.quote_event(last.event), model.quote_state(last.from), quoted(&variable.name));
    let (message, remedy) = if variable.enumeration.is_some() || variable.is_boolean {
        (
            format!("{event} in {state} gives {name} a value that is not one of its own"),
            "correct the update".to_owned(),
        )
    } else {
        (
            format!("{event} in {state} takes {name} to {value}, {side} its `{key}` of {bound}"),
            format!("change `{key}`"),
        )
    };
    let help = format!("Guard this step, or {remedy}. What could happen after it is not checked.");
    Draft {
        span,
        message,
        help,
        evidence: json!({ "variable": variable.name, "value": value, key: bound }),
        run: Some(run),
    }
}

fn probes(model: &Model, check: &BoundaryCheck) -> Vec<(i64, Span)> {
    let mut probes = check.values.clone();
    if probes.is_empty() {
        let around_max = model.variables[check.variable].max.into_iter().flat_map(|max| max - 1..=max + 1);
        probes.extend([0, 1].into_iter().chain(around_max).map(|value| (value, check.span)));
    }
    let mut seen = std::collections::BTreeSet::new();
    probes.retain(|(value, _)| seen.insert(*value));
    probes
}

fn out_of_domain(cx: Cx, check: &BoundaryCheck, probes: &[(i64, Span)]) {
    let variable = &cx.model.variables[check.variable];
    let domain = variable.domain();
    for &(value, span) in probes.iter().filter(|(value, _)| !domain.contains(*value)) {
        let (side, bound) = if value < domain.low {
            ("below its least", domain.low)
        } else {
            ("above its greatest", domain.high)
        };
        cx.report(&A5_OUT_OF_DOMAIN, || Draft {
            span,
            message: format!("{} is probed at {value}, {side} value {bound}", quoted(&variable.name)),
            help: "If the real system can have this value, widen the bounds and handle it.".to_owned(),
            evidence: json!({ "variable": variable.name, "value": value }),
            run: None,
        });
    }
}

fn probe_group(cx: Cx, variable: VariableId, probes: &[(i64, Span)], group: &Group) {
    let model = cx.model;
    let values_at = |value: i64| {
        let mut values = model.initial_values();
        values[model.states[group.from].machine] = model.state_value(group.from);
        values[variable] = value;
        values
    };
    let (mut holes, mut overlaps) = (Vec::new(), Vec::new());
    for &(value, _) in probes {
        match holding(model, group, &values_at(value)).len() {
            0 if group.defaults.is_empty() => holes.push(value),
            0 | 1 => {}
            _ => overlaps.push(value),
        }
    }
    for (code, faulty) in [(&A5_GUARD_HOLE, holes), (&A5_GUARD_OVERLAP, overlaps)] {
        let Some(&first) = faulty.first() else { continue };
        cx.report(code, || {
            let values = values_at(first);
            let branches = holding(model, group, &values);
            let when = when_values(model, &values, &model.variables_read(std::slice::from_ref(group)));
            let (what, help) = match branches.len() {
                0 => (
                    format!("no branch{when}"),
                    "Look for `<` where `<=` was meant, or add a transition with no guard.",
                ),
                count => (
                    format!("{count} branches{when}, {}", targets(model, &branches)),
                    "Look for `<=` where `<` was meant.",
                ),
            };
            Draft {
                span: model.transitions[*branches.get(1).unwrap_or(&group.guarded[0])].guard_span,
                message: format!("{} has {what}", model.quote_group(group)),
                help: help.to_owned(),
                evidence: json!({
                    "state": cx.state_name(group.from),
                    "event": model.event_name(group.event),
                    "variable": model.variables[variable].name,
                    "values": faulty,
                    "assignment": model.all_vars(&values),
                }),
                run: None,
            }
        });
    }
}
