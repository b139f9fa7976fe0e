//! A version 1 model. Each transition is one indivisible step of one loop.

use super::{WIDEST, history, joined, narrowest, too_wide};
use crate::fsm::engine::{ValueRange, value_ranges};
use crate::fsm::guard::{Guard, Interval};
use crate::fsm::model::{Change, Group, Model, NO_EVENT, Rule, Transition, Update, VariableId, effects_of};
use crate::fsm::notation::json_string;
use crate::source::{ParseError, Span};

const HOW_TO_RUN: &str =
    "/* Written by groundcheck. To look for deadlocks (invalid end states) and broken invariants:
     spin -a FILE && cc -O2 -DNOCLAIM -o pan pan.c && ./pan -m10000000
   To check an ltl formula, compile without -DNOCLAIM and run ./pan -a -m10000000 -N NAME */";

struct Writer<'a> {
    model: &'a Model,
    ranges: Vec<ValueRange>,
    /// What holds in every configuration that is within the bounds.
    bounds: Vec<String>,
}

/// A name that Promela accepts. The prefix keeps it apart from keywords. If characters had to be dropped, the number
/// keeps it apart from other names.
fn identifier(prefix: char, name: &str, number: usize) -> String {
    let kept =
        String::from_iter(name.chars().filter(|mark| mark.is_ascii_alphanumeric() || *mark == '_').take(60));
    if kept == name { format!("{prefix}_{name}") } else { format!("{prefix}{number}_{kept}") }
}

fn check_constants_fit(model: &Model) -> Result<(), ParseError> {
    let mut wide = None;
    let mut note = |value: i64, span: Span| {
        if wide.is_none() && !WIDEST.contains(value) {
            wide = Some((value, span));
        }
    };
    for variable in model.variables.iter().filter(|variable| !variable.is_input) {
        for value in [Some(variable.init), variable.min, variable.max].into_iter().flatten() {
            note(value, variable.span);
        }
    }
    for transition in &model.transitions {
        if let Some(guard) = transition.condition() {
            guard.for_each_comparison(&mut |comparison| note(comparison.value, transition.guard_span));
        }
        for effect in effects_of(transition.updates()) {
            note(effect.change.apply(0), effect.span);
        }
    }
    for invariant in &model.invariants {
        match &invariant.rule {
            Rule::InRange { min, max, when, .. } => {
                for &bound in min.iter().chain(max) {
                    note(bound, invariant.span);
                }
                if let Some(when) = when {
                    when.for_each_comparison(&mut |comparison| note(comparison.value, invariant.span));
                }
            }
            Rule::Always(guard) => {
                guard.for_each_comparison(&mut |comparison| note(comparison.value, invariant.span))
            }
            _ => {}
        }
    }
    wide.map_or(Ok(()), |(value, span)| Err(too_wide(value, span)))
}

pub(super) fn promela(model: &Model) -> Result<String, ParseError> {
    check_constants_fit(model)?;
    let mut writer = Writer { model, ranges: value_ranges(model), bounds: Vec::new() };
    writer.bounds = model.declared_variables().flat_map(|(id, _)| writer.bounds_of(id)).collect();
    Ok([vec![HOW_TO_RUN.to_owned()], writer.declarations(), writer.process(), writer.formulas()]
        .iter()
        .filter(|block| !block.is_empty())
        .map(|block| block.join("\n") + "\n")
        .collect::<Vec<_>>()
        .join("\n"))
}

