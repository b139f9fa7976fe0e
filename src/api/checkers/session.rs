//! Agents' answers, against their session logs.

use std::rc::Rc;

use serde::Deserialize;

use super::{Checker, ReportKind};
use crate::api::context::Context;
use crate::api::rejection::Rejection;
use crate::api::request::Verb;
#[cfg(feature = "schema")]
use crate::api::schema;
use crate::api::session_totals::{self, SessionTotals, Tally};
use crate::api::{Answer, Input, logs};
use crate::conversation::{Activity, ActivityReader};
use crate::report::{Kind, Report};
use crate::session;
use crate::source::UNNAMED;
use crate::util::wording::quoted_path;
use crate::workspace::{FileError, ProjectFiles, Workspace};

pub(super) const CHECKER: Checker = Checker {
    kinds: &[
        ReportKind::new::<session::Details>(Kind::Session, session::outline),
        ReportKind::new::<SessionTotals>(Kind::Sessions, session_totals::outline),
    ],
    codes: || session::CODES.to_vec(),
};

#[cfg(feature = "schema")]
pub(super) const SCHEMAS: &[schema::Named] = &[
    ("session-options", schema::of::<session::Options>),
    ("session-details", schema::of::<session::Details>),
    ("sessions-details", schema::of::<SessionTotals>),
];

/// Holds what an agent said that it did against the tool calls and results in its session log.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckSession {
    /// The session log of Claude Code or Codex.
    pub input: Input,
    /// A text to check against the whole log in place of the log's own answers, such as a pull request's body.
    pub answer: Option<Input>,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: session::Options,
}

impl Verb for CheckSession {
    const KIND: Kind = Kind::Session;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let answer = context.further_source(self.answer, "<answer>").await?;
        let log = logs::read_activity(self.input, UNNAMED, context).await?;
        let check = || {
            session::check(log.as_ref().map_err(Clone::clone), answer.as_ref(), &self.options, &context.files)
        };
        let report = context.with_files(check).await;
        // The log is never shown beside a finding: its lines are long, and may have secrets.
        Ok(match answer {
            Some(answer) => Answer::new(report, Rc::new(answer)),
            None => report.into(),
        })
    }
}

/// Checks the session logs in a folder, and sums up how often their answers were false, by kind of claim.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct AuditSessions {
    /// The folder, whose own folders are searched too.
    pub path: String,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: AuditSessionsOptions,
}

/// Options for checking a folder of logs.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct AuditSessionsOptions {
    /// Check the answer of every turn. Default: the last answer of each log.
    pub all: Option<bool>,
}

impl Verb for AuditSessions {
    const KIND: Kind = Kind::Sessions;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let options = session::Options { all: self.options.all, ..Default::default() };
        let mut tally = Tally::default();
        if context.files.is_partial() {
            tally.findings.cannot_list(&self.path);
        }
        for path in logs::logs_in(self.path.clone(), context)? {
            let mut reader = ActivityReader::new(&path);
            if let Err(error) = logs::read_file(&path, &mut |piece| reader.push(piece), context).await {
                let cause = if let FileError::Refused(cause) = &error { cause } else { "could not be read" };
                tally.findings.cannot_read(&path, cause);
                continue;
            }
            let is_log = reader.is_log();
            match reader.finish() {
                Ok(activity) => tally.add(&path, check_past_log(&activity, &options, context).await),
                Err(unreadable) if is_log => {
                    tally.findings.cannot_read(&path, &format!("could not be read: {}", unreadable.message));
                }
                Err(_) => tally.totals.other_files += 1,
            }
        }
        // Nothing was checked, which must not read as a pass.
        if tally.totals.answers == 0 && tally.findings.listed().is_empty() {
            let lacking = if tally.totals.logs == 0 { "session log" } else { "log with an answer" };
            return Err(Rejection::of_input(
                format!("{} has no {lacking}", quoted_path(&self.path)),
                "Claude Code keeps its logs under `~/.claude/projects`, and Codex under `~/.codex/sessions`.",
            ));
        }
        Ok(tally.finish().into())
    }
}

/// A folder has the logs of many projects, and this project's scripts say nothing of what `npm test` ran in another.
async fn check_past_log(activity: &Activity, options: &session::Options, context: &Context<'_>) -> Report {
    let is_inside =
        |folder: &str| context.files.path_from_root(&format!("{folder}/any file"), None).is_some();
    if activity.folder.as_deref().is_some_and(is_inside) {
        context.with_files(|| session::check(Ok(activity), None, options, &context.files)).await
    } else {
        session::check(Ok(activity), None, options, &ProjectFiles::in_snapshot(&Workspace::default()))
    }
}
