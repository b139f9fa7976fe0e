//! The lines of a trace: their numbers, their order, and what is damaged.

use std::ops::Range;

use super::codes::{
    TRACE_BAD_LINE, TRACE_DUPLICATE_SEQ, TRACE_INVALID, TRACE_LEGACY_FORMAT, TRACE_SEQ_GAP, TRACE_TORN_LINE,
};
use super::record::{self, Event, Names};
use crate::report::{Code, Collector, Finding, Severity};
pub(super) use crate::source::recognition::{is_fence, is_trace, split_number};
use crate::source::{Node, ParseError, ParseErrors, Source, Span, parse_json};
use crate::util::sort::Sort;
use crate::util::wording::quoted;

/// One line that has a number, a record, or both.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub number: u64,
    /// The place of its JSON, even if that is cut off.
    pub span: Span,
    /// None if the line is damaged, and only its number is known.
    pub event: Option<Event>,
}

/// What one pass over the text of a trace finds.
#[derive(Default)]
pub(super) struct ScannedLines {
    /// In the order in which the records count.
    pub entries: Vec<Entry>,
    pub names: Names,
    /// The findings about the file itself, with which every report on it starts.
    pub damage: Collector,
    pub next_number: u64,
    pub has_virtual_records: bool,
    /// The text is a Markdown document, and only what is inside its fences counts.
    pub is_markdown: bool,
}

struct Scanner<'a> {
    source: &'a Source,
    lines: ScannedLines,
    /// The first sign that the trace is in the old format, which has no numbers: its place, and what it is.
    legacy: Option<(Span, &'static str)>,
    bad_lines: usize,
}

/// Whether the text is valid JSON as far as it goes, and ends too early.
fn breaks_off(json: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(json).is_err_and(|error| error.is_eof())
}

/// Whether a major version is above 2. One that is too large to be parsed is.
fn is_too_new(major: &str) -> bool {
    match major.parse::<u32>() {
        Ok(major) => major > 2,
        Err(error) => *error.kind() == std::num::IntErrorKind::PosOverflow,
    }
}

pub(super) fn read(source: &Source) -> ScannedLines {
    let text = source.readable();
    let mut scanner = Scanner { source, lines: ScannedLines::default(), legacy: None, bad_lines: 0 };
    // In Markdown, the trace is what is inside the fences.
    let is_markdown = !is_trace(text) && text.lines().any(|line| is_fence(line.trim_start()));
    let mut is_in_fence = false;
    let mut start = 0;
    for end in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]) {
        // Nearly every line starts with its number, and needs no trimming.
        let is_plain = text.as_bytes().get(start).is_some_and(u8::is_ascii_digit);
        let rest = if is_plain {
            &text[start..end]
        } else {
            text[start..end].trim_start_matches([' ', '\t', '\u{feff}'])
        };
        if !is_plain && is_fence(rest) {
            is_in_fence = !is_in_fence;
        } else if (is_in_fence || !is_markdown) && !rest.is_empty() {
            scanner.line(end - rest.len()..end);
        }
        start = end + 1;
    }
    ScannedLines { is_markdown, ..scanner.finish() }
}

