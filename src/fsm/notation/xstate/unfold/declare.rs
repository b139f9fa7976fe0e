//! Declares the variables of a machine that has been explored, and tells the author what is not followed.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::explore::{Graph, MAX_ADDED_CONFIGURATIONS};
use super::fields::{Kind, guard_terms};
use super::lower::Lowering;
use super::memory::{Memories, Memory};
use super::slots::Slots;
use super::steps::Rules;
use crate::fsm::guard::Interval;
use crate::fsm::notation::chart::ROOT;
use crate::fsm::notation::declarations::{Declaration, first_name};
use crate::fsm::notation::remarks::{inferred, not_held};
use crate::fsm::notation::variables::Variables;
use crate::fsm::notation::xstate::statechart::{Effect, Term};
use crate::source::{ParseError, ParseErrors};
use crate::util::wording::{quoted, thousands};

pub(super) struct Findings<'a> {
    pub rules: Rules<'a>,
    pub lowering: &'a Lowering<'a>,
    pub graph: &'a Graph,
    pub slots: &'a Slots,
    pub memories: &'a Memories,
}

impl Findings<'_> {
    /// `too_wide` has the fields that were given up.
    pub(super) fn declare(
        &self,
        too_wide: &[&str],
        declarations: &[Declaration],
        variables: &mut Variables,
        errors: &mut ParseErrors,
    ) {
        let Rules { chart, machine, .. } = self.rules;
        let of_fields = self.lowering.variables();
        for (slot, &(name, field)) in of_fields.iter().enumerate() {
            let known = &self.lowering.fields.known[field];
            let keys = self.keys(slot, known.kind, &known.symbols, name == field);
            let written = match known.field.first {
                Term::Number(number) => json!(number),
                Term::Truth(holds) => json!(holds),
                _ => json!(self.slots.symbols[self.slots.all[slot].first as usize]),
            };
            if let Some(span) = variables.add_field(name, keys, &written, known.field.span) {
                let message =
                    format!("in the context, {} starts as {}", quoted(name), quoted(&written.to_string()));
                errors
                    .add(|| ParseError::new(span, message, "Leave the first value out of the declaration."));
            }
        }
        for (memory, slot) in self.memories.all(machine).into_iter().zip(of_fields.len()..) {
            let (init, max) = (json!(self.graph.first_values[slot]), self.memories.greatest_value(memory));
            let span = match memory {
                Memory::History(history) => machine.histories[history].span,
                Memory::Order(one, _) => chart.nodes[one].span,
            };
            let keys = json!({ "kind": "integer", "init": init, "min": 0, "max": max });
            variables.add_field(&self.slots.all[slot].name, keys, &init, span);
        }
        self.explain_fields(too_wide, variables);
        self.explain_what_is_not_held(declarations, variables);
    }

    fn keys(&self, slot: usize, kind: Kind, symbols: &[&str], has_bounds: bool) -> Value {
        let init = self.graph.first_values[slot];
        match kind {
            Kind::Boolean => json!({ "kind": "boolean", "init": init != 0 }),
            Kind::Enum => {
                let values = Value::from_iter(symbols.iter().map(|symbol| self.lowering.symbol_name(symbol)));
                json!({ "kind": "enum", "init": self.slots.symbols[init as usize], "values": values })
            }
            Kind::Integer => {
                let mut keys = json!({ "kind": "integer", "init": init });
                let values =
                    self.graph.configurations.iter().map(|(_, values)| Interval::point(values[slot]));
                // A counter that got to where it is folded has no bound there.
                if let Some(seen) = values.reduce(Interval::hull)
                    && has_bounds
                {
                    let kept = self.slots.all[slot].kept;
                    for (key, bound, end) in [("min", seen.low, kept.low), ("max", seen.high, kept.high)] {
                        if bound != end {
                            keys[key] = bound.into();
                        }
                    }
                }
                keys
            }
        }
    }

    /// Says why a field that a guard or a property reads is no variable, though its first value is known.
    fn explain_fields(&self, too_wide: &[&str], variables: &mut Variables) {
        let machine = self.rules.machine;
        let read = HashSet::<&str>::from_iter(guard_terms(machine).into_iter().flat_map(Term::fields));
        for field in &machine.context {
            let (name, shown) = (&*field.name, quoted(&field.name));
            if too_wide.contains(&name) {
                let message = format!(
                    "with {shown}, the machine has too many configurations to follow (the limit is {}), so the guards that read it are unknowns",
                    thousands(MAX_ADDED_CONFIGURATIONS as u64)
                );
                let help = format!(
                    "To have it followed all the same, declare it: `groundcheck: var {name} 0..100`."
                );
                variables.remarks.push(inferred(field.span, message, &help));
            } else if let Some(&cause) = self.lowering.fields.lost.get(name) {
                variables.add_lost_field(name);
                if read.contains(name) {
                    let message = format!(
                        "what this does to {shown} is not known, so the guards that read it are unknowns"
                    );
                    let help = "A field is followed if every action is defined in this file, and each `assign` gives it a value that depends only on other such fields.";
                    variables.remarks.push(inferred(cause, message, help));
                }
            }
        }
    }

    fn explain_what_is_not_held(&self, declarations: &[Declaration], variables: &mut Variables) {
        let is_field = |declaration: &&Declaration| {
            first_name(declaration.rest)
                .is_some_and(|(name, _)| self.lowering.fields.followed.contains(&&*name))
        };
        let mut declared = declarations.iter().filter(|declaration| declaration.is("var"));
        if let Some(other) = declared.find(|declaration| !is_field(declaration)) {
            let message = "this is no field of the context that can be followed, so it keeps its first value";
            let help = "To have it counted, convert the machine to a table and add the updates.";
            variables.remarks.push(not_held(other.span, message.to_owned(), help));
        }
        let is_followed = !self.graph.configurations.is_empty();
        let mut edges = self.graph.edges.iter().flatten().flatten();
        if let Some(edge) = edges.find(|edge| edge.step.is_inconsistent && (edge.fires || !is_followed)) {
            let message = "after this, XState's list of active states lacks one that must be active, or has two that exclude each other";
            let help = "It is checked with the missing states added. Go to a history state only from outside its parent, and give several targets only in different regions.";
            variables.remarks.push(not_held(edge.step.span, message.to_owned(), help));
        }
        if self.rules.is_loose {
            let first_raise = self.rules.machine.effects.iter().find_map(|effect| match effect {
                Effect::Raise(_, span) => Some(*span),
                Effect::Assign(..) => None,
            });
            let message = "the steps that the machine takes by itself can follow each other in too many ways, or raise events without end";
            let help = "It is checked as if raised events may come at any time, and regions act in the order of the text. Look for a loop that raises more events than it takes.";
            let span = first_raise.unwrap_or(self.rules.chart.nodes[ROOT].span);
            variables.remarks.push(not_held(span, message.to_owned(), help));
        }
    }
}