impl Writer<'_> {
    fn state(&self, id: usize) -> String {
        identifier('S', &self.model.states[id].name, id)
    }

    fn is_in(&self, state: usize) -> String {
        format!("state == {}", self.state(state))
    }

    fn variable(&self, id: VariableId) -> String {
        identifier('v', &self.model.variables[id].name, id - self.model.machines.len())
    }

    fn bounds_of(&self, id: VariableId) -> Vec<String> {
        let (variable, name, stored) = (&self.model.variables[id], self.variable(id), self.ranges[id].stored);
        let [low, high] = [variable.min.unwrap_or(WIDEST.low - 1), variable.max.unwrap_or(WIDEST.high + 1)];
        let mut bounds = Vec::new();
        if stored.low < low {
            bounds.push(format!("{name} >= {low}"));
        }
        if stored.high > high {
            bounds.push(format!("{name} <= {high}"));
        }
        bounds
    }

    fn guard(&self, guard: &Guard) -> String {
        match guard {
            Guard::Compare(comparison) if comparison.variable == 0 => self.is_in(comparison.value as usize),
            Guard::Compare(comparison) => format!(
                "{} {} {}",
                self.variable(comparison.variable),
                comparison.op.written(),
                comparison.value
            ),
            Guard::All(parts) | Guard::Any(parts) => {
                joined(parts.iter().map(|part| self.guard(part)), matches!(guard, Guard::All(_)))
            }
            Guard::Expression(_) => unreachable!("only a system has expressions"),
            Guard::Not(part) => format!("!({})", self.guard(part)),
        }
    }

    fn declarations(&self) -> Vec<String> {
        let model = self.model;
        let mut lines = Vec::from_iter(model.states.iter().zip(0..).map(|(state, id)| {
            format!("#define {} {id} /* {} */", self.state(id), json_string(&state.name))
        }));
        lines.push(format!(
            "\n{} state = {};",
            narrowest(Interval::point(model.states.len() as i64)),
            self.state(model.machines[0].init)
        ));
        for (id, variable) in model.declared_variables().filter(|(_, variable)| !variable.is_input) {
            lines.push(format!(
                "{} {} = {}; /* {} */",
                narrowest(self.ranges[id].stored),
                self.variable(id),
                variable.init,
                json_string(&variable.name)
            ));
        }
        lines.extend(history::declarations(model));
        lines.push(format!("\n#define BOUNDED ({})", joined(self.bounds.clone(), true)));
        lines.push(format!(
            "#define TERMINAL ({})",
            joined(
                (0..model.states.len()).filter(|&id| model.states[id].terminal).map(|id| self.is_in(id)),
                false
            )
        ));
        lines.push(format!(
            "#define INVARIANTS ({})",
            joined(
                model
                    .invariants
                    .iter()
                    .zip(0..)
                    .filter_map(|(invariant, number)| self.holds(&invariant.rule, number)),
                true
            )
        ));
        lines
    }

    /// What a rule says of each configuration.
    fn holds(&self, rule: &Rule, number: usize) -> Option<String> {
        Some(match *rule {
            Rule::NeverStates(ref states) => {
                format!("!({})", joined(states.iter().map(|&state| self.is_in(state)), false))
            }
            Rule::InRange { when: Some(_), .. } => self.guard(&rule.range_condition()?),
            Rule::InRange { variable, min, max, when: None } => {
                let sides = [(">=", min), ("<=", max)].into_iter();
                joined(
                    sides.filter_map(|(op, bound)| {
                        Some(format!("{} {op} {}", self.variable(variable), bound?))
                    }),
                    true,
                )
            }
            Rule::Always(ref guard) => self.guard(guard),
            Rule::EventBeforeState { ref state, .. } => {
                format!("({} || !({}))", history::fired(number, 0), self.guard(&state.guard))
            }
            Rule::Atomicity { .. } => format!("!({} && TERMINAL)", history::open(number)),
            _ => return None,
        })
    }

    /// A counter that is folded stops at the end of its range.
    fn assignment(&self, effect: &Update) -> String {
        let (name, kept) = (self.variable(effect.variable), self.ranges[effect.variable].kept);
        match effect.change {
            Change::Set(value) => format!("{name} = {}", kept.nearest_to(value)),
            Change::Add(amount) => {
                let sum = format!("{name} {} {}", if amount < 0 { '-' } else { '+' }, amount.abs());
                let (past, end) = if amount < 0 { ('<', kept.low) } else { ('>', kept.high) };
                if Interval::EXACT.contains(end) {
                    format!("{name} = ({sum} {past} {end} -> {end} : {sum})")
                } else {
                    format!("{name} = {sum}")
                }
            }
        }
    }

    fn option(&self, group: &Group, transition: &Transition) -> String {
        let mut conditions = vec![self.is_in(transition.from)];
        if !self.bounds.is_empty() {
            conditions.push("BOUNDED".to_owned());
        }
        match transition.condition().or(group.otherwise.as_ref()) {
            Some(guard) => conditions.push(self.guard(guard)),
            None => {
                conditions.extend(self.model.guards(group).map(|guard| format!("!({})", self.guard(guard))))
            }
        }
        let mut steps = vec![format!("state = {}", self.state(transition.to))];
        steps.extend(effects_of(transition.updates()).iter().map(|effect| self.assignment(effect)));
        steps.extend(history::on_firing(self.model, [transition.event, NO_EVENT]));
        let event = json_string(self.model.event_name(transition.event));
        format!(
            "  :: d_step {{ {} -> {}; assert(INVARIANTS); assert(BOUNDED) }} /* {event} */",
            conditions.join(" && "),
            steps.join("; ")
        )
    }

    fn process(&self) -> Vec<String> {
        let model = self.model;
        let options = model
            .groups
            .iter()
            .flat_map(|group| group.transitions().map(|id| self.option(group, &model.transitions[id])));
        let opening = "active proctype machine() {\n  assert(INVARIANTS);\n  do".to_owned();
        let closing = "  :: else -> break\n  od;\n  /* Any other dead end blocks here, which is an invalid end state. */\n  TERMINAL || !BOUNDED\n}".to_owned();
        [opening].into_iter().chain(options).chain([closing]).collect()
    }

    /// What follows a step out of the bounds is unknown, and so breaks no formula.
    fn formulas(&self) -> Vec<String> {
        let formulas = self.model.invariants.iter().zip(0..).filter_map(|(invariant, number): (_, usize)| {
            let Rule::LeadsTo { from, to } = &invariant.rule else { return None };
            Some(format!(
                "ltl leads_to_{number} {{ [] (({}) -> <> (({}) || !BOUNDED)) }} /* {} */",
                self.guard(&from.guard),
                self.guard(&to.guard),
                json_string(&invariant.id)
            ))
        });
        formulas.collect()
    }
}
