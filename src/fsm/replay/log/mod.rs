//! Reads an event log: bytes to [`lines`], and those to entries, as [`json`] or as [`csv`].

mod csv;
mod fields;
mod json;
mod lines;

use std::borrow::Cow;

pub(super) use fields::{EVENT, FILTER, FROM, Fields, INSTANCE, ROLES, STATE};
pub(super) use lines::{Line, Lines};

use self::csv::Csv;
use self::fields::Survey;
use self::json::JsonLines;
use super::names::Names;
use super::{LogFormat, Options};
use crate::source::{ParseError, Span};
use crate::util::suggest::nearest;
use crate::util::wording::{bytes, listed, quoted};

/// How much of a log's start tells its format and its fields.
const SAMPLE_LINES: usize = 1000;
const SAMPLE_BYTES: usize = 1 << 20;

const MAX_TITLE_LINES: usize = 20;
const MAX_FIELDS_LISTED: usize = 30;

/// What a line comes to.
pub(super) enum Read<'a> {
    /// It is blank, a header, or a row that goes on.
    Nothing,
    /// It is a title above the header, or plain text that the options say to skip.
    Text,
    Entry(Entry<'a>),
    Damaged(Damage),
}

pub(super) struct Entry<'a> {
    pub line: u64,
    /// None is empty.
    pub values: Fields<Cow<'a, [u8]>>,
    /// The role of the value with which the log ends, if nothing shows that the value is whole.
    pub may_be_cut: Option<usize>,
}

pub(super) struct Damage {
    pub line: u64,
    pub cause: String,
}

impl Damage {
    pub(super) fn cut_short(line: u64) -> Self {
        Self { line, cause: "the log ends in the middle of it".to_owned() }
    }

    fn too_long(line: u64) -> Self {
        Self {
            line,
            cause: format!("it is longer than the limit of {}", bytes(lines::MAX_LINE_BYTES as u64)),
        }
    }
}

/// The first lines of a log, which wait until there are enough of them.
#[derive(Default)]
pub(super) struct Sample {
    lines: Vec<(u64, Vec<u8>, bool)>,
    bytes: usize,
}

impl Sample {
    /// Tells whether it is full.
    pub(super) fn add(&mut self, line: Line) -> bool {
        if !self.lines.is_empty() || !line.is_blank() {
            self.lines.push((line.number, line.bytes.to_vec(), line.has_end));
            self.bytes += line.bytes.len();
        }
        self.lines.len() >= SAMPLE_LINES || self.bytes >= SAMPLE_BYTES
    }

    pub(super) fn lines(&self) -> Vec<Line<'_>> {
        self.lines.iter().map(|&(number, ref bytes, has_end)| Line { number, bytes, has_end }).collect()
    }
}

/// How a log is written.
pub(super) struct Layout {
    pub format: LogFormat,
    pub fields: Fields<String>,
    /// All the fields in the sample.
    pub found: Vec<String>,
}

pub(super) enum Reader {
    Json(JsonLines),
    Csv(Csv),
}

impl Reader {
    pub(super) fn new(
        sample: &[Line],
        names: &Names,
        options: &Options,
    ) -> Result<(Self, Layout), ParseError> {
        refuse_other_formats(sample)?;
        if json::is_json(sample) {
            let mut survey = Survey::new(names);
            json::survey(sample, &mut survey);
            let layout = Layout::new(LogFormat::Jsonl, &survey, names, options)?;
            let reader = JsonLines::new(layout.fields.clone(), options.ignore_plain == Some(true));
            return Ok((Self::Json(reader), layout));
        }
        let from_header = |sample: &[Line]| {
            let mut survey = Survey::new(names);
            let header = csv::survey(sample, &mut survey);
            let layout = Layout::new(LogFormat::Csv, &survey, names, options)?;
            Ok((Self::Csv(Csv::new(sample, layout.columns(&header)?)), layout))
        };
        // An export may have a title or comments above its header.
        let mut later_starts = (1..sample.len()).take(MAX_TITLE_LINES).map(|start| &sample[start..]);
        from_header(sample).or_else(|error| later_starts.find_map(|rest| from_header(rest).ok()).ok_or(error))
    }

    pub(super) fn read<'a>(&'a mut self, line: Line<'a>) -> Read<'a> {
        match self {
            Self::Json(json) => json.read(line),
            Self::Csv(csv) => csv.read(line),
        }
    }

    pub(super) fn finish(&self) -> Option<Damage> {
        if let Self::Csv(csv) = self { csv.finish() } else { None }
    }
}

