//! Decision records, and the conversations that they quote.

use std::rc::Rc;
use std::sync::Arc;

use serde::Deserialize;

use super::{Checker, ReportKind};
use crate::api::RunState;
use crate::api::context::Context;
use crate::api::rejection::Rejection;
use crate::api::request::Verb;
#[cfg(feature = "schema")]
use crate::api::schema;
use crate::api::{Answer, Input, logs};
use crate::record::{self, Conversation, ConversationOptions, ConversationReader, PendingLogs, STORE_PATH};
use crate::report::{Kind, Report};
use crate::source::{Source, UNNAMED};
use crate::util::time::Time;
use crate::workspace::path::is_absolute;
use crate::workspace::{Entry, File, FileError, Workspace};

pub(super) const CHECKER: Checker = Checker {
    kinds: &[
        ReportKind::new::<record::Details>(Kind::Record, record::outline),
        ReportKind::new::<record::ConversationDetails>(Kind::Conversation, record::messages_outline),
        ReportKind::new::<record::SearchDetails>(Kind::Search, record::search_outline),
        ReportKind::new::<record::PendingDetails>(Kind::Pending, record::pending_outline),
    ],
    codes: || record::CODES.to_vec(),
};

#[cfg(feature = "schema")]
pub(super) const SCHEMAS: &[schema::Named] = &[
    ("record-options", schema::of::<record::Options>),
    ("record-details", schema::of::<record::Details>),
    ("conversation-options", schema::of::<ConversationOptions>),
    ("conversation-details", schema::of::<record::ConversationDetails>),
    ("search-options", schema::of::<record::SearchOptions>),
    ("search-details", schema::of::<record::SearchDetails>),
    ("pending-details", schema::of::<record::PendingDetails>),
    ("record", || schema::of_format(&record::RECORD)),
];

/// Lists the numbered messages that a record may quote.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ReadConversation {
    /// The session log or list of messages.
    pub input: Input,
    /// The saved records. Default: `.groundcheck/records.jsonl` among the files, if it is there.
    pub store: Option<Input>,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: ConversationOptions,
}

impl Verb for ReadConversation {
    const KIND: Kind = Kind::Conversation;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let conversation = read_conversation(self.input, UNNAMED, self.options, context).await?;
        let (store, files) = stored(self.store, context).await?;
        Ok(record::messages(conversation, store.as_ref(), Some(&files)).into())
    }
}

async fn read_conversation(
    input: Input,
    placeholder: &str,
    mut options: ConversationOptions,
    context: &Context<'_>,
) -> Result<Conversation, Rejection> {
    let name = input.given_name().unwrap_or(placeholder).to_owned();
    options.root = session_root(options.root.as_deref(), context);
    let mut reader = ConversationReader::new(&name, options);
    logs::read_pieces(input, &name, &mut |piece| reader.push(piece), context).await?;
    Ok(reader.finish())
}

/// In a sandbox the project can be `/`, which says nothing of where the log's session had it.
fn session_root(stated: Option<&str>, context: &Context) -> Option<String> {
    context.files.absolute_root(stated).filter(|root| *root != "/").map(str::to_owned)
}

/// The store that the request has, or else files that have the project's own.
async fn stored(
    given: Option<Input>,
    context: &Context<'_>,
) -> Result<(Option<Source>, Workspace), Rejection> {
    let given = context.further_source(given, STORE_PATH).await?;
    let mut files = Workspace::default();
    if given.is_none() {
        files.fill(STORE_PATH, context.with_files(|| record::read_store(&context.files)).await);
    }
    Ok((given, files))
}

/// Checks that a decision record quotes words that were said, by the right speaker. Nothing is saved.
#[derive(Debug, Default, Deserialize)]
// Inline, so that the schema of `SaveRecord` has the fields too.
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckRecord {
    /// The record, as JSON.
    pub input: Input,
    /// The session log or list of messages that it quotes.
    pub conversation: Input,
    /// Further facts as JSON, such as the session's id or its edits.
    pub context: Option<Input>,
    /// The saved records. Default: `.groundcheck/records.jsonl` among the files, if it is there.
    pub store: Option<Input>,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: record::Options,
}

impl Verb for CheckRecord {
    const KIND: Kind = Kind::Record;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let mut check = RecordCheck::prepare(self, context).await?;
        Ok(check.run(|record, inputs, options| (record::check(record, inputs, options), None), context).await)
    }
}

/// Checks a decision record, and unless it is refused gives the store's new text.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct SaveRecord(pub CheckRecord);

impl Verb for SaveRecord {
    const KIND: Kind = Kind::Record;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let mut check = RecordCheck::prepare(self.0, context).await?;
        // First without the lock, so that a record that is refused makes no folder.
        let answer = check.run(record::save, context).await;
        if answer.store.is_none() || check.store.is_some() {
            return Ok(answer);
        }
        context.wait_for(RunState::NeedsLock(STORE_PATH)).await;
        let under_lock = record::read_store(&context.files);
        if *under_lock == *check.files.get(STORE_PATH) {
            return Ok(answer);
        }
        // Another writer came between.
        check.files.fill(STORE_PATH, under_lock);
        Ok(check.run(record::save, context).await)
    }
}

