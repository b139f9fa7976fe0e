//! The next line of a trace.

use serde::{Deserialize, Serialize};

use super::codes::{TRACE_INVALID, TRACE_NO_HASH, TRACE_RECORD_INVALID};
use super::files::Files;
use super::freshness::{Freshness, Snapshot};
use super::record::{self, Event, Names};
use super::{Project, Trace};
use crate::report::{Collector, Finding, Kind, Outline, Report, Verdict, json_line};
use crate::source::{Node, ParseErrors, Source};
use crate::util::digest::hex_digest;

const HASH_KEYS: [&str; 2] = ["pass_file_hash", "pass_files"];

/// What the report on a new record says besides its findings. All is null unless the verdict is `pass`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct AppendDetails {
    /// The record's number.
    pub seq: Option<u64>,
    /// Its line, without an end.
    pub line: Option<String>,
    /// What to add to the file: the line and its end, after an end for the last line if that has none.
    pub text: Option<String>,
}

impl AppendDetails {
    /// The details of a report, if it is about a new record.
    pub fn of(report: &Report) -> Option<Self> {
        if report.kind == Kind::Append { report.details.typed() } else { None }
    }
}

impl Trace {
    /// Checks a record's shape, numbers it, and fills in the hashes of a result. The host writes `details.text`,
    /// and keeps other writers out from reading the trace until then.
    pub fn append(&self, record: &Source, project: Project) -> Report {
        if self.lines.damage.verdict() == Verdict::Invalid {
            return self.lines.damage.clone().finish(Kind::Append, &AppendDetails::default());
        }
        let mut findings = Collector::default();
        let mut details = AppendDetails::default();
        if let Some(message) = self.why_not_appendable() {
            let help = "`groundcheck trace repair` writes it to a new file that can be added to.";
            findings.add_invalid(&TRACE_INVALID, Finding::new(&TRACE_INVALID, message, help));
        } else if let Some(line) = self.next_line(record, project, &mut findings)
            && findings.verdict() == Verdict::Pass
        {
            details.seq = Some(self.lines.next_number);
            details.text = Some(self.with_line_ends(&line));
            details.line = Some(line);
        }
        findings.finish(Kind::Append, &details)
    }

    fn why_not_appendable(&self) -> Option<&'static str> {
        if self.lines.is_markdown {
            Some("the trace is inside a Markdown document, and a line at its end would not count")
        } else if self.source.is_utf16() {
            Some("the trace is in UTF-16, and lines are added in UTF-8")
        } else {
            None
        }
    }

    /// Ends a new line as the trace's first line is ended. If the last line was left open, that is ended first.
    fn with_line_ends(&self, line: &str) -> String {
        let old = self.source.readable();
        let first_line = &old[..old.find('\n').unwrap_or(0)];
        let end = if first_line.ends_with('\r') { "\r\n" } else { "\n" };
        let start = if old.is_empty() || old.ends_with('\n') { "" } else { end };
        format!("{start}{line}{end}")
    }

    /// The record in `source` as a numbered line. None if it is not a valid record.
    fn next_line(&self, source: &Source, project: Project, findings: &mut Collector) -> Option<String> {
        let mut names = Names::default();
        let (record, event) = match parse_record(source, &mut names) {
            Ok(parsed) => parsed,
            Err(errors) => {
                findings.add_parse_errors(&TRACE_RECORD_INVALID, errors, Some(source));
                return None;
            }
        };
        let hashes = match event {
            Event::Result { id, .. } => self.hashes(names.get(id), &record, source, project, findings),
            _ => None,
        };
        let mut members = Vec::new();
        for (key, node) in record.members() {
            let is_replaced = hashes.is_some() && HASH_KEYS.contains(&key);
            if !is_replaced {
                members.push(format!(
                    "{}:{}",
                    json_line(&key),
                    compact(&source.readable()[node.span.range()])
                ));
            }
        }
        if let Some(hashes) = hashes {
            for (key, value) in HASH_KEYS.into_iter().zip(hashes) {
                members.push(format!("{}:{}", json_line(&key), json_line(&value)));
            }
        }
        Some(format!("{:04}:{{{}}}", self.lines.next_number, members.join(",")))
    }

    /// The values for [`HASH_KEYS`] in a result of the path `id`. None if the result is to be written as it is.
    fn hashes(
        &self,
        id: &str,
        result: &Node,
        source: &Source,
        project: Project,
        findings: &mut Collector,
    ) -> Option<[serde_json::Value; 2]> {
        let path =
            self.lines.names.find(id).and_then(|id| self.log.position(id)).map(|at| &self.log.paths[at]);
        let files = Files::new(project);
        let snapshot =
            Snapshot::take(self, &files, &self.log.files_of(path.map_or(&[], |path| path.open_evidence())));
        files.report_unread(findings);
        let given = result.text_at(HASH_KEYS[0]).and_then(hex_digest);
        let cause = match snapshot {
            Ok(snapshot) if given.is_none_or(|hash| snapshot.has_hash(hash)) => {
                return Some(snapshot.fields());
            }
            // The writer may have seen the files before they changed, so its hash is the one to keep.
            Ok(_) => "its own `pass_file_hash` is not that of the files".to_owned(),
            Err(Freshness::Gone(path)) => format!("{path} does not exist"),
            Err(Freshness::Unread) => return None,
            Err(_) => "the path cites no file, and the header has no `target_files`".to_owned(),
        };
        findings.add(&TRACE_NO_HASH, || {
            let help = "It is written as it is. On a resume, this path will be worked on again.";
            Finding::new(&TRACE_NO_HASH, format!("the result gets no hash, since {cause}"), help)
                .at(source, result.span_at(HASH_KEYS[0]))
        });
        None
    }
}

fn parse_record<'s>(source: &'s Source, names: &mut Names) -> Result<(Node<'s>, Event), ParseErrors> {
    let mut errors = ParseErrors::default();
    let Some(record) = source.json_document("type", &mut errors) else { return Err(errors) };
    match record::read(&record, names) {
        Ok((event, _)) => errors.finish((record, event)),
        Err(error) => {
            errors.add(|| error);
            Err(errors)
        }
    }
}

/// JSON without the space between its tokens. Parsing and writing it again would round numbers and sort keys.
fn compact(json: &str) -> String {
    let mut compacted = String::with_capacity(json.len());
    let mut is_in_string = false;
    let mut is_escaped = false;
    for character in json.chars() {
        if character == '"' && !is_escaped {
            is_in_string = !is_in_string;
        }
        is_escaped = character == '\\' && !is_escaped;
        if is_in_string || !character.is_ascii_whitespace() {
            compacted.push(character);
        }
    }
    compacted
}

pub(crate) fn append_outline(report: &Report) -> Outline {
    let seq = AppendDetails::of(report).unwrap_or_default().seq;
    Outline::in_full(
        report,
        &seq.map_or("nothing was added".to_owned(), |seq| format!("added record {seq:04}")),
        [],
    )
}
