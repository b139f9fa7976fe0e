//! What the invariants of a system say of each configuration. A step asserts those whose variables it may change.

use std::collections::BTreeSet;

use super::history;
use super::names::comment;
use super::system::Writer;
use crate::fsm::model::{Rule, VariableId};
use crate::fsm::write::export::required_by;
use crate::source::ParseError;

pub(super) struct Assertion {
    /// The name of its macro.
    pub name: String,
    definition: String,
    pub reads: BTreeSet<VariableId>,
    /// It also reads a flag that any step with an event may change.
    pub reads_history: bool,
    holds_at_start: bool,
}

impl Writer<'_> {
    pub(super) fn assertions(&self) -> Result<Vec<Assertion>, ParseError> {
        let (model, start) = (self.model, self.model.initial_values());
        let mut assertions = Vec::new();
        for (number, invariant) in model.invariants.iter().enumerate() {
            let (rule, span) = (&invariant.rule, invariant.span);
            let (mut parts, mut reads, mut holds_at_start) = (Vec::new(), BTreeSet::new(), true);
            if let Some(required) = required_by(model, rule) {
                let term = self.guard(&required, span)?;
                parts = term.requirements.clone();
                if let Rule::EventBeforeState { .. } = rule {
                    parts.push(format!("({} || {})", history::fired(number, 0), term.operand()));
                } else {
                    parts.push(term.operand());
                }
                required.for_each_variable(&mut |variable| _ = reads.insert(variable));
                holds_at_start = required.holds(&start[..]);
            } else if let Rule::Atomicity { .. } = rule {
                parts.push(format!("!({} && TERMINAL)", history::open(number)));
                reads.extend(0..model.machines.len());
            } else {
                // The conditions of a `leads-to` or a `can-reach` need not hold, but they must have a value.
                for condition in rule.conditions() {
                    parts.extend(self.guard(condition, span)?.requirements);
                    condition.for_each_variable(&mut |variable| _ = reads.insert(variable));
                    holds_at_start &= condition.evaluate(&start[..]).is_ok();
                }
            }
            if !parts.is_empty() {
                let name = self.names.invariants[number].clone();
                let definition =
                    format!("#define {name} ({}) {}", parts.join(" && "), comment(&invariant.id));
                let definition = self.counted(definition, span)?;
                let reads_history = matches!(rule, Rule::Atomicity { .. });
                assertions.push(Assertion { name, definition, reads, reads_history, holds_at_start });
            }
        }
        Ok(assertions)
    }

    pub(super) fn assertion_macros(&self) -> String {
        Vec::from_iter(self.assertions.iter().map(|assertion| &*assertion.definition)).join("\n")
    }

    /// A process that asserts what fails before the first step. It adds states, so it is there only if something does.
    pub(super) fn initial_assertions(&self) -> String {
        let failing = self.assertions.iter().filter(|assertion| !assertion.holds_at_start);
        let statements = Vec::from_iter(failing.map(|assertion| format!("assert({})", assertion.name)));
        if statements.is_empty() {
            return String::new();
        }
        format!("/* These fail in the initial state. */\ninit {{ atomic {{ {} }} }}", statements.join("; "))
    }
}
