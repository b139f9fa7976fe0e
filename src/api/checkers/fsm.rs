//! State machines.

use std::rc::Rc;

use serde::Deserialize;

use super::{Checker, ReportKind};
use crate::api::context::Context;
use crate::api::present::Format;
use crate::api::rejection::Rejection;
use crate::api::request::Verb;
#[cfg(feature = "schema")]
use crate::api::schema;
use crate::api::{Answer, Input};
use crate::fsm;
use crate::report::{Kind, Report};

pub(super) const CHECKER: Checker = Checker {
    kinds: &[
        ReportKind::new::<fsm::Details>(Kind::Fsm, fsm::outline).written_by(write),
        ReportKind::new::<fsm::ConvertDetails>(Kind::Convert, fsm::convert_outline),
    ],
    codes: || fsm::codes().collect(),
};

#[cfg(feature = "schema")]
pub(super) const SCHEMAS: &[schema::Named] = &[
    ("model-options", schema::of::<fsm::Options>),
    ("model-details", schema::of::<fsm::Details>),
    ("convert-options", schema::of::<fsm::ConvertOptions>),
    ("convert-details", schema::of::<fsm::ConvertDetails>),
    ("model", || schema::with_dialect(fsm::model_schema())),
];

fn write(report: &Report, format: Format, _: Option<&str>) -> Option<String> {
    if format == Format::Logicprobe { Some(fsm::logicprobe(report)) } else { None }
}

/// Searches every configuration of a state machine.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckModel {
    /// The state machine: a JSON model, a table, Mermaid, XState, or Markdown that has one.
    pub input: Input,
    /// The model before a refactoring, to compare with.
    pub before: Option<Input>,
    /// Further version 1 models, to check together with the input as one system.
    pub compose: Option<Vec<Input>>,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: fsm::Options,
}

impl Verb for CheckModel {
    const KIND: Kind = Kind::Fsm;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let mut options = self.options;
        if let Some(before) = context.further_source(self.before, "<before>").await? {
            options.before = Some(Rc::new(before));
        }
        if let Some(inputs) = self.compose {
            let mut sources = Vec::new();
            for (input, number) in inputs.into_iter().zip(2..) {
                sources.extend(
                    context.further_source(Some(input), &format!("<input{number}>")).await?.map(Rc::new),
                );
            }
            options.compose = Some(sources);
        }
        let others = Vec::from_iter(options.before.iter().chain(options.compose.iter().flatten()).cloned());
        let source = context.source(self.input).await?;
        let report = fsm::check_paced(&source, options, &context.pace).await;
        Ok(Answer::new(report, source).with_sources(others))
    }
}

/// Writes a state machine in another notation.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ConvertModel {
    /// The state machine: a JSON model, a table, Mermaid, XState, or Markdown that has one.
    pub input: Input,
    #[allow(missing_docs)]
    pub options: fsm::ConvertOptions,
}

impl Verb for ConvertModel {
    const KIND: Kind = Kind::Convert;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let source = context.source(self.input).await?;
        Ok(Answer::new(fsm::convert(&source, &self.options), source))
    }
}
