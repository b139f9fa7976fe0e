//! The verbs that need not be told the kind of their input: `check`, and `findInputs` for a folder.

use serde::{Deserialize, Serialize};

use super::context::Context;
use super::detect::{detect, may_be_checkable, not_checkable};
use super::input::Input;
use super::rejection::Rejection;
use super::request::Verb;
use super::run::Answer;
use crate::api;
use crate::report::{Collector, Kind, Outline, Report, Table};
use crate::util::wording::{counted, quoted_path};
use crate::workspace::path::{child, relative_to};
use crate::workspace::settings::Settings;
use crate::workspace::{File, Listing};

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

/// Lists the files in a folder that are worth giving to `check`.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FindInputs {
    /// The folder.
    pub path: String,
}

/// The `details` of a report that lists the inputs which a path stands for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FoundInputs {
    /// Their paths, in byte order.
    pub paths: Vec<String>,
    /// The folder that they were found in, which each must stay `within`.
    pub within: Option<String>,
    /// For the sidecars of a payload: the payload, which is `forPayload` when they are verified.
    pub payload: Option<String>,
}

impl FoundInputs {
    /// The details of a report, if it lists inputs.
    pub fn of(report: &Report) -> Option<Self> {
        if report.kind == Kind::Inputs { report.details.typed() } else { None }
    }

    /// `searched` is the path that the request named.
    pub(super) fn answer(&self, searched: &str, context: &Context) -> Answer {
        let mut findings = Collector::default();
        if context.files.is_partial() {
            findings.cannot_list(searched);
        }
        findings.finish(Kind::Inputs, self).into()
    }
}

pub(super) fn inputs_outline(report: &Report) -> Outline {
    let paths = FoundInputs::of(report).unwrap_or_default().paths;
    let table = Table::of(&["path"], paths.iter().map(|path| vec![quoted_path(path)]).collect());
    Outline { table, ..Outline::in_full(report, &counted(paths.len() as u64, "input"), []) }
}

#[cfg(feature = "claims")]
fn settings(context: &Context) -> Option<Settings> {
    crate::claims::settings(&context.files)
}

/// The settings name that checker's codes, so they cannot be read without it.
#[cfg(not(feature = "claims"))]
fn settings(_: &Context) -> Option<Settings> {
    None
}

impl Verb for FindInputs {
    const KIND: Kind = Kind::Inputs;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        // A host with no files is not asked for git's own, nor for the settings.
        if !context.files.is_given {
            return Ok(FoundInputs::default().answer(&self.path, context));
        }
        let tree = &context.files.working_tree;
        let real = tree.host.real_path(&self.path).map_err(|error| Rejection::of_file(&self.path, error))?;
        let listing = context.with_files(|| Listing::of_project(&real, tree)).await;
        let listing = listing.map_err(Rejection::of_listing)?;
        // Settings that cannot be used are reported with each document.
        let settings = context.with_files(|| settings(context)).await.unwrap_or_default();
        let from_root = relative_to(&tree.root, &real);
        let is_ignored = |path: &str| from_root.is_some_and(|folder| settings.ignores(&child(folder, path)));
        let stays_inside = |path: &str| {
            let target = tree.host.real_path(&child(&real, path));
            target.is_ok_and(|target| relative_to(&real, &target).is_some())
        };
        let is_input = |path: &&str| match listing.files.get(path) {
            File::Unread => may_be_checkable(path) && !is_ignored(path) && stays_inside(path),
            // A folder that cannot be listed may have inputs, so it is given to `check`, which says why it fails.
            File::Refused(_) => !is_ignored(path),
            _ => false,
        };
        let shown_folder = if self.path == "." { "" } else { &self.path };
        let paths = listing.files.paths().filter(is_input).map(|path| child(shown_folder, path)).collect();
        Ok(FoundInputs { paths, ..FoundInputs::default() }.answer(&self.path, context))
    }
}
