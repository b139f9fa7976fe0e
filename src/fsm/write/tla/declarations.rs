//! The list of variables, the initial state, and the states in which a run may end.

use super::Writer;
use super::terms::{Changed, Terms};
use super::text::{comment, conjunction, with_commas};
use super::variables::{Shape, TlaVariable, state_literal};
use crate::fsm::expression::Expression;
use crate::source::ParseError;

impl Writer<'_> {
    pub(super) fn declarations(&self) -> String {
        let mut declared = Vec::new();
        for variable in &self.variables.all {
            let is_plain = variable.shape == Shape::State && variable.name.ends_with(&variable.written);
            let note = if is_plain || variable.name == variable.written { "" } else { &variable.written };
            declared.push((variable.name.as_str(), note));
        }
        declared.extend(self.history.variables().into_iter().map(|(name, _, note)| (name, note)));
        let mut tuples = format!("vars == <<{}>>", with_commas(declared.iter().map(|&(name, _)| name)));
        let others = self.liveness.variables();
        if !others.is_empty() {
            tuples +=
                &format!("\nAllVars == <<vars, {}>>", with_commas(others.iter().map(|&(name, ..)| name)));
        }
        declared.extend(others.into_iter().map(|(name, _, note)| (name, note)));
        let mut text = "VARIABLES".to_owned();
        for (position, (name, note)) in declared.iter().enumerate() {
            text += &format!("\n  {name}{}", if position + 1 < declared.len() { "," } else { "" });
            if !note.is_empty() {
                text += &format!("  {}", comment(note));
            }
        }
        let inputs = self.model.variables.iter().filter(|variable| variable.is_input);
        let inputs = with_commas(inputs.map(|input| &*input.name));
        if !inputs.is_empty() {
            text +=
                "\n\\* Inputs are no variables. An action can be taken if some values of them allow it:\n";
            text += &comment(&inputs);
        }
        format!("{text}\n\n{tuples}")
    }

    pub(super) fn initial_state(&self) -> Result<String, ParseError> {
        let mut parts = Vec::new();
        for variable in &self.variables.all {
            parts.push(format!("{} = {}", variable.name, self.initial_value(variable)?));
        }
        for (name, value, _) in self.history.variables().into_iter().chain(self.liveness.variables()) {
            parts.push(format!("{name} = {value}"));
        }
        Ok(conjunction("Init", &parts))
    }

    fn initial_value(&self, variable: &TlaVariable) -> Result<String, ParseError> {
        let (model, elements) = (self.model, &self.model.variables[variable.holds.clone()]);
        let terms = Terms { writer: self, changed: &Changed::new(), span: elements[0].span };
        let value =
            |index: usize| terms.value(&Expression::Number(elements[index].init), variable.value_type);
        Ok(match variable.shape {
            Shape::State => state_literal(
                model,
                model.machines[variable.holds.start].states.start + elements[0].init as usize,
            ),
            Shape::Queue(_) => "<<>>".to_owned(),
            Shape::Scalar | Shape::Signals => value(0)?.text,
            Shape::Array if elements.iter().all(|element| element.init == elements[0].init) => {
                format!("[K \\in 0..{} |-> {}]", elements.len() - 1, value(0)?.text)
            }
            Shape::Array => {
                let values: Result<Vec<_>, _> =
                    (0..elements.len()).map(|index| value(index).map(|term| term.text)).collect();
                format!("[K \\in 0..{} |-> <<{}>>[K + 1]]", elements.len() - 1, with_commas(values?))
            }
        })
    }

    pub(super) fn terminal(&self) -> String {
        let mut parts = Vec::new();
        for (machine, variable) in self.model.machines.iter().zip(&self.variables.all) {
            let finished = machine.states.clone().filter(|&state| !self.model.states[state].is_unfinished());
            let finished = with_commas(finished.map(|state| state_literal(self.model, state)));
            parts.push(format!("{} \\in {{{finished}}}", variable.name));
        }
        conjunction("Terminal", &parts)
    }
}
