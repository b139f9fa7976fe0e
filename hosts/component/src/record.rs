//! Decision records, and the conversations that they quote.

use groundcheck::record::{
    self, Conversation, ConversationOptions, Inputs, Options, STORE_PATH, SearchOptions,
};
use groundcheck::{Report, Source, Workspace};

use crate::files::Files;
use crate::{bytes, source, wit};

fn conversation(
    input: wit::Input,
    name: &str,
    all_replies: Option<bool>,
    root: Option<String>,
) -> Conversation {
    let mut options = ConversationOptions::default();
    (options.all_replies, options.root) = (all_replies == Some(true), root);
    Conversation::read(name, &bytes(input), options)
}

fn stored(store: Option<wit::Input>) -> Option<Source> {
    store.map(|store| Source::new(STORE_PATH, bytes(store)))
}

pub(crate) fn messages(input: wit::Input, given: wit::ConversationOptions) -> Report {
    let read = conversation(
        input,
        given.file.as_deref().unwrap_or(groundcheck::UNNAMED),
        given.all_replies,
        given.root,
    );
    record::messages(read, stored(given.store).as_ref(), None)
}

/// With `saving`, the store's new text comes too.
pub(crate) fn check(
    input: wit::Input,
    files: Option<&Files>,
    given: wit::RecordOptions,
    saving: Option<wit::SaveOptions>,
) -> (Report, Option<String>) {
    let name = given.conversation_file.as_deref().unwrap_or("<conversation>");
    let conversation = conversation(given.conversation, name, given.all_replies, given.root);
    let (context, store) =
        (given.context.map(|context| Source::new("<context>", bytes(context))), stored(given.store));
    let files = files.map(|files| files.0.borrow());
    let inputs = Inputs {
        conversation: &conversation,
        context: context.as_ref(),
        store: store.as_ref(),
        files: files.as_deref(),
        commits: &[],
    };
    let (record, mut options) = (source(input, given.file), Options::default());
    options.interactive = given.interactive;
    let Some(saving) = saving else { return (record::check(&record, inputs, &options), None) };
    (options.now, options.through) = (Some(saving.now), saving.through);
    record::save(&record, inputs, &options)
}

pub(crate) fn search(query: &str, files: Option<&Workspace>, given: wit::SearchOptions) -> Report {
    let mut options = SearchOptions::default();
    (options.path, options.all) = (given.path, given.all);
    record::search(query, stored(given.store).as_ref(), files, &options)
}
