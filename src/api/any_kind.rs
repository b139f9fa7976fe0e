//! The verb that need not be told the kind of its input: `check`.

use serde::Deserialize;

use super::context::Context;
use super::detect::{detect, not_checkable};
use super::input::Input;
use super::rejection::Rejection;
use super::request::Verb;
use super::run::Answer;
use crate::api;
use crate::report::Kind;
use crate::util::wording::quoted_path;

/// Finds out what kind of input it is, and runs that checker.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Check {
    /// The work to check. The ending of its name helps to tell its kind.
    pub input: Input,
    /// For a decision record: the session log or list of messages that it quotes.
    pub conversation: Option<Input>,
    /// For an envelope: the key of its HMAC.
    pub hmac_key: Option<Input>,
    /// For an envelope: the contracts themselves, in place of a folder that has them.
    pub given_contracts: Option<Vec<Input>>,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: CheckOptions,
}

/// Those options of the checkers that make sense before the kind is known.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "AnyKindOptions"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckOptions {
    /// For envelopes: the folder of contracts.
    #[cfg_attr(feature = "schema", schemars(extend("format" = "path")))]
    pub contracts: Option<String>,
    /// For envelopes: the time, as RFC 3339 or a date. A host with a clock fills it in.
    pub now: Option<String>,
    /// For state machines, also those in a document: the most configurations to search.
    pub max_states: Option<u64>,
    /// The project's folder, for an input that names files by absolute paths.
    pub root: Option<String>,
}

impl Verb for Check {
    const KIND: Kind = Kind::Unknown;

    #[allow(clippy::needless_update, reason = "a checker can then gain an option with no change here")]
    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let CheckOptions { contracts, now, max_states, root } = self.options;
        let source = context.source(self.input).await?;
        let input = Input::of_source(source.clone());
        let request: api::Request = match detect(&source) {
            #[cfg(feature = "fsm")]
            Kind::Fsm => {
                let options = crate::fsm::Options { max_states, ..Default::default() };
                api::CheckModel { input, options, ..Default::default() }.into()
            }
            #[cfg(feature = "claims")]
            Kind::Claims => api::CheckClaims {
                input,
                options: crate::claims::Options { root, max_states, ..Default::default() },
            }
            .into(),
            // To its own checker this is a trace that has not begun.
            Kind::Trace if source.readable().trim().is_empty() => {
                let message = format!("{} is named as a trace, and has no text", quoted_path(source.name()));
                return Err(Rejection::of_input(message, "Write the trace, or remove the file."));
            }
            #[cfg(feature = "trace")]
            Kind::Trace => api::AuditTrace {
                input,
                options: crate::trace::Options { root, ..Default::default() },
                ..Default::default()
            }
            .into(),
            #[cfg(feature = "repro")]
            Kind::Repro => api::CheckReproduction { input, ..Default::default() }.into(),
            #[cfg(feature = "session")]
            Kind::Session => api::CheckSession { input, ..Default::default() }.into(),
            #[cfg(feature = "envelope")]
            Kind::Envelope => {
                // An envelope's `root` is a path among the files, which in a snapshot an absolute one is not.
                let root = if context.files.is_snapshot() { None } else { root };
                let options = crate::envelope::Options { contracts, now, root, ..Default::default() };
                let Self { hmac_key, given_contracts, .. } = self;
                api::VerifyEnvelope { input, hmac_key, given_contracts, options, payload: None }.into()
            }
            #[cfg(feature = "record")]
            Kind::Record if self.conversation.is_some() => {
                let conversation = self.conversation.unwrap_or_default();
                let options = crate::record::Options { root, ..Default::default() };
                api::CheckRecord { input, conversation, options, ..Default::default() }.into()
            }
            kind => return Ok(Answer::new(not_checkable(&source, kind), source)),
        };
        Ok(Box::pin(request.answer(context)).await)
    }
}
