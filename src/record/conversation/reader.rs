//! Tells the form of a conversation from its content, and reads a log line by line.

use super::claude::{self, Claude};
use super::codex::{self, Codex};
use super::{Conversation, listed, printout};
use crate::limits::MAX_INPUT_BYTES;
use crate::source::{Location, Node, ParseErrors, Source, Value, is_utf16, parse_json};
use crate::util::wording::{bytes, counted, quoted};

/// How to read a session log.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[non_exhaustive]
pub struct ConversationOptions {
    /// Keep every reply of a turn, and not only the last.
    pub all_replies: bool,
    /// The folder that edited paths are made relative to, if the session ran inside it. Default: the session's.
    pub root: Option<String>,
}

enum ReaderState {
    /// No line has told the form yet. The lines are kept, in case they turn out to be a document.
    Unknown,
    Document,
    Claude(Box<Claude>),
    Codex(Box<Codex>),
    TooLarge,
}

/// Takes a conversation in pieces of any size. Of a log, it keeps only the messages.
pub struct ConversationReader {
    name: String,
    options: ConversationOptions,
    state: ReaderState,
    pending: Vec<u8>,
    /// Where the line that is not yet whole starts in `pending`.
    line_start: usize,
    lines: u32,
    skipped: u64,
    first_skipped: u32,
    kept_bytes: usize,
}

impl ConversationReader {
    /// `name` is what locations call it.
    pub fn new(name: &str, options: ConversationOptions) -> Self {
        Self {
            name: name.to_owned(),
            options,
            state: ReaderState::Unknown,
            pending: Vec::new(),
            line_start: 0,
            lines: 0,
            skipped: 0,
            first_skipped: 0,
            kept_bytes: 0,
        }
    }

    /// Takes the next bytes.
    pub fn push(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() && !matches!(self.state, ReaderState::TooLarge) {
            // A document is read as a whole, so its lines need not be found.
            let is_document = matches!(self.state, ReaderState::Document);
            let line_end = if is_document { None } else { memchr::memchr(b'\n', bytes) };
            let (piece, rest) = bytes.split_at(line_end.map_or(bytes.len(), |end| end + 1));
            if self.pending.len() + piece.len() + self.kept_bytes > MAX_INPUT_BYTES {
                self.state = ReaderState::TooLarge;
                self.pending = Vec::new();
                return;
            }
            self.pending.extend_from_slice(piece);
            if line_end.is_some() {
                self.end_line();
            }
            bytes = rest;
        }
    }

    fn end_line(&mut self) {
        let mut pending = std::mem::take(&mut self.pending);
        let mut line = pending[self.line_start..].trim_ascii();
        while let Some(rest) = line.strip_prefix("\u{feff}".as_bytes()) {
            line = rest;
        }
        self.lines = self.lines.saturating_add(1);
        if matches!(self.state, ReaderState::Unknown) && (starts_document(line) || is_utf16(&pending)) {
            self.state = ReaderState::Document;
        } else if !line.is_empty() && !self.read_line(line) {
            if self.skipped == 0 {
                self.first_skipped = self.lines;
            }
            self.skipped += 1;
        }
        if matches!(self.state, ReaderState::Claude(_) | ReaderState::Codex(_)) {
            pending.clear();
        }
        self.line_start = pending.len();
        self.pending = pending;
    }

    /// Reads a line as an entry of a log. False if it is not a JSON object.
    fn read_line(&mut self, line: &[u8]) -> bool {
        let Some(entry) = str::from_utf8(line).ok().and_then(parse_object) else { return false };
        match &mut self.state {
            ReaderState::Unknown if codex::is_log_entry(&entry) => {
                self.state = ReaderState::Codex(Box::default())
            }
            ReaderState::Unknown if claude::is_log_entry(&entry) => {
                self.state = ReaderState::Claude(Box::new(Claude::new(self.options.all_replies)));
            }
            _ => {}
        }
        match &mut self.state {
            ReaderState::Claude(log) => self.kept_bytes = log.read_entry(&entry),
            ReaderState::Codex(log) => self.kept_bytes = log.read_entry(&entry),
            _ => {}
        }
        true
    }

    /// Ends the input.
    pub fn finish(mut self) -> Conversation {
        if !matches!(self.state, ReaderState::Document | ReaderState::TooLarge) {
            self.end_line();
        }
        let name = quoted(&self.name);
        let root = self.options.root.as_deref();
        let mut conversation = match self.state {
            ReaderState::Claude(log) => log.finish().into_conversation(&name, root),
            ReaderState::Codex(log) => log.finish(self.options.all_replies).into_conversation(&name, root),
            ReaderState::Unknown | ReaderState::Document => {
                let is_damaged = self.skipped > 0;
                return Conversation { is_damaged, ..read_document(&self.name, self.pending, self.options) };
            }
            ReaderState::TooLarge => {
                let limit = bytes(MAX_INPUT_BYTES as u64);
                let message =
                    format!("{name} has a line, or messages in all, of more than the limit of {limit}");
                let invalid = Conversation::invalid(message, "Split it into smaller conversations.");
                return Conversation { is_damaged: true, ..invalid };
            }
        };
        conversation.skipped_lines = self.skipped;
        conversation.is_damaged = self.skipped > 0;
        if self.skipped > 0 {
            let message = format!("{} of {name} could not be read", counted(self.skipped, "line"));
            let help = "The last line of a session that still runs is often half written. All other lines were read.";
            conversation.warn("skipped", message, help);
            let line = self.first_skipped;
            let place = Location { file: self.name, line, column: 1, end_line: line, end_column: 1 };
            conversation.warnings.last_mut().expect("it was just added").location = Some(place);
        }
        conversation
    }
}

fn parse_object(line: &str) -> Option<Node<'_>> {
    let mut errors = ParseErrors::mending();
    let entry = parse_json(line, 0..line.len(), &mut errors)?;
    (errors.listed.is_empty() && matches!(entry.value, Value::Object(_))).then_some(entry)
}

/// Whether a line opens a JSON list or a print-out. In those, a later line that looks like a log's entry is
/// only the text of a message.
fn starts_document(line: &[u8]) -> bool {
    line.starts_with(b"[") || line == b"{" || str::from_utf8(line).is_ok_and(printout::is_opening)
}

fn read_document(name: &str, bytes: Vec<u8>, options: ConversationOptions) -> Conversation {
    if bytes.starts_with(&[0x28, 0xb5, 0x2f, 0xfd]) {
        return Conversation::invalid(
            format!("{} is compressed with zstd", quoted(name)),
            "Unpack it first.",
        );
    }
    let was_utf16 = is_utf16(&bytes);
    let source = Source::new(name, bytes);
    match source.text() {
        Ok(text) if was_utf16 => Conversation::read(name, text.as_bytes(), options),
        Ok(text) if !text.trim_start().starts_with(['[', '{']) && text.lines().any(printout::is_opening) => {
            printout::read(&source, text)
        }
        _ => listed::read(&source),
    }
}
