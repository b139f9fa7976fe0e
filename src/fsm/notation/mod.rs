//! Machines as people write them. Each notation is read as a [`chart`], whose labels get their meaning
//! ([`variables`]). It becomes one flat machine ([`flatten`]) or one for each region ([`regions`]), is put together
//! with its declarations as a JSON document ([`assemble`]), and is then read like any other model.

mod action;
mod active;
mod arrows;
mod assemble;
mod cell;
mod chart;
mod choices;
mod condition;
mod declarations;
mod descriptions;
mod diagram;
mod ends;
mod entry_exit;
mod expression_text;
mod find;
mod flatten;
mod graph;
mod grid;
mod javascript;
mod label;
mod marks;
mod mermaid;
mod messages;
mod plantuml;
mod processes;
mod regions;
mod remarks;
mod spellings;
mod state_names;
mod system;
mod table;
mod table_detection;
mod unread;
mod variables;
mod verdicts;
mod versions;
mod words;
mod xstate;

use std::borrow::Cow;
use std::collections::BTreeMap;

pub(super) use find::{Found, Survey};
pub(super) use mermaid::LOOKS;
pub(super) use remarks::{
    MODEL_ASSUMED_CONSTANT, MODEL_DRAWN_DIFFERENTLY, MODEL_INFERRED, MODEL_NEVER_WRITTEN, MODEL_NOT_HELD,
};
pub(super) use unread::{MODEL_NOT_READ, Unread};
pub(super) use variables::{Assumed, GREATEST_ASSUMED_VALUE, MAX_ASSUMED};
pub(super) use versions::Version;
pub(super) use words::{json_string, written, written_variable};

use self::assemble::Document;
use self::chart::Chart;
use self::declarations::Declaration;
use self::messages::Declared;
use self::processes::Part;
use super::details::Notation;
use super::model::Model;
use super::read::{Reading, read_model};
use super::write;
use crate::source::{Node, ParseError, ParseErrors, Source, Value, canonical_sha256, parse_json};
use crate::util::first_load::needs_whole_module;

/// The text of an input, ready to be searched for machines.
pub(crate) struct Text<'a>(Cow<'a, str>);

/// How far a machine in source code can be read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Readability {
    Sound,
    /// It is written out, and has a mistake such as a target that is no state.
    Faulty,
    /// It is put together when the code runs, or uses what the reader does not support.
    Unreadable,
}

/// What a model is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// A check whose report has no hash. It spares a diagram with regions the work of making it flat.
    Check,
    CheckWithHash,
    /// To be written out or composed, in version 1 if that can hold it.
    Conversion,
}

#[derive(Clone, Copy)]
pub(super) struct Loading<'a> {
    pub purpose: Purpose,
    /// The values that the caller gives to constants, declared or not.
    pub given: &'a BTreeMap<String, i64>,
    /// The values to try for the constants that are assumed.
    pub tried: &'a BTreeMap<String, i64>,
}

impl<'a> Loading<'a> {
    pub(super) fn new(purpose: Purpose, given: &'a BTreeMap<String, i64>) -> Self {
        Self { purpose, given, tried: const { &BTreeMap::new() } }
    }
}

pub(super) struct Loaded {
    pub hash: Option<String>,
    pub model: Result<Model, ParseErrors>,
    /// The constants that a sketch uses and does not declare.
    pub undeclared: Vec<Assumed>,
}

impl<'a> Text<'a> {
    /// A lone CR becomes an LF, so that no reader need know of it.
    pub(crate) fn new(text: &'a str) -> Self {
        let has_lone = text.match_indices('\r').any(|(at, _)| !text[at + 1..].starts_with('\n'));
        let mended = || Vec::from_iter(text.split("\r\n").map(|part| part.replace('\r', "\n"))).join("\r\n");
        Self(if has_lone { mended().into() } else { text.into() })
    }

    /// The machines in a document that is mainly about something else.
    pub(super) fn survey(&self) -> Survey {
        find::survey(&self.0, false)
    }