/// All that a record is held against.
struct RecordCheck {
    record: Rc<Source>,
    conversation: Conversation,
    facts: Option<Source>,
    store: Option<Source>,
    /// The project's store, and the files that the anchors name.
    files: Workspace,
    commits: Vec<(String, Vec<String>)>,
    options: record::Options,
}

type CheckOrSave = fn(&Source, record::Inputs, &record::Options) -> (Report, Option<String>);

impl RecordCheck {
    async fn prepare(request: CheckRecord, context: &Context<'_>) -> Result<Self, Rejection> {
        let options = request.options;
        let record = context.source(request.input).await?;
        let conversation =
            read_conversation(request.conversation, "<conversation>", options.reading(), context).await?;
        let facts = context.further_source(request.context, "<context>").await?;
        let (store, with_store) = stored(request.store, context).await?;
        let anchors = record::anchors(&record);
        let files = anchored_files(&anchors, with_store, context).await?;
        let mut commits = Vec::new();
        for (path, commit) in anchors {
            let host = &context.files.working_tree.host;
            if let Some(commit) = commit.filter(|commit| host.commit_has(commit, &path)) {
                commits.push((commit, vec![path]));
            }
        }
        Ok(Self { record, conversation, facts, store, files, commits, options })
    }

    async fn run(&mut self, check_or_save: CheckOrSave, context: &Context<'_>) -> Answer {
        let mut new_store = None;
        let mut check = |files: &Workspace| {
            let inputs = record::Inputs {
                conversation: &self.conversation,
                context: self.facts.as_ref(),
                store: self.store.as_ref(),
                files: context.files.is_given.then_some(files),
                commits: &self.commits,
            };
            let report;
            (report, new_store) = check_or_save(&self.record, inputs, &self.options);
            report
        };
        let read = |path: &str| context.files.read_cited(path);
        let report = context.check_snapshot(&mut self.files, &read, &mut check).await;
        let mut answer = Answer::new(report, self.record.clone());
        answer.store = new_store;
        answer
    }
}

/// Adds the anchors' files, unread. The project is listed only to suggest a path for one that is not there.
async fn anchored_files(
    anchors: &[(String, Option<String>)],
    mut files: Workspace,
    context: &Context<'_>,
) -> Result<Workspace, Rejection> {
    let tree = context.files.tree();
    let mut has_missed = false;
    for (path, _) in anchors {
        match tree.host.entry(&tree.in_root(path)) {
            Ok(Entry::Folder | Entry::Other) | Err(_) => has_missed = true,
            Ok(_) => files.fill(path, Arc::new(File::Unread)),
        }
    }
    if has_missed && let Some(listing) = context.listing().await? {
        return Ok(listing.filled_like(files));
    }
    Ok(files)
}

/// Finds the saved records that have every word of the query.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct SearchRecords {
    /// Words that a record must have. With none, every record is listed.
    #[serde(default)]
    pub query: String,
    /// The saved records. Default: `.groundcheck/records.jsonl` among the files, if it is there.
    pub store: Option<Input>,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: record::SearchOptions,
}

impl Verb for SearchRecords {
    const KIND: Kind = Kind::Search;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let (store, files) = stored(self.store, context).await?;
        let mut options = self.options;
        if let Some(absolute) = options.path.as_deref().filter(|path| is_absolute(path))
            && let Some(inside) = context.files.path_from_root(absolute, options.root.as_deref())
        {
            options.path = Some(inside);
        }
        Ok(record::search(&self.query, store.as_ref(), Some(&files), &options).into())
    }
}

/// Lists the session logs in a folder that have messages which no record traces.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ListPending {
    /// The folder of logs.
    pub path: String,
    #[serde(default)]
    #[allow(missing_docs)]
    pub options: PendingOptions,
}

/// Options for listing logs.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[non_exhaustive]
pub struct PendingOptions {
    /// Keep every reply of a turn, and not only the last.
    pub all_replies: bool,
    /// The time, as RFC 3339 or a date. A host with a clock fills it in.
    pub now: Option<String>,
}

impl Verb for ListPending {
    const KIND: Kind = Kind::Pending;

    async fn run(self, context: &Context<'_>) -> Result<Answer, Rejection> {
        let now = Time::from_option(self.options.now.as_deref())
            .map_err(|message| Rejection::of_option(message, "Correct the option."))?;
        let reading =
            ConversationOptions { all_replies: self.options.all_replies, root: session_root(None, context) };
        let (_, files) = stored(None, context).await?;
        let mut pending = PendingLogs::new(None, Some(&files), now);
        if context.files.is_partial() {
            pending.cannot_list(&self.path);
        }
        for path in logs::logs_in(self.path, context)? {
            let mut reader = ConversationReader::new(&path, reading.clone());
            match logs::read_file(&path, &mut |piece| reader.push(piece), context).await {
                Ok(()) => pending.add(&path, &reader.finish()),
                Err(FileError::Refused(cause)) => pending.lack(&path, &cause),
                Err(_) => pending.lack(&path, "could not be read"),
            }
        }
        Ok(pending.finish().into())
    }
}
