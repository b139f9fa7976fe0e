//! Charts and their declarations as the document of a JSON model, in which each part keeps its place in the source.
//!
//! It is of version 1 for one machine that needs nothing more, and else of version 2.

mod arrange;
mod declare;
mod forbidden;
mod properties;
mod quantities;
mod together;
mod version_1;
mod version_2;

use std::collections::HashSet;

use serde_json::json;

use self::properties::Property;
use super::chart::ROOT;
use super::declarations::{Declaration, malformed, unknown_state};
use super::flatten::flatten;
use super::marks::{self, Marked};
use super::processes::{Part, Process, owner, place_processes};
use super::regions::Lowering;
use super::remarks::{inferred, not_held, remark};
use super::state_names::{MAIN, StateNames};
use super::system::System;
use super::variables::{Assumed, Owner, Variables};
use super::{Loading, Purpose};
use crate::fsm::checks::S1_UNREACHABLE_STATE;
use crate::fsm::model::Remark;
use crate::source::{Node, ParseError, ParseErrors};
use crate::util::wording::quoted;

/// The declarations that name states as the flat model has them, and cannot say `A & B` of two machines.
const OF_FLAT_STATES: &[&str] =
    &["terminal", "final", "recovery", "map", "invariant", "invariants", "stateMapping", ""];

/// A model's document, and what was noted on the way to it.
pub(super) struct Document<'a> {
    pub root: Node<'a>,
    pub remarks: Vec<Remark>,
}

pub(super) struct Assembled<'a> {
    pub document: Document<'a>,
    /// For regions, the document of version 1 with a state for each combination, if it was asked for and can hold them.
    pub flat: Option<Document<'a>>,
    pub undeclared: Vec<Assumed>,
}

/// Charts whose labels are understood.
struct Sketch<'a, 's> {
    text: &'a str,
    parts: &'s [Part<'a>],
    /// For each part, each node's place in the order of the states.
    ranks: Vec<Vec<usize>>,
    /// The declarations of all parts, each with the process that it follows.
    declarations: &'s [(Owner, Declaration<'a>)],
    processes: &'s [Process],
    names: &'s StateNames,
    variables: &'s Variables<'s>,
    marked: &'s Marked,
}

/// A document while its declarations are applied.
struct Assembly<'a, 's> {
    sketch: &'s Sketch<'a, 's>,
    errors: &'s mut ParseErrors,
    system: System,
    /// The keys that declarations give, besides `invariants`.
    keys: Vec<(String, Node<'a>)>,
    properties: Vec<Property<'a>>,
    property_ids: HashSet<(Owner, String)>,
    /// The events that each machine takes by itself, though several have them.
    interleaved: Vec<String>,
    needs_version_2: bool,
}

pub(super) fn assemble<'a>(
    text: &'a str,
    mut parts: Vec<Part<'a>>,
    loading: Loading,
    errors: &mut ParseErrors,
) -> Option<Assembled<'a>> {
    let (mut processes, mut listed, mut remarks) = (Vec::new(), Vec::new(), Vec::new());
    for part in &mut parts {
        place_processes(part, &mut processes, errors);
        listed.push(arrange::arrange(part, errors));
        remarks.append(&mut part.chart.remarks);
        remarks.extend(check_start(part, errors));
    }
    if !errors.listed.is_empty() {
        return None;
    }
    let mut declarations = Vec::new();
    for Part { chart, declarations: own } in &parts {
        declarations
            .extend(own.iter().map(|declaration| (owner(chart, declaration, &processes), *declaration)));
    }
    let names = StateNames::of(&parts, &processes);
    let mut marked = marks::attach(text, &mut parts, &declarations, &names, errors);
    remarks.append(&mut marked.remarks);
    let mut variables = Variables::new(&processes, &names);
    for (owner, declaration) in &declarations {
        if variables.declare(declaration, *owner).is_none() {
            errors.add(|| malformed(declaration));
        }
        if declaration.word.starts_with("invariant") {
            variables.watch(declaration.rest);
        }
    }
    let conditions = properties::watch_conditions(&declarations, &names, &mut variables);
    if parts[0].chart.is_ordered {
        remarks.extend(declarations.iter().find(|(_, declaration)| declaration.is("var")).map(
            |(_, variable)| {
                let message =
                    "XState's actions are never run, so this variable keeps its first value".to_owned();
                not_held(
                    variable.span,
                    message,
                    "To have it counted, convert the machine to a table and add the updates.",
                )
            },
        ));
        variables.take_as_unknowns(&mut parts);
    } else {
        variables.understand(&mut parts, &conditions, loading, errors);
    }
    for part in &mut parts {
        arrange::prepare_start(&mut part.chart, &mut variables);
    }
    declare::mark_terminal_nodes(&mut parts, &declarations, &names);
    remarks.extend(super::ends::infer(text, &mut parts));
    remarks.append(&mut variables.remarks);
    let ranks = parts.iter().zip(&listed).map(|(part, listed)| arrange::ranks(&part.chart, listed)).collect();
    let sketch = Sketch {
        text,
        parts: &parts,
        ranks,
        declarations: &declarations,
        processes: &processes,
        names: &names,
        variables: &variables,
        marked: &marked,
    };
    let (mut document, mut flat) = sketch.documents(loading.purpose != Purpose::Check, errors)?;
    for document in [&mut document].into_iter().chain(&mut flat) {
        document.remarks.splice(..0, remarks.iter().cloned());
    }
    Some(Assembled { document, flat, undeclared: variables.assumed.clone() })
}