impl Scanner<'_> {
    fn note(&mut self, code: &Code, error: impl FnOnce() -> ParseError) {
        self.lines.damage.add(code, || Finding::of_parse_error(code, error(), self.source));
    }

    fn line(&mut self, range: Range<usize>) {
        let text = self.source.readable();
        let numbered = split_number(&text[range.clone()]);
        let json = range.start + numbered.map_or(0, |(_, digits)| digits + 1)..range.end;
        let mut errors = ParseErrors::mending();
        let node = parse_json(text, json.clone(), &mut errors);
        let read = match (&node, errors.listed.pop()) {
            (Some(node), None) => self.record(node),
            (_, error) => Err(error.expect("a parser that gives nothing says why")),
        };
        let event = match read {
            Ok(event) => Some(event),
            Err(error) => {
                self.note_damage(range.clone(), json.clone(), error);
                None
            }
        };
        if numbered.is_none() && event.is_some() {
            self.legacy.get_or_insert((range.into(), "this line has no number"));
        }
        if numbered.is_some() || event.is_some() {
            let span = node.map_or(json.into(), |node| node.span);
            self.lines.entries.push(Entry { number: numbered.map_or(0, |(number, _)| number), span, event });
        }
    }

    fn record(&mut self, node: &Node) -> Result<Event, ParseError> {
        if self.source.text().is_err() && self.source.readable()[node.span.range()].contains('\u{fffd}') {
            return Err(ParseError::new(
                node.span,
                "this line has bytes that are not UTF-8",
                "Save the file as UTF-8.",
            ));
        }
        let (event, is_virtual) = record::read(node, &mut self.lines.names)?;
        self.lines.has_virtual_records |= is_virtual;
        if matches!(event, Event::Schema) {
            self.check_schema(node);
        }
        Ok(event)
    }

    /// Notes a `SCHEMA` record that is of the old format, or of a version too new to be read.
    fn check_schema(&mut self, schema: &Node) {
        if schema.text_at("resume_format") == Some("marker") {
            self.legacy.get_or_insert((schema.span_at("resume_format"), "`resume_format` is `marker`"));
        }
        let written = &self.source.readable()[schema.span_at("version").range()];
        let major = written.trim_start_matches(['"', 'v']).split(['.', '"']).next();
        if major.is_some_and(is_too_new) {
            let message = format!(
                "the trace has version {}, and this groundcheck reads up to 2",
                quoted(written.trim_matches('"'))
            );
            let error = ParseError::new(schema.span_at("version"), message, "Use a newer groundcheck.");
            self.lines
                .damage
                .add_invalid(&TRACE_INVALID, Finding::of_parse_error(&TRACE_INVALID, error, self.source));
        }
    }

    /// Reports a line that is no record: as torn if its writer was interrupted, and otherwise as bad.
    fn note_damage(&mut self, line: Range<usize>, json: Range<usize>, error: ParseError) {
        let text = self.source.readable();
        let rest = text[json.clone()].trim();
        let is_only_number = json == line && rest.bytes().all(|byte| byte.is_ascii_digit());
        let torn = |range: Range<usize>| {
            let help =
                "Its writer was interrupted. What it would have said does not count, so write that again.";
            move || ParseError::new(range, "this line breaks off midway", help)
        };
        if is_only_number || rest.is_empty() || (rest.starts_with('{') && breaks_off(rest)) {
            return self.note(&TRACE_TORN_LINE, torn(line));
        }
        if let Some(next) = self.next_record_in(line.clone()) {
            self.note(&TRACE_TORN_LINE, torn(line.start..next));
            return self.line(next..line.end);
        }
        self.bad_lines += 1;
        self.note(&TRACE_BAD_LINE, || {
            if json == line && !rest.starts_with('{') {
                ParseError::new(
                    line,
                    "this line is no record",
                    "A line is a number, a colon and a JSON object.",
                )
            } else {
                error
            }
        });
    }

    /// A writer may add a whole record right after a torn one, without ending that line. This finds where it starts.
    fn next_record_in(&self, line: Range<usize>) -> Option<usize> {
        let text = &self.source.readable()[line.clone()];
        let (_, digits) = split_number(text)?;
        let colon = text
            .rmatch_indices(":{")
            .map(|(at, _)| at)
            .find(|&at| text[..at].ends_with(|last: char| last.is_ascii_digit()))?;
        let start = colon.checked_sub(digits).filter(|&start| start > digits)?;
        split_number(text.get(start..)?)?;
        let is_whole = serde_json::from_str::<serde::de::IgnoredAny>(&text[colon + 1..]).is_ok();
        if is_whole && breaks_off(&text[digits + 1..start]) { Some(line.start + start) } else { None }
    }

    fn finish(mut self) -> ScannedLines {
        let source = self.source;
        let entries = &self.lines.entries;
        let highest = entries.iter().map(|entry| entry.number).max().unwrap_or(0);
        let has_records = entries.iter().any(|entry| entry.event.is_some());
        let is_foreign = entries.is_empty() && self.bad_lines > 0;
        self.lines.next_number =
            1 + if self.legacy.is_some() { highest.max(entries.len() as u64) } else { highest };
        // An error at the end of the readable text means that decoding stopped there, and the rest was not seen.
        if let Err(error) = source.text()
            && error.span.start as usize == source.readable().len()
        {
            if !has_records {
                return unreadable(error, source);
            }
            self.note(&TRACE_BAD_LINE, || error);
        } else if is_foreign {
            let help = "Each line of a trace is such as `0001:{\"type\":\"SCHEMA\"}`.";
            return unreadable(
                ParseError::new(source.line_span(1), "no line is a record of a trace", help),
                source,
            );
        }
        match self.legacy {
            Some((span, cause)) => self.note(&TRACE_LEGACY_FORMAT, || {
                let message = format!("{cause}, so the records are read in the order of the file");
                ParseError::new(
                    span,
                    message,
                    "`groundcheck trace repair` writes them to a new file, with numbers.",
                )
            }),
            None => self.sort_by_number(),
        }
        self.lines
    }

    /// Puts the entries in order, and reports numbers that are missing or used twice.
    fn sort_by_number(&mut self) {
        let mut entries = std::mem::take(&mut self.lines.entries);
        entries.order_by_key(|entry| entry.number);
        let mut expected = 1;
        for same in entries.chunk_by_mut(|one, next| one.number == next.number) {
            let Entry { number, span, .. } = same[0];
            if number > expected {
                self.note(&TRACE_SEQ_GAP, || {
                    let missing = match number - expected {
                        1 => format!("number {expected:04} is"),
                        _ => format!("numbers {expected:04} to {:04} are", number - 1),
                    };
                    ParseError::new(
                        span,
                        format!("{missing} missing before this record"),
                        "Make sure that no line was lost.",
                    )
                });
            }
            expected = number + 1;
            if same.len() > 1 {
                self.check_duplicates(same);
            }
        }
        self.lines.entries = entries;
    }

    /// Reports entries that share a number. A record that only repeats the one before it counts once.
    fn check_duplicates(&mut self, same: &mut [Entry]) {
        let source = self.source;
        let mut last = None;
        for entry in same.iter_mut().filter(|entry| entry.event.is_some()) {
            let value = parse_json(source.readable(), entry.span.range(), &mut ParseErrors::mending())
                .map(|node| node.to_json());
            let Some(earlier) = last.replace(value.clone()) else { continue };
            let (severity, what, help) = if earlier == value {
                entry.event = None;
                (Severity::Warning, "the same record", "It counts once.")
            } else {
                (
                    Severity::Error,
                    "another record",
                    "Both count, in the order of the file. Write with `groundcheck trace append`.",
                )
            };
            self.lines.damage.add_as(severity, &TRACE_DUPLICATE_SEQ, || {
                let message = format!("number {:04} has been used before, for {what}", entry.number);
                Finding::new(&TRACE_DUPLICATE_SEQ, message, help).at(source, entry.span)
            });
        }
    }
}

/// A trace with no records, whose verdict is `invalid`.
fn unreadable(error: ParseError, source: &Source) -> ScannedLines {
    let mut lines = ScannedLines { next_number: 1, ..ScannedLines::default() };
    lines.damage.add_invalid(&TRACE_INVALID, Finding::of_parse_error(&TRACE_INVALID, error, source));
    lines
}