    /// Whether a machine and its declarations are all that there is.
    pub(crate) fn is_only_a_machine(&self) -> bool {
        let [machine] = &self.survey().machines[..] else { return false };
        let around = [&self.0[..machine.range.start], &self.0[machine.range.end..]];
        let prose = around.into_iter().flat_map(words::outside_comments);
        prose.flat_map(str::lines).all(|line| line.trim().is_empty() || line.starts_with("```"))
    }

    /// Whether a file of Mermaid, PlantUML or Graphviz has a state machine, by what it or its name says.
    pub(crate) fn has_diagram(&self, source: &Source) -> bool {
        let is_named = find::is_named_as_machine(source.name());
        find::survey(&self.0, is_named).machines.iter().any(|machine| machine.is_diagram())
            || (!source.name().ends_with(".iuml") && find::bare_plantuml(&self.0, source.name()).is_some())
    }

    /// Whether source code, or JSON, has an XState machine.
    pub(crate) fn has_xstate(&self) -> bool {
        self.0.contains("states")
            && find::survey(&self.0, true).machines.iter().any(|machine| machine.notation == Notation::Xstate)
    }

    /// How far the XState machines in source code can be read. It is that of the worst, and None if there is none.
    pub(crate) fn xstate_readability(&self) -> Option<Readability> {
        let constants = BTreeMap::new();
        let readability = |found: &Found| match self
            .load(found, Loading::new(Purpose::Check, &constants))
            .model
        {
            Ok(_) => Readability::Sound,
            Err(errors) if errors.listed.iter().any(xstate::is_limit_of_reader) => Readability::Unreadable,
            Err(_) => Readability::Faulty,
        };
        let machines = find::survey(&self.0, true).machines;
        machines.iter().filter(|machine| machine.notation == Notation::Xstate).map(readability).max()
    }

