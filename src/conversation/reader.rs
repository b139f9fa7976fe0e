//! Splits a log into lines, tells whose log it is, and hands each entry to that host's reader.

use super::claude::{self, Claude};
use super::codex::{self, Codex};
use super::{Activity, Dialogue, Gap, unwanted};
use crate::limits::MAX_INPUT_BYTES;
use crate::source::{Node, ParseErrors, Source, Value, is_utf16, parse_json, parse_json_without};
use crate::util::wording::{bytes, quoted};

const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// The agent host that wrote a log.
#[derive(Clone, Copy)]
pub(crate) enum Host {
    ClaudeCode,
    Codex,
}

/// What an input turned out to be.
pub(crate) enum Contents {
    Log(Box<Log>),
    /// No session log. `has_bad_lines` tells that it began like one, with lines that are not JSON.
    Document {
        source: Box<Source>,
        has_bad_lines: bool,
    },
    /// It is compressed, or too large.
    Unreadable(Unreadable),
}

pub(crate) struct Log {
    pub host: Host,
    pub dialogue: Dialogue,
    /// It has no events unless they were asked for.
    pub activity: Activity,
    pub skipped_lines: u64,
    pub first_skipped_line: u32,
}

/// Why an input gives no activity.
#[derive(Clone, Debug)]
pub(crate) struct Unreadable {
    pub message: String,
    pub help: &'static str,
}

/// What is wanted of a log.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    /// Every reply of a turn is a message, and not only the last.
    pub all_replies: bool,
    /// Without the activity no tool's output is kept, so a log of any size can be read.
    pub activity: bool,
    /// Whether a line opens a document that is no log. In one, a later line that looks like a log's entry is
    /// only text.
    pub opens_document: fn(&str) -> bool,
}

enum State {
    /// No line has told the form yet. The lines are kept, in case they turn out to be a document.
    Unknown,
    Document,
    Claude(Box<Claude>),
    Codex(Box<Codex>),
    TooLarge,
}

/// Takes a log in pieces of any size.
pub(crate) struct LogReader {
    name: String,
    wanted: Wanted,
    state: State,
    pending: Vec<u8>,
    /// Where the line that is not yet whole starts in `pending`.
    line_start: usize,
    lines: u32,
    skipped: u64,
    first_skipped: u32,
}

impl LogReader {
    /// `name` is what locations call it.
    pub(crate) fn new(name: &str, wanted: Wanted) -> Self {
        Self {
            name: name.to_owned(),
            wanted,
            state: State::Unknown,
            pending: Vec::new(),
            line_start: 0,
            lines: 0,
            skipped: 0,
            first_skipped: 0,
        }
    }

    pub(crate) fn push(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() && !matches!(self.state, State::TooLarge) {
            // A document is read as a whole, so its lines need not be found.
            let is_document = matches!(self.state, State::Document);
            let line_end = if is_document { None } else { memchr::memchr(b'\n', bytes) };
            let (piece, rest) = bytes.split_at(line_end.map_or(bytes.len(), |end| end + 1));
            if self.pending.len() + piece.len() + self.kept_bytes() > MAX_INPUT_BYTES {
                self.state = State::TooLarge;
                self.pending = Vec::new();
                return;
            }
            if line_end.is_some() && self.pending.is_empty() && self.is_log() {
                self.read_line(piece);
            } else {
                self.pending.extend_from_slice(piece);
                if line_end.is_some() {
                    self.read_pending_line();
                }
            }
            bytes = rest;
        }
    }

    fn is_log(&self) -> bool {
        matches!(self.state, State::Claude(_) | State::Codex(_))
    }

    fn kept_bytes(&self) -> usize {
        match &self.state {
            State::Claude(log) => log.kept_bytes(),
            State::Codex(log) => log.kept_bytes(),
            State::Unknown | State::Document | State::TooLarge => 0,
        }
    }

    fn read_pending_line(&mut self) {
        let mut pending = std::mem::take(&mut self.pending);
        if matches!(self.state, State::Unknown) && is_utf16(&pending) {
            self.state = State::Document;
        } else {
            self.read_line(&pending[self.line_start..]);
        }
        if self.is_log() {
            pending.clear();
        }
        self.line_start = pending.len();
        self.pending = pending;
    }

    fn read_line(&mut self, line: &[u8]) {
        let mut line = line.trim_ascii();
        while let Some(rest) = line.strip_prefix("\u{feff}".as_bytes()) {
            line = rest;
        }
        self.lines = self.lines.saturating_add(1);
        let text = str::from_utf8(line).ok();
        if matches!(self.state, State::Unknown)
            && (line.starts_with(b"[") || line == b"{" || text.is_some_and(self.wanted.opens_document))
        {
            self.state = State::Document;
        } else if let Some(entry) = text.and_then(|text| self.parse_entry(text)) {
            self.read_entry(&entry);
        } else if !line.is_empty() {
            if self.skipped == 0 {
                self.first_skipped = self.lines;
            }
            self.skipped += 1;
            self.note_damage(self.lines);
        }
    }

