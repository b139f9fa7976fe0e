//! The logs that have messages which no record traces yet.

use serde::{Deserialize, Serialize};

use super::conversation::{Conversation, Message};
use super::store::Store;
use crate::report::{Collector, FILE_NOT_READ, Finding, Kind, Outline, Report, Table, Verdict};
use crate::source::Source;
use crate::util::sort::Sort;
use crate::util::time::Time;
use crate::util::wording::{counted, quoted_up_to};
use crate::workspace::Workspace;

const OLD_AFTER_MILLIS: u64 = 14 * 24 * 60 * 60 * 1000;

/// The `details` of the report on a folder of logs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PendingDetails {
    /// The logs with untraced messages, the newest first, so that old ones come last.
    pub logs: Vec<PendingLog>,
    /// How many conversations were read.
    pub read: u64,
    /// The files that are no conversation with an owner, such as a subagent's log.
    pub skipped: Vec<String>,
}

/// A log with untraced messages.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PendingLog {
    /// Its path.
    pub file: String,
    /// The session's id.
    pub session: Option<String>,
    /// How many of its messages are untraced.
    pub untraced: u64,
    /// The time of the last untraced message.
    pub last_message_at: Option<String>,
    /// The last untraced message is over 14 days old.
    pub old: bool,
}

/// Takes logs one at a time, and keeps of each only whether it has untraced messages.
pub struct PendingLogs {
    store: Store,
    now: Time,
    findings: Collector,
    details: PendingDetails,
}

impl PendingLogs {
    /// Without `store`, it is looked for among `files`.
    pub fn new(store: Option<&Source>, files: Option<&Workspace>, now: Time) -> Self {
        let mut findings = Collector::default();
        Self {
            store: Store::load(store, files, &mut findings).unwrap_or_default(),
            now,
            findings,
            details: PendingDetails::default(),
        }
    }

    /// Takes one log.
    pub fn add(&mut self, file: &str, log: &Conversation) {
        if log.is_damaged && !log.errors.is_empty() {
            return self.lack(file, "cannot be read as a conversation");
        }
        if !log.errors.is_empty() {
            return self.details.skipped.push(file.to_owned());
        }
        self.details.read += 1;
        let session = log.context.session.clone();
        let untraced: Vec<&Message> = log
            .messages
            .iter()
            .filter(|message| {
                message.void_because().is_none() && !self.store.has_traced(session.as_deref(), message)
            })
            .collect();
        let last = untraced.iter().filter_map(|message| Time::parse(message.time.as_deref()?)).max();
        let old = last.is_some_and(|last| last.unix_millis() + OLD_AFTER_MILLIS < self.now.unix_millis());
        let log = PendingLog {
            file: file.to_owned(),
            session,
            untraced: untraced.len() as u64,
            last_message_at: last.map(|time| time.to_string()),
            old,
        };
        if log.untraced > 0 && self.findings.verdict() == Verdict::Pass {
            self.details.logs.push(log);
        }
    }

    /// Notes a log that the host could not read, which leaves the list open.
    pub fn lack(&mut self, file: &str, cause: &str) {
        let message = format!("{} {cause}", quoted_up_to(file, 500));
        let code = &FILE_NOT_READ;
        self.findings.add(code, || Finding::new(code, message, "It may have untraced messages."));
        self.details.skipped.push(file.to_owned());
    }

    /// Notes that the folder may have logs which the host has not named.
    pub(crate) fn cannot_list(&mut self, folder: &str) {
        self.findings.cannot_list(folder);
    }

    /// Gives the list.
    pub fn finish(mut self) -> Report {
        if self.findings.has_listed(&FILE_NOT_READ) {
            self.findings.leave_open();
        }
        self.details
            .logs
            .order_by(|one, other| (one.old, &other.last_message_at).cmp(&(other.old, &one.last_message_at)));
        super::finish(self.findings, Kind::Pending, &self.details)
    }
}

pub(crate) fn pending_outline(report: &Report) -> Outline {
    let details: PendingDetails = report.details.typed().unwrap_or_default();
    let row = |log: &PendingLog| {
        let last = log.last_message_at.as_deref().unwrap_or("unknown");
        vec![
            log.untraced.to_string(),
            format!("{last}{}", if log.old { " (old)" } else { "" }),
            quoted_up_to(&log.file, 1000),
        ]
    };
    let scope = format!("{} of {} with untraced messages", details.logs.len(), counted(details.read, "log"));
    let skipped = (!details.skipped.is_empty()).then(|| {
        format!(
            "Not listed: {} with no message from an owner.",
            counted(details.skipped.len() as u64, "file")
        )
    });
    Outline {
        table: Table::of(&["untraced", "last message", "log"], details.logs.iter().map(row).collect()),
        ..Outline::in_full(report, &scope, skipped)
    }
}
