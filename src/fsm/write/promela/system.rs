//! A system, with one process for each machine.
//!
//! A step may move several machines, so each keeps its state in a global variable, and its process is one loop with an
//! option for each of its commands. One process takes a handshake or a joint step on behalf of the others.

use std::cell::{Cell, RefCell};

use super::assertions::Assertion;
use super::names::{Names, comment};
use super::terms::{Term, Terms};
use super::{WIDEST, claims, too_long, too_wide};
use crate::fsm::engine::{ValueRange, value_ranges};
use crate::fsm::fairness::Fairness;
use crate::fsm::guard::{Guard, Interval};
use crate::fsm::model::{MachineId, Model, StateId, VariableId};
use crate::source::{ParseError, Span};

/// SPIN has room for 255 processes and claims. A few are needed besides the machines.
pub(super) const MAX_PROCESSES: usize = 250;
const MAX_TEXT_LENGTH: usize = 64 << 20;
/// The bytes that a state may take, unless the verifier is compiled for more.
const DEFAULT_VECTOR_SIZE: usize = 1024;

/// Without this process, SPIN would take every dead end for a deadlock.
const ENDING: &str = "/* A dead end is a valid end only if every machine is in a terminal state. */
active proctype ending() {
  do
  :: timeout && TERMINAL
  od
}";

pub(super) struct Writer<'a> {
    pub model: &'a Model,
    pub names: Names,
    pub ranges: Vec<ValueRange>,
    /// For each variable, the bounds that are asserted: its own, and [`WIDEST`] where it has none or wider ones.
    pub bounds: Vec<Interval>,
    /// For each variable, what its type must hold. That grows where a step leaves the bounds on its way.
    pub stored: RefCell<Vec<Interval>>,
    pub assertions: Vec<Assertion>,
    /// Empty if there is no claim that it would count for.
    pub fairness: &'a [Fairness],
    text_length: Cell<usize>,
}

pub(super) fn promela(model: &Model) -> Result<String, ParseError> {
    let mut writer = Writer::new(model)?;
    writer.assertions = writer.assertions()?;
    let mut processes = Vec::new();
    for machine in 0..model.machines.len() {
        processes.push(writer.process(machine)?);
    }
    // The declarations are written after the steps, which decide their types.
    let mut blocks = vec![writer.how_to_run()];
    blocks.extend(writer.declarations());
    blocks.extend([writer.fairness_declarations()?, writer.assertion_macros()]);
    blocks.extend(processes);
    blocks.extend([ENDING.to_owned(), writer.initial_assertions()]);
    blocks.extend(writer.claims()?);
    blocks.retain(|block| !block.is_empty());
    Ok(blocks.join("\n\n") + "\n")
}

impl<'a> Writer<'a> {
    fn new(model: &'a Model) -> Result<Self, ParseError> {
        if let Some(machine) = model.machines.get(MAX_PROCESSES) {
            let message = format!("SPIN has no room for more than {MAX_PROCESSES} machines");
            return Err(ParseError::new(machine.span, message, "Use fewer copies."));
        }
        let mut kept = model.variables.iter().filter(|variable| !variable.is_input);
        if let Some(variable) = kept.find(|variable| !WIDEST.contains(variable.init)) {
            return Err(too_wide(variable.init, variable.span));
        }
        let bounds =
            model.variables.iter().map(|variable| variable.domain().intersect(WIDEST).unwrap_or(WIDEST));
        let mut writer = Self {
            model,
            names: Names::new(model),
            ranges: value_ranges(model),
            bounds: bounds.collect(),
            stored: RefCell::default(),
            assertions: Vec::new(),
            fairness: if claims::claimed(model).is_empty() { &[] } else { &model.fairness },
            text_length: Cell::new(0),
        };
        writer.stored = RefCell::new((0..model.variables.len()).map(|id| writer.values_of(id)).collect());
        Ok(writer)
    }

    /// The values that a variable can have between steps, as long as no assertion has failed.
    pub(super) fn values_of(&self, variable: VariableId) -> Interval {
        self.bounds[variable].intersect(self.ranges[variable].stored).unwrap_or(self.bounds[variable])
    }

    /// A guard that is read between steps.
    pub(super) fn guard(&self, guard: &Guard, span: Span) -> Result<Term, ParseError> {
        let range_of = &|variable| self.values_of(variable);
        Terms { model: self.model, names: &self.names, range_of, span }.guard(guard)
    }

    pub(super) fn is_in(&self, state: StateId) -> String {
        format!("{} == {}", self.names.variables[self.model.states[state].machine], self.names.states[state])
    }

    /// Counts a text against the limit on all of them.
    pub(super) fn counted(&self, text: String, span: Span) -> Result<String, ParseError> {
        self.text_length.set(self.text_length.get() + text.len());
        if self.text_length.get() > MAX_TEXT_LENGTH { Err(too_long(span)) } else { Ok(text) }
    }

    fn process(&self, id: MachineId) -> Result<String, ParseError> {
        let (model, machine) = (self.model, &self.model.machines[id]);
        let mut options = Vec::new();
        for command in model.states[machine.states.clone()].iter().flat_map(|state| state.commands.clone()) {
            options.push(self.command_option(command)?);
        }
        for joint in &model.joints {
            if joint.participants.iter().map(|participant| participant.machine).min() == Some(id) {
                options.extend(self.joint_options(joint)?);
            }
        }
        let body = if options.is_empty() {
            "  false /* It starts no step of its own. */".to_owned()
        } else {
            format!("  do\n{}\n  od", options.join("\n"))
        };
        Ok(format!(
            "active proctype {}() {{ {}\n{body}\n}}",
            self.names.processes[id],
            comment(&machine.name)
        ))
    }

    fn how_to_run(&self) -> String {
        let model = self.model;
        // No variable or process takes more than four bytes, and a machine may need two for a joint step.
        let most_bytes = 4 * (model.variables.len() + 2 * model.machines.len() + model.invariants.len())
            + self.fairness.len()
            + 64;
        let size = if most_bytes > DEFAULT_VECTOR_SIZE {
            format!(" -DVECTORSZ={most_bytes}")
        } else {
            String::new()
        };
        let mut lines = vec![
            "/* Written by groundcheck. To look for deadlocks (invalid end states) and failed assertions:"
                .to_owned(),
            format!(
                "     spin -a FILE && cc -O2 -DNOCLAIM -DSAFETY -DNOREDUCE{size} -o pan pan.c && ./pan -m10000000"
            ),
        ];
        if !claims::claimed(model).is_empty() {
            lines.push("   To check a leads-to, by the name of its never claim (which has the fairness, so without -f):".into());
            lines.push(format!("     cc -O2 -DNOREDUCE{size} -o pan pan.c && ./pan -a -m10000000 -N NAME"));
        }
        lines.push("   Assertions also guard bounds, indices and divisors. If one of those can fail, -A gives nonsense.".into());
        lines.push(
            "   With spin -o1 -o2 -o3 -a FILE, SPIN keeps the variables that nothing reads. */".to_owned(),
        );
        lines.join("\n")
    }
}