pub(super) fn unusable(message: impl Into<String>, help: impl Into<String>) -> ParseError {
    ParseError::new(Span::default(), message, help)
}

fn refuse_other_formats(sample: &[Line]) -> Result<(), ParseError> {
    let Some(first) = sample.first().map(|line| line.bytes.trim_ascii()) else {
        return Err(unusable("the log is empty", "Give JSON lines, or CSV with a header."));
    };
    let (what, help) = match first {
        [0x1f, 0x8b, ..] => {
            ("is compressed with gzip", "Unpack it, as in `zcat LOG | groundcheck fsm replay MODEL -`.")
        }
        [0, ..] | [_, 0, ..] => ("is binary, or UTF-16 with no byte order mark", "Save it as UTF-8."),
        b"[" | b"{" | b"[]" | [b'[', b'{', ..] => {
            ("is one JSON document", "Write one object on each line, as `jq -c '.[]'` does for a list.")
        }
        _ if first.starts_with(b"<?xml") => ("is XML", "Export it as CSV, or as JSON lines."),
        _ => return Ok(()),
    };
    Err(unusable(format!("the log {what}"), help))
}

impl Layout {
    fn new(format: LogFormat, survey: &Survey, names: &Names, options: &Options) -> Result<Self, ParseError> {
        let layout = Self { format, fields: survey.choose(options), found: survey.fields() };
        layout.check(names)?;
        Ok(layout)
    }

    fn check(&self, names: &Names) -> Result<(), ParseError> {
        if !names.has_events() && self.fields[STATE].is_none() {
            return Err(unusable(
                format!(
                    "the model has no events, and no field is known to have its states; {}",
                    self.listing()
                ),
                "Name it with `--state-field` (`stateField`).",
            ));
        }
        if self.fields[EVENT].is_none() && self.fields[STATE].is_none() {
            return Err(unusable(
                format!("no field is known to have the model's events; {}", self.listing()),
                "Name it with `--event-field` (`eventField`), or for a log of states give `--state-field` (`stateField`).",
            ));
        }
        let named = Vec::from_iter(self.fields.iter().flatten());
        match (1..named.len()).find(|&at| named[..at].contains(&named[at])) {
            Some(at) => Err(unusable(
                format!("two options name the field {}", quoted(named[at])),
                "Keep one of them.",
            )),
            None => Ok(()),
        }
    }

    fn columns(&self, header: &[String]) -> Result<Fields<usize>, ParseError> {
        let mut columns = Fields::default();
        for (column, field) in columns.iter_mut().zip(&self.fields) {
            let Some(field) = field else { continue };
            *column = Some(header.iter().position(|name| name == field).ok_or_else(|| self.lacks(field))?);
            if *column != header.iter().rposition(|name| name == field) {
                return Err(unusable(
                    format!("the header has {} twice", quoted(field)),
                    "Rename one of them.",
                ));
            }
        }
        Ok(columns)
    }

    pub(super) fn lacks(&self, field: &str) -> ParseError {
        let help = match nearest(field, self.found.iter().map(String::as_str)) {
            Some(near) if near != field => format!("Did you mean {}?", quoted(near)),
            _ => "Name a field that has text or numbers. A nested one is written `outer.inner`.".to_owned(),
        };
        unusable(format!("no line has a value for the field {}; {}", quoted(field), self.listing()), help)
    }

    /// What to say of a fault that may come from taking the wrong lines for one instance.
    pub(super) fn instance_advice(&self) -> String {
        let is_id = |field: &&String| field.to_lowercase().ends_with("id");
        let ids = Vec::from_iter(self.found.iter().filter(is_id).map(|field| quoted(field)));
        match &self.fields[INSTANCE] {
            Some(field) => {
                format!("If {} does not tell the instances apart, give `--instance-field`.", quoted(field))
            }
            None if ids.is_empty() => "If the log has several instances, give `--instance-field`.".to_owned(),
            None => format!(
                "If the log has several instances, give `--instance-field`, such as {}.",
                listed(ids, "or")
            ),
        }
    }

    fn listing(&self) -> String {
        let mut shown = Vec::from_iter(self.found.iter().take(MAX_FIELDS_LISTED).map(|field| quoted(field)));
        if self.found.len() > shown.len() {
            shown.push("more".to_owned());
        }
        match self.format {
            _ if shown.is_empty() => "the first lines of the log have no fields".to_owned(),
            LogFormat::Jsonl => format!("the first lines of the log have {}", shown.join(", ")),
            LogFormat::Csv => format!("the header of the log has {}", shown.join(", ")),
        }
    }
}
