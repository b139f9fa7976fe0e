//! Decision records, and the conversations that they quote.

use groundcheck::record::{self, Conversation, ConversationReader, Inputs, STORE_PATH};
use groundcheck::{Kind, Source};
use wasm_bindgen::prelude::*;

use crate::files::Files;
use crate::{json, source, with_options};

/// A conversation, given in pieces.
#[wasm_bindgen]
pub struct Transcript {
    reader: Option<ConversationReader>,
    read: Conversation,
}

#[wasm_bindgen]
impl Transcript {
    /// Starts one.
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, all_replies: bool, root: Option<String>) -> Self {
        let mut options = record::ConversationOptions::default();
        (options.all_replies, options.root) = (all_replies, root);
        Self { reader: Some(ConversationReader::new(name, options)), read: Conversation::default() }
    }

    /// Takes the next bytes.
    pub fn push(&mut self, bytes: &[u8]) {
        self.reader.iter_mut().for_each(|reader| reader.push(bytes));
    }

    fn finished(&mut self) -> &mut Conversation {
        if let Some(reader) = self.reader.take() {
            self.read = reader.finish();
        }
        &mut self.read
    }

    /// The report that lists its messages, after which it has none.
    pub fn messages(&mut self, store: Option<Vec<u8>>) -> String {
        json(&record::messages(std::mem::take(self.finished()), stored(store).as_ref(), None))
    }

    /// Checks a record against it. If `saves`, the report has the store's new text as a further key, `store`.
    #[wasm_bindgen(js_name = checkRecord)]
    #[allow(clippy::too_many_arguments)]
    pub fn check_record(
        &mut self,
        input: Vec<u8>,
        file: Option<String>,
        context: Option<Vec<u8>>,
        store: Option<Vec<u8>>,
        files: &Files,
        saves: bool,
        options: &str,
    ) -> String {
        let (record, context, store) =
            (source(input, file), context.map(|bytes| Source::new("<context>", bytes)), stored(store));
        let inputs = Inputs {
            conversation: self.finished(),
            context: context.as_ref(),
            store: store.as_ref(),
            files: files.whole(),
            commits: &[],
        };
        let mut text = None;
        let mut report = with_options(Kind::Record, options, |options| {
            let report;
            (report, text) = if saves {
                record::save(&record, inputs, &options)
            } else {
                (record::check(&record, inputs, &options), None)
            };
            report
        });
        if let Some(text) = text {
            report.insert_str(report.len() - 1, &format!(r#","store":{}"#, serde_json::Value::String(text)));
        }
        report
    }
}

/// Searches a store.
#[wasm_bindgen(js_name = searchRecords)]
pub fn search_records(query: &str, store: Option<Vec<u8>>, files: &Files, options: &str) -> String {
    with_options(Kind::Search, options, |options| {
        record::search(query, stored(store).as_ref(), files.whole(), &options)
    })
}

fn stored(bytes: Option<Vec<u8>>) -> Option<Source> {
    bytes.map(|bytes| Source::new(STORE_PATH, bytes))
}