    /// The machines in an input that was given as a machine. There is at least one.
    pub(super) fn named_machines(&self, source: &Source) -> Result<Survey, ParseError> {
        let (text, start) = (&*self.0, self.0.trim_start());
        let json = |range| Ok(Survey::of_one(Found::new(Notation::Json, range)));
        if let Some(survey) = find::bare_plantuml(text, source.name()) {
            return Ok(survey);
        }
        let is_json = start.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(['"', '}']));
        let survey = if is_json { find::Survey::default() } else { find::survey(text, true) };
        if !survey.machines.is_empty() {
            return Ok(survey);
        }
        let unread = survey.unread.iter().find(|unread| unread.rules_out_pass).or(survey.unread.first());
        match unread.map(|unread| unread.as_error(text)).or(survey.other) {
            _ if start.is_empty() || start.starts_with('{') => json(0..text.len()),
            Some(error) => Err(error),
            None if source.name().to_lowercase().ends_with(".json") || text.contains("\"transitions\"") => {
                json(source.json_range("transitions")?)
            }
            None => {
                let help = "Give a JSON model, a transition table, a state diagram, an XState machine, or an arrow list \
                    under a heading such as \"State transitions\".";
                Err(ParseError::new(
                    words::place(text, start.lines().next().unwrap_or(start)),
                    "there is no state machine in this input",
                    help,
                ))
            }
        }
    }

    pub(super) fn load(&self, found: &Found, loading: Loading) -> Loaded {
        let text = &*self.0;
        let mut errors = ParseErrors::default();
        let mut notation = found.notation;
        if notation == Notation::Json {
            let document = parse_json(text, found.range.clone(), &mut errors);
            let is_chart = |root: &Node| {
                matches!(root.get("states").map(|states| &states.value), Some(Value::Object(_)))
                    && ["schemaVersion", "transitions", "init"].iter().all(|key| root.get(key).is_none())
            };
            match document {
                Some(document) if is_chart(&document) => notation = Notation::Xstate,
                Some(document) => {
                    for declaration in found.declarations(text) {
                        let help = "Say it in the model itself, such as under `invariants`.";
                        errors.add(|| {
                            ParseError::new(
                                declaration.span,
                                "a JSON model takes no declarations in comments",
                                help,
                            )
                        });
                    }
                    return Loaded {
                        hash: Some(canonical_sha256(&document)),
                        model: read_model(&document, errors, Reading { notation, constants: loading.given }),
                        undeclared: Vec::new(),
                    };
                }
                None => return Loaded::invalid(errors),
            }
            errors = ParseErrors::default();
        }
        self.load_sketch(found, notation, loading, errors)
    }

    fn load_sketch(
        &self,
        found: &Found,
        notation: Notation,
        loading: Loading,
        mut errors: ParseErrors,
    ) -> Loaded {
        let text = &*self.0;
        let all = Vec::from_iter([found].into_iter().chain(&found.other_parts));
        let declarations = Vec::from_iter(all.iter().map(|part| part.all_declarations(text)));
        let declared = Declared::of(declarations.iter().flatten());
        let mut parts = Vec::new();
        for (part, declarations) in all.iter().zip(declarations) {
            match self.chart(part, &declarations, &declared, &mut errors) {
                Some(mut chart) => {
                    chart.text_beside = part.text_beside.clone();
                    for grid in part.forbidding_grids(text) {
                        table::add_forbidden_rows(text, &grid, &mut chart, &declared, &mut errors);
                    }
                    for list in &part.forbidding_lists {
                        arrows::forbid(text, &arrows::List::read(&[&text[list.clone()]]), &mut chart);
                    }
                    parts.push(Part { chart, declarations });
                }
                None => return Loaded::invalid(errors),
            }
        }
        let Some(assembled) = assemble::assemble(text, parts, loading, &mut errors) else {
            return Loaded::invalid(errors);
        };
        let read = |Document { root, remarks }, errors| {
            read_model(&root, errors, Reading { notation, constants: loading.given })
                .map(|model| Model { remarks, ..model })
        };
        let mut model = read(assembled.document, errors);
        let mut flat = None;
        if model.is_ok() {
            flat = assembled.flat.and_then(|flat| read(flat, ParseErrors::default()).ok());
        }
        let mut hash = None;
        if loading.purpose != Purpose::Check {
            let written = flat.as_ref().or(model.as_ref().ok()).map(write::document);
            hash = written.map(|written| canonical_sha256(&Node::from_json(&written, Default::default())));
        }
        if loading.purpose == Purpose::Conversion
            && let Some(flat) = flat
        {
            model = Ok(flat);
        }
        Loaded { hash, model, undeclared: assembled.undeclared }
    }

    fn chart(
        &self,
        found: &Found,
        declarations: &[Declaration],
        declared: &Declared,
        errors: &mut ParseErrors,
    ) -> Option<Chart> {
        if found.notation != Notation::Mermaid {
            needs_whole_module();
        }
        let text = &*self.0;
        match found.notation {
            Notation::Mermaid => Some(mermaid::read(text, found.range.clone(), declared, errors)),
            Notation::Plantuml => Some(plantuml::read(text, found.range.clone(), declared, errors)),
            Notation::Flowchart | Notation::Graphviz => {
                graph::read(text, found, declarations, declared, errors)
            }
            Notation::Table => {
                let terminal = declarations
                    .iter()
                    .filter(|declaration| declaration.is("terminal") && !declaration.says_no_end())
                    .flat_map(|declaration| declarations::names(declaration.rest));
                let terminal = Vec::from_iter(
                    terminal
                        .flat_map(|name| Vec::from_iter(name.split(' ').chain([&*name]).map(str::to_owned))),
                );
                found.grid(text).map(|grid| table::read(text, &grid, &terminal, declared, errors))
            }
            Notation::Xstate | Notation::Json => {
                xstate::read(text, found.range.clone(), found.call.as_ref(), errors)
            }
            Notation::Arrows => Some(arrows::read(text, &found.parts(text), declared, errors)),
        }
    }
}

impl Loaded {
    fn invalid(errors: ParseErrors) -> Self {
        Self { hash: None, model: Err(errors), undeclared: Vec::new() }
    }
}