    /// None if the line is not a JSON object. For records all of it is checked, since the ids of messages depend
    /// on which lines are read.
    fn parse_entry<'a>(&self, line: &'a str) -> Option<Node<'a>> {
        let mut errors = ParseErrors::mending();
        let entry = match (&self.state, self.wanted.activity) {
            (State::Claude(_), true) => parse_json_without(line, unwanted::IN_CLAUDE_LOG, &mut errors),
            (State::Codex(_), true) => parse_json_without(line, unwanted::IN_CODEX_LOG, &mut errors),
            _ => parse_json(line, 0..line.len(), &mut errors),
        }?;
        (errors.listed.is_empty() && matches!(entry.value, Value::Object(_))).then_some(entry)
    }

    fn read_entry(&mut self, entry: &Node) {
        if matches!(self.state, State::Unknown) {
            if codex::is_log_entry(entry) {
                self.state = State::Codex(Box::new(Codex::new(self.wanted)));
            } else if claude::is_log_entry(entry) {
                self.state = State::Claude(Box::new(Claude::new(self.wanted)));
            }
            if self.skipped > 0 {
                self.note_damage(self.first_skipped);
            }
        }
        match &mut self.state {
            State::Claude(log) => log.read_entry(entry, self.lines),
            State::Codex(log) => log.read_entry(entry, self.lines),
            State::Unknown | State::Document | State::TooLarge => {}
        }
    }

    fn note_damage(&mut self, line: u32) {
        let timeline = match &mut self.state {
            State::Claude(log) => log.timeline(),
            State::Codex(log) => log.timeline(),
            State::Unknown | State::Document | State::TooLarge => None,
        };
        if let Some(timeline) = timeline {
            timeline.line = line;
            timeline.gap(Gap::Damage);
        }
    }

    /// Ends the input.
    pub(crate) fn finish(mut self) -> Contents {
        if !matches!(self.state, State::Document | State::TooLarge) {
            self.read_pending_line();
        }
        let (host, (dialogue, mut activity)) = match self.state {
            State::Claude(log) => (Host::ClaudeCode, log.finish()),
            State::Codex(log) => (Host::Codex, log.finish()),
            State::Unknown | State::Document => return self.finish_document(),
            State::TooLarge => {
                let (name, limit) = (quoted(&self.name), bytes(MAX_INPUT_BYTES as u64));
                let kept = if self.wanted.activity { "messages and tool calls" } else { "messages" };
                let message =
                    format!("{name} has a line, or {kept} in all, of more than the limit of {limit}");
                return Contents::Unreadable(Unreadable {
                    message,
                    help: "Split it into smaller conversations.",
                });
            }
        };
        activity.name = self.name;
        let (skipped_lines, first_skipped_line) = (self.skipped, self.first_skipped);
        Contents::Log(Box::new(Log { host, dialogue, activity, skipped_lines, first_skipped_line }))
    }

    fn finish_document(self) -> Contents {
        if self.pending.starts_with(&ZSTD_MAGIC) {
            let message = format!("{} is compressed with zstd", quoted(&self.name));
            return Contents::Unreadable(Unreadable { message, help: "Unpack it first." });
        }
        let was_utf16 = is_utf16(&self.pending);
        let source = Source::new(&self.name, self.pending);
        if was_utf16 && let Ok(text) = source.text() {
            let mut reader = Self::new(&self.name, self.wanted);
            reader.push(text.as_bytes());
            return reader.finish();
        }
        Contents::Document { source: Box::new(source), has_bad_lines: self.skipped > 0 }
    }
}

/// Takes a session log in pieces of any size, and gives what its agent said and did.
pub(crate) struct ActivityReader(LogReader);

impl ActivityReader {
    /// `name` is what locations call the log.
    pub(crate) fn new(name: &str) -> Self {
        Self(LogReader::new(name, Wanted { all_replies: false, activity: true, opens_document: |_| false }))
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.0.push(bytes);
    }

    /// Whether what was pushed so far is a session log, or may be one that is too large or compressed.
    pub(crate) fn is_log(&self) -> bool {
        self.0.is_log() || matches!(self.0.state, State::TooLarge) || self.0.pending.starts_with(&ZSTD_MAGIC)
    }

    pub(crate) fn finish(self) -> Result<Activity, Unreadable> {
        match self.0.finish() {
            Contents::Log(log) => Ok(log.activity),
            Contents::Unreadable(cause) => Err(cause),
            Contents::Document { source, .. } => {
                let is_empty = source.text().is_ok_and(|text| text.trim().is_empty());
                let fault = if is_empty {
                    "is empty"
                } else if source.readable().starts_with('{') && source.readable().contains("}\r{") {
                    "ends its lines with a carriage return alone, which no session log does"
                } else {
                    "is not a session log of Claude Code or Codex"
                };
                Err(Unreadable {
                    message: format!("{} {fault}", quoted(source.name())),
                    help: "Give a `.jsonl` file from `~/.claude/projects` or `~/.codex/sessions`.",
                })
            }
        }
    }
}

#[cfg(test)]
impl Activity {
    /// Reads a log that is in memory as a whole.
    pub(crate) fn read(name: &str, bytes: &[u8]) -> Result<Self, Unreadable> {
        let mut reader = ActivityReader::new(name);
        reader.push(bytes);
        reader.finish()
    }
}
