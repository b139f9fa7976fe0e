//! Reproductions of failures.

use serde::Deserialize;

use super::{Checker, ReportKind};
use crate::api::context::Context;
use crate::api::rejection::Rejection;
use crate::api::request::Verb;
#[cfg(feature = "schema")]
use crate::api::schema;
use crate::api::{Answer, Input};
use crate::report::Kind;
use crate::repro;

pub(super) const CHECKER: Checker = Checker {
    kinds: &[ReportKind::new::<repro::Details>(Kind::Repro, repro::outline)],
    codes: || repro::CODES.to_vec(),
};

#[cfg(feature = "schema")]
pub(super) const SCHEMAS: &[schema::Named] = &[
    ("reproduction-options", schema::of::<repro::Options>),
    ("reproduction-details", schema::of::<repro::Details>),
];

/// Checks that a reproduction's verdict and figures follow from its attempts.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckReproduction {
    /// The `reproduction.md`.
    pub input: Input,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: repro::Options,
}

impl Verb for CheckReproduction {
    const KIND: Kind = Kind::Repro;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let source = context.source(self.input).await?;
        Ok(Answer::new(repro::check(&source), source))
    }
}
