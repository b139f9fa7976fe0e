//! A machine in another notation: to confirm what was understood, or to take it to SPIN or TLC.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::details::Notation;
use super::machines::{Input, InvalidInput, bad_option, invalid_input};
use super::notation::{MODEL_NOT_HELD, Purpose};
use super::options::check_constants;
use super::write;
use crate::report::{Code, Collector, Finding, Kind, Outline, Report, Severity};
use crate::source::{Source, Span};
use crate::util::first_load::needs_whole_module;
use crate::util::wording::counted;

pub(super) const CONVERT_LEFT_OUT: Code = Code {
    code: "CONVERT_LEFT_OUT",
    severity: Severity::Warning,
    title: "The Promela or TLA+ leaves out a property",
    explanation: "SPIN and TLC are given deadlocks, bounds, `leads-to`, and the invariants that are about one step or \
        one configuration, and TLC also forbidden steps and monotonic variables. They check nothing else that the \
        model declares.",
    example: "groundcheck fsm convert examples/fsm/upload.json --to promela",
};

pub(super) const CONVERT_REFUSED: Code = Code {
    code: "CONVERT_REFUSED",
    severity: Severity::Error,
    title: "The model cannot be written in this notation",
    explanation: "The text would not mean what the model does, so none is written. Tables have no nested regions, and a \
        diagram cannot give regions another order than that of their states. SPIN's integers have 32 bits and wrap \
        round silently, so Promela is refused for a constant beyond ±1,000,000,000, or an expression that may need more \
        bits: scale the variable down, or give it narrower bounds. It is also refused for a system with too many \
        machines for SPIN, or a step that is too long. TLA+ is refused for a constant that has more than 32 bits, or a \
        step that is too long.",
    example: "groundcheck fsm convert nanoseconds.json --to promela",
};

/// A notation that a model can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ConvertTarget"))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Target {
    Json,
    Table,
    Mermaid,
    Promela,
    Tla,
}

/// Options for converting a model.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// The notation to write.
    pub to: Target,
    /// Which of a document's machines, counted from 1. Needed if it has several.
    pub machine: Option<u64>,
    /// Values for the model's constants, such as `{ "N": 5 }`, which count over its own.
    pub set: Option<BTreeMap<String, i64>>,
}

impl Default for ConvertOptions {
    fn default() -> Self {
        Self::new(Target::Json)
    }
}

impl ConvertOptions {
    /// For an input with one machine.
    pub fn new(to: Target) -> Self {
        Self { to, machine: None, set: None }
    }
}

/// What the report on a conversion says besides its findings, which are what was inferred or left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ConvertDetails {
    /// The model in the new notation. Null if it cannot be read or written.
    pub text: Option<String>,
    /// The notation that it was read from.
    pub notation: Option<Notation>,
    /// How many states it has.
    pub states: u64,
    /// How many transitions it has.
    pub transitions: u64,
}

impl ConvertDetails {
    /// The details of a report, if it is about a conversion.
    pub fn of(report: &Report) -> Option<Self> {
        (report.kind == Kind::Convert).then(|| report.details.typed())?
    }
}

/// Writes a machine in another notation. Nothing is checked but that it can be read.
pub fn convert(source: &Source, options: &ConvertOptions) -> Report {
    let (findings, details) =
        converted(source, options).unwrap_or_else(|invalid| (*invalid, ConvertDetails::default()));
    findings.finish(Kind::Convert, &details)
}

fn converted(source: &Source, options: &ConvertOptions) -> Result<(Collector, ConvertDetails), InvalidInput> {
    let input = Input::of(source)?;
    let (position, constants) =
        (input.only_position(options.machine)?, options.set.clone().unwrap_or_default());
    check_constants(&constants).map_err(|error| bad_option(error.message, &error.help))?;
    input.check_constants_are_declared(&[position], &constants)?;
    let (_, model) = input.load(position, Purpose::Conversion, &constants)?;
    let mut findings = Collector::default();
    for remark in &model.remarks {
        findings.add(remark.code, || {
            Finding::new(remark.code, &remark.message, &remark.help).at(source, remark.span)
        });
    }
    input.report_unread(options.machine, &mut findings);
    if findings.has_listed(&MODEL_NOT_HELD) {
        findings.leave_open();
    }
    if options.to != Target::Json {
        needs_whole_module();
    }
    let refused = |error| invalid_input(&CONVERT_REFUSED, error, Some(source));
    let text = match options.to {
        Target::Json => write::json(&model),
        Target::Table => write::table(&model).map_err(refused)?,
        Target::Mermaid => write::mermaid(&model).map_err(refused)?,
        Target::Promela => {
            note_left_out(&mut findings, source, "SPIN", write::left_out_of_promela(&model));
            write::promela(&model).map_err(refused)?
        }
        Target::Tla => {
            note_left_out(&mut findings, source, "TLC", write::left_out_of_tla(&model));
            write::tla(&model, source.name()).map_err(refused)?
        }
    };
    let (states, transitions) = (model.written_states().count() as u64, model.transitions.len() as u64);
    Ok((findings, ConvertDetails { text: Some(text), notation: Some(model.notation), states, transitions }))
}

fn note_left_out(findings: &mut Collector, source: &Source, checker: &str, left_out: Vec<(String, Span)>) {
    for (what, span) in left_out {
        findings.add(&CONVERT_LEFT_OUT, || {
            let message = format!("{checker} will not check {what}");
            Finding::new(&CONVERT_LEFT_OUT, message, "`groundcheck fsm check` does.").at(source, span)
        });
    }
}

pub(crate) fn convert_outline(report: &Report) -> Outline {
    let details = ConvertDetails::of(report).unwrap_or_default();
    let scope = details.text.map_or("nothing was written".to_owned(), |_| {
        format!(
            "{} and {} are converted, and not checked",
            counted(details.states, "state"),
            counted(details.transitions, "transition")
        )
    });
    Outline::in_full(report, &scope, [])
}
