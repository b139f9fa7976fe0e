//! What the owner and the agent said to each other in a session, turn by turn.

use std::ops::Range;

const RECORD_TOOLS: &[&str] =
    &["trace_pending", "trace_begin", "record_context", "record_check", "record_save", "record_more"];

pub(super) fn is_record_tool(name: &str) -> bool {
    RECORD_TOOLS.iter().any(|tool| name.ends_with(tool))
}

/// The messages of a log, and what else records need to know of it.
#[derive(Default)]
pub(crate) struct Dialogue {
    pub messages: Vec<LoggedMessage>,
    pub session: Option<String>,
    pub started_at: Option<String>,
    pub folder: Option<String>,
    pub is_headless: bool,
    /// Each edited path as the log has it, with its turn.
    pub edits: Vec<(String, Option<String>)>,
    pub record_tool_turns: Vec<String>,
    /// How many inputs to the model are left out, since the log does not show the user typing them.
    pub unread_inputs: u64,
}

/// Whose side of the dialogue a log files a message under.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Speaker {
    Owner,
    #[default]
    Assistant,
}

#[derive(Default)]
pub(crate) struct LoggedMessage {
    pub speaker: Speaker,
    pub text: String,
    pub turn: Option<String>,
    pub time: Option<String>,
    pub is_question: bool,
    /// It is said beside the prompts and replies, as a plan or the reason for a refusal is. Stored records
    /// cite those by number, so an aside takes none.
    pub is_aside: bool,
    pub is_taken_back: bool,
    /// The host wrote it in the owner's name.
    pub is_canned: bool,
    /// The text with the host's wrapping, if that was taken off. A store may know the message by it.
    pub wrapped_text: Option<String>,
    line: u32,
}

/// The line and the time of an entry of the log.
#[derive(Clone, Copy)]
pub(super) struct Stamp<'a> {
    pub line: u32,
    pub time: Option<&'a str>,
}

/// Builds a dialogue as its log is read.
#[derive(Default)]
pub(super) struct Turns {
    /// Retracted messages stay here with no text.
    pub dialogue: Dialogue,
    pub kept_bytes: usize,
    all_replies: bool,
    turn: Option<String>,
    unnamed_turns: u64,
    /// The position of the current turn's last reply.
    reply: Option<usize>,
    /// The position of the last message that is no aside.
    last_numbered: Option<usize>,
}

impl Turns {
    pub(super) fn new(all_replies: bool) -> Self {
        Self { all_replies, ..Self::default() }
    }

    /// Goes on in the named turn, or starts one that has no name.
    pub(super) fn enter(&mut self, name: Option<&str>) {
        if name.is_none() || name != self.turn.as_deref() {
            self.unnamed_turns += u64::from(name.is_none());
            self.turn = Some(name.map_or_else(|| format!("t{}", self.unnamed_turns), str::to_owned));
            self.reply = None;
        }
    }

    /// The position that the next message will have.
    pub(super) fn next_position(&self) -> usize {
        self.dialogue.messages.len()
    }

    /// Adds a prompt, a reply, or another message that takes a number.
    pub(super) fn add(&mut self, speaker: Speaker, text: String, at: Stamp) -> &mut LoggedMessage {
        self.last_numbered = Some(self.next_position());
        self.push(speaker, text, at)
    }

    pub(super) fn add_aside(&mut self, speaker: Speaker, text: &str, at: Stamp) -> &mut LoggedMessage {
        let message = self.push(speaker, text.trim().to_owned(), at);
        message.is_aside = true;
        message
    }

    fn push(&mut self, speaker: Speaker, text: String, at: Stamp) -> &mut LoggedMessage {
        self.kept_bytes += text.len();
        let position = self.next_position();
        self.dialogue.messages.push(LoggedMessage {
            speaker,
            text,
            turn: self.turn.clone(),
            time: at.time.map(str::to_owned),
            line: at.line,
            ..LoggedMessage::default()
        });
        &mut self.dialogue.messages[position]
    }

    /// Empties a message. It is removed only at the end, so that positions stay valid until then.
    pub(super) fn retract(&mut self, index: usize) {
        self.kept_bytes -= std::mem::take(&mut self.dialogue.messages[index].text).len();
    }

    /// `continues` tells that the text is a further part of the turn's last reply.
    pub(super) fn reply(&mut self, text: String, at: Stamp, continues: bool) {
        if text.trim().is_empty() {
            return;
        }
        match self.reply {
            Some(last) if continues => {
                self.kept_bytes += text.len() + 2;
                self.dialogue.messages[last].text.extend(["\n\n", &text]);
            }
            Some(last) if self.last_numbered == Some(last) && self.dialogue.messages[last].text == text => {}
            last => {
                if !self.all_replies
                    && let Some(last) = last
                {
                    self.retract(last);
                }
                self.reply = Some(self.next_position());
                self.add(Speaker::Assistant, text, at);
            }
        }
    }

    pub(super) fn edit(&mut self, path: String) {
        self.dialogue.edits.push((path, self.turn.clone()));
    }

    pub(super) fn use_record_tool(&mut self) {
        let turns = &mut self.dialogue.record_tool_turns;
        if let Some(turn) = &self.turn
            && turns.last() != Some(turn)
        {
            turns.push(turn.clone());
        }
    }

    pub(super) fn finish(mut self, taken_back: &TakenBack) -> Dialogue {
        self.dialogue.messages.retain(|message| !message.text.is_empty());
        for message in &mut self.dialogue.messages {
            message.is_taken_back = taken_back.has(message.line);
        }
        self.dialogue
    }
}

/// The lines of the prompts that the user took back, and of all that answered them.
#[derive(Default)]
pub(super) struct TakenBack {
    /// In order, with no overlap.
    ranges: Vec<Range<u32>>,
}

impl TakenBack {
    /// Adds lines that end after all those added so far.
    pub(super) fn add(&mut self, mut lines: Range<u32>) {
        while let Some(covered) = self.ranges.pop_if(|last| last.end >= lines.start) {
            lines.start = lines.start.min(covered.start);
        }
        self.ranges.push(lines);
    }

    pub(super) fn has(&self, line: u32) -> bool {
        let next = self.ranges.partition_point(|range| range.end <= line);
        self.ranges.get(next).is_some_and(|range| range.contains(&line))
    }
}

/// Questions or their answers as one message: `Q1: …`, `Q2: …`.
pub(super) fn numbered_list(letter: char, items: &[String]) -> String {
    let lines = items.iter().zip(1..).map(|(item, number)| format!("{letter}{number}: {item}"));
    lines.collect::<Vec<_>>().join("\n\n")
}

pub(crate) fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.get(1..2) == Some(":")
}

pub(crate) fn resolve_path(folder: &str, path: &str) -> String {
    if is_absolute(path) || folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") }
}
