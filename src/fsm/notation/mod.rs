//! Machines as people write them. Each notation is read as a [`chart`], which is made flat ([`flatten`]), put
//! together with its declarations as a JSON document ([`assemble`]), and then read like any other model.

mod active;
mod assemble;
mod cell;
mod chart;
mod choices;
mod condition;
mod declarations;
mod find;
mod flatten;
mod grid;
mod label;
mod literal;
mod mermaid;
mod remarks;
mod table;
mod table_detection;
mod variables;
mod versions;
mod words;
mod xstate;

use std::borrow::Cow;
use std::collections::BTreeMap;

pub(super) use find::Found;
pub(super) use mermaid::LOOKS;
pub(super) use remarks::{MODEL_INFERRED, MODEL_NEVER_WRITTEN, MODEL_NOT_HELD};
pub(super) use versions::Version;
pub(super) use words::{json_string, written, written_variable};

use self::literal::Js;
use super::details::Notation;
use super::model::Model;
use super::read::{Reading, read_model};
use super::write;
use crate::source::mermaid::diagram_start;
use crate::source::{Node, ParseError, ParseErrors, Source, Value, canonical_sha256, parse_json};

/// The text of an input, ready to be searched for machines.
pub(crate) struct Text<'a>(Cow<'a, str>);

pub(super) struct Loaded {
    pub hash: Option<String>,
    pub model: Result<Model, ParseErrors>,
}

impl<'a> Text<'a> {
    /// A lone CR becomes an LF, so that no reader need know of it.
    pub(crate) fn new(text: &'a str) -> Self {
        let has_lone = text.match_indices('\r').any(|(at, _)| !text[at + 1..].starts_with('\n'));
        let mended = || Vec::from_iter(text.split("\r\n").map(|part| part.replace('\r', "\n"))).join("\r\n");
        Self(if has_lone { mended().into() } else { text.into() })
    }

    /// The machines in a document that is mainly about something else.
    pub(super) fn machines(&self) -> Vec<Found> {
        find::survey(&self.0, false).machines
    }

    /// Whether a machine and its declarations are all that there is.
    pub(crate) fn is_only_a_machine(&self) -> bool {
        let [machine] = &self.machines()[..] else { return false };
        let around = [&self.0[..machine.range.start], &self.0[machine.range.end..]];
        let prose = around.into_iter().flat_map(words::outside_comments);
        prose.flat_map(str::lines).all(|line| line.trim().is_empty() || line.starts_with("```"))
    }

    /// Whether source code, or JSON, has an XState machine.
    pub(crate) fn has_xstate(&self) -> bool {
        self.0.contains("states")
            && find::survey(&self.0, true).machines.iter().any(|machine| machine.notation == Notation::Xstate)
    }

    /// The machines in an input that was given as a machine. There is at least one.
    pub(super) fn named_machines(&self, source: &Source) -> Result<Vec<Found>, ParseError> {
        let (text, start) = (&*self.0, self.0.trim_start());
        let json = |range| Ok(vec![Found::new(Notation::Json, range)]);
        let is_json = start.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(['"', '}']));
        let survey = if is_json { find::Survey::default() } else { find::survey(text, true) };
        match survey.other {
            _ if !survey.machines.is_empty() => Ok(survey.machines),
            _ if start.is_empty() || start.starts_with('{') => json(0..text.len()),
            Some(error) => Err(error),
            None if source.name().to_lowercase().ends_with(".json") || text.contains("\"transitions\"") => {
                json(source.json_range("transitions")?)
            }
            None => {
                let help =
                    "Give a JSON model, a transition table, a Mermaid `stateDiagram` or an XState machine.";
                Err(ParseError::new(
                    words::place(text, start.lines().next().unwrap_or(start)),
                    "there is no state machine in this input",
                    help,
                ))
            }
        }
    }

    pub(super) fn load(&self, found: &Found, constants: &BTreeMap<String, i64>) -> Loaded {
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
                        model: read_model(&document, errors, Reading { notation, constants }),
                    };
                }
                None => return Loaded { hash: None, model: Err(errors) },
            }
            errors = ParseErrors::default();
        }
        let model = self.read(found, Reading { notation, constants }, errors);
        let hash = model
            .as_ref()
            .ok()
            .map(|model| canonical_sha256(&Node::from_json(&write::document(model), Default::default())));
        Loaded { hash, model }
    }

    fn read(&self, found: &Found, reading: Reading, mut errors: ParseErrors) -> Result<Model, ParseErrors> {
        let notation = reading.notation;
        let (text, block) = (&*self.0, &self.0[found.range.clone()]);
        let mut declared = found.declarations(text);
        let chart = match notation {
            Notation::Mermaid => {
                declared.extend(declarations::in_lines(text, block, "%%"));
                let (keyword, end) = diagram_start(text, found.range.clone()).unwrap_or_default();
                Some(mermaid::read(
                    text,
                    end..found.range.end,
                    (end - keyword.len()..end).into(),
                    &mut errors,
                ))
            }
            Notation::Table => {
                let terminal = declared
                    .iter()
                    .filter(|declaration| declaration.is("terminal"))
                    .flat_map(|declaration| declarations::names(declaration.rest));
                let terminal = Vec::from_iter(
                    terminal
                        .flat_map(|name| Vec::from_iter(name.split(' ').chain([&*name]).map(str::to_owned))),
                );
                found.grid(text).map(|grid| table::read(text, &grid, &terminal, &mut errors))
            }
            Notation::Xstate | Notation::Json => {
                let config = Js { document: text, text: literal::without_comments(block).trim_end() };
                let config = if config.text.starts_with('{') { config.closed() } else { Ok(config) };
                match config {
                    Ok(config) => Some(xstate::read(config, &mut errors)),
                    Err(error) => {
                        errors.add(|| error);
                        None
                    }
                }
            }
        };
        let assembled =
            chart.and_then(|chart| assemble::assemble(text, (chart, notation), &declared, &mut errors));
        let Some((document, remarks)) = assembled else { return Err(errors) };
        read_model(&document, errors, reading).map(|model| Model { remarks, ..model })
    }
}
