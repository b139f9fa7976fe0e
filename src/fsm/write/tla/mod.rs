//! A model as a TLA+ module for TLC. Its states are the configurations, and its steps are the model's.
//!
//! It is written from the commands, for one machine as for a system. The [`variables`] get their [`declarations`],
//! and are changed by [`actions`], whose [`updates`] and guards are made of [`terms`]. [`safety`],
//! [`forbidden_steps`] and [`liveness`] have the properties, and the [`preamble`] says how to check them.

mod actions;
mod declarations;
mod forbidden_steps;
mod liveness;
mod preamble;
mod safety;
mod terms;
mod text;
mod updates;
mod variables;

use std::cell::Cell;

use liveness::Liveness;
use safety::History;
use terms::{Changed, Term, Terms};
use text::{conjunction, disjunction};
use variables::Variables;

use super::export::{self, Taken};
use crate::fsm::engine::{ValueRange, value_ranges};
use crate::fsm::guard::{Guard, Interval};
use crate::fsm::model::{Invariant, Model};
use crate::source::{ParseError, Span};

/// TLC stops with an error where a value leaves these, so only constants need to be tested.
const INTEGERS: Interval = Interval { low: -(i32::MAX as i64), high: i32::MAX as i64 };
const MAX_TEXT_LENGTH: usize = 64 << 20;

/// A definition that a configuration of TLC's names.
struct Property {
    name: String,
    text: String,
}

struct Writer<'a> {
    model: &'a Model,
    ranges: Vec<ValueRange>,
    variables: Variables,
    history: History,
    liveness: Liveness<'a>,
    /// Some step may leave the bounds, so the module defines `InBounds`.
    has_bounds: bool,
    text_length: Cell<usize>,
}

/// Each property of the model that TLC will not check, in words, and where it is declared.
pub(in crate::fsm) fn left_out_of_tla(model: &Model) -> Vec<(String, Span)> {
    export::left_out(model, Vec::new())
}

/// `input` is the name of the file that the model was read from.
pub(in crate::fsm) fn tla(model: &Model, input: &str) -> Result<String, ParseError> {
    let taken = &mut Taken::default();
    let mut writer = Writer::new(model, taken);
    let bounds = writer.bounds()?;
    writer.has_bounds = !bounds.is_empty();

    let mut blocks = Vec::from_iter(writer.variables.enums.iter().map(variables::Enum::definition));
    blocks.extend([writer.declarations(), writer.initial_state()?, writer.terminal()]);
    if writer.has_bounds {
        blocks.push(format!(
            "\\* A state outside the bounds has no steps.\n{}",
            conjunction("InBounds", &bounds)
        ));
    }
    let actions = writer.actions(taken);
    for action in &actions {
        blocks.push(writer.definition(action)?);
    }
    blocks.push(disjunction("Step", &Vec::from_iter(actions.iter().map(|action| action.name.clone()))));
    blocks.extend([writer.liveness.beat_definition().to_owned(), writer.next()]);
    let (fair_actions, fairness) = writer.fairness(&actions, taken)?;
    blocks.extend(fair_actions);
    let behaviours = vec![format!("Init /\\ [][Next]_{}", writer.liveness.subscript())];
    blocks.push(conjunction("Spec", &[behaviours, fairness].concat()));

    let mut safety = vec!["SPECIFICATION Spec".to_owned()];
    if !writer.liveness.variables().is_empty() {
        safety.push("VIEW vars".to_owned());
    }
    if writer.has_bounds {
        safety.push("INVARIANT InBounds".to_owned());
    }
    let mut liveness = Vec::new();
    if writer.liveness.is_checked {
        liveness.extend(["SPECIFICATION Spec".to_owned(), "CHECK_DEADLOCK FALSE".to_owned()]);
    }
    let mut add = |configuration: &mut Vec<String>, keyword: &str, properties: Vec<Property>| {
        for Property { name, text } in properties {
            configuration.push(format!("{keyword} {name}"));
            blocks.push(text);
        }
    };
    add(&mut safety, "INVARIANT", writer.invariants(taken)?);
    add(&mut safety, "PROPERTY", writer.monotonic(taken)?);
    add(&mut liveness, "PROPERTY", writer.leads_to(taken)?);

    let module = preamble::module_name(input);
    let top = vec![
        format!("---- MODULE {module} ----\n{}", preamble::how_to_run(&module, &safety, &liveness)),
        "EXTENDS Integers, Sequences, TLC".to_owned(),
        preamble::operators_called_in(&blocks),
    ];
    blocks.splice(0..0, top);
    blocks.retain(|block| !block.is_empty());
    Ok(blocks.join("\n\n") + "\n\n====\n")
}

fn too_long(span: Span) -> ParseError {
    ParseError::new(
        span,
        "spelt out in TLA+, this is too long for TLC",
        "Use fewer copies, fewer updates in one step, or less deeply nested expressions.",
    )
}

impl<'a> Writer<'a> {
    fn new(model: &'a Model, taken: &mut Taken) -> Self {
        let ranges = value_ranges(model);
        Self {
            model,
            variables: Variables::new(model, &ranges, taken),
            ranges,
            history: History::new(model, taken),
            liveness: Liveness::new(model, taken),
            has_bounds: false,
            text_length: Cell::new(0),
        }
    }

    /// A guard that is read between steps.
    fn guard(&self, guard: &Guard, span: Span) -> Result<Term, ParseError> {
        Terms { writer: self, changed: &Changed::new(), span }.guard(guard)
    }

    /// A condition of a property. TLC refuses one that reads no variable, so such a one is made to read them all.
    fn state_predicate(&self, guard: &Guard, span: Span) -> Result<String, ParseError> {
        let (term, mut is_constant) = (self.guard(guard, span)?, true);
        guard.for_each_variable(&mut |variable| is_constant &= self.variables.holder_of(variable).is_none());
        Ok(if is_constant { format!("vars = vars /\\ {}", term.operand()) } else { term.text })
    }

    /// Refuses a text that is still growing, if the module could not hold it.
    fn check_room_for(&self, text: &str, span: Span) -> Result<(), ParseError> {
        if self.text_length.get() + text.len() > MAX_TEXT_LENGTH { Err(too_long(span)) } else { Ok(()) }
    }

    /// Counts a text against the limit on all of them.
    fn counted(&self, text: String, span: Span) -> Result<String, ParseError> {
        self.check_room_for(&text, span)?;
        self.text_length.set(self.text_length.get() + text.len());
        Ok(text)
    }

    /// What the comment above an invariant calls it.
    fn title(&self, invariant: &Invariant) -> String {
        match invariant.copy {
            Some(copy) => format!("{} for {}", invariant.id, self.model.machines[copy].name),
            None => invariant.id.clone(),
        }
    }

    /// An action with all that a step needs besides.
    fn whole_step(&self, action: &str) -> String {
        format!(
            "{}{action}{}",
            if self.has_bounds { "InBounds /\\ " } else { "" },
            self.liveness.beat_conjunct()
        )
    }

    fn next(&self) -> String {
        let may_stop = if self.has_bounds { "(Terminal \\/ ~InBounds)" } else { "Terminal" };
        format!(
            "\\* A run may stay at its end. Any other state with no step is a deadlock.\nFinished == {may_stop} /\\ UNCHANGED {}\n\n{}",
            self.liveness.subscript(),
            disjunction("Next", &[self.whole_step("Step"), "Finished".to_owned()])
        )
    }
}
