//! Event logs, against state machines.

use serde::Deserialize;

use super::{Checker, ReportKind};
use crate::api::context::Context;
use crate::api::rejection::Rejection;
use crate::api::request::Verb;
#[cfg(feature = "schema")]
use crate::api::schema;
use crate::api::{Answer, Input, RunState, logs};
use crate::fsm::replay::{self, Replay};
use crate::report::Kind;

pub(super) const CHECKER: Checker = Checker {
    kinds: &[ReportKind::new::<replay::Details>(Kind::Replay, replay::outline)],
    codes: || replay::CODES.to_vec(),
};

#[cfg(feature = "schema")]
pub(super) const SCHEMAS: &[schema::Named] =
    &[("replay-options", schema::of::<replay::Options>), ("replay-details", schema::of::<replay::Details>)];

/// Holds an event log against a state machine, and finds the first line of each instance that it does not allow.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ReplayLog {
    /// The state machine, in any notation.
    pub input: Input,
    /// The event log: JSON lines, or CSV with a header.
    pub log: Input,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: replay::Options,
}

impl Verb for ReplayLog {
    const KIND: Kind = Kind::Replay;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let source = context.source(self.input).await?;
        let name = self.log.given_name().unwrap_or("<log>").to_owned();
        let mut replay = Replay::new(source.clone(), &name, self.options);
        if self.log.streamed {
            while replay.wants_more() {
                context.wait_for(RunState::NeedsLog).await;
                let Some(piece) = context.log_piece.take() else { break };
                replay.push_paced(&piece, &context.pace).await;
            }
        } else if self.log.path.is_none() {
            replay.push_paced(&context.bytes(self.log).await?, &context.pace).await;
        } else if replay.wants_more() {
            logs::read_pieces(self.log, &name, &mut |piece| replay.push(piece), context).await?;
        }
        Ok(Answer::new(replay.finish(), source))
    }
}