/// Adds an error if a chart has no states, and gives a note if a diagram does not say where it starts.
fn check_start(Part { chart, .. }: &Part, errors: &mut ParseErrors) -> Option<Remark> {
    let root = &chart.nodes[ROOT];
    let Some(&first) = root.children.first() else {
        errors.add(|| ParseError::new(root.span, "this machine has no states", "Give it at least one."));
        return None;
    };
    if !chart.is_diagram || root.initial.is_some() || root.is_parallel {
        return None;
    }
    let message =
        format!("no arrow comes from `[*]`, so the machine starts in {}", quoted(&chart.nodes[first].name));
    Some(inferred(chart.nodes[first].span, message, "If it starts elsewhere, add `[*] --> State`."))
}

impl<'a> Sketch<'a, '_> {
    /// The document to check, and the flat one if that is another.
    fn documents(
        &self,
        wants_flat: bool,
        errors: &mut ParseErrors,
    ) -> Option<(Document<'a>, Option<Document<'a>>)> {
        let chart = &self.parts[0].chart;
        let can_be_flat = self.processes.is_empty() && self.variables.channels.is_empty();
        let names_combination = self.declarations.iter().any(|(_, declaration)| {
            OF_FLAT_STATES.iter().any(|word| declaration.is(word)) && declaration.rest.contains(" & ")
        });
        if chart.is_ordered && !can_be_flat {
            let (_, first) = self
                .declarations
                .iter()
                .find(|(_, declaration)| declaration.is("process") || declaration.is("chan"))?;
            let help = "Convert the machine to a table or a diagram, and declare it there.";
            errors
                .add(|| ParseError::new(first.span, "an XState machine has no processes or channels", help));
            return None;
        }
        if can_be_flat && (chart.is_ordered || !chart.has_regions() || names_combination) {
            return Some((self.flat_document(errors)?, None));
        }
        let document = self.document_of_regions(errors)?;
        let mut flat = None;
        if wants_flat && can_be_flat && self.variables.fit_version_1() {
            let mut of_flat = ParseErrors::default();
            flat = self.flat_document(&mut of_flat).filter(|flat| {
                of_flat.listed.is_empty() && flat.root.get("schemaVersion").and_then(Node::integer) == Some(1)
            });
        }
        Some((document, flat))
    }

    fn flat_document(&self, errors: &mut ParseErrors) -> Option<Document<'a>> {
        let chart = &self.parts[0].chart;
        let flat = flatten(chart).map_err(|error| errors.add(|| error)).ok()?;
        let never_entered = flat.never_entered.iter().map(|&id| &chart.nodes[id]).map(|node| {
            let message = format!("no run enters {}", quoted(&node.name));
            Remark {
                evidence: json!({ "state": node.name }),
                ..remark(&S1_UNREACHABLE_STATE, node.span, message, "Add a transition to it, or remove it.")
            }
        });
        let remarks = never_entered.collect();
        let system = System::of_flat(flat, chart, &self.ranks[0], MAIN.to_owned());
        Some(self.document(system, remarks, false, errors))
    }

    fn document_of_regions(&self, errors: &mut ParseErrors) -> Option<Document<'a>> {
        let (processes, variables) = (self.processes, self.variables);
        let mut lowering = Lowering { processes, variables, system: System::default(), remarks: Vec::new() };
        for (position, part) in self.parts.iter().enumerate() {
            lowering
                .add_chart(position, &part.chart, &self.ranks[position])
                .map_err(|error| errors.add(|| error))
                .ok()?;
        }
        Some(self.document(lowering.system, lowering.remarks, true, errors))
    }

    fn document(
        &self,
        system: System,
        mut remarks: Vec<Remark>,
        needs_version_2: bool,
        errors: &mut ParseErrors,
    ) -> Document<'a> {
        let mut assembly = Assembly {
            sketch: self,
            errors,
            system,
            keys: Vec::new(),
            properties: Vec::new(),
            property_ids: HashSet::new(),
            interleaved: Vec::new(),
            needs_version_2,
        };
        for (owner, declaration) in self.declarations {
            if assembly.declare(declaration, *owner).is_none() {
                assembly.errors.add(|| malformed(declaration));
            }
        }
        assembly.add_forbidden_steps(&mut remarks);
        assembly.mark_main_loops();
        assembly.add_actions_of_states();
        let order = self.variables.in_order(assembly.system.labels());
        remarks.extend(self.variables.notes(&order));
        let span = self.parts[0].chart.nodes[ROOT].span;
        let mut keys = assembly.version_1(&order).unwrap_or_else(|| assembly.version_2(&order));
        if assembly.keys.iter().all(|(key, _)| key != "sketch") {
            keys.push(("sketch".to_owned(), Node::from_json(&json!(true), span)));
        }
        keys.append(&mut assembly.keys);
        Document { root: Node::object(keys, span), remarks }
    }
}
